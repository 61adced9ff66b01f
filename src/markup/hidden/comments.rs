//! Removes comments from the source before any other step reads it, so that none can reach a title, a link's
//! label or an attribute, and nothing inside one is read as markup.

use std::borrow::Cow;
use std::ops::Range;

use super::percent::{self, PercentToken};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::markup::BAD_MARKUP;
use crate::markup::comments::is_directive;
use crate::markup::preprocess::{IndentedCode, MarkdownLine, measure_code_span};
use crate::source::{MappedText, contains_any};

/// The kind of text that comments are removed from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::markup) enum CommentSyntax {
    /// The delimiters of HTML comments remain, because they separate blocks. So do waivers.
    Markdown,
    /// Text that is printed verbatim.
    PlainText,
    /// A template's output. Only comments in braces are removed, because `%%` could pair across fields.
    Html,
}

/// A comment of a template language, as token sequences. Whitespace and `-` may separate the tokens.
struct BraceComment {
    opener: &'static [&'static str],
    closers: &'static [&'static [&'static str]],
    is_nestable: bool,
}

const BRACE_COMMENTS: [BraceComment; 7] = [
    // Liquid
    BraceComment { opener: &["{%", "comment"], closers: &[&["{%", "endcomment", "%}"]], is_nestable: true },
    BraceComment { opener: &["{%", "#"], closers: &[&["%}"]], is_nestable: false },
    // Hugo
    BraceComment { opener: &["{{", "/*"], closers: &[&["*/", "}}"]], is_nestable: false },
    BraceComment {
        opener: &["{{<", "comment"],
        closers: &[&["{{<", "/", "comment", ">}}"]],
        is_nestable: true,
    },
    BraceComment {
        opener: &["{{%", "comment"],
        closers: &[&["{{%", "/", "comment", "%}}"]],
        is_nestable: true,
    },
    // MDX
    BraceComment { opener: &["{", "/*"], closers: &[&["*/", "}"]], is_nestable: false },
    // kramdown
    BraceComment { opener: &["{::comment"], closers: &[&["{:/}"], &["{:/comment}"]], is_nestable: false },
];

/// Every comment contains one of these.
const COMMENT_MARKERS: [&str; 8] = ["%%", "<!--", "{%", "/*", "{{<", "{::", "]: ", "//]"];

/// The start and end tags of elements in which comment delimiters are content.
const CODE_ELEMENTS: [(&str, &str); 4] =
    [("<code", "</code"), ("<pre", "</pre"), ("<style", "</style"), ("<script", "</script")];

/// Returns `excerpt` without the comments that follow the offset `start`.
pub(in crate::markup) fn remove_comments<'a>(
    source_text: &'a MappedText<'a>,
    start: usize,
    syntax: CommentSyntax,
    findings: &mut Vec<Finding>,
) -> Cow<'a, MappedText<'a>> {
    let text = source_text.text();
    if !contains_any(&text[start..], &COMMENT_MARKERS) {
        return Cow::Borrowed(source_text);
    }
    let lines = MarkdownLine::split(text, start);
    let mut scanner =
        CommentScanner { source_text, text, lines: &lines, syntax, comments: Vec::new(), findings };
    scanner.scan_lines(start);
    if scanner.comments.is_empty() {
        return Cow::Borrowed(source_text);
    }
    let starts = std::iter::once(0).chain(scanner.comments.iter().map(|comment| comment.end));
    let ends = scanner.comments.iter().map(|comment| comment.start).chain([text.len()]);
    Cow::Owned(source_text.select_ranges(starts.zip(ends).map(|(start, end)| start..end)))
}

/// Returns the offset after the comments that `excerpt` starts with, or 0 if it starts with none.
pub(in crate::markup) fn skip_leading_comments(source_text: &MappedText) -> usize {
    let text = source_text.text();
    let skip_whitespace = |offset: usize| text.len() - text[offset..].trim_start().len();
    if !["<!--", "%%", "{", "["].iter().any(|opener| text.trim_start().starts_with(opener)) {
        return 0;
    }
    let (lines, findings) = (MarkdownLine::split(text, 0), &mut Vec::new());
    let mut scanner = CommentScanner {
        source_text,
        text,
        lines: &lines,
        syntax: CommentSyntax::PlainText,
        comments: Vec::new(),
        findings,
    };
    let mut end = 0;
    loop {
        let start = skip_whitespace(end);
        let line_index = lines.partition_point(|line| line.end() <= start);
        if line_index == lines.len() {
            return end;
        }
        if start >= lines[line_index].content_start() {
            scanner.scan_token(start, line_index);
        }
        let comment_end = scanner.comments.pop().map(|comment| comment.end);
        match comment_end.or_else(|| find_link_comment_end(&lines[line_index..])) {
            Some(comment_end) => end = comment_end,
            None => return end,
        }
    }
}

