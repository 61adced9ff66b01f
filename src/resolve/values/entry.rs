//! The fenced `entry` block.

use serde::Deserialize;
use tera::Context;

use super::{ResolveWorker, Selection};
use crate::data::{self, MaybeShorthand, Node, Shorthand, Spanned, normalize_name};
use crate::document::{
    Block, BlockKind, Group, GroupKind, Inline, InlineKind, visit_blocks, visit_blocks_mut,
    visit_inline_sequences_mut,
};
use crate::finding::OMITTED_CONTENT;
use crate::formula::{Object, Scope, Value};
use crate::resolve::name_search::contains_name;
use crate::rules::Entry;
use crate::source::Span;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryBlockSpec {
    from: Vec<Spanned<String>>,
    r#where: Option<Spanned<String>>,
    #[serde(default)]
    sort: Vec<Spanned<String>>,
    template: Option<Spanned<String>>,
}

impl Shorthand for EntryBlockSpec {
    const KEY: &'static [&'static str] = &["from"];
}

/// The anchor of an entry whose template does not show its name. The index does not list such an entry.
pub(in crate::resolve) const UNNAMED_ANCHOR: &str = "entry";

/// Creates the anchor for a rendered `entry`. It has the entry's span, by which topic resolution identifies it.
pub(in crate::resolve) fn create_entry_anchor(entry: &Entry) -> Inline {
    InlineKind::Anchor(format!("{} {}", entry.collection_name(), entry.name()).into()).at(entry.span())
}

impl ResolveWorker<'_> {
    pub(super) fn render_entry_block(
        &mut self,
        node: &Node,
        span: Span,
        level: u8,
        scope: &Scope<'_>,
    ) -> Option<Vec<Block>> {
        let MaybeShorthand(spec): MaybeShorthand<EntryBlockSpec> =
            data::deserialize_node(node, &mut self.findings)?;
        let selection = Selection { from: &spec.from, filter: spec.r#where.as_ref(), sort: &spec.sort };
        let items = self.select_for_block(selection, span, scope)?;
        Some(self.map_parallel(&items, |worker, item| {
            worker.render_entry(item, spec.template.as_ref(), span, level)
        }))
    }

    /// Renders `item` with its template, and nests its headings under a heading of `level`.
    pub(in crate::resolve) fn render_entry(
        &mut self,
        item: &Value,
        template: Option<&Spanned<String>>,
        span: Span,
        level: u8,
    ) -> Block {
        let entry = self.find_entry(item);
        let collection_name = entry.as_ref().map(|entry| normalize_name(entry.collection_name()));
        let (name, reference_span) =
            self.resolve_template_name("entries", template, collection_name.as_deref());
        let mut blocks = self.render_template(&name, reference_span.or(span), item, Context::new());

        let mut min_level = u8::MAX;
        let mut has_zone = false;
        visit_blocks(&blocks, &mut |block| match &block.kind {
            BlockKind::Heading(heading) => min_level = min_level.min(heading.level),
            BlockKind::Group(group) => has_zone |= matches!(group.kind, GroupKind::Zone(_)),
            _ => {}
        });
        if has_zone {
            let message =
                format!("the zones of `{name}` have no position in a chapter, so their content flows");
            let finding = OMITTED_CONTENT.create_finding(reference_span.or(span), message);
            self.findings.push(finding.with_help("use a template without `<zone>` for the entry"));
        }
        visit_blocks_mut(&mut blocks, &mut |block| {
            if let BlockKind::Heading(heading) = &mut block.kind {
                heading.level = (heading.level - min_level + level + 1).min(6);
            }
        });
        let mut entry_anchor = entry.filter(|entry| !entry.name().is_empty()).map(|entry| {
            match contains_name(&blocks, &entry.name()) {
                true => create_entry_anchor(&entry),
                // An anchor is published, so it must not contain a name that the template hides.
                false => InlineKind::Anchor(UNNAMED_ANCHOR.into()).at(entry.span()),
            }
        });
        visit_inline_sequences_mut(&mut blocks, &mut |inlines| {
            if !inlines.is_empty() {
                inlines.splice(..0, entry_anchor.take());
            }
        });
        BlockKind::Group(Group::new(GroupKind::Entry, blocks).into()).at(span)
    }
}
