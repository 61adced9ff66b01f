//! MDX, as Docusaurus, Starlight, Nextra and Gatsby use it: imports, elements and expressions.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::jsx::{iter_strings, measure_expression, parse_string, parse_tag};
use super::roles::lower_component;
use super::{Component, ComponentTag, TagKind, align_content, include_file, pair_tags};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::markup::attribute_list::AttributeList;
use crate::markup::dialects::block_writer::escape_attribute;
use crate::markup::dialects::fields::{parse_front_matter, substitute_field};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, is_blank};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::contains_any;

/// Removes the indentation and the fences around elements.
pub(in crate::markup::dialects) const LAYOUT: Dialect = Dialect { detect: is_mdx, lower: align_elements };

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect { detect: is_mdx, lower: lower_mdx };

/// The components that Docusaurus provides without an import, also in a `.md` file.
const DOCUSAURUS_MARKERS: [&str; 2] = ["<TabItem ", "```mdx-code-block"];

/// Each unclosed brace costs a long search. MDX allows none, so a text with more is not searched further.
const MAX_UNCLOSED_BRACES: usize = 100;

/// The value of each imported or exported name: a path or a literal.
type Bindings<'a> = FxHashMap<&'a str, &'a str>;

fn is_mdx(text: &str, context: &DialectContext) -> bool {
    let starts_statement = |offset: usize| {
        (offset == 0 || text[..offset].ends_with('\n'))
            && text[offset..].lines().next().is_some_and(is_import)
    };
    context.has_extension("mdx")
        || !context.path.is_empty()
            && (memchr::memmem::find_iter(text.as_bytes(), "import ").any(starts_statement)
                || contains_any(text, &DOCUSAURUS_MARKERS))
}

/// Whether `line` is a whole `import` statement. In a `.md` file, prose may start with the same word.
fn is_import(line: &str) -> bool {
    let statement = line.strip_prefix("import ").and_then(|rest| rest.rsplit_once(" from "));
    statement.is_some_and(|(names, path)| {
        (names.contains(['{', '*']) || !names.trim().contains(' '))
            && parse_string(path.trim().trim_end_matches(';')).is_some_and(|path| !path.contains(' '))
    })
}

/// Whether the text is MDX, and does not merely quote it in a code block.
fn has_mdx_prose(scanned: &ScannedText, context: &DialectContext) -> bool {
    context.has_extension("mdx")
        || scanned
            .iter_prose_lines()
            .any(|(_, line)| is_import(line.content) || line.content.starts_with(DOCUSAURUS_MARKERS[0]))
}

fn align_elements(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for fence in scanned.iter_fences().filter(|fence| fence.info == "mdx-code-block") {
        fence.remove_delimiters(rewriter);
    }
    if has_mdx_prose(&scanned, context) {
        let tags = find_tags(&scanned, &Bindings::default());
        let components = pair_tags(tags.into_iter().filter(|tag| tag.name != "pre"));
        align_content(rewriter, &scanned, &components);
    }
}

