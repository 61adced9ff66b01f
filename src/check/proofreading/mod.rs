//! Proofreading: the checks that give notes on words and punctuation. They share one [`Manuscript`], whose word
//! counts tell a book's own vocabulary from its mistakes.

mod dictionary;
mod doubled_words;
mod edits;
mod grammar;
mod manuscript;
mod paired_marks;
mod punctuation;
mod sentence_ends;
mod spelling;
mod stray_text;
mod terms;
mod tokens;
mod variants;
mod word_boundaries;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(super) use doubled_words::DOUBLED_WORD;
pub(super) use grammar::GRAMMAR;
pub(super) use punctuation::PUNCTUATION;
pub(super) use spelling::SPELLING;
pub(super) use stray_text::STRAY_TEXT;
pub(super) use variants::INCONSISTENT_SPELLING;

use super::defect::merge_repeated_findings;
use super::{CheckOutput, Prose};
use crate::finding::Finding;
use manuscript::Manuscript;

/// Every check. Where findings overlap, only that of the earliest check is reported.
static CHECKS: &[fn(&Manuscript) -> Vec<Finding>] = &[
    doubled_words::check_doubled_words,
    stray_text::check_stray_text,
    word_boundaries::check_word_boundaries,
    variants::check_variants,
    spelling::check_spelling,
    grammar::check_grammar,
    terms::check_terms,
    punctuation::check_punctuation,
    paired_marks::check_paired_marks,
    sentence_ends::check_sentence_ends,
];

/// The number of equal findings in a file above which they are a habit of the author, and are merged.
const MAX_SEPARATE_FINDINGS: usize = 10;

pub(super) fn proofread_book(prose: &Prose, output: &mut CheckOutput) {
    let manuscript = Manuscript::new(prose.book, &mut output.findings);
    let findings = CHECKS.par_iter().enumerate().flat_map_iter(|(check_index, check)| {
        check(&manuscript).into_iter().map(move |finding| (check_index, finding))
    });
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_key(|(_, finding)| finding.span);
    findings.dedup_by(|next, previous| {
        let overlaps = previous.1.span.contains(next.1.span);
        if overlaps && next.0 < previous.0 {
            std::mem::swap(next, previous);
        }
        overlaps
    });
    // A misspelled name that does not resolve has its error already.
    let reported_starts: FxHashSet<_> =
        prose.earlier_findings.iter().map(|finding| (finding.span.file, finding.span.start)).collect();
    let findings = findings.into_iter().map(|(_, finding)| finding);
    let findings = findings
        .filter(|finding| !reported_starts.contains(&(finding.span.file, finding.span.start)))
        .collect();
    output.findings.extend(merge_repeated_findings(findings, MAX_SEPARATE_FINDINGS));
}
