//! All styles of a book: those of `standard`, of the chosen preset and of `book.yaml`, in layers.

use std::sync::{Arc, OnceLock};

use ecow::EcoString;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::definition::{StyleDefinition, require_mapping};
use super::{
    Element, FontFamily, FontSelection, ImageReference, STANDARD_PRESET, StyleProperties, load_preset,
};
use crate::data::{BAD_DATA, Node, Spanned, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::source::Span;

/// The most styles in one file. It bounds the length of a chain of `extends`.
const MAX_STYLE_COUNT: usize = 1000;

/// The output that a style is resolved for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// A PDF or a card in full colour.
    Print,
    /// A PDF or a card without backgrounds.
    InkSaving,
    /// The site.
    Site,
}

/// Identifies a style in its [`StyleSheet`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StyleId(usize);

impl From<Element> for StyleId {
    fn from(element: Element) -> Self {
        Self(element as usize)
    }
}

#[derive(Debug, Default)]
struct NamedStyle {
    /// Each definition with the index of its layer, in ascending order.
    definitions: Vec<(usize, StyleDefinition)>,
    parent: Option<StyleId>,
    /// Indexed by medium, and then by whether the context is compact.
    resolved: [[OnceLock<Box<StyleProperties>>; 2]; 3],
}

/// The named styles of a book.
#[derive(Debug)]
pub struct StyleSheet {
    /// Keyed by normalized name. The elements come first, in their order.
    styles: IndexMap<EcoString, NamedStyle, FxBuildHasher>,
    /// The distinct `font_family` values that name fonts.
    pub custom_fonts: Vec<Arc<[Spanned<String>]>>,
}

