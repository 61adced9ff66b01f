//! Matches the patterns of `rules.yaml` against each section of the text.

use std::ops::Range;

use rayon::prelude::*;

use super::prose::{get_direct_text, is_passage};
use super::{CheckOutput, Prose};
use crate::document::{Block, BlockKind, Inline, visit_inlines};
use crate::finding::{Code, Severity};
use crate::formula::{Evaluator, Scope};
use crate::rules::{CheckSubject, Pattern, PatternMatch};
use crate::source::Span;

/// A pattern matches nothing.
pub(super) static UNUSED_PATTERN: Code = Code {
    name: "unused-pattern",
    severity: Severity::Warning,
    explanation: "A pattern in `rules.yaml` matches nothing in the book, so its rule checks nothing.\n\n\
        Write the pattern as the text is printed, without Markdown's `*` and `_`: `Speed {feet} ft.` for \
        `**Speed** 30 ft.` Between the cells of a table, write `|`.",
};

/// The text from one heading to the next: a line for each paragraph or row, and ` | ` between cells.
#[derive(Default)]
struct TextSection {
    text: String,
    segments: Vec<SectionSegment>,
}

/// A non-empty inline sequence of a section.
struct SectionSegment {
    /// Its byte offset in the section's text.
    offset: usize,
    /// The span of its first inline.
    start_span: Span,
    /// Its index in [`Prose::passages`], if it is a passage.
    passage_index: Option<usize>,
    /// The span of the table that contains it.
    table_span: Option<Span>,
}

/// Splits one flow into sections.
struct TextSectionBuilder {
    sections: Vec<TextSection>,
    /// Segments are added in reading order, which is also the order of [`Prose::passages`].
    next_passage_index: usize,
}

pub(super) fn check_patterns(prose: &Prose, output: &mut CheckOutput) {
    let patterns = prose.book.rules.patterns();
    if patterns.is_empty() {
        return;
    }
    let flows = prose.flows.par_iter().zip(&prose.first_passage_indexes);
    let sections = flows.flat_map_iter(|(blocks, &next_passage_index)| {
        let mut builder = TextSectionBuilder { sections: vec![TextSection::default()], next_passage_index };
        builder.add_blocks(blocks, None);
        builder.sections
    });
    let sections: Vec<_> = sections.collect();
    for pattern in patterns {
        let create_evaluator = || prose.book.rules.evaluator();
        let section_outputs = sections.par_iter().map_init(create_evaluator, |evaluator, section| {
            check_section(prose, pattern, section, evaluator)
        });
        let mut pattern_output = section_outputs.reduce(CheckOutput::default, CheckOutput::merge);
        if pattern_output.example_count == 0 {
            pattern_output.findings.push(
                UNUSED_PATTERN.create_finding(pattern.span, "nothing in the book matches this pattern"),
            );
        }
        *output = std::mem::take(output).merge(pattern_output);
    }
}

fn check_section(
    prose: &Prose,
    pattern: &Pattern,
    section: &TextSection,
    evaluator: &mut Evaluator,
) -> CheckOutput {
    let mut output = CheckOutput::default();
    for PatternMatch { values, ranges } in pattern.find_matches(&section.text, prose.book.rules.locale) {
        output.example_count += 1;
        let spans: Vec<_> =
            ranges.into_iter().map(|range| record_match(prose, section, range, &mut output)).collect();
        // The finding is located at the first placeholder that the condition references.
        let subject_index = pattern
            .check
            .condition
            .collect_root_names()
            .iter()
            .find_map(|name| values.iter().position(|(placeholder, _)| *placeholder == name.normalized));
        let subject = CheckSubject {
            span: spans.get(subject_index.unwrap_or(0)).copied().unwrap_or_default(),
            ..CheckSubject::default()
        };
        pattern.check.run(evaluator, &Scope::Bindings(&values, &Scope::Book), &subject, &mut output.findings);
    }
    output
}

/// Records `range` of `section` as checked, and returns its span.
fn record_match(prose: &Prose, section: &TextSection, range: Range<usize>, output: &mut CheckOutput) -> Span {
    let segment = &section.segments
        [section.segments.partition_point(|segment| segment.offset <= range.start).max(1) - 1];
    output.checked_tables.extend(segment.table_span);
    let Some(passage_index) = segment.passage_index else { return segment.start_span };
    let range = range.start - segment.offset..range.end - segment.offset;
    output.verified_ranges.push((passage_index, range.clone()));
    prose.resolve_span(passage_index, range)
}

impl TextSectionBuilder {
    fn add_blocks(&mut self, blocks: &[Block], table_span: Option<Span>) {
        for block in blocks {
            match &block.kind {
                BlockKind::Heading(heading) => {
                    self.sections.push(TextSection::default());
                    self.add_inlines(&heading.content, table_span);
                }
                BlockKind::Paragraph(inlines) => self.add_inlines(inlines, table_span),
                BlockKind::List(list) => list.items.iter().for_each(|item| self.add_blocks(item, table_span)),
                BlockKind::Group(group) => {
                    self.add_inlines(&group.title, table_span);
                    self.add_blocks(&group.blocks, table_span);
                }
                BlockKind::Table(table) => {
                    self.add_inlines(&table.caption, table_span);
                    for row in &table.rows {
                        for cell in &row.cells {
                            self.add_separator("| ");
                            self.add_blocks(&cell.blocks, Some(block.span));
                        }
                        self.add_separator("|\n");
                    }
                }
                _ => {}
            }
        }
    }

    fn add_inlines(&mut self, inlines: &[Inline], table_span: Option<Span>) {
        let (Some(section), [first_inline, ..]) = (self.sections.last_mut(), inlines) else { return };
        let passage_index = is_passage(inlines).then_some(self.next_passage_index);
        self.next_passage_index += usize::from(passage_index.is_some());
        let offset = section.text.len();
        section.segments.push(SectionSegment {
            offset,
            start_span: first_inline.span,
            passage_index,
            table_span,
        });
        visit_inlines(inlines, &mut |inline| section.text.push_str(get_direct_text(inline)));
        section.text.push(if table_span.is_some() { ' ' } else { '\n' });
    }

    fn add_separator(&mut self, separator: &str) {
        if let Some(section) = self.sections.last_mut() {
            section.text.push_str(separator);
        }
    }
}
