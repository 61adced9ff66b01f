//! The registry of all modules' finding codes.

use super::{BuildOptions, Output};
use crate::finding::{Code, Severity};
use crate::{book, check, data, finding, formula, html, image, markup, pdf, resolve, rules, typeset};

/// Each module's codes, with the outputs that must all be laid out before a code is known not to occur.
static MODULE_CODES: &[(&[&Code], &[Output])] = &[
    (finding::CODES, &[]),
    (data::CODES, &[]),
    (formula::CODES, &[]),
    (markup::CODES, &[]),
    (rules::CODES, &[]),
    (book::CODES, &[]),
    (resolve::CODES, &[]),
    (resolve::links::CODES, &[]),
    (check::CODES, &[]),
    (image::CODES, &[Output::Html, Output::Pdf, Output::Cards]),
    (html::CODES, &[Output::Html]),
    (&[&super::archive::SITE_LIMIT], &[Output::Html]),
    (pdf::CODES, &[Output::Pdf, Output::Cards]),
    (typeset::CODES, &[Output::Pdf, Output::Cards]),
];

/// Every code: errors first, then by name.
pub fn list_codes() -> Vec<&'static Code> {
    let mut codes: Vec<_> = MODULE_CODES.iter().flat_map(|(codes, _)| codes.iter().copied()).collect();
    codes.sort_by_key(|code| (code.severity, code.name));
    codes
}

/// Whether a stage that `options` skips could have reported the code `name`.
pub(super) fn is_code_skipped(name: &str, options: &BuildOptions, has_run_note_checks: bool) -> bool {
    MODULE_CODES.iter().any(|(codes, outputs)| {
        codes.iter().find(|code| code.name == name).is_some_and(|code| {
            code.severity == Severity::Note && !has_run_note_checks
                || outputs.iter().any(|&output| !options.includes_output(output))
        })
    })
}