struct CommentScanner<'a> {
    source_text: &'a MappedText<'a>,
    text: &'a str,
    lines: &'a [MarkdownLine<'a>],
    syntax: CommentSyntax,
    /// The ranges to remove, in order.
    comments: Vec<Range<usize>>,
    findings: &'a mut Vec<Finding>,
}

impl CommentScanner<'_> {
    fn scan_lines(&mut self, start: usize) {
        let lines = self.lines;
        let indented_code = IndentedCode::new(self.text, lines);
        let mut offset = start;
        let mut box_fences = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            if offset <= line.start && self.syntax == CommentSyntax::Markdown {
                if line.opens_fenced_box() {
                    box_fences.extend(line.content.split("ad-").next());
                    continue;
                }
                if box_fences.pop_if(|fence| *fence == line.content).is_some() {
                    continue;
                }
                let count_fenced_lines =
                    || line.count_fenced_lines(&lines[index + 1..]).map(|count| count + 1);
                let code_line_count = indented_code.count_lines(index).or_else(count_fenced_lines);
                if let Some(count) = code_line_count {
                    offset = lines[index + count - 1].end();
                } else if let Some(end) = find_link_comment_end(&lines[index..]) {
                    self.comments.push(line.content_start()..end);
                    offset = end;
                }
            }
            offset = offset.max(line.content_start());
            let is_special = |byte: &u8| matches!(byte, b'\\' | b'`' | b'%' | b'<' | b'{');
            while let Some(rest) = self.text.as_bytes().get(offset..line.end())
                && let Some(distance) = rest.iter().position(is_special)
            {
                offset += distance;
                offset = self.scan_token(offset, index).unwrap_or(offset + 1);
            }
        }
    }

    /// Handles the special character at `offset`, and returns the offset at which to continue.
    fn scan_token(&mut self, offset: usize, line_index: usize) -> Option<usize> {
        let rest = &self.text[offset..self.lines[line_index].end()];
        let is_html = self.syntax == CommentSyntax::Html;
        match rest.as_bytes() {
            [b'{', ..] => self.scan_brace_comment(offset, line_index),
            [b'<', b'!', b'-', b'-', ..] if !is_html => Some(self.scan_html_comment(offset)),
            [b'<', ..] => skip_code_element(&self.text[offset..]).map(|length| offset + length),
            _ if is_html => None,
            [b'\\', _, ..] => Some(offset + 2),
            [b'`', ..] => Some(offset + measure_code_span(rest)),
            [b'%', b'%', ..] => Some(self.scan_percent_comment(offset, line_index)),
            _ => None,
        }
    }

    fn scan_percent_comment(&mut self, start: usize, line_index: usize) -> usize {
        let span = self.source_text.map_range(start..start + 2);
        let end = match percent::classify_token(self.text, &self.lines[line_index..], start) {
            PercentToken::Text => return start + 2,
            PercentToken::Ambiguous { end } => {
                let message =
                    "ambiguous `%%`: it is in the middle of a line, and its partner is in a later block";
                let finding = BAD_MARKUP
                    .create_finding(span, message)
                    .with_related_span(self.source_text.map_range(end - 2..end), "closes here");
                let help = "to open a comment, move `%%` to the start of a line; to print it, write `\\%\\%`";
                self.findings.push(finding.with_help(help));
                end
            }
            PercentToken::Comment { end } => end,
            PercentToken::BetweenPercentages { end } => {
                let finding = OMITTED_CONTENT
                    .create_finding(span, "the text up to the next `%%` is omitted as a comment");
                self.findings.push(finding.with_help("write a percentage with one `%`"));
                end
            }
            PercentToken::Unclosed => self.report_unclosed(start..start + 2),
        };
        self.remove_comment(start..end, line_index)
    }

    fn scan_html_comment(&mut self, start: usize) -> usize {
        let content_start = start + "<!--".len();
        // `<!-->` is a whole comment.
        let Some(content_end) = self.text[start + 2..].find("-->").map(|distance| start + 2 + distance)
        else {
            let end = self.report_unclosed(start..content_start);
            self.comments.push(start..end);
            return end;
        };
        let end = content_end + "-->".len();
        let content = self.text.get(content_start..content_end).unwrap_or_default();
        if content.contains("<!--") {
            self.report_reopened(start..content_start);
        }
        if self.syntax == CommentSyntax::PlainText {
            self.comments.push(start..end);
        } else if !content.is_empty() && !is_directive(content) {
            self.comments.push(content_start..content_end);
        }
        end
    }

    fn scan_brace_comment(&mut self, start: usize, line_index: usize) -> Option<usize> {
        let text = self.text;
        let (comment, content_start) = BRACE_COMMENTS
            .iter()
            .find_map(|comment| Some((comment, match_tokens(text, start, comment.opener)?)))?;
        let (mut depth, mut is_reopened) = (1, false);
        let candidates = memchr::memchr3_iter(b'{', b'%', b'*', &text.as_bytes()[content_start..]);
        for offset in candidates.map(|distance| content_start + distance) {
            if let Some(end) = comment.closers.iter().find_map(|closer| match_tokens(text, offset, closer)) {
                depth -= 1;
                if depth == 0 {
                    if is_reopened {
                        self.report_reopened(start..content_start);
                    }
                    return Some(self.remove_comment(start..end, line_index));
                }
            } else if match_tokens(text, offset, comment.opener).is_some() {
                depth += usize::from(comment.is_nestable);
                is_reopened = !comment.is_nestable;
            }
        }
        let end = self.report_unclosed(start..content_start);
        Some(self.remove_comment(start..end, line_index))
    }

    /// Removes `range`, with its lines if it fills them, because a blank line would end a table or a paragraph.
    fn remove_comment(&mut self, range: Range<usize>, line_index: usize) -> usize {
        let line = &self.lines[line_index];
        let after = self.text[range.end..].trim_start_matches([' ', '\t', '\r']);
        let fills_lines =
            range.start == line.content_start() && !line.starts_item() && after.starts_with('\n');
        let range = if fills_lines { line.start..self.text.len() - after.len() + 1 } else { range };
        self.comments.push(range.clone());
        range.end
    }

    /// Reports a comment that has no closing delimiter, and returns the end of the text.
    fn report_unclosed(&mut self, opener: Range<usize>) -> usize {
        let message = format!(
            "the comment that starts with `{}` is never closed, so the rest of the text is omitted",
            &self.text[opener.clone()]
        );
        let finding = OMITTED_CONTENT.create_finding(self.source_text.map_range(opener), message);
        self.findings.push(finding.with_help("close the comment, or put a `\\` before it to print it"));
        self.text.len()
    }

    fn report_reopened(&mut self, opener: Range<usize>) {
        let message = format!(
            "this comment contains another `{}`, so it omits the text up to the end of that one",
            &self.text[opener.clone()]
        );
        let finding = OMITTED_CONTENT.create_finding(self.source_text.map_range(opener), message);
        self.findings.push(finding.with_help("close each comment before the next one starts"));
    }
}

