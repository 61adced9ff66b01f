//! Finds claims, wiki links and Obsidian's highlights in inline content.

use std::ops::Range;

use super::{AttributeList, Preprocessor, SyntaxMark};
use crate::locale::is_east_asian;
use crate::source::find_byte;

/// The lookahead limit for the end of a wiki link, a code span or a highlight, which keeps the scan linear.
const MAX_LOOKAHEAD_BYTES: usize = 1000;

/// Whether `byte` can start inline syntax. Every byte of a book is tested, so it has no branch.
fn is_special_byte(byte: u8) -> bool {
    b"\\`[]=*{".iter().fold(false, |is_special, &special| is_special | (byte == special))
}

impl<'a> Preprocessor<'a> {
    /// Scans `range`, a part of a line. If `may_wrap`, a claim may continue on the following lines.
    pub(super) fn scan_inlines(&mut self, range: Range<usize>, may_wrap: bool) {
        let bytes = self.source.as_bytes();
        let limit = if may_wrap { bytes.len() } else { range.end };
        let mut is_in_emphasis = false;
        let mut offset = range.start;
        while let Some(distance) =
            bytes.get(offset..range.end).and_then(|rest| find_byte(rest, is_special_byte))
        {
            offset += distance;
            let lookahead = &self.source
                [offset..self.source.floor_char_boundary(range.end.min(offset + MAX_LOOKAHEAD_BYTES))];
            let is_after_space = offset == range.start || bytes[offset - 1].is_ascii_whitespace();
            let end = match bytes[offset] {
                b'\\' => Some(offset + 2),
                b'`' => Some(offset + measure_code_span(lookahead)),
                b'[' => self.scan_wiki_link(offset, lookahead).or_else(|| {
                    self.open_brackets.push(offset);
                    None
                }),
                b']' => self
                    .scan_claim(offset, limit)
                    .or_else(|| self.scan_nonstandard_destination(offset, lookahead)),
                b'*' => Some(self.scan_asterisks(offset, lookahead, &mut is_in_emphasis)),
                b'{' => self
                    .scan_attribute_list(offset, lookahead)
                    .or_else(|| self.quote_jsx_style(offset, lookahead)),
                b'=' if is_after_space => self.scan_highlight(offset, lookahead),
                _ => None,
            };
            offset = end.unwrap_or(offset + 1);
        }
    }

    /// Marks the asterisks of `2d6*10 or STR*2` as literal, which CommonMark would parse as emphasis delimiters.
    fn scan_asterisks(&mut self, offset: usize, lookahead: &str, is_in_emphasis: &mut bool) -> usize {
        let rest = lookahead.trim_start_matches('*');
        let end = offset + lookahead.len() - rest.len();
        self.separate_from_punctuation(offset..end);
        if end - offset == 1 {
            let (before, is_digit) = (&self.source[..offset], |c: char| c.is_ascii_digit());
            let is_closed = || {
                let next = rest.split_once('*');
                next.is_some_and(|(content, after)| {
                    !content.ends_with(' ') && !after.starts_with(|c| is_operand_boundary(c, '('))
                })
            };
            let is_multiplication = match (before.ends_with(is_digit), rest.starts_with(is_digit)) {
                (true, true) => true,
                (false, false) => false,
                _ => {
                    before.ends_with(|c| is_operand_boundary(c, ')'))
                        && rest.starts_with(|c| is_operand_boundary(c, '('))
                        && !*is_in_emphasis
                        && !is_closed()
                }
            };
            if is_multiplication {
                self.mark(SyntaxMark::Literal, offset..end);
            } else {
                *is_in_emphasis = !*is_in_emphasis && !rest.starts_with(' ');
            }
        }
        end
    }

    /// CommonMark ignores a delimiter between punctuation and a letter, as in `**注意：**これ`, because it expects a
    /// space there. East Asian text has none, so an empty mark hides the punctuation from the delimiter at `range`.
    fn separate_from_punctuation(&mut self, range: Range<usize>) {
        let before = self.source[..range.start].chars().next_back();
        let (Some(before), Some(after)) = (before, self.source[range.end..].chars().next()) else { return };
        if before.is_whitespace() || after.is_whitespace() || !(is_east_asian(before) || is_east_asian(after))
        {
            return;
        }
        match (before.is_alphanumeric(), after.is_alphanumeric()) {
            (false, true) => self.mark(SyntaxMark::Literal, range.start..range.start),
            (true, false) => self.mark(SyntaxMark::Literal, range.end..range.end),
            _ => {}
        }
    }

