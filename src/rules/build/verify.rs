//! Verifies a build's options, and each sheet against the build's rules.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::choices::{ChoiceMode, ChoiceResolver};
use super::{Build, Sheet, slot};
use crate::data::{Key, Node, NodeKind};
use crate::finding::Finding;
use crate::formula::{Evaluator, Object, Scope, Value};
use crate::rules::{CheckSubject, Entry, Rules};

impl Build {
    /// Reports errors in the option definitions, whether or not an example character picks them.
    pub(in crate::rules) fn verify_options(
        self: &Arc<Self>,
        rules: &Rules,
        evaluator: &mut Evaluator<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let bases: Vec<_> = self
            .bases
            .as_ref()
            .map_or(vec![None], |bases| bases.entries().iter().cloned().map(Some).collect());
        let mut seen_identities = FxHashSet::default();
        for base in bases {
            let base_sheet = Sheet { is_base_only: true, ..Sheet::new(self, base) };
            let mut options = vec![base_sheet.base_value()];
            for (index, slot) in self.slots.iter().enumerate() {
                let partial_sheet = Arc::new(Sheet { filled_slot_count: index, ..base_sheet.clone() });
                match evaluator.track_taint(|evaluator| slot.evaluate_options(&partial_sheet, evaluator)) {
                    (Ok(slot_options), _) => options.extend(slot_options),
                    (Err(error), false) => error.report(findings),
                    // The option set depends on an earlier pick, so it is verified with each example character.
                    (Err(_), true) => {}
                }
            }
            let full_sheet =
                Arc::new(Sheet { filled_slot_count: self.slots.len(), ..base_sheet.clone() }).to_value();
            for option in
                options.iter().filter(|option| seen_identities.insert(slot::get_option_identity(option)))
            {
                let mut option_findings = Vec::new();
                ChoiceResolver {
                    build: self,
                    rules,
                    option,
                    base: &base_sheet.base_value(),
                    mode: ChoiceMode::Exhaustive,
                    evaluator,
                    findings: &mut option_findings,
                }
                .resolve();
                findings.extend(option_findings.into_iter().filter(|finding| {
                    finding.details.rule.as_deref() != Some(super::choices::CHOICE_LIMIT_RULE)
                }));
                let requirements =
                    slot::get_repeat_limit(option).and_then(|_| slot::parse_requirements(option, rules));
                for requirement in requirements.map_err(|error| error.report(findings)).unwrap_or_default() {
                    if let (Err(error), false) = evaluator.track_taint(|evaluator| {
                        evaluator.evaluate_as_bool(&requirement, &Scope::from_item(&full_sheet))
                    }) {
                        error.report(findings);
                    }
                }
            }
        }
    }
}

impl Sheet {
    /// Reports its invalid picks, its values that fail to evaluate, and its failed checks.
    pub(in crate::rules) fn verify(
        self: &Arc<Self>,
        evaluator: &mut Evaluator<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let Some(owner) = self.owner() else { return };
        findings.extend_from_slice(&self.findings);
        self.verify_overrides(evaluator, findings);
        for definition in &self.build.derived {
            let Some(stored_node) =
                owner.node.get(&definition.name.normalized).filter(|_| !self.is_base_only)
            else {
                continue;
            };
            let compare_values = |evaluator: &mut Evaluator<'_>| {
                let derived =
                    evaluator.get_field(&self.to_value(), &definition.name.normalized)?.unwrap_or_default();
                owner.verify_stored_value(definition, stored_node, &derived, &self.to_value(), evaluator)
            };
            if let (Err(error), false) = evaluator.track_taint(compare_values) {
                error.report(findings);
            }
        }
        let name = owner.name();
        let subject = CheckSubject { name: &name, line_name: "", span: owner.span(), extent: owner.extent };
        let mut verify_scope = |value: &Value,
                                names: &mut dyn Iterator<Item = &Key>,
                                checks: &[crate::rules::Check],
                                subject: &CheckSubject<'_>| {
            for name in names {
                if let (Err(error), false) =
                    evaluator.track_taint(|evaluator| evaluator.get_field(value, &name.normalized))
                {
                    error.report(findings);
                }
            }
            checks.iter().for_each(|check| check.run(evaluator, &Scope::from_item(value), subject, findings));
        };
        for (index, (section, entry)) in self.build.lines.iter().enumerate() {
            let (section, line) = (&self.build.sections[*section], entry.name());
            let span = self.find_base_value_node(owner, index).map_or(owner.span(), |node| node.span);
            let subject =
                CheckSubject { name: &format!("{name}, {line}"), line_name: &line, span, ..subject };
            verify_scope(
                &self.get_line_value(index),
                &mut section.values.iter().map(|value| &value.name),
                &section.checks,
                &subject,
            );
        }
        let checks = if self.is_base_only { &[][..] } else { &self.build.checks };
        verify_scope(
            &self.to_value(),
            &mut self.build.derived.iter().map(|derived| &derived.name),
            checks,
            &subject,
        );
    }

    /// Runs the base's checks on a character that overrides the base's values, skipping the checks that the base
    /// itself fails.
    fn verify_overrides(&self, evaluator: &mut Evaluator<'_>, findings: &mut Vec<Finding>) {
        let Some(character) = &self.character else { return };
        let has_overrides =
            (0..self.build.lines.len()).any(|line| self.find_base_value_node(character, line).is_some());
        let Some(base) = self.base.as_ref().filter(|_| has_overrides) else { return };
        let overridden_base =
            Arc::new(base.with_node(self.apply_overrides(&base.node, character), character));
        let base_value = self.base_value();
        for check in &base.schema.checks {
            if check
                .find_failures(evaluator, &Scope::from_item(&base_value))
                .is_ok_and(|failures| failures.is_empty())
            {
                overridden_base.run_check(check, evaluator, findings);
            }
        }
    }

    /// Returns `base` with its line values replaced by the overrides in `character`.
    fn apply_overrides(&self, base: &Node, character: &Entry) -> Node {
        let override_pair = |(key, value): &(Key, Node)| {
            let override_node = self
                .build
                .find_line(&key.normalized)
                .ok()
                .flatten()
                .and_then(|line| self.find_base_value_node(character, line));
            let section =
                self.build.sections.iter().find(|section| section.name.normalized == key.normalized);
            match (
                override_node,
                section.and_then(|_| {
                    character
                        .node
                        .pairs()
                        .iter()
                        .find(|(character_key, _)| character_key.normalized == key.normalized)
                }),
            ) {
                (Some(override_node), _) => {
                    (Key { span: override_node.span, ..key.clone() }, override_node.clone())
                }
                (_, character_pair) if section.is_some() => (
                    character_pair.map_or(key, |(character_key, _)| character_key).clone(),
                    self.apply_overrides(value, character),
                ),
                _ => (key.clone(), value.clone()),
            }
        };
        Node { kind: NodeKind::Map(base.pairs().iter().map(override_pair).collect()), span: base.span }
    }
}
