//! A collection: a list of entries with a common schema.

use std::sync::{Arc, OnceLock, Weak};

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::discover::EntryCandidate;
use super::fields::DeclaredField;
use super::file::CollectionSpec;
use super::{Check, DerivedValue, Entry, Rules};
use crate::data::{self, Node, normalize_name};
use crate::finding::{Finding, SuggestionBudget, UNKNOWN_NAME};
use crate::formula::{EvalError, EvalResult, Evaluator, Object, Value};
use crate::locale::Locale;
use crate::number::Number;
use crate::source::{Sources, Span};

/// A list of entries with a common schema.
#[derive(Debug)]
pub struct Collection {
    pub(super) schema: Arc<CollectionSchema>,
    pub(super) is_declared: bool,
    entries: Vec<Arc<Entry>>,
    /// `entries` as formula values.
    items: Arc<[Value]>,
    indexes_by_name: FxHashMap<EcoString, Vec<usize>>,
    /// Lazily built index of the entries whose names are numbers.
    indexes_by_number: OnceLock<FxHashMap<Number, usize>>,
    suggestions: SuggestionBudget,
}

/// The metadata that all entries of a collection share.
#[derive(Debug)]
pub(super) struct CollectionSchema {
    pub(super) name: EcoString,
    pub(super) normalized_name: EcoString,
    pub(super) title: String,
    /// The normalized name of the field that names an entry.
    pub(super) key: EcoString,
    pub(super) fields: Vec<DeclaredField>,
    /// Whether an undeclared field is an error.
    pub(super) is_closed: bool,
    pub(super) derived: Vec<DerivedValue>,
    pub(super) checks: Vec<Check>,
    /// Maps the normalized name of every field that any entry has to its first source spelling. The field is blank in
    /// entries that omit it.
    pub(super) known_fields: IndexMap<EcoString, EcoString, FxBuildHasher>,
    pub(super) locale: Locale,
    /// Whether its entries are the characters or the bases of a build. Set once the builds are loaded.
    pub(super) is_in_build: OnceLock<bool>,
    rules: Weak<Rules>,
}

/// The inputs that all collections of a book share during loading.
#[derive(Clone, Copy)]
pub(super) struct LoadContext<'a> {
    /// The rules that will own the collection.
    pub(super) rules: &'a Weak<Rules>,
    pub(super) locale: Locale,
    pub(super) sources: &'a Sources,
}

impl CollectionSchema {
    /// The rules that own the collection. All threads share their reference count, so reading a plain field must
    /// not call this.
    pub(super) fn get_rules(&self) -> EvalResult<Arc<Rules>> {
        self.rules.upgrade().ok_or(EvalError::Reported)
    }

    /// The rules, if the collection's entries are the characters or the bases of one of their builds.
    pub(super) fn get_rules_if_in_build(&self) -> Option<Arc<Rules>> {
        self.is_in_build.get().filter(|&&is_in_build| is_in_build).and_then(|_| self.rules.upgrade())
    }
}

