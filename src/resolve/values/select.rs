//! Choosing entries: `from`, `where` and `sort`.

use std::sync::Arc;

use super::ResolveWorker;
use crate::book::publish::is_private_field;
use crate::data::{Node, NodeKind, Spanned, normalize_name};
use crate::document::Directive;
use crate::finding::{Code, OMITTED_CONTENT, Severity};
use crate::formula::{EvalError, EvalResult, Formula, Object, Record, Scope, Value};
use crate::rules::{self, Entry};
use crate::source::Span;
use crate::source::limits::MAX_SELECTED_ENTRIES;

/// A `table` or `entry` block selects nothing.
pub static EMPTY_SELECTION: Code = Code {
    name: "empty-selection",
    severity: Severity::Warning,
    explanation: "A `table` or `entry` block selects no entry, so it prints nothing: its `from` is empty, or its \
        `where` is true for no entry.\n\n\
        Check the spelling of the values in `where`. `rulesmith eval . \"spells.school\"` lists those of a field.",
};

/// The selection of entries for a table, an entry block or a deck.
#[derive(Debug, Clone, Copy)]
pub struct Selection<'a> {
    /// Collections, entries' names, or formulas that give lists.
    pub from: &'a [Spanned<String>],
    /// A formula that each must pass.
    pub filter: Option<&'a Spanned<String>>,
    /// Formulas to sort by. A leading `-` sorts in descending order.
    pub sort: &'a [Spanned<String>],
}

