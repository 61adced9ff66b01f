//! Interprets the classes and the conventions of the tools' themes in the parsed tree.

use std::mem::take;

use super::super::table_spans::{CELL_MARKS, merge_marked_cells};
use super::Renderer;
use super::classes::{apply_layout_classes, has_class, inherit_overrides, remove_size};
use super::index::link_index_entries;
use crate::document::*;
use crate::markup::COVER_TITLE_CLASS;
use crate::markup::inline_text::trim_inlines;
use crate::source::Span;

/// The classes that are drawn as boxes.
const BOX_CLASSES: [&str; 3] = ["monster", "note", "descriptive"];

/// A `footnote` with more words than this is not a running footer.
const MAX_FOOTER_WORDS: usize = 8;

/// The start of the paths of Homebrewery's own logo, which its cover templates insert.
const TOOL_LOGO_PATH: &str = "/assets/naturalCritLogo";

/// What encloses a block.
#[derive(Debug, Clone, Copy)]
pub(super) struct PageContext {
    pub(super) renderer: Renderer,
    pub(super) is_cover: bool,
    pub(super) is_in_stat_block: bool,
    pub(super) is_in_contents: bool,
}

impl PageContext {
    pub(super) fn new(renderer: Renderer) -> Self {
        Self { renderer, is_cover: false, is_in_stat_block: false, is_in_contents: false }
    }
}

/// Appends the interpreted `blocks` to `output`.
pub(super) fn append_blocks(output: &mut Vec<Block>, blocks: Vec<Block>, context: PageContext) {
    let (mut rule_count, mut follows_column_break) = (0, false);
    let is_legacy = context.renderer == Renderer::Legacy;
    for Block { kind, span } in blocks {
        let preceding_rule_count = if kind == BlockKind::Rule { 0 } else { take(&mut rule_count) };
        let start = output.len();
        match kind {
            // Outside a stat block, a legacy rule is invisible, and only modifies the next block.
            BlockKind::Rule => {
                rule_count += 1;
                output.extend((!is_legacy || context.is_in_stat_block).then(|| BlockKind::Rule.at(span)));
            }
            BlockKind::Group(group) if has_class(&group.style_overrides, &["columnsplit"]) => {
                follows_column_break = true;
                continue;
            }
            BlockKind::Group(mut group) => {
                let heading_level = match group.blocks.first().map(|first| &first.kind) {
                    Some(BlockKind::Heading(heading)) => Some(heading.level),
                    _ => None,
                };
                let has_heading = heading_level.is_some_and(|level| level <= 3);
                if group.kind == GroupKind::Quote
                    && preceding_rule_count > 0
                    && (has_heading
                        || is_legacy && group.blocks.iter().any(|block| block.kind == BlockKind::Rule))
                {
                    while output.pop_if(|block| block.kind == BlockKind::Rule).is_some() {}
                    group.style_overrides.classes.extend(["monster".into(), "frame".into()]);
                    group.style_overrides.classes.extend((preceding_rule_count > 1).then(|| "wide".into()));
                } else if group.kind == GroupKind::Quote && is_legacy && heading_level.is_some() {
                    group.style_overrides.classes.push("note".into());
                }
                append_group(output, *group, span, context);
            }
            BlockKind::List(list)
                if preceding_rule_count > 0
                    && (is_legacy || context.is_in_stat_block)
                    && is_attribute_list(&list) =>
            {
                let paragraphs = list.items.into_iter().flatten().collect();
                append_paragraph(output, join_lines(paragraphs, &InlineKind::Break), span, context);
            }
            BlockKind::List(mut list) => {
                for item in &mut list.items {
                    if context.is_in_contents {
                        demote_headings(item, 3);
                    }
                    interpret_blocks(item, context);
                }
                output.push(BlockKind::List(list).at(span));
            }
            BlockKind::Table(mut table) => {
                interpret_table(&mut table, context);
                output.push(BlockKind::Table(table).at(span));
            }
            BlockKind::Heading(mut heading) => {
                interpret_inlines(&mut heading.content, context);
                trim_inlines(&mut heading.content);
                output.extend((!heading.content.is_empty()).then(|| BlockKind::Heading(heading).at(span)));
            }
            BlockKind::Paragraph(content) => append_paragraph(output, content, span, context),
            kind => output.push(kind.at(span)),
        }
        if output.len() > start && take(&mut follows_column_break) {
            let mut appended_blocks = output.split_off(start).into_iter();
            let first = appended_blocks.next().and_then(|first| join_paragraphs(output, first));
            output.extend(first.into_iter().chain(appended_blocks));
        }
    }
}

