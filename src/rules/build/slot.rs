//! A pick slot: its options, and the allowed number of picks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Sheet;
use super::spec::SlotSpec;
use crate::data::{BAD_DATA, Key, Node, NodeKind, Spanned, normalize_name};
use crate::finding::Finding;
use crate::formula::{BAD_FORMULA, EvalError, EvalResult, Evaluator, Formula, Scope, Value};
use crate::number::Number;
use crate::rules::{Rules, collection, parse_formula, parse_formula_text};
use crate::source::Span;

/// A set of options: a formula, or a list of entry names and formulas.
#[derive(Debug, Default)]
pub(super) struct OptionSet(Vec<OptionSource>);

#[derive(Debug)]
enum OptionSource {
    Entry(Value),
    Formula(Formula),
}

impl OptionSet {
    /// In a list, an item is first looked up as an entry name, since `Drive/Pilot` also parses as a division.
    pub(super) fn new(node: &Node, rules: &Rules) -> EvalResult<Self> {
        let parse_source = |item: &Node| {
            let text = item.as_text().ok_or_else(|| {
                BAD_DATA.create_finding(
                    item.span,
                    format!("expected a name or a formula, found {}", item.describe()),
                )
            })?;
            let matching_entries = if matches!(node.kind, NodeKind::List(_)) {
                rules.find_entries_by_name(&normalize_name(text))
            } else {
                &[]
            };
            Ok(
                match collection::expect_unique_entry(matching_entries.iter(), text)
                    .map_err(|error| error.with_default_span(item.span))?
                {
                    Some(entry) => OptionSource::Entry(Value::Object(entry)),
                    None => OptionSource::Formula(parse_formula_text(text, item.span, &rules.sources)?),
                },
            )
        };
        node.items().iter().map(parse_source).collect::<EvalResult<_>>().map(Self)
    }

    pub(super) fn evaluate(
        &self,
        evaluator: &mut Evaluator<'_>,
        scope: &Scope<'_>,
    ) -> EvalResult<Vec<Value>> {
        let mut options = Vec::new();
        for source in &self.0 {
            match source {
                OptionSource::Entry(entry) => options.push(entry.clone()),
                OptionSource::Formula(formula) => {
                    let value = evaluator.evaluate(formula, scope)?;
                    options.extend_from_slice(
                        &evaluator
                            .collect_items(value)
                            .map_err(|error| error.with_default_span(formula.span()))?,
                    );
                }
            }
        }
        let mut seen_identities = rustc_hash::FxHashSet::default();
        options.retain(|option| seen_identities.insert(get_option_identity(option)));
        Ok(options)
    }
}

/// Returns the key by which options are compared for identity.
pub(super) fn get_option_identity(option: &Value) -> (Span, String) {
    match option {
        Value::Object(object) => (object.span(), String::new()),
        value => (Span::DETACHED, value.to_string()),
    }
}

/// Returns the option named `name`, preferring an exact match to a normalized one.
pub(super) fn find_option<'a>(options: &'a [Value], name: &str) -> Option<&'a Value> {
    let normalized_name = normalize_name(name);
    let exact_match = options.iter().find(|option| option.to_string() == name);
    exact_match
        .or_else(|| options.iter().find(|option| normalize_name(&option.to_string()) == normalized_name))
}

/// Returns the non-null field `name` of `option`: `grants`, `requires` or `repeatable`.
pub(super) fn get_option_field<'a>(option: &'a Value, name: &str) -> Option<&'a Node> {
    let Value::Object(object) = option else { return None };
    object.node()?.get(name).filter(|node| !node.is_null())
}

/// Returns the maximum number of times that `option` may be picked.
pub(super) fn get_repeat_limit(option: &Value) -> EvalResult<usize> {
    let Some(node) = get_option_field(option, "repeatable") else { return Ok(1) };
    let limit = node.as_text().and_then(|text| text.parse().ok());
    let parse_boolean_limit = || {
        crate::data::deserialize_node(node, &mut Vec::new())
            .map(|is_unlimited| if is_unlimited { usize::MAX } else { 1 })
    };
    limit.or_else(parse_boolean_limit).ok_or_else(|| {
        BAD_DATA
            .create_finding(
                node.span,
                format!("`repeatable` must be true, false or a count, found {}", node.describe()),
            )
            .into()
    })
}

