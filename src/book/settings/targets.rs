//! The `targets`, `audiences`, `include` and `outputs` keys.

use ecow::EcoString;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Settings;
use crate::data::{self, BAD_DATA, Key, Node, NodeKind, Spanned, normalize_name};
use crate::finding::Finding;
use crate::markup::{Access, Audiences, TextSyntax};
use crate::source::{MappedText, SourceDirectory, Sources, Span, is_device_name};

/// The targets of a book that declares none. `print` applies only if the book itself is set up for print.
const DEFAULT_TARGETS: &str = include_str!("../../../templates/targets.yaml");

/// The maximum number of targets in a book.
const MAX_TARGET_COUNT: usize = 64;

/// The keys, other than `include`, that change the text which the checks read, or what they report.
const CONTENT_KEYS: [&str; 9] =
    ["language", "chapters", "exclude", "glossary", "external", "findings", "spelling", "decks", "handouts"];

/// The kinds of output.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    /// The site.
    Html,
    /// The PDF book.
    Pdf,
    /// Cards and handouts.
    Cards,
}

/// Which edition of a book to load.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum TargetSelection {
    /// The book's own settings, without any restricted content.
    #[default]
    Base,
    /// The target with this name, or `Base` if the book has none.
    Named(String),
    /// The book's own settings, with every audience.
    Complete,
    /// `Complete`, with restricted content labelled.
    Preview,
}

impl From<Option<String>> for TargetSelection {
    fn from(name: Option<String>) -> Self {
        name.map_or(Self::Base, Self::Named)
    }
}

/// A target, as far as it is known without loading the book.
#[derive(Debug, Clone)]
pub struct TargetSummary {
    /// Its name in `book.yaml`.
    pub name: String,
    /// The audiences that it includes, normalized and sorted.
    pub included_audiences: Vec<EcoString>,
    /// Whether it overrides a key that affects the checks, apart from `include`.
    pub changes_content: bool,
    /// Whether it overrides nothing.
    pub is_empty: bool,
}

/// The targets and audiences of a book.
#[derive(Debug, Clone, Default)]
pub struct TargetList {
    /// The declared targets, or else the default ones.
    pub targets: Vec<TargetSummary>,
    /// Whether `book.yaml` declares `targets`.
    pub is_declared: bool,
    /// The number of declared audiences.
    pub audience_count: usize,
    /// Whether `book.yaml` cannot be parsed.
    pub is_invalid: bool,
}

impl TargetList {
    /// Reads `book.yaml` in `directory`. Loading the book reports its errors.
    pub fn load(directory: &SourceDirectory) -> Self {
        let node = data::load_settings(directory, "book", &Sources::default(), &mut Vec::new());
        let (is_invalid, node) = (node.is_none(), node.unwrap_or_default());
        let list_names = |node: &Node, key: &str| {
            let items = node.get(key).map_or(&[][..], Node::items);
            let mut names: Vec<_> = items.iter().filter_map(Node::as_text).map(normalize_name).collect();
            names.sort();
            names.dedup();
            names
        };
        let summarize = |(key, target): (Key, Node)| TargetSummary {
            name: key.text.into(),
            included_audiences: list_names(&target, "include"),
            changes_content: CONTENT_KEYS.iter().any(|key| target.get(key).is_some()),
            is_empty: target.pairs().is_empty(),
        };
        Self {
            targets: list_targets(&node).into_iter().take(MAX_TARGET_COUNT).map(summarize).collect(),
            is_declared: !get_declared_targets(&node).is_empty(),
            audience_count: list_names(&node, "audiences").len(),
            is_invalid,
        }
    }

    /// Returns the target `name`, in any letter case.
    pub fn find_target(&self, name: &str) -> Option<&TargetSummary> {
        self.targets.iter().find(|target| normalize_name(&target.name) == normalize_name(name))
    }
}

fn get_declared_targets(root: &Node) -> &[(Key, Node)] {
    root.get("targets").map_or(&[], Node::pairs)
}

