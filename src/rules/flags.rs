//! Finds the text values that a condition would unintentionally evaluate as true.
//!
//! `where notes` tests whether an entry has notes. `where released` must not treat "not yet" as true. The two cases
//! are distinguished by the field's values in the other entries.

use ecow::EcoString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use crate::data::{Key, Node, NodeKind, normalize_name};
use crate::formula::{BAD_FORMULA, EvalResult, parse_boolean_text};
use crate::locale::{Locale, VOCABULARY};
use crate::source::Span;

/// The maximum word count of a status such as "not yet". Longer text is a description.
const MAX_STATUS_WORDS: usize = 2;

/// A non-boolean text value in a field that may be intended as a boolean.
#[derive(Debug)]
pub(super) struct AmbiguousFlag {
    field: EcoString,
    description: String,
    /// The span of a boolean in the same field. `None` if the field instead has a short status in every entry.
    boolean_span: Option<Span>,
}

/// The values of each field of one collection or file, by normalized field name.
type FieldValues<'a> = FxHashMap<&'a EcoString, Vec<&'a Node>>;

impl Rules {
    /// See [`Globals::validate_presence_test`](crate::formula::Globals::validate_presence_test).
    pub(super) fn reject_ambiguous_flag(&self, span: Span, is_filter: bool) -> EvalResult<()> {
        let flags = self.ambiguous_flags.get_or_init(|| self.find_ambiguous_flags());
        let Some(AmbiguousFlag { field, description, boolean_span }) = flags.get(&span) else {
            return Ok(());
        };
        let finding = BAD_FORMULA.create_finding(
            span,
            format!("`{field}` is used as a condition and must be true or false, found {description}"),
        );
        let help =
            format!("write `yes` or `no` here, or compare the text: `{field} = \"…\"`, `{field} != \"\"`");
        match boolean_span {
            Some(boolean_span) => Err(finding
                .with_related_span(*boolean_span, "a boolean in the same field")
                .with_help(help)
                .into()),
            None if is_filter => Err(finding.with_help(help).into()),
            None => Ok(()),
        }
    }

    fn find_ambiguous_flags(&self) -> FxHashMap<Span, AmbiguousFlag> {
        let collections = self.collections().iter();
        let collections = collections
            .map(|collection| collection.entries().iter().map(|entry| &entry.node).collect::<Vec<_>>());
        let mut flags = FxHashMap::default();
        for entries in collections.chain(self.plain_files().map(|(_, node)| vec![node])) {
            let mut field_values = FieldValues::default();
            entries.iter().for_each(|entry| collect_field_values(entry, &mut field_values));
            for (field, values) in field_values {
                let is_non_boolean_text = |value: &&&Node| matches!(&value.kind, NodeKind::Text(text) if parse_boolean_text(text, self.locale).is_none());
                let is_status = |value: &&Node| {
                    is_non_boolean_text(&value)
                        && value
                            .as_text()
                            .is_some_and(|text| text.split_whitespace().nth(MAX_STATUS_WORDS).is_none())
                };
                let boolean_span = find_boolean(&values, self.locale);
                // If some entries are blank, a presence test is meaningful, so a status word is required as evidence.
                let is_all_statuses = values.len() > 1
                    && values.iter().all(is_status)
                    && (values.len() == entries.len() || has_status_word(&values));
                if boolean_span.is_some() || is_all_statuses {
                    flags.extend(values.iter().filter(is_non_boolean_text).map(|value| {
                        (
                            value.span,
                            AmbiguousFlag {
                                field: field.clone(),
                                description: value.describe(),
                                boolean_span,
                            },
                        )
                    }));
                }
            }
        }
        flags
    }
}

/// Whether one of `values` starts with a status word, as "not yet" does, or negates another, as "unreleased" does.
fn has_status_word(values: &[&Node]) -> bool {
    let texts: FxHashSet<_> = values.iter().filter_map(|value| value.as_text()).map(normalize_name).collect();
    let is_status = |text: &EcoString| {
        text.split('_').next().is_some_and(|word| VOCABULARY.statuses.contains(&word))
            || text.strip_prefix("un").is_some_and(|positive| texts.contains(positive))
    };
    texts.len() > 1 && texts.iter().any(is_status)
}

fn collect_field_values<'a>(root: &'a Node, field_values: &mut FieldValues<'a>) {
    root.walk(&mut |node| {
        for (Key { normalized: normalized_name, .. }, value) in
            node.pairs().iter().filter(|(_, value)| value.as_text().is_some())
        {
            field_values.entry(normalized_name).or_default().push(value);
        }
    });
}

/// Returns the span of a boolean among `values`: a boolean word, or a 0 where the only other number is 1.
fn find_boolean(values: &[&Node], locale: Locale) -> Option<Span> {
    let boolean_word =
        values.iter().find(|value| value.as_text().and_then(|text| locale.parse_boolean(text)).is_some());
    let iter_numbers = || values.iter().filter(|value| matches!(value.kind, NodeKind::Number(..)));
    let is_binary = iter_numbers().all(|value| matches!(value.as_text(), Some("0" | "1")));
    boolean_word
        .or_else(|| iter_numbers().find(|value| is_binary && value.as_text() == Some("0")))
        .map(|value| value.span)
}
