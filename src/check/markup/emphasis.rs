//! Delimiters of emphasis, code and strikethrough that were not paired.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::is_in_address;
use crate::check::defect::Defect;
use crate::check::printed_text::{OBJECT, PrintedText, Role};
use crate::source::FileId;

/// The maximum distance in the source between a star and the note that explains it.
const MAX_NOTE_DISTANCE: u32 = 8_000;
/// The same for a note that comes first.
const MAX_LEGEND_DISTANCE: u32 = 1_000;
/// The number of nearby stars after words from which they are a convention, explained elsewhere.
const MIN_CONVENTION_COUNT: usize = 3;

/// The side on which a run of delimiters touches text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flank {
    /// `*word`, at the start of a line.
    LineStart,
    /// `*word`
    Opening,
    /// `word*`
    Closing,
    /// `2*3`
    Inner,
    /// `2 * 3`
    Isolated,
}

/// Iterates over the maximal runs of the ASCII character `delimiter`.
pub(super) fn iter_runs(text: &str, delimiter: char) -> impl Iterator<Item = Range<usize>> {
    let starts =
        text.match_indices(delimiter).filter(move |(offset, _)| !text[..*offset].ends_with(delimiter));
    starts.map(move |(offset, _)| offset..text.len() - text[offset..].trim_start_matches(delimiter).len())
}

fn classify_flank(text: &str, run: &Range<usize>) -> Flank {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    let touches_left = before.ends_with(|c: char| !c.is_whitespace() && !"([“\"—".contains(c))
        || before.strip_suffix('"').is_some_and(|before| before.ends_with(|c: char| !c.is_whitespace()));
    let touches_right = after.starts_with(|c: char| !c.is_whitespace() && !".,;:!?)]”—".contains(c));
    match (touches_left, touches_right) {
        _ if before.is_empty() || before.ends_with('\n') => Flank::LineStart,
        (false, true) => Flank::Opening,
        (true, false) => Flank::Closing,
        (true, true) => Flank::Inner,
        (false, false) => Flank::Isolated,
    }
}

/// The stars that may be a footnote's marker or its note: their sorted offsets, by file, run length and flank.
pub(super) struct FootnoteStars(FxHashMap<(FileId, usize, bool), Vec<u32>>);

impl FootnoteStars {
    pub(super) fn collect(texts: &[PrintedText]) -> Self {
        let mut offsets: FxHashMap<_, Vec<u32>> = FxHashMap::default();
        for printed in texts {
            for run in iter_runs(&printed.text, '*') {
                let flank = classify_flank(&printed.text, &run);
                // A star on its own is being explained, as in "marked with *", or is a cell's value.
                let is_alone = printed.text.len() == run.len();
                let is_note = !is_alone && matches!(flank, Flank::LineStart | Flank::Isolated);
                if is_note || is_alone || flank == Flank::Closing {
                    let span = printed.span;
                    offsets.entry((span.file, run.len(), is_note)).or_default().push(span.start);
                }
            }
        }
        offsets.values_mut().for_each(|offsets| offsets.sort_unstable());
        Self(offsets)
    }

    /// Counts the notes, or else the markers, of `length` stars near `printed`. A note is usually after its marker.
    fn count_near(&self, printed: &PrintedText, length: usize, is_note: bool) -> usize {
        let span = printed.span;
        let (before, after) = if is_note {
            (MAX_LEGEND_DISTANCE, MAX_NOTE_DISTANCE)
        } else {
            (MAX_NOTE_DISTANCE, MAX_LEGEND_DISTANCE)
        };
        self.0.get(&(span.file, length, is_note)).map_or(0, |offsets| {
            offsets.partition_point(|&offset| offset <= span.start.saturating_add(after))
                - offsets.partition_point(|&offset| offset < span.start.saturating_sub(before))
        })
    }
}

