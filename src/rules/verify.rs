//! Evaluates every derived value and runs every declared check.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Check, CheckSubject, DerivedValue, Entry, RULE_VIOLATION, Rules};
use crate::data::{Key, Node};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::{EvalResult, Evaluator, Object, Scope, Value};
use crate::source::Span;

/// The minimum number of entries per parallel batch. The entries of a batch share one evaluator's cache.
const MIN_BATCH_SIZE: usize = 512;

impl Rules {
    /// Reports all data that contradicts `rules.yaml`, and every formula that fails to evaluate.
    pub fn verify(&self, findings: &mut Vec<Finding>) {
        if let Some(complete_rules) = &self.complete_rules {
            return complete_rules.verify(findings);
        }
        let mut evaluator = self.evaluator();
        for value in &self.values {
            let evaluate_value = |inner_evaluator: &mut Evaluator<'_>| {
                inner_evaluator.evaluate_derived(None, (0, 0), &value.name.text, value.require_formula()?)
            };
            match evaluator.track_taint(evaluate_value) {
                (Ok(number @ Value::Number(..)), false) => _ = value.cached_number.set(number),
                (Ok(_), _) => {}
                (Err(error), _) => error.report(findings),
            }
        }
        for check in &self.checks {
            check.run(&mut evaluator, &Scope::Book, &CheckSubject::default(), findings);
        }
        for build in &self.builds {
            build.verify_options(self, &mut evaluator, findings);
        }
        findings.extend(
            self.collections()
                .iter()
                .flat_map(|collection| self.find_undeclared_fields(collection.entries())),
        );
        findings.extend(
            self.collections()
                .iter()
                .flat_map(|collection| self.find_misspelled_fields(collection.entries())),
        );
        // Each batch recomputes the collection-wide aggregates that a check uses, so the batch count is bounded.
        let entries = self.collections().iter().map(|collection| collection.entries());
        let batches: Vec<_> = entries
            .flat_map(|entries| entries.chunks(MIN_BATCH_SIZE.max(entries.len().div_ceil(16))))
            .collect();
        findings.par_extend(batches.into_par_iter().flat_map_iter(|batch| {
            let (mut evaluator, mut findings) = (self.evaluator(), Vec::new());
            batch.iter().for_each(|entry| self.verify_entry(entry, &mut evaluator, &mut findings));
            findings
        }));
    }

    fn verify_entry(&self, entry: &Arc<Entry>, evaluator: &mut Evaluator<'_>, findings: &mut Vec<Finding>) {
        let schema = &entry.schema;

        let field_names = schema
            .fields
            .iter()
            .map(|field| &field.name)
            .chain(schema.derived.iter().map(|derived| &derived.name));
        for name in field_names {
            if let (Err(error), false) =
                evaluator.track_taint(|evaluator| self.verify_field(entry, name, evaluator))
            {
                error.report(findings);
            }
        }
        for check in &schema.checks {
            entry.run_check(check, evaluator, findings);
        }
        match entry.resolve_sheet(evaluator) {
            Ok(sheet) => sheet.into_iter().for_each(|sheet| sheet.verify(evaluator, findings)),
            Err(error) => error.report(findings),
        }
    }

    /// Returns one finding for each undeclared field, regardless of how many of `entries` have it.
    fn find_undeclared_fields(&self, entries: &[Arc<Entry>]) -> impl Iterator<Item = Finding> {
        let mut undeclared_fields = IndexMap::<_, Vec<_>>::new();
        for entry in entries.iter().filter(|entry| entry.schema.is_closed) {
            for (key, _) in entry.node.pairs().iter().filter(|(key, _)| !self.is_allowed_field(entry, key)) {
                undeclared_fields.entry(&key.normalized).or_default().push((key, &entry.schema));
            }
        }
        undeclared_fields.into_values().map(|occurrences| {
            let (key, schema) = occurrences[0];
            let declared_keys = schema
                .fields
                .iter()
                .map(|declaration| &declaration.name)
                .chain(schema.derived.iter().map(|declaration| &declaration.name));
            let names: Vec<_> = declared_keys.map(|name| name.text.as_str()).collect();
            let help = format!(
                "the declared fields are {}; declare this field, or add `other_fields: true`",
                names.join(", ")
            );
            UNKNOWN_NAME
                .create_finding(key.span, format!("`{}` is not a field of {}", key.text, schema.name))
                .with_working(
                    (occurrences.len() > 1).then(|| format!("{} entries have this field", occurrences.len())),
                )
                .with_help(help)
                .with_suggestion(
                    &key.text,
                    names.iter().chain(&["grants", "requires", "repeatable", "waive"]),
                )
        })
    }

    pub(super) fn is_allowed_field(&self, entry: &Entry, key: &Key) -> bool {
        let schema = &entry.schema;
        let mut builds =
            self.builds.iter().filter(|build| build.has_character(entry) || build.has_base(entry));
        ["name", "aliases", "summary", "waive", "back", &schema.key].contains(&key.normalized.as_str())
            || (!self.builds.is_empty()
                && ["grants", "requires", "repeatable"].contains(&key.normalized.as_str()))
            || schema.fields.iter().any(|field| field.name.normalized == key.normalized)
            || schema.derived.iter().any(|derived| derived.name.normalized == key.normalized)
            || builds.any(|build| {
                build.has_sheet_field(&key.normalized)
                    || (build.has_character(entry) && build.has_pick_field(&key.normalized))
            })
    }

    /// Verifies that the field `name` is valid and, if it is both stored and derived, that the two values are equal.
    fn verify_field(&self, entry: &Arc<Entry>, name: &Key, evaluator: &mut Evaluator<'_>) -> EvalResult<()> {
        let stored_value = entry.get_data_field(&name.normalized, evaluator)?.unwrap_or_default();
        // With a build, a formula may reference names that only a sheet defines; sheet verification evaluates it.
        if let (Value::Formula(formula, owner), true) = (&stored_value, self.builds.is_empty()) {
            let owner = Value::Object(Arc::clone(owner));
            formula.collect_root_names().into_iter().try_for_each(|name| {
                evaluator
                    .resolve_name(name, &Scope::from_item(&owner))
                    .map(drop)
                    .map_err(|error| error.with_default_span(name.span))
            })?;
        }
        let (Some(node), Some(derived)) =
            (entry.node.get(&name.normalized), entry.evaluate_derived(&name.normalized, evaluator)?)
        else {
            return Ok(());
        };
        let mut definitions =
            entry.schema.derived.iter().filter(|derived| derived.name.normalized == name.normalized);
        definitions.try_for_each(|definition| {
            entry.verify_stored_value(
                definition,
                node,
                &derived,
                &Value::Object(Arc::clone(entry) as _),
                evaluator,
            )
        })
    }
}

