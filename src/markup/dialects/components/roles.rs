//! Lowers a component according to the role that its name has in common themes.

use super::{Component, TagKind};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::formula::is_private_field;
use crate::markup::dialects::block_writer::{
    PARAGRAPH_START, escape_attribute, format_box_start, replace_with_block,
};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::ScannedText;

/// What a component renders.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A box whose kind is an argument, such as `type="tip"`.
    Admonition,
    /// A titled box of this kind.
    Box(&'static str),
    /// Its content, arranged.
    Layout,
    /// Navigation or page metadata, which Rulesmith generates itself.
    Navigation,
    Image,
    Link,
    /// A short label, in the element with this name.
    Label(&'static str),
    Code,
    PageBreak,
}

/// Each role with its names, in lower case and without punctuation.
const ROLES: [(Role, &[&str]); 19] = [
    (Role::Admonition, &["admonition", "alert", "aside", "callout", "hint", "notice"]),
    (Role::Box("note"), &["note", "info", "pageinfo", "panel"]),
    (Role::Box("tip"), &["tip", "check"]),
    (Role::Box("warning"), &["warning", "caution", "danger", "important"]),
    (Role::Box("example"), &["example"]),
    (Role::Box("quote"), &["quote", "blockquote"]),
    (Role::Box("tab"), &["tab", "tabitem"]),
    (Role::Box("card"), &["card"]),
    (Role::Box("step"), &["step"]),
    (
        Role::Box("details"),
        &["details", "expand", "accordion", "collapse", "collapsible", "expandable", "spoiler"],
    ),
    (
        Role::Layout,
        &[
            "tabs",
            "tabpane",
            "tabgroup",
            "cards",
            "cardgrid",
            "cardgroup",
            "cardpane",
            "accordiongroup",
            "accordions",
            "columns",
            "column",
            "grid",
            "steps",
            "stepper",
            "center",
            "frame",
            "bleed",
            "fragment",
            "",
            "rawhtml",
            "raw",
            "html",
            "unsafe",
            "markdown",
            "lead",
            "table",
            "filetree",
            "contentref",
        ],
    ),
    (
        Role::Navigation,
        &["toc", "tocinline", "tableofcontents", "doccardlist", "children", "section", "toctree", "head"],
    ),
    (Role::Image, &["figure", "img", "image", "picture", "themedimage"]),
    (Role::Link, &["link", "linkbutton", "button", "linkcard"]),
    (Role::Label("badge"), &["badge"]),
    (Role::Label("kbd"), &["kbd"]),
    (Role::Label("mark"), &["mark"]),
    (Role::Code, &["highlight", "codeblock"]),
    (Role::PageBreak, &["pagebreak", "newpage"]),
];

/// The positional arguments that give the kind of an admonition, and not its title.
const ADMONITION_KINDS: [&str; 10] =
    ["note", "info", "tip", "warning", "danger", "caution", "important", "success", "example", "error"];

const TITLE_ARGUMENTS: [&str; 8] =
    ["title", "label", "header", "heading", "summary", "tabName", "name", "value"];

/// Lowers `component`. `description` names it in findings, and `default_title` is the title that its parent gives it.
pub(super) fn lower_component(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    component: &Component,
    description: &str,
    default_title: Option<&str>,
) {
    let name =
        component.tag.name.rsplit('.').next().unwrap_or_default().replace(['-', '_'], "").to_lowercase();
    let role = ROLES.iter().find(|(_, names)| names.contains(&&*name)).map(|(role, _)| *role);
    let title = component.get_argument(&TITLE_ARGUMENTS).or(default_title);
    let mut writer = ComponentWriter { rewriter, scanned, component };
    let has_content = component.end_range.is_some();
    match role {
        _ if component.tag.kind == TagKind::End => writer.rewriter.remove(component.get_range()),
        Some(Role::Navigation) if !has_content || name == "head" => {
            writer.rewriter.remove(component.get_range())
        }
        Some(Role::PageBreak) => writer.write_block("\\newpage", ""),
        Some(Role::Admonition) if has_content || component.get_argument(&["text"]).is_some() => {
            let first_argument = component.get_positional_argument(0);
            let positional_kind =
                first_argument.filter(|kind| ADMONITION_KINDS.contains(&&*kind.to_lowercase()));
            let named_kind = component.get_argument(&["type", "style", "color", "variant", "context"]);
            let kind = named_kind.filter(|kind| !kind.contains(':')).or(positional_kind).unwrap_or("note");
            writer.write_box(kind, title.or(component.get_positional_argument(positional_kind.iter().len())));
        }
        Some(Role::Box(kind)) if has_content || title.is_some() => {
            writer.write_box(kind, title.or(component.get_positional_argument(0)));
        }
        Some(Role::Layout | Role::Navigation) => writer.write_content(),
        Some(Role::Image) if let Some(source) = component.get_argument(&["src", ""]) => {
            writer.write_image(source)
        }
        Some(Role::Link)
            if let Some(url) = component.get_argument(&["to", "href", "link", "url", "relref"]) =>
        {
            let text =
                title.or(component.get_argument(&["text"])).filter(|_| !has_content).unwrap_or_default();
            let details =
                component.get_argument(&["description"]).map(|text| format!(": {text}")).unwrap_or_default();
            let (start, end) =
                (format!("<a href=\"{}\">{text}", escape_attribute(url)), format!("</a>{details}"));
            if has_content || writer.is_inline() {
                writer.write_inline(&start, &end);
            } else {
                writer.write_block(&format!("{start}{end}"), "");
            }
        }
        Some(Role::Label(element)) => {
            let text = component.get_argument(&["text", "content", "title", ""]).filter(|_| !has_content);
            writer
                .write_inline(&format!("<{element}>{}", text.unwrap_or_default()), &format!("</{element}>"));
        }
        Some(Role::Code) if has_content && !writer.is_inline() => writer.write_block("````", "````"),
        // Omitting `<Dice roll="2d6" />` would leave a gap in its sentence.
        None if !has_content
            && writer.is_inline()
            && !is_private_field(component.tag.name)
            && !name.contains("icon")
            && let [(_, text)] = component.tag.arguments[..]
            && !text.is_empty()
            && !text.contains(['/', '#', '.', '{', '[']) =>
        {
            let message = format!("{description} cannot be run, so its argument is printed");
            writer.rewriter.report(
                &UNPARSED_MARKUP,
                component.tag.range.clone(),
                &message,
                "replace it with text",
            );
            writer.write_inline(text, "");
        }
        _ if !has_content || is_private_field(component.tag.name) => {
            let message = format!("{description} cannot be run, so it is omitted");
            let help = "replace it with Markdown, an image or a link";
            writer.rewriter.report(&OMITTED_CONTENT, component.tag.range.clone(), &message, help);
            writer.rewriter.remove(component.get_range());
        }
        _ => {
            let message = format!("{description} cannot be run, so only its content is printed");
            let help = "replace it with Markdown, such as a `::: name` box";
            writer.rewriter.report(&UNPARSED_MARKUP, component.tag.range.clone(), &message, help);
            match title.filter(|_| !writer.is_inline()) {
                Some(title) => writer.write_box(&name, Some(title)),
                None => writer.write_content(),
            }
        }
    }
}

/// Replaces the tags of one component.
struct ComponentWriter<'w, 'a, 't> {
    rewriter: &'w mut Rewriter<'t>,
    scanned: &'w ScannedText<'a>,
    component: &'w Component<'a>,
}

