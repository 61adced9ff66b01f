//! The fenced `table` block.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexMap;
use serde::Deserialize;

use super::entry::create_entry_anchor;
use super::field_log::{FieldSelection, get_column_field};
use super::outline::format_field_label;
use super::{ResolveWorker, Selection};
use crate::data::{self, BAD_DATA, Node, NodeKind, Spanned};
use crate::document::{Block, BlockKind, Cell, Inline, InlineKind, Row, Table};
use crate::formula::{Formula, Object, Scope, Value};
use crate::markup::check_table_size;
use crate::rules::Entry;
use crate::source::Span;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TableBlockSpec {
    from: Vec<Spanned<String>>,
    r#where: Option<Spanned<String>>,
    #[serde(default)]
    sort: Vec<Spanned<String>>,
    group: Option<Spanned<String>>,
    columns: Option<Node>,
    caption: Option<Spanned<String>>,
}

/// A column for each item of a list.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EachColumnSpec {
    each: Vec<Spanned<String>>,
    header: Option<Spanned<String>>,
    value: Option<Spanned<String>>,
}

struct GeneratedColumn {
    header: Vec<Inline>,
    formula: Formula,
    /// The value of the variable `column` in `formula`.
    item: Value,
}

impl ResolveWorker<'_> {
    pub(super) fn render_table_block(
        &mut self,
        node: &Node,
        span: Span,
        scope: &Scope<'_>,
    ) -> Option<Vec<Block>> {
        let spec: TableBlockSpec = data::deserialize_node(node, &mut self.findings)?;
        let selection = Selection { from: &spec.from, filter: spec.r#where.as_ref(), sort: &spec.sort };
        let items = self.select_for_block(selection, span, scope);
        let columns = match &spec.columns {
            Some(columns) => {
                let fields = self.list_field_names(items.iter().flatten().next());
                let entry = items.iter().flatten().next().and_then(|item| self.find_entry(item));
                self.parse_columns(columns, &fields, entry.as_deref(), scope)
            }
            None => self.build_default_columns(items.as_ref()?, span),
        };
        let (items, columns) = (items?, columns?);
        self.validate_size(items.len() + 1, columns.len(), span)?;
        let fields = columns.iter().filter_map(|column| get_column_field(&column.formula, &column.item));
        self.resolver.field_log.record(&items, &FieldSelection::Columns(Arc::new(fields.collect())));
        let header =
            columns.iter().map(|column| Cell { is_header: true, ..create_cell(column.header.clone(), span) });
        let mut rows = vec![Row { cells: header.collect(), span }];
        let body = self.map_parallel(&items, |worker, item| worker.render_row(item, &columns, span, scope));
        match &spec.group {
            Some(group) => {
                rows.extend(self.group_rows(group, items.iter().zip(body), columns.len(), scope)?)
            }
            None => rows.extend(body),
        }
        let caption = spec.caption.map(|caption| {
            self.render_inlines(&Value::Text(caption.value.into(), caption.span), span, scope)
        });
        let mut table = Table {
            caption: caption.unwrap_or_default(),
            header_row_count: 1,
            rows,
            is_generated: true,
            ..Table::default()
        };
        table.remove_blank_header();
        Some(vec![BlockKind::Table(table.into()).at(span)])
    }

    fn validate_size(&mut self, row_count: usize, column_count: usize, span: Span) -> Option<()> {
        self.ok_or_report(
            check_table_size(row_count, column_count, span).map_or(Ok(()), |finding| Err(finding.into())),
        )
    }

    /// Parses the columns in `node`. Reports all errors before returning `None`.
    fn parse_columns(
        &mut self,
        node: &Node,
        fields: &[EcoString],
        entry: Option<&Entry>,
        scope: &Scope<'_>,
    ) -> Option<Vec<GeneratedColumn>> {
        let mut columns = Vec::new();
        for item in node.items() {
            if item.get("each").is_some() {
                columns.push(self.expand_each_column(item, scope));
            } else if let Some(text) = item.as_text() {
                // Exports wrap a field in a mapping, as in `system.level.value`.
                let path = text.strip_suffix(".value").filter(|path| path.contains('.')).unwrap_or(text);
                let name = find_field(text, fields)
                    .map_or(path.rsplit('.').next().unwrap_or(path), EcoString::as_str);
                // The `name` of `school.name` is not the entry's.
                let entry = entry.filter(|_| name != "name" || !text.contains('.'));
                columns.push(self.parse_column(
                    vec![Inline::text(
                        format_field_label(entry, name, self.resolver.rules.locale),
                        item.span,
                    )],
                    item,
                    fields,
                ));
            } else if matches!(item.kind, NodeKind::Map(_)) {
                for (header, formula) in item.pairs() {
                    let header = self.render_inlines(
                        &Value::Text(header.text.clone(), header.span),
                        header.span,
                        scope,
                    );
                    columns.push(self.parse_column(header, formula, fields));
                }
            } else {
                self.findings.push(BAD_DATA.create_finding(
                    item.span,
                    "each item of `columns` must be a field name or `Header: formula`",
                ));
            }
        }
        Some(columns.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn parse_column(
        &mut self,
        header: Vec<Inline>,
        formula: &Node,
        fields: &[EcoString],
    ) -> Option<Vec<GeneratedColumn>> {
        let mut text: Spanned<String> = data::deserialize_node(formula, &mut self.findings)?;
        if let Some(field) =
            find_field(&text, fields).filter(|_| data::normalize_name(&text) != text.as_str())
        {
            text.value = format!("row[\"{}\"]", data::normalize_name(field));
        }
        Some(vec![GeneratedColumn { header, formula: self.parse_formula(&text)?, item: Value::Blank }])
    }

    fn expand_each_column(&mut self, node: &Node, scope: &Scope<'_>) -> Option<Vec<GeneratedColumn>> {
        let spec: EachColumnSpec = data::deserialize_node(node, &mut self.findings)?;
        let value = spec.value.unwrap_or(Spanned { value: "row[column.name]".into(), span: node.span });
        let header =
            spec.header.as_ref().map_or(Some(None), |header| self.parse_formula(header).map(Some))?;
        let mut columns = Vec::new();
        let items = self.select(Selection { from: &spec.each, filter: None, sort: &[] }, scope)?;
        self.validate_size(1, items.len(), node.span)?;
        for item in items {
            let header_value =
                header.as_ref().map_or(Some(Value::from_text(item.to_string())), |header| {
                    self.evaluate_for_item(header, &item, scope)
                })?;
            columns.push(GeneratedColumn {
                header: self.render_inlines(&header_value, node.span, scope),
                formula: self.parse_formula(&value)?,
                item,
            });
        }
        Some(columns)
    }

    fn list_field_names(&mut self, item: Option<&Value>) -> Vec<EcoString> {
        match item {
            Some(item) if let Some(entry) = item.downcast::<Entry>() => entry.list_data_field_names(),
            Some(Value::Object(object)) => object.clone().list_field_names(&mut self.evaluator),
            _ => Vec::new(),
        }
    }

    /// A column for each field that the first item has or could have, its name first.
    fn build_default_columns(&mut self, items: &[Value], span: Span) -> Option<Vec<GeneratedColumn>> {
        let mut names = self.list_field_names(items.first());
        if names.is_empty() && !matches!(items.first(), Some(Value::Object(_))) {
            names.push("it".into());
        }
        names.retain(|name| data::normalize_name(name) != "name" && !super::outline::is_metadata_field(name));
        let entry = items.first().and_then(Value::downcast::<Entry>);
        let is_key =
            |name: &str| entry.as_ref().is_some_and(|entry| entry.is_key_field(&data::normalize_name(name)));
        names.retain(|name| !self.resolver.rules.get_audiences().hides_field(name) || is_key(name));
        let has_key = names.iter().any(|name| is_key(name));
        if !has_key && matches!(items.first(), Some(Value::Object(object)) if !object.name().is_empty()) {
            names.insert(0, "name".into());
        }
        let build_column = |name: &EcoString| {
            let value =
                if name == "it" { "it".into() } else { format!("row[\"{}\"]", data::normalize_name(name)) };
            Some(GeneratedColumn {
                header: vec![Inline::text(
                    format_field_label(entry.as_deref(), name, self.resolver.rules.locale),
                    span,
                )],
                formula: self.parse_formula(&Spanned { value, span })?,
                item: Value::Blank,
            })
        };
        names.iter().map(build_column).collect()
    }

    fn render_row(
        &mut self,
        item: &Value,
        columns: &[GeneratedColumn],
        table_span: Span,
        outer_scope: &Scope<'_>,
    ) -> Row {
        let entry = item.downcast::<Entry>();
        let span = if let Value::Object(object) = item { object.span() } else { table_span };
        let mut cells = Vec::with_capacity(columns.len());
        for column in columns {
            let names = [("row".into(), item.clone()), ("column".into(), column.item.clone())];
            let scope = Scope::Bindings(&names, outer_scope);
            let value =
                self.evaluate_for_item(&column.formula, item, &scope).unwrap_or(Value::from_text("??"));
            let scope = Scope::Item(item, &scope);
            cells.push(match value {
                Value::Bool(is_true) => {
                    create_cell(is_true.then(|| Inline::text("✓", span)).into_iter().collect(), span)
                }
                Value::Text(text, source_span)
                    if !source_span.is_detached() && text.trim().contains('\n') =>
                {
                    Cell::new(self.render_markdown(&text, source_span, &scope), source_span)
                }
                value => create_cell(self.render_inlines(&value, span, &scope), span),
            });
        }
        // The cell that contains the entry's name gets its anchor.
        if let Some(entry) = entry.filter(|entry| !entry.is_numbered()) {
            let paragraphs = cells.iter_mut().flat_map(|cell| &mut cell.blocks).filter_map(|block| {
                match &mut block.kind {
                    BlockKind::Paragraph(inlines) => Some(inlines),
                    _ => None,
                }
            });
            let mut name_paragraphs = paragraphs.filter(|inlines| matches!(inlines.as_slice(), [Inline { kind: InlineKind::Text(text), .. }] if *text == entry.name()));
            if let Some(inlines) = name_paragraphs.next() {
                inlines.insert(0, create_entry_anchor(&entry));
            }
        }
        Row { cells, span }
    }

    /// The rows under a heading row for each group, in the order in which the groups first occur.
    fn group_rows<'v>(
        &mut self,
        group: &Spanned<String>,
        rows: impl Iterator<Item = (&'v Value, Row)>,
        column_count: usize,
        scope: &Scope<'_>,
    ) -> Option<Vec<Row>> {
        let formula = self.parse_formula(group)?;
        let mut groups: IndexMap<String, Vec<Row>> = IndexMap::new();
        for (item, row) in rows {
            let value = self.evaluate_for_item(&formula, item, scope)?;
            let build_heading = || {
                let heading_cell = create_cell(self.render_inlines(&value, group.span, scope), group.span);
                let cells = vec![Cell {
                    is_header: true,
                    column_span: u16::try_from(column_count).unwrap_or(u16::MAX).max(1),
                    ..heading_cell
                }];
                if value.is_empty() { Vec::new() } else { vec![Row { cells, span: group.span }] }
            };
            groups.entry(data::normalize_text(&value.to_string())).or_insert_with(build_heading).push(row);
        }
        // Rows in no group would seem to belong to the one above them.
        groups.sort_by_key(|name, _| !name.is_empty());
        Some(groups.into_values().flatten().collect())
    }
}

/// The field that a column names, as the data spells it or as a formula does: `Cost (gp)` or `cost_gp`.
fn find_field<'a>(text: &str, fields: &'a [EcoString]) -> Option<&'a EcoString> {
    let text = text.trim().to_lowercase();
    fields.iter().find(|field| field.to_lowercase() == text || data::normalize_name(field) == text)
}

fn create_cell(inlines: Vec<Inline>, span: Span) -> Cell {
    Cell::new(
        if inlines.is_empty() { Vec::new() } else { vec![BlockKind::Paragraph(inlines).at(span)] },
        span,
    )
}
