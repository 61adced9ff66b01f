//! The attributes after `{{` and in an injector, such as `note,#id,color:red,font-family:"A B"`.

use std::fmt::Write;

use super::limit_lookahead;

/// The first words of the CSS properties that brews use. Other words before a colon may be another tool's syntax.
const CSS_PROPERTIES: [&str; 24] = [
    "background",
    "border",
    "bottom",
    "color",
    "column",
    "columns",
    "display",
    "filter",
    "float",
    "font",
    "height",
    "left",
    "line",
    "margin",
    "max",
    "mix",
    "opacity",
    "padding",
    "position",
    "right",
    "text",
    "top",
    "transform",
    "width",
];

/// The parsed attributes.
#[derive(Debug, Default)]
pub(super) struct CurlyAttributes<'a> {
    pub(super) classes: Vec<&'a str>,
    id: Option<&'a str>,
    /// `property:value`.
    declarations: Vec<(&'a str, &'a str)>,
    /// `name=value`.
    html_attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> CurlyAttributes<'a> {
    /// Parses the attributes that start `text`, and returns the rest. They end at a brace or at a space outside quotes
    /// and parentheses. If `allows_spaces`, spaces may follow a separator or a colon.
    pub(super) fn parse(text: &'a str, allows_spaces: bool) -> (Self, &'a str) {
        let lookahead = limit_lookahead(text);
        let (mut attributes, mut token_start) = (Self::default(), 0);
        let (mut is_quoted, mut depth, mut previous) = (false, 0_usize, b'{');
        for (offset, byte) in lookahead.bytes().chain(*b"\n").enumerate() {
            let is_nested = is_quoted || depth > 0;
            let is_allowed_space = is_nested || allows_spaces && b",;:".contains(&previous);
            let is_end = b"{}\r\n".contains(&byte) || byte.is_ascii_whitespace() && !is_allowed_space;
            if is_end || b",;".contains(&byte) && !is_nested {
                if !attributes.add_token(lookahead[token_start..offset].trim()) {
                    break;
                }
                if is_end {
                    return (attributes, &text[offset..]);
                }
                token_start = offset + 1;
            }
            match byte {
                b'"' => is_quoted = !is_quoted,
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            previous = if byte == b' ' { previous } else { byte };
        }
        (Self::default(), text)
    }

    /// Returns false if `token` is not an attribute.
    fn add_token(&mut self, token: &'a str) -> bool {
        let (name, rest) = token.split_at(token.find([':', '=']).unwrap_or(token.len()));
        let value = rest.get(1..).unwrap_or_default().trim().trim_matches('"');
        match rest.bytes().next() {
            _ if token.is_empty() => {}
            Some(b':') => self.declarations.push((name, value)),
            Some(_) => self.html_attributes.push((name, value)),
            None if let Some(id) = name.strip_prefix('#') => self.id = Some(id),
            None => self.classes.push(name.trim_start_matches('.')),
        }
        name.trim_start_matches(['#', '.']).chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    }

    /// Whether a declaration sets a well-known or a custom CSS property.
    pub(super) fn has_css(&self) -> bool {
        self.declarations.iter().any(|(property, value)| {
            let is_known = property.split('-').next().is_some_and(|word| CSS_PROPERTIES.contains(&word));
            !value.is_empty() && (is_known || property.starts_with("--"))
        })
    }

    /// Whether the text between single braces is meant as attributes, unlike `{2}` and `{}`.
    pub(super) fn is_injector(&self) -> bool {
        self.id.is_some()
            || !self.declarations.is_empty()
            || !self.html_attributes.is_empty()
            || self.classes.iter().any(|class| class.len() > 1 && class.starts_with(char::is_alphabetic))
    }

    pub(super) fn has_class(&self, classes: &[&str]) -> bool {
        self.classes.iter().any(|class| classes.iter().any(|name| name.eq_ignore_ascii_case(class)))
    }

    /// Returns the start tag of `element` with these attributes. `fixed_id` replaces their id.
    pub(super) fn format_tag(&self, element: &str, fixed_id: Option<&str>) -> String {
        let declarations = self.declarations.iter().map(|(property, value)| format!("{property}:{value};"));
        let (classes, style) = (self.classes.join(" "), declarations.collect::<String>());
        let id = fixed_id.or(self.id).unwrap_or_default();
        let mut tag = format!("<{element}");
        let standard_attributes = [("class", &*classes), ("id", id), ("style", &*style)];
        for (name, value) in standard_attributes.iter().chain(&self.html_attributes) {
            if !value.is_empty() && name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.is_ascii() {
                _ = write!(tag, " {name}=\"{}\"", value.replace(['"', '<', '>', '|', '`'], "'"));
            }
        }
        tag + ">"
    }
}
