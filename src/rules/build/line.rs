//! One line of a sheet, such as a skill with its level and score.

use std::sync::Arc;

use ecow::EcoString;

use super::{Sheet, SheetSection};
use crate::data::normalize_name;
use crate::formula::{EvalResult, Evaluator, Object, ObjectRef, Value};
use crate::rules::Entry;
use crate::source::Span;

#[derive(Debug)]
pub(super) struct SheetLine {
    pub(super) sheet: Arc<Sheet>,
    pub(super) index: usize,
}

impl SheetLine {
    fn entry(&self) -> &Arc<Entry> {
        &self.sheet.build.lines[self.index].1
    }

    fn section(&self) -> &SheetSection {
        &self.sheet.build.sections[self.sheet.build.lines[self.index].0]
    }

    /// Returns the starting value from the character, otherwise from its base, otherwise 0.
    fn get_base_value(&self) -> Value {
        let mut entries = self.sheet.character.iter().chain(&self.sheet.base);
        entries
            .find_map(|entry| self.sheet.find_base_value_node(entry, self.index))
            .map_or(0.into(), |node| Value::from_node(node, ""))
    }

    fn compute_granted(&self, evaluator: &mut Evaluator<'_>) -> Value {
        self.sheet.record_dependency(|reads| _ = reads.lines.insert(self.index));
        let iter_contributions = || {
            self.sheet
                .picks
                .iter()
                .map(|pick| (pick, pick.sum_granted(self.index)))
                .filter(|(_, amount)| *amount != 0)
        };
        let total: i64 = iter_contributions().map(|(_, amount)| amount).sum();
        evaluator.record_step(|| {
            let terms: Vec<_> =
                iter_contributions().map(|(pick, amount)| format!("{} {amount}", pick.option)).collect();
            (!terms.is_empty()).then(|| format!("{} granted = {} = {total}", self.name(), terms.join(" + ")))
        });
        total.into()
    }
}

impl Object for SheetLine {
    fn name(&self) -> EcoString {
        self.entry().name()
    }

    fn span(&self) -> Span {
        self.entry().span()
    }

    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let owner: ObjectRef = Arc::clone(&self) as _;
        if self.sheet.is_tainted {
            evaluator.mark_tainted();
        }
        if let Some(value) = self.section().values.iter().find(|value| value.name.normalized == name) {
            let id = (Arc::as_ptr(&self.sheet).addr(), self.index + 1);
            return evaluator
                .evaluate_derived(Some(&owner), id, &value.name.text, value.require_formula()?)
                .map(Some);
        }
        Ok(match name {
            "base" => Some(self.get_base_value()),
            "granted" => Some(self.compute_granted(evaluator)),
            "from" | "after" => {
                Some(Value::from_object(LineHistory { is_after: name == "after", line: self }))
            }
            // Names in an entry's formula resolve against the sheet.
            _ => self.entry().get_data_field(name, evaluator)?.map(|value| match value {
                Value::Formula(formula, _) => Value::Formula(formula, owner),
                value => value,
            }),
        })
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        let values = self.section().values.iter().map(|value| value.name.text.clone());
        values.chain(["base".into(), "granted".into()]).chain(self.entry().list_data_field_names()).collect()
    }

    fn parent(&self) -> Option<ObjectRef> {
        Some(Arc::clone(&self.sheet) as _)
    }
}

/// A line's history, by pick name: the amount that the pick granted (`from`), or the line's state after it (`after`).
#[derive(Debug)]
struct LineHistory {
    line: Arc<SheetLine>,
    is_after: bool,
}

impl Object for LineHistory {
    fn name(&self) -> EcoString {
        "this character's picks".into()
    }

    fn span(&self) -> Span {
        self.line.sheet.span()
    }

    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let SheetLine { sheet, index } = &*self.line;
        sheet.record_all_dependencies();
        let pick_indexes: Vec<_> = (0..sheet.picks.len())
            .filter(|&pick_index| normalize_name(&sheet.picks[pick_index].option.to_string()) == name)
            .collect();
        let Some(&last_index) = pick_indexes.last() else {
            return if sheet.is_tainted && name != "value" {
                Err(crate::formula::EvalError::Reported)
            } else {
                Ok(None)
            };
        };
        if self.is_after {
            return Ok(Some(sheet.with_picks(|pick_index| pick_index <= last_index).get_line_value(*index)));
        }
        Ok(Some(
            SheetLine {
                sheet: sheet.with_picks(|pick_index| pick_indexes.contains(&pick_index)),
                index: *index,
            }
            .compute_granted(evaluator),
        ))
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        self.line.sheet.picks.iter().map(|pick| pick.option.to_string().into()).collect()
    }
}