fn lower_mdx(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    if !has_mdx_prose(&scanned, context) {
        return;
    }
    let mut bindings = Bindings::default();
    let statement_ranges = find_statements(&scanned, &mut bindings, context);
    statement_ranges.iter().for_each(|range| rewriter.remove(range.clone()));
    let mut tags = find_tags(&scanned, &bindings);
    tags.retain(|tag| !is_inside(&statement_ranges, tag.range.start));
    let tag_ranges: Vec<_> = tags.iter().map(|tag| tag.range.clone()).collect();
    let is_text = |offset| !is_inside(&statement_ranges, offset) && !is_inside(&tag_ranges, offset);
    let omitted_ranges = lower_expressions(rewriter, &scanned, &bindings, is_text);
    tags.retain(|tag| !is_inside(&omitted_ranges, tag.range.start));
    let (html_tags, component_tags): (Vec<_>, Vec<_>) =
        tags.into_iter().partition(|tag| tag.name.starts_with(char::is_lowercase) && !tag.name.contains('.'));
    html_tags.iter().for_each(|tag| normalize_html_tag(rewriter, tag));

    // The titles that Nextra's `<Tabs items={[…]}>` gives to the tabs inside it.
    let mut tab_titles = iter_strings("");
    for component in pair_tags(component_tags) {
        let name = component.tag.name;
        if let Some(items) = component.get_argument(&["items"]) {
            tab_titles = iter_strings(items);
        }
        if let Some(path) = bindings.get(name).filter(|path| path.ends_with(".md") || path.ends_with(".mdx"))
        {
            let path = path.strip_prefix("@site").or_else(|| path.strip_prefix('@')).unwrap_or(path);
            include_file(rewriter, &scanned, component.get_range(), path, context);
        } else if !is_placeholder(&component) {
            let default_title = if name.ends_with("Tab") { tab_titles.next() } else { None };
            lower_component(
                rewriter,
                &scanned,
                &component,
                &format!("the component `<{name}>`"),
                default_title,
            );
        }
    }
}

/// Whether `component` is prose in angle brackets, as in `Say <Your Name>`.
fn is_placeholder(component: &Component) -> bool {
    component.tag.kind == TagKind::Start
        && component.end_range.is_none()
        && component.tag.arguments.iter().all(|(_, value)| value.is_empty())
}

/// Whether one of the sorted, disjoint `ranges` contains `offset`.
fn is_inside(ranges: &[Range<usize>], offset: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= offset))
        .is_some_and(|range| range.contains(&offset))
}

/// Returns the ranges of the `import` and `export` statements, and adds the names that they declare to `bindings`.
fn find_statements<'a>(
    scanned: &ScannedText<'a>,
    bindings: &mut Bindings<'a>,
    context: &DialectContext,
) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut end_index = 0;
    for (index, line) in scanned.iter_prose_lines() {
        let is_statement = is_import(line.content)
            || [
                "import {",
                "import '",
                "import \"",
                "export const ",
                "export let ",
                "export function ",
                "export {",
            ]
            .iter()
            .any(|keyword| line.content.starts_with(keyword))
            || context.has_extension("mdx") && line.content.starts_with("export default ");
        if index < end_index || !line.prefix.is_empty() || !is_statement {
            continue;
        }
        // A statement continues while a bracket is open, or on an indented line.
        let mut depth = 0_isize;
        end_index = index;
        while let Some(next) = scanned.lines.get(end_index)
            && (end_index == index
                || depth > 0
                || !next.prefix.is_empty() && !is_blank(next) && !next.starts_item())
        {
            let count = |brackets: [char; 3]| next.content.matches(brackets).count().cast_signed();
            depth += count(['{', '(', '[']) - count(['}', ')', ']']);
            end_index += 1;
        }
        if depth > 0 {
            end_index = index + 1;
        }
        ranges.push(line.start..scanned.lines[end_index - 1].end());
        let import = line.content.strip_prefix("import ").and_then(|rest| rest.split_once(" from "));
        let export = || line.content.strip_prefix("export const ")?.split_once('=');
        if let Some((name, value)) = import.or_else(export) {
            let name = name.split(',').next().unwrap_or(name).trim();
            bindings.extend(parse_literal(value.trim().trim_end_matches(';')).map(|value| (name, value)));
        }
        if depth > 0 {
            break;
        }
    }
    ranges
}

fn parse_literal(expression: &str) -> Option<&str> {
    parse_string(expression).or(Some(expression).filter(|number| number.parse::<f64>().is_ok()))
}

