//! Reads an Office Open XML workbook.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use ecow::EcoString;
use regex::{Captures, Regex};
use rustc_hash::FxHashMap;
use ssfmt::{DateSystem, NumberFormat};

use super::archive::{Archive, Element, WorkbookError, WorkbookResult, XmlReader};
use super::grid::{CellBudget, CellContent, CellRange, Grid};
use super::numbers::{CellFormatter, DATE_FORMAT, DATE_TIME_FORMAT, format_iso_date};
use super::rich_text::{Emphasis, RichText};
use crate::data::NodeKind;
use crate::locale::Locale;
use crate::source::CellAddress;

/// Excel's limit on the length of a number format, in characters.
const MAX_FORMAT_LENGTH: usize = 255;

/// The escape of a character that XML cannot contain, such as `_x000D_`.
static CHARACTER_ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("_x([0-9A-Fa-f]{4})_").expect("the pattern is valid"));

/// A reference from one part of the archive to another.
struct Relationship {
    /// The last segment of its type, such as `worksheet`.
    kind: String,
    part_name: String,
}

/// The parts that all sheets refer to.
struct SharedParts {
    strings: Vec<RichText>,
    /// The number format of each cell style. `None` is the General format.
    formats: Vec<Option<Arc<NumberFormat>>>,
    formatter: CellFormatter,
    /// Set by libraries that write formulas but cannot calculate them.
    requires_calculation: bool,
}

/// Reads the sheets. `should_read` is given the name of each, and whether it is hidden.
pub(super) fn read_grids(
    archive: &mut Archive,
    should_read: &dyn Fn(&str, bool) -> bool,
    locale: Locale,
    budget: &mut CellBudget,
) -> WorkbookResult<Vec<Grid>> {
    let find_part = |relationships: &FxHashMap<String, Relationship>, kind: &str| {
        let matches = relationships.values().filter(|relationship| relationship.kind == kind);
        matches.map(|relationship| relationship.part_name.clone()).min()
    };
    let workbook_part = find_part(&read_relationships(archive, "")?, "officeDocument")
        .ok_or_else(|| WorkbookError::Invalid("the archive has no workbook part".into()))?;
    let relationships = read_relationships(archive, &workbook_part)?;

    let xml = archive.read_part(&workbook_part)?;
    let (mut reader, document) = (XmlReader::new(&xml), Element::create_document());
    let (mut sheets, mut date_system, mut requires_calculation) = (Vec::new(), DateSystem::Date1900, false);
    while let Some(element) = reader.read_element(&document)? {
        match element.get_name() {
            "workbookPr" if element.has_flag("date1904") => date_system = DateSystem::Date1904,
            "calcPr" => requires_calculation = element.has_flag("fullCalcOnLoad"),
            "sheet" => sheets.push(element),
            _ => {}
        }
    }
    let mut read_optional_part = |kind| {
        let name = find_part(&relationships, kind).filter(|name| archive.has_part(name));
        name.map_or(Ok(String::new()), |name| archive.read_part(&name))
    };
    let shared = SharedParts {
        strings: parse_shared_strings(&read_optional_part("sharedStrings")?)?,
        formats: parse_formats(&read_optional_part("styles")?)?,
        formatter: CellFormatter::new(locale, date_system),
        requires_calculation,
    };

    let mut grids = Vec::new();
    for sheet in sheets {
        let name = sheet.get_attribute("name").unwrap_or_default().into_owned();
        let relationship = (sheet.get_attribute("id").and_then(|id| relationships.get(&*id)))
            .ok_or_else(|| WorkbookError::Invalid(format!("the sheet `{name}` has no part")))?;
        let is_hidden = sheet.get_attribute("state").is_some_and(|state| state != "visible");
        let mut grid = Grid { is_skipped: !should_read(&name, is_hidden), name, ..Grid::default() };
        if !grid.is_skipped && relationship.kind == "worksheet" {
            parse_sheet(&archive.read_part(&relationship.part_name)?, &shared, &mut grid, budget)?;
        }
        grids.push(grid);
    }
    Ok(grids)
}

