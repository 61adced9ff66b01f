//! The Columns and Multi-Column Markdown plug-ins. The book has its own columns, so their content is set in sequence.

use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::ScannedText;
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::contains_any;

pub(in crate::markup::dialects) const DIALECT: Dialect =
    Dialect { detect: |text, _| contains_any(text, &["```col", "multi-column"]), lower: lower_columns };

const COLUMN_LANGUAGES: [&str; 2] = ["col", "col-md"];

const SETTINGS_LANGUAGES: [&str; 2] = ["column-settings", "multi-column-settings"];

/// The words that follow `---` or `===` on a line that starts, divides or ends a region.
const REGION_MARKERS: [&str; 8] = [
    "start-multi-column",
    "multi-column-start",
    "end-multi-column",
    "multi-column-end",
    "column-break",
    "break-column",
    "column-end",
    "end-column",
];

/// The settings that may start a column, before a line of `===`.
const COLUMN_SETTINGS: [&str; 4] = ["flexGrow", "height", "textAlign", "border"];

fn lower_columns(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for fence in scanned.iter_fences() {
        if SETTINGS_LANGUAGES.contains(&fence.info) {
            rewriter.remove(fence.range);
        } else if COLUMN_LANGUAGES.contains(&fence.info) {
            fence.remove_delimiters(rewriter);
            // The open fences in the body, each with whether it is a column.
            let mut open_fences = Vec::new();
            let mut is_in_settings = true;
            for line in fence.body {
                let info = line.content.trim_start_matches('`');
                let delimiter = &line.content[..line.content.len() - info.len()];
                let is_setting =
                    COLUMN_SETTINGS.iter().any(|key| info.starts_with(key)) && info.contains('=');
                let is_layout = match open_fences.last() {
                    Some(&(opener, is_column)) if opener == line.content => {
                        open_fences.pop();
                        is_column
                    }
                    None | Some((_, true)) if delimiter.len() >= 3 => {
                        open_fences.push((delimiter, COLUMN_LANGUAGES.contains(&info)));
                        COLUMN_LANGUAGES.contains(&info)
                    }
                    _ => is_in_settings && (is_setting || line.content == "==="),
                };
                is_in_settings = is_layout;
                if is_layout {
                    rewriter.remove(line.content_start()..line.end());
                }
            }
        }
    }
    for (_, line) in scanned.iter_prose_lines() {
        let marker = line.content.strip_prefix("--- ").or_else(|| line.content.strip_prefix("=== "));
        if marker
            .and_then(|rest| rest.split([' ', ':']).next())
            .is_some_and(|word| REGION_MARKERS.contains(&word))
        {
            rewriter.remove(line.content_start()..line.end());
        }
    }
}
