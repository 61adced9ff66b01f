//! Resolves an option's choices, either from a character's data or by enumerating every valid combination.

use ecow::EcoString;

use super::Build;
use super::grant::{Grant, GrantKind, Grants};
use super::grant_text::{format_gain, format_unlock};
use super::slot::{self, OptionSet};
use crate::data::{self, Key, Node, NodeKind, NumberSource};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Scope, Value};
use crate::locale::Comma;
use crate::rules::{RULE_VIOLATION, Rules};
use crate::source::{Span, limits};

/// The grants of one option after its choices are resolved.
#[derive(Debug, Clone, Default)]
pub(super) struct ResolvedGrants {
    /// The index of each affected sheet line, and the amount granted to it.
    pub(super) amounts: Vec<(usize, i32)>,
    /// The choices, in the form that a character's data uses.
    pub(super) choices: Vec<(Key, Value)>,
    /// The grants that affect no line, each a mapping of `kind`, `name`, `add`, `from` and `text`.
    pub(super) gains: Vec<Node>,
}

/// How choices are resolved.
#[derive(Debug, Clone, Copy)]
pub(super) enum ChoiceMode<'a> {
    /// From a character: the keys and values under the pick, and the pick's span.
    Explicit(&'a [(Key, Node)], Span),
    /// By enumerating every valid combination.
    Exhaustive,
    /// Choices are skipped: only the grants that require no choice apply.
    Skipped,
}

/// Resolves the grants of one option.
pub(super) struct ChoiceResolver<'a, 'g> {
    pub(super) build: &'a Build,
    pub(super) rules: &'a Rules,
    pub(super) option: &'a Value,
    pub(super) base: &'a Value,
    pub(super) mode: ChoiceMode<'a>,
    pub(super) evaluator: &'a mut Evaluator<'g>,
    pub(super) findings: &'a mut Vec<Finding>,
}

impl ChoiceResolver<'_, '_> {
    /// Returns the option's variants, and whether an error occurred. There is exactly one variant unless `mode` is
    /// [`ChoiceMode::Exhaustive`].
    pub(super) fn resolve(mut self) -> (Vec<ResolvedGrants>, bool) {
        let initial_finding_count = self.findings.len();
        let grants = slot::get_option_field(self.option, "grants")
            .map_or_else(Grants::default, |node| Grants::parse(node, self.rules, self.findings));
        let mut has_failed = false;
        let variants = self.apply_grants(&grants, vec![ResolvedGrants::default()], &mut has_failed);
        if let (ChoiceMode::Explicit(choices, _), [variant], false) =
            (self.mode, variants.as_slice(), has_failed)
        {
            let is_used = |key: &Key| {
                key.normalized == "as"
                    || variant.choices.iter().any(|(used_key, _)| used_key.normalized == key.normalized)
            };
            for (key, _) in choices.iter().filter(|(key, _)| !is_used(key)) {
                self.findings.push(
                    UNKNOWN_NAME
                        .create_finding(key.span, format!("{} has no choice `{}`", self.option, key.text)),
                );
            }
        }
        (variants, has_failed || self.findings.len() > initial_finding_count)
    }

    fn apply_grants(
        &mut self,
        grants: &Grants,
        mut variants: Vec<ResolvedGrants>,
        has_failed: &mut bool,
    ) -> Vec<ResolvedGrants> {
        for grant in &grants.items {
            let mut next_variants = Vec::new();
            for variant in variants {
                let remaining_capacity = limits::MAX_CHOICE_COMBINATIONS.saturating_sub(next_variants.len());
                match self.apply_grant(grant, &variant, has_failed).and_then(|new_variants| {
                    if new_variants.len() > remaining_capacity {
                        Err(create_choice_limit_error(grant))
                    } else {
                        Ok(new_variants)
                    }
                }) {
                    Ok(new_variants) => next_variants.extend(new_variants),
                    Err(error) => {
                        // A later choice may depend on the one that failed.
                        if !std::mem::replace(has_failed, true)
                            || matches!(grant.kind, GrantKind::Fixed { .. })
                        {
                            error.report(self.findings);
                        }
                        next_variants.push(variant);
                    }
                }
            }
            variants = next_variants;
        }
        variants
    }

