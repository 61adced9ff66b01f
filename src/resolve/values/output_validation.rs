//! Detects raw mappings, raw Markdown and unknown fields in template output.

use std::sync::LazyLock;

use regex::Regex;
use tera::Context;

use super::context::TeraConverter;
use crate::finding::Finding;
use crate::resolve::templates::BAD_TEMPLATE;
use crate::source::{SourceFile, Span};

/// A tag that prints a name as it is, or joins its items.
static PRINTED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{\{-?\s*([A-Za-z0-9_]+)\s*(?:-?\}\}|\|\s*join)").expect("the pattern is valid")
});

static FILTERED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{-?\s*([A-Za-z0-9_]+)\s*\|\s*markdown").expect("the pattern is valid"));

/// Returns a finding if `html`, which `template` rendered from `context`, contains a mapping or raw Markdown.
pub(super) fn check_rendered_output(
    html: &str,
    template: &SourceFile,
    context: &Context,
    converter: &TeraConverter,
) -> Option<Finding> {
    let is_in_data =
        |predicate: &dyn Fn(&str) -> bool| converter.spans_by_text.keys().any(|text| predicate(text));
    // The first tag that prints such a value, else the whole template.
    let locate_tag = |predicate: &dyn Fn(&str) -> bool, example: &str| {
        let mut names = PRINTED_NAME.captures_iter(&template.text).filter_map(|tag| tag.get(1));
        let name = names.find(|name| {
            name.as_str() != "name"
                && context.get(name.as_str()).is_some_and(|value| predicate(&value.to_string()))
        });
        name.map_or((template.span(), example.to_owned()), |name| {
            (Span::new(template.id, name.range()), name.as_str().to_owned())
        })
    };
    let is_mapping = |text: &str| text.contains("{\"");
    if html.contains("{&quot;") && !is_in_data(&is_mapping) {
        let (span, name) = locate_tag(&is_mapping, "base");
        let help =
            format!("print one field, as in `{{{{ {name}.name }}}}`; for a list, do that in a `for` loop");
        return Some(
            BAD_TEMPLATE
                .create_finding(span, "the template prints an entry or a mapping with all of its fields")
                .with_help(help),
        );
    }
    let (predicate, description): (&dyn Fn(&str) -> bool, _) = match () {
        _ if has_formula(html) => (&has_formula, "formulas"),
        _ if has_bold(html) => (&has_bold, "asterisks"),
        _ => return None,
    };
    let (span, name) = locate_tag(predicate, "text");
    // An entry name is printed verbatim, including asterisks.
    (is_in_data(predicate) && (has_formula(html) || span != template.span())).then(|| {
        let finding = BAD_TEMPLATE
            .create_finding(span, format!("the template prints a field's {description} as raw Markdown"));
        finding.with_help(format!("write `{{{{ {name} | markdown }}}}`"))
    })
}

/// Returns a finding for a variable passed to `markdown` that is not a field and is neither set nor tested.
pub(super) fn check_unknown_field(
    template: &SourceFile,
    context: &Context,
    fields: &tera::Value,
) -> Option<Finding> {
    let list_words = || template.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let mut names = FILTERED_NAME.captures_iter(&template.text).filter_map(|tag| tag.get(1));
    let name = names.find(|name| {
        context.get(name.as_str()).is_none()
            && list_words().filter(|word| *word == name.as_str()).count() == 1
    })?;
    let finding = BAD_TEMPLATE.create_finding(
        Span::new(template.id, name.range()),
        format!("there is no field `{}`", name.as_str()),
    );
    Some(finding.with_suggestion(name.as_str(), fields.as_map()?.keys().map(ToString::to_string)))
}

fn has_formula(text: &str) -> bool {
    text.contains("`=") || text.contains("](=")
}

fn has_bold(text: &str) -> bool {
    let rest = text.split_once("**").map(|(_, rest)| rest);
    rest.is_some_and(|rest| rest.starts_with(char::is_alphabetic) && rest.contains("**"))
}
