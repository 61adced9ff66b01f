//! A line of Markdown, split into its container prefix and its content.

/// One line.
#[derive(Debug)]
pub(in crate::markup) struct MarkdownLine<'a> {
    pub(in crate::markup) start: usize,
    /// Indentation, `>` and list markers.
    pub(in crate::markup) prefix: &'a str,
    /// The rest, without the spaces at its end.
    pub(in crate::markup) content: &'a str,
    length: usize,
}

impl<'a> MarkdownLine<'a> {
    /// The lines of `text` from `start` on.
    pub(in crate::markup) fn split(text: &'a str, mut start: usize) -> Vec<Self> {
        let mut lines = Vec::new();
        while start < text.len() {
            let rest = &text[start..];
            let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let (prefix, content) = rest[..length].split_at(measure_prefix(&rest[..length]));
            lines.push(Self { start, prefix, content: content.trim_ascii_end(), length });
            start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        }
        lines
    }

    pub(in crate::markup) fn content_start(&self) -> usize {
        self.start + self.prefix.len()
    }

    /// The offset of the line ending.
    pub(in crate::markup) fn end(&self) -> usize {
        self.start + self.length
    }

    /// The number of enclosing block quotes.
    pub(in crate::markup) fn quote_depth(&self) -> usize {
        self.prefix.bytes().filter(|&byte| byte == b'>').count()
    }

    pub(in crate::markup) fn starts_item(&self) -> bool {
        self.prefix.bytes().any(|byte| !matches!(byte, b' ' | b'\t' | b'>'))
    }

    /// The prefix of a blank line at the same quote depth.
    pub(in crate::markup) fn quote_prefix(&self) -> String {
        let quote_markers = &self.prefix[..self.prefix.rfind('>').map_or(0, |offset| offset + 1)];
        quote_markers.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
    }

    /// Whether this line opens one of Obsidian's ` ```ad-note ` boxes, whose content is Markdown.
    pub(in crate::markup) fn opens_fenced_box(&self) -> bool {
        self.content.starts_with("```") && self.content.trim_start_matches('`').starts_with("ad-")
    }

    /// If this line opens a code fence, how many of the following lines belong to it.
    pub(in crate::markup) fn count_fenced_lines(&self, following: &[Self]) -> Option<usize> {
        let fence_character = self.content.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = self.content.trim_start_matches(fence_character);
        let fence = &self.content[..self.content.len() - info.len()];
        if fence.len() < 3 || info.contains('`') {
            return None;
        }
        let depth = self.quote_depth();
        let is_closing_fence = |line: &Self| {
            line.content.starts_with(fence)
                && line.content.chars().all(|c| c == fence_character)
                && line.quote_depth() == depth
        };
        let end = following.iter().position(|line| is_closing_fence(line) || line.quote_depth() < depth);
        Some(end.map_or(following.len(), |end| end + usize::from(is_closing_fence(&following[end]))))
    }
}

fn measure_prefix(line: &str) -> usize {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_marker = match after_digits.len() < rest.len() {
            true => after_digits.strip_prefix(['.', ')']),
            false => rest.strip_prefix(['-', '*', '+']),
        };
        match after_marker {
            Some(after) if after.starts_with([' ', '\t']) => rest = after,
            _ => return line.len() - rest.len(),
        }
    }
}
