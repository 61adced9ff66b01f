//! YAML and JSON, through serde-saphyr.

use std::fmt;
use std::ops::Range;

use ecow::EcoString;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, NonFiniteFloatPolicy, Options, Spanned, UserMessageFormatter};

use super::{BAD_DATA, Key, Node, NodeKind};
use crate::finding::Finding;
use crate::locale::{AmbiguousNumber, Comma, Locale};
use crate::source::{MappedText, Span, limits};

const QUOTE_VALUE_HELP: &str = "if the value is a single string or formula, enclose it in quotes";

const NO_BREAK_SPACE: char = '\u{a0}';

/// Parses YAML or JSON. Several documents in one file are merged.
pub fn parse_yaml(source: &MappedText<'_>, findings: &mut Vec<Finding>) -> Option<Node> {
    match serde_saphyr::from_multiple_with_options::<Spanned<RawValue>>(
        source.text(),
        create_parser_options(),
    ) {
        Ok(documents) => {
            let mut builder = NodeBuilder { source, findings };
            let mut nodes: Vec<_> = documents
                .into_iter()
                .map(|raw| builder.build_node(raw))
                .filter(|node| !node.is_null())
                .collect();
            Some(match nodes.len() {
                0 | 1 => nodes.pop().unwrap_or(Node { kind: NodeKind::Null, span: source.full_span() }),
                _ => Node { kind: merge_documents(&nodes), span: source.full_span() },
            })
        }
        Err(error) => {
            findings.push(convert_parse_error(source, &error));
            None
        }
    }
}

/// Merges `documents`. Authors write `---` both between entries and as a divider inside one list or mapping, so
/// mappings with disjoint keys and no `name` form one mapping. Otherwise each list contributes its items, and any
/// other document is one item.
fn merge_documents(documents: &[Node]) -> NodeKind {
    let iter_pairs = || documents.iter().flat_map(Node::pairs);
    let mut keys = FxHashSet::default();
    let is_one_mapping = documents.iter().all(|document| matches!(document.kind, NodeKind::Map(_)))
        && iter_pairs().all(|(key, _)| key.normalized != "name" && keys.insert(&key.text));
    match is_one_mapping {
        true => NodeKind::Map(iter_pairs().cloned().collect()),
        false => NodeKind::List(documents.iter().flat_map(Node::items).cloned().collect()),
    }
}

/// Reports each number such as `1.200` that YAML reads as a decimal and the book's language as thousands.
pub fn report_ambiguous_numbers(root: &Node, locale: Locale, findings: &mut Vec<Finding>) {
    if locale.resolve_separator('.') != Some(Comma::Decimal) {
        return;
    }
    root.walk(&mut |node| {
        if let NodeKind::Number(text, _) = &node.kind
            && Comma::Decimal.split_digits(text.trim_start_matches(['+', '-'])).is_some()
            && let Some(AmbiguousNumber { as_decimal, as_grouped, .. }) = AmbiguousNumber::new(text)
        {
            let message =
                format!("`{text}` is ambiguous: {as_decimal} in YAML, {as_grouped} in the book's language");
            findings.push(
                BAD_DATA
                    .create_finding(node.span, message)
                    .with_help(format!("write `{as_grouped}` or `{text}0`")),
            );
        }
    });
}

fn create_parser_options() -> Options {
    let max_count = limits::MAX_DATA_VALUES;
    let budget = serde_saphyr::budget! {
        max_recorded_anchor_events: limits::MAX_ALIASED_VALUES,
        max_depth: limits::MAX_NESTING_DEPTH,
        max_nodes: max_count,
        max_events: 2 * max_count,
        max_aliases: max_count,
        max_anchors: max_count,
        max_merge_keys: max_count,
        max_documents: max_count,
        max_total_scalar_bytes: 2 * limits::MAX_FILE_BYTES as usize,
        enforce_alias_anchor_ratio: false,
    };
    serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        // Otherwise the keys `01` and `1` of a roll table would count as one.
        leading_zero_numbers_as_strings: true,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: limits::MAX_ALIASED_VALUES },
        budget: budget,
    }
}

