//! Lays out a book in process and flattens its frames. No other test code calls the layout API.

use indexmap::IndexMap;
use rulesmith::cards::{self, PrintContent};
use rulesmith::pipeline::{self, BuildOptions, Output, Shelf};
use rulesmith::png::PngRenderer;
use rulesmith::style::Color;
use rulesmith::typeset::{self, Frame, FrameItem, OutputPage, ShapeGeometry, StructureRole, Tag, Typesetter};
use tiny_skia::{Rect, Transform};

use super::sandbox::Sandbox;

pub(crate) struct Layout {
    /// The pages of the book.
    pub(crate) pages: Vec<PageItems>,
    /// The pages of the decks and then of the handouts.
    pub(crate) card_pages: Vec<PageItems>,
    /// Each finding in its `Debug` format.
    pub(crate) findings: Vec<String>,
}

/// Positions are in points from the top left corner.
#[derive(Default)]
pub(crate) struct PageItems {
    /// In reading order.
    pub(crate) words: Vec<Word>,
    /// The bounds of stroked rectangles.
    pub(crate) borders: Vec<Rect>,
    /// In reading order.
    pub(crate) images: Vec<PlacedImage>,
    fills: Vec<(Rect, Color)>,
    /// The bounds of the innermost clipped frame, during the traversal.
    clip: Option<Rect>,
    frame: Frame,
}

#[derive(Debug)]
pub(crate) struct PlacedImage {
    pub(crate) path: String,
    /// The part that is not cropped.
    pub(crate) bounds: Rect,
    /// `None` for an artifact.
    pub(crate) alt: Option<String>,
    /// The number of words before it on its page.
    pub(crate) word_index: usize,
}

#[derive(Debug)]
pub(crate) struct Word {
    pub(crate) text: String,
    has_trailing_space: bool,
    /// From the cap height to the descender.
    pub(crate) bounds: Rect,
    pub(crate) baseline: f32,
    pub(crate) font_size: f32,
    pub(crate) color: Color,
    /// The fill of the topmost rectangle under the word's centre.
    pub(crate) background: Color,
    /// The structure element that contains the word, not counting links. `None` for an artifact: a page header or
    /// footer, or a repeated table header.
    pub(crate) element_id: Option<usize>,
    pub(crate) is_in_paragraph: bool,
    pub(crate) is_in_footnote: bool,
    pub(crate) is_in_caption: bool,
    pub(crate) is_in_subheading: bool,
}

impl Layout {
    pub(crate) fn new(sandbox: &Sandbox) -> Self {
        let request = BuildOptions {
            selected_outputs: vec![Output::Cards],
            findings_only: true,
            ..BuildOptions::default()
        };
        let compiled =
            pipeline::compile_shelf(&Shelf::open(&sandbox.path("")).unwrap(), &request).books.remove(0);
        let mut findings = compiled.findings;
        let mut typesetter = Typesetter::new(&compiled.book, &mut findings);
        let book = typeset::paginate_book(&mut typesetter, &mut findings);
        let printouts = cards::layout_print_files(&typesetter, &book.numbers, &|_, _| true, &mut findings);
        let card_pages = printouts.into_iter().flat_map(|printout| match printout.content {
            PrintContent::Pages { pages, .. } => pages,
            PrintContent::Image { .. } => Vec::new(),
        });
        Self {
            card_pages: card_pages.map(PageItems::new).collect(),
            pages: book.pages.into_iter().map(PageItems::new).collect(),
            findings: findings.iter().map(|finding| format!("{finding:?}")).collect(),
        }
    }

    /// Like `new`, and asserts that there are no findings.
    #[track_caller]
    pub(crate) fn without_findings(sandbox: &Sandbox) -> Self {
        let layout = Self::new(sandbox);
        assert_eq!(layout.findings, [""; 0]);
        layout
    }

