//! The Markdown files that an editor's plug-ins keep for themselves.

use crate::book::publish::OmissionReason;
use crate::markup::FrontMatter;

/// The placeholders of Obsidian's Templates, Templater and QuickAdd.
const PLACEHOLDERS: [&str; 6] = ["<% tp.", "<%tp.", "<%*", "{{title}}", "{{date", "{{VALUE"];

/// Returns the reason to omit the note at `path`, if it is a drawing or a template for new notes. The name of a
/// directory is not enough: a game may have a chapter of creature templates.
pub(super) fn classify_note(path: &str, text: &str, front_matter: &FrontMatter) -> Option<OmissionReason> {
    let is_template = path.to_ascii_lowercase().contains("template")
        && PLACEHOLDERS.iter().any(|placeholder| text.contains(placeholder));
    let is_drawing = front_matter.get(&["excalidraw-plugin", "excalidraw_plugin"]).is_some();
    (is_template || is_drawing).then_some(OmissionReason::PluginFile)
}
