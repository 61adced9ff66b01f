//! Finds the styles of a book that have no effect, although they look like those of an element.

use rustc_hash::FxHashSet;

use super::{CheckOutput, Prose};
use crate::document::{
    BlockKind, GroupKind, InlineKind, visit_blocks, visit_inline_sequences, visit_inlines,
};
use crate::finding::{Code, Severity, find_closest_name};
use crate::resolve::Book;
use crate::style::{Element, Medium, StyleId};

/// A style or one of its properties applies to nothing.
pub(super) static UNUSED_STYLE: Code = Code {
    name: "unused-style",
    severity: Severity::Warning,
    explanation: "A style under `theme.styles` has no effect. Either nothing has its name as a class, and the name \
        resembles a built-in one; or it gives a background or a border to an element that is only text, such as \
        `body`.\n\n\
        Correct the name, or move the property to a style that has a box, such as `page`.",
};

/// HTML's names for elements that have another name here.
const HTML_NAMES: [(&str, &str); 14] = [
    ("html", "page"),
    ("p", "body"),
    ("a", "link"),
    ("b", "strong"),
    ("pre", "code-block"),
    ("ul", "list"),
    ("ol", "list"),
    ("li", "list"),
    ("hr", "rule"),
    ("img", "figure"),
    ("thead", "table-header"),
    ("th", "table-header"),
    ("tr", "table-row"),
    ("td", "table-cell"),
];

/// The elements that are printed without a box.
const TEXT_ELEMENTS: [Element; 11] = [
    Element::Body,
    Element::List,
    Element::ListMarker,
    Element::Footnote,
    Element::Caption,
    Element::Credit,
    Element::FooterTitle,
    Element::Draft,
    Element::Watermark,
    Element::Contents,
    Element::Index,
];

pub(super) fn check_unused_styles(prose: &Prose, output: &mut CheckOutput) {
    let theme = &prose.book.settings.theme;
    if theme.styles.is_null() && theme.preset.is_none() {
        return;
    }
    let styles = theme.get_style_sheet();
    for element in TEXT_ELEMENTS {
        let (properties, span) =
            (styles.get_style(element, Medium::Print, false), styles.get_span(element.into()));
        if !span.is_detached() && (properties.has_background() || properties.has_border()) {
            let message =
                format!("`{}` is only text, so its background and border are not printed", element.name());
            let finding = UNUSED_STYLE.create_finding(span, message);
            output.findings.push(if element == Element::Body {
                finding.with_help("set them on `page`")
            } else {
                finding
            });
        }
    }
    let mut used_classes = None;
    for (name, id) in styles.list_classes().filter(|&(_, id)| !styles.get_span(id).is_detached()) {
        let name = name.replace('_', "-");
        // These are selected by a callout's kind, a card's frame or another class.
        let is_implicit = ["callout-", "frame-", "card-"].iter().any(|prefix| name.starts_with(prefix))
            || ["-title", "-heading"]
                .iter()
                .any(|suffix| name.strip_suffix(suffix).and_then(|name| styles.find_class(name)).is_some());
        let html_equivalent =
            HTML_NAMES.iter().find(|(html_name, _)| *html_name == name).map(|(_, name)| *name);
        let find_similar = || {
            let similar = find_closest_name(&name, Element::ALL.iter().map(|(_, name, _)| *name));
            similar.filter(|similar| strsim::osa_distance(&name, similar) <= 1 + name.len() / 9)
        };
        if let Some(element_name) = html_equivalent.or_else(find_similar).filter(|_| !is_implicit)
            && !styles.is_extended(id)
            && !used_classes.get_or_insert_with(|| collect_used_classes(prose.book)).contains(&id)
        {
            let message = format!("`{name}` is not a built-in style, and nothing has it as a class");
            let finding = UNUSED_STYLE.create_finding(styles.get_span(id), message);
            output.findings.push(finding.with_help(format!("did you mean `{element_name}`?")));
        }
    }
}

fn collect_used_classes(book: &Book) -> FxHashSet<StyleId> {
    let mut names = Vec::new();
    let cards = book
        .decks
        .iter()
        .flat_map(|deck| &deck.cards)
        .chain(book.handouts.iter().flat_map(|handout| &handout.sheets));
    let faces =
        cards.flat_map(|card| [&card.front, &card.back]).chain(book.decks.iter().map(|deck| &deck.back));
    for blocks in book.chapters.iter().flat_map(|chapter| chapter.block_lists()).chain(faces) {
        visit_blocks(blocks, &mut |block| match &block.kind {
            BlockKind::Heading(heading) => names.extend(&heading.style_overrides.classes),
            BlockKind::Table(table) => names.extend(&table.style_overrides.classes),
            BlockKind::Group(group) => {
                names.extend(&group.style_overrides.classes);
                if let GroupKind::Callout(name) = &group.kind {
                    names.push(name);
                }
            }
            _ => {}
        });
        visit_inline_sequences(blocks, &mut |inlines| {
            visit_inlines(inlines, &mut |inline| match &inline.kind {
                InlineKind::Span(span) => names.extend(&span.style_overrides.classes),
                InlineKind::Image(image) => names.extend(&image.style_overrides.classes),
                _ => {}
            })
        });
    }
    let styles = book.settings.theme.get_style_sheet();
    names.into_iter().filter_map(|name| styles.find_class(name)).collect()
}