/// Returns the relationships of the part `part_name` by their ids. The empty name is the archive itself.
fn read_relationships(
    archive: &mut Archive,
    part_name: &str,
) -> WorkbookResult<FxHashMap<String, Relationship>> {
    let (directory, file_name) = part_name.split_at(part_name.rfind('/').map_or(0, |index| index + 1));
    let xml = archive.read_part(&format!("{directory}_rels/{file_name}.rels"))?;
    let (mut reader, document) = (XmlReader::new(&xml), Element::create_document());
    let mut relationships = FxHashMap::default();
    while let Some(element) = reader.read_element(&document)? {
        if let [Some(id), Some(kind), Some(target)] =
            ["Id", "Type", "Target"].map(|name| element.get_attribute(name))
        {
            let part_name =
                target.strip_prefix('/').map_or_else(|| format!("{directory}{target}"), str::to_owned);
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            relationships.insert(id.into_owned(), Relationship { kind, part_name });
        }
    }
    Ok(relationships)
}

fn parse_shared_strings(xml: &str) -> WorkbookResult<Vec<RichText>> {
    let (mut reader, document) = (XmlReader::new(xml), Element::create_document());
    let (mut strings, mut budget) = (Vec::new(), CellBudget::new());
    while let Some(element) = reader.read_element(&document)? {
        if element.get_name() == "si" {
            budget.charge(1, 0)?;
            strings.push(read_string(&mut reader, &element)?);
        }
    }
    Ok(strings)
}

/// Returns the text of the runs in `string`, without their phonetic annotations.
fn read_string(reader: &mut XmlReader, string: &Element) -> WorkbookResult<RichText> {
    let (mut text, mut emphasis) = (RichText::default(), Emphasis::default());
    while let Some(element) = reader.read_element(string)? {
        let is_enabled = || element.get_attribute("val").is_none() || element.has_flag("val");
        match element.get_name() {
            "r" => emphasis = Emphasis::default(),
            "b" => emphasis.is_bold = is_enabled(),
            "i" => emphasis.is_italic = is_enabled(),
            "t" => text.append_run(&decode_escapes(&reader.read_text(&element)?), emphasis),
            "rPh" => reader.skip_element(&element)?,
            _ => {}
        }
    }
    Ok(text)
}

fn decode_escapes(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    CHARACTER_ESCAPE.replace_all(text, |captures: &Captures| {
        let character = u32::from_str_radix(&captures[1], 16).ok().and_then(char::from_u32);
        character.map_or_else(|| captures[0].to_owned(), String::from)
    })
}

fn parse_formats(xml: &str) -> WorkbookResult<Vec<Option<Arc<NumberFormat>>>> {
    let parse_format = |code: &str| {
        let is_custom = !code.eq_ignore_ascii_case("general") && code.chars().count() <= MAX_FORMAT_LENGTH;
        // An empty section, as in `;;;`, hides the value, but ssfmt reads it as General.
        let sections = code.split(';').map(|section| if section.is_empty() { "\" \"" } else { section });
        let parse_code = || NumberFormat::parse(&sections.collect::<Vec<_>>().join(";")).ok().map(Arc::new);
        (is_custom && !code.is_empty()).then(parse_code).flatten()
    };
    let (mut reader, document) = (XmlReader::new(xml), Element::create_document());
    let (mut formats_by_id, mut formats, mut budget) = (FxHashMap::default(), Vec::new(), CellBudget::new());
    while let Some(element) = reader.read_element(&document)? {
        match element.get_name() {
            "numFmt" => {
                let code = element.get_attribute("formatCode").unwrap_or_default();
                // A parsed format is far larger than its code.
                budget.charge(1, 64 * code.len())?;
                formats_by_id.insert(element.parse_attribute("numFmtId").unwrap_or(0), parse_format(&code));
            }
            "xf" => {
                budget.charge(1, 0)?;
                let id = element.parse_attribute("numFmtId").unwrap_or(0);
                let format =
                    formats_by_id.entry(id).or_insert_with(|| parse_format(get_built_in_format(id)?));
                formats.push(format.clone());
            }
            // Cells do not refer to the styles in these lists by index.
            "cellStyleXfs" | "dxfs" => reader.skip_element(&element)?,
            _ => {}
        }
    }
    Ok(formats)
}

/// The code of a format that a file need not define. Those that depend on the reader's region get a neutral one.
fn get_built_in_format(id: u32) -> Option<&'static str> {
    match id {
        5 | 6 | 41 | 42 => Some("#,##0"),
        7 | 8 | 43 | 44 => Some("#,##0.00"),
        14 | 27..=31 | 36 | 50..=58 => Some(DATE_FORMAT),
        22 => Some(DATE_TIME_FORMAT),
        32..=35 => Some("h:mm:ss"),
        _ => ssfmt::format_code_from_id(id),
    }
}

