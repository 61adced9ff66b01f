//! Renders an entry as a card.

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;
use tera::Context;

use super::Card;
use super::appearance::{DeckAppearance, build_image_face, get_nonempty_field};
use crate::book::anchors::slugify;
use crate::book::settings::{CardShape, Paper};
use crate::data::{BAD_DATA, Spanned, normalize_name};
use crate::document::{Block, ImageSource, InlineKind, to_plain_text, visit_inline_sequences, visit_inlines};
use crate::finding::Finding;
use crate::formula::{Formula, Scope, Value};
use crate::resolve::images::{has_image_type, is_remote_url, report_remote_image};
use crate::resolve::name_search::contains_name;
use crate::resolve::templates::BAD_TEMPLATE;
use crate::resolve::values::ResolveWorker;
use crate::source::{SourceDirectory, Span};
use crate::style::Color;

/// The field that contains the copy count, if the deck has no `count`.
const COPIES_FIELD: &str = "copies";
const COLOR_FIELDS: [&str; 2] = ["color", "colour"];
const IMAGE_FIELDS: [&str; 3] = ["image", "art", "picture"];
/// The maximum image height in the built-in template, as a fraction of the card height.
const MAX_IMAGE_HEIGHT_RATIO: f32 = 0.32;
/// The maximum length of a card's slug.
const MAX_SLUG_BYTES: usize = 80;
/// The number of words of the front used to name a card that hides its entry's name.
const NAME_WORD_COUNT: usize = 6;

/// The book that cards belong to.
#[derive(Clone, Copy)]
pub(in crate::resolve) struct OwningBook<'a> {
    pub(in crate::resolve) title: &'a str,
    pub(in crate::resolve) directory: &'a SourceDirectory,
}

/// Builds the cards of one deck, or the sheets of one handout.
pub(super) struct CardBuilder<'a> {
    /// The name of the front template, and the span that references it.
    pub(super) front: (String, Span),
    /// The same for the back template, if the deck has one.
    pub(super) back: Option<(String, Span)>,
    /// The text or image path of the deck's common back.
    pub(super) label: Option<&'a Spanned<String>>,
    pub(super) count_formula: Option<Formula>,
    /// Only a deck has copies and backs.
    pub(super) is_deck: bool,
    /// The size of a card.
    pub(super) size: Paper,
    pub(super) shape: CardShape,
    pub(super) has_footer: bool,
    pub(super) appearance: DeckAppearance,
    pub(super) title: &'a str,
    pub(super) book: OwningBook<'a>,
    /// Where the deck is declared.
    pub(super) span: Span,
}

/// The template variable `card`.
#[derive(Default, Serialize)]
struct CardContext<'a> {
    deck: &'a str,
    book: &'a str,
    back: Option<&'a str>,
    color: Option<String>,
    image: Option<String>,
    image_height: String,
    /// In points.
    width: f32,
    height: f32,
    shape: CardShape,
    has_footer: bool,
    frame: Option<String>,
    /// The field that selects the frame, or empty.
    frame_field: String,
    /// The fields that control printing and are not displayed.
    controls: Vec<String>,
}

