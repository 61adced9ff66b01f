//! Reads the files in `data/`, and the files and directories that `rules.yaml` references.

use ecow::EcoString;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::collection::LoadContext;
use super::file::CollectionSpec;
use super::source_texts::SourceTexts;
use super::{RulesFile, entry_directory};
use crate::data::{self, DataFormat, Node, NodeKind, Spanned, Workbook, normalize_name};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::formula::is_private_field;
use crate::source::{SourceDirectory, Span, normalize_path};

/// A text file, a sheet of a workbook, or a directory of entries.
#[derive(Clone)]
pub(super) struct DataSource {
    /// The path of the file. That of a directory ends in `/`.
    pub(super) path: String,
    /// The name of the sheet.
    pub(super) sheet: Option<String>,
    /// The names that refer to it. The first is the default name of its collection.
    pub(super) names: Vec<String>,
    /// The content, or `None` if it has an error, which has been reported.
    pub(super) node: Option<Node>,
}

impl DataSource {
    /// Its location, for messages.
    pub(super) fn describe(&self) -> String {
        self.sheet.as_ref().map_or_else(|| self.path.clone(), |sheet| format!("{}:{sheet}", self.path))
    }

    pub(super) fn is_directory(&self) -> bool {
        self.path.ends_with('/')
    }

    fn has_name(&self, normalized_name: &str) -> bool {
        self.names.iter().any(|name| normalize_name(name) == normalized_name)
    }
}

/// Everything that was read.
#[derive(Clone, Default)]
pub(super) struct DataFiles {
    pub(super) sources: Vec<DataSource>,
    /// See [`Rules::get_shadowed_files`](super::Rules::get_shadowed_files).
    pub(super) shadowed_files: Vec<(String, String)>,
    /// See [`Rules::get_hidden_ranges`](super::Rules::get_hidden_ranges).
    pub(super) hidden_ranges: Vec<String>,
    pub(super) source_texts: SourceTexts,
}

impl DataFiles {
    pub(super) fn load(
        directory: &SourceDirectory,
        rules: &RulesFile,
        context: LoadContext<'_>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let declared_files: Vec<_> = (rules.collections.iter())
            .filter_map(|(name, spec)| Some((name, resolve_file(spec.file.as_ref()?, directory))))
            .collect();
        let mut files = Self::default();
        let mut paths_to_load = IndexMap::new();
        let is_entry_file = |path: &str| {
            let mut directories = declared_files.iter().filter(|(_, file)| file.ends_with('/'));
            !DataFormat::has_cells(path) && directories.any(|(_, prefix)| path.starts_with(&prefix.value))
        };
        for (path, stem) in list_data_files(directory).filter(|(path, _)| !is_entry_file(path)) {
            let is_declared = declared_files.iter().any(|(_, file)| file.value == *path);
            match declared_files
                .iter()
                .find(|(name, _)| !is_declared && normalize_name(name) == normalize_name(stem))
            {
                Some((name, file)) => {
                    let reason = format!("the collection `{}` is read from {}", name.value, file.value);
                    files.shadowed_files.push((path.clone(), reason));
                }
                None => _ = paths_to_load.insert(path.clone(), Span::DETACHED),
            }
        }
        for (_, file) in declared_files {
            paths_to_load.entry(file.value).or_insert(file.span);
        }
        let load_path = |(path, reference_span): (String, Span)| {
            let specs = rules.collections.values().filter(|spec| {
                spec.sheet.is_some()
                    && spec.file.as_ref().is_none_or(|file| resolve_file(file, directory).value == path)
            });
            let requested_sheets: Vec<_> =
                specs.filter_map(|spec| Some(normalize_name(spec.sheet.as_ref()?))).collect();
            let mut findings = Vec::new();
            (
                Self::load_path(path, reference_span, &requested_sheets, directory, context, &mut findings),
                findings,
            )
        };
        let loaded: Vec<_> = Vec::from_iter(paths_to_load).into_par_iter().map(load_path).collect();
        for (mut other, mut other_findings) in loaded {
            findings.append(&mut other_findings);
            files.sources.append(&mut other.sources);
            files.hidden_ranges.append(&mut other.hidden_ranges);
            files.source_texts.merge(other.source_texts);
        }
        files
    }

    fn load_path(
        path: String,
        reference_span: Span,
        requested_sheets: &[EcoString],
        directory: &SourceDirectory,
        context @ LoadContext { locale, sources, .. }: LoadContext<'_>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut files = Self::default();
        let path_stem = get_data_stem(&path).unwrap_or(&path);
        let names = vec![path_stem.rsplit('/').next().unwrap_or(path_stem).to_owned(), path_stem.to_owned()];
        let mut source = DataSource { path: path.clone(), sheet: None, names, node: None };
        if source.is_directory() {
            source.names.clear();
            source.node = entry_directory::load_entries(directory, &path, reference_span, context, findings);
        } else if !DataFormat::is_workbook(&path) {
            source.node = data::load_data_file(directory, &path, reference_span, locale, sources, findings);
        } else {
            let should_read = |name: &str, is_hidden: bool| {
                !(is_hidden || name.starts_with('_') || is_private_field(name))
                    || requested_sheets.contains(&normalize_name(name))
            };
            if let Some(workbook) =
                data::load_workbook(directory, &path, reference_span, &should_read, locale, sources, findings)
            {
                files
                    .hidden_ranges
                    .extend(workbook.hidden_ranges.iter().map(|range| format!("{path}:{range}")));
                files.sources = split_workbook(workbook, &source);
                // A workbook with no sheet to read is an empty file.
                source.node = Some(Node { kind: NodeKind::Null, span: sources.add_file(&path, "").span() });
            }
        }
        if files.sources.is_empty() {
            files.sources.push(source);
        }
        for node in files.sources.iter_mut().filter_map(|source| source.node.as_mut()) {
            files.source_texts.prepare_texts(node, DataFormat::has_cells(&path), findings);
        }
        files
    }

