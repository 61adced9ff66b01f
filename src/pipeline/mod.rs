//! The pipeline: load, resolve, check, lay out and write the book or the shelf at a path.

mod archive;
mod baseline;
mod cards;
mod codes;
mod fingerprint;
mod fix;
mod output;
mod print;
mod report;
mod severities;
mod shelf;
mod targets;
mod waivers;

pub use baseline::update_baseline;
pub use codes::list_codes;
pub use fix::{Fix, FixReport, apply_fixes};
pub use output::{ExistingPdf, Producer, WriteReport, list_existing_pdfs, write_output_directory};
pub use print::{PrintArtifacts, render_selected_cards};
pub use report::{Report, ReportLocation};
pub use shelf::{Shelf, find_default_path};
pub use targets::{check_all_targets, compile_all_targets};

pub use crate::book::settings::{Output, TargetSelection};

use std::io;
use std::path::PathBuf;

use rayon::prelude::*;

use self::severities::SeverityOverrides;
use crate::artifact::Artifact;
use crate::book::LoadedBook;
use crate::check::{self, CheckCoverage, CoverageDetail};
use crate::finding::Finding;
use crate::html::{self, AvailableDownloads};
use crate::resolve::{Book, ResolveOptions, resolve_book};
use crate::source::SourceDirectory;

/// A fatal error, as opposed to a finding.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An I/O operation failed.
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// The operation, such as "read".
        action: &'static str,
        /// The path that it was applied to.
        path: PathBuf,
        /// The underlying error.
        source: io::Error,
    },
    /// The arguments are invalid for the input.
    #[error("{0}")]
    InvalidRequest(String),
}

impl Error {
    /// Returns a `map_err` adapter that adds `action` and `path` to an I/O error.
    pub fn wrap_io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.into(), source }
    }
}

/// The options of one pipeline run.
#[derive(Debug, Clone, Default)]
pub struct BuildOptions {
    /// The outputs to lay out; all of them if empty.
    pub selected_outputs: Vec<Output>,
    /// The outputs that the book's `outputs` setting leaves out.
    pub disabled_outputs: Vec<Output>,
    /// The edition to build.
    pub target: TargetSelection,
    /// Whether the findings will be merged with those of the other targets.
    pub is_one_of_all_targets: bool,
    /// Whether to replace the site's files with `site.zip`.
    pub archives_site: bool,
    /// Whether to mark every output as a draft.
    pub draft: bool,
    /// The names of the cards, decks and handouts to print separately. If empty, all are printed.
    pub cards: Vec<String>,
    /// Whether to compute only the findings, and skip serialization.
    pub findings_only: bool,
    /// Whether to skip the prose and table checks.
    pub skips_checks: bool,
    /// Whether to run the proofreading checks and report notes.
    pub includes_notes: bool,
    /// Whether to report the findings that the baseline records too.
    pub ignores_baseline: bool,
    /// The level of detail of the coverage report.
    pub coverage: CoverageDetail,
    /// The PDFs of an earlier build. The site links to those that were built from the current sources.
    pub existing_pdfs: Vec<ExistingPdf>,
}

impl BuildOptions {
    fn to_available_downloads(&self) -> AvailableDownloads<'static> {
        AvailableDownloads {
            has_book_pdf: self.includes_output(Output::Pdf),
            has_cards: self.includes_output(Output::Cards),
            retained_paths: &[],
        }
    }

    /// Whether `output` is selected.
    pub fn includes_output(&self, output: Output) -> bool {
        (self.selected_outputs.is_empty() || self.selected_outputs.contains(&output))
            && !self.disabled_outputs.contains(&output)
    }
}

