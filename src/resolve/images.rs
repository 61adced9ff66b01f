//! Loads and sanitises the images that a book publishes.

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::links::Links;
use crate::book::{ParsedAddress, Settings};
use crate::document::{
    Block, BlockKind, ImageSource, Inline, InlineKind, visit_children_mut, visit_inline_sequences_mut,
    visit_inlines_mut,
};
use crate::finding::BROKEN_LINK;
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::image::{
    BAD_ARTWORK, ImageAsset, ImageError, ImageFormat, LinkedFile, SanitizeContext, decode_data_url,
    has_image_extension, has_unsupported_metadata, sanitize_data_urls, sanitize_image,
};
use crate::source::Span;
use crate::style::{BUILT_IN_IMAGE_PREFIX, Color, ImageReference, get_preset_file};

/// How many characters of a `data:` URL a finding quotes.
const QUOTED_URL_LENGTH: usize = 30;

/// Loads each image that a book shows once.
#[derive(Debug, Default)]
pub struct ImageLoader {
    assets: Vec<ImageAsset>,
    indexes_by_path: FxHashMap<String, usize>,
    is_for_cover: bool,
}

impl ImageLoader {
    /// The images, indexed by [`ImageSource::Asset`].
    pub fn into_assets(self) -> Vec<ImageAsset> {
        self.assets
    }

    pub(super) fn get_asset(&self, index: usize) -> &ImageAsset {
        &self.assets[index]
    }

    /// Loads every image in `blocks`, and replaces its URL with the result. Removes each remote image that is
    /// positioned on the page, because it has no position in the text for a placeholder.
    pub fn resolve_images(&mut self, blocks: &mut Vec<Block>, links: &Links, findings: &mut Vec<Finding>) {
        let mut has_removed_image = false;
        visit_inline_sequences_mut(blocks, &mut |inlines| {
            visit_inlines_mut(inlines, &mut |inline| {
                if let InlineKind::Image(image) = &mut inline.kind
                    && let ImageSource::Unresolved(url) = &image.source
                {
                    let is_decoration = image.style_overrides.position.is_some()
                        && image.caption.is_empty()
                        && matches!(ParsedAddress::parse(url), ParsedAddress::Web(_));
                    let index = self.load_image(url, inline.span, links, findings);
                    image.source = index.map_or_else(ImageSource::Missing, ImageSource::Asset);
                    image.span = inline.span;
                    if is_decoration {
                        inline.kind = InlineKind::Text(EcoString::new());
                        has_removed_image = true;
                    }
                }
            });
        });
        if has_removed_image {
            remove_empty_paragraphs(blocks);
        }
    }

    /// Returns the index of the image at `url`. On failure, reports a finding and returns a name for its placeholder.
    pub(super) fn load_image(
        &mut self,
        url: &str,
        span: Span,
        links: &Links,
        findings: &mut Vec<Finding>,
    ) -> Result<usize, EcoString> {
        let (name, file): (EcoString, _) = match ParsedAddress::parse(url) {
            ParsedAddress::Web(url) => {
                findings.push(report_remote_image(&url, span));
                return Err(url);
            }
            ParsedAddress::Local { path, .. } => {
                let resolved_path = find_file(links, &path, span);
                if let Some(&index) =
                    resolved_path.as_ref().ok().and_then(|path| self.indexes_by_path.get(path))
                {
                    return Ok(index);
                }
                (path.into(), resolved_path.and_then(|path| read_file(links, path)))
            }
            _ => {
                let file = decode_data_url(url).map(|bytes| LinkedFile { path: String::new(), bytes });
                let reason = "it is neither a file of the book nor a valid `data:` URL";
                (url.chars().take(QUOTED_URL_LENGTH).collect(), file.ok_or_else(|| reason.into()))
            }
        };
        let validate_image = |file: LinkedFile| match ImageFormat::detect(&file.bytes) {
            Some(_) => Ok(file),
            None => Err(ImageError::UnknownFormat.to_string()),
        };
        let file = file.and_then(validate_image).map_err(|reason| {
            findings
                .push(BROKEN_LINK.create_finding(span, format!("cannot show the image `{name}`: {reason}")));
            name.clone()
        })?;
        let mut asset = run_sanitizer(&name, span, links, findings, |context| {
            ImageAsset::new(file.path, file.bytes, span, context)
        })
        .ok_or(name)?;
        let index = self.assets.len();
        if asset.path.is_empty() {
            // The path identifies an image within a PDF, and the cover has a loader of its own.
            let stem = if self.is_for_cover { "cover".into() } else { index.to_string() };
            asset.path = format!("embedded/{stem}.{}", asset.format.extension());
        }
        self.indexes_by_path.insert(asset.path.clone(), index);
        self.assets.push(asset);
        Ok(index)
    }
}

fn remove_empty_paragraphs(blocks: &mut Vec<Block>) {
    let is_empty = |inline: &Inline| matches!(&inline.kind, InlineKind::Text(text) if text.is_empty());
    blocks.retain_mut(|block| {
        visit_children_mut(&mut block.kind, &mut remove_empty_paragraphs);
        !matches!(&block.kind, BlockKind::Paragraph(inlines) if !inlines.is_empty() && inlines.iter().all(is_empty))
    });
}