    /// A book of one chapter, with no cover or contents. `page_settings` are added to the `page` mapping. The chapter can
    /// show the images of [`add_test_images`].
    pub(crate) fn from_chapter(page_settings: &str, markdown: &str) -> Self {
        let settings = format!("title: Trial\npage: {{ cover: false, contents: 0, {page_settings} }}\n");
        Self::new(
            &add_test_images(Sandbox::new()).with_file("book.yaml", settings).with_file("a.md", markdown),
        )
    }

    /// Each occurrence of the word `text` in the book, with its 1-based page number.
    pub(crate) fn find_words(&self, text: &str) -> Vec<(usize, &Word)> {
        let pages = (1..).zip(&self.pages);
        let words =
            pages.flat_map(|(page_number, page)| page.words.iter().map(move |word| (page_number, word)));
        words.filter(|(_, word)| word.text == text).collect()
    }

    /// The text of a page, with its header and footer. `page_number` is 1-based.
    pub(crate) fn get_page_text(&self, page_number: usize) -> String {
        let words = self.pages[page_number - 1].words.iter();
        words.flat_map(|word| [&word.text, word.separator()]).collect()
    }

    /// The text of each structure element, with hyphenation undone.
    pub(crate) fn collect_element_texts(&self) -> Vec<String> {
        let mut texts = IndexMap::<usize, String>::new();
        for word in self.pages.iter().flat_map(|page| &page.words) {
            let Some(element_id) = word.element_id else { continue };
            texts
                .entry(element_id)
                .or_default()
                .extend([word.text.strip_suffix('-').unwrap_or(&word.text), word.separator()]);
        }
        texts.into_values().collect()
    }

    pub(crate) fn find_overlapping_words(&self) -> Option<(&Word, &Word)> {
        self.pages.iter().find_map(|page| {
            let mut words: Vec<_> = page.words.iter().collect();
            words.sort_by(|left, right| left.baseline.total_cmp(&right.baseline));
            words.iter().enumerate().find_map(|(index, word)| {
                let mut neighbors =
                    words[index + 1..].iter().take_while(|other| other.baseline < word.baseline + 40.0);
                neighbors.find(|other| word.overlaps(other)).map(|other| (*word, *other))
            })
        })
    }
}

impl PageItems {
    fn new(page: OutputPage) -> Self {
        let mut items = Self::default();
        items.add_frame(&page.frame, Transform::identity(), None);
        Self { frame: page.frame, ..items }
    }

    /// The width and the height, including the bleed.
    pub(crate) fn get_size(&self) -> (f32, f32) {
        (self.frame.size.width.0, self.frame.size.height.0)
    }

    pub(crate) fn render_png(&self, dpi: f32) -> Vec<u8> {
        PngRenderer::default().render_png(&self.frame, dpi)
    }

