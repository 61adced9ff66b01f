//! Icons that are computed from their names: dice, clocks, pips and boxes.

use std::f32::consts::TAU;

use ecow::{EcoString, eco_format};
use tiny_skia::{FillRule, LineCap, LineJoin, Path, PathBuilder, Rect, Stroke, Transform};

use super::{Silhouette, format_alt};

/// Shapes are defined in a box of this height, as Lucide's are, so that line widths match.
const GRID_SIZE: f32 = 24.0;
const CENTER: f32 = GRID_SIZE / 2.0;
const OUTER_LINE_WIDTH: f32 = 1.8;
const INNER_LINE_WIDTH: f32 = 1.3;

/// The maximum number of segments of a clock, and of marks in a row.
const MAX_COUNT: usize = 24;

type GridPoint = (f32, f32);

/// Returns the alternative text and the outlines of the icon called `name`, if it is a generated one.
pub(super) fn generate_icon(name: &str) -> Option<(EcoString, Silhouette)> {
    let parts: Vec<_> = name.split('-').filter(|part| *part != "of").collect();
    let parse_count = |text: &str| text.parse().ok().filter(|count| *count <= MAX_COUNT);
    let mut canvas = Canvas { width: GRID_SIZE, paths: Vec::new() };
    let mut alt = format_alt(name);
    match parts[..] {
        ["die" | "dice" | "d6", value] => {
            canvas.draw_die_face(parse_count(value).filter(|value| (1..=6).contains(value))?)
        }
        ["fate" | "fudge", face] => canvas.draw_fate_face(face)?,
        [kind @ ("clock" | "pips" | "boxes"), filled, total] => {
            let (filled_count, total_count) = (parse_count(filled)?, parse_count(total)?);
            (filled_count <= total_count && total_count > 0).then_some(())?;
            alt = eco_format!("{filled_count}/{total_count}");
            match kind {
                "clock" => canvas.draw_clock(filled_count, total_count),
                _ => canvas.draw_marks(filled_count, total_count, kind == "pips"),
            }
        }
        ["coin"] => canvas.draw_coin(),
        ["pip"] => canvas.draw_marks(1, 1, true),
        ["pip", "empty"] => canvas.draw_marks(0, 1, true),
        ["pips", count] => {
            let count = parse_count(count).filter(|count| *count > 0)?;
            alt = eco_format!("{count}");
            canvas.draw_marks(count, count, true);
        }
        [die] => canvas.draw_polyhedron(die)?,
        _ => return None,
    }
    let to_unit_box = Transform::from_scale(1.0 / GRID_SIZE, 1.0 / GRID_SIZE);
    let paths =
        canvas.paths.into_iter().filter_map(|path| Some((path.transform(to_unit_box)?, FillRule::Winding)));
    Some((alt, Silhouette { width: canvas.width / GRID_SIZE, paths: paths.collect() }))
}

struct Canvas {
    width: f32,
    paths: Vec<Path>,
}

impl Canvas {
    fn stroke_path(&mut self, path: Option<Path>, width: f32) {
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        self.paths.extend(path.and_then(|path| path.stroke(&stroke, 8.0)));
    }

    fn stroke_line(&mut self, points: &[GridPoint], width: f32) {
        self.stroke_path(build_polyline(points).finish(), width);
    }

    fn stroke_polygon(&mut self, points: &[GridPoint], width: f32) {
        let mut builder = build_polyline(points);
        builder.close();
        self.stroke_path(builder.finish(), width);
    }

    fn draw_die_outline(&mut self) {
        let (near, far, radius) = (2.4, GRID_SIZE - 2.4, 3.6);
        let mut builder = PathBuilder::new();
        builder.move_to(near + radius, near);
        builder.line_to(far - radius, near);
        builder.quad_to(far, near, far, near + radius);
        builder.line_to(far, far - radius);
        builder.quad_to(far, far, far - radius, far);
        builder.line_to(near + radius, far);
        builder.quad_to(near, far, near, far - radius);
        builder.line_to(near, near + radius);
        builder.quad_to(near, near, near + radius, near);
        builder.close();
        self.stroke_path(builder.finish(), OUTER_LINE_WIDTH);
    }

    fn draw_die_face(&mut self, value: usize) {
        self.draw_die_outline();
        let offset_y = if value == 6 { 5.0 } else { 4.5 };
        // Pips are added in pairs that are symmetric about the centre.
        let pairs = [(4.5, -offset_y), (4.5, offset_y), (4.5, 0.0)].into_iter().take(value / 2);
        let offsets =
            pairs.flat_map(|(x, y)| [(x, y), (-x, -y)]).chain((value % 2 == 1).then_some((0.0, 0.0)));
        let radius = if value == 1 { 2.6 } else { 2.0 };
        self.paths
            .extend(offsets.filter_map(|(x, y)| PathBuilder::from_circle(CENTER + x, CENTER + y, radius)));
    }

    fn draw_fate_face(&mut self, face: &str) -> Option<()> {
        let bar_count = ["blank", "minus", "plus"].iter().position(|name| *name == face)?;
        self.draw_die_outline();
        for bar in [[(7.5, CENTER), (16.5, CENTER)], [(CENTER, 7.5), (CENTER, 16.5)]].iter().take(bar_count) {
            self.stroke_line(bar, 2.6);
        }
        Some(())
    }

    fn draw_coin(&mut self) {
        self.stroke_path(PathBuilder::from_circle(CENTER, CENTER, 9.8), OUTER_LINE_WIDTH);
        self.stroke_path(PathBuilder::from_circle(CENTER, CENTER, 6.6), 1.0);
        self.paths.extend(build_polyline(&compute_polygon(4, 4.0)).finish());
    }

