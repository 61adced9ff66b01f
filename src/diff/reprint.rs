//! Detects the cards and handouts whose content changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::sections::hash_image;
use super::{ChangeKind, Reprint};
use crate::book::settings::CardShape;
use crate::document::{Block, BlockKind, ImageSource, Inline, InlineKind};
use crate::icon::IconGraphic;
use crate::resolve::{Book, Card};

/// Each card and its content hash, keyed by `(is_handout, deck name, slug)`.
type FaceHashes<'a> = IndexMap<(bool, &'a str, &'a str), (&'a Card, u64)>;

fn hash_faces<'a>(book: &'a Book) -> FaceHashes<'a> {
    let decks = book.decks.iter().map(|deck| {
        let back = if deck.duplex().is_some() { &deck.back[..] } else { &[] };
        (false, deck.name.as_str(), &deck.cards, back, (deck.settings.card_size(), deck.settings.shape))
    });
    let handouts = book.handouts.iter().map(|handout| {
        let size = (handout.settings.paper_size(&book.settings), CardShape::Rectangle);
        (true, handout.name.as_str(), &handout.sheets, &[][..], size)
    });
    let mut faces = FaceHashes::new();
    for (is_handout, name, cards, common_back, size) in decks.chain(handouts) {
        let hash_card = |card: &'a Card| {
            let Card { front, back, slug, .. } = card;
            let mut hasher = FaceHasher { book, state: DefaultHasher::new(), is_after_space: true };
            hasher.hash_debug(&size);
            hasher.hash_blocks(front);
            hasher.hash_blocks(if back.is_empty() { common_back } else { back });
            ((is_handout, name, slug.as_str()), (card, hasher.state.finish()))
        };
        faces.extend(cards.par_iter().map(hash_card).collect::<Vec<_>>());
    }
    faces
}

pub(super) fn find_reprints(old: &Book, new: &Book) -> Vec<Reprint> {
    let mut titles = FxHashMap::default();
    for book in [old, new] {
        titles.extend(book.decks.iter().map(|deck| ((false, deck.name.as_str()), &deck.title)));
        titles.extend(book.handouts.iter().map(|handout| ((true, handout.name.as_str()), &handout.title)));
    }
    let (old, new) = (hash_faces(old), hash_faces(new));
    let create_reprint =
        |&(is_handout, deck, slug): &(bool, &str, &str), card: &Card, change, copies| Reprint {
            deck: deck.into(),
            deck_title: titles[&(is_handout, deck)].clone(),
            card: card.name.clone(),
            is_handout,
            change,
            copies,
            slug: slug.into(),
        };
    let current_reprints = new.iter().filter_map(|(key, (card, new_hash))| match old.get(key) {
        None => Some(create_reprint(key, card, ChangeKind::Added, None)),
        Some((_, old_hash)) if old_hash != new_hash => {
            Some(create_reprint(key, card, ChangeKind::Changed, None))
        }
        Some((old_card, _)) => {
            let change =
                if old_card.copy_count < card.copy_count { ChangeKind::Added } else { ChangeKind::Removed };
            let copies = old_card.copy_count.abs_diff(card.copy_count);
            (copies > 0).then(|| create_reprint(key, card, change, Some(copies)))
        }
    });
    let removed_cards = old.iter().filter(|(key, _)| !new.contains_key(*key));
    current_reprints
        .chain(removed_cards.map(|(key, (card, _))| create_reprint(key, card, ChangeKind::Removed, None)))
        .collect()
}

/// Hashes the visible content of a face, ignoring source spans, link targets and the working of values.
struct FaceHasher<'a> {
    book: &'a Book,
    state: DefaultHasher,
    is_after_space: bool,
}

impl FaceHasher<'_> {
    fn hash_debug(&mut self, value: &impl std::fmt::Debug) {
        format!("{value:?}").hash(&mut self.state);
    }

    fn hash_blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.is_after_space = true;
            self.hash_debug(&std::mem::discriminant(&block.kind));
            match &block.kind {
                BlockKind::Heading(heading) => self.hash_inlines(&heading.content),
                BlockKind::Paragraph(inlines) => self.hash_inlines(inlines),
                BlockKind::Code(text) => text.lines().for_each(|line| self.hash_debug(&line)),
                BlockKind::List(list) => {
                    self.hash_debug(&(list.start, list.marker));
                    list.items.iter().for_each(|item| self.hash_blocks(item));
                }
                BlockKind::Table(table) => {
                    self.hash_debug(&(&table.style_overrides, table.header_row_count, table.rows.len()));
                    self.hash_inlines(&table.caption);
                    for cell in table.rows.iter().flat_map(|row| &row.cells) {
                        self.hash_debug(&(cell.is_header, cell.column_span, cell.row_span, cell.align));
                        self.hash_blocks(&cell.blocks);
                    }
                }
                BlockKind::Group(group) => {
                    self.hash_debug(&(&group.kind, &group.style_overrides));
                    self.hash_inlines(&group.title);
                    self.hash_blocks(&group.blocks);
                }
                _ => {}
            }
        }
        self.hash_debug(&blocks.len());
    }

    fn hash_inlines(&mut self, inlines: &[Inline]) {
        for inline in inlines {
            match &inline.kind {
                InlineKind::Text(text) | InlineKind::Code(text) => {
                    for c in text.chars() {
                        if !(c == ' ' && std::mem::replace(&mut self.is_after_space, true)) {
                            self.is_after_space = c == ' ';
                            c.hash(&mut self.state);
                        }
                    }
                }
                InlineKind::Link(link) => self.hash_inlines(&link.content),
                InlineKind::Value(value) => self.hash_inlines(&value.content),
                InlineKind::Styled(style, content) => {
                    self.hash_debug(style);
                    self.hash_inlines(content);
                    self.hash_debug(&());
                }
                InlineKind::Span(inner) => {
                    self.hash_debug(&inner.style_overrides);
                    self.hash_inlines(&inner.content);
                    self.hash_debug(&());
                }
                InlineKind::Image(image) if let ImageSource::Asset(index) = image.source => {
                    self.hash_debug(&image.style_overrides);
                    hash_image(&self.book.images[index].bytes).hash(&mut self.state);
                }
                InlineKind::Icon(icon) if let IconGraphic::Image(index) = icon.graphic => {
                    hash_image(&self.book.images[index].bytes).hash(&mut self.state);
                }
                InlineKind::Anchor(_) => {}
                other => self.hash_debug(other),
            }
        }
    }
}
