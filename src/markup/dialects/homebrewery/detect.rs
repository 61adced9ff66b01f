//! Detects a brew from syntax that no other tool uses.

use std::cell::LazyCell;

use super::super::rewriter::{LineGroup, group_lines};
use super::attributes::CurlyAttributes;
use super::icons::parse_icon_code;
use super::{MAX_LOOKAHEAD_BYTES, limit_lookahead};
use crate::markup::front_matter::find_brew_metadata;
use crate::markup::preprocess::MarkdownLine;

/// The renderer that a brew was written for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::markup) enum Renderer {
    /// Homebrewery's current renderer.
    V3,
    /// Homebrewery's first renderer, and GM Binder, which derives from it.
    Legacy,
}

/// The most specific brew syntax that a text has. The greatest among a book's files applies to the book.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum BrewSyntax {
    /// Only syntax that both renderers have.
    Shared,
    /// Syntax of the legacy renderer or of GM Binder.
    Legacy,
    /// Syntax of Homebrewery V3.
    V3,
}

/// The classes that identify a brew in `{{…}}` on one line.
const V3_CLASSES: [&str; 12] = [
    "pageNumber",
    "footnote",
    "frontCover",
    "insideCover",
    "partCover",
    "backCover",
    "watermark",
    "fa",
    "fas",
    "far",
    "fab",
    "pen",
];

/// The starts of the `class` values that identify a brew on a `<div>`.
const LEGACY_CLASSES: [&str; 5] = ["classTable", "spellList", "pageNumber", "cover-header", "partpage"];

/// Text that distinguishes a brew with only `\pagebreak` from a manuscript for Pandoc.
const LAYOUT_HINTS: [&str; 8] = [
    ".phb",
    ".gmb",
    "gmbinder.com",
    "'footnote'>",
    "\"footnote\">",
    "'descriptive'>",
    "\"descriptive\">",
    "position:absolute",
];

/// Text that is brew syntax only in a book whose other files are brews.
const AMBIGUOUS_MARKERS: [&str; 10] =
    ["{{", "::", "\n:", "\n-: ", "\\pagebreak", "<div", "<img", "___", "^", "$["];

/// The number of `$[name]` whose definition is searched for. Each search reads the whole text.
const MAX_VARIABLE_SEARCHES: usize = 8;

/// Syntax that suggests a brew.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Marker<'a> {
    /// It exists in only this renderer.
    Exclusive(Renderer),
    /// `\page`, which both renderers have.
    Page,
    /// `\columnbreak`, which LaTeX has too.
    ColumnBreak,
    /// `\pagebreak`, which Pandoc's manuscripts have too.
    PageBreak,
    /// `{{` and its attributes, alone on a line.
    BlockStart,
    /// `}}` alone on a line.
    BlockEnd,
    /// `$[name]`.
    Variable(&'a str),
}

/// Returns the renderer of `text`, which has `own_syntax`, in a book whose files have `book_syntax`.
pub(in crate::markup) fn select_renderer(
    text: &str,
    own_syntax: Option<BrewSyntax>,
    book_syntax: Option<BrewSyntax>,
) -> Option<Renderer> {
    let has_ambiguous_syntax = |_: &BrewSyntax| {
        let is_unspaced_heading = |line: &str| {
            line.starts_with("##") && line.trim_start_matches('#').starts_with(char::is_alphabetic)
        };
        AMBIGUOUS_MARKERS.iter().any(|marker| text.contains(marker)) || text.lines().any(is_unspaced_heading)
    };
    let syntax = match own_syntax {
        None => book_syntax.filter(has_ambiguous_syntax)?,
        Some(BrewSyntax::Shared) => book_syntax.unwrap_or(BrewSyntax::Shared),
        Some(syntax) => syntax,
    };
    Some(if syntax == BrewSyntax::Legacy { Renderer::Legacy } else { Renderer::V3 })
}

/// Returns `None` if nothing in `text` identifies a brew.
pub(in crate::markup) fn detect_brew_syntax(text: &str) -> Option<BrewSyntax> {
    if let Some(metadata) = find_brew_metadata(text) {
        let is_legacy = |line: &str| line.starts_with("renderer:") && line.contains("legacy");
        return Some(if text[metadata].lines().any(is_legacy) { BrewSyntax::Legacy } else { BrewSyntax::V3 });
    }
    find_markers(text).next()?;
    let is_latex = LazyCell::new(|| text.contains("\\begin{"));
    let has_brew_layout = LazyCell::new(|| {
        let links_to_page = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
        LAYOUT_HINTS.iter().any(|hint| text.contains(hint)) || text.split("](#p").skip(1).any(links_to_page)
    });
    let (mut syntax, mut has_block_start, mut search_count) = (None, false, 0);
    for marker in list_markers_outside_code(text) {
        match marker {
            Marker::Exclusive(Renderer::V3) => return Some(BrewSyntax::V3),
            Marker::BlockEnd if has_block_start => return Some(BrewSyntax::V3),
            Marker::BlockStart => has_block_start = true,
            Marker::Variable(name) if search_count < MAX_VARIABLE_SEARCHES => {
                search_count += 1;
                if text.contains(&format!("[{name}]:")) || text.contains(&format!("$[{name}](")) {
                    return Some(BrewSyntax::V3);
                }
            }
            Marker::Exclusive(Renderer::Legacy) => syntax = Some(BrewSyntax::Legacy),
            Marker::ColumnBreak if !*is_latex => syntax = Some(BrewSyntax::Legacy),
            Marker::PageBreak if !*is_latex && *has_brew_layout => syntax = Some(BrewSyntax::Legacy),
            Marker::Page => syntax = syntax.or(Some(BrewSyntax::Shared)),
            _ => {}
        }
    }
    syntax
}

