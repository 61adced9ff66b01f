//! Assembles a book from positions, each with marker words of its own.

use std::collections::BTreeMap;
use std::io::Cursor;

use image::{ImageFormat, RgbImage};
use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::png::{Png, PngChunk};

use super::positions::Visibility;
use crate::support::sandbox::Sandbox;

pub(super) const CHAPTER_COUNT: usize = 3;

/// The block that a position's Markdown is nested in.
#[derive(Debug, Clone, Copy)]
pub(super) enum Container {
    Chapter,
    Quote,
    ListItem,
    Callout,
    /// The `text` field of an entry that the chapter shows.
    EntryText,
}

pub(super) const CONTAINERS: [Container; 5] =
    [Container::Chapter, Container::Quote, Container::ListItem, Container::Callout, Container::EntryText];

#[derive(Debug, Clone, Copy)]
pub(super) struct Placement {
    pub(super) position_index: usize,
    pub(super) chapter_index: usize,
    pub(super) container: Container,
}

#[derive(Debug, Default)]
pub(super) struct GeneratedBook {
    files: BTreeMap<String, String>,
    /// Each marker with its expected visibility and the position that holds it.
    pub(super) markers: Vec<(String, Visibility, &'static str)>,
}

impl GeneratedBook {
    pub(super) fn new(positions: &[&'static str], placements: &[Placement]) -> Self {
        let mut book = Self::default();
        for placement in placements {
            let position = positions[placement.position_index];
            let id = format!("item{}", encode_number(placement.position_index));
            let text = book.insert_markers(position).replace("@id", &id);
            let mut sections = text.split("\n-- ");
            let markdown = sections.next().unwrap();
            for section in sections {
                let (path, content) = section.split_once(" --\n").unwrap();
                book.append_text(path, &format!("{content}\n"));
            }
            let markdown = book.nest_markdown(markdown, placement.container, &id);
            book.append_text(
                &format!("text/{}.md", placement.chapter_index),
                &format!("\nNext.\n\n{markdown}\n"),
            );
        }
        book
    }

    /// Replaces each placeholder in `position` with a new marker.
    fn insert_markers(&mut self, position: &'static str) -> String {
        let mut text = position.to_owned();
        for (placeholder, visibility) in Visibility::PLACEHOLDERS {
            while text.contains(placeholder) {
                let marker = format!("zq{}qz", encode_number(self.markers.len()));
                text = text.replacen(placeholder, &marker, 1);
                if matches!(visibility, Visibility::Restricted) {
                    text = text.replace("@same", &marker);
                }
                self.markers.push((marker, visibility, position));
            }
        }
        text
    }

    fn nest_markdown(&mut self, markdown: &str, container: Container, id: &str) -> String {
        let prefix_lines =
            |prefix: &str| markdown.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
        match container {
            Container::Chapter => markdown.into(),
            Container::Quote => prefix_lines("> "),
            Container::ListItem => format!("- Item.\n\n{}", prefix_lines("  ")),
            Container::Callout => format!("::: note\n{markdown}\n:::"),
            Container::EntryText => {
                let entry =
                    format!("- name: Passage {id}\n  text: |\n    Start.\n\n{}", prefix_lines("    "));
                self.append_text("data/passages.yaml", &entry);
                format!("```entry\nPassage {id}\n```")
            }
        }
    }

    pub(super) fn append_text(&mut self, path: &str, text: &str) {
        self.files.entry(path.into()).or_default().push_str(text);
    }

    pub(super) fn write_files(&self, uses_crlf: bool) -> Sandbox {
        let mut settings = String::from("language: en\n");
        let mut sandbox = Sandbox::new();
        for (path, text) in &self.files {
            sandbox = match (path.strip_prefix("book.yaml#"), path.rsplit('.').next()) {
                (Some(key), _) => {
                    settings += &format!("{key}:\n");
                    settings.extend(text.lines().map(|line| format!("  {line}\n")));
                    sandbox
                }
                (_, Some("png")) => sandbox.with_file(path, create_png(text.trim())),
                (_, Some("jpg")) => sandbox.with_file(path, create_jpeg(text.trim())),
                _ => {
                    sandbox.with_file(path, if uses_crlf { text.replace('\n', "\r\n") } else { text.clone() })
                }
            };
        }
        sandbox.with_file("book.yaml", settings)
    }
}

/// `number` as three letters that form no ligature.
fn encode_number(number: usize) -> String {
    const LETTERS: &[u8; 10] = b"abcdeghkmn";
    format!("{number:03}").bytes().map(|digit| char::from(LETTERS[usize::from(digit - b'0')])).collect()
}

fn encode_image(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(16, 16, [40, 90, 160].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG with `author` in a text chunk.
fn create_png(author: &str) -> Vec<u8> {
    let mut png = Png::from_bytes(encode_image(ImageFormat::Png).into()).unwrap();
    png.chunks_mut().insert(1, PngChunk::new(*b"tEXt", format!("Author\0{author}").into()));
    png.encoder().bytes().into()
}

/// A JPEG with `author` in its Exif `Artist` tag, its XMP packet and a comment.
fn create_jpeg(author: &str) -> Vec<u8> {
    let length = u32::try_from(author.len() + 1).unwrap().to_be_bytes();
    let exif_parts: [&[u8]; 5] = [
        b"Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x3b\0\x02",
        &length,
        b"\0\0\0\x1a\0\0\0\0",
        author.as_bytes(),
        b"\0",
    ];
    let xmp =
        format!("http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x='adobe:ns:meta/'>{author}</x:xmpmeta>");
    let mut jpeg = Jpeg::from_bytes(encode_image(ImageFormat::Jpeg).into()).unwrap();
    let segments =
        [(markers::APP1, exif_parts.concat()), (markers::APP1, xmp.into()), (markers::COM, author.into())];
    for (marker, contents) in segments {
        jpeg.segments_mut().insert(1, JpegSegment::new_with_contents(marker, contents.into()));
    }
    jpeg.encoder().bytes().into()
}
