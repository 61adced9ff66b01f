//! Replaces embeds and includes with the content of other files. The copies keep their source spans, so findings,
//! waivers and relative links refer to the file in which the text was typed.

mod entries;
mod sections;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ParsedChapter;
use crate::book::{PathIndex, strip_markdown_extension};
use crate::data::Node;
use crate::document::*;
use crate::finding::Finding;
use crate::markup::{BAD_MARKUP, EmbedKind};
use crate::source::limits::{MAX_EMBEDDED_BYTES, MAX_NESTING_DEPTH};
use crate::source::{FileId, Span};
pub(crate) use entries::NoteEmbedder;
use sections::SectionIndex;

/// The least that one embed counts towards [`MAX_EMBEDDED_BYTES`], so that empty notes cannot multiply without limit.
const MIN_EMBED_BYTES: usize = 256;

/// The embeds of a book, and the files that they may name.
struct EmbedIndex {
    /// By the start of the link that stands for the embed.
    kinds: FxHashMap<(FileId, u32), EmbedKind>,
    /// The indices of the files, by path without extension and by alias.
    paths: PathIndex,
}

impl EmbedIndex {
    fn new(files: &mut [ParsedChapter]) -> Self {
        let embeds = files.iter_mut().flat_map(|file| std::mem::take(&mut file.embeds));
        // A later dialect sees the links that an earlier one wrote, so the first kind applies.
        let kinds = embeds.rev().map(|(span, kind)| ((span.file, span.start), kind)).collect();
        Self { kinds, ..Self::index_paths(files) }
    }

    fn index_paths(files: &[ParsedChapter]) -> Self {
        let mut paths = PathIndex::default();
        for (index, file) in files.iter().enumerate() {
            paths.add(strip_extension(&file.chapter.source), index);
        }
        for (index, file) in files.iter().enumerate() {
            file.chapter.aliases.iter().for_each(|alias| paths.add(alias, index));
        }
        Self { kinds: FxHashMap::default(), paths }
    }

    /// Returns the kind of the embed that `inline` stands for, with the name in its link.
    fn get_embed<'a>(&'a self, inline: &'a Inline) -> Option<(&'a EmbedKind, &'a str)> {
        let InlineKind::Link(link) = &inline.kind else { return None };
        let Target::Wiki(name) = &link.target else { return None };
        Some((self.kinds.get(&(inline.span.file, inline.span.start))?, name))
    }

    /// Returns the index of the file that `path` names in the file `base_path`.
    fn find_file(&self, path: &str, base_path: &str) -> Option<usize> {
        let path = if path.is_empty() { base_path.rsplit('/').next()? } else { path };
        let stem = strip_extension(path.trim());
        self.paths.find(stem, base_path)
    }
}

fn strip_extension(path: &str) -> &str {
    strip_markdown_extension(path).unwrap_or(path)
}

/// Returns the index of each of `files` that only restricted content refers to, with the span of an embed of it.
pub(super) fn find_restricted_notes(
    files: &[ParsedChapter],
    omitted_files: &[ParsedChapter],
) -> FxHashMap<usize, Span> {
    let hosts = files.iter().chain(omitted_files);
    if hosts.clone().all(|host| host.restricted_embeds.is_empty()) {
        return FxHashMap::default();
    }
    let index = &EmbedIndex::index_paths(files);
    let embeds = hosts.flat_map(|host| {
        let embeds = host.restricted_embeds.iter().filter(|(name, _)| !name.is_empty());
        embeds.filter_map(move |(name, span)| Some((index.find_file(name, &host.chapter.source)?, *span)))
    });
    let mut notes: FxHashMap<_, _> = embeds.collect();
    for file in files {
        for (name, _) in super::audiences::list_wiki_links(&file.chapter.blocks) {
            if let Some(linked_index) = index.find_file(&name, &file.chapter.source) {
                notes.remove(&linked_index);
            }
        }
    }
    notes
}

/// Expands the embeds in `files`, which are all the files that may be published. `variables` is the content of
/// Quarto's `_variables.yml`. Returns the indices of the files that another one includes.
pub(super) fn expand_embeds(
    files: &mut [ParsedChapter],
    variables: &Node,
    findings: &mut Vec<Finding>,
) -> FxHashSet<usize> {
    let is_host = |index: &usize| !files[*index].embeds.is_empty() && files[*index].withheld_reason.is_none();
    let host_indices: Vec<_> = (0..files.len()).filter(is_host).collect();
    if host_indices.is_empty() {
        return FxHashSet::default();
    }
    let index = EmbedIndex::new(files);
    let mut expander = Expander {
        files,
        index: &index,
        findings,
        sections: FxHashMap::default(),
        open_embeds: Vec::new(),
        footnotes: Vec::new(),
        footnote_offsets: FxHashMap::default(),
        included_indices: FxHashSet::default(),
        embedded_bytes: 0,
    };
    let expanded: Vec<_> = host_indices.iter().map(|&host_index| expander.expand_file(host_index)).collect();
    let Expander { included_indices, embedded_bytes, .. } = expander;
    // Past the limit the book has an error, and checking the copies would only delay the report.
    if embedded_bytes <= MAX_EMBEDDED_BYTES {
        for (&host_index, (blocks, footnotes)) in host_indices.iter().zip(expanded) {
            (files[host_index].chapter.blocks, files[host_index].chapter.footnotes) = (blocks, footnotes);
        }
    }
    values::substitute_values(files, &host_indices, &index, variables, findings);
    included_indices
}

