//! The finding codes that layout reports.

use super::{Font, preflight};
use crate::finding::{Code, Finding, STRAY_CHARACTER, Severity};
use crate::source::Span;

/// Content exceeds the available width or height.
pub static OVERFLOW: Code = Code {
    name: "overflow",
    severity: Severity::Error,
    explanation: "Content exceeds the size of its page or card, even after Rulesmith has wrapped, scaled \
        and split it. Examples are a box nested so deeply that no letter fits, and a fixed `height` that \
        exceeds the page height.\n\nIncrease the available space (a larger page, one column, smaller \
        margins or a smaller `font_size`), or reduce the size of the content.",
};

/// No font has a glyph for a character.
pub static MISSING_GLYPH: Code = Code {
    name: "missing-glyph",
    severity: Severity::Error,
    explanation: "The text has a character that none of the book's fonts, the bundled fonts or the \
        fonts installed on this computer can draw, so it cannot be printed. A glyph that is empty or only in \
        OpenType-SVG format does not count, nor does an installed font that forbids embedding.\n\n\
        Add a font that has the character to the book directory, and list it in `book.yaml`:\n\n\
        ```yaml\ntheme:\n  fonts:\n    fallback: fonts/NotoSerifJP-Regular.otf\n```",
};

/// A character uses a system font, which other computers may lack.
pub static INSTALLED_FONT: Code = Code {
    name: "installed-font",
    severity: Severity::Warning,
    explanation: "A character, such as an emoji or a Japanese one, is in neither the book's fonts nor the \
        bundled ones, so it was rendered in a font installed on this computer. The output is correct, but \
        another computer may choose another font or have none.\n\n\
        List the font under `theme.fonts.fallback` in `book.yaml`: by its name to accept the dependency, or as a file in the book directory to get identical pages on every computer.",
};

/// An `installed-font` finding for `font` at `span`.
pub(super) fn create_installed_font_finding(font: &Font, span: Span) -> Finding {
    INSTALLED_FONT
        .create_finding(span, format!("some text uses {}, which is installed on this computer", font.family))
        .with_help("list the font under `theme.fonts.fallback` in book.yaml")
}

/// A font's licence flags forbid embedding.
pub static RESTRICTED_FONT: Code = Code {
    name: "restricted-font",
    severity: Severity::Error,
    explanation: "A font under `theme.fonts` declares in its `fsType` field that it must not be embedded, or \
        that only its bitmaps may be. A PDF embeds its fonts and the site publishes their files, so neither \
        can use it.\n\n\
        Use another font, or get a copy that is licensed for embedding from its vendor.",
};

/// Text in a right-to-left script.
pub static RIGHT_TO_LEFT: Code = Code {
    name: "right-to-left",
    severity: Severity::Error,
    explanation: "The text has Arabic, Hebrew or another right-to-left script. Rulesmith lays out books and cards from left to right only, and would print the words in the wrong order.\n\n\
        The site shows such text correctly: build it with `--only html`. For print, put a short passage \
        in an image.",
};

/// Text is too close in lightness to its background.
pub static LOW_CONTRAST: Code = Code {
    name: "low-contrast",
    severity: Severity::Warning,
    explanation: "A `color` in a style is hard to read on the background that it is printed on. The limit is WCAG's: \
        a contrast ratio of 4.5, or 3 for text of at least 18pt, or 14pt in bold. A gradient or an image counts as \
        its mean colour.\n\n\
        Darken or lighten the colour or the background. Without a `color`, the text takes a legible one.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[
    &OVERFLOW,
    &MISSING_GLYPH,
    &STRAY_CHARACTER,
    &INSTALLED_FONT,
    &RESTRICTED_FONT,
    &RIGHT_TO_LEFT,
    &LOW_CONTRAST,
    &preflight::LOW_RESOLUTION,
    &preflight::UNSAFE_TEXT,
    &preflight::PAGE_COUNT,
    &preflight::TRIM_SIZE,
    &preflight::SPINE_TEXT,
    &preflight::ESTIMATED_SPINE,
];
