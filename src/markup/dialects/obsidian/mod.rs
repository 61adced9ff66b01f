//! Obsidian's embeds, and the plug-ins that vaults for tabletop games commonly use.

pub(super) mod columns;
pub(super) mod dataview;
mod dice_roller;
pub(super) mod statblock;
pub(super) mod tables;

use super::annotations::{Annotation, EmbedKind};
use super::block_writer::format_line_break;
use super::rewriter::Rewriter;
use super::scanned_text::{ScannedText, has_line};
use super::{Dialect, DialectContext};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::source::contains_any;

pub(super) const DIALECT: Dialect = Dialect {
    detect: |text, _| {
        contains_any(text, &["![[", "dice:", "`dice", "<%", "~={"])
            || memchr::memchr_iter(b'`', text.as_bytes())
                .any(|offset| find_action_icons(&text[offset..]).is_some())
            || has_line(text, |line| {
                let get_info = || line.trim_start_matches(['`', ' ']);
                line.starts_with("```")
                    && (find_plugin(get_info()).is_some() || is_stat_block_language(get_info()))
            })
    },
    lower: lower_note,
};

/// The languages of code blocks that a plug-in replaces with generated content.
const PLUGIN_LANGUAGES: [&str; 23] = [
    "dataview",
    "dataviewjs",
    "datacorejsx",
    "base",
    "tasks",
    "leaflet",
    "encounter",
    "encounter-table",
    "button",
    "meta-bind",
    "meta-bind-button",
    "meta-bind-embed",
    "meta-bind-js-view",
    "js-engine",
    "calendarium",
    "aat-vertical",
    "chartsview",
    "datacorejs",
    "folder-index-content",
    "folder-overview",
    "zoommap",
    "mermaid",
    "table-of-contents",
];

/// The action costs of the Action Icons plug-ins, with the equivalent icons.
const ACTION_ICONS: [(&str, &str); 5] = [
    ("0", ":diamond:"),
    ("1", ":diamond-solid:"),
    ("2", ":diamond-solid::diamond-solid:"),
    ("3", ":diamond-solid::diamond-solid::diamond-solid:"),
    ("r", ":rotate-ccw:"),
];

/// The extensions of the files that only Obsidian can display.
const VIEW_EXTENSIONS: [&str; 3] = [".base", ".canvas", ".excalidraw"];

/// Returns the rest of `text` after a rule system's abbreviation: two letters and an edition, as in `xy2` or `xy2e`.
fn strip_system_prefix(text: &str) -> Option<&str> {
    let [b'a'..=b'z', b'a'..=b'z', b'1'..=b'9', ..] = text.as_bytes() else { return None };
    Some(text[3..].strip_prefix('e').unwrap_or(&text[3..]))
}

/// Whether `info` starts with the language of a stat block that is written in Markdown, such as `xy2e-stats`.
fn is_stat_block_language(info: &str) -> bool {
    strip_system_prefix(info).is_some_and(|rest| rest.starts_with("-stats"))
}

/// Returns the icons for the code span that starts `text`, if it is a system's abbreviation, `:` and an action cost.
fn find_action_icons(text: &str) -> Option<&'static str> {
    let cost = strip_system_prefix(text.strip_prefix('`')?)?.strip_prefix(':')?;
    let is_cost =
        |(name, _): &(&str, &str)| cost.strip_prefix(name).is_some_and(|rest| rest.starts_with('`'));
    ACTION_ICONS.into_iter().find(is_cost).map(|(_, icons)| icons)
}

/// Returns the one of [`PLUGIN_LANGUAGES`] that is the first word of `info`.
fn find_plugin(info: &str) -> Option<&'static str> {
    let language = info.split(char::is_whitespace).next()?;
    PLUGIN_LANGUAGES.into_iter().find(|name| *name == language)
}

fn lower_note(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for offset in scanned.find_in_prose("![[") {
        if let Some((embed, _)) = scanned.get_line_rest(offset).split_once("]]")
            && let Some(path) = embed.split(['#', '|', '\\']).next()
            && let Some(extension) = VIEW_EXTENSIONS.iter().find(|extension| path.ends_with(*extension))
        {
            let range = offset..offset + embed.len() + "]]".len();
            let message = format!("only Obsidian can display a `{extension}` file, so this embed is omitted");
            rewriter.report(&OMITTED_CONTENT, range.clone(), &message, "replace it with a table or an image");
            rewriter.remove(range);
        } else {
            rewriter.annotate(offset..offset + 1, Annotation::Embed(EmbedKind::Note));
        }
    }
    dice_roller::lower_rolls(rewriter, &scanned);
    for (range, _) in scanned.iter_code_spans() {
        if let Some(icons) = find_action_icons(&scanned.text[range.clone()]) {
            rewriter.replace(range, icons);
        }
    }
    for fence in scanned.iter_fences() {
        let (range, help) =
            (fence.range.start..fence.opening_line.end(), "replace it with text, a table or an image");
        match find_plugin(fence.info) {
            None if is_stat_block_language(fence.info) => {
                let end = fence.body.last().unwrap_or(fence.opening_line).end();
                rewriter.replace(range, "::: statblock");
                // The plug-in keeps each line break.
                fence.body.iter().for_each(|line| rewriter.insert(line.end(), "  "));
                rewriter.replace(end..fence.range.end, format_line_break(fence.opening_line) + ":::");
            }
            None => {}
            Some("table-of-contents") => rewriter.remove(fence.range),
            Some("mermaid") => {
                rewriter.report(&UNPARSED_MARKUP, range, "a `mermaid` diagram is printed as code", help)
            }
            Some(language) => {
                let message = format!("a `{language}` block is never run, so it is omitted");
                rewriter.report(&OMITTED_CONTENT, range, &message, help);
                rewriter.remove(fence.range);
            }
        }
    }
    for offset in scanned.find_in_prose("<%") {
        if let Some((command, _)) = scanned.get_lookahead(offset).split_once("%>")
            && (command.contains("tp.") || command.starts_with("<%*"))
        {
            let range = offset..offset + command.len() + "%>".len();
            let message = "a Templater command is never run, so it is omitted";
            rewriter.report(&OMITTED_CONTENT, offset..offset + 2, message, "replace it with its output");
            rewriter.remove(range);
        }
    }
    // Fast Text Color: `~={red}text=~`.
    for offset in scanned.find_in_prose("~={") {
        if let Some((opener, rest)) = scanned.get_line_rest(offset).split_once('}')
            && let Some((content, _)) = rest.split_once("=~")
        {
            let content_end = rewriter.get_range(content).end;
            rewriter.remove(offset..offset + opener.len() + 1);
            rewriter.remove(content_end..content_end + "=~".len());
        }
    }
}