/// Returns the runs of `*`, `_`, `` ` `` and `~~` in `printed` that were meant as markup.
pub(super) fn find_delimiters<'a>(
    printed: &'a PrintedText,
    footnotes: &'a FootnoteStars,
) -> impl Iterator<Item = Defect> + 'a {
    let text = &*printed.text;
    let has_words = text.contains(|c: char| c.is_alphanumeric() || OBJECT.contains(c));
    let last_star_start = iter_runs(text, '*').last().map(|run| run.start);
    let stars = iter_runs(text, '*')
        .filter(move |run| is_emphasis_star(printed, run, last_star_start == Some(run.start), footnotes));
    let underscores = iter_runs(text, '_').filter(|run| is_emphasis_underscore(text, run));
    let tildes = iter_runs(text, '~').filter(|run| run.len() == 2);
    let runs = stars.chain(underscores).chain(tildes).filter(move |_| has_words).chain(iter_runs(text, '`'));
    runs.filter(|run| !is_in_address(text, run.start)).map(|run| {
        let delimiter = &text[run.clone()];
        if delimiter.starts_with('`') {
            return Defect::new(run, "this backtick has no partner, so it is printed")
                .with_help("close the code span, or write `'` for an apostrophe");
        }
        Defect::new(run, format!("`{delimiter}` has no partner, so it is printed")).with_help(format!(
            "write `{delimiter}text{delimiter}`, with no space inside the delimiters, or put `\\` before it to print it"
        ))
    })
}

fn is_emphasis_star(
    printed: &PrintedText,
    run: &Range<usize>,
    is_last: bool,
    footnotes: &FootnoteStars,
) -> bool {
    let (text, length) = (&*printed.text, run.len());
    let (before, after) = (&text[..run.start], &text[run.end..]);
    let is_after_number = before.ends_with(|c: char| c.is_ascii_digit());
    match classify_flank(text, run) {
        _ if length > 4 => false,
        Flank::LineStart => {
            let marker_count = footnotes.count_near(printed, length, false);
            // A second run in a note's own text closes its emphasis.
            let is_note = marker_count > 0
                && (printed.context.role != Role::Cell || after.matches(' ').nth(2).is_some())
                && (is_last || length == 1 && !after.starts_with(char::is_uppercase));
            let is_symbol = after.starts_with(|c: char| c == ' ' || c.is_ascii_digit())
                && length == 1
                && printed.is_in_one_segment(run.start..run.end + 1);
            !is_note && !after.is_empty() && !is_symbol
        }
        Flank::Opening => length > 1 || !after.starts_with(|c: char| c.is_ascii_digit() || c == '/'),
        Flank::Closing if before.ends_with(':') => true,
        Flank::Closing => {
            // `*word**` leaves its star directly after the emphasis.
            let follows_style = !printed.is_in_one_segment(run.start - 1..run.end);
            let is_marker = footnotes.count_near(printed, length, true) > 0
                || length == 1
                    && footnotes.count_near(printed, length, false) >= MIN_CONVENTION_COUNT
                    && !follows_style
                || length == 1 && matches!(printed.context.role, Role::Cell | Role::Title) && !follows_style
                || is_after_number && !follows_style
                || before.ends_with(['%', '+']);
            !is_marker
        }
        Flank::Inner if length == 1 => before.ends_with([':', '.']) && after.starts_with(char::is_alphabetic),
        Flank::Inner => {
            !(is_after_number
                || before.ends_with(char::is_alphabetic) && after.starts_with(char::is_lowercase) && is_last)
        }
        Flank::Isolated => {
            // `a ** bad outcome**` has a space inside its delimiters.
            let closes_later = iter_runs(after, '*').next().is_some_and(|next| {
                next.len() == length && after[..next.start].ends_with(char::is_alphabetic)
            });
            let is_explained =
                ["(", "marked ", "with ", "by ", " a "].iter().any(|cue| before.ends_with(cue))
                    && !closes_later;
            length > 1 && (!is_last || after.is_empty()) && !is_explained
        }
    }
}

/// Longer runs, and those that touch no word, are blanks to fill in.
fn is_emphasis_underscore(text: &str, run: &Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    let starts_word = after.trim_start_matches(['*', '"', '“', '(']).starts_with(char::is_alphabetic);
    let ends_word = before.ends_with(|c: char| c.is_alphabetic() || ".,!?\"”)*".contains(c))
        || run.len() == 1 && before.ends_with(':');
    run.len() <= 2
        && match classify_flank(text, run) {
            Flank::LineStart | Flank::Opening => starts_word,
            Flank::Closing => ends_word,
            Flank::Inner => starts_word && before.ends_with([':', '.', '*']),
            Flank::Isolated => false,
        }
}