fn interpret_blocks(blocks: &mut Vec<Block>, context: PageContext) {
    let content = take(blocks);
    append_blocks(blocks, content, context);
}

/// Appends `block` to the last paragraph of `output` if it continues a sentence that a break interrupted. Otherwise
/// returns it.
pub(super) fn join_paragraphs(output: &mut [Block], block: Block) -> Option<Block> {
    let is_artwork = |block: &&mut Block| matches!(&block.kind, BlockKind::Paragraph(content) if content.iter().all(is_absolute_image));
    if let Some(Block { kind: BlockKind::Paragraph(content), span }) =
        output.iter_mut().rev().take(16).find(|block| !is_artwork(block))
        && let BlockKind::Paragraph(continuation) = &block.kind
        && matches!(content.last().map(|last| &last.kind), Some(InlineKind::Text(text)) if text.ends_with(|c: char| c.is_alphanumeric() || c == ','))
        && matches!(continuation.iter().find(|inline| !matches!(inline.kind, InlineKind::Anchor(_))).map(|first| &first.kind), Some(InlineKind::Text(text)) if text.starts_with(char::is_lowercase))
    {
        content.push(Inline::text(" ", block.span));
        content.extend_from_slice(continuation);
        *span = span.union(block.span);
        return None;
    }
    Some(block)
}

fn append_group(output: &mut Vec<Block>, mut group: Group, span: Span, mut context: PageContext) {
    let overrides = &mut group.style_overrides;
    if is_page_decoration(overrides, || blocks_to_plain_text(&group.blocks), context) {
        return;
    }
    apply_layout_classes(overrides);
    // A named box keeps its name, whatever its classes.
    let is_unnamed = matches!(group.kind, GroupKind::Plain | GroupKind::Quote);
    if is_unnamed && let Some(class) = BOX_CLASSES.into_iter().find(|class| has_class(overrides, &[class])) {
        group.kind = GroupKind::Callout(class.into());
    } else if is_unnamed && has_class(overrides, &["quote"]) {
        group.kind = GroupKind::Quote;
    }
    context.is_in_stat_block |= has_class(overrides, &["monster"]);
    context.is_in_contents |= has_class(overrides, &["toc"]);
    if has_class(overrides, &["artist"]) {
        demote_headings(&mut group.blocks, 6);
    }
    interpret_blocks(&mut group.blocks, context);
    if has_class(overrides, &["index"]) {
        link_index_entries(&mut group.blocks);
    }
    if group.blocks.is_empty() && group.title.is_empty() && group.kind != GroupKind::Box {
        return;
    }
    if group.kind != GroupKind::Plain {
        remove_size(overrides);
        return output.push(BlockKind::Group(Box::new(group)).at(span));
    }
    if has_class(overrides, &[COVER_TITLE_CLASS]) && group.blocks.iter().all(is_paragraph) {
        let content = join_lines(group.blocks, &InlineKind::Text(" ".into()));
        let mut heading = Heading::new(1, "", content);
        heading.style_overrides.classes.push(COVER_TITLE_CLASS.into());
        return output.push(BlockKind::Heading(heading).at(span));
    }
    // Anchors and chapter titles must be at the top level, and so must a heading that is only styled.
    let content_count = group.blocks.iter().filter(|block| !is_anchor_paragraph(block)).count();
    let mut content = Vec::new();
    for mut block in group.blocks {
        if let BlockKind::Heading(heading) = &mut block.kind
            && (heading.level == 1 || content_count == 1)
        {
            let StyleOverrides { classes, color, align, spans_columns, .. } = overrides.clone();
            let inherited =
                StyleOverrides { classes, color, align, spans_columns, ..StyleOverrides::default() };
            inherit_overrides(&mut heading.style_overrides, inherited);
            append_container(output, take(&mut content), overrides.clone());
            output.push(block);
        } else if content.is_empty() && is_anchor_paragraph(&block) {
            output.push(block);
        } else {
            content.push(block);
        }
    }
    append_container(output, content, take(overrides));
}