    fn draw_polyhedron(&mut self, die: &str) -> Option<()> {
        let hexagon = compute_polygon(6, 10.8);
        let (outline, edges): (Vec<_>, Vec<Vec<GridPoint>>) = match die {
            "d4" => {
                let outline = vec![(CENTER, 2.2), (22.6, 20.6), (1.4, 20.6)];
                let edges = outline.iter().map(|&corner| vec![corner, (CENTER, 14.5)]).collect();
                (outline, edges)
            }
            "d6" => (hexagon.clone(), [1, 3, 5].map(|index| vec![hexagon[index], (CENTER, CENTER)]).into()),
            "d8" => (hexagon.clone(), vec![[0, 2, 4, 0].map(|index| hexagon[index]).into()]),
            "d10" | "d100" => {
                let outline =
                    vec![(CENTER, 1.4), (22.4, 10.6), (22.0, 14.6), (CENTER, 22.6), (2.0, 14.6), (1.6, 10.6)];
                let (right, bottom, left) = ((17.4, 13.6), (CENTER, 17.0), (6.6, 13.6));
                let face = vec![outline[0], right, bottom, left, outline[0]];
                let edges =
                    vec![face, vec![right, outline[2]], vec![bottom, outline[3]], vec![left, outline[4]]];
                (outline, edges)
            }
            "d12" => {
                let (outline, face) = (compute_polygon(10, 10.6), compute_polygon(5, 6.2));
                let mut edges: Vec<_> = (0..5).map(|index| vec![face[index], outline[index * 2]]).collect();
                edges.push([&face[..], &face[..1]].concat());
                (outline, edges)
            }
            "d20" => {
                let face = compute_polygon(3, 6.4);
                let edges = (0..3).flat_map(|index| {
                    let (corner, next_corner) = (face[index], face[(index + 1) % 3]);
                    [
                        vec![hexagon[index * 2], corner, next_corner],
                        vec![corner, hexagon[index * 2 + 1], next_corner],
                    ]
                });
                (hexagon.clone(), edges.collect())
            }
            _ => return None,
        };
        self.stroke_polygon(&outline, OUTER_LINE_WIDTH);
        edges.iter().for_each(|edge| self.stroke_line(edge, INNER_LINE_WIDTH));
        Some(())
    }

    /// Draws a circle of `total_count` segments, of which the first `filled_count` are filled, clockwise from the top.
    fn draw_clock(&mut self, filled_count: usize, total_count: usize) {
        const RADIUS: f32 = 10.4;
        const ARC_STEP_COUNT: usize = 12;
        let line_width = (6.0 / total_count as f32).clamp(0.45, 1.1);
        self.stroke_path(PathBuilder::from_circle(CENTER, CENTER, RADIUS), 1.5);
        let step = TAU / total_count as f32;
        for index in 0..total_count {
            let start = step * index as f32;
            // A gap separates two filled segments, and a line separates any others.
            let is_gap = |boundary: usize| {
                filled_count > 1 && (filled_count == total_count || (1..filled_count).contains(&boundary))
            };
            if total_count > 1 && !is_gap(index) {
                self.stroke_line(&[(CENTER, CENTER), convert_polar(RADIUS, start)], line_width);
            }
            if index < filled_count {
                let insets =
                    [index, index + 1].map(|boundary| if is_gap(boundary) { line_width / 2.0 } else { 0.0 });
                let (first, last) = (start + insets[0] / RADIUS, start + step - insets[1] / RADIUS);
                let apex_span = if insets[0] == insets[1] { step / 2.0 } else { step };
                let apex_distance = insets[0].max(insets[1]) / apex_span.sin().max(0.1);
                let apex_angle = start + step / 2.0 * (1.0 + (insets[0] - insets[1]) / (line_width / 2.0));
                let arc = (0..=ARC_STEP_COUNT).map(|arc_step| {
                    convert_polar(RADIUS, first + (last - first) * arc_step as f32 / ARC_STEP_COUNT as f32)
                });
                let points: Vec<_> = arc.chain([convert_polar(apex_distance, apex_angle)]).collect();
                self.paths.extend(build_polyline(&points).finish());
            }
        }
    }

    /// Draws a row of `total_count` circles or squares, of which the first `filled_count` are filled.
    fn draw_marks(&mut self, filled_count: usize, total_count: usize, is_round: bool) {
        const PITCH: f32 = 18.0;
        const RADIUS: f32 = 6.6;
        self.width = PITCH * total_count as f32;
        for index in 0..total_count {
            let center_x = PITCH * (index as f32 + 0.5);
            let outline = match is_round {
                true => PathBuilder::from_circle(center_x, CENTER, RADIUS),
                false => Rect::from_xywh(center_x - RADIUS, CENTER - RADIUS, RADIUS * 2.0, RADIUS * 2.0)
                    .map(PathBuilder::from_rect),
            };
            self.paths.extend(outline.clone().filter(|_| index < filled_count));
            self.stroke_path(outline, 1.5);
        }
    }
}

fn build_polyline(points: &[GridPoint]) -> PathBuilder {
    let mut builder = PathBuilder::new();
    for &(x, y) in points {
        if builder.is_empty() { builder.move_to(x, y) } else { builder.line_to(x, y) }
    }
    builder
}

/// Returns the point at `radius` from the centre, at `angle` radians clockwise from the top.
fn convert_polar(radius: f32, angle: f32) -> GridPoint {
    (CENTER + radius * angle.sin(), CENTER - radius * angle.cos())
}

/// Returns the corners of a regular polygon, clockwise from the top.
fn compute_polygon(corner_count: usize, radius: f32) -> Vec<GridPoint> {
    (0..corner_count).map(|index| convert_polar(radius, TAU * index as f32 / corner_count as f32)).collect()
}
