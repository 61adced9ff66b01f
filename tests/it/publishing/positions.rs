//! The positions in a book at which a marker word can be planted.

/// What the publishing rule requires of a marker.
#[derive(Debug, Clone, Copy)]
pub(super) enum Visibility {
    /// In the site and in a PDF.
    Shown,
    /// In both, or on a line that has a finding.
    ShownOrReported,
    /// In no output.
    Hidden,
    /// In the outputs of a target that includes `gm`, and in no other.
    Restricted,
}

impl Visibility {
    pub(super) const PLACEHOLDERS: [(&str, Self); 4] = [
        ("@shown", Self::Shown),
        ("@reported", Self::ShownOrReported),
        ("@hidden", Self::Hidden),
        ("@gm", Self::Restricted),
    ];
}

/// The positions of `positions.txt`, whose first section describes their format.
pub(super) fn list_positions() -> Vec<&'static str> {
    split_positions(include_str!("positions.txt"))
}

/// The positions of `audience_positions.txt`.
pub(super) fn list_audience_positions() -> Vec<&'static str> {
    split_positions(include_str!("audience_positions.txt"))
}

fn split_positions(text: &str) -> Vec<&str> {
    text.split("\n====\n").skip(1).map(str::trim_end).collect()
}