    /// Returns the index in `sources` of the source of the declared collection `name`. The error is `None` if the
    /// cause has been reported.
    pub(super) fn locate_collection(
        &self,
        name: &Spanned<String>,
        spec: &CollectionSpec,
        directory: &SourceDirectory,
    ) -> Result<usize, Option<Finding>> {
        let path = spec.file.as_ref().map(|file| resolve_file(file, directory).value);
        let candidates: Vec<_> = (self.sources.iter().enumerate())
            .filter(|(_, source)| match &path {
                Some(path) => source.path == *path,
                None => get_data_stem(&source.path).is_some(),
            })
            .collect();
        let expected_name = spec.sheet.as_ref().unwrap_or(name);
        let normalized_name = normalize_name(expected_name);
        let is_match = |source: &DataSource| match &spec.sheet {
            Some(_) => source.sheet.as_ref().is_some_and(|sheet| normalize_name(sheet) == normalized_name),
            None => path.is_some() && candidates.len() == 1 || source.has_name(&normalized_name),
        };
        let is_unreadable_workbook = |source: &DataSource| {
            source.node.is_none() && source.sheet.is_none() && DataFormat::is_workbook(&source.path)
        };
        let matches: Vec<_> = candidates.iter().filter(|(_, source)| is_match(source)).collect();
        let finding = match (&matches[..], &path) {
            ([(index, _)], _) => return Ok(*index),
            ([], _) if candidates.iter().any(|(_, source)| is_unreadable_workbook(source)) => {
                return Err(None);
            }
            ([], None) if spec.sheet.is_none() => UNKNOWN_NAME
                .create_finding(name.span, format!("no file in data/ is named `{}`", name.value))
                .with_help(format!("add data/{}.yaml, or set the collection's `file`", name.value)),
            ([], _) => {
                let location = path.as_deref().unwrap_or("data/");
                let message = format!("no sheet in {location} is named `{}`", expected_name.value);
                let help = "set the collection's `sheet` to the name of a sheet that is not empty";
                UNKNOWN_NAME.create_finding(expected_name.span, message).with_help(help)
            }
            _ => {
                let locations = matches.iter().map(|(_, source)| source.describe());
                return Err(Some(create_ambiguity_finding(expected_name, expected_name.span, locations)));
            }
        };
        let names = candidates.iter().filter_map(|(_, source)| source.names.first());
        Err(Some(finding.with_suggestion(expected_name, names.map(|name| normalize_name(name)))))
    }
}

/// Returns a source for each sheet of `workbook`. The names of `file` also refer to its only sheet, or to the one
/// that has not been renamed.
fn split_workbook(workbook: Workbook, file: &DataSource) -> Vec<DataSource> {
    let sheets = &workbook.sheets;
    let main_index = (sheets.iter().position(|sheet| file.has_name(&normalize_name(&sheet.name))))
        .or_else(|| sheets.iter().position(|sheet| sheet.has_default_name()))
        .or((sheets.len() == 1).then_some(0));
    let sources = workbook.sheets.into_iter().enumerate().map(|(index, sheet)| {
        let is_main = main_index == Some(index);
        let mut names = if is_main { file.names.clone() } else { Vec::new() };
        if !(is_main && sheet.has_default_name()) {
            names.insert(0, sheet.name.clone());
        }
        DataSource { path: file.path.clone(), sheet: Some(sheet.name), names, node: sheet.node }
    });
    sources.collect()
}

/// The path and the stem of each file in `data/`, except a workbook that has an export of the same name beside it.
fn list_data_files(directory: &SourceDirectory) -> impl Iterator<Item = (&String, &str)> {
    let files = directory.files().iter().filter_map(|path| Some((path, get_data_stem(path)?)));
    let text_stems: FxHashSet<_> = files
        .clone()
        .filter(|(path, _)| !DataFormat::is_workbook(path))
        .map(|(_, stem)| stem.to_lowercase())
        .collect();
    files.filter(move |(path, stem)| {
        !(DataFormat::is_workbook(path) && text_stems.contains(&stem.to_lowercase()))
    })
}

/// Returns `path` relative to `data/` and without its extension, if it is a data file.
fn get_data_stem(path: &str) -> Option<&str> {
    let (_, relative_path) =
        path.split_once('/').filter(|(top_directory, _)| top_directory.eq_ignore_ascii_case("data"))?;
    DataFormat::from_path(relative_path).map(|(_, stem)| stem)
}

/// Returns the path that a collection's `file` refers to. That of a directory ends in `/`.
fn resolve_file(file: &Spanned<String>, directory: &SourceDirectory) -> Spanned<String> {
    let listed_path =
        directory.find_file(file).or_else(|| directory.find_file(&format!("data/{}", normalize_path(file))));
    let path = listed_path.or_else(|| entry_directory::find_directory(directory, file));
    Spanned { value: path.map_or_else(|| file.replace('\\', "/"), str::to_owned), span: file.span }
}

/// The finding for a `name` that refers to the data at each of `locations`.
pub(super) fn create_ambiguity_finding(
    name: &str,
    span: Span,
    locations: impl Iterator<Item = String>,
) -> Finding {
    let message = format!("`{name}` is ambiguous: it could be {}", Vec::from_iter(locations).join(" or "));
    UNKNOWN_NAME
        .create_finding(span, message)
        .with_help("select one with the key `file`, under `collections` in rules.yaml")
}