    fn scan_wiki_link(&mut self, offset: usize, lookahead: &'a str) -> Option<usize> {
        let inner = lookahead.strip_prefix("[[")?;
        let (inner, after) = inner.split_at(inner.find(['[', ']'])?);
        let after = after.strip_prefix("]]")?;
        let (name, label) =
            inner.split_once('|').map_or((inner, None), |(name, label)| (name, Some(label.trim())));
        let name = name.trim_end_matches('\\').trim();
        // `[[1]](url)` is a link with brackets in its text, and `[[[1]]]: text` must not become a link definition.
        if name.is_empty() || after.starts_with('(') || after.starts_with("]:") || is_inline_roll(name) {
            return None;
        }
        let is_embedded = self.source[..offset].ends_with('!') && offset > self.scanned_until;
        let label = label.filter(|label| !label.is_empty()).map(|label| self.get_source_range(label));
        let end = offset + inner.len() + 4;
        self.mark(
            SyntaxMark::Wiki { name: self.get_source_range(name), label, is_embedded },
            offset - usize::from(is_embedded)..end,
        );
        Some(end)
    }

    fn scan_claim(&mut self, offset: usize, limit: usize) -> Option<usize> {
        let opening = self.open_brackets.pop();
        let after = &self.source[offset + 1..limit];
        // A footnote reference or a link label may be followed by parenthesized text that starts with `=`.
        let allows_space = opening.is_some_and(|opening| {
            !self.source[opening..].starts_with("[^") && !self.source[..opening].ends_with(']')
        });
        let is_space = |c: char| c.is_whitespace() && c != '\n';
        let after = if allows_space { after.trim_start_matches(is_space) } else { after };
        let formula = after.strip_prefix('(')?.trim_start_matches(is_space).strip_prefix('=')?;
        let start = self.get_source_range(formula).start;
        let length = if start < self.unclosed_until { Err(0) } else { measure_formula(formula) };
        let (Some(opening), Ok(length)) = (opening, length) else {
            self.unclosed_until = self.unclosed_until.max(start + length.err().unwrap_or(0));
            self.mark(SyntaxMark::BrokenClaim, offset..start);
            return Some(start);
        };
        while self.edits.pop_if(|(range, _)| range.start > opening).is_some() {}
        let (content, formula) = (opening + 1..offset, start..start + length);
        self.mark(SyntaxMark::Claim { content, formula }, opening..start + length + 1);
        Some(start + length + 1)
    }

    fn scan_attribute_list(&mut self, offset: usize, lookahead: &str) -> Option<usize> {
        self.source[..offset].ends_with([')', ']']).then_some(())?;
        let (inner, _) = lookahead[1..].split_once('}')?;
        AttributeList::parse(inner)?;
        self.mark(SyntaxMark::Attributes, offset..offset + inner.len() + "{}".len());
        Some(self.scanned_until)
    }

    fn scan_highlight(&mut self, offset: usize, lookahead: &'a str) -> Option<usize> {
        let (content, _) = lookahead.strip_prefix("==")?.split_once("==")?;
        if content.is_empty() || content.trim() != content || content.contains(['[', '|', '=']) {
            return None;
        }
        self.mark(SyntaxMark::Highlight(self.get_source_range(content)), offset..offset + content.len() + 4);
        Some(self.scanned_until)
    }
}

fn is_operand_boundary(character: char, bracket: char) -> bool {
    character.is_ascii_alphanumeric() || character == bracket
}

/// The length of the code span that starts `text`, or of its backticks if it is not closed.
pub(in crate::markup) fn measure_code_span(text: &str) -> usize {
    let rest = text.trim_start_matches('`');
    let backticks = &text[..text.len() - rest.len()];
    backticks.len()
        + rest[..rest.floor_char_boundary(MAX_LOOKAHEAD_BYTES)]
            .find(backticks)
            .map_or(0, |offset| offset + backticks.len())
}

/// Virtual tabletops write rolls as `[[2d6]]` and `[[/r 2d6]]`.
fn is_inline_roll(name: &str) -> bool {
    let is_dice = name.contains('d')
        && name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_digit() || "d+-* ".contains(c));
    is_dice || name.starts_with("/r ") || name.starts_with("/roll ")
}

/// Returns the offset in `text` of the `)` that closes a claim, or `Err` with the offset of the paragraph's end.
fn measure_formula(text: &str) -> Result<usize, usize> {
    let (mut depth, mut is_quoted, mut is_blank_line) = (0, false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'\n' if is_blank_line => return Err(offset),
            b'"' => is_quoted = !is_quoted,
            b'(' if !is_quoted => depth += 1,
            b')' if !is_quoted && depth == 0 => return Ok(offset),
            b')' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_blank_line = byte == b'\n' || is_blank_line && (byte.is_ascii_whitespace() || byte == b'>');
    }
    Err(text.len())
}
