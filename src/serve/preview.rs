//! The preview's shared state: the files of the last successful build, and the latest findings.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use crate::book::settings::{TargetList, TargetSelection};
use crate::finding::Severity;
use crate::pipeline::{Compilation, Error, Output, Report};

/// The maximum number of findings sent to the browser, errors first. The terminal shows all of them.
const MAX_DISPLAYED_FINDINGS: usize = 100;
/// A long-poll request receives a response after this timeout even if the state is unchanged.
const LONG_POLL_TIMEOUT: Duration = Duration::from_secs(25);
/// The query that selects the book without a target. It is not a valid target name.
const BASE_QUERY: &str = "-";

#[derive(Clone, Copy)]
pub(super) enum PreviewStage {
    Site,
    Print,
}

#[derive(Default)]
pub(super) struct Preview {
    state: Mutex<PreviewState>,
    changed: Condvar,
    /// Randomly seeded per process, so that an open page detects a server restart.
    hasher: RandomState,
}

#[derive(Default)]
struct PreviewState {
    /// Incremented on every state change that browsers must be notified of.
    event_count: u64,
    /// Incremented on every site compilation.
    revision: u64,
    site: PublishedOutput,
    print: PublishedOutput,
    /// The last revision for which a print build has finished, successfully or not.
    print_revision: u64,
    /// A hash of the styles, scripts and images. While it is unchanged, a page can be replaced without reloading
    /// them.
    assets_hash: u64,
    /// The choices of the target menu, each with its `query`, its `label` and whether it is `selected`.
    target_choices: Vec<Value>,
}

#[derive(Default)]
struct PublishedOutput {
    files: FxHashMap<String, Arc<[u8]>>,
    /// The revision that produced `files`.
    revision: u64,
    has_succeeded: bool,
    findings: Vec<Value>,
}

impl PublishedOutput {
    /// Stores `files`, unless `compilation` has errors and a successful build is already stored. Returns whether they
    /// were stored.
    fn update_files(
        &mut self,
        revision: u64,
        compilation: &Compilation,
        files: FxHashMap<String, Arc<[u8]>>,
    ) -> bool {
        let is_success = !compilation.has_errors();
        let should_replace = is_success || !self.has_succeeded;
        if should_replace {
            (self.files, self.revision, self.has_succeeded) = (files, revision, is_success);
        }
        should_replace
    }
}

