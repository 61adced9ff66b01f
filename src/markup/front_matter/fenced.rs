//! Front matter between fences: YAML in `---`, TOML in `+++`, or Hugo's JSON object.

use std::iter::once;

use toml::de::{DeTable, DeValue};

use super::{FrontMatterBlock, FrontMatterField, get_draft_value, is_supported_key};
use crate::data::{self, BAD_DATA, NodeKind, normalize_name};
use crate::finding::Finding;
use crate::source::MappedText;

/// Each opening fence, with the fences that close it.
const FENCES: [(&str, &[&str]); 3] = [("---", &["---", "..."]), ("+++", &["+++"]), ("{", &["}"])];

/// Parses the fenced front matter of `source_text`. Returns `None` if it has none, as when a chapter starts with a
/// thematic break.
pub(super) fn parse_header(
    source_text: &MappedText,
    findings: &mut Vec<Finding>,
) -> Option<FrontMatterBlock> {
    let text = source_text.text();
    let fence_start =
        text.len() - text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').len();
    let mut lines = text[fence_start..].split_inclusive('\n');
    let opening_line = lines.next()?;
    let (fence, closing_fences) = FENCES.into_iter().find(|(fence, _)| opening_line.trim() == *fence)?;
    let start = fence_start + opening_line.len();
    let mut end = start;
    let closing_line = lines.find(|line| {
        let is_closing = closing_fences.contains(&line.trim_end());
        end += if is_closing { 0 } else { line.len() };
        is_closing
    });
    let body = &text[start..end];
    let fence_span = source_text.map_range(fence_start..fence_start + fence.len());
    let Some(closing_line) = closing_line else {
        let finding = BAD_DATA.create_finding(fence_span, format!("`{fence}` is never closed"));
        let finding = finding.with_help(format!("add a line of `{}` after the last key", closing_fences[0]));
        return starts_as_metadata(body)
            .then_some(FrontMatterBlock { fields: Err(finding), byte_length: start });
    };
    let byte_length = end + closing_line.len();
    let mut yaml_findings = Vec::new();
    let fields = match fence {
        "+++" => parse_toml(&source_text.select_ranges(once(start..end))),
        "---" => parse_yaml(&source_text.select_ranges(once(start..end)), &mut yaml_findings),
        _ => parse_yaml(&source_text.select_ranges(once(fence_start..byte_length)), &mut yaml_findings),
    };
    // A blank line next to a fence keeps a rule from underlining a heading, so prose has one.
    let is_padded =
        [body.lines().next(), body.lines().last()].iter().flatten().any(|line| line.trim().is_empty());
    let is_front_matter = starts_as_metadata(body)
        || match &fields {
            Ok(fields) if fields.iter().any(|field| get_draft_value(&field.key).is_some()) => true,
            // YAML reads a Markdown heading as a comment.
            Ok(fields) if fields.is_empty() => body.lines().all(|line| {
                line.trim().is_empty()
                    || get_key(line.trim_start_matches(['#', ' '])).is_some_and(is_lowercase)
            }),
            Ok(fields) => !is_padded || fields.iter().any(|field| field.key == "title"),
            Err(_) => !is_padded && has_only_fields(body),
        };
    is_front_matter.then(|| {
        findings.append(&mut yaml_findings);
        FrontMatterBlock { fields, byte_length }
    })
}

pub(super) fn parse_yaml(
    source: &MappedText,
    findings: &mut Vec<Finding>,
) -> Result<Vec<FrontMatterField>, Finding> {
    let mut yaml_findings = Vec::new();
    let root = data::parse_yaml(source, &mut yaml_findings);
    let Some(root) = root.filter(|root| matches!(root.kind, NodeKind::Map(_) | NodeKind::Null)) else {
        let create_mapping_error =
            || BAD_DATA.create_finding(source.map_range(0..1), "expected `key: value` lines");
        return Err(yaml_findings.pop().unwrap_or_else(create_mapping_error));
    };
    // The values of other tools' keys are never used, so their errors have no effect on the book.
    findings.extend(yaml_findings.into_iter().filter(|finding| {
        let owner = root.pairs().iter().rfind(|(key, _)| key.span.start <= finding.span.start);
        owner.is_some_and(|(key, _)| is_supported_key(&key.normalized))
    }));
    let fields = root.pairs().iter().map(|(key, value)| FrontMatterField {
        key: key.normalized.clone(),
        values: value
            .items()
            .iter()
            .map(|item| item.as_text().unwrap_or_default().trim().to_owned())
            .collect(),
        pair: Some((key.clone(), value.clone())),
        span: key.span,
    });
    Ok(fields.collect())
}

fn parse_toml(source: &MappedText) -> Result<Vec<FrontMatterField>, Finding> {
    let table = DeTable::parse(source.text()).map_err(|error| {
        BAD_DATA.create_finding(source.map_range(error.span().unwrap_or_default()), error.message())
    })?;
    let format_scalar = |value: &toml::Spanned<DeValue>| match value.get_ref() {
        DeValue::String(text) => text.trim().to_owned(),
        DeValue::Array(_) | DeValue::Table(_) => String::new(),
        _ => source.text()[value.span()].to_owned(),
    };
    let fields = table.get_ref().iter().map(|(key, value)| FrontMatterField {
        key: normalize_name(key.get_ref()),
        values: match value.get_ref() {
            DeValue::Array(items) => items.iter().map(format_scalar).collect(),
            _ => vec![format_scalar(value)],
        },
        pair: None,
        span: source.map_range(key.span()),
    });
    Ok(fields.collect())
}

/// Whether `body` is meant as front matter even if it cannot be parsed: its first key is in lower case, or its
/// first paragraph sets the title or the publication status.
fn starts_as_metadata(body: &str) -> bool {
    let lines = body.lines().filter(|line| !line.starts_with('#')).skip_while(|line| line.trim().is_empty());
    let paragraph = lines.take_while(|line| !line.trim().is_empty());
    paragraph.enumerate().any(|(index, line)| {
        get_key(line.trim_start_matches([' ', '\t', '-', '{'])).is_some_and(|key| {
            let normalized_key = normalize_name(key);
            let is_first_key = index == 0 && !line.starts_with('-') && is_lowercase(key);
            is_first_key || normalized_key == "title" || get_draft_value(&normalized_key).is_some()
        })
    })
}

/// Whether `body` starts with a key, and every other line is a key, a comment or a continuation.
fn has_only_fields(body: &str) -> bool {
    body.lines().next().and_then(get_key).is_some()
        && body
            .lines()
            .all(|line| line.is_empty() || line.starts_with([' ', '\t', '-', '#']) || get_key(line).is_some())
}

/// The single word before a line's `:` or `=`.
fn get_key(line: &str) -> Option<&str> {
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.$".contains(c));
    (is_key && !value.starts_with("//")).then_some(key)
}

fn is_lowercase(key: &str) -> bool {
    key.trim_start_matches(['$', '_']).starts_with(|c: char| c.is_ascii_lowercase())
}
