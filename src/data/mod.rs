//! Parses YAML, JSON, CSV and workbooks into values with source spans.

mod csv;
mod deserialize;
mod enrichers;
mod json;
mod name;
mod node;
mod table;
mod text_key;
mod workbook;
mod wrappers;
mod yaml;

pub use deserialize::deserialize_node;
pub use enrichers::replace_enrichers;
pub use name::{
    format_field_label, format_label, is_letter, normalize_name, normalize_text, parse_boolean_setting,
    split_identifier,
};
pub use node::{Key, Node, NodeKind, NumberSource};
pub use text_key::tokenize_text;
pub use workbook::{Workbook, Worksheet, load_workbook};
pub use wrappers::{MaybeShorthand, Shorthand, Spanned};
pub use yaml::{parse_yaml, report_ambiguous_numbers};

use crate::finding::{Code, Finding, Severity};
use crate::locale::Locale;
use crate::source::{MappedText, SourceDirectory, Sources, Span};

/// Data or settings have a syntax or type error.
pub static BAD_DATA: Code = Code {
    name: "bad-data",
    severity: Severity::Error,
    explanation: "A data or settings file has a syntax error or a value of the wrong type, or a workbook has \
        a cell with an error or with a formula that was never calculated.\n\n\
        Most often, YAML parsed part of a sentence or a formula as syntax: a colon and a space, \
        a ` #`, a comma inside `{ }`, or a `[` or `*` at the start. Put the value in quotes, or on the \
        next line after `>`:\n\n\
        ```yaml\ntext: >\n  Costs stress: 1 for each ally.\n```",
};

/// A row of a spreadsheet may be a total.
pub static TOTAL_ROW: Code = Code {
    name: "total-row",
    severity: Severity::Warning,
    explanation: "A row of a spreadsheet is labelled as a total, but has text of its own or a number that is not the sum \
        of its column. It is read as an entry, so it gets a card and is counted in sums. A row that contains only \
        correct sums is skipped, with no finding.\n\n\
        If the row is a total, delete it, and write `` `= sum(gear.weight)` `` where the book needs the value. If it \
        is an entry, write `total-row: the reason` in its `waive` column.",
};

/// A data file or a collection has no entries.
pub static EMPTY_DATA: Code = Code {
    name: "empty-data",
    severity: Severity::Warning,
    explanation: "A data file is empty or has only a header, or a collection's `at` selects nothing. Its sums and \
        counts are 0, and its checks pass.\n\n\
        Export the file again or delete it. To keep it as a placeholder, list it under `exclude` in `book.yaml`.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] = &[&BAD_DATA, &EMPTY_DATA, &TOTAL_ROW];

/// The formats of data files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DataFormat {
    /// YAML.
    Yaml,
    /// JSON.
    Json,
    /// CSV or TSV.
    Csv,
    /// An Office Open XML or OpenDocument spreadsheet.
    Workbook,
}

impl DataFormat {
    /// Returns the format indicated by the extension of `path`, and `path` without the extension.
    pub fn from_path(path: &str) -> Option<(Self, &str)> {
        let (stem, extension) = path.rsplit_once('.')?;
        match extension.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some((Self::Yaml, stem)),
            "json" => Some((Self::Json, stem)),
            "csv" | "tsv" => Some((Self::Csv, stem)),
            "xlsx" | "xlsm" | "ods" => Some((Self::Workbook, stem)),
            _ => None,
        }
    }

    /// Whether the values of the file at `path` are cells, which cannot nest.
    pub fn has_cells(path: &str) -> bool {
        matches!(Self::from_path(path), Some((Self::Csv | Self::Workbook, _)))
    }

    /// Whether the file at `path` must be read with [`load_workbook`].
    pub fn is_workbook(path: &str) -> bool {
        matches!(Self::from_path(path), Some((Self::Workbook, _)))
    }
}

/// Reads and parses the text data file at `path`. `reference_span` is where the source references it, and may be detached.
pub fn load_data_file(
    directory: &SourceDirectory,
    path: &str,
    reference_span: Span,
    locale: Locale,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<Node> {
    let file = directory
        .read_text(path, sources)
        .map_err(|error| findings.push(Finding::from_read_error(path, &error, reference_span, sources)))
        .ok()?;
    match DataFormat::from_path(path) {
        Some((DataFormat::Csv, _)) => csv::parse(&file, locale, findings),
        Some((DataFormat::Json, _)) => json::parse(&file, findings),
        _ => parse_yaml(&MappedText::from_file(&file), findings)
            .inspect(|node| report_ambiguous_numbers(node, locale, findings)),
    }
}

/// Returns the path of the settings file named `stem`, such as `book.yaml` or `Book.yml`, if it exists.
pub fn find_settings_file<'a>(directory: &'a SourceDirectory, stem: &str) -> Option<&'a str> {
    directory.files().iter().map(String::as_str).find(|path| is_settings_file(path, stem))
}

/// Whether `name` is `stem` with a YAML extension, ignoring case.
pub fn is_settings_file(name: &str, stem: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(actual_stem, extension)| {
        actual_stem.eq_ignore_ascii_case(stem)
            && ["yaml", "yml"].iter().any(|expected| extension.eq_ignore_ascii_case(expected))
    })
}

/// Parses the settings file named `stem`. Returns a null node if it is absent, and `None` if it fails to load.
pub fn load_settings(
    directory: &SourceDirectory,
    stem: &str,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<Node> {
    find_settings_file(directory, stem).map_or(Some(Node::default()), |path| {
        load_data_file(directory, path, Span::DETACHED, Locale::default(), sources, findings)
    })
}
