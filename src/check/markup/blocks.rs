//! Markers of headings, list items, tables and fences that did not start a block.

use std::ops::Range;

use super::emphasis::iter_runs;
use crate::check::defect::Defect;
use crate::check::printed_text::{PrintedText, Role};
use crate::document::{Block, BlockKind};
use crate::finding::{Finding, UNPARSED_MARKUP};
use crate::source::{Sources, Span};

/// Whether `text` may start with a list marker that lacks its space, or with a damaged rule.
pub(super) fn may_start_with_marker(text: &str) -> bool {
    measure_unspaced_marker(text).is_some() || text.starts_with(['-', '='])
}

/// Returns the length of the list marker in `-Rope` or `1.Rope`.
fn measure_unspaced_marker(text: &str) -> Option<usize> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let content = match text.len() - after_digits.len() {
        0 => text.strip_prefix('-')?,
        1 | 2 => after_digits.strip_prefix('.')?,
        _ => return None,
    };
    let mut letters = content.chars();
    // `-STR` is a penalty, and `-STR: strength` is an item.
    let is_label = || content.trim_start_matches(char::is_uppercase).starts_with(':');
    (letters.next()?.is_uppercase() && (letters.next()?.is_lowercase() || is_label()))
        .then_some(text.len() - content.len())
}

/// Returns the block markers that `printed` contains.
pub(super) fn find_block_markers<'a>(printed: &'a PrintedText) -> impl Iterator<Item = Defect> + 'a {
    let hashes = iter_runs(&printed.text, '#').filter_map(|run| check_hashes(printed, run));
    hashes.chain(find_table_row(printed)).chain(find_list_marker(printed))
}

/// Reports each code fence of `blocks` that is never closed, and each paragraph that a rule turned into a heading.
pub(super) fn check_block_sources(blocks: &[Block], sources: &Sources) -> Vec<Finding> {
    /// The length from which a heading that ends with a full stop is a paragraph.
    const MIN_PARAGRAPH_BYTES: usize = 60;
    let check_block = |block: &Block| {
        let is_long = block.span.range().len() >= MIN_PARAGRAPH_BYTES;
        if !matches!(block.kind, BlockKind::Code(_) | BlockKind::Heading(_)) || !is_long {
            return None;
        }
        let file = sources.get_file(block.span)?;
        let source = file.text.get(block.span.range())?.trim_end();
        let (content, last_line) = source.rsplit_once('\n')?;
        let start = block.span.start as usize;
        if let BlockKind::Code(_) = block.kind {
            let is_unclosed =
                source.starts_with("```") && !last_line.contains("```") && content.contains("\n#");
            return is_unclosed.then(|| {
                let message = "this code fence is never closed, so the rest of the file is printed as code";
                UNPARSED_MARKUP
                    .create_finding(Span::new(file.id, start..start + 3), message)
                    .with_help("end the code with a line of three backticks")
            });
        }
        (last_line.starts_with("---") && content.trim_end().ends_with('.')).then(|| {
            let span = Span::new(file.id, start + content.len() + 1..start + source.len());
            UNPARSED_MARKUP
                .create_finding(span, "this rule turns the paragraph above it into a heading")
                .with_help("put a blank line before it")
        })
    };
    blocks.iter().filter_map(check_block).collect()
}

fn check_hashes(printed: &PrintedText, run: Range<usize>) -> Option<Defect> {
    let (text, role) = (&*printed.text, printed.context.role);
    let (before, hashes, after) = (&text[..run.start], &text[run.clone()], &text[run.end..]);
    let is_single = hashes.len() == 1;
    if role == Role::Title {
        // A title may be about a number, as in "# of players" and "Room #".
        let is_extra = !is_single || before.is_empty() && after.trim_start().starts_with(char::is_uppercase);
        return (is_extra && hashes != text).then(|| {
            Defect::new(run, format!("`{hashes}` is printed as part of this heading"))
                .with_help("start a heading with one run of `#` and a space, on a line of its own")
        });
    }
    if after.starts_with(char::is_alphabetic) && role != Role::Cell && printed.starts_source_line(run.start) {
        // One `#` also starts a tag (`#undead`) and abbreviates "number" (`#AT 2`, `#Appearing: 1d6`).
        let first_word = after.split(' ').next().unwrap_or_default();
        let is_title = first_word.starts_with(char::is_uppercase)
            && first_word.contains(char::is_lowercase)
            && !first_word.contains([':', '/'])
            && !after[first_word.len()..].trim_start().starts_with(|c: char| c == '#' || c.is_ascii_digit());
        let defect = Defect::new(run, format!("`{hashes}` is printed, because no space follows it"));
        return match hashes.len() {
            1 => is_title.then(|| defect.with_help("write `# ` to start a heading")),
            2..=6 => Some(defect.with_fix(format!("{hashes} "))),
            _ => Some(defect.with_help("a heading starts with at most six `#` and a space")),
        };
    }
    // In a cell or before a unit, hashes are a blank for digits.
    let is_heading = !is_single && after.trim_start_matches([' ', '\u{a0}']).starts_with(char::is_uppercase)
        || !is_single && before.is_empty() && role != Role::Cell && after.starts_with(char::is_alphanumeric)
        || before.is_empty() && after.starts_with('\u{a0}');
    is_heading.then(|| {
        Defect::new(run, format!("`{hashes}` does not start a heading here, so it is printed"))
            .with_help("start a heading with one to six `#` and an ordinary space, on a line of its own")
    })
}

fn find_table_row(printed: &PrintedText) -> Option<Defect> {
    let text = &*printed.text;
    let offset = text.find('|')?;
    let is_delimiter_row =
        ["|--", "| --", "|:-", "| :-", "--|", "-- |"].iter().any(|part| text.contains(part));
    let has_outer_pipe = printed.context.role != Role::Cell && (offset == 0 || text.ends_with('|'));
    // `|x|` is an absolute value.
    let is_absolute_value = text.matches('|').count() == 2 && !text.contains("| ") && !text.contains(" |");
    (is_delimiter_row || has_outer_pipe && !is_absolute_value).then(|| {
        Defect::new(offset..offset + 1, "this row is not part of a table, so its `|` is printed").with_help(
            "a table is a header row, a row such as `|---|---|` and its other rows, with no blank line between them",
        )
    })
}

fn find_list_marker(printed: &PrintedText) -> Option<Defect> {
    let text = &*printed.text;
    if !matches!(printed.context.role, Role::Paragraph | Role::Item) {
        return None;
    }
    if text == "--" || text.len() > 2 && text.bytes().all(|byte| byte == b'=') {
        let defect = Defect::new(0..text.len(), format!("`{text}` is printed as text"));
        return Some(defect.with_help("write `---` for a rule, or `# Title` for a heading"));
    }
    // Without its space, a later item continues the previous one.
    let later_offsets = text.match_indices(" -").map(|(offset, _)| offset + 1);
    let (offset, length) = std::iter::once(0).chain(later_offsets).find_map(|offset| {
        let length = measure_unspaced_marker(&text[offset..])?;
        printed.starts_source_line(offset).then_some((offset, length))
    })?;
    let (marker, content) = text[offset..].split_at(length);
    // A single line after a dash attributes a quotation.
    let is_attribution = marker == "-"
        && printed.context.role == Role::Paragraph
        && !content.contains(" -")
        && !content.ends_with('.');
    (!is_attribution).then(|| {
        Defect::new(
            offset..offset + length,
            format!("`{marker}` does not start a list item, because no space follows it"),
        )
        .with_help(format!("write `{marker} `"))
    })
}
