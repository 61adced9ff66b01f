//! Makes the conditions in an author's template read text as formulas do.
//!
//! To Tera any text is true, even "no". So each operand of a condition is passed through a filter, unless the
//! condition guards the printing of that operand: `{% if answer %}{{ answer }}{% endif %}` must print "No".

use super::insertions::Insertions;
use super::lexer::{TemplateTag, TemplateToken};

/// The name of the filter, which converts text to a boolean and returns any other value unchanged.
pub(in crate::resolve) const CONDITION_FILTER: &str = "__condition";

/// Adds the filter to the conditions of the tag at `index`.
pub(super) fn filter_conditions(tags: &[TemplateTag], index: usize, insertions: &mut Insertions) {
    let tokens = &tags[index].tokens;
    for position in (0..tokens.len()).filter(|&token_index| is_keyword(tokens, token_index, &["if", "elif"]))
    {
        let is_printed = |name: &str| match position {
            0 => get_branches(&tags[index + 1..])
                .any(|tag| tag.keyword().is_none() && prints_name(&tag.tokens, name)),
            _ => prints_name(&tokens[..position], name),
        };
        let rest = &tokens[position + 1..];
        let end = find_top_level(rest, &["if", "else", ",", ")", "]", "}"]).unwrap_or(rest.len());
        filter_operands(&rest[..end], &is_printed, insertions);
    }
}

fn filter_operands(
    mut tokens: &[TemplateToken],
    is_printed: &dyn Fn(&str) -> bool,
    insertions: &mut Insertions,
) {
    while !tokens.is_empty() {
        let end = find_top_level(tokens, &["and", "or"]).unwrap_or(tokens.len());
        let negation_count = tokens.iter().take_while(|token| token.text == "not").count();
        match &tokens[negation_count..end] {
            [open, inner @ .., _]
                if open.text == "("
                    && find_top_level(&tokens[negation_count + 1..], &[")"]) == Some(inner.len()) =>
            {
                filter_operands(inner, is_printed, insertions);
            }
            operand @ ([first, .., last] | [first @ last])
                if !(is_path(operand) && is_printed(last.text)) =>
            {
                insertions.add(first.start, "((");
                insertions.add(last.end(), format!(") | {CONDITION_FILTER})"));
            }
            _ => {}
        }
        tokens = tokens.get(end + 1..).unwrap_or_default();
    }
}

/// Whether the token at `position` is one of `keywords`, and not a field of that name.
fn is_keyword(tokens: &[TemplateToken], position: usize, keywords: &[&str]) -> bool {
    keywords.contains(&tokens[position].text)
        && tokens[..position].last().is_none_or(|token| token.text != ".")
}

/// The position of the first of `keywords` outside the brackets that open in `tokens`.
fn find_top_level(tokens: &[TemplateToken], keywords: &[&str]) -> Option<usize> {
    let mut depth = 0;
    (0..tokens.len()).find(|&position| {
        let is_found = depth == 0 && is_keyword(tokens, position, keywords);
        match tokens[position].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        is_found
    })
}

/// Whether `tokens` are a name, or names joined by dots.
fn is_path(tokens: &[TemplateToken]) -> bool {
    tokens.iter().skip(1).step_by(2).all(|token| token.text == ".")
}

/// Whether the expression `tokens` uses `name` before any condition of its own.
fn prints_name(tokens: &[TemplateToken], name: &str) -> bool {
    tokens.iter().take_while(|token| token.text != "if").any(|token| token.text == name)
}

/// The tags up to the `endif` of the statement that precedes `tags`.
fn get_branches<'a>(tags: &'a [TemplateTag<'a>]) -> impl Iterator<Item = &'a TemplateTag<'a>> {
    let mut depth = 1;
    tags.iter().take_while(move |tag| {
        match tag.keyword() {
            Some("if") => depth += 1,
            Some("endif") => depth -= 1,
            _ => {}
        }
        depth > 0
    })
}
