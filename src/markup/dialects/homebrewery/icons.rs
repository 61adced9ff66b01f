//! Maps the icons of Homebrewery's fonts to the bundled icons.

use std::ops::Range;

use super::Rewriter;
use crate::finding::OMITTED_CONTENT;
use crate::icon::find_bundled_icon;

/// The prefixes of Font Awesome, Game Icons, the dice font and Elderberry Inn.
const FONTS: [&str; 7] = ["fa", "fas", "far", "fab", "gi", "df", "ei"];

/// Font Awesome's classes that select a weight, a size or an animation.
const MODIFIERS: [&str; 10] = ["solid", "regular", "brands", "fw", "xs", "sm", "lg", "xl", "spin", "border"];

/// The exclusive upper limit on the length of an icon's name, in bytes.
const MAX_NAME_LENGTH: usize = 64;

/// Names in the icon fonts, each with the bundled icon that shows the same thing.
const SYNONYMS: [(&str, &str); 24] = [
    ("bolt", "zap"),
    ("book-dead", "book"),
    ("broadsword", "sword"),
    ("bludgeoning", "hammer"),
    ("circle-info", "info"),
    ("clock-rotate-left", "history"),
    ("cog", "settings"),
    ("death-skull", "skull"),
    ("dice-five", "die-5"),
    ("dice-four", "die-4"),
    ("dice-one", "die-1"),
    ("dice-six", "die-6"),
    ("dice-three", "die-3"),
    ("dice-two", "die-2"),
    ("f", "fate-blank"),
    ("f-minus", "fate-minus"),
    ("f-plus", "fate-plus"),
    ("f-zero", "fate-blank"),
    ("health-potion", "potion"),
    ("info-circle", "info"),
    ("paint-brush", "paintbrush"),
    ("shield-halved", "shield-half"),
    ("slashing", "sword"),
    ("wand-magic-sparkles", "wand-sparkles"),
];

/// An icon of one of the [`FONTS`].
#[derive(Debug, Clone, Copy)]
pub(super) struct FontIcon<'a> {
    font: &'a str,
    name: &'a str,
}

/// Parses `:font_name:`, split into `prefix` and the `text` from its first underscore on.
pub(super) fn parse_icon_code<'a>(prefix: &'a str, text: &'a str) -> Option<FontIcon<'a>> {
    let font = prefix.strip_prefix(':').filter(|font| FONTS[1..].contains(font))?;
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let length = text.bytes().take(MAX_NAME_LENGTH).position(|byte| !is_name_byte(byte))?;
    (length > 1 && text[length..].starts_with(':')).then(|| FontIcon { font, name: &text[1..length] })
}

impl<'a> FontIcon<'a> {
    /// Returns the icon that `classes` select, as in `fas fa-skull` or `df d6-3`.
    pub(super) fn from_classes(classes: &[&'a str]) -> Option<Self> {
        let is_modifier = |name: &str| {
            MODIFIERS.contains(&name) || name.strip_suffix('x').is_some_and(|size| size.parse::<u8>().is_ok())
        };
        let mut names = classes.iter().filter_map(|class| class.strip_prefix("fa-"));
        if let Some(name) = names.find(|name| !is_modifier(name)) {
            return Some(Self { font: "fa", name });
        }
        let [font @ ("gi" | "df" | "ei"), name, ..] = *classes else { return None };
        Some(Self { font, name })
    }

    /// The length of its `:font_name:` code.
    pub(super) fn measure_code(self) -> usize {
        self.font.len() + self.name.len() + ":_:".len()
    }

    /// Returns the markup that replaces the icon at `range`, and reports it if no bundled icon matches.
    pub(super) fn lower(self, rewriter: &mut Rewriter, range: Range<usize>) -> String {
        let name = self.name.replace('_', "-").to_ascii_lowercase();
        let name = ["solid-", "small-", "dot-"].iter().fold(&*name, |name, style| {
            name.strip_prefix(style).filter(|_| self.font == "df").unwrap_or(name)
        });
        // The span separates the code from adjacent words.
        let format_icon = |name: &str| format!("<span class=\"icon-font\">:{name}:</span>");
        if let Some(bundled_name) = find_bundled_name(name) {
            return format_icon(&bundled_name);
        }
        if let Some((die, face)) = name.split_once('-').filter(|_| self.font == "df")
            && find_bundled_icon(die).is_some()
        {
            return format!("{}<sub>{face}</sub>", format_icon(die));
        }
        // These two fonts state rules, such as a type of action. The others decorate.
        let is_named = matches!(self.font, "df" | "ei");
        let message = match is_named {
            true => "this icon has no bundled equivalent, so its name is printed",
            false => "this icon has no bundled equivalent, so it is omitted",
        };
        let help = "save an image of it as `icons/NAME.svg`, and write `:NAME:`";
        rewriter.report(&OMITTED_CONTENT, range, message, help);
        if is_named { format!("<caps>{}</caps>", name.replace('-', " ")) } else { String::new() }
    }
}

fn find_bundled_name(name: &str) -> Option<String> {
    let synonym =
        SYNONYMS.iter().find(|(font_name, _)| *font_name == name).map(|(_, synonym)| (*synonym).into());
    let die_face = name.strip_prefix("d6-").map(|face| format!("die-{face}"));
    let base_name = name.strip_prefix("dice-").or(name.strip_suffix("-alt")).map(str::to_owned);
    // Font Awesome 5 has `plus-square` where Lucide has `square-plus`.
    let reversed_name = name.rsplit_once('-').map(|(start, shape)| format!("{shape}-{start}"));
    let candidates = [synonym, die_face, Some(name.to_owned()), base_name, reversed_name];
    candidates.into_iter().flatten().find(|candidate| find_bundled_icon(candidate).is_some())
}
