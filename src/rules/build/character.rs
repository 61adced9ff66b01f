//! Creates the sheet of an example character from its data, and validates its picks.

use std::sync::Arc;

use super::choices::{ChoiceMode, ChoiceResolver, create_invalid_option_error};
use super::parsed_pick::parse_picks;
use super::pick::Pick;
use super::slot::{self, PickSlot};
use super::{Build, Sheet};
use crate::data::{Key, Node};
use crate::finding::UNKNOWN_NAME;
use crate::formula::{EvalError, EvalResult, Evaluator, Object, Scope, Value};
use crate::rules::{Entry, RULE_VIOLATION, Rules};
use crate::source::Span;

impl Build {
    /// Creates the sheet of `entry`, a character or a base. Errors in the picks are stored on the sheet.
    pub(in crate::rules) fn create_sheet(
        self: &Arc<Self>,
        entry: &Arc<Entry>,
        rules: &Rules,
        evaluator: &mut Evaluator<'_>,
    ) -> Arc<Sheet> {
        if !self.has_character(entry) {
            let mut sheet = Sheet {
                is_base_only: true,
                filled_slot_count: self.slots.len(),
                ..Sheet::new(self, Some(Arc::clone(entry)))
            };
            sheet.check_line_names(entry);
            sheet.add_pick(None, sheet.base_value(), ChoiceMode::Skipped, entry.span(), rules, evaluator);
            return sheet.into();
        }
        let mut sheet = Sheet { character: Some(Arc::clone(entry)), ..Sheet::new(self, None) };
        sheet.check_line_names(entry);
        sheet.check_keys(entry);
        let result = sheet.load_base(entry, rules, evaluator);
        sheet.record_error(result);
        for (index, slot) in self.slots.iter().enumerate() {
            let result = sheet.load_slot(index, slot, entry, rules, evaluator);
            sheet.record_error(result);
            sheet.filled_slot_count += 1;
        }
        for index in 0..sheet.picks.len() {
            let result = sheet.check_pick(index, rules, evaluator);
            sheet.record_error(result);
        }
        sheet.into()
    }
}

impl Sheet {
    /// Stores the error in `result`, if any. Unless the character waives it, the sheet becomes tainted.
    fn record_error(&mut self, result: EvalResult<()>) {
        let Err(error) = result else { return };
        let is_waived = |finding| {
            self.character.iter().flat_map(|entry| &entry.waivers).any(|waiver| waiver.applies_to(finding))
        };
        self.is_tainted |= !matches!(&error, EvalError::Unreported(finding) if is_waived(finding));
        error.report(&mut self.findings);
    }

    fn add_pick(
        &mut self,
        slot: Option<usize>,
        option: Value,
        mode: ChoiceMode<'_>,
        span: Span,
        rules: &Rules,
        evaluator: &mut Evaluator<'_>,
    ) {
        let mut findings = Vec::new();
        let resolver = ChoiceResolver {
            build: &self.build,
            rules,
            option: &option,
            base: &self.base_value(),
            mode,
            evaluator,
            findings: &mut findings,
        };
        let (mut variants, has_failed) = resolver.resolve();
        self.is_tainted |= has_failed && findings.is_empty();
        findings.into_iter().for_each(|finding| self.record_error(Err(finding.into())));
        let ChoiceMode::Explicit(choices, _) = mode else {
            return self.picks.push(Pick {
                slot,
                option,
                grants: variants.pop().unwrap_or_default().into(),
                alias: None,
                span,
            });
        };
        let alias = choices
            .iter()
            .find(|(key, _)| key.normalized == "as")
            .and_then(|(_, alias)| alias.as_text())
            .map(Into::into);
        self.picks.push(Pick {
            slot,
            option,
            grants: variants.pop().unwrap_or_default().into(),
            alias,
            span,
        });
    }

