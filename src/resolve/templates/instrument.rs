//! Inserts calls to the filters of [`super::budget`] into a template, wherever a value can grow or a body can repeat.
//!
//! Tera has no budget, no hook in its interpreter and no public syntax tree, so this works on tokens. It inserts no
//! line break, so line numbers are preserved.

use super::budget::AMPLIFYING_FILTERS;
use super::conditions::filter_conditions;
use super::insertions::Insertions;
use super::lexer::{TemplateToken, scan_tags};

/// Rewrites the valid template `source` so that its work is charged to the budget, its loops over a mapping skip
/// private fields, and its [conditions](super::conditions) read text as formulas do.
pub(super) fn instrument_template(source: &str) -> String {
    let mut insertions = Insertions::default();
    let mut open_tags = Vec::new();
    let mut has_parent = false;
    let tags: Vec<_> = scan_tags(source).collect();
    for (index, tag) in tags.iter().enumerate() {
        filter_conditions(&tags, index, &mut insertions);
        match (tag.keyword(), &tag.tokens[..]) {
            (Some("extends"), _) => has_parent = true,
            (Some("for" | "component" | "block"), _) => {
                open_tags.push((tag.range.clone(), tag.trims_following()))
            }
            (Some(end @ ("endfor" | "endcomponent" | "endblock")), _) => {
                if let Some((opening, trims_following)) = open_tags.pop() {
                    let arguments = if end == "endcomponent" { "__tera_context" } else { "0" };
                    let trim = if trims_following { "-" } else { "" };
                    let bytes = tag.range.end - opening.start;
                    insertions.add(
                        opening.end,
                        format!("{{{{ {arguments} | __charge_body(bytes={bytes}) {trim}}}}}"),
                    );
                }
            }
            (Some("set" | "set_global"), [_, _, equals, ..]) if equals.text == "=" => {
                insertions.charge_expression(equals.end()..tag.body.end);
            }
            (None, [first, ..]) if first.text != "<" => insertions.charge_expression(tag.body.clone()),
            _ => {}
        }
        if let [keyword, _, comma, _, separator, _, ..] = &tag.tokens[..]
            && [keyword.text, comma.text, separator.text] == ["for", ",", "in"]
        {
            insertions.add(separator.end(), " (");
            insertions.add(tag.body.end, ") | __public ");
        }
        instrument_operands(&tag.tokens, &mut insertions);
    }
    if !has_parent {
        insertions.prepend(format!("{{{{ 0 | __charge_body(bytes={}) }}}}", source.len()));
    }
    insertions.apply(source)
}

/// Charges the input of each filter and `~`, and each item and condition of a list comprehension.
fn instrument_operands(tokens: &[TemplateToken], insertions: &mut Insertions) {
    // For each open bracket: the offset of the expression whose cost is counted, and whether it contains `for`.
    let mut brackets: Vec<(Option<usize>, bool)> = Vec::new();
    for [previous, token] in tokens.array_windows() {
        if matches!(previous.text, "|" | "filter") && AMPLIFYING_FILTERS.contains(&token.text) {
            insertions.add(token.start, "__");
        }
    }
    for token in tokens {
        match (token.text, brackets.last_mut()) {
            ("|" | "~", _) => insertions.add(token.start, "| __charge_value "),
            ("[" | "(" | "{", _) => brackets.push(((token.text == "[").then(|| token.end()), false)),
            ("for", Some((start @ Some(_), is_comprehension @ false))) => {
                insertions.charge_expression(start.take().unwrap_or(token.start)..token.start);
                *is_comprehension = true;
            }
            ("if", Some((start @ None, true))) => *start = Some(token.end()),
            ("]" | ")" | "}", _) => {
                if let Some((Some(start), true)) = brackets.pop() {
                    insertions.charge_expression(start..token.start);
                }
            }
            _ => {}
        }
    }
}
