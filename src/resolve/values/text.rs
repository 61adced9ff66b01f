//! Renders values as inlines, and Markdown in data as blocks.

use std::borrow::Cow;
use std::sync::Arc;

use super::ResolveWorker;
use super::field_log::{MAX_READ_COUNT, exempt_printed_field, hide_working};

use crate::book::publish::mentions_private_field;
use crate::document::{self, Block, ComputedValue, Inline, InlineKind, Link, Target, visit_inlines_mut};
use crate::formula::{BAD_FORMULA, Formula, Object, Scope, Value};
use crate::markup;
use crate::rules::Entry;
use crate::source::{MappedText, Span, limits};

/// The maximum length of the text that a working quotes.
const MAX_QUOTED_BYTES: usize = 200;

impl ResolveWorker<'_> {
    /// Evaluates the computed values in `inlines`, and checks its claims.
    pub(super) fn resolve_values(&mut self, inlines: &mut [Inline], scope: &Scope<'_>) {
        visit_inlines_mut(inlines, &mut |inline| {
            // An inserted value has already been resolved in its own scope.
            if let InlineKind::Value(computed) = &mut inline.kind
                && computed.working.is_empty()
                && (computed.claim.is_some() || computed.content.is_empty())
            {
                self.resolve_computed(computed, inline.span, scope);
            }
        });
    }

    fn resolve_computed(&mut self, computed: &mut ComputedValue, span: Span, scope: &Scope<'_>) {
        let parsed = Formula::parse(&MappedText::from_decoded(
            computed.formula.as_str(),
            computed.formula_span,
            self.resolver.sources,
        ));
        let explained = self.ok_or_report(parsed.map_err(Into::into)).and_then(|formula| {
            let (((value, working), is_tainted), reads) = self.evaluator.collect_reads(|evaluator| {
                evaluator.track_taint(|evaluator| evaluator.explain(&formula, scope))
            });
            computed.reads = exempt_printed_field(reads, &formula);
            Some((formula, self.ok_or_report(value)?, working, is_tainted))
        });
        let Some((formula, value, working, is_tainted)) = explained else {
            if computed.claim.is_none() {
                computed.content = vec![Inline::text("??", span)];
            }
            return;
        };
        let hides_working = computed.reads.len() > MAX_READ_COUNT
            || working.iter().map(String::as_str).chain([&*formula.text]).any(mentions_private_field);
        computed.working = working;
        if computed.claim.is_none() {
            computed.content = self.render_inlines(&value, span, scope);
        } else if !is_tainted {
            self.check_claim(computed, &formula, &value, scope);
        }
        if hides_working {
            hide_working(computed);
        } else if computed.working.is_empty() {
            let text = document::to_plain_text(&computed.content);
            let (start, rest) = text.split_at(text.floor_char_boundary(MAX_QUOTED_BYTES));
            computed.working.push(format!(
                "{} = {start}{}",
                formula.text,
                if rest.is_empty() { "" } else { "…" }
            ));
        }
    }

    /// The entries that `computed`, in an omitted chapter, names or prints. A count or a sum of a list shows none.
    pub(in crate::resolve) fn list_referenced_entries(
        &mut self,
        computed: &ComputedValue,
    ) -> Vec<Arc<Entry>> {
        let Ok(formula) =
            Formula::parse(&MappedText::from_generated(computed.formula.as_str(), Span::DETACHED))
        else {
            return Vec::new();
        };
        let ((value, _), reads) =
            self.evaluator.collect_reads(|evaluator| evaluator.explain(&formula, &Scope::Book));
        let is_aggregate = matches!(value, Ok(Value::Number(..) | Value::Bool(_)));
        let reads = reads.iter().filter(|read| !(is_aggregate && read.is_iterated));
        reads.filter_map(|read| self.resolver.rules.find_entry_at(read.owner).cloned()).collect()
    }

    /// Renders the printable `value` as inlines. Text from data is parsed as Markdown; a name is literal.
    pub fn render_inlines(&mut self, value: &Value, span: Span, scope: &Scope<'_>) -> Vec<Inline> {
        match value {
            Value::Blank => Vec::new(),
            Value::Text(text, source_span) if !source_span.is_detached() => {
                let text = self.resolver.rules.get_source_text(text, *source_span);
                let inlines = self.run_nested(*source_span, |worker| {
                    // Inline content is parsed as one line.
                    let line = if text.contains("  \n") {
                        text.replace("  \n", "<br>").into()
                    } else {
                        Cow::from(text)
                    };
                    let excerpt = MappedText::from_decoded(line, *source_span, worker.resolver.sources);
                    let mut inlines = markup::parse_inlines(&excerpt, &mut worker.findings);
                    let owner = worker.find_owning_entry(text, *source_span);
                    worker.resolve_values(&mut inlines, &owner.as_ref().map_or(*scope, Scope::from_item));
                    inlines
                });
                inlines.unwrap_or_default()
            }
            Value::Text(text, source_span) => vec![Inline::text(text.clone(), source_span.or(span))],
            Value::List(items) => {
                let parts: Vec<_> = items.iter().map(|item| self.render_inlines(item, span, scope)).collect();
                parts.join(&Inline::text(", ", span))
            }
            Value::Object(object) if let Some(entry) = self.find_entry(value) => {
                let content = vec![Inline::text(object.name(), span)];
                vec![
                    InlineKind::Link(Link { target: Target::Wiki(entry.qualified_name()), content }.into())
                        .at(span),
                ]
            }
            Value::Number(..) => {
                vec![Inline::text(
                    replace_minus_sign(&value.localize(self.resolver.rules.locale).to_string()),
                    span,
                )]
            }
            _ => vec![Inline::text(value.to_string(), span)],
        }
    }

    /// Renders `text` as blocks, in the scope of the entry that contains it, else in `scope`.
    pub fn render_markdown(&mut self, text: &str, source_span: Span, scope: &Scope<'_>) -> Vec<Block> {
        let text = self.resolver.rules.get_source_text(text, source_span);
        let blocks = self.run_nested(source_span, |worker| {
            let mut document =
                worker.resolver.data_text_parser.parse_text(text, source_span, &mut worker.findings);
            worker.waivers.append(&mut document.waivers);
            if !document.embeds.is_empty()
                && let Some(file) = worker.resolver.sources.get_file(source_span)
            {
                worker.resolver.note_embedder.expand_embeds(&mut document, &file.path, &mut worker.findings);
            }
            worker.resolver.rules.get_audiences().remove_excluded_nodes(&mut document);
            let mut blocks = document.into_blocks_with_endnotes();
            let owner = worker.find_owning_entry(text, source_span);
            worker.resolve_blocks(&mut blocks, &owner.as_ref().map_or(*scope, Scope::from_item));
            blocks
        });
        blocks.unwrap_or_default()
    }

    /// Returns the entry that contains `source_span`, if `text` has formulas.
    fn find_owning_entry(&self, text: &str, source_span: Span) -> Option<Value> {
        let entry = has_formulas(text).then(|| self.resolver.rules.find_entry_at(source_span)).flatten()?;
        Some(Value::Object(Arc::clone(entry) as _))
    }

    /// The entry that a value is, or is a line or a pick of.
    pub fn find_entry(&self, value: &Value) -> Option<Arc<Entry>> {
        let Value::Object(object) = value else { return None };
        value.downcast().or_else(|| {
            self.resolver
                .rules
                .find_entry_at(object.span())
                .filter(|entry| entry.span() == object.span())
                .cloned()
        })
    }

    /// Runs `task` for the text at `span`. Reports an error instead if the text includes itself or exceeds the
    /// nesting limits.
    pub(super) fn run_nested<T>(&mut self, span: Span, task: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (open_spans, expansion_count) = &mut self.nesting;
        *expansion_count =
            if open_spans.is_empty() { 0 } else { *expansion_count + 1 + span.range().len() / 1024 };
        if open_spans.contains(&span)
            || open_spans.len() >= limits::MAX_NESTING_DEPTH
            || *expansion_count > limits::MAX_NESTED_TEXTS
        {
            let (error_span, message) = match open_spans.contains(&span) {
                true => (span, "the text includes itself recursively".into()),
                false => (
                    open_spans[0],
                    format!(
                        "the text includes more than {0} other texts or {0} kilobytes of text, or exceeds the nesting depth limit",
                        limits::MAX_NESTED_TEXTS
                    ),
                ),
            };
            self.findings.push(BAD_FORMULA.create_finding(error_span, message));
            return None;
        }
        open_spans.push(span);
        let result = task(self);
        self.nesting.0.pop();
        Some(result)
    }

    /// Checks the claims and values in all of the data's text, whether or not anything prints it.
    pub(in crate::resolve) fn check_data(&mut self) {
        let mut texts = Vec::new();
        let rules = self.resolver.rules;
        for (_, file) in rules.files() {
            file.walk(&mut |node| {
                let text = node.as_text().map(|text| rules.get_source_text(text, node.span));
                texts.extend(text.filter(|text| has_formulas(text)).map(|text| (text, node.span)))
            });
        }
        self.map_parallel(&texts, |worker, (text, span)| {
            drop(worker.render_markdown(text, *span, &Scope::Book))
        });
    }
}

fn has_formulas(text: &str) -> bool {
    text.contains("`=") || text.contains("](=") || text.contains("```")
}

/// A hyphen is too short for a minus sign in print.
pub(super) fn replace_minus_sign(number: &str) -> String {
    number.strip_prefix('-').map_or(number.into(), |magnitude| format!("−{magnitude}"))
}
