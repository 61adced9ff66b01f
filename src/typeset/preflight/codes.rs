//! The finding codes of preflight.

use crate::finding::{Code, Severity};

/// An image has too few pixels for its printed size.
pub static LOW_RESOLUTION: Code = Code {
    name: "low-resolution",
    severity: Severity::Warning,
    explanation: "An image is printed more than a tenth below the 300 pixels per inch that print shops ask for, so it \
        will look blurred. Only files for a shop are checked: a book with a `printer` or the `print` edition, its \
        decks, and a deck with `shop`, `drivethrucards` or `game-crafter` under `also`.\n\n\
        Use a file with more pixels or an SVG, or print it smaller with `width`. An image without a size is shown at \
        96 pixels per inch unless its column is narrower.",
};

/// Text is too close to the cut or to the spine.
pub static UNSAFE_TEXT: Code = Code {
    name: "unsafe-text",
    severity: Severity::Warning,
    explanation: "Text in a file for a print shop is outside the safe area, so an inexact cut or the binding may hide \
        it, and the shop may refuse the file. `proof.pdf` shows the safe area of a book.\n\n\
        Increase `page.margins`, or delete them: the defaults suit each shop. The top and bottom margins must also \
        hold the running head and the page number. On a cover, increase the style's `padding`. On a card, move the \
        zone at least 0.125in from the edge.",
};

/// A shop cannot bind this many pages.
pub static PAGE_COUNT: Code = Code {
    name: "page-count",
    severity: Severity::Warning,
    explanation: "The book has fewer or more pages than its `printer` binds as a paperback.\n\n\
        Change `page.size`, `page.font_size` or `page.columns`, or split a long book into volumes. For a very short \
        book, use `edition: booklet` or a shop's stapled binding.",
};

/// A shop does not cut this size.
pub static TRIM_SIZE: Code = Code {
    name: "trim-size",
    severity: Severity::Warning,
    explanation: "The size of the page, or the size or shape of a deck, is not one that Rulesmith knows the shop to \
        offer. The files are written all the same.\n\n\
        Choose one of the sizes in the message. If the shop does offer yours, set `findings: { trim-size: off }`.",
};

/// The spine has no room for its text.
pub static SPINE_TEXT: Code = Code {
    name: "spine-text",
    severity: Severity::Warning,
    explanation: "The spine is left blank, because the book has fewer pages than its `printer` requires for \
        `print_cover.spine_text`, or because the text does not fit the spine at a legible size.\n\n\
        Shorten `spine_text`, or set it to `\"\"`.",
};

/// The spine width is a guess.
pub static ESTIMATED_SPINE: Code = Code {
    name: "estimated-spine",
    severity: Severity::Warning,
    explanation: "The `printer` publishes no formula for the width of the spine, so the cover has an estimate.\n\n\
        Request the shop's cover template for the page count in the message, and copy its spine width to `spine`. \
        Do so again whenever the page count changes.",
};
