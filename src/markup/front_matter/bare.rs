//! MkDocs' front matter without fences. It is not YAML: each value is the rest of its line, and an indented
//! line is a further value.

use super::{FrontMatterBlock, FrontMatterField, is_supported_key};
use crate::data::normalize_name;
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::source::MappedText;

/// Common metadata that has no effect on the book.
const METADATA_KEYS: [&str; 12] = [
    "author",
    "authors",
    "date",
    "description",
    "summary",
    "tags",
    "keywords",
    "template",
    "layout",
    "hide",
    "icon",
    "lang",
];

/// Parses the leading `key: value` lines, unless they could be prose such as `Damage: 1d6`.
pub(super) fn parse_header(
    source_text: &MappedText,
    findings: &mut Vec<Finding>,
) -> Option<FrontMatterBlock> {
    let text = source_text.text();
    let mut fields: Vec<FrontMatterField> = Vec::new();
    let mut capitalized_keys = Vec::new();
    let mut byte_length = text.len() - text.trim_start_matches(['\r', '\n']).len();
    for line in text[byte_length..].split_inclusive('\n').take_while(|line| !line.trim().is_empty()) {
        if let Some((key, value)) = split_field(line) {
            let span = source_text.map_range(byte_length..byte_length + key.len());
            fields.push(FrontMatterField {
                pair: None,
                key: normalize_name(key),
                values: parse_value(value).into_iter().collect(),
                span,
            });
            if !key.starts_with(|c: char| c.is_ascii_lowercase()) {
                capitalized_keys.push(normalize_name(key));
            }
        } else if let Some(field) = fields.last_mut().filter(|_| line.starts_with([' ', '\t'])) {
            field.values.extend(parse_value(line.trim_start().trim_start_matches("- ")));
        } else {
            break;
        }
        byte_length += line.len();
    }
    let rest = &text[byte_length..];
    let ends_paragraph =
        rest.lines().next().is_none_or(|line| line.trim().is_empty() || line.starts_with('#'));
    if fields.iter().any(FrontMatterField::is_draft) {
        return Some(FrontMatterBlock { fields: Ok(fields), byte_length });
    }
    let has_key = |key: &str| fields.iter().any(|field| field.key == key);
    let is_known_key = |key: &str| is_supported_key(key) || METADATA_KEYS.contains(&key);
    let precedes_title = rest.trim_start().starts_with("# ");
    let is_metadata = if has_key("title") {
        capitalized_keys.iter().all(|key| is_known_key(key))
    } else {
        let is_setting = |field: &FrontMatterField| {
            is_supported_key(&field.key)
                && !matches!(field.key.as_str(), "name" | "weight" | "order" | "alias")
        };
        // A one-file-per-record export repeats the heading as `name`, together with arbitrary other keys.
        let describes_page = has_key("name") || fields.iter().all(|field| is_known_key(&field.key));
        !fields.is_empty()
            && capitalized_keys.is_empty()
            && (precedes_title && describes_page || fields.iter().any(is_setting))
    };
    if !is_metadata || !ends_paragraph {
        return None;
    }
    // `Title: …` and `Date: …` above a paragraph may be prose, such as a letterhead.
    let may_be_prose = |field: &&FrontMatterField| match is_known_key(&field.key) {
        true => !precedes_title && !is_supported_key(&field.key) && capitalized_keys.contains(&field.key),
        false => !has_key("name"),
    };
    if let Some(field) = fields.iter().find(may_be_prose) {
        let message = format!("`{}` is read as front matter, so its line is omitted", field.key);
        let help = "to print these lines, put a heading above them; to keep them as front matter, put them between `---` lines";
        findings.push(OMITTED_CONTENT.create_finding(field.span, message).with_help(help));
    }
    Some(FrontMatterBlock { fields: Ok(fields), byte_length })
}

fn split_field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key = key.starts_with(char::is_alphanumeric)
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    (is_key && !value.starts_with("//")).then_some((key, value))
}

fn parse_value(text: &str) -> Option<String> {
    let value = text.split(" # ").next()?.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    (!value.is_empty()).then(|| unquoted.unwrap_or(value).to_owned())
}
