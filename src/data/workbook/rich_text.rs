//! Bold and italic inside a cell.

use ecow::EcoString;

/// The emphasis of a run of text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Emphasis {
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
}

/// The text of a cell, divided into runs.
#[derive(Debug, Clone, Default)]
pub(super) struct RichText {
    pub(super) text: String,
    /// The offset at which each change of emphasis applies. The text starts without any.
    changes: Vec<(usize, Emphasis)>,
}

impl RichText {
    pub(super) fn append_run(&mut self, text: &str, emphasis: Emphasis) {
        let current = self.changes.last().map_or_default(|(_, emphasis)| *emphasis);
        if emphasis != current && !text.trim().is_empty() {
            self.changes.push((self.text.len(), emphasis));
        }
        self.text += text;
    }

    /// Returns the text with `<b>` and `<i>` elements, if its emphasis varies. That of a whole cell is the sheet's
    /// design, and not part of the text.
    pub(super) fn format_markup(&self) -> Option<EcoString> {
        let &(first_start, _) = self.changes.first()?;
        if self.changes.len() == 1 && self.text[..first_start].trim().is_empty() {
            return None;
        }
        let mut markup = self.text[..first_start].to_owned();
        let ends = self.changes[1..].iter().map(|(start, _)| *start).chain([self.text.len()]);
        for (&(start, emphasis), end) in self.changes.iter().zip(ends) {
            let (start_tags, end_tags) = match (emphasis.is_bold, emphasis.is_italic) {
                (true, true) => ("<b><i>", "</i></b>"),
                (true, false) => ("<b>", "</b>"),
                (false, true) => ("<i>", "</i>"),
                (false, false) => ("", ""),
            };
            // An element cannot continue into another paragraph.
            for line in self.text[start..end].split_inclusive('\n') {
                let content = line.trim();
                match content.is_empty() {
                    true => markup += line,
                    false => {
                        markup += &line.replacen(content, &format!("{start_tags}{content}{end_tags}"), 1)
                    }
                }
            }
        }
        Some(markup.trim().replace("\r\n", "\n").into())
    }
}
