//! A game's rule system: collections of entries, derived values, checks, and builds.

mod audiences;
mod build;
mod check;
mod collection;
mod data_files;
mod discover;
mod entry;
mod entry_directory;
mod fields;
mod file;
mod flags;
mod misspellings;
mod notes;
mod pattern;
mod source_texts;
mod verify;

pub use build::{Build, CheckReport, ExampleCharacter, Exploration, SearchCoverage, Sheet, ValueReport};
pub use check::{Check, CheckSpec, CheckSubject};
pub use collection::Collection;
pub use entry::Entry;
pub use file::RulesFile;
pub use pattern::{Pattern, PatternMatch};

use std::sync::{Arc, OnceLock, Weak};

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::collection::LoadContext;
use self::data_files::DataFiles;
use crate::data::{self, Key, Node, Spanned};
use crate::finding::{Code, Finding, Severity, UNKNOWN_NAME, Waiver};
use crate::formula::{EvalError, EvalResult, Evaluator, Formula, Globals, Identifier, Object, Value};
use crate::locale::{GrantMessages, Locale};
use crate::markup::Audiences;
use crate::number::Rounding;
use crate::source::{MappedText, SourceDirectory, Sources, Span};

/// The data violates a declared rule.
pub static RULE_VIOLATION: Code = Code {
    name: "rule-violation",
    severity: Severity::Error,
    explanation: "An entry, a character or a stat block violates a constraint that `rules.yaml` declares: a \
        check, a required field, a pick count or a prerequisite.\n\nThe finding shows the value, the \
        rule and the working. Correct the value or the rule. If the entry is a deliberate exception, \
        waive the finding in that entry and give the reason.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&RULE_VIOLATION];

/// The parsed `rules.yaml` and data files, which form the global scope of formulas.
#[derive(Debug)]
pub struct Rules {
    /// The deserialized `rules.yaml`.
    pub file: RulesFile,
    /// The syntax tree of `rules.yaml`: a null node if the file does not exist, and `None` if it cannot be parsed.
    pub node: Option<Node>,
    /// The conventions of the book's language.
    pub locale: Locale,
    sources: Arc<Sources>,
    values: Vec<DerivedValue>,
    checks: Vec<Check>,
    patterns: Vec<Pattern>,
    data: discover::DataIndex,
    builds: Vec<Arc<Build>>,
    /// Lazily built index of all entries by normalized name.
    entries_by_name: OnceLock<FxHashMap<EcoString, Vec<Arc<Entry>>>>,
    /// Lazily built list of all entries, sorted by span.
    entries_by_span: OnceLock<Vec<Arc<Entry>>>,
    /// Lazily built index, by span, of the text values that are invalid as conditions.
    ambiguous_flags: OnceLock<FxHashMap<Span, flags::AmbiguousFlag>>,
    grant_words: OnceLock<Arc<GrantMessages>>,
    is_incomplete: bool,
    audiences: Audiences,
    /// If audiences restrict the data: the rules with all of it, which are the ones that are verified.
    complete_rules: Option<Arc<Self>>,
    /// The normalized names of the entries and fields that the target leaves out.
    restricted_names: FxHashSet<EcoString>,
}

/// The inputs from which [`Rules`] are built.
#[derive(Clone)]
struct RuleSources<'a> {
    node: Option<Node>,
    file: RulesFile,
    data_files: DataFiles,
    has_parse_errors: bool,
    directory: &'a SourceDirectory,
    locale: Locale,
    sources: &'a Arc<Sources>,
}

/// A named formula. `formula` is `None` if parsing failed, in which case the error has been reported.
#[derive(Debug)]
struct DerivedValue {
    name: Key,
    formula: Option<Formula>,
    /// The verified numeric result of a book-level value, cached so that other evaluators do not recompute it.
    cached_number: OnceLock<Value>,
}

