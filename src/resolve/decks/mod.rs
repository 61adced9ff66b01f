//! Selects the entries of decks and handouts, and renders their cards.

mod appearance;
mod card;
mod model;

pub(super) use card::OwningBook;
pub use model::{Card, Deck, Handout, contains_zone};

use rustc_hash::FxHashSet;

use self::appearance::DeckAppearance;
use self::card::{CardBuilder, assign_slugs};
use super::templates::BAD_TEMPLATE;
use super::values::{ResolveWorker, Selection};
use crate::book::settings::{CardShape, DeckSettings, HandoutSettings};
use crate::data::{self, BAD_DATA, Spanned};
use crate::document::Block;
use crate::finding::{Code, Severity, find_closest_name};
use crate::formula::{Scope, Value};
use crate::source::limits::{MAX_DECK_CARDS, MAX_HANDOUT_COLUMNS};
use crate::source::{Span, is_device_name};

/// A deck or a handout is empty.
pub static EMPTY_DECK: Code = Code {
    name: "empty-deck",
    severity: Severity::Warning,
    explanation: "A deck or a handout in `book.yaml` has no entry to print, so it makes no file: its collection \
        is empty, its `where` is true for no entry, or its `count` is 0 for all of them.\n\n\
        `rulesmith eval . \"spells where level = 10\"` shows what a condition selects.",
};

/// A book's decks, handouts and back cover, with unresolved links and images.
pub(super) struct Printables {
    pub(super) decks: Vec<Deck>,
    pub(super) handouts: Vec<Handout>,
    pub(super) back_cover_text: Vec<Block>,
}

impl Printables {
    /// Renders every card and sheet with its template.
    pub(super) fn resolve(book: OwningBook, worker: &mut ResolveWorker<'_>) -> Self {
        let settings = worker.resolver.settings;
        let mut file_names = FxHashSet::default();
        let decks = settings.decks.iter().filter_map(|(name, settings)| {
            reserve_file_name(name, &mut file_names, worker)?;
            resolve_deck(name, settings, book, worker)
        });
        let decks = decks.collect();
        file_names.clear();
        let handouts = settings.handouts.iter().filter_map(|(name, settings)| {
            reserve_file_name(name, &mut file_names, worker)?;
            resolve_handout(name, settings, book, worker)
        });
        let handouts = handouts.collect();
        let back_text = settings.print_cover.back_text.as_ref().filter(|_| settings.printer.is_some());
        let back_cover_text = back_text.map(|text| worker.render_markdown(text, text.span, &Scope::Book));
        Self { handouts, decks, back_cover_text: back_cover_text.unwrap_or_default() }
    }

    /// Iterates mutably over every card and sheet.
    pub(super) fn cards_mut(&mut self) -> impl Iterator<Item = &mut Card> {
        let sheets = self.handouts.iter_mut().flat_map(|handout| &mut handout.sheets);
        self.decks.iter_mut().flat_map(|deck| &mut deck.cards).chain(sheets)
    }

    /// Iterates over every card and sheet.
    pub(super) fn list_cards(&self) -> impl Iterator<Item = &Card> {
        let sheets = self.handouts.iter().flat_map(|handout| &handout.sheets);
        self.decks.iter().flat_map(|deck| &deck.cards).chain(sheets)
    }

    /// The blocks of every face.
    pub(super) fn faces_mut(&mut self) -> impl Iterator<Item = &mut Vec<Block>> {
        let decks = self.decks.iter_mut().flat_map(|Deck { cards, back, .. }| {
            cards.iter_mut().flat_map(|card| [&mut card.front, &mut card.back]).chain([back])
        });
        let sheets = self.handouts.iter_mut().flat_map(|handout| &mut handout.sheets);
        decks.chain(sheets.map(|sheet| &mut sheet.front)).chain([&mut self.back_cover_text])
    }
}

/// Adds `name` to `file_names`, or reports it if it is not a portable, case-insensitively unique file name.
fn reserve_file_name(
    name: &Spanned<String>,
    file_names: &mut FxHashSet<String>,
    worker: &mut ResolveWorker<'_>,
) -> Option<()> {
    let is_allowed = |c: char| data::is_letter(c) || " -_&+,'()".contains(c);
    let reason = match () {
        _ if name.is_empty() || name.len() > 200 || !name.chars().all(is_allowed) => {
            "is not a valid file name"
        }
        _ if is_device_name(name) => "is a reserved file name on Windows",
        _ if !file_names.insert(name.to_lowercase()) => "differs from another name only in case",
        _ => return Some(()),
    };
    let finding = BAD_DATA.create_finding(name.span, format!("`{}` {reason}", name.value));
    worker.findings.push(
        finding.with_help("use letters, digits and `-` in the name, and put the display text in `title`"),
    );
    None
}