fn convert_parse_error(source: &MappedText<'_>, error: &serde_saphyr::Error) -> Finding {
    let text = source.text();
    let offset =
        text.floor_char_boundary(error.location().map_or(0, |location| compute_byte_offset(text, &location)));
    let rendered = error.without_snippet().render_with_formatter(&UserMessageFormatter);
    let message = rendered.lines().next().unwrap_or_default();
    let message = message.rsplit_once(" at line ").map_or(message, |(message, _)| message);
    let span = source.map_range(offset..text.ceil_char_boundary(offset + 1));
    if error.budget_breach().is_some() || message.contains(" limit exceeded") {
        let message = format!(
            "the data exceeds the limit of {} nesting levels or {} values",
            limits::MAX_NESTING_DEPTH,
            limits::MAX_DATA_VALUES
        );
        return BAD_DATA.create_finding(span, message).with_help(format!(
            "each alias counts at its expanded size, and all aliases together may expand to at most {} values",
            limits::MAX_ALIASED_VALUES
        ));
    }
    let find_line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line = text[find_line_start(offset)..].lines().next().unwrap_or_default();
    // The parser treats a line with a no-break space as plain text, and fails only on the next line.
    let context_range =
        find_line_start(find_line_start(offset).saturating_sub(1))..find_line_start(offset) + line.len();
    if let Some(match_offset) =
        [":\u{a0}", "-\u{a0}"].iter().find_map(|pattern| text[context_range.clone()].find(pattern))
    {
        let offset = context_range.start + match_offset + 1;
        return create_no_break_space_finding(source.map_range(offset..offset + NO_BREAK_SPACE.len_utf8()));
    }
    let line = line.trim_start_matches([' ', '-']);
    let value = line.split_once(": ").map_or(line, |(_, value)| value).trim();
    BAD_DATA.create_finding(span, message).with_help(match () {
        _ if line.starts_with('\t') || message.contains(" tab") => "indent with spaces, not tabs",
        _ if line.starts_with("```") => "delete the lines of backticks around the data",
        _ if text.trim_start().starts_with("//") || line.starts_with("//") => "a comment starts with `#`",
        _ if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|marker| text[context_range.clone()].contains(marker)) =>
        {
            "resolve the merge conflict and delete its markers"
        }
        _ if value.contains(": ") || value.starts_with(['[', '{', '*', '`', '@', '%', '&', '"', '\'']) => {
            QUOTE_VALUE_HELP
        }
        _ => "check that the line's indentation matches the adjacent lines, and that no key is duplicated",
    })
}

/// No-break spaces are common in text copied from web pages, and look identical to ordinary spaces.
fn create_no_break_space_finding(span: Span) -> Finding {
    BAD_DATA
        .create_finding(span, "found a no-break space (U+00A0), which YAML does not treat as whitespace")
        .with_help("replace it with an ordinary space")
}

/// Returns the byte offset of `location` in `text`. Scanner errors have only a character offset.
fn compute_byte_offset(text: &str, location: &Location) -> usize {
    let convert_char_offset = || {
        text.char_indices()
            .nth(location.span().offset() as usize)
            .map_or(text.len(), |(byte_offset, _)| byte_offset)
    };
    location.span().byte_offset().map_or_else(convert_char_offset, |byte_offset| byte_offset as usize)
}

/// A value as serde-saphyr returns it: numbers lack their source text, and containers their end offset.
enum RawValue {
    Null,
    Bool(bool),
    Number,
    Text(EcoString),
    List(Vec<Spanned<RawValue>>),
    Map(Vec<(Spanned<RawValue>, Spanned<RawValue>)>),
}

impl<'de> Deserialize<'de> for RawValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawValueVisitor)
    }
}

struct RawValueVisitor;

