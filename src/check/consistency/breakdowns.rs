//! A count whose parts do not add up to it: "seven slots: two hand slots and four pack slots".

use super::references::visit_texts;
use super::value::parse_number_word;
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::check::lines::split_words;
use crate::locale::Locale;
use crate::source::MappedText;

/// The number of bytes on either side of the colon that are read.
const MAX_CLAUSE_LENGTH: usize = 160;

/// The maximum word count of a count with its noun.
const MAX_PHRASE_WORD_COUNT: usize = 4;

pub(super) fn check_breakdowns(model: &BookModel, output: &mut CheckOutput) {
    visit_texts(model, &mut |text, span| {
        for colon in memchr::memchr_iter(b':', text.as_bytes()) {
            let before = &text[text.ceil_char_boundary(colon.saturating_sub(MAX_CLAUSE_LENGTH))..colon];
            let after = &text[colon + 1..text.floor_char_boundary(colon + MAX_CLAUSE_LENGTH)];
            let Some((total, parts)) = parse_breakdown(before, after, model.prose.book.rules.locale) else {
                continue;
            };
            output.example_count += 1;
            let sum: i64 = parts.iter().sum();
            if sum != total {
                let span = MappedText::from_decoded(text, span, &model.prose.book.sources)
                    .map_range(colon..colon + 1);
                let message = format!("the sentence announces {total}, but its parts add up to {sum}");
                let working = parts.iter().map(i64::to_string).collect::<Vec<_>>().join(" + ");
                output
                    .findings
                    .push(INCONSISTENT_VALUE.create_finding(span, message).with_working([working]));
            }
        }
    });
}

/// Returns the count that ends `before`, and the counts in the sentence that starts `after`, if all have one noun.
fn parse_breakdown(before: &str, after: &str, locale: Locale) -> Option<(i64, Vec<i64>)> {
    let noun = split_words(before).next_back()?.trim_end_matches('s');
    let (sentence, _) = after.split_once('.')?;
    let parse_count =
        |word: &str| word.parse::<u16>().ok().map(i64::from).or_else(|| parse_number_word(word, locale));
    let words: Vec<_> = sentence.split_whitespace().collect();
    let phrases = words.split_inclusive(|word| word.ends_with(',') || locale.is_conjunction(word));
    let (mut parts, mut ends_with_noun, mut omits_noun) = (Vec::new(), false, true);
    for phrase in phrases {
        let mut phrase =
            phrase.iter().map(|word| word.trim_end_matches(',')).filter(|word| !locale.is_conjunction(word));
        let Some(first_word) = phrase.next() else { continue };
        parts.push(parse_count(first_word)?);
        let rest: Vec<_> = phrase.collect();
        // "One slot each" and "two or three slots" are not parts.
        if !(1..MAX_PHRASE_WORD_COUNT).contains(&rest.len())
            || rest.iter().any(|word| parse_count(word).is_some())
        {
            return None;
        }
        ends_with_noun = rest.last()?.trim_end_matches('s') == noun;
        // In "two hand, four pack", a singular after a count can only modify the omitted noun.
        omits_noun &= matches!(rest[..], [word] if !word.ends_with('s') && word.len() > 2 && word.chars().all(char::is_lowercase));
    }
    let total = before.split_whitespace().rev().take(MAX_PHRASE_WORD_COUNT).skip(1).find_map(parse_count)?;
    ((ends_with_noun || omits_noun && before.ends_with('s'))
        && parts.len() > 1
        && parts.iter().all(|part| *part < total))
    .then_some((total, parts))
}
