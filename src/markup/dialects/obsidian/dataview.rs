//! The inline fields and inline queries of Dataview, and the bound fields of Meta Bind.

use std::ops::Range;

use ecow::EcoString;
use rustc_hash::FxHashMap;

use crate::data::{Node, normalize_name};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::markup::dialects::annotations::{Annotation, EmbedKind};
use crate::markup::dialects::fields::{format_field, parse_front_matter};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{MAX_LOOKAHEAD_BYTES, ScannedText, find_closing_bracket};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::contains_any;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, _| {
        contains_any(text, &[":: "])
            || text.contains('`')
                && contains_any(
                    text,
                    &["this.", "]].", "date(", "dateformat(", "dur(", "`$=", "`INPUT[", "`VIEW[", "`BUTTON["],
                )
    },
    lower: lower_dataview,
};

/// What Dataview prints for a field without a value.
const EMPTY_VALUE: &str = "–";

/// The functions that Dataview and Rulesmith's formulas share.
const SHARED_FUNCTIONS: [&str; 5] = ["floor", "ceil", "round", "min", "max"];

/// The starts of the calls of Dataview's date functions, which formulas do not have.
const DATE_FUNCTIONS: [&str; 3] = ["date(", "dateformat(", "dur("];

/// The fields of the note that is being lowered.
struct NoteFields<'a> {
    path: &'a str,
    front_matter: Node,
    /// The values of the inline fields, by normalized key.
    inline_values: FxHashMap<EcoString, &'a str>,
}

impl NoteFields<'_> {
    fn get_value(&self, path: &str) -> Option<String> {
        let (directory, file_name) = self.path.rsplit_once('/').unwrap_or(("", self.path));
        match path {
            "file.name" | "file.link" => file_name.rsplit_once('.').map(|(stem, _)| stem.into()),
            "file.folder" => Some(directory.into()),
            _ => format_field(
                &self.front_matter,
                path.trim_start_matches("file.").trim_start_matches("frontmatter."),
            )
            .or_else(|| self.inline_values.get(&normalize_name(path)).map(|value| (*value).into())),
        }
    }

    /// Converts arithmetic on numeric fields to a formula.
    fn convert_arithmetic(&self, expression: &str) -> Option<String> {
        let is_name_character = |c: char| c.is_alphanumeric() || "_.[]".contains(c);
        let mut formula = String::new();
        for piece in expression.split_inclusive(|c| !is_name_character(c)) {
            let word = piece.trim_end_matches(|c| !is_name_character(c));
            let operator = Some(&piece[word.len()..]).filter(|operator| "+-*/(), ".contains(operator))?;
            let word = word.strip_prefix("this.").map_or(Some(word.into()), |path| self.get_value(path))?;
            let is_operand =
                word.is_empty() || word.parse::<f64>().is_ok() || SHARED_FUNCTIONS.contains(&&*word);
            formula.extend([is_operand.then_some(word.trim_start_matches('+'))?, operator]);
        }
        Some(formula)
    }
}

fn is_field_path(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.[]\"".contains(c))
}

fn lower_dataview(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let inline_values = lower_inline_fields(rewriter, &scanned);
    // In a text of an entry, `this` is the entry, and the query is a formula.
    if context.path.is_empty() {
        return;
    }
    let fields =
        NoteFields { path: context.path, front_matter: parse_front_matter(scanned.text), inline_values };
    for (range, code) in scanned.iter_code_spans() {
        if code.strip_prefix('=').is_some_and(is_date_query) {
            let message = "a query of dates is never run, so a dash is printed";
            rewriter.report(&OMITTED_CONTENT, range.clone(), message, "type its value");
            substitute_value(rewriter, range, None);
        } else if let Some(query) =
            code.strip_prefix('=').filter(|query| query.contains("this.") || query.contains("]]."))
        {
            lower_query(rewriter, range, query.trim(), &fields);
        } else if code.starts_with("VIEW[") || code.starts_with("INPUT[") {
            lower_bound_field(rewriter, range, code, &fields);
        } else if code.starts_with("BUTTON[") {
            rewriter.remove(range);
        } else if code.starts_with("$=") && code.contains(['.', '(']) {
            let message = "inline JavaScript is never run, so a dash is printed";
            rewriter.report(&OMITTED_CONTENT, range.clone(), message, "type its value, or write `= formula`");
            substitute_value(rewriter, range, None);
        }
    }
}

fn is_date_query(query: &str) -> bool {
    DATE_FUNCTIONS.iter().any(|function| query.trim_start_matches([' ', '(']).starts_with(function))
}

fn report_query(rewriter: &mut Rewriter, range: Range<usize>) {
    let message = "this inline query is never run, so it is printed as code";
    rewriter.report(&UNPARSED_MARKUP, range, message, "type its value, or write `= formula`");
}

