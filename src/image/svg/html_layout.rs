//! Lays out the HTML in a `foreignObject` as SVG text. Diagram editors write their labels that way.
//!
//! It supports nested blocks, a flex container with one item, and wrapped, styled text.

use std::collections::BTreeSet;
use std::rc::Rc;

use resvg::usvg::roxmltree::Node;

use super::SvgFonts;
use super::computed_style::{ComputedStyle, MARGINS, PADDINGS, Variables};
use super::names::HTML_BLOCK_ELEMENTS;
use super::stylesheet::Stylesheet;
use super::text_style::SvgTextStyle;
use super::viewport::parse_length;
use super::xml::{XHTML_NAMESPACE, get_namespace, write_attribute, write_text};

/// The distance from the middle of a line to its baseline, in ems, for a typical text font.
const BASELINE_OFFSET: f64 = 0.35;

/// A line or a block, as SVG markup whose origin is its top left corner.
#[derive(Default)]
struct LayoutBox {
    width: f64,
    height: f64,
    /// The fraction of the container's free width that is on its left: 0 is left-aligned, 1 is right-aligned.
    alignment: f64,
    /// The top and bottom margins, which collapse with those of its siblings.
    margins: [f64; 2],
    markup: String,
}

/// A word, a space or a forced line break.
struct HtmlToken {
    text: String,
    width: f64,
    style: Rc<SvgTextStyle>,
}

/// The content of a block while it is being collected.
#[derive(Default)]
struct HtmlFlow {
    available_width: f64,
    /// Whether the block's width is that of its content.
    shrinks_to_fit: bool,
    boxes: Vec<LayoutBox>,
    /// The inline content after the last box.
    tokens: Vec<HtmlToken>,
}

pub(super) struct HtmlLayouter<'a, 'layout> {
    stylesheet: &'layout Stylesheet<'a>,
    fonts: Option<&'a dyn SvgFonts>,
    omissions: &'layout mut BTreeSet<String>,
}

impl<'a, 'layout> HtmlLayouter<'a, 'layout> {
    pub(super) fn new(
        stylesheet: &'layout Stylesheet<'a>,
        fonts: Option<&'a dyn SvgFonts>,
        omissions: &'layout mut BTreeSet<String>,
    ) -> Self {
        Self { stylesheet, fonts, omissions }
    }

    /// Returns the markup that replaces the content of `element`. Overflow is not clipped, because the printed
    /// fonts may be wider than those that the diagram was measured in.
    pub(super) fn layout_foreign_object(
        &mut self,
        element: Node<'a, '_>,
        style: &ComputedStyle<'a>,
        inherited_style: &SvgTextStyle,
        viewport: (f64, f64),
    ) -> String {
        let text_style = inherited_style.inherit(element, style);
        let [x, y, width, height] =
            [("x", viewport.0), ("y", viewport.1), ("width", viewport.0), ("height", viewport.1)].map(
                |(name, reference)| {
                    style
                        .get(name)
                        .and_then(|value| parse_length(value, text_style.size, Some(reference)))
                        .unwrap_or(0.0)
                },
            );
        let mut flow = HtmlFlow { available_width: width, ..HtmlFlow::default() };
        self.add_children(element, &style.variables, &Rc::new(text_style), Some(height), &mut flow);
        translate_markup(x, y, &stack_boxes(flow.finish(), width).markup)
    }

    fn add_children(
        &mut self,
        parent: Node<'a, '_>,
        variables: &Variables<'a>,
        text_style: &Rc<SvgTextStyle>,
        parent_height: Option<f64>,
        flow: &mut HtmlFlow,
    ) {
        for child in parent.children() {
            let name = child.tag_name().name();
            if child.is_text() {
                self.add_text(child.text().unwrap_or_default(), text_style, flow);
                continue;
            }
            let style = ComputedStyle::new(child, self.stylesheet, variables);
            let display = style.get("display").unwrap_or(if HTML_BLOCK_ELEMENTS.contains(name) {
                "block"
            } else {
                "inline"
            });
            let child_style = Rc::new(text_style.inherit(child, &style));
            if get_namespace(child) != XHTML_NAMESPACE || matches!(name, "img" | "table" | "ruby") {
                self.omissions.insert(format!("`{name}` inside a `foreignObject` is not supported"));
            }
            if display == "none" || matches!(name, "style" | "head") {
                continue;
            }
            // An inline block is laid out as a block only where it has no sibling to share a line with.
            let is_only_child =
                || child.prev_sibling().is_none_or(is_blank) && child.next_sibling().is_none_or(is_blank);
            if name == "br" {
                flow.tokens.push(HtmlToken { text: "\n".into(), width: 0.0, style: child_style });
            } else if display == "inline" || (display.starts_with("inline-") && !is_only_child()) {
                self.add_children(child, &style.variables, &child_style, parent_height, flow);
            } else {
                flow.break_lines();
                let mut block = self.layout_block(child, &style, &child_style, display, parent_height, flow);
                if display.starts_with("inline-") || (flow.shrinks_to_fit && style.get("width").is_none()) {
                    block.alignment = text_style.alignment;
                }
                flow.boxes.push(block);
            }
        }
    }

