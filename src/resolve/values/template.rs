//! Renders an entry with a template.

use std::cell::RefCell;
use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use tera::{Context, Kwargs, State, Tera, TeraResult};

use super::ResolveWorker;
use super::context::TeraConverter;
use super::field_log::FieldSelection;
use super::output_validation::{check_rendered_output, check_unknown_field};
use crate::data::Spanned;
use crate::document::{
    self, Block, BlockKind, Inline, InlineKind, visit_blocks_mut, visit_inline_sequences_mut,
};
use crate::formula::{EvalError, Formula, Scope, Value};
use crate::markup;
use crate::number::Number;
use crate::resolve::templates::CONDITION_FILTER;
use crate::rules::Rules;
use crate::source::{MappedText, Span};

/// The state of one rendering, shared with the `markdown` filter and the `eval` function.
#[derive(Default)]
struct RenderState {
    item: Value,
    converter: TeraConverter,
    /// The paragraphs that each placeholder stands for.
    texts: Vec<Vec<EcoString>>,
    /// Whether `markdown` was given a name with no value.
    has_undefined_value: bool,
    /// Why a condition had no truth value.
    condition_error: Option<EvalError>,
}

thread_local! {
    /// Tera's filters can borrow nothing, and it renders on the calling thread.
    static RENDERING: RefCell<RenderState> = RefCell::default();
}

pub(super) fn register_filters(tera: &mut Tera, rules: &Arc<Rules>) {
    tera.register_filter("markdown", apply_markdown_filter);
    let locale = rules.locale;
    tera.register_filter("signed", move |value: &tera::Value, _: Kwargs, _: &State| {
        let text = value.to_string();
        let number = RENDERING.with_borrow(|rendering| rendering.converter.numbers.get(&text).cloned());
        number
            .or_else(|| Number::parse_localized(&text, locale).ok())
            .map_or(text, |number| number.format_signed())
    });
    let condition_rules = Arc::clone(rules);
    tera.register_filter(CONDITION_FILTER, move |value: &tera::Value, _: Kwargs, _: &State| {
        value
            .as_str()
            .map_or_else(|| value.clone(), |text| evaluate_text_condition(text, &condition_rules).into())
    });
    let rules = Arc::clone(rules);
    tera.register_function("eval", move |arguments: Kwargs, _: &State| {
        evaluate_formula(arguments.must_get("formula")?, &rules)
    });
}

/// Whether `text` is true as a condition in a formula would be. An error is recorded, and counts as false.
fn evaluate_text_condition(text: &str, rules: &Rules) -> bool {
    RENDERING.with_borrow_mut(|rendering| {
        let span = rendering.converter.spans_by_text.get(text).copied().unwrap_or(Span::DETACHED);
        let result = rules.evaluator().coerce_to_bool(Value::Text(text.into(), span));
        result.map_err(|error| rendering.condition_error = Some(error)).unwrap_or(false)
    })
}

fn apply_markdown_filter(value: &tera::Value, _: Kwargs, _: &State) -> tera::Value {
    let to_text = |value: &tera::Value| value.get_from_path("name").unwrap_or(value).to_string().into();
    let paragraphs = value
        .as_array()
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .filter(|value| !value.is_none() && !value.is_undefined());
    RENDERING.with_borrow_mut(|rendering| {
        rendering.texts.push(paragraphs.map(to_text).collect());
        rendering.has_undefined_value |= value.is_undefined();
        tera::Value::safe_string(&format!("<md n=\"{}\"></md>", rendering.texts.len() - 1))
    })
}

fn evaluate_formula(formula: &str, rules: &Rules) -> TeraResult<tera::Value> {
    RENDERING.with_borrow_mut(|RenderState { item, converter, .. }| {
        let mut evaluator = rules.evaluator();
        let formula =
            Formula::parse(&MappedText::from_generated(formula, Span::DETACHED)).map_err(EvalError::from);
        match formula.and_then(|formula| evaluator.evaluate(&formula, &Scope::from_item(item))) {
            Ok(value) => Ok(converter.convert_value(value, 0, &mut evaluator)),
            Err(EvalError::Unreported(finding)) if finding.span.is_detached() => Err(tera::Error::message(
                finding
                    .details
                    .help
                    .map_or(finding.message.clone(), |help| format!("{}; {help}", finding.message)),
            )),
            Err(_) => {
                converter.has_suppressed_errors = true;
                Ok(tera::Value::none())
            }
        }
    })
}

