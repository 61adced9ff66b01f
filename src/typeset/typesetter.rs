//! Public layout API.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::artwork::prepare_image;
use super::blocks::{Area, BlockFlow};
use super::computed_text::LowContrast;
use super::fonts::FontLibrary;
use super::style_images::{StyleImage, load_style_images};
use super::text::Shaper;

use super::{Frame, FrameItem, Galley, InputFont, PageNumbers, Palette, Size, TextStyle};
use crate::document::{Block, BlockKind, Image, ImageSource, Inline};
use crate::finding::Finding;
use crate::image::{ImageAsset, ImageFormat};
use crate::locale::PrintMessages;
use crate::resolve::Book;
use crate::source::Span;
use crate::style::{ImageReference, Pt, StyleSheet};

/// Lays out a book's blocks in its fonts. It is thread-safe and caches shaped words independently of font size, so
/// repeated layout of the same blocks is cheap.
#[derive(Clone)]
pub struct Typesetter<'a> {
    /// The book.
    pub book: &'a Book,
    /// The colors of the book's edition.
    pub palette: Palette,
    /// The book's named styles.
    pub styles: &'a StyleSheet,
    /// The localized strings for generated text.
    pub words: PrintMessages,
    /// The number of digits reserved for a page reference.
    pub(super) page_digit_count: usize,
    /// The book's images; `None` for an unprintable image.
    pub(super) images: Vec<Option<Arc<ImageAsset>>>,
    pub(super) fonts: Arc<FontLibrary>,
    style_images: Arc<FxHashMap<EcoString, Option<StyleImage>>>,
    /// The worst use of each illegible colour, by the span of its declaration.
    pub(super) low_contrasts: Arc<Mutex<BTreeMap<Span, LowContrast>>>,
    /// One shaper per thread, to avoid lock contention.
    shapers: Arc<[Mutex<Shaper>]>,
}

impl<'a> Typesetter<'a> {
    /// Loads the fonts of `book`, and adds a finding for each unusable font or image.
    pub fn new(book: &'a Book, findings: &mut Vec<Finding>) -> Self {
        let fonts =
            Arc::new(FontLibrary::load(book, book.settings.load_locale().language().as_str(), findings));
        let prepare_asset = |image: &ImageAsset| {
            let mut findings = Vec::new();
            (prepare_image(image.clone(), &fonts, &mut findings), findings)
        };
        let (images, image_findings): (Vec<_>, Vec<_>) = book.images.par_iter().map(prepare_asset).unzip();
        findings.extend(image_findings.into_iter().flatten());
        Self::with_resources(book, fonts, images, findings)
    }

    /// Creates a typesetter for frames that only reference the images of `book`, which it does not decode.
    pub fn for_site(book: &'a Book) -> Self {
        let fonts = FontLibrary::load(book, book.settings.load_locale().language().as_str(), &mut Vec::new());
        let images = book.images.iter().map(|image| Some(Arc::new(image.clone()))).collect();
        Self::with_resources(book, Arc::new(fonts), images, &mut Vec::new())
    }

    fn with_resources(
        book: &'a Book,
        fonts: Arc<FontLibrary>,
        images: Vec<Option<Arc<ImageAsset>>>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let locale = book.settings.load_locale();
        Self {
            book,
            palette: Palette::new(&book.settings),
            words: book.settings.page.words.resolve_words(locale),
            styles: book.settings.theme.get_style_sheet(),
            style_images: Arc::new(load_style_images(book, &fonts, findings)),
            low_contrasts: Arc::default(),
            page_digit_count: 3,
            images,
            shapers: (0..=rayon::current_num_threads())
                .map(|_| Mutex::new(Shaper::new(fonts.clone(), locale)))
                .collect(),
            fonts,
        }
    }

    /// Returns a copy in which `saves_ink`, if it is `Some`, overrides the book's setting.
    pub fn with_ink_saving(&self, saves_ink: Option<bool>) -> Self {
        let mut typesetter = self.clone();
        typesetter.palette.saves_ink = saves_ink.unwrap_or(self.palette.saves_ink);
        typesetter
    }

    /// Returns the asset of `image`, or `None` if it is missing or cannot be decoded.
    pub fn get_image(&self, image: &Image) -> Option<Arc<ImageAsset>> {
        let ImageSource::Asset(index) = image.source else { return None };
        let mut asset = self.images.get(index)?.clone()?;
        // A `low-resolution` finding points at the reference that prints a raster image too large.
        if asset.format != ImageFormat::Svg && asset.span != image.span {
            Arc::make_mut(&mut asset).span = image.span.or(asset.span);
        }
        Some(asset)
    }

    /// Selects the font for form field input. Findings about it point at `span`.
    pub fn select_input_font(&self, span: Span, findings: &mut Vec<Finding>) -> InputFont {
        self.fonts.select_input_font(&self.book.settings.language_id(), span, findings)
    }

    pub(super) fn get_style_image(&self, image: &ImageReference) -> Option<&StyleImage> {
        self.style_images.get(&image.path)?.as_ref()
    }

    /// Lays out `blocks` at the width of `region_size`. Its height must be that of the tallest region that the galley
    /// will be split into: images shrink to it, and taller table rows become breakable.
    pub fn layout_blocks(&self, blocks: &[Block], style: &TextStyle, region_size: Size) -> Galley {
        let mut flow = BlockFlow::new(self, region_size.height);
        flow.layout_blocks(blocks, &Area::new(region_size.width, *style));
        flow.into_galley(region_size.width)
    }

    /// Lays out plain `text`, wrapped to `width`. Findings about it point at `span`.
    pub fn layout_label(&self, text: &str, span: Span, style: &TextStyle, width: Pt) -> Galley {
        let block = BlockKind::Paragraph(vec![Inline::text(text, span)]).at(span);
        self.layout_blocks(&[block], style, Size::new(width, Pt(f32::MAX)))
    }

    /// Lays out the pending lines of `frame` using `page_numbers`. Required before drawing a frame that was laid out
    /// with [`TextStyle::has_page_references`].
    pub fn resolve_page_references(&self, frame: &mut Frame, page_numbers: &PageNumbers) {
        for (_, item) in &mut frame.items {
            match item {
                FrameItem::Frame(child) => self.resolve_page_references(child, page_numbers),
                FrameItem::Pending(line) => {
                    *item = line.layout_line(&mut self.lock_shaper(), page_numbers).into()
                }
                _ => {}
            }
        }
    }

    pub(super) fn lock_shaper(&self) -> MutexGuard<'_, Shaper> {
        let thread_index = rayon::current_thread_index().map_or(0, |index| index + 1);
        self.shapers[thread_index % self.shapers.len()].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
