//! V3's variables: `[name]: value` and `$[name](value)` assign, and `$[name]`, `[name]` and `![name]` print.

use std::ops::Range;

use ecow::{EcoString, eco_format};
use rustc_hash::{FxHashMap, FxHashSet};

use super::super::rewriter::{LineGroup, group_lines};
use super::arithmetic::evaluate_expression;
use super::{Renderer, Rewriter, get_parenthesized, limit_lookahead};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::markup::BAD_MARKUP;
use crate::markup::preprocess::{MarkdownLine, measure_code_span};
use crate::source::limits::MAX_VARIABLE_BYTES;

/// The length of the longest chain of variables that are each used before they are assigned.
const MAX_HOISTING_ROUNDS: usize = 8;

/// A use of square brackets.
#[derive(Debug)]
struct Reference<'a> {
    range: Range<usize>,
    /// `$`, `!`, or `]` in `[text][name]`.
    prefix: Option<char>,
    name: &'a str,
    /// The content of the parentheses that follow.
    assigned_value: Option<&'a str>,
}

#[derive(Debug)]
enum Statement<'a> {
    Definition { range: Range<usize>, name: &'a str, value: &'a str },
    Reference(Reference<'a>),
    PageBreak,
}

/// The values of the variables at one position in the text.
#[derive(Default)]
struct Environment<'a> {
    values: FxHashMap<&'a str, EcoString>,
    /// The final values of the previous round, for a name that has no value yet.
    hoisted_values: FxHashMap<&'a str, EcoString>,
    used_names: FxHashSet<EcoString>,
    page_index: usize,
    expanded_byte_count: usize,
}

/// Removes the definitions, and replaces each reference with its value.
pub(super) fn expand_variables(rewriter: &mut Rewriter, renderer: Renderer) {
    let text = rewriter.text();
    let has_variables = text.contains("$[");
    if renderer == Renderer::Legacy || !has_variables && !text.contains("]:") {
        return;
    }
    let statements = parse_statements(rewriter);
    let (mut environment, mut outputs) = (Environment::default(), Vec::new());
    for _ in 0..MAX_HOISTING_ROUNDS {
        environment = Environment { hoisted_values: environment.values, ..Environment::default() };
        outputs = statements.iter().map(|statement| environment.execute(statement)).collect();
        if environment.values == environment.hoisted_values || environment.is_over_limit() {
            break;
        }
    }
    for (statement, output) in statements.into_iter().zip(outputs) {
        match (statement, output) {
            // Markdown's own reference links, whose labels ignore case, still need the definition.
            (Statement::Definition { range, value, .. }, _)
                if is_link_destination(value) && text[range.clone()].trim_start().starts_with('[') =>
            {
                rewriter.insert(range.start, "\n");
                rewriter.insert(range.end, "\n");
            }
            (Statement::Definition { range, name, .. }, _) => {
                // In a brew that uses variables, a spare one is deliberate.
                let is_deliberate = has_variables && name.starts_with(char::is_alphabetic);
                if !is_deliberate && !environment.used_names.contains(name) {
                    let message = "this line defines a variable that is never used, so it is omitted";
                    rewriter.report(
                        &OMITTED_CONTENT,
                        range.clone(),
                        message,
                        "to print it, put a `\\` before the `[`",
                    );
                }
                rewriter.remove(range);
            }
            (Statement::Reference(reference), Some(output)) => rewriter.replace(reference.range, output),
            (Statement::Reference(Reference { range, prefix: Some('$'), .. }), None)
                if environment.is_over_limit() =>
            {
                let message = format!("the variables expand to more than {MAX_VARIABLE_BYTES} bytes");
                rewriter.report(&BAD_MARKUP, range, &message, "look for a variable that repeats itself");
            }
            (Statement::Reference(Reference { range, prefix: Some('$'), .. }), None) => {
                let message =
                    "this variable is undefined or its arithmetic is invalid, so it is printed as typed";
                rewriter.report(&UNPARSED_MARKUP, range, message, "define it on a line such as `[name]: 4`");
            }
            _ => {}
        }
    }
}

fn parse_statements<'a>(rewriter: &Rewriter<'a>) -> Vec<Statement<'a>> {
    let (text, lines) = (rewriter.text(), rewriter.split_lines());
    let (mut statements, mut scanned_until) = (Vec::new(), 0);
    for group in group_lines(text, &lines) {
        let LineGroup::Text(index) = group else { continue };
        let line = &lines[index];
        if line.start < scanned_until {
            continue;
        }
        if line.content.starts_with("\\page") {
            statements.push(Statement::PageBreak);
        } else if let Some((name, first_value_line)) = split_definition(line) {
            let is_continuation = |line: &&MarkdownLine| {
                !line.content.is_empty()
                    && !line.content.starts_with("\\page")
                    && split_definition(line).is_none()
            };
            let mut depth = 0;
            // The end of the enclosing block is not part of the value.
            let is_in_value = |line: &&MarkdownLine| {
                depth +=
                    line.content.matches("{{").count() as isize - line.content.matches("}}").count() as isize;
                depth >= 0
            };
            let last_line =
                lines[index + 1..].iter().take_while(is_continuation).take_while(is_in_value).last();
            scanned_until = last_line.unwrap_or(line).end();
            let value = text[rewriter.get_range(first_value_line).start..scanned_until].trim();
            statements.push(Statement::Definition { range: line.start..scanned_until, name, value });
        } else {
            statements.extend(find_references(line.content, line.content_start()).map(Statement::Reference));
        }
    }
    statements
}

