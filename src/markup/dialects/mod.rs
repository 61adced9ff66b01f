//! The Markdown dialects of other tools.
//!
//! A dialect is lowered to Rulesmith's own Markdown and HTML by edits that keep each byte's source span. This happens
//! after comments are removed and before preprocessing, and only in a text in which the dialect is detected, so its
//! syntax means nothing in any other text.

mod annotations;
mod block_writer;
mod components;
mod critic_markup;
mod delimited;
mod docsify;
mod fields;
pub(super) mod homebrewery;
mod lettered_lists;
mod mkdocs;
mod obsidian;
mod pandoc;
mod rewriter;
mod scanned_text;
mod table_spans;

use std::borrow::Cow;

pub use annotations::EmbedKind;
pub(super) use annotations::{Annotation, apply_annotations};
pub use fields::format_field;
pub use homebrewery::BrewSyntax;
use rewriter::Rewriter;

use crate::finding::Finding;
use crate::source::{MappedText, Span};

/// The dialects, in the order in which they are lowered. Each reads the output of the previous one.
static DIALECTS: &[Dialect] = &[
    components::mdx::LAYOUT,
    components::mdx::DIALECT,
    components::shortcodes::LAYOUT,
    components::shortcodes::DIALECT,
    docsify::DIALECT,
    mkdocs::BOXES,
    mkdocs::EXTENSIONS,
    critic_markup::DIALECT,
    pandoc::grid_tables::DIALECT,
    pandoc::simple_tables::DIALECT,
    pandoc::blocks::DIALECT,
    obsidian::columns::DIALECT,
    obsidian::statblock::DIALECT,
    obsidian::dataview::DIALECT,
    obsidian::DIALECT,
    obsidian::tables::DIALECT,
    pandoc::math::DIALECT,
    pandoc::latex::DIALECT,
    pandoc::footnotes::DIALECT,
    pandoc::definitions::DIALECT,
    pandoc::attributes::DIALECT,
    pandoc::inlines::DIALECT,
    mkdocs::INLINES,
    lettered_lists::DIALECT,
];

/// What is known about a text, apart from its content.
#[derive(Debug, Clone, Copy, Default)]
pub struct DialectContext<'a> {
    /// The path of the file in the book. Empty for a field of an entry.
    pub path: &'a str,
    /// The tool whose settings file the book has.
    pub project_tool: Option<ProjectTool>,
    /// The syntax of the book's files, if the book is a brew.
    pub brew_syntax: Option<BrewSyntax>,
}

/// A tool whose settings file enables its syntax in every chapter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProjectTool {
    /// `_quarto.yml`.
    Quarto,
    /// `mkdocs.yml`.
    MkDocs,
}

impl DialectContext<'_> {
    fn has_extension(&self, extension: &str) -> bool {
        self.path.rsplit_once('.').is_some_and(|(_, actual)| actual.eq_ignore_ascii_case(extension))
    }

    /// Whether the text is Pandoc's Markdown, in which some plain text, such as `2^10^`, is markup.
    fn is_pandoc(&self) -> bool {
        self.project_tool == Some(ProjectTool::Quarto) || self.has_extension("qmd")
    }
}

/// The syntax of one tool.
struct Dialect {
    /// Whether a text, without its front matter, uses the dialect. It runs on every text, so it must not allocate or
    /// split lines before a substring search has found a marker.
    detect: fn(&str, &DialectContext) -> bool,
    /// Records the edits that lower the dialect.
    lower: fn(&mut Rewriter, &DialectContext),
}

/// Lowers each dialect that `source_text` uses after the offset `start`. The text before `start` is unchanged.
pub(super) fn lower_dialects<'a>(
    mut source_text: Cow<'a, MappedText<'a>>,
    start: usize,
    context: &DialectContext,
    annotations: &mut Vec<(Span, Annotation)>,
    findings: &mut Vec<Finding>,
) -> Cow<'a, MappedText<'a>> {
    for dialect in DIALECTS {
        if (dialect.detect)(&source_text.text()[start..], context) {
            let mut rewriter = Rewriter::new(&source_text, start);
            (dialect.lower)(&mut rewriter, context);
            annotations.append(&mut rewriter.annotations);
            if let Some(lowered_text) = rewriter.finish(findings) {
                source_text = Cow::Owned(lowered_text);
            }
        }
    }
    source_text
}
