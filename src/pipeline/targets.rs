//! Compiles several targets of a book in parallel, and merges their findings.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BuildOptions, Compilation, CompiledBook, Shelf, baseline, compile_target, report};
use crate::book::settings::{TargetList, TargetSelection, TargetSummary};
use crate::data::normalize_name;
use crate::finding::{BROKEN_LINK, Finding, UNKNOWN_NAME, UNUSED_WAIVER};
use crate::formula::BAD_FORMULA;
use crate::resolve::templates::UNUSED_TEMPLATE;
use crate::resolve::{Book, EMPTY_DECK};
use crate::source::{FileId, SourceDirectory, Sources, Span};

/// Computes the findings of every book of `shelf`: with its own settings, in each declared target, and with the
/// audiences that no target includes.
pub fn check_all_targets(shelf: &Shelf, options: &BuildOptions) -> Compilation {
    let check_book = |(name, directory): &(String, SourceDirectory)| {
        let list = TargetList::load(directory);
        let targets: Vec<_> =
            list.targets.iter().filter(|target| list.is_declared && !target.is_empty).collect();
        let mut jobs = vec![(TargetSelection::Base, true)];
        jobs.extend(plan_targets(&targets, true));
        if list.audience_count > 0
            && targets.iter().all(|target| target.included_audiences.len() < list.audience_count)
        {
            jobs.push((TargetSelection::Complete, true));
        }
        compile_jobs(shelf, name, directory, &jobs, options).into_iter().next()
    };
    Compilation { books: shelf.books.par_iter().filter_map(check_book).collect(), artifacts: Vec::new() }
}

/// Builds every target of every book of `shelf`. The first target of a book has the findings of all of them.
pub fn compile_all_targets(shelf: &Shelf, options: &BuildOptions) -> Compilation {
    let compile_targets = |(name, directory): &(String, SourceDirectory)| {
        let list = TargetList::load(directory);
        let jobs = plan_targets(&list.targets.iter().collect::<Vec<_>>(), false);
        let mut books = compile_jobs(shelf, name, directory, &jobs, options);
        for (compiled, target) in books.iter_mut().zip(&list.targets) {
            compiled.output_prefix = format!("{}{}/", compiled.prefix, target.name);
        }
        books
    };
    Compilation { books: shelf.books.par_iter().flat_map(compile_targets).collect(), artifacts: Vec::new() }
}

/// Returns each of `targets`, and whether it needs the prose and table checks: it does unless an earlier one has the
/// same text.
fn plan_targets(targets: &[&TargetSummary], is_base_checked: bool) -> Vec<(TargetSelection, bool)> {
    let mut checked_audiences = FxHashSet::from_iter(is_base_checked.then(Vec::new));
    let plan_target = |target: &&TargetSummary| {
        let runs_checks =
            target.changes_content || checked_audiences.insert(target.included_audiences.clone());
        (TargetSelection::Named(target.name.clone()), runs_checks)
    };
    targets.iter().map(plan_target).collect()
}

fn compile_jobs(
    shelf: &Shelf,
    name: &str,
    directory: &SourceDirectory,
    jobs: &[(TargetSelection, bool)],
    options: &BuildOptions,
) -> Vec<CompiledBook> {
    let compile_job = |(target, runs_checks): &(TargetSelection, bool)| {
        let options = BuildOptions {
            target: target.clone(),
            skips_checks: !runs_checks,
            is_one_of_all_targets: true,
            ignores_baseline: true,
            ..options.clone()
        };
        compile_target(name, directory, shelf.format_prefix(name), &options, options.to_available_downloads())
    };
    let mut books: Vec<_> = jobs.par_iter().map(compile_job).collect();
    if books.len() > 1 {
        merge_findings(&mut books, jobs);
    }
    if let Some(first) = books.first_mut().filter(|_| !options.ignores_baseline) {
        first.baseline_count = baseline::apply_baseline(&first.book, &mut first.findings);
        report::sort_and_dedup_findings(&mut first.findings, &first.book.sources);
    }
    books
}

/// Converts the spans of other targets to spans in `sources`.
struct SpanMapper<'a> {
    sources: &'a Sources,
    /// By path and sheet name.
    file_ids: FxHashMap<(String, Option<String>), FileId>,
}

impl<'a> SpanMapper<'a> {
    fn new(sources: &'a Sources) -> Self {
        let mut files = sources.list_files();
        // A path may also have an empty source, which only locates a finding.
        files.sort_by_key(|file| file.text.len());
        let keys =
            files.iter().map(|file| (file.path.clone(), file.sheet.as_ref().map(|sheet| sheet.name.clone())));
        Self { sources, file_ids: keys.zip(files.iter().map(|file| file.id)).collect() }
    }

    fn map_span(&mut self, span: Span, origin: &Sources) -> Span {
        let Some(file) = origin.get_file(span).filter(|_| !std::ptr::eq(origin, self.sources)) else {
            return span;
        };
        let key = (file.path.clone(), file.sheet.as_ref().map(|sheet| sheet.name.clone()));
        let add_file = || self.sources.add_file(&file.path, &file.text).id;
        let id = self.file_ids.entry(key).or_insert_with(add_file);
        if self
            .sources
            .get_file(Span { file: *id, ..span })
            .is_some_and(|known| known.text.len() < file.text.len())
        {
            *id = add_file();
        }
        Span { file: *id, ..span }
    }
}