impl<'de> Visitor<'de> for RawValueVisitor {
    type Value = RawValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a list, or keys and values")
    }

    fn visit_unit<E>(self) -> Result<RawValue, E> {
        Ok(RawValue::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<RawValue, E> {
        Ok(RawValue::Bool(value))
    }

    fn visit_i64<E>(self, _: i64) -> Result<RawValue, E> {
        Ok(RawValue::Number)
    }

    fn visit_u64<E>(self, _: u64) -> Result<RawValue, E> {
        Ok(RawValue::Number)
    }

    fn visit_i128<E>(self, _: i128) -> Result<RawValue, E> {
        Ok(RawValue::Number)
    }

    fn visit_u128<E>(self, _: u128) -> Result<RawValue, E> {
        Ok(RawValue::Number)
    }

    fn visit_f64<E>(self, _: f64) -> Result<RawValue, E> {
        Ok(RawValue::Number)
    }

    fn visit_str<E>(self, text: &str) -> Result<RawValue, E> {
        Ok(RawValue::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<RawValue, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(RawValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<RawValue, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose()).collect::<Result<_, _>>().map(RawValue::Map)
    }
}

struct NodeBuilder<'a> {
    source: &'a MappedText<'a>,
    findings: &'a mut Vec<Finding>,
}

impl NodeBuilder<'_> {
    fn get_byte_range(&self, location: &Location) -> Range<usize> {
        let text = self.source.text();
        let start = location.span().byte_offset().unwrap_or(0) as usize;
        let end = start + location.span().byte_len().unwrap_or(0) as usize;
        text.floor_char_boundary(start)..text.ceil_char_boundary(end)
    }

    fn build_node(&mut self, raw: Spanned<RawValue>) -> Node {
        let range = self.get_byte_range(&raw.defined);
        let text = self.source.text();
        let mut span = self.source.map_range(range.clone());
        // An alias's value is earlier in the file, so it must not extend this container's span.
        let mut extend_span = |inner: Span| span.end = span.end.max(inner.end);
        let kind = match raw.value {
            RawValue::Null => NodeKind::Null,
            RawValue::Bool(value) => NodeKind::Bool(value),
            RawValue::Number => {
                // A tag makes a quoted scalar a number: `!!int "3"`.
                NodeKind::Number(
                    text[range.clone()].trim_matches(['"', '\'']).into(),
                    super::NumberSource::Text(Comma::Thousands),
                )
            }
            RawValue::Text(value) => NodeKind::Text(value),
            RawValue::List(_) if let Some(link) = parse_wiki_link(&text[range.start..]) => {
                extend_span(self.source.map_range(range.start..range.start + link.len()));
                NodeKind::Text(link.into())
            }
            RawValue::List(items) => NodeKind::List(
                items
                    .into_iter()
                    .map(|item| self.build_node(item))
                    .inspect(|item| extend_span(item.span))
                    .collect(),
            ),
            RawValue::Map(pairs) => {
                let pairs = pairs.into_iter().filter_map(|(key, value)| self.build_pair(key, value));
                NodeKind::Map(pairs.inspect(|(key, value)| extend_span(key.span.union(value.span))).collect())
            }
        };
        if matches!(kind, NodeKind::Text(_)) && !text[range.start..].starts_with(['"', '\'']) {
            self.report_dropped_prefix(range.start);
            self.report_comment_truncation(range.end);
        }
        Node { kind, span }
    }

    fn build_pair(&mut self, key: Spanned<RawValue>, value: Spanned<RawValue>) -> Option<(Key, Node)> {
        let range = self.get_byte_range(&key.defined);
        let (key_text, following_text) =
            (&self.source.text()[range.clone()], &self.source.text()[range.end..]);
        let span = self.source.map_range(range.clone());
        if key_text.starts_with(NO_BREAK_SPACE) {
            self.findings.push(create_no_break_space_finding(span));
        }
        let key = match &key.value {
            RawValue::Text(text) => Key::new(text, span),
            RawValue::List(_) | RawValue::Map(_) => {
                self.findings.push(
                    BAD_DATA.create_finding(span, "a key must be plain text").with_help(QUOTE_VALUE_HELP),
                );
                return None;
            }
            _ => Key::new(key_text, span),
        };
        let mut value = self.build_node(value);
        if value.is_null() {
            value.span = span;
            if following_text.trim_start().starts_with([',', '}']) {
                let message = format!(
                    "a comma inside `{{ }}` truncates a value, so `{}` is parsed as a key with no value",
                    key.text
                );
                self.findings.push(
                    BAD_DATA.create_finding(span, message).with_help("enclose the whole value in quotes"),
                );
                return None;
            }
            if following_text.starts_with(':') {
                self.report_comment_truncation(range.end + 1);
            }
        }
        Some((key, value))
    }

    /// Reports a first word that YAML consumes as a tag (`!Warning Keep out`) or an anchor (`&c. and so on`). `start`
    /// is the scalar's offset.
    fn report_dropped_prefix(&mut self, start: usize) {
        let Some(preceding_text) = self.source.text()[..start].strip_suffix(' ') else { return };
        let word = preceding_text.rsplit([' ', '\n']).next().unwrap_or_default();
        let kind = match word.as_bytes() {
            [b'!', second, ..] if *second != b'!' => "a tag",
            [b'&', .., b'.' | b'!' | b'?'] => "an anchor",
            _ => return,
        };
        let span = self.source.map_range(preceding_text.len() - word.len()..preceding_text.len());
        let finding = BAD_DATA
            .create_finding(span, format!("YAML parses `{word}` as {kind}, and omits it from the text"));
        self.findings.push(finding.with_help(QUOTE_VALUE_HELP));
    }

    /// Reports a scalar that an unintended comment truncates at offset `end`, as in `see rule #3` and `color:
    /// #a02020`.
    fn report_comment_truncation(&mut self, end: usize) {
        let following_text = &self.source.text()[end..];
        let Some(comment) = following_text.strip_prefix(" #") else { return };
        let word = comment.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_color = matches!(word.len(), 3 | 6) && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_color || word.starts_with(|c: char| c.is_ascii_digit()) {
            let span = self.source.map_range(end + 1..end + 2 + word.len());
            let finding = BAD_DATA
                .create_finding(span, format!("YAML parses `#{word}` and the rest of the line as a comment"));
            self.findings
                .push(finding.with_help("quote this value; if it is a comment, put a space after the `#`"));
        }
    }
}

/// Returns the `[[Name]]` at the start of `text`, if any. YAML parses it as a nested list, but the author intends a
/// link.
fn parse_wiki_link(text: &str) -> Option<&str> {
    let link_text = text.strip_prefix("[[")?;
    let end = link_text.find(['[', ']', ',', '"', '\n'])?;
    let is_name = link_text.starts_with(char::is_alphabetic)
        && !matches!(link_text[..end].trim_end(), "null" | "true" | "false");
    (link_text[end..].starts_with("]]") && is_name).then(|| &text[..end + 4])
}
