//! One parsed template, and Tera's errors as findings.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;
use tera::{Context, ErrorKind, Tera};

use super::{BAD_TEMPLATE, TemplateSource, UsedNames, budget, instrument};
use crate::finding::Finding;
use crate::source::Span;

/// A template that is ready to render, from any number of threads. It escapes every value.
pub struct Template {
    /// The names that the custom files among `sources` use.
    pub(in crate::resolve) used_names: Arc<UsedNames>,
    name: String,
    sources: BTreeMap<String, TemplateSource>,
    original: Tera,
    /// The instrumented version, which enforces the budget. `None` if all sources are built in.
    instrumented: Option<Tera>,
    /// Caches the finding for an exceeded limit, so that the template is not retried for every page or card.
    limit_finding: OnceLock<Finding>,
}

impl Template {
    /// Whether the source of the template, or of one that it includes, contains `text`.
    pub fn contains_source_text(&self, text: &str) -> bool {
        self.sources.values().any(|source| source.file.text.contains(text))
    }

    pub(super) fn parse(
        name: &str,
        sources: BTreeMap<String, TemplateSource>,
        base: &Tera,
    ) -> Result<Self, Finding> {
        let custom_texts = sources.values().filter(|text| text.is_custom).map(|text| text.file.text.as_str());
        let mut template = Self {
            used_names: Arc::new(UsedNames::collect(custom_texts)),
            name: name.to_owned(),
            sources,
            original: base.clone(),
            instrumented: None,
            limit_finding: OnceLock::new(),
        };
        let original_texts = template.sources.iter().map(|(name, text)| (name, &text.file.text));
        template
            .original
            .add_raw_templates(original_texts)
            .map_err(|error| template.convert_error(&error))?;
        if template.sources.values().any(|text| text.is_custom) {
            let mut tera = base.clone();
            budget::register_budget_filters(&mut tera);
            let instrumented = template.sources.iter().map(|(name, text)| {
                (
                    name,
                    if text.is_custom {
                        instrument::instrument_template(&text.file.text)
                    } else {
                        text.file.text.clone()
                    },
                )
            });
            tera.add_raw_templates(instrumented).map_err(|error| template.convert_error(&error))?;
            template.instrumented = Some(tera);
        }
        Ok(template)
    }

    /// The span of the template's entire file.
    pub fn span(&self) -> Span {
        self.sources.get(&self.name).map_or(Span::DETACHED, |text| text.file.span())
    }

    /// The template's output for `context`.
    pub fn render(&self, context: &Context) -> Result<String, Finding> {
        let render_original =
            || self.original.render(&self.name, context).map_err(|error| self.convert_error(&error));
        let Some(instrumented) = &self.instrumented else { return render_original() };
        if let Some(finding) = self.limit_finding.get() {
            return Err(finding.clone());
        }
        match budget::render_with_budget(instrumented, &self.name, context) {
            Ok(output) => Ok(output),
            // No limit was exceeded. Rendering the original source gives the error's exact span and message.
            Err((_, None)) => render_original(),
            Err((error, Some(limit_error))) => {
                let line = match error.kind() {
                    ErrorKind::RenderingError(report) => {
                        self.find_line_span(report.filename(), report.span().start_line, 1)
                    }
                    _ => None,
                };
                let finding = BAD_TEMPLATE
                    .create_finding(line.unwrap_or(self.first_line_span()), limit_error.to_string());
                let help = "look for a loop or a component that runs far more often than it should";
                Err(self.limit_finding.get_or_init(|| finding.with_help(help)).clone())
            }
        }
    }

    fn convert_error(&self, error: &tera::Error) -> Finding {
        // For an unknown filter, test, function, component or block, Tera reports the location only in the message.
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^error: (.*)\n *--> (.*):([0-9]+):([0-9]+)").expect("the pattern is valid")
        });
        let error_text = error.to_string();
        let (message, span) = match (error.kind(), REPORT.captures(&error_text)) {
            (ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report), _) => {
                let text = self.sources.get(report.filename());
                (report.message(), text.map(|text| Span::new(text.file.id, report.span().range.clone())))
            }
            (_, Some(report)) => {
                let (_, [message, name, line, column]) = report.extract();
                (message, self.find_line_span(name, line.parse().unwrap_or(1), column.parse().unwrap_or(1)))
            }
            _ => (error_text.as_str(), None),
        };
        let (message, available) = message.split_once(" Available ").unwrap_or((message, ""));
        let mut characters = message.trim_end_matches('.').chars();
        let message: String =
            characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect();
        let finding = BAD_TEMPLATE.create_finding(span.unwrap_or(self.first_line_span()), &message);
        match (available.split_once(": "), message.split('`').nth(1)) {
            (Some((kind, names)), Some(unknown_name)) => {
                finding.with_help(format!("the available {kind} are {names}")).with_suggestion(unknown_name, names.split(", "))
            }
            _ if message.starts_with("field ") && message.ends_with("is not defined") => finding.with_help(
                "a field that names another entry must be declared in rules.yaml, as in `fields: { weapon: weapons }`",
            ),
            _ => finding,
        }
    }

    /// Returns the span from `column` to the end of `line` in the template `name`.
    fn find_line_span(&self, name: &str, line: usize, column: usize) -> Option<Span> {
        let file = &self.sources.get(name)?.file;
        let start = file.get_line_start(line);
        let text = file.text[start..].lines().next()?;
        let (column_offset, _) = text.char_indices().nth(column.saturating_sub(1))?;
        Some(Span::new(file.id, start + column_offset..start + text.len()))
    }

    fn first_line_span(&self) -> Span {
        self.find_line_span(&self.name, 1, 1).unwrap_or(self.span())
    }
}
