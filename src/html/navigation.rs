//! Renders the navigation tree: the sidebar, the breadcrumbs and the contents page.

use tera::Context;

use super::escape::{push_attribute, push_link};
use super::navigation_tree::{NavigationNode, ROOT};
use super::page::SafeHtml;
use super::site::{SiteRenderer, TemplateLink};
use super::site_path::SitePath;
use crate::artifact::Artifact;
use crate::document::{BlockKind, to_plain_text, visit_blocks};

/// The sidebar lists all children of an ancestor part if there are at most this many.
const MAX_FULL_LIST_LENGTH: usize = 40;
/// The number of siblings shown around the current node in a longer list, which bounds the page size.
const WINDOW_LENGTH: usize = 15;

impl<'a> SiteRenderer<'a> {
    /// Returns the link to the chapter of `node`, or to its anchor on the contents page if it has no chapter.
    pub(super) fn get_node_link(&self, source_page: &SitePath, node: usize) -> TemplateLink<'a> {
        let NavigationNode { title, chapter, .. } = self.navigation.nodes[node];
        match chapter {
            Some(chapter) => TemplateLink {
                title: title.into(),
                url: source_page.get_relative_url(&self.chapter_paths[chapter], ""),
            },
            None => TemplateLink { title: title.into(), url: self.get_contents_url(source_page, node) },
        }
    }

    /// Returns the URL of the full list of the children of `node`, relative to `source_page`.
    pub(super) fn get_contents_url(&self, source_page: &SitePath, node: usize) -> String {
        source_page.get_relative_url(
            &self.contents_path,
            &if node == ROOT { String::new() } else { format!("part:{node}") },
        )
    }

    /// Returns links to the ancestor parts of `chapter`.
    pub(super) fn build_breadcrumbs(&self, source_page: &SitePath, chapter: usize) -> Vec<TemplateLink<'a>> {
        let mut path = self.navigation.get_node_path(chapter);
        path.pop();
        path.into_iter().map(|node| self.get_node_link(source_page, node)).collect()
    }

    /// Renders the top level of the tree, expanded along the path to `current_chapter`.
    pub(super) fn render_sidebar(&self, source_page: &SitePath, current_chapter: Option<usize>) -> SafeHtml {
        let path = current_chapter.map(|chapter| self.navigation.get_node_path(chapter)).unwrap_or_default();
        let mut html = String::new();
        self.push_branch(&mut html, source_page, ROOT, &path);
        SafeHtml(html)
    }

    fn push_branch(&self, html: &mut String, source_page: &SitePath, parent: usize, path: &[usize]) {
        let children = &self.navigation.nodes[parent].children;
        if children.is_empty() {
            return;
        }
        let current_index = path.first().and_then(|node| children.binary_search(node).ok()).unwrap_or(0);
        let visible_count =
            if children.len() > MAX_FULL_LIST_LENGTH { WINDOW_LENGTH } else { children.len() };
        let start = current_index.saturating_sub(visible_count / 2).min(children.len() - visible_count);
        let push_overflow_link = |html: &mut String, hidden_count: usize| {
            if hidden_count > 0 {
                html.push_str("<li class=\"rest\">");
                push_link(
                    html,
                    &self.get_contents_url(source_page, parent),
                    "",
                    &format!("{} ({hidden_count}) …", &self.labels["more"]),
                );
                html.push_str("</li>");
            }
        };
        html.push_str("<ol>");
        push_overflow_link(html, start);
        for &node in &children[start..start + visible_count] {
            let is_expanded = path.first() == Some(&node);
            let is_collapsed = !is_expanded && !self.navigation.nodes[node].children.is_empty();
            html.push_str(if is_collapsed { "<li class=\"folded\">" } else { "<li>" });
            // A part without its own chapter links to its first descendant chapter, where it appears expanded.
            let first_chapter = self.navigation.nodes[node..].iter().find_map(|node| node.chapter);
            let url = source_page.get_relative_url(&self.chapter_paths[first_chapter.unwrap_or(0)], "");
            let current_attribute = if path == [node] { " aria-current=\"page\"" } else { "" };
            push_link(html, &url, current_attribute, self.navigation.nodes[node].title);
            if is_expanded {
                self.push_branch(html, source_page, node, &path[1..]);
            }
            html.push_str("</li>");
        }
        push_overflow_link(html, children.len() - start - visible_count);
        html.push_str("</ol>");
    }

    /// If `chapter` introduces a part, appends the list of that part's children to `html`.
    pub(super) fn push_child_list(&self, html: &mut String, source_page: &SitePath, chapter: usize) {
        let node = self.navigation.chapter_nodes[chapter];
        if !self.navigation.nodes[node].children.is_empty() {
            html.push_str("<nav class=\"within tree\"");
            push_attribute(html, "aria-label", &self.labels["within"]);
            html.push('>');
            self.push_tree(html, source_page, node, false);
            html.push_str("</nav>\n");
        }
    }

    /// Returns links to the top-level headings of `chapter`.
    pub(super) fn collect_section_links(
        &self,
        source_page: &SitePath,
        chapter: usize,
    ) -> Vec<TemplateLink<'a>> {
        let mut headings = Vec::new();
        visit_blocks(self.book.chapters[chapter].blocks.get(1..).unwrap_or_default(), &mut |block| {
            if let BlockKind::Heading(heading) = &block.kind {
                headings.push((heading, to_plain_text(&heading.content)));
            }
        });
        headings.retain(|(_, text)| !text.trim().is_empty());
        let mut levels: Vec<_> = headings.iter().map(|(heading, _)| heading.level).collect();
        levels.sort_unstable();
        // If the top level has only one heading, include the next level too.
        let max_level = levels.get(1).or(levels.first()).copied();
        let main_headings = headings.into_iter().filter(|(heading, _)| Some(heading.level) <= max_level);
        let target_page = &self.chapter_paths[chapter];
        main_headings
            .map(|(heading, text)| TemplateLink {
                title: text.into(),
                url: source_page.get_relative_url(target_page, &heading.anchor),
            })
            .collect()
    }

    /// Renders the page that lists every chapter, with their sections if there are at most `MAX_FULL_LIST_LENGTH`
    /// chapters.
    pub(super) fn render_contents_page(&self) -> Artifact {
        let mut page = self.create_empty_page(&self.contents_path, &self.labels["all_pages"]);
        self.push_tree(&mut page.content.0, &self.contents_path, ROOT, true);
        self.render_page("site/contents.html", &self.contents_path, page, Context::new())
    }

    fn push_tree(&self, html: &mut String, source_page: &SitePath, parent: usize, is_recursive: bool) {
        let nodes = &self.navigation.nodes;
        let has_subtree = |node: &usize| is_recursive && !nodes[*node].children.is_empty();
        let children = &nodes[parent].children;
        let includes_sections = is_recursive && self.chapter_paths.len() <= MAX_FULL_LIST_LENGTH;
        let uses_columns =
            !includes_sections && children.len() > WINDOW_LENGTH && !children.iter().any(has_subtree);
        html.push_str(if uses_columns { "<ol class=\"many\">" } else { "<ol>" });
        for node in children {
            html.push_str("<li");
            if has_subtree(node) {
                push_attribute(html, "id", &format!("part:{node}"));
            }
            html.push('>');
            let link = self.get_node_link(source_page, *node);
            push_link(html, &link.url, "", &link.title);
            if has_subtree(node) {
                self.push_tree(html, source_page, *node, is_recursive);
            } else if let Some(chapter) = nodes[*node].chapter.filter(|_| includes_sections) {
                let sections = self.collect_section_links(source_page, chapter);
                html.push_str(if sections.len() > WINDOW_LENGTH { "<ol class=\"many\">" } else { "<ol>" });
                for link in sections {
                    html.push_str("<li>");
                    push_link(html, &link.url, "", &link.title);
                    html.push_str("</li>");
                }
                html.push_str("</ol>");
            }
            html.push_str("</li>\n");
        }
        html.push_str("</ol>");
    }
}