impl Preview {
    fn lock_state(&self) -> MutexGuard<'_, PreviewState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn notify_change(&self, mut state: MutexGuard<PreviewState>) {
        state.event_count += 1;
        self.changed.notify_all();
    }

    fn wait_while(
        &self,
        timeout: Duration,
        condition: impl FnMut(&mut PreviewState) -> bool,
    ) -> MutexGuard<'_, PreviewState> {
        self.changed
            .wait_timeout_while(self.lock_state(), timeout, condition)
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    pub(super) fn has_successful_build(&self, stage: PreviewStage) -> bool {
        match stage {
            PreviewStage::Site => self.lock_state().site.has_succeeded,
            PreviewStage::Print => self.lock_state().print.has_succeeded,
        }
    }

    /// Makes the next builds replace the files even if they have errors, because those files are of another target.
    pub(super) fn discard_successful_builds(&self) {
        let mut state = self.lock_state();
        (state.site.has_succeeded, state.print.has_succeeded) = (false, false);
    }

    /// Sets the choices of the target menu. It is empty if no book in `lists` declares a target or an audience.
    pub(super) fn publish_targets(&self, lists: &[TargetList], selected_target: &TargetSelection) {
        let has_audiences = lists.iter().any(|list| list.audience_count > 0);
        let is_named = matches!(selected_target, TargetSelection::Named(_));
        let targets = lists.iter().filter(|list| list.is_declared || is_named).flat_map(|list| &list.targets);
        let names: indexmap::IndexSet<_> = targets.map(|target| target.name.as_str()).collect();
        let create_choice = |query: &str, label: &str| {
            let is_selected = match (parse_target_query(query), selected_target) {
                (TargetSelection::Named(name), TargetSelection::Named(other)) => {
                    crate::data::normalize_name(&name) == crate::data::normalize_name(other)
                }
                (target, other) => target == *other,
            };
            json!({ "query": query, "label": label, "selected": is_selected })
        };
        let mut choices =
            vec![create_choice("", if has_audiences { "Every audience, labelled" } else { "No target" })];
        choices.extend(has_audiences.then(|| create_choice(BASE_QUERY, "Public content only")));
        choices.extend(names.iter().map(|name| create_choice(name, name)));
        self.lock_state().target_choices = if choices.len() > 1 { choices } else { Vec::new() };
    }

    pub(super) fn publish_error(&self, error: &Error) {
        let mut state = self.lock_state();
        state.site.findings = vec![json!({ "severity": "error", "message": error.to_string() })];
        self.notify_change(state);
    }

    /// Publishes the site files and findings of `compilation`, and returns the new revision.
    pub(super) fn publish_site(&self, compilation: &Compilation) -> u64 {
        let files = collect_files(compilation, |output| output == Output::Html);
        let is_page_content =
            |path: &str| [".html", "search.js", "offline.js"].iter().any(|suffix| path.ends_with(suffix));
        let asset_hashes =
            files.iter().filter(|(path, _)| !is_page_content(path)).map(|file| self.hasher.hash_one(file));
        let assets_hash = asset_hashes.fold(0, u64::wrapping_add);
        let findings = compilation.iter_reports().map(|report| serialize_report(&report)).collect();

        let mut state = self.lock_state();
        state.revision += 1;
        let revision = state.revision;
        if state.site.update_files(revision, compilation, files) {
            state.assets_hash = assets_hash;
        }
        state.site.findings = findings;
        // Print findings remain until the next print build, except duplicates of site findings.
        let PreviewState { site, print, .. } = &mut *state;
        let site_findings: FxHashSet<_> = site.findings.iter().collect();
        print.findings.retain(|finding| !site_findings.contains(finding));
        self.notify_change(state);
        revision
    }

    /// Publishes the print outputs for `revision`, and returns the findings that the site build did not report.
    pub(super) fn publish_print_outputs<'a>(
        &self,
        revision: u64,
        compilation: &'a Compilation,
    ) -> Vec<Report<'a>> {
        let files = collect_files(compilation, |output| output != Output::Html);
        let serialized_reports: Vec<_> =
            compilation.iter_reports().map(|report| (serialize_report(&report), report)).collect();
        let mut state = self.lock_state();
        state.print.update_files(revision, compilation, files);
        state.print_revision = revision;
        let mut reports = Vec::new();
        if revision == state.revision {
            let site_findings: FxHashSet<_> = state.site.findings.iter().collect();
            let new_reports =
                serialized_reports.into_iter().filter(|(finding, _)| !site_findings.contains(finding));
            (state.print.findings, reports) = new_reports.unzip();
        }
        self.notify_change(state);
        reports
    }

    /// Returns the site file at `path`, with the revision and assets hash that a page uses to detect that it is
    /// stale.
    pub(super) fn get_site_file(&self, path: &str) -> (Option<Arc<[u8]>>, String, String) {
        let state = self.lock_state();
        (state.site.files.get(path).cloned(), state.site.revision.to_string(), state.assets_hash.to_string())
    }

    /// Returns the print output at `path`, after waiting for the print build of the current revision.
    pub(super) fn wait_for_print_file(&self, path: &str) -> Option<Arc<[u8]>> {
        let revision = self.lock_state().revision;
        self.wait_while(4 * LONG_POLL_TIMEOUT, |state| state.print_revision < revision)
            .print
            .files
            .get(path)
            .cloned()
    }

    /// Waits until the state token differs from `client_token` or `LONG_POLL_TIMEOUT` elapses, and returns the state
    /// as JSON.
    pub(super) fn poll_status(&self, client_token: &str) -> String {
        let compute_token = |state: &PreviewState| self.hasher.hash_one(state.event_count).to_string();
        let state = self.wait_while(LONG_POLL_TIMEOUT, |state| compute_token(state) == client_token);
        let findings = state.site.findings.iter().chain(&state.print.findings);
        let [errors, warnings, notes] =
            [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
                findings.clone().filter(|finding| finding["severity"] == severity.name()).collect::<Vec<_>>()
            });
        let status = json!({
            "token": compute_token(&state),
            "save": state.site.revision.to_string(),
            "assets": state.assets_hash.to_string(),
            "outdated": state.site.revision < state.revision,
            "targets": state.target_choices,
            "errors": errors.len(),
            "warnings": warnings.len(),
            "notes": notes.len(),
            "findings": errors.iter().chain(&warnings).chain(&notes).take(MAX_DISPLAYED_FINDINGS).collect::<Vec<_>>(),
        });
        status.to_string()
    }
}

/// Returns the target that the decoded `query` of a menu choice selects.
pub(super) fn parse_target_query(query: &str) -> TargetSelection {
    match query {
        "" => TargetSelection::Preview,
        BASE_QUERY => TargetSelection::Base,
        name => TargetSelection::Named(name.into()),
    }
}

fn collect_files(
    compilation: &Compilation,
    output_filter: fn(Output) -> bool,
) -> FxHashMap<String, Arc<[u8]>> {
    compilation
        .iter_files()
        .filter(|(output, ..)| output_filter(*output))
        .map(|(_, path, bytes)| (path, bytes.into()))
        .collect()
}

/// Serializes `report` as in `check --format json`, plus an `excerpt` with the text before, in and after its span on
/// its line.
fn serialize_report(report: &Report) -> Value {
    const CONTEXT_BYTES: usize = 120;
    let mut finding = json!(report);
    if let Some((file, span)) = &report.location.source {
        let text = &file.text;
        let line = file.find_line_range(span.start as usize);
        let clamp_to_line = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
        let start = clamp_to_line(span.start as usize);
        let end = clamp_to_line((span.end as usize).min(start + 2 * CONTEXT_BYTES)).max(start);
        let boundaries = [
            clamp_to_line(start.saturating_sub(CONTEXT_BYTES)),
            start,
            end,
            clamp_to_line(end + CONTEXT_BYTES),
        ];
        finding["excerpt"] = boundaries
            .windows(2)
            .map(|bounds| text[bounds[0]..bounds[1]].trim_end_matches(['\r', '\n']))
            .collect();
    }
    finding
}
