//! Converts a sanitised SVG to a usvg tree.

use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use resvg::usvg::roxmltree::Document;
use resvg::usvg::{self, ImageKind};

use super::print::{PrintSvg, rewrite_for_print};
use super::viewport::{DEFAULT_FONT_SIZE, DEFAULT_SIZE};
use super::xml::MAX_DEPTH;
use crate::image::raster::normalize_to_png;
use crate::image::{ImageError, ImageFormat};

/// The fonts in which the text of an SVG is printed.
pub trait SvgFonts: usvg::FontResolver + Debug {
    /// The advance width of `text` in ems. `families` is a CSS `font-family` value.
    fn measure_text(&self, text: &str, families: &str, is_bold: bool, is_italic: bool) -> f64;
}

/// Checks that [`parse_tree`] succeeds, and returns a description of each feature that print cannot reproduce.
pub(in crate::image) fn validate_svg(bytes: &[u8], fonts: &dyn SvgFonts) -> Result<Vec<String>, ImageError> {
    let mut svg = rewrite_for_print(bytes, Some(fonts))?;
    if svg.needs_validation {
        let embedded_omissions = convert_to_tree(&svg, Some(fonts))?.1;
        svg.omissions.extend(embedded_omissions);
    }
    Ok(svg.omissions.into_iter().collect())
}

pub(in crate::image) fn parse_tree(
    bytes: &[u8],
    fonts: Option<&dyn SvgFonts>,
) -> Result<usvg::Tree, ImageError> {
    convert_to_tree(&rewrite_for_print(bytes, fonts)?, fonts).map(|(tree, _)| tree)
}

/// The right and bottom edges of the shapes in `document`, which has neither a size nor a `viewBox`.
pub(super) fn measure_content(document: &Document) -> (f64, f64) {
    let tree = usvg::Tree::from_xmltree(document, &create_options(), &create_resolvers(None));
    tree.map_or(DEFAULT_SIZE, |tree| (tree.size().width().into(), tree.size().height().into()))
}

/// Returns the tree, and the omissions of the SVGs that `svg` embeds.
fn convert_to_tree(
    svg: &PrintSvg,
    fonts: Option<&dyn SvgFonts>,
) -> Result<(usvg::Tree, Vec<String>), ImageError> {
    let first_error = OnceLock::new();
    let (sender, omissions) = std::sync::mpsc::channel();
    let mut resolvers = create_resolvers(fonts);
    resolvers.image_href.resolve_data = Box::new(|_, bytes, _, _| {
        let image = resolve_embedded_image(bytes, fonts).map_err(|error| first_error.set(error)).ok()?;
        sender.send(image.1).ok()?;
        Some(image.0)
    });
    let tree = usvg::Tree::from_str(&svg.text, &create_options(), &resolvers).map_err(ImageError::malformed);
    drop(resolvers);
    first_error.into_inner().map_or(Ok((tree?, omissions.try_iter().flatten().collect())), Err)
}

fn resolve_embedded_image(
    bytes: Arc<Vec<u8>>,
    fonts: Option<&dyn SvgFonts>,
) -> Result<(ImageKind, Vec<String>), ImageError> {
    let image = match ImageFormat::detect(&bytes).ok_or(ImageError::UnknownFormat)? {
        ImageFormat::Svg => {
            let svg = rewrite_for_print(&bytes, fonts)?;
            let (tree, mut omissions) = convert_to_tree(&svg, fonts)?;
            omissions.extend(svg.omissions);
            return Ok((ImageKind::SVG(tree), omissions));
        }
        format if let Some(png) = normalize_to_png(&bytes, format)? => ImageKind::PNG(png.into()),
        ImageFormat::Png => ImageKind::PNG(bytes),
        ImageFormat::Jpeg => ImageKind::JPEG(bytes),
        ImageFormat::Gif => ImageKind::GIF(bytes),
        ImageFormat::Webp => ImageKind::WEBP(bytes),
    };
    Ok((image, Vec::new()))
}

fn create_options() -> usvg::Options {
    usvg::Options {
        font_family: "serif".into(),
        font_size: DEFAULT_FONT_SIZE as f32,
        max_depth: 4 * MAX_DEPTH as u32,
        ..usvg::Options::default()
    }
}

fn create_resolvers(fonts: Option<&dyn SvgFonts>) -> usvg::Resolvers<'_> {
    let mut resolvers = usvg::Resolvers::default();
    if let Some(fonts) = fonts {
        resolvers.font = fonts;
    }
    // The default resolver reads arbitrary file system paths.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    resolvers
}
