//! Reads a Markdown note as an entry.

use crate::data::{Key, Node, NodeKind, normalize_name};
use crate::finding::Finding;
use crate::markup::{FrontMatter, PublicationStatus};
use crate::source::{MappedText, SourceFile, Span};

/// The field that has a note's body.
pub(super) const BODY_FIELD: &str = "text";

/// The front matter keys that configure an editor or a site generator.
const TOOL_KEYS: &str = "draft publish published dg_publish dg_home permalink layout cssclass cssclasses obsidianuimode \
    obsidianeditingmode statblock nav_order sidebar_position sidebar_label";

/// Returns the file name of `path` without its extension, if it is a Markdown file.
pub(super) fn get_note_name(path: &str) -> Option<&str> {
    let (name, extension) = path.rsplit('/').next()?.rsplit_once('.')?;
    ["md", "markdown", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(name)
}

/// Whether the note `name` at `path` describes its directory.
fn is_directory_note(path: &str, name: &str) -> bool {
    let name = normalize_name(name);
    matches!(name.as_str(), "index" | "readme") || path.rsplit('/').nth(1).map(normalize_name) == Some(name)
}

/// Returns `None` if the note is a draft, has no front matter or describes its directory.
pub(super) fn parse_note(file: &SourceFile, findings: &mut Vec<Finding>) -> Option<Node> {
    let file_name = get_note_name(&file.path).filter(|name| !is_directory_note(&file.path, name))?;
    let source_text = MappedText::from_file(file);
    let (front_matter, body_start) = FrontMatter::parse(&source_text, findings);
    if body_start == 0 || front_matter.get_status() != PublicationStatus::Published {
        return None;
    }
    let name = front_matter.get(&["name", "title"]).unwrap_or(file_name);
    let name_span = Span::new(file.id, 0..file.text.ceil_char_boundary(1));
    let create_pair =
        |key, text: &str, span| (Key::new(key, span), Node { kind: NodeKind::Text(text.into()), span });
    let mut pairs = vec![create_pair("name", name, name_span)];

    let is_field =
        |key: &str| !matches!(key, "name" | "title") && !TOOL_KEYS.split(' ').any(|tool_key| tool_key == key);
    pairs.extend(front_matter.iter_pairs().filter(|(key, _)| is_field(&key.normalized)));

    let body = strip_title(source_text.text()[body_start..].trim_start_matches(['\r', '\n']), name);
    let start = file.text.len() - body.len();
    let body = body.trim_end();
    if !body.is_empty() {
        let key = if pairs.iter().any(|(key, _)| key.normalized == BODY_FIELD) { "body" } else { BODY_FIELD };
        pairs.push(create_pair(
            key,
            &convert_inline_queries(body),
            Span::new(file.id, start..start + body.len()),
        ));
    }
    Some(Node { kind: NodeKind::Map(pairs.into()), span: file.span() })
}

/// Rewrites each Dataview query that only does arithmetic on the note's fields, such as `= this.level * 2`, as a
/// formula.
fn convert_inline_queries(body: &str) -> String {
    let convert_code = |code: &str| {
        let is_arithmetic = code
            .strip_prefix('=')
            .is_some_and(|query| query.chars().all(|c| c.is_alphanumeric() || " ._+-*/".contains(c)));
        let formula = is_arithmetic.then(|| code.replace("this.file.name", "name").replace("this.", ""));
        formula.filter(|formula| !formula.contains("file.")).unwrap_or_else(|| code.into())
    };
    body.split('`').map(convert_code).collect::<Vec<_>>().join("`")
}

/// Returns `body` without its first line if that is a heading that repeats `name`.
fn strip_title<'a>(body: &'a str, name: &str) -> &'a str {
    let (line, rest) = body.split_once('\n').unwrap_or((body, ""));
    let is_title = line.starts_with('#')
        && (normalize_name(line) == normalize_name(name) || line.contains("this.file.name"));
    if is_title { rest.trim_start_matches(['\r', '\n']) } else { body }
}
