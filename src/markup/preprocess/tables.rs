//! Preprocesses pipe tables: separates them from adjacent text, and pads the header so that the parser drops no cell.

use ecow::{EcoString, eco_format};

use super::delimiter_rows::lacks_delimiter_row;
use super::{MarkdownLine, Preprocessor};

impl Preprocessor<'_> {
    /// If a table starts at the first of `lines`, preprocesses it and returns its line count.
    pub(super) fn scan_table(
        &mut self,
        previous: Option<&MarkdownLine>,
        lines: &[MarkdownLine],
    ) -> Option<usize> {
        let [header, second_line, body @ ..] = lines else { return None };
        let has_delimiter_row = is_delimiter_row(second_line)
            && header.content.contains('|')
            && header.quote_depth() == second_line.quote_depth();
        if !has_delimiter_row && !lacks_delimiter_row(previous, lines) {
            return None;
        }
        let line_count =
            2 + (0..body.len()).take_while(|&index| continues_table(header, &body[index..])).count();
        if previous.is_some_and(|line| !line.content.is_empty()) && !header.starts_item() {
            self.insert_blank_line_before(header);
        }
        let mut cell_counts = Vec::with_capacity(line_count);
        for (index, line) in lines[..line_count].iter().enumerate() {
            if index > 1 && is_comment(line) {
                self.result.comments.push(self.get_source_range(line.content));
                self.edits.push((lines[index - 1].end()..line.end(), EcoString::new()));
                continue;
            }
            cell_counts.push((line, self.scan_row(line)));
        }
        let max_cell_count = cell_counts.iter().map(|(_, count)| *count).max().unwrap_or(0);
        for (index, &(line, count)) in
            cell_counts.iter().enumerate().filter(|(_, (_, count))| *count < max_cell_count)
        {
            self.result.short_rows.push((line.start..line.end(), count));
            if index <= usize::from(has_delimiter_row) {
                let closing = if ends_with_pipe(line) { "" } else { "|" };
                let padding = [" |", "-|"][index].repeat(max_cell_count - count);
                self.insert_text(
                    line.content_start() + line.content.len(),
                    eco_format!("{closing}{padding}"),
                );
            }
        }
        match has_delimiter_row {
            true => self.check_delimiter_width(&cell_counts),
            false => self.insert_delimiter_row(header, second_line, max_cell_count),
        }
        if lines.get(line_count).is_some_and(|line| !line.content.is_empty()) {
            self.insert_blank_line_after(&lines[line_count - 1]);
        }
        Some(line_count)
    }

    /// Scans a row and returns its cell count. A pipe inside a mark does not separate cells.
    fn scan_row(&mut self, line: &MarkdownLine) -> usize {
        let edit_count = self.edits.len();
        self.open_brackets.clear();
        self.scan_inlines(line.content_start()..line.end(), false);
        let marked_pipe_count: usize = self
            .edits
            .iter()
            .skip(edit_count)
            .map(|(range, _)| count_pipes(&self.source[range.clone()]))
            .sum();
        let outer_pipe_count = usize::from(line.content.starts_with('|')) + usize::from(ends_with_pipe(line));
        (count_pipes(line.content) + 1).saturating_sub(marked_pipe_count + outer_pipe_count).max(1)
    }
}

pub(super) fn count_pipes(text: &str) -> usize {
    memchr::memchr_iter(b'|', text.as_bytes()).filter(|&offset| !text[..offset].ends_with('\\')).count()
}

/// Whether `text` has a pipe outside wiki links, images and code spans, which distinguishes a row from prose.
fn has_cell_separator(text: &str) -> bool {
    let (mut is_in_brackets, mut is_in_code, mut previous) = (false, false, b' ');
    text.bytes().any(|byte| {
        match byte {
            b'[' if matches!(previous, b'[' | b'!') => is_in_brackets = true,
            b']' => is_in_brackets = false,
            b'`' if previous != b'`' => is_in_code = !is_in_code,
            _ => {}
        }
        let is_escaped = std::mem::replace(&mut previous, byte) == b'\\';
        byte == b'|' && !is_escaped && !is_in_brackets && !is_in_code
    })
}

pub(super) fn ends_with_pipe(line: &MarkdownLine) -> bool {
    line.content.ends_with('|') && !line.content.ends_with("\\|")
}

/// Whether `line` is the delimiter row under a header.
pub(super) fn is_delimiter_row(line: &MarkdownLine) -> bool {
    line.content.bytes().all(|byte| b"|-: \t".contains(&byte))
        && line.content.contains('|')
        && line.content.contains('-')
        && !line.starts_item()
}

fn is_comment(line: &MarkdownLine) -> bool {
    line.content.starts_with("<!--") && line.content.find("-->") == Some(line.content.len() - 3)
}

/// Whether the first of `lines` belongs to the table under `header`.
fn continues_table(header: &MarkdownLine, lines: &[MarkdownLine]) -> bool {
    let is_row = |line: &MarkdownLine| {
        let has_outer_pipe = line.content.starts_with('|') || ends_with_pipe(line);
        let has_cells = !line.content.starts_with("# ")
            && !line.content.starts_with("##")
            && has_cell_separator(line.content);
        line.quote_depth() == header.quote_depth() && !line.starts_item() && (has_outer_pipe || has_cells)
    };
    match lines {
        [line, ..] if !is_comment(line) => is_row(line),
        [_, next, rest @ ..] => is_row(next) && !rest.first().is_some_and(is_delimiter_row),
        _ => false,
    }
}
