//! Extracts text from the files of an output directory.

use std::fs;
use std::path::{Path, PathBuf};

use html5gum::{Token, Tokenizer};
use lopdf::{Document, Object};
use walkdir::WalkDir;

/// Elements whose tags do not separate words.
const INLINE_ELEMENTS: [&str; 14] =
    ["a", "b", "button", "code", "del", "em", "i", "ins", "s", "small", "span", "strong", "sub", "sup"];

/// Every file under `directory`, sorted by name.
pub(crate) fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual == extension)
}

/// The text inside a page's `main` element, with whitespace collapsed.
pub(crate) fn extract_html_text(path: &Path) -> String {
    extract_delimited_text(path, " ")
}

/// Like [`extract_html_text`], with `cell_delimiter` after each table cell.
pub(crate) fn extract_delimited_text(path: &Path, cell_delimiter: &str) -> String {
    let html = fs::read_to_string(path).unwrap();
    let Some((start, end)) = html.find("<main").zip(html.rfind("</main>")) else { return String::new() };
    let mut text = String::new();
    for token in Tokenizer::new(&html[start..end]).flatten() {
        let name = match token {
            Token::String(string) => {
                text.push_str(&String::from_utf8_lossy(&string));
                continue;
            }
            Token::StartTag(tag) => tag.name,
            Token::EndTag(tag) if matches!(&tag.name[..], b"td" | b"th") => {
                text.push_str(cell_delimiter);
                continue;
            }
            Token::EndTag(tag) => tag.name,
            _ => continue,
        };
        if !INLINE_ELEMENTS.iter().any(|inline| inline.as_bytes() == &name[..]) {
            text.push(' ');
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text of all pages, as [`normalize_pdf_text`] returns it.
pub(crate) fn extract_pdf_text(path: &Path) -> String {
    let document = Document::load(path).unwrap();
    let page_numbers: Vec<_> = document.get_pages().into_keys().collect();
    normalize_pdf_text(&document.extract_text(&page_numbers).unwrap())
}

/// Removes whitespace and hyphens, which depend on line breaking.
pub(crate) fn normalize_pdf_text(text: &str) -> String {
    text.replace(|character: char| character.is_whitespace() || "-\u{ad}".contains(character), "")
}

/// Everything that can be read from a file, in lower case: its name and bytes, and for a PDF also its page text,
/// decompressed streams and decoded strings.
pub(crate) fn extract_all_content(path: &Path) -> String {
    let mut content = path.file_name().unwrap().to_string_lossy().into_owned();
    content.push_str(&String::from_utf8_lossy(&fs::read(path).unwrap()));
    if has_extension(path, "pdf") {
        content.push_str(&extract_pdf_text(path));
        Document::load(path).unwrap().objects.values().for_each(|object| append_object(object, &mut content));
    }
    content.to_lowercase()
}

fn append_object(object: &Object, content: &mut String) {
    match object {
        Object::String(..) => content.push_str(&lopdf::decode_text_string(object).unwrap_or_default()),
        Object::Array(items) => items.iter().for_each(|item| append_object(item, content)),
        Object::Dictionary(entries) => entries.iter().for_each(|(_, value)| append_object(value, content)),
        Object::Stream(stream) => {
            content.push_str(&String::from_utf8_lossy(&stream.decompressed_content().unwrap_or_default()));
        }
        _ => {}
    }
}

/// The files under `directory` from which `marker` can be read, ignoring case.
pub(crate) fn find_files_containing(directory: &Path, marker: &str) -> Vec<PathBuf> {
    let marker = marker.to_lowercase();
    let pdf_marker = normalize_pdf_text(&marker);
    let contains_marker = |path: &PathBuf| {
        let content = extract_all_content(path);
        content.contains(&marker) || has_extension(path, "pdf") && content.contains(&pdf_marker)
    };
    // The bundled web fonts are compressed, and hold none of the book's text.
    let files = list_files(directory).into_iter().filter(|path| !has_extension(path, "woff2"));
    files.filter(contains_marker).collect()
}
