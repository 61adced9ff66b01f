//! The Lucide icon set, read from its font.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{FillRule, Path, PathBuilder};

use super::Silhouette;

/// Each line has a Lucide name and then its aliases.
const ALIASES: &str = include_str!("../../templates/icons/aliases.txt");

/// Returns the icon with the name or alias `name`. If `is_solid`, its enclosed areas are filled.
pub(super) fn build_silhouette(name: &str, is_solid: bool) -> Option<Silhouette> {
    let target = find_alias_target(name).unwrap_or(name);
    let (target, is_solid) = target.strip_suffix("-solid").map_or((target, is_solid), |base| (base, true));
    let character = lucide_icons::Icon::try_from(target).ok()?.unicode();
    let font = FontRef::new(lucide_icons::LUCIDE_FONT_BYTES).ok()?;
    let glyph = font.outline_glyphs().get(font.charmap().map(character)?)?;
    let mut pen = ContourPen::default();
    glyph.draw(DrawSettings::unhinted(Size::unscaled(), LocationRef::default()), &mut pen).ok()?;

    let units_per_em = f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em);
    let areas: Vec<_> = pen.contours.iter().map(compute_signed_area).collect();
    // The largest contour is an outer one, and a hole has the opposite direction.
    let outer_area = areas.iter().copied().max_by(|left, right| left.abs().total_cmp(&right.abs()))?;
    let mut builder = PathBuilder::new();
    for (contour, area) in pen.contours.iter().zip(areas) {
        if !is_solid || area * outer_area > 0.0 {
            builder.push_path(contour);
        }
    }
    let transform =
        tiny_skia::Transform::from_row(1.0 / units_per_em, 0.0, 0.0, -1.0 / units_per_em, 0.0, 1.0);
    Some(Silhouette { width: 1.0, paths: vec![(builder.finish()?.transform(transform)?, FillRule::Winding)] })
}

fn find_alias_target(alias: &str) -> Option<&'static str> {
    ALIASES.lines().find_map(|line| {
        let (target, aliases) = line.split_once(": ")?;
        aliases.split(' ').any(|candidate| candidate == alias).then_some(target)
    })
}

/// Twice the area of the control polygon of `contour`. The sign gives its direction.
fn compute_signed_area(contour: &Path) -> f32 {
    let points = contour.points();
    points.iter().zip(points.iter().cycle().skip(1)).map(|(from, to)| from.x * to.y - to.x * from.y).sum()
}

/// Collects each contour of a glyph as a separate path.
#[derive(Default)]
struct ContourPen {
    builder: PathBuilder,
    contours: Vec<Path>,
}

impl OutlinePen for ContourPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.builder.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.builder.line_to(x, y);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.builder.quad_to(control_x, control_y, x, y);
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.builder.cubic_to(first_x, first_y, second_x, second_y, x, y);
    }

    fn close(&mut self) {
        self.builder.close();
        self.contours.extend(std::mem::take(&mut self.builder).finish());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{ALIASES, build_silhouette};

    #[test]
    fn every_alias_is_unique_and_names_an_icon() {
        let mut seen_aliases = BTreeSet::new();
        for alias in ALIASES.lines().flat_map(|line| line.split(' ').skip(1)) {
            assert!(build_silhouette(alias, false).is_some(), "`{alias}` has no icon");
            assert!(seen_aliases.insert(alias), "`{alias}` is listed twice");
        }
    }
}
