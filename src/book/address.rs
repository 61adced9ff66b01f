//! Classifies the destination of a link or an image.

use ecow::{EcoString, eco_format};
use percent_encoding::percent_decode_str;

/// A parsed, unresolved link destination.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ParsedAddress {
    /// An external URL whose scheme is safe to publish.
    Web(EcoString),
    /// A URL with this scheme, which executes code or accesses the local file system.
    Unsafe(String),
    /// A URL with an application-specific scheme, such as `obsidian:`. It is ignored and not reported.
    Foreign,
    /// A file or an anchor of the book, percent-decoded. Either may be empty.
    Local { path: String, anchor: String },
}

impl ParsedAddress {
    pub(crate) fn parse(source: &str) -> Self {
        // Browsers skip control characters, so `java\tscript:` is a script.
        let address: String = source.trim().chars().filter(|c| !c.is_control()).collect();
        let is_scheme = |word: &&str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-".contains(c))
        };
        let scheme =
            address.split_once(':').map(|(scheme, _)| scheme.trim()).filter(is_scheme).map(str::to_lowercase);
        match scheme.as_deref() {
            Some("http" | "https" | "mailto" | "tel" | "ftp") => Self::Web(address.into()),
            Some(scheme @ ("javascript" | "vbscript" | "data" | "file" | "blob")) => {
                Self::Unsafe(scheme.into())
            }
            Some(scheme) if scheme.len() > 1 => Self::Foreign,
            _ if address.starts_with("//") => Self::Web(eco_format!("https:{address}")),
            _ if address.starts_with("www.") => Self::Web(eco_format!("https://{address}")),
            _ => {
                // Jekyll's `{{site.baseurl}}/rules` is a path from the root.
                let address = address.rsplit("}}").next().unwrap_or(&address);
                // Docsify writes an anchor as `?id=`.
                let path_and_anchor = address.split_once("?id=").or_else(|| address.split_once('#'));
                let (path, anchor) = path_and_anchor.unwrap_or((address, ""));
                let percent_decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
                Self::Local {
                    path: percent_decode(path.split('?').next().unwrap_or(path)).replace('\\', "/"),
                    anchor: percent_decode(anchor),
                }
            }
        }
    }
}
