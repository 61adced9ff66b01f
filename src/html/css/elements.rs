//! The rules for built-in elements.

use super::CssWriter;
use super::colors::ColorFormat;
use super::declarations::Declarations;
use super::values::LengthFormat;
use crate::style::{
    Dimension, Element, Length, Medium, StyleProperties, TextAlign, Unit, select_text_color, split_list,
};

/// The containers in which `compact` properties apply.
const COMPACT_CONTEXT: &str =
    ":where(.entry, .face, .callout, .box, .band, .table, blockquote, div[role=\"note\"])";

/// The selector of each element that needs no conversion of its own. Each is as specific as the site's rule for it.
const SELECTORS: &[(Element, &str)] = &[
    (Element::H1, ":where(article) h1:where(:not(:first-child))"),
    (Element::H2, ":where(article) h2:where(:not(.h3, .h4, .h5, .h6)), .h2"),
    (Element::H3, ":where(article) h3:where(:not(.h4, .h5, .h6)), .h3"),
    (Element::H4, ":where(article) h4:where(:not(.h5, .h6)), .h4"),
    (Element::H5, ":where(article) h5:where(:not(.h6)), .h5"),
    (Element::H6, ":where(article) h6, .h6"),
    (Element::Strong, ":where(article) strong"),
    (Element::Link, ":where(article) a:where(:not(.self))"),
    (Element::Small, ":where(article) small"),
    (Element::Code, "code"),
    (Element::CodeBlock, "article pre"),
    (Element::Badge, ".badge"),
    (Element::List, "article :is(ul, ol)"),
    (Element::ListMarker, "article ::marker"),
    (Element::Footnote, ".notes"),
    (Element::Blockquote, "article blockquote"),
    (Element::Title, "article .title, summary"),
    (Element::Callout, ".callout, .callout[data-kind], details"),
    (Element::CalloutTitle, "article .callout > .title, details > summary"),
    (Element::Entry, ".entry"),
    (Element::EntryTitle, "article .entry > .title"),
    (Element::EntryHeading, ".entry.entry.entry > :is(h2, h3, h4, h5, h6):first-child"),
    (Element::Band, ".band"),
    (Element::BandTitle, "article .band > .title"),
    (Element::Box, ".box"),
    (Element::BoxTitle, "article .box > .title"),
    (Element::TableCaption, "caption"),
    (Element::TableCell, "th, td"),
    (Element::Figure, "figure img"),
    (Element::Caption, "article .caption"),
    (Element::Credit, "article .credit"),
    (Element::MissingImage, ".absent"),
    (Element::CoverSubtitle, ".hero .subtitle"),
    (Element::CoverAuthors, ".hero .byline"),
    (Element::CoverTitle, ".hero :is(h1, h2)"),
    (Element::ContentsChapter, ".overview > li > a"),
    (Element::Footer, ".colophon"),
    (Element::SiteBar, ".bar"),
    (Element::SiteTitle, ".brand"),
    (Element::SiteMenu, ".contents"),
    (Element::SiteButton, ".turn a, .actions a, .downloads a, .roll, .tools input, .tool"),
];

/// The title of a chapter.
const CHAPTER_SELECTOR: &str = "article > h1:first-child";

