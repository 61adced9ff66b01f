//! Text that the author did not mean to publish: reminders, placeholders, stray keystrokes and pasted duplicates.

use std::sync::LazyLock;

use regex::Regex;

use super::dictionary::Rank;
use super::manuscript::{Manuscript, Token};
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::check::printed_text::Role;
use crate::finding::{Code, Finding, Severity};

/// Text that remains from drafting.
pub(in crate::check) static STRAY_TEXT: Code = Code {
    name: "stray-text",
    severity: Severity::Note,
    explanation: "The text has something that remains from drafting: a reminder (`TODO`), a placeholder (`page XX`, \
        `lorem ipsum`), a merge conflict, a stray keystroke, or a sentence, a paragraph or an item that was pasted \
        twice.\n\nDelete it. To keep a reminder in the source, put it in a comment: `<!-- TODO -->`.",
};

/// The length from which two equal sentences or paragraphs are not a coincidence.
const MIN_DUPLICATE_BYTES: usize = 25;

/// Each pattern, with a description of its matches.
const PATTERNS: [(&str, &str); 5] = [
    (r"\b(?:TODO|FIXME|TBD|TKTK)\b|\b(?:Todo|todo):|\[(?:citation needed|WIP|edit)\]", "a reminder"),
    (
        r"\b(?:[Pp]age|[Pp]g?\.|[Cc]hapter|[Tt]able) ?(?:XX+\b|xx+\b|\?\?+|##+|00+\b|\$\$|@@)|\b[Ll]orem ipsum|[\[(<](?i:insert|add) [a-z ]+ here[\])>]",
        "a placeholder",
    ),
    (
        r"\[object Object\]|#(?:REF!|VALUE!|DIV/0!|NAME\?)|\bNaN\b|^undefined$|Error! (?:Bookmark|Reference source) not|\[cite(?:_start|: ?[0-9, ]+)\]",
        "the output of another program",
    ),
    (r"<{7} |\|{7} | ={7}(?: |$)", "the marker of a merge conflict"),
    (r"(?:^|[ .]):wq?$|\b(?:asdf|qwer)[a-z]*|\(\)(?:[ .,]|$)", "a stray keystroke"),
];

static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    // ASCII word boundaries keep the fast matcher in use on text with typographic quotes.
    let alternatives = PATTERNS.map(|(pattern, _)| format!("({})", pattern.replace(r"\b", r"(?-u:\b)")));
    Regex::new(&alternatives.join("|")).ok()
});

pub(super) fn check_stray_text(manuscript: &Manuscript) -> Vec<Finding> {
    let mut findings = manuscript.check_texts(&STRAY_TEXT, |index, defects| {
        let text = &*manuscript.texts[index].text;
        for captures in PATTERN.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            let groups = captures.iter().skip(1).zip(PATTERNS);
            defects.extend(groups.filter_map(|(group, (_, description))| {
                let group = group?;
                let typed = group.as_str().trim();
                let start = group.end() - group.as_str().trim_start().len();
                // `roll()` names a function.
                let is_call = typed.starts_with("()") && !text[..start].ends_with(' ');
                (!is_call).then(|| {
                    Defect::new(start..start + typed.len(), format!("`{typed}` looks like {description}"))
                        .with_help("replace it or delete it")
                })
            }));
        }
        defects.extend(
            find_stray_paragraph(manuscript, index).or_else(|| find_duplicate_text(manuscript, index)),
        );
        defects.extend(find_duplicate_sentence(text));
    });
    findings.extend(manuscript.check_tokens(&STRAY_TEXT, |index| find_stray_letters(manuscript, index)));
    findings
}