/// Appends `blocks` in a plain group with `overrides`, unless an only image or table can take those.
fn append_container(output: &mut Vec<Block>, blocks: Vec<Block>, mut style_overrides: StyleOverrides) {
    let Some(span) = blocks.iter().map(|block| block.span).reduce(Span::union) else { return };
    let (mut group, overrides) = (Group::new(GroupKind::Plain, blocks), &mut style_overrides);
    if let [Block { kind: BlockKind::Paragraph(content), .. }] = &mut group.blocks[..]
        && let [Inline { kind: InlineKind::Image(image), .. }] = &mut content[..]
    {
        inherit_overrides(&mut image.style_overrides, take(overrides));
    } else if let [Block { kind: BlockKind::Table(table), .. }] = &mut group.blocks[..]
        && overrides.float.is_none()
    {
        remove_size(overrides);
        inherit_overrides(&mut table.style_overrides, take(overrides));
    }
    remove_size(overrides);
    if *overrides == StyleOverrides::default() {
        output.append(&mut group.blocks);
    } else {
        output.push(BlockKind::Group(Box::new(Group { style_overrides, ..group })).at(span));
    }
}

/// Whether an element is a page number, a running footer or a watermark. The book has its own.
fn is_page_decoration(
    overrides: &StyleOverrides,
    get_text: impl Fn() -> String,
    context: PageContext,
) -> bool {
    let is_footer = || {
        let text = get_text();
        text.contains('|')
            || text.split_whitespace().count() <= MAX_FOOTER_WORDS && !text.trim_end().ends_with('.')
    };
    has_class(overrides, &["pagenumber", "watermark"])
        || has_class(overrides, &["footnote"]) && !context.is_cover && is_footer()
}

/// Appends the text of `content` as one paragraph, and each image that is outside the flow as another.
fn append_paragraph(output: &mut Vec<Block>, mut content: Vec<Inline>, span: Span, context: PageContext) {
    interpret_inlines(&mut content, context);
    let images: Vec<_> = content.extract_if(.., |inline| is_absolute_image(inline)).collect();
    let is_blank = |inline: &&Inline| match &inline.kind {
        InlineKind::Text(text) => text.trim().is_empty(),
        kind => *kind == InlineKind::Break,
    };
    content.drain(..content.iter().take_while(is_blank).count());
    trim_inlines(&mut content);
    output.extend((!content.is_empty()).then(|| BlockKind::Paragraph(content).at(span)));
    output.extend(
        images.into_iter().map(|image| Block { span: image.span, kind: BlockKind::Paragraph(vec![image]) }),
    );
}

fn interpret_inlines(inlines: &mut Vec<Inline>, context: PageContext) {
    for mut inline in take(inlines) {
        match &mut inline.kind {
            InlineKind::Span(inner) => {
                let InlineSpan { style_overrides: overrides, content } = &mut **inner;
                if is_page_decoration(overrides, || to_plain_text(content), context) {
                    continue;
                }
                apply_layout_classes(overrides);
                interpret_inlines(content, context);
                let mut visible_inlines =
                    content.iter_mut().filter(|inline| !matches!(inline.kind, InlineKind::Anchor(_)));
                if let (Some(Inline { kind: InlineKind::Image(image), .. }), None) =
                    (visible_inlines.next(), visible_inlines.next())
                {
                    inherit_overrides(&mut image.style_overrides, take(overrides));
                }
                *overrides = StyleOverrides {
                    classes: take(&mut overrides.classes),
                    color: overrides.color,
                    ..StyleOverrides::default()
                };
                if *overrides == StyleOverrides::default() {
                    inlines.append(content);
                    continue;
                }
            }
            InlineKind::Link(link) => {
                if context.is_in_contents {
                    remove_page_number(&mut link.content);
                }
                interpret_inlines(&mut link.content, context);
                if context.is_in_contents {
                    trim_inlines(&mut link.content);
                }
            }
            InlineKind::Styled(_, content) => interpret_inlines(content, context),
            // The mark of a cell with unbalanced tags.
            InlineKind::Text(text) if text.contains(CELL_MARKS) => {
                *text = str::replace(text, CELL_MARKS, "").into()
            }
            InlineKind::Image(image) if matches!(&image.source, ImageSource::Unresolved(url) if url.contains(TOOL_LOGO_PATH)) =>
            {
                continue;
            }
            InlineKind::Image(image) => {
                let overrides = &mut image.style_overrides;
                apply_layout_classes(overrides);
                // The themes position the images of a cover.
                if context.is_cover && overrides.insets.is_some() {
                    overrides.position.get_or_insert(PagePosition::Absolute);
                }
            }
            _ => {}
        }
        inlines.push(inline);
    }
}

