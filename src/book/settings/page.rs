//! The `page` key.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::Spanned;
use crate::locale::{Locale, PrintMessages};
use crate::style::Pt;

/// The printed page.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PageSettings {
    /// The trimmed page: `letter` (the default), `a4`, `a5`, `half-letter`, `6x9`, or a width and a
    /// height such as `170mm x 240mm`.
    pub size: Paper,
    /// Whether the shorter or the longer side of `size` is the width. The default is the order in `size`.
    pub orientation: Option<PageOrientation>,
    /// 1, 2 or 3. The default is 2 on a page at least 7 inches wide, else 1.
    pub columns: Option<ColumnCount>,
    /// The font size of body text, from 5pt to 36pt. The default is 10pt.
    pub font_size: FontSize,
    /// The page margins. Omitted margins are derived from the page size.
    pub margins: Spanned<Margins>,
    /// What the PDF is for.
    pub edition: Edition,
    /// How far colour extends past the trim in the `print` edition. The default is 0.125in. A `printer` has its own.
    pub bleed: Option<Pt>,
    /// Whether running text is justified. The default is `true`.
    pub justify: Option<bool>,
    /// Whether the book has a cover. The default is `true`.
    pub cover: Option<bool>,
    /// Whether the title is printed over `theme.cover`. Set `false` if the image has its own lettering.
    pub cover_title: Option<bool>,
    /// The number of heading levels in the table of contents; 0 for none. The default depends on the book.
    pub contents: Option<u8>,
    /// Whether the book ends with an index of its entries and terms. The default is `true`.
    pub index: Option<bool>,
    /// Overrides for the labels that Rulesmith prints. Omitted labels follow the book's language.
    pub words: PageWords,
}

impl PageSettings {
    /// Returns `size` in the configured `orientation`.
    pub fn get_oriented_size(&self) -> Paper {
        let (short_side, long_side) =
            (self.size.width.min(self.size.height), self.size.width.max(self.size.height));
        match self.orientation {
            Some(PageOrientation::Portrait) => Paper { width: short_side, height: long_side },
            Some(PageOrientation::Landscape) => Paper { width: long_side, height: short_side },
            None => self.size,
        }
    }
}

/// Which side of the paper is the width of the page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PageOrientation {
    /// The shorter side.
    Portrait,
    /// The longer side.
    Landscape,
}

/// The space around the text. Inner and outer change sides from one page to the next.
#[derive(Debug, Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Margins {
    /// The top margin, which contains the running head.
    pub top: Option<Pt>,
    /// The bottom margin, which contains the page number.
    pub bottom: Option<Pt>,
    /// Beside the spine.
    pub inner: Option<Pt>,
    /// Opposite the spine.
    pub outer: Option<Pt>,
}

/// What a PDF is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Edition {
    /// Full colour, for reading on a screen.
    #[default]
    Screen,
    /// No areas of colour, for a home printer.
    InkSaving,
    /// Full colour with bleed, for a print shop.
    Print,
    /// Ink-saving pages, two to a side, in the order for folding and stapling.
    Booklet,
}

/// The words that Rulesmith itself prints in the book.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PageWords {
    /// The heading of the contents.
    pub contents: Option<String>,
    /// The heading of the index.
    pub index: Option<String>,
    /// The prefix of the number in a page reference, such as `p.`.
    pub page: Option<String>,
    /// The mark on every page of a draft.
    pub draft: Option<String>,
    /// The label above the continuation of a table or a box, such as `{title} (continued)`.
    pub continued: Option<String>,
}

impl PageWords {
    /// The words of `locale`, with these overrides applied.
    pub fn resolve_words(&self, locale: Locale) -> PrintMessages {
        let defaults = locale.load_print_messages();
        PrintMessages {
            contents: self.contents.as_ref().unwrap_or(&defaults.contents).clone(),
            index: self.index.as_ref().unwrap_or(&defaults.index).clone(),
            page: self.page.as_ref().unwrap_or(&defaults.page).clone(),
            draft: self.draft.as_ref().unwrap_or(&defaults.draft).clone(),
            continued: self.continued.as_ref().unwrap_or(&defaults.continued).clone(),
        }
    }
}

/// How many columns of text a page has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "u32")]
pub struct ColumnCount(pub usize);

impl TryFrom<u32> for ColumnCount {
    type Error = String;

