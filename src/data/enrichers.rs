//! Converts the markup that Foundry VTT adds to HTML, such as `@UUID[…]{Dazzled}` and `[[/r 1d4]]`, to the words
//! that it displays.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::format_label;

/// The start of an enricher, up to its first opening bracket.
static ENRICHER_START: LazyLock<Regex> = LazyLock::new(|| {
    let types =
        "UUID|Compendium|Actor|Item|JournalEntry|RollTable|Scene|Macro|Embed|Localize|Damage|Check|Template";
    Regex::new(&format!(r"(?:@({types})|&(?:amp;)?([Rr]eference))\[|\[\[(?:/|lookup )"))
        .expect("the pattern is valid")
});

/// The start tag of an element that only the game master or the document's owner sees.
static SECRET_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let visibility = r#"[a-z0-9]+\s[^<>]*data-visibility\s*=\s*["']?(?:gm|owner|none)"#;
    let section = r#"section\s[^<>]*class\s*=\s*["']?(?:[^<>"']*\s)?secret[\s"'>]"#;
    Regex::new(&format!("<(?:{visibility}|{section})")).expect("the pattern is valid")
});

/// Limits the search for a closing bracket, so that text with many unclosed ones takes linear time.
const MAX_ENRICHER_BYTES: usize = 512;

/// Returns `text` with each enricher replaced and each secret element marked as `hidden`, or `None` if it has
/// neither. Appends to `unresolved` each enricher whose words are not in the export, and omits it.
pub fn replace_enrichers(text: &str, unresolved: &mut Vec<String>) -> Option<String> {
    let has_enrichers =
        text.contains('[') && ["@", "[[/", "eference["].iter().any(|marker| text.contains(marker));
    let has_secrets = text.contains('<') && (text.contains("data-visibility") || text.contains("<section"));
    if !has_enrichers && !has_secrets {
        return None;
    }
    let (mut result, mut rest) = (String::new(), text);
    while let Some(captures) = ENRICHER_START.captures(rest) {
        let start = captures.get_match();
        let kind = captures.get(1).or(captures.get(2)).map_or("", |kind| kind.as_str());
        let bracket_offset = if kind.is_empty() { start.start() } else { start.end() - 1 };
        let Some((content, tail)) = split_enclosed(&rest[bracket_offset..], ['[', ']']) else {
            result += &rest[..start.end()];
            rest = &rest[start.end()..];
            continue;
        };
        let (label, tail) =
            split_enclosed(tail, ['{', '}']).map_or((None, tail), |(label, tail)| (Some(label), tail));
        result += &rest[..start.start()];
        match label.map(str::to_owned).or_else(|| format_enricher(kind, content)) {
            Some(words) => result += &words,
            None => unresolved.push(rest[start.start()..rest.len() - tail.len()].into()),
        }
        rest = tail;
    }
    result += rest;
    let result =
        SECRET_TAG.replace_all(&result, |tag: &Captures| tag[0].replacen(char::is_whitespace, " hidden ", 1));
    (result != text).then(|| result.into_owned())
}

