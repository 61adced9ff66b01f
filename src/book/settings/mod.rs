//! `book.yaml`: how a book is presented.

mod card_size;
mod change_reasons;
mod color;
mod decks;
mod external;
mod images;
mod page;
mod printer;
mod printer_spec;
mod site;
mod spelling;
mod targets;
mod theme;
mod theme_layers;

pub use card_size::*;
pub use change_reasons::*;
pub use color::*;
pub use decks::*;
pub use external::*;
pub use images::*;
pub use page::*;
pub use printer::*;
pub use printer_spec::*;
pub use site::*;
pub use spelling::*;
pub use targets::*;
pub use theme::*;

use indexmap::IndexMap;
use std::cmp::Ordering;

use icu_collator::options::{CollatorOptions, Strength};
use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorPreferences};
use icu_locale_core::{LanguageIdentifier, langid};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{Node, Spanned};
use crate::locale::Locale;
use crate::markup::Audiences;

/// `book.yaml`. Every key is optional.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The book's title.
    pub title: Option<String>,
    /// A line under the title.
    pub subtitle: Option<String>,
    /// The authors' names.
    pub authors: Vec<String>,
    /// The version, printed on every page and card to identify outdated copies.
    pub version: Option<String>,
    /// The reasons that `diff --out` prints, each under the name of the entry, card, heading or chapter that changed.
    /// A reason that the old version has too is not printed.
    pub change_reasons: ChangeReasons,
    /// The language of the text, such as `en` or `fi`. If absent, it is detected from the chapters.
    pub language: Option<String>,
    /// Chapters and chapter directories, in reading order. Those not listed follow, in natural order. Listing a file
    /// publishes it even if it is git-ignored, in `_drafts/`, or named as notes or as a copy.
    pub chapters: Vec<Spanned<String>>,
    /// Files and directories to exclude from the book. No link or image publishes them.
    pub exclude: Vec<Spanned<String>>,
    /// The collection of terms, each with a `name` and a `text`, that is printed as the glossary.
    /// `glossary` if absent.
    pub glossary: Option<Spanned<String>>,
    /// Link targets (terms and chapters) defined in another book, each with a note on where it is defined.
    pub external: ExternalNames,
    /// The severity of warnings and notes, by code, such as `spelling: warning` or `broken-link: off`.
    pub findings: IndexMap<Spanned<String>, FindingLevel>,
    /// The book's own words, and the dictionary of its language.
    pub spelling: SpellingSettings,
    /// The printed page.
    pub page: PageSettings,
    /// The shop that prints the book. The PDF book becomes its interior, and `cover.pdf` and `proof.pdf` are added.
    pub printer: Option<Spanned<BookPrinter>>,
    /// The width of the spine, from the shop's template. The default is computed from the page count.
    pub spine: Option<SpineWidth>,
    /// The paper of the interior, which determines the width of the spine.
    pub stock: PaperStock,
    /// The back and the spine of the `printer`'s cover.
    pub print_cover: PrintCoverSettings,
    /// The preset, styles, fonts and colours, for site, book and cards alike.
    pub theme: Theme,
    /// The colour space of the PDFs, and whether their transparency is flattened.
    pub color: ColorSettings,
    /// The resolution to which images are reduced.
    pub images: ImageSettings,
    /// The site.
    pub site: SiteSettings,
    /// Decks of cards, each under the name of its file.
    pub decks: IndexMap<Spanned<String>, DeckSettings>,
    /// References and sheets for the table, each under the name of its file.
    pub handouts: IndexMap<Spanned<String>, HandoutSettings>,
    /// The outputs to build. The default is all of them, except that a target with a `printer` has no site.
    pub outputs: Option<Vec<Output>>,
    /// The restricted audiences, such as `gm`. Their content is left out unless a target includes it.
    pub audiences: Vec<Spanned<String>>,
    /// In a target: the audiences whose content it has.
    pub include: Vec<Spanned<String>>,
    /// The editions that `release` builds, each under the name of its directory. A target overrides any other key.
    #[schemars(with = "IndexMap<String, Option<Settings>>")]
    pub targets: IndexMap<Spanned<String>, Node>,
    /// The target that these settings are for.
    #[serde(skip)]
    pub target_name: Option<String>,
    /// The audiences, and which of them are included.
    #[serde(skip)]
    pub selected_audiences: Audiences,
    /// Whether the book has a deck or a handout, even if the target leaves them all out.
    #[serde(skip)]
    pub has_printables: bool,
    /// Whether `book.yaml` could not be read, so that these are the defaults.
    #[serde(skip)]
    pub is_invalid: bool,
}

/// How the findings with one code are treated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FindingLevel {
    /// Fails `check` and stops `build`.
    Error,
    /// Fails `check`.
    Warning,
    /// Is printed by `check`, which still succeeds.
    Note,
    /// Is not reported.
    Off,
}

impl Settings {
    /// The language of the text, parsed.
    pub fn language_id(&self) -> LanguageIdentifier {
        self.language().replace('_', "-").parse().unwrap_or(langid!("en"))
    }

    /// The locale of the text's language.
    pub fn load_locale(&self) -> Locale {
        Locale::from_tag(self.language.as_deref())
    }

    /// Returns a comparator for the book's language that ignores case and accents, and orders digits numerically.
    pub fn create_collator(&self) -> impl Fn(&str, &str) -> Ordering + Sync + use<> {
        let mut preferences = CollatorPreferences::from(&self.language_id());
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        let mut options = CollatorOptions::default();
        options.strength = Some(Strength::Primary);
        let collator = Collator::try_new(preferences, options).ok();
        move |a, b| collator.as_ref().map_or_else(|| a.cmp(b), |collator| collator.compare(a, b))
    }

    /// The language of the text, as a BCP 47 tag.
    pub fn language(&self) -> &str {
        self.language.as_deref().unwrap_or("en")
    }
}
