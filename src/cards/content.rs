//! The blocks of a face, and the style that the elements around them give it.

use std::borrow::Cow;

use crate::document::{Block, BlockKind, Group, GroupKind};
use crate::source::Span;
use crate::style::{Element, StyleProperties};
use crate::typeset::{TextStyle, Typesetter};

/// The content of a card's front or back, which can span several faces.
#[derive(Clone, Copy)]
pub(super) struct FaceContent<'a> {
    pub(super) blocks: &'a [Block],
    /// The title of continuation faces.
    pub(super) name: &'a str,
    pub(super) span: Span,
    /// Only fronts have a footer.
    pub(super) is_front: bool,
    /// The page of the book that defines the card's entry.
    pub(super) page_number: Option<usize>,
}

/// Removes each `<div>` that wraps a whole face. Returns the blocks inside, the style of `element` with the classes of
/// those elements merged over it, and `style` with their other attributes applied. `has_font_size` is whether `style`
/// has a configured size, which no style replaces.
pub(super) fn unwrap_face<'a, 'b>(
    typesetter: &Typesetter<'a>,
    mut blocks: &'b [Block],
    element: Element,
    mut style: TextStyle,
    has_font_size: bool,
) -> (&'b [Block], Cow<'a, StyleProperties>, TextStyle) {
    let mut wrappers: Vec<&Group> = Vec::new();
    while let [Block { kind: BlockKind::Group(group), .. }] = blocks
        && matches!(group.kind, GroupKind::Plain | GroupKind::Entry)
        && group.title.is_empty()
    {
        style = style.with_overrides(&group.style_overrides);
        wrappers.push(group);
        blocks = &group.blocks;
    }
    let mut properties = Cow::Borrowed(typesetter.get_style(element, &style));
    if has_font_size && properties.font_size.is_some() {
        properties.to_mut().font_size = None;
    }
    // The outermost classes are those of the card's frame, which override the template's.
    for name in wrappers.iter().rev().flat_map(|group| &group.style_overrides.classes) {
        typesetter.find_class(name, &style).into_iter().for_each(|class| properties.to_mut().merge(class));
    }
    if properties.accent_color.is_some() && wrappers.iter().any(|group| group.style_overrides.color.is_some())
    {
        properties.to_mut().accent_color = None;
    }
    if properties.text_align.is_some() && wrappers.iter().any(|group| group.style_overrides.align.is_some()) {
        properties.to_mut().text_align = None;
    }
    (blocks, properties, style)
}
