//! Lists that are numbered with letters or Roman numerals, as Pandoc reads them and word processors export them.

use super::annotations::Annotation;
use super::rewriter::Rewriter;
use super::scanned_text::{ScannedText, get_indentation, has_line, is_blank, measure_columns};
use super::{Dialect, DialectContext};
use crate::document::ListMarker;
use crate::markup::preprocess::MarkdownLine;

pub(super) const DIALECT: Dialect = Dialect { detect: has_first_item, lower: lower_lists };

/// The length of `(xxxviii) `.
const MAX_MARKER_BYTES: usize = 10;

/// The marker of a line that may be a list item.
#[derive(Clone, Copy)]
struct ItemMarker<'a> {
    /// The marker with its punctuation, such as `(a)`.
    text: &'a str,
    /// The letters.
    label: &'a str,
}

/// A sequence of items with consecutive labels and the same indentation.
struct ItemRun<'s, 'a> {
    items: Vec<(&'s MarkdownLine<'a>, ItemMarker<'a>)>,
    notation: ListMarker,
    first_number: u64,
    /// The content column of the numbered item that contains the run, if any.
    parent_column: Option<usize>,
}

fn has_first_item(text: &str, context: &DialectContext) -> bool {
    context.is_pandoc()
        || has_line(text, |line| {
            matches!(
                line.as_bytes(),
                [b'a' | b'A' | b'i' | b'I', b'.' | b')', ..] | [b'(', b'a' | b'A' | b'i' | b'I', b')', ..]
            )
        })
}

fn parse_marker(content: &str) -> Option<ItemMarker<'_>> {
    let length = content.bytes().take(MAX_MARKER_BYTES).position(|byte| matches!(byte, b' ' | b'\t'))?;
    let text = &content[..length];
    let label = match text.strip_prefix('(') {
        Some(rest) => rest.strip_suffix(')')?,
        None => text.strip_suffix(['.', ')'])?,
    };
    (!label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .then_some(ItemMarker { text, label })
}

/// Returns the notation and the number of a list whose first label is `label`. Only in Pandoc may a list start after
/// `a`, because a line of prose may start with `c. 1200`.
fn parse_first_label(label: &str, is_pandoc: bool) -> Option<(ListMarker, u64)> {
    match label.as_bytes() {
        b"i" => Some((ListMarker::LowerRoman, 1)),
        b"I" => Some((ListMarker::UpperRoman, 1)),
        b"A" => Some((ListMarker::UpperAlpha, 1)),
        &[letter @ b'a'..=b'z'] if letter == b'a' || is_pandoc => {
            Some((ListMarker::LowerAlpha, u64::from(letter - b'a') + 1))
        }
        _ => None,
    }
}

fn lower_lists(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let mut runs: Vec<ItemRun> = Vec::new();
    // The indentation and the content column of the latest numbered item.
    let mut numbered_item: Option<(usize, usize)> = None;
    for (index, line) in scanned.lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
        if context.is_pandoc() && scanned.is_prose_line(index) && line.content.starts_with("#. ") {
            rewriter.replace(line.content_start()..line.content_start() + 1, "1");
        }
        let marker =
            parse_marker(line.content).filter(|_| scanned.is_prose_line(index) && !line.starts_item());
        let column = measure_columns(if line.starts_item() { get_indentation(line) } else { line.prefix });
        let starts_block = marker.is_some() || line.starts_item() || scanned.follows_blank_line(index);
        while let Some(run) = runs.pop_if(|run| {
            let is_next_item = marker.is_some_and(|marker| run.is_continued_by(marker));
            starts_block && (column < run.get_column() || column == run.get_column() && !is_next_item)
        }) {
            run.lower(rewriter);
        }
        numbered_item.take_if(|(indentation, _)| starts_block && column <= *indentation);
        if line.prefix.contains(|c: char| c.is_ascii_digit()) {
            numbered_item = Some((column, measure_columns(line.prefix)));
        }
        let Some(marker) = marker else { continue };
        if let Some(run) = runs.last_mut().filter(|run| run.get_column() == column) {
            run.items.push((line, marker));
        } else if let Some((notation, first_number)) = parse_first_label(marker.label, context.is_pandoc()) {
            let parent_column = numbered_item.map(|(_, content_column)| content_column);
            runs.push(ItemRun { items: vec![(line, marker)], notation, first_number, parent_column });
        }
    }
    runs.into_iter().for_each(|run| run.lower(rewriter));
}

impl ItemRun<'_, '_> {
    fn get_column(&self) -> usize {
        measure_columns(self.items[0].0.prefix)
    }

    fn is_continued_by(&self, marker: ItemMarker) -> bool {
        let first_marker = self.items[0].1;
        marker.label == self.notation.format_number(self.first_number + self.items.len() as u64)
            && marker.text.replace(marker.label, "") == first_marker.text.replace(first_marker.label, "")
    }

    /// Rewrites the items as a decimal list. A single item is prose, unless it is nested in a numbered item.
    fn lower(self, rewriter: &mut Rewriter) {
        let is_lowercase = matches!(self.notation, ListMarker::LowerAlpha | ListMarker::LowerRoman);
        if self.items.len() == 1 && !(self.parent_column.is_some() && is_lowercase && self.first_number == 1)
        {
            return;
        }
        let padding = " ".repeat(self.parent_column.unwrap_or(0).saturating_sub(self.get_column()));
        for (index, (line, marker)) in self.items.iter().enumerate() {
            let range = rewriter.get_range(marker.text);
            if index == 0 {
                rewriter.annotate(range.clone(), Annotation::ListMarker(self.notation, self.first_number));
            }
            // A different delimiter separates the list from an adjacent decimal one. The width keeps the column of the
            // content, up to the four spaces that CommonMark allows.
            let width = marker.text.len().min(5);
            rewriter.replace(line.content_start()..range.end, format!("{padding}{:width$}", "1)"));
        }
    }
}
