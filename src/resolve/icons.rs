//! Replaces `:name:` with an icon, and sizes an image in a sentence as one.

use std::sync::Arc;

use ecow::{EcoString, eco_format};
use rustc_hash::FxHashMap;

use super::images::ImageLoader;
use super::links::Links;
use crate::document::{
    Block, BlockKind, GroupKind, ImageSource, Inline, InlineKind, StyleOverrides, ZoneMask, to_plain_text,
    visit_blocks_mut, visit_inline_sequences_mut,
};
use crate::finding::Finding;
use crate::icon::{
    Icon, IconGraphic, Silhouette, find_bundled_icon, format_alt, normalize_icon_name, split_icon_codes,
};
use crate::image::{DecodedImage, ImageAsset, ImageFormat, has_image_extension};
use crate::markup::BAD_MARKUP;
use crate::source::{Sources, Span};

const ICON_DIRECTORY: &str = "icons/";

/// An image of at most this height in pixels is an icon wherever it shares a paragraph with text.
const MAX_SMALL_IMAGE_HEIGHT: u32 = 128;

/// The maximum height in pixels of an icon at the start or the end of a sentence. Icon sets export up to this size.
const MAX_EDGE_ICON_HEIGHT: u32 = 512;

/// Resolves the images and icons of a book.
pub(super) struct IconResolver<'a> {
    pub(super) images: ImageLoader,
    links: &'a Links,
    sources: &'a Sources,
    /// The paths of the book's own icons, by normalized name.
    custom_paths: FxHashMap<EcoString, &'a str>,
    /// The result of each lookup, by the name as written.
    icons: FxHashMap<EcoString, Option<Arc<Icon>>>,
    /// The outlines for each value of `mask`.
    masks: FxHashMap<EcoString, Option<Arc<Silhouette>>>,
}

impl<'a> IconResolver<'a> {
    pub(super) fn new(links: &'a Links, sources: &'a Sources) -> Self {
        let mut custom_paths = FxHashMap::default();
        for path in links.directory.files() {
            if let Some((directory, file_name)) = path.split_at_checked(ICON_DIRECTORY.len())
                && directory.eq_ignore_ascii_case(ICON_DIRECTORY)
                && has_image_extension(file_name)
                && let Some((stem, extension)) = file_name.rsplit_once('.')
            {
                let name = normalize_icon_name(stem.rsplit('/').next().unwrap_or(stem));
                let selected_path = custom_paths.entry(name).or_insert(path.as_str());
                if extension.eq_ignore_ascii_case("svg") && !stem.contains('/') {
                    *selected_path = path;
                }
            }
        }
        Self {
            images: ImageLoader::default(),
            links,
            sources,
            custom_paths,
            icons: FxHashMap::default(),
            masks: FxHashMap::default(),
        }
    }

    /// Loads the images of `blocks`, and replaces their icon codes.
    pub(super) fn resolve_blocks(&mut self, blocks: &mut Vec<Block>, findings: &mut Vec<Finding>) {
        self.images.resolve_images(blocks, self.links, findings);
        visit_inline_sequences_mut(blocks, &mut |inlines| self.resolve_inlines(inlines, findings));
    }

    /// Loads the outlines of the masks of the zones in `blocks`.
    pub(super) fn resolve_masks(&mut self, blocks: &mut [Block], findings: &mut Vec<Finding>) {
        visit_blocks_mut(blocks, &mut |block| {
            if let BlockKind::Group(group) = &mut block.kind
                && let GroupKind::Zone(zone) = &mut group.kind
                && let Some(ZoneMask::Unresolved(source)) = &zone.mask
            {
                if !self.masks.contains_key(source) {
                    let silhouette = self.load_mask(source, block.span, findings).map(Arc::new);
                    self.masks.insert(source.clone(), silhouette);
                }
                zone.mask = self.masks[source].clone().map(ZoneMask::Silhouette);
            }
        });
    }

