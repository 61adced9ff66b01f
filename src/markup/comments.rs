//! Directive comments: `<!-- waive roll-gap: why -->` and `<!-- compare: skills -->`.

use std::cell::LazyCell;
use std::ops::Range;

use super::{BAD_MARKUP, Document};
use crate::document::{BlockKind, CompareComment, visit_blocks, visit_blocks_mut};
use crate::finding::{Finding, OMITTED_CONTENT, Waiver};
use crate::source::{MappedText, Span};

/// Whether the `content` of an HTML comment is a waiver or a `compare` instruction.
pub(super) fn is_directive(content: &str) -> bool {
    strip_waiver_keyword(content).is_some() || content.trim_start().starts_with("compare:")
}

fn strip_waiver_keyword(content: &str) -> Option<&str> {
    let content = content.trim();
    let (keyword, rest) = content.split_once([' ', ':', '\n', '\r']).unwrap_or((content, ""));
    keyword.eq_ignore_ascii_case("waive").then_some(rest)
}

/// Parses the waivers in `comments`. One that follows text on its line applies to that paragraph or row; one on its
/// own line applies to the next block or row.
pub(super) fn parse_waivers(
    comments: &[Range<usize>],
    source_text: &MappedText,
    document: &Document,
    omitted_spans: &[Span],
    findings: &mut Vec<Finding>,
) -> Vec<Waiver> {
    let block_scopes = LazyCell::new(|| collect_scopes(document, &[]));
    // Omitted content leaves no block to attach a waiver to.
    let omission_scopes = LazyCell::new(|| collect_scopes(document, omitted_spans));
    let mut waivers = Vec::new();
    for range in comments {
        let comment = source_text.text().get(range.clone()).unwrap_or_default();
        let Some(rest) = strip_waiver_keyword(comment.trim_start_matches("<!--").trim_end_matches("-->"))
        else {
            continue;
        };
        let span = source_text.map_range(range.clone());
        let (name, reason) =
            rest.split_once(':').map_or(("", ""), |(name, reason)| (name.trim(), reason.trim()));
        if name.is_empty() || reason.is_empty() {
            let finding =
                BAD_MARKUP.create_finding(span, "a waiver needs the name of a finding and a reason");
            findings.push(finding.with_help("write it as `<!-- waive roll-gap: why this is deliberate -->`"));
            continue;
        }
        let before = source_text.text()[..range.start].trim_end_matches([' ', '\t']);
        let get_line = || before.rsplit(['\n', '\r']).next().unwrap_or(before);
        let follows_text = !before.ends_with("-->") && get_line().contains(char::is_alphanumeric);
        let scopes: &[Span] = if name == OMITTED_CONTENT.name { &omission_scopes } else { &block_scopes };
        let next_index = scopes.partition_point(|scope| scope.start <= span.start);
        let scope = scopes.get(if follows_text { next_index.saturating_sub(1) } else { next_index });
        waivers.push(Waiver {
            name: name.into(),
            reason: reason.into(),
            scope: *scope.unwrap_or(&span),
            span,
        });
    }
    waivers
}

/// Attaches to each table the last `compare` comment that precedes it.
pub(super) fn attach_compare_comments(
    comments: &[Range<usize>],
    source_text: &MappedText,
    document: &mut Document,
) {
    let parse_comment = |range: &Range<usize>| {
        let content = source_text.text().get(range.clone())?.strip_prefix("<!--")?.strip_suffix("-->")?;
        let start = range.end - "-->".len() - content.trim_start().len();
        let text = content.trim();
        text.starts_with("compare:").then(|| CompareComment {
            text: text.into(),
            span: source_text.map_range(start..start + text.len()),
        })
    };
    let mut compare_comments = comments.iter().filter_map(parse_comment).peekable();
    if compare_comments.peek().is_none() {
        return;
    }
    visit_blocks_mut(&mut document.blocks, &mut |block| {
        if let BlockKind::Table(table) = &mut block.kind {
            table.compare_comment = std::iter::from_fn(|| {
                compare_comments.next_if(|comment| comment.span.start < block.span.start)
            })
            .last();
        }
    });
}

/// Returns the spans of blocks and rows, with `extra_spans`, sorted by start, parents first. A row's span replaces
/// those of its cells.
fn collect_scopes(document: &Document, extra_spans: &[Span]) -> Vec<Span> {
    let mut scopes = Vec::new();
    for blocks in std::iter::once(&document.blocks).chain(&document.footnotes) {
        let mut table_span = Span::DETACHED;
        visit_blocks(blocks, &mut |block| {
            if !table_span.contains(block.span) {
                scopes.push(block.span);
                if let BlockKind::Table(table) = &block.kind {
                    table_span = block.span;
                    scopes.extend(table.rows.iter().map(|row| row.span));
                }
            }
        });
    }
    scopes.extend(extra_spans);
    scopes.sort_by_key(|scope| scope.start);
    scopes
}