impl DerivedValue {
    fn parse_all(
        specs: &IndexMap<Spanned<String>, Spanned<String>>,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Vec<Self> {
        let derived = specs.iter().map(|(name, text)| Self {
            name: Key::new(name, name.span),
            formula: parse_formula(text, sources, findings),
            cached_number: OnceLock::new(),
        });
        derived.collect()
    }

    fn require_formula(&self) -> EvalResult<&Formula> {
        self.formula.as_ref().ok_or(EvalError::Reported)
    }
}

/// Parses the YAML scalar `text` as a formula. On failure, appends the error to `findings` and returns `None`.
pub fn parse_formula(
    text: &Spanned<String>,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<Formula> {
    parse_formula_text(text, text.span, sources).map_err(|finding| findings.push(finding)).ok()
}

fn parse_formula_text(text: &str, span: Span, sources: &Sources) -> Result<Formula, Finding> {
    Formula::parse(&MappedText::from_decoded(text, span, sources))
}

impl Rules {
    /// Loads `rules.yaml` and `data/`, without what `audiences` excludes. No formula is evaluated until
    /// [`verify`](Self::verify).
    pub fn load(
        directory: &SourceDirectory,
        locale: Locale,
        audiences: &Audiences,
        sources: &Arc<Sources>,
        findings: &mut Vec<Finding>,
    ) -> Arc<Self> {
        let initial_finding_count = findings.len();
        let node = data::load_settings(directory, "rules", sources, findings);
        let file: RulesFile =
            node.as_ref().and_then(|node| data::deserialize_node(node, findings)).unwrap_or_default();
        let has_parse_errors = findings.len() > initial_finding_count;
        node.iter().for_each(|node| data::report_ambiguous_numbers(node, locale, findings));
        let data_files =
            DataFiles::load(directory, &file, LoadContext { rules: &Weak::new(), locale, sources }, findings);
        let mut inputs = RuleSources { node, file, data_files, has_parse_errors, directory, locale, sources };
        if !audiences::is_restricted(&inputs.data_files, audiences) {
            return Arc::new_cyclic(|weak_self| Self::build(weak_self, inputs, findings));
        }
        let data_files = audiences::remove_audience_keys(&inputs.data_files, audiences);
        let complete_inputs = RuleSources { data_files, ..inputs.clone() };
        let complete_rules = Arc::new_cyclic(|weak_self| Self::build(weak_self, complete_inputs, findings));
        let restricted_names = audiences::remove_excluded_data(
            &mut inputs.data_files,
            &mut inputs.file,
            &complete_rules,
            audiences,
            findings,
        );
        // The findings of the remaining data are either duplicates or results of the removal.
        Arc::new_cyclic(|weak_self| Self {
            audiences: audiences.clone(),
            complete_rules: Some(complete_rules),
            restricted_names,
            ..Self::build(weak_self, inputs, &mut Vec::new())
        })
    }

    /// `weak_self` points to the result, for its collections to store. It cannot be upgraded yet.
    fn build(weak_self: &Weak<Self>, inputs: RuleSources, findings: &mut Vec<Finding>) -> Self {
        let RuleSources { node, file, data_files, has_parse_errors, directory, locale, sources } = inputs;
        let context = LoadContext { rules: weak_self, locale, sources };
        let data = discover::DataIndex::new(data_files, directory, &file, context, findings);
        let mut rules = Self {
            values: DerivedValue::parse_all(&file.values, sources, findings),
            checks: Check::parse_all(&file.checks, sources, findings),
            patterns: Pattern::compile_all(&file.patterns, sources, findings),
            is_incomplete: has_parse_errors || data.is_incomplete,
            file,
            node,
            locale,
            sources: Arc::clone(sources),
            data,
            builds: Vec::new(),
            entries_by_name: OnceLock::new(),
            entries_by_span: OnceLock::new(),
            ambiguous_flags: OnceLock::new(),
            grant_words: OnceLock::new(),
            audiences: Audiences::default(),
            complete_rules: None,
            restricted_names: FxHashSet::default(),
        };
        rules.builds = rules
            .file
            .builds
            .iter()
            .map(|(name, spec)| Build::new(name, spec, &rules, findings).into())
            .collect();
        for schema in rules.collections().iter().map(|collection| &collection.schema) {
            schema.is_in_build.get_or_init(|| rules.builds.iter().any(|build| build.uses_schema(schema)));
        }
        rules
    }

    /// The rules with the data of every audience. Only checks may read them.
    pub fn get_complete_rules(&self) -> &Self {
        self.complete_rules.as_deref().unwrap_or(self)
    }

    /// The audiences that the data was loaded for.
    pub fn get_audiences(&self) -> &Audiences {
        &self.audiences
    }

    /// Whether the target leaves out an entry or a field named `normalized_name`.
    pub fn is_restricted_name(&self, normalized_name: &str) -> bool {
        self.restricted_names.contains(normalized_name)
    }

    /// Creates an evaluator for these rules.
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self)
    }

    /// Whether the book has neither data nor named values.
    pub fn is_empty(&self) -> bool {
        self.data.files.is_empty() && self.values.is_empty() && !self.is_incomplete
    }

    /// The collections, in file order.
    pub fn collections(&self) -> &[Arc<Collection>] {
        &self.data.collections
    }

    /// The path and the content of each data file, sheet and file in a directory of entries.
    pub fn files(&self) -> &[(String, Node)] {
        &self.data.files
    }

    /// Returns the path and the reason for each file in `data/` that is not loaded because the collection of the same
    /// name declares another `file`.
    pub fn get_shadowed_files(&self) -> &[(String, String)] {
        &self.data.shadowed_files
    }

    /// The sheets, rows and columns of workbooks that are not read, such as `data/game.xlsx:Gear!C:C`.
    pub fn get_hidden_ranges(&self) -> &[String] {
        &self.data.hidden_ranges
    }

