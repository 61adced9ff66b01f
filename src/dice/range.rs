//! Roll ranges: the results that one cell of a roll table lists.

use std::fmt;

use crate::locale::VOCABULARY;

/// Consecutive results, both ends included. `7+` ends at `i64::MAX`, and `1 or less` starts at `i64::MIN`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RollRange {
    /// The lowest result.
    pub low: i64,
    /// The highest result.
    pub high: i64,
}

impl RollRange {
    /// Whether `result` is in the range.
    pub fn contains(self, result: i64) -> bool {
        (self.low..=self.high).contains(&result)
    }

    /// Parses text that is a list of ranges and nothing else, such as `1, 3–4, 6+`. A final `00` is 100.
    pub fn parse_list(text: &str) -> Option<Vec<Self>> {
        let cell = parse_range_cell(text.trim()).filter(|cell| !cell.has_trailing_words && !cell.is_date)?;
        let ends_at_hundred = text.trim_end().ends_with("00");
        let normalize = |range: Self| match range {
            Self { low: 0, high: 0 } if ends_at_hundred => Self { low: 100, high: 100 },
            Self { low: 1.., high: 0 } if ends_at_hundred => Self { high: 100, ..range },
            _ => range.to_ascending(),
        };
        Some(cell.ranges.into_iter().map(normalize).collect())
    }

    pub(super) fn to_ascending(self) -> Self {
        Self { low: self.low.min(self.high), high: self.low.max(self.high) }
    }
}

impl fmt::Display for RollRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.high) {
            (i64::MIN, high) => write!(f, "{high} or less"),
            (low, i64::MAX) => write!(f, "{low} or more"),
            (low, high) if low == high => write!(f, "{low}"),
            (low @ ..0, high) => write!(f, "{low} to {high}"),
            (low, high) => write!(f, "{low}–{high}"),
        }
    }
}

/// The parsed text of one cell.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct RangeCell {
    /// Non-empty. `low` and `high` are in source order, so they may be descending.
    pub(super) ranges: Vec<RollRange>,
    /// Whether words follow the numbers. In the first and last rows they mean "or less" and "or more", in any
    /// language.
    pub(super) has_trailing_words: bool,
    /// Whether the text is a range that a spreadsheet auto-converted to a date.
    pub(super) is_date: bool,
}

/// The maximum length in bytes of a cell of ranges.
const MAX_CELL_LENGTH: usize = 47;

const DASHES: [char; 9] = ['-', '–', '—', '−', '‑', '‒', '‐', '~', '～'];

/// The prefixes of an open range: whether it is open above, and the offset of its bound from the number.
const OPEN_RANGE_PREFIXES: &[(&[&str], bool, i64)] = &[
    (&["<=", "≤"], false, 0),
    (VOCABULARY.at_most, false, 0),
    (&["<"], false, -1),
    (VOCABULARY.less_than, false, -1),
    (&[">=", "≥"], true, 0),
    (VOCABULARY.at_least, true, 0),
    (&[">"], true, 1),
    (VOCABULARY.more_than, true, 1),
];