    fn apply_grant(
        &mut self,
        grant: &Grant,
        variant: &ResolvedGrants,
        has_failed: &mut bool,
    ) -> EvalResult<Vec<ResolvedGrants>> {
        let mut variant = variant.clone();
        let templates = self.rules.get_grant_words();
        match &grant.kind {
            GrantKind::Fixed { line, amount } => {
                variant.amounts.push((self.build.require_line(&line.text, line.span)?, *amount))
            }
            GrantKind::Unlock(names) => variant.gains.push(self.create_gain_node(
                grant,
                "unlock",
                &names.join(", "),
                None,
                format_unlock(templates, names),
            )),
            GrantKind::Gain { kind, name: default_name, choice_key, amount } => {
                let mut name = default_name.clone();
                if let Some(choice_key) = choice_key {
                    let selection = self
                        .find_selection(choice_key, grant)?
                        .map(|selection| selection.as_text().unwrap_or_default().to_owned());
                    name = selection.or(name);
                    variant
                        .choices
                        .push((choice_key.clone(), Value::from_text(name.as_deref().unwrap_or("any"))));
                }
                variant.gains.push(self.create_gain_node(
                    grant,
                    kind,
                    name.as_deref().unwrap_or(kind),
                    *amount,
                    format_gain(templates, kind, name.as_deref(), *amount),
                ));
            }
            _ if matches!(self.mode, ChoiceMode::Skipped) => {}
            GrantKind::Spread { points, options: option_set } => {
                return self.apply_spread(grant, *points, option_set, &variant);
            }
            GrantKind::Choose { name, options: option_set, count, amount } => {
                let options = self.evaluate_options(option_set, &variant)?;
                let apply_choice = |selected: Vec<Value>| {
                    self.apply_selection(&variant, name, selected, *count, *amount, grant.span)
                };
                return self
                    .list_selections(grant, name, &options, *count)?
                    .into_iter()
                    .map(apply_choice)
                    .collect();
            }
            GrantKind::Either { name, branches } => {
                let names: Vec<_> =
                    branches.iter().map(|(name, _)| Value::from_text(name.text.clone())).collect();
                let mut variants = Vec::new();
                for selected in self.list_selections(grant, name, &names, 1)? {
                    let selected_branches = branches.iter().filter(|(name, _)| {
                        selected.iter().any(|selected| selected.to_string() == name.text)
                    });
                    for (_, grants) in selected_branches {
                        let variant =
                            self.apply_selection(&variant, name, selected.clone(), 1, None, grant.span)?;
                        variants.extend(self.apply_grants(grants, vec![variant], has_failed));
                    }
                }
                return Ok(variants);
            }
        }
        Ok(vec![variant])
    }

    fn create_gain_node(
        &self,
        grant: &Grant,
        kind: &str,
        name: &str,
        amount: Option<i32>,
        description: String,
    ) -> Node {
        let to_text_node = |to_text_node: &str| NodeKind::Text(to_text_node.into());
        let amount = amount.map_or(NodeKind::Null, |amount| {
            NodeKind::Number(amount.to_string().into(), NumberSource::Text(Comma::Thousands))
        });
        let fields = [
            ("kind", to_text_node(kind)),
            ("name", to_text_node(name)),
            ("add", amount),
            ("from", to_text_node(&self.option.to_string())),
            ("text", to_text_node(&description)),
        ];
        let span = grant.span;
        Node {
            kind: NodeKind::Map(fields.map(|(key, kind)| (Key::new(key, span), Node { kind, span })).into()),
            span,
        }
    }

    /// Evaluates `option_set`. It may depend on this pick's earlier choices, on the option and on the base, but not
    /// on other picks, so each option's variants can be enumerated independently.
    fn evaluate_options(
        &mut self,
        option_set: &OptionSet,
        variant: &ResolvedGrants,
    ) -> EvalResult<Vec<Value>> {
        let mut bindings: Vec<(EcoString, Value)> =
            variant.choices.iter().map(|(name, value)| (name.normalized.clone(), value.clone())).collect();
        bindings.push(("base".into(), self.base.clone()));
        option_set.evaluate(self.evaluator, &Scope::Bindings(&bindings, &Scope::from_item(self.option)))
    }

