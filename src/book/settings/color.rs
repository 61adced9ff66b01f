//! The `color` key.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Settings;
use crate::data::{BAD_DATA, Spanned};
use crate::finding::Finding;
use crate::image::{CmykConverter, OutputProfile};
use crate::source::{SourceDirectory, Sources};

/// The limit of print-on-demand presses, in percent.
const DEFAULT_INK_LIMIT: u16 = 240;

/// How colours are written to the PDFs of the book, its cover, its cards and its handouts.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ColorSettings {
    /// `rgb`, or `cmyk` for PDF/X-1a:2001. The default is `cmyk` if `profile` is set or the printer requires it.
    pub space: Option<ColorSpace>,
    /// The path of the shop's CMYK output profile (`.icc`), in the book's directory. The default is a SWOP profile.
    pub profile: Option<Spanned<String>>,
    /// Whether to flatten transparency in RGB too. CMYK is always flattened. The default is the printer's.
    pub flatten: Option<bool>,
    /// The maximum total of the four inks, from `100%` to `400%`. The default is `240%`.
    pub ink_limit: Option<InkLimit>,
    #[serde(skip)]
    output_profile: Option<Arc<OutputProfile>>,
}

/// A total ink coverage, such as `300%`.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct InkLimit(u16);

impl TryFrom<String> for InkLimit {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let percent =
            text.trim_end_matches(['%', ' ']).parse().ok().filter(|percent| (100..=400).contains(percent));
        percent.map(Self).ok_or_else(|| format!("expected an ink limit from 100% to 400%, found `{text}`"))
    }
}

impl ColorSettings {
    /// Reads and validates the file that `profile` names.
    pub fn load_profile(
        &mut self,
        directory: &SourceDirectory,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) {
        let Some(Spanned { value: path, span }) = &self.profile else { return };
        let bytes = directory
            .read_bytes(path)
            .map_err(|error| Finding::from_read_error(path, &error, *span, sources));
        let profile = bytes.and_then(|bytes| {
            OutputProfile::parse(bytes.into()).map_err(|reason| {
                BAD_DATA.create_finding(*span, format!("cannot use `{path}` as `color.profile`: {reason}"))
            })
        });
        self.output_profile = profile.map(Arc::new).map_err(|finding| findings.push(finding)).ok();
    }

    /// Returns the converter for the book's profile, or else the bundled one, and its ink limit.
    pub fn create_converter(&self) -> CmykConverter {
        CmykConverter {
            profile: self.output_profile.as_ref().unwrap_or_else(|| OutputProfile::get_bundled()).clone(),
            ink_limit: self.ink_limit.map_or(DEFAULT_INK_LIMIT, |InkLimit(percent)| percent),
        }
    }
}

/// The colour space of a PDF.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorSpace {
    /// sRGB, in a tagged PDF with links and form fields.
    Rgb,
    /// CMYK, in a PDF/X-1a:2001 file.
    Cmyk,
}

impl ColorSettings {
    /// Whether the author asked for neither CMYK nor flattening.
    pub fn is_plain_rgb(&self) -> bool {
        self.space != Some(ColorSpace::Cmyk) && self.profile.is_none() && self.flatten != Some(true)
    }
}

impl Settings {
    /// Returns the colour space of the PDFs.
    pub fn get_color_space(&self) -> ColorSpace {
        let needs_pdf_x = self.get_book_printer().is_some_and(|printer| printer.needs_pdf_x);
        let default_space =
            if needs_pdf_x || self.color.profile.is_some() { ColorSpace::Cmyk } else { ColorSpace::Rgb };
        self.color.space.unwrap_or(default_space)
    }

    /// Whether the PDFs must have no transparency.
    pub fn is_flattened(&self) -> bool {
        let forbids_transparency =
            self.get_book_printer().is_some_and(|printer| printer.forbids_transparency);
        self.get_color_space() == ColorSpace::Cmyk || self.color.flatten.unwrap_or(forbids_transparency)
    }
}
