//! Missing full stops. Books differ in which paragraphs, items and cells end with one, so a text is compared with
//! the others of its series.

use rustc_hash::FxHashMap;

use super::manuscript::{Gap, Manuscript};
use super::punctuation::PUNCTUATION;
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::check::printed_text::{PrintedText, Role};
use crate::finding::Finding;

const MIN_SENTENCE_WORDS: usize = 4;
/// The number of words from which a paragraph of one sentence is not a caption or a label.
const MIN_PARAGRAPH_WORDS: usize = 6;
/// English words that are capitalised only at the start of a sentence.
const SENTENCE_OPENERS: [&str; 36] = [
    "the",
    "if",
    "you",
    "when",
    "it",
    "this",
    "they",
    "your",
    "these",
    "each",
    "while",
    "there",
    "how",
    "for",
    "some",
    "or",
    "where",
    "what",
    "then",
    "in",
    "on",
    "as",
    "once",
    "however",
    "but",
    "an",
    "any",
    "after",
    "that",
    "otherwise",
    "whenever",
    "generally",
    "usually",
    "unless",
    "instead",
    "because",
];

/// How a text that reads as a sentence ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Terminated,
    Unterminated,
}

pub(super) fn check_sentence_ends(manuscript: &Manuscript) -> Vec<Finding> {
    let endings: Vec<_> = manuscript
        .texts
        .iter()
        .enumerate()
        .map(|(index, text)| classify_ending(text, index >= manuscript.chapter_text_count))
        .collect();
    let get_series =
        |index: usize| (manuscript.texts[index].context.series, index < manuscript.chapter_text_count);
    let mut counts: FxHashMap<_, [usize; 2]> = FxHashMap::default();
    for (index, ending) in endings.iter().enumerate().filter_map(|(index, ending)| Some((index, (*ending)?)))
    {
        counts.entry(get_series(index)).or_default()[ending as usize] += 1;
    }
    let mut findings = manuscript.check_texts(&PUNCTUATION, |index, defects| {
        defects.extend(find_lowercase_paragraph(manuscript, index));
        if endings[index] != Some(Ending::Unterminated) {
            return;
        }
        let printed = &manuscript.texts[index];
        let [terminated_count, unterminated_count] = counts[&get_series(index)];
        let is_exception =
            terminated_count >= 3 && (unterminated_count == 1 || terminated_count >= 9 * unterminated_count);
        let is_paragraph =
            |text: &PrintedText| text.context.role == Role::Paragraph && text.span.file == printed.span.file;
        let is_continued = index + 1 < manuscript.chapter_text_count
            && printed.text.split(' ').nth(MIN_PARAGRAPH_WORDS).is_some()
            && is_paragraph(printed)
            && is_paragraph(&manuscript.texts[index + 1])
            && manuscript.texts[index + 1].text.starts_with(char::is_lowercase);
        let last_word = printed.text.rsplit(' ').next().unwrap_or_default();
        let range = printed.text.len() - last_word.len()..printed.text.len();
        if is_continued {
            defects.push(
                Defect::new(range, "the paragraph ends in the middle of a sentence")
                    .with_help("join it with the next paragraph"),
            );
        } else if is_exception {
            defects.push(
                Defect::new(range, "the sentence has no full stop")
                    .with_suggestion(&format!("{}.", last_word.trim_end_matches(','))),
            );
        }
    });
    if manuscript.is_english {
        findings
            .extend(manuscript.check_tokens(&PUNCTUATION, |index| find_run_on_sentence(manuscript, index)));
    }
    findings
}

