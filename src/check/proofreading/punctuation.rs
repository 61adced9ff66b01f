//! Spacing around punctuation, and doubled marks.

use super::dictionary::Rank;
use super::manuscript::Manuscript;
use super::tokens::is_technical;
use crate::check::defect::Defect;
use crate::check::markup::find_broken_link;
use crate::check::printed_text::{PrintedText, get_chunk_at};
use crate::finding::{Code, Finding, Severity};

/// A mistake in punctuation.
pub(in crate::check) static PUNCTUATION: Code = Code {
    name: "punctuation",
    severity: Severity::Note,
    explanation: "Punctuation is mistyped: a missing or an extra space (`heavy,and`, `loud .`), a doubled mark \
        (`,,`), a bracket or a quotation mark without its partner, a sentence that starts in lower case, or a \
        missing full stop where the book's other paragraphs, or the other items of the list, have one.\n\n\
        `--fix` corrects the spacing where it is certain.",
};

/// English abbreviations that are also words, or are longer than three letters.
const ABBREVIATIONS: [&str; 30] = [
    "in", "no", "min", "max", "fig", "sec", "gal", "mod", "pop", "vs", "etc", "ex", "approx", "con", "dam",
    "init", "misc", "temp", "ref", "vol", "chap", "pp", "hex", "cop", "adv", "req", "prof", "lit", "cu",
    "esp",
];
/// The words after which a hyphen is suspended: `two- or three-handed`.
pub(super) const COORDINATORS: [&str; 8] = ["and", "or", "to", "nor", "through", "but", "vs", "versus"];
const MAX_CONTEXT_BYTES: usize = 40;

pub(super) fn check_punctuation(manuscript: &Manuscript) -> Vec<Finding> {
    let is_french = manuscript.book.settings.language_id().language.as_str() == "fr";
    manuscript.check_texts(&PUNCTUATION, |index, defects| {
        let printed = &manuscript.texts[index];
        let text = &*printed.text;
        for (offset, byte) in text.bytes().enumerate() {
            match byte {
                b',' | b';' | b':' | b'.' | b'!' | b'?' | b'(' | b')' | b'-' => {
                    let mark = Mark::new(printed, offset, char::from(byte));
                    let defect = find_doubled_mark(manuscript, &mark)
                        .or_else(|| find_missing_space(manuscript, &mark))
                        .or_else(|| find_extra_space(manuscript, &mark, is_french))
                        .or_else(|| find_lowercase_start(manuscript, &mark));
                    defects.extend(defect.filter(|_| !is_technical(get_chunk_at(text, offset))));
                }
                b'0'..=b'9' => defects.extend(find_unspaced_number(manuscript, text, offset)),
                _ => {}
            }
        }
        if !defects.is_empty() && has_code(text) {
            defects.clear();
        }
    })
}

/// `2points` and `1d6damage`, where `offset` is that of the last digit.
fn find_unspaced_number(manuscript: &Manuscript, text: &str, offset: usize) -> Option<Defect> {
    let word = get_first_word(&text[offset + 1..]);
    let is_quantity = |chunk: &str| {
        !is_technical(chunk)
            && chunk.trim_start_matches(['(', '+', '-']).starts_with(|c: char| c.is_ascii_digit())
    };
    let is_word = word.len() > 3
        && manuscript.is_english
        && manuscript.dictionary.get_rank(word) <= Rank::Common
        && is_quantity(get_chunk_at(text, offset));
    is_word.then(|| {
        Defect::new(offset + 1..offset + 1 + word.len(), format!("a space is missing before `{word}`"))
            .with_help("add the space")
    })
}

/// Whether `text` has the syntax of a template or a broken link, whose punctuation follows other rules.
pub(super) fn has_code(text: &str) -> bool {
    text.contains('{') && (text.contains("{{") || text.contains(':'))
        || text.contains([']', '}', '#']) && find_broken_link(text).is_some()
}

/// A punctuation mark, with the text near it.
struct Mark<'a, 'book> {
    printed: &'a PrintedText<'book>,
    offset: usize,
    character: char,
    before: &'a str,
    after: &'a str,
}

impl<'a, 'book> Mark<'a, 'book> {
    fn new(printed: &'a PrintedText<'book>, offset: usize, character: char) -> Self {
        let text = &*printed.text;
        let before = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_CONTEXT_BYTES))..offset];
        let after = &text[offset + 1..text.floor_char_boundary(offset + MAX_CONTEXT_BYTES)];
        Self { printed, offset, character, before, after }
    }

    /// Creates a defect from `before_length` bytes before the mark to `after_length` bytes after it.
    fn create_defect(&self, before_length: usize, after_length: usize, message: String) -> Defect {
        Defect::new(self.offset - before_length..self.offset + 1 + after_length, message)
    }
}

