//! The publishing rule: an output contains only the content that the author selected for publication.
//!
//! `docs/publishing.md` specifies the rule. Other modules query this one for the files, entries and fields that they
//! may use.

mod entries;
mod exclude;
mod files;
mod gitignore;
mod notes;
mod report;

pub(crate) use entries::{EntryPolicy, EntryReference};
pub(super) use exclude::has_exclude_error;
pub use files::{FileFilter, OmissionReason};
pub(super) use files::{get_setting_name, list_setting_names};
pub(super) use gitignore::OUTER_GITIGNORE;
pub use report::{Omission, list_omitted_files, list_private_fields};

// Defined in the lower `formula` layer, because formulas also convert mappings to text.
pub use crate::formula::{is_private_field, mentions_private_field, strip_hidden_fields};
