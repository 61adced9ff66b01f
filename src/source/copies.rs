//! Detects the duplicate files that file managers, sync clients and merge tools create.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

/// The extensions that are tested. Images are excluded, because an image is used only if the text references it.
const EXTENSIONS: [&str; 12] =
    ["md", "markdown", "mdx", "qmd", "yaml", "yml", "json", "csv", "tsv", "xlsx", "xlsm", "ods"];

/// The word for "copy" in the file managers of each language. Accents are composed or decomposed.
const COPY_WORD: &str = "(?:(?i-u:copy|kopie|copie|copia|kopia|kopija|kopio?|kopya)|[Cc](?:\u{f3}|o\u{301}|\u{f2}|o\u{300})pia\
    |m(?:\u{e1}|a\u{301})solata?|[Кк]оп[иі]я|コ(?:\u{30d4}|\u{30d2}\u{309a})ー|副本|複製|拷貝|복사본)";

/// The part of a file's stem that marks a copy.
static COPY_MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        &format!("^{COPY_WORD} (?:(?:of|von|van|de|di|af|av) )?"),
        &format!(r"(?: [-–—] | ?の| |的){COPY_WORD}(?: [0-9]+| ?\([0-9]+\))?$"),
        &format!(r" \((?:another |[0-9]+[a-z.]+ )?{COPY_WORD}(?: [0-9]+)?\)$"),
        r" ?\([0-9][0-9]?\)$|(?i-u:\.bak|\.orig)$",
        r" \([^(]*[Cc]onflicted [Cc]opy.*|\.sync-conflict-.*|_BACKUP_.*",
    ];
    Regex::new(&alternatives.join("|")).expect("the pattern is valid")
});

/// Returns the member of `paths` that the file at `path` is a copy of.
pub(super) fn find_original(
    path: &str,
    paths: &FxHashSet<String>,
    read_file: impl Fn(&str) -> Option<Vec<u8>>,
) -> Option<String> {
    let (directory, name) = path.split_at(path.rfind('/').map_or(0, |index| index + 1));
    let (stem, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().find(|candidate| extension.eq_ignore_ascii_case(candidate))?;
    let find_sibling = |stem: &str| paths.get(&format!("{directory}{stem}.{extension}")).cloned();
    // Every marker has one of these, and compiling `COPY_MARKER` takes about a millisecond.
    if stem.is_ascii() && !stem.contains([' ', '(', '.']) && !stem.contains("_BACKUP_") {
        return None;
    }
    if let Some(marker) = COPY_MARKER.find(stem) {
        return find_sibling(&[&stem[..marker.start()], &stem[marker.end()..]].concat());
    }
    // macOS and iCloud append a bare counter that starts at 2, which is ambiguous with an author's own numbering.
    let (base, counter) = stem.rsplit_once(' ')?;
    counter.parse::<u8>().ok().filter(|counter| *counter >= 2)?;
    let original = find_sibling(base)?;
    let has_double_suffix =
        base.ends_with(|c: char| c.is_ascii_digit()) && find_sibling(&format!("{base} 1")).is_none();
    let has_same_content = || {
        let (bytes, original_bytes) = (read_file(path)?, read_file(&original)?);
        let is_markdown = extension.starts_with(['m', 'M']);
        let heading = find_heading(&bytes).filter(|_| is_markdown);
        Some(bytes == original_bytes || heading.is_some() && heading == find_heading(&original_bytes))
    };
    (has_double_suffix || has_same_content() == Some(true)).then_some(original)
}

/// The first top-level heading of the Markdown in `bytes`.
fn find_heading(bytes: &[u8]) -> Option<&[u8]> {
    bytes.split(|byte| *byte == b'\n').find(|line| line.starts_with(b"# ")).map(<[u8]>::trim_ascii)
}
