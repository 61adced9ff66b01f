//! Finds markup that is printed as text, and characters that cannot be printed. It runs in every build, so one table
//! lookup for each byte rejects nearly all texts.

mod blocks;
mod characters;
mod emphasis;
mod foreign_syntax;
mod links;

use rayon::prelude::*;

pub(super) use links::find_broken_link;

use super::defect::merge_repeated_findings;
use super::printed_text::{PrintedText, get_chunk_at, visit_segments, visit_texts};
use super::{CheckOutput, Prose};
use crate::document::{Block, Inline};
use crate::finding::{Finding, STRAY_CHARACTER, UNPARSED_MARKUP};
use crate::formula::BAD_FORMULA;
use crate::markup::BAD_MARKUP;
use crate::resolve::Book;
use crate::source::Span;

/// The number of findings of one kind in a file above which they are merged.
const MAX_SEPARATE_FINDINGS: usize = 2;

/// Whether a byte can start a defect anywhere in a text.
static IS_TRIGGER: [bool; 256] = {
    let triggers = b"^*_`~#[]{}<>|\\&%$\x7f\xc2\xc3\xef";
    let (mut table, mut index) = ([false; 256], 0);
    while index < triggers.len() {
        table[triggers[index] as usize] = true;
        index += 1;
    }
    index = 0;
    while index < b' ' as usize {
        table[index] = !matches!(index as u8, b'\t' | b'\n' | b'\r' | 0x1a);
        index += 1;
    }
    table
};

pub(super) fn check_markup(prose: &Prose, output: &mut CheckOutput) {
    let texts = list_printed_blocks(prose.book).into_par_iter().flat_map_iter(|blocks| {
        let mut texts = Vec::new();
        visit_texts(blocks, &mut |inlines, context| {
            if may_have_defect(inlines) {
                texts.push(PrintedText::new(inlines, context, &prose.book.sources, |_| true));
            }
        });
        texts
    });
    let texts: Vec<_> = texts.collect();
    for chapter in &prose.book.chapters {
        output.findings.extend(blocks::check_block_sources(&chapter.blocks, &prose.book.sources));
    }
    let footnotes = emphasis::FootnoteStars::collect(&texts);
    let reported_spans = list_reported_spans(prose.earlier_findings);
    let mut repeatable_findings = Vec::new();
    for text in &texts {
        let stray_characters = characters::find_stray_characters(&text.text);
        repeatable_findings
            .extend(stray_characters.filter_map(|defect| text.create_finding(&STRAY_CHARACTER, defect)));
        let next_reported = reported_spans.get(
            reported_spans
                .partition_point(|span| (span.file, span.start) < (text.span.file, text.span.start)),
        );
        if next_reported.is_some_and(|&span| text.span.contains(span)) {
            continue;
        }
        // One mistake often leaves several delimiters, so a text has at most one finding.
        let report = |defect| text.create_finding(&UNPARSED_MARKUP, defect);
        let mut finding = find_broken_link(&text.text).and_then(report);
        if finding.is_none()
            && let Some(foreign) = foreign_syntax::find_foreign_syntax(&text.text).find_map(report)
        {
            repeatable_findings.push(foreign);
            continue;
        }
        finding = finding.or_else(|| blocks::find_block_markers(text).find_map(report));
        output
            .findings
            .extend(finding.or_else(|| emphasis::find_delimiters(text, &footnotes).find_map(report)));
    }
    output.findings.extend(merge_repeated_findings(repeatable_findings, MAX_SEPARATE_FINDINGS));
}

/// The sorted spans of the markup that a parser has already reported.
fn list_reported_spans(findings: &[Finding]) -> Vec<Span> {
    let codes = [&UNPARSED_MARKUP, &BAD_MARKUP, &BAD_FORMULA];
    let findings = findings.iter().filter(|finding| codes.iter().any(|code| code.name == finding.code.name));
    let spans = findings
        .flat_map(|finding| finding.details.related.iter().map(|(span, _)| *span).chain([finding.span]));
    let mut spans: Vec<_> = spans.collect();
    spans.sort_unstable();
    spans
}

/// The content of the chapters, the cards and the handouts.
fn list_printed_blocks(book: &Book) -> Vec<&Vec<Block>> {
    let cards = book.decks.iter().flat_map(|deck| &deck.cards);
    let sheets = book.handouts.iter().flat_map(|handout| &handout.sheets);
    let faces = cards.chain(sheets).flat_map(|card| [&card.front, &card.back]);
    let chapters = book.chapters.iter().flat_map(|chapter| chapter.block_lists());
    chapters.chain(faces).chain(book.decks.iter().map(|deck| &deck.back)).collect()
}

fn may_have_defect(inlines: &[Inline]) -> bool {
    let (mut has_trigger, mut is_first) = (false, true);
    visit_segments(inlines, &mut |segment, _| {
        has_trigger = has_trigger
            || segment.bytes().any(|byte| IS_TRIGGER[usize::from(byte)])
            || segment.contains(" -")
            || segment.ends_with("::")
            || is_first
                && (blocks::may_start_with_marker(segment) || foreign_syntax::starts_with_directive(segment));
        is_first = false;
    });
    has_trigger
}

/// Whether the character at `offset` is part of a URL or a path.
fn is_in_address(text: &str, offset: usize) -> bool {
    let chunk = get_chunk_at(text, offset);
    chunk.contains("://")
        || chunk.contains("www.")
        || chunk.starts_with('/') && chunk.matches('/').count() > 1
}
