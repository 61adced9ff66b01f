//! Finds the words, images and form font that pages use, in one traversal.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::image::ImageAsset;
use crate::typeset::{FrameItem, InputFont, OutputPage, Word};

/// The resources that the pages use. `words` and `images` are in page order and may contain duplicates.
#[derive(Default)]
pub(super) struct ResourceUsage<'p> {
    pub(super) words: Vec<&'p Arc<Word>>,
    pub(super) images: Vec<&'p Arc<ImageAsset>>,
    /// The resolution of each image at its largest use, keyed by path.
    pub(super) placed_ppis: FxHashMap<&'p str, f32>,
    /// The font that all text fields share.
    pub(super) input_font: Option<&'p InputFont>,
}

impl<'p> ResourceUsage<'p> {
    pub(super) fn collect(pages: &'p [OutputPage]) -> Self {
        // Words are deduplicated only within a chunk, so use a small number of large chunks.
        let chunk_size = pages.len().div_ceil(rayon::current_num_threads() * 2).max(1);
        pages.par_chunks(chunk_size).map(Self::collect_chunk).reduce_with(Self::merge).unwrap_or_default()
    }

    fn collect_chunk(pages: &'p [OutputPage]) -> Self {
        let (mut usage, mut seen_words) = (Self::default(), FxHashSet::default());
        for page in pages {
            page.frame.for_each_item(&mut |item| match item {
                FrameItem::Text(run) => {
                    let words = run.words.iter().map(|positioned_word| &positioned_word.word);
                    usage.words.extend(words.filter(|word| seen_words.insert(Arc::as_ptr(word).addr())));
                }
                FrameItem::Image(image, size) => {
                    usage.images.push(image);
                    usage.record_ppi(&image.path, image.compute_ppi([size.width.0, size.height.0]));
                }
                FrameItem::Widget(widget, _) => {
                    usage.input_font = usage.input_font.or(widget.input_font.as_deref())
                }
                _ => {}
            });
        }
        usage
    }

    fn record_ppi(&mut self, path: &'p str, ppi: f32) {
        let lowest_ppi = self.placed_ppis.entry(path).or_insert(ppi);
        *lowest_ppi = lowest_ppi.min(ppi);
    }

    fn merge(mut self, next: Self) -> Self {
        self.words.extend(next.words);
        self.images.extend(next.images);
        next.placed_ppis.into_iter().for_each(|(path, ppi)| self.record_ppi(path, ppi));
        self.input_font = self.input_font.or(next.input_font);
        self
    }
}