    /// Reports keys at edit distance 1 from the name of a section or a slot. Any other field is allowed on a
    /// character.
    fn check_keys(&mut self, entry: &Entry) {
        let build = Arc::clone(&self.build);
        let iter_names = || {
            build
                .sections
                .iter()
                .map(|declaration| &declaration.name)
                .chain(build.slots.iter().map(|declaration| &declaration.name))
        };
        for (key, _) in entry.node.pairs().iter().filter(|_| !entry.schema.is_closed) {
            let is_known_key = build.has_sheet_field(&key.normalized)
                || build.has_pick_field(&key.normalized)
                || entry
                    .schema
                    .fields
                    .iter()
                    .any(|declaration| declaration.name.normalized == key.normalized);
            let similar_names = iter_names().filter(|name| {
                entry.node.get(&name.normalized).is_none()
                    && strsim::osa_distance(&name.normalized, &key.normalized) == 1
            });
            if let Some(suggestion) = similar_names.map(|name| &name.text).next().filter(|_| !is_known_key) {
                let finding = UNKNOWN_NAME
                    .create_finding(key.span, format!("the build has no section or pick `{}`", key.text));
                self.record_error(Err(finding
                    .with_help(format!("did you mean `{suggestion}`? If not, declare it under `fields`"))
                    .into()));
            }
        }
    }

    /// Reports unknown line names. A misspelled line would otherwise silently keep its previous value.
    fn check_line_names(&mut self, entry: &Entry) {
        let build = Arc::clone(&self.build);
        let is_declared = |name: &Key| {
            entry
                .schema
                .fields
                .iter()
                .any(|field| field.name.normalized == name.normalized && field.validates_keys())
        };
        for section in build.sections.iter().filter(|section| !is_declared(&section.name)) {
            for (line, _) in entry.node.get(&section.name.normalized).map_or(&[][..], Node::pairs) {
                self.record_error(build.require_line(&line.text, line.span).map(drop));
            }
        }
    }

    fn load_base(&mut self, entry: &Entry, rules: &Rules, evaluator: &mut Evaluator<'_>) -> EvalResult<()> {
        let Some(bases) = self.build.bases.clone() else {
            return if self.build.is_incomplete { Err(EvalError::Reported) } else { Ok(()) };
        };
        let picks = entry.node.get("base").map(parse_picks).transpose()?.unwrap_or_default();
        let is_base_reference = |(_, value): &&(Key, Node)| {
            value.as_text().is_some_and(|text| matches!(bases.find_entry(text), Ok(Some(_))))
        };
        if let Some((key, _)) = entry
            .node
            .pairs()
            .iter()
            .filter(|(key, _)| picks.is_empty() && key.normalized != "name")
            .find(is_base_reference)
        {
            let finding =
                RULE_VIOLATION.create_finding(key.span, format!("{} has no `base`", entry.display_name()));
            return Err(finding
                .with_help(format!("rename `{}` to `base`; formulas also reference it as `base`", key.text))
                .into());
        }
        let [base] = picks.as_slice() else {
            let message =
                format!("{} requires exactly one `base` from {}", entry.display_name(), bases.name());
            return Err(RULE_VIOLATION
                .create_finding(picks.get(1).map_or(entry.span(), |second_pick| second_pick.span), message)
                .into());
        };
        self.base = Some(bases.require_entry(base.name, base.span)?);
        self.add_pick(
            None,
            self.base_value(),
            ChoiceMode::Explicit(base.choices, base.span),
            base.span,
            rules,
            evaluator,
        );
        Ok(())
    }

