//! Findings about characters that cannot be printed.

use super::word::{GlyphIssue, Word};
use crate::finding::{Code, Finding, STRAY_CHARACTER};
use crate::source::{Sources, Span};
use crate::typeset::blocks::BlockFlow;
use crate::typeset::codes::create_installed_font_finding;
use crate::typeset::{MISSING_GLYPH, RIGHT_TO_LEFT};

/// Deduplicates the glyph issues of one text inline.
#[derive(Default)]
pub(super) struct GlyphIssueReporter {
    issues: Vec<GlyphIssue>,
    reported_lines: Vec<(&'static Code, usize)>,
}

impl GlyphIssueReporter {
    /// Reports `issue` in `word`: once per installed font, and once per source line for every other kind.
    pub(super) fn report_issue(&mut self, issue: GlyphIssue, word: &Word, span: Span, flow: &mut BlockFlow) {
        /// Bounds the source searches for text in a script that no font covers.
        const MAX_ISSUES: usize = 50;
        let is_new = match issue {
            GlyphIssue::Installed(_) => flow.register_installed_font(&word.font),
            _ => self.issues.len() < MAX_ISSUES && !self.issues.contains(&issue),
        };
        if !is_new {
            return;
        }
        self.issues.push(issue);
        let sources = &flow.typesetter.book.sources;
        let finding = create_finding(issue, word, span, sources);
        let line =
            sources.get_file(span).map_or(0, |file| file.compute_position(finding.span.range().start).line);
        if matches!(issue, GlyphIssue::Installed(_)) || !self.reported_lines.contains(&(finding.code, line)) {
            self.reported_lines.push((finding.code, line));
            flow.findings.push(finding);
        }
    }
}

/// Creates the finding for `issue` in `word`, whose source text is within `span`.
fn create_finding(issue: GlyphIssue, word: &Word, span: Span, sources: &Sources) -> Finding {
    let find_span = |character: char| {
        let offset = sources.get_file(span).and_then(|file| file.text.get(span.range())?.find(character));
        offset.map_or(span, |offset| {
            let start = span.range().start + offset;
            Span::new(span.file, start..start + character.len_utf8())
        })
    };
    let format_code_point = |character: char| format!("U+{:04X}", u32::from(character));
    match issue {
        GlyphIssue::Missing(c) => MISSING_GLYPH
            .create_finding(
                find_span(c),
                format!("no font can draw the character {c} ({})", format_code_point(c)),
            )
            .with_help("list a font that has it under `theme.fonts.fallback` in book.yaml"),
        GlyphIssue::Nonprinting(c) => {
            let kind = if c.is_control() { "control" } else { "private-use" };
            STRAY_CHARACTER.create_finding(
                find_span(c),
                format!("the {kind} character {} is printed as ◊", format_code_point(c)),
            )
        }
        GlyphIssue::Installed(c) => create_installed_font_finding(&word.font, find_span(c)),
        GlyphIssue::RightToLeft(c) => RIGHT_TO_LEFT
            .create_finding(find_span(c), "right-to-left text is not supported in print output")
            .with_help("the site shows it correctly: use `--only html`"),
    }
}
