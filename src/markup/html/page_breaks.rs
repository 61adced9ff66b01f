//! Page breaks that HTML elements request with CSS.

use ecow::EcoString;

use super::StartTag;
use super::css::parse_declarations;
use super::elements::{HEADINGS, SECTIONS};
use crate::document::{BlockKind, BreakKind};
use crate::markup::parser::MarkupParser;
use crate::source::Span;

/// The classes that Markdown editors use for an empty element that ends a page.
const PAGE_BREAK_CLASSES: [&str; 3] = ["page-break", "pagebreak", "newpage"];

/// An open element that a break follows.
pub(in crate::markup) struct PendingBreak {
    element_name: EcoString,
    kind: BreakKind,
    /// The number of open elements of the same name inside it.
    nested_count: usize,
}

impl StartTag {
    /// Returns the break that the `style` attribute forces on `side`, which is `before` or `after`.
    fn find_break(&self, side: &str) -> Option<BreakKind> {
        let style = self.get("style")?.to_ascii_lowercase();
        let is_break =
            |property: &str| property.trim_start_matches("page-").strip_prefix("break-") == Some(side);
        match parse_declarations(&style).filter(|(property, _)| is_break(property)).last()?.1 {
            "always" | "page" | "left" | "right" | "recto" | "verso" => Some(BreakKind::Page),
            "column" => Some(BreakKind::Column),
            _ => None,
        }
    }
}

impl MarkupParser<'_> {
    /// Adds the break before the element that `tag` opens, and records the one after it.
    pub(super) fn open_page_breaks(&mut self, tag: &StartTag) {
        let name = tag.name.as_str();
        let is_void = tag.is_self_closing || matches!(name, "hr" | "br");
        // A brew's breaks were chosen for pages that fill differently.
        if self.reads_inline_styles
            || !(is_void || name == "table" || SECTIONS.contains(&name) || HEADINGS.contains(&name))
        {
            return;
        }
        let (before, after) = (tag.find_break("before"), tag.find_break("after"));
        let has_class = tag.get("class").is_some_and(|classes| {
            classes.split_whitespace().any(|class| PAGE_BREAK_CLASSES.contains(&class))
        });
        if let Some(kind) = before.or(after.filter(|_| is_void)).or(has_class.then_some(BreakKind::Page)) {
            self.tree.push_block(BlockKind::Break(kind), tag.span);
        }
        match (after, self.pending_breaks.last_mut()) {
            _ if is_void => {}
            (Some(kind), _) => self.pending_breaks.push(PendingBreak {
                element_name: tag.name.clone(),
                kind,
                nested_count: 0,
            }),
            (None, Some(pending)) if pending.element_name == name => pending.nested_count += 1,
            _ => {}
        }
    }

    /// Adds the break after the element `name`, which has just been closed.
    pub(super) fn close_page_breaks(&mut self, name: &str, span: Span) {
        match self.pending_breaks.last_mut().filter(|pending| pending.element_name == name) {
            Some(PendingBreak { nested_count: 0, kind, .. }) => {
                self.tree.push_block(BlockKind::Break(*kind), span);
                self.pending_breaks.pop();
            }
            Some(pending) => pending.nested_count -= 1,
            None => {}
        }
    }
}
