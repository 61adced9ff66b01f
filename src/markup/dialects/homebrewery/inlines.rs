//! Lowers the syntax inside a line: spans, injectors, icons, superscripts, breaks and `<div>` tags.

use std::ops::Range;

use super::attributes::CurlyAttributes;
use super::blocks::BrewScanner;
use super::icons::{FontIcon, parse_icon_code};
use super::{Renderer, get_parenthesized, limit_lookahead};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::markup::preprocess::{MarkdownLine, measure_code_span};

/// The classes that the themes lay out as blocks, even on a span.
const BLOCK_CLASSES: [&str; 14] = [
    "artist",
    "attribution",
    "backCover",
    "banner",
    "descriptive",
    "footnote",
    "frontCover",
    "insideCover",
    "logo",
    "monster",
    "note",
    "partCover",
    "quote",
    "wide",
];

/// The elements whose content is not Markdown.
const VERBATIM_ELEMENTS: [&str; 5] = ["style", "script", "pre", "code", "svg"];

/// The state of the scan of one line or cell.
struct LineState<'l, 'a> {
    line: &'l MarkdownLine<'a>,
    range: Range<usize>,
    is_cell: bool,
    /// Each `{{` with its attributes, up to the start of its content.
    open_spans: Vec<(Range<usize>, CurlyAttributes<'a>)>,
    open_brackets: Vec<usize>,
    /// The runs of `*` or `_`.
    open_delimiters: Vec<Range<usize>>,
    /// The number of `<div>` elements that were opened inside a heading, an item or a cell.
    inline_div_depth: usize,
    /// The last complete element, to which an injector applies.
    last_element: Option<Range<usize>>,
    /// The offset of the first `::` outside any element.
    definition_separator: Option<usize>,
}

impl<'a> BrewScanner<'_, 'a> {
    /// Scans `range`, a part of `line`. Returns the offset of the `::` that makes it a definition.
    pub(super) fn scan_inlines(
        &mut self,
        line: &MarkdownLine<'a>,
        range: Range<usize>,
        is_cell: bool,
    ) -> Option<usize> {
        let text = self.rewriter.text();
        let mut state = LineState {
            line,
            range: range.clone(),
            is_cell,
            open_spans: Vec::new(),
            open_brackets: Vec::new(),
            open_delimiters: Vec::new(),
            inline_div_depth: 0,
            last_element: None,
            definition_separator: None,
        };
        let is_v3 = self.renderer == Renderer::V3;
        let is_special = |byte: &u8| b"\\`<[]{}*_^:".contains(byte);
        let mut offset = range.start;
        while let Some(distance) =
            text.as_bytes().get(offset..range.end).and_then(|rest| rest.iter().position(is_special))
        {
            offset += distance;
            let rest = limit_lookahead(&text[offset..range.end]);
            let length = match rest.as_bytes() {
                [b'\\', ..] => self.scan_break(&state, rest).or(Some(2)),
                [b'`', ..] => Some(state.complete_element(offset, offset, measure_code_span(rest))),
                [b'<', ..] => self.scan_tag(&mut state, offset),
                [b'[', ..] => {
                    state.open_brackets.push(offset - usize::from(text[..offset].ends_with('!')));
                    None
                }
                [b']', ..] => state.open_brackets.pop().zip(get_parenthesized(&rest[1..])).map(
                    |(start, destination)| {
                        state.complete_element(start, offset, destination.len() + "]()".len())
                    },
                ),
                [b'*' | b'_', ..] => Some(self.scan_delimiter(&mut state, rest)),
                [b'^', ..] if !text[..offset].ends_with('[') => self.scan_script(&mut state, rest),
                _ if !is_v3 => None,
                [b'{', b'{', ..] => self.open_span(&mut state, rest),
                [b'{', ..] => self.scan_injector(&mut state, rest),
                [b'}', b'}', ..] => Some(self.close_span(&mut state, offset..offset + 2)),
                [b':', ..] => self.scan_colon(&mut state, rest),
                _ => None,
            };
            offset += length.unwrap_or(1);
        }
        for (opener, attributes) in std::mem::take(&mut state.open_spans) {
            if opener.start == range.start && state.is_paragraph() {
                self.open_block(line, opener, &attributes);
            } else {
                let message = "this `{{` is not closed on its line, so it is printed as typed";
                self.rewriter.report(
                    &UNPARSED_MARKUP,
                    opener,
                    message,
                    "add `}}`, or start a line with the `{{`",
                );
            }
        }
        state.definition_separator
    }