    /// `source` is an icon code or the path of an SVG file.
    fn load_mask(&self, source: &str, span: Span, findings: &mut Vec<Finding>) -> Option<Silhouette> {
        let name = source.strip_prefix(':').map(|name| normalize_icon_name(name.trim_end_matches(':')));
        let url = match &name {
            Some(name) => self.custom_paths.get(name).map(|path| eco_format!("/{path}")),
            None => Some(source.into()),
        };
        let (silhouette, expected) = match url {
            Some(url) => {
                let mut loader = ImageLoader::default();
                let index = loader.load_image(&url, span, self.links, findings).ok()?;
                (
                    convert_to_silhouette(loader.get_asset(index), true),
                    "an SVG of opaque shapes inside its view box",
                )
            }
            None => {
                let icon = name.and_then(|name| {
                    find_bundled_icon(&format!("{name}-solid")).or_else(|| find_bundled_icon(&name))
                });
                let silhouette = icon.and_then(|icon| match icon.graphic {
                    IconGraphic::Silhouette(silhouette) => Some(silhouette),
                    IconGraphic::Image(_) => None,
                });
                (silhouette, "the name of an icon")
            }
        };
        if silhouette.is_none() {
            findings.push(
                BAD_MARKUP.create_finding(span, format!("`mask` must be {expected}, found `{source}`")),
            );
        }
        silhouette
    }

    pub(super) fn resolve_inlines(&mut self, inlines: &mut Vec<Inline>, findings: &mut Vec<Finding>) {
        self.resolve_nested(inlines, false, findings);
    }

    /// Removes the icon codes from `title`, which is shown where only plain text is possible.
    pub(super) fn strip_icon_codes(&mut self, title: &mut String, span: Span, findings: &mut Vec<Finding>) {
        if let Some(inlines) = self.split_text(title, span, findings) {
            *title = to_plain_text(&inlines);
        }
    }

    /// `has_outer_text` is whether text outside `inlines` is in the same paragraph.
    fn resolve_nested(
        &mut self,
        inlines: &mut Vec<Inline>,
        has_outer_text: bool,
        findings: &mut Vec<Finding>,
    ) {
        let mut replacements = Vec::new();
        let has_text = has_outer_text || inlines.len() > 1 && inlines.iter().any(is_textual);
        for index in 0..inlines.len() {
            let span = inlines[index].span;
            match &mut inlines[index].kind {
                InlineKind::Text(text) => {
                    replacements.extend(self.split_text(text, span, findings).map(|parts| (index, parts)));
                }
                InlineKind::Image(_) if has_text => {
                    let icon = self.convert_image(inlines, index);
                    replacements
                        .extend(icon.map(|icon| (index, vec![InlineKind::Icon(icon.into()).at(span)])));
                }
                InlineKind::Styled(_, content) => self.resolve_nested(content, has_text, findings),
                InlineKind::Span(inner) => self.resolve_nested(&mut inner.content, has_text, findings),
                InlineKind::Link(link) => self.resolve_nested(&mut link.content, has_text, findings),
                InlineKind::Value(value) => self.resolve_nested(&mut value.content, has_text, findings),
                _ => {}
            }
        }
        if !replacements.is_empty() {
            let mut replacements = replacements.into_iter().peekable();
            for (index, inline) in std::mem::take(inlines).into_iter().enumerate() {
                match replacements.next_if(|(replaced_index, _)| *replaced_index == index) {
                    Some((_, parts)) => inlines.extend(parts),
                    None => inlines.push(inline),
                }
            }
        }
    }

    /// Splits `text` into text and icons. Returns `None` if it has no icon.
    fn split_text(&mut self, text: &str, span: Span, findings: &mut Vec<Finding>) -> Option<Vec<Inline>> {
        let is_verbatim = span.range().len() == text.len();
        let mut escaped_source = None;
        let codes = split_icon_codes(text, |name| {
            let source = escaped_source.get_or_insert_with(|| {
                let file = self.sources.get_file(span).filter(|_| !is_verbatim)?;
                file.text.get(span.range()).filter(|source| source.contains("\\:")).map(String::from)
            });
            let is_escaped = source.as_ref().is_some_and(|source| source.contains(&format!("\\:{name}")));
            if is_escaped { None } else { self.find_icon(name, span, findings) }
        });
        let tail_start = codes.last()?.range.end;
        let compute_span = |start: usize, end: usize| match is_verbatim {
            true => Span::new(span.file, span.start as usize + start..span.start as usize + end),
            false => span,
        };
        let create_text = |start: usize, end: usize| {
            (start < end).then(|| Inline::text(&text[start..end], compute_span(start, end)))
        };
        let (mut parts, mut position) = (Vec::new(), 0);
        for code in codes {
            parts.extend(create_text(position, code.range.start));
            parts.push(InlineKind::Icon(code.icon).at(compute_span(code.range.start, code.range.end)));
            position = code.range.end;
        }
        parts.extend(create_text(tail_start, text.len()));
        Some(parts)
    }