/// Parses `3`, `01–05`, `1 to 3`, `4/5`, `1, 3`, `7+`, `≤ 2` and the like.
pub(super) fn parse_range_cell(text: &str) -> Option<RangeCell> {
    // Most cells of a book are a number or plain words.
    if let Some((number, "")) = split_unsigned(text) {
        let ranges = vec![RollRange { low: number, high: number }];
        return Some(RangeCell { ranges, has_trailing_words: false, is_date: false });
    }
    if text.starts_with('+') || text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_digit()) {
        return None;
    }
    let normalize_face = |c: char| {
        if ('⚀'..='⚅').contains(&c) { char::from(b'1' + (c as u32 - '⚀' as u32) as u8) } else { c }
    };
    let text: String = Some(text)
        .filter(|text| text.len() <= MAX_CELL_LENGTH)?
        .to_lowercase()
        .chars()
        .map(normalize_face)
        .collect();
    if let Some((first_number, second_number)) = parse_date(&text) {
        let ranges =
            vec![RollRange { low: first_number.min(second_number), high: first_number.max(second_number) }];
        return Some(RangeCell { ranges, has_trailing_words: false, is_date: true });
    }
    if let Some((rest, is_open_above, offset)) =
        OPEN_RANGE_PREFIXES.iter().find_map(|&(prefixes, is_open_above, offset)| {
            Some((prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))?, is_open_above, offset))
        })
    {
        let bound = split_signed(rest)?.0 + offset;
        let range = if is_open_above {
            RollRange { low: bound, high: i64::MAX }
        } else {
            RollRange { low: i64::MIN, high: bound }
        };
        return Some(RangeCell { ranges: vec![range], has_trailing_words: false, is_date: false });
    }
    let mut ranges = Vec::new();
    let mut rest = text.as_str();
    loop {
        let (first, suffix) = split_signed(rest)?;
        let (last, suffix) = split_range_end(suffix, first).unwrap_or((first, suffix));
        rest = suffix.trim_start();
        ranges.push(RollRange { low: first, high: last });
        let next_item =
            [",", "/", "&", "or ", "and "].iter().find_map(|separator| rest.strip_prefix(separator));
        match next_item.filter(|next_item| split_signed(next_item).is_some()) {
            Some(next_item) => rest = next_item,
            None => break,
        }
    }
    // `6, 6` is two dice that both show 6.
    if ranges.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }
    let last = ranges.last_mut()?;
    if rest.starts_with(['+', '≤', '↑']) {
        last.high = i64::MAX;
    } else if rest.strip_prefix(DASHES).is_some_and(str::is_empty) {
        last.low = i64::MIN;
    }
    let has_trailing_words = rest.trim_start_matches(['.', ':', '&', ' ']).starts_with(char::is_alphabetic);
    let is_fully_parsed =
        rest.starts_with('(') || !rest.contains(|c: char| c.is_numeric() && !"¹²³⁴".contains(c));
    is_fully_parsed.then_some(RangeCell { ranges, has_trailing_words, is_date: false })
}

/// Recovers the two numbers that a spreadsheet auto-converted to a date such as `01-Feb`, `Jan-20`, `1/2/2026` or
/// `2026-02-01`.
fn parse_date(text: &str) -> Option<(i64, i64)> {
    let (first, rest) = text.split_once(['-', '/', '.'])?;
    let rest = rest.trim_end_matches(" 00:00:00").trim_end_matches('.');
    let parse_day = |part: &str| part.parse::<i64>().ok().filter(|n| *n > 0 && part.len() <= 2);
    let is_year = |part: &str| part.parse::<i64>().is_ok_and(|year| (1900..2100).contains(&year));
    let parse_month = |part: &str| {
        let part = part.trim();
        VOCABULARY.months.iter().find(|(name, _)| *name == part).map(|(_, month)| *month)
    };
    match rest.split_once(['-', '/', '.']) {
        Some((second, third)) if is_year(first) => parse_day(second).zip(parse_day(third)),
        Some((second, third)) if is_year(third) => {
            parse_day(first).zip(parse_day(second).or_else(|| parse_month(second)))
        }
        Some(_) => None,
        None => match parse_day(first) {
            Some(day) if parse_day(rest).is_none() => Some((day, parse_month(rest)?)),
            Some(_) => None,
            None => parse_month(first).zip(parse_day(rest)),
        },
    }
}

fn split_signed(text: &str) -> Option<(i64, &str)> {
    let text = text.trim_start();
    match text.strip_prefix(['-', '−', '–']) {
        Some(digits) => split_unsigned(digits).map(|(n, rest)| (-n, rest)),
        None => split_unsigned(text),
    }
}

/// Parses the end of the range that starts at `first`, after a dash, an ellipsis, or a connective such as "to" or
/// "bis". Also returns the remaining text.
fn split_range_end(text: &str, first: i64) -> Option<(i64, &str)> {
    let strip_connective = || {
        let (word, rest) = text.strip_prefix(' ')?.split_once(' ')?;
        (word.chars().all(char::is_alphabetic) && !matches!(word, "or" | "and" | "in")).then_some(rest)
    };
    let text = text.trim_start();
    let rest = text
        .strip_prefix("--")
        // `1--3` has a TeX dash, but `-4--2` ends at a negative number.
        .filter(|_| first >= 0)
        .or_else(|| text.strip_prefix(DASHES))
        .or_else(|| text.strip_prefix(".."))
        .or_else(|| text.strip_prefix('…'));
    split_signed(rest.or_else(strip_connective)?)
}

/// The integer of at most six digits that starts `text`, and the remaining text.
fn split_unsigned(text: &str) -> Option<(i64, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok().filter(|_| digits.len() <= 6)?, rest))
}
