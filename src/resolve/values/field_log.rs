//! Records which fields are rendered and which a working reads, for the disclosure pass.

use std::sync::{Arc, Mutex, PoisonError};

use ecow::EcoString;
use rustc_hash::FxHashSet;

use crate::data::normalize_name;
use crate::document::{ComputedValue, to_plain_text};
use crate::formula::{FieldRead, Formula, Value};
use crate::resolve::templates::UsedNames;
use crate::source::Span;

/// A working with more distinct reads is hidden without validation, which bounds the memory of each value.
pub(super) const MAX_READ_COUNT: usize = 2048;

/// The fields that one table or template may print.
#[derive(Debug, Clone)]
pub(in crate::resolve) enum FieldSelection {
    /// The normalized names of the fields that are columns.
    Columns(Arc<FxHashSet<EcoString>>),
    Template(Arc<UsedNames>),
}

/// The selections that each object was rendered with, by the span of the object.
#[derive(Debug, Default)]
pub(in crate::resolve) struct FieldLog(Mutex<Vec<(Span, FieldSelection)>>);

impl FieldLog {
    /// Removes and returns all records.
    pub(in crate::resolve) fn take_records(&self) -> Vec<(Span, FieldSelection)> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn record<'a>(&self, items: impl IntoIterator<Item = &'a Value>, selection: &FieldSelection) {
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for item in items {
            if let Value::Object(object) = item {
                records.push((object.span(), selection.clone()));
            }
        }
    }
}

/// Replaces the working of `computed` with its printed value.
pub(in crate::resolve) fn hide_working(computed: &mut ComputedValue) {
    computed.working = vec![to_plain_text(&computed.content)];
    computed.reads = Vec::new();
}

/// Returns `reads` without the field that `formula` prints, if it is a path such as `rope.cost`.
pub(super) fn exempt_printed_field(mut reads: Vec<FieldRead>, formula: &Formula) -> Vec<FieldRead> {
    let printed_field = formula.text.rsplit('.').next().filter(|_| formula.is_path()).map(normalize_name);
    for read in reads.iter_mut().filter(|read| !read.is_nested && read.field == printed_field) {
        read.field = None;
    }
    reads
}

/// Returns the normalized name of the field that a column with `formula` prints. `column_item` is its `column`
/// variable.
pub(super) fn get_column_field(formula: &Formula, column_item: &Value) -> Option<EcoString> {
    let path = formula.is_path().then(|| formula.text.trim())?;
    let path = path.strip_prefix("row").filter(|rest| rest.starts_with(['.', '['])).unwrap_or(path);
    match path {
        "[column.name]" => Some(normalize_name(&column_item.to_string())),
        _ => path.split(['.', '[', ']']).find(|segment| !segment.is_empty()).map(normalize_name),
    }
}
