//! Code spans and code blocks, which may be computed values and directives.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::BAD_MARKUP;
use super::parser::{MarkupParser, OffsetSpace};
use crate::document::{BlockKind, Directive, DirectiveKind, InlineKind};
use crate::finding::find_closest_name;

fn suggest_directive(language: &str) -> Option<&'static str> {
    find_closest_name(language, ["table", "entry"]).or((language == "entries").then_some("entry"))
}

impl MarkupParser<'_> {
    /// Adds a code span, which is a computed value if it starts with `=` between single backticks.
    pub(super) fn add_code_span(&mut self, code: &str, range: Range<usize>) {
        let source = self.source_text.text().get(range.clone()).unwrap_or_default();
        let formula = source.strip_prefix('`').and_then(|rest| rest.trim_start().strip_prefix('='));
        let is_formula = |formula: &&str| {
            // `= this.name` and `= [[Note]].name` belong to Obsidian's Dataview.
            !formula.starts_with(['=', '>', '`'])
                && !formula.contains("this.")
                && !formula.contains("]].")
                && formula.ends_with('`')
        };
        let kind = match formula.filter(is_formula) {
            Some(formula) => InlineKind::Value(Box::new(
                self.create_computed_value(range.end - formula.len()..range.end - 1),
            )),
            None => InlineKind::Code(self.restore_source(code).into()),
        };
        self.tree.push_inline(kind, self.source_text.map_range(range));
    }

    /// Parses a code block or an HTML block.
    pub(super) fn parse_verbatim_block<'e>(
        &mut self,
        tag: &Tag,
        lines: impl Iterator<Item = (Event<'e>, Range<usize>)>,
        text: &str,
        range: Range<usize>,
        continues_html: bool,
    ) {
        let is_html = *tag == Tag::HtmlBlock
            || *tag == Tag::CodeBlock(CodeBlockKind::Indented) && (self.skipped.is_some() || continues_html);
        let mut body = String::with_capacity(range.len());
        let mut body_range: Option<Range<usize>> = None;
        for (event, line) in lines {
            let (Event::Text(content) | Event::Html(content)) = event else { continue };
            let consumed_range = body_range.get_or_insert(line.start..line.start);
            if !is_html {
                body.push_str(&content);
            } else if line.start >= consumed_range.end {
                // Spaces replace the prefix of the enclosing quote or list, to preserve offsets.
                body.extend(std::iter::repeat_n(' ', line.start - consumed_range.end));
                body.push_str(&text[line.clone()]);
            }
            consumed_range.end = consumed_range.end.max(line.end);
        }
        let body_range = body_range.unwrap_or(range.clone());
        if is_html {
            self.parse_html(&body, body_range.start, OffsetSpace::Normalized);
            self.end_skipping_with_block();
            return self.tree.end_paragraph();
        }
        let body = self.restore_source(&body);
        let language = if let Tag::CodeBlock(CodeBlockKind::Fenced(info)) = tag { info.trim() } else { "" };
        let create_directive = |kind| {
            let body_span = self.to_span(body_range, OffsetSpace::Normalized);
            BlockKind::Directive(Box::new(Directive { kind, body: body.to_string(), body_span }))
        };
        let kind = match language.to_lowercase().as_str() {
            _ if self.skipped.is_some() => return,
            "table" => create_directive(DirectiveKind::Table),
            "entry" => create_directive(DirectiveKind::Entry),
            language_name => {
                let is_directive = || body.lines().any(|line| line.starts_with("from:"));
                if let Some(suggestion) = suggest_directive(language_name).filter(|_| is_directive()) {
                    let message =
                        format!("`{language_name}` is not a directive name, so the block is printed as code");
                    let finding = BAD_MARKUP
                        .create_finding(self.to_span(range.clone(), OffsetSpace::Normalized), message);
                    self.findings.push(finding.with_help(format!("did you mean `{suggestion}`?")));
                }
                BlockKind::Code(body.trim_end_matches('\n').into())
            }
        };
        self.tree.push_block(kind, self.to_span(range, OffsetSpace::Normalized));
    }
}
