//! Lays out handouts: page-sized cards with fillable fields.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::card_face::{CardFace, create_uniform_bleed};
use super::content::unwrap_face;
use super::footer::CardFooter;
use super::handout_columns::HandoutColumns;
use super::marks::CutLine;
use super::outline::CardOutline;
use super::zones::{Backdrop, ZoneLayouter};
use super::{PrintContent, PrintFile, build_text_style, find_entry_location};
use crate::book::settings::CardShape;
use crate::finding::Finding;
use crate::resolve::{Card, Handout};
use crate::source::limits::MAX_CARD_PARTS;
use crate::style::{Element, Pt};
use crate::typeset::{
    BackgroundOptions, Control, Frame, FrameItem, FrameMark, InputFont, OVERFLOW, OutputPage, PageNumbers,
    Point, Size, StructureRole, Tag, TextStyle, Typesetter, Widget,
};

const DEFAULT_MARGIN: Pt = Pt::inches(0.5);
const DEFAULT_FOLDED_MARGIN: Pt = Pt::inches(0.3);
const DEFAULT_FONT_SIZE: Pt = Pt(10.0);

pub(super) fn layout_handout(
    typesetter: &Typesetter,
    page_numbers: &PageNumbers,
    handout: &Handout,
    sheets: &[&Card],
    findings: &mut Vec<Finding>,
) -> PrintFile {
    let page_numbers = (handout.settings.page_references != Some(false)).then_some(page_numbers);
    let layouter = HandoutLayouter::new(typesetter, page_numbers, handout, findings);
    let input_font = OnceLock::new();
    let get_input_font = || {
        let (font, _) = input_font.get_or_init(|| {
            let mut findings = Vec::new();
            (Arc::new(typesetter.select_input_font(handout.span, &mut findings)), findings)
        });
        font.clone()
    };
    let layout_sheet = |sheet: &&Card| {
        let mut findings = Vec::new();
        let build_page = |(index, page): (usize, CardFace)| {
            let mut frame = page.into_frame(create_uniform_bleed(Pt::ZERO));
            if handout.settings.fillable != Some(false) {
                tag_form_fields(&mut frame, None, &get_input_font);
            }
            if index == 0 && sheets.len() > 1 {
                frame
                    .items
                    .insert(0, (Point::ZERO, FrameMark::Heading(1, sheet.name.as_str().into()).into()));
            }
            OutputPage::from(frame)
        };
        let pages: Vec<_> =
            layouter.layout_sheet(sheet, &mut findings).into_iter().enumerate().map(build_page).collect();
        (pages, findings)
    };
    let (pages, sheet_findings): (Vec<_>, Vec<_>) = sheets.par_iter().map(layout_sheet).unzip();
    findings.extend(sheet_findings.into_iter().flatten());
    findings.extend(input_font.into_inner().into_iter().flat_map(|(_, findings)| findings));
    let pages = pages.into_iter().flatten().collect();
    PrintFile {
        path: handout.path(),
        content: PrintContent::Pages {
            title: handout.title.clone(),
            pages,
            duplex: None,
            needs_pdf_x: false,
        },
    }
}

/// Lays out the sheets of one handout.
pub(super) struct HandoutLayouter<'a> {
    typesetter: &'a Typesetter<'a>,
    /// `None` omits page references.
    page_numbers: Option<&'a PageNumbers>,
    handout: &'a Handout,
    page_size: Size,
    margin: Pt,
    base_style: TextStyle,
    footer: Option<CardFooter<'a>>,
}

impl<'a> HandoutLayouter<'a> {
    pub(super) fn new(
        typesetter: &'a Typesetter,
        page_numbers: Option<&'a PageNumbers>,
        handout: &'a Handout,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let settings = &handout.settings;
        let paper = settings.paper_size(&typesetter.book.settings);
        let page_size = Size::new(paper.width, paper.height);
        let panel_width = paper.width / settings.panel_count() as f32;
        let default_margin = if settings.panel_count() > 1 { DEFAULT_FOLDED_MARGIN } else { DEFAULT_MARGIN };
        let margin = settings
            .margin
            .map_or(default_margin, |margin| margin.0)
            .min(panel_width.min(paper.height) / 4.0);
        let base_style = TextStyle {
            has_page_references: page_numbers.is_some(),
            ..build_text_style(
                typesetter,
                settings.font_size,
                settings.min_font_size,
                DEFAULT_FONT_SIZE,
                page_size,
            )
        };
        let footer = (settings.footer != Some(false)).then(|| {
            let style = typesetter.compute_element_text(Element::Handout, &base_style);
            CardFooter::new(typesetter, &style, panel_width - margin * 2.0, handout.span, findings)
        });
        Self { typesetter, page_numbers, handout, page_size, margin, base_style, footer }
    }

