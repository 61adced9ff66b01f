//! Lengths and colours as authors write them.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::image::Cmyk;

/// A length in points, 72 to the inch. Written with a unit: `10pt`, `3mm`, `1.5cm` or `0.125in`.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pt(pub f32);

impl Pt {
    /// No length.
    pub const ZERO: Self = Self(0.0);

    /// A length given in inches.
    pub const fn inches(inches: f32) -> Self {
        Self(inches * 72.0)
    }

    /// A length given in millimetres.
    pub const fn mm(mm: f32) -> Self {
        Self(mm * 72.0 / 25.4)
    }

    /// The longer of the two.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// The shorter of the two.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

impl FromStr for Pt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, unit) =
            text.split_at(text.find(|c: char| c.is_alphabetic() || c == '"').unwrap_or(text.len()));
        let number = number.trim().replace(',', ".").parse::<f32>().ok().filter(|n| n.abs() < 1e5);
        match (number, unit.to_lowercase().as_str()) {
            (Some(n), "pt") => Ok(Self(n)),
            (Some(n), "mm") => Ok(Self::mm(n)),
            (Some(n), "cm") => Ok(Self::mm(n * 10.0)),
            (Some(n), "in" | "inch" | "inches" | "\"") => Ok(Self::inches(n)),
            (Some(0.0), "") => Ok(Self::ZERO),
            _ => Err(format!(
                "`{text}` is not a length; write a number and a unit, such as 10pt, 3mm or 0.5in"
            )),
        }
    }
}

impl TryFrom<String> for Pt {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Add for Pt {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Pt {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Pt {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f32> for Pt {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl Div<f32> for Pt {
    type Output = Self;
    fn div(self, divisor: f32) -> Self {
        Self(self.0 / divisor)
    }
}

impl Div for Pt {
    type Output = f32;
    fn div(self, other: Self) -> f32 {
        self.0 / other.0
    }
}

impl AddAssign for Pt {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Pt {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Sum for Pt {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, Add::add)
    }
}

/// A colour. Written as in CSS: `"#7a1f1f"` (in quotes), `teal` or `cmyk(0% 80% 90% 30%)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Color {
    /// The red channel, in sRGB.
    pub red: u8,
    /// The green channel, in sRGB.
    pub green: u8,
    /// The blue channel, in sRGB.
    pub blue: u8,
    /// The inks that a CMYK file uses instead of converting the channels.
    #[serde(skip)]
    pub cmyk: Option<Cmyk>,
}

impl Color {
    /// Creates an sRGB colour.
    pub const fn from_rgb(red: u8, green: u8, blue: u8) -> Self {
        Self { red, green, blue, cmyk: None }
    }

    /// Creates the colour of `inks`. No ink is equal to white.
    pub fn from_cmyk(inks: Cmyk) -> Self {
        if inks.compute_total() == 0 {
            return Self::from_rgb(u8::MAX, u8::MAX, u8::MAX);
        }
        let [red, green, blue] = inks.to_srgb();
        Self { red, green, blue, cmyk: Some(inks) }
    }

    /// Returns the sRGB channels.
    pub fn to_rgb(self) -> [u8; 3] {
        [self.red, self.green, self.blue]
    }

    /// Returns the entry for [`ImageAsset::ink_palette`](crate::image::ImageAsset::ink_palette), if this has inks.
    pub fn to_palette_entry(self) -> Option<([u8; 3], Cmyk)> {
        Some((self.to_rgb(), self.cmyk?))
    }

    /// Whether the sRGB channels are equal.
    pub fn is_gray(self) -> bool {
        self.red == self.green && self.green == self.blue
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(result) = super::cmyk::parse_cmyk(text) {
            return result.map(|(color, _)| color);
        }
        match text.parse::<svgtypes::Color>() {
            Ok(color) => Ok(Self::from_rgb(color.red, color.green, color.blue)),
            Err(_) => Err(format!("`{text}` is not a colour; write one such as \"#7a1f1f\" or teal")),
        }
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.red, self.green, self.blue)
    }
}
