//! Unicode properties that affect font selection and layout. ASCII skips the table lookups.

use icu_properties::props::{
    BidiClass, DefaultIgnorableCodePoint, EmojiModifier, GeneralCategory, GeneralCategoryGroup,
};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Whether `character` only controls layout, as a joiner or a variation selector does.
pub(super) fn is_default_ignorable(character: char) -> bool {
    !character.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// Whether an empty glyph for `character` would lose content.
pub(super) fn is_visible(character: char) -> bool {
    /// Unicode classifies it as a symbol, but its glyph is empty by definition.
    const BRAILLE_BLANK: char = '\u{2800}';
    !(character.is_whitespace() || is_default_ignorable(character) || character == BRAILLE_BLANK)
}

/// Whether `character` is a skin tone modifier.
pub(super) fn is_emoji_modifier(character: char) -> bool {
    !character.is_ascii() && CodePointSetData::new::<EmojiModifier>().contains(character)
}

/// Whether `character` modifies the preceding character, and therefore needs the same font.
pub(super) fn is_combining_mark(character: char) -> bool {
    !character.is_ascii()
        && (GeneralCategoryGroup::Mark.contains(get_category(character)) || is_emoji_modifier(character))
}

/// Whether `character` has no standard appearance, so that a system font's glyph for it is arbitrary.
pub(super) fn is_control_or_private_use(character: char) -> bool {
    matches!(get_category(character), GeneralCategory::Control | GeneralCategory::PrivateUse)
}

/// Whether `character` is a letter of a right-to-left script.
pub(super) fn is_right_to_left(character: char) -> bool {
    !character.is_ascii()
        && matches!(
            CodePointMapData::<BidiClass>::new().get(character),
            BidiClass::RightToLeft | BidiClass::ArabicLetter
        )
        && character.is_alphabetic()
}

fn get_category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}
