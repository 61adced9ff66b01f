//! Brackets and quotation marks without a partner.

use super::manuscript::Manuscript;
use super::punctuation::{PUNCTUATION, has_code};
use crate::check::defect::Defect;
use crate::finding::Finding;

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('（', '）')];
/// Languages disagree on which of these opens a quotation, so any two are a pair.
const QUOTES: [char; 6] = ['"', '“', '”', '„', '«', '»'];

/// The offset of an unpaired mark, and whether it opens.
type UnpairedMark = (usize, bool);

pub(super) fn check_paired_marks(manuscript: &Manuscript) -> Vec<Finding> {
    manuscript.check_texts(&PUNCTUATION, |index, defects| {
        let text = &*manuscript.texts[index].text;
        if !text.contains(|c| "()[]{}（）".contains(c) || QUOTES.contains(&c)) || has_code(text) {
            return;
        }
        // A pair may enclose several paragraphs, items or cells.
        let iter_neighbors = |is_opening: bool| {
            let indexes = (1..=3).filter_map(move |distance| {
                if is_opening { Some(index + distance) } else { index.checked_sub(distance) }
            });
            indexes.filter_map(|index| manuscript.texts.get(index)).map(|neighbor| &*neighbor.text)
        };
        let find_isolated = |find_mark: &dyn Fn(&str) -> Option<UnpairedMark>| {
            let (offset, is_opening) = find_mark(text)?;
            let has_partner = iter_neighbors(is_opening).any(|neighbor| {
                find_mark(neighbor).is_some_and(|(_, other_is_opening)| other_is_opening != is_opening)
            });
            (!has_partner).then_some((offset, is_opening))
        };
        let bracket =
            BRACKETS.iter().find_map(|&pair| find_isolated(&|text| find_unpaired_bracket(text, pair)));
        // Each paragraph of a long quotation opens it again.
        let is_continued = |&(offset, _): &UnpairedMark| {
            offset == 0 && iter_neighbors(true).next().is_some_and(|next| next.starts_with(QUOTES))
        };
        let quote = find_isolated(&find_unpaired_quote).filter(|mark| !is_continued(mark));
        defects.extend([bracket, quote].into_iter().flatten().filter_map(|(offset, is_opening)| {
            let mark = text[offset..].chars().next()?;
            let problem = if is_opening { "is never closed" } else { "was never opened" };
            Some(
                Defect::new(offset..offset + mark.len_utf8(), format!("`{mark}` {problem}"))
                    .with_help("add its partner, or delete it"),
            )
        }));
    })
}

fn find_unpaired_bracket(text: &str, (opening, closing): (char, char)) -> Option<UnpairedMark> {
    let mut open_offsets = Vec::new();
    for (offset, bracket) in text.match_indices([opening, closing]) {
        let before = &text[..offset];
        let is_emoticon = [" :", " ;", " :-", " ;-"].iter().any(|eyes| before.ends_with(eyes));
        if bracket.starts_with(opening) {
            open_offsets.extend((!is_emoticon).then_some(offset));
        } else if open_offsets.pop().is_none()
            && !is_emoticon
            && !(closing == ')' && ends_with_enumerator(before))
        {
            return Some((offset, false));
        }
    }
    open_offsets.first().map(|&offset| (offset, true))
}

/// Whether `text` ends like the `1`, the `b` or the `iv` of `1)`, `b)` and `iv)`.
fn ends_with_enumerator(text: &str) -> bool {
    let text = text.strip_suffix('.').unwrap_or(text);
    let before = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric());
    let label = &text[before.len()..];
    let is_label = label.len() == 1
        || (2..=3).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_digit() || b"ivx".contains(&byte));
    is_label && (before.is_empty() || before.ends_with(char::is_whitespace))
}

fn find_unpaired_quote(text: &str) -> Option<UnpairedMark> {
    let (mut open_offset, mut first_misfit) = (None, None);
    for (offset, quote) in text.match_indices(QUOTES) {
        let (before, after) = (&text[..offset], &text[offset + quote.len()..]);
        let is_inches = before.ends_with(|c: char| c.is_numeric() || "]\u{1a}".contains(c));
        let faces_right =
            !before.ends_with(|c: char| !c.is_whitespace() && !"([—–/".contains(c)) && !after.is_empty();
        match open_offset.take() {
            None if is_inches => {}
            None => {
                open_offset = Some(offset);
                first_misfit = first_misfit.or((!faces_right).then_some((offset, false)));
            }
            Some(opened_offset) => {
                first_misfit = first_misfit.or(faces_right.then_some((opened_offset, true)))
            }
        }
    }
    // A quotation mark alone in a cell means "ditto".
    let open_offset = open_offset.filter(|_| text.contains(char::is_alphabetic))?;
    first_misfit.or(Some((open_offset, true)))
}
