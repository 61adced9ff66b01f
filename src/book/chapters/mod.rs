//! Finds a book's Markdown files and parses them as chapters.

mod audiences;
mod brew;
mod embeds;
mod order;
mod project;
mod split;
mod titles;
mod tool_files;
mod urls;

use std::sync::Arc;

use ecow::EcoString;
use rayon::prelude::*;

pub(crate) use embeds::NoteEmbedder;
pub(super) use order::report_unknown_names;
pub(super) use titles::infer_book_title;

use project::ProjectSettings;
use titles::{assign_part_titles, assign_title};
use urls::assign_urls;

use super::publish::{FileFilter, OmissionReason, get_setting_name};
use super::{Chapter, Settings};
use crate::data::{DataFormat, is_settings_file};
use crate::finding::{Finding, Waiver};
use crate::markup::{
    Access, Audiences, BrewSyntax, DialectContext, EmbedKind, FrontMatter, PublicationStatus,
};
use crate::source::{MappedText, SourceDirectory, SourceFile, Sources, Span};

/// A parsed chapter file that has not been ordered or assigned a URL yet.
struct ParsedChapter {
    chapter: Chapter,
    front_matter: FrontMatter,
    waivers: Vec<Waiver>,
    file: Arc<SourceFile>,
    embeds: Vec<(Span, EmbedKind)>,
    brew_syntax: Option<BrewSyntax>,
    /// Why it is not a chapter, if it is published only where another file includes it.
    withheld_reason: Option<OmissionReason>,
    /// Whether the whole file belongs to an audience.
    access: Access,
    /// The passages of excluded audiences.
    removed_content: Option<Chapter>,
    /// The name and the span of each embed in the content of excluded audiences.
    restricted_embeds: Vec<(EcoString, Span)>,
    /// Reported only if its text is published.
    findings: Vec<Finding>,
}

/// The Markdown files of a book.
pub(super) struct LoadedChapters {
    /// In reading order.
    pub(super) chapters: Vec<Chapter>,
    /// The waivers declared in `chapters`.
    pub(super) waivers: Vec<Waiver>,
    /// The unpublished files. They are parsed only to find the entries that they reference.
    pub(super) omitted_chapters: Vec<Chapter>,
    /// The title in the settings of another tool, or in the front matter of the book's only file.
    pub(super) title: Option<String>,
    /// The cover of a brew, which was removed from `chapters`.
    pub(super) cover: Option<brew::BrewCover>,
}

