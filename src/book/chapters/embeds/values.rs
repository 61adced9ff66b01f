//! The embeds that give inline content: fields of other notes, variables and cross-references.

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use super::{EmbedIndex, visit_all_inlines};
use crate::book::chapters::ParsedChapter;
use crate::data::Node;
use crate::document::*;
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::markup::{EmbedKind, format_field, parse_inlines};
use crate::source::MappedText;
use crate::source::limits::MAX_EMBEDDED_BYTES;

/// Replaces the links that stand for values in the files at `host_indices`, and reports the includes that remain.
pub(super) fn substitute_values(
    files: &mut [ParsedChapter],
    host_indices: &[usize],
    index: &EmbedIndex,
    variables: &Node,
    findings: &mut Vec<Finding>,
) {
    let has_references = index.kinds.values().any(|kind| matches!(kind, EmbedKind::CrossReference(_)));
    let labels = if has_references { collect_labels(files) } else { FxHashMap::default() };
    let mut remaining_bytes = MAX_EMBEDDED_BYTES;
    for &host_index in host_indices {
        let mut chapter = std::mem::take(&mut files[host_index].chapter);
        let base_path = chapter.source.clone();
        let mut substitute_value = |inline: &mut Inline| {
            let Some((kind, name)) = index.get_embed(inline) else { return };
            let value = match kind {
                EmbedKind::Note => return,
                EmbedKind::CrossReference(id) => {
                    if let Some((target, label)) = labels.get(&id.to_lowercase())
                        && let InlineKind::Link(link) = &mut inline.kind
                    {
                        link.target = Target::Wiki(target.clone());
                        if !label.is_empty() {
                            link.content = vec![Inline::text(label.clone(), inline.span)];
                        }
                    }
                    return;
                }
                EmbedKind::StatBlock => {
                    let message = format!(
                        "no published note has a stat block for `{name}`, so only the name is printed"
                    );
                    findings.push(
                        OMITTED_CONTENT
                            .create_finding(inline.span, message)
                            .with_help("copy its fields into the block"),
                    );
                    return inline.kind = InlineKind::Text(name.into());
                }
                EmbedKind::Include(path) => Err(format!(
                    "`{path}` is not a published Markdown file of the book, so it is not included"
                )),
                EmbedKind::Variable(path) => format_field(variables, path)
                    .ok_or_else(|| format!("_variables.yml has no value for `{path}`, so none is printed")),
                EmbedKind::Field(path) => {
                    (index.find_file(name, &base_path).map(|file_index| &files[file_index]))
                        .filter(|file| file.withheld_reason.is_none())
                        .and_then(|file| format_field(&file.front_matter.to_node(), path))
                        .ok_or_else(|| {
                            format!("no published note `{name}` has the field `{path}`, so none is printed")
                        })
                }
            };
            let value = value.and_then(|text| {
                remaining_bytes = remaining_bytes.checked_sub(text.len()).ok_or_else(|| {
                    format!(
                        "the book's embedded values exceed the limit of {} MB, so this one is omitted",
                        MAX_EMBEDDED_BYTES >> 20
                    )
                })?;
                Ok(text)
            });
            let content = match value {
                Ok(text) => parse_inlines(&MappedText::from_generated(text, inline.span), findings),
                Err(message) => {
                    findings.push(OMITTED_CONTENT.create_finding(inline.span, message));
                    Vec::new()
                }
            };
            // The content has the span of the embed, and must not be substituted again.
            let mut span = InlineSpan { style_overrides: StyleOverrides::default(), content };
            visit_inlines_mut(&mut span.content, &mut |inner| {
                inner.span.start = inner.span.end.min(inner.span.start + 1)
            });
            inline.kind = InlineKind::Span(Box::new(span));
        };
        chapter.block_lists_mut().for_each(|blocks| visit_all_inlines(blocks, &mut substitute_value));
        files[host_index].chapter = chapter;
    }
}

/// Returns the link target and the heading or caption of each identifier in `files`, by identifier in lower case.
fn collect_labels(files: &[ParsedChapter]) -> FxHashMap<EcoString, (EcoString, EcoString)> {
    let mut labels = FxHashMap::default();
    for chapter in files.iter().filter(|file| file.withheld_reason.is_none()).map(|file| &file.chapter) {
        let mut add_label = |id: &EcoString, inlines: &[Inline]| {
            let label = to_plain_text(inlines).trim().trim_end_matches('.').into();
            labels.entry(id.to_lowercase()).or_insert((eco_format!("/{}#{id}", chapter.source), label));
        };
        visit_blocks(&chapter.blocks, &mut |block| {
            if let BlockKind::Heading(heading) = &block.kind {
                add_label(&heading.anchor, &heading.content);
            }
        });
        visit_inline_sequences(&chapter.blocks, &mut |inlines| {
            if let Some(InlineKind::Anchor(id)) = inlines.first().map(|inline| &inline.kind) {
                add_label(id, inlines);
            }
        });
    }
    labels
}
