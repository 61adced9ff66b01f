//! Reads an OpenDocument spreadsheet.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use ssfmt::DateSystem;

use super::archive::{Archive, Element, WorkbookResult, XmlNode, XmlReader};
use super::grid::{CellBudget, CellContent, CellRange, Grid};
use super::numbers::{CellFormatter, format_iso_date, parse_displayed_number};
use super::rich_text::{Emphasis, RichText};
use crate::data::NodeKind;
use crate::locale::Locale;
use crate::source::CellAddress;

/// The part that has the sheets.
pub(super) const CONTENT_PART: &str = "content.xml";

/// The most spaces that one `text:s` element adds.
const MAX_REPEATED_SPACES: usize = 16;

/// The emphasis of each text style, by name.
type TextStyles = FxHashMap<String, Emphasis>;

/// Reads the sheets. `should_read` is given the name of each, and whether it is hidden.
pub(super) fn read_grids(
    archive: &mut Archive,
    should_read: &dyn Fn(&str, bool) -> bool,
    locale: Locale,
    budget: &mut CellBudget,
) -> WorkbookResult<Vec<Grid>> {
    let formatter = CellFormatter::new(locale, DateSystem::default());
    let (mut hidden_styles, mut grids) = (FxHashSet::default(), Vec::new());
    let mut text_styles = TextStyles::default();
    for part_name in ["styles.xml", CONTENT_PART] {
        if !archive.has_part(part_name) {
            continue;
        }
        let xml = archive.read_part(part_name)?;
        let (mut reader, document) = (XmlReader::new(&xml), Element::create_document());
        let mut style_name = String::new();
        while let Some(element) = reader.read_element(&document)? {
            let get_name = || element.get_attribute("name").unwrap_or_default().into_owned();
            match element.get_name() {
                "style" => style_name = get_name(),
                "text-properties" => {
                    let has_value =
                        |name, value| element.get_attribute(name).is_some_and(|actual| actual == value);
                    let (is_bold, is_italic) =
                        (has_value("font-weight", "bold"), has_value("font-style", "italic"));
                    text_styles.insert(style_name.clone(), Emphasis { is_bold, is_italic });
                }
                "table-properties" if is_undisplayed(&element) => {
                    _ = hidden_styles.insert(style_name.clone())
                }
                "table" => {
                    let is_hidden = is_undisplayed(&element)
                        || element
                            .get_attribute("style-name")
                            .is_some_and(|name| hidden_styles.contains(&*name));
                    let name = get_name();
                    let mut grid =
                        Grid { is_skipped: !should_read(&name, is_hidden), name, ..Grid::default() };
                    match grid.is_skipped {
                        true => reader.skip_element(&element)?,
                        false => {
                            read_table(&mut reader, &element, &formatter, &text_styles, &mut grid, budget)?
                        }
                    }
                    grids.push(grid);
                }
                // These contain deleted cells, copies of other files, and page headers.
                "tracked-changes" | "dde-links" | "master-styles" => reader.skip_element(&element)?,
                _ => {}
            }
        }
    }
    Ok(grids)
}

fn is_undisplayed(element: &Element) -> bool {
    element.get_attribute("display").is_some_and(|value| value == "false")
}

/// Returns the range that starts at `start`, and has the length in the attribute `name` of `element`.
fn get_range(start: u32, element: &Element, name: &str) -> Range<u32> {
    start..start.saturating_add(element.parse_attribute(name).unwrap_or(1))
}

fn read_table(
    reader: &mut XmlReader,
    table: &Element,
    formatter: &CellFormatter,
    text_styles: &TextStyles,
    grid: &mut Grid,
    budget: &mut CellBudget,
) -> WorkbookResult<()> {
    let (mut rows, mut declared_columns, mut columns) = (0..0, 0..0, 0..0);
    while let Some(element) = reader.read_element(table)? {
        let get_visibility = || element.get_attribute("visibility").filter(|value| value != "visible");
        match element.get_name() {
            "table-column" => {
                declared_columns = get_range(declared_columns.end, &element, "number-columns-repeated");
                if get_visibility().is_some() {
                    grid.hidden_columns.insert(declared_columns.clone());
                }
            }
            "table-row" => {
                (rows, columns) = (get_range(rows.end, &element, "number-rows-repeated"), 0..0);
                if let Some(visibility) = get_visibility() {
                    grid.hidden_rows.insert(rows.clone());
                    if visibility == "filter" {
                        grid.filtered_rows.insert(rows.clone());
                    }
                }
            }
            "table-cell" | "covered-table-cell" => {
                columns = get_range(columns.end, &element, "number-columns-repeated");
                let merged_range = CellRange {
                    rows: get_range(rows.start, &element, "number-rows-spanned"),
                    columns: get_range(columns.start, &element, "number-columns-spanned"),
                };
                if merged_range.rows.len() > 1 || merged_range.columns.len() > 1 {
                    grid.merged_ranges.push(merged_range);
                }
                let text = read_paragraphs(reader, &element, text_styles)?;
                let markup = text.as_ref().and_then(RichText::format_markup);
                let content = parse_cell(&element, text.map(|text| text.text), formatter);
                if let Some(content) = content.filter(|_| element.get_name() == "table-cell") {
                    let address = CellAddress { row: rows.start, column: columns.start };
                    grid.marked_up_texts.extend(markup.map(|markup| (address, markup)));
                    grid.fill_range(
                        CellRange { rows: rows.clone(), columns: columns.clone() },
                        &content,
                        budget,
                    )?;
                }
            }
            "shapes" => reader.skip_element(&element)?,
            _ => {}
        }
    }
    Ok(())
}