/// The position at which blocks are being expanded.
#[derive(Clone, Copy)]
struct Position {
    /// The index of the file in which the blocks were typed.
    file_index: usize,
    /// The level of the latest heading.
    heading_level: u8,
    /// The number of containers and embeds around the blocks.
    depth: usize,
}

struct Expander<'a> {
    files: &'a [ParsedChapter],
    index: &'a EmbedIndex,
    findings: &'a mut Vec<Finding>,
    /// By file index, computed on first use.
    sections: FxHashMap<usize, SectionIndex<'a>>,
    /// The spans of the embeds that are being expanded.
    open_embeds: Vec<Span>,
    /// The footnotes of the current chapter and of the files that it embeds.
    footnotes: Vec<Vec<Block>>,
    /// By file index, the position of its first footnote in `footnotes`.
    footnote_offsets: FxHashMap<usize, usize>,
    included_indices: FxHashSet<usize>,
    embedded_bytes: usize,
}

impl<'a> Expander<'a> {
    /// Returns the expanded blocks of a file, and their footnotes.
    fn expand_file(&mut self, file_index: usize) -> (Vec<Block>, Vec<Vec<Block>>) {
        let chapter = &self.files[file_index].chapter;
        self.footnotes = chapter.footnotes.clone();
        self.footnote_offsets = FxHashMap::from_iter([(file_index, 0)]);
        let mut blocks = chapter.blocks.clone();
        self.expand_blocks(&mut blocks, Position { file_index, heading_level: 1, depth: 0 });
        let footnotes = collect_footnotes(&mut blocks, &self.footnotes);
        (blocks, footnotes)
    }

    fn expand_blocks(&mut self, blocks: &mut Vec<Block>, mut position: Position) {
        for mut block in std::mem::take(blocks) {
            match &mut block.kind {
                BlockKind::Heading(heading) => position.heading_level = heading.level,
                BlockKind::Paragraph(inlines)
                    if inlines.iter().any(|inline| self.index.get_embed(inline).is_some()) =>
                {
                    split_paragraph(std::mem::take(inlines), blocks, &mut |inline| {
                        self.expand_embed(inline, position)
                    });
                    continue;
                }
                kind => visit_children_mut(kind, &mut |children| {
                    self.expand_blocks(children, Position { depth: position.depth + 1, ..position });
                }),
            }
            blocks.push(block);
        }
    }

    /// Returns the blocks that `inline` embeds. Otherwise it remains a link, which is reported if it is broken.
    fn expand_embed(&mut self, inline: &Inline, position: Position) -> Option<Vec<Block>> {
        let (kind, name) =
            self.index.get_embed(inline).filter(|_| self.embedded_bytes <= MAX_EMBEDDED_BYTES)?;
        let (file_index, source_blocks) = self.find_blocks(kind, name, position.file_index)?;
        let source_span = source_blocks.iter().fold(Span::DETACHED, |span, block| span.union(block.span));
        self.embedded_bytes += source_span.range().len().max(MIN_EMBED_BYTES);
        if !self.footnote_offsets.contains_key(&file_index) {
            let footnotes = self.files[file_index].chapter.footnotes.iter().flatten();
            self.embedded_bytes += footnotes.map(|block| block.span.range().len()).sum::<usize>();
        }
        let error = if self.open_embeds.iter().chain([&inline.span]).any(|span| source_span.contains(*span)) {
            Some(format!("{} embeds itself through this embed", self.files[file_index].chapter.source))
        } else if position.depth >= MAX_NESTING_DEPTH {
            Some(format!("the nesting depth of embeds exceeds the limit of {MAX_NESTING_DEPTH} levels"))
        } else {
            (self.embedded_bytes > MAX_EMBEDDED_BYTES).then(|| {
                format!("the book's embedded text exceeds the limit of {} MB", MAX_EMBEDDED_BYTES >> 20)
            })
        };
        if let Some(message) = error {
            self.findings
                .push(BAD_MARKUP.create_finding(inline.span, message).with_help("replace it with a link"));
            return Some(Vec::new());
        }
        let mut blocks = source_blocks.to_vec();
        self.adopt_footnotes(&mut blocks, file_index);
        if let EmbedKind::Include(_) = kind {
            self.included_indices.insert(file_index);
        } else {
            demote_headings(&mut blocks, position.heading_level);
            qualify_local_links(&mut blocks, &self.files[file_index].chapter.source);
        }
        self.open_embeds.push(inline.span);
        self.expand_blocks(&mut blocks, Position { file_index, depth: position.depth + 1, ..position });
        self.open_embeds.pop();
        Some(blocks)
    }

