//! The `site` key.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::data::{Spanned, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::locale::{Locale, SiteMessages};

/// The site.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SiteSettings {
    /// Your own words for the site's buttons and headings, such as `index: Glossary`.
    pub words: IndexMap<String, Spanned<String>>,
}

impl SiteSettings {
    /// The site words of `locale`, with the overrides in `words` applied. Reports each unknown key.
    pub fn resolve_words(&self, locale: Locale, findings: &mut Vec<Finding>) -> SiteMessages {
        let SiteMessages(mut words) = locale.load_site_messages();
        for (key, word) in &self.words {
            match words.get_mut(normalize_name(key).as_str()) {
                Some(default) => default.clone_from(word),
                None => findings.push(
                    UNKNOWN_NAME
                        .create_finding(word.span, format!("unknown key `{key}` in `site.words`"))
                        .with_suggestion(key, words.keys()),
                ),
            }
        }
        SiteMessages(words)
    }
}
