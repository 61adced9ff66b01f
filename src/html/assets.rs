//! Collects the site's assets: style sheets, scripts, fonts, images and linked files.
//!
//! Assets are bundled into few files, because itch.io accepts at most 1,000.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::home::{SHELF_TEMPLATE, render_shelf_page};
use super::site::SiteRenderer;
use super::site_path::SitePath;
use super::styles;
use super::theme_files::{
    ICON_PATH, SCRIPT_PATH, SERVICE_WORKER_PATH, STYLE_SHEET_PATH, ThemeFileRole, get_copy_path,
    list_files_with_role,
};
use crate::artifact::Artifact;
use crate::finding::{Finding, find_closest_name};
use crate::resolve::images::sanitize_copy;
use crate::resolve::templates::{Templates, UNUSED_TEMPLATE, is_entry_template};
use crate::source::Span;
use crate::typeset::EmbeddingPermissions;

impl SiteRenderer<'_> {
    pub(super) fn collect_assets(&self) -> Vec<Artifact> {
        let mut files = Vec::from_iter(self.cover.clone());
        let theme_context = self.build_theme_context(&mut files);
        let style_sheet = self.render_template("site/theme.css", theme_context.clone())
            + &self.concatenate_files(ThemeFileRole::Style, self.generate_style_rules(&mut files));
        let labels_json = serde_json::to_string(&self.labels).unwrap_or_default();
        let script = format!(
            "\"use strict\";\nconst words = {labels_json};\n{}",
            self.concatenate_files(ThemeFileRole::Script, String::new())
        );
        let generated_files = [
            (STYLE_SHEET_PATH, style_sheet),
            (SCRIPT_PATH, script),
            (ICON_PATH, self.render_template("site/icon.svg", theme_context)),
        ];

        files.extend(generated_files.map(|(path, text)| create_artifact(path, text.into_bytes())));
        for name in list_files_with_role(&self.templates, ThemeFileRole::Copy) {
            let bytes = self.ok_or_report(self.templates.read_bytes(name)).and_then(|bytes| match bytes {
                Cow::Owned(custom_bytes) => self
                    .sanitize_file(&self.get_template_path(name), custom_bytes, Span::DETACHED)
                    .map(Cow::Owned),
                built_in => Some(built_in),
            });
            files.extend(bytes.map(|bytes| create_artifact(&get_copy_path(name), bytes)));
        }
        for (address, image) in
            self.image_files.iter().flat_map(|files| [&files.full_size].into_iter().chain(&files.half_size))
        {
            files.push(create_artifact(&address.path, image.bytes.to_vec()));
        }
        for (path, (address, span)) in &self.linked_files {
            let bytes =
                self.read_source_file(path, *span).and_then(|bytes| self.sanitize_file(path, bytes, *span));
            files.extend(bytes.map(|bytes| create_artifact(&address.path, bytes)));
        }
        files
    }

    fn sanitize_file(&self, path: &str, bytes: Vec<u8>, span: Span) -> Option<Vec<u8>> {
        if let Ok(font) = skrifa::FontRef::from_index(&bytes, 0) {
            let span = span.or(self.book.sources.add_file(path, "").span());
            self.ok_or_report(EmbeddingPermissions::from_font(&font).require_embedding(path, span))?;
        }
        let mut findings = Vec::new();
        let bytes = sanitize_copy(path, bytes, span, &self.book.links, &mut findings);
        findings.into_iter().for_each(|finding| self.report_finding(finding));
        bytes
    }

    /// Sanitizes the images in `text`, which comes from the template `name`. Returns an empty string on failure.
    pub(super) fn sanitize_template_text(&self, name: &str, text: String) -> String {
        let bytes = self.sanitize_file(&self.get_template_path(name), text.into_bytes(), Span::DETACHED);
        String::from_utf8_lossy_owned(bytes.unwrap_or_default())
    }

    fn get_template_path(&self, name: &str) -> String {
        self.templates.find_custom_path(name).map_or_else(|| format!("templates/{name}"), String::from)
    }

    /// Reads `path` from the book's directory. Reports a failure at `span`, where the path is referenced.
    pub(super) fn read_source_file(&self, path: &str, span: Span) -> Option<Vec<u8>> {
        let bytes = self.book.directory.read_bytes(path);
        let bytes = bytes.map_err(|error| Finding::from_read_error(path, &error, span, &self.book.sources));
        self.ok_or_report(bytes)
    }

    /// Concatenates all style sheets or all scripts, as selected by `role`. `generated` goes after the built-in
    /// files and before the book's additional ones.
    fn concatenate_files(&self, role: ThemeFileRole, mut generated: String) -> String {
        let is_style = role == ThemeFileRole::Style;
        let mut text = String::new();
        for name in list_files_with_role(&self.templates, role) {
            if Templates::get_built_in(name).is_none() {
                text.push_str(&std::mem::take(&mut generated));
            }
            let custom_file = self.templates.find_custom_path(name).and_then(|path| {
                let read_result = self.book.directory.read_text(path, &self.book.sources);
                self.ok_or_report(read_result.map_err(|error| {
                    Finding::from_read_error(path, &error, Span::DETACHED, &self.book.sources)
                }))
            });
            let custom_file = custom_file
                .filter(|file| !is_style || self.ok_or_report(styles::check_style_sheet(file)).is_some());
            text.push('\n');
            match custom_file {
                Some(file) => text.push_str(&self.sanitize_template_text(name, file.text.to_string())),
                None => {
                    text.push_str(&String::from_utf8_lossy(Templates::get_built_in(name).unwrap_or_default()))
                }
            }
        }
        text + &generated
    }

    /// Builds the service worker, with a manifest that lists `files`.
    pub(super) fn build_service_worker(&self, files: &[Artifact]) -> Artifact {
        let mut hasher = FxHasher::default();
        files.iter().for_each(|file| file.bytes.hash(&mut hasher));
        let urls: Vec<_> = files.iter().map(|file| SitePath::new(&file.path).url).collect();
        let manifest = serde_json::json!({ "version": format!("{:x}", hasher.finish()), "files": urls });
        let worker_script =
            self.ok_or_report(self.templates.read_bytes("site/offline.js")).unwrap_or_default();
        create_artifact(
            SERVICE_WORKER_PATH,
            [format!("const saved = {manifest};\n\n").as_bytes(), &worker_script].concat(),
        )
    }

    /// Reports errors in custom templates that rendering the book's pages does not detect.
    pub(super) fn check_custom_templates(&self) {
        if self.templates.find_custom_path(SHELF_TEMPLATE).is_some() {
            self.ok_or_report(render_shelf_page(&[self.book], self.book, &self.templates));
        }
        let built_in_names: Vec<_> = self
            .built_in_templates
            .list_names("site/")
            .into_iter()
            .filter(|name| name.ends_with(".html"))
            .collect();
        for name in self
            .templates
            .list_names("")
            .into_iter()
            .filter(|name| !name.ends_with("components.html") && !is_entry_template(name))
        {
            let Some(path) = self.templates.find_custom_path(name) else { continue };
            let get_stem = |name: &str| name.trim_start_matches("site/").trim_end_matches(".html").to_owned();
            let suggestion =
                find_closest_name(&get_stem(name), built_in_names.iter().map(|name| get_stem(name)));
            if let Some(suggestion) = suggestion
                .filter(|_| name.ends_with(".html") && !built_in_names.contains(&&*name.to_lowercase()))
            {
                let span = self.book.sources.add_file(path, "").span();
                let finding = UNUSED_TEMPLATE.create_finding(span, format!("unknown site template `{name}`"));
                self.report_finding(
                    finding.with_help(format!("did you mean `templates/site/{suggestion}.html`?")),
                );
            }
        }
    }
}

fn create_artifact(path: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Artifact {
    Artifact { path: path.into(), bytes: bytes.into() }
}
