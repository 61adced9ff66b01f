//! Template files that have no effect.

use std::sync::PoisonError;

use super::Templates;
use crate::finding::{Code, Finding, Severity};

/// A file in `templates/` has no effect.
pub static UNUSED_TEMPLATE: Code = Code {
    name: "unused-template",
    severity: Severity::Warning,
    explanation: "A file in the book's `templates/` has no effect. No deck, handout, `entry` block or other template \
        uses it, or it has nearly the name of one of the site's templates and so overrides nothing.\n\n\
        For the deck `gear`, rename `templates/cards/card.html` to `gear.html`, or give the deck `template: card`. \
        Rename `templates/site/pages.html` or `templates/page.html` to `templates/site/page.html`. To keep a draft \
        among the templates, start its name with `_`.",
};

/// The directories of entry templates, each with a description of what uses them.
const CONSUMERS_BY_DIRECTORY: [(&str, &str); 3] =
    [("cards/", "a deck"), ("entries/", "a collection"), ("handouts/", "a handout")];

fn find_consumer(name: &str) -> Option<&'static str> {
    CONSUMERS_BY_DIRECTORY
        .iter()
        .find(|(directory, _)| name.to_lowercase().starts_with(directory))
        .map(|(_, consumer)| *consumer)
}

/// Whether a template of this name is for entries, cards or handouts.
pub fn is_entry_template(name: &str) -> bool {
    find_consumer(name).is_some()
}

impl Templates<'_> {
    /// Returns a finding for each custom entry, card or handout template that was never loaded.
    pub(in crate::resolve) fn report_unused(&self) -> Vec<Finding> {
        let used_paths = self.used_paths.lock().unwrap_or_else(PoisonError::into_inner);
        let report_if_unused = |&(name, path): &(&str, &str)| {
            let (_, file) = name.rsplit_once('/')?;
            let (stem, _) = file.rsplit_once('.').filter(|_| file.to_lowercase().contains(".htm"))?;
            let consumer =
                find_consumer(name).filter(|_| !used_paths.contains(path) && !stem.starts_with('_'))?;
            let finding = UNUSED_TEMPLATE
                .create_finding(self.sources.add_file(path, "").span(), format!("nothing uses `{path}`"));
            Some(finding.with_help(format!(
                "name it after {consumer} that is printed, or reference it with `template: {stem}`"
            )))
        };
        self.custom_files.iter().filter_map(report_if_unused).collect()
    }
}
