//! `check --fix`: applies the fixes that are certain, and keeps every other byte.

use std::io::{self, Write};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Compilation, CompiledBook, Error, ReportLocation};
use crate::source::{SourceFile, Span};

/// The characters that may be syntax in YAML, JSON or CSV.
const DATA_SYNTAX: [char; 6] = ['"', '\'', '\\', ':', '#', ','];

/// One fix that was applied.
#[derive(Debug, Serialize)]
pub struct Fix {
    /// The location of the replaced text.
    #[serde(flatten)]
    pub location: ReportLocation<'static>,
    /// The text before the fix.
    pub old: String,
    /// The text after the fix.
    pub new: String,
}

/// The result of [`apply_fixes`].
#[derive(Debug, Default)]
pub struct FixReport {
    /// The fixes that were applied.
    pub fixes: Vec<Fix>,
    /// One error for each file that could not be replaced.
    pub failures: Vec<Error>,
}

/// Applies the replacement of each finding that has one. Each file is replaced atomically, and a
/// failure affects no other file.
pub fn apply_fixes(compilation: &Compilation) -> FixReport {
    let mut report = FixReport::default();
    for compiled in &compilation.books {
        for edits in collect_edits(compiled).chunk_by(|(first, _), (second, _)| first.file == second.file) {
            let Some(file) = compiled.book.sources.get_file(edits[0].0) else { continue };
            let Ok(path) = compiled.book.directory.resolve_path(&file.path) else {
                continue;
            };
            let (mut text, mut copied_offset) = (String::with_capacity(file.text.len()), 0);
            for (span, new) in edits {
                text.extend([&file.text[copied_offset..span.start as usize], new]);
                copied_offset = span.end as usize;
            }
            text.push_str(&file.text[copied_offset..]);
            if let Err(error) =
                replace_file(&path, &encode_text(&file.text, &file), &encode_text(&text, &file))
            {
                report
                    .failures
                    .push(Error::wrap_io("fix", format!("{}{}", compiled.prefix, file.path))(error));
                continue;
            }
            report.fixes.extend(edits.iter().map(|&(span, new)| Fix {
                location: ReportLocation::new(span, "", &compiled.book.sources, &compiled.prefix),
                old: file.text[span.range()].into(),
                new: new.into(),
            }));
        }
    }
    report
}

/// The safe replacements, sorted by span. Overlapping ones, as from a claim that is rendered twice with different
/// values, are ambiguous and are skipped.
fn collect_edits(compiled: &CompiledBook) -> Vec<(Span, &str)> {
    let edits = compiled.findings.iter().filter_map(|finding| {
        let new = finding.details.replacement.as_deref()?;
        // The text of a sheet is generated, and is not the content of its file.
        let file = compiled.book.sources.get_file(finding.span).filter(|file| file.sheet.is_none())?;
        let is_safe = match &finding.details.replaced_text {
            Some(old) => is_safe_text_replacement(&file, finding.span, old, new),
            None => is_safe_claim_replacement(&file, finding.span, new),
        };
        is_safe.then_some((finding.span, new))
    });
    let mut edits: Vec<_> = edits.collect();
    edits.sort_unstable();
    edits.dedup();
    let mut groups: Vec<(Span, Option<&str>)> = Vec::new();
    for (span, new) in edits {
        match groups.last_mut() {
            Some((previous, text))
                if previous.file == span.file
                    && (span.start < previous.end || span.start == previous.start) =>
            {
                (*previous, *text) = (previous.union(span), None);
            }
            _ => groups.push((span, Some(new))),
        }
    }
    groups.into_iter().filter_map(|(span, new)| Some((span, new?))).collect()
}

/// Whether `file` has `old` at `span`, and `new` cannot change the structure of a data file.
fn is_safe_text_replacement(file: &SourceFile, span: Span, old: &str, new: &str) -> bool {
    let is_syntax = |c: char| DATA_SYNTAX.contains(&c) || matches!(c, ';' | '\t' | '\n');
    file.text.get(span.range()) == Some(old)
        && !(is_data_file(file) && (old.contains(is_syntax) || new.contains(is_syntax)))
}

fn is_data_file(file: &SourceFile) -> bool {
    crate::data::DataFormat::from_path(&file.path).is_some()
}

/// Whether `span` is inside a claim's link text, and `new` contains no character that would be parsed as syntax
/// there.
fn is_safe_claim_replacement(file: &SourceFile, span: Span, new: &str) -> bool {
    let (Some(before), Some(rest)) =
        (file.text.get(..span.start as usize), file.text.get(span.start as usize..))
    else {
        return false;
    };
    let has_opening_bracket =
        before.rfind(['[', ']']).is_some_and(|offset| before[offset..].starts_with('['));
    let has_closing_bracket = rest
        .find(['[', ']'])
        .is_some_and(|offset| offset >= span.range().len() && rest[offset..].starts_with("]("));
    has_opening_bracket
        && has_closing_bracket
        && !new.contains(['[', ']', '|', '\n'])
        && !(is_data_file(file) && new.contains(DATA_SYNTAX))
}

/// Encodes `text` with the encoding and byte order mark of `original_file`.
fn encode_text(text: &str, original_file: &SourceFile) -> Vec<u8> {
    let iter_code_units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
    match original_file.byte_order_mark {
        Some(encoding) if encoding == UTF_16LE => iter_code_units().flat_map(u16::to_le_bytes).collect(),
        Some(encoding) if encoding == UTF_16BE => iter_code_units().flat_map(u16::to_be_bytes).collect(),
        Some(_) => ["\u{FEFF}", text].concat().into(),
        None => text.into(),
    }
}

fn replace_file(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut temporary_file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    temporary_file.write_all(new)?;
    temporary_file.as_file().set_permissions(permissions)?;
    temporary_file.as_file().sync_all()?;
    if std::fs::read(path)? != old {
        return Err(io::Error::other("the file was modified during the check"));
    }
    temporary_file.persist(path)?;
    Ok(())
}
