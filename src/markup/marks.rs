//! Expands the marks that preprocessing inserted into claims, wiki links and boxes.

use std::ops::Range;

use super::attribute_list::AttributeList;
use super::builder::OpenElement;
use super::hidden::remove_hidden_text;
use super::parser::{MarkupParser, OffsetSpace};
use super::preprocess::SyntaxMark;
use crate::document::*;
use crate::formula::BAD_FORMULA;
use crate::image::has_image_extension;
use crate::locale::is_line_break_spaced;
use crate::source::Span;

/// The tag under which a box is open in the builder.
const BOX_TAG: &str = ":::";

impl MarkupParser<'_> {
    /// Adds `text`, located at `range`, and expands its marks.
    pub(super) fn add_text(&mut self, mut text: &str, mut range: Range<usize>, offset_space: OffsetSpace) {
        while offset_space == OffsetSpace::Normalized
            && let Some((before, mark_index, after)) = self.normalized.split_at_mark(text)
        {
            self.tree.push_text(before, self.to_span(range.start..range.start + before.len(), offset_space));
            let (mark, source_range) = self.normalized.marks[mark_index].clone();
            self.expand_mark(mark, source_range);
            range.start = range.end.min(range.start + text.len() - after.len());
            text = after;
        }
        self.tree.push_text(text, self.to_span(range, offset_space));
    }

    fn expand_mark(&mut self, mark: SyntaxMark, range: Range<usize>) {
        let source = self.source_text.text();
        let span = self.source_text.map_range(range.clone());
        let create_callout =
            |name: Range<usize>| GroupKind::Callout(source[name].trim().to_lowercase().into());
        match mark {
            SyntaxMark::Claim { content: content_range, formula } => {
                let claim = ComputedValue {
                    claim: Some(self.source_text.map_range(content_range.clone())),
                    ..self.create_computed_value(formula)
                };
                self.add_element(OpenElement::Claim(claim), content_range, span);
            }
            SyntaxMark::BrokenClaim => {
                let finding =
                    BAD_FORMULA.create_finding(span, "the claim is missing its opening `[` or closing `)`");
                self.findings.push(finding.with_help("write it as `[16](= formula)`"));
                self.tree.push_text(&source[range], span);
            }
            SyntaxMark::Wiki { name, label, is_embedded: true }
                if has_image_extension(&source[name.clone()]) =>
            {
                self.add_embedded_image(&source[name], label.map_or("", |label| &source[label]), span);
            }
            SyntaxMark::Wiki { name, label, .. } => self.add_wiki_link(name, label, span),
            SyntaxMark::Literal => self.tree.push_text(&source[range], span),
            SyntaxMark::BlockId => self.tree.push_inline(InlineKind::Anchor(source[range].into()), span),
            SyntaxMark::Highlight(content_range) => {
                self.add_element(OpenElement::Styled(Style::Strong), content_range, span)
            }
            SyntaxMark::Callout { name, title } => match self.tree.current_element_mut() {
                OpenElement::Group(group) if group.kind == GroupKind::Quote => {
                    group.kind = create_callout(name);
                    self.add_element(OpenElement::Title, title, span);
                }
                _ => self.tree.push_text(&source[range], span),
            },
            SyntaxMark::BoxStart { name, title } => {
                let mut group = Group::new(create_callout(name.clone()), Vec::new());
                if let Some((_, attributes)) =
                    AttributeList::split_suffix(source[range].trim_end_matches([':', ' ']))
                {
                    attributes.apply(&mut group.style_overrides, span, self.findings);
                    // `::: {float=right}` has no name.
                    if source[name].contains('=') {
                        group.kind = GroupKind::Plain;
                    }
                }
                if matches!(&group.kind, GroupKind::Callout(name) if name == LANDSCAPE_CLASS) {
                    group.kind = GroupKind::Plain;
                    group.style_overrides.classes.push(LANDSCAPE_CLASS.into());
                }
                self.tree.open(OpenElement::Group(group), BOX_TAG, span);
                self.add_element(OpenElement::Title, title, span);
            }
            SyntaxMark::Attributes => self.add_attributes(&source[range], span),
            SyntaxMark::Break(kind) => self.tree.push_block(BlockKind::Break(kind), span),
            SyntaxMark::BoxEnd => {
                self.tree.close_tag(&[BOX_TAG], &[], span);
            }
        }
    }

    /// Adds the line break at the source `range` as a space, unless the script on both sides has no spaces.
    pub(super) fn add_soft_break(&mut self, range: Range<usize>) {
        let is_text = |c: &char| !(c.is_ascii_whitespace() || "*_~`[]>".contains(*c));
        let source = self.source_text.text();
        let before = source.get(..range.start).and_then(|text| text.chars().rfind(is_text));
        let after = source.get(range.end..).and_then(|text| text.chars().find(is_text));
        if before.zip(after).is_none_or(|(before, after)| is_line_break_spaced(before, after)) {
            self.tree.push_space(self.source_text.map_range(range));
        }
    }

    /// Applies the attribute list `text` to the preceding image or link. After anything else, it is text.
    fn add_attributes(&mut self, text: &str, span: Span) {
        let Some((_, attributes)) = AttributeList::split_suffix(text) else { return };
        match self.tree.last_inline_mut().map(|inline| &mut inline.kind) {
            Some(InlineKind::Image(image)) => {
                let get_text =
                    |name| remove_hidden_text(attributes.get(name).unwrap_or_default()).as_ref().into();
                (image.caption, image.credit) = (get_text("caption"), get_text("credit"));
                attributes.apply(&mut image.style_overrides, span, self.findings);
                image.style_overrides.convert_alignment_to_float();
            }
            Some(InlineKind::Link(_)) => {}
            _ => self.tree.push_text(text, span),
        }
    }

    /// Adds `element`, with the source text in `content_range` parsed as its content.
    fn add_element(&mut self, element: OpenElement, content_range: Range<usize>, span: Span) {
        let element_id = self.tree.open(element, "", span);
        self.parse_inline_text(
            &self.source_text.text()[content_range.clone()],
            content_range.start,
            OffsetSpace::Source,
        );
        self.tree.close(element_id);
    }

    /// Creates the computed value whose formula is at `range` in the source.
    pub(super) fn create_computed_value(&self, range: Range<usize>) -> ComputedValue {
        let source = &self.source_text.text()[range.clone()];
        let start = range.end - source.trim_start().len();
        let source = source.trim();
        // A formula that wraps inside a quote has `>` at the start of each line. Replacing it with spaces preserves
        // offsets.
        let mut is_at_line_start = false;
        let formula = source.chars().map(|c| {
            is_at_line_start = matches!(c, '\n' | '\r') || is_at_line_start && matches!(c, '>' | ' ');
            if is_at_line_start { ' ' } else { c }
        });
        let formula_span = self.source_text.map_range(start..start + source.len());
        ComputedValue {
            formula: formula.collect(),
            formula_span,
            claim: None,
            content: Vec::new(),
            working: Vec::new(),
            reads: Vec::new(),
        }
    }

    fn add_wiki_link(&mut self, name: Range<usize>, label: Option<Range<usize>>, span: Span) {
        let source = &*remove_hidden_text(&self.source_text.text()[name.clone()]);
        let source = source.trim();
        // Other tools insert a table of contents here. Rulesmith renders it in the navigation.
        if source.trim_matches('_').eq_ignore_ascii_case("toc") {
            return;
        }
        let link = OpenElement::Link(Target::Wiki(source.into()));
        if let Some(label) = label {
            return self.add_element(link, label, span);
        }
        let (file, fragment) = source.rsplit_once('#').unwrap_or((source, ""));
        let is_heading =
            !fragment.is_empty() && (file.is_empty() || !fragment.starts_with('^') && !file.ends_with(' '));
        let label_text = if is_heading {
            fragment
        } else if fragment.starts_with('^') {
            file
        } else {
            source
        };
        let element_id = self.tree.open(link, "", span);
        self.tree.push_text(label_text, self.source_text.map_range(name));
        self.tree.close(element_id);
    }

    /// `![[map.png|300]]`: `label` is the alternative text, a width in pixels, or both.
    fn add_embedded_image(&mut self, path: &str, label: &str, span: Span) {
        let mut image = Image::new(path).with_label(&format!("|{}", remove_hidden_text(label)));
        image.alt = image.alt.trim_start_matches('|').into();
        self.tree.push_inline(InlineKind::Image(Box::new(image)), span);
    }
}