    /// Returns the character's selection for the choice `name`, or `None` if there is no character.
    fn find_selection(&self, name: &Key, grant: &Grant) -> EvalResult<Option<&Node>> {
        let ChoiceMode::Explicit(choices, pick_span) = self.mode else { return Ok(None) };
        match choices
            .iter()
            .find(|(key, selection)| key.normalized == name.normalized && !selection.is_null())
        {
            Some((_, selection)) => Ok(Some(selection)),
            None => {
                let finding = RULE_VIOLATION.create_finding(
                    pick_span,
                    format!("{} requires a value for the choice `{}`", self.option, name.text),
                );
                Err(finding
                    .with_related_span(grant.span, "the choice")
                    .with_help(format!("write `- {}: {{ {}: … }}`", self.option, name.text))
                    .into())
            }
        }
    }

    fn list_selections(
        &self,
        grant: &Grant,
        name: &Key,
        options: &[Value],
        count: usize,
    ) -> EvalResult<Vec<Vec<Value>>> {
        let Some(selection) = self.find_selection(name, grant)? else {
            return list_combinations(options, count).ok_or_else(|| create_choice_limit_error(grant));
        };
        let mut selected = Vec::new();
        for item in selection.items() {
            let option =
                self.require_option(options, item.as_text().unwrap_or_default(), item.span, grant)?;
            if !selected
                .iter()
                .any(|earlier| slot::get_option_identity(earlier) == slot::get_option_identity(option))
            {
                selected.push(option.clone());
            }
        }
        if selected.len() != count || selection.items().len() != count {
            let message = format!(
                "{} requires {count} distinct options for `{}`, found {}",
                self.option,
                name.text,
                Value::from_node(selection, "")
            );
            return Err(RULE_VIOLATION
                .create_finding(selection.span, message)
                .with_related_span(grant.span, "the choice")
                .into());
        }
        Ok(vec![selected])
    }

    fn require_option<'o>(
        &self,
        options: &'o [Value],
        name: &str,
        span: Span,
        grant: &Grant,
    ) -> EvalResult<&'o Value> {
        slot::find_option(options, name).ok_or_else(|| {
            let owner_name = self.option.to_string();
            create_invalid_option_error(name, span, &owner_name, options, self.rules)
                .map_finding(|finding| finding.with_related_span(grant.span, "the choice"))
        })
    }

    fn apply_selection(
        &self,
        variant: &ResolvedGrants,
        name: &Key,
        mut selected: Vec<Value>,
        count: usize,
        amount: Option<i32>,
        span: Span,
    ) -> EvalResult<ResolvedGrants> {
        let mut variant = variant.clone();
        for (line, amount) in selected.iter().zip(amount.into_iter().cycle()) {
            variant.amounts.push((self.build.require_line(&line.to_string(), span)?, amount));
        }
        variant.choices.push((
            name.clone(),
            if count == 1 { selected.pop().unwrap_or_default() } else { selected.into_iter().collect() },
        ));
        Ok(variant)
    }

    fn apply_spread(
        &mut self,
        grant: &Grant,
        points: u16,
        option_set: &OptionSet,
        variant: &ResolvedGrants,
    ) -> EvalResult<Vec<ResolvedGrants>> {
        let options = self.evaluate_options(option_set, variant)?;
        let mut allocations = Vec::new();
        if let ChoiceMode::Explicit(choices, pick_span) = self.mode {
            let mut allocation = vec![0; options.len()];
            for (key, amount) in
                choices.iter().filter(|(_, amount)| matches!(amount.kind, NodeKind::Number(..)))
            {
                let identity =
                    slot::get_option_identity(self.require_option(&options, &key.text, key.span, grant)?);
                let amount: u16 = data::deserialize_node(amount, self.findings).ok_or(EvalError::Reported)?;
                options
                    .iter()
                    .zip(&mut allocation)
                    .filter(|(option, _)| slot::get_option_identity(option) == identity)
                    .for_each(|(_, allocation)| *allocation = amount);
            }
            let allocated_points: u32 = allocation.iter().copied().map(u32::from).sum();
            if allocated_points != u32::from(points) {
                let finding = RULE_VIOLATION.create_finding(
                    pick_span,
                    format!(
                        "{} has {points} points to distribute, but {allocated_points} are allocated",
                        self.option
                    ),
                );
                let first_option = options.first().cloned().unwrap_or_default();
                return Err(finding
                    .with_related_span(grant.span, "the choice")
                    .with_help(format!("write `- {}: {{ {first_option}: {points} }}`", self.option))
                    .into());
            }
            allocations.push(allocation);
        } else {
            allocations =
                list_partitions(points, options.len()).ok_or_else(|| create_choice_limit_error(grant))?;
        }
        let apply_allocation = |allocation: Vec<u16>| {
            let mut variant = variant.clone();
            for (name, amount) in options.iter().map(Value::to_string).zip(allocation) {
                let is_explicit = matches!(self.mode, ChoiceMode::Explicit(choices, _) if choices.iter().any(|(key, _)| key.normalized == data::normalize_name(&name)));
                if amount > 0 || is_explicit {
                    variant.amounts.push((self.build.require_line(&name, grant.span)?, amount.into()));
                    variant.choices.push((Key::new(&name, grant.span), i64::from(amount).into()));
                }
            }
            Ok(variant)
        };
        allocations.into_iter().map(apply_allocation).collect()
    }
}