/// Loads the image that `theme.cover` names.
pub(super) fn load_cover(
    settings: &Settings,
    links: &Links,
    findings: &mut Vec<Finding>,
) -> Option<ImageAsset> {
    let url = settings.theme.cover.as_ref()?;
    let mut loader = ImageLoader { is_for_cover: true, ..ImageLoader::default() };
    loader.load_image(url, url.span, links, findings).ok()?;
    loader.assets.pop()
}

/// Loads `image`. In a built-in SVG, `currentColor` is `accent`.
pub(super) fn load_style_image(
    image: &ImageReference,
    accent: Color,
    links: &Links,
    findings: &mut Vec<Finding>,
) -> Option<ImageAsset> {
    let ImageReference { path, span } = image;
    let Some(bytes) = path.strip_prefix(BUILT_IN_IMAGE_PREFIX).and_then(get_preset_file) else {
        let mut loader = ImageLoader::default();
        loader.load_image(path, *span, links, findings).ok()?;
        // An embedded image has no path of its own to identify it within a PDF.
        return loader.assets.pop().map(|mut asset| {
            if path.starts_with("data:") {
                asset.path = path.into();
            }
            asset
        });
    };
    let bytes = str::from_utf8(bytes)
        .map_or_else(|_| bytes.to_vec(), |text| text.replace("currentColor", &accent.to_string()).into());
    run_sanitizer(path, *span, links, findings, |context| ImageAsset::new(path.into(), bytes, *span, context))
}

/// Whether `text` is nothing but a URL on the web.
pub(super) fn is_remote_url(text: &str) -> bool {
    !text.trim().contains(char::is_whitespace) && matches!(ParsedAddress::parse(text), ParsedAddress::Web(_))
}

/// Whether `text` is a path or a URL whose extension or media type is that of an image.
pub(super) fn has_image_type(text: &str) -> bool {
    let text = text.trim();
    let path = if is_remote_url(text) { text.split(['?', '#']).next().unwrap_or(text) } else { text };
    text.starts_with("data:image/") || (!text.contains('\n') && has_image_extension(path))
}

/// The finding for an image on the web, which is never fetched.
pub(super) fn report_remote_image(url: &str, span: Span) -> Finding {
    OMITTED_CONTENT
        .create_finding(span, format!("the remote image `{url}` is not fetched, so no output shows it"))
        .with_help("save it in the book's directory and reference that file")
}

/// Returns the content with which the book's file at `path` is copied to the site, or `None` if it must not be.
/// An image is sanitised, and so are the images that a style sheet, page or script embeds.
pub fn sanitize_copy(
    path: &str,
    bytes: Vec<u8>,
    span: Span,
    links: &Links,
    findings: &mut Vec<Finding>,
) -> Option<Vec<u8>> {
    let format = ImageFormat::detect(&bytes);
    if format.is_none() && has_unsupported_metadata(path, &bytes) {
        let finding = BAD_ARTWORK.create_finding(
            span,
            format!("cannot publish `{path}`: metadata cannot be removed from its format"),
        );
        findings.push(
            finding.with_help(
                "convert it to PNG, JPEG or WebP; to publish it unchanged, put it in a ZIP archive",
            ),
        );
        return None;
    }
    run_sanitizer(path, span, links, findings, |context| {
        context.retains_fragments = path.to_lowercase().starts_with("templates/");
        match format {
            Some(format) => sanitize_image(path, bytes, format, context),
            None => match String::from_utf8(bytes) {
                Ok(text) => Ok(sanitize_data_urls(&text, context)?.into_owned().into_bytes()),
                Err(binary) => Ok(binary.into_bytes()),
            },
        }
    })
}

/// Calls `sanitize` with access to the book's files, and reports its error or omissions for the file `name`.
fn run_sanitizer<T>(
    name: &str,
    span: Span,
    links: &Links,
    findings: &mut Vec<Finding>,
    sanitize: impl FnOnce(&mut SanitizeContext) -> Result<T, ImageError>,
) -> Option<T> {
    let load_file = |svg_path: &str, url: &str| match ParsedAddress::parse(url) {
        ParsedAddress::Local { path, .. } => {
            let directory = svg_path
                .rsplit_once('/')
                .filter(|_| !path.starts_with('/'))
                .map_or("", |(directory, _)| directory);
            read_file(links, find_file(links, &format!("/{directory}/{path}"), span)?)
        }
        ParsedAddress::Web(_) => Err("a remote image is not fetched".into()),
        _ => Err("it is not a file of the book".into()),
    };
    let mut context = SanitizeContext::new(&load_file);
    let result = sanitize(&mut context);
    for omission in context.omissions {
        findings
            .push(OMITTED_CONTENT.create_finding(span, format!("part of `{name}` is omitted: {omission}")));
    }
    result
        .map_err(|error| {
            findings.push(BAD_ARTWORK.create_finding(span, format!("cannot publish `{name}`: {error}")))
        })
        .ok()
}

fn find_file(links: &Links, path: &str, span: Span) -> Result<String, String> {
    links.find_published_file(path, span).ok_or_else(|| links.explain_missing_file(path, span))
}

fn read_file(links: &Links, path: String) -> Result<LinkedFile, String> {
    let bytes = links.directory.read_bytes(&path).map_err(|error| error.to_string())?;
    Ok(LinkedFile { path, bytes })
}