impl ResolveWorker<'_> {
    /// Returns the name of a template in `directory`, and the span that references it: `explicit_name`, else
    /// `fallback` if it exists, else `default`.
    pub fn resolve_template_name(
        &self,
        directory: &str,
        explicit_name: Option<&Spanned<String>>,
        fallback: Option<&str>,
    ) -> (String, Span) {
        let templates = &self.resolver.templates;
        let build_path = |name: &str| {
            let stem =
                format!("{directory}/{}", name.trim().trim_end_matches(".html").trim_end_matches(".md"));
            let (html, markdown) = (format!("{stem}.html"), format!("{stem}.md"));
            if templates.find_custom_path(&html).is_none() && templates.contains(&markdown) {
                markdown
            } else {
                html
            }
        };
        match explicit_name {
            Some(name)
                if let Some(full_name) =
                    Some(name.trim_start_matches("templates/")).filter(|name| templates.contains(name)) =>
            {
                (full_name.into(), name.span)
            }
            Some(name) => (build_path(name), name.span),
            None => (
                fallback
                    .map(build_path)
                    .filter(|path| templates.contains(path))
                    .unwrap_or_else(|| build_path("default")),
                Span::DETACHED,
            ),
        }
    }

    /// Renders `item` with the template `name`. The context contains its fields (also under `entry`), `facts` and
    /// `passages` (the fields partitioned by length), and `extra_context`.
    pub fn render_template(
        &mut self,
        name: &str,
        reference_span: Span,
        item: &Value,
        extra_context: Context,
    ) -> Vec<Block> {
        if name.ends_with(".md") {
            let file = self.resolver.templates.load_markdown(name, reference_span).map_err(EvalError::from);
            let Some(file) = self.ok_or_report(file) else { return Vec::new() };
            let scope = if let Value::Object(_) = item { Scope::from_item(item) } else { Scope::Book };
            let (source, audiences) = (MappedText::from_file(&file), self.resolver.rules.get_audiences());
            let restricted =
                audiences.restrict_text(&source, 0, markup::TextSyntax::Markdown, &mut self.findings);
            let text = restricted.as_ref().map_or(file.text.as_str(), |restricted| restricted.visible.text());
            return self.render_markdown(text, file.span(), &scope);
        }
        let template = self.resolver.templates.get(name, reference_span).map_err(EvalError::from);
        let Some(template) = self.ok_or_report(template) else { return Vec::new() };
        self.resolver.field_log.record([item], &FieldSelection::Template(Arc::clone(&template.used_names)));
        let mut converter =
            TeraConverter { used_names: Arc::clone(&template.used_names), ..TeraConverter::default() };
        let mut context = self.build_context(item, &mut converter);
        context.extend(extra_context);

        let outer_state =
            RENDERING.replace(RenderState { item: item.clone(), converter, ..RenderState::default() });
        let html = template.render(&context);
        let RenderState { converter, texts, has_undefined_value, condition_error, .. } =
            RENDERING.replace(outer_state);
        if let Some(error) = condition_error {
            error
                .map_finding(|finding| finding.with_related_span(template.span(), "tested in this template"))
                .report(&mut self.findings);
        }
        let html = html.map_err(|finding| {
            if converter.has_suppressed_errors {
                EvalError::Reported
            } else {
                EvalError::from(finding).with_item_context(item)
            }
        });
        let Some(html) = self.ok_or_report(html) else { return Vec::new() };

        let span = if let Value::Object(object) = item { object.span() } else { template.span() };
        let source = self.resolver.sources.get_file(template.span());
        if let Some(source) = &source {
            self.findings.extend(check_rendered_output(&html, source, &context, &converter));
            let fields = context.get("entry").filter(|_| has_undefined_value);
            self.findings.extend(fields.and_then(|fields| check_unknown_field(source, &context, fields)));
        }
        let finding_count = self.findings.len();
        let (html, audiences) = (MappedText::from_generated(html, span), self.resolver.rules.get_audiences());
        let restricted = audiences.restrict_text(&html, 0, markup::TextSyntax::Html, &mut self.findings);
        let mut blocks = markup::parse_template_output(
            restricted.as_ref().map_or(&html, |restricted| &restricted.visible),
            source.as_deref(),
            &mut self.findings,
        );
        let template_findings = self.findings.split_off(finding_count).into_iter().map(|finding| {
            match template.span().contains(finding.span) {
                true => finding,
                false => finding.with_related_span(template.span(), "through this template"),
            }
        });
        self.findings.extend(template_findings);

        let scope = Scope::from_item(item);
        let render_field = |worker: &mut Self, index: usize| {
            let Some(paragraphs) = texts.get(index) else { return Vec::new() };
            let spans = paragraphs.iter().filter_map(|text| converter.spans_by_text.get(text).copied());
            match spans.fold(Span::DETACHED, Span::union) {
                // Text generated by a formula or the template contains names, so it is not parsed as Markdown.
                source_span
                    if source_span.is_detached()
                        && paragraphs.iter().all(|text| converter.spans_by_text.contains_key(text)) =>
                {
                    paragraphs
                        .iter()
                        .map(|text| BlockKind::Paragraph(vec![Inline::text(text.clone(), span)]).at(span))
                        .collect()
                }
                // A stat such as `-`, `>4` or `1.` must not be parsed as a list or a block quote.
                source_span
                    if let [paragraph] = &paragraphs[..]
                        && is_stat(paragraph) =>
                {
                    let inlines = worker.render_inlines(
                        &Value::Text(paragraph.clone(), source_span.or(span)),
                        span,
                        &scope,
                    );
                    vec![BlockKind::Paragraph(inlines).at(source_span.or(span))]
                }
                source_span => {
                    let rules = worker.resolver.rules;
                    let source_texts = paragraphs.iter().map(|text| {
                        rules.get_source_text(
                            text,
                            converter.spans_by_text.get(text).copied().unwrap_or(Span::DETACHED),
                        )
                    });
                    worker.render_markdown(
                        &join_paragraphs(&source_texts.collect::<Vec<_>>()),
                        source_span.or(span),
                        &scope,
                    )
                }
            }
        };
        replace_block_placeholders(&mut blocks, &mut |index| render_field(self, index));
        visit_inline_sequences_mut(&mut blocks, &mut |inlines| {
            replace_inline_placeholders(inlines, &mut |index| render_field(self, index))
        });
        blocks
    }

    fn build_context(&mut self, item: &Value, converter: &mut TeraConverter) -> Context {
        let outline = self.build_outline(item);
        let [facts, passages] = converter.convert_outline(outline, &mut self.evaluator);
        let settings = self.resolver.settings;
        let book =
            [("title", &settings.title), ("subtitle", &settings.subtitle), ("version", &settings.version)];
        let mut context = Context::new();
        context.insert_value(
            "book",
            IndexMap::from(book.map(|(key, value)| (key, tera::Value::from(value.clone())))).into(),
        );
        context.insert_value("name", item.to_string().into());
        let mut fields = converter.convert_fields(item, 1, &mut self.evaluator);
        // One template serves every target, so a field that the target leaves out is blank.
        let (rules, used_names) = (self.resolver.rules, &converter.used_names);
        if rules.get_audiences().excludes_any() {
            let is_left_out = |name: &&ecow::EcoString| {
                rules.is_restricted_name(name)
                    && rules.get_audiences().classify_field(name) == markup::Access::Excluded
            };
            for name in used_names.variables.iter().filter(is_left_out) {
                context.insert_value(name.to_string(), tera::Value::none());
            }
            let mut names: Vec<_> = used_names.members.iter().filter(is_left_out).collect();
            names.sort();
            fields.extend(names.into_iter().map(|name| (name.to_string(), tera::Value::none())));
        }
        for (name, value) in &fields {
            context.insert_value(crate::data::normalize_name(name).to_string(), value.clone());
        }
        for (name, value) in converter.convert_private_variables(item, &mut self.evaluator) {
            context.insert_value(name, value);
        }
        context.insert_value("entry", fields.into());
        context.insert_value("facts", facts);
        context.insert_value("passages", passages);
        context
    }
}

