//! Serializes inlines as HTML.

use super::dice;
use super::escape::{push_attribute, push_escaped};
use super::image_files::estimate_display_width;
use super::writer::{HtmlWriter, convert_to_ems};
use crate::document::{
    Checkbox, ComputedValue, Field, Image, ImageFit, ImageSource, Inline, InlineKind, Link, Style, Target,
    Width, to_plain_text,
};

impl<'a> HtmlWriter<'a> {
    /// Writes the complete inline content of a paragraph, cell or title, followed by its pending usage links.
    pub(super) fn write_inline_content(&mut self, inlines: &'a [Inline]) {
        self.write_inlines(inlines);
        self.write_usage_links();
    }

    pub(super) fn write_inlines(&mut self, inlines: &'a [Inline]) {
        let outer_split = self.split_dice;
        let splits = dice::SplitDice::find_all(inlines, self.site.has_local_dice_letters);
        for (index, inline) in inlines.iter().enumerate() {
            self.split_dice = splits.get(index).map_or(outer_split, |split| split.union(outer_split));
            match &inline.kind {
                InlineKind::Text(text) => self.write_text(&self.site.locale.protect_punctuation_spaces(text)),
                InlineKind::Code(text) => {
                    self.html.push_str("<code>");
                    self.write_text(text);
                    self.html.push_str("</code>");
                }
                InlineKind::Styled(style, content) => self.write_styled(*style, content),
                InlineKind::Span(inner) => {
                    self.html.push_str("<span");
                    self.write_class_attribute("", &inner.style_overrides.classes);
                    self.write_style_overrides(&inner.style_overrides);
                    self.html.push('>');
                    self.write_inlines(&inner.content);
                    self.html.push_str("</span>");
                }
                InlineKind::Break => self.html.push_str("<br>"),
                InlineKind::Link(link) => self.write_reference(link),
                InlineKind::Image(image) => self.write_image(image),
                InlineKind::Icon(icon) => self.write_icon(icon),
                InlineKind::Footnote(index) if self.chapter_index.is_some() => {
                    self.write_footnote_reference(index + 1)
                }
                InlineKind::Anchor(anchor) if self.chapter_index.is_some() => {
                    self.html.push_str("<span");
                    self.write_anchor(anchor);
                    self.html.push_str("></span>");
                }
                InlineKind::Value(value) => self.write_value(value),
                InlineKind::Checkbox(tick) => self.write_checkbox(tick),
                InlineKind::Field(field) => self.write_field(field),
                InlineKind::Footnote(_) | InlineKind::Anchor(_) | InlineKind::Placeholder(_) => {}
            }
        }
        self.split_dice = outer_split;
    }

    /// Writes `text`, wrapping each dice expression in a `span.dice`.
    fn write_text(&mut self, text: &str) {
        let mut position = 0;
        if !self.is_in_control {
            for (range, attribute) in
                dice::find_rolls(text, self.site.has_local_dice_letters, self.split_dice)
            {
                push_escaped(&mut self.html, &text[position..range.start]);
                self.html.extend(["<span class=\"dice\"", &attribute, ">"]);
                position = range.end;
                push_escaped(&mut self.html, &text[range]);
                self.html.push_str("</span>");
            }
        }
        push_escaped(&mut self.html, &text[position..]);
    }

    fn write_styled(&mut self, style: Style, content: &'a [Inline]) {
        let (tag_name, attributes) = match style {
            Style::Emphasis => ("em", ""),
            Style::Strong => ("strong", ""),
            Style::Strike => ("s", ""),
            Style::Underline => ("u", ""),
            Style::Superscript => ("sup", ""),
            Style::Subscript => ("sub", ""),
            Style::Small => ("small", ""),
            Style::SmallCaps => ("span", " class=\"caps\""),
            Style::Badge => ("span", " class=\"badge\""),
        };
        self.html.extend(["<", tag_name, attributes, ">"]);
        self.write_inlines(content);
        self.html.extend(["</", tag_name, ">"]);
    }

    fn write_reference(&mut self, link: &'a Link) {
        let site = self.site;
        let mut attributes = String::new();
        let href = match &link.target {
            _ if self.is_in_control => None,
            Target::Location(location) => Some(site.get_location_url(self.page_path, location)),
            Target::Topic(topic) => {
                if self.includes_definitions {
                    self.mentioned_topics.insert(*topic);
                    push_attribute(&mut attributes, "data-topic", &topic.0.to_string());
                }
                Some(site.get_topic_url(self.page_path, *topic))
            }
            Target::Url(url) => Some(url.to_string()),
            Target::File(path) => {
                site.linked_files.get(path).map(|(file, _)| self.page_path.get_relative_url(file, ""))
            }
            Target::Unresolved(_) | Target::Wiki(_) | Target::Broken => None,
        };
        match href {
            Some(href) => self.write_link(&href, &attributes, &link.content),
            None => self.write_inlines(&link.content),
        }
    }

    /// Writes an `<a>` element. `attributes` is raw HTML and is not escaped.
    pub(super) fn write_link(&mut self, href: &str, attributes: &str, content: &'a [Inline]) {
        self.html.push_str("<a");
        push_attribute(&mut self.html, "href", href);
        self.html.extend([attributes, ">"]);
        self.write_control_content(content);
        self.html.push_str("</a>");
    }

