//! Renders a page's content into its layout template.

use serde::Serialize;
use tera::{Context, Value};

use super::escape::push_escaped;
use super::site::{SiteRenderer, TemplateLink};
use super::site_path::SitePath;
use crate::artifact::Artifact;
use crate::resolve::Book;
use crate::source::Span;

/// The `page` template variable. Its links are relative to the page.
#[derive(Serialize)]
pub(super) struct PageContext<'a> {
    pub(super) title: &'a str,
    /// Relative to the site root.
    pub(super) url: &'a str,
    pub(super) content: SafeHtml,
    pub(super) outline: SafeHtml,
    pub(super) navigation: SafeHtml,
    pub(super) definitions: SafeHtml,
    pub(super) trail: Vec<TemplateLink<'a>>,
    pub(super) previous: Option<TemplateLink<'a>>,
    pub(super) next: Option<TemplateLink<'a>>,
}

/// HTML that templates output without escaping.
#[derive(Default)]
pub(super) struct SafeHtml(pub(super) String);

impl Serialize for SafeHtml {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::safe_string(&self.0).serialize(serializer)
    }
}

/// The `book` template variable. Its URLs are relative to the site root.
#[derive(Serialize)]
pub(super) struct BookContext<'a> {
    title: &'a str,
    subtitle: Option<&'a str>,
    authors: &'a [String],
    version: Option<&'a str>,
    pub(super) language: String,
    direction: &'static str,
    draft: bool,
    pub(super) cover: Option<String>,
    /// Links to the pages that are not chapters.
    links: Vec<TemplateLink<'a>>,
}

impl<'a> BookContext<'a> {
    pub(super) fn new(book: &'a Book) -> Self {
        let settings = &book.settings;
        Self {
            title: &book.title,
            subtitle: settings.subtitle.as_deref(),
            authors: &settings.authors,
            version: settings.version.as_deref(),
            language: settings.language_id().to_string(),
            direction: if settings.load_locale().is_right_to_left() { "rtl" } else { "ltr" },
            draft: book.is_draft,
            cover: None,
            links: Vec::new(),
        }
    }
}

impl SiteRenderer<'_> {
    pub(super) fn build_shared_context(&self) -> Context {
        let mut book_context = BookContext::new(self.book);
        book_context.cover = self.cover.as_ref().map(|cover| cover.path.clone());
        let (labels, galleries) = (&self.labels, self.galleries.iter());
        let links = [
            (self.book.chapters.len() > 1).then_some((&labels["all_pages"], &*self.contents_path.url)),
            self.topic_index.pages.first().map(|first_page| (&labels["index"], &*first_page.url)),
            (!self.downloads.is_empty()).then_some((&labels["downloads"], "index.html#site:downloads")),
        ];
        let links = galleries
            .map(|gallery| (&*gallery.title, &*gallery.address.url))
            .chain(links.into_iter().flatten());
        book_context.links =
            links.map(|(title, url)| TemplateLink { title: title.into(), url: url.into() }).collect();
        let mut context = Context::new();
        context.insert("book", &book_context);
        context.insert("words", &self.labels);
        context
    }

    /// Creates the context of a non-chapter page, with empty content.
    pub(super) fn create_empty_page<'a>(&self, site_path: &'a SitePath, title: &'a str) -> PageContext<'a> {
        PageContext {
            title,
            url: &site_path.url,
            content: SafeHtml::default(),
            outline: SafeHtml::default(),
            navigation: self.render_sidebar(site_path, None),
            definitions: SafeHtml::default(),
            trail: Vec::new(),
            previous: None,
            next: None,
        }
    }

    /// Renders `page` with `template_name`. `context` contains the variables other than `book`, `words`, `page` and
    /// `root`.
    pub(super) fn render_page(
        &self,
        template_name: &str,
        site_path: &SitePath,
        page: PageContext,
        mut context: Context,
    ) -> Artifact {
        context.insert("page", &page);
        drop(page);
        context.insert("root", &site_path.get_root_prefix());
        let mut html = self.render_template(template_name, context);
        if self.book.is_draft && !html.contains("class=\"draft\"") {
            html.push_str("<strong class=\"draft\" style=\"position:fixed;top:0;right:0\">");
            push_escaped(&mut html, &self.labels["draft"]);
            html.push_str("</strong>\n");
        }
        Artifact { path: site_path.path.clone(), bytes: html.into_bytes().into() }
    }

    pub(super) fn render_template(&self, template_name: &str, mut context: Context) -> String {
        context.extend(self.shared_context.clone());
        let rendered = [&self.templates, &self.built_in_templates].into_iter().find_map(|templates| {
            self.ok_or_report(
                templates.get(template_name, Span::DETACHED).and_then(|template| template.render(&context)),
            )
        });
        let rendered = rendered.unwrap_or_default();
        // A built-in template can include a custom template, which can embed an image.
        let may_have_metadata = self.templates.find_custom_path(template_name).is_some()
            && template_name.ends_with(".svg")
            || rendered.contains("data:image/") && self.templates.has_custom_site_files();
        if may_have_metadata { self.sanitize_template_text(template_name, rendered) } else { rendered }
    }
}