    /// Scans the page or column break that starts `text`. Only the legacy renderer allows other text on its line.
    fn scan_break(&mut self, state: &LineState<'_, 'a>, text: &'a str) -> Option<usize> {
        let mut rest = text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let command = &text[1..text.len() - rest.len()];
        let is_command = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(command));
        let is_page_break = is_command(&["page", "pagebreak", "pagebreaknum"]);
        let mut attributes = CurlyAttributes::default();
        if let Some(injector) = rest.trim_start().strip_prefix('{').filter(|_| is_page_break) {
            (attributes, rest) = CurlyAttributes::parse(injector, true);
            rest = rest.strip_prefix('}')?;
        }
        let range = self.rewriter.get_range(&text[..text.len() - rest.trim_start().len()]);
        if state.is_cell || self.renderer == Renderer::V3 && range != state.range {
            return None;
        }
        if is_page_break {
            self.replace_page_break(range.clone(), attributes);
        } else if is_command(&["column", "columnbreak"]) {
            self.replace_column_break(state.line, range.clone());
        } else {
            return None;
        }
        Some(range.len())
    }

    /// Scans the tag or the comment at `offset`, which may end on a later line.
    fn scan_tag(&mut self, state: &mut LineState<'_, 'a>, offset: usize) -> Option<usize> {
        let text = &self.rewriter.text()[offset..];
        let is_end_tag = text.starts_with("</");
        let after_bracket = &text[1 + usize::from(is_end_tag)..];
        let name = after_bracket.split(|c: char| !c.is_ascii_alphanumeric()).next()?.to_ascii_lowercase();
        let end_marker = match &*name {
            "" if text.starts_with("<!--") => Some("-->".to_owned()),
            name if !name.starts_with(char::is_alphabetic) => return None,
            name if VERBATIM_ELEMENTS.contains(&name) && !is_end_tag => Some(format!("</{name}")),
            _ => None,
        };
        if let Some(end_marker) = end_marker {
            let is_block = offset == state.range.start && name != "code";
            let length = match is_block {
                true => text.find(&end_marker).unwrap_or(text.len()),
                false => limit_lookahead(text).find(&end_marker)?,
            };
            self.scanned_until = offset + length;
            return Some(length);
        }
        let tag = &text[..=limit_lookahead(text)[1..].find(['<', '>'])? + 1];
        let range = offset..offset + tag.len();
        let may_wrap =
            || !state.is_cell && tag.contains('=') && !tag.lines().any(|line| line.trim().is_empty());
        if !tag.ends_with('>') || range.end > state.range.end && !may_wrap() {
            return None;
        }
        self.scanned_until = range.end;
        let classes: Vec<_> = get_class_attribute(tag).unwrap_or_default().split_whitespace().collect();
        if let Some(icon) = FontIcon::from_classes(&classes) {
            let markup = icon.lower(self.rewriter, range.clone());
            self.rewriter.insert(range.end, markup);
        } else if name == "div" || name == "center" {
            self.isolate_div(state, tag, !classes.is_empty());
        }
        Some(tag.len())
    }

    /// Puts blank lines around `tag`, so that the content of the element is read as Markdown.
    fn isolate_div(&mut self, state: &mut LineState<'_, 'a>, tag: &'a str, has_class: bool) {
        let (text, range, is_end_tag) =
            (self.rewriter.text(), self.rewriter.get_range(tag), tag.starts_with("</"));
        if state.is_cell || !state.is_paragraph() && (!is_end_tag || state.inline_div_depth > 0) {
            let depth = state.inline_div_depth;
            return state.inline_div_depth = if is_end_tag { depth.saturating_sub(1) } else { depth + 1 };
        }
        // A browser ignores the slash of `<div />`. Without a class, the element is only spacing.
        let is_opened_by_slash = has_class && tag.ends_with("/>");
        if is_opened_by_slash {
            self.rewriter.remove(range.end - "/>".len()..range.end - ">".len());
        }
        if is_end_tag {
            self.div_depth = self.div_depth.saturating_sub(1);
        } else if is_opened_by_slash || !tag.ends_with("/>") {
            self.div_depth += 1;
        }
        self.end_container_content(range.start);
        let blank_line = format!("\n{0}\n{0}", state.line.quote_prefix());
        self.rewriter.insert(range.start, &*blank_line);
        let padding_end = text.len() - text[range.end..].trim_start_matches([' ', '\t']).len();
        self.rewriter.insert(range.end, blank_line);
        if padding_end > range.end {
            self.rewriter.remove(range.end..padding_end);
        }
    }

    /// Tracks the emphasis delimiter that starts `text`. Unlike CommonMark, the legacy renderer closes bold text after
    /// a space, and between punctuation and a letter.
    fn scan_delimiter(&mut self, state: &mut LineState<'_, 'a>, text: &'a str) -> usize {
        let source = self.rewriter.text();
        let after = text.trim_start_matches(&text[..1]);
        let run = self.rewriter.get_range(&text[..text.len() - after.len()]);
        let (delimiter, before) = (&source[run.clone()], &source[..run.start]);
        let is_lenient = self.renderer == Renderer::Legacy && matches!(delimiter, "**" | "***");
        let follows_space = before.ends_with(char::is_whitespace);
        let is_pair = |opener: &mut Range<usize>| {
            &source[opener.clone()] == delimiter && (is_lenient || !follows_space)
        };
        if let Some(opener) = state.open_delimiters.pop_if(is_pair) {
            let is_before_word =
                !before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
            if is_lenient && (follows_space || is_before_word) {
                let (start_tags, end_tags) =
                    if run.len() == 2 { ("<b>", "</b>") } else { ("<b><i>", "</i></b>") };
                self.rewriter.replace(opener.clone(), start_tags);
                self.rewriter.replace(run.clone(), end_tags);
            }
            state.last_element = Some(opener.start..run.end);
        } else if after.starts_with(|c: char| !c.is_whitespace()) && !before.ends_with(char::is_alphanumeric)
        {
            state.open_delimiters.push(run.clone());
        }
        run.len()
    }

    /// Scans the `^superscript^` or `^^subscript^^` that starts `text`.
    fn scan_script(&mut self, state: &mut LineState<'_, 'a>, text: &'a str) -> Option<usize> {
        let (delimiter, element) = if text.starts_with("^^") { ("^^", "sub") } else { ("^", "sup") };
        let rest = &text[delimiter.len()..];
        let content = &rest[..rest.find('^')?];
        if content.is_empty() || content.trim() != content || !rest[content.len()..].starts_with(delimiter) {
            return None;
        }
        // GM Binder's superscripts have no spaces, and Homebrewery's legacy renderer has none.
        if content.ends_with('[') || self.renderer == Renderer::Legacy && content.contains(' ') {
            return None;
        }
        let range = self.rewriter.get_range(content);
        let start = range.start - delimiter.len();
        self.rewriter.replace(start..range.start, format!("<{element}>"));
        self.scan_inlines(state.line, range.clone(), true);
        self.rewriter.replace(range.end..range.end + delimiter.len(), format!("</{element}>"));
        Some(state.complete_element(start, start, content.len() + 2 * delimiter.len()))
    }

    /// Scans the icon code, the no-break spaces or the definition separator that starts `text`.
    fn scan_colon(&mut self, state: &mut LineState<'_, 'a>, text: &'a str) -> Option<usize> {
        let start = self.rewriter.get_range(text).start;
        let prefix_length = text.bytes().take(":fas_".len()).position(|byte| byte == b'_');
        if let Some(icon) = prefix_length.and_then(|length| parse_icon_code(&text[..length], &text[length..]))
        {
            let range = start..start + icon.measure_code();
            let markup = icon.lower(self.rewriter, range.clone());
            self.rewriter.replace(range.clone(), markup);
            return Some(state.complete_element(start, start, range.len()));
        }
        let space_count = text[1..].bytes().take_while(|byte| *byte == b'>').count();
        if space_count > 0 {
            self.rewriter.replace(start..start + 1 + space_count, "\u{a0}".repeat(space_count));
            return Some(1 + space_count);
        }
        let is_top_level = state.open_spans.is_empty() && state.open_brackets.is_empty();
        if text.starts_with("::") && !text.starts_with(":::") && is_top_level {
            state.definition_separator.get_or_insert(start);
            return Some("::".len());
        }
        None
    }

    fn open_span(&mut self, state: &mut LineState<'_, 'a>, text: &'a str) -> Option<usize> {
        let (attributes, rest) = CurlyAttributes::parse(text.strip_prefix("{{")?, false);
        let opener = &text[..text.len() - rest.trim_start().len()];
        state.open_spans.push((self.rewriter.get_range(opener), attributes));
        Some(opener.len())
    }

    /// Closes the innermost span or block with the `}}` at `closer`, and returns its length.
    fn close_span(&mut self, state: &mut LineState<'_, 'a>, closer: Range<usize>) -> usize {
        let Some((opener, attributes)) = state.open_spans.pop() else {
            if state.is_cell || !self.close_block(state.line, closer.clone()) {
                let message = "this `}}` closes nothing, so it is omitted";
                self.rewriter.report(&UNPARSED_MARKUP, closer.clone(), message, "remove it, or add its `{{`");
                self.rewriter.remove(closer.clone());
            }
            return closer.len();
        };
        let range = opener.start..closer.end;
        if range == state.range && state.is_paragraph() && attributes.has_class(&BLOCK_CLASSES) {
            self.open_block(state.line, opener, &attributes);
            self.close_block(state.line, closer.clone());
            return closer.len();
        }
        self.report_unsupported_class(opener.clone(), &attributes);
        let content = match FontIcon::from_classes(&attributes.classes) {
            Some(icon) => icon.lower(self.rewriter, range.clone()),
            // An empty span with a size is horizontal spacing.
            None if opener.end == closer.start && attributes.has_css() && range != state.range => {
                "\u{2003}".into()
            }
            None => String::new(),
        };
        self.rewriter.replace(opener, attributes.format_tag("span", None) + &content);
        self.rewriter.replace(closer.clone(), "</span>");
        state.last_element = Some(range);
        closer.len()
    }

    /// Wraps the preceding element in a `<span>` with the attributes of the injector that starts `text`.
    fn scan_injector(&mut self, state: &mut LineState<'_, 'a>, text: &'a str) -> Option<usize> {
        let (attributes, rest) = CurlyAttributes::parse(&text[1..], true);
        let injector = &text[..text.len() - rest.strip_prefix('}')?.len()];
        let (source, range) = (self.rewriter.text(), self.rewriter.get_range(injector));
        let element =
            state.last_element.take().filter(|element| source[element.end..range.start].trim().is_empty());
        match element {
            // Rulesmith's own attribute lists are read later.
            Some(element)
                if attributes.is_injector() && (!injector.contains('=') || injector.contains(':')) =>
            {
                self.rewriter.insert(element.start, attributes.format_tag("span", None));
                self.rewriter.replace(element.end..range.end, "</span>");
                state.last_element = Some(element.start..range.end);
            }
            _ if attributes.has_css() => self.rewriter.remove(range),
            _ => {}
        }
        Some(injector.len())
    }

    /// Reports the element at `range` if its class has a meaning that no output keeps.
    pub(super) fn report_unsupported_class(&mut self, range: Range<usize>, attributes: &CurlyAttributes) {
        if attributes.has_class(&["watermark"]) {
            let message = "a watermark is not supported, so it is omitted";
            self.rewriter.report(
                &OMITTED_CONTENT,
                range,
                message,
                "to mark every page, build with `--draft`",
            );
        }
    }
}

impl LineState<'_, '_> {
    /// Whether blocks may start and end in the scanned text.
    fn is_paragraph(&self) -> bool {
        !self.is_cell && !self.line.starts_item() && !self.line.content.starts_with('#')
    }

    /// Records the element from `start` to `length` bytes after `offset`, and returns `length`.
    fn complete_element(&mut self, start: usize, offset: usize, length: usize) -> usize {
        self.last_element = Some(start..offset + length);
        length
    }
}

fn get_class_attribute(tag: &str) -> Option<&str> {
    let (_, value) = tag.split_once("class=")?;
    value.trim_start_matches(['"', '\'']).split(['"', '\'', '>']).next()
}
