//! The parsers that convert Markdown and HTML to the document tree.

mod attribute_list;
mod audiences;
mod builder;
mod code;
mod comments;
mod dialects;
mod endnotes;
mod front_matter;
mod hidden;
mod html;
mod inline_text;
mod markdown;
mod marks;
mod parser;
mod preprocess;
mod style_attributes;
mod table;
#[cfg(test)]
mod tests;

pub use audiences::{Access, Audiences, RestrictedText, TextSyntax, UNKNOWN_AUDIENCE};
pub use dialects::{BrewSyntax, DialectContext, EmbedKind, ProjectTool, format_field};
pub use front_matter::{FrontMatter, PublicationStatus};
pub use hidden::extract_visible_text;
pub use html::parse_template_output;
pub use markdown::{parse_chapter, parse_inlines, parse_markdown};
pub use table::{RAGGED_ROW, check_table_size};

use hidden::remove_hidden_text;

use crate::document::Block;
use crate::finding::{Code, Severity, Waiver};
use crate::source::Span;

/// The class of a heading that was the title on a manuscript's cover, and so is the title of its book.
pub const COVER_TITLE_CLASS: &str = "cover-header";

/// The result of parsing one text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// The content.
    pub blocks: Vec<Block>,
    /// The footnotes, in the order of their first references.
    pub footnotes: Vec<Vec<Block>>,
    /// The waivers written in comments.
    pub waivers: Vec<Waiver>,
    /// The wiki links in `blocks` that stand for content of other files, each by the start of its span.
    pub embeds: Vec<(Span, EmbedKind)>,
    /// The syntax that identifies the text as a brew.
    pub brew_syntax: Option<BrewSyntax>,
}

/// Invalid Markdown or HTML.
pub static BAD_MARKUP: Code = Code {
    name: "bad-markup",
    severity: Severity::Error,
    explanation: "Markdown or HTML is invalid: a waiver has no reason, a template has an invalid colour or length, a `%%` in the middle of a line has its partner in a later paragraph, \
        elements are nested too deep, a table is too large, or a note embeds itself.\n\n\
        A waiver is written `<!-- waive roll-gap: 7 is left for the players to fill in -->`. Deep nesting \
        nearly always comes from a tag that is opened many times and never closed.",
};

/// Markup has no effect.
pub static IGNORED_MARKUP: Code = Code {
    name: "ignored-markup",
    severity: Severity::Warning,
    explanation: "Markup has no effect: CSS in a template's `style`, a size that a table cell does not \
        support, a misspelled element or attribute, or an invalid value in `{…}` after an image.\n\n\
        Use the attributes `color`, `size`, `align`, `width` and `height`, with a length such as `40mm` on a cell.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&BAD_MARKUP, &IGNORED_MARKUP, &RAGGED_ROW, &UNKNOWN_AUDIENCE];
