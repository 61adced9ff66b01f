//! Reads the positions of text and shapes from the content streams of a PDF.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Object, ObjectId};
use tiny_skia::{Point, Rect, Transform};

use super::sandbox::Sandbox;

/// Positions are in points from the lower left corner, so `Rect::top` is a rectangle's lower edge.
#[derive(Default)]
pub(crate) struct PdfPage {
    pub(crate) width: f32,
    pub(crate) height: f32,
    pub(crate) runs: Vec<TextRun>,
    pub(crate) filled_rects: Vec<Rect>,
    pub(crate) stroked_rects: Vec<Rect>,
    pub(crate) line_endpoints: Vec<Point>,
}

/// The text of one `TJ` operator.
#[derive(Debug)]
pub(crate) struct TextRun {
    pub(crate) text: String,
    pub(crate) start: Point,
    pub(crate) font_size: f32,
    pub(crate) is_upright: bool,
}

/// `path` is relative to `out`.
pub(crate) fn load_pdf(sandbox: &Sandbox, path: &str) -> Document {
    Document::load(sandbox.path(&format!("out/{path}"))).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// `path` is relative to `out`.
pub(crate) fn load_pages(sandbox: &Sandbox, path: &str) -> Vec<PdfPage> {
    let pdf = load_pdf(sandbox, path);
    pdf.page_iter().map(|page_id| PdfPage::parse(&pdf, page_id)).collect()
}

fn collect_numbers(objects: &[Object]) -> Vec<f32> {
    objects.iter().filter_map(|object| object.as_float().ok()).collect()
}

/// The box called `name`, such as `TrimBox`.
pub(crate) fn get_page_box(page: &Dictionary, name: &str) -> Vec<f32> {
    collect_numbers(page.get(name.as_bytes()).unwrap().as_array().unwrap())
}

pub(crate) fn get_first_page(pdf: &Document) -> &Dictionary {
    pdf.get_dictionary(pdf.get_pages()[&1]).unwrap()
}

impl PdfPage {
    fn parse(pdf: &Document, page_id: ObjectId) -> Self {
        let media_box = get_page_box(pdf.get_dictionary(page_id).unwrap(), "MediaBox");
        let mut page = Self { width: media_box[2], height: media_box[3], ..Self::default() };
        let fonts = pdf.get_page_fonts(page_id).unwrap();
        let encodings: HashMap<_, _> =
            fonts.iter().map(|(name, font)| (&name[..], font.get_font_encoding(pdf).unwrap())).collect();
        let (mut state_stack, mut transform) = (Vec::new(), Transform::identity());
        let (mut font_name, mut font_size) = (Vec::new(), 0.0);
        let (mut text_position, mut current_rect) = (Point::zero(), None);
        for operation in pdf.get_and_decode_page_content(page_id).unwrap().operations {
            let to_page_space = |mut point: Point| {
                transform.map_point(&mut point);
                point
            };
            match (operation.operator.as_str(), &collect_numbers(&operation.operands)[..]) {
                ("q", _) => state_stack.push((transform, font_name.clone(), font_size)),
                ("Q", _) => (transform, font_name, font_size) = state_stack.pop().unwrap(),
                ("cm", &[sx, ky, kx, sy, tx, ty]) => {
                    transform = transform.pre_concat(Transform::from_row(sx, ky, kx, sy, tx, ty));
                }
                ("re", &[x, y, width, height]) => {
                    current_rect =
                        Rect::from_xywh(x, y, width, height).and_then(|rect| rect.transform(transform));
                }
                ("f" | "B", _) => page.filled_rects.extend(current_rect.take()),
                ("S", _) => page.stroked_rects.extend(current_rect.take()),
                ("m" | "l", &[x, y]) => page.line_endpoints.push(to_page_space(Point::from_xy(x, y))),
                ("BT", _) => text_position = Point::zero(),
                ("Td", &[x, y]) => text_position += Point::from_xy(x, y),
                ("Tf", &[size]) => {
                    (font_name, font_size) = (operation.operands[0].as_name().unwrap().to_vec(), size)
                }
                ("TJ", _) => {
                    let strings = operation.operands[0].as_array().unwrap().iter().flat_map(Object::as_str);
                    let decode = |codes| Document::decode_text(&encodings[&font_name[..]], codes).unwrap();
                    page.runs.push(TextRun {
                        text: strings.map(decode).collect(),
                        start: to_page_space(text_position),
                        font_size,
                        is_upright: transform.sx > 0.0,
                    });
                }
                _ => {}
            }
        }
        page
    }

    /// The text of all runs, joined by spaces.
    pub(crate) fn text(&self) -> String {
        self.runs.iter().map(|run| run.text.trim()).collect::<Vec<_>>().join(" ")
    }

    /// The first run that contains `text`.
    #[track_caller]
    pub(crate) fn find_run(&self, text: &str) -> &TextRun {
        let run = self.runs.iter().find(|run| run.text.contains(text));
        run.unwrap_or_else(|| panic!("expected {text:?} in {:?}", self.text()))
    }
}

/// The first of `rects` that contains the start of `run`.
#[track_caller]
pub(crate) fn find_enclosing_rect(run: &TextRun, rects: &[Rect]) -> Rect {
    let Point { x, y } = run.start;
    let contains_start =
        |rect: &&Rect| (rect.left()..rect.right()).contains(&x) && (rect.top()..rect.bottom()).contains(&y);
    *rects.iter().find(contains_start).unwrap_or_else(|| panic!("expected {run:?} in one of {rects:?}"))
}

/// Asserts that each length is within 0.05pt of the expected one.
#[track_caller]
pub(crate) fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N]) {
    let is_near = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 0.05);
    assert!(is_near, "expected {expected:?}, found {actual:?}");
}
