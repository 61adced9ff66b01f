//! Finds the errors in a sequence of numbers that should count up by one.

use crate::dice::RollRange;

/// The largest count of consecutive missing numbers that is an error. A larger jump starts another scheme.
const MAX_SKIPPED_COUNT: i64 = 2;

/// A sequence may have one error, or one for this many numbers.
const NUMBERS_PER_ERROR: usize = 5;

/// How a number deviates from its sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum SequenceErrorKind {
    /// Numbers are missing before it.
    Skipped,
    /// It equals the previous number, and the sequence continues from it.
    Repeated,
    /// The next number is correct, so this one is mistyped, or the two are swapped.
    Misnumbered,
}

/// A number that does not follow the previous one.
#[derive(Debug, Clone, Copy)]
pub(super) struct SequenceError {
    /// At least 1.
    pub(super) index: usize,
    pub(super) kind: SequenceErrorKind,
    pub(super) expected: i64,
}

/// Returns the errors in `numbers`, or `None` if they are too irregular to be a sequence.
pub(super) fn find_sequence_errors(numbers: &[RollRange]) -> Option<Vec<SequenceError>> {
    let mut errors = Vec::new();
    let (mut previous, mut index) = (numbers.first()?.high, 1);
    while let Some(&RollRange { low, high }) = numbers.get(index) {
        let expected = previous.checked_add(1)?;
        let next = numbers.get(index + 1).filter(|_| low == high).map(|next| next.low);
        let following = expected.checked_add(1)?;
        let (kind, last_covered, length) = match low {
            _ if low == expected => (None, high, 1),
            _ if next == Some(following) => (Some(SequenceErrorKind::Misnumbered), expected, 1),
            _ if low == following && next == Some(expected) => (Some(SequenceErrorKind::Misnumbered), low, 2),
            _ if low == previous => (Some(SequenceErrorKind::Repeated), high, 1),
            _ if (1..=MAX_SKIPPED_COUNT).contains(&low.saturating_sub(expected)) => {
                (Some(SequenceErrorKind::Skipped), high, 1)
            }
            _ => return None,
        };
        errors.extend(kind.map(|kind| SequenceError { index, kind, expected }));
        (previous, index) = (last_covered, index + length);
    }
    (errors.len() <= (numbers.len() / NUMBERS_PER_ERROR).max(1)).then_some(errors)
}