    fn add_text(&self, text: &str, style: &Rc<SvgTextStyle>, flow: &mut HtmlFlow) {
        let mut add_token = |text: &str| {
            let is_collapsed = text == " "
                && !style.preserves_spaces
                && flow.tokens.last().is_none_or(|token| matches!(&*token.text, " " | "\n"));
            if !text.is_empty() && !is_collapsed {
                let measure_token = |fonts: &dyn SvgFonts| {
                    fonts.measure_text(text, &style.family, style.is_bold, style.is_italic)
                };
                let width =
                    if text == "\n" { 0.0 } else { self.fonts.map_or(0.0, measure_token) * style.size };
                flow.tokens.push(HtmlToken { text: text.into(), width, style: style.clone() });
            }
        };
        let segmenter = icu_segmenter::LineSegmenter::new_for_non_complex_scripts(Default::default());
        let mut start = 0;
        for end in segmenter.segment_str(text) {
            let segment = &text[std::mem::replace(&mut start, end)..end];
            for part in segment.split_inclusive(|c: char| c.is_ascii_whitespace()) {
                let word = part.trim_ascii_end();
                add_token(word);
                match &part[word.len()..] {
                    "" => {}
                    "\n" if style.preserves_newlines => add_token("\n"),
                    _ => add_token(" "),
                }
            }
            if end < text.len() && !segment.ends_with(|c: char| c.is_ascii_whitespace()) && end > 0 {
                add_token(BREAK_OPPORTUNITY);
            }
        }
    }

    fn layout_block(
        &mut self,
        element: Node<'a, '_>,
        style: &ComputedStyle<'a>,
        text_style: &Rc<SvgTextStyle>,
        display: &str,
        parent_height: Option<f64>,
        parent: &HtmlFlow,
    ) -> LayoutBox {
        let name = element.tag_name().name();
        let get_length = |property, reference| parse_length(style.get(property)?, text_style.size, reference);
        let get_sides = |properties: [&'static str; 4], defaults: [f64; 4]| -> [f64; 4] {
            std::array::from_fn(|side| {
                get_length(properties[side], Some(parent.available_width)).unwrap_or(defaults[side])
            })
        };
        let default_margin = if matches!(name, "p" | "ul" | "ol" | "h1" | "h2" | "h3" | "h4" | "pre") {
            text_style.size
        } else {
            0.0
        };
        let margin = get_sides(MARGINS, [default_margin, 0.0, default_margin, 0.0]);
        let padding =
            get_sides(PADDINGS, [0.0, 0.0, 0.0, if matches!(name, "ul" | "ol") { 40.0 } else { 0.0 }]);
        let (padding_width, padding_height) = (padding[1] + padding[3], padding[0] + padding[2]);
        let includes_padding = f64::from(style.get("box-sizing") == Some("border-box"));
        let width = get_length("width", Some(parent.available_width))
            .map(|length| length - padding_width * includes_padding);
        let height =
            get_length("height", parent_height).map(|length| length - padding_height * includes_padding);
        let max_width = get_length("max-width", Some(parent.available_width)).unwrap_or(f64::INFINITY);
        let available_width =
            width.unwrap_or(parent.available_width - margin[1] - margin[3] - padding_width).min(max_width);
        let shrinks_to_fit = width.is_none() && (parent.shrinks_to_fit || display.starts_with("inline-"));
        let is_flex = display.ends_with("flex") || display.ends_with("grid");

        let mut flow =
            HtmlFlow { available_width, shrinks_to_fit: shrinks_to_fit || is_flex, ..HtmlFlow::default() };
        if name == "li" {
            let is_ordered = element.parent().is_some_and(|list| list.tag_name().name() == "ol");
            let number = element.prev_siblings().filter(|sibling| sibling.tag_name().name() == "li").count();
            self.add_text(
                &if is_ordered { format!("{number}. ") } else { "• ".into() },
                text_style,
                &mut flow,
            );
        }
        self.add_children(element, &style.variables, text_style, height, &mut flow);
        let boxes = flow.finish();
        let is_column = style.get("flex-direction").is_some_and(|direction| direction.starts_with("column"));
        if is_flex && !is_column && element.children().filter(Node::is_element).count() > 1 && boxes.len() > 1
        {
            self.omissions
                .insert("a row of flex or grid items inside a `foreignObject` is not supported".into());
        }
        if style.get("position").is_some_and(|position| position == "absolute")
            && (style.get("left").or(style.get("top"))).is_some()
        {
            self.omissions.insert("`position: absolute` inside a `foreignObject` is not supported".into());
        }
        let content_width = boxes.iter().map(|child_box| child_box.width).fold(0.0, f64::max);
        let width = if shrinks_to_fit { content_width } else { available_width };
        let content = stack_boxes(boxes, if is_flex { content_width } else { width });
        let height = height.unwrap_or(content.height);

        let (mut x, mut y) = (margin[3] + padding[3], padding[0]);
        if is_flex {
            let [main, cross] = ["justify-content", "align-items"]
                .map(|property| style.get(property).map_or(0.0, parse_flex_alignment));
            let (horizontal, vertical) = if is_column { (cross, main) } else { (main, cross) };
            x += (width - content.width) * horizontal;
            y += (height - content.height) * vertical;
        }
        let (width, height) = (width + padding_width, height + padding_height);
        let mut markup = style
            .get("background-color")
            .map_or_else(String::new, |color| draw_background(margin[3], width, height, color));
        markup += &translate_markup(x, y, &content.markup);
        LayoutBox {
            width: width + margin[1] + margin[3],
            height,
            alignment: 0.0,
            margins: [margin[0], margin[2]],
            markup,
        }
    }
}

