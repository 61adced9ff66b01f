//! Reports the elements and attributes that have no effect.

use super::StartTag;
use super::css::{parse_declarations, parse_visibility};
use super::elements::{CUSTOM_ELEMENTS, HEADINGS, SECTIONS};
use crate::document::Width;
use crate::finding::{OMITTED_CONTENT, find_closest_name};
use crate::markup::IGNORED_MARKUP;
use crate::markup::parser::MarkupParser;
use crate::markup::style_attributes::parse_alignment;
use crate::source::Span;

/// The attributes that every element of a template supports.
const GLOBAL_ATTRIBUTES: &[&str] = &["id", "class", "hidden"];

/// The attributes in which a component of another tool stores visible text.
const TEXT_ATTRIBUTES: [&str; 5] = ["title", "label", "caption", "text", "summary"];

/// The attributes that `element` supports in a template, besides the global ones.
fn get_supported_attributes(element: &str) -> &'static [&'static str] {
    match element {
        "band" | "row" | "box" | "blockquote" | "aside" | "details" => {
            &["title", "color", "align", "size", "width", "height"]
        }
        _ if SECTIONS.contains(&element) || HEADINGS.contains(&element) => {
            &["color", "align", "size", "width", "height"]
        }
        "table" => &["color", "align", "size", "width"],
        "tr" => &["height"],
        "td" | "th" => &["colspan", "rowspan", "align", "width", "height"],
        "a" => &["href", "name"],
        "img" => &["src", "alt", "width", "height", "align", "fit", "float", "wrap", "caption", "credit"],
        "zone" => super::zone::ZONE_ATTRIBUTES,
        "ol" => &["start"],
        "tick" => &["checked", "name"],
        "input" => &["type", "checked", "name"],
        "field" => &["name", "value", "width", "lines"],
        "md" => &["n"],
        _ => &[],
    }
}

/// Describes the values that `attribute` accepts, if `value` is not one. Colours and lengths are validated when
/// they are parsed.
fn find_expected_values(tag: &StartTag, attribute: &str, value: &str) -> Option<&'static str> {
    let (is_valid, expected) = match (tag.name.as_str(), attribute) {
        (_, "colspan" | "rowspan") => {
            (value.parse::<u64>().is_ok_and(|count| count > 0), "a positive integer")
        }
        (_, "lines") => (value.parse::<u8>().is_ok_and(|count| count > 0), "an integer from 1 to 255"),
        (_, "start") => (value.parse::<u32>().is_ok(), "an integer"),
        ("td" | "th", "align") => (parse_alignment(value).is_ok(), "`left`, `center` or `right`"),
        ("img" | "field", "width") => {
            let (overrides, errors) = tag.parse_style_overrides();
            (
                !errors.is_empty() || matches!(overrides.width, Some(Width::Fixed(_))),
                "a length, such as `40mm`",
            )
        }
        _ => return None,
    };
    (!is_valid).then_some(expected)
}

