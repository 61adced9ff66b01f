//! Restricted fields in the YAML of a fenced `statblock`.

use std::ops::Range;

use super::{Access, Audiences};
use crate::data::{normalize_name, parse_boolean_setting};
use crate::finding::Finding;
use crate::markup::preprocess::MarkdownLine;
use crate::source::Span;

impl Audiences {
    /// Returns the byte ranges to remove from the stat block that starts `lines`, if one does.
    pub(super) fn find_excluded_statistics(
        &self,
        lines: &[MarkdownLine],
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Vec<Range<usize>> {
        let Some((fence, following)) = lines.split_first() else { return Vec::new() };
        let is_stat_block =
            fence.content.trim_start_matches(['`', '~']).trim().eq_ignore_ascii_case("statblock");
        let Some(line_count) = is_stat_block.then(|| fence.count_fenced_lines(following)).flatten() else {
            return Vec::new();
        };
        let body = &following[..line_count];
        let (mut ranges, mut index) = (Vec::new(), 0);
        while let Some(line) = body.get(index) {
            index += 1;
            let Some((key, value)) = line.content.split_once(':') else { continue };
            let key = key.trim_matches(['"', '\'', ' ']);
            let is_nested =
                |next: &&MarkdownLine| next.content.is_empty() || next.prefix.len() > line.prefix.len();
            let field_lines = &body[index - 1..index + body[index..].iter().take_while(is_nested).count()];
            // The access of the whole mapping, if this field sets it.
            let mapping_access = if key.eq_ignore_ascii_case("audience") {
                let values = field_lines.iter().filter_map(|line| line.content.rsplit(':').next());
                self.classify_values(
                    values.flat_map(|value| value.split(['[', ']', '"', '\''])),
                    span,
                    findings,
                )
            } else {
                let is_true = parse_boolean_setting(value.trim()) == Some(true);
                is_true
                    .then(|| self.classify_flag(&normalize_name(key)))
                    .filter(|access| *access != Access::Public)
            };
            if mapping_access == Some(Access::Excluded) {
                let starts_own_item =
                    |other: &MarkdownLine| other.starts_item() && other.prefix.len() == line.prefix.len();
                let Some(start) = body[..index].iter().rposition(starts_own_item) else {
                    return Vec::from_iter(body.last().map(|last| fence.content_start()..last.end()));
                };
                let is_in_item = |next: &&MarkdownLine| {
                    is_nested(next) || next.prefix.len() == line.prefix.len() && !next.starts_item()
                };
                index += body[index..].iter().take_while(is_in_item).count();
                ranges.push(body[start].start..body[index - 1].end());
            } else if mapping_access.is_some() || self.classify_field(key) == Access::Excluded {
                index += field_lines.len() - 1;
                ranges.push(line.content_start()..body[index - 1].end());
            }
        }
        ranges
    }
}