impl Collection {
    pub(super) fn new(
        name: &str,
        spec: &CollectionSpec,
        candidates: &[EntryCandidate<'_>],
        LoadContext { rules, locale, sources }: LoadContext<'_>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let fields: Vec<_> = spec.fields.iter().map(|(name, spec)| DeclaredField::new(name, spec)).collect();
        let mut known_fields = IndexMap::default();
        for key in candidates
            .iter()
            .flat_map(|(_, node)| node.pairs())
            .map(|(key, _)| key)
            .chain(fields.iter().filter(|field| !field.has_only_label()).map(|field| &field.name))
        {
            if !known_fields.contains_key(&key.normalized) {
                known_fields.insert(key.normalized.clone(), key.text.clone());
            }
        }
        let schema = Arc::new(CollectionSchema {
            name: name.into(),
            normalized_name: normalize_name(name),
            title: spec.title.clone().unwrap_or_else(|| data::format_label(name)),
            key: spec
                .key
                .as_deref()
                .map(normalize_name)
                .or_else(|| infer_key_field(candidates))
                .unwrap_or("name".into()),
            is_closed: spec.is_closed(),
            fields,
            derived: DerivedValue::parse_all(&spec.derived, sources, findings),
            checks: Check::parse_all(&spec.checks, sources, findings),
            known_fields,
            locale,
            is_in_build: OnceLock::new(),
            rules: Weak::clone(rules),
        });
        let entries: Vec<_> = candidates
            .iter()
            .enumerate()
            .map(|(index, &(key, node))| Arc::new(Entry::new(&schema, index, key, node, sources, findings)))
            .collect();
        let mut indexes_by_name = FxHashMap::<_, Vec<_>>::default();
        for (index, entry) in entries.iter().enumerate() {
            let key =
                candidates[index].0.map(|key| &key.normalized).filter(|key| **key != entry.normalized_name);
            for name in key.into_iter().chain([&entry.normalized_name]) {
                indexes_by_name.entry(name.clone()).or_default().push(index);
            }
        }
        let items = entries.iter().map(|entry| Value::Object(Arc::clone(entry) as _)).collect();
        Self {
            schema,
            is_declared: spec.file.is_some() || spec.sheet.is_some() || spec.at.is_some(),
            entries,
            items,
            indexes_by_name,
            indexes_by_number: OnceLock::new(),
            suggestions: SuggestionBudget::default(),
        }
    }

    /// The title shown to readers.
    pub fn title(&self) -> &str {
        &self.schema.title
    }

    /// The entries, in source order.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// Returns the entry named `name`. If several names differ only in punctuation, the exact spelling takes
    /// precedence.
    pub fn find_entry(&self, name: &str) -> EvalResult<Option<Arc<Entry>>> {
        let matching_entries = self
            .indexes_by_name
            .get(&normalize_name(name))
            .into_iter()
            .flatten()
            .map(|&index| &self.entries[index]);
        let matching_entries = matching_entries.filter(|entry| {
            has_minus_sign(&entry.name()) == has_minus_sign(name)
                || entry.normalized_name != normalize_name(name)
        });
        let exact_matches = matching_entries.clone().filter(|entry| entry.name() == name);
        if exact_matches.clone().count() == 1 {
            expect_unique_entry(exact_matches, name)
        } else {
            expect_unique_entry(matching_entries, name)
        }
    }

    /// Returns the entry named `name`, or an error located at `span`.
    pub fn require_entry(&self, name: &str, span: Span) -> EvalResult<Arc<Entry>> {
        self.find_entry(name).map_err(|error| error.with_default_span(span))?.ok_or_else(|| {
            let finding =
                UNKNOWN_NAME.create_finding(span, format!("`{}` has no entry `{name}`", self.schema.name));
            finding
                .with_suggestion(
                    name,
                    self.suggestions
                        .take_candidates(|| self.entries.iter().map(|entry| entry.name()).collect()),
                )
                .into()
        })
    }
}

/// Whether `name` has a minus sign, as `-4`, `Sword -1` and `A-` do. Normalization removes the sign, but it is
/// significant.
fn has_minus_sign(name: &str) -> bool {
    const SIGNS: [char; 3] = ['-', '−', '–'];
    let is_negative =
        |word: &str| word.strip_prefix(SIGNS).is_some_and(|digits| digits.starts_with(char::is_numeric));
    name.trim_end().ends_with(SIGNS) || name.split([' ', '(']).any(is_negative)
}

/// Infers the key field of entries that have no `name`: `title`, or else the first column if it contains distinct
/// short strings or ascending numbers.
fn infer_key_field(candidates: &[EntryCandidate<'_>]) -> Option<EcoString> {
    if candidates.iter().any(|(key, node)| key.is_some() || node.get("name").is_some()) {
        return None;
    }
    let first_node = candidates.first()?.1;
    let field = if first_node.get("title").is_some() {
        "title".into()
    } else {
        first_node.pairs().first()?.0.normalized.clone()
    };
    let names = candidates
        .iter()
        .map(|(_, node)| node.get(&field)?.as_text().filter(|name| name.len() <= 60))
        .collect::<Option<Vec<_>>>()?;
    let numbers = (candidates.iter().zip(&names))
        .map(|((_, node), name)| node.get(&field)?.to_number().or_else(|| name.parse().ok()));
    let is_key = match numbers.collect::<Option<Vec<Number>>>() {
        Some(numbers) => numbers.len() > 1 && numbers.is_sorted_by(|a, b| a < b),
        None => {
            names.iter().all(|name| !name.ends_with(['.', '?']))
                && names.iter().collect::<FxHashSet<_>>().len() == names.len()
        }
    };
    (is_key && first_node.pairs().len() > 1 && !["text", "id", "index"].contains(&field.as_str()))
        .then_some(field)
}

/// Returns the single item of `entries`, or an error if `name` is ambiguous. Duplicate names are allowed until they
/// are referenced.
pub(super) fn expect_unique_entry<'a>(
    mut entries: impl Iterator<Item = &'a Arc<Entry>>,
    name: &str,
) -> EvalResult<Option<Arc<Entry>>> {
    let (Some(first), second) = (entries.next(), entries.next()) else { return Ok(None) };
    let Some(second) = second else { return Ok(Some(Arc::clone(first))) };
    let help = match first.schema.name == second.schema.name {
        true => "rename one of the entries".into(),
        false => {
            format!("qualify the name, as in `{}.{}`", first.schema.normalized_name, first.normalized_name)
        }
    };
    let finding = UNKNOWN_NAME
        .create_finding(Span::DETACHED, format!("more than one entry is named `{name}`"))
        .with_help(help);
    Err([first, second]
        .iter()
        .fold(finding, |finding, entry| {
            finding.with_related_span(entry.span(), format!("in {}", entry.schema.name))
        })
        .into())
}

impl Object for Collection {
    fn name(&self) -> EcoString {
        self.schema.name.clone()
    }

