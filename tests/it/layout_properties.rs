//! Layout invariants, tested on seeded random chapters at several page sizes.

use std::collections::{HashMap, HashSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::layout::{Layout, PlacedImage, Word, add_test_images};
use crate::support::sandbox::Sandbox;

/// A block, described by the word count of each of its parts.
#[derive(Debug, Clone)]
enum BlockSpec {
    Heading(usize, usize),
    Paragraph(usize),
    ParagraphWithFootnote(usize, usize),
    LongWord(usize),
    List(Vec<usize>),
    Table(usize, Vec<usize>),
    Callout(Vec<BlockSpec>),
    /// The file, the attributes and the caption.
    Image(&'static str, String, usize),
    /// A box with the name or the attributes.
    PlacedBox(&'static str, Vec<BlockSpec>),
    Break(&'static str),
    /// A paragraph with a link to the chapter's start.
    Reference(usize),
}

const IMAGE_NAMES: [&str; 4] = ["tall", "square", "wide", "wedge"];

fn generate_image() -> impl Strategy<Value = BlockSpec> {
    use prop::sample::select;
    let attributes = prop_oneof![
        6 => (select(&["left", "right"][..]), 10..75, select(&["box", "contour"][..]))
            .prop_map(|(side, width, wrap)| format!("float={side} width={width}% wrap={wrap}")),
        3 => select(&["top", "bottom", "page", "spread"][..]).prop_map(|position| format!("position={position}")),
        1 => select(&["span=all", "float=right", "align=center", ".landscape"][..]).prop_map(String::from),
    ];
    (select(&IMAGE_NAMES[..]), attributes, prop_oneof![2 => Just(0), 1 => 1..12usize])
        .prop_map(|(name, attributes, word_count)| BlockSpec::Image(name, attributes, word_count))
}

fn generate_block() -> impl Strategy<Value = BlockSpec> {
    let cell = prop_oneof![30 => 0..4usize, 6 => 4..25usize, 1 => 25..500usize];
    let leaf = prop_oneof![
        3 => (2..7usize, 1..9usize).prop_map(|(level, word_count)| BlockSpec::Heading(level, word_count)),
        6 => (1..160usize).prop_map(BlockSpec::Paragraph),
        1 => (1..40usize, prop_oneof![4 => 1..40usize, 1 => 40..700usize]).prop_map(|(word_count, footnote)| BlockSpec::ParagraphWithFootnote(word_count, footnote)),
        5 => generate_image(),
        1 => prop::sample::select(&["\\newpage", "\\newcolumn"][..]).prop_map(BlockSpec::Break),
        1 => (1..60usize).prop_map(BlockSpec::Reference),
        1 => (20..150usize).prop_map(BlockSpec::LongWord),
        2 => prop::collection::vec(1..40usize, 1..9).prop_map(BlockSpec::List),
        3 => (1..18usize, prop::collection::vec(cell, 1..90)).prop_map(|(column_count, cells)| BlockSpec::Table(column_count, cells)),
    ];
    leaf.prop_recursive(2, 8, 4, |inner| {
        const BOX_HEADERS: [&str; 7] = [
            "tip {float=right}",
            "tip {float=left width=50%}",
            "tip {span=all}",
            "tip {position=top}",
            "tip {position=bottom}",
            "tip {position=page}",
            "landscape",
        ];
        let blocks = prop::collection::vec(inner.clone(), 1..5);
        prop_oneof![
            8 => inner,
            2 => blocks.clone().prop_map(BlockSpec::Callout),
            2 => (prop::sample::select(&BOX_HEADERS[..]), blocks).prop_map(|(header, blocks)| BlockSpec::PlacedBox(header, blocks)),
        ]
    })
}

/// Generates the entries of `theme.styles`. Each is either absent or random.
fn generate_styles() -> impl Strategy<Value = String> {
    let format_style = |(index, a, b): (usize, u8, u8)| match index {
        0 => format!(
            "body: {{ line_height: 1.{}, text_indent: {}pt, paragraph_spacing: {b}pt }}",
            1 + a / 2,
            a * 2
        ),
        1 => format!("chapter: {{ drop_cap: {} }}", 2 + a / 3),
        2 => format!("page: {{ gap: {}pt }}", 6 + a * 2),
        3 => format!(
            "callout: {{ padding: {a}pt {b}pt, border: {}pt solid black, radius: {b}pt, margin: {b}pt 0 }}",
            1 + a / 4
        ),
        4 => format!("heading: {{ padding: {a}pt, background: '#eeeeee' }}"),
        5 => format!("float: {{ gap: {}pt, margin_bottom: {b}pt, width: {}% }}", 2 + a * 2, 25 + b * 4),
        6 => format!("figure: {{ padding: {a}pt, border: 1pt solid black, radius: {b}pt }}"),
        7 => format!("caption: {{ font_size: {}pt }}", 6 + a / 2),
        _ => format!("list: {{ padding_left: {}pt }}", 12 + a),
    };
    prop::collection::btree_map(0..9usize, (0..9u8, 0..9u8), 0..9).prop_map(move |styles| {
        styles.into_iter().map(|(index, (a, b))| format_style((index, a, b))).collect::<Vec<_>>().join(", ")
    })
}

/// Writes Markdown in which no word occurs twice.
#[derive(Default)]
struct MarkdownGenerator {
    words: Vec<String>,
    footnotes: String,
    /// The words of tables, which repeat their first column if they are split by columns.
    repeatable_words: HashSet<String>,
    alt_texts: Vec<String>,
}

impl MarkdownGenerator {
    fn generate_word(&mut self, padding: usize) -> String {
        const SYLLABLES: [&str; 12] =
            ["ta", "fi", "con", "mer", "la", "tion", "wi", "pre", "or", "ment", "ly", "af"];
        let (mut number, mut word) = (self.words.len() + 1, "w".repeat(padding));
        while number > 0 {
            word.push_str(SYLLABLES[number % SYLLABLES.len()]);
            number /= SYLLABLES.len();
        }
        self.words.push(word.clone());
        word
    }

    fn generate_words(&mut self, count: usize) -> String {
        let format_word = |index: usize| match (index % 11, self.generate_word(0)) {
            (4, word) => format!("*{word}*"),
            (9, word) => format!("**{word}**"),
            (_, word) => word,
        };
        (0..count).map(format_word).collect::<Vec<_>>().join(" ")
    }

    fn format_blocks(&mut self, specs: &[BlockSpec]) -> String {
        let blocks: Vec<_> = specs.iter().map(|spec| self.format_block(spec)).collect();
        format!("{}\n\n{}", blocks.join("\n\n"), self.generate_words(3))
    }

    fn format_block(&mut self, spec: &BlockSpec) -> String {
        match spec {
            BlockSpec::Heading(level, word_count) => {
                format!("{} {}", "#".repeat(*level), self.generate_words(*word_count))
            }
            BlockSpec::Paragraph(word_count) => self.generate_words(*word_count),
            BlockSpec::ParagraphWithFootnote(word_count, footnote) => {
                let (label, footnote) = (self.words.len(), self.generate_words(*footnote));
                self.footnotes.push_str(&format!("\n\n[^{label}]: {footnote}"));
                format!("{} [^{label}]", self.generate_words(*word_count))
            }
            BlockSpec::LongWord(length) => self.generate_word(*length),
            BlockSpec::List(items) => {
                let format_item = |(index, word_count): (usize, &usize)| {
                    format!("{}- {}\n", "  ".repeat(index % 3), self.generate_words(*word_count))
                };
                items.iter().enumerate().map(format_item).collect()
            }
            BlockSpec::Image(name, attributes, word_count) => {
                let (alt, caption) =
                    (format!("image{}", self.alt_texts.len()), self.generate_words(*word_count));
                self.alt_texts.push(alt.clone());
                format!("![{alt}]({name}.svg){{{attributes} caption=\"{}\"}}", caption.replace('*', ""))
            }
            BlockSpec::PlacedBox(header, blocks) => {
                format!("{}\n\n::: {header}\n{}\n:::", self.generate_words(2), self.format_blocks(blocks))
            }
            BlockSpec::Break(command) => format!("{}\n\n{command}", self.generate_words(2)),
            BlockSpec::Reference(word_count) => {
                format!("[{}](#title) {}", self.generate_words(2), self.generate_words(*word_count))
            }
            BlockSpec::Table(column_count, cells) => {
                let first_word_index = self.words.len();
                let mut format_row = |cells: &[usize]| {
                    let cells = (0..*column_count)
                        .map(|column| self.generate_words(cells.get(column).copied().unwrap_or(0)));
                    format!("| {} |\n", cells.collect::<Vec<_>>().join(" | "))
                };
                let header = format_row(&vec![1; *column_count]);
                let table = format!(
                    "{header}|{}\n{}",
                    "-|".repeat(*column_count),
                    cells.chunks(*column_count).map(format_row).collect::<String>()
                );
                self.repeatable_words.extend(self.words[first_word_index..].iter().cloned());
                table
            }
            BlockSpec::Callout(blocks) => {
                let (title, body) = (self.generate_words(2), self.format_blocks(blocks));
                format!(
                    "> [!NOTE] {title}\n{}",
                    body.lines().map(|line| format!("> {line}\n")).collect::<String>()
                )
            }
        }
    }
}

const MARGIN: f32 = 48.0;
const PAGE_SIZES: [&str; 5] = ["letter", "a4", "a5", "6x9", "a4, orientation: landscape"];

/// Whether `image` is from the chapter, rather than a texture or an ornament of the preset.
fn is_test_image(image: &PlacedImage) -> bool {
    IMAGE_NAMES.iter().any(|name| image.path.strip_suffix(".svg") == Some(name))
}

/// Whether `word` is over an opaque part of `image`.
fn is_over_image(word: &Word, image: &PlacedImage) -> bool {
    let Some(overlap) = word.bounds.intersect(&image.bounds) else { return false };
    let (x, y) = (overlap.right() - image.bounds.x(), overlap.bottom() - image.bounds.y());
    overlap.width().min(overlap.height()) > 0.3
        && (image.path != "wedge.svg" || x / image.bounds.width() + y / image.bounds.height() > 1.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn every_word_is_printed_once_inside_the_margins_without_overlap(
        specs in prop::collection::vec(generate_block(), 1..30),
        page_size in prop::sample::select(&PAGE_SIZES[..]),
        column_count in 1..=3usize,
        font_size in 8..=12,
        preset in prop::sample::select(&["standard", "standard", "parchment", "minimal", "terminal"][..]),
        styles in generate_styles(),
    ) {
        let mut generator = MarkdownGenerator::default();
        let text = format!("# Title\n\nWelcome {}\n\n{}{}\n", generator.generate_words(8), generator.format_blocks(&specs), generator.footnotes);
        let margins = ["top", "bottom", "inner", "outer"].map(|side| format!("{side}: {MARGIN}pt")).join(", ");
        let column_count = if matches!(page_size, "a5" | "6x9") { column_count.min(2) } else { column_count };
        let page = format!("cover: false, contents: 0, size: {page_size}, columns: {column_count}, font_size: {font_size}pt, margins: {{ {margins} }}");
        let sandbox = add_test_images(Sandbox::new()).with_file("book.yaml", format!("page: {{ {page} }}\ntheme: {{ preset: {preset}, styles: {{ {styles} }} }}\n"));
        let layout = Layout::new(&sandbox.with_file("a.md", text));
        prop_assert!(layout.findings.is_empty(), "{:?}", layout.findings);

        let elements = layout.collect_element_texts();
        let mut word_counts = HashMap::<&str, usize>::new();
        elements.iter().flat_map(|text| text.split(' ')).for_each(|word| *word_counts.entry(word).or_default() += 1);
        for word in &generator.words {
            let count = word_counts.get(word.as_str()).copied().unwrap_or(0);
            prop_assert!(count == 1 || count > 1 && generator.repeatable_words.contains(word), "{word} is printed {count} times");
        }
        let mut alt_texts: Vec<_> = layout.pages.iter().flat_map(|page| &page.images).filter_map(|image| image.alt.clone()).collect();
        alt_texts.sort();
        generator.alt_texts.sort();
        prop_assert_eq!(alt_texts, generator.alt_texts);

        let overlap = layout.find_overlapping_words();
        prop_assert!(overlap.is_none(), "{overlap:?}");
        for (page_index, page) in layout.pages.iter().enumerate() {
            let (width, height) = page.get_size();
            let images: Vec<_> = page.images.iter().filter(|image| is_test_image(image)).collect();
            for (index, image) in images.iter().enumerate() {
                let bounds = image.bounds;
                prop_assert!(bounds.left().min(bounds.top()) > -0.1 && bounds.right() < width + 0.1 && bounds.bottom() < height + 0.1, "{image:?}");
                let is_art = bounds.width() > width - 0.1 || bounds.height() > height - 0.1 || bounds.left() < 0.1 || bounds.right() > width - 0.1;
                let word = page.words.iter().find(|word| !(is_art && word.is_in_caption) && is_over_image(word, image));
                prop_assert!(word.is_none(), "{word:?} is over {image:?}");
                let overlaps = |other: &&PlacedImage| other.bounds.intersect(&bounds).is_some_and(|rect| rect.width().min(rect.height()) > 0.3);
                prop_assert!(images[..index].iter().copied().find(overlaps).is_none(), "{image:?} is over another image");
            }
            let content_words: Vec<_> = page.words.iter().filter(|word| word.element_id.is_some()).collect();
            for word in &content_words {
                let fits_horizontally = word.bounds.left() > MARGIN - 0.1 && word.bounds.right() < width - MARGIN + word.font_size * 0.15;
                let margin = if word.is_in_caption { MARGIN / 2.0 } else { MARGIN };
                prop_assert!(fits_horizontally && word.baseline > margin && word.baseline < height - margin, "{word:?}");
            }
            let precedes_spread = layout.pages.get(page_index + 2).is_some_and(|page| page.images.iter().any(|image| is_test_image(image) && image.alt.is_none()));
            prop_assert!(!content_words.is_empty() || !images.is_empty() || precedes_spread, "page {} is blank", page_index + 1);
            let last_index = page.words.iter().rposition(|word| word.element_id.is_some() && !word.is_in_footnote);
            let ends_with_heading = last_index.is_some_and(|index| {
                let word = &page.words[index];
                word.is_in_subheading && images.iter().all(|image| image.bounds.bottom() < word.baseline)
            });
            prop_assert!(!ends_with_heading, "a heading ends page {}", page_index + 1);
        }
    }
}
