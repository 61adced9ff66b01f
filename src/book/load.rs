//! Reads a book's source directory.

use std::sync::Arc;

use super::chapter::Chapter;
use super::chapters::{self, LoadedChapters};
use super::publish::{FileFilter, OmissionReason, has_exclude_error};
use super::settings::{Settings, TargetSelection};
use super::{language, unread_data, unread_files};
use crate::data;
use crate::document::{BlockKind, Directive, DirectiveKind};
use crate::finding::{Finding, Waiver};
use crate::rules::Rules;
use crate::source::{SourceDirectory, Sources, Span};

/// A book as parsed from its sources. Its chapters still contain formulas, directives and unresolved links.
#[derive(Debug)]
pub struct LoadedBook {
    /// The name of its directory or its only file.
    pub name: String,
    /// The title from `book.yaml`, else one derived from the chapters or `name`.
    pub title: String,
    /// The content of `book.yaml`.
    pub settings: Settings,
    /// The source directory, without the files that `file_filter` omits.
    pub directory: SourceDirectory,
    /// The source directory with all its files, for reporting links to omitted ones.
    pub unfiltered_directory: SourceDirectory,
    /// Decides which files are published.
    pub file_filter: Arc<FileFilter>,
    /// The text of every file that was read.
    pub sources: Arc<Sources>,
    /// `rules.yaml` and the data.
    pub rules: Arc<Rules>,
    /// The published chapters, in reading order.
    pub chapters: Vec<Chapter>,
    /// The drafts, the excluded chapters and the restricted content, whose entries must stay unpublished.
    pub omitted_chapters: Vec<Chapter>,
    /// The waivers in the comments of `chapters`.
    pub waivers: Vec<Waiver>,
}

impl LoadedBook {
    /// Reads the book in `directory` for `target`. A file that cannot be read is reported and omitted.
    pub fn load(
        name: &str,
        directory: SourceDirectory,
        target: &TargetSelection,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let sources = Arc::new(Sources::default());
        let (mut settings, mut file_filter, loaded_chapters) =
            load_settings_and_chapters(&directory, target, &sources, findings);
        let LoadedChapters { chapters, waivers, omitted_chapters, title, cover } = loaded_chapters;
        unread_files::report_unread_files(&directory, &file_filter, &sources, findings);
        file_filter.report_outer_ignore_rules(&sources, findings);
        let (directory, unfiltered_directory) = (file_filter.filter_directory(&directory), directory);
        let rules = language::load_rules(&directory, &settings, &sources, findings);
        rules.verify(findings);
        unread_data::report_unread_data(&directory, rules.get_complete_rules(), &sources, findings);
        rules.get_complete_rules().files().iter().for_each(|(path, _)| file_filter.add_data_file(path));
        rules
            .get_hidden_ranges()
            .iter()
            .for_each(|range| file_filter.omit_file(range, OmissionReason::Hidden));
        let file_filter = Arc::new(file_filter);
        let title = settings.title.clone().or(title).or_else(|| Some(cover.as_ref()?.title.clone()));
        let title = title.or_else(|| chapters::infer_book_title(&chapters));
        let title = title.unwrap_or_else(|| data::format_label(name));
        cover.into_iter().for_each(|cover| cover.apply_to_settings(&mut settings, &title));

        let name = name.into();
        Self {
            name,
            title,
            settings,
            directory,
            unfiltered_directory,
            file_filter,
            sources,
            rules,
            chapters,
            omitted_chapters,
            waivers,
        }
    }
}

/// Loads only the rules and the data of every audience, with the same values as [`LoadedBook::load`]. Settings and chapters are parsed
/// only to determine the language and the omitted files, so their findings are discarded.
pub fn load_rules(
    directory: &SourceDirectory,
    sources: &Arc<Sources>,
    findings: &mut Vec<Finding>,
) -> Arc<Rules> {
    let (settings, file_filter, _) =
        load_settings_and_chapters(directory, &TargetSelection::Complete, sources, &mut Vec::new());
    language::load_rules(&file_filter.filter_directory(directory), &settings, sources, findings)
}

/// Loads `book.yaml` and the chapters, which together determine the language and the omitted files.
fn load_settings_and_chapters(
    directory: &SourceDirectory,
    target: &TargetSelection,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> (Settings, FileFilter, LoadedChapters) {
    let (mut settings, mut file_filter) = load_settings(directory, target, sources, findings);
    let mut loaded_chapters =
        chapters::load_chapters(directory, &settings, &mut file_filter, sources, findings);
    settings.language =
        settings.language.or_else(|| language::detect_language(&loaded_chapters.chapters).map(Into::into));
    // Like an omitted chapter, a restricted deck keeps its entries out of the appendix.
    let create_block = |body| {
        let directive = Directive { kind: DirectiveKind::Table, body, body_span: Span::DETACHED };
        BlockKind::Directive(Box::new(directive)).at(Span::DETACHED)
    };
    let blocks = settings.remove_excluded_printables(findings).into_iter().map(create_block).collect();
    loaded_chapters.omitted_chapters.push(Chapter { blocks, ..Chapter::default() });
    (settings, file_filter, loaded_chapters)
}

fn load_settings(
    directory: &SourceDirectory,
    target: &TargetSelection,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> (Settings, FileFilter) {
    let finding_count = findings.len();
    let node = data::load_settings(directory, "book", sources, findings);
    let parsed_settings: Option<Settings> =
        node.as_ref().and_then(|node| Settings::deserialize_target(node, target, findings));
    let is_unparsable = parsed_settings.is_none();
    let mut settings = parsed_settings.unwrap_or_default();
    settings.load_theme(directory, sources, findings);
    settings.color.load_profile(directory, sources, findings);
    settings.apply_printer();
    chapters::report_unknown_names(directory, &settings, findings);
    // `--draft` and the preview write output despite errors, and must not publish files that an invalid `exclude`
    // lists.
    let has_invalid_exclude = match node.filter(|_| !is_unparsable) {
        Some(node) => has_exclude_error(&node, &findings[finding_count..]),
        None => {
            let file =
                data::find_settings_file(directory, "book").map(|path| directory.read_text(path, sources));
            file.is_some_and(|file| {
                file.map_or(true, |file| {
                    ["exclu", "audien"].iter().any(|key| file.text.to_lowercase().contains(key))
                })
            })
        }
    };
    settings.is_invalid = is_unparsable || has_invalid_exclude;
    if settings.is_invalid {
        settings.decks.clear();
        settings.handouts.clear();
    }
    let file_filter = FileFilter::new(directory, &settings, has_invalid_exclude);
    (settings, file_filter)
}