    fn write_control_content(&mut self, content: &'a [Inline]) {
        let was_in_control = std::mem::replace(&mut self.is_in_control, true);
        self.write_inlines(content);
        self.is_in_control = was_in_control;
    }

    fn write_value(&mut self, value: &'a ComputedValue) {
        let text = to_plain_text(&value.content);
        // Prose from a data field has no working to display.
        let is_prose = !text.contains(char::is_numeric) && text.split_whitespace().nth(2).is_some();
        if self.is_in_control || is_prose {
            return self.write_inlines(&value.content);
        }
        let working =
            if value.working.is_empty() { value.formula.trim().into() } else { value.working.join("\n") };
        match dice::find_rolls(&text, self.site.has_local_dice_letters, self.split_dice)
            .next()
            .filter(|(range, _)| range.len() == text.len())
        {
            Some((_, attribute)) => self.html.extend(["<span class=\"value dice\"", &attribute]),
            None => self.html.push_str("<span class=\"value\""),
        }
        push_attribute(&mut self.html, "title", &working);
        self.html.push('>');
        self.write_control_content(&value.content);
        self.html.push_str("</span>");
    }

    fn write_footnote_reference(&mut self, number: usize) {
        let id = if self.cited_footnotes.insert(number) {
            format!(" id=\"cite:{number}\"")
        } else {
            String::new()
        };
        let marker = if self.is_in_control {
            number.to_string()
        } else {
            format!("<a href=\"#note:{number}\">{number}</a>")
        };
        self.html.extend(["<sup", &id, ">", &marker, "</sup>"]);
    }

    fn write_image(&mut self, image: &Image) {
        let index = match &image.source {
            ImageSource::Asset(index) => *index,
            ImageSource::Unresolved(path) | ImageSource::Missing(path) => {
                self.html.push_str("<span class=\"absent\">");
                push_escaped(&mut self.html, if image.alt.is_empty() { path } else { &image.alt });
                return self.html.push_str("</span>");
            }
        };
        let asset = &self.site.book.images[index];
        let (width, height) = asset.size;
        self.html.push_str("<img");
        let display_width = estimate_display_width(image, asset);
        self.site.image_files[index].write_source_attributes(&mut self.html, self.page_path, display_width);
        push_attribute(&mut self.html, "alt", &image.alt);
        self.write_class_attribute("", &image.style_overrides.classes);
        self.html.push_str(&format!(" width=\"{width}\" height=\"{height}\" loading=\"lazy\""));
        match (image.style_overrides.width, image.style_overrides.height) {
            (Some(Width::Fixed(width)), Some(height))
                if let Some(fit @ (ImageFit::Cover | ImageFit::Fill)) = image.style_overrides.fit =>
            {
                let keyword = if fit == ImageFit::Cover { "cover" } else { "fill" };
                let [width, height] = [width, height].map(convert_to_ems);
                self.write_style_attribute(format!("width:{width}em;height:{height}em;object-fit:{keyword}"))
            }
            (None, None) if image.style_overrides.fit == Some(ImageFit::Contain) => {
                self.write_style_attribute("object-fit:contain".into())
            }
            (Some(Width::Fixed(width)), _) => {
                self.write_style_attribute(format!("width:{}em", convert_to_ems(width)))
            }
            (Some(Width::Flex(fraction)), _) if fraction <= 1.0 => {
                self.write_style_attribute(format!("width:{}%", fraction * 100.0))
            }
            (_, Some(height)) => {
                self.write_style_attribute(format!("width:auto;max-height:{}em", convert_to_ems(height)))
            }
            _ => {}
        }
        self.html.push('>');
    }

    fn write_style_attribute(&mut self, declarations: String) {
        push_attribute(&mut self.html, "style", &declarations);
    }

    fn write_checkbox(&mut self, tick: &Checkbox) {
        self.html.push_str("<input type=\"checkbox\" class=\"tick\"");
        self.write_aria_label(&tick.name, "tick");
        self.html.push_str(if tick.is_checked { " checked>" } else { ">" });
    }

    fn write_field(&mut self, field: &Field) {
        self.html.push_str(match (field.line_count, field.width) {
            (2.., _) => "<textarea class=\"field\"",
            (_, Some(_)) => "<input class=\"field\"",
            (_, None) => "<input class=\"field open\"",
        });
        self.write_aria_label(&field.name, "field");
        if let Some(width) = field.width {
            self.write_style_attribute(format!("width:{}em", convert_to_ems(width)));
        }
        if field.line_count > 1 {
            self.html.push_str(&format!(" rows=\"{}\">", field.line_count));
            push_escaped(&mut self.html, &field.value);
            self.html.push_str("</textarea>");
        } else {
            push_attribute(&mut self.html, "value", &field.value);
            self.html.push('>');
        }
    }

    fn write_aria_label(&mut self, name: &str, fallback_key: &str) {
        push_attribute(
            &mut self.html,
            "aria-label",
            if name.is_empty() { &self.site.labels[fallback_key] } else { name },
        );
    }
}