    /// Returns `text`, a scalar of the data at `span`, as Markdown: with the hidden text that loading removed from it,
    /// and with a cell's line breaks. Only the Markdown reader may be given the result.
    pub fn get_source_text<'a>(&'a self, text: &'a str, span: Span) -> &'a str {
        self.data.source_texts.get_source_text(text, span)
    }

    /// The compiled `patterns`.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The character builds.
    pub fn builds(&self) -> &[Arc<Build>] {
        &self.builds
    }

    /// The waivers declared in entries.
    pub fn waivers(&self) -> impl Iterator<Item = &Waiver> {
        self.get_complete_rules().entries().flat_map(|entry| &entry.waivers)
    }

    /// The names of the items of `values` whose formula references another name.
    pub fn computed_value_names(&self) -> impl Iterator<Item = &Key> {
        let is_computed = |value: &&DerivedValue| {
            value.formula.as_ref().is_some_and(|formula| !formula.collect_root_names().is_empty())
        };
        self.values.iter().filter(is_computed).map(|value| &value.name)
    }

    /// The stem and the content of each data file that is a single value rather than a collection.
    pub fn plain_files(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.data.plain_files.iter().map(|(stem, node)| (stem.as_str(), node))
    }

    /// Formats each grant in `grants`. Returns `None` if the book has no builds or `grants` is invalid.
    pub fn format_grant_phrases(&self, grants: &Node) -> Option<Vec<String>> {
        self.builds.first().and_then(|_| build::Grants::format_phrases(grants, self).ok())
    }

    /// Returns the entries named `normalized_name`, from all collections.
    pub fn find_entries_by_name(&self, normalized_name: &str) -> &[Arc<Entry>] {
        let entries = self.entries_by_name.get_or_init(|| {
            let mut entries = FxHashMap::<_, Vec<_>>::default();
            for entry in self.entries() {
                entries.entry(entry.normalized_name.clone()).or_default().push(Arc::clone(entry));
            }
            entries
        });
        entries.get(normalized_name).map_or(&[], Vec::as_slice)
    }

    /// Returns the entry whose extent contains `span`.
    pub fn find_entry_at(&self, span: Span) -> Option<&Arc<Entry>> {
        let entries = self.entries_by_span.get_or_init(|| {
            let mut entries: Vec<_> = self.entries().cloned().collect();
            entries.sort_by_key(|entry| entry.extent);
            entries
        });
        let end_index = entries
            .partition_point(|entry| (entry.extent.file, entry.extent.start) <= (span.file, span.start));
        entries[..end_index].last().filter(|entry| entry.extent.contains(span))
    }

    /// The entries of every collection.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.collections().iter().flat_map(|collection| collection.entries())
    }

    /// Returns the collection `name`, or an error located at `span`.
    pub fn require_collection(&self, name: &str, span: Span) -> EvalResult<Arc<Collection>> {
        match self
            .data
            .find_value(&data::normalize_name(name))
            .map_err(|error| error.with_default_span(span))?
            .and_then(|value| value.downcast())
        {
            Some(collection) => Ok(collection),
            None if self.is_incomplete => Err(EvalError::Reported),
            None => {
                let finding = UNKNOWN_NAME.create_finding(span, format!("unknown collection `{name}`"));
                let collection_names = self.collections().iter().map(|collection| collection.name());
                Err(finding
                    .with_help(format!(
                        "a collection is a list of entries in a file such as data/{name}.yaml, or a directory of notes that \
                        rules.yaml declares: `collections: {{ {name}: {{ file: {name}/ }} }}`"
                    ))
                    .with_suggestion(name, collection_names)
                    .into())
            }
        }
    }
}

impl Globals for Rules {
    fn resolve_name(&self, name: &Identifier, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        if let Some(value) = self.values.iter().find(|value| value.name.normalized == name.normalized) {
            if let Some(number) = value.cached_number.get().filter(|_| !evaluator.is_tracing()) {
                return Ok(Some(number.clone()));
            }
            return evaluator
                .evaluate_derived(None, (0, 0), &value.name.text, value.require_formula()?)
                .map(Some);
        }
        match self.data.find_value(&name.normalized)? {
            Some(value) => Ok(Some(value)),
            None => Ok(collection::expect_unique_entry(
                self.find_entries_by_name(&name.normalized).iter(),
                &name.text,
            )?
            .map(|entry| Value::Object(entry))),
        }
    }

    fn list_names(&self) -> Vec<EcoString> {
        let entries = self.entries().map(|entry| entry.name());
        self.values
            .iter()
            .map(|value| value.name.text.clone())
            .chain(self.data.names())
            .chain(entries)
            .collect()
    }

    fn rounding(&self) -> Option<Rounding> {
        self.file.rounding
    }

    fn locale(&self) -> Locale {
        self.locale
    }

    fn validate_presence_test(&self, span: Span, is_filter: bool) -> EvalResult<()> {
        self.reject_ambiguous_flag(span, is_filter)
    }

    fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }
}