/// Removes the page number from an entry of a table of contents, in which it and the title are a span each.
fn remove_page_number(content: &mut Vec<Inline>) {
    let is_page_number = |inline: &Inline| matches!(&inline.kind, InlineKind::Span(inner) if !to_plain_text(&inner.content).contains(char::is_alphabetic));
    if content.len() > 1
        && let Some(index) = content.iter().rposition(is_page_number)
    {
        content.remove(index);
    }
}

/// Turns headings that are not sections into paragraphs, which are bold up to `max_bold_level`.
pub(super) fn demote_headings(blocks: &mut [Block], max_bold_level: u8) {
    for block in blocks {
        if let BlockKind::Heading(heading) = &mut block.kind {
            let content = take(&mut heading.content);
            let is_bold = heading.level <= max_bold_level;
            let content = if is_bold {
                vec![InlineKind::Styled(Style::Strong, content).at(block.span)]
            } else {
                content
            };
            block.kind = BlockKind::Paragraph(content);
        }
    }
}

fn interpret_table(table: &mut Table, context: PageContext) {
    let has_spans =
        table.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.column_span > 1 || cell.row_span > 1);
    if !has_spans {
        if context.renderer == Renderer::Legacy {
            remove_spacer_columns(table);
        }
        merge_marked_cells(table);
    }
    for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
        interpret_blocks(&mut cell.blocks, context);
    }
}

/// Removes the columns that have no header and no content, with which legacy tables space their other columns.
fn remove_spacer_columns(table: &mut Table) {
    let column_count =
        table.rows.first().filter(|_| table.header_row_count > 0).map_or(0, |row| row.cells.len());
    let is_spacer = |column: usize| {
        table
            .rows
            .iter()
            .filter_map(|row| row.cells.get(column))
            .all(|cell| cell.to_text().is_empty() && cell.blocks.iter().all(is_text_paragraph))
    };
    let spacers: Vec<_> = (0..column_count).map(is_spacer).collect();
    for row in &mut table.rows {
        let mut spacers = spacers.iter();
        row.cells.retain(|_| spacers.next() != Some(&true));
    }
}

/// Whether each item of `list` is one line with a bold label, as in `- **Range:** 60 feet`.
fn is_attribute_list(list: &List) -> bool {
    let is_labeled = |item: &Vec<Block>| {
        matches!(&item[..], [Block { kind: BlockKind::Paragraph(content), .. }]
            if matches!(content.first().map(|first| &first.kind), Some(InlineKind::Styled(Style::Strong, _))))
    };
    list.start.is_none() && list.items.iter().all(is_labeled)
}

/// Concatenates the content of `paragraphs`, with `separator` between them.
fn join_lines(paragraphs: Vec<Block>, separator: &InlineKind) -> Vec<Inline> {
    let mut inlines = Vec::new();
    for block in paragraphs {
        if let BlockKind::Paragraph(content) = block.kind {
            inlines.extend((!inlines.is_empty()).then(|| separator.clone().at(block.span)));
            inlines.extend(content);
        }
    }
    inlines
}

fn is_paragraph(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Paragraph(_))
}

fn is_text_paragraph(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Paragraph(content) if content.iter().all(|inline| matches!(inline.kind, InlineKind::Text(_))))
}

pub(super) fn is_anchor_paragraph(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Paragraph(content) if content.iter().all(|inline| matches!(inline.kind, InlineKind::Anchor(_))))
}

fn is_absolute_image(inline: &Inline) -> bool {
    matches!(&inline.kind, InlineKind::Image(image) if image.style_overrides.position.is_some())
}
