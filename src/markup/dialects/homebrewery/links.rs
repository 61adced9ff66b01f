//! Links to pages, the entries of a table of contents, and GM Binder's anchors.

use ecow::{EcoString, eco_format};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::has_class;
use crate::document::*;

/// The headings of a brew, each identified by its index in reading order.
#[derive(Default)]
struct HeadingIndex {
    /// The headings with each key, with their page numbers.
    by_text: FxHashMap<String, Vec<(usize, usize)>>,
    /// GM Binder's anchor of a heading joins the texts of its ancestors and its own.
    by_path: FxHashMap<String, usize>,
    page_numbers: FxHashSet<usize>,
    /// The anchor to add to each heading.
    new_anchors: FxHashMap<usize, EcoString>,
}

/// Points the links that name a heading at that heading, and removes the page anchors that no link uses.
/// Returns the [key](to_key) of each other anchor that a link names.
pub(super) fn resolve_links(pages: &mut [Vec<Block>], footnotes: &mut [Vec<Block>]) -> FxHashSet<String> {
    let mut index = HeadingIndex::new(pages);
    let (mut linked_pages, mut linked_keys) = (FxHashSet::default(), FxHashSet::default());
    for blocks in pages.iter_mut().chain(footnotes) {
        visit_blocks_mut(blocks, &mut |block| {
            if let BlockKind::Group(group) = &mut block.kind
                && has_class(&group.style_overrides, &["toc", "index"])
            {
                visit_links(&mut group.blocks, &mut |link| index.resolve_contents_entry(link));
            }
        });
        visit_links(blocks, &mut |link| {
            let Some(fragment) = get_fragment(link) else { return };
            let key = to_key(fragment);
            if let Some(page_number) = parse_page_number(fragment) {
                linked_pages.insert(page_number);
            } else if let Some(&heading_index) =
                index.by_path.get(&key).filter(|_| !index.by_text.contains_key(&key))
            {
                index.link_heading(link, heading_index);
            } else {
                linked_keys.insert(key);
            }
        });
    }
    let mut heading_count = 0;
    for page in pages {
        if get_page_number(page).is_some_and(|page_number| !linked_pages.contains(&page_number)) {
            page.remove(0);
        }
        visit_blocks_mut(page, &mut |block| {
            if let BlockKind::Heading(heading) = &mut block.kind {
                let anchor = index.new_anchors.remove(&heading_count);
                heading.content.splice(0..0, anchor.map(|anchor| InlineKind::Anchor(anchor).at(block.span)));
                heading_count += 1;
            }
        });
    }
    linked_keys
}

impl HeadingIndex {
    fn new(pages: &[Vec<Block>]) -> Self {
        let (mut index, mut heading_count) = (Self::default(), 0);
        let mut ancestors: Vec<(u8, String)> = Vec::new();
        for page in pages {
            let page_number = get_page_number(page).unwrap_or_default();
            index.page_numbers.insert(page_number);
            visit_blocks(page, &mut |block| {
                let BlockKind::Heading(heading) = &block.kind else { return };
                let key = to_key(&to_plain_text(&heading.content));
                ancestors.retain(|(level, _)| *level < heading.level);
                ancestors.push((heading.level, key.clone()));
                index
                    .by_path
                    .entry(ancestors.iter().map(|(_, key)| &**key).collect())
                    .or_insert(heading_count);
                index.by_text.entry(key).or_default().push((page_number, heading_count));
                heading_count += 1;
            });
        }
        index
    }

    /// An entry links to a page, but means its heading, which may be on another page of the book.
    fn resolve_contents_entry(&mut self, link: &mut Link) {
        let Some(fragment) = get_fragment(link).filter(|fragment| fragment.starts_with('p')) else { return };
        let page_number = parse_page_number(fragment);
        if page_number.is_none() && fragment[1..].contains(char::is_alphabetic) {
            return;
        }
        let text = to_plain_text(&link.content);
        // The legacy generator numbers its entries.
        let unnumbered_text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let headings = [&*text, unnumbered_text].into_iter().find_map(|text| self.by_text.get(&to_key(text)));
        let nearest_heading = headings.and_then(|headings| {
            let index = headings.partition_point(|&(heading_page, _)| Some(heading_page) < page_number);
            headings.get(index).or(headings.last())
        });
        match nearest_heading {
            Some(&(_, heading_index)) => self.link_heading(link, heading_index),
            None if page_number.is_some_and(|page_number| self.page_numbers.contains(&page_number)) => {}
            // A long brew is often split into several files.
            None => link.target = Target::Wiki(text.trim().into()),
        }
    }

    fn link_heading(&mut self, link: &mut Link, heading_index: usize) {
        let anchor = eco_format!("heading-{}", heading_index + 1);
        link.target = Target::Unresolved(eco_format!("#{anchor}"));
        self.new_anchors.insert(heading_index, anchor);
    }
}

fn visit_links(blocks: &mut [Block], visit: &mut impl FnMut(&mut Link)) {
    visit_inline_sequences_mut(blocks, &mut |inlines| {
        visit_inlines_mut(inlines, &mut |inline| {
            if let InlineKind::Link(link) = &mut inline.kind {
                visit(link);
            }
        });
    });
}

fn get_fragment(link: &Link) -> Option<&str> {
    let Target::Unresolved(address) = &link.target else { return None };
    address.strip_prefix('#')
}

fn parse_page_number(anchor: &str) -> Option<usize> {
    anchor.strip_prefix('p')?.parse().ok()
}

/// Returns the number in the anchor that starts `page`.
fn get_page_number(page: &[Block]) -> Option<usize> {
    let BlockKind::Paragraph(content) = &page.first()?.kind else { return None };
    let [Inline { kind: InlineKind::Anchor(anchor), .. }] = &content[..] else { return None };
    parse_page_number(anchor)
}

/// Reduces a heading or an anchor to its letters and digits.
pub(super) fn to_key(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
