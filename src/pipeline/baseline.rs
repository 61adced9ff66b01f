//! The baseline: the warnings and notes that a book has accepted for now, so that only new ones are reported.
//!
//! The file has a header line, then one finding a line: path, code, the text at its span and a checksum of its source
//! line, separated by tabs. No line numbers are stored, so an edit elsewhere in a file changes nothing.

use std::fs;
use std::io;

use rustc_hash::FxHashMap;

use super::{CompiledBook, Error, ReportLocation};
use crate::data::BAD_DATA;
use crate::finding::{Finding, Severity};
use crate::resolve::Book;
use crate::source::{ReadError, Span};

const HEADER: &str = "# Rulesmith baseline, version 1";

/// The number of characters of a finding's span that identify it.
const MAX_EXCERPT_LENGTH: usize = 60;

/// The path of the baseline, relative to the book's directory.
fn get_baseline_path(book: &Book) -> String {
    match book.directory.files() {
        [file] if book.directory.is_single_file() => format!("{file}.baseline"),
        _ => "findings.baseline".into(),
    }
}

/// Formats the line that records `finding`.
fn format_record(finding: &Finding, book: &Book) -> String {
    let location = ReportLocation::new(finding.span, "", &book.sources, "");
    let (excerpt, line) = location.source.as_ref().map_or(("", ""), |(file, span)| {
        let line = &file.text[file.get_line_start(location.line)..file.get_line_start(location.line + 1)];
        (file.text.get(span.range()).and_then(|text| text.lines().next()).unwrap_or_default(), line)
    });
    let excerpt = if excerpt.trim().is_empty() { &finding.message } else { excerpt };
    let words: Vec<_> = excerpt.split_whitespace().take(MAX_EXCERPT_LENGTH).collect();
    let excerpt: String = words.join(" ").chars().take(MAX_EXCERPT_LENGTH).collect();
    let mut checksum = flate2::Crc::new();
    checksum.update(line.trim().as_bytes());
    format!("{}\t{}\t{excerpt}\t{:08x}", location.file, finding.code.name, checksum.sum())
}

fn strip_checksum(record: &str) -> &str {
    record.rsplit_once('\t').map_or(record, |(key, _)| key)
}

/// Removes the findings that the baseline of `book` records, one for each line, and returns their number.
pub(super) fn apply_baseline(book: &Book, findings: &mut Vec<Finding>) -> usize {
    let path = get_baseline_path(book);
    let file = match book.directory.read_text(&path, &book.sources) {
        Ok(file) => file,
        Err(ReadError::Missing) => return 0,
        Err(error) => {
            findings.push(Finding::from_read_error(&path, &error, Span::DETACHED, &book.sources));
            return 0;
        }
    };
    let mut lines = file.text.lines().map(str::trim).filter(|line| !line.is_empty());
    let header = lines.next();
    let records: Vec<_> = lines.collect();
    let invalid_line = header
        .filter(|header| *header != HEADER)
        .or_else(|| records.iter().copied().find(|record| record.split('\t').count() != 4));
    if let Some(line) = invalid_line {
        let start = line.as_ptr().addr() - file.text.as_ptr().addr();
        let finding = BAD_DATA
            .create_finding(Span::new(file.id, start..start + line.len()), "invalid line in the baseline");
        findings.push(finding.with_help("`rulesmith check --update-baseline` writes the file again"));
        return 0;
    }

    let (mut exact_counts, mut key_counts) =
        (FxHashMap::<_, usize>::default(), FxHashMap::<_, usize>::default());
    for record in records {
        *exact_counts.entry(record).or_default() += 1;
        *key_counts.entry(strip_checksum(record)).or_default() += 1;
    }
    let take = |counts: &mut FxHashMap<&str, usize>, key: &str| {
        counts.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    let finding_records: Vec<_> =
        findings.iter().map(|finding| is_recordable(finding).then(|| format_record(finding, book))).collect();
    // Unchanged lines are matched first, so that of two equal findings the one on the new line is reported.
    let exact_flags: Vec<_> = finding_records
        .iter()
        .map(|record| {
            record.as_ref().is_some_and(|record| {
                take(&mut exact_counts, record) && take(&mut key_counts, strip_checksum(record))
            })
        })
        .collect();
    let mut is_recorded = finding_records.iter().zip(exact_flags).map(|(record, is_exact)| {
        is_exact || record.as_ref().is_some_and(|record| take(&mut key_counts, strip_checksum(record)))
    });
    let finding_count = findings.len();
    findings.retain(|_| is_recorded.next() != Some(true));
    finding_count - findings.len()
}

/// An error means that the output is wrong, so the baseline hides one only if the book raised it from a warning or a
/// note.
fn is_recordable(finding: &Finding) -> bool {
    finding.code.severity != Severity::Error
}

/// Records the warnings and notes of `compiled` as its baseline, and removes them from it. Deletes the file if there
/// are none.
pub fn update_baseline(compiled: &mut CompiledBook) -> Result<(), Error> {
    let book = &compiled.book;
    let recorded = compiled.findings.extract_if(.., |finding| is_recordable(finding));
    let mut records: Vec<_> = recorded.map(|finding| format_record(&finding, book) + "\n").collect();
    records.sort();
    compiled.baseline_count = records.len();
    let path = book.directory.root().join(get_baseline_path(book));
    // Removing first keeps the write from following a symbolic link.
    let removal = fs::remove_file(&path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) });
    removal
        .and_then(|()| {
            if records.is_empty() {
                Ok(())
            } else {
                fs::write(&path, format!("{HEADER}\n{}", records.concat()))
            }
        })
        .map_err(Error::wrap_io("write", &path))
}
