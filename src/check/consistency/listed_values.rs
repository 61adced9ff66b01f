//! A field that lists numbers, `**Rank:** 1, 2, 4`, against the items below it: "Rank 1", "Rank 2", "Rank 3".

use std::collections::BTreeSet;

use super::numbered_labels::NumberedLabel;
use super::numbering::{NumberedItem, collect_numbered_lines};
use super::sections::{Field, parse_line_fields, visit_lines};
use super::tables::normalize_label;
use super::value::MAX_VALUE_LENGTH;
use super::{BookModel, CheckOutput, INCONSISTENT_VALUE};
use crate::check::lines::split_words;
use crate::document::{Inline, InlineKind, visit_inlines};
use crate::locale::Locale;

/// The number of sections that show that the book describes every listed number.
const MIN_COMPLETE_SECTION_COUNT: usize = 3;

/// The number of leading blocks of a section that are searched for the field.
const MAX_BLOCK_COUNT: usize = 8;

/// The number of lists that are checked in one section.
const MAX_FIELD_COUNT: usize = 8;

pub(super) fn check_listed_values(model: &BookModel, output: &mut CheckOutput) {
    let (mut complete_count, mut incomplete_findings) = (0, Vec::new());
    for (index, section) in model.sections.iter().enumerate() {
        let blocks = section.get_own_blocks();
        let mut fields = Vec::new();
        visit_lines(&blocks[..blocks.len().min(MAX_BLOCK_COUNT)], &mut |line| {
            if fields.len() < MAX_FIELD_COUNT && has_number_list(line) {
                fields.extend(parse_line_fields(line));
            }
        });
        for field in &fields {
            let Some(listed) = parse_numbers(field, model.prose.book.rules.locale) else { continue };
            // Several lists under one heading belong to different things.
            if fields.iter().filter(|other| other.label == field.label).count() > 1 {
                break;
            }
            let mut items = collect_numbered_lines(blocks, true);
            for subsection in model.sections[index + 1..].iter().take_while(|next| next.level > section.level)
            {
                match NumberedLabel::parse(&subsection.title) {
                    Some(label) => items.push(NumberedItem::new(label, subsection.span)),
                    None => items.extend(collect_numbered_lines(subsection.get_own_blocks(), true)),
                }
            }
            items.retain(|item| {
                normalize_label(&item.label.name).trim_end_matches('s') == field.label.trim_end_matches('s')
            });
            let described: BTreeSet<_> = items
                .iter()
                .flat_map(|item| item.label.number.value..=item.label.number.last_value)
                .collect();
            // A repeated item is a numbering error.
            if items.len() < 2 || described.len() < items.len() || listed.is_disjoint(&described) {
                continue;
            }
            if listed == described {
                complete_count += 1;
                continue;
            }
            let described_text = described.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
            let message =
                format!("this lists {}, but the items below it are for {described_text}", field.text);
            let finding = INCONSISTENT_VALUE.create_finding(field.span, message);
            match items.iter().find(|item| !listed.contains(&item.label.number.value)) {
                Some(item) => output.findings.push(finding.with_related_span(item.span, "not listed")),
                None if described.is_subset(&listed) => incomplete_findings.push(finding),
                None => {}
            }
        }
    }
    if complete_count >= MIN_COMPLETE_SECTION_COUNT * incomplete_findings.len() {
        output.findings.append(&mut incomplete_findings);
    }
}

/// A fast prefilter: whether a short text in `line` has a comma or a slash between two digits.
fn has_number_list(line: &[Inline]) -> bool {
    let mut has_list = false;
    visit_inlines(line, &mut |inline| {
        if let InlineKind::Text(text) = &inline.kind
            && text.len() <= MAX_VALUE_LENGTH
        {
            let text = text.as_bytes();
            has_list |= memchr::memchr2_iter(b',', b'/', text).any(|offset| {
                text[..offset].trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
                    && text[offset + 1..].trim_ascii_start().first().is_some_and(u8::is_ascii_digit)
            });
        }
    });
    has_list
}

/// Parses a field that is only an ascending list of two or more integers.
fn parse_numbers(field: &Field, locale: Locale) -> Option<BTreeSet<i64>> {
    let words = split_words(&field.text).filter(|word| !locale.is_conjunction(word));
    let numbers: Vec<i64> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() > 1 && numbers.is_sorted() && !field.text.contains(['-', '–', '+', '…']))
        .then(|| numbers.into_iter().collect())
}