    /// Returns the pages of `sheet`.
    pub(super) fn layout_sheet(&self, sheet: &Card, findings: &mut Vec<Finding>) -> Vec<CardFace> {
        let Self { typesetter, page_size, margin, .. } = *self;
        let settings = &self.handout.settings;
        let (blocks, properties, parent_style) = unwrap_face(
            typesetter,
            &sheet.front,
            Element::Handout,
            self.base_style,
            settings.font_size.is_some(),
        );
        let mut style = typesetter.compute_style(&properties, &parent_style, page_size.width);
        style.text = style.text.with_paper();
        let outline = CardOutline::new(CardShape::Rectangle, page_size);
        let mut zones = ZoneLayouter::new(typesetter, outline, Pt::ZERO, &sheet.name);
        let (layers, flow) = zones.layout_face(blocks, style.text);
        findings.append(&mut zones.findings);

        let footer_size = self.footer.as_ref().map_or(Size::default(), CardFooter::size);
        let footer_origin = Point::new(
            page_size.width - margin - footer_size.width,
            page_size.height - margin - footer_size.height,
        );
        let footer_gap = self.footer.as_ref().map_or(Pt::ZERO, |_| style.text.size * 0.5);
        let text_size = Size::new(page_size.width - margin * 2.0, footer_origin.y - margin - footer_gap);
        let gap = style.resolve_length(properties.gap);
        let columns =
            HandoutColumns::new(text_size, margin, gap, settings.panel_count(), settings.column_count());
        let center = Point::new(page_size.width / 2.0, page_size.height / 2.0);
        let flow_style = zones
            .find_backdrop_below_flow(center)
            .map_or(style.text, |backdrop| backdrop.adapt_style(style.text));
        let max_page_count = settings.pages.as_ref().map_or(MAX_CARD_PARTS, |pages| pages.get().into());
        let mut bodies =
            columns.layout_pages(typesetter, sheet, &flow, flow_style, max_page_count, findings).into_iter();
        let page_count = bodies.len().max(layers.count_faces());
        findings.extend(self.check_page_count(sheet, page_count));

        let location = find_entry_location(typesetter.book, sheet);
        let entry_page = self
            .page_numbers
            .zip(location)
            .and_then(|(numbers, location)| numbers.find_location_page(location));
        let footer = self
            .footer
            .as_ref()
            .filter(|_| settings.footer.is_some() || !zones.has_text_in(footer_origin, footer_size));
        let footer_backdrop =
            zones.find_backdrop(footer_origin).unwrap_or(Backdrop::Color(style.text.background));
        let build_page = |index: usize| {
            let mut frame = Frame::new(page_size);
            style.paint_sheet(page_size, BackgroundOptions::default(), &mut frame);
            layers.paint_below(index, &mut frame);
            frame.items.extend(bodies.next().map(|body| (Point::new(margin, margin), body.into())));
            layers.paint_above(index, &mut frame);
            if let Some(page_numbers) = self.page_numbers {
                typesetter.resolve_page_references(&mut frame, page_numbers);
            }
            if let Some(footer) = footer {
                frame
                    .push(footer_origin, footer.render(entry_page, (index + 1, page_count), footer_backdrop));
            }
            self.draw_fold_marks(&mut frame);
            let zone_outlines = zones.zone_outlines.clone();
            CardFace { content: frame, outline, band_fill: None, has_overhang: false, zone_outlines }
        };
        (0..page_count).map(build_page).collect()
    }

    fn check_page_count(&self, sheet: &Card, page_count: usize) -> Option<Finding> {
        let max_page_count =
            self.handout.settings.pages.as_ref().filter(|pages| page_count > pages.get().into())?;
        let message = format!(
            "`{}` needs {page_count} pages at {}pt, but `pages` allows {}",
            sheet.name, self.base_style.min_size.0, max_page_count.value
        );
        let finding = OVERFLOW.create_finding(max_page_count.span, message);
        let help = "shorten it, raise `pages`, or lower `min_font_size` or `margin`";
        Some(finding.with_related_span(sheet.span, "the sheet is defined here").with_help(help))
    }

    /// Marks each fold at the top and the bottom of `page`.
    fn draw_fold_marks(&self, page: &mut Frame) {
        let (Size { width, height }, panel_count) = (self.page_size, self.handout.settings.panel_count());
        for index in 1..panel_count {
            let (cut_line, x) = (CutLine::new(self.typesetter), width * (index as f32 / panel_count as f32));
            cut_line.draw_fold(Point::new(x, Pt::ZERO), Point::new(Pt::ZERO, cut_line.fold_length), page);
            cut_line.draw_fold(Point::new(x, height), Point::new(Pt::ZERO, -cut_line.fold_length), page);
        }
    }
}

/// Tags each empty text field and checkbox with `Role::Form`, which makes it interactive. Filled fields and checked
/// boxes remain static page content.
fn tag_form_fields(
    frame: &mut Frame,
    parent_tag: Option<&Tag>,
    get_input_font: &impl Fn() -> Arc<InputFont>,
) {
    let tag = frame.tag.as_ref().or(parent_tag);
    for (_, item) in &mut frame.items {
        match item {
            FrameItem::Frame(child_frame) => tag_form_fields(child_frame, tag, get_input_font),
            FrameItem::Widget(widget, size) if is_widget_empty(widget) => {
                widget.input_font = matches!(widget.control, Control::Field(_)).then(get_input_font);
                let mut form = Frame::new(*size).with_tag(Tag::new(StructureRole::Form, tag));
                form.push(Point::ZERO, item.clone());
                *item = form.into();
            }
            _ => {}
        }
    }
}

fn is_widget_empty(widget: &Widget) -> bool {
    match &widget.control {
        Control::Checkbox(checkbox) => !checkbox.is_checked,
        Control::Field(field) => field.value.is_empty(),
    }
}
