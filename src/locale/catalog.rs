//! Loads `templates/locales/<language>.json`. Each file is parsed on first use.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use include_dir::{Dir, DirEntry, include_dir};
use serde::Deserialize;

use super::{
    CalibrationMessages, ChangeSheetMessages, GrantMessages, Locale, NumberWords, PrintMessages,
    TableMessages,
};

const CATALOG_DIRECTORY: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/locales");
static CATALOG_FILES: &[DirEntry] = CATALOG_DIRECTORY.entries();

/// The language that has every section.
const DEFAULT_LANGUAGE: &str = "en";

/// One language's file. A section is either complete or absent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Catalog {
    /// The language that supplies absent output sections before English does.
    fallback: Option<String>,
    pub(super) quotes: Option<[char; 2]>,
    pub(super) print: Option<PrintMessages>,
    /// A map, because templates, scripts and `site.words` address the words by key.
    pub(super) site: Option<BTreeMap<String, String>>,
    pub(super) change_sheet: Option<ChangeSheetMessages>,
    pub(super) calibration: Option<CalibrationMessages>,
    pub(super) tables: Option<TableMessages>,
    pub(super) grants: Option<GrantMessages>,
    pub(super) number_words: Option<NumberWords>,
    pub(super) input: Option<LanguageInput>,
}

/// The part of the `input` section that is also needed by language. `build.rs` merges the whole section into
/// [`VOCABULARY`](super::VOCABULARY).
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LanguageInput {
    pub(super) yes: Vec<String>,
    pub(super) no: Vec<String>,
    pub(super) local_die_letters: Vec<char>,
}

/// The catalogue of the `language` subtag, if there is one.
fn load_catalog(language: &str) -> Option<&'static Catalog> {
    static CATALOGS: [OnceLock<Catalog>; CATALOG_FILES.len()] = [const { OnceLock::new() }; _];
    let index = CATALOG_FILES.iter().position(|file| {
        file.path().as_os_str().as_encoded_bytes().strip_suffix(b".json") == Some(language.as_bytes())
    })?;
    let json = CATALOG_FILES[index].as_file()?.contents();
    Some(CATALOGS[index].get_or_init(|| serde_json::from_slice(json).expect("bundled catalogues are valid")))
}

impl Locale {
    /// The language's own catalogue, with no fallback.
    pub(super) fn load_catalog(self) -> Option<&'static Catalog> {
        load_catalog(self.language().as_str())
    }

    /// The output section that `select` returns: the language's own, else its fallback's, else the English one.
    pub(super) fn load_section<T>(self, select: fn(&Catalog) -> &Option<T>) -> &'static T {
        let catalog = self.load_catalog();
        let select_section = |catalog: &'static Catalog| select(catalog).as_ref();
        catalog
            .and_then(select_section)
            .or_else(|| select_section(load_catalog(catalog?.fallback.as_deref()?)?))
            .or_else(|| select_section(load_catalog(DEFAULT_LANGUAGE)?))
            .expect("the English catalogue has every section")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::Value;

    use super::*;

    /// A language has all of these sections or none.
    const TRANSLATED_SECTIONS: [&str; 4] = ["print", "site", "change_sheet", "calibration"];
    const OPTIONAL_SECTIONS: [&str; 2] = ["tables", "grants"];

    fn parse_all_files() -> BTreeMap<&'static str, Value> {
        let parse_file = |entry: &'static DirEntry| {
            let language = entry.path().file_stem().unwrap().to_str().unwrap();
            (language, serde_json::from_slice(entry.as_file().unwrap().contents()).unwrap())
        };
        CATALOG_FILES.iter().map(parse_file).collect()
    }

    /// The placeholders of each key in `section`.
    fn list_placeholders(section: &Value) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut placeholders = BTreeMap::new();
        for (key, value) in section.as_object().into_iter().flatten() {
            let text = value.as_str().unwrap();
            assert!(!text.trim().is_empty(), "`{key}` is empty");
            let names = text.split('{').skip(1).map(|rest| rest.split('}').next().unwrap());
            placeholders.insert(key.as_str(), names.collect());
        }
        placeholders
    }

    #[test]
    fn every_file_matches_the_schema_and_names_an_existing_fallback() {
        for language in parse_all_files().into_keys() {
            let fallback = load_catalog(language).unwrap().fallback.as_deref();
            assert!(fallback.is_none_or(|fallback| load_catalog(fallback).is_some()), "{language}.json");
        }
    }

    #[test]
    fn every_translation_has_the_english_keys_and_placeholders() {
        let files = parse_all_files();
        for (language, file) in &files {
            let is_translated = TRANSLATED_SECTIONS.iter().any(|name| file.get(name).is_some());
            let required_sections = TRANSLATED_SECTIONS.into_iter().filter(|_| is_translated);
            for name in
                required_sections.chain(OPTIONAL_SECTIONS.into_iter().filter(|name| file.get(name).is_some()))
            {
                let expected = list_placeholders(&files[DEFAULT_LANGUAGE][name]);
                assert!(!expected.is_empty(), "`{name}` is missing in English");
                assert_eq!(list_placeholders(&file[name]), expected, "`{name}` in {language}.json");
            }
        }
    }

    #[test]
    fn missing_sections_use_the_fallback_language_then_english() {
        let get_contents = |tag| Locale::from_tag(Some(tag)).load_print_messages().contents.as_str();
        assert_eq!(
            ["de-AT", "no", "bg", "mt"].map(get_contents),
            ["Inhalt", "Innhold", "Contents", "Contents"]
        );
        assert_eq!(Locale::from_tag(Some("no")).load_quotes(), ['«', '»']);
        assert_eq!(Locale::from_tag(Some("no")).load_grant_messages().either, "either");
    }
}