impl CssWriter<'_> {
    pub(super) fn write_elements(&mut self) {
        for &(element, selector) in SELECTORS {
            let [mut properties, compact] =
                [false, true].map(|is_compact| self.styles.compute_changes(element, is_compact));
            let has_compact_form = compact != properties;
            if matches!(
                element,
                Element::CoverTitle | Element::CoverSubtitle | Element::CoverAuthors | Element::Footer
            ) {
                // These sizes are relative to the printed page.
                (properties.font_size, properties.margin_top) = (None, None);
            }
            if element == Element::List {
                // The site needs room for wider numbers, since it does not measure them.
                properties.padding_left = properties
                    .padding_left
                    .map(|indent| Length { min: Some(Dimension(1.7, Unit::Em)), ..indent });
            }
            let mut declarations = self.format_style(&properties);
            if let (Element::List, Some([bullet, ..])) = (element, properties.list_style_type.as_deref()) {
                let escaped: String =
                    bullet.chars().map(|character| format!("\\{:06x}", u32::from(character))).collect();
                self.push_rule("article ul", &format!("  list-style-type: \"{escaped}\\002002\";\n"));
            }
            if let (Element::Entry, Some(padding)) = (element, properties.padding_left) {
                declarations.push("--pad", LengthFormat::new(&properties).format_length(padding));
            }
            self.push_rule(selector, &declarations.0);
            if has_compact_form {
                let selectors: Vec<_> = split_list(selector)
                    .into_iter()
                    .map(|part| {
                        format!(
                            "{COMPACT_CONTEXT} {}",
                            part.trim_start_matches(":where(article) ").trim_start_matches("article ")
                        )
                    })
                    .collect();
                let selector = selectors.join(", ");
                if properties.has_background() {
                    // The compact form may lack the background for which these were set.
                    self.push_rule(&selector, "  --accent: inherit;\n  color-scheme: inherit;\n");
                }
                self.write_style(&selector, &compact);
            }
        }
        self.write_callout_kinds();
        self.write_table();
        self.write_chapter();
        self.write_cover();
        self.write_cards();
        if let Some(gap) = self.styles.compute_changes(Element::Float, false).gap {
            let gap = LengthFormat::PARENT.format_length(gap);
            for (side, inner_side) in [("left", "right"), ("right", "left")] {
                let declarations = format!("  margin-{inner_side}: {gap};\n  shape-margin: {gap};\n");
                self.push_rule(&format!("article [data-float=\"{side}\"]"), &declarations);
            }
        }
        if self.styles.compute_changes(Element::Rule, false) != StyleProperties::default() {
            self.write_rule("hr", Element::Rule, false);
            self.push_rule("hr::after", "  content: none;\n");
            self.write_rule(&format!("{COMPACT_CONTEXT} hr, :is(.entry, .face) hr"), Element::Rule, true);
        }
    }

    /// Writes a rule for each `callout-KIND` style, if the book or its preset restyles callouts.
    fn write_callout_kinds(&mut self) {
        let styles = self.styles;
        for (name, id) in styles.list_classes() {
            if let Some(kind) = name
                .strip_prefix("callout_")
                .filter(|kind| kind.bytes().all(|byte| byte.is_ascii_alphanumeric()))
            {
                let mut properties = styles.compute_changes(id, false);
                if properties != StyleProperties::default() {
                    properties
                        .accent_color
                        .clone_from(&styles.get_style(id, Medium::Site, false).accent_color);
                    self.write_style(&format!(".callout[data-kind=\"{kind}\"]"), &properties);
                }
            }
        }
    }

    fn write_table(&mut self) {
        let [table, header, row, stripe] =
            [Element::Table, Element::TableHeader, Element::TableRow, Element::TableStripe]
                .map(|element| self.styles.compute_changes(element, false));
        // The margins belong to the scrolling container, and the borders to the table, which can be narrower.
        let outer = StyleProperties {
            margin_top: table.margin_top,
            margin_bottom: table.margin_bottom,
            ..StyleProperties::default()
        };
        self.write_style(".table", &outer);
        let font_size = table.font_size.filter(|size| size.value.1 != Unit::Em);
        self.write_style(
            "table",
            &StyleProperties { margin_top: None, margin_bottom: None, font_size, ..table },
        );
        self.write_style("thead :is(th, td), thead tr:last-child > *", &header);
        for (selector, properties) in
            [("tbody tr", row), ("tbody tr:nth-child(even of :not([hidden]))", stripe)]
        {
            // Cells paint `--row`, so that a rolled or linked row can replace it.
            let declarations = self.format_style(&properties).0.replace("  background:", "  --row:");
            let (borders, others): (Vec<_>, Vec<_>) =
                declarations.split_inclusive('\n').partition(|line| line.starts_with("  border"));
            self.push_rule(selector, &others.concat());
            self.push_rule(&format!("{selector} > *"), &borders.concat());
        }
    }

    /// Styles a chapter's `h1` as both its opening and its title.
    fn write_chapter(&mut self) {
        let [mut chapter, title] = [Element::Chapter, Element::ChapterTitle]
            .map(|element| self.styles.compute_changes(element, false));
        let first_paragraph = format!(":is({CHAPTER_SELECTOR}, {CHAPTER_SELECTOR} + figure) + p");
        self.write_drop_cap(&first_paragraph, &chapter);
        if chapter.has_background() && chapter.padding_left.is_none() {
            let padding = Some(Dimension(1.0, Unit::ParentEm).into());
            (chapter.padding_left, chapter.padding_right, chapter.padding_top) =
                (padding, padding, chapter.padding_top.or(padding));
        }
        chapter.width = None;
        // The ems of the opening are those of the body text, whereas the element has the title's font size.
        chapter.map_lengths(|Dimension(number, unit)| match unit {
            Unit::Em | Unit::ParentEm => Dimension(number * 10.0, Unit::Point),
            _ => Dimension(number, unit),
        });
        let has_min_height = chapter.min_height.is_some();
        chapter.merge(&title);
        let mut declarations = self.format_style(&chapter);
        if has_min_height {
            declarations.push("align-content", "end");
        }
        self.push_rule(CHAPTER_SELECTOR, &declarations.0);
        let rule = self.styles.get_style(Element::ChapterRule, Medium::Site, false);
        if rule.has_border() || rule.has_background() || matches!(rule.ornament, Some(Some(_))) {
            let selector = format!("{CHAPTER_SELECTOR}::after");
            self.push_rule(&selector, "  content: \"\";\n  display: block;\n  font-size: 1.125rem;\n");
            self.write_rule(&selector, Element::ChapterRule, false);
        }
    }

    /// Styles the cards that are shown as text. Their margins and padding are those of the printed card.
    fn write_cards(&mut self) {
        let card = self.styles.compute_changes(Element::Card, true);
        let has_border = card.has_border();
        let StyleProperties {
            font_family, color, background, border, mut border_image, corner_shape, ..
        } = card;
        border_image.iter_mut().flatten().for_each(|border| border.width = Dimension(1.2, Unit::Em).into());
        let face = StyleProperties {
            font_family,
            color,
            background,
            border,
            border_image,
            corner_shape,
            ..StyleProperties::default()
        };
        self.write_style(".cards .face", &face);
        if has_border {
            self.push_rule(".cards .face", "  padding-block: var(--pad);\n  border-radius: 0;\n");
            let bands = ".cards :is(.face, .face > .plain:only-child) > .band:first-child";
            self.push_rule(bands, "  --pad: 0.5em;\n  margin: 0 0 0.5em;\n  border-radius: 0;\n");
            self.push_rule(&format!("{bands}:last-child"), "  margin: 0;\n");
        }
    }

    fn write_cover(&mut self) {
        let cover = self.styles.compute_changes(Element::Cover, false);
        let Some(layers) = cover.background.clone() else {
            return self.write_style(
                ".hero",
                &StyleProperties {
                    color: cover.color,
                    text_align: cover.text_align,
                    ..StyleProperties::default()
                },
            );
        };
        let (context, cover_align) = (self.page_colors, cover.text_align);
        let background = self.composite_background(&layers, &context);
        let mut declarations = self.format_style(&StyleProperties {
            font_size: None,
            margin_top: None,
            margin_right: None,
            margin_bottom: None,
            margin_left: None,
            ..cover
        });
        // The buttons use `--fill`, so the background cannot.
        let colors = ColorFormat { context, is_pinned: true, accent: "" };
        declarations.push("background", self.format_background(&layers, &colors, LengthFormat::PARENT));
        declarations.push("outline", "none");
        if !declarations.0.contains("  color:") {
            declarations.push("color", "var(--ink)");
        }
        self.push_rule(".hero", &declarations.0);
        let mut buttons = Declarations::default();
        buttons.push("--fill", background);
        buttons.push("--on-fill", select_text_color(background));
        if cover_align == Some(TextAlign::Left) {
            buttons.push("justify-content", "start");
        }
        self.push_rule(".hero .actions", &buttons.0);
    }
}
