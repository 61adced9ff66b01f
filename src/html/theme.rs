//! Applies the colors and fonts of the book's `theme` to the site.

use serde::Serialize;
use skrifa::attribute::Style;
use skrifa::{FontRef, MetadataProvider, Tag};
use tera::Context;

use super::palette;
use super::site::SiteRenderer;
use super::site_path::SitePath;
use crate::artifact::Artifact;
use crate::book::settings::ThemeFonts;
use crate::data::Spanned;
use crate::style::{list_family_files, select_text_color};
use crate::typeset::{EmbeddingPermissions, find_italic_variation};

/// The `@font-face` descriptors of one font file.
#[derive(Clone, Serialize)]
struct FontFaceRule {
    family: String,
    url: String,
    style: &'static str,
    weight: String,
    /// The tag and the coordinate of the font's italic or slant axis, if it has one.
    variation: Option<[String; 2]>,
}

impl SiteRenderer<'_> {
    /// Builds the template context for `theme.css` and `icon.svg`, and appends the book's font files to `files`.
    pub(super) fn build_theme_context(&self, files: &mut Vec<Artifact>) -> Context {
        let theme = &self.book.settings.theme;
        let ThemeFonts { body, heading, sans, code, fallback } = &theme.fonts;
        let mut context = Context::new();
        let mut faces = Vec::new();
        let roles =
            [("body", body), ("heading", heading), ("sans", sans), ("code", code), ("fallback", fallback)];
        for (role, fonts) in roles {
            context.insert(role, &self.collect_families(role, fonts, &mut faces, files));
        }
        let custom_families: Vec<_> = (theme.get_style_sheet().custom_fonts.iter().enumerate())
            .map(|(index, fonts)| self.collect_families(&format!("style{index}"), fonts, &mut faces, files))
            .collect();
        context.insert("custom", &custom_families);
        context.insert("faces", &faces);
        context.insert("accent", &theme.get_accent().to_string());
        context.insert("on_accent", &select_text_color(theme.get_accent()).to_string());
        context.insert("colors", &palette::format_accent_properties(theme.get_accent()));
        context.insert("tint", &theme.tint.map(|tint| palette::compute_light_tint(tint).to_string()));
        context.insert(
            "dark_tint",
            &theme.tint.and_then(palette::compute_dark_tint).map(|tint| tint.to_string()),
        );
        context
    }

    /// Returns the CSS family names of `fonts`. Appends the rules and the files of those that the site must serve.
    fn collect_families(
        &self,
        role: &str,
        fonts: &[Spanned<String>],
        faces: &mut Vec<FontFaceRule>,
        files: &mut Vec<Artifact>,
    ) -> Vec<String> {
        let mut families = Vec::new();
        for font in fonts {
            if !ThemeFonts::is_file(font) {
                let family = font.replace(|c: char| !c.is_alphanumeric() && !" -_.".contains(c), "");
                let is_single_font =
                    list_family_files(&family).filter(|(name, _)| ThemeFonts::is_file(name)).count() == 1;
                for (name, bytes) in list_family_files(&family) {
                    let path = format!("rulesmith/fonts/{name}");
                    if files.iter().any(|file| file.path == path) {
                        continue;
                    }
                    for face in ThemeFonts::is_file(name)
                        .then(|| create_face_rules(&family, &path, name, bytes))
                        .into_iter()
                        .flatten()
                    {
                        // As in print, a display font serves every weight, and is not thickened.
                        faces.push(if is_single_font {
                            FontFaceRule { weight: "100 900".into(), ..face }
                        } else {
                            face
                        });
                    }
                    files.push(Artifact { path, bytes: bytes.into() });
                }
                families.push(family);
                continue;
            }
            let Some(bytes) = self.read_source_file(font, font.span) else { continue };
            // WOFF files do not parse here. They are intended for web publishing, and browsers ignore their `fsType`.
            let permissions =
                FontRef::from_index(&bytes, 0).ok().as_ref().map(EmbeddingPermissions::from_font);
            let permission =
                permissions.map_or(Ok(()), |embedding| embedding.require_embedding(font, font.span));
            if self.ok_or_report(permission).is_none() {
                continue;
            }
            // Fallback fonts cover different characters, so each gets its own family to avoid overriding another of
            // the same weight.
            let family = format!("book-{role}-{}", if role == "fallback" { families.len() } else { 0 });
            let extension = font.rsplit('.').next().unwrap_or_default().to_lowercase();
            let existing_path = files.iter().find(|file| file.bytes == bytes).map(|file| file.path.clone());
            let path = existing_path
                .clone()
                .unwrap_or(format!("rulesmith/fonts/book-{}.{extension}", faces.len() + 1));
            faces.extend(create_face_rules(&family, &path, font, &bytes));
            families.push(family);
            files.extend(existing_path.is_none().then(|| Artifact { path, bytes: bytes.into() }));
        }
        families.dedup();
        families
    }
}

/// Returns the `@font-face` rules for the font file `name`, which is served at `path`.
fn create_face_rules(family: &str, path: &str, name: &str, bytes: &[u8]) -> Vec<FontFaceRule> {
    let (style, weight) = detect_style_and_weight(name, bytes);
    let face =
        FontFaceRule { family: family.into(), url: SitePath::new(path).url, style, weight, variation: None };
    let Some((axis, value)) = FontRef::from_index(bytes, 0).ok().as_ref().and_then(find_italic_variation)
    else {
        return vec![face];
    };
    let create_rule = |(style, value): (_, f32)| FontFaceRule {
        style,
        variation: Some([axis.to_string(), value.to_string()]),
        ..face.clone()
    };
    [("normal", 0.0), ("italic", value)].map(create_rule).into()
}

/// Returns the CSS style and weight from the font's `bytes`, or from `name` if the font is compressed.
fn detect_style_and_weight(name: &str, bytes: &[u8]) -> (&'static str, String) {
    let name = name.to_lowercase();
    let (is_slanted, weight) = match FontRef::from_index(bytes, 0) {
        Ok(font) => {
            let range = font.axes().get_by_tag(Tag::new(b"wght"));
            let range = range.map(|axis| format!("{} {}", axis.min_value(), axis.max_value()));
            let attributes = font.attributes();
            (attributes.style != Style::Normal, range.unwrap_or(attributes.weight.value().to_string()))
        }
        Err(_) => (name.contains("italic"), if name.contains("bold") { "700" } else { "400" }.into()),
    };
    (if is_slanted { "italic" } else { "normal" }, weight)
}