fn get_last_word(text: &str) -> &str {
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}

fn get_first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(char::is_alphabetic).len()]
}

/// Whether a full stop after `text` ends a sentence, and not an abbreviation.
fn ends_with_full_word(manuscript: &Manuscript, text: &str) -> bool {
    let word = get_last_word(text).to_lowercase();
    if text[..text.len() - get_last_word(text).len()].ends_with('.') || ABBREVIATIONS.contains(&word.as_str())
    {
        return false;
    }
    let length = word.chars().count();
    length >= 7
        || manuscript.is_english
            && length >= 2
            && manuscript.dictionary.get_rank(&word) <= if length > 3 { Rank::Common } else { Rank::Frequent }
}

fn find_doubled_mark(manuscript: &Manuscript, mark: &Mark) -> Option<Defect> {
    let next = mark.after.chars().next()?;
    let is_pair = !mark.before.ends_with(['.', ',', ';', ':', '!', '?'])
        && !mark.after[next.len_utf8()..].starts_with(['.', ':', ')']);
    let is_mistake = match (mark.character, next) {
        // `1..6` is a range, and `../` a path.
        ('.', '.') => {
            mark.before.ends_with(|c: char| c.is_alphabetic() || c == ')')
                && !mark.after[1..].starts_with(|c: char| !c.is_whitespace())
        }
        ('.', ',' | ';' | ':') => ends_with_full_word(manuscript, mark.before),
        (':', ':') => mark.before.ends_with(char::is_alphabetic) && mark.after.len() == 1,
        (',' | ';' | ':' | '!' | '?', '.') => !mark.after[1..].starts_with(char::is_alphanumeric),
        (',' | ';' | ':', ',' | ';') | (',' | ';', ':') => true,
        (',' | '.', ' ') => return find_spaced_pair(mark),
        _ => false,
    };
    (is_pair && is_mistake).then(|| {
        let defect = mark.create_defect(0, 1, format!("`{}{next}` has one mark too many", mark.character));
        match (mark.character, next) {
            (',', ',') => defect.with_fix(","),
            ('.', '.') => defect.with_help("write `.`, or `…` for an ellipsis"),
            _ => defect.with_help("delete one of them"),
        }
    })
}

/// `, ,` and `. .`, but not the ellipsis `. . .`.
fn find_spaced_pair(mark: &Mark) -> Option<Defect> {
    let rest = mark.after[1..].strip_prefix([',', '.'])?;
    let is_pair = mark.before.ends_with(char::is_alphanumeric)
        && (rest.is_empty() || rest.starts_with(' ') && !rest.starts_with(" ."));
    is_pair.then(|| {
        mark.create_defect(0, 2, format!("`{}{}` has one mark too many", mark.character, &mark.after[..2]))
            .with_help("delete one of them")
    })
}

fn find_missing_space(manuscript: &Manuscript, mark: &Mark) -> Option<Defect> {
    let (character, next_word) = (mark.character, get_first_word(mark.after));
    // Scripts without letter case also have no spaces.
    if !next_word.starts_with(|c: char| c.is_lowercase() || c.is_uppercase()) {
        return None;
    }
    let previous_word = get_last_word(mark.before);
    let (previous_length, next_length) = (previous_word.chars().count(), next_word.chars().count());
    let is_capitalized = next_word.starts_with(char::is_uppercase)
        && (next_word.contains(char::is_lowercase)
            || next_length == 1 && mark.after[next_word.len()..].starts_with(' '));
    let follows_number = mark.before.ends_with(|c: char| c.is_ascii_digit() || c == ')');
    let is_known = |word: &str| manuscript.dictionary.get_rank(&word.to_lowercase()) <= Rank::Common;
    let is_missing = match character {
        ',' | ';' => {
            (previous_length > 1 || previous_length == 1 && next_length > 2 || follows_number)
                && (next_length > 1 || next_word == "a")
        }
        '.' if is_capitalized => {
            previous_length > 2 && !mark.after[next_word.len()..].starts_with('.')
                || previous_length == 2 && is_known(previous_word)
                || follows_number && mark.offset > 2 && next_length > 1
        }
        '.' => {
            next_length > 2
                && previous_length > 2
                && (is_known(next_word) || next_length > 5)
                && !mark.before[..mark.before.len() - previous_word.len()].ends_with('.')
                && !mark.after[next_word.len()..]
                    .strip_prefix('.')
                    .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        }
        '!' | '?' => previous_length > 1 && is_capitalized,
        // Finnish and Swedish inflect an abbreviation after a colon, and German has `Spieler:innen`.
        ':' => {
            previous_length > 2
                && previous_word.ends_with(char::is_lowercase)
                && (is_capitalized || manuscript.is_english && next_length > 2)
        }
        ')' => {
            manuscript.is_english
                && next_length > 1
                && is_known(next_word)
                && mark.before.rsplit(' ').next().is_some_and(|chunk| !chunk.contains('(') && chunk.len() > 1)
        }
        '(' => {
            previous_length > 2
                && mark
                    .after
                    .split(')')
                    .next()
                    .is_some_and(|inner| inner.contains(' ') && !inner.contains(','))
                && manuscript.is_english
                && !["min", "max", "floor", "ceil", "round", "sum"].contains(&previous_word)
        }
        _ => false,
    };
    is_missing.then(|| {
        let (side, spaced) =
            if character == '(' { ("before", " (".into()) } else { ("after", format!("{character} ")) };
        let defect = mark.create_defect(0, 0, format!("a space is missing {side} `{character}`"));
        let is_certain = character == ','
            && previous_length > 2
            && next_length > 2
            && mark.printed.is_in_one_segment(mark.offset..mark.offset + 2);
        if is_certain {
            defect.with_fix(spaced)
        } else {
            defect.with_suggestion(&format!("{previous_word}{spaced}{next_word}"))
        }
    })
}