fn find_tags<'a>(scanned: &ScannedText<'a>, bindings: &Bindings<'a>) -> Vec<ComponentTag<'a>> {
    let evaluate = |expression: &'a str| {
        let is_path = ["require(", "useBaseUrl("].iter().any(|function| expression.starts_with(function));
        let path = iter_strings(expression).next().filter(|_| is_path);
        let object = expression.strip_prefix('{').and_then(|object| object.strip_suffix('}'));
        let value = parse_string(expression).or(path).or(object);
        let value = value
            .or_else(|| bindings.get(expression.trim_end_matches(".src")).copied())
            .unwrap_or(expression);
        value.strip_prefix("@site").unwrap_or(value)
    };
    let mut tags: Vec<ComponentTag> = Vec::new();
    let mut unclosed_count = 0;
    for offset in scanned.find_in_prose("<") {
        if tags.last().is_none_or(|tag| tag.range.end <= offset) && unclosed_count <= MAX_UNCLOSED_BRACES {
            let tag = parse_tag(scanned.text, offset, evaluate);
            let precedes_brace = || {
                scanned
                    .get_lookahead(offset + 1)
                    .split(['<', '>'])
                    .next()
                    .is_some_and(|text| text.contains('{'))
            };
            unclosed_count += usize::from(
                tag.is_none()
                    && scanned.text[offset + 1..].starts_with(char::is_alphabetic)
                    && precedes_brace(),
            );
            tags.extend(tag);
        }
    }
    tags
}

/// Rewrites the JSX attributes of an HTML element as HTML attributes.
fn normalize_html_tag(rewriter: &mut Rewriter, tag: &ComponentTag) {
    let source = &rewriter.text()[tag.range.clone()];
    if !source.contains(['{', '\n']) && !source.contains("className") {
        return;
    }
    let attributes =
        tag.arguments.iter().filter(|(_, value)| *value != "false").map(|&(key, value)| match key {
            "className" => format!(" class=\"{}\"", escape_attribute(value)),
            "style" => format!(" style=\"{}\"", escape_attribute(&value.replace('"', "'"))),
            _ => format!(" {key}=\"{}\"", escape_attribute(value)),
        });
    let end = if tag.kind == TagKind::SelfClosing { " />" } else { ">" };
    rewriter.replace(tag.range.clone(), format!("<{}{}{end}", tag.name, attributes.collect::<String>()));
}

/// Lowers the expressions that start at an offset that `is_text` accepts. Returns the ranges of the omitted ones.
fn lower_expressions(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    bindings: &Bindings,
    is_text: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let front_matter = LazyCell::new(|| parse_front_matter(scanned.text));
    let (mut omitted_ranges, mut end, mut unclosed_count) = (Vec::new(), 0, 0);
    for start in scanned.find_in_prose("{").filter(|&start| is_text(start)) {
        if start < end || unclosed_count > MAX_UNCLOSED_BRACES {
            continue;
        }
        let Some(length) = measure_expression(&scanned.text[start..]) else {
            unclosed_count += 1;
            continue;
        };
        end = start + length;
        let expression = scanned.text[start + 1..end - 1].trim();
        let field = ["frontMatter.", "frontmatter.", "props.frontmatter."]
            .iter()
            .find_map(|name| expression.strip_prefix(name));
        let is_property = |path: &&str| path.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c));
        if let Some(value) = parse_string(expression).or_else(|| bindings.get(expression).copied()) {
            rewriter.substitute(start..end, value);
        } else if let Some(path) = field.filter(is_property) {
            substitute_field(rewriter, start..end, &front_matter, path);
        } else if ["&&", "=>", " ? ", "</", "/>"].iter().any(|operator| expression.contains(operator)) {
            // Its content may be conditional, so printing it could publish what the site hides.
            let message = "a JavaScript expression is never run, so it is omitted";
            rewriter.report(&OMITTED_CONTENT, start..end, message, "replace it with its output");
            rewriter.remove(start..end);
            omitted_ranges.push(start..end);
        } else if expression.contains(['.', '('])
            && !expression.contains('\\')
            && AttributeList::parse(expression).is_none()
        {
            let message = "a JavaScript expression is never run, so it is printed as typed";
            rewriter.report(&UNPARSED_MARKUP, start..end, message, "type its value, or write `= formula`");
        }
    }
    omitted_ranges
}