impl CardBuilder<'_> {
    /// Builds the card for `item`. Returns `None` if its copy count is 0, or is invalid and was reported.
    pub(super) fn build_card(&self, item: &Value, worker: &mut ResolveWorker<'_>) -> Option<Card> {
        let span = if let Value::Object(object) = item { object.span().or(self.span) } else { self.span };
        let count = if self.is_deck { self.compute_copy_count(item, span, worker)? } else { 1 };
        if count == 0 {
            return None;
        }
        let context = self.build_context(item, worker);
        let front = self.render_face(&self.front.0, self.front.1, item, context.clone(), worker);
        let entry_back = self.is_deck.then(|| get_nonempty_field(item, "back", worker)).flatten();
        let back = match (&self.back, entry_back) {
            (Some((template, reference_span)), _) => {
                self.render_face(template, *reference_span, item, context, worker)
            }
            (None, Some(Value::Text(text, text_span)))
                if let Some(back) = build_image_back(&text, text_span.or(span)) =>
            {
                back
            }
            (None, Some(_)) => self.render_face("cards/back.html", self.span, item, context, worker),
            (None, None) => Vec::new(),
        };
        let entry_name = item.to_string();
        // A handout without entries is named by its title, which is public.
        let is_name_public =
            entry_name == self.title || [&front, &back].iter().any(|face| contains_name(face, &entry_name));
        let name = if is_name_public {
            entry_name.clone()
        } else {
            describe_face(&front).unwrap_or_else(|| self.title.into())
        };
        let front = match self.appearance.evaluate_frame(item, worker) {
            Some(frame_name) => self.appearance.apply_frame(&frame_name, front, span),
            None => front,
        };
        Some(Card {
            name,
            entry_name,
            slug: String::new(),
            span,
            topic: None,
            copy_count: count,
            front,
            back,
        })
    }

    pub(super) fn build_common_back(&self, worker: &mut ResolveWorker<'_>) -> Vec<Block> {
        self.label.and_then(|label| build_image_back(label, label.span)).unwrap_or_else(|| {
            let context = self.build_context(&Value::Blank, worker);
            self.render_face("cards/common-back.html", self.span, &Value::Blank, context, worker)
        })
    }

    /// Renders the template `name`. Decks and handouts can share a template, so its errors are labeled with this one.
    fn render_face(
        &self,
        name: &str,
        reference_span: Span,
        item: &Value,
        context: Context,
        worker: &mut ResolveWorker<'_>,
    ) -> Vec<Block> {
        let finding_count = worker.findings.len();
        let blocks = worker.render_template(name, reference_span.or(self.span), item, context);
        let is_in_template =
            |finding: &&mut Finding| finding.code == &BAD_TEMPLATE && finding.span.file != self.span.file;
        for finding in worker.findings[finding_count..].iter_mut().filter(is_in_template) {
            let label = match (self.is_deck, item) {
                (true, _) => format!("for the deck “{}”", self.title),
                (false, Value::Object(_)) => format!("for the handout “{}”", self.title),
                (false, _) => {
                    format!("for the handout “{}”, which has no entry and therefore no fields", self.title)
                }
            };
            finding.details.related.insert(0, (self.span, label));
        }
        blocks
    }

    fn compute_copy_count(&self, item: &Value, span: Span, worker: &mut ResolveWorker<'_>) -> Option<usize> {
        let count = match &self.count_formula {
            Some(formula) => worker.evaluate_for_item(formula, item, &Scope::Book)?,
            None => get_nonempty_field(item, COPIES_FIELD, worker).unwrap_or_default(),
        };
        match &count {
            _ if count.is_empty() => Some(1),
            Value::Number(number, _) if let Some(Ok(count)) = number.to_i64().map(usize::try_from) => {
                Some(count)
            }
            _ => {
                let message = format!("the number of copies of `{item}` is {}", count.describe());
                let count_span = self.count_formula.as_ref().map_or(self.span, Formula::span);
                let finding =
                    BAD_DATA.create_finding(span, message).with_related_span(count_span, "for this deck");
                worker.findings.push(finding.with_help("use a whole number, or 0 to omit the card"));
                None
            }
        }
    }

    /// Whether the template of the front or of the back uses `card.image`.
    fn shows_image(&self, worker: &ResolveWorker<'_>) -> bool {
        std::iter::once(&self.front).chain(&self.back).any(|(name, span)| {
            worker
                .resolver
                .templates
                .get(name, *span)
                .is_ok_and(|template| template.contains_source_text("card.image"))
        })
    }

    fn build_context(&self, item: &Value, worker: &mut ResolveWorker<'_>) -> Context {
        let mut card_context = CardContext {
            deck: self.title,
            book: self.book.title,
            back: self.label.map(|label| label.as_str()),
            image_height: format!("{}pt", self.size.height.0 * MAX_IMAGE_HEIGHT_RATIO),
            width: self.size.width.0,
            height: self.size.height.0,
            shape: self.shape,
            has_footer: self.has_footer,
            frame_field: self.appearance.get_frame_field(),
            frame: self.appearance.evaluate_frame(item, worker),
            controls: vec![
                self.count_formula
                    .as_ref()
                    .map_or(COPIES_FIELD.into(), |count| normalize_name(&count.text).into()),
            ],
            ..CardContext::default()
        };
        let mut get_field_text =
            |name: &'static str| Some((name, get_nonempty_field(item, name, worker)?.to_string()));
        for (name, color_text) in COLOR_FIELDS.into_iter().filter_map(&mut get_field_text) {
            if let Ok(color) = color_text.parse::<Color>() {
                card_context.color = Some(color.to_string());
                // A named color may have a meaning in the game, which grayscale printing would lose, so it stays
                // visible.
                card_context
                    .controls
                    .extend((!color_text.chars().all(char::is_alphabetic)).then(|| name.into()));
            }
        }
        let mut remote_image = None;
        for name in IMAGE_FIELDS {
            let Some(Value::Text(url, span)) = get_nonempty_field(item, name, worker) else { continue };
            // An export gives the paths of images on the server that it came from.
            let is_server_path =
                || url.strip_prefix('/').is_some_and(|path| !self.book.directory.is_file(path));
            if is_remote_url(&url) || (has_image_type(&url) && is_server_path()) {
                remote_image = remote_image.or(Some((url, span)));
            } else if has_image_type(&url) {
                card_context.image = card_context.image.or(Some(url.to_string()));
            } else {
                continue;
            }
            card_context.controls.push(name.into());
        }
        card_context.image = card_context.image.or_else(|| self.appearance.find_art(item));
        if let Some((url, span)) =
            remote_image.filter(|_| card_context.image.is_none() && self.shows_image(worker))
        {
            worker.findings.push(report_remote_image(&url, span.or(self.span)));
        }
        let mut context = Context::new();
        context.insert("card", &card_context);
        context
    }
}

