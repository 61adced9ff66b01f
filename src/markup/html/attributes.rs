//! A start tag, and the attributes that Rulesmith reads from it.

use ecow::EcoString;

use super::css::parse_declarations;
use crate::document::{Align, StyleOverrides, Width};
use crate::locale::{Locale, is_placeholder};
use crate::markup::remove_hidden_text;
use crate::markup::style_attributes::{
    STYLE_ATTRIBUTES, add_classes, parse_alignment, parse_length, parse_positive_number, set_style_attribute,
};
use crate::source::Span;

#[derive(Debug, Default)]
pub(super) struct StartTag {
    pub(super) name: EcoString,
    pub(super) attributes: Vec<(EcoString, EcoString)>,
    pub(super) is_self_closing: bool,
    pub(super) span: Span,
    /// The offset after the tag in the source text.
    pub(super) end_offset: usize,
}

impl StartTag {
    /// Returns the value of the attribute `name`. A blank value, as from an empty template variable, is `None`.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn get_visible_text(&self, name: &str) -> EcoString {
        remove_hidden_text(self.get(name).unwrap_or_default()).as_ref().into()
    }

    pub(super) fn has_attribute(&self, name: &str) -> bool {
        self.attributes.iter().any(|(key, _)| key == name)
    }

    /// Whether a boolean attribute such as `checked` is present, and its value is not a word for false.
    /// On a `tick`, a blank value is false too, because `checked="{{ known }}"` gives one for a blank field.
    pub(super) fn is_flag_set(&self, name: &str) -> bool {
        let Some((_, value)) = self.attributes.iter().find(|(key, _)| key == name) else { return false };
        match value.trim() {
            "" => value.is_empty() || self.name != "tick",
            value => {
                value != "0"
                    && !is_placeholder(value)
                    && Locale::default().parse_boolean(value) != Some(false)
            }
        }
    }

    pub(super) fn is_checkbox(&self) -> bool {
        self.name == "input" && matches!(self.get("type"), Some("checkbox" | "radio"))
    }

    /// Parses the attribute `name` as an integer clamped to `1..=max_count`. Defaults to 1.
    pub(super) fn parse_count(&self, name: &str, max_count: u16) -> u16 {
        self.get(name)
            .and_then(|value| value.parse::<u64>().ok())
            .map_or(1, |count| count.clamp(1, max_count.into()) as u16)
    }

    /// The alignment, from `align` or from an inline style.
    pub(super) fn get_alignment(&self) -> Option<Align> {
        let get_style_alignment =
            || Some(parse_declarations(self.get("style")?).find(|(name, _)| *name == "text-align")?.1);
        parse_alignment(self.get("align").or_else(get_style_alignment)?.trim()).ok()
    }

    /// Returns the style attributes, and an error message for each invalid one.
    pub(super) fn parse_style_overrides(&self) -> (StyleOverrides, Vec<String>) {
        let mut overrides = StyleOverrides { align: self.get_alignment(), ..StyleOverrides::default() };
        let mut errors = Vec::new();
        add_classes(&mut overrides, self.get("class").unwrap_or_default());
        for name in STYLE_ATTRIBUTES {
            let Some(value) = self.get(name) else { continue };
            let is_image = self.name == "img";
            let result = match name {
                // Validated with the other attributes of a table's parts.
                "align" if matches!(self.name.as_str(), "tr" | "td" | "th") => Ok(()),
                // Except on an image, a number is a share of a row and not a count of pixels.
                "width"
                    if !is_image && let Some(weight) = parse_positive_number(value.trim_end_matches('%')) =>
                {
                    overrides.width = Some(Width::Flex(weight));
                    Ok(())
                }
                "height" if !is_image && parse_positive_number(value).is_some() => {
                    parse_length(value).map(|height| overrides.height = Some(height))
                }
                _ => set_style_attribute(&mut overrides, name, value),
            };
            errors.extend(result.err());
        }
        (overrides, errors)
    }
}
