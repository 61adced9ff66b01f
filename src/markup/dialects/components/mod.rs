//! The components of site generators: MDX elements, the shortcodes of Hugo and Quarto, and Liquid tags.
//!
//! No component is run. Those that themes commonly define are recognised by name, whatever their syntax.

mod jsx;
pub(super) mod mdx;
mod roles;
pub(super) mod shortcodes;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::DialectContext;
use super::annotations::{Annotation, EmbedKind};
use super::block_writer::{remove_indentation, replace_with_block};
use super::rewriter::Rewriter;
use super::scanned_text::{ScannedText, get_indentation, is_blank, measure_columns};
use crate::finding::OMITTED_CONTENT;

/// A start tag or an end tag.
struct ComponentTag<'a> {
    name: &'a str,
    /// Pairs of a name and a value without its quotes. A positional argument has an empty name.
    arguments: Vec<(&'a str, &'a str)>,
    kind: TagKind,
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TagKind {
    Start,
    End,
    SelfClosing,
}

/// A start tag, with its end tag if it has one.
struct Component<'a> {
    tag: ComponentTag<'a>,
    end_range: Option<Range<usize>>,
}

impl<'a> Component<'a> {
    /// The value of the first of `names` that is an argument.
    fn get_argument(&self, names: &[&str]) -> Option<&'a str> {
        let find_value =
            |name: &&str| self.tag.arguments.iter().find(|(key, _)| key == name).map(|(_, value)| *value);
        names.iter().find_map(find_value)
    }

    fn get_positional_argument(&self, index: usize) -> Option<&'a str> {
        self.tag.arguments.iter().filter(|(key, _)| key.is_empty()).nth(index).map(|(_, value)| *value)
    }

    /// The range of the tags and the content.
    fn get_range(&self) -> Range<usize> {
        self.tag.range.start..self.end_range.as_ref().unwrap_or(&self.tag.range).end
    }
}

/// Pairs each end tag with the latest open start tag of the same name. Returns the components in source order.
fn pair_tags<'a>(tags: impl IntoIterator<Item = ComponentTag<'a>>) -> Vec<Component<'a>> {
    let mut components: Vec<Component> = Vec::new();
    let mut open_indices: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for tag in tags {
        let indices = open_indices.entry(tag.name).or_default();
        if tag.kind == TagKind::End
            && let Some(index) = indices.pop()
        {
            components[index].end_range = Some(tag.range);
            continue;
        }
        indices.extend((tag.kind == TagKind::Start).then_some(components.len()));
        components.push(Component { tag, end_range: None });
    }
    components
}

/// Aligns the content of each of `components` with its start tag. CommonMark would read indented content as code.
fn align_content(rewriter: &mut Rewriter, scanned: &ScannedText, components: &[Component]) {
    let regions = components.iter().filter_map(|component| {
        let indices = scanned.get_line_index(component.tag.range.end) + 1
            ..scanned.get_line_index(component.end_range.as_ref()?.start);
        let start_line = scanned.get_line(component.tag.range.start);
        let first_line = scanned.lines.get(indices.clone())?.iter().find(|line| !is_blank(line))?;
        let width =
            measure_columns(get_indentation(first_line)).checked_sub(measure_columns(start_line.prefix))?;
        (start_line.content_start() == component.tag.range.start).then_some((indices, width))
    });
    remove_indentation(rewriter, &scanned.lines, regions);
}

/// Replaces `range` with the placeholder of the file at `path`.
pub(super) fn include_file(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    range: Range<usize>,
    path: &str,
    context: &DialectContext,
) {
    if context.path.is_empty() {
        let message = "only a chapter can include a file, so this one is omitted";
        rewriter.report(&OMITTED_CONTENT, range.clone(), message, "copy its text here");
        return rewriter.remove(range);
    }
    rewriter.annotate(range.clone(), Annotation::Embed(EmbedKind::Include(path.into())));
    replace_with_block(rewriter, scanned, range.clone(), "[[include]]", scanned.get_line(range.start));
}
