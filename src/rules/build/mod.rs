//! Builds: a base and picked options, whose grants are the inputs of a sheet of derived values.

mod character;
mod choices;
mod explore;
mod grant;
mod grant_text;
mod line;
mod parsed_pick;
mod pick;
mod sheet;
mod slot;
mod spec;
mod verify;

pub use explore::{CheckReport, ExampleCharacter, Exploration, SearchCoverage, ValueReport};
pub(super) use grant::Grants;
pub(super) use grant_text::GrantWordOverrides;
pub use sheet::Sheet;
pub(super) use spec::BuildSpec;

use std::ops::Range;
use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::FxHashMap;

use self::slot::PickSlot;
use super::collection::CollectionSchema;
use super::{Check, Collection, DerivedValue, Entry, Rules};
use crate::data::{Key, Spanned, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::{EvalError, EvalResult, Object};
use crate::locale::GrantMessages;
use crate::source::Span;

/// The rules for creating one type of character.
#[derive(Debug)]
pub struct Build {
    /// The name of the collection of example characters.
    pub name: Key,
    bases: Option<Arc<Collection>>,
    /// The example characters, if there are any.
    examples: Option<Arc<Collection>>,
    grant_words: Arc<GrantMessages>,
    slots: Vec<PickSlot>,
    sections: Vec<SheetSection>,
    /// The lines of all sections, each with the index of its section.
    lines: Vec<(usize, Arc<Entry>)>,
    lines_by_name: FxHashMap<EcoString, Vec<usize>>,
    derived: Vec<DerivedValue>,
    checks: Vec<Check>,
    /// Whether a required collection was reported as missing.
    is_incomplete: bool,
}

/// A section of the sheet, with one line for each entry of a collection.
#[derive(Debug)]
struct SheetSection {
    name: Key,
    lines: Range<usize>,
    values: Vec<DerivedValue>,
    checks: Vec<Check>,
}

impl Build {
    pub(super) fn new(
        name: &Spanned<String>,
        spec: &BuildSpec,
        rules: &Rules,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let sources = &rules.sources;
        let mut is_incomplete = rules.is_incomplete;
        let mut resolve_collection = |name: &Spanned<String>, findings: &mut Vec<Finding>| {
            let collection =
                rules.require_collection(name, name.span).map_err(|error| error.report(findings)).ok();
            is_incomplete |= collection.is_none();
            collection
        };
        let bases = spec.base.as_ref().and_then(|base| resolve_collection(base, findings));
        let (mut sections, mut lines) = (Vec::new(), Vec::new());
        for (name, section) in &spec.sheet {
            let section = spec::SectionSpec::parse(section, findings);
            let (start_index, entries) =
                (lines.len(), resolve_collection(section.from.as_ref().unwrap_or(name), findings));
            lines.extend(
                entries
                    .iter()
                    .flat_map(|collection| collection.entries())
                    .map(|entry| (sections.len(), Arc::clone(entry))),
            );
            sections.push(SheetSection {
                name: Key::new(name, name.span),
                lines: start_index..lines.len(),
                values: DerivedValue::parse_all(&section.values, sources, findings),
                checks: Check::parse_all(&section.checks, sources, findings),
            });
        }
        let mut lines_by_name = FxHashMap::<_, Vec<_>>::default();
        for (index, (_, entry)) in lines.iter().enumerate() {
            lines_by_name.entry(entry.normalized_name.clone()).or_default().push(index);
        }
        Self {
            name: Key::new(name, name.span),
            bases,
            examples: rules.require_collection(name, Span::DETACHED).ok(),
            grant_words: Arc::clone(rules.get_grant_words()),
            slots: spec.picks.iter().map(|(name, slot)| PickSlot::new(name, slot, rules, findings)).collect(),
            sections,
            lines,
            lines_by_name,
            derived: DerivedValue::parse_all(&spec.derived, sources, findings),
            checks: Check::parse_all(&spec.checks, sources, findings),
            is_incomplete,
        }
    }

    /// Whether `entry` is one of its example characters.
    pub fn has_character(&self, entry: &Entry) -> bool {
        entry.schema.normalized_name == self.name.normalized
    }

    /// The values that each sheet derives.
    pub(super) fn get_derived(&self) -> &[DerivedValue] {
        &self.derived
    }

    pub(super) fn has_base(&self, entry: &Entry) -> bool {
        self.is_base_schema(&entry.schema)
    }

    /// Whether the entries of `schema` are its example characters or its bases.
    pub(super) fn uses_schema(&self, schema: &Arc<CollectionSchema>) -> bool {
        schema.normalized_name == self.name.normalized || self.is_base_schema(schema)
    }

    fn is_base_schema(&self, schema: &Arc<CollectionSchema>) -> bool {
        self.bases.as_ref().is_some_and(|bases| Arc::ptr_eq(&bases.schema, schema))
    }

    /// Whether every sheet has a field with the normalized name `name`.
    pub(super) fn has_sheet_field(&self, name: &str) -> bool {
        name == "sheet"
            || self.lines_by_name.contains_key(name)
            || self.sections.iter().any(|section| section.name.normalized == name)
            || self.derived.iter().any(|derived| derived.name.normalized == name)
    }

    /// Whether `name` is a field that exposes a character's picks.
    pub(super) fn has_pick_field(&self, name: &str) -> bool {
        matches!(name, "base" | "gains") || self.slots.iter().any(|slot| slot.name.normalized == name)
    }

    /// Returns the source names of a sheet's fields, including the pick fields if `include_picks` is set.
    pub(super) fn list_field_names(&self, include_picks: bool) -> Vec<EcoString> {
        let mut names: Vec<EcoString> = vec!["sheet".into()];
        if include_picks {
            names.extend(
                ["base".into(), "gains".into()]
                    .into_iter()
                    .chain(self.slots.iter().map(|slot| slot.name.text.clone())),
            );
        }
        names.extend(self.sections.iter().map(|section| section.name.text.clone()));
        names.extend(self.derived.iter().map(|derived| derived.name.text.clone()));
        names.extend(self.lines.iter().map(|(_, entry)| entry.name()));
        names
    }

    /// Returns the index of the line with the normalized name `name`.
    fn find_line(&self, name: &str) -> EvalResult<Option<usize>> {
        let line_indexes = self.lines_by_name.get(name).map_or(&[][..], Vec::as_slice);
        super::collection::expect_unique_entry(line_indexes.iter().map(|&index| &self.lines[index].1), name)?;
        Ok(line_indexes.first().copied())
    }

    /// Returns the index of the line `name`, or an error located at `span`.
    fn require_line(&self, name: &str, span: Span) -> EvalResult<usize> {
        self.find_line(&normalize_name(name)).map_err(|error| error.with_default_span(span))?.ok_or_else(|| {
            if self.is_incomplete {
                return EvalError::Reported;
            }
            if let Some(derived) = self.derived.iter().find(|derived| derived.name.normalized == normalize_name(name)) {
                let finding = UNKNOWN_NAME.create_finding(span, format!("`{name}` is a derived value, but only a sheet line can be assigned a number"));
                let help = "add a field such as `bonus: 3` to the option, and sum it in the formula: `sum(talents.bonus)`";
                return finding.with_related_span(derived.name.span, "derived here").with_help(help).into();
            }
            let finding = UNKNOWN_NAME.create_finding(span, format!("the sheet has no line `{name}`"));
            finding.with_suggestion(name, self.lines.iter().map(|(_, entry)| entry.name())).into()
        })
    }
}
