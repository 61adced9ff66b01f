//! Templates and the other files of the theme: built in, and overridden by the book's `templates/`.
//!
//! A name is a path from `templates/`, such as `site/page.html`. `builtin/site/page.html` always names the
//! built-in file, so that an override can extend the template that it replaces.

mod budget;
mod conditions;
mod insertions;
mod instrument;
mod lexer;
mod template;
#[cfg(test)]
mod tests;
mod unused;
mod used_names;

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use include_dir::{Dir, DirEntry, include_dir};
use tera::Tera;

pub(super) use conditions::CONDITION_FILTER;
pub use template::Template;
pub use unused::{UNUSED_TEMPLATE, is_entry_template};
pub(super) use used_names::UsedNames;

use crate::finding::{Code, Finding, Severity};
use crate::locale::Locale;
use crate::source::{ReadError, SourceDirectory, SourceFile, Sources, Span};

/// A template cannot be loaded or rendered.
pub static BAD_TEMPLATE: Code = Code {
    name: "bad-template",
    severity: Severity::Error,
    explanation: "A template does not exist, is not valid Tera, uses an undefined value, or exceeds a resource limit.\n\n\
        `{{ entry.cost }}` fails for an entry with no `cost`. Write `{% if entry.cost %}` around it, or \
        `{{ entry.cost | default(value=\"\") }}`.",
};

/// The subdirectories of `templates/`, except `fonts/`, which the typesetter embeds.
static EMBEDDED_DIRECTORIES: &[(&str, Dir)] = &[
    ("cards", include_dir!("$CARGO_MANIFEST_DIR/templates/cards")),
    ("entries", include_dir!("$CARGO_MANIFEST_DIR/templates/entries")),
    ("handouts", include_dir!("$CARGO_MANIFEST_DIR/templates/handouts")),
    ("starter", include_dir!("$CARGO_MANIFEST_DIR/templates/starter")),
    ("site", include_dir!("$CARGO_MANIFEST_DIR/templates/site")),
];

static BUILT_IN_FILES: LazyLock<BTreeMap<String, &[u8]>> = LazyLock::new(|| {
    let mut files = BTreeMap::new();
    for (directory, embedded) in EMBEDDED_DIRECTORIES {
        let mut entries: Vec<_> = embedded.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            if let DirEntry::File(file) = entry {
                files.insert(format!("{directory}/{}", file.path().display()), file.contents());
            }
        }
    }
    files
});

const CUSTOM_DIRECTORY: &str = "templates/";
pub(crate) const BUILT_IN_PREFIX: &str = "builtin/";

/// The templates of one book. Each is parsed on first use, from any thread.
pub struct Templates<'a> {
    directory: &'a SourceDirectory,
    sources: &'a Sources,
    /// The book's custom files, as (name, path relative to the book's directory).
    custom_files: Vec<(&'a str, &'a str)>,
    tera: Tera,
    parsed: Mutex<BTreeMap<String, Result<Arc<Template>, Finding>>>,
    markdown: Mutex<BTreeMap<String, Result<Arc<SourceFile>, Finding>>>,
    /// The paths of the book's own templates that have been read.
    used_paths: Mutex<BTreeSet<String>>,
}

/// The text of one template file.
struct TemplateSource {
    file: Arc<SourceFile>,
    is_custom: bool,
}

impl<'a> Templates<'a> {
    /// Indexes the custom files in `directory`, without reading them.
    pub fn new(directory: &'a SourceDirectory, sources: &'a Sources) -> Self {
        let custom_files = directory.files().iter().filter_map(|path| {
            let (prefix, name) = path.split_at_checked(CUSTOM_DIRECTORY.len())?;
            prefix.eq_ignore_ascii_case(CUSTOM_DIRECTORY).then_some((name, path.as_str()))
        });
        let mut tera = Tera::new();
        // Every name ends with the empty string.
        tera.autoescape_on([""]);
        // The resolver replaces this filter for the templates that show data.
        tera.register_filter(CONDITION_FILTER, |value: &tera::Value, _: tera::Kwargs, _: &tera::State| {
            value.clone()
        });
        let (parsed, markdown, used_paths) = Default::default();
        Self { directory, sources, custom_files: custom_files.collect(), tera, parsed, markdown, used_paths }
    }

    /// Lets `register` add filters, functions and global values for every template.
    pub fn with_extensions(mut self, register: impl FnOnce(&mut Tera)) -> Self {
        register(&mut self.tera);
        self
    }

    /// Makes the filters that change letter case follow `locale`.
    pub fn with_locale(mut self, locale: Locale) -> Self {
        type CaseConversion = fn(Locale, &str) -> String;
        let filters: [(_, CaseConversion); 3] = [
            ("upper", Locale::to_uppercase),
            ("lower", Locale::to_lowercase),
            ("capitalize", |locale, text| locale.capitalize(&locale.to_lowercase(text))),
        ];
        for (name, convert) in filters {
            self.tera.register_filter(name, move |text: &str, _: tera::Kwargs, _: &tera::State| {
                convert(locale, text)
            });
        }
        self
    }

