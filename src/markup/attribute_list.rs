//! Attribute lists, such as `{#id .class float=right}`, after an image, a heading or the name of a box.

use super::IGNORED_MARKUP;
use super::style_attributes::{STYLE_ATTRIBUTES, add_classes, set_style_attribute};
use crate::document::StyleOverrides;
use crate::finding::Finding;
use crate::source::Span;

/// The attributes in source order. `#a` is `("id", "a")`, and `.a` is `("class", "a")`.
#[derive(Debug, Default)]
pub(super) struct AttributeList<'a>(pub(super) Vec<(&'a str, &'a str)>);

impl<'a> AttributeList<'a> {
    /// Parses the `text` between the braces. Returns `None` for other text, as in `Cost {2}`.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let is_separator = |c: char| c.is_whitespace() || c == ',';
        let is_name = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c))
        };
        let mut attributes = Vec::new();
        // kramdown and Python-Markdown open the list with `{:`.
        let mut rest = text.strip_prefix(':').unwrap_or(text).trim_start();
        while !rest.is_empty() {
            let (name, after) =
                rest.split_at(rest.find(|c| is_separator(c) || c == '=').unwrap_or(rest.len()));
            rest = after;
            if let Some(after) = after.trim_start().strip_prefix('=') {
                let after = after.trim_start();
                let value;
                (value, rest) = match after.strip_prefix(['"', '\'', '“', '”']) {
                    Some(quoted) if after.starts_with(['"', '\'']) => quoted.split_once(&after[..1])?,
                    Some(quoted) => quoted.split_once(['“', '”'])?,
                    None => after.split_at(after.find(is_separator).unwrap_or(after.len())),
                };
                attributes.push(is_name(name).then_some((name, value))?);
            } else if let Some(id) = name.strip_prefix('#') {
                attributes.push(is_name(id).then_some(("id", id))?);
            } else {
                for class in name.strip_prefix('.')?.split('.') {
                    attributes.push(is_name(class).then_some(("class", class))?);
                }
            }
            rest = rest.trim_start_matches(is_separator);
        }
        (!attributes.is_empty()).then_some(Self(attributes))
    }

    /// Splits `text` into its content and the attribute list that ends it.
    pub(super) fn split_suffix(text: &'a str) -> Option<(&'a str, Self)> {
        let (content, attributes) = text.strip_suffix('}')?.rsplit_once('{')?;
        Some((content, Self::parse(attributes)?))
    }

    /// Returns the value of the attribute `name`.
    pub(super) fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find_map(|&(key, value)| (key == name).then_some(value))
    }

    /// Sets the style attributes in `overrides`, and reports an invalid value or a misspelled name at `span`. Other
    /// names are settings of other tools.
    pub(super) fn apply(&self, overrides: &mut StyleOverrides, span: Span, findings: &mut Vec<Finding>) {
        for &(name, value) in &self.0 {
            let name = &*name.to_ascii_lowercase();
            if name == "class" {
                add_classes(overrides, value);
            } else if STYLE_ATTRIBUTES.contains(&name) {
                let error = set_style_attribute(overrides, name, value).err();
                findings.extend(error.map(|message| IGNORED_MARKUP.create_finding(span, message)));
            } else if let Some(suggestion) =
                STYLE_ATTRIBUTES.iter().find(|known| strsim::osa_distance(name, known) == 1)
            {
                let finding = IGNORED_MARKUP.create_finding(span, format!("unknown attribute `{name}`"));
                findings.push(finding.with_help(format!("did you mean `{suggestion}`?")));
            }
        }
    }
}