    fn try_from(count: u32) -> Result<Self, String> {
        match count {
            1..=3 => Ok(Self(count as usize)),
            _ => Err(format!("`columns` must be 1, 2 or 3, found {count}")),
        }
    }
}

/// The size of running text.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FontSize(pub Pt);

impl Default for FontSize {
    fn default() -> Self {
        Self(Pt(10.0))
    }
}

impl TryFrom<String> for FontSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let size = text.trim().parse().map(Pt).or_else(|_| text.parse())?;
        if (5.0..=36.0).contains(&size.0) {
            Ok(Self(size))
        } else {
            Err(format!("a font size must be from 5pt to 36pt, found {text}"))
        }
    }
}

/// A size of paper: a name, or a width and a height such as `170mm x 240mm`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Paper {
    /// The horizontal dimension.
    pub width: Pt,
    /// The vertical dimension.
    pub height: Pt,
}

const PAPER_SIZES: &[(&str, Paper)] = &[
    ("letter", Paper::inches(8.5, 11.0)),
    ("half-letter", Paper::inches(5.5, 8.5)),
    ("digest", Paper::inches(5.5, 8.5)),
    ("legal", Paper::inches(8.5, 14.0)),
    ("tabloid", Paper::inches(11.0, 17.0)),
    ("6x9", Paper::inches(6.0, 9.0)),
    ("a3", Paper::mm(297.0, 420.0)),
    ("a4", Paper::mm(210.0, 297.0)),
    ("a5", Paper::mm(148.0, 210.0)),
    ("a6", Paper::mm(105.0, 148.0)),
    ("b5", Paper::mm(176.0, 250.0)),
];

impl Paper {
    /// A size given in inches.
    pub const fn inches(width: f32, height: f32) -> Self {
        Self { width: Pt::inches(width), height: Pt::inches(height) }
    }

    /// A size given in millimetres.
    pub const fn mm(width: f32, height: f32) -> Self {
        Self { width: Pt::mm(width), height: Pt::mm(height) }
    }

    /// Parses `170mm x 240mm`, or `170 x 240 mm` with a shared unit.
    pub fn from_lengths(text: &str) -> Option<Self> {
        let (width, height) = text.split_once(['x', 'X', '×'])?;
        let unit = height.trim_start_matches(|c: char| !c.is_alphabetic() && c != '"');
        let width = width.parse().or_else(|_| format!("{width}{unit}").parse()).ok()?;
        Some(Self { width, height: height.parse().ok()? })
    }
}

impl Default for Paper {
    fn default() -> Self {
        PAPER_SIZES[0].1
    }
}

impl TryFrom<String> for Paper {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let normalize_size_name =
            |name: &str| name.to_lowercase().replace([' ', '-', '_'], "").replace('×', "x");
        let normalized = normalize_size_name(&text);
        let named_size = PAPER_SIZES
            .iter()
            .find(|(name, _)| normalize_size_name(name) == normalized.trim_start_matches("us"));
        let Some(paper) = named_size.map(|(_, paper)| *paper).or_else(|| Self::from_lengths(&text)) else {
            let names: Vec<_> = PAPER_SIZES.iter().map(|(name, _)| *name).collect();
            return Err(format!(
                "unknown paper size `{text}`; expected one of {}, or two lengths such as 170mm x 240mm",
                names.join(", ")
            ));
        };
        let allowed_range = Pt::inches(2.0)..=Pt::inches(50.0);
        if allowed_range.contains(&paper.width) && allowed_range.contains(&paper.height) {
            Ok(paper)
        } else {
            Err(format!("each side of a page must be from 2in to 50in, found `{text}`"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_paper_size_names_and_dimensions() {
        let parse_paper = |text: &str| Paper::try_from(text.to_owned());
        assert_eq!(parse_paper("US Letter"), Ok(Paper::inches(8.5, 11.0)));
        assert_eq!(parse_paper("6 × 9"), Ok(Paper::inches(6.0, 9.0)));
        assert_eq!(parse_paper("170 x 240 mm"), Ok(Paper::mm(170.0, 240.0)));
        assert_eq!(parse_paper("7in x 10in"), Ok(Paper::inches(7.0, 10.0)));
        assert!(parse_paper("a44").is_err() && parse_paper("1mm x 1mm").is_err());
    }
}