impl ComponentWriter<'_, '_, '_> {
    /// Whether the component shares a line with text outside it.
    fn is_inline(&self) -> bool {
        let range = self.component.get_range();
        let before =
            self.scanned.text[self.scanned.get_line(range.start).content_start()..range.start].trim_end();
        let after = self.scanned.get_line_rest(range.end).trim();
        !(before.is_empty() || before.starts_with(['<', '{']) && before.ends_with(['>', '}']))
            || !(after.is_empty() || after.starts_with(['<', '{']))
    }

    /// The tags of the element `name` with the attributes that may hide the component. Empty if it has none.
    fn format_wrapper(&self, name: &str) -> (String, String) {
        let attributes = self.component.tag.arguments.iter().filter_map(|&(key, value)| match key {
            "hidden" if value != "false" => Some(" hidden".to_owned()),
            "className" | "class" => Some(format!(" class=\"{}\"", escape_attribute(value))),
            "style" if value.contains(':') => {
                Some(format!(" style=\"{}\"", escape_attribute(&value.replace('"', "'"))))
            }
            _ => None,
        });
        match attributes.collect::<String>() {
            attributes if attributes.is_empty() => Default::default(),
            attributes => (format!("<{name}{attributes}>"), format!("</{name}>")),
        }
    }

    fn write_inline(&mut self, start: &str, end: &str) {
        let (wrapper_start, wrapper_end) = self.format_wrapper("span");
        let tag_range = self.component.tag.range.clone();
        let start = format!("{PARAGRAPH_START}{wrapper_start}{start}");
        match self.component.end_range.clone() {
            Some(end_range) => {
                self.rewriter.replace(tag_range, start);
                self.rewriter.replace(end_range, format!("{end}{wrapper_end}{PARAGRAPH_START}"));
            }
            None => self.rewriter.replace(tag_range, format!("{start}{end}{wrapper_end}")),
        }
    }

    fn write_block(&mut self, start: &str, end: &str) {
        let (wrapper_start, wrapper_end) = self.format_wrapper("div");
        let (start, end) = (format!("{wrapper_start}\n\n{start}"), format!("{end}\n\n{wrapper_end}"));
        let tag_range = self.component.tag.range.clone();
        let line = self.scanned.get_line(tag_range.start);
        let mut replace =
            |range, text: &str| replace_with_block(self.rewriter, self.scanned, range, text.trim(), line);
        match self.component.end_range.clone() {
            Some(end_range) => {
                replace(tag_range, &start);
                replace(end_range, &end);
            }
            None => replace(tag_range, &format!("{start}\n\n{end}")),
        }
    }

    fn write_content(&mut self) {
        if self.is_inline() { self.write_inline("", "") } else { self.write_block("", "") }
    }

    fn write_box(&mut self, kind: &str, title: Option<&str>) {
        let title = match (title, self.component.get_argument(&["href", "link"])) {
            (Some(title), Some(url)) => format!("<a href=\"{}\">{title}</a>", escape_attribute(url)),
            _ => title.unwrap_or_default().to_owned(),
        };
        let text = self.component.get_argument(&["text", "description", "subtitle"]).unwrap_or_default();
        if self.scanned.get_line(self.component.tag.range.start).content.starts_with('|') {
            return self.write_inline(&format!("<b>{title}</b> {text}"), "");
        }
        self.write_block(&format!("{}\n{text}", format_box_start(kind, &title)), ":::");
    }

    fn write_image(&mut self, source: &str) {
        let format_attribute = |name: &str| {
            self.component
                .get_argument(&[name])
                .map(|value| format!(" {name}=\"{}\"", escape_attribute(value)))
        };
        let attributes: String = ["alt", "width"].into_iter().filter_map(format_attribute).collect();
        let image = format!("<img src=\"{}\"{attributes}>", escape_attribute(source));
        if self.is_inline() {
            return self.write_inline(&image, "");
        }
        let captions =
            ["title", "caption", "attr"].into_iter().filter_map(|name| self.component.get_argument(&[name]));
        self.write_block(&captions.fold(image, |text, caption| format!("{text}\n\n<i>{caption}</i>")), "");
    }
}
