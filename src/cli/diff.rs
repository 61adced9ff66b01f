//! `rulesmith diff`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::stdio::{self, to_single_line};
use super::{CommandStatus, ReportFormat, terminal, write};
use crate::book::settings::TargetSelection;
use crate::diff::{self, BookChanges, Change, ChangeKind, DiffSegment, EditKind, UncomparedFile, Version};
use crate::html;
use crate::pipeline::{self, BuildOptions, Compilation, Error, Producer};
use crate::resolve::Book;
use crate::source::SourceDirectory;

/// List the changes between two versions, and the cards to reprint
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  rulesmith diff v0.1 .\n  rulesmith diff HEAD my-game --out changes\n  rulesmith diff old-copy my-game"
)]
pub(super) struct Diff {
    /// The old version: a directory, a git revision, or REVISION:PATH
    old: String,
    /// The new version, in the same forms
    new: String,
    /// Compare this target of book.yaml, with the audiences that it includes
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Write a change sheet for players to this directory, with the cards and handouts that changed
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Diff {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        let (old_version, new_version) = Version::open_pair(&self.old, &self.new)?;
        let (old, new) = (&old_version.shelf, &new_version.shelf);
        new.clone().select_target(self.target.as_deref())?;
        let target = self.target.clone().into();
        let is_single_book = old.books.len() == 1 && new.books.len() == 1;
        let (mut book_changes, mut compiled, mut ignored_files) = (Vec::new(), Vec::new(), Vec::new());
        for (name, directory) in &new.books {
            let old_directory = old.books.iter().find(|(old_name, _)| is_single_book || old_name == name);
            let old_directory =
                old_directory.map_or_else(|| directory.without_files(), |(_, directory)| directory.clone());
            let load_versions = |target: &TargetSelection| {
                let load_book = |directory: &SourceDirectory| {
                    pipeline::load_book(name, directory.clone(), target, &mut Vec::new())
                };
                rayon::join(|| load_book(&old_directory), || load_book(directory))
            };
            let (old_book, book, changes) = terminal::run_with_spinner("Comparing", || {
                let (old_book, book) = load_versions(&target);
                let changes = BookChanges::compare_books(&old_book, &book);
                (old_book, book, changes)
            });
            ignored_files.extend(old_version.list_ignored_files(&old_book, &book));
            ignored_files.extend(new_version.list_ignored_files(&book, &old_book));
            if self.out.is_some() {
                require_settings(&old_book, &self.old)?;
                require_settings(&book, &self.new)?;
                let is_partial = self.target.is_some() || book.settings.selected_audiences.excludes_any();
                let complete_versions = is_partial.then(|| load_versions(&TargetSelection::Complete));
                let prefix = new.format_prefix(name);
                compiled.push(diff::compile_change_sheet(
                    &old_book,
                    book,
                    complete_versions.as_ref(),
                    &changes,
                    prefix,
                ));
            } else {
                rayon::spawn(move || drop(book));
            }
            // Deallocating a large book is slow, so do it on a background thread.
            rayon::spawn(move || drop(old_book));
            book_changes.push(changes);
        }
        let is_removed =
            |name: &&String| !is_single_book && new.books.iter().all(|(new_name, _)| new_name != *name);
        let removed: Vec<_> = old.books.iter().map(|(name, _)| name).filter(is_removed).collect();
        let uncompared =
            [old_version.list_uncompared_files(), new_version.list_uncompared_files(), ignored_files]
                .concat();
        match self.format {
            ReportFormat::Human => {
                let removed = removed.iter().map(|name| format_line(&format!("{name}: removed.")));
                let mut text =
                    book_changes.iter().map(format_changes).chain(removed).collect::<Vec<_>>().join("\n");
                text += &format_uncompared_files(&uncompared);
                stdio::print_text(&text)?;
            }
            ReportFormat::Json => stdio::print_json(
                &json!({ "books": book_changes, "removed_books": removed, "not_compared": uncompared }),
            )?,
        }

        let Some(output_directory) = &self.out else { return Ok(CommandStatus::Success) };
        let books: Vec<_> = compiled.iter().map(|compiled| &compiled.book).collect();
        let compilation = Compilation {
            artifacts: if new.is_shelf { html::render_shelf(&books) } else { Vec::new() },
            books: compiled,
        };
        terminal::print_diagnostic(&terminal::render_reports(compilation.iter_reports()));
        if compilation.has_errors() {
            terminal::print_diagnostic("These errors would lose content in print, so nothing was written.\n");
            return Ok(CommandStatus::Findings);
        }
        terminal::print_diagnostic(&write::write_outputs(
            &compilation,
            &BuildOptions::default(),
            Producer::Diff,
            output_directory,
        )?);
        Ok(CommandStatus::Success)
    }
}

