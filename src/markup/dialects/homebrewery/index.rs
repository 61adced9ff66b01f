//! The entries of a brew's index, whose page numbers are typed by hand.

use ecow::eco_format;

use crate::document::*;

/// Replaces the page numbers that end each entry in `blocks` with links to those pages of the brew. The term links to
/// the first, and each other is labelled with its position.
pub(super) fn link_index_entries(blocks: &mut [Block]) {
    visit_blocks_mut(blocks, &mut |block| {
        let BlockKind::Paragraph(content) = &mut block.kind else { return };
        let Some(Inline { kind: InlineKind::Text(text), span }) = content.last().cloned() else { return };
        let mut term = text.as_str();
        let mut page_numbers = Vec::new();
        while let Some((before, pages)) = term.rsplit_once(',')
            && let Some(page_number) = parse_first_page(pages)
        {
            term = before;
            page_numbers.push(page_number);
        }
        if page_numbers.is_empty() || content.iter().any(|inline| matches!(inline.kind, InlineKind::Link(_)))
        {
            return;
        }
        content.pop();
        content.push(Inline::text(term, span));
        let mut label = std::mem::take(content);
        for (index, page_number) in page_numbers.into_iter().rev().enumerate() {
            content.extend((index > 0).then(|| Inline::text(", ", span)));
            let next_label = vec![Inline::text(eco_format!("({})", index + 2), span)];
            let target = Target::Unresolved(eco_format!("#p{page_number}"));
            let link = Link { target, content: std::mem::replace(&mut label, next_label) };
            content.push(InlineKind::Link(Box::new(link)).at(span));
        }
    });
}

/// Returns the start of `pages`, which is a number or a range such as `13-14`.
fn parse_first_page(pages: &str) -> Option<usize> {
    let (first, last) = pages.split_once(['-', '–']).unwrap_or((pages, pages));
    last.trim().parse::<usize>().and(first.trim().parse()).ok()
}