    fn find_icon(&mut self, name: &str, span: Span, findings: &mut Vec<Finding>) -> Option<Arc<Icon>> {
        if let Some(icon) = self.icons.get(name) {
            return icon.clone();
        }
        let icon = match self.custom_paths.get(&normalize_icon_name(name)) {
            Some(path) => self
                .load_custom_icon(path, span, findings)
                .map(|graphic| Icon { alt: format_alt(name), graphic }),
            None => find_bundled_icon(name),
        };
        self.icons.entry(name.into()).or_insert(icon.map(Arc::new)).clone()
    }

    fn load_custom_icon(
        &mut self,
        path: &str,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Option<IconGraphic> {
        let url = eco_format!("/{path}");
        // A separate loader keeps the file of a silhouette out of the site.
        let mut loader = ImageLoader::default();
        let index = loader.load_image(&url, span, self.links, findings).ok()?;
        if let Some(silhouette) = convert_to_silhouette(loader.get_asset(index), false) {
            return Some(IconGraphic::Silhouette(silhouette));
        }
        self.images.load_image(&url, span, self.links, &mut Vec::new()).ok().map(IconGraphic::Image)
    }

    /// Returns the image at `index` of `inlines` as an icon, if it has no size of its own and is part of a sentence.
    fn convert_image(&self, inlines: &[Inline], index: usize) -> Option<Icon> {
        let InlineKind::Image(image) = &inlines[index].kind else { return None };
        let ImageSource::Asset(asset_index) = image.source else { return None };
        let asset = self.images.get_asset(asset_index);
        let continues_sentence = inlines[..index].last().is_some_and(|previous| match &previous.kind {
            InlineKind::Text(text) => text.trim_end().ends_with(|c: char| !".!?:。".contains(c)),
            _ => is_textual(previous),
        });
        let is_between_words = continues_sentence && inlines.get(index + 1).is_some_and(is_textual);
        let is_icon = image.style_overrides == StyleOverrides::default()
            && !image.has_caption()
            && (asset.size.1 <= MAX_SMALL_IMAGE_HEIGHT
                || (is_between_words || has_icon_dimensions(asset))
                    && !self.is_alone_on_line(inlines[index].span));
        let alt = if image.alt.is_empty() { asset.path.as_str().into() } else { image.alt.clone() };
        is_icon.then_some(Icon { alt, graphic: IconGraphic::Image(asset_index) })
    }

    /// Whether the source at `span` is a whole line, like an illustration whose caption follows without a blank line.
    fn is_alone_on_line(&self, span: Span) -> bool {
        self.sources.get_file(span).is_some_and(|file| {
            let before =
                file.text.get(..span.range().start).unwrap_or_default().trim_end_matches([' ', '\t', '>']);
            let after =
                file.text.get(span.range().end..).unwrap_or_default().trim_start_matches([' ', '\t', '\\']);
            let is_image_markup =
                file.text.get(span.range()).is_some_and(|source| source.starts_with(['!', '<']));
            is_image_markup
                && (before.is_empty() || before.ends_with('\n'))
                && (after.is_empty() || after.starts_with(['\r', '\n']))
        })
    }
}

fn convert_to_silhouette(asset: &ImageAsset, ignores_colors: bool) -> Option<Silhouette> {
    // No font is loaded yet, so the text of an SVG would be lost.
    (asset.format == ImageFormat::Svg && memchr::memmem::find(&asset.bytes, b"<text").is_none())
        .then_some(())?;
    let DecodedImage::Vector(tree) = asset.decode().ok()? else { return None };
    Silhouette::from_svg(&tree, ignores_colors)
}

fn is_textual(inline: &Inline) -> bool {
    match &inline.kind {
        InlineKind::Text(text) => !text.trim_start().is_empty(),
        InlineKind::Link(link) => link.content.iter().any(is_textual),
        InlineKind::Image(_) | InlineKind::Break | InlineKind::Anchor(_) | InlineKind::Footnote(_) => false,
        _ => true,
    }
}

/// Whether `asset` is about square, and is a vector image or a small one in a format with transparency.
fn has_icon_dimensions(asset: &ImageAsset) -> bool {
    let (width, height) = asset.size;
    let is_square = (0.75..=1.34).contains(&(width as f32 / height as f32));
    let max_height = match asset.format {
        ImageFormat::Svg => MAX_EDGE_ICON_HEIGHT * 2,
        ImageFormat::Jpeg => 0,
        _ => MAX_EDGE_ICON_HEIGHT,
    };
    is_square && height <= max_height
}
