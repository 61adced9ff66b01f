//! The structure tree, built in the order in which content occurs on the pages.

use lopdf::ObjectId;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::content::{PageContent, StructureChild};
use super::file::FileWriter;
use super::navigation::AnnotationRef;
use super::roles::get_structure_type;
use super::syntax::TokenWriter;
use crate::typeset::{StructureRole, Tag};

struct StructureElement<'p> {
    id: ObjectId,
    /// `None` for the `Document` element.
    role: Option<&'p StructureRole>,
    parent: ObjectId,
    /// The page of the first marked-content sequence of the element.
    page: Option<ObjectId>,
    /// The serialized items of the `K` array.
    children: Vec<u8>,
}

struct StructureTree<'p> {
    elements: Vec<StructureElement<'p>>,
    indices_by_tag: FxHashMap<usize, usize>,
}

impl<'p> StructureTree<'p> {
    /// Returns the index of the element for `tag`. On first use, creates the element and appends it to its parent.
    fn get_or_insert_element(&mut self, tag: &'p Tag, file: &mut FileWriter) -> usize {
        if let Some(&index) = self.indices_by_tag.get(&tag.identity()) {
            return index;
        }
        let parent_tag = tag.parent().map_or(0, |parent_tag| self.get_or_insert_element(parent_tag, file));
        let id = file.reserve_id();
        self.elements[parent_tag].children.write_reference(id).write_raw(" ");
        self.elements.push(StructureElement {
            id,
            role: Some(tag.role()),
            parent: self.elements[parent_tag].id,
            page: None,
            children: Vec::new(),
        });
        self.indices_by_tag.insert(tag.identity(), self.elements.len() - 1);
        self.elements.len() - 1
    }
}

pub(super) fn write_structure_tree(
    contents: &[PageContent],
    annotations: &[Vec<Option<AnnotationRef>>],
    file: &mut FileWriter,
) {
    let root_id = file.reserve_id();
    let document_element = StructureElement {
        id: file.reserve_id(),
        role: None,
        parent: root_id,
        page: None,
        children: Vec::new(),
    };
    let estimated_element_count = contents.iter().map(|content| content.tagged_children.len()).sum();
    let indices_by_tag = FxHashMap::with_capacity_and_hasher(estimated_element_count, FxBuildHasher);
    let mut tree = StructureTree { elements: Vec::with_capacity(estimated_element_count), indices_by_tag };
    tree.elements.push(document_element);
    // The `ParentTree` entries, which map the marked content of each page, and each annotation, to its element.
    let (mut page_owners, mut annotation_owners) = (Vec::new(), Vec::new());
    for (page_index, content) in contents.iter().enumerate() {
        let (page_id, owners_id) = (file.page_ids[page_index], file.reserve_id());
        page_owners.write_integer(page_index as i64).write_reference(owners_id).write_raw(" ");
        let mut content_owner_ids = Vec::new();
        for (tag, child) in &content.tagged_children {
            let element_index = tree.get_or_insert_element(tag, file);
            let StructureElement { id, page: first_page, children, .. } = &mut tree.elements[element_index];
            match *child {
                StructureChild::MarkedContent => {
                    if *first_page.get_or_insert(page_id) == page_id {
                        children.write_integer(content_owner_ids.len() as i64);
                    } else {
                        children
                            .write_raw("<</Type/MCR/Pg ")
                            .write_reference(page_id)
                            .write_raw("/MCID ")
                            .write_integer(content_owner_ids.len() as i64)
                            .write_raw(">>");
                    }
                    content_owner_ids.push(*id);
                }
                StructureChild::Annotation(annotation_index) => {
                    if let Some(annotation_ref) = annotations[page_index][annotation_index] {
                        children
                            .write_raw("<</Type/OBJR/Pg ")
                            .write_reference(page_id)
                            .write_raw("/Obj ")
                            .write_reference(annotation_ref.id)
                            .write_raw(">>");
                        annotation_owners
                            .write_integer(annotation_ref.parent_tree_key as i64)
                            .write_reference(*id)
                            .write_raw(" ");
                    }
                }
                StructureChild::Empty => {}
            }
        }
        content_owner_ids
            .into_iter()
            .fold(file.begin_object(owners_id).write_raw("["), |output, id| {
                output.write_reference(id).write_raw(" ")
            })
            .write_raw("]");
    }

    let mut open_heading_levels = Vec::new();
    let mut note_id_entries = Vec::new();
    for element in &tree.elements {
        let output = file
            .begin_object(element.id)
            .write_raw("<</S/")
            .write_raw(element.role.map_or("Document", get_structure_type));
        if let Some(role) = element.role {
            write_role_attributes(output, role, element.id, &mut open_heading_levels, &mut note_id_entries);
        }
        output.write_raw("/P ").write_reference(element.parent);
        if let Some(page) = element.page {
            output.write_raw("/Pg ").write_reference(page);
        }
        output.write_raw("/K[").extend_from_slice(&element.children);
        output.write_raw("]>>");
    }
    let output = file
        .begin_object(root_id)
        .write_raw("<</Type/StructTreeRoot/K ")
        .write_reference(tree.elements[0].id);
    if !note_id_entries.is_empty() {
        output.write_raw("/IDTree<</Names[").append(&mut note_id_entries);
        output.write_raw("]>>");
    }
    output.write_raw("/ParentTree<</Nums[").append(&mut page_owners);
    output.append(&mut annotation_owners);
    output.write_raw("]>>>>");
    file.catalog_mut().set("StructTreeRoot", root_id);
}

/// Writes the tokens that follow the structure type of `role`: the heading depth, the attributes or the ID.
/// `open_heading_levels` contains the levels of the open sections.
fn write_role_attributes(
    output: &mut Vec<u8>,
    role: &StructureRole,
    id: ObjectId,
    open_heading_levels: &mut Vec<u8>,
    note_id_entries: &mut Vec<u8>,
) {
    match *role {
        // PDF/UA forbids skipped heading levels, so write the nesting depth instead of `level`.
        StructureRole::Heading(level) => {
            open_heading_levels.retain(|&ancestor_level| ancestor_level < level);
            open_heading_levels.push(level);
            output.write_integer(open_heading_levels.len() as i64);
        }
        StructureRole::Cell {
            is_column_header: heads_column,
            is_row_header: heads_row,
            column_span: columns,
            row_span: rows,
        } if heads_column || heads_row || columns > 1 || rows > 1 => {
            output
                .write_raw("/A<</O/Table/ColSpan ")
                .write_integer(columns.into())
                .write_raw("/RowSpan ")
                .write_integer(rows.into());
            if heads_column || heads_row {
                output.write_raw(if heads_column { "/Scope/Column" } else { "/Scope/Row" });
            }
            output.write_raw(">>");
        }
        StructureRole::Figure(ref alt_text) => _ = output.write_raw("/Alt").write_text_string(alt_text),
        StructureRole::Note => {
            let note_id = format!("(note{:010})", id.0);
            output.write_raw("/ID").write_raw(&note_id);
            note_id_entries.write_raw(&note_id).write_reference(id);
        }
        _ => {}
    }
}
