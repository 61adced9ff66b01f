//! Splits a template into tags and tokens, by the rules of Tera's lexer, which is private.

use std::ops::Range;

/// An expression tag `{{ … }}` or a statement tag `{% … %}`.
pub(super) struct TemplateTag<'a> {
    /// The byte range of the tag, including its delimiters.
    pub(super) range: Range<usize>,
    /// The byte range between the delimiters and their `-` markers.
    pub(super) body: Range<usize>,
    pub(super) tokens: Vec<TemplateToken<'a>>,
    is_statement: bool,
}

/// A string literal, an identifier, a run of digits, or one other character.
pub(super) struct TemplateToken<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

impl<'a> TemplateToken<'a> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The text between the quotes, if this is a string literal.
    pub(super) fn as_string(&self) -> Option<&'a str> {
        self.text.strip_prefix(QUOTES)?.strip_suffix(QUOTES)
    }
}

impl TemplateTag<'_> {
    /// The first token of a statement. None for an expression.
    pub(super) fn keyword(&self) -> Option<&str> {
        self.tokens.first().filter(|_| self.is_statement).map(|token| token.text)
    }

    /// Whether the tag ends with `-`, which trims the whitespace after it.
    pub(super) fn trims_following(&self) -> bool {
        self.range.end - self.body.end > "%}".len()
    }
}

/// The tags of `source` that are outside comments and `raw` blocks. Stops at an unterminated construct, which Tera
/// reports as a syntax error.
pub(super) fn scan_tags(source: &str) -> impl Iterator<Item = TemplateTag<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset + source[offset..].find('{')?;
            let rest = &source[start..];
            if let Some(comment) = rest.strip_prefix("{#") {
                offset = source.len() - comment.split_once("#}")?.1.len();
            } else if let Some(raw) = strip_bare_statement(rest, "raw") {
                let mut ends = raw.match_indices("{%").map(|(index, _)| &raw[index..]);
                offset = source.len() - ends.find_map(|end| strip_bare_statement(end, "endraw"))?.len();
            } else if rest.starts_with("{{") || rest.starts_with("{%") {
                return scan_tag(source, start).inspect(|tag| offset = tag.range.end);
            } else {
                offset = start + 1;
            }
        }
    })
}

/// The text after a leading `{% keyword %}`. Tera allows a second `-` before `raw`, and only one before `endraw`.
fn strip_bare_statement<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let strip_marker = |text: &'a str| text.strip_prefix('-').unwrap_or(text);
    let body = strip_marker(text.strip_prefix("{%")?);
    let body = if keyword == "raw" { strip_marker(body) } else { body };
    strip_marker(body.trim_ascii_start().strip_prefix(keyword)?.trim_ascii_start()).strip_prefix("%}")
}

fn scan_tag(source: &str, start: usize) -> Option<TemplateTag<'_>> {
    let is_statement = source[start..].starts_with("{%");
    let terminator = if is_statement { "%}" } else { "}}" };
    let body_start = start + 2 + usize::from(source[start + 2..].starts_with('-'));
    let (mut tokens, mut rest) = (Vec::new(), &source[body_start..]);
    loop {
        rest = rest.trim_ascii_start();
        let offset = source.len() - rest.len();
        if let Some(after) = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(terminator) {
            let range = start..source.len() - after.len();
            return Some(TemplateTag { range, body: body_start..offset, tokens, is_statement });
        }
        let (text, tail) = rest.split_at(measure_token(rest)?);
        tokens.push(TemplateToken { text, start: offset });
        rest = tail;
    }
}

/// The length in bytes of the first token of `text`.
fn measure_token(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let measure_run = |is_part: fn(char) -> bool| text.find(|c| !is_part(c)).unwrap_or(text.len());
    match first {
        _ if QUOTES.contains(&first) => {
            let mut is_escaped = false;
            let closing = text[1..].find(|c| {
                let is_closing = !is_escaped && c == first;
                is_escaped = !is_escaped && c == '\\';
                is_closing
            });
            closing.map(|index| index + 2)
        }
        // Digits end at a letter, so `[1for x in y]` has the keyword `for`.
        '0'..='9' => Some(measure_run(|c| c.is_ascii_digit())),
        'a'..='z' | 'A'..='Z' | '_' => Some(measure_run(|c| c.is_ascii_alphanumeric() || c == '_')),
        _ => Some(first.len_utf8()),
    }
}

/// The template names after `extends` and `include`, with their byte ranges.
pub(super) fn find_dependencies(source: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    scan_tags(source).filter_map(|tag| {
        let name = tag.tokens.get(1).filter(|_| matches!(tag.keyword(), Some("extends" | "include")))?;
        Some((name.as_string()?, name.start..name.end()))
    })
}