fn is_stat(text: &str) -> bool {
    text.len() <= 20 && !text.trim_end().contains('\n') && !text.trim_start().starts_with(char::is_alphabetic)
}

/// Joins `paragraphs` into Markdown. Exports store each table row or list item as a separate paragraph.
fn join_paragraphs(paragraphs: &[&str]) -> String {
    let mut text = String::new();
    for (index, paragraph) in paragraphs.iter().enumerate() {
        let is_continuation =
            |marker: &str| paragraph.starts_with(marker) && paragraphs[index - 1].starts_with(marker);
        if index > 0 {
            text += if is_continuation("|") || is_continuation("- ") { "\n" } else { "\n\n" };
        }
        text += paragraph;
    }
    text
}

/// Returns the index of the placeholder that `block` is or ends with.
fn find_trailing_placeholder(block: &Block) -> Option<usize> {
    match &block.kind {
        BlockKind::Placeholder(index) => Some(*index),
        BlockKind::Paragraph(inlines) if let InlineKind::Placeholder(index) = inlines.last()?.kind => {
            Some(index)
        }
        _ => None,
    }
}

/// Replaces each placeholder with its field's blocks. If it ends a paragraph, the field's first paragraph is merged
/// into that one, and its other blocks follow.
fn replace_block_placeholders(blocks: &mut Vec<Block>, render_field: &mut dyn FnMut(usize) -> Vec<Block>) {
    let mut splice_blocks = |blocks: &mut Vec<Block>| {
        if blocks.iter().any(|block| find_trailing_placeholder(block).is_some()) {
            let expand_block = |mut block: Block| match find_trailing_placeholder(&block) {
                Some(index) => {
                    let mut field_blocks = render_field(index);
                    if let BlockKind::Paragraph(leading_inlines) = &mut block.kind {
                        leading_inlines.pop();
                        if let Some(BlockKind::Paragraph(_)) = field_blocks.first().map(|first| &first.kind)
                            && let BlockKind::Paragraph(first) = field_blocks.remove(0).kind
                        {
                            leading_inlines.extend(first);
                        }
                        if !leading_inlines.is_empty() {
                            field_blocks.insert(0, block);
                        }
                    }
                    field_blocks
                }
                None => vec![block],
            };
            *blocks = std::mem::take(blocks).into_iter().flat_map(expand_block).collect();
        }
    };
    splice_blocks(blocks);
    visit_blocks_mut(blocks, &mut |block| document::visit_children_mut(&mut block.kind, &mut splice_blocks));
}

/// Replaces the placeholders in `inlines`, separating a field's paragraphs with line breaks.
fn replace_inline_placeholders(inlines: &mut Vec<Inline>, render_field: &mut dyn FnMut(usize) -> Vec<Block>) {
    for mut inline in std::mem::take(inlines) {
        match &mut inline.kind {
            InlineKind::Placeholder(index) => {
                let mut parts = Vec::new();
                visit_inline_sequences_mut(&mut render_field(*index), &mut |part| {
                    parts.extend(Some(std::mem::take(part)).filter(|part| !part.is_empty()))
                });
                inlines.extend(parts.join(&InlineKind::Break.at(inline.span)));
                continue;
            }
            InlineKind::Styled(_, content) => replace_inline_placeholders(content, render_field),
            InlineKind::Span(inner) => replace_inline_placeholders(&mut inner.content, render_field),
            InlineKind::Link(link) => replace_inline_placeholders(&mut link.content, render_field),
            _ => {}
        }
        inlines.push(inline);
    }
}