/// A zero-width space: the text of a token at which a line may break.
const BREAK_OPPORTUNITY: &str = "\u{200b}";

impl HtmlFlow {
    fn finish(mut self) -> Vec<LayoutBox> {
        self.break_lines();
        self.boxes
    }

    /// Converts `tokens` to line boxes, greedily.
    fn break_lines(&mut self) {
        let tokens = std::mem::take(&mut self.tokens);
        let (mut start, mut last_opportunity, mut width) = (0, None, 0.0);
        for (index, token) in tokens.iter().enumerate() {
            width += token.width;
            match &*token.text {
                "\n" => {
                    self.boxes.push(layout_line(&tokens[start..=index]));
                    (start, last_opportunity, width) = (index + 1, None, 0.0);
                }
                " " | BREAK_OPPORTUNITY if token.style.wraps => last_opportunity = Some(index + 1),
                _ if width > self.available_width
                    && let Some(end) = last_opportunity.take() =>
                {
                    self.boxes.push(layout_line(&tokens[start..end]));
                    (start, width) = (end, tokens[end..=index].iter().map(|token| token.width).sum());
                }
                _ => {}
            }
        }
        if start < tokens.len() {
            self.boxes.push(layout_line(&tokens[start..]));
        }
    }
}

fn layout_line(tokens: &[HtmlToken]) -> LayoutBox {
    let get_maximum = |get_metric: fn(&SvgTextStyle) -> f64| {
        tokens.iter().map(|token| get_metric(&token.style)).fold(0.0, f64::max)
    };
    let (height, size) = (get_maximum(SvgTextStyle::get_line_height), get_maximum(|style| style.size));
    let alignment = tokens.first().map_or(0.0, |token| token.style.alignment);
    let end =
        tokens.iter().rposition(|token| !matches!(&*token.text, " " | "\n")).map_or(0, |index| index + 1);
    let mut line = LayoutBox { height, alignment, ..LayoutBox::default() };
    // The text must not inherit the SVG properties of the `foreignObject`.
    let mut text = format!(
        "<text y=\"{}\" xml:space=\"preserve\" stroke=\"none\" fill-opacity=\"1\" text-anchor=\"start\" dominant-baseline=\"auto\">",
        height / 2.0 + size * BASELINE_OFFSET
    );
    for token_run in tokens[..end].chunk_by(|a, b| Rc::ptr_eq(&a.style, &b.style)) {
        let width: f64 = token_run.iter().map(|token| token.width).sum();
        if let Some(color) = &token_run[0].style.inline_background {
            line.markup += &draw_background(line.width, width, height, color);
        }
        text.push_str("<tspan");
        token_run[0].style.write_attributes(&mut text);
        text.push('>');
        token_run
            .iter()
            .filter(|token| token.text != BREAK_OPPORTUNITY)
            .for_each(|token| write_text(&mut text, &token.text));
        text.push_str("</tspan>");
        line.width += width;
    }
    line.markup.extend([&text, "</text>"]);
    line
}

/// Stacks `boxes` vertically in a container of `width`.
fn stack_boxes(boxes: Vec<LayoutBox>, width: f64) -> LayoutBox {
    let mut stack = LayoutBox { width, ..LayoutBox::default() };
    let mut previous_margin = 0.0f64;
    for child_box in boxes {
        stack.height += previous_margin.max(child_box.margins[0]);
        stack.markup += &translate_markup(
            (width - child_box.width).max(0.0) * child_box.alignment,
            stack.height,
            &child_box.markup,
        );
        stack.height += child_box.height;
        previous_margin = child_box.margins[1];
    }
    stack.height += previous_margin;
    stack
}

fn parse_flex_alignment(value: &str) -> f64 {
    match value {
        _ if value.ends_with("center") => 0.5,
        _ if value.ends_with("end") => 1.0,
        _ => 0.0,
    }
}

fn draw_background(x: f64, width: f64, height: f64, color: &str) -> String {
    let mut markup = String::new();
    if color.parse::<svgtypes::Color>().is_ok() {
        markup = format!(
            "<rect x=\"{x}\" width=\"{width}\" height=\"{height}\" stroke=\"none\" fill-opacity=\"1\""
        );
        write_attribute(&mut markup, "fill", color);
        markup.push_str("/>");
    }
    markup
}

fn translate_markup(x: f64, y: f64, markup: &str) -> String {
    format!("<g transform=\"translate({x} {y})\">{markup}</g>")
}

fn is_blank(node: Node) -> bool {
    node.is_text() && node.text().is_some_and(|text| text.trim().is_empty())
}