impl Entry {
    /// Verifies that `stored_node` equals `derived`, the result of `definition` for `owner`.
    pub(super) fn verify_stored_value(
        &self,
        definition: &DerivedValue,
        stored_node: &Node,
        derived: &Value,
        owner: &Value,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<()> {
        let value = Value::from_node(stored_node, "");
        if stored_node.is_null()
            || evaluator
                .is_equal(value.clone(), derived.clone())
                .map_err(|error| error.with_default_span(stored_node.span))?
        {
            return Ok(());
        }
        let (_, working) = evaluator.explain(definition.require_formula()?, &Scope::from_item(owner));
        let message = format!(
            "{}: `{}` is {value} in the data, but its formula evaluates to {derived}",
            self.display_name(),
            definition.name.text
        );
        Err(RULE_VIOLATION
            .create_finding(stored_node.span, message)
            .with_related_span(definition.require_formula()?.span(), "the rule")
            .with_working(working)
            .into())
    }

    /// Runs `check` on this entry. A failure is located at the first of its fields that `check` references.
    pub(super) fn run_check(
        self: &Arc<Self>,
        check: &Check,
        evaluator: &mut Evaluator<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let find_field_span = |normalized_name: &str| {
            let (key, value) = self.node.pairs().iter().find(|(key, _)| key.normalized == normalized_name)?;
            Some(if value.as_text().is_some() { value.span } else { key.span })
                .filter(|span| self.extent.contains(*span))
        };
        let span: Span = check
            .condition
            .collect_root_names()
            .into_iter()
            .find_map(|name| find_field_span(&name.normalized))
            .unwrap_or(self.span());
        let subject = CheckSubject { name: &self.name(), line_name: "", span, extent: self.extent };
        check.run(evaluator, &Scope::from_item(&Value::Object(Arc::clone(self) as _)), &subject, findings);
    }
}
