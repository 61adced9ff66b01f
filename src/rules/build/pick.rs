//! A picked option.

use std::sync::Arc;

use ecow::EcoString;

use super::choices::ResolvedGrants;
use super::{Sheet, grant_text};
use crate::data::Node;
use crate::formula::{EvalResult, Evaluator, Object, ObjectRef, Value};
use crate::source::Span;

/// An option with its choices resolved.
#[derive(Debug, Clone)]
pub(super) struct Pick {
    /// The slot index, or `None` for the base.
    pub(super) slot: Option<usize>,
    pub(super) option: Value,
    pub(super) grants: Arc<ResolvedGrants>,
    /// The character's alias for the option, from the key `as`.
    pub(super) alias: Option<EcoString>,
    /// The span of the pick in the character's data.
    pub(super) span: Span,
}

impl Pick {
    /// Returns the total amount that it grants to `line`.
    pub(super) fn sum_granted(&self, line: usize) -> i64 {
        self.grants.sum_granted(line)
    }
}

impl ResolvedGrants {
    pub(super) fn sum_granted(&self, line: usize) -> i64 {
        self.amounts
            .iter()
            .filter(|(target_line, _)| *target_line == line)
            .map(|(_, amount)| i64::from(*amount))
            .sum()
    }
}

/// A pick as a formula value. It exposes the option's fields, its choices, `as`, and `gave`, the formatted grants.
#[derive(Debug)]
pub(super) struct PickObject {
    pub(super) sheet: Arc<Sheet>,
    pub(super) index: usize,
    pub(super) option: ObjectRef,
}

impl Object for PickObject {
    fn name(&self) -> EcoString {
        self.option.name()
    }

    fn span(&self) -> Span {
        self.option.span()
    }

    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let Pick { grants, alias, .. } = &self.sheet.picks[self.index];
        let value = match grants.choices.iter().find(|(choice, _)| choice.normalized == name) {
            Some((_, selection)) => selection.clone(),
            None if name == "as" => return Ok(Some(alias.clone().map_or(Value::Blank, Value::from_text))),
            None if name == "gave" => {
                let templates = &self.sheet.build.grant_words;
                let amounts = grants.amounts.iter().filter(|(_, amount)| *amount != 0);
                let amounts = amounts.map(|&(line, amount)| {
                    grant_text::format_amount(templates, &self.sheet.build.lines[line].1.name(), amount)
                });
                let gains =
                    grants.gains.iter().filter_map(|gain| gain.get("text")?.as_text().map(String::from));
                Value::from_text(grant_text::join_phrases(&amounts.chain(gains).collect::<Vec<_>>()))
            }
            None => return Arc::clone(&self.option).get_field(name, evaluator),
        };
        self.sheet.record_dependency(|reads| reads.uses_choices = true);
        Ok(Some(value))
    }

    fn list_field_names(self: Arc<Self>, evaluator: &mut Evaluator<'_>) -> Vec<EcoString> {
        let choices =
            self.sheet.picks[self.index].grants.choices.iter().map(|(choice, _)| choice.text.clone());
        Arc::clone(&self.option)
            .list_field_names(evaluator)
            .into_iter()
            .chain(["as".into(), "gave".into()])
            .chain(choices)
            .collect()
    }

    fn node(&self) -> Option<&Node> {
        self.option.node()
    }
}
