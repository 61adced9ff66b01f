//! Fixtures and output readers. The `cases` binary includes only `output_text` and `sandbox`.

pub(crate) mod git;
pub(crate) mod layout;
pub(crate) mod output_text;
pub(crate) mod pdf;
pub(crate) mod sandbox;
pub(crate) mod site;
pub(crate) mod workbook;
