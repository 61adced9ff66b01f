//! The property values of one element, with shorthands expanded and custom properties substituted.

use std::borrow::Cow;
use std::rc::Rc;

use resvg::usvg::roxmltree::Node;
use rustc_hash::FxHashMap;
use svgtypes::FontShorthand;

use super::css::{replace_calls, split_first};
use super::stylesheet::Stylesheet;

/// The maximum number of `var()` references that one declaration may expand. This also terminates reference cycles.
const MAX_SUBSTITUTIONS: usize = 64;
/// The maximum length of a custom property's value in bytes, since each nesting level can multiply it.
const MAX_VARIABLE_BYTES: usize = 4096;

/// The custom properties in scope. An element that declares none shares its parent's map.
pub(super) type Variables<'a> = Rc<FxHashMap<&'a str, String>>;

pub(super) struct ComputedStyle<'a> {
    /// The properties that are specified for the element itself, each once.
    pub(super) properties: Vec<(&'a str, Cow<'a, str>)>,
    pub(super) variables: Variables<'a>,
}

impl<'a> ComputedStyle<'a> {
    pub(super) fn new(
        element: Node<'a, '_>,
        stylesheet: &Stylesheet<'a>,
        inherited_variables: &Variables<'a>,
    ) -> Self {
        let declarations = stylesheet.get_declarations(element);
        let mut style = Self {
            properties: Vec::with_capacity(declarations.len()),
            variables: inherited_variables.clone(),
        };
        let custom_declarations =
            declarations.iter().filter(|declaration| declaration.name.starts_with("--"));
        let declared_variables: FxHashMap<_, _> =
            custom_declarations.map(|declaration| (declaration.name, declaration.value)).collect();
        let get_variable = |name: &str| {
            declared_variables
                .get(name)
                .copied()
                .or_else(|| inherited_variables.get(name).map(String::as_str))
        };
        for declaration in &declarations {
            let value = substitute_variables(declaration.value, &get_variable, &mut { MAX_SUBSTITUTIONS });
            match value {
                Some(value) if declaration.name.starts_with("--") => {
                    if value.len() <= MAX_VARIABLE_BYTES {
                        Rc::make_mut(&mut style.variables).insert(declaration.name, value.into_owned());
                    }
                }
                Some(value) => style.set_shorthand(declaration.name, value),
                // An undefined variable resets the property to its inherited or initial value.
                None => style.properties.retain(|(name, _)| *name != declaration.name),
            }
        }
        style
    }

    pub(super) fn get(&self, property: &str) -> Option<&str> {
        self.properties.iter().find(|(name, _)| *name == property).map(|(_, value)| &**value)
    }

    fn set_shorthand(&mut self, name: &'a str, value: Cow<'a, str>) {
        let mut set_properties = |names: &[&'a str], values: &[&str]| {
            names.iter().zip(values).for_each(|(name, value)| self.set(name, value.to_string().into()));
        };
        match name {
            "marker" => set_properties(&["marker-start", "marker-mid", "marker-end"], &[&*value; 3]),
            "background" => self.set("background-color", value),
            "font" if let Ok(font) = FontShorthand::from_str(&value) => {
                let [style, weight] =
                    [font.font_style, font.font_weight].map(|value| value.unwrap_or("normal"));
                let names = ["font-style", "font-weight", "font-size", "font-family"];
                set_properties(&names, &[style, weight, font.font_size, font.font_family]);
            }
            "margin" | "padding" => {
                let sides = match value.split_whitespace().collect::<Vec<_>>()[..] {
                    [length] => [length; 4],
                    [vertical, horizontal] => [vertical, horizontal, vertical, horizontal],
                    [top, horizontal, bottom] => [top, horizontal, bottom, horizontal],
                    [top, right, bottom, left] => [top, right, bottom, left],
                    _ => return,
                };
                set_properties(if name == "margin" { &MARGINS } else { &PADDINGS }, &sides);
            }
            _ => self.set(name, value),
        }
    }

    fn set(&mut self, property: &'a str, value: Cow<'a, str>) {
        self.properties.retain(|(name, _)| *name != property);
        if !matches!(&*value, "" | "unset") {
            self.properties.push((property, value));
        }
    }
}

pub(super) const MARGINS: [&str; 4] = ["margin-top", "margin-right", "margin-bottom", "margin-left"];
pub(super) const PADDINGS: [&str; 4] = ["padding-top", "padding-right", "padding-bottom", "padding-left"];

/// Resolves `var()` and `light-dark()` in `value`. Returns `None` if it references an undefined variable.
fn substitute_variables<'a, 'variable>(
    value: &'a str,
    get_variable: &dyn Fn(&str) -> Option<&'variable str>,
    remaining_substitutions: &mut usize,
) -> Option<Cow<'a, str>> {
    let mut is_valid = true;
    let value = replace_calls(value, "var", |arguments| {
        let (name, fallback) = split_first(arguments, b',');
        let substitution = [get_variable(name), fallback].into_iter().flatten().find_map(|value| {
            *remaining_substitutions = remaining_substitutions.checked_sub(1)?;
            substitute_variables(value, get_variable, remaining_substitutions).map(Cow::into_owned)
        });
        is_valid &= substitution.is_some();
        substitution
    });
    let value = match replace_calls(&value, "light-dark", |colors| Some(split_first(colors, b',').0.into())) {
        Cow::Owned(light_value) => light_value.into(),
        Cow::Borrowed(_) => value,
    };
    is_valid.then_some(value)
}