/// The targets that `root` declares, or else the default ones.
fn list_targets(root: &Node) -> Vec<(Key, Node)> {
    if let targets @ [_, ..] = get_declared_targets(root) {
        return targets.to_vec();
    }
    let edition = root.get("page").and_then(|page| page.get("edition")?.as_text()).map(normalize_name);
    let is_for_print = root.get("printer").is_some_and(|printer| !printer.is_null())
        || matches!(edition.as_deref(), Some("print" | "booklet"));
    let defaults =
        data::parse_yaml(&MappedText::from_generated(DEFAULT_TARGETS, Span::DETACHED), &mut Vec::new());
    let defaults = defaults.unwrap_or_default();
    // A key without a value only removes one of the book's.
    let to_target = |(name, target): &(Key, Node)| {
        let pairs = target
            .pairs()
            .iter()
            .filter(|(key, value)| !value.is_null() || root.get(&key.normalized).is_some());
        (name.clone(), Node { kind: NodeKind::Map(pairs.cloned().collect()), span: target.span })
    };
    defaults
        .pairs()
        .iter()
        .filter(|(key, _)| is_for_print || key.normalized != "print")
        .map(to_target)
        .collect()
}

/// Returns `base` with `overrides` applied. Mappings are merged key by key, and a key without a value is removed.
/// Every node keeps its span, so an error is reported where the value was written.
fn merge_nodes(base: &Node, overrides: &Node) -> Node {
    let (NodeKind::Map(base_pairs), NodeKind::Map(override_pairs)) = (&base.kind, &overrides.kind) else {
        return overrides.clone();
    };
    let merge_pair = |(key, value): &(Key, Node)| {
        match override_pairs.iter().find(|(other, _)| other.normalized == key.normalized) {
            None => Some((key.clone(), value.clone())),
            Some((_, new_value)) if new_value.is_null() => None,
            // Excluding one more file must not publish those that the book excludes.
            Some((key, new_value)) if key.normalized == "exclude" && !new_value.items().is_empty() => {
                let items = value.items().iter().chain(new_value.items()).cloned().collect();
                Some((key.clone(), Node { kind: NodeKind::List(items), span: new_value.span }))
            }
            Some((key, new_value)) => Some((key.clone(), merge_nodes(value, new_value))),
        }
    };
    let added_pairs = override_pairs.iter().filter(|(key, _)| base.get(&key.normalized).is_none()).cloned();
    Node {
        kind: NodeKind::Map(base_pairs.iter().filter_map(merge_pair).chain(added_pairs).collect()),
        span: overrides.span,
    }
}

/// Returns the mapping `node` without the `keys`, and reports each that it has with `reason`.
fn reject_keys(node: &Node, keys: &[&str], reason: &str, findings: &mut Vec<Finding>) -> Node {
    let (rejected, accepted): (Vec<_>, Vec<_>) =
        node.pairs().iter().cloned().partition(|(key, _)| keys.contains(&key.normalized.as_str()));
    findings.extend(
        rejected.iter().map(|(key, _)| BAD_DATA.create_finding(key.span, format!("`{}` {reason}", key.text))),
    );
    match node.kind {
        NodeKind::Map(_) | NodeKind::Null => Node { kind: NodeKind::Map(accepted.into()), span: node.span },
        _ => node.clone(),
    }
}

/// Reports each name in `targets` that cannot be the name of a directory.
fn validate_target_names(targets: &[(Key, Node)], findings: &mut Vec<Finding>) {
    let mut names = FxHashSet::default();
    for (index, (key, _)) in targets.iter().enumerate().take(MAX_TARGET_COUNT + 1) {
        let is_portable = key.text.starts_with(data::is_letter)
            && key.text.len() <= 100
            && key.text.chars().all(|c| data::is_letter(c) || " -_".contains(c))
            && !is_device_name(&key.text);
        let reason = match () {
            _ if index == MAX_TARGET_COUNT => format!("exceeds the limit of {MAX_TARGET_COUNT} targets"),
            _ if !is_portable => "is not a valid directory name; use letters, digits and `-`".into(),
            _ if !names.insert(&key.normalized) => "differs from another only in case or punctuation".into(),
            _ => continue,
        };
        findings.push(BAD_DATA.create_finding(key.span, format!("the target `{}` {reason}", key.text)));
    }
}

