//! Measures what was checked, so that an absence of findings is not mistaken for full verification.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::prose::get_direct_text;
use super::{CheckOutput, Prose};
use crate::dice::is_die_letter;
use crate::document::{Inline, InlineKind, Table, Target, visit_inline_sequences, visit_inlines};
use crate::source::Span;

/// The counts of checked and unchecked items, by type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct CoverageCounts {
    /// Tables that were generated from data, compared with it, or checked against their die.
    pub tables: usize,
    /// Claims and computed values.
    pub claims: usize,
    /// Links within the book.
    pub links: usize,
    /// Dice averages, sums, and matches of the book's patterns.
    pub examples: usize,
    /// Handwritten tables of which only the shape is checked.
    pub unchecked_tables: usize,
    /// Unchecked numbers in the chapters' body text, and unchecked cells of compared tables.
    pub unchecked_numbers: usize,
}

/// The coverage of the checks.
#[derive(Debug, Clone, Default)]
pub struct CheckCoverage {
    /// The totals.
    pub counts: CoverageCounts,
    /// The span and a short description of each unchecked item, if locations were requested.
    pub unchecked: Vec<(Span, String)>,
}

impl std::iter::Sum for CoverageCounts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |a, b| Self {
            tables: a.tables + b.tables,
            claims: a.claims + b.claims,
            links: a.links + b.links,
            examples: a.examples + b.examples,
            unchecked_tables: a.unchecked_tables + b.unchecked_tables,
            unchecked_numbers: a.unchecked_numbers + b.unchecked_numbers,
        })
    }
}

pub(super) fn measure_coverage(
    prose: &Prose,
    mut output: CheckOutput,
    include_locations: bool,
) -> CheckCoverage {
    let checked_tables: FxHashSet<_> = output.checked_tables.iter().collect();
    let mut counts = CoverageCounts {
        examples: output.example_count,
        unchecked_numbers: output.unparsed_items.len(),
        ..CoverageCounts::default()
    };
    let mut unchecked = output.unparsed_items;
    // A table in a data field recurs wherever that field is printed.
    let mut seen_spans = FxHashSet::default();
    for located_table in prose
        .tables
        .iter()
        .filter(|located_table| located_table.table.is_generated || seen_spans.insert(located_table.span))
    {
        if located_table.table.is_generated
            || checked_tables.contains(&located_table.span)
            || has_only_claims(located_table.table)
        {
            counts.tables += 1;
        } else {
            counts.unchecked_tables += 1;
            let headings: Vec<_> = located_table
                .table
                .rows
                .iter()
                .take(1)
                .flat_map(|row| &row.cells)
                .take(5)
                .map(|cell| cell.to_text())
                .collect();
            unchecked.push((located_table.span, format!("table: {}", headings.join(" | "))));
        }
    }
    for blocks in prose.book.chapters.iter().flat_map(|chapter| chapter.block_lists()) {
        visit_inline_sequences(blocks, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| count_inline(inline, &mut counts))
        });
    }
    output.verified_ranges.sort_by_key(|(passage, range)| (*passage, range.start));
    let mut verified_ranges = output.verified_ranges.iter().peekable();
    for (index, passage) in prose.passages[..prose.chapter_passage_count].iter().enumerate() {
        // Tables are counted as units, entries come from data, and numbers in headings are identifiers.
        for number in if passage.is_body_text { find_literal_numbers(passage.inlines) } else { Vec::new() } {
            while verified_ranges
                .next_if(|(passage, range)| (*passage, range.end) <= (index, number.start))
                .is_some()
            {}
            if verified_ranges
                .peek()
                .is_none_or(|(passage, range)| *passage != index || range.start >= number.end)
            {
                counts.unchecked_numbers += 1;
                unchecked.extend(include_locations.then(|| {
                    (prose.resolve_span(index, number.clone()), describe_number(&passage.text, number))
                }));
            }
        }
    }
    CheckCoverage { counts, unchecked: if include_locations { unchecked } else { Vec::new() } }
}

fn count_inline(inline: &Inline, counts: &mut CoverageCounts) {
    match &inline.kind {
        InlineKind::Value(_) => counts.claims += 1,
        InlineKind::Link(link) if !matches!(link.target, Target::Url(_)) => counts.links += 1,
        _ => {}
    }
}

/// Whether the body of `table` has claims or computed values, and no literal number.
fn has_only_claims(table: &Table) -> bool {
    let (mut counts, mut has_literal_numbers) = (CoverageCounts::default(), false);
    for cell in table.rows[table.header_row_count..].iter().flat_map(|row| &row.cells) {
        visit_inline_sequences(&cell.blocks, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| count_inline(inline, &mut counts));
            has_literal_numbers = has_literal_numbers || !find_literal_numbers(inlines).is_empty();
        });
    }
    counts.claims > 0 && !has_literal_numbers
}

/// Returns the byte ranges of the numbers and dice in `inlines`, excluding values, links and code.
fn find_literal_numbers(inlines: &[Inline]) -> Vec<Range<usize>> {
    let (mut numbers, mut offset, mut skip_end) = (Vec::<Range<usize>>::new(), 0, 0);
    visit_inlines(inlines, &mut |inline| {
        let text = get_direct_text(inline);
        match &inline.kind {
            InlineKind::Value(_) | InlineKind::Link(_) => {
                let mut end = offset;
                visit_inlines(std::slice::from_ref(inline), &mut |child| end += get_direct_text(child).len());
                skip_end = skip_end.max(end);
            }
            InlineKind::Text(_) if offset >= skip_end => {
                for (digit_offset, _) in text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit()) {
                    let continues_number = |last_number: &&mut Range<usize>| {
                        last_number.end == offset + digit_offset
                            || text[..digit_offset]
                                .strip_suffix(|c: char| matches!(c, '.' | ',') || is_die_letter(c))
                                .is_some_and(|prefix| last_number.end == offset + prefix.len())
                    };
                    match numbers.last_mut().filter(continues_number) {
                        Some(last_number) => last_number.end = offset + digit_offset + 1,
                        None => numbers.push(offset + digit_offset..offset + digit_offset + 1),
                    }
                }
            }
            _ => {}
        }
        offset += text.len();
    });
    numbers
}

fn describe_number(text: &str, number: Range<usize>) -> String {
    let context = &text[text.floor_char_boundary(number.start.saturating_sub(30))
        ..text.floor_char_boundary(number.end + 30)];
    format!("number: {} in “{}”", &text[number], context.replace('\n', " ").trim())
}