impl StyleSheet {
    /// Builds a sheet from the styles of `standard` and the `styles` mappings in `layers`. Each overrides those before
    /// it.
    pub fn new<'n>(layers: impl IntoIterator<Item = &'n Node>, findings: &mut Vec<Finding>) -> Self {
        let elements = Element::ALL.iter().map(|(_, name, _)| (normalize_name(name), NamedStyle::default()));
        let mut sheet = Self { styles: elements.collect(), custom_fonts: Vec::new() };
        let standard = load_preset(STANDARD_PRESET).unwrap_or_default();
        let layers =
            standard.get("styles").into_iter().chain(layers.into_iter().map(|layer| -> &Node { layer }));
        for (layer_index, layer) in layers.enumerate() {
            let pairs = require_mapping(layer, "style names to properties", findings);
            if let Some((name, _)) = pairs.get(MAX_STYLE_COUNT) {
                let message = format!("the number of styles exceeds the limit of {MAX_STYLE_COUNT}");
                findings.push(BAD_DATA.create_finding(name.span, message));
            }
            for (name, node) in pairs.iter().take(MAX_STYLE_COUNT) {
                let definition = StyleDefinition::parse(name, node, findings);
                for properties in definition.list_variants() {
                    if let Some(FontSelection::Named(fonts)) = &properties.font_family
                        && sheet.find_custom_font(fonts).is_none()
                    {
                        sheet.custom_fonts.push(fonts.clone());
                    }
                }
                sheet
                    .styles
                    .entry(name.normalized.clone())
                    .or_default()
                    .definitions
                    .push((layer_index, definition));
            }
        }
        sheet.link_parents(findings);
        sheet
    }

    /// Sets the parent of each style, unless it is unknown or would close a cycle.
    fn link_parents(&mut self, findings: &mut Vec<Finding>) {
        let get_extends = |style: &NamedStyle| {
            style.definitions.iter().rev().find_map(|(_, definition)| definition.extends.clone())
        };
        let mut links: Vec<_> = (self.styles.values().enumerate())
            .filter_map(|(index, style)| Some((StyleId(index), get_extends(style)?)))
            .filter(|(_, name)| name.value != "none")
            .collect();
        // Built-in links come first, so that the link that closes a cycle has a span.
        links.sort_by_key(|(_, name)| !name.span.is_detached());
        for (id, name) in links {
            let Some(parent) = self.find_style(&name) else {
                let names = self.styles.keys().map(|name| name.as_str().replace('_', "-"));
                let finding =
                    UNKNOWN_NAME.create_finding(name.span, format!("unknown style `{}`", name.value));
                findings.push(finding.with_suggestion(&name, names));
                continue;
            };
            if self.list_ancestors(parent).any(|ancestor| ancestor == id) {
                let message = format!("`extends: {}` makes a style extend itself", name.value);
                findings.push(BAD_DATA.create_finding(name.span, message));
            } else {
                self.styles[id.0].parent = Some(parent);
            }
        }
    }

    /// Returns `id`, then the style that it extends, and so on.
    fn list_ancestors(&self, id: StyleId) -> impl Iterator<Item = StyleId> {
        std::iter::successors(Some(id), |id| self.styles[id.0].parent)
    }

    /// Returns the element that `::: name` is a form of: `Callout` if `name` is not a class, else `Callout` or `Entry`
    /// if the class extends it.
    pub fn find_callout_base(&self, name: &str) -> Option<Element> {
        let Some(id) = self.find_class(name) else { return Some(Element::Callout) };
        let is_ancestor =
            |&element: &Element| self.list_ancestors(id).any(|ancestor| ancestor == element.into());
        [Element::Callout, Element::Entry].into_iter().find(is_ancestor)
    }

    /// Returns the normalized name of a style.
    pub fn get_name(&self, id: StyleId) -> &str {
        self.styles.get_index(id.0).map_or("", |(name, _)| name)
    }

    fn find_style(&self, name: &str) -> Option<StyleId> {
        self.styles.get_index_of(&normalize_name(name)).map(StyleId)
    }

    /// Returns the style for `class="name"`. The name of an element is not a class.
    pub fn find_class(&self, name: &str) -> Option<StyleId> {
        self.find_style(name).filter(|id| id.0 >= Element::ALL.len())
    }

    /// Returns the normalized name and the id of every class.
    pub fn list_classes(&self) -> impl Iterator<Item = (&str, StyleId)> {
        let names = self.styles.keys().enumerate().skip(Element::ALL.len());
        names.map(|(index, name)| (name.as_str(), StyleId(index)))
    }

    /// Returns the span of the name in a style's last definition. It is detached if that is built in.
    pub fn get_span(&self, id: StyleId) -> Span {
        self.styles[id.0].definitions.last().map_or(Span::DETACHED, |(_, definition)| definition.span)
    }

    /// Whether another style extends `id`.
    pub fn is_extended(&self, id: StyleId) -> bool {
        self.styles.values().any(|style| style.parent == Some(id))
    }

    /// Returns the properties of a style, including those of the styles that it extends.
    pub fn get_style(&self, id: impl Into<StyleId>, medium: Medium, is_compact: bool) -> &StyleProperties {
        let id: StyleId = id.into();
        self.styles[id.0].resolved[medium as usize][usize::from(is_compact)].get_or_init(|| {
            let mut properties = self.merge_layers(id, medium, is_compact, 0);
            if medium == Medium::InkSaving
                && id.0 >= Element::ALL.len()
                && !properties.has_background()
                && !properties.has_border()
                && self.get_style(id, Medium::Print, is_compact).has_background()
            {
                properties.merge(self.get_style(Element::Outline, medium, is_compact));
            }
            Box::new(properties)
        })
    }

    /// Returns the site properties of a style in which it differs from `standard`.
    pub fn compute_changes(&self, id: impl Into<StyleId>, is_compact: bool) -> StyleProperties {
        let id = id.into();
        let changes = self.merge_layers(id, Medium::Site, is_compact, 1);
        if changes == StyleProperties::default() {
            return changes;
        }
        // A `compact` property of `standard` can override a changed one.
        let mut properties = self.get_style(id, Medium::Site, is_compact).clone();
        properties.retain_set_in(&changes);
        properties
    }

    fn merge_layers(
        &self,
        id: StyleId,
        medium: Medium,
        is_compact: bool,
        first_layer: usize,
    ) -> StyleProperties {
        let chain: Vec<_> = self.list_ancestors(id).collect();
        let mut properties = StyleProperties::default();
        for id in chain.into_iter().rev() {
            let definitions = self.styles[id.0].definitions.iter().filter(|(layer, _)| *layer >= first_layer);
            for (_, definition) in definitions.clone() {
                let variant = match medium {
                    Medium::Print => None,
                    Medium::InkSaving => definition.ink_saving.as_deref(),
                    Medium::Site => definition.site.as_deref(),
                };
                merge_for_medium(&mut properties, &definition.base, medium);
                variant.into_iter().for_each(|variant| properties.merge(variant));
            }
            for compact in definitions.filter_map(|(_, definition)| definition.compact.as_ref()) {
                if is_compact {
                    merge_for_medium(&mut properties, compact, medium);
                }
            }
        }
        properties
    }

    /// Returns the family that `selection` refers to.
    pub fn select_family(&self, selection: &FontSelection) -> FontFamily {
        match selection {
            FontSelection::Role(family) => *family,
            FontSelection::Named(fonts) => self.find_custom_font(fonts).unwrap_or_default(),
        }
    }

    fn find_custom_font(&self, fonts: &[Spanned<String>]) -> Option<FontFamily> {
        let has_same_names = |other: &Arc<[Spanned<String>]>| {
            other.iter().map(|font| &font.value).eq(fonts.iter().map(|font| &font.value))
        };
        Some(FontFamily::Custom(self.custom_fonts.iter().position(has_same_names)?.try_into().ok()?))
    }

    /// Returns the images that any definition names, with duplicates.
    pub fn list_images(&self) -> impl Iterator<Item = &ImageReference> {
        let definitions = self.styles.values().flat_map(|style| &style.definitions);
        definitions
            .flat_map(|(_, definition)| definition.list_variants())
            .flat_map(StyleProperties::list_images)
    }
}

fn merge_for_medium(properties: &mut StyleProperties, other: &StyleProperties, medium: Medium) {
    properties.merge(other);
    if medium == Medium::InkSaving && other.background.is_some() {
        properties.background = Some(Arc::default());
    }
}
