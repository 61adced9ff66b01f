//! Separates the visible text of data from its Markdown source as it is loaded, so that comments, hidden elements and
//! other programs' markup are absent from names, formulas and templates.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use crate::data::{Key, Node, NodeKind, replace_enrichers};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::markup::extract_visible_text;
use crate::source::Span;

/// The source of each scalar whose visible text differs from it. The Markdown parser needs it for line breaks,
/// waivers, findings and spans.
#[derive(Debug, Clone, Default)]
pub(super) struct SourceTexts(FxHashMap<Span, SourceText>);

#[derive(Debug, Clone)]
struct SourceText {
    visible_text: EcoString,
    source: EcoString,
}

impl SourceTexts {
    /// Replaces each scalar and key of `node` with its visible text. `has_cells` is true for a spreadsheet.
    pub(super) fn prepare_texts(&mut self, node: &mut Node, has_cells: bool, findings: &mut Vec<Finding>) {
        let mut pass = TextPass {
            source_texts: self,
            has_cells,
            unresolved: Vec::new(),
            unresolved_span: Span::DETACHED,
        };
        if let Some(replacement) = pass.replace_texts(node) {
            *node = replacement;
        }
        if let [enricher, others @ ..] = &pass.unresolved[..] {
            let message = format!("`{enricher}` refers to text that is not in the export, so it is omitted");
            let finding = OMITTED_CONTENT.create_finding(pass.unresolved_span, message);
            let working =
                (!others.is_empty()).then(|| format!("the file has {} such references", others.len() + 1));
            findings
                .push(finding.with_working(working).with_help("give it a label, as in `@UUID[…]{Dazzled}`"));
        }
    }

    /// Returns the source of `text` if that is the whole scalar at `span`, and otherwise `text`.
    pub(super) fn get_source_text<'a>(&'a self, text: &'a str, span: Span) -> &'a str {
        self.0
            .get(&span)
            .filter(|source_text| source_text.visible_text == text)
            .map_or(text, |source_text| source_text.source.as_str())
    }

    /// Makes `source` the source of the scalar at `span`, and returns its visible text.
    pub(super) fn replace_source(&mut self, span: Span, source: &str) -> EcoString {
        let visible_text = extract_visible_text(source).map_or_else(|| source.into(), EcoString::from);
        self.0.insert(
            span,
            SourceText { visible_text: EcoString::clone(&visible_text), source: source.into() },
        );
        visible_text
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

struct TextPass<'a> {
    source_texts: &'a mut SourceTexts,
    has_cells: bool,
    /// The enrichers that were omitted, and the span of the text that has the first.
    unresolved: Vec<String>,
    unresolved_span: Span,
}

impl TextPass<'_> {
    /// Returns `node` with the visible text of its scalars and keys, or `None` if that changes nothing.
    fn replace_texts(&mut self, node: &Node) -> Option<Node> {
        let kind = match &node.kind {
            NodeKind::Text(text) => {
                let replacement = replace_enrichers(text, &mut self.unresolved);
                if !self.unresolved.is_empty() {
                    self.unresolved_span = self.unresolved_span.or(node.span);
                }
                let source = replacement.as_deref().unwrap_or(text);
                let visible_text = extract_visible_text(source).map(EcoString::from);
                let has_line_breaks = self.has_cells && source.contains('\n');
                if visible_text.is_some() || has_line_breaks {
                    let source_text = SourceText {
                        visible_text: visible_text.clone().unwrap_or_else(|| source.into()),
                        source: if has_line_breaks { add_hard_breaks(source) } else { source.into() },
                    };
                    self.source_texts.0.insert(node.span, source_text);
                }
                NodeKind::Text(visible_text.or(replacement.map(EcoString::from))?)
            }
            NodeKind::List(items) => {
                NodeKind::List(replace_items(items, |item| self.replace_texts(item))?.into())
            }
            NodeKind::Map(pairs) => {
                let pairs = replace_items(pairs, |(key, value)| {
                    let new_key = extract_visible_text(&key.text).map(|text| Key::new(&text, key.span));
                    let new_value = self.replace_texts(value);
                    (new_key.is_some() || new_value.is_some()).then(|| {
                        (new_key.unwrap_or_else(|| key.clone()), new_value.unwrap_or_else(|| value.clone()))
                    })
                });
                NodeKind::Map(pairs?.into())
            }
            NodeKind::Null | NodeKind::Bool(_) | NodeKind::Number(..) => return None,
        };
        Some(Node { kind, span: node.span })
    }
}

/// Marks each line end in a paragraph of `text` as a Markdown line break. In a cell, a line break is always typed on
/// purpose.
fn add_hard_breaks(text: &str) -> EcoString {
    let mut result = EcoString::with_capacity(text.len() + 16);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        let Some(next_line) = lines.peek() else {
            result.push_str(line);
            break;
        };
        let has_break = ["\\", "<br>", "<br/>", "<br />"].iter().any(|marker| line.ends_with(marker));
        let ends_paragraph = line.trim().is_empty() || next_line.trim().is_empty();
        result.push_str(line);
        result.push_str(if has_break || ends_paragraph { "\n" } else { "  \n" });
    }
    result
}

/// Returns a copy of `items` with the results of `get_replacement`, or `None` if it replaces no item.
fn replace_items<T: Clone>(items: &[T], mut get_replacement: impl FnMut(&T) -> Option<T>) -> Option<Vec<T>> {
    let mut new_items = None;
    for (index, item) in items.iter().enumerate() {
        if let Some(replacement) = get_replacement(item) {
            new_items.get_or_insert_with(|| items.to_vec())[index] = replacement;
        }
    }
    new_items
}