    fn span(&self) -> Span {
        self.entries.first().map_or(Span::DETACHED, |entry| Span { end: entry.extent.start, ..entry.extent })
    }

    fn get_field(self: Arc<Self>, name: &str, _: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        let matching_entries =
            self.indexes_by_name.get(name).into_iter().flatten().map(|&index| &self.entries[index]);
        Ok(expect_unique_entry(matching_entries, name)?.map(|entry| Value::Object(entry)))
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        Vec::new()
    }

    fn items(self: Arc<Self>) -> Option<Arc<[Value]>> {
        Some(Arc::clone(&self.items))
    }

    /// A numeric `key` matches the entry whose name has that numeric value, in any notation.
    fn look_up_key(self: Arc<Self>, key: &Value) -> EvalResult<Option<Value>> {
        let entry = match key {
            Value::Number(number, _) => {
                let build_number_index = || {
                    self.entries
                        .iter()
                        .enumerate()
                        .rev()
                        .filter_map(|(index, entry)| {
                            let key_number = entry.node.get(&self.schema.key).and_then(Node::to_number);
                            Some((key_number.or_else(|| entry.name().parse().ok())?, index))
                        })
                        .collect()
                };
                self.indexes_by_number
                    .get_or_init(build_number_index)
                    .get(number)
                    .map(|&index| Arc::clone(&self.entries[index]))
            }
            // Fail here, or the caller's fallback to a normalized field lookup would match a name with a different
            // sign.
            _ if self.indexes_by_name.contains_key(&normalize_name(&key.to_string())) => {
                Some(self.require_entry(&key.to_string(), Span::DETACHED)?)
            }
            _ => None,
        };
        Ok(entry.map(|entry| Value::Object(entry)))
    }
}