impl MarkupParser<'_> {
    /// Reports each attribute of a template's `tag` that has no effect.
    pub(super) fn validate_attributes(&mut self, tag: &StartTag) {
        let element = tag.name.as_str();
        let supported = get_supported_attributes(element);
        for (attribute, value) in &tag.attributes {
            let (attribute, value) = (attribute.as_str(), value.trim());
            if attribute == "style" {
                self.validate_style(tag, value, supported.contains(&"align"));
            } else if !supported.contains(&attribute) && !GLOBAL_ATTRIBUTES.contains(&attribute) {
                let iter_names = || supported.iter().chain(GLOBAL_ATTRIBUTES);
                let help = match find_closest_name(attribute, iter_names()) {
                    Some(suggestion) => format!("did you mean `{suggestion}`?"),
                    None => {
                        let list: Vec<_> = iter_names().map(|name| format!("`{name}`")).collect();
                        format!("`<{element}>` supports {}", list.join(", "))
                    }
                };
                let message = format!("`<{element}>` does not support the attribute `{attribute}`");
                self.report_omitted(tag, attribute, message, &help);
            } else if attribute == "width"
                && !value.is_empty()
                && supported.contains(&"color")
                && element != "zone"
                && !self.tree.is_in_row()
            {
                let message = format!("`width` of `<{element}>` has no effect outside a `<row>`");
                self.report_omitted(tag, attribute, message, "put the element directly inside a `<row>`");
            } else if !value.is_empty()
                && let Some(expected) = find_expected_values(tag, attribute, value)
            {
                let message = format!("`{attribute}` of `<{element}>` must be {expected}, found `{value}`");
                self.findings
                    .push(OMITTED_CONTENT.create_finding(self.locate_markup(tag, attribute), message));
            }
        }
    }

    fn validate_style(&mut self, tag: &StartTag, style: &str, supports_alignment: bool) {
        let has_effect = |(property, value): (&str, &str)| match property {
            "text-align" => supports_alignment && parse_alignment(value).is_ok(),
            // A template may choose between `none` and a value that only shows the element.
            _ => {
                parse_visibility(property, value).is_some()
                    && matches!(value, "block" | "inline" | "visible" | "")
            }
        };
        if !parse_declarations(style).all(has_effect) {
            let message = "cards and books are not laid out with CSS, so `style` has no effect";
            let finding = IGNORED_MARKUP.create_finding(self.locate_markup(tag, "style"), message);
            self.findings.push(finding.with_help("use `color`, `size`, `align`, `width` or `height`"));
        }
    }

    /// Reports the omitted parts of an unknown element, whose children are kept.
    pub(super) fn report_unknown_element(&mut self, tag: &StartTag) {
        let name = tag.name.as_str();
        if let Some(suggestion) = CUSTOM_ELEMENTS
            .iter()
            .find(|element| self.is_template && strsim::osa_distance(name, element) == 1)
        {
            let finding = IGNORED_MARKUP
                .create_finding(self.locate_markup(tag, ""), format!("unknown element `<{name}>`"));
            self.findings.push(finding.with_help(format!("did you mean `<{suggestion}>`?")));
        } else if tag.is_self_closing {
            let message = format!("`<{name} />` is not supported, so it is omitted");
            self.report_omitted(tag, "", message, "replace it with an image, a link or text");
        } else if !self.is_template && name != "abbr" {
            for attribute in TEXT_ATTRIBUTES.into_iter().filter(|attribute| tag.get(attribute).is_some()) {
                let message = format!("`<{name}>` is not supported, so its `{attribute}` is omitted");
                self.report_omitted(tag, attribute, message, "move the text inside the element");
            }
        }
    }

    /// Reports the omission of `tag`, or of its `attribute` unless that is empty.
    pub(super) fn report_omitted(&mut self, tag: &StartTag, attribute: &str, message: String, help: &str) {
        self.omitted_spans.push(tag.span);
        self.findings.push(
            OMITTED_CONTENT.create_finding(self.locate_markup(tag, attribute), message).with_help(help),
        );
    }

    /// The span of `tag`, or of its `attribute`, in the template's source. Findings there are not repeated for
    /// each entry that the template renders.
    pub(super) fn locate_markup(&self, tag: &StartTag, attribute: &str) -> Span {
        let Some(template) = self.template else { return tag.span };
        let source = template.text.to_ascii_lowercase();
        let is_name_character = |c: char| c.is_alphanumeric() || c == '-';
        let opener = format!("<{}", tag.name);
        let range = source.match_indices(&opener).find_map(|(start, _)| {
            let name_end = start + opener.len();
            let rest =
                source[name_end..].split('<').next().filter(|rest| !rest.starts_with(is_name_character))?;
            if attribute.is_empty() {
                return Some(start..name_end);
            }
            let (distance, _) = rest.match_indices(attribute).find(|(distance, _)| {
                rest[..*distance].ends_with([' ', '\t', '\n', '"', '}'])
                    && rest[distance + attribute.len()..].starts_with(['=', ' ', '\r', '\n', '/', '>', '{'])
            })?;
            Some(name_end + distance..name_end + distance + attribute.len())
        });
        range.map_or(template.span(), |range| Span::new(template.id, range))
    }
}