/// Returns a back that contains only an image, if `text` is an image path.
fn build_image_back(text: &str, span: Span) -> Option<Vec<Block>> {
    has_image_type(text).then(|| build_image_face(text.trim(), span))
}

/// The first words of `face`, else the file name of its first image.
fn describe_face(face: &[Block]) -> Option<String> {
    let (mut text, mut image_stem) = (None, None);
    visit_inline_sequences(face, &mut |inlines| {
        text = text.take().or_else(|| Some(to_plain_text(inlines)).filter(|text| !text.trim().is_empty()));
        visit_inlines(inlines, &mut |inline| {
            if let InlineKind::Image(image) = &inline.kind
                && let ImageSource::Unresolved(path) = &image.source
            {
                image_stem =
                    image_stem.or(Path::new(path.as_str()).file_stem().and_then(|stem| stem.to_str()));
            }
        });
    });
    let words = text.as_deref().or(image_stem)?.split_whitespace();
    Some(words.take(NAME_WORD_COUNT).collect::<Vec<_>>().join(" "))
}

/// Assigns a unique slug to each of `cards`.
pub(super) fn assign_slugs(cards: &mut [Card]) {
    let mut used_slugs = FxHashSet::default();
    for (index, card) in cards.iter_mut().enumerate() {
        let name = slugify(&card.name);
        card.slug = name[..name.floor_char_boundary(MAX_SLUG_BYTES)].trim_matches('-').to_owned();
        if card.slug.is_empty() {
            card.slug = format!("card-{}", index + 1);
        }
        while crate::source::is_device_name(&card.slug) || !used_slugs.insert(card.slug.clone()) {
            card.slug = format!("{}-{}", card.slug, index + 1);
        }
    }
}
