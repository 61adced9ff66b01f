//! Platform-independent handling of file names.

use icu_normalizer::ComposingNormalizerBorrowed;

/// Normalizes `path` to lower case, `/` separators and NFC, so that references resolve identically on every platform.
pub fn normalize_path(path: &str) -> String {
    let path =
        ComposingNormalizerBorrowed::new_nfc().normalize(path.trim()).replace('\\', "/").to_lowercase();
    path.trim_start_matches("./").to_owned()
}

/// Whether `name` is a reserved device name on Windows, with any extension. `Con` is a likely name for a heading or a
/// card.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    )
}
