//! Parses the picks in a character's data.

use crate::data::{BAD_DATA, Key, Node, NodeKind};
use crate::formula::{EvalError, EvalResult};
use crate::source::Span;

/// The maximum quantity of one pick.
const MAX_QUANTITY: usize = 100;

/// One pick, parsed but not yet resolved to an option.
#[derive(Clone, Copy)]
pub(super) struct ParsedPick<'a> {
    pub(super) name: &'a str,
    pub(super) span: Span,
    pub(super) choices: &'a [(Key, Node)],
    /// The number after its colon, as in `Orc: 3`.
    quantity: Option<&'a str>,
}

impl ParsedPick<'_> {
    /// Returns one copy of the pick for each unit of its quantity. `is_option` detects an option whose name itself
    /// has the form `Orc x3`.
    pub(super) fn expand_quantity(self, is_option: impl Fn(&str) -> bool) -> EvalResult<Vec<Self>> {
        let is_digit = |c: char| c.is_ascii_digit();
        let parse_name_suffix = || {
            let (name, quantity) = self.name.rsplit_once('×').or_else(|| self.name.rsplit_once(" x"))?;
            Some((name.trim(), quantity.trim()))
                .filter(|(_, quantity)| quantity.starts_with(is_digit) && !is_option(self.name))
        };
        let Some((name, quantity)) =
            self.quantity.map(|quantity| (self.name, quantity)).or_else(parse_name_suffix)
        else {
            return Ok(vec![self]);
        };
        match quantity.parse() {
            Ok(quantity @ 0..=MAX_QUANTITY) => Ok(vec![Self { name, ..self }; quantity]),
            _ => {
                let message = format!(
                    "the quantity of a pick must be an integer from 0 to {MAX_QUANTITY}, found {quantity}"
                );
                Err(BAD_DATA.create_finding(self.span, message).into())
            }
        }
    }
}

/// Parses the picks in `node`. A pick is a name, or a name mapped to its quantity or its choices. Choices that are
/// not indented under the name are its sibling keys, and are equivalent.
pub(super) fn parse_picks(node: &Node) -> EvalResult<Vec<ParsedPick<'_>>> {
    if let NodeKind::Map(pairs) = &node.kind {
        return pairs.iter().map(|pair| parse_pick_pair(pair, &[])).collect();
    }
    let parse_item = |item| match (Node::as_text(item), item.pairs().split_first()) {
        (Some(name), _) => Ok(ParsedPick { name, span: item.span, choices: &[], quantity: None }),
        (_, Some((first_pair, sibling_pairs))) => parse_pick_pair(first_pair, sibling_pairs),
        _ => Err(create_malformed_pick_error(item.span, "Name")),
    };
    node.items().iter().filter(|item| !item.is_null()).map(parse_item).collect()
}

fn parse_pick_pair<'a>(
    (key, value): &'a (Key, Node),
    sibling_pairs: &'a [(Key, Node)],
) -> EvalResult<ParsedPick<'a>> {
    let pick = ParsedPick { name: &key.text, span: key.span, choices: sibling_pairs, quantity: None };
    match &value.kind {
        NodeKind::Map(choices) if sibling_pairs.is_empty() => Ok(ParsedPick { choices, ..pick }),
        NodeKind::Number(quantity, _) => Ok(ParsedPick { quantity: Some(quantity), ..pick }),
        NodeKind::Null => Ok(pick),
        _ => Err(create_malformed_pick_error(value.span, &key.text)),
    }
}

fn create_malformed_pick_error(span: Span, name: &str) -> EvalError {
    let help = format!("write `- {name}: {{ choice: value }}`, or `- {name}: 3` for a quantity of 3");
    BAD_DATA.create_finding(span, "expected a pick and its choices").with_help(help).into()
}