/// Returns the error for a `name` that is not in `options`: a rule violation if the book has such an entry, otherwise
/// an unknown name.
pub(super) fn create_invalid_option_error(
    name: &str,
    span: Span,
    owner_name: &str,
    options: &[Value],
    rules: &Rules,
) -> EvalError {
    let names: Vec<_> = options.iter().map(Value::to_string).collect();
    let is_known_name =
        !rules.find_entries_by_name(&data::normalize_name(name)).is_empty() || name.parse::<i64>().is_ok();
    if !is_known_name && rules.is_incomplete {
        return EvalError::Reported;
    }
    let code = if is_known_name { &RULE_VIOLATION } else { &UNKNOWN_NAME };
    let finding = code.create_finding(span, format!("`{name}` is not one of the options for {owner_name}"));
    let finding = if (1..=12).contains(&names.len()) {
        finding.with_help(format!("the options are {}", names.join(", ")))
    } else {
        finding
    };
    if is_known_name { finding } else { finding.with_suggestion(name, &names) }.into()
}

/// The rule name of the finding for exceeding `limits::CHOICES`, which aborts `explore` but is not an error in the
/// book.
pub(super) const CHOICE_LIMIT_RULE: &str = "too many choices";

fn create_choice_limit_error(grant: &Grant) -> EvalError {
    let mut finding = BAD_FORMULA.create_finding(
        grant.span,
        format!("this grant exceeds the limit of {} choice combinations", limits::MAX_CHOICE_COMBINATIONS),
    );
    finding.details.rule = Some(CHOICE_LIMIT_RULE.into());
    finding.into()
}

/// Returns every combination of `count` distinct `options`, or `None` if there are more than `limits::CHOICES`.
fn list_combinations(options: &[Value], count: usize) -> Option<Vec<Vec<Value>>> {
    let mut prefixes = vec![(0, Vec::new())];
    for remaining_count in (0..count).rev() {
        let extend_prefix = |(start, selected): (usize, Vec<Value>)| {
            (start..options.len().saturating_sub(remaining_count))
                .map(move |index| (index + 1, [selected.as_slice(), &options[index..=index]].concat()))
        };
        prefixes =
            prefixes.into_iter().flat_map(extend_prefix).take(limits::MAX_CHOICE_COMBINATIONS + 1).collect();
    }
    (prefixes.len() <= limits::MAX_CHOICE_COMBINATIONS)
        .then(|| prefixes.into_iter().map(|(_, selected)| selected).collect())
}

/// Returns every distribution of `points` among `line_count` lines, or `None` if there are more than
/// `limits::CHOICES`.
fn list_partitions(points: u16, line_count: usize) -> Option<Vec<Vec<u16>>> {
    let mut prefixes = vec![(points, Vec::new())];
    for remaining_line_count in (0..line_count).rev() {
        let extend_prefix = |(remaining_points, allocation): (u16, Vec<u16>)| {
            (if remaining_line_count == 0 { remaining_points } else { 0 }..=remaining_points)
                .rev()
                .map(move |amount| (remaining_points - amount, [allocation.as_slice(), &[amount]].concat()))
        };
        prefixes =
            prefixes.into_iter().flat_map(extend_prefix).take(limits::MAX_CHOICE_COMBINATIONS + 1).collect();
    }
    (prefixes.len() <= limits::MAX_CHOICE_COMBINATIONS)
        .then(|| prefixes.into_iter().map(|(_, allocation)| allocation).collect())
}