    fn load_slot(
        &mut self,
        index: usize,
        slot: &PickSlot,
        entry: &Entry,
        rules: &Rules,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<()> {
        let partial_sheet = Arc::new(self.clone());
        let (slot_result, is_tainted) = evaluator.track_taint(|evaluator| {
            Ok((
                slot.evaluate_options(&partial_sheet, evaluator)?,
                slot.evaluate_count_range(&partial_sheet, evaluator)?,
            ))
        });
        let suppress_if_tainted = |error: EvalError| if is_tainted { EvalError::Reported } else { error };
        let (options, count_range) = slot_result.map_err(suppress_if_tainted)?;
        let slot_pair = entry.node.pairs().iter().find(|(key, _)| key.normalized == slot.name.normalized);
        let picks = slot_pair.map(|(_, node)| parse_picks(node)).transpose()?.unwrap_or_default();
        let expanded_picks = picks
            .into_iter()
            .map(|pick| pick.expand_quantity(|name| slot::find_option(&options, name).is_some()));
        let picks = expanded_picks.collect::<EvalResult<Vec<_>>>()?.concat();
        if let ([], [single_option], true) = (picks.as_slice(), options.as_slice(), count_range == (1..=1)) {
            self.add_pick(
                Some(index),
                single_option.clone(),
                ChoiceMode::Explicit(&[], entry.span()),
                entry.span(),
                rules,
                evaluator,
            );
            return Ok(());
        }
        for pick in &picks {
            match slot::find_option(&options, pick.name) {
                Some(option) => self.add_pick(
                    Some(index),
                    option.clone(),
                    ChoiceMode::Explicit(pick.choices, pick.span),
                    pick.span,
                    rules,
                    evaluator,
                ),
                None => {
                    let error = create_invalid_option_error(
                        pick.name,
                        pick.span,
                        &format!("`{}`", slot.name.text),
                        &options,
                        rules,
                    );
                    self.record_error(Err(suppress_if_tainted(
                        error.map_finding(|finding| finding.with_related_span(slot.name.span, "the pick")),
                    )));
                }
            }
        }
        if count_range.contains(&picks.len()) || (slot_pair.is_none() && self.is_tainted) {
            return Ok(());
        }
        let expected_count = if count_range.start() == count_range.end() {
            count_range.end().to_string()
        } else {
            format!("{} to {}", count_range.start(), count_range.end())
        };
        let span = picks
            .get(*count_range.end())
            .map(|excess_pick| excess_pick.span)
            .or(slot_pair.map(|(key, _)| key.span))
            .unwrap_or(entry.span());
        let finding = RULE_VIOLATION.create_finding(
            span,
            format!(
                "{} has {} under `{}`, but the rules allow {expected_count}",
                entry.display_name(),
                picks.len(),
                slot.name.text
            ),
        );
        Err(suppress_if_tainted(finding.with_related_span(slot.count_span(), "the rule").into()))
    }

    fn check_pick(&self, index: usize, rules: &Rules, evaluator: &mut Evaluator<'_>) -> EvalResult<()> {
        let Pick { option, span, .. } = &self.picks[index];
        let earlier_picks: Vec<_> = self.picks[..index]
            .iter()
            .filter(|earlier_pick| self.picks[index].is_same_option(earlier_pick))
            .collect();
        let repeat_limit = slot::get_repeat_limit(option)?;
        if earlier_picks.len() == repeat_limit && repeat_limit > 0 {
            let limit_text = if repeat_limit == 1 { "once".into() } else { format!("{repeat_limit} times") };
            let finding = RULE_VIOLATION.create_finding(
                *span,
                format!("{} picks {option} again, but it can be picked only {limit_text}", self.name()),
            );
            let finding = finding
                .with_related_span(earlier_picks[0].span, "first picked here")
                .with_related_span(slot::get_option_identity(option).0, "the option");
            return Err(finding
                .with_help("to allow repeated picks, set `repeatable: true` on the option")
                .into());
        }
        let remaining_sheet = self.with_picks(|pick_index| pick_index != index).to_value();
        for requirement in slot::parse_requirements(option, rules)? {
            match evaluator.track_taint(|evaluator| {
                evaluator.evaluate_as_bool(&requirement, &Scope::from_item(&remaining_sheet))
            }) {
                (Ok(true), _) | (_, true) => {}
                (Err(error), _) => return Err(error),
                (Ok(false), _) => {
                    let failure =
                        evaluator.explain_failure(&requirement, &Scope::from_item(&remaining_sheet));
                    let finding = RULE_VIOLATION.create_finding(
                        *span,
                        format!("{} cannot take {option}: {}", self.name(), failure.summary),
                    );
                    return Err(finding
                        .with_related_span(requirement.span(), "its prerequisite")
                        .with_working(failure.working)
                        .into());
                }
            }
        }
        Ok(())
    }
}

impl Pick {
    /// Whether both picks select the same option. An entry is identical across slots; a scalar is specific to its
    /// slot.
    pub(super) fn is_same_option(&self, other: &Self) -> bool {
        slot::get_option_identity(&self.option) == slot::get_option_identity(&other.option)
            && (self.slot == other.slot || matches!(self.option, Value::Object(_)))
    }
}