/// Splits `text`, if it starts with `opening`, into the content of that bracket and the text after it.
fn split_enclosed(text: &str, [opening, closing]: [char; 2]) -> Option<(&str, &str)> {
    let text = text.strip_prefix(opening)?;
    let mut depth = 1;
    let (end, _) = text.char_indices().take(MAX_ENRICHER_BYTES).find(|(_, character)| {
        depth += i32::from(*character == opening) - i32::from(*character == closing);
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// Formats an enricher that has no label. `kind` is empty for a command in double brackets.
fn format_enricher(kind: &str, content: &str) -> Option<String> {
    let arguments = || Arguments::parse(content.split('|'), ':');
    match kind {
        "" => format_command(content.strip_prefix('[')?.strip_suffix(']')?),
        "Damage" => Some(format_roll(content.split('|').next()?)),
        "Check" => Some(format_check(&arguments())),
        "Template" => {
            let arguments = arguments();
            let shape = arguments.get("type").or(arguments.words.first().copied())?;
            Some(
                arguments.get("distance").map_or(shape.into(), |distance| format!("{distance}-foot {shape}")),
            )
        }
        "Reference" | "reference" => {
            let arguments = Arguments::parse(content.split(' '), '=');
            let first_value = || Some(arguments.options.first()?.1.to_owned());
            if arguments.words.is_empty() { first_value() } else { Some(arguments.words.join(" ")) }
        }
        "Embed" | "Localize" => None,
        // The last segment of a link is the name of its target, or a random id of 16 characters.
        _ => {
            let name = content.split('#').next()?.rsplit('.').next()?;
            let is_id = name.len() == 16
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !name.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
            (!is_id).then(|| name.into())
        }
    }
}

fn format_command(command: &str) -> Option<String> {
    let (name, rest) = command.strip_prefix('/')?.split_once(' ')?;
    let arguments = Arguments::parse(rest.split(' '), '=');
    let words = match name {
        "save" => format!("{} saving throw", format_check(&arguments)),
        "check" | "skill" | "tool" | "concentration" => format_check(&arguments),
        "attack" | "damage" | "heal" | "healing" | "act" | "item" | "award" => {
            let values = ["formula", "type"].map(|key| arguments.get(key));
            let words =
                arguments.words.iter().copied().filter(|word| !matches!(*word, "average" | "extended"));
            format_roll(&words.chain(values.into_iter().flatten()).collect::<Vec<_>>().join(" "))
        }
        // The text after `#` is the title of the chat message.
        _ => format_roll(rest.split('#').next()?),
    };
    Some(words).filter(|words| !words.is_empty())
}

/// Formats `(2d6+4)[fire],1d6[persistent,acid]` as `2d6+4 fire + 1d6 persistent acid`.
fn format_roll(formula: &str) -> String {
    let (mut text, mut rest) = (String::new(), formula.trim().trim_matches(['{', '}']));
    while let Some(offset) = rest.find('[')
        && let Some((types, tail)) = split_enclosed(&rest[offset..], ['[', ']'])
    {
        let amount = &rest[..offset];
        let inner_amount = split_enclosed(amount, ['(', ')']).filter(|(_, after)| after.is_empty());
        text.extend([inner_amount.map_or(amount, |(inner, _)| inner), " ", &types.replace(',', " ")]);
        rest = tail.strip_prefix(',').inspect(|_| text += " + ").unwrap_or(tail);
    }
    text += rest;
    // A variable such as `@item.level` is printed as its last word.
    let mut parts = text.split('@');
    let first_part = parts.next().unwrap_or_default().to_owned();
    parts.fold(first_part, |text, part| {
        let path_length = part.find(|c: char| !c.is_alphanumeric() && c != '.').unwrap_or(part.len());
        text + &part[part[..path_length].rfind('.').map_or(0, |offset| offset + 1)..]
    })
}

/// Formats `reflex|dc:18|basic` as `DC 18 basic Reflex`.
fn format_check(arguments: &Arguments) -> String {
    let is_number = |word: &&str| word.parse::<u32>().is_ok();
    let words = arguments.words.iter().copied();
    let difficulty = arguments.get("dc").into_iter().chain(words.clone()).find(is_number);
    let is_basic = arguments.words.contains(&"basic") || arguments.get("basic") == Some("true");
    let options = ["type", "ability", "skill", "tool"].into_iter().filter_map(|key| arguments.get(key));
    let names = options.chain(words).filter(|word| !is_number(word) && !matches!(*word, "basic" | "passive"));
    let parts = (difficulty.map(|number| format!("DC {number}")).into_iter())
        .chain(is_basic.then(|| "basic".into()))
        .chain(names.map(format_label));
    parts.collect::<Vec<_>>().join(" ")
}

/// The positional and the named arguments of an enricher.
#[derive(Default)]
struct Arguments<'a> {
    words: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Arguments<'a> {
    fn parse(parts: impl Iterator<Item = &'a str>, assignment: char) -> Self {
        let mut arguments = Self::default();
        for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
            match part.split_once(assignment) {
                Some((key, value)) => arguments.options.push((key, value.trim_matches('"'))),
                None => arguments.words.push(part),
            }
        }
        arguments
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.options.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }
}
