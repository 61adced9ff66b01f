//! Creates the collections of the data files, and indexes them by name.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;

use super::collection::LoadContext;
use super::data_files::{DataFiles, DataSource, create_ambiguity_finding};
use super::file::CollectionSpec;
use super::source_texts::SourceTexts;
use super::{Collection, RulesFile, notes};
use crate::data::{EMPTY_DATA, Key, Node, NodeKind, Spanned, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::{EvalError, EvalResult, Value};
use crate::source::{SourceDirectory, Span};

/// The book's data, indexed by name.
#[derive(Debug, Default)]
pub(super) struct DataIndex {
    pub(super) files: Vec<(String, Node)>,
    /// The stem and the content of each file that is a single value.
    pub(super) plain_files: Vec<(String, Node)>,
    /// See [`Rules::get_shadowed_files`](super::Rules::get_shadowed_files).
    pub(super) shadowed_files: Vec<(String, String)>,
    /// See [`Rules::get_hidden_ranges`](super::Rules::get_hidden_ranges).
    pub(super) hidden_ranges: Vec<String>,
    pub(super) source_texts: SourceTexts,
    pub(super) collections: Vec<Arc<Collection>>,
    /// Maps each normalized name to its values, each with its source path.
    definitions: IndexMap<EcoString, Vec<(String, Value)>>,
    /// Whether any data failed to load.
    pub(super) is_incomplete: bool,
}

/// A node that may be an entry, and its mapping key.
pub(super) type EntryCandidate<'a> = (Option<&'a Key>, &'a Node);

impl DataIndex {
    pub(super) fn new(
        files: DataFiles,
        directory: &SourceDirectory,
        rules: &RulesFile,
        context: LoadContext<'_>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut data = Self::default();
        // Example characters are optional for a build.
        let is_build =
            |name: &str| rules.builds.keys().any(|build| normalize_name(build) == normalize_name(name));
        let mut declarations = Vec::new();
        for (name, spec) in &rules.collections {
            match files.locate_collection(name, spec, directory) {
                Ok(source_index) => declarations.push((source_index, name, spec)),
                Err(_) if is_build(name) && spec.sheet.is_none() => {}
                Err(finding) => {
                    data.is_incomplete = true;
                    findings.extend(finding);
                }
            }
        }
        for (index, source) in files.sources.iter().enumerate() {
            let Some(node) = &source.node else {
                data.is_incomplete = true;
                continue;
            };
            let specs = declarations.iter().filter(|(source_index, ..)| *source_index == index);
            let specs: Vec<_> = specs.map(|(_, name, spec)| (*name, *spec)).collect();
            let collection_count = data.collections.len();
            let finding_count = findings.len();
            data.add_source(source, node, &specs, context, findings);
            if findings.len() == finding_count {
                let collections = data.collections[collection_count..].iter();
                let empty_collections = collections.filter(|collection| {
                    collection.entries().is_empty() && !is_build(&collection.schema.name)
                });
                findings.extend(
                    empty_collections.map(|collection| create_empty_data_finding(collection, source, node)),
                );
            }
            if source.is_directory() {
                let get_file =
                    |entry: &Node| Some((context.sources.get_file(entry.span)?.path.clone(), entry.clone()));
                data.files.extend(node.items().iter().filter_map(get_file));
            } else {
                data.files.push((source.path.clone(), node.clone()));
            }
        }
        let DataFiles { shadowed_files, hidden_ranges, source_texts, .. } = files;
        Self { shadowed_files, hidden_ranges, source_texts, ..data }
    }

    fn add_source(
        &mut self,
        source: &DataSource,
        node: &Node,
        specs: &[(&Spanned<String>, &CollectionSpec)],
        context: LoadContext<'_>,
        findings: &mut Vec<Finding>,
    ) {
        let (path, stem) = (&source.describe(), source.names.first().map_or("", String::as_str));
        let mut file_collection = None;
        for (name, spec) in specs {
            let candidates = match &spec.at {
                Some(key_path) => {
                    select_members(node, key_path).map_err(|finding| findings.push(finding)).ok()
                }
                None => Some(collect_members(node)),
            };
            self.is_incomplete |= candidates.is_none();
            let notes_spec = source.is_directory().then(|| spec.with_allowed_field(notes::BODY_FIELD));
            let collection = self.add_collection(Collection::new(
                name,
                notes_spec.as_ref().unwrap_or(spec),
                &candidates.unwrap_or_default(),
                context,
                findings,
            ));
            self.define_name(name, path, &collection);
            file_collection = file_collection.or(spec.at.is_none().then_some(collection));
        }
        let has_entries = match &node.kind {
            NodeKind::List(items) => items
                .iter()
                .all(|item| matches!(item.kind, NodeKind::Map(_) | NodeKind::Text(_) | NodeKind::Null)),
            NodeKind::Map(pairs) => {
                normalize_name(stem) == "glossary"
                    || pairs.iter().all(|(_, value)| matches!(value.kind, NodeKind::Map(_) | NodeKind::Null))
            }
            kind => *kind == NodeKind::Null,
        };
        let value = file_collection.unwrap_or_else(|| match has_entries && specs.is_empty() {
            true => self.add_collection(Collection::new(
                stem,
                &CollectionSpec::default(),
                &collect_members(node),
                context,
                findings,
            )),
            false => {
                self.plain_files.extend(specs.is_empty().then(|| (stem.to_owned(), node.clone())));
                Value::from_node(node, stem)
            }
        });
        source.names.iter().for_each(|name| self.define_name(name, path, &value));
    }

    fn add_collection(&mut self, collection: Collection) -> Value {
        let collection = Arc::new(collection);
        self.collections.push(Arc::clone(&collection));
        Value::Object(collection)
    }

    fn define_name(&mut self, name: &str, path: &str, value: &Value) {
        let definitions = self.definitions.entry(normalize_name(name)).or_default();
        if definitions.iter().all(|(existing_path, _)| existing_path != path) {
            definitions.push((path.into(), value.clone()));
        }
    }

    /// Returns the collection or file value with the normalized name `name`. A collection declared in `rules.yaml`
    /// takes precedence.
    pub(super) fn find_value(&self, name: &str) -> EvalResult<Option<Value>> {
        let definitions = self.definitions.get(name).map_or(&[][..], Vec::as_slice);
        let is_declared = |value: &Value| {
            value
                .downcast::<Collection>()
                .is_some_and(|collection| collection.is_declared && collection.schema.normalized_name == name)
        };
        match definitions {
            [] => Ok(None),
            [(_, value)] => Ok(Some(value.clone())),
            _ if let Some((_, value)) = definitions.iter().find(|(_, value)| is_declared(value)) => {
                Ok(Some(value.clone()))
            }
            _ => Err(EvalError::from(create_ambiguity_finding(
                name,
                Span::DETACHED,
                definitions.iter().map(|(path, _)| path.clone()),
            ))),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = EcoString> {
        self.definitions.keys().cloned()
    }
}

fn create_empty_data_finding(collection: &Collection, source: &DataSource, node: &Node) -> Finding {
    let message = format!("`{}` has no entries in {}", collection.schema.name, source.describe());
    let help = match source.sheet {
        Some(_) => "if the sheet is not a table, hide it or start its name with `_`",
        None if source.is_directory() => "a note is an entry only if it has front matter and is not a draft",
        None => "export the file again, delete it, or list it under `exclude` in book.yaml",
    };
    EMPTY_DATA.create_finding(Span { end: node.span.start, ..node.span }, message).with_help(help)
}

/// Returns the children of a list or a mapping. Null list items, which come from empty `-` lines, are skipped.
fn collect_members(node: &Node) -> Vec<EntryCandidate<'_>> {
    match &node.kind {
        NodeKind::Map(pairs) => pairs.iter().map(|(key, value)| (Some(key), value)).collect(),
        _ => node.items().iter().filter(|item| !item.is_null()).map(|item| (None, item)).collect(),
    }
}

/// Returns the children of every node that `key_path` matches.
fn select_members<'a>(
    root: &'a Node,
    key_path: &Spanned<String>,
) -> Result<Vec<EntryCandidate<'a>>, Finding> {
    let mut nodes = vec![root];
    for segment in key_path.split('.').map(str::trim) {
        let children: Vec<_> = nodes.iter().flat_map(|node| collect_members(node)).collect();
        let normalized_segment = normalize_name(segment);
        let is_on_path =
            |key: Option<&Key>| segment == "*" || key.is_some_and(|key| key.normalized == normalized_segment);
        nodes = children.iter().filter(|(key, _)| is_on_path(*key)).map(|(_, node)| *node).collect();
        if nodes.is_empty() {
            let keys = children.iter().filter_map(|(key, _)| key.map(|key| &key.text));
            return Err(UNKNOWN_NAME
                .create_finding(
                    key_path.span,
                    format!("the key `{segment}` in the `at` path does not exist in the file"),
                )
                .with_suggestion(segment, keys));
        }
    }
    Ok(nodes.into_iter().flat_map(collect_members).collect())
}
