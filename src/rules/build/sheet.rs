//! A sheet: a base and picks, exposed as a formula value.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use ecow::EcoString;

use super::Build;
use super::line::SheetLine;
use super::pick::{Pick, PickObject};
use crate::data::{Key, Node};
use crate::finding::Finding;
use crate::formula::{EvalError, EvalResult, Evaluator, Object, ObjectRef, Value};
use crate::rules::Entry;
use crate::source::Span;

/// The sheet of a character, or of a base without a character.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub(super) build: Arc<Build>,
    /// `None` for a base without a character, and for a character that `explore` generated.
    pub(super) character: Option<Arc<Entry>>,
    pub(super) base: Option<Arc<Entry>>,
    /// The first pick contains the base's grants and has no slot.
    pub(super) picks: Vec<Pick>,
    /// The number of filled slots. The name of a later slot still resolves to its collection.
    pub(super) filled_slot_count: usize,
    /// The errors in the picks.
    pub(super) findings: Vec<Finding>,
    /// Whether an error in the picks may invalidate its values.
    pub(super) is_tainted: bool,
    /// Whether it is a base without a character, for which empty slots are valid.
    pub(super) is_base_only: bool,
    /// Records the inputs that formulas read, for `explore`.
    pub(super) dependency_tracker: Option<Arc<Mutex<SheetDependencies>>>,
}

/// The inputs that a formula read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct SheetDependencies {
    /// The indexes of the lines whose granted total it read.
    pub(super) lines: BTreeSet<usize>,
    /// The indexes of the slots whose picks it read.
    pub(super) slots: BTreeSet<usize>,
    /// Whether it read individual choices rather than only their totals.
    pub(super) uses_choices: bool,
    /// Whether it read the gains of the picks.
    pub(super) uses_gains: bool,
}

impl SheetDependencies {
    /// Adds the dependencies in `other`, and returns whether any was new.
    pub(super) fn merge(&mut self, other: &Self) -> bool {
        let measure_size = |dependencies: &Self| {
            (
                dependencies.lines.len(),
                dependencies.slots.len(),
                dependencies.uses_choices,
                dependencies.uses_gains,
            )
        };
        let initial_size = measure_size(self);
        self.lines.extend(&other.lines);
        self.slots.extend(&other.slots);
        self.uses_choices |= other.uses_choices;
        self.uses_gains |= other.uses_gains;
        measure_size(self) != initial_size
    }
}

impl Sheet {
    pub(super) fn new(build: &Arc<Build>, base: Option<Arc<Entry>>) -> Self {
        let (picks, findings) = Default::default();
        Self {
            build: Arc::clone(build),
            character: None,
            base,
            picks,
            filled_slot_count: 0,
            findings,
            is_tainted: false,
            is_base_only: false,
            dependency_tracker: None,
        }
    }

    pub(super) fn to_value(self: &Arc<Self>) -> Value {
        Value::Object(Arc::clone(self) as _)
    }

    pub(super) fn base_value(&self) -> Value {
        self.base.clone().map_or(Value::Blank, |base| Value::Object(base))
    }

    /// The character or base that the sheet belongs to.
    pub(super) fn owner(&self) -> Option<&Arc<Entry>> {
        self.character.as_ref().or(self.base.as_ref())
    }

    /// Returns a copy with only the picks whose index satisfies `predicate`.
    pub(super) fn with_picks(&self, predicate: impl Fn(usize) -> bool) -> Arc<Self> {
        let picks = self
            .picks
            .iter()
            .enumerate()
            .filter(|(index, _)| predicate(*index))
            .map(|(_, pick)| pick.clone());
        Arc::new(Self { picks: picks.collect(), ..self.clone() })
    }

