//! Links and bookmarks.

use lopdf::{Dictionary, Object, ObjectId, dictionary, text_string};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use rustc_hash::FxHashMap;

use super::content::{Annotation, PageContent};
use super::file::FileWriter;
use super::form::AcroFormBuilder;
use super::syntax::TokenWriter;
use crate::document::AnchorLocation;
use crate::typeset::{FrameItem, FrameMark, LinkAnnotation, LinkDestination};

/// The characters to percent-encode in a URI, in addition to all non-ASCII characters.
const URI_ENCODE_SET: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')').add(b'\\');

/// The annotation flag that includes an annotation in a printout.
const PRINT_FLAG: i64 = 1 << 2;

/// The maximum heading level that gets a bookmark.
const MAX_BOOKMARK_LEVEL: u8 = 4;

/// A reference to an annotation that has been written to the file.
#[derive(Debug, Clone, Copy)]
pub(super) struct AnnotationRef {
    pub(super) id: ObjectId,
    /// The key in the `ParentTree`, which maps content to structure elements. Pages use the keys below the page
    /// count.
    pub(super) parent_tree_key: usize,
}

/// Maps each anchor location to its page object and its position on that page.
type AnchorPositions<'p> = FxHashMap<&'p AnchorLocation, (ObjectId, [f32; 2])>;

/// Rounds `length`, in points, to two decimal places.
fn round_length(length: f32) -> Object {
    Object::Real((f64::from(length) * 100.0).round() / 100.0)
}

/// Creates a destination that scrolls to `[x, y]` with a margin and preserves the zoom level.
fn create_destination(page_id: ObjectId, [x, y]: [f32; 2]) -> Vec<Object> {
    vec![page_id.into(), "XYZ".into(), round_length((x - 12.0).max(0.0)), round_length(y + 8.0), Object::Null]
}

/// Writes the annotations of each page. A link whose destination is not in this file is omitted and yields `None`.
pub(super) fn write_annotations(
    contents: &[PageContent],
    file: &mut FileWriter,
) -> Vec<Vec<Option<AnnotationRef>>> {
    let mut anchor_positions = AnchorPositions::default();
    for (content, &page_id) in contents.iter().zip(&file.page_ids) {
        for (mark, position) in &content.marks {
            if let FrameMark::Anchor(location) = mark {
                anchor_positions.entry(location).or_insert((page_id, *position));
            }
        }
    }
    let mut parent_tree_key = contents.len();
    let mut form = AcroFormBuilder::default();
    let mut write_annotation = |&Annotation { item, area }: &Annotation| {
        let (mut entries, id) = match item {
            FrameItem::Link(link, _) => {
                (create_link_entries(link, &anchor_positions, &file.page_ids)?, file.reserve_id())
            }
            FrameItem::Widget(widget, _) => {
                let id = file.reserve_id();
                (form.add_field(widget, id, area, &mut file.document), id)
            }
            _ => return None,
        };
        entries.set("Type", "Annot");
        entries.set("F", PRINT_FLAG);
        entries.set("Border", vec![Object::from(0); 3]);
        entries
            .set("Rect", [area.left(), area.top(), area.right(), area.bottom()].map(round_length).to_vec());
        entries.set("StructParent", parent_tree_key as i64);
        file.write_object(id, entries);
        parent_tree_key += 1;
        Some(AnnotationRef { id, parent_tree_key: parent_tree_key - 1 })
    };
    let annotation_refs = contents
        .iter()
        .map(|content| content.annotations.iter().map(&mut write_annotation).collect())
        .collect();
    form.finish(&mut file.document);
    annotation_refs
}

