//! Removes the entries, fields and passages of excluded audiences from the data, before anything reads it.

use ecow::EcoString;
use rustc_hash::FxHashSet;

use super::data_files::DataFiles;
use super::source_texts::SourceTexts;
use super::{Rules, RulesFile};
use crate::data::{Key, Node, NodeKind, normalize_name};
use crate::finding::Finding;
use crate::formula::Object;
use crate::markup::{Access, Audiences, TextSyntax};
use crate::source::{MappedText, Sources};

const AUDIENCE_KEY: &str = "audience";

/// Whether `audiences` can affect `files`.
pub(super) fn is_restricted(files: &DataFiles, audiences: &Audiences) -> bool {
    let mut has_mark = !audiences.declared.is_empty();
    for node in files.sources.iter().filter_map(|source| source.node.as_ref()) {
        node.walk(&mut |node| has_mark |= classify_mapping(node, audiences, &mut Vec::new()).is_some());
    }
    has_mark
}

/// Classifies `node` by its `audience` key. Returns `None` if it has none that names an audience.
fn classify_mapping(node: &Node, audiences: &Audiences, findings: &mut Vec<Finding>) -> Option<Access> {
    // A mapping under that key is an entry of that name.
    let value = node.get(AUDIENCE_KEY).filter(|value| value.pairs().is_empty())?;
    audiences.classify_values(value.items().iter().filter_map(Node::as_text), value.span, findings)
}

/// Returns `files` with all of their content, and without the `audience` keys.
pub(super) fn remove_audience_keys(files: &DataFiles, audiences: &Audiences) -> DataFiles {
    fn remove_keys(node: &Node, audiences: &Audiences) -> Node {
        let kind = match &node.kind {
            NodeKind::List(items) => {
                NodeKind::List(items.iter().map(|item| remove_keys(item, audiences)).collect())
            }
            NodeKind::Map(pairs) => {
                let has_mark = classify_mapping(node, audiences, &mut Vec::new()).is_some();
                let pairs = pairs.iter().filter(|(key, _)| !has_mark || key.normalized != AUDIENCE_KEY);
                NodeKind::Map(
                    pairs.map(|(key, value)| (key.clone(), remove_keys(value, audiences))).collect(),
                )
            }
            scalar => scalar.clone(),
        };
        Node { kind, span: node.span }
    }
    let mut files = files.clone();
    for node in files.sources.iter_mut().filter_map(|source| source.node.as_mut()) {
        *node = remove_keys(node, audiences);
    }
    files
}

/// Removes what `audiences` excludes from `files` and `rules_file`, of which `complete_rules` has everything. Returns
/// the normalized names of the removed entries and fields.
pub(super) fn remove_excluded_data(
    files: &mut DataFiles,
    rules_file: &mut RulesFile,
    complete_rules: &Rules,
    audiences: &Audiences,
    findings: &mut Vec<Finding>,
) -> FxHashSet<EcoString> {
    let mut filter = DataFilter {
        audiences,
        complete_rules,
        sources: &complete_rules.sources,
        source_texts: &mut files.source_texts,
        removed_names: FxHashSet::default(),
        findings,
    };
    for node in files.sources.iter_mut().filter_map(|source| source.node.as_mut()) {
        *node = filter.filter_node(node, true).unwrap_or(Node { kind: NodeKind::Null, span: node.span });
    }
    rules_file.values.retain(|name, _| filter.keeps_field(name));
    for spec in rules_file.collections.values_mut() {
        spec.derived.retain(|name, _| filter.keeps_field(name));
        spec.fields.retain(|name, _| filter.keeps_field(name));
    }
    filter.removed_names
}

struct DataFilter<'a> {
    audiences: &'a Audiences,
    complete_rules: &'a Rules,
    sources: &'a Sources,
    source_texts: &'a mut SourceTexts,
    removed_names: FxHashSet<EcoString>,
    findings: &'a mut Vec<Finding>,
}

impl DataFilter<'_> {
    fn keeps_field(&mut self, name: &str) -> bool {
        let is_excluded = self.audiences.classify_field(name) == Access::Excluded;
        self.removed_names.extend(is_excluded.then(|| normalize_name(name)));
        !is_excluded
    }

    /// Whether `key` names an entry, as `GM` does in a glossary. A name such as `gm_notes` is always a field.
    fn is_entry_name(&self, key: &Key) -> bool {
        !key.text.contains('_')
            && self.complete_rules.find_entry_at(key.span).is_some_and(|entry| entry.span() == key.span)
    }

    /// Whether the pair is a flag such as `gm_only: true` that restricts its mapping to an excluded audience.
    fn is_excluding_flag(&self, (key, value): &(Key, Node)) -> bool {
        self.audiences.classify_flag(&key.normalized) == Access::Excluded
            && value.as_text().is_some_and(|text| {
                text.eq_ignore_ascii_case("x") || self.complete_rules.locale.parse_boolean(text) == Some(true)
            })
    }

    /// Returns `node` without its excluded parts, or `None` if all of it is excluded.
    fn filter_node(&mut self, node: &Node, is_root: bool) -> Option<Node> {
        let kind = match &node.kind {
            NodeKind::Text(text) => {
                let source = self.source_texts.get_source_text(text, node.span);
                let source = MappedText::from_decoded(source, node.span, self.sources);
                match self.audiences.restrict_text(&source, 0, TextSyntax::Markdown, self.findings) {
                    Some(restricted) if restricted.visible.text().trim().is_empty() => return None,
                    Some(restricted) => NodeKind::Text(
                        self.source_texts.replace_source(node.span, restricted.visible.text().trim_end()),
                    ),
                    None => node.kind.clone(),
                }
            }
            NodeKind::List(items) => {
                NodeKind::List(items.iter().filter_map(|item| self.filter_node(item, false)).collect())
            }
            NodeKind::Map(pairs) => {
                let access = classify_mapping(node, self.audiences, self.findings);
                if access == Some(Access::Excluded) || pairs.iter().any(|pair| self.is_excluding_flag(pair)) {
                    let entry =
                        pairs.first().and_then(|(key, _)| self.complete_rules.find_entry_at(key.span));
                    let entry = entry.filter(|entry| entry.node.span == node.span);
                    self.removed_names.extend(entry.map(|entry| normalize_name(&entry.name())));
                    return None;
                }
                // In the preview, the key is the label of its entry.
                let keeps_key = access.is_none()
                    || self.audiences.labels_content && !is_root && access != Some(Access::Public);
                let filter_pair = |(key, value): &(Key, Node)| {
                    if key.normalized == AUDIENCE_KEY && !keeps_key
                        || !self.is_entry_name(key) && !self.keeps_field(&key.text)
                    {
                        return None;
                    }
                    let may_be_blank =
                        value.as_text().is_some() && !self.is_entry_name(key) && key.normalized != "name";
                    let filtered = self.filter_node(value, false);
                    Some((
                        key.clone(),
                        filtered
                            .or(may_be_blank.then_some(Node { kind: NodeKind::Null, span: value.span }))?,
                    ))
                };
                let pairs: Vec<_> = pairs.iter().filter_map(filter_pair).collect();
                // An entry whose whole name is restricted is restricted.
                if node.get("name").is_some() && pairs.iter().all(|(key, _)| key.normalized != "name") {
                    return None;
                }
                NodeKind::Map(pairs.into())
            }
            scalar => scalar.clone(),
        };
        Some(Node { kind, span: node.span })
    }
}