/// Returns the end of `tokens` if they start at `offset`.
fn match_tokens(text: &str, offset: usize, tokens: &[&str]) -> Option<usize> {
    let mut rest = &text[offset..];
    for token in tokens {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '-']).strip_prefix(token)?;
        if token.ends_with(char::is_alphabetic) && rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        {
            return None;
        }
    }
    Some(text.len() - rest.len())
}

/// Returns the length of the closed code element that `text` starts with, up to its end tag.
pub(in crate::markup) fn skip_code_element(text: &str) -> Option<usize> {
    let (start_tag, end_tag) = CODE_ELEMENTS.into_iter().find(|(start_tag, _)| {
        text.strip_prefix(start_tag).is_some_and(|rest| rest.starts_with(['>', ' ']))
    })?;
    let length = text[1..].find(start_tag).map_or(text.len(), |distance| distance + 1);
    text[..length].find(end_tag)
}

/// Returns the end of the `[//]: # (comment)` that starts `lines`. CommonMark prints one that follows a line of
/// text or has unbalanced parentheses.
fn find_link_comment_end(lines: &[MarkdownLine]) -> Option<usize> {
    let (label, rest) = lines[0].content.strip_prefix('[')?.split_once("]:")?;
    let after_destination =
        ["#", "<>"].iter().find_map(|destination| rest.trim_start().strip_prefix(destination));
    let title = after_destination.unwrap_or(rest).trim_start();
    let is_comment = label == "//"
        || after_destination.is_some() && (label.eq_ignore_ascii_case("comment") || title.starts_with('('));
    if !is_comment || label.contains(['^', ']']) {
        return None;
    }
    let closer = match title.chars().next() {
        Some('(') => ')',
        Some(quote @ ('"' | '\'')) => quote,
        _ => return Some(lines[0].end()),
    };
    let mut continuation =
        lines[1..].iter().take_while(|line| !line.content.is_empty() && !line.content.contains("]:"));
    let last_line =
        (!title[1..].contains(closer)).then(|| continuation.find(|line| line.content.ends_with(closer)));
    Some(last_line.flatten().unwrap_or(&lines[0]).end())
}
