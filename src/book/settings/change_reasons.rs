//! The `change_reasons` key.

use indexmap::IndexMap;

use crate::data::Spanned;
use crate::finding::{Code, Severity};

/// The author's reason for each change, in Markdown, under the name of what changed.
pub type ChangeReasons = IndexMap<Spanned<String>, Spanned<String>>;

/// A reason matches no change.
pub static UNUSED_REASON: Code = Code {
    name: "unused-reason",
    severity: Severity::Warning,
    explanation: "`diff --out` found a new reason under `change_reasons` whose name is that of no entry, card, \
        heading or chapter that has changed in print, so the change sheet omits it.\n\n\
        Use the name that the change sheet shows. To select one of several equal headings, write \
        `Chapter > Heading`.",
};
