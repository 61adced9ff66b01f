//! The resolved book: the input of the checks and the output writers.

use std::sync::Arc;

use super::links::Links;
use super::{Deck, Handout, Topic, images};
use crate::book::Chapter;
use crate::book::Settings;
use crate::book::publish::FileFilter;
use crate::document::Block;
use crate::finding::{Finding, Waiver};
use crate::image::ImageAsset;
use crate::rules::Rules;
use crate::source::{SourceDirectory, Sources};
use crate::style::ImageReference;

/// A resolved book.
#[derive(Debug)]
pub struct Book {
    /// The name of its directory or only file. Used as the stem of its PDF and as its directory on a shelf.
    pub name: String,
    /// The title from `book.yaml`, else one taken from the book itself.
    pub title: String,
    /// Whether every output must be marked as a draft.
    pub is_draft: bool,
    /// `book.yaml`.
    pub settings: Settings,
    /// The source directory, without the files that `file_filter` omits.
    pub directory: SourceDirectory,
    /// Which files are published.
    pub file_filter: Arc<FileFilter>,
    /// The text of everything that was read.
    pub sources: Arc<Sources>,
    /// `rules.yaml` and the data.
    pub rules: Arc<Rules>,
    /// In reading order.
    pub chapters: Vec<Chapter>,
    /// For the checks: the blocks of each text in data that has a link or a checkable number, whether or not it is
    /// printed, and of each list that is a roll table. Their formulas and links are unresolved.
    pub data_texts: Vec<Vec<Block>>,
    /// For proofreading: the blocks of every name and phrase in data, likewise unresolved.
    pub data_prose: Vec<Vec<Block>>,
    /// Entries and terms, indexed by [`TopicId`](crate::document::TopicId).
    pub topics: Vec<Topic>,
    /// In the order of `book.yaml`.
    pub decks: Vec<Deck>,
    /// In the order of `book.yaml`.
    pub handouts: Vec<Handout>,
    /// `print_cover.back_text`. Empty without a `printer`.
    pub back_cover_text: Vec<Block>,
    /// The images that chapters and cards show, each once.
    pub images: Vec<ImageAsset>,
    /// The index of all link targets.
    pub links: Links,
    /// From data and from prose.
    pub waivers: Vec<Waiver>,
}

impl Book {
    /// Loads an image that a style names.
    pub fn load_style_image(
        &self,
        image: &ImageReference,
        findings: &mut Vec<Finding>,
    ) -> Option<ImageAsset> {
        images::load_style_image(image, self.settings.theme.get_accent(), &self.links, findings)
    }

    /// Loads the image that `theme.cover` names.
    pub fn load_cover(&self, findings: &mut Vec<Finding>) -> Option<ImageAsset> {
        images::load_cover(&self.settings, &self.links, findings)
    }
}