/// Moves the findings of all `books` to the first, each once, with the targets that have it unless all do.
fn merge_findings(books: &mut [CompiledBook], jobs: &[(TargetSelection, bool)]) {
    let sources = books[0].book.sources.clone();
    let mut mapper = SpanMapper::new(&sources);
    let locate = |span: Span| (sources.get_file(span).map(|file| (file.path.clone(), span.start)), span.end);
    let mut merged = IndexMap::<_, (Finding, Vec<usize>)>::new();
    let mut waiver_holders = FxHashMap::<_, FxHashSet<usize>>::default();
    for (index, compiled) in books.iter_mut().enumerate() {
        let origin = &*compiled.book.sources;
        for waiver in &compiled.book.waivers {
            waiver_holders.entry(locate(mapper.map_span(waiver.span, origin))).or_default().insert(index);
        }
        for (span, _) in &mut compiled.coverage.unchecked {
            *span = mapper.map_span(*span, origin);
        }
        for mut finding in std::mem::take(&mut compiled.findings) {
            finding.span = mapper.map_span(finding.span, origin);
            for (span, _) in &mut finding.details.related {
                *span = mapper.map_span(*span, origin);
            }
            let key = (locate(finding.span), finding.code.name, finding.message.clone());
            merged.entry(key).or_insert_with(|| (finding, Vec::new())).1.push(index);
        }
    }
    let is_complete = |index: &usize| !books[*index].book.settings.selected_audiences.excludes_any();
    let mut findings = Vec::new();
    for (mut finding, indices) in merged.into_values() {
        // A waiver or a template is unused only if no target uses it.
        if *finding.code == UNUSED_WAIVER {
            let holder_count = waiver_holders.get(&locate(finding.span)).map_or(0, FxHashSet::len);
            findings.extend((indices.len() >= holder_count).then_some(finding));
            continue;
        }
        if *finding.code == UNUSED_TEMPLATE
            && (indices.len() < books.len() || !indices.iter().any(is_complete))
        {
            continue;
        }
        if !indices.iter().any(is_complete) && *finding.code == crate::resolve::STALE_CLAIM {
            // The claim may be right with the restricted data, so a fix could be undone by the next one.
            finding.details.replacement.take_if(|_| (0..books.len()).any(|index| is_complete(&index)));
        }
        if (0..jobs.len()).any(|index| jobs[index].1 && !indices.contains(&index))
            || !indices.iter().any(|&index| jobs[index].1)
        {
            let descriptions: Vec<_> =
                indices.iter().map(|&index| describe_selection(&jobs[index].0)).collect();
            finding.details.working.push(format!("found in {}", descriptions.join(", and in ")));
        }
        findings.push(finding);
    }
    report::sort_and_dedup_findings(&mut findings, &sources);
    // A target that skips the checks uses fewer waivers, and covers nothing.
    let waived_count = books.iter_mut().map(|compiled| std::mem::take(&mut compiled.waived_count)).max();
    let coverage =
        books.iter_mut().map(|compiled| std::mem::take(&mut compiled.coverage)).max_by_key(|coverage| {
            let counts = coverage.counts;
            counts.tables + counts.claims + counts.links + counts.unchecked_tables + counts.unchecked_numbers
        });
    let first = &mut books[0];
    (first.findings, first.waived_count, first.coverage) =
        (findings, waived_count.unwrap_or(0), coverage.unwrap_or_default());
}

fn describe_selection(selection: &TargetSelection) -> String {
    match selection {
        TargetSelection::Named(name) => format!("the target `{name}`"),
        TargetSelection::Base => "the book without a target".into(),
        TargetSelection::Complete | TargetSelection::Preview => "the book with every audience".into(),
    }
}

/// Removes the findings that only reflect what the target of `book` leaves out, and explains those about its
/// restricted data.
pub(super) fn adjust_findings(book: &Book, options: &BuildOptions, findings: &mut Vec<Finding>) {
    let excludes_content = book.settings.selected_audiences.excludes_any();
    if !excludes_content && book.settings.targets.is_empty() {
        return;
    }
    findings.retain_mut(|finding| {
        if [&UNUSED_WAIVER, &UNUSED_TEMPLATE].contains(&finding.code) {
            return options.is_one_of_all_targets;
        }
        let mut quoted_names = finding.message.split('`').skip(1).step_by(2);
        if [&UNKNOWN_NAME, &BROKEN_LINK, &BAD_FORMULA].contains(&finding.code)
            && let Some(name) = quoted_names.find(|name| book.rules.is_restricted_name(&normalize_name(name)))
        {
            finding.details.help = Some(format!(
                "`{name}` belongs to an audience that this edition leaves out; restrict the text that uses it too"
            ));
        }
        !(excludes_content && *finding.code == EMPTY_DECK)
    });
}
