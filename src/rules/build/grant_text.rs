//! Formats grants as text. The text is generated from the grant, so the two cannot diverge.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::grant::{Grant, GrantKind, Grants};
use crate::formula::{EvalResult, Evaluator, Scope};
use crate::locale::{GrantMessages, Locale, fill_placeholders};
use crate::number::Number;
use crate::rules::Rules;

/// The text templates for printing grants. Names in braces are placeholders.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(in crate::rules) struct GrantWordOverrides {
    /// A fixed amount: `{name} {add}`.
    fixed: Option<String>,
    /// Points to distribute: `{add} shared among {name}`.
    spread: Option<String>,
    /// One line of the player's choice: `{add} to one {name}`.
    choose_one: Option<String>,
    /// Several lines of the player's choice: `{add} to each of {count} different {name}`.
    choose_several: Option<String>,
    /// A choice with no amount: `choose {count} {name}`.
    choose: Option<String>,
    /// The text before the first alternative: `either`.
    either: Option<String>,
    /// The text before each later alternative: `or`.
    or: Option<String>,
    /// An unlock: `unlocks {name}`.
    unlock: Option<String>,
}

impl GrantWordOverrides {
    /// Returns the templates of `locale`, with these overrides applied.
    fn resolve_templates(&self, locale: Locale) -> GrantMessages {
        let defaults = locale.load_grant_messages();
        GrantMessages {
            fixed: self.fixed.as_ref().unwrap_or(&defaults.fixed).clone(),
            spread: self.spread.as_ref().unwrap_or(&defaults.spread).clone(),
            choose_one: self.choose_one.as_ref().unwrap_or(&defaults.choose_one).clone(),
            choose_several: self.choose_several.as_ref().unwrap_or(&defaults.choose_several).clone(),
            choose: self.choose.as_ref().unwrap_or(&defaults.choose).clone(),
            either: self.either.as_ref().unwrap_or(&defaults.either).clone(),
            or: self.or.as_ref().unwrap_or(&defaults.or).clone(),
            unlock: self.unlock.as_ref().unwrap_or(&defaults.unlock).clone(),
        }
    }
}

impl Rules {
    pub(super) fn get_grant_words(&self) -> &Arc<GrantMessages> {
        self.grant_words.get_or_init(|| self.file.words.resolve_templates(self.locale).into())
    }
}

/// Formats "Climb +2", with a non-breaking space between `name` and `amount`.
pub(super) fn format_amount(templates: &GrantMessages, name: &str, amount: i32) -> String {
    fill_template(&templates.fixed.replace(' ', "\u{a0}"), name, amount, 1)
}

/// Formats "Trick +1 (knots)".
pub(super) fn format_gain(
    templates: &GrantMessages,
    kind: &str,
    name: Option<&str>,
    amount: Option<i32>,
) -> String {
    append_note(amount.map_or(kind.into(), |amount| format_amount(templates, kind, amount)), name)
}

pub(super) fn format_unlock(templates: &GrantMessages, names: &[String]) -> String {
    fill_template(&templates.unlock, &names.join(", "), 0, 1)
}

fn fill_template(template: &str, name: &str, amount: i32, count: usize) -> String {
    let amount = Number::from(i64::from(amount)).format_signed();
    fill_placeholders(template, &[("add", &amount), ("count", &count.to_string()), ("name", name)])
}

fn append_note(text: String, note: Option<&str>) -> String {
    note.map_or(text.clone(), |note| format!("{text} ({note})"))
}

/// Joins `phrases` with commas, or with semicolons if any of them contains a comma.
pub(super) fn join_phrases(phrases: &[String]) -> String {
    phrases.join(if phrases.iter().any(|phrase| phrase.contains(',')) { "; " } else { ", " })
}

/// Formats `grants` with their choices unresolved.
pub(super) fn format_grants(
    grants: &Grants,
    rules: &Rules,
    evaluator: &mut Evaluator<'_>,
) -> EvalResult<String> {
    Ok(join_phrases(&format_phrases(grants, rules, evaluator)?))
}

pub(super) fn format_phrases(
    grants: &Grants,
    rules: &Rules,
    evaluator: &mut Evaluator<'_>,
) -> EvalResult<Vec<String>> {
    grants.items.iter().map(|grant| format_grant(grant, rules, evaluator)).collect()
}

fn format_grant(grant: &Grant, rules: &Rules, evaluator: &mut Evaluator<'_>) -> EvalResult<String> {
    let templates = rules.get_grant_words();
    let text = match &grant.kind {
        GrantKind::Fixed { line, amount } => {
            let entry_name = rules
                .find_entries_by_name(&line.normalized)
                .first()
                .map(|entry| crate::formula::Object::name(&**entry));
            format_amount(templates, entry_name.as_ref().unwrap_or(&line.text), *amount)
        }
        GrantKind::Spread { points, options } => {
            // A set that depends on an earlier choice cannot be evaluated yet.
            let names = options.evaluate(evaluator, &Scope::Book).unwrap_or_default();
            let names: Vec<_> = names.iter().map(ToString::to_string).collect();
            fill_template(
                &templates.spread,
                &if names.is_empty() { "…".into() } else { names.join(", ") },
                (*points).into(),
                1,
            )
        }
        GrantKind::Choose { name, count, amount, .. } => {
            let template = match (amount, count) {
                (None, _) => &templates.choose,
                (_, 1) => &templates.choose_one,
                _ => &templates.choose_several,
            };
            fill_template(template, &name.text.replace("_", " "), amount.unwrap_or(0), *count)
        }
        GrantKind::Either { branches, .. } => {
            let branches = branches
                .iter()
                .map(|(_, grants)| format_grants(grants, rules, evaluator))
                .collect::<EvalResult<Vec<_>>>()?;
            format!("{} {}", templates.either, branches.join(&format!(", {} ", templates.or)))
        }
        GrantKind::Gain { kind, name, choice_key, amount } => format_gain(
            templates,
            kind,
            name.as_deref().or(choice_key.as_ref().map(|choice_key| choice_key.text.as_str())),
            *amount,
        ),
        GrantKind::Unlock(names) => format_unlock(templates, names),
    };
    Ok(append_note(text, grant.note.as_deref()))
}