    pub(super) fn record_dependency(&self, update: impl FnOnce(&mut SheetDependencies)) {
        if let Some(dependency_tracker) = &self.dependency_tracker {
            update(&mut dependency_tracker.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    pub(super) fn record_all_dependencies(&self) {
        self.record_dependency(|dependencies| {
            dependencies.uses_choices = true;
            dependencies.slots.extend(0..self.filled_slot_count);
        });
    }

    /// Returns the node in `entry` that sets the starting value of `line`: under its section's name, or as a
    /// top-level field.
    pub(super) fn find_base_value_node<'a>(&self, entry: &'a Entry, line: usize) -> Option<&'a Node> {
        let (section, line_entry) = &self.build.lines[line];
        let nested_node = entry
            .node
            .get(&self.build.sections[*section].name.normalized)
            .and_then(|section| section.get(&line_entry.normalized_name));
        nested_node.or(entry.node.get(&line_entry.normalized_name)).filter(|node| !node.is_null())
    }

    pub(super) fn get_line_value(self: &Arc<Self>, index: usize) -> Value {
        Value::from_object(SheetLine { sheet: Arc::clone(self), index })
    }

    /// Evaluates its derived values and then each line's values, each with a label such as "Climb score".
    pub fn evaluate_values(
        self: &Arc<Self>,
        evaluator: &mut Evaluator<'_>,
    ) -> Vec<(String, EvalResult<Value>)> {
        let mut values = Vec::new();
        let mut push_value = |owner: &Value, name: &Key, label: String| {
            values.push((label, evaluator.get_field(owner, &name.normalized).map(Option::unwrap_or_default)));
        };
        for derived in &self.build.derived {
            push_value(&self.to_value(), &derived.name, derived.name.text.to_string());
        }
        for (index, (section, entry)) in self.build.lines.iter().enumerate() {
            for value in &self.build.sections[*section].values {
                push_value(&self.get_line_value(index), &value.name, format_line_label(entry, &value.name));
            }
        }
        values
    }

    /// Fails if `value`, a base or a single pick, is blank because of a reported error.
    fn reject_tainted_blank(&self, value: Value) -> EvalResult<Value> {
        if self.is_tainted && matches!(value, Value::Blank) { Err(EvalError::Reported) } else { Ok(value) }
    }

    /// Formats a character's sections and derived values for display, as pairs of a name and text such as "Grit 2,
    /// Wits 1".
    pub fn format_fields(self: &Arc<Self>, evaluator: &mut Evaluator<'_>) -> Vec<(EcoString, String)> {
        let mut format_field = |owner: &Value, name: &Key| {
            let value = evaluator.get_field(owner, &name.normalized).ok().flatten().unwrap_or_default();
            evaluator.resolve_printable(value).unwrap_or_default().to_string()
        };
        let mut fields = Vec::new();
        for section in self.build.sections.iter().filter(|_| !self.is_base_only) {
            let lines = section.lines.clone().map(|index| {
                let line = self.get_line_value(index);
                match section.values.as_slice() {
                    [single_value] => format!("{line} {}", format_field(&line, &single_value.name)),
                    definitions => {
                        let values = definitions
                            .iter()
                            .map(|value| format!("{} {}", value.name.text, format_field(&line, &value.name)));
                        format!("{line} ({})", values.collect::<Vec<_>>().join(", "))
                    }
                }
            });
            fields.push((section.name.text.clone(), lines.collect::<Vec<_>>().join(", ")));
        }
        let derived = self.build.derived.iter().filter(|_| !self.is_base_only);
        fields.extend(
            derived.map(|derived| (derived.name.text.clone(), format_field(&self.to_value(), &derived.name))),
        );
        fields
    }

    fn get_slot_value(self: &Arc<Self>, slot: usize, evaluator: &mut Evaluator<'_>) -> Value {
        self.record_dependency(|dependencies| _ = dependencies.slots.insert(slot));
        if self.is_base_only {
            evaluator.mark_tainted();
        }
        let mut picks =
            self.picks.iter().enumerate().filter(|(_, pick)| pick.slot == Some(slot)).map(|(index, pick)| {
                match &pick.option {
                    Value::Object(option) => Value::from_object(PickObject {
                        sheet: Arc::clone(self),
                        index,
                        option: Arc::clone(option),
                    }),
                    scalar => scalar.clone(),
                }
            });
        if self.build.slots[slot].is_single() { picks.next().unwrap_or_default() } else { picks.collect() }
    }
}

/// Returns a label such as "Climb score", or "Grit" if `value` is named `value`.
pub(super) fn format_line_label(line: &Entry, value: &Key) -> String {
    if value.normalized == "value" { line.name().into() } else { format!("{} {}", line.name(), value.text) }
}

impl Object for Sheet {
    fn name(&self) -> EcoString {
        self.owner().map(|owner| owner.name()).unwrap_or_default()
    }

    fn span(&self) -> Span {
        self.owner().map_or(self.build.name.span, |owner| owner.span())
    }

    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let build = &self.build;
        let value = if let Some(index) = build.find_line(name)? {
            self.get_line_value(index)
        } else if let Some(slot) =
            build.slots[..self.filled_slot_count].iter().position(|slot| slot.name.normalized == name)
        {
            self.reject_tainted_blank(self.get_slot_value(slot, evaluator))?
        } else if let Some(section) = build.sections.iter().find(|section| section.name.normalized == name) {
            section.lines.clone().map(|index| self.get_line_value(index)).collect()
        } else if let Some(derived) = build.derived.iter().find(|derived| derived.name.normalized == name) {
            let owner: ObjectRef = Arc::clone(&self) as _;
            evaluator.evaluate_derived(
                Some(&owner),
                (Arc::as_ptr(&self).addr(), 0),
                &derived.name.text,
                derived.require_formula()?,
            )?
        } else if name == "base" {
            self.reject_tainted_blank(self.base_value())?
        } else if name == "gains" {
            self.record_dependency(|dependencies| dependencies.uses_gains = true);
            self.picks
                .iter()
                .flat_map(|pick| &pick.grants.gains)
                .map(|gain| Value::from_node(gain, ""))
                .collect()
        } else {
            return match &self.character {
                Some(character) if !build.has_pick_field(name) => character.get_data_field(name, evaluator),
                _ if name == "name" => Ok(Some(Value::from_text(self.name()))),
                // A generated character has none of the fields that the example characters define.
                None => {
                    let is_example_field = !build.has_pick_field(name)
                        && build
                            .examples
                            .as_ref()
                            .is_some_and(|examples| examples.schema.known_fields.contains_key(name));
                    if is_example_field {
                        evaluator.mark_tainted();
                    }
                    Ok(is_example_field.then_some(Value::Blank))
                }
                _ => Ok(None),
            };
        };
        if self.is_tainted {
            evaluator.mark_tainted();
        }
        Ok(Some(value))
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        self.build.list_field_names(!self.is_base_only).split_off(1)
    }
}