/// The pipeline's result for one book.
#[derive(Debug)]
pub struct CompiledBook {
    /// The resolved book.
    pub book: Book,
    /// The book directory relative to the input path: `name/` on a shelf, otherwise empty.
    pub prefix: String,
    /// The directory of its files in the output directory: `prefix`, and in a release also `target/`.
    pub output_prefix: String,
    /// Identifies the sources that it was built from. `None` if only findings were requested.
    pub fingerprint: Option<u32>,
    /// The findings that are not waived, sorted by location.
    pub findings: Vec<Finding>,
    /// How many findings were waived.
    pub waived_count: usize,
    /// How many findings the baseline hides.
    pub baseline_count: usize,
    /// The coverage of the checks, at the level of detail in `BuildOptions::coverage`.
    pub coverage: CheckCoverage,
    /// The site's files, with paths relative to the book's output directory.
    pub site: Vec<Artifact>,
    /// The PDF book, cards and handouts, with paths relative to the book's output directory.
    pub print_artifacts: PrintArtifacts,
}

/// The pipeline's result for all books at a path.
#[derive(Debug)]
pub struct Compilation {
    /// The books, sorted by directory name.
    pub books: Vec<CompiledBook>,
    /// The files that belong to the shelf and to no book.
    pub artifacts: Vec<Artifact>,
}

impl Compilation {
    /// Every finding, with its spans resolved to lines and columns.
    pub fn iter_reports(&self) -> impl Iterator<Item = Report<'_>> {
        self.books.iter().flat_map(|compiled| {
            compiled
                .findings
                .iter()
                .map(|finding| Report::new(finding, &compiled.book.sources, &compiled.prefix))
        })
    }

    /// Every file: its output kind, its path relative to the output directory, and its content.
    pub fn iter_files(&self) -> impl Iterator<Item = (Output, String, &[u8])> {
        let books = self.books.iter().flat_map(|compiled| {
            let site = compiled.site.iter().map(|file| (Output::Html, file));
            let book = compiled.print_artifacts.book.iter().chain(&compiled.print_artifacts.shop_files);
            let book = book.map(|file| (Output::Pdf, file));
            let book_files = site
                .chain(book)
                .chain(compiled.print_artifacts.cards.iter().map(|file| (Output::Cards, file)));
            book_files.map(|(output, file)| {
                (output, format!("{}{}", compiled.output_prefix, file.path), &*file.bytes)
            })
        });
        books.chain(self.artifacts.iter().map(|file| (Output::Html, file.path.clone(), &*file.bytes)))
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.books.iter().flat_map(|compiled| &compiled.findings).any(Finding::is_error)
    }
}

/// Runs only the load and resolve stages on the book in `directory`.
pub fn load_book(
    name: &str,
    directory: SourceDirectory,
    target: &TargetSelection,
    findings: &mut Vec<Finding>,
) -> Book {
    let options = ResolveOptions { is_draft: false, includes_data_texts: false, includes_data_prose: false };
    resolve_book(LoadedBook::load(name, directory, target, findings), options, findings)
}

/// Runs the stages that `options` selects on every book of `shelf`. Writes no files.
pub fn compile_shelf(shelf: &Shelf, options: &BuildOptions) -> Compilation {
    compile_with_downloads(shelf, options, options.to_available_downloads())
}

/// Renders only the sites, including their links to the PDFs, for a caller that builds those later.
pub fn compile_site(shelf: &Shelf, target: TargetSelection, draft: bool) -> Compilation {
    let options =
        BuildOptions { selected_outputs: vec![Output::Html], target, draft, ..BuildOptions::default() };
    compile_with_downloads(
        shelf,
        &options,
        AvailableDownloads { has_book_pdf: true, has_cards: true, retained_paths: &[] },
    )
}

fn compile_with_downloads(
    shelf: &Shelf,
    options: &BuildOptions,
    downloads: AvailableDownloads,
) -> Compilation {
    let books: Vec<_> = shelf
        .books
        .par_iter()
        .map(|(name, directory)| {
            compile_target(name, directory, shelf.format_prefix(name), options, downloads)
        })
        .collect();
    let has_shelf_index = shelf.is_shelf && options.includes_output(Output::Html) && !options.findings_only;
    let artifacts = if has_shelf_index {
        let books = books.iter().map(|compiled| &compiled.book);
        html::render_shelf(&books.filter(|book| book.settings.has_output(Output::Html)).collect::<Vec<_>>())
    } else {
        Vec::new()
    };
    Compilation { books, artifacts }
}

