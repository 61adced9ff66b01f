//! The section of a summary that lists the unpublished files and fields.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::stdio::to_single_line;
use crate::book::publish::{Omission, list_omitted_files, list_private_fields};
use crate::pipeline::Compilation;

/// How many names one line of the summary lists. The JSON output has them all.
const MAX_NAMES_PER_LINE: usize = 12;

/// A line for each reason that omits files, and one for the private fields. Empty if nothing is omitted.
pub(super) fn format_summary(compilation: &Compilation) -> String {
    let omissions = collect_files(compilation);
    let mut text = String::new();
    for group in omissions.chunk_by(|left, right| left.reason == right.reason) {
        let paths = join_names(group.iter().map(|omission| omission.path.as_str()));
        text += &format!("Left out ({}): {paths}.\n", group[0].reason.describe());
    }
    if omissions.iter().any(|omission| omission.reason.is_overridable()) {
        text +=
            "To publish a file that is left out by its name or by `.gitignore`, list it under `chapters`.\n";
    }
    let fields = collect_fields(compilation);
    if !fields.is_empty() {
        text += &format!("Left out unless named (private fields): {}.\n", join_names(fields.into_iter()));
    }
    text
}

/// The `omitted` object of `check --format json`.
pub(super) fn to_json(compilation: &Compilation) -> Value {
    json!({ "files": collect_files(compilation), "private_fields": collect_fields(compilation) })
}

fn collect_files(compilation: &Compilation) -> Vec<Omission> {
    let books = compilation.books.iter();
    let mut omissions: Vec<_> =
        books.flat_map(|compiled| list_omitted_files(&compiled.book.file_filter, &compiled.prefix)).collect();
    omissions.sort();
    omissions.dedup();
    omissions
}

fn collect_fields(compilation: &Compilation) -> BTreeSet<&str> {
    compilation.books.iter().flat_map(|compiled| list_private_fields(&compiled.book.rules)).collect()
}

fn join_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let remaining_count = names.len().saturating_sub(MAX_NAMES_PER_LINE);
    let list = to_single_line(&names.take(MAX_NAMES_PER_LINE).collect::<Vec<_>>().join(", ")).to_string();
    if remaining_count == 0 { list } else { format!("{list} and {remaining_count} more") }
}