/// Loads the chapters, and records in `file_filter` those that their front matter omits. Files that `file_filter`
/// already omits are parsed only if the book has data that they could reference.
pub(super) fn load_chapters(
    directory: &SourceDirectory,
    settings: &Settings,
    file_filter: &mut FileFilter,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> LoadedChapters {
    let copies = directory.skipped().iter().filter(|skipped| skipped.is_copy).map(|copy| &copy.path);
    let paths: Vec<_> =
        directory.files().iter().chain(copies).filter(|path| FileFilter::is_prose(path)).collect();
    let has_data = directory
        .files()
        .iter()
        .any(|path| DataFormat::from_path(path).is_some() && !is_settings_file(path, "book"));
    let project = ProjectSettings::load(directory, sources, findings);
    let read_file = |path: &&String| {
        let omission = file_filter.get_omission(path);
        let is_needed = match omission {
            None | Some(OmissionReason::Notes) => true,
            Some(OmissionReason::OtherBook) => false,
            Some(_) => has_data,
        };
        let mut findings = Vec::new();
        let parsed_chapter = is_needed
            .then(|| {
                read_chapter(path, directory, &settings.selected_audiences, &project, sources, &mut findings)
            })
            .flatten();
        (parsed_chapter, omission, findings)
    };
    let mut files: Vec<_> = paths.par_iter().map(read_file).collect();
    let included_files = files.iter().filter(|(_, omission, _)| omission.is_none());
    let brew_syntax = brew::detect_book_syntax(included_files.filter_map(|(chapter, ..)| chapter.as_ref()));
    if brew_syntax.is_some() {
        files.par_iter_mut().for_each(|(parsed_chapter, _, findings)| {
            let is_ambiguous = |parsed: &&mut ParsedChapter| {
                parsed.brew_syntax.is_none()
                    || parsed.brew_syntax == Some(BrewSyntax::Shared)
                        && brew_syntax == Some(BrewSyntax::Legacy)
            };
            if let Some(parsed) = parsed_chapter.as_mut().filter(is_ambiguous) {
                let context =
                    DialectContext { path: &parsed.chapter.source, project_tool: project.tool, brew_syntax };
                findings.clear();
                *parsed =
                    parse_file(Arc::clone(&parsed.file), &context, &settings.selected_audiences, findings);
            }
        });
    }
    let included_files = files.iter().filter(|(_, omission, _)| omission.is_none());
    let included_chapters = included_files.filter_map(|(parsed_chapter, ..)| parsed_chapter.as_ref());
    let mut contents_names = order::list_contents_names(included_chapters.clone());
    contents_names.extend(project.paths.iter().map(|path| get_setting_name(path)));
    let mentioned_names = order::list_mentioned_names(included_chapters);

    let (mut parsed_chapters, mut omitted_chapters, mut removed_contents) =
        (Vec::new(), Vec::new(), Vec::new());
    for (path, (mut parsed_chapter, mut omission, file_findings)) in paths.into_iter().zip(files) {
        let access =
            parsed_chapter.as_ref().map_or(Access::Public, |parsed_chapter| parsed_chapter.access.clone());
        removed_contents
            .extend(parsed_chapter.as_mut().and_then(|parsed_chapter| parsed_chapter.removed_content.take()));
        if omission == Some(OmissionReason::Notes)
            && (access != Access::Public || contents_names.contains(&get_setting_name(path)))
        {
            file_filter.include_file(path);
            omission = None;
        }
        if omission.is_none()
            && !mentioned_names.is_empty()
            && let name = get_setting_name(path)
            && mentioned_names.contains(&name)
            && !contents_names.contains(&name)
            && !file_filter.is_listed(path)
        {
            file_filter.omit_file(path, OmissionReason::CommentedOut);
            omission = Some(OmissionReason::CommentedOut);
        }
        if omission.is_none() {
            omission = parsed_chapter.as_ref().and_then(|parsed_chapter| {
                match parsed_chapter.front_matter.get_status() {
                    PublicationStatus::Published => {
                        (access == Access::Excluded).then_some(OmissionReason::Restricted)
                    }
                    PublicationStatus::Draft => Some(OmissionReason::Draft),
                    PublicationStatus::Invalid => Some(OmissionReason::InvalidFrontMatter),
                }
            });
            omission.into_iter().for_each(|reason| file_filter.omit_file(path, reason));
            match &mut parsed_chapter {
                Some(parsed_chapter) if omission.is_none() => {
                    parsed_chapter.withheld_reason = project
                        .get_omission(path)
                        .or_else(|| {
                            tool_files::classify_note(
                                path,
                                &parsed_chapter.file.text,
                                &parsed_chapter.front_matter,
                            )
                        })
                        .filter(|_| !file_filter.is_listed(path));
                    parsed_chapter.findings = file_findings;
                }
                _ if omission == Some(OmissionReason::Draft) => {}
                _ => findings.extend(file_findings),
            }
        }
        match omission {
            None => parsed_chapters.extend(parsed_chapter),
            Some(_) => omitted_chapters.extend(parsed_chapter),
        }
    }
    for (index, span) in embeds::find_restricted_notes(&parsed_chapters, &omitted_chapters) {
        let note = &mut parsed_chapters[index];
        let path = &note.chapter.source;
        let is_declared = note.front_matter.get(&["audience", "audiences"]).is_some()
            || file_filter.is_listed(path)
            || contents_names.contains(&get_setting_name(path));
        if !is_declared && note.withheld_reason.is_none() {
            findings.extend((!project.is_partial(path)).then(|| audiences::create_embed_finding(path, span)));
            note.withheld_reason = Some(OmissionReason::Restricted);
        }
    }
    let included_indices = embeds::expand_embeds(&mut parsed_chapters, &project.variables, findings);
    let mut waivers = Vec::new();
    for (index, mut parsed_chapter) in std::mem::take(&mut parsed_chapters).into_iter().enumerate() {
        let (path, is_included) = (&parsed_chapter.chapter.source, included_indices.contains(&index));
        let mut reason = parsed_chapter.withheld_reason;
        if is_included
            && project.is_partial(path)
            && !file_filter.is_listed(path)
            && !contents_names.contains(&get_setting_name(path))
        {
            reason = Some(OmissionReason::Partial);
        }
        reason.into_iter().for_each(|reason| file_filter.omit_file(path, reason));
        if reason.is_none() || is_included {
            findings.append(&mut parsed_chapter.findings);
            waivers.append(&mut parsed_chapter.waivers);
        }
        match reason {
            None => parsed_chapters.push(parsed_chapter),
            Some(_) if is_included => {}
            Some(_) => omitted_chapters.push(parsed_chapter),
        }
    }
    parsed_chapters
        .par_iter_mut()
        .chain(&mut omitted_chapters)
        .for_each(|parsed_chapter| assign_title(parsed_chapter, settings.selected_audiences.labels_content));
    let omitted_chapters = omitted_chapters
        .into_iter()
        .map(|parsed_chapter| parsed_chapter.chapter)
        .chain(removed_contents)
        .collect();
    order::sort_chapters(&mut parsed_chapters, settings, &project);

    let title = project.title.clone().or_else(|| match &parsed_chapters[..] {
        [only_chapter] => only_chapter.front_matter.get(&["title"]).map(str::to_owned),
        _ => None,
    });
    let cover = brew::extract_front_pages(&mut parsed_chapters, settings);
    let is_single_large_file = matches!(&parsed_chapters[..], [only_chapter] if only_chapter.file.text.len() > split::MAX_UNSPLIT_BYTES);
    let mut chapters: Vec<_> =
        parsed_chapters.into_iter().map(|parsed_chapter| parsed_chapter.chapter).collect();
    assign_part_titles(&mut chapters, &project);
    if is_single_large_file {
        chapters = chapters.into_iter().flat_map(split::split_at_top_headings).collect();
    }
    assign_urls(&mut chapters);
    LoadedChapters { chapters, waivers, omitted_chapters, title, cover }
}

fn read_chapter(
    path: &str,
    directory: &SourceDirectory,
    audiences: &Audiences,
    project: &ProjectSettings,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<ParsedChapter> {
    let file = directory
        .read_text(path, sources)
        .map_err(|error| findings.push(Finding::from_read_error(path, &error, Span::DETACHED, sources)))
        .ok()?;
    Some(parse_file(
        file,
        &DialectContext { path, project_tool: project.tool, brew_syntax: None },
        audiences,
        findings,
    ))
}

fn parse_file(
    file: Arc<SourceFile>,
    context: &DialectContext,
    audiences: &Audiences,
    findings: &mut Vec<Finding>,
) -> ParsedChapter {
    let audiences::RestrictedChapter { front_matter, document, access, removed_content, restricted_embeds } =
        audiences::parse_chapter(&MappedText::from_file(&file), context, audiences, findings);
    let aliases = ["aliases", "alias", "slug", "permalink"]
        .iter()
        .flat_map(|key| front_matter.get_list(key))
        .cloned()
        .collect();
    let chapter = Chapter {
        source: context.path.into(),
        aliases,
        blocks: document.blocks,
        footnotes: document.footnotes,
        ..Chapter::default()
    };
    ParsedChapter {
        chapter,
        front_matter,
        waivers: document.waivers,
        file,
        embeds: document.embeds,
        withheld_reason: None,
        access,
        removed_content,
        restricted_embeds,
        brew_syntax: document.brew_syntax,
        findings: Vec::new(),
    }
}