impl Settings {
    /// Deserializes `root`, the content of `book.yaml`, for `selection`. Reports the errors of every target, because
    /// an error in one may mean that the audiences are not what the author intends.
    pub(in crate::book) fn deserialize_target(
        root: &Node,
        selection: &TargetSelection,
        findings: &mut Vec<Finding>,
    ) -> Option<Self> {
        let root = reject_keys(root, &["include"], "is valid only in a target, under `targets`", findings);
        let mut settings: Self = data::deserialize_node(&root, findings)?;
        let selected_name =
            if let TargetSelection::Named(name) = selection { Some(normalize_name(name)) } else { None };
        let targets =
            if selected_name.is_some() { list_targets(&root) } else { get_declared_targets(&root).to_vec() };
        validate_target_names(&targets, findings);
        let declared: Vec<_> = settings.audiences.iter().map(|name| normalize_name(name)).collect();
        let mut audiences = Audiences { declared, ..Audiences::default() };
        for (key, target) in targets.iter().take(MAX_TARGET_COUNT) {
            let reason = "is valid only at the top level; a target lists its audiences under `include`";
            let overrides = reject_keys(target, &["audiences", "targets"], reason, findings);
            let mut target_findings = Vec::new();
            let target_settings: Option<Self> =
                data::deserialize_node(&merge_nodes(&root, &overrides), &mut target_findings);
            let included_names = target_settings.iter().flat_map(|settings| &settings.include);
            let undeclared_names =
                included_names.filter(|name| !audiences.declared.contains(&normalize_name(name)));
            target_findings
                .extend(undeclared_names.map(|name| audiences.create_undeclared_finding(name, name.span)));
            target_findings.retain(|finding| !findings.contains(finding));
            findings.append(&mut target_findings);
            if selected_name.as_ref() == Some(&key.normalized) {
                settings = Self { target_name: Some(key.text.to_string()), ..target_settings? };
                if target.get("printer").is_some_and(|printer| !printer.is_null())
                    && target.get("outputs").is_none()
                {
                    settings.outputs = Some(Output::list_print_outputs(settings.outputs.as_deref()));
                }
            }
        }
        audiences.included = match selection {
            TargetSelection::Complete | TargetSelection::Preview => audiences.declared.clone(),
            _ => settings.include.iter().map(|name| normalize_name(name)).collect(),
        };
        audiences.labels_content = *selection == TargetSelection::Preview;
        audiences.style_names =
            settings.theme.styles.pairs().iter().map(|(key, _)| key.normalized.clone()).collect();
        for text in [&mut settings.title, &mut settings.subtitle, &mut settings.version].into_iter().flatten()
        {
            let source = MappedText::from_generated(text.as_str(), root.span);
            if let Some(restricted) = audiences.restrict_text(&source, 0, TextSyntax::Markdown, findings) {
                *text = restricted.visible.text().trim().into();
            }
        }
        settings.selected_audiences = audiences;
        settings.has_printables = !(settings.decks.is_empty() && settings.handouts.is_empty())
            || ["decks", "handouts"]
                .iter()
                .any(|key| root.get(key).is_some_and(|node| !node.pairs().is_empty()));
        Some(settings)
    }

    /// Removes the decks and handouts of excluded audiences. Returns the `from` and the `where` of each, as the body
    /// of a `table` block.
    pub(in crate::book) fn remove_excluded_printables(&mut self, findings: &mut Vec<Finding>) -> Vec<String> {
        let mut selections = Vec::new();
        let mut is_kept =
            |audience: &[Spanned<String>], from: &[Spanned<String>], filter: Option<&Spanned<String>>| {
                let Some(first) = audience.first() else { return true };
                let names = audience.iter().map(|name| name.as_str());
                let access = self.selected_audiences.classify_values(names, first.span, findings);
                findings.extend(
                    access
                        .is_none()
                        .then(|| self.selected_audiences.create_undeclared_finding(first, first.span)),
                );
                let is_excluded = access.is_none_or(|access| access == Access::Excluded);
                let from: Vec<_> = from.iter().map(|name| name.as_str()).collect();
                let filter = filter.map(|filter| filter.as_str());
                selections.extend(
                    is_excluded.then(|| serde_json::json!({ "from": from, "where": filter }).to_string()),
                );
                !is_excluded
            };
        self.decks.retain(|name, deck| {
            let from = if deck.from.is_empty() { std::slice::from_ref(name) } else { &deck.from };
            is_kept(&deck.audience, from, deck.filter.as_ref())
        });
        self.handouts.retain(|_, handout| is_kept(&handout.audience, &handout.from, handout.filter.as_ref()));
        selections
    }

    /// Whether `outputs` selects `output`.
    pub fn has_output(&self, output: Output) -> bool {
        self.outputs.as_ref().is_none_or(|outputs| outputs.contains(&output))
    }
}

impl Output {
    /// Those of `outputs` that are printed. `None` stands for all outputs.
    fn list_print_outputs(outputs: Option<&[Self]>) -> Vec<Self> {
        [Self::Pdf, Self::Cards]
            .into_iter()
            .filter(|output| outputs.is_none_or(|all| all.contains(output)))
            .collect()
    }
}
