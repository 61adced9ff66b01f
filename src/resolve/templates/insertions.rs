//! Text to insert into the source of a template.

use std::ops::Range;

/// Texts to insert, each with its byte offset.
#[derive(Default)]
pub(super) struct Insertions(Vec<(usize, String)>);

impl Insertions {
    pub(super) fn add(&mut self, offset: usize, text: impl Into<String>) {
        self.0.push((offset, text.into()));
    }

    /// Prepends `text`, before any other insertion at offset 0.
    pub(super) fn prepend(&mut self, text: String) {
        self.0.insert(0, (0, text));
    }

    pub(super) fn charge_expression(&mut self, expression: Range<usize>) {
        self.add(expression.start, " (");
        self.add(expression.end, ") | __charge_value ");
    }

    pub(super) fn apply(mut self, source: &str) -> String {
        self.0.sort_by_key(|(offset, _)| *offset);
        let (mut result, mut copied_length) = (String::new(), 0);
        for (offset, insertion) in &self.0 {
            result.extend([&source[copied_length..*offset], insertion]);
            copied_length = *offset;
        }
        result + &source[copied_length..]
    }
}
