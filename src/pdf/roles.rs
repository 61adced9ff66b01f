//! The standard structure types, which name both structure elements and marked content.

use crate::typeset::StructureRole;

/// Returns the structure type of `role`. For a heading, the structure tree appends the nesting depth.
pub(super) fn get_structure_type(role: &StructureRole) -> &'static str {
    match role {
        StructureRole::Artifact | StructureRole::Division => "Div",
        StructureRole::Heading(_) => "H",
        StructureRole::Paragraph => "P",
        StructureRole::Quote => "BlockQuote",
        StructureRole::Code => "Code",
        StructureRole::List => "L",
        StructureRole::ListItem => "LI",
        StructureRole::Label => "Lbl",
        StructureRole::ListBody => "LBody",
        StructureRole::Table => "Table",
        StructureRole::Caption => "Caption",
        StructureRole::Row => "TR",
        StructureRole::Cell { is_column_header: false, is_row_header: false, .. } => "TD",
        StructureRole::Cell { .. } => "TH",
        StructureRole::Figure(_) => "Figure",
        StructureRole::Link => "Link",
        StructureRole::Note => "Note",
        StructureRole::Form => "Form",
        StructureRole::Contents => "TOC",
        StructureRole::ContentsItem => "TOCI",
    }
}
