//! Writes small `.xlsx` files.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// A ZIP archive of `parts`, each a name and its content.
pub(crate) fn create_archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// A workbook of `sheets`, each with a name, its rows, and the XML that follows its cells.
///
/// A row is a line of cells separated by `|`. A name or a row that starts with `~` is hidden. A cell is a number,
/// `NUMBER@FORMAT`, an error that starts with `#`, `<r>` elements, or text.
pub(crate) fn create_xlsx(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    let format_relationship =
        |id: &str, kind: &str| format!("<Relationship Id='{id}' Type='types/{kind}' Target='{id}.xml'/>");
    let (mut parts, mut formats) = (Vec::new(), Vec::new());
    let (mut sheet_list, mut relationships) = (String::new(), format_relationship("styles", "styles"));
    for (index, (name, rows, suffix)) in sheets.iter().enumerate() {
        let state = if name.starts_with('~') { "hidden" } else { "visible" };
        sheet_list +=
            &format!("<sheet name='{}' state='{state}' r:id='s{index}'/>", name.trim_start_matches('~'));
        relationships += &format_relationship(&format!("s{index}"), "worksheet");
        let format_row = |row: &str| {
            let cells = row.trim_start_matches('~').split('|').map(|cell| format_cell(cell, &mut formats));
            format!("<row hidden='{}'>{}</row>", row.starts_with('~'), cells.collect::<String>())
        };
        let rows: String = rows.lines().map(format_row).collect();
        parts.push((
            format!("s{index}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{suffix}</worksheet>"),
        ));
    }
    let (codes, styles): (String, String) = (formats.iter().zip(200..))
        .map(|(code, id)| {
            (format!("<numFmt numFmtId='{id}' formatCode='{code}'/>"), format!("<xf numFmtId='{id}'/>"))
        })
        .unzip();
    let shared_parts = [
        (
            "_rels/.rels",
            format!("<Relationships>{}</Relationships>", format_relationship("book", "officeDocument")),
        ),
        ("_rels/book.xml.rels", format!("<Relationships>{relationships}</Relationships>")),
        ("book.xml", format!("<workbook><sheets>{sheet_list}</sheets></workbook>")),
        (
            "styles.xml",
            format!("<styleSheet><numFmts>{codes}</numFmts><cellXfs><xf/>{styles}</cellXfs></styleSheet>"),
        ),
    ];
    parts.extend(shared_parts.map(|(name, xml)| (name.into(), xml)));
    create_archive(&parts)
}

fn format_cell(cell: &str, formats: &mut Vec<String>) -> String {
    match cell.split_once('@') {
        Some((number, format)) => {
            formats.push(format.into());
            format!("<c s='{}'><v>{number}</v></c>", formats.len())
        }
        None if cell.starts_with('#') => format!("<c t='e'><v>{cell}</v></c>"),
        None if cell.starts_with("<r>") => format!("<c t='inlineStr'><is>{cell}</is></c>"),
        None if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        None => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
    }
}