impl ResolveWorker<'_> {
    /// Parses the formula in the YAML value `text`, and reports any syntax error.
    pub fn parse_formula(&mut self, text: &Spanned<String>) -> Option<Formula> {
        rules::parse_formula(text, self.resolver.sources, &mut self.findings)
    }

    /// Returns the value of `result`, or reports its error and returns `None`.
    pub fn ok_or_report<T>(&mut self, result: EvalResult<T>) -> Option<T> {
        result.map_err(|error| error.report(&mut self.findings)).ok()
    }

    /// The [printable](crate::formula::Evaluator::resolve_printable) value of a formula for one item.
    pub fn evaluate_for_item(
        &mut self,
        formula: &Formula,
        item: &Value,
        outer_scope: &Scope<'_>,
    ) -> Option<Value> {
        let value = self.evaluator.evaluate(formula, &Scope::Item(item, outer_scope));
        let value = value.and_then(|value| self.evaluator.resolve_printable(value));
        self.ok_or_report(
            value.map_err(|error| error.with_default_span(formula.span()).with_item_context(item)),
        )
    }

    /// Returns the selected items in order, or `None` if an error was reported.
    pub fn select(&mut self, selection: Selection<'_>, scope: &Scope<'_>) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        for from in selection.from {
            let source_items = self.evaluate_source(from, scope)?;
            if items.len() + source_items.len() > MAX_SELECTED_ENTRIES {
                let message = format!("`from` must select at most {MAX_SELECTED_ENTRIES} entries");
                return self.ok_or_report(Err(EvalError::new(message).with_default_span(from.span)));
            }
            items.extend(source_items.iter().filter(|item| !matches!(item, Value::Blank)).cloned());
        }
        if let Some(filter) = selection.filter {
            let filter = self.parse_formula(filter)?;
            let mut filtered_items = Vec::new();
            for item in items {
                let is_match = self
                    .evaluator
                    .test_filter(&filter, &Scope::Item(&item, scope))
                    .map_err(|error| error.with_item_context(&item));
                filtered_items.extend(self.ok_or_report(is_match)?.then_some(item));
            }
            items = filtered_items;
        }
        for key in selection.sort.iter().rev() {
            items = self.sort_items(items, key, scope)?;
        }
        Some(items)
    }

    /// Returns the items of the `table` or `entry` block at `span`. Reports an empty selection or an error, and
    /// returns `None`.
    pub(super) fn select_for_block(
        &mut self,
        selection: Selection<'_>,
        span: Span,
        scope: &Scope<'_>,
    ) -> Option<Vec<Value>> {
        let items = self.select(selection, scope)?;
        if !items.is_empty() {
            return Some(items);
        }
        // A template's block runs for each entry, and may rightly select nothing for some.
        let file = self.resolver.sources.get_file(span);
        if !file.is_some_and(|file| file.path.to_lowercase().starts_with("templates/")) {
            let from = selection.from.iter().map(|from| from.as_str()).collect::<Vec<_>>().join("`, `");
            self.findings.push(match selection.filter {
                Some(filter) => EMPTY_SELECTION.create_finding(
                    filter.span,
                    format!("`{}` is true for no entry of `{from}`", filter.value),
                ),
                None => EMPTY_SELECTION.create_finding(
                    selection.from.first().map_or(span, |from| from.span),
                    format!("`{from}` has no entries"),
                ),
            });
        }
        None
    }

    /// Returns the entries that `directive`, which may be invalid, would show. An invalid `where` matches all
    /// entries.
    pub(in crate::resolve) fn list_selected_entries(&mut self, directive: &Directive) -> Vec<Arc<Entry>> {
        let node = self.parse_directive(directive).unwrap_or_default();
        let to_text = |node: &Node| Some(Spanned { value: node.as_text()?.to_owned(), span: node.span });
        let filter = node.get("where").and_then(to_text);
        let mut items = Vec::new();
        for from in node.get("from").unwrap_or(&node).items().iter().filter_map(to_text) {
            let mut select = |filter| {
                self.select(Selection { from: std::slice::from_ref(&from), filter, sort: &[] }, &Scope::Book)
            };
            items.extend(select(filter.as_ref()).or_else(|| select(None)).unwrap_or_default());
        }
        items.iter().filter_map(|item| self.find_entry(item)).collect()
    }

    /// `value` without its private keys, if it is a mapping whose keys become rows.
    fn strip_private_rows(&mut self, value: Value, from: Span) -> Value {
        let record = value.downcast::<Record>();
        let Some(node) = record.as_deref().and_then(Record::node) else { return value };
        let (private_pairs, public_pairs): (Vec<_>, Vec<_>) =
            node.pairs().iter().cloned().partition(|(key, _)| is_private_field(&key.text));
        // Outside an entry, a key of several words such as `Private room` may be meant as the name of a row.
        for (key, _) in private_pairs {
            if key.text.contains(' ') && self.resolver.rules.find_entry_at(key.span).is_none() {
                let message =
                    format!("the row `{}` is omitted, because its key is a private field name", key.text);
                let help = "to show it, declare the mapping under `collections` in rules.yaml";
                self.findings.push(
                    OMITTED_CONTENT
                        .create_finding(from, message)
                        .with_related_span(key.span, "this key")
                        .with_help(help),
                );
            }
        }
        Value::from_node(
            &Node { kind: NodeKind::Map(public_pairs.into()), span: node.span },
            &value.to_string(),
        )
    }

    /// Evaluates one `from` item. `text` is looked up as a name before it is parsed, since `Drive/Pilot` is also a
    /// division.
    fn evaluate_source(&mut self, text: &Spanned<String>, scope: &Scope<'_>) -> Option<Arc<[Value]>> {
        let rules = self.resolver.rules;
        let normalized = normalize_name(text);
        let is_name = !text.contains('.')
            && (!rules.find_entries_by_name(&normalized).is_empty()
                || rules.require_collection(text, text.span).is_ok());
        let value = if is_name {
            let name = crate::formula::Identifier { text: text.as_str().into(), normalized, span: text.span };
            self.evaluator.resolve_name(&name, scope)
        } else {
            let formula = self.parse_formula(text)?;
            self.evaluator.evaluate(&formula, scope)
        };
        let value = value.map(|value| unwrap_list(self.strip_private_rows(value, text.span)));
        let items = value.and_then(|value| self.evaluator.collect_items(value));
        self.ok_or_report(items.map_err(|error| error.with_default_span(text.span)))
    }

    fn sort_items(
        &mut self,
        items: Vec<Value>,
        key: &Spanned<String>,
        scope: &Scope<'_>,
    ) -> Option<Vec<Value>> {
        let descending =
            key.strip_prefix(['-', '−']).map(|rest| Spanned { value: rest.to_owned(), span: key.span });
        let formula = self.parse_formula(descending.as_ref().unwrap_or(key))?;
        let mut keyed_items = items
            .into_iter()
            .map(|item| {
                let value = self.evaluate_for_item(&formula, &item, scope)?;
                let key = self
                    .evaluator
                    .to_sort_key(value)
                    .map_err(|error| error.with_default_span(formula.span()));
                Some((self.ok_or_report(key)?, item))
            })
            .collect::<Option<Vec<_>>>()?;
        let compare = self.resolver.settings.create_collator();
        keyed_items.sort_by(|(a, _), (b, _)| {
            if descending.is_some() {
                b.compare_sort_keys(a, &compare)
            } else {
                a.compare_sort_keys(b, &compare)
            }
        });
        Some(keyed_items.into_iter().map(|(_, item)| item).collect())
    }
}

/// Returns the list of named items in `value` if its other keys are all metadata, else `value`.
fn unwrap_list(value: Value) -> Value {
    const METADATA_KEYS: [&str; 7] = ["meta", "metadata", "version", "count", "next", "previous", "schema"];
    let record = value.downcast::<Record>();
    let Some(node) = record.as_ref().and_then(|record| record.node()) else { return value };
    let content = node.pairs().iter().filter(|(key, _)| !METADATA_KEYS.contains(&key.normalized.as_str()));
    match node.find_wrapped_lists().next() {
        Some((_, list)) if content.count() == 1 => Value::from_node(list, ""),
        _ => value,
    }
}
