//! Builds the change sheet for players, and the cards to reprint.

use rustc_hash::FxHashMap;

use super::pages::ChangePages;
use super::reasons::{PendingReasons, list_change_names, report_unused_reasons};
use super::reprint::find_reprints;
use super::restricted::remove_restricted_content;
use super::sheet_blocks::SheetWriter;
use super::{BookChanges, ChangeKind, PublishedChanges, Reprint};
use crate::artifact::Artifact;
use crate::book::Settings;
use crate::book::settings::Edition;
use crate::finding::Finding;
use crate::locale::fill_placeholders;
use crate::pipeline::{self, BuildOptions, CompiledBook, Output};
use crate::resolve::{Book, Card, resolve_generated_document};

/// Returns the change sheet from `old` to `new` as a site and `changes.pdf`, with sheets of only the cards that differ.
/// If their target leaves anything out, `complete_versions` has the old and the new version with all content.
pub fn compile_change_sheet(
    old: &Book,
    mut new: Book,
    complete_versions: Option<&(Book, Book)>,
    changes: &BookChanges,
    prefix: String,
) -> CompiledBook {
    let mut published = PublishedChanges::compare_books(old, &new, changes.reprint.clone());
    let mut change_names = list_change_names(&published);
    if let Some((complete_old, complete_new)) = complete_versions {
        remove_restricted_content(&mut published, &new, complete_new);
        // A reason may be for the sheet of another target.
        if !new.settings.change_reasons.is_empty() {
            let reprints = find_reprints(complete_old, complete_new);
            change_names.extend(list_change_names(&PublishedChanges::compare_books(
                complete_old,
                complete_new,
                reprints,
            )));
        }
    }
    let mut findings = report_unused_reasons(old, &new, &change_names);
    let reasons = PendingReasons::load(old, &new, &mut findings);
    let cards = render_reprints(&mut new, &published.reprints, &mut findings);
    let pages = ChangePages::paginate(&mut new, &published.chapters);

    let title = fill_placeholders(
        &new.settings.load_locale().load_change_sheet_messages().title,
        &[("title", &changes.title)],
    );
    let blocks = SheetWriter::new(&new.settings, reasons, &pages).write_sheet(&title, changes, &published);
    adapt_settings(&mut new.settings);
    let sheet = resolve_generated_document(new, "changes", title, blocks);
    // The checks would report adjacent old and new numbers as errors.
    let options = BuildOptions {
        selected_outputs: vec![Output::Html, Output::Pdf],
        skips_checks: true,
        ..BuildOptions::default()
    };
    let mut compiled = pipeline::compile_book(sheet, prefix, findings, &options);
    compiled.print_artifacts.cards.extend(cards);
    compiled
}

fn render_reprints(book: &mut Book, reprints: &[Reprint], findings: &mut Vec<Finding>) -> Vec<Artifact> {
    let to_print = reprints.iter().filter(|card| card.change != ChangeKind::Removed);
    let selected_cards: FxHashMap<_, _> =
        to_print.map(|card| ((card.deck.as_str(), card.slug.as_str()), card.copies)).collect();
    for deck in &mut book.decks {
        for card in &mut deck.cards {
            card.copy_count =
                selected_cards.get(&(&deck.name, &card.slug)).copied().flatten().unwrap_or(card.copy_count);
        }
    }
    let is_selected = |deck: &str, card: &Card| selected_cards.contains_key(&(deck, card.slug.as_str()));
    pipeline::render_selected_cards(book, &is_selected, findings)
}

/// A change sheet is read on a screen or printed at home, and has no cover, table of contents or index.
fn adapt_settings(settings: &mut Settings) {
    (settings.subtitle, settings.printer, settings.outputs, settings.color) = Default::default();
    let page = &mut settings.page;
    (page.cover, page.contents, page.index) = (Some(false), Some(0), Some(false));
    let saves_ink = matches!(page.edition, Edition::InkSaving | Edition::Booklet);
    page.edition = if saves_ink { Edition::InkSaving } else { Edition::Screen };
}