/// Returns the text of `cell`, or `None` if it has no paragraph.
fn read_paragraphs(
    reader: &mut XmlReader,
    cell: &Element,
    text_styles: &TextStyles,
) -> WorkbookResult<Option<RichText>> {
    let mut text: Option<RichText> = None;
    while let Some(element) = reader.read_element(cell)? {
        match element.get_name() {
            "p" | "h" => {
                text.iter_mut().for_each(|text| text.text.push('\n'));
                read_runs(reader, &element, text_styles, Emphasis::default(), text.get_or_insert_default())?;
            }
            // A comment or a drawing.
            _ => reader.skip_element(&element)?,
        }
    }
    Ok(text)
}

fn parse_cell(cell: &Element, text: Option<String>, formatter: &CellFormatter) -> Option<CellContent> {
    let (has_text, text) = (text.is_some(), text.unwrap_or_default());
    let formula = cell.get_attribute("formula");
    let has_error_text = formula.is_some()
        && (text.starts_with("Err:")
            || text.starts_with('#') && text.ends_with(['!', '?'])
            || text == "#N/A");
    if has_error_text || cell.iter_attributes("value-type").any(|value_type| value_type == "error") {
        return Some(CellContent::Error(text.into()));
    }
    let number = cell.parse_attribute("value").filter(|number: &f64| number.is_finite());
    match (cell.get_attribute("value-type").as_deref(), number) {
        (Some("float" | "percentage" | "currency"), Some(number)) => {
            // The General format may be stored with all the digits of the float, and a library may store no text.
            let is_raw = !has_text || text.len() > 15 && text.replace(',', ".").parse() == Ok(number);
            if is_raw { formatter.format_number(number, None) } else { parse_displayed_number(&text, number) }
        }
        (Some("boolean"), _) if cell.get_attribute("boolean-value").is_some() => {
            Some(CellContent::Value(NodeKind::Bool(cell.has_flag("boolean-value"))))
        }
        _ if has_text => CellContent::from_text(&text),
        _ if let Some(date) = cell.get_attribute("date-value") => format_iso_date(&date),
        _ if let Some(value) =
            cell.get_attribute("string-value").or_else(|| cell.get_attribute("time-value")) =>
        {
            CellContent::from_text(&value)
        }
        _ => formula.map(|formula| CellContent::Uncalculated(formula.trim_start_matches("of:").into())),
    }
}

/// Appends the content of `parent`, which has `emphasis`, to `text`.
fn read_runs(
    reader: &mut XmlReader,
    parent: &Element,
    text_styles: &TextStyles,
    emphasis: Emphasis,
    text: &mut RichText,
) -> WorkbookResult<()> {
    while let Some(node) = reader.read_node(parent)? {
        match node {
            XmlNode::Text(part) => text.append_run(&part, emphasis),
            XmlNode::Element(element) => match element.get_name() {
                "span" => {
                    let style = element.get_attribute("style-name").and_then(|name| text_styles.get(&*name));
                    read_runs(reader, &element, text_styles, style.copied().unwrap_or(emphasis), text)?;
                }
                "s" => {
                    text.text +=
                        &" ".repeat(element.parse_attribute("c").unwrap_or(1).min(MAX_REPEATED_SPACES))
                }
                "tab" => text.text.push('\t'),
                "line-break" => text.text.push('\n'),
                "annotation" | "ruby-text" => reader.skip_element(&element)?,
                _ => {}
            },
        }
    }
    Ok(())
}
