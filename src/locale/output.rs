//! The catalog sections with localized output messages. A name in braces is a placeholder.

use std::collections::BTreeMap;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::Locale;

/// The localized messages for the PDF book and cards.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrintMessages {
    /// The heading of the table of contents.
    pub contents: String,
    /// The heading of the index.
    pub index: String,
    /// The prefix of the number in a page reference.
    pub page: String,
    /// The mark on a draft.
    pub draft: String,
    /// The label above the continuation of a table or a box, with the placeholder `{title}`.
    pub continued: String,
}

/// The site's labels and headings, by key.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct SiteMessages(pub BTreeMap<String, String>);

impl Index<&str> for SiteMessages {
    type Output = str;

    fn index(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }
}

/// The localized messages for the change sheet.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChangeSheetMessages {
    /// The sheet's title, with the book's `{title}`.
    pub title: String,
    /// The sentence that names the `{old}` and the `{new}` version.
    pub versions: String,
    /// The sentence that says which version the page numbers refer to.
    pub page_numbers: String,
    /// The label of the author's reason for a change.
    pub reason: String,
    /// The image with the file `{name}`.
    pub picture: String,
    /// The same, if the file has changed.
    pub redrawn_picture: String,
    /// The caveat for an old version whose rules or data failed to load.
    pub old_incomplete: String,
    /// The caveat for a new version whose rules or data failed to load.
    pub new_incomplete: String,
    /// The sentence on a sheet without changes.
    pub no_changes: String,
    /// The `{heading}` of an added section.
    pub added_heading: String,
    /// The `{heading}` of a removed section.
    pub removed_heading: String,
    /// The `{heading}` of a renamed section, with its `{old}` heading.
    pub renamed_heading: String,
    /// The heading of the table of cards to reprint.
    pub cards_heading: String,
    /// The header of that table's column of actions.
    pub action_column: String,
    /// The header of its column of card names.
    pub card_column: String,
    /// The header of its column of deck names.
    pub deck_column: String,
    /// The action for an added card.
    pub add: String,
    /// The action for a removed card.
    pub remove: String,
    /// The action for a changed card.
    pub replace: String,
    /// An `{action}` that applies to `{count}` copies.
    pub action_with_count: String,
}

impl ChangeSheetMessages {
    /// The caveats that apply, given whether the old and the new version are incomplete.
    pub fn list_caveats(&self, is_incomplete: [bool; 2]) -> Vec<String> {
        let caveats = [&self.old_incomplete, &self.new_incomplete].into_iter().zip(is_incomplete);
        caveats.filter(|(_, is_applicable)| *is_applicable).map(|(caveat, _)| caveat.clone()).collect()
    }
}

/// The localized messages for a deck's duplex calibration sheet.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CalibrationMessages {
    /// The instructions on the front, with the duplex `{edge}` and the `{length}` of the cross in millimetres.
    pub front: String,
    /// The value of `{edge}` for long-edge duplex.
    pub long_edge: String,
    /// The value of `{edge}` for short-edge duplex.
    pub short_edge: String,
    /// The instructions on the back, with the name of the `{deck}`.
    pub back: String,
    /// The label of the horizontal scale.
    pub right: String,
    /// The label of the vertical scale.
    pub down: String,
}

/// The localized messages for generated table columns.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableMessages {
    /// The default header of the column that `::: chance` adds.
    pub chance: String,
}

/// The localized messages that describe grants, with the placeholders `{name}`, `{add}` and `{count}`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrantMessages {
    /// A fixed amount.
    pub fixed: String,
    /// Points to distribute.
    pub spread: String,
    /// An amount for one chosen line.
    pub choose_one: String,
    /// An amount for each of several chosen lines.
    pub choose_several: String,
    /// A choice without an amount.
    pub choose: String,
    /// The prefix of the first alternative.
    pub either: String,
    /// The prefix of each later alternative.
    pub or: String,
    /// An unlock.
    pub unlock: String,
}

impl Locale {
    /// The opening and the closing double quotation mark.
    pub fn load_quotes(self) -> [char; 2] {
        *self.load_section(|catalog| &catalog.quotes)
    }

    /// The `print` section.
    pub fn load_print_messages(self) -> &'static PrintMessages {
        self.load_section(|catalog| &catalog.print)
    }

    /// The `site` section, and the messages that the site shares with the `print` section.
    pub fn load_site_messages(self) -> SiteMessages {
        let PrintMessages { contents, index, draft, .. } = self.load_print_messages();
        let shared_messages = [("contents", contents), ("index", index), ("draft", draft)];
        let mut messages = self.load_section(|catalog| &catalog.site).clone();
        messages.extend(shared_messages.map(|(key, message)| (key.to_owned(), message.clone())));
        SiteMessages(messages)
    }

    /// The `change_sheet` section.
    pub fn load_change_sheet_messages(self) -> &'static ChangeSheetMessages {
        self.load_section(|catalog| &catalog.change_sheet)
    }

    /// The `calibration` section.
    pub fn load_calibration_messages(self) -> &'static CalibrationMessages {
        self.load_section(|catalog| &catalog.calibration)
    }

    /// The `tables` section.
    pub fn load_table_messages(self) -> &'static TableMessages {
        self.load_section(|catalog| &catalog.tables)
    }

    /// The `grants` section.
    pub fn load_grant_messages(self) -> &'static GrantMessages {
        self.load_section(|catalog| &catalog.grants)
    }
}

/// `pattern` with each `{name}` that `arguments` lists replaced by its value. Other braces, and braces in a value,
/// are literal text.
pub fn fill_placeholders(pattern: &str, arguments: &[(&str, &str)]) -> String {
    let mut parts = pattern.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let substitution = part.split_once('}').and_then(|(name, suffix)| {
            arguments.iter().find(|(key, _)| *key == name).map(|(_, value)| [*value, suffix])
        });
        text.extend(substitution.unwrap_or(["{", part]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::fill_placeholders;

    #[test]
    fn placeholders_are_replaced_once_and_other_braces_are_literal() {
        let arguments = [("old", "{new}"), ("new", "2")];
        assert_eq!(fill_placeholders("{old} {{new}} {other} {", &arguments), "{new} {2} {other} {");
    }
}