/// A paragraph of one letter or punctuation mark, beside ordinary prose.
fn find_stray_paragraph(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let printed = &manuscript.texts[index];
    let is_stray = printed.context.role == Role::Paragraph
        && index < manuscript.chapter_text_count
        && matches!(
            printed.text.as_bytes(),
            [b'a'..=b'z' | b'.' | b',' | b';' | b':' | b'\'' | b'/' | b'\\']
        )
        && manuscript.texts[index.saturating_sub(1)..]
            .iter()
            .take(3)
            .any(|neighbor| neighbor.text.len() >= MIN_DUPLICATE_BYTES);
    is_stray.then(|| {
        Defect::new(0..1, format!("this paragraph has only `{}`", printed.text)).with_help("delete it")
    })
}

/// A paragraph, an item or a heading that equals the one before it.
fn find_duplicate_text(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let (previous, printed) = (&manuscript.texts[index.checked_sub(1)?], &manuscript.texts[index]);
    let min_length = match printed.context.role {
        Role::Paragraph => MIN_DUPLICATE_BYTES,
        Role::Item => MIN_DUPLICATE_BYTES / 2,
        Role::Title | Role::Cell => return None,
    };
    // Fields of different entries are often equal, and a text that occurs three times is repeated on purpose.
    let is_duplicate = index < manuscript.chapter_text_count
        && printed.text.len() >= min_length
        && previous.text == printed.text
        && manuscript.texts[index.saturating_sub(2)..]
            .iter()
            .take(4)
            .filter(|other| other.text == printed.text)
            .count()
            == 2
        && !previous.context.introduces_block
        && (previous.context.role, previous.context.series, previous.span.file)
            == (printed.context.role, printed.context.series, printed.span.file)
        && !printed.text.contains(['_', '\u{1a}', '☐'])
        && printed.text.contains(char::is_alphabetic);
    is_duplicate.then(|| {
        Defect::new(0..printed.text.len(), "this text repeats the one before it")
            .with_help("delete one of them")
    })
}

fn find_duplicate_sentence(text: &str) -> Option<Defect> {
    if text.len() < 2 * MIN_DUPLICATE_BYTES {
        return None;
    }
    let (mut previous, mut offset) = ("", 0);
    text.split_inclusive(". ").find_map(|part| {
        let (sentence, start) = (part.trim_end(), offset);
        offset += part.len();
        let is_duplicate =
            std::mem::replace(&mut previous, sentence) == sentence && sentence.len() >= MIN_DUPLICATE_BYTES;
        is_duplicate.then(|| {
            Defect::new(start..start + sentence.len(), "this sentence repeats the one before it")
                .with_help("delete one of them")
        })
    })
}

/// A letter after the last full stop, as in `You fall.s`, or alone between two English words.
fn find_stray_letters(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let token = &manuscript.tokens[index];
    if token.case != Case::Lower || token.range.len() > 2 {
        return None;
    }
    let (word, (before, after)) = (manuscript.get_word(token), manuscript.split_around(token));
    let previous = &manuscript.tokens[index.checked_sub(1)?];
    let is_after_end = after.is_empty()
        && previous.text_index == token.text_index
        && previous.range.len() > 2
        && before[previous.range.end..].trim_end() == "."
        && (token.range.len() == 1 || manuscript.is_english && word.rank > Rank::Common);
    let is_lowercase = |neighbor: Option<&Token>| {
        neighbor.is_some_and(|neighbor| neighbor.case == Case::Lower && neighbor.range.len() > 1)
    };
    // `n`, `x` and `y` are variables, and a letter that recurs has a meaning in the book.
    let is_alone = manuscript.is_english
        && token.range.len() == 1
        && word.lowercase_count <= 2
        && !"anxy".contains(word.text.as_str())
        && is_lowercase(manuscript.get_previous_token(index))
        && is_lowercase(manuscript.get_next_token(index))
        && manuscript.texts[token.text_index].is_in_one_segment(token.range.start - 1..token.range.end + 1)
        && !manuscript.is_among_unknown_words(index);
    (is_after_end || is_alone).then(|| {
        Defect::new(token.range.clone(), format!("`{}` looks like a stray keystroke", word.text))
            .with_help("delete it")
    })
}