/// Returns `None` for a text that is not a sentence, such as a title, a list of names or a line of statistics.
fn classify_ending(printed: &PrintedText, is_in_data: bool) -> Option<Ending> {
    let text = &*printed.text;
    if printed.context.role == Role::Title || text.len() < 4 * MIN_SENTENCE_WORDS {
        return None;
    }
    let body = text.trim_end_matches(['"', '”', '’', '\'', ')', '*', '»']);
    let is_terminated = body.ends_with(['.', '!', '?', '…']);
    let last_line = body.rsplit('\n').next()?;
    let sentence_start =
        [". ", "? ", "! "].iter().filter_map(|end| last_line.rfind(end)).max().map_or(0, |offset| offset + 2);
    let sentence = &last_line[sentence_start..];
    let (mut word_count, mut lowercase_count) = (0, 0);
    for word in sentence.split(' ') {
        word_count += 1;
        lowercase_count += usize::from(word.starts_with(char::is_lowercase));
    }
    let is_single_sentence = sentence_start == 0 && printed.context.role == Role::Paragraph;
    let is_sentence = lowercase_count * 2 > word_count
        && !sentence.contains(['=', '|', '·', '•'])
        && match is_single_sentence {
            // A field of one sentence is often a label or a table's row.
            true => {
                !is_in_data
                    // A short line with a label or a line break is part of a stat block.
&& (word_count >= 2 * MIN_PARAGRAPH_WORDS || word_count >= MIN_PARAGRAPH_WORDS && printed.is_in_one_segment(0..text.len()))
                    && sentence.starts_with(char::is_uppercase)
                    && !sentence.contains(':')
                    && sentence.matches(',').count() * 4 < word_count
            }
            false => {
                word_count >= MIN_SENTENCE_WORDS
                    && (printed.context.role != Role::Paragraph
                        || sentence.starts_with(char::is_uppercase) && !sentence.contains(':'))
            }
        };
    // A sentence may continue in a list, and an item in the next one.
    let is_open = printed.context.introduces_block
        || printed.context.role == Role::Item && [",", " or", " and"].iter().any(|end| text.ends_with(end));
    // A line in italics or bold is a caption, and a final link is often an address.
    let ends_in_word = text.ends_with(|c: char| c.is_alphanumeric() || c == ',')
        && !text.rsplit(' ').next()?.contains(['/', '.', '@']);
    match (is_sentence, is_terminated) {
        (true, true) => Some(Ending::Terminated),
        (true, false) if ends_in_word && !is_open && !printed.is_wholly_styled => Some(Ending::Unterminated),
        _ => None,
    }
}

/// A paragraph of sentences that starts in lower case, although the text before it is complete.
fn find_lowercase_paragraph(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let (previous, printed) = (&manuscript.texts[index.checked_sub(1)?], &manuscript.texts[index]);
    let word = printed.text.split(' ').next()?;
    let is_lowercase = word.len() > 1
        && word.chars().all(char::is_lowercase)
        && index < manuscript.chapter_text_count
        && printed.context.role == Role::Paragraph
        && previous.context.role == Role::Paragraph
        && previous.text.ends_with('.')
        && !previous.text.ends_with("..")
        && previous.text.starts_with(char::is_uppercase)
        && printed.text.ends_with('.')
        && printed.text.split(' ').nth(2 * MIN_PARAGRAPH_WORDS).is_some()
        && printed.is_in_one_segment(0..word.len() + 2)
        && !printed.is_wholly_styled;
    is_lowercase.then(|| {
        Defect::new(0..word.len(), format!("the paragraph starts with `{word}` in lower case"))
            .with_suggestion(&Case::Capitalized.apply_to(word))
    })
}

/// `You fall prone If you are flying…`
fn find_run_on_sentence(manuscript: &Manuscript, index: usize) -> Option<Defect> {
    let token = &manuscript.tokens[index];
    if token.case != Case::Capitalized
        || !SENTENCE_OPENERS.contains(&manuscript.get_word(token).text.as_str())
    {
        return None;
    }
    let follows_comma = token.gap == Gap::Other && manuscript.split_around(token).0.ends_with(", ");
    let previous =
        if follows_comma { &manuscript.tokens[index - 1] } else { manuscript.get_previous_token(index)? };
    let (_, after) = manuscript.split_around(token);
    let printed = &manuscript.texts[token.text_index];
    let range = previous.range.start..token.range.end;
    let is_run_on = previous.case == Case::Lower
        && after
            .strip_prefix(',')
            .unwrap_or(after)
            .strip_prefix(' ')
            .is_some_and(|rest| rest.starts_with(char::is_lowercase))
        && printed.context.role != Role::Title
        && printed.is_in_one_segment(range.clone())
        && !printed.starts_source_line(token.range.start);
    is_run_on.then(|| {
        let message = format!(
            "`{}` is capitalised in the middle of a sentence",
            manuscript.get_typed_text(token, token)
        );
        Defect::new(range, message).with_help("add a full stop before it, or write it in lower case")
    })
}