/// Splits `[name]: value` into its name and the rest of the line.
fn split_definition<'a>(line: &MarkdownLine<'a>) -> Option<(&'a str, &'a str)> {
    let content = line.content.strip_prefix(['$', '!']).unwrap_or(line.content);
    let (name, rest) = split_name(content).filter(|_| line.prefix.trim().is_empty())?;
    Some((name, rest.strip_prefix(':').filter(|value| !value.starts_with('('))?))
}

/// Splits the `[name]` that starts `text` from the rest.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let content = text.strip_prefix('[')?;
    let (name, rest) = content.split_at(limit_lookahead(content).find(['[', ']'])?);
    (!name.trim().is_empty() && !name.starts_with('^')).then_some((name.trim(), rest.strip_prefix(']')?))
}

/// Finds the references in `text`, which starts at the offset `start`.
fn find_references(text: &str, start: usize) -> impl Iterator<Item = Reference<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            offset += memchr::memchr3(b'[', b'`', b'\\', text.as_bytes().get(offset..)?)?;
            let (before, rest) = text.split_at(offset);
            let Some((name, after)) = split_name(rest).filter(|_| !before.ends_with("\\$")) else {
                offset += match rest.as_bytes()[0] {
                    b'`' => measure_code_span(rest),
                    b'\\' => 2,
                    _ => 1,
                };
                continue;
            };
            let prefix = before.chars().next_back().filter(|c| matches!(c, '$' | '!' | ']'));
            let assigned_value = get_parenthesized(after);
            let reference_start = offset - usize::from(matches!(prefix, Some('$' | '!')));
            offset = text.len() - after.len();
            if prefix == Some('$') {
                offset += assigned_value.map_or(0, |value| value.len() + "()".len());
            } else if after.starts_with('[') || before.ends_with('[') && after.starts_with(']') {
                // The text of a reference link, or a wiki link.
                continue;
            }
            return Some(Reference {
                range: start + reference_start..start + offset,
                prefix,
                name,
                assigned_value,
            });
        }
    })
}

/// Whether `value` is a URL or a path, with an optional title.
fn is_link_destination(value: &str) -> bool {
    let (destination, title) = value.split_once(' ').unwrap_or((value, "\""));
    destination.trim_end_matches('.').contains(['/', '.', '#'])
        && destination.contains(char::is_alphabetic)
        && title.starts_with(['"', '\'', '('])
        && !value.contains('\n')
}

impl<'a> Environment<'a> {
    fn is_over_limit(&self) -> bool {
        self.expanded_byte_count > MAX_VARIABLE_BYTES
    }

    /// Returns the text that replaces `statement`, if it is a reference that has a value.
    fn execute(&mut self, statement: &Statement<'a>) -> Option<EcoString> {
        match statement {
            Statement::PageBreak => self.page_index += 1,
            Statement::Definition { name, value, .. } => _ = self.assign_value(name, value),
            Statement::Reference(Reference { name, prefix, assigned_value: Some(value), .. }) => {
                return self.assign_value(name, value).filter(|_| *prefix == Some('$'));
            }
            Statement::Reference(reference) => return self.expand_reference(reference),
        }
        None
    }

    /// Assigns `value` with its references expanded, unless one of them has no value.
    fn assign_value(&mut self, name: &'a str, value: &str) -> Option<EcoString> {
        let (mut expanded, mut copied_until) = (EcoString::new(), 0);
        for reference in find_references(value, 0).filter(|reference| reference.assigned_value.is_none()) {
            match self.expand_reference(&reference) {
                Some(output) => {
                    expanded.push_str(&value[copied_until..reference.range.start]);
                    expanded.push_str(&output);
                    copied_until = reference.range.end;
                }
                None if reference.prefix == Some('$') => return None,
                None => {}
            }
        }
        expanded.push_str(&value[copied_until..]);
        self.values.insert(name, expanded.clone());
        Some(expanded)
    }

    fn expand_reference(&mut self, reference: &Reference) -> Option<EcoString> {
        let name = reference.name;
        if reference.prefix == Some('$') {
            let value = self.get_value(name);
            return value
                .or_else(|| Some(evaluate_expression(name, &mut |name| self.get_value(name))?.into()));
        }
        let destination = self.get_value(name).filter(|value| is_link_destination(value))?;
        Some(match reference.prefix {
            Some(']') => eco_format!("({destination})"),
            Some(_) => eco_format!("![{name}]({destination})"),
            None => eco_format!("[{name}]({destination})"),
        })
    }

    fn get_value(&mut self, name: &str) -> Option<EcoString> {
        let assigned_value = self.values.get(name).or_else(|| self.hoisted_values.get(name)).cloned();
        let value = assigned_value
            .or_else(|| (name == "HB_pageNumber").then(|| eco_format!("{}", self.page_index + 1)))?;
        self.used_names.insert(name.into());
        self.expanded_byte_count += value.len();
        (!self.is_over_limit()).then_some(value)
    }
}