fn list_markers_outside_code(text: &str) -> Vec<Marker<'_>> {
    let lines = MarkdownLine::split(text, 0);
    let mut markers: Vec<_> = find_markers(text).collect();
    markers.sort_by_key(|(offset, _)| *offset);
    let (mut markers, mut result) = (markers.into_iter().peekable(), Vec::new());
    for group in group_lines(text, &lines) {
        let LineGroup::Text(index) = group else { continue };
        let (line, mut backtick_count) = (&lines[index], 0);
        let mut counted_until = line.start;
        while let Some((offset, marker)) = markers.next_if(|(offset, _)| *offset < line.end()) {
            if offset >= line.start {
                backtick_count += text[counted_until..offset].matches('`').count();
                counted_until = offset;
                result.extend((backtick_count % 2 == 0).then_some(marker));
            }
        }
    }
    result
}

/// Finds the markers and their offsets, in no particular order. This is all that a plain text costs.
fn find_markers(text: &str) -> impl Iterator<Item = (usize, Marker<'_>)> {
    let bytes = text.as_bytes();
    memchr::memchr3_iter(b'\\', b'{', b'_', bytes)
        .chain(memchr::memchr3_iter(b'}', b'$', b'<', bytes))
        .filter_map(|offset| Some((offset, parse_marker(&text[..offset], &text[offset..])?)))
}

/// Returns the marker that starts `text`, which follows `before`.
fn parse_marker<'a>(before: &str, text: &'a str) -> Option<Marker<'a>> {
    let starts_line = || before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n');
    let ends_line =
        |rest: &str| rest.trim_start_matches([' ', '\t', '\r']).chars().next().is_none_or(|c| c == '\n');
    match text.as_bytes() {
        [b'\\', b'p' | b'c', ..] if starts_line() => {
            let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
            match &*text[1..text.len() - rest.len()].to_ascii_lowercase() {
                "page" if rest.trim_start_matches(' ').starts_with('{') => {
                    Some(Marker::Exclusive(Renderer::V3))
                }
                _ if !ends_line(rest) => None,
                "page" => Some(Marker::Page),
                "column" => Some(Marker::Exclusive(Renderer::V3)),
                "pagebreaknum" => Some(Marker::Exclusive(Renderer::Legacy)),
                "pagebreak" => Some(Marker::PageBreak),
                "columnbreak" => Some(Marker::ColumnBreak),
                _ => None,
            }
        }
        // After `=`, the braces are JSX.
        [b'{', b'{', ..] if !before.ends_with(['=', '{']) => {
            let (attributes, rest) = CurlyAttributes::parse(&text[2..], false);
            if attributes.has_css()
                || attributes.classes.first().is_some_and(|class| V3_CLASSES.contains(class))
            {
                return Some(Marker::Exclusive(Renderer::V3));
            }
            let (_, spaced_rest) = CurlyAttributes::parse(&text[2..], true);
            (starts_line() && (ends_line(rest) || ends_line(spaced_rest))).then_some(Marker::BlockStart)
        }
        [b'{', ..] if before.trim_end_matches(' ').ends_with(')') => {
            let (attributes, rest) = CurlyAttributes::parse(&text[1..], false);
            let opener = before.bytes().rev().take(MAX_LOOKAHEAD_BYTES).position(|byte| byte == b'(')?;
            let follows_link = before[..before.len() - opener].ends_with("](");
            (follows_link && attributes.has_css() && rest.starts_with('}'))
                .then_some(Marker::Exclusive(Renderer::V3))
        }
        [b'}', b'}', ..] if starts_line() && ends_line(&text[2..]) => Some(Marker::BlockEnd),
        [b'_', b'_', b'_', b'\r' | b'\n' | b' ', ..] if starts_line() => {
            let mut quoted_lines =
                limit_lookahead(text).lines().skip(1).map_while(|line| line.strip_prefix('>'));
            let is_stat_block = quoted_lines.next()?.trim_start().starts_with("##")
                && quoted_lines.any(|line| line.trim() == "___");
            is_stat_block.then_some(Marker::Exclusive(Renderer::Legacy))
        }
        [b'_', ..] => {
            let prefix_length = before.bytes().rev().take(":fas".len()).position(|byte| byte == b':')? + 1;
            parse_icon_code(&before[before.len() - prefix_length..], text)?;
            Some(Marker::Exclusive(Renderer::V3))
        }
        [b'$', b'[', ..] => {
            let (label, _) = limit_lookahead(&text[2..]).split_once(']')?;
            let name = label.rsplit('(').next()?.split(['+', '*', '/', '-', '^', ')']).next()?.trim();
            (name.starts_with(char::is_alphabetic) && !label.contains(',')).then_some(Marker::Variable(name))
        }
        [b'<', b'd', ..] => {
            let classes = text.strip_prefix("<div class=")?.trim_start_matches(['"', '\'']);
            let is_legacy = LEGACY_CLASSES.iter().any(|class| classes.starts_with(class));
            is_legacy.then_some(Marker::Exclusive(Renderer::Legacy))
        }
        _ => None,
    }
}
