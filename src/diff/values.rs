//! Compares derived values, and the sheets of bases and example characters.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::entries::EntryPair;
use super::text::StyledText;
use super::words::collapse_whitespace;
use super::{Change, Effect};
use crate::data::{Key, normalize_name};
use crate::formula::{EvalResult, Evaluator, Identifier, Object, Scope, Value};
use crate::rules::{Entry, Rules};

/// Maps each normalized name to the display name and formatted value. Values that fail to evaluate are omitted.
type FormattedValues = IndexMap<ecow::EcoString, (String, String)>;

pub(super) fn compare_derived_values(old: &Rules, new: &Rules, pairs: &[EntryPair]) -> Vec<Effect> {
    let book_effect = Effect {
        of: String::new(),
        values: diff_values(&evaluate_book_values(old), evaluate_book_values(new)),
    };
    let entry_effects = pairs.par_iter().map_init(
        || (old.evaluator(), new.evaluator()),
        |(old, new), (old_entry, new_entry)| Effect {
            of: new_entry.name().into(),
            values: diff_values(
                &evaluate_entry_values(old_entry, old),
                evaluate_entry_values(new_entry, new),
            ),
        },
    );
    let mut effects: Vec<_> = entry_effects.collect();
    effects.insert(0, book_effect);
    effects.retain(|effect| !effect.values.is_empty());
    effects
}

/// Compares the keys in both maps. Any other key belongs to an added or removed rule or entry, which is reported
/// separately.
fn diff_values(old: &FormattedValues, new: FormattedValues) -> Vec<Change> {
    let diff_value = |(key, (name, new)): (_, (String, String))| {
        let (_, old) = old.get(&key).filter(|(_, old)| *old != new)?;
        Some(Change { name, old: Some(old.clone()), new: Some(new) })
    };
    new.into_iter().filter_map(diff_value).collect()
}

fn format_values(values: Vec<(String, EvalResult<Value>)>, evaluator: &mut Evaluator<'_>) -> FormattedValues {
    let format_value = |(name, value): (String, EvalResult<Value>)| {
        let text = match evaluator.resolve_printable(value.ok()?).ok()? {
            Value::Text(markdown, span) if !span.is_detached() => {
                StyledText::from_markdown(&markdown).as_str().into()
            }
            value => collapse_whitespace(&value.to_string()),
        };
        Some((normalize_name(&name), (name.replace('_', " "), text)))
    };
    values.into_iter().filter_map(format_value).collect()
}

/// Evaluates the computed book-level values. Changes to literals are reported as rule changes.
fn evaluate_book_values(rules: &Rules) -> FormattedValues {
    let mut evaluator = rules.evaluator();
    let evaluate_key = |Key { text, normalized, span }: &Key| {
        (
            text.to_string(),
            evaluator.resolve_name(
                &Identifier { text: text.clone(), normalized: normalized.clone(), span: *span },
                &Scope::Book,
            ),
        )
    };
    format_values(rules.computed_value_names().map(evaluate_key).collect(), &mut evaluator)
}

fn evaluate_entry_values(entry: &Arc<Entry>, evaluator: &mut Evaluator<'_>) -> FormattedValues {
    let item = Value::Object(Arc::clone(entry) as _);
    let derived = entry
        .derived_names()
        .filter(|name| name.normalized != "summary" && entry.node.get(&name.normalized).is_none());
    let mut values: Vec<_> = derived
        .map(|name| {
            (
                name.text.to_string(),
                evaluator.get_field(&item, &name.normalized).map(Option::unwrap_or_default),
            )
        })
        .collect();
    if let Ok(Some(sheet)) = entry.resolve_sheet(evaluator) {
        values.extend(sheet.evaluate_values(evaluator));
    }
    let mut values = format_values(values, evaluator);
    for (field, (name, _)) in &mut values {
        if let Some(label) = entry.find_field_label(field) {
            *name = label.into();
        }
    }
    values
}
