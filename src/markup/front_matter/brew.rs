//! The `metadata` code block that starts a file downloaded from Homebrewery.

use std::ops::Range;

use super::FrontMatterBlock;
use super::fenced::parse_yaml;
use crate::finding::Finding;
use crate::source::MappedText;

/// Returns the range of the YAML in the `metadata` block that starts `text`.
pub(in crate::markup) fn find_brew_metadata(text: &str) -> Option<Range<usize>> {
    let body = text.trim_start().strip_prefix("```metadata").filter(|body| body.starts_with(['\r', '\n']))?;
    let start = text.len() - body.len();
    Some(start..start + body.find("\n```")?)
}

/// Parses the fields. The block stays in the text, where it selects the dialect.
pub(super) fn parse_header(
    source_text: &MappedText,
    findings: &mut Vec<Finding>,
) -> Option<FrontMatterBlock> {
    let yaml = source_text.select_ranges([find_brew_metadata(source_text.text())?]);
    // `published` is whether Homebrewery lists the brew in its search, and does not mark a draft.
    let fields = parse_yaml(&yaml, findings)
        .map(|fields| fields.into_iter().filter(|field| field.key != "published").collect());
    Some(FrontMatterBlock { fields, byte_length: 0 })
}