    /// Returns the file and the blocks that an embed in the file `base_index` names.
    fn find_blocks(
        &mut self,
        kind: &EmbedKind,
        name: &str,
        base_index: usize,
    ) -> Option<(usize, &'a [Block])> {
        let (files, base_path) = (self.files, &self.files[base_index].chapter.source);
        if let EmbedKind::Include(path) = kind {
            // Quarto resolves a nested include from the chapter, and MkDocs from the project's directory.
            let file_index = (self.index.find_file(path, base_path))
                .or_else(|| self.index.find_file(path.trim_start_matches(['.', '/']), base_path))?;
            return Some((file_index, &files[file_index].chapter.blocks));
        }
        let mut names = name.split('#');
        let file_index = self.index.find_file(names.next()?, base_path)?;
        let file = Some(&files[file_index]).filter(|file| file.withheld_reason.is_none())?;
        let blocks = match (kind, names.next()) {
            (EmbedKind::Note, None) => &file.chapter.blocks[..],
            (EmbedKind::Note, Some(name)) => {
                let sections = self
                    .sections
                    .entry(file_index)
                    .or_insert_with(|| SectionIndex::new(&file.chapter.blocks));
                names.try_fold(sections.find(name)?, |blocks, name| SectionIndex::new(blocks).find(name))?
            }
            (EmbedKind::StatBlock, _) => {
                let is_stat_block = |block: &&Block| matches!(&block.kind, BlockKind::Group(group) if group.kind == GroupKind::Entry);
                std::slice::from_ref(file.chapter.blocks.iter().find(is_stat_block)?)
            }
            _ => return None,
        };
        Some((file_index, blocks))
    }

    /// Makes the footnote references in `blocks`, copied from the file `file_index`, refer to `self.footnotes`.
    fn adopt_footnotes(&mut self, blocks: &mut [Block], file_index: usize) {
        let offset = *self.footnote_offsets.entry(file_index).or_insert_with(|| {
            let offset = self.footnotes.len();
            self.footnotes.extend_from_slice(&self.files[file_index].chapter.footnotes);
            self.footnotes[offset..].iter_mut().for_each(|note| shift_footnotes(note, offset));
            offset
        });
        shift_footnotes(blocks, offset);
    }
}

/// Appends to `output` the blocks that `expand_embed` returns for `inlines`, with the others as paragraphs between them.
fn split_paragraph(
    inlines: Vec<Inline>,
    output: &mut Vec<Block>,
    expand_embed: &mut dyn FnMut(&Inline) -> Option<Vec<Block>>,
) {
    let mut pending_inlines = Vec::new();
    for inline in inlines {
        match expand_embed(&inline) {
            Some(blocks) => {
                output.extend(create_paragraph(std::mem::take(&mut pending_inlines)));
                output.extend(blocks);
            }
            None => pending_inlines.push(inline),
        }
    }
    output.extend(create_paragraph(pending_inlines));
}

/// Adds `offset` to the index of each footnote reference in `blocks`.
fn shift_footnotes(blocks: &mut [Block], offset: usize) {
    visit_all_inlines(blocks, |inline| {
        if let InlineKind::Footnote(index) = &mut inline.kind {
            *index += offset;
        }
    });
}

fn visit_all_inlines(blocks: &mut [Block], mut visit: impl FnMut(&mut Inline)) {
    visit_inline_sequences_mut(blocks, &mut |inlines| visit_inlines_mut(inlines, &mut visit));
}

/// Returns `None` if `inlines` has only the spaces and line breaks between embeds.
fn create_paragraph(mut inlines: Vec<Inline>) -> Option<Block> {
    let is_visible = |inline: &Inline| match &inline.kind {
        InlineKind::Text(text) => !text.trim().is_empty(),
        kind => *kind != InlineKind::Break,
    };
    inlines.truncate(inlines.iter().rposition(is_visible)? + 1);
    inlines.drain(..inlines.iter().position(is_visible)?);
    let span = inlines.first()?.span.union(inlines.last()?.span);
    Some(BlockKind::Paragraph(inlines).at(span))
}

/// Makes the headings in `blocks` subordinate to a heading of `parent_level`.
fn demote_headings(blocks: &mut [Block], parent_level: u8) {
    let mut top_level = u8::MAX;
    visit_blocks(blocks, &mut |block| {
        if let BlockKind::Heading(heading) = &block.kind {
            top_level = top_level.min(heading.level);
        }
    });
    let shift = (parent_level + 1).saturating_sub(top_level);
    visit_blocks_mut(blocks, &mut |block| {
        if let BlockKind::Heading(heading) = &mut block.kind {
            heading.level = (heading.level + shift).min(6);
        }
    });
}

/// Makes the links to `#anchor` in `blocks` name the file at `path`, from which they were copied.
fn qualify_local_links(blocks: &mut [Block], path: &str) {
    visit_all_inlines(blocks, |inline| {
        if let InlineKind::Link(link) = &mut inline.kind
            && let Target::Wiki(target) | Target::Unresolved(target) = &mut link.target
            && target.starts_with('#')
        {
            *target = ecow::eco_format!("/{path}{target}");
        }
    });
}
