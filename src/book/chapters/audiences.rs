//! Parses a Markdown file without the content that the target leaves out.

use ecow::EcoString;
use rustc_hash::FxHashSet;

use crate::book::Chapter;
use crate::document::{Block, InlineKind, Target, visit_inline_sequences, visit_inlines};
use crate::finding::Finding;
use crate::markup::{
    self, Access, Audiences, DialectContext, Document, FrontMatter, TextSyntax, UNKNOWN_AUDIENCE,
};
use crate::source::{MappedText, Span};

/// A parsed file, split by audience.
pub(super) struct RestrictedChapter {
    pub(super) front_matter: FrontMatter,
    pub(super) document: Document,
    /// How the target treats the file as a whole.
    pub(super) access: Access,
    /// The passages that were cut from `document`.
    pub(super) removed_content: Option<Chapter>,
    /// The name and the span of each embed in the content that is left out.
    pub(super) restricted_embeds: Vec<(EcoString, Span)>,
}

pub(super) fn parse_chapter(
    source: &MappedText,
    context: &DialectContext,
    audiences: &Audiences,
    findings: &mut Vec<Finding>,
) -> RestrictedChapter {
    let finding_count = findings.len();
    let restricted = (!audiences.declared.is_empty()).then(|| {
        let (_, body_start) = FrontMatter::parse(source, &mut Vec::new());
        audiences.restrict_text(source, body_start, TextSyntax::Markdown, findings)
    });
    let restricted = restricted.flatten();
    let visible_text = restricted.as_ref().map_or(source, |restricted| &restricted.visible);
    let (mut front_matter, mut document) = markup::parse_chapter(visible_text, context, findings);
    let has_removed_nodes = audiences.remove_excluded_nodes(&mut document);
    let removed_text =
        restricted.as_ref().map(|restricted| &restricted.removed).filter(|text| !text.text().is_empty());
    let mut access = front_matter.apply_audiences(audiences, findings);
    // The title and the file name of a chapter that has only restricted content may be secret too.
    if (has_removed_nodes || removed_text.is_some()) && document.blocks.is_empty() {
        access = Access::Excluded;
    }
    if access == Access::Excluded {
        let file_findings = findings.split_off(finding_count);
        findings.extend(file_findings.into_iter().filter(|finding| *finding.code == UNKNOWN_AUDIENCE));
    }
    let mut restricted_embeds = if access == Access::Excluded { list_embeds(&document) } else { Vec::new() };
    let removed_content = removed_text.map(|text| {
        let removed = markup::parse_markdown(text, &mut Vec::new());
        restricted_embeds.extend(list_embeds(&removed));
        let Document { blocks, footnotes, .. } = removed;
        Chapter { blocks, footnotes, ..Chapter::default() }
    });
    RestrictedChapter { front_matter, document, access, removed_content, restricted_embeds }
}

fn list_embeds(document: &Document) -> Vec<(EcoString, Span)> {
    let starts: FxHashSet<_> = document.embeds.iter().map(|(span, _)| span.start).collect();
    let mut links = list_wiki_links(&document.blocks);
    links.retain(|(_, span)| starts.contains(&span.start));
    links
}

/// Returns the file name and the span of each wiki link or embed in `blocks`.
pub(super) fn list_wiki_links(blocks: &[Block]) -> Vec<(EcoString, Span)> {
    let mut links = Vec::new();
    visit_inline_sequences(blocks, &mut |inlines| {
        visit_inlines(inlines, &mut |inline| {
            if let InlineKind::Link(link) = &inline.kind
                && let Target::Wiki(name) = &link.target
            {
                links.push((name.split('#').next().unwrap_or_default().into(), inline.span));
            }
        });
    });
    links
}

/// Returns the finding for the file at `path`, which may be meant as restricted because of the embed at `span`.
pub(super) fn create_embed_finding(path: &str, span: Span) -> Finding {
    let message =
        format!("only restricted content refers to {path}, which names no audience, so it is left out");
    UNKNOWN_AUDIENCE
        .create_finding(span, message)
        .with_help("put its `audience` in its front matter: the restricted one, or `all`")
}
