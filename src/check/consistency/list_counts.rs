//! A sentence that announces how many items follow, above a list of another length: "There are three stances:".

use super::value::parse_number_word;
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::check::lines::{get_last_sentence, is_listed, split_words};
use crate::document::{Block, BlockKind, Inline, InlineKind, blocks_to_plain_text, to_plain_text};
use crate::locale::{Locale, VOCABULARY};

/// The largest count that is recognized.
const MAX_COUNT: usize = 12;

/// The maximum number of words between the count and the colon.
const MAX_TRAILING_WORD_COUNT: usize = 14;

pub(super) fn check_list_counts(model: &BookModel, output: &mut CheckOutput) {
    for section in &model.sections {
        let blocks = section.get_own_blocks();
        for (index, pair) in blocks.windows(2).enumerate() {
            let [
                Block { kind: BlockKind::Paragraph(inlines), span },
                Block { kind: BlockKind::List(list), .. },
            ] = pair
            else {
                continue;
            };
            if !matches!(inlines.last(), Some(Inline { kind: InlineKind::Text(text), .. }) if text.trim_end().ends_with(':'))
            {
                continue;
            }
            let text = to_plain_text(inlines).to_lowercase();
            let Some(count) = find_announced_count(get_last_sentence(&text), model.prose.book.rules.locale)
            else {
                continue;
            };
            output.example_count += 1;
            let item_count = list.items.len();
            // The list may resume after a paragraph or a figure, and one item may name two things.
            let may_resume =
                blocks[index + 2..].iter().take(3).any(|block| matches!(block.kind, BlockKind::List(_)));
            let names_two = |item: &Vec<Block>| {
                let text = blocks_to_plain_text(item);
                let name = text.split([':', '.', '(', '–', '—']).next().unwrap_or_default();
                split_words(name).count() <= 4
                    && [" and ", " or ", " & ", "/"].iter().any(|word| name.contains(word))
            };
            let may_be_complete = item_count < count && (may_resume || list.items.iter().any(names_two));
            if item_count > 1 && (1..=2).contains(&item_count.abs_diff(count)) && !may_be_complete {
                let message = format!("the sentence announces {count} items, but the list has {item_count}");
                let finding = INCONSISTENT_VALUE.create_finding(*span, message);
                output.findings.push(finding.with_related_span(pair[1].span, "the list"));
            }
        }
    }
}

/// Returns the count in the lower-case `sentence`, if it follows a phrase such as "there are".
fn find_announced_count(sentence: &str, locale: Locale) -> Option<usize> {
    let parse_count = |word: &str| {
        let count = word.parse().ok().or_else(|| parse_number_word(word, locale))?;
        usize::try_from(count).ok().filter(|count| (2..=MAX_COUNT).contains(count))
    };
    VOCABULARY.count_cues.iter().find_map(|cue| {
        let (before, after) = sentence.rsplit_once(cue)?;
        let after = after.strip_prefix(' ').filter(|_| !before.ends_with(char::is_alphanumeric))?;
        let (word, rest) = after.split_once([' ', ':'])?;
        let count = parse_count(word)?;
        // In "there are two of the following" and "if there are 3 players, use:", the number counts something else.
        let counts_items = !rest.contains(',')
            && split_words(rest).count() <= MAX_TRAILING_WORD_COUNT
            && !split_words(rest).next().is_some_and(|word| matches!(word, "of" | "or" | "to"))
            && !split_words(rest)
                .any(|word| is_listed(word, VOCABULARY.count_cues) || parse_count(word).is_some());
        counts_items.then_some(count)
    })
}