fn substitute_value(rewriter: &mut Rewriter, range: Range<usize>, value: Option<String>) {
    rewriter.substitute(range, value.as_deref().filter(|value| !value.is_empty()).unwrap_or(EMPTY_VALUE));
}

/// Replaces `range` with the placeholder of the field at `path` in the note `name`.
fn embed_field(rewriter: &mut Rewriter, range: Range<usize>, name: &str, path: &str) {
    rewriter.annotate(range.clone(), Annotation::Embed(EmbedKind::Field(path.into())));
    rewriter.replace(range, format!("[[{name}]]"));
}

fn lower_query(rewriter: &mut Rewriter, range: Range<usize>, query: &str, fields: &NoteFields) {
    // A field that holds a link is printed as one.
    let query = query.strip_prefix("link(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(query);
    let own_path = query.strip_prefix("this.").filter(|path| is_field_path(path));
    if let Some(value) = own_path.and_then(|path| fields.get_value(path)) {
        substitute_value(rewriter, range, Some(value));
    } else if let Some(formula) = fields.convert_arithmetic(query) {
        rewriter.substitute(range, &format!("`= {formula}`"));
    } else if let Some(path) = own_path {
        let message = format!("the note has no field `{path}`, so a dash is printed");
        rewriter.report(&OMITTED_CONTENT, range.clone(), &message, "add it to the front matter");
        substitute_value(rewriter, range, None);
    } else if let Some((name, path)) = query.strip_prefix("[[").and_then(|rest| rest.split_once("]]."))
        && is_field_path(path)
    {
        embed_field(rewriter, range, name, path);
    } else {
        report_query(rewriter, range);
    }
}

/// Lowers Meta Bind's `VIEW[{field}]`, `VIEW[{Note#field}]` or `INPUT[number:field]`. A field of a form may be absent.
fn lower_bound_field(rewriter: &mut Rewriter, range: Range<usize>, code: &str, fields: &NoteFields) {
    let view = code.strip_prefix("VIEW[{").and_then(|rest| rest.split_once("}]")).map(|(path, _)| path);
    let input = || code.strip_prefix("INPUT[")?.strip_suffix(']')?.rsplit_once(':').map(|(_, path)| path);
    let image = code.strip_prefix(r"VIEW[!\[\[{").and_then(|rest| rest.split_once('}')).map(|(path, _)| path);
    let target = view.or(image).or_else(input).unwrap_or_default();
    match target.split_once('#') {
        None if is_field_path(target) => match fields.get_value(target).filter(|value| !value.is_empty()) {
            Some(path) if image.is_some() => rewriter.substitute(range, &format!("![[{path}]]")),
            value => substitute_value(rewriter, range, value),
        },
        Some((name, path)) if is_field_path(path) && image.is_none() => {
            embed_field(rewriter, range, name, path)
        }
        _ => report_query(rewriter, range),
    }
}

/// Lowers `key:: value` and `[key:: value]` to a bold label and the value, and `(key:: value)` to the value. Returns
/// the values by normalized key.
fn lower_inline_fields<'a>(
    rewriter: &mut Rewriter,
    scanned: &ScannedText<'a>,
) -> FxHashMap<EcoString, &'a str> {
    let mut values = FxHashMap::default();
    for offset in scanned.find_in_prose(":: ") {
        let line = scanned.get_line(offset);
        let Some(before) =
            scanned.text.get(line.content_start()..offset).filter(|text| text.len() < MAX_LOOKAHEAD_BYTES)
        else {
            continue;
        };
        let outside = before.trim_end_matches(|c: char| c.is_alphanumeric() || " _-*".contains(c));
        let key_range = line.content_start() + outside.len()..offset;
        let key = scanned.text[key_range.clone()].trim_matches(['*', '_']);
        if !key.starts_with(char::is_alphabetic) || key.ends_with(' ') || key.split(' ').count() > 4 {
            continue;
        }
        let value_start = offset + ":: ".len();
        let find_end = |brackets| {
            let length = find_closing_bracket(scanned.get_line_rest(key_range.start - 1), brackets)?;
            Some(key_range.start - 1 + length)
        };
        let (label_range, value_end) = match outside.as_bytes().last() {
            None => (key_range.start..value_start, line.end()),
            Some(b'[') if let Some(end) = find_end(*b"[]") => (key_range.start - 1..value_start, end),
            Some(b'(') if let Some(end) = find_end(*b"()") => (key_range.start - 1..value_start, end),
            _ => continue,
        };
        let label = if outside.ends_with('(') { String::new() } else { format!("**{key}:** ") };
        rewriter.replace(label_range, label);
        rewriter.remove(value_end..value_end + usize::from(!outside.is_empty()));
        values.entry(normalize_name(key)).or_insert(scanned.text[value_start..value_end].trim());
    }
    values
}
