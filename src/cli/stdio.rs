//! The only writes to stdout and stderr. An author's text must not control a terminal or a CI runner.
//!
//! anstream strips the colours for a pipe or under `NO_COLOR`.

use std::io::Write;

use crate::pipeline::Error;

/// Prints a result for a person.
pub(super) fn print_text(text: &str) -> Result<(), Error> {
    print_verbatim(&escape_commands(text))
}

/// Prints a result for a script.
pub(super) fn print_json(value: &serde_json::Value) -> Result<(), Error> {
    let mut json = String::new();
    // These can occur only inside a JSON string, where an escape sequence has the same meaning.
    for character in format!("{value:#}\n").replace("##[", "#\\u0023[").chars() {
        if character != '\n' && is_control_or_separator(character) {
            json += &format!("\\u{:04x}", u32::from(character));
        } else {
            json.push(character);
        }
    }
    print_verbatim(&json)
}

/// Prints a result that contains no unescaped text of an author's.
pub(super) fn print_verbatim(text: &str) -> Result<(), Error> {
    let mut stdout = anstream::stdout().lock();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .map_err(Error::wrap_io("write to", "stdout"))
}

/// Prints a diagnostic. A failure is ignored, since no stream is left to report it on.
pub(super) fn print_to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(escape_commands(text).as_bytes());
}

/// `text` with spaces for its line breaks and tabs, and U+FFFD for its other control characters.
pub(super) fn to_single_line(text: &str) -> String {
    let replace_character = |character: char| match character {
        _ if !is_control_or_separator(character) => character,
        _ if character.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(replace_character).collect()
}

fn is_control_or_separator(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Inserts a backslash in each CI command: `::` after a line's indentation, and `##[` or `##vso[` anywhere.
/// Also replaces the control characters in quoted source lines, except the ESC of the renderer's colours.
fn escape_commands(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (indentation, content) = line.split_at(line.len() - line.trim_start().len());
        escaped.extend([indentation, if content.starts_with("::") { "\\" } else { "" }, content]);
    }
    let is_unsafe = |character| is_control_or_separator(character) && !matches!(character, '\n' | '\x1b');
    escaped.replace("##[", "##\\[").replace("##vso[", "##vso\\[").replace(is_unsafe, "\u{fffd}")
}
