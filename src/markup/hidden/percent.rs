//! Distinguishes Obsidian's `%% comments %%` from the `%%` of percentile dice, URLs and code.

use crate::markup::preprocess::{MarkdownLine, measure_code_span};

/// How many later delimiters are counted to disambiguate one, which keeps the scan linear.
const MAX_LOOKAHEAD: usize = 64;

/// How far before a delimiter the start of a URL is sought, in bytes.
const MAX_URL_LENGTH: usize = 2000;

/// The meaning of a `%%` outside any comment.
pub(super) enum PercentToken {
    Text,
    /// Either text, or the start of a comment that a later block closes at the offset `end`.
    Ambiguous {
        end: usize,
    },
    /// Opens a comment that extends to the offset `end`.
    Comment {
        end: usize,
    },
    /// Opens a comment, but may be a typing error, as in `50%% or 60%%`.
    BetweenPercentages {
        end: usize,
    },
    /// Starts its line, and has no closing delimiter.
    Unclosed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum DelimiterContext {
    Prose,
    /// `d%%`
    Die,
    /// Inside a URL, and not at its end.
    Url,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SearchScope {
    Block,
    Document,
}

#[derive(Clone, Copy)]
struct Delimiter<'a> {
    offset: usize,
    /// The lines from the delimiter's own to the end of the text.
    lines: &'a [MarkdownLine<'a>],
}

/// Classifies the `%%` at `offset`, which is in the first of `lines`.
pub(super) fn classify_token(text: &str, lines: &[MarkdownLine], offset: usize) -> PercentToken {
    let opener = Delimiter { offset, lines };
    let (before, after) = (&text[..offset], &text[offset + 2..]);
    let starts_line = offset == lines[0].content_start();
    let is_padded = after.starts_with(char::is_whitespace);
    let is_percentage =
        before.ends_with(|c: char| c.is_ascii_digit()) && !after.starts_with(char::is_alphanumeric);
    let may_be_text = is_percentage || is_in_url(before);
    if opener.get_context(text) == DelimiterContext::Die
        || may_be_text && !opener.has_odd_successors(text, SearchScope::Block)
    {
        return PercentToken::Text;
    }
    let closes_comment = |closer: &Delimiter| match closer.get_context(text) {
        DelimiterContext::Prose => true,
        DelimiterContext::Die => !is_padded && !closer.has_odd_successors(text, SearchScope::Block),
        DelimiterContext::Url => false,
    };
    let scope = if starts_line { SearchScope::Document } else { SearchScope::Block };
    if let Some(closer) = opener.find_successors(text, scope).find(closes_comment) {
        let end = closer.offset + 2;
        return match is_percentage && text[..closer.offset].ends_with(|c: char| c.is_ascii_digit()) {
            true => PercentToken::BetweenPercentages { end },
            false => PercentToken::Comment { end },
        };
    }
    if starts_line {
        return if after.trim().is_empty() { PercentToken::Text } else { PercentToken::Unclosed };
    }
    let successors = opener.find_successors(text, SearchScope::Document).take(MAX_LOOKAHEAD);
    let mut candidates = successors.filter(|closer| closer.get_context(text) == DelimiterContext::Prose);
    let mut is_first = true;
    while let Some(closer) = candidates.next() {
        let end = closer.offset + 2;
        let ends_line = text[end..closer.lines[0].end()].trim().is_empty();
        if closer.opens_comment(text) {
            candidates.next();
        } else if is_first && before.ends_with(' ') && closer.lines[0].content == "%%" {
            return PercentToken::Comment { end };
        } else if !is_padded || ends_line || !text[..closer.offset].ends_with(|c: char| c.is_ascii_digit()) {
            return PercentToken::Ambiguous { end };
        }
        is_first = false;
    }
    PercentToken::Text
}

impl<'a> Delimiter<'a> {
    fn get_context(self, text: &str) -> DelimiterContext {
        let before = &text[..self.offset];
        if text[self.offset + 2..].starts_with(|c: char| c.is_ascii_alphanumeric()) {
            return if is_in_url(before) { DelimiterContext::Url } else { DelimiterContext::Prose };
        }
        let is_die = before.strip_suffix(['d', 'D', 'w', 'W']).is_some_and(|before| {
            !before.ends_with(|c: char| c.is_alphabetic() || matches!(c, '\'' | '’' | '%'))
        });
        let is_followed_by_word = text[self.offset + 2..].starts_with(char::is_alphabetic);
        if is_die && !is_followed_by_word { DelimiterContext::Die } else { DelimiterContext::Prose }
    }

    /// Whether a later delimiter closes a comment that starts at this one.
    fn opens_comment(self, text: &str) -> bool {
        let precedes_lone_delimiter = || {
            self.find_successors(text, SearchScope::Document)
                .next()
                .is_some_and(|next| next.lines[0].content == "%%")
        };
        self.has_odd_successors(text, SearchScope::Block)
            || (self.offset == self.lines[0].content_start() || precedes_lone_delimiter())
                && self.has_odd_successors(text, SearchScope::Document)
    }

    /// Whether the number of later delimiters in `scope` is odd.
    fn has_odd_successors(self, text: &str, scope: SearchScope) -> bool {
        let successors = self.find_successors(text, scope).take(MAX_LOOKAHEAD);
        successors.filter(|delimiter| delimiter.get_context(text) == DelimiterContext::Prose).count() % 2 == 1
    }

    /// The later delimiters in `scope` that are not in code.
    fn find_successors(self, text: &'a str, scope: SearchScope) -> impl Iterator<Item = Self> {
        let (mut offset, mut lines) = (self.offset + 2, self.lines);
        std::iter::from_fn(move || {
            loop {
                let (line, following) = lines.split_first()?;
                while let Some(distance) = memchr::memchr2(b'%', b'`', &text.as_bytes()[offset..line.end()]) {
                    let rest = &text[offset + distance..line.end()];
                    offset += distance;
                    if rest.starts_with("%%") {
                        offset += 2;
                        return Some(Self { offset: offset - 2, lines });
                    }
                    offset += measure_code_span(rest).max(1);
                }
                let (next, after_next) = following.split_first()?;
                let code_line_count = next.count_fenced_lines(after_next);
                let ends_block = next.content.is_empty()
                    || code_line_count.is_some()
                    || [line, next].iter().any(|line| is_single_line_block(line));
                if ends_block && scope == SearchScope::Block {
                    return None;
                }
                lines = code_line_count.map_or(following, |count| &after_next[count..]);
                offset = lines.first()?.start;
            }
        })
    }
}

/// Whether `line` is a heading or a table row.
fn is_single_line_block(line: &MarkdownLine) -> bool {
    line.content.starts_with('|')
        || line.content.starts_with('#') && line.content.trim_start_matches('#').starts_with(' ')
}

/// Whether `before` ends inside a URL.
fn is_in_url(before: &str) -> bool {
    let suffix = &before[before.ceil_char_boundary(before.len().saturating_sub(MAX_URL_LENGTH))..];
    let word = suffix.rsplit(|c: char| c.is_whitespace() || matches!(c, ')' | '>' | '"')).next();
    word.is_some_and(|word| word.contains("://") || word.contains("www.") || word.contains("]("))
}
