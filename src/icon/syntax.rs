//! Finds `:name:` in text.

use std::ops::Range;

use ecow::EcoString;

const MAX_NAME_BYTES: usize = 64;

/// One `:name:` that names an icon.
#[derive(Debug, PartialEq)]
pub struct IconCode<T> {
    /// The byte range, including both colons.
    pub range: Range<usize>,
    /// The result of the lookup.
    pub icon: T,
}

/// Converts `name` to lower case, with `-` for each `_` and space.
pub fn normalize_icon_name(name: &str) -> EcoString {
    name.chars().flat_map(char::to_lowercase).map(|c| if matches!(c, '_' | ' ') { '-' } else { c }).collect()
}

/// Returns each `:name:` in `text` for which `find_icon` returns an icon, in order.
pub fn split_icon_codes<T>(text: &str, mut find_icon: impl FnMut(&str) -> Option<T>) -> Vec<IconCode<T>> {
    let mut codes: Vec<IconCode<T>> = Vec::new();
    let mut previous_colon = None;
    for colon in memchr::memchr_iter(b':', text.as_bytes()) {
        let Some(start) = previous_colon.replace(colon) else { continue };
        let name = &text[start + 1..colon];
        let previous_end = codes.last().map_or(0, |code| code.range.end);
        if is_valid_name(name)
            && is_delimited(&text[previous_end..start], name, &text[colon + 1..])
            && let Some(icon) = find_icon(name)
        {
            codes.push(IconCode { range: start..colon + 1, icon });
            previous_colon = None;
        }
    }
    codes
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
}

/// Whether the colons around `name` delimit it. They do not in `10:30:15`, `a:x:b`, `key:map:value` or `std::move::f`.
/// An amount may touch an icon, as in `2:fire:` and `X:fire:`.
fn is_delimited(before: &str, name: &str, after: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    let follows_word = before.bytes().rev().take(2).filter(u8::is_ascii_alphabetic).count() == 2;
    let is_word = name.len() > 1 && name.starts_with(char::is_alphabetic);
    let is_in_ratio = !is_word && (before.ends_with(is_alphanumeric) || after.starts_with(is_alphanumeric));
    !(follows_word
        || is_in_ratio
        || before.ends_with([':', '/']) && after.starts_with([':', '/']) && is_path(before))
}

/// Whether `before` ends with a word and then `:` or `/`, as a qualified name or a URL route does.
fn is_path(before: &str) -> bool {
    before[..before.len() - 1].ends_with(|c: char| c.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::split_icon_codes;

    #[test]
    fn codes_are_found_only_where_colons_delimit_a_name() {
        let find_names = |text: &str| {
            let codes = split_icon_codes(text, |name| (name != "unknown").then(|| name.to_owned()));
            codes.into_iter().map(|code| code.icon).collect::<Vec<_>>().join(" ")
        };
        for (text, expected) in [
            (":fire::fire::1:", "fire fire 1"),
            ("Pay 2:fire:3:water:, X:sun: or 1d6:zap:", "fire water sun zap"),
            ("Cost::coin: and :sun:/:moon:/:star:", "coin sun moon star"),
            (":unknown: :fire:", "fire"),
            ("火:fire:", "fire"),
            ("10:30:15, 1:x:2, key:map:value, std::move::f, users/:key:/a, : fire:, ::", ""),
        ] {
            assert_eq!(find_names(text), expected, "in {text}");
        }
    }
}
