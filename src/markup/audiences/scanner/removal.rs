//! Records the edits that remove restricted content, together with the markup that would remain empty.

use std::ops::Range;

use ecow::{EcoString, eco_format};

use super::{Edit, Scanner, TextSyntax};
use crate::markup::UNKNOWN_AUDIENCE;
use crate::source::Span;

impl Scanner<'_> {
    pub(super) fn remove_range(&mut self, range: Range<usize>, replacement: EcoString) {
        self.scanned_until = self.scanned_until.max(range.end);
        self.edits.push(Edit { range, replacement, is_restricted: true });
    }

    /// Removes the lines in `range`. A blank line keeps the blocks around them apart, except in a list.
    pub(super) fn remove_lines(&mut self, range: Range<usize>) {
        let line = &self.lines.lines[range.start];
        let separator =
            if line.starts_item() { EcoString::new() } else { eco_format!("{}\n", line.quote_prefix()) };
        self.remove_range(self.lines.to_byte_range(range), separator);
    }

    /// Removes everything from `start`, where restricted content opens that `closer` never ends.
    pub(super) fn remove_unclosed(&mut self, start: usize, closer: &str, span: Span) {
        let message =
            format!("restricted content has no closing `{closer}`, so the rest of the text is left out");
        self.findings
            .push(UNKNOWN_AUDIENCE.create_finding(span, message).with_help(format!("add `{closer}`")));
        self.remove_range(start..self.source.text().len(), EcoString::new());
    }

    /// Removes a mark of the included `audience` that the parser would print.
    pub(super) fn remove_mark(&mut self, range: Range<usize>, audience: &str) {
        let replacement = match self.audiences.labels_content {
            true => eco_format!("<span class=\"{audience}\">&#8203;</span>"),
            false => EcoString::new(),
        };
        self.edits.push(Edit { range, replacement, is_restricted: false });
    }

    /// Removes the row `index` if the edits from `first_edit` on leave none of its text.
    pub(super) fn remove_empty_row(&mut self, index: usize, first_edit: usize) {
        let (line, text) = (&self.lines.lines[index], self.source.text());
        let count_letters = |range: Range<usize>| text[range].chars().filter(|c| c.is_alphanumeric()).count();
        let edits = self.edits[first_edit..].iter().filter(|edit| edit.is_restricted);
        let removed_count: usize = edits.map(|edit| count_letters(edit.range.clone())).sum();
        if !self.lines.is_table_header(index) && removed_count == count_letters(line.start..line.end()) {
            self.remove_range(self.lines.to_byte_range(index..index + 1), EcoString::new());
        }
    }

    /// Removes the block that the mark on the line `index` follows, or else the one that it precedes.
    pub(super) fn remove_adjacent_block(&mut self, index: usize, span: Span) {
        let lines = self.lines;
        let is_content = |&index: &usize| {
            index < lines.lines.len()
                && (!lines.is_boundary(index) || lines.get_heading_level(index).is_some())
        };
        let follows_blank_line = index == 0 || lines.lines[index - 1].content.is_empty();
        match Some(if follows_blank_line { index + 1 } else { index - 1 }).filter(is_content) {
            Some(other) => self.remove_lines(match lines.get_heading_level(other) {
                Some(level) => other.min(index)..lines.find_section(other, level).end,
                None => lines.find_marked_block(index),
            }),
            None => {
                let message = "the audience mark is not beside a paragraph, list, table or heading, so the whole text is left out";
                let help = "put the restricted content in a `:::` box";
                self.findings.push(UNKNOWN_AUDIENCE.create_finding(span, message).with_help(help));
                self.remove_range(lines.to_byte_range(0..lines.lines.len()), EcoString::new());
            }
        }
    }

    /// Removes the section, column, row, item or paragraph whose mark is at `offset` on the line `index`.
    pub(super) fn remove_block(&mut self, index: usize, offset: usize) {
        let lines = self.lines;
        if let Some(level) = lines.get_heading_level(index) {
            self.remove_lines(lines.find_section(index, level));
        } else if lines.is_table_header(index) {
            let to_edit = |range| Edit { range, replacement: EcoString::new(), is_restricted: true };
            self.edits.extend(lines.list_column_cells(index, offset).into_iter().map(to_edit));
        } else if lines.is_table_row(index) {
            self.remove_range(lines.to_byte_range(index..index + 1), EcoString::new());
        } else {
            self.remove_lines(lines.find_block(index));
        }
    }

    /// Removes the element at `range`, with the heading, column or item of which it is the whole content.
    pub(super) fn remove_element(&mut self, mut range: Range<usize>) {
        let (lines, text) = (self.lines, self.source.text());
        if self.syntax == TextSyntax::Html {
            return self.remove_range(range, EcoString::new());
        }
        // Emphasis around nothing would be printed as its delimiters.
        while ['*', '_', '~']
            .iter()
            .any(|&c| text[..range.start].ends_with(c) && text[range.end..].starts_with(c))
        {
            range = range.start - 1..range.end + 1;
        }
        let (first_index, last_index) = (lines.find_line(range.start), lines.find_line(range.end - 1));
        let (first_line, last_line) = (&lines.lines[first_index], &lines.lines[last_index]);
        let before = text.get(first_line.content_start()..range.start).unwrap_or_default().trim();
        let after = text.get(range.end..last_line.end()).unwrap_or_default().trim();
        let fills_heading =
            before.bytes().all(|byte| byte == b'#') && (after.is_empty() || after.starts_with('{'));
        let fills_cell =
            (before.is_empty() || before.ends_with('|')) && (after.is_empty() || after.starts_with('|'));
        if fills_heading && lines.get_heading_level(first_index).is_some()
            || fills_cell && lines.is_table_header(first_index)
        {
            self.remove_block(first_index, range.start);
        } else if before.is_empty() && after.is_empty() {
            let item_end = first_line.starts_item().then(|| lines.find_indented_block(first_index).end);
            let end = item_end.unwrap_or(0).max(last_index + 1);
            return self.remove_range(lines.to_byte_range(first_index..end), EcoString::new());
        } else if before.is_empty() {
            range.end += usize::from(text[range.end..].starts_with(' '));
        } else if text[..range.start].ends_with(' ') && !text[range.end..].starts_with(char::is_alphanumeric)
        {
            range.start -= 1;
        }
        self.remove_range(range, EcoString::new());
    }
}
