//! One entry of a collection.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::build::{Grants, Sheet};
use super::collection::CollectionSchema;
use super::parse_formula_text;
use crate::data::{BAD_DATA, Key, Node, NodeKind, normalize_name};
use crate::finding::{Finding, Waiver};
use crate::formula::{EvalResult, Evaluator, Formula, Object, ObjectRef, Value};
use crate::source::{Sources, Span};

/// The minimum field count at which a hash index is faster than a linear search.
const MIN_INDEXED_FIELD_COUNT: usize = 64;

/// One entry of a collection.
#[derive(Debug)]
pub struct Entry {
    /// Its index in its collection.
    pub index: usize,
    /// The parsed source data.
    pub node: Node,
    /// The span of the whole entry.
    pub extent: Span,
    pub(super) schema: Arc<CollectionSchema>,
    name: EcoString,
    pub(super) normalized_name: EcoString,
    /// The span of its name, or of `node` if it has no name.
    span: Span,
    pub(super) waivers: Vec<Waiver>,
    /// The parse results of its `formula` fields, keyed by source span.
    pub(super) formulas: Vec<(Span, Result<Arc<Formula>, Finding>)>,
    /// Lazily built index of field positions, used from `MIN_INDEXED_FIELD_COUNT` fields up.
    field_indexes: OnceLock<FxHashMap<EcoString, usize>>,
}

impl Entry {
    pub(super) fn new(
        schema: &Arc<CollectionSchema>,
        index: usize,
        key: Option<&Key>,
        node: &Node,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let name_field = node.get(&schema.key).and_then(|name| Some((name.as_text()?, name.span)));
        let (name, span) = name_field
            .or(key.map(|key| (key.text.as_str(), key.span)))
            .or(node.as_text().map(|text| (text, node.span)))
            .unwrap_or(("", node.span));
        let extent = key.map_or(node.span, |key| key.span.union(node.span));
        let formula_nodes = schema
            .fields
            .iter()
            .filter(|field| field.is_formula())
            .filter_map(|field| node.get(&field.name.normalized));
        let formulas = formula_nodes.flat_map(Node::items).filter_map(|item| {
            Some((item.span, parse_formula_text(item.as_text()?, item.span, sources).map(Arc::new)))
        });
        Self {
            index,
            node: node.clone(),
            extent,
            schema: Arc::clone(schema),
            name: name.trim().into(),
            normalized_name: normalize_name(name),
            span,
            waivers: node
                .get("waive")
                .map_or_else(Vec::new, |waive_node| parse_waivers(waive_node, extent, findings)),
            formulas: formulas.collect(),
            field_indexes: OnceLock::new(),
        }
    }

    /// Returns a copy of this entry with the data of `node` and the name and spans of `owner`.
    pub(super) fn with_node(&self, node: Node, owner: &Self) -> Self {
        let (name, normalized_name) = (owner.name.clone(), self.normalized_name.clone());
        let (schema, formulas) = (Arc::clone(&self.schema), self.formulas.clone());
        Self {
            index: self.index,
            node,
            extent: owner.extent,
            schema,
            name,
            normalized_name,
            span: owner.span,
            waivers: Vec::new(),
            formulas,
            field_indexes: OnceLock::new(),
        }
    }

    /// The name of its collection.
    pub fn collection_name(&self) -> &str {
        &self.schema.name
    }

    /// Its name qualified by its collection, which is an unambiguous wiki link target: `skills.Climb`.
    pub fn qualified_name(&self) -> EcoString {
        ecow::eco_format!("{}.{}", self.schema.normalized_name, self.name)
    }

    /// The title of its collection.
    pub fn collection_title(&self) -> &str {
        &self.schema.title
    }

    /// Returns the source names of its stored and derived fields, excluding those of its sheet.
    pub fn list_data_field_names(&self) -> Vec<EcoString> {
        self.collect_field_names(self.schema.known_fields.iter())
    }

    /// Like `list_data_field_names`, but may omit fields that are blank in this entry. This avoids quadratic time
    /// when each entry has distinct fields, as in a map of lookup tables.
    pub fn list_populated_field_names(&self) -> Vec<EcoString> {
        let CollectionSchema { known_fields, fields, derived, .. } = &*self.schema;
        if known_fields.len() < MIN_INDEXED_FIELD_COUNT {
            return self.list_data_field_names();
        }
        let declared_keys =
            fields.iter().map(|field| &field.name).chain(derived.iter().map(|derived| &derived.name));
        let keys = self.node.pairs().iter().map(|(key, _)| key).chain(declared_keys);
        let indexes: BTreeSet<_> =
            keys.filter_map(|key| known_fields.get_index_of(&key.normalized)).collect();
        self.collect_field_names(indexes.into_iter().filter_map(|index| known_fields.get_index(index)))
    }

