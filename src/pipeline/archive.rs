//! Packs a site as `site.zip`, and checks it against the limits of itch.io.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::PrintArtifacts;
use crate::artifact::Artifact;
use crate::finding::{Code, Finding, Severity, UNREADABLE_FILE};
use crate::source::Span;

const MAX_FILE_COUNT: usize = 1000;
const MAX_TOTAL_MEGABYTES: usize = 500;

/// The extensions of formats that are already compressed.
const COMPRESSED_EXTENSIONS: [&str; 7] = [".pdf", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".woff2"];

/// A site exceeds a limit of itch.io.
pub(super) static SITE_LIMIT: Code = Code {
    name: "site-limit",
    severity: Severity::Warning,
    explanation: "The `site.zip` of a release has more than 1,000 files or 500 MB, so itch.io refuses it as an HTML \
        project. The archive is still written.\n\n\
        Merge short chapters, use fewer or smaller images, or give the site a target with `outputs: [html]`, which \
        leaves the PDFs out of it. For another host, write `findings: { site-limit: off }` in `book.yaml`.",
};

/// Returns the archive of `site` and of the PDFs that it offers for download. The same files give the same bytes.
pub(super) fn create_site_archive(
    site: &[Artifact],
    print_artifacts: &PrintArtifacts,
    findings: &mut Vec<Finding>,
) -> Option<Artifact> {
    let downloads =
        print_artifacts.book.iter().chain(&print_artifacts.cards).filter(|file| file.path.ends_with(".pdf"));
    let mut files: Vec<_> = downloads.chain(site).collect();
    files.sort_by_key(|file| &file.path);
    files.dedup_by_key(|file| file.path.clone());
    let megabytes = files.iter().map(|file| file.bytes.len()).sum::<usize>().div_ceil(1_000_000);
    for (actual, limit, unit) in
        [(files.len(), MAX_FILE_COUNT, "files"), (megabytes, MAX_TOTAL_MEGABYTES, "MB")]
    {
        if actual > limit {
            let message =
                format!("site.zip has {actual} {unit}, which exceeds itch.io's limit of {limit} {unit}");
            findings.push(SITE_LIMIT.create_finding(Span::DETACHED, message));
        }
    }
    let bytes = write_zip(&files).map_err(|error| {
        findings
            .push(UNREADABLE_FILE.create_finding(Span::DETACHED, format!("cannot create site.zip: {error}")))
    });
    Some(Artifact { path: "site.zip".into(), bytes: bytes.ok()?.into() })
}

fn write_zip(files: &[&Artifact]) -> zip::result::ZipResult<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let is_compressed = COMPRESSED_EXTENSIONS.iter().any(|extension| file.path.ends_with(extension));
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        // The constant has a fixed timestamp.
        writer.start_file(
            &file.path,
            SimpleFileOptions::DEFAULT.compression_method(method).unix_permissions(0o644),
        )?;
        writer.write_all(&file.bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}
