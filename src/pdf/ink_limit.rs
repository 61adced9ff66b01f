//! Reports the author's CMYK colours and images that exceed the ink limit.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::color::{ColorMode, measure_jpeg_coverage};
use crate::finding::{Code, Finding, Severity};
use crate::image::{Cmyk, ImageAsset};
use crate::source::{Sources, Span};
use crate::style::Color;
use crate::typeset::{FrameItem, OutputPage};

/// A CMYK colour or image has more ink than the press accepts.
pub(super) static INK_LIMIT: Code = Code {
    name: "ink-limit",
    severity: Severity::Warning,
    explanation: "The four inks of a `cmyk(…)` colour or of a CMYK JPEG add up to more than the limit, which is 240% \
        unless `color.ink_limit` sets another. So much ink does not dry, and print shops refuse it.\n\n\
        The PDF has less cyan, magenta and yellow there, so it is within the limit but differs from your values. \
        Lower the values, or export the image again with the shop's profile or in RGB.",
};

/// JPEG compression overshoots at edges, so this share of the pixels and this many percentage points are not reported.
const IGNORED_PIXEL_SHARE: f32 = 0.01;
const JPEG_TOLERANCE: u16 = 2;

/// Reports the colours and images of `pages` that writing them in `color_mode` reduces to the ink limit.
pub fn check_ink_limit(pages: &[OutputPage], color_mode: &ColorMode, sources: &Sources) -> Vec<Finding> {
    let Some(limit) = color_mode.get_converter().map(|converter| converter.ink_limit) else {
        return Vec::new();
    };
    let mut colors = FxHashSet::<Cmyk>::default();
    let mut images = IndexMap::<&str, &Arc<ImageAsset>>::new();
    for page in pages {
        page.frame.for_each_item(&mut |item| match item {
            FrameItem::Text(run) => colors.extend(run.color.cmyk),
            FrameItem::Shape(shape) => {
                let stroke_color = shape.stroke.map(|stroke| stroke.color);
                colors.extend([shape.fill, stroke_color].into_iter().filter_map(|color| color?.cmyk));
            }
            FrameItem::Image(image, _) => {
                colors.extend(image.ink_palette.iter().map(|&(_, inks)| inks));
                images.insert(&image.path, image);
            }
            _ => {}
        });
    }
    colors.retain(|inks| inks.compute_total() > limit);
    let create_finding = |span, name: &str, total| {
        let message = format!("`{name}` has {total}% ink, which exceeds the limit of {limit}%");
        INK_LIMIT.create_finding(span, message).with_help("the PDF has less cyan, magenta and yellow there")
    };
    let check_image = |image: &Arc<ImageAsset>| {
        let total = measure_jpeg_coverage(image, IGNORED_PIXEL_SHARE)?;
        (total > limit + JPEG_TOLERANCE).then(|| create_finding(image.span, &image.path, total))
    };
    let images: Vec<_> = images.into_values().collect();
    let mut findings: Vec<_> = images.into_par_iter().filter_map(check_image).collect();
    // A `Color` has no span, so each of its spellings is located in the sources.
    for file in if colors.is_empty() { Vec::new() } else { sources.list_files() } {
        for (range, inks) in
            find_cmyk_colors(&file.text).into_iter().filter(|(_, inks)| colors.contains(inks))
        {
            let name = &file.text[range.clone()];
            findings.push(create_finding(Span::new(file.id, range), name, inks.compute_total()));
        }
    }
    findings
}

fn find_cmyk_colors(text: &str) -> Vec<(std::ops::Range<usize>, Cmyk)> {
    let pattern =
        regex::Regex::new(r"(?i-u)(device-)?cmyk\([0-9.,%/ ]*\)").expect("the pattern must be valid");
    let parse_match =
        |found: regex::Match| Some((found.range(), found.as_str().parse::<Color>().ok()?.cmyk?));
    pattern.find_iter(text).filter_map(parse_match).collect()
}