    fn collect_field_names<'a>(
        &'a self,
        known_fields: impl Iterator<Item = (&'a EcoString, &'a EcoString)>,
    ) -> Vec<EcoString> {
        let source_names = known_fields
            .filter(|(normalized_name, _)| *normalized_name != "waive")
            .map(|(_, source_names)| source_names);
        let derived = self
            .schema
            .derived
            .iter()
            .filter(|derived| !self.schema.known_fields.contains_key(&derived.name.normalized));
        source_names.chain(derived.map(|derived| &derived.name.text)).cloned().collect()
    }

    /// Whether `field`, a normalized name, is the collection's key field.
    pub fn is_key_field(&self, field: &str) -> bool {
        field == self.schema.key
    }

    /// Whether its name is a number or a range, as for a level or a roll table row.
    pub fn is_numbered(&self) -> bool {
        !self.name.contains(char::is_alphabetic)
    }

    /// Whether `field`, a normalized name, is declared with the type `formula`.
    pub fn is_formula_field(&self, field: &str) -> bool {
        self.schema
            .fields
            .iter()
            .any(|declaration| declaration.name.normalized == field && declaration.is_formula())
    }

    /// Whether `field`, a normalized name, is declared with more than a label.
    pub fn is_typed_field(&self, field: &str) -> bool {
        self.schema
            .fields
            .iter()
            .any(|declaration| declaration.name.normalized == field && !declaration.has_only_label())
    }

    /// Returns the declared `label` of the field `name`.
    pub fn find_field_label(&self, name: &str) -> Option<&str> {
        let mut labelled_fields = self.schema.fields.iter().filter(|field| field.get_label().is_some());
        labelled_fields.find(|field| field.name.normalized == normalize_name(name))?.get_label()
    }

    /// The names of its derived values.
    pub fn derived_names(&self) -> impl Iterator<Item = &Key> {
        self.schema.derived.iter().map(|derived| &derived.name)
    }

    /// Returns the first non-null field with the normalized name `name`.
    fn find_field_pair(&self, name: &str) -> Option<&(Key, Node)> {
        let pairs = self.node.pairs();
        if pairs.len() < MIN_INDEXED_FIELD_COUNT {
            return pairs.iter().find(|(key, value)| key.normalized == name && !value.is_null());
        }
        let field_indexes = self.field_indexes.get_or_init(|| {
            let non_null_pairs = pairs.iter().enumerate().rev().filter(|(_, (_, value))| !value.is_null());
            non_null_pairs.map(|(index, (key, _))| (key.normalized.clone(), index)).collect()
        });
        field_indexes.get(name).map(|&index| &pairs[index])
    }

    /// Returns the stored or derived field `name`, ignoring the entry's sheet.
    pub(super) fn get_data_field(
        self: &Arc<Self>,
        name: &str,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<Option<Value>> {
        let value = self.evaluate_field(name, evaluator)?;
        let is_name = name == "name" || self.is_key_field(name);
        evaluator.record_read(self.span, value.as_ref().filter(|_| !is_name).map(|value| (name, value)));
        Ok(value)
    }

    fn evaluate_field(
        self: &Arc<Self>,
        name: &str,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<Option<Value>> {
        let pair = self.find_field_pair(name);
        if pair.is_none()
            && let Some(value) = self.evaluate_derived(name, evaluator)?
        {
            return Ok(Some(value));
        }
        let declaration =
            self.schema.fields.iter().find(|field| field.name.normalized == name && !field.has_only_label());
        Ok(match (pair, declaration) {
            (Some((_, node)), _)
                if name == "grants"
                    && let rules = self.schema.get_rules()?
                    && !rules.builds.is_empty() =>
            {
                Some(Grants::parse_value(node, rules)?)
            }
            // A name has no span, because text with a span is rendered as Markdown and a name is literal.
            (None, _) if name == "name" || self.is_key_field(name) => {
                Some(Value::from_text(self.name.clone()))
            }
            (Some((_, node)), _) if self.is_key_field(name) && matches!(node.kind, NodeKind::Text(_)) => {
                Some(Value::from_text(self.name.clone()))
            }
            (_, Some(field)) => Some(field.read_value(self)?),
            (Some((key, node)), _) => Some(Value::from_node(node, &key.text)),
            // In a mapping from names to scalars, the field `value` is the entry's scalar.
            _ if name == "value" && self.span != self.node.span && self.node.pairs().is_empty() => {
                Some(Value::from_node(&self.node, ""))
            }
            _ => self.schema.known_fields.contains_key(name).then_some(Value::Blank),
        })
    }

    /// Evaluates the collection's derived formula `name`, even if the entry also stores a value for it.
    pub(super) fn evaluate_derived(
        self: &Arc<Self>,
        name: &str,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<Option<Value>> {
        let Some(derived) = self.schema.derived.iter().find(|derived| derived.name.normalized == name) else {
            return Ok(None);
        };
        let owner: ObjectRef = Arc::clone(self) as _;
        evaluator
            .evaluate_derived(
                Some(&owner),
                (Arc::as_ptr(self).addr(), 0),
                &derived.name.text,
                derived.require_formula()?,
            )
            .map(Some)
    }

    /// Returns its memoized sheet, if it is a character or a base.
    pub fn resolve_sheet(self: &Arc<Self>, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Arc<Sheet>>> {
        let Some(rules) = self.schema.get_rules_if_in_build() else { return Ok(None) };
        let builds = &rules.builds;
        let Some(build) = builds
            .iter()
            .find(|build| build.has_character(self))
            .or(builds.iter().find(|build| build.has_base(self)))
        else {
            return Ok(None);
        };
        let owner: ObjectRef = Arc::clone(self) as _;
        Ok(evaluator
            .compute_once(&owner, 1, &self.name, |evaluator| {
                Ok(Value::Object(build.create_sheet(self, &rules, evaluator)))
            })?
            .downcast())
    }
}

impl Object for Entry {
    fn name(&self) -> EcoString {
        self.name.clone()
    }

    fn span(&self) -> Span {
        self.span
    }

    /// For a character, the sheet takes precedence over the data, where a pick such as `factors` is only a list of
    /// names. For a base, the data takes precedence, because the base's checks apply to the data.
    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let Some(rules) = self.schema.get_rules_if_in_build() else {
            return self.get_data_field(name, evaluator);
        };
        let is_on_sheet = rules.builds.iter().any(|build| match build.has_character(&self) {
            true => build.has_sheet_field(name) || build.has_pick_field(name),
            false => {
                build.has_base(&self)
                    && build.has_sheet_field(name)
                    && !self.schema.known_fields.contains_key(name)
            }
        });
        evaluator.record_read(self.span, None);
        match is_on_sheet.then(|| self.resolve_sheet(evaluator)).transpose()?.flatten() {
            Some(sheet) if name == "sheet" => Ok(Some(Value::Object(sheet))),
            Some(sheet) => sheet.get_field(name, evaluator),
            None => self.get_data_field(name, evaluator),
        }
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        let rules = self.schema.get_rules_if_in_build();
        let builds = rules.as_ref().map_or(&[][..], |rules| &rules.builds);
        let mut names = self.list_data_field_names();
        for build in builds.iter().filter(|build| build.has_character(&self) || build.has_base(&self)) {
            names.extend(build.list_field_names(build.has_character(&self)));
        }
        names
    }

    fn node(&self) -> Option<&Node> {
        Some(&self.node)
    }
}

/// Parses `waive_node`, which maps a finding code or a check name to a reason. A spreadsheet cell uses `name:
/// reason`.
fn parse_waivers(waive_node: &Node, scope: Span, findings: &mut Vec<Finding>) -> Vec<Waiver> {
    let mut waivers = Vec::new();
    for item in waive_node.items() {
        let cell_waiver = item
            .as_text()
            .map(|text| text.split_once(':').unwrap_or((text, "")))
            .map(|(name, reason)| (name, reason, item.span));
        let pairs = item
            .pairs()
            .iter()
            .map(|(key, reason)| (key.text.as_str(), reason.as_text().unwrap_or(""), key.span));
        for (name, reason, span) in cell_waiver.into_iter().chain(pairs) {
            if reason.trim().is_empty() {
                findings.push(
                    BAD_DATA
                        .create_finding(span, format!("the waiver `{}` requires a reason", name.trim()))
                        .with_help(format!("write `{name}: why this is deliberate`")),
                );
            }
            waivers.push(Waiver { name: name.trim().into(), reason: reason.trim().into(), scope, span });
        }
    }
    waivers
}
