//! `<zone>`: content at a fixed position on a card or a handout.

use std::sync::Arc;

use ecow::EcoString;

use crate::icon::Silhouette;
use crate::style::{Color, Pt};

/// The attributes of a zone, other than its [`StyleOverrides`](super::StyleOverrides).
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Zone {
    /// `x`, `width` and `right`.
    pub horizontal: ZoneExtent,
    /// `y`, `height` and `bottom`.
    pub vertical: ZoneExtent,
    /// `rotate`: the clockwise rotation about the centre, in degrees.
    pub angle: f32,
    /// `valign`: the fraction of the unused height that is above the content.
    pub vertical_align: f32,
    /// `focus`: for each axis, the fraction of an image's excess size that is before the zone. `None` centres it.
    pub focus: Option<[f32; 2]>,
    /// `mask`: the outline that the zone is cut to.
    pub mask: Option<ZoneMask>,
    /// `outline`: the width and the colour of a line around each glyph.
    pub text_outline: Option<(Pt, Color)>,
    /// `min-font-size`: overrides the deck's `min_font_size`.
    pub min_font_size: Option<Pt>,
    /// `overflow="continue"`: whether text that does not fit continues on another face.
    pub can_continue: bool,
    /// The attributes that are style properties, as property names and valid values.
    pub declarations: Vec<(EcoString, EcoString)>,
}

/// The position and the size of a zone on one axis. At most two of the three are set.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ZoneExtent {
    /// The distance from the container's left or top edge.
    pub start: Option<ZoneLength>,
    /// The width or the height.
    pub size: Option<ZoneLength>,
    /// The distance from the container's right or bottom edge.
    pub end: Option<ZoneLength>,
}

/// A length on one axis of a zone's container.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ZoneLength {
    /// A length with a unit.
    Absolute(Pt),
    /// A fraction of the container's size.
    Fraction(f32),
}

/// The outline that a zone is cut to. It is stretched to the zone.
#[derive(Debug, Clone, PartialEq)]
pub enum ZoneMask {
    /// An ellipse.
    Ellipse,
    /// A hexagon, with corners at the ends of the zone's longer axis.
    Hexagon,
    /// A rhombus.
    Diamond,
    /// Unresolved: an icon code or the path of an SVG file.
    Unresolved(EcoString),
    /// The outlines of an icon or of an SVG file.
    Silhouette(Arc<Silhouette>),
}

impl ZoneExtent {
    /// Returns the offset and the size in a container of `container_size`. An unset distance is zero.
    pub fn resolve(&self, container_size: Pt) -> (Pt, Pt) {
        let [start, size, end] = [self.start, self.size, self.end].map(|length| match length? {
            ZoneLength::Absolute(length) => Some(length),
            ZoneLength::Fraction(fraction) => Some(container_size * fraction),
        });
        let size = size.unwrap_or(container_size - start.unwrap_or_default() - end.unwrap_or_default());
        (start.or(end.map(|end| container_size - end - size)).unwrap_or_default(), size)
    }
}