/// Returns the dictionary entries of a link annotation, or `None` if the destination of `link` is not in this file.
fn create_link_entries(
    link: &LinkAnnotation,
    anchor_positions: &AnchorPositions,
    page_ids: &[ObjectId],
) -> Option<Dictionary> {
    let label = Some(link.label.trim()).filter(|label| !label.is_empty());
    let mut dictionary = dictionary! { "Subtype" => "Link", "Contents" => text_string(label.unwrap_or("→")) };
    match &link.destination {
        LinkDestination::Anchor(location) => {
            let find_chapter_start =
                || anchor_positions.get(&AnchorLocation { chapter: location.chapter, anchor: "".into() });
            let (page_id, position) = *anchor_positions.get(location).or_else(find_chapter_start)?;
            dictionary.set("Dest", create_destination(page_id, position));
        }
        LinkDestination::Page(page_number) => {
            let page_id = *page_ids.get(page_number.checked_sub(1)?)?;
            dictionary
                .set("Dest", vec![page_id.into(), "XYZ".into(), Object::Null, Object::Null, Object::Null]);
        }
        LinkDestination::Url(url) => {
            let uri = utf8_percent_encode(url, URI_ENCODE_SET).to_string();
            dictionary.set("A", dictionary! { "S" => "URI", "URI" => Object::string_literal(uri) });
        }
    }
    Some(dictionary)
}

struct Bookmark<'p> {
    id: ObjectId,
    /// The title, page and position of the heading. `None` for the root.
    heading: Option<(&'p str, ObjectId, [f32; 2])>,
    parent: usize,
    children: Vec<usize>,
}

/// Writes a collapsed bookmark for each heading, nested by level. The bookmarks of printpdf and lopdf can target only
/// a page, not a position on it.
pub(super) fn write_bookmarks(contents: &[PageContent], file: &mut FileWriter) {
    let mut tree = vec![Bookmark { id: file.reserve_id(), heading: None, parent: 0, children: Vec::new() }];
    let mut ancestors: Vec<(u8, usize)> = Vec::new();
    for (page_index, content) in contents.iter().enumerate() {
        for (mark, position) in &content.marks {
            let FrameMark::Heading(level @ ..=MAX_BOOKMARK_LEVEL, title) = mark else { continue };
            ancestors.retain(|(ancestor_level, _)| ancestor_level < level);
            if title.is_empty() {
                continue;
            }
            let (parent, bookmark_index) = (ancestors.last().map_or(0, |ancestor| ancestor.1), tree.len());
            tree[parent].children.push(bookmark_index);
            ancestors.push((*level, bookmark_index));
            tree.push(Bookmark {
                id: file.reserve_id(),
                heading: Some((title, file.page_ids[page_index], *position)),
                parent,
                children: Vec::new(),
            });
        }
    }
    if tree.len() == 1 {
        return;
    }
    for (index, bookmark) in tree.iter().enumerate() {
        let output = file.begin_object(bookmark.id).write_raw("<<");
        if let (Some(&first_child), Some(&last_child)) = (bookmark.children.first(), bookmark.children.last())
        {
            let child_count = bookmark.children.len() as i64;
            output
                .write_raw("/First ")
                .write_reference(tree[first_child].id)
                .write_raw("/Last ")
                .write_reference(tree[last_child].id);
            output.write_raw("/Count ").write_integer(if index == 0 { child_count } else { -child_count });
        }
        if let Some((title, page_id, target_position)) = bookmark.heading {
            let parent = &tree[bookmark.parent];
            let position = parent.children.partition_point(|&sibling| sibling < index);
            for (sibling_key, sibling_position) in
                [("/Prev ", position.wrapping_sub(1)), ("/Next ", position + 1)]
            {
                if let Some(&sibling) = parent.children.get(sibling_position) {
                    output.write_raw(sibling_key).write_reference(tree[sibling].id);
                }
            }
            output
                .write_raw("/Parent ")
                .write_reference(parent.id)
                .write_raw("/Title")
                .write_text_string(title);
            output.write_raw("/Dest").write_object(&create_destination(page_id, target_position).into());
        }
        output.write_raw(">>");
    }
    file.catalog_mut().set("Outlines", tree[0].id);
    file.catalog_mut().set("PageMode", "UseOutlines");
}
