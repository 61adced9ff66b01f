//! Prepares images for print and positions them in frames.

use std::sync::Arc;

use super::fonts::FontLibrary;
use super::svg_fonts::SvgFontResolver;
use super::{Frame, FrameItem, INSTALLED_FONT, MISSING_GLYPH, Point, Size};
use crate::finding::{Finding, OMITTED_CONTENT};
use crate::image::{BAD_ARTWORK, ImageAsset};

/// Returns `image` if it is printable, and adds a finding for any content that print output omits.
pub(super) fn prepare_image(
    mut image: ImageAsset,
    fonts: &Arc<FontLibrary>,
    findings: &mut Vec<Finding>,
) -> Option<Arc<ImageAsset>> {
    const FALLBACK_HELP: &str = "list a font under `theme.fonts.fallback` in book.yaml";
    let resolver = Arc::new(SvgFontResolver::new(fonts.clone()));
    let result = image.prepare_for_print(resolver.clone());
    let (path, span) = (&image.path, image.span);
    let omissions = result
        .map_err(|error| {
            findings.push(BAD_ARTWORK.create_finding(span, format!("cannot print {path}: {error}")))
        })
        .ok()?;
    for omission in omissions {
        let finding = OMITTED_CONTENT
            .create_finding(span, format!("`{path}` prints differently from the site: {omission}"));
        findings.push(finding.with_help("export the image as a plain SVG or as a PNG"));
    }
    let usage = resolver.lock_usage();
    if let Some(&character) = usage.missing_characters.first() {
        let message =
            format!("no font has the character {character} (U+{:04X}) in `{path}`", u32::from(character));
        findings.push(MISSING_GLYPH.create_finding(span, message).with_help(FALLBACK_HELP));
    }
    for family in &usage.installed_families {
        let message = format!("some text in `{path}` uses {family}, which is installed on this computer");
        findings.push(INSTALLED_FONT.create_finding(span, message).with_help(FALLBACK_HELP));
    }
    Some(Arc::new(image))
}

/// Returns a frame of `size` with `image` stretched to fill it.
pub(super) fn stretch_image(image: Arc<ImageAsset>, size: Size) -> Frame {
    let mut frame = Frame::new(size);
    frame.push(Point::ZERO, FrameItem::Image(image, size));
    frame
}

/// Returns a frame of `size` that `image` covers, centered and clipped.
pub(super) fn crop_image(image: Arc<ImageAsset>, size: Size) -> Frame {
    let aspect_ratio = image.size.1 as f32 / image.size.0 as f32;
    let width = size.width.max(size.height / aspect_ratio);
    let scaled_size = Size::new(width, width * aspect_ratio);
    let mut frame = Frame::clipped(size);
    let origin = Point::new((size.width - scaled_size.width) / 2.0, (size.height - scaled_size.height) / 2.0);
    frame.push(origin, FrameItem::Image(image, scaled_size));
    frame
}