    fn add_frame<'a>(&mut self, frame: &'a Frame, parent_transform: Transform, parent_tag: Option<&'a Tag>) {
        let is_artifact = |tag: &&Tag| *tag.role() == StructureRole::Artifact;
        let tag = parent_tag.filter(is_artifact).or(frame.tag.as_ref()).or(parent_tag);
        let content_tag = tag.filter(|tag| !is_artifact(tag));
        let ancestors = || std::iter::successors(content_tag, |tag| tag.parent());
        for (position, item) in &frame.items {
            let transform =
                frame.compute_transform(parent_transform).pre_translate(position.x.0, position.y.0);
            let to_page_rect = |x, y, width, height| {
                Rect::from_xywh(x, y, width, height).unwrap().transform(transform).unwrap()
            };
            match item {
                FrameItem::Frame(child) => {
                    let outer_clip = self.clip;
                    if child.clip.is_some() {
                        let rect =
                            Rect::from_xywh(0.0, 0.0, child.size.width.0, child.size.height.0).unwrap();
                        let rect = rect.transform(child.compute_transform(transform)).unwrap();
                        self.clip = outer_clip.and_then(|clip| clip.intersect(&rect)).or(Some(rect));
                    }
                    self.add_frame(child, transform, tag);
                    self.clip = outer_clip;
                }
                FrameItem::Image(asset, size) => {
                    let rect = to_page_rect(0.0, 0.0, size.width.0, size.height.0);
                    self.images.push(PlacedImage {
                        path: asset.path.clone(),
                        bounds: self.clip.and_then(|clip| clip.intersect(&rect)).unwrap_or(rect),
                        alt: content_tag.and_then(|tag| match tag.role() {
                            StructureRole::Figure(alt) => Some(alt.to_string()),
                            _ => None,
                        }),
                        word_index: self.words.len(),
                    });
                }
                FrameItem::Shape(shape) => {
                    let ShapeGeometry::Rect(size, _) = shape.geometry else { continue };
                    let rect = to_page_rect(0.0, 0.0, size.width.0, size.height.0);
                    self.fills.extend(shape.fill.map(|color| (rect, color)));
                    self.borders.extend(shape.stroke.map(|_| rect));
                }
                FrameItem::Text(run) => {
                    for placed in &run.words {
                        let em = run.size.0;
                        // A drop cap has a line directly under its baseline.
                        let height = if em > 15.0 && placed.word.text.len() == 1 { 0.68 } else { 0.88 };
                        let bounds =
                            to_page_rect(placed.x.0, -0.68 * em, placed.word.width * em, height * em);
                        self.words.push(Word {
                            text: placed.word.text.to_string(),
                            has_trailing_space: placed.has_trailing_space,
                            bounds,
                            baseline: transform.ty,
                            font_size: em,
                            color: run.color,
                            background: self.find_background(bounds),
                            element_id: ancestors()
                                .find(|tag| *tag.role() != StructureRole::Link)
                                .map(Tag::identity),
                            is_in_paragraph: ancestors().any(|tag| *tag.role() == StructureRole::Paragraph),
                            is_in_footnote: ancestors().any(|tag| *tag.role() == StructureRole::Note),
                            is_in_caption: ancestors().any(|tag| *tag.role() == StructureRole::Caption),
                            is_in_subheading: ancestors()
                                .any(|tag| matches!(tag.role(), StructureRole::Heading(2..))),
                        });
                    }
                }
                FrameItem::Pending(_) => panic!("unresolved page reference"),
                _ => {}
            }
        }
    }

    fn find_background(&self, bounds: Rect) -> Color {
        let (x, y) = (bounds.x() + bounds.width() / 2.0, bounds.y() + bounds.height() / 2.0);
        let fill = self.fills.iter().rfind(|(rect, _)| contains_point(*rect, x, y));
        fill.map_or(Color::from_rgb(255, 255, 255), |(_, color)| *color)
    }
}

impl Word {
    fn separator(&self) -> &'static str {
        if self.has_trailing_space { " " } else { "" }
    }

    /// Whether the bounds intersect by more than 0.3pt on both axes.
    fn overlaps(&self, other: &Self) -> bool {
        self.bounds.intersect(&other.bounds).is_some_and(|rect| rect.width().min(rect.height()) > 0.3)
    }
}

pub(crate) fn contains_point(rect: Rect, x: f32, y: f32) -> bool {
    (rect.left()..=rect.right()).contains(&x) && (rect.top()..=rect.bottom()).contains(&y)
}

/// Adds the opaque `tall.svg` (2:3), `square.svg` and `wide.svg` (3:2), and `wedge.svg`, a square that is opaque only
/// below the diagonal from its bottom left to its top right corner.
pub(crate) fn add_test_images(sandbox: Sandbox) -> Sandbox {
    let images = [("tall", 400, 600), ("square", 400, 400), ("wide", 600, 400)];
    let format_svg = |width: u32, height: u32, path: &str| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'><path d='{path}'/></svg>"
        )
    };
    let sandbox = sandbox.with_file("wedge.svg", format_svg(400, 400, "M400 0V400H0Z"));
    images.into_iter().fold(sandbox, |sandbox, (name, width, height)| {
        sandbox.with_file(
            &format!("{name}.svg"),
            format_svg(width, height, &format!("M0 0H{width}V{height}H0Z")),
        )
    })
}