    /// Ignores the book's own files.
    pub fn without_custom_files(self) -> Self {
        Self { custom_files: Vec::new(), ..self }
    }

    /// The built-in file of this name.
    pub fn get_built_in(name: &str) -> Option<&'static [u8]> {
        BUILT_IN_FILES.get(name).copied()
    }

    /// Lists the built-in files in `directory`, with paths relative to it.
    pub fn list_built_in_files(directory: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        BUILT_IN_FILES
            .iter()
            .filter_map(move |(name, bytes)| Some((name.strip_prefix(directory)?.strip_prefix('/')?, *bytes)))
    }

    /// Whether there is a file of this name, built in or the book's own.
    pub fn contains(&self, name: &str) -> bool {
        self.find_custom_path(name).is_some() || Self::get_built_in(name).is_some()
    }

    /// The names that start with `prefix`, built in or the book's own, in order.
    pub fn list_names(&self, prefix: &str) -> BTreeSet<&'a str> {
        let all_names =
            BUILT_IN_FILES.keys().map(String::as_str).chain(self.custom_files.iter().map(|(name, _)| *name));
        all_names.filter(|name| name.starts_with(prefix)).collect()
    }

    /// Returns the path of the custom file `name`, relative to the book's directory.
    pub fn find_custom_path(&self, name: &str) -> Option<&'a str> {
        let find_file = |is_match: fn(&str, &str) -> bool| {
            self.custom_files.iter().find(|(custom_name, _)| is_match(custom_name, name))
        };
        find_file(str::eq).or_else(|| find_file(str::eq_ignore_ascii_case)).map(|(_, path)| *path)
    }

    /// Whether the book has any file of its own under `templates/site/`.
    pub fn has_custom_site_files(&self) -> bool {
        self.custom_files.iter().any(|(name, _)| name.to_lowercase().starts_with("site/"))
    }

    /// Reads the static file `name`, such as a style sheet.
    pub fn read_bytes(&self, name: &str) -> Result<Cow<'static, [u8]>, Finding> {
        let path = self.find_custom_path(name);
        let bytes = match path {
            Some(path) => self.directory.read_bytes(path).map(Cow::Owned),
            None => Self::get_built_in(name).map(Cow::Borrowed).ok_or(ReadError::Missing),
        };
        bytes.map_err(|error| {
            Finding::from_read_error(path.unwrap_or(name), &error, Span::DETACHED, self.sources)
        })
    }

    /// Returns the template `name`, with those that it extends and includes, and `components.html` if it exists.
    /// `reference_span` is the span that references it.
    pub fn get(&self, name: &str, reference_span: Span) -> Result<Arc<Template>, Finding> {
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(cached) = parsed.get(name) {
            return cached.clone();
        }
        let mut template_sources = BTreeMap::new();
        let mut pending = vec![(name.to_owned(), reference_span)];
        // The site's pages have other filters than entries and cards, and so other components.
        let components = if name.starts_with("site/") { "site/components.html" } else { "components.html" };
        pending.extend(self.find_custom_path(components).map(|_| (components.into(), Span::DETACHED)));
        while let Some((name, reference_span)) = pending.pop() {
            if let Entry::Vacant(vacant) = template_sources.entry(name) {
                let source = self.load_source(vacant.key(), reference_span)?;
                let dependencies = lexer::find_dependencies(&source.file.text);
                pending.extend(
                    dependencies.map(|(name, range)| (name.to_owned(), Span::new(source.file.id, range))),
                );
                vacant.insert(source);
            }
        }
        let template = Template::parse(name, template_sources, &self.tera).map(Arc::new);
        parsed.insert(name.to_owned(), template.clone());
        template
    }

    /// Returns the source of `name`, which is Markdown rather than a Tera template.
    pub fn load_markdown(&self, name: &str, reference_span: Span) -> Result<Arc<SourceFile>, Finding> {
        let mut files = self.markdown.lock().unwrap_or_else(PoisonError::into_inner);
        files.entry(name.into()).or_insert_with(|| Ok(self.load_source(name, reference_span)?.file)).clone()
    }

    fn load_source(&self, name: &str, reference_span: Span) -> Result<TemplateSource, Finding> {
        if let Some(path) = self.find_custom_path(name) {
            self.used_paths.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
            return match self.directory.read_text(path, self.sources) {
                Ok(file) => Ok(TemplateSource { file, is_custom: true }),
                Err(error) => Err(Finding::from_read_error(path, &error, reference_span, self.sources)),
            };
        }
        let unprefixed_name = name.strip_prefix(BUILT_IN_PREFIX).unwrap_or(name);
        let bytes = Self::get_built_in(unprefixed_name).ok_or_else(|| {
            BAD_TEMPLATE
                .create_finding(reference_span, format!("there is no template `{name}`"))
                .with_suggestion(name, self.list_names(""))
        })?;
        let file = self
            .sources
            .add_file(format!("{BUILT_IN_PREFIX}{unprefixed_name}"), String::from_utf8_lossy(bytes));
        Ok(TemplateSource { file, is_custom: false })
    }
}
