//! Links, images and footnotes whose syntax is broken.

use crate::check::defect::Defect;

/// The starts of a destination, which show that a bracket was meant as part of a link.
const DESTINATION_PREFIXES: [&str; 6] = ["#", "http://", "https://", "./", "../", "mailto:"];
const DESTINATION_SUFFIXES: [&str; 8] = [".md", ".html", ".png", ".jpg", ".jpeg", ".svg", ".webp", ".pdf"];
const MAX_DESTINATION_BYTES: usize = 200;

/// Returns the first remnant of a link in `text`.
pub(in crate::check) fn find_broken_link(text: &str) -> Option<Defect> {
    let malformed = |offset: usize, length: usize| {
        let message = format!("this link is malformed, so `{}` is printed", &text[offset..offset + length]);
        Some(Defect::new(offset..offset + length, message).with_help(
            "write `[text](destination)`, with no space between `]` and `(`, and `<…>` around a destination that has spaces",
        ))
    };
    text.match_indices(['[', ']', '}', ')', '(']).find_map(|(offset, _)| {
        let rest = &text[offset..text.floor_char_boundary(offset + MAX_DESTINATION_BYTES)];
        match rest.as_bytes() {
            // `[DICE](s)` would be a link, so brackets that stay text were not balanced.
            [b']', b'(', ..] => malformed(offset, 2),
            [b']' | b'}' | b')', b'(' | b'[' | b'{', ..] if starts_with_destination(&rest[2..]) => {
                malformed(offset, 2)
            }
            [b']', b' ', b'(', ..] if starts_with_destination(&rest[3..]) => malformed(offset, 3),
            [b']', b'#', next, ..] if next.is_ascii_alphabetic() => malformed(offset, 2),
            [b']', b'h' | b'/' | b'.', ..] if starts_with_destination(&rest[1..]) => malformed(offset, 1),
            [b'(', b'#', next, ..] if next.is_ascii_lowercase() && is_anchor_in_parentheses(rest) => {
                malformed(offset, 2)
            }
            [b'[', b'^', ..] => {
                let reference = &rest[..=rest.find(']')?];
                Some(
                    Defect::new(
                        offset..offset + reference.len(),
                        format!("the footnote `{reference}` has no definition"),
                    )
                    .with_help(format!("add a paragraph that starts with `{reference}: `")),
                )
            }
            [b']', b'[', ..] => {
                let label = &rest[2..2 + rest[2..].find(']')?];
                let has_text = text[..offset].ends_with(char::is_lowercase);
                // Tags and placeholders, such as `[Fire][Ice]`, are capitalised.
                let is_label = label.chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '-');
                (has_text && is_label && label.len() != 1 || has_text && label.parse::<u8>().is_ok()).then(
                    || {
                        Defect::new(
                            offset..offset + label.len() + 3,
                            format!("the link reference `[{label}]` has no definition"),
                        )
                        .with_help("write `[text](destination)`")
                    },
                )
            }
            [b'[', b'[', next, ..] if next.is_ascii_alphabetic() && !rest.contains("]]") => Some(
                Defect::new(offset..offset + 2, "`[[` has no closing `]]`, so it is printed")
                    .with_help("write `[[Name]]`"),
            ),
            [b']', b']', ..] if has_unopened_wiki_link(text, offset) => Some(
                Defect::new(offset..offset + 2, "`]]` has no opening `[[`, so it is printed")
                    .with_help("write `[[Name]]`"),
            ),
            _ => None,
        }
    })
}

fn starts_with_destination(text: &str) -> bool {
    let destination = text.split([')', ']', '}', ' ']).next().unwrap_or_default();
    let path = destination.split('#').next().unwrap_or_default();
    let is_ordinal =
        destination.strip_prefix('#').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    !is_ordinal && DESTINATION_PREFIXES.iter().any(|prefix| destination.starts_with(prefix))
        || path.starts_with('/') && path[1..].starts_with(char::is_alphabetic) && path.len() > 6
        || path.contains('/') && path.contains('_') && path.starts_with(char::is_alphabetic)
        || DESTINATION_SUFFIXES.iter().any(|suffix| path.ends_with(suffix))
}

/// Whether `text` starts like `(#long-rest)`, and not like the colour `(#a0b0c0)`.
fn is_anchor_in_parentheses(text: &str) -> bool {
    text[2..].split_once(')').is_some_and(|(anchor, _)| {
        anchor.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !anchor.chars().all(|c| c.is_ascii_hexdigit())
    })
}

fn has_unopened_wiki_link(text: &str, offset: usize) -> bool {
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_DESTINATION_BYTES))..offset];
    before.ends_with(char::is_alphabetic) && before.matches('[').count() < before.matches(']').count() + 2
}