fn find_extra_space(manuscript: &Manuscript, mark: &Mark, is_french: bool) -> Option<Defect> {
    let character = mark.character;
    if let ('(' | '-', Some(rest)) = (character, mark.after.strip_prefix(' ')) {
        let is_extra = match character {
            '(' => {
                rest.starts_with(char::is_alphanumeric)
                    && !mark.before.ends_with(':')
                    && !rest.get(1..).is_some_and(|rest| rest.starts_with(" )"))
            }
            _ => {
                manuscript.is_english
                    && get_last_word(mark.before).len() > 1
                    && mark.before.ends_with(char::is_lowercase)
                    && rest.starts_with(char::is_lowercase)
                    && ![get_first_word(rest), get_last_word(mark.before)]
                        .iter()
                        .any(|word| COORDINATORS.contains(word))
            }
        };
        return is_extra.then(|| {
            mark.create_defect(0, 1, format!("`{character}` has a space after it"))
                .with_help("delete the space")
        });
    }
    let before_space = mark.before.strip_suffix(' ')?;
    let follows_word = before_space.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | '”'));
    let ends_word =
        mark.after.is_empty() || mark.after.starts_with([' ', '\n']) && !mark.after.starts_with(" .");
    let is_extra = match character {
        ',' => true,
        '.' => {
            ends_word
                || get_first_word(mark.after).len() > 2
                    && mark.after.starts_with(char::is_uppercase)
                    && get_first_word(mark.after).contains(char::is_lowercase)
        }
        ')' => !mark.before.contains("( "),
        _ if is_french => false,
        ';' => ends_word,
        // `2 : 1` is a ratio.
        ':' => ends_word && before_space.ends_with(char::is_alphabetic),
        // A question mark may stand for an unknown value.
        '!' | '?' => {
            (mark.after.is_empty()
                || mark.after.starts_with(' ') && mark.after[1..].starts_with(char::is_uppercase))
                && before_space.ends_with(char::is_lowercase)
        }
        _ => false,
    };
    (follows_word && is_extra).then(|| {
        // The space may be a line break in the source, so the defect starts at the word before it.
        let word_length =
            before_space.len() - before_space.trim_end_matches(|c: char| !c.is_whitespace()).len();
        let length = get_last_word(before_space)
            .len()
            .max(before_space.chars().next_back().map_or(0, char::len_utf8))
            .min(word_length);
        let joined = format!("{}{character}", &before_space[before_space.len() - length..]);
        let defect = mark.create_defect(length + 1, 0, format!("`{character}` has a space before it"));
        if matches!(character, ',' | '.') && ends_word {
            defect.with_fix(joined)
        } else {
            defect.with_help("delete the space")
        }
    })
}

fn find_lowercase_start(manuscript: &Manuscript, mark: &Mark) -> Option<Defect> {
    let rest = mark
        .after
        .strip_prefix(' ')
        .filter(|rest| mark.character == '.' && rest.starts_with(char::is_lowercase))?;
    let word = get_first_word(rest);
    // The full stop of a bold label does not end a sentence, and `d6` has no capital.
    let is_sentence = word.chars().all(char::is_lowercase)
        && rest[word.len()..].starts_with([' ', ',', '\'', '’'])
        && (word.len() > 1 || word == "a")
        && ends_with_full_word(manuscript, mark.before)
        && mark.printed.is_in_one_segment(mark.offset..mark.offset + 3);
    is_sentence.then(|| {
        Defect::new(
            mark.offset..mark.offset + 2 + word.len(),
            format!("the sentence starts with `{word}` in lower case"),
        )
        .with_help("capitalise it, or replace the full stop before it")
    })
}
