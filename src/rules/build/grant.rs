//! Parses an option's `grants`.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use serde::Deserialize;

use super::grant_text;
use super::slot::OptionSet;
use crate::data::{self, BAD_DATA, Key, Node, NodeKind, Spanned};
use crate::finding::Finding;
use crate::formula::{EvalError, EvalResult, Evaluator, Object, Value};
use crate::number::Number;
use crate::rules::Rules;
use crate::source::Span;

/// All grants of one option.
#[derive(Debug, Default)]
pub(in crate::rules) struct Grants {
    pub(super) items: Vec<Grant>,
    span: Span,
}

/// An option's grants as a formula value, which prints as formatted text.
#[derive(Debug)]
struct GrantsObject {
    grants: Grants,
    rules: Arc<Rules>,
}

#[derive(Debug)]
pub(super) struct Grant {
    pub(super) kind: GrantKind,
    /// Text to print after the grant, in parentheses.
    pub(super) note: Option<String>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum GrantKind {
    /// `Climb: 2`.
    Fixed { line: Key, amount: i32 },
    /// Points to distribute among the lines in `options`.
    Spread { points: u16, options: OptionSet },
    /// A choice of `count` distinct options. If `amount` is set, the options are lines and each receives `amount`.
    Choose { name: Key, options: OptionSet, count: usize, amount: Option<i32> },
    /// One of several lists of grants.
    Either { name: Key, branches: Vec<(Key, Grants)> },
    /// A benefit that is not a sheet line, named by the option or by the player.
    Gain { kind: String, name: Option<String>, choice_key: Option<Key>, amount: Option<i32> },
    /// Permission to use something.
    Unlock(Vec<String>),
}

/// The keys that distinguish other grants from a mapping of fixed amounts.
const KEYWORDS: [&str; 5] = ["spread", "choose", "either", "gain", "unlock"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GrantSpec {
    spread: Option<u16>,
    among: Option<Node>,
    choose: Option<Spanned<String>>,
    from: Option<Node>,
    count: Option<u8>,
    add: Option<i32>,
    either: Option<Spanned<String>>,
    of: IndexMap<Spanned<String>, Node>,
    gain: Option<String>,
    named: Option<String>,
    unlock: Vec<String>,
    note: Option<String>,
}

impl Grants {
    /// Parses the valid grants in `node`, and reports the invalid ones in `findings`.
    pub(super) fn parse(node: &Node, rules: &Rules, findings: &mut Vec<Finding>) -> Self {
        let mut items = Vec::new();
        for item in node.items() {
            if KEYWORDS.iter().any(|keyword| item.get(keyword).is_some()) {
                let spec = data::deserialize_node(item, findings);
                items.extend(spec.and_then(|spec| {
                    Grant::new(spec, item.span, rules, findings).map_err(|error| error.report(findings)).ok()
                }));
            } else if matches!(item.kind, NodeKind::Map(_)) {
                items.extend(item.pairs().iter().filter_map(|(line, amount)| {
                    let kind = GrantKind::Fixed {
                        line: line.clone(),
                        amount: data::deserialize_node(amount, findings)?,
                    };
                    Some(Grant { kind, note: None, span: line.span })
                }));
            } else if let Some(fixed_grants) = item
                .split_cell()
                .iter()
                .map(Grant::parse_shorthand)
                .collect::<Option<Vec<_>>>()
                .filter(|fixed_grants| !fixed_grants.is_empty())
            {
                items.extend(fixed_grants);
            } else if !Value::from_node(item, "").is_dash() {
                let finding = BAD_DATA
                    .create_finding(item.span, format!("expected a grant, found {}", item.describe()));
                findings.push(finding.with_help("write a name and an amount, such as `Climb: 2`"));
            }
        }
        Self { items, span: node.span }
    }

    /// Formats each grant in `node`.
    pub(in crate::rules) fn format_phrases(node: &Node, rules: &Rules) -> EvalResult<Vec<String>> {
        grant_text::format_phrases(&Self::parse_strict(node, rules)?, rules, &mut rules.evaluator())
    }

    /// Parses `node` as a field value. Its errors are reported with the option, or here if no slot offers the option.
    pub(in crate::rules) fn parse_value(node: &Node, rules: Arc<Rules>) -> EvalResult<Value> {
        Ok(Value::from_object(GrantsObject { grants: Self::parse_strict(node, &rules)?, rules }))
    }

    /// Parses `node`, and fails at its first error.
    fn parse_strict(node: &Node, rules: &Rules) -> EvalResult<Self> {
        let mut findings = Vec::new();
        let grants = Self::parse(node, rules, &mut findings);
        for grant in &grants.items {
            if let (GrantKind::Fixed { line, .. }, Some(first_build)) = (&grant.kind, rules.builds.first())
                && !rules.builds.iter().any(|build| build.lines_by_name.contains_key(&line.normalized))
            {
                first_build.require_line(&line.text, line.span)?;
            }
        }
        findings.into_iter().next().map_or(Ok(grants), |finding| Err(finding.into()))
    }
}

impl Grant {
    /// Parses a fixed amount in spreadsheet notation: `Climb +2`, `Climb: 2` or `+2 Climb`.
    fn parse_shorthand(part: &Node) -> Option<Self> {
        let text = part.as_text()?;
        let parse_amount = |text: &str| i32::try_from(text.parse::<Number>().ok()?.to_i64()?).ok();
        let trailing_amount = text
            .rsplit_once([' ', ':'])
            .and_then(|(line, amount)| Some((line.trim_end_matches(':'), parse_amount(amount)?)));
        let (line, amount) = trailing_amount.or_else(|| {
            text.split_once(' ').and_then(|(amount, line)| Some((line, parse_amount(amount)?)))
        })?;
        Some(Self {
            kind: GrantKind::Fixed { line: Key::new(line, part.span), amount },
            note: None,
            span: part.span,
        })
    }

    fn new(spec: GrantSpec, span: Span, rules: &Rules, findings: &mut Vec<Finding>) -> EvalResult<Self> {
        let to_key = |name: Spanned<String>| Key::new(&name, name.span);
        let create_missing_key_error = |keyword: &str, key: &str| {
            EvalError::from(BAD_DATA.create_finding(span, format!("`{keyword}` requires the key `{key}`")))
        };
        let option_node = spec.from.or(spec.among);
        let kinds = [
            spec.spread.is_some(),
            spec.either.is_some(),
            !spec.unlock.is_empty(),
            spec.gain.is_some() || spec.choose.is_some(),
        ];
        if kinds.iter().filter(|&&is_present| is_present).count() != 1 {
            return Err(BAD_DATA
                .create_finding(span, "each grant must be a separate list item")
                .with_help("start each grant with `- `")
                .into());
        }
        let kind = if let Some(points) = spec.spread {
            GrantKind::Spread {
                points,
                options: OptionSet::new(
                    &option_node.ok_or_else(|| create_missing_key_error("spread", "among"))?,
                    rules,
                )?,
            }
        } else if let Some(name) = spec.either {
            if spec.of.is_empty() {
                return Err(create_missing_key_error("either", "of"));
            }
            let branches = spec
                .of
                .into_iter()
                .map(|(name, grants)| (to_key(name), Grants::parse(&grants, rules, findings)));
            GrantKind::Either { name: to_key(name), branches: branches.collect() }
        } else if let Some(kind) = spec.gain {
            GrantKind::Gain { kind, name: spec.named, choice_key: spec.choose.map(to_key), amount: spec.add }
        } else if let Some(name) = spec.choose {
            let options = OptionSet::new(
                &option_node.ok_or_else(|| create_missing_key_error("choose", "from"))?,
                rules,
            )?;
            GrantKind::Choose {
                name: to_key(name),
                options,
                count: spec.count.unwrap_or(1).into(),
                amount: spec.add,
            }
        } else {
            GrantKind::Unlock(spec.unlock)
        };
        Ok(Self { kind, note: spec.note, span })
    }

    /// Returns the name by which formulas reference its amount, and the amount.
    fn get_named_amount(&self) -> Option<(EcoString, i64)> {
        match &self.kind {
            GrantKind::Fixed { line: name, amount }
            | GrantKind::Choose { name, amount: Some(amount), .. } => {
                Some((name.text.clone(), (*amount).into()))
            }
            GrantKind::Spread { points, .. } => Some(("spread".into(), (*points).into())),
            GrantKind::Gain { kind, amount: Some(amount), .. } => Some((kind.into(), (*amount).into())),
            _ => None,
        }
    }
}

impl Object for GrantsObject {
    fn name(&self) -> EcoString {
        "grants".into()
    }

    fn span(&self) -> Span {
        self.grants.span
    }

    fn get_field(self: Arc<Self>, name: &str, evaluator: &mut Evaluator<'_>) -> EvalResult<Option<Value>> {
        if name == "value" {
            return Ok(Some(Value::from_text(grant_text::format_grants(
                &self.grants,
                &self.rules,
                evaluator,
            )?)));
        }
        let amounts = self
            .grants
            .items
            .iter()
            .filter_map(Grant::get_named_amount)
            .filter(|(amount_name, _)| data::normalize_name(amount_name) == name);
        Ok(amounts.map(|(_, amount)| amount).reduce(|a, b| a + b).map(|sum| Number::from(sum).into()))
    }

    fn list_field_names(self: Arc<Self>, _: &mut Evaluator<'_>) -> Vec<EcoString> {
        self.grants.items.iter().filter_map(Grant::get_named_amount).map(|(name, _)| name).collect()
    }
}
