//! The size and the shape of a card.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Paper;
use crate::style::Pt;

/// The distance between the opposite sides of a regular hexagon, as a fraction of that between its opposite corners.
pub const HEXAGON_RATIO: f32 = 0.866_025_4;

const POKER: Paper = Paper::inches(2.5, 3.5);
const DEFAULT_DIAMETER: Pt = Pt::inches(1.5);
const DEFAULT_HEXAGON_SIZE: Pt = Pt::inches(3.0);

const CARD_SIZES: &[(&str, Paper)] = &[
    ("poker", POKER),
    ("bridge", Paper::inches(2.25, 3.5)),
    ("tarot", Paper::inches(2.75, 4.75)),
    ("index", Paper::inches(3.0, 5.0)),
    ("large-index", Paper::inches(4.0, 6.0)),
];

/// The orientation of a card or a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Orientation {
    /// Taller than wide. A hexagon has a corner at the top.
    Portrait,
    /// Wider than tall. A hexagon has a side at the top.
    Landscape,
}

/// The line along which a card is cut.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CardShape {
    /// A rectangle with square corners.
    #[default]
    Rectangle,
    /// A rectangle with rounded corners.
    Rounded,
    /// A circle.
    Circle,
    /// A regular hexagon.
    Hexagon,
}

impl CardShape {
    /// Whether a card of this shape is cut along straight lines across the sheet.
    pub fn is_rectangular(self) -> bool {
        matches!(self, Self::Rectangle | Self::Rounded)
    }

    /// Returns the bounding box of a card of this shape. A circle or a hexagon is the largest that fits in `size`.
    pub(super) fn compute_bounds(self, size: Option<CardSize>, orientation: Option<Orientation>) -> Paper {
        let size = size.unwrap_or(match self {
            Self::Rectangle | Self::Rounded => CardSize::Box(POKER),
            Self::Circle => CardSize::Across(DEFAULT_DIAMETER),
            Self::Hexagon => CardSize::Across(DEFAULT_HEXAGON_SIZE),
        });
        let bounds = size.to_box().with_orientation(orientation);
        let (short_side, long_side) = (bounds.width.min(bounds.height), bounds.width.max(bounds.height));
        match self {
            Self::Rectangle | Self::Rounded => bounds,
            Self::Circle => Paper { width: short_side, height: short_side },
            Self::Hexagon => {
                let side_distance = match size {
                    CardSize::Across(distance) => distance,
                    CardSize::Box(_) => short_side.min(long_side * HEXAGON_RATIO),
                };
                let orientation =
                    orientation.or((bounds.height > bounds.width).then_some(Orientation::Portrait));
                Paper { width: side_distance / HEXAGON_RATIO, height: side_distance }
                    .with_orientation(orientation)
            }
        }
    }
}

/// A size of card: a name, a width and a height such as `44mm x 68mm`, or one length.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub enum CardSize {
    /// A width and a height.
    Box(Paper),
    /// The side of a square, the diameter of a circle, or the distance between the opposite sides of a hexagon.
    Across(Pt),
}

impl CardSize {
    fn to_box(self) -> Paper {
        match self {
            Self::Box(size) => size,
            Self::Across(length) => Paper { width: length, height: length },
        }
    }
}

impl TryFrom<String> for CardSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let normalized = text.trim().to_lowercase().replace([' ', '_'], "-");
        let named_size = CARD_SIZES.iter().find(|(name, _)| *name == normalized).map(|(_, size)| *size);
        let size = named_size.or_else(|| Paper::from_lengths(&text)).or_else(|| text.clone().try_into().ok());
        let size = size.map(Self::Box).or_else(|| text.parse().ok().map(Self::Across)).ok_or_else(|| {
            format!(
                "unknown card size `{text}`; expected one of {}, a6, a5, half-letter, or one or two lengths such \
                as 44mm x 68mm",
                CARD_SIZES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
            )
        })?;
        let Paper { width, height } = size.to_box();
        match [width, height].iter().all(|side| (Pt::inches(0.75)..=Pt::inches(50.0)).contains(side)) {
            true => Ok(size),
            false => Err(format!("each side of a card must be from 0.75in to 50in, found `{text}`")),
        }
    }
}

impl Paper {
    /// Returns this size, rotated to `orientation` if one is given.
    pub(super) fn with_orientation(self, orientation: Option<Orientation>) -> Self {
        let (short, long) = (self.width.min(self.height), self.width.max(self.height));
        match orientation {
            Some(Orientation::Portrait) => Self { width: short, height: long },
            Some(Orientation::Landscape) => Self { width: long, height: short },
            None => self,
        }
    }
}
