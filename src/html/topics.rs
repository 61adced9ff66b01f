//! Renders the inline definitions of entries and terms, and the index that lists their usages.

use rayon::prelude::*;
use serde::Serialize;
use tera::Context;

use super::escape::{push_attribute, push_escaped, push_link};
use super::page::SafeHtml;
use super::site::{SiteRenderer, TemplateLink};
use super::site_path::SitePath;
use super::topic_index::LetterGroup;
use super::writer::HtmlWriter;
use crate::artifact::Artifact;
use crate::document::TopicId;

#[derive(Serialize)]
struct TopicGroupContext<'a> {
    letter: &'a str,
    anchor: String,
    topics: Vec<TopicContext<'a>>,
}

#[derive(Serialize)]
struct TopicContext<'a> {
    name: &'a str,
    kind: &'a str,
    anchor: &'a str,
    url: Option<String>,
    summary: SafeHtml,
    uses: Vec<TemplateLink<'a>>,
}

impl SiteRenderer<'_> {
    /// Returns the URL of the definition of `topic`, or of its index entry if no chapter defines it.
    pub(super) fn get_topic_url(&self, source_page: &SitePath, topic: TopicId) -> String {
        match &self.book.topics[topic.0].location {
            Some(location) => self.get_location_url(source_page, location),
            None => self.get_index_url(source_page, topic),
        }
    }

    fn get_index_url(&self, source_page: &SitePath, topic: TopicId) -> String {
        let (page_index, anchor) = &self.topic_index.topic_anchors[topic.0];
        source_page.get_relative_url(&self.topic_index.pages[*page_index], anchor)
    }

    pub(super) fn render_topic_pages(&self) -> Vec<Artifact> {
        let format_anchor = |letter_index: usize| format!("letter:{letter_index}");
        let pages = self.topic_index.pages.par_iter().enumerate().map(|(page_index, site_path)| {
            let (mut letters, mut groups) = (Vec::new(), Vec::new());
            for (group_index, LetterGroup { name, page_index: group_page_index, topics }) in
                self.topic_index.letter_groups.iter().enumerate()
            {
                letters.push(TemplateLink {
                    title: name.into(),
                    url: site_path.get_relative_url(
                        &self.topic_index.pages[*group_page_index],
                        &format_anchor(group_index),
                    ),
                });
                if *group_page_index == page_index {
                    let topics =
                        topics.iter().map(|&topic| self.build_topic_context(site_path, topic)).collect();
                    groups.push(TopicGroupContext {
                        letter: name,
                        anchor: format_anchor(group_index),
                        topics,
                    });
                }
            }
            let mut context = Context::new();
            context.insert("letters", &letters);
            context.insert("groups", &groups);
            self.render_page(
                "site/topics.html",
                site_path,
                self.create_empty_page(site_path, &self.labels["index"]),
                context,
            )
        });
        pages.collect()
    }

    fn build_topic_context(&self, source_page: &SitePath, id: TopicId) -> TopicContext<'_> {
        let topic = &self.book.topics[id.0];
        let mut writer = HtmlWriter::new(self, source_page);
        writer.write_inline_content(&topic.summary);
        TopicContext {
            name: &topic.name,
            kind: &topic.kind,
            anchor: &self.topic_index.topic_anchors[id.0].1,
            url: topic.location.as_ref().map(|location| self.get_location_url(source_page, location)),
            summary: SafeHtml(writer.html),
            uses: topic
                .uses
                .iter()
                .map(|(location, title)| TemplateLink {
                    title: title.into(),
                    url: self.get_location_url(source_page, location),
                })
                .collect(),
        }
    }
}

impl HtmlWriter<'_> {
    /// Writes the `id` attribute for `anchor`, and queues the usage link of any topic defined there.
    pub(super) fn write_anchor(&mut self, anchor: &str) {
        push_attribute(&mut self.html, "id", anchor);
        let topic = self
            .chapter_index
            .and_then(|chapter| self.site.topic_index.topics_by_location.get(&(chapter, anchor)).copied());
        self.pending_usage_links.extend(topic);
    }

    /// Writes a link to the usage list of each topic in `pending_usage_links`.
    pub(super) fn write_usage_links(&mut self) {
        for topic in std::mem::take(&mut self.pending_usage_links) {
            let usage_count = self.site.book.topics[topic.0].uses.len();
            if usage_count > 0 {
                let mut attributes = format!(" class=\"uses\" data-count=\"{usage_count}\"");
                push_attribute(
                    &mut attributes,
                    "title",
                    &format!("{}: {usage_count}", &self.site.labels["used_in"]),
                );
                push_link(&mut self.html, &self.site.get_index_url(self.page_path, topic), &attributes, "");
            }
        }
    }

    /// Renders the definition of each mentioned topic. They are embedded in the page so that they work offline.
    pub(super) fn render_definitions(&self) -> SafeHtml {
        let site = self.site;
        let mut writer = HtmlWriter::new(site, self.page_path);
        for &id in &self.mentioned_topics {
            let topic = &site.book.topics[id.0];
            writer.html.push_str(&format!("<template id=\"topic:{}\"><p class=\"name\">", id.0));
            push_link(&mut writer.html, &site.get_topic_url(self.page_path, id), "", &topic.name);
            writer.html.push_str(" <small>");
            push_escaped(&mut writer.html, &topic.kind);
            writer.html.push_str("</small></p>");
            writer.write_element("p", "", &topic.summary);
            writer.html.push_str("<p class=\"used\">");
            let usage_label = format!("{}: {}", &site.labels["used_in"], topic.uses.len());
            push_link(&mut writer.html, &site.get_index_url(self.page_path, id), "", &usage_label);
            writer.html.push_str("</p></template>\n");
        }
        SafeHtml(writer.html)
    }
}
