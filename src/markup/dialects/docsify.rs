//! Docsify's boxes: a paragraph that starts with `!>` or `?>`.

use super::rewriter::Rewriter;
use super::scanned_text::ScannedText;
use super::{Dialect, DialectContext};
use crate::source::contains_any;

pub(super) const DIALECT: Dialect =
    Dialect { detect: |text, _| contains_any(text, &["\n!> ", "\n?> "]), lower: lower_boxes };

const BOX_MARKERS: [(&str, &str); 2] = [("!> ", "warning"), ("?> ", "tip")];

fn lower_boxes(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for (index, line) in scanned.iter_prose_lines().filter(|(_, line)| line.prefix.is_empty()) {
        if let Some((marker, name)) = BOX_MARKERS.iter().find(|(marker, _)| line.content.starts_with(marker))
            && (scanned.follows_blank_line(index) || scanned.lines[index - 1].content.starts_with('#'))
        {
            rewriter.replace(line.start..line.start + marker.len(), format!("> [!{name}]\n> "));
        }
    }
}
