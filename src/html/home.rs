//! Renders the home page of a book or a shelf.

use serde::Serialize;
use tera::Context;

use super::navigation_tree::ROOT;
use super::page::BookContext;
use super::site::{HOME_PATH, SiteRenderer, TemplateLink};
use super::site_path::SitePath;
use super::{palette, theme_files};
use crate::artifact::Artifact;
use crate::document::{BlockKind, to_plain_text};
use crate::finding::Finding;
use crate::resolve::Book;
use crate::resolve::templates::Templates;
use crate::source::Span;

pub(super) const SHELF_TEMPLATE: &str = "site/shelf.html";

/// The maximum number of top-level parts and chapters on the home page. `MAX_OVERVIEW_CHILDREN` limits the links
/// under each.
const MAX_OVERVIEW_ITEMS: usize = 60;
const MAX_OVERVIEW_CHILDREN: usize = 8;

#[derive(Serialize)]
struct OverviewItem<'a> {
    link: TemplateLink<'a>,
    inside: Vec<TemplateLink<'a>>,
}

impl SiteRenderer<'_> {
    pub(super) fn render_home_page(&self) -> Artifact {
        let site_path = SitePath::new(HOME_PATH);
        let mut anchor = "";
        let mut page = self.create_empty_page(&site_path, &self.book.title);
        page.next = self.get_chapter_link(&site_path, 0);
        if let Some(index) = self.home_chapter {
            let mut blocks = &self.book.chapters[index].blocks[..];
            if let [first_block, rest @ ..] = blocks
                && let BlockKind::Heading(heading) = &first_block.kind
                && to_plain_text(&heading.content) == self.book.title
            {
                (anchor, blocks) = (&heading.anchor, rest);
            }
            page = self.build_chapter_page(index, blocks);
        }
        let mut context = Context::new();
        context.insert("anchor", anchor);
        context.insert("overview", &self.build_overview(&site_path));
        context.insert("downloads", &self.downloads);
        self.render_page("site/home.html", &site_path, page, context)
    }

    fn build_overview<'s>(&'s self, source_page: &SitePath) -> Vec<OverviewItem<'s>> {
        let nodes = &self.navigation.nodes;
        let top_level_nodes = nodes[ROOT]
            .children
            .iter()
            .filter(|&&node| self.home_chapter.is_none() || nodes[node].chapter != self.home_chapter);
        let items = top_level_nodes.take(MAX_OVERVIEW_ITEMS).map(|&node| {
            let mut child_links = match (nodes[node].chapter, &nodes[node].children[..]) {
                (Some(chapter), []) => self.collect_section_links(source_page, chapter),
                (_, children) => {
                    children.iter().map(|&child| self.get_node_link(source_page, child)).collect()
                }
            };
            if child_links.len() > MAX_OVERVIEW_CHILDREN + 1 {
                child_links.truncate(MAX_OVERVIEW_CHILDREN + 1);
                child_links[MAX_OVERVIEW_CHILDREN].title = format!("{} …", &self.labels["more"]).into();
            }
            OverviewItem { link: self.get_node_link(source_page, node), inside: child_links }
        });
        let mut items: Vec<_> = items.collect();
        items.extend(self.galleries.iter().map(|gallery| {
            let create_link = |title: &'s str, anchor| TemplateLink {
                title: title.into(),
                url: source_page.get_relative_url(&gallery.address, anchor),
            };
            let cards = gallery.cards.iter().take(MAX_OVERVIEW_CHILDREN).filter(|_| gallery.cards.len() > 1);
            OverviewItem {
                link: create_link(&gallery.title, ""),
                inside: cards.map(|card| create_link(&card.name, &card.slug)).collect(),
            }
        }));
        if nodes[ROOT].children.len() > MAX_OVERVIEW_ITEMS {
            let link = TemplateLink {
                title: self.labels["all_pages"].into(),
                url: self.get_contents_url(source_page, ROOT),
            };
            items.push(OverviewItem { link, inside: Vec::new() });
        }
        items
    }
}

#[derive(Serialize)]
struct ShelfBookContext<'a> {
    #[serde(flatten)]
    about: BookContext<'a>,
    url: String,
    colors: String,
}

/// Renders the page that lists `books`, using the first custom shelf template that renders, or else the built-in one.
pub fn render_shelf(books: &[&Book]) -> Vec<Artifact> {
    let customized_books =
        books.iter().filter(|book| load_templates(book).find_custom_path(SHELF_TEMPLATE).is_some());
    // Errors in a custom template are reported with its book's findings.
    let html = customized_books
        .filter_map(|theme_book| render_shelf_page(books, theme_book, &load_templates(theme_book)).ok())
        .next()
        .or_else(|| {
            let theme_book = books.first()?;
            render_shelf_page(books, theme_book, &load_templates(theme_book).without_custom_files()).ok()
        });
    html.map(|html| Artifact { path: HOME_PATH.into(), bytes: html.into_bytes().into() })
        .into_iter()
        .collect()
}

fn load_templates(book: &Book) -> Templates<'_> {
    Templates::new(&book.directory, &book.sources)
}

/// Renders the shelf template for `books`, with the styles, scripts and language of `theme_book`.
pub(super) fn render_shelf_page(
    books: &[&Book],
    theme_book: &Book,
    templates: &Templates,
) -> Result<String, Finding> {
    let get_directory_url = |book: &Book| SitePath::new(&book.name).url + "/";
    let book_contexts = books.iter().map(|book| {
        let mut book_context = BookContext::new(book);
        book_context.cover = theme_files::load_cover_artifact(book, &mut Vec::new())
            .map(|cover| get_directory_url(book) + &cover.path);
        ShelfBookContext {
            about: book_context,
            url: get_directory_url(book) + HOME_PATH,
            colors: palette::format_accent_properties(book.settings.theme.get_accent()),
        }
    });
    let mut context = Context::new();
    context.insert("books", &book_contexts.collect::<Vec<_>>());
    context.insert("root", &get_directory_url(theme_book));
    context.insert("language", &BookContext::new(theme_book).language);
    context.insert(
        "words",
        &theme_book.settings.site.resolve_words(theme_book.settings.load_locale(), &mut Vec::new()),
    );
    templates.get(SHELF_TEMPLATE, Span::DETACHED)?.render(&context)
}
