//! Lists the omitted files and private fields for the build summary.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{FileFilter, OmissionReason};
use crate::formula::Object;
use crate::rules::Rules;

/// A chapter, a data file, a template or a directory of them that is not published.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Omission {
    /// Why it is not published.
    pub reason: OmissionReason,
    /// Its path. That of a directory ends in `/`.
    pub path: String,
}

/// Returns the files that `file_filter` omits, in unspecified order, with `prefix` prepended to each path.
pub fn list_omitted_files(file_filter: &FileFilter, prefix: &str) -> Vec<Omission> {
    let paths = file_filter.list_omitted_paths();
    paths.map(|(path, reason)| Omission { reason, path: format!("{prefix}{path}") }).collect()
}

/// The names of the private fields in the data of `rules`, in their source spelling.
pub fn list_private_fields(rules: &Rules) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for (_, file) in rules.files() {
        file.walk(&mut |node| {
            for (key, value) in
                node.pairs().iter().filter(|(key, _)| rules.get_audiences().hides_field(&key.text))
            {
                // In a mapping of entries, a key such as `Secret Door` is an entry's name.
                let entry = rules.find_entry_at(key.span);
                let is_entry_name =
                    entry.is_some_and(|entry| entry.span() == key.span || entry.node == *value);
                names.extend((!is_entry_name).then_some(key.text.as_str()));
            }
        });
    }
    names
}