fn parse_sheet(
    xml: &str,
    shared: &SharedParts,
    grid: &mut Grid,
    budget: &mut CellBudget,
) -> WorkbookResult<()> {
    let (mut reader, document) = (XmlReader::new(xml), Element::create_document());
    // A row or a cell without an address follows the previous one.
    let (mut row_number, mut next_column) = (0_u32, 0);
    while let Some(element) = reader.read_element(&document)? {
        let parse_range = || element.get_attribute("ref").and_then(|range| CellRange::parse(&range));
        let is_hidden =
            |size_name| element.has_flag("hidden") || element.parse_attribute(size_name) == Some(0.0);
        match element.get_name() {
            "col" if is_hidden("width") => {
                let [first, last] = ["min", "max"].map(|name| element.parse_attribute(name).unwrap_or(0_u32));
                grid.hidden_columns.insert(first.saturating_sub(1)..last);
            }
            "row" => {
                row_number = element.parse_attribute("r").unwrap_or(row_number.saturating_add(1));
                next_column = 0;
                if is_hidden("ht") {
                    grid.hidden_rows.insert(row_number.saturating_sub(1)..row_number);
                }
            }
            "c" => {
                let CellAddress { row, column } =
                    (element.get_attribute("r").and_then(|text| CellAddress::parse(&text)))
                        .unwrap_or(CellAddress { row: row_number.saturating_sub(1), column: next_column });
                next_column = column.saturating_add(1);
                let mut markup = None;
                if let Some(content) = read_cell(&mut reader, &element, shared, &mut markup)? {
                    budget.charge(usize::from(markup.is_some()), markup.as_deref().map_or(0, str::len))?;
                    grid.marked_up_texts.extend(markup.map(|markup| (CellAddress { row, column }, markup)));
                    grid.fill_range(
                        CellRange { rows: row..row + 1, columns: column..next_column },
                        &content,
                        budget,
                    )?;
                }
            }
            "mergeCell" => grid.merged_ranges.extend(parse_range()),
            "autoFilter" => {
                // An empty element only shows the filter buttons.
                if let (Some(range), Some(_)) = (parse_range(), reader.read_element(&element)?) {
                    grid.filtered_rows.insert(range.rows);
                }
            }
            "extLst" | "customSheetViews" | "oleObjects" | "controls" | "AlternateContent" => {
                reader.skip_element(&element)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Sets `markup` if the emphasis of the cell's text varies.
fn read_cell(
    reader: &mut XmlReader,
    cell: &Element,
    shared: &SharedParts,
    markup: &mut Option<EcoString>,
) -> WorkbookResult<Option<CellContent>> {
    let (mut value, mut formula) = (None, None);
    while let Some(element) = reader.read_element(cell)? {
        match element.get_name() {
            "v" => value = Some(reader.read_text(&element)?),
            "is" => {
                let string = read_string(reader, &element)?;
                (*markup, value) = (string.format_markup(), Some(string.text));
            }
            "f" => formula = Some(reader.read_text(&element)?),
            _ => {}
        }
    }
    let cell_type = cell.get_attribute("t");
    let cell_type = cell_type.as_deref().unwrap_or("n");
    let has_result = match value.as_deref() {
        None => false,
        Some("") => cell_type != "n",
        // Such a library stores 0 as the result of every formula.
        Some("0") => !(shared.requires_calculation && cell_type == "n"),
        Some(_) => true,
    };
    if let Some(formula) = formula.filter(|_| !has_result) {
        return Ok(Some(CellContent::Uncalculated(format!("={formula}").into())));
    }
    let Some(value) = value.filter(|value| !value.is_empty()) else { return Ok(None) };
    let format = shared.formats.get(cell.parse_attribute("s").unwrap_or(0_usize)).and_then(Option::as_deref);
    let create_error =
        || WorkbookError::Invalid(format!("a cell of type `{cell_type}` has the value `{value:.20}`"));
    Ok(match cell_type {
        "s" => {
            let text = value.trim().parse().ok().and_then(|index: usize| shared.strings.get(index));
            let string = text.ok_or_else(create_error)?;
            *markup = string.format_markup();
            shared.formatter.format_text(&string.text, format)
        }
        "inlineStr" => shared.formatter.format_text(&value, format),
        "str" => shared.formatter.format_text(&decode_escapes(&value), format),
        "b" => Some(CellContent::Value(NodeKind::Bool(matches!(value.trim(), "1" | "true")))),
        "e" => Some(CellContent::Error(value.into())),
        "d" => format_iso_date(&value),
        _ => {
            let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
            shared.formatter.format_number(number.ok_or_else(create_error)?, format)
        }
    })
}
