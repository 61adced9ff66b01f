//! Combines a book's `theme` with the presets that it builds on.

use std::sync::Arc;

use super::{FontSize, Settings, Theme, ThemeFonts};
use crate::data::{self, BAD_DATA, DataFormat, Node, Spanned};
use crate::finding::{Finding, UNKNOWN_NAME};
use crate::locale::Locale;
use crate::source::{SourceDirectory, Sources};
use crate::style::{Element, LengthContext, Medium, STANDARD_PRESET, StyleSheet, list_presets, load_preset};

/// The directory of a book's own presets.
const PRESET_DIRECTORY: &str = "templates/presets/";

/// The longest chain of presets.
const MAX_PRESET_COUNT: usize = 8;

impl Settings {
    /// Loads the presets of `theme`, fills in the keys that it omits from them, and validates its styles.
    pub fn load_theme(
        &mut self,
        directory: &SourceDirectory,
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) {
        let theme = &mut self.theme;
        let (mut layers, mut loaded_paths) = (vec![theme.styles.clone()], Vec::new());
        let mut next_name = theme.preset.clone();
        while let Some(name) = next_name.take() {
            if layers.len() > MAX_PRESET_COUNT {
                let message =
                    format!("`preset: {}` exceeds the limit of {MAX_PRESET_COUNT} presets in a chain", *name);
                findings.push(BAD_DATA.create_finding(name.span, message));
            } else if let Some(preset) = read_preset(&name, &mut loaded_paths, directory, sources, findings) {
                next_name = preset.preset.clone();
                layers.push(preset.styles.clone());
                theme.inherit_from(preset);
            }
        }
        // The default styles are parsed on first use, which some commands never reach.
        if layers.iter().all(Node::is_null) {
            return;
        }
        let sheet = StyleSheet::new(layers.iter().rev(), findings);
        if let Some(size) = sheet.get_style(Element::Body, Medium::Print, false).font_size {
            let (em, paper) = (self.page.font_size.0, self.page.size);
            let viewport = [paper.width, paper.height];
            let context = LengthContext {
                em,
                parent_em: em,
                percent_basis: em,
                container_width: paper.width,
                viewport,
            };
            let span =
                layers.iter().find_map(|layer| layer.get("body")?.get("font_size")).map(|node| node.span);
            match FontSize::try_from(format!("{}pt", size.resolve(&context).0)) {
                Ok(size) => self.page.font_size = size,
                Err(message) => {
                    findings.push(BAD_DATA.create_finding(span.unwrap_or(layers[0].span), message))
                }
            }
        }
        theme.style_sheet = Arc::new(sheet).into();
    }
}

/// Reads the preset `name`: a file of the book that is not in `loaded_paths`, or else a built-in one. Returns `None`
/// for `standard`, which is always loaded.
fn read_preset(
    name: &Spanned<String>,
    loaded_paths: &mut Vec<String>,
    directory: &SourceDirectory,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<Theme> {
    let custom_presets = directory.files().iter().filter_map(|path| match DataFormat::from_path(path)? {
        (DataFormat::Yaml, stem) => Some((stem.strip_prefix(PRESET_DIRECTORY)?, path)),
        _ => None,
    });
    let path = match DataFormat::from_path(name) {
        Some(_) => Some(&name.value),
        None => {
            custom_presets.clone().find(|(stem, _)| stem.eq_ignore_ascii_case(name)).map(|(_, path)| path)
        }
    };
    let node = match path.filter(|path| !loaded_paths.contains(path)) {
        Some(path) => {
            loaded_paths.push(path.clone());
            data::load_data_file(directory, path, name.span, Locale::default(), sources, findings)?
        }
        None if name.eq_ignore_ascii_case(STANDARD_PRESET) => return None,
        None => load_preset(&name.to_lowercase()).or_else(|| {
            let names: Vec<_> = custom_presets
                .map(|(stem, _)| stem)
                .chain(list_presets().map(|name| -> &str { name }))
                .collect();
            findings.push(match path {
                Some(_) => {
                    BAD_DATA.create_finding(name.span, format!("the preset `{}` builds on itself", **name))
                }
                None => UNKNOWN_NAME
                    .create_finding(name.span, format!("unknown preset `{}`", **name))
                    .with_help(format!("expected one of: {}", names.join(", ")))
                    .with_suggestion(name, names),
            });
            None
        })?,
    };
    data::deserialize_node(&node, findings)
}

impl Theme {
    fn inherit_from(&mut self, preset: Self) {
        self.accent = self.accent.or(preset.accent);
        self.tint = self.tint.or(preset.tint);
        self.cover = self.cover.take().or(preset.cover);
        let (fonts, ThemeFonts { body, heading, sans, code, fallback }) = (&mut self.fonts, preset.fonts);
        let roles = [
            (&mut fonts.body, body),
            (&mut fonts.heading, heading),
            (&mut fonts.sans, sans),
            (&mut fonts.code, code),
        ];
        for (own_fonts, preset_fonts) in roles.into_iter().filter(|(own_fonts, _)| own_fonts.is_empty()) {
            *own_fonts = preset_fonts;
        }
        fonts.fallback.extend(fallback);
    }
}
