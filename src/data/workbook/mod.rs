//! Reads each sheet of an `.xlsx` or `.ods` workbook as a list of entries.

mod archive;
mod grid;
mod numbers;
mod ods;
mod rich_text;
mod rows;
mod xlsx;

use self::archive::{Archive, WorkbookResult};
use self::grid::{CellBudget, Grid};
use super::table::Table;
use super::{Node, normalize_name};
use crate::finding::{Finding, OMITTED_CONTENT, UNREADABLE_FILE};
use crate::locale::Locale;
use crate::source::{SourceDirectory, Sources, Span};

/// The names that spreadsheet programs give a new sheet, without its number.
const DEFAULT_SHEET_NAMES: &str = "sheet table tabelle feuil feuille hoja full foglio planilha folha página blad ark \
    taul taulukko arkusz list hárok munka foaie sayfa φύλλο лист аркуш シート 工作表 시트";

/// The content of a workbook.
#[derive(Debug, Default)]
pub struct Workbook {
    /// The sheets that were read and have a value.
    pub sheets: Vec<Worksheet>,
    /// The sheets, rows and columns that were not read, such as `Plans`, `Gear!C:C` and `Gear!5:7`.
    pub hidden_ranges: Vec<String>,
}

/// One sheet of a workbook.
#[derive(Debug)]
pub struct Worksheet {
    /// The name on its tab.
    pub name: String,
    /// Its entries, or `None` if it has an error, which has been reported.
    pub node: Option<Node>,
}

impl Worksheet {
    /// Whether it still has the name of a workbook's first sheet, such as `Sheet1`.
    pub fn has_default_name(&self) -> bool {
        let name = normalize_name(&self.name);
        let word = name.strip_suffix('1').unwrap_or(&name).trim_end_matches('_');
        word.is_empty() || DEFAULT_SHEET_NAMES.split(' ').any(|default_name| default_name == word)
    }
}

/// Reads the workbook at `path`. `should_read` is given the name of each sheet, and whether it is hidden.
/// `reference_span` is where the source references the file, and may be detached.
pub fn load_workbook(
    directory: &SourceDirectory,
    path: &str,
    reference_span: Span,
    should_read: &dyn Fn(&str, bool) -> bool,
    locale: Locale,
    sources: &Sources,
    findings: &mut Vec<Finding>,
) -> Option<Workbook> {
    let bytes = directory
        .read_bytes(path)
        .map_err(|error| findings.push(Finding::from_read_error(path, &error, reference_span, sources)))
        .ok()?;
    let mut loader = WorkbookLoader { path, locale, sources, budget: CellBudget::new(), findings };
    let workbook = loader.read_workbook(bytes, should_read).map_err(|error| {
        let message = format!("cannot read {path}: {error}");
        findings.push(UNREADABLE_FILE.create_finding(sources.add_file(path, "").span(), message));
    });
    workbook.ok()
}

struct WorkbookLoader<'a> {
    path: &'a str,
    locale: Locale,
    sources: &'a Sources,
    budget: CellBudget,
    findings: &'a mut Vec<Finding>,
}

impl WorkbookLoader<'_> {
    fn read_workbook(
        &mut self,
        bytes: Vec<u8>,
        should_read: &dyn Fn(&str, bool) -> bool,
    ) -> WorkbookResult<Workbook> {
        let mut archive = Archive::open(bytes)?;
        let read_grids = if archive.has_part(ods::CONTENT_PART) { ods::read_grids } else { xlsx::read_grids };
        let mut workbook = Workbook::default();
        for mut grid in read_grids(&mut archive, should_read, self.locale, &mut self.budget)? {
            if grid.is_skipped {
                workbook.hidden_ranges.push(grid.name);
                continue;
            }
            // A value that is merged into a visible row is displayed there.
            grid.expand_merged_rows(&mut self.budget)?;
            let hidden = grid.remove_hidden_cells();
            workbook.hidden_ranges.extend(hidden.ranges.iter().map(|range| format!("{}!{range}", grid.name)));
            rows::join_header_rows(&mut grid);
            if !grid.cells.is_empty() {
                let node = self.read_entries(&grid, hidden.is_filtered)?;
                workbook.sheets.push(Worksheet { name: grid.name, node });
            }
        }
        Ok(workbook)
    }

    fn read_entries(&mut self, grid: &Grid, is_filtered: bool) -> WorkbookResult<Option<Node>> {
        let mut findings = Vec::new();
        let (file, rows) = rows::build_rows(grid, self.path, self.sources, &mut self.budget, &mut findings)?;
        if !findings.is_empty() {
            self.findings.append(&mut findings);
            return Ok(None);
        }
        let kind =
            Table::from_rows(rows).map_err(|finding| findings.push(finding)).ok().and_then(|mut table| {
                rows::apply_emphasis(&mut table, grid, file.sheet.as_ref()?);
                rows::expand_merged_columns(&mut table, grid, file.sheet.as_ref()?);
                if is_filtered {
                    let message = "a filter hides some rows of the sheet, so they are not read";
                    let finding = OMITTED_CONTENT.create_finding(table.header.get_span(), message);
                    findings.push(
                        finding.with_help("clear the filter and save; select entries with `where` instead"),
                    );
                }
                table.into_entries(None, self.locale, &mut findings)
            });
        if let Some(finding) = findings.iter_mut().find(|finding| finding.is_error()) {
            let help = finding.details.help.take().map_or_default(|help| help + "; ");
            finding.details.help =
                Some(help + "if the sheet is not a table, hide it or start its name with `_`");
        }
        self.findings.append(&mut findings);
        Ok(kind.map(|kind| Node { kind, span: file.span() }))
    }
}
