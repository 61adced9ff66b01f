//! Images: metadata removal, orientation, colour profiles and SVG rendering.

mod cmyk;
mod color;
mod fixtures;
mod metadata;
mod orientation;
mod resampling;
mod svg;