fn resolve_deck(
    name: &Spanned<String>,
    settings: &DeckSettings,
    book: OwningBook,
    worker: &mut ResolveWorker<'_>,
) -> Option<Deck> {
    let from = if settings.from.is_empty() { std::slice::from_ref(name) } else { &settings.from };
    let selection = Selection { from, filter: settings.filter.as_ref(), sort: &settings.sort };
    let items = worker.select(selection, &Scope::Book)?;
    let title = settings.title.clone().unwrap_or_else(|| data::format_label(name));
    let front = select_front_template(name, settings, worker);
    let appearance = DeckAppearance::new(settings, &front.0, &items, book.directory, worker)?;
    // `back: Gear` on the deck `gear` is a label, not a reference to the front template.
    let back = settings.back.as_ref().and_then(|back_setting| {
        let (template, reference_span) = worker.resolve_template_name("cards", Some(back_setting), None);
        let is_custom = worker.resolver.templates.find_custom_path(&template).is_some();
        (back_setting.ends_with(".html") || is_custom && !template.eq_ignore_ascii_case(&front.0))
            .then_some((template, reference_span))
    });
    if let Some(back_setting) =
        settings.back.as_ref().filter(|back_setting| back.is_none() && back_setting.contains(['-', '_']))
    {
        let names = worker.resolver.templates.list_names("cards/");
        let stems = names.iter().filter_map(|name| name.strip_prefix("cards/")?.strip_suffix(".html"));
        if let Some(suggestion) =
            find_closest_name(back_setting, stems.filter(|stem| stem.contains("back") && *stem != "back"))
        {
            let finding = BAD_TEMPLATE
                .create_finding(back_setting.span, format!("there is no template `{}`", back_setting.value));
            worker.findings.push(finding.with_help(format!("did you mean `{suggestion}`?")));
        }
    }
    let builder = CardBuilder {
        front,
        label: settings.back.as_ref().filter(|_| back.is_none()),
        back,
        count_formula: settings
            .count
            .as_ref()
            .map_or(Some(None), |count| worker.parse_formula(count).map(Some))?,
        is_deck: true,
        size: settings.card_size(),
        shape: settings.shape,
        has_footer: settings.footer.unwrap_or(settings.shape.is_rectangular()),
        appearance,
        title: &title,
        book,
        span: name.span,
    };
    let cards = build_cards(name, &items, &builder, worker)?;
    let back = builder.build_common_back(worker);
    Some(Deck { name: name.value.clone(), title, span: name.span, settings: settings.clone(), cards, back })
}

/// Returns the name of the deck's front template, and the span that references it.
fn select_front_template(name: &str, settings: &DeckSettings, worker: &ResolveWorker<'_>) -> (String, Span) {
    let (template, span) = worker.resolve_template_name("cards", settings.template.as_ref(), Some(name));
    let is_implicit =
        settings.template.is_none() && worker.resolver.templates.find_custom_path(&template).is_none();
    let stem = match settings.shape {
        _ if !is_implicit => return (template, span),
        CardShape::Circle => "token",
        CardShape::Hexagon => "tile",
        CardShape::Rectangle | CardShape::Rounded => "default",
    };
    worker.resolve_template_name("cards", None, Some(stem))
}

/// Reports `columns` or `folds` if the columns cannot be distributed among the panels.
fn validate_columns(settings: &HandoutSettings, worker: &mut ResolveWorker<'_>) -> Option<()> {
    let (column_count, panel_count) = (settings.column_count(), settings.panel_count());
    let message = if !(1..=MAX_HANDOUT_COLUMNS).contains(&column_count) {
        format!("a handout must have from 1 to {MAX_HANDOUT_COLUMNS} columns, found {column_count}")
    } else if !column_count.is_multiple_of(panel_count) {
        format!(
            "`columns` must be a multiple of the {panel_count} panels that `folds` makes, found {column_count}"
        )
    } else {
        return Some(());
    };
    worker
        .findings
        .push(BAD_DATA.create_finding(settings.columns.as_ref().or(settings.folds.as_ref())?.span, message));
    None
}

fn resolve_handout(
    name: &Spanned<String>,
    settings: &HandoutSettings,
    book: OwningBook,
    worker: &mut ResolveWorker<'_>,
) -> Option<Handout> {
    validate_columns(settings, worker)?;
    let title = settings.title.clone().unwrap_or_else(|| data::format_label(name));
    let selection =
        Selection { from: &settings.from, filter: settings.filter.as_ref(), sort: &settings.sort };
    // A handout without `from` has one sheet, whose content comes only from its template.
    let (items, template) = match settings.from.is_empty() {
        true => (vec![Value::from_text(title.as_str())], settings.template.as_ref().or(Some(name))),
        false => (worker.select(selection, &Scope::Book)?, settings.template.as_ref()),
    };
    let builder = CardBuilder {
        front: worker.resolve_template_name("handouts", template, Some(name)),
        back: None,
        label: None,
        count_formula: None,
        is_deck: false,
        size: settings.paper_size(worker.resolver.settings),
        shape: CardShape::Rectangle,
        has_footer: settings.footer != Some(false),
        appearance: DeckAppearance::default(),
        title: &title,
        book,
        span: name.span,
    };
    let sheets = build_cards(name, &items, &builder, worker)?;
    Some(Handout { name: name.value.clone(), title, span: name.span, settings: settings.clone(), sheets })
}

fn build_cards(
    name: &Spanned<String>,
    items: &[Value],
    builder: &CardBuilder,
    worker: &mut ResolveWorker<'_>,
) -> Option<Vec<Card>> {
    let finding_count = worker.findings.len();
    let mut cards: Vec<_> = worker
        .map_parallel(items, |worker, item| builder.build_card(item, worker))
        .into_iter()
        .flatten()
        .collect();
    assign_slugs(&mut cards);
    let total_count =
        cards.iter().fold(0, |total_count: usize, card| total_count.saturating_add(card.copy_count));
    if total_count > MAX_DECK_CARDS {
        let message = format!("`{}` has {total_count} cards, and the limit is {MAX_DECK_CARDS}", name.value);
        worker.findings.push(BAD_DATA.create_finding(name.span, message));
        return None;
    }
    if total_count == 0 && worker.findings.len() == finding_count {
        worker
            .findings
            .push(EMPTY_DECK.create_finding(name.span, format!("`{}` selects no entries", name.value)));
    }
    (total_count > 0).then_some(cards)
}