/// Without `book.yaml`, the change sheet would publish the chapters that it excludes.
fn require_settings(book: &Book, version_name: &str) -> Result<(), Error> {
    diff::has_readable_settings(book).then_some(()).ok_or_else(|| {
        Error::InvalidRequest(format!(
            "the book.yaml of {} in `{version_name}` has errors, so what it publishes is unknown; no change sheet was written",
            book.name
        ))
    })
}

fn format_line(text: &str) -> String {
    to_single_line(text) + "\n"
}

fn format_section(title: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format_line(&format!("  {line}"))).collect();
    if lines.is_empty() { String::new() } else { format!("\n{}{body}", format_line(title)) }
}

fn format_uncompared_files(files: &[UncomparedFile]) -> String {
    let format_file = |file: &UncomparedFile| format!("{} in {}: {}", file.path, file.revision, file.reason);
    format_section("Not compared", &files.iter().map(format_file).collect::<Vec<_>>())
}

fn format_changes(changes: &BookChanges) -> String {
    let title = match &changes.versions {
        [Some(old), Some(new)] if old != new => format!("{}, {old} -> {new}", changes.title),
        _ => changes.title.clone(),
    };
    let mut text = format_line(&(title + if changes.is_empty() { ": no changes." } else { "" }));
    text.extend(changes.caveats.iter().map(|caveat| format_line(caveat)));
    let mut append_section = |title: &str, lines: Vec<String>| text += &format_section(title, &lines);
    append_section("Rules", changes.rules.iter().map(format_change).collect());
    for entries in changes.entries.chunk_by(|a, b| a.collection == b.collection) {
        let lines = entries.iter().map(|entry| {
            let fields = entry.fields.iter().filter(|_| entry.change != ChangeKind::Added).map(format_change);
            let parts: Vec<_> = format_change_kind(entry.change, entry.old_name.as_deref())
                .into_iter()
                .chain(fields)
                .collect();
            format!("{}: {}", entry.name, parts.join("; "))
        });
        append_section(&entries[0].collection, lines.collect());
    }
    let effects = changes.effects.iter().flat_map(|effect| {
        let owner_prefix = if effect.of.is_empty() { String::new() } else { format!("{}'s ", effect.of) };
        effect.values.iter().map(move |value| format!("{owner_prefix}{}", format_change(value)))
    });
    append_section("What follows", effects.collect());
    let prose = changes.prose.iter().flat_map(|section_change| {
        let heading_path = if section_change.chapter == section_change.heading {
            section_change.heading.clone()
        } else {
            format!("{} > {}", section_change.chapter, section_change.heading)
        };
        let heading_line = format_change_kind(section_change.change, section_change.old_heading.as_deref())
            .map_or(heading_path.clone(), |kind_label| format!("{heading_path}: {kind_label}"));
        std::iter::once(heading_line)
            .chain(section_change.passages.iter().map(|passage| format!("  {}", format_word_diff(passage))))
    });
    append_section("Text", prose.collect());
    let cards = changes.reprint.iter().map(|card| {
        let copies = card.copies.map(|copies| format!(" {copies}")).unwrap_or_default();
        let kind_label = format_change_kind(card.change, None)
            .map(|kind_label| format!(": {kind_label}{copies}"))
            .unwrap_or_default();
        format!("{}/{}{kind_label}", card.deck, card.card)
    });
    append_section("To reprint", cards.collect());
    text
}

fn format_change_kind(change: ChangeKind, old_name: Option<&str>) -> Option<String> {
    match change {
        ChangeKind::Added => Some("added".into()),
        ChangeKind::Removed => Some("removed".into()),
        ChangeKind::Renamed => old_name.map(|old| format!("renamed from {old}")),
        ChangeKind::Changed => None,
    }
}

fn format_change(change: &Change) -> String {
    let description = match (change.compute_word_diff(), &change.old, &change.new) {
        (Some(word_diff), ..) => format_word_diff(&word_diff),
        (_, Some(old), Some(new)) => format!("{old} -> {new}"),
        (_, Some(old), None) => format!("{old} (removed)"),
        (_, None, new) => format!("{} (added)", new.as_deref().unwrap_or_default()),
    };
    format!("{} {description}", change.name).trim_start().into()
}

/// Formats `segments` in the notation of `git diff --word-diff`.
fn format_word_diff(segments: &[DiffSegment]) -> String {
    let format_segment = |segment: &DiffSegment| match segment.edit {
        EditKind::Same => segment.text.as_str().to_owned(),
        EditKind::Removed => format!("[-{}-]", segment.text.as_str()),
        EditKind::Added => format!("{{+{}+}}", segment.text.as_str()),
    };
    segments.iter().map(format_segment).collect::<Vec<_>>().join(" ")
}