/// Parses the prerequisites of `option`.
pub(super) fn parse_requirements(option: &Value, rules: &Rules) -> EvalResult<Vec<Formula>> {
    let nodes = get_option_field(option, "requires").map_or(&[][..], Node::items);
    let parse_requirement = |node: &Node| {
        let text = node.as_text().ok_or_else(|| {
            BAD_DATA
                .create_finding(
                    node.span,
                    format!("`requires` must be a formula string, found {}", node.describe()),
                )
                .with_help("quote this value")
        })?;
        Ok(parse_formula_text(text, node.span, &rules.sources)?)
    };
    nodes.iter().map(parse_requirement).collect()
}

/// One item of a build's `picks`.
#[derive(Debug)]
pub(super) struct PickSlot {
    pub(super) name: Key,
    option_set: EvalResult<OptionSet>,
    count: Option<EvalResult<Formula>>,
}

impl PickSlot {
    pub(super) fn new(
        name: &Spanned<String>,
        spec: &SlotSpec,
        rules: &Rules,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let default_source = Node { kind: NodeKind::Text(normalize_name(name)), span: name.span };
        let option_set =
            OptionSet::new(spec.from.as_ref().unwrap_or(&default_source), rules).map_err(|error| {
                error.report(findings);
                EvalError::Reported
            });
        let count = spec
            .count
            .as_ref()
            .map(|count| parse_formula(count, &rules.sources, findings).ok_or(EvalError::Reported));
        Self { name: Key::new(name, name.span), option_set, count }
    }

    /// Whether the count is the literal 1, in which case formulas receive the pick rather than a one-item list.
    pub(super) fn is_single(&self) -> bool {
        matches!(&self.count, Some(Ok(count)) if count.as_number_literal() == Some(&Number::from(1)))
    }

    /// The span of its `count` formula, or of its name if it has none.
    pub(super) fn count_span(&self) -> Span {
        self.count.iter().flatten().next().map_or(self.name.span, Formula::span)
    }

    /// Evaluates its options on `partial_sheet`, which contains the earlier picks.
    pub(super) fn evaluate_options(
        &self,
        partial_sheet: &Arc<Sheet>,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<Vec<Value>> {
        self.option_set
            .as_ref()
            .map_err(Clone::clone)?
            .evaluate(evaluator, &Scope::from_item(&partial_sheet.to_value()))
    }

    /// Evaluates the allowed number of picks on `partial_sheet`, which contains the earlier picks.
    pub(super) fn evaluate_count_range(
        &self,
        partial_sheet: &Arc<Sheet>,
        evaluator: &mut Evaluator<'_>,
    ) -> EvalResult<RangeInclusive<usize>> {
        let Some(count) = &self.count else { return Ok(0..=usize::MAX) };
        let count = count.as_ref().map_err(Clone::clone)?;
        let (min_count, max_count) =
            match evaluator.evaluate(count, &Scope::from_item(&partial_sheet.to_value()))? {
                Value::Range(bounds) => (*bounds).clone(),
                value => evaluator
                    .coerce_to_number(value)
                    .map(|number| (number.clone(), number))
                    .map_err(|error| error.with_default_span(count.span()))?,
            };
        if max_count.is_negative() && count.collect_root_names().is_empty() {
            let finding = BAD_FORMULA.create_finding(
                count.span(),
                format!("`count` is a subtraction that evaluates to {max_count} picks"),
            );
            return Err(finding.with_help("write a range with two dots: `1..4`").into());
        }
        let to_count = |number: Number| {
            let integer = number.to_i64().map(|integer| usize::try_from(integer).unwrap_or(0));
            integer.ok_or_else(|| {
                EvalError::new(format!("`count` must be an integer, found {number}"))
                    .with_default_span(count.span())
            })
        };
        Ok(to_count(min_count)?..=to_count(max_count)?)
    }
}