/// Loads the book in `directory` for `options.target`, and builds those selected outputs that the target has.
fn compile_target(
    name: &str,
    directory: &SourceDirectory,
    prefix: String,
    options: &BuildOptions,
    downloads: AvailableDownloads,
) -> CompiledBook {
    let mut findings = Vec::new();
    let loaded = LoadedBook::load(name, directory.clone(), &options.target, &mut findings);
    let settings = &loaded.settings;
    let runs_note_checks =
        options.includes_notes || SeverityOverrides::resolve(settings, &mut Vec::new()).raises_note();
    let resolve_options = ResolveOptions {
        is_draft: options.draft,
        includes_data_texts: !options.skips_checks,
        includes_data_prose: !options.skips_checks && runs_note_checks,
    };
    let outputs = [Output::Html, Output::Pdf, Output::Cards].into_iter();
    let disabled_outputs = outputs.filter(|&output| !settings.has_output(output)).collect();
    let downloads = AvailableDownloads {
        has_book_pdf: downloads.has_book_pdf && settings.has_output(Output::Pdf),
        has_cards: downloads.has_cards && settings.has_output(Output::Cards),
        ..downloads
    };
    let book = resolve_book(loaded, resolve_options, &mut findings);
    compile_book_with_downloads(
        book,
        prefix,
        findings,
        &BuildOptions { disabled_outputs, ..options.clone() },
        downloads,
    )
}

/// Checks `book` and builds the outputs that `options` selects. `findings` come from the earlier stages.
pub fn compile_book(
    book: Book,
    prefix: String,
    findings: Vec<Finding>,
    options: &BuildOptions,
) -> CompiledBook {
    compile_book_with_downloads(book, prefix, findings, options, options.to_available_downloads())
}

fn compile_book_with_downloads(
    book: Book,
    prefix: String,
    mut findings: Vec<Finding>,
    options: &BuildOptions,
    downloads: AvailableDownloads,
) -> CompiledBook {
    let (mut site_findings, mut print_findings) = (Vec::new(), Vec::new());
    let fingerprint = (!options.findings_only).then(|| fingerprint::compute_fingerprint(&book));
    let current_pdfs = options.existing_pdfs.iter().filter(|pdf| Some(pdf.fingerprint) == fingerprint);
    let current_pdf_paths: Vec<_> = current_pdfs.filter_map(|pdf| pdf.path.strip_prefix(&prefix)).collect();
    let downloads = AvailableDownloads { retained_paths: &current_pdf_paths, ..downloads };
    let severities = SeverityOverrides::resolve(&book.settings, &mut findings);
    let runs_note_checks = options.includes_notes || severities.raises_note();
    let render_outputs = || {
        rayon::join(
            || {
                if options.includes_output(Output::Html) {
                    let resamples_images = !options.findings_only && book.settings.resamples_images();
                    html::render_site(&book, downloads, resamples_images, &mut site_findings)
                } else {
                    Vec::new()
                }
            },
            || print::build_print_artifacts(&book, options, &mut print_findings),
        )
    };
    let ((mut site, print_artifacts), coverage) = rayon::join(render_outputs, || {
        if options.skips_checks {
            Default::default()
        } else {
            check::run_checks(&book, options.coverage, runs_note_checks, &mut findings)
        }
    });
    findings.extend(site_findings.into_iter().chain(print_findings));
    if options.archives_site && !site.is_empty() {
        site = Vec::from_iter(archive::create_site_archive(&site, &print_artifacts, &mut findings));
    }
    report::sort_and_dedup_findings(&mut findings, &book.sources);
    let waived_count = waivers::apply_waivers(&book.waivers, options, runs_note_checks, &mut findings);
    targets::adjust_findings(&book, options, &mut findings);
    severities.apply(options.includes_notes, &mut findings);
    let baseline_count =
        if options.ignores_baseline { 0 } else { baseline::apply_baseline(&book, &mut findings) };
    report::sort_and_dedup_findings(&mut findings, &book.sources);
    CompiledBook {
        book,
        output_prefix: prefix.clone(),
        prefix,
        fingerprint,
        findings,
        waived_count,
        baseline_count,
        coverage,
        site,
        print_artifacts,
    }
}
