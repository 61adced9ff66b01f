//! The CSS that hides an element, in a `style` attribute or a `<style>` element.

use simplecss::Selector;

use super::element_tree::{ElementTree, normalize_text};

/// How CSS displays an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Visibility {
    Visible,
    /// Keeps its space, which matters for a table cell.
    Invisible,
    Removed,
}

/// A rule of a style sheet that sets a visibility property, for one selector.
#[derive(Debug, Clone)]
pub(in crate::markup) struct VisibilityRule {
    selector: String,
    specificity: [u8; 3],
    declarations: String,
}

/// Returns the properties and values in `css`, without `!important` and the quotes of JSX.
pub(super) fn parse_declarations(css: &str) -> impl Iterator<Item = (&str, &str)> {
    css.split([';', ',']).filter_map(|declaration| {
        let (property, value) = declaration.rsplit("*/").find(|part| part.contains(':'))?.split_once(':')?;
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'');
        Some((property.trim_matches(is_padding), value.split(['!', '/']).next()?.trim_matches(is_padding)))
    })
}

/// Returns the index of a visibility property, and the effect of `value` on it.
pub(super) fn parse_visibility(property: &str, value: &str) -> Option<(usize, Visibility)> {
    let index =
        ["display", "visibility", "opacity"].iter().position(|name| property.eq_ignore_ascii_case(name))?;
    let visibility = match (index, value.to_ascii_lowercase().as_str()) {
        (0, "none") => Visibility::Removed,
        (1, "hidden" | "collapse") => Visibility::Invisible,
        (2, opacity) if opacity.trim_end_matches('%').parse() == Ok(0.0) => Visibility::Invisible,
        _ => Visibility::Visible,
    };
    Some((index, visibility))
}

/// Applies the `rules` that match the last element of `elements`, by specificity, and then its `inline_style`.
pub(super) fn compute_visibility(
    elements: &ElementTree,
    rules: &[VisibilityRule],
    inline_style: &str,
) -> Visibility {
    let mut matching: Vec<_> =
        rules.iter().filter(|rule| elements.matches_selector(&rule.selector)).collect();
    matching.sort_by_key(|rule| rule.specificity);
    let matching = matching.into_iter().map(|rule| rule.declarations.as_str());
    let mut properties = [Visibility::Visible; 3];
    for (property, value) in matching.chain([inline_style]).flat_map(parse_declarations) {
        if let Some((index, visibility)) = parse_visibility(property, value) {
            properties[index] = visibility;
        }
    }
    properties.into_iter().fold(Visibility::Visible, Ord::max)
}

/// Returns the rules of `style_sheet` that set a visibility property, outside at-rules such as `@media`.
pub(super) fn parse_visibility_rules(style_sheet: &str) -> Vec<VisibilityRule> {
    let mut parts = style_sheet.split("/*");
    let first_part = parts.next().unwrap_or_default();
    let css: String =
        std::iter::once(first_part).chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect();
    let (mut rules, mut depth) = (Vec::new(), 0_usize);
    for rule in css.split('}') {
        let is_top_level = depth == 0 && rule.matches('{').count() == 1;
        depth = (depth + rule.matches('{').count()).saturating_sub(1);
        if let Some((prelude, declarations)) = rule.split_once('{').filter(|_| is_top_level)
            && parse_declarations(declarations)
                .any(|(property, value)| parse_visibility(property, value).is_some())
        {
            let selectors = prelude.rsplit(';').next().unwrap_or(prelude).split(',');
            rules.extend(selectors.map(normalize_text).filter_map(|selector| {
                let specificity = Selector::parse(&selector)?.specificity();
                Some(VisibilityRule { selector, specificity, declarations: declarations.to_owned() })
            }));
        }
    }
    rules
}
