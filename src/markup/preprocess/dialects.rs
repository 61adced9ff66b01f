//! Markdown extensions of other tools: LaTeX's breaks, and the templates and classes of Jekyll and Hugo.

use std::ops::Range;

use ecow::eco_format;

use super::{MarkdownLine, Preprocessor};

/// The line break after a line shorter than this many bytes is treated as intentional.
const MAX_SHORT_LINE_LENGTH: usize = 64;

/// Returns the range to remove if `line` is a layout command of another tool.
pub(super) fn find_layout_hint(line: &MarkdownLine, next: Option<&MarkdownLine>) -> Option<Range<usize>> {
    // Jekyll replaces the item above `{:toc}` with its table of contents.
    if line.starts_item() && next.is_some_and(|next| next.content == "{:toc}") {
        return Some(line.start..line.end());
    }
    let is_hint = matches!(line.content, "\\pagebreak" | "\\columnbreak")
        || line.content.starts_with("{:") && line.content.ends_with('}');
    is_hint.then(|| line.content_start()..line.end())
}

/// Returns the path in a link's `destination`, if CommonMark would reject it.
fn parse_nonstandard_path(destination: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 8] = [".md", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"];
    if let Some((_, tag)) = destination.rsplit_once("{%") {
        let (name, path) = tag.trim_end_matches(['%', '}']).trim().split_once(' ')?;
        return (name == "link").then(|| path.trim().trim_matches('"'));
    }
    if let Some((_, path)) = destination.strip_prefix("{{").and_then(|rest| rest.split_once("}}")) {
        return path.starts_with('/').then_some(path);
    }
    let file = destination.split('#').next()?.to_ascii_lowercase();
    (file.trim().contains(' ') && EXTENSIONS.iter().any(|extension| file.ends_with(extension)))
        .then_some(destination.trim())
}

impl<'a> Preprocessor<'a> {
    /// Inserts a hard break between stat block lines, which each start with a bold label, to match Obsidian.
    pub(super) fn scan_labeled_line(&mut self, line: &MarkdownLine, previous: Option<&MarkdownLine>) {
        let Some((label, rest)) = line.content.strip_prefix("**").and_then(|rest| rest.split_once("**"))
        else {
            return;
        };
        // Prose that wraps just before a bold word continues in lower case.
        let has_value =
            rest.trim_start().starts_with(|c: char| c.is_numeric() || c.is_uppercase() || c == '+');
        let needs_line_break = |previous_line: &&MarkdownLine| {
            let has_terminator =
                previous_line.content.ends_with(|c: char| c.is_numeric() || ".)".contains(c));
            previous_line.content.starts_with("**")
                && !previous_line.content.ends_with('\\')
                && (label.ends_with(':')
                    || rest.trim_start().starts_with(':')
                    || previous_line.content.len() < MAX_SHORT_LINE_LENGTH && (has_value || has_terminator))
        };
        if let Some(previous_line) = previous.filter(needs_line_break) {
            self.insert_text(previous_line.end(), "  ".into());
        }
    }

    /// Rewrites the link destination after the `]` at `offset`, if it is a path with spaces or a site generator's
    /// tag.
    pub(super) fn scan_nonstandard_destination(
        &mut self,
        offset: usize,
        lookahead: &'a str,
    ) -> Option<usize> {
        let (destination, _) = lookahead.strip_prefix("](")?.split_once(')')?;
        let path = parse_nonstandard_path(destination).filter(|path| !path.contains(['<', '>', '"', '(']))?;
        let (path, end) = (self.get_source_range(path), offset + "](".len() + destination.len());
        self.edits.extend([(offset + "](".len()..path.start, "<".into()), (path.end..end, ">".into())]);
        Some(end)
    }

    /// Rewrites MDX's `style={{ display: "none" }}` as an HTML attribute, so that the parser recognises its tag.
    pub(super) fn quote_jsx_style(&mut self, offset: usize, lookahead: &str) -> Option<usize> {
        let object = lookahead.strip_prefix("{{").filter(|_| self.source[..offset].ends_with("style="))?;
        let (declarations, _) = object.split_once("}}")?;
        let end = offset + "{{}}".len() + declarations.len();
        self.edits.push((offset..end, eco_format!("\"{}\"", declarations.replace('"', "'"))));
        Some(end)
    }
}
