//! Fenced divs, code cells, raw blocks, lines of LaTeX, line blocks and the title block.

use crate::finding::OMITTED_CONTENT;
use crate::markup::attribute_list::AttributeList;
use crate::markup::dialects::block_writer::{format_anchor, format_box_start, replace_with_block};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{Fence, ScannedText, has_line, is_blank};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::preprocess::MarkdownLine;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, context| {
        let has_attributes = |line: &str| line.trim_start_matches([':', '`', ' ']).starts_with('{');
        context.is_pandoc()
            || text.starts_with("% ")
            || has_line(text, |line| {
                (line.starts_with(":::") || line.starts_with("```")) && has_attributes(line)
            })
    },
    lower: lower_blocks,
};

/// The classes of divs that only arrange their content. So do those that start with `column-`.
const LAYOUT_CLASSES: [&str; 9] = [
    "columns",
    "column",
    "grid",
    "panel-tabset",
    "table-responsive",
    "content-visible",
    "content-hidden",
    "landscape",
    "text-center",
];

const PAGE_BREAK_COMMANDS: [&str; 4] = ["newpage", "clearpage", "cleardoublepage", "pagebreak"];

/// The LaTeX commands that only adjust the layout.
const LAYOUT_COMMANDS: [&str; 24] = [
    "begin{multicols",
    "end{multicols",
    "begin{center",
    "end{center",
    "begin{landscape",
    "end{landscape",
    "bigskip",
    "medskip",
    "smallskip",
    "vspace",
    "hspace",
    "vfill",
    "noindent",
    "centering",
    "onecolumn",
    "twocolumn",
    "frontmatter",
    "mainmatter",
    "backmatter",
    "appendix",
    "tableofcontents",
    "small",
    "normalsize",
    "footnotesize",
];

fn lower_blocks(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    lower_title_block(rewriter, &scanned, context);
    lower_divs(rewriter, &scanned, context);
    scanned.iter_fences().for_each(|fence| lower_fence(rewriter, &fence));
    if context.is_pandoc() {
        for (index, line) in scanned.iter_prose_lines() {
            if let Some(replacement) = convert_latex_line(line.content) {
                rewriter.replace(line.content_start()..line.end(), replacement);
            } else if scanned.follows_blank_line(index) {
                lower_line_block(rewriter, &scanned.lines[index..]);
            }
        }
    }
}

/// Lowers `% Title`, and the author and the date below it.
fn lower_title_block(rewriter: &mut Rewriter, scanned: &ScannedText, context: &DialectContext) {
    let is_field = |line: &&MarkdownLine| line.prefix.is_empty() && line.content.starts_with("% ");
    let fields = &scanned.lines[..scanned.lines.iter().take(3).take_while(is_field).count()];
    let is_title =
        |line: &MarkdownLine| line.start == 0 && !line.content[2..].starts_with(char::is_lowercase);
    if !context.path.is_empty()
        && fields.first().is_some_and(is_title)
        && scanned.lines.get(fields.len()).is_none_or(is_blank)
    {
        for (index, line) in fields.iter().enumerate() {
            rewriter.replace(line.start..line.start + 2, if index == 0 { "# " } else { "\n" });
        }
    }
}

fn has_class(attributes: &AttributeList, name: &str) -> bool {
    attributes.0.contains(&("class", name))
}

/// Whether an element with `attributes` is absent from Quarto's HTML output with no profile. Reports one that another
/// output would show, at `range`.
pub(super) fn check_hidden(
    rewriter: &mut Rewriter,
    attributes: &AttributeList,
    range: std::ops::Range<usize>,
) -> bool {
    let mut conditions = attributes.0.iter().filter_map(|(key, value)| {
        let (polarity, subject) =
            key.split_once('-').filter(|(polarity, _)| matches!(*polarity, "when" | "unless"))?;
        Some((subject == "format" && value.starts_with("html")) == (polarity == "when"))
    });
    let is_conditional = conditions.clone().next().is_some();
    let is_satisfied = conditions.all(|is_satisfied| is_satisfied);
    // Metadata is not evaluated, so content that depends on it is withheld.
    let is_unknown = attributes.0.iter().any(|(key, _)| key.ends_with("-meta"));
    let is_hidden = has_class(attributes, "content-hidden") && (is_satisfied || is_unknown)
        || has_class(attributes, "content-visible") && (!is_satisfied || is_unknown);
    if is_hidden && is_conditional {
        let message = "content for another Quarto format or profile is omitted";
        rewriter.report(&OMITTED_CONTENT, range, message, "to print it, remove the condition");
    }
    is_hidden || has_class(attributes, "hidden")
}

fn lower_divs(rewriter: &mut Rewriter, scanned: &ScannedText, context: &DialectContext) {
    // The opening line of each open div, with the text that replaces its closing line if that changes.
    let mut open_divs: Vec<(&MarkdownLine, Option<&str>)> = Vec::new();
    // The start of the outermost hidden div, and the number of divs that contain it.
    let mut hidden_div = None;
    for (index, line) in scanned.iter_prose_lines().filter(|(_, line)| line.content.starts_with(":::")) {
        let range = line.content_start()..line.end();
        let header = line.content.trim_matches([':', ' ', '\t']);
        if header.is_empty() {
            let Some((opening_line, closing_text)) = open_divs.pop() else { continue };
            if let Some((start, _)) = hidden_div.take_if(|(_, depth)| *depth == open_divs.len()) {
                rewriter.remove(start..range.end);
            } else if let Some(closing_text) = closing_text {
                replace_with_block(rewriter, scanned, range, closing_text, opening_line);
            }
            continue;
        }
        let attributes = match AttributeList::split_suffix(header) {
            Some(("", attributes)) => Some(attributes),
            None if context.is_pandoc() && !header.contains(' ') => {
                Some(AttributeList(vec![("class", header)]))
            }
            _ => None,
        };
        let closing_text = attributes.filter(|_| hidden_div.is_none()).and_then(|attributes| {
            if check_hidden(rewriter, &attributes, range.clone()) {
                hidden_div = Some((range.start, open_divs.len()));
                return None;
            }
            lower_div_start(rewriter, scanned, index, &attributes)
        });
        open_divs.push((line, closing_text));
    }
    if let Some((start, _)) = hidden_div {
        let message = "this hidden div is never closed, so the rest of the text is omitted";
        rewriter.report(
            &OMITTED_CONTENT,
            start..scanned.get_line(start).end(),
            message,
            "add a line of `:::`",
        );
        rewriter.remove(start..scanned.text.len());
    }
}

/// Lowers the line `index`, which opens a div. Returns the replacement of its closing line, if that changes.
fn lower_div_start(
    rewriter: &mut Rewriter,
    scanned: &ScannedText,
    index: usize,
    attributes: &AttributeList,
) -> Option<&'static str> {
    let line = &scanned.lines[index];
    let mut range = line.content_start()..line.end();
    let anchor = attributes.get("id").map(format_anchor).unwrap_or_default();
    let class = attributes.get("class").unwrap_or_default();
    let is_layout = match class {
        "" => attributes.0.iter().all(|(key, _)| *key == "id" || key.contains('-') || *key == "layout"),
        _ => {
            LAYOUT_CLASSES.contains(&class)
                || ["column-", "g-col"].iter().any(|prefix| class.starts_with(prefix))
        }
    };
    let (start, closing_text) = if let Some(name) = class.strip_prefix("callout-") {
        let mut title = attributes.get("title").unwrap_or_default();
        if let Some(heading) = scanned.lines[index + 1..].iter().find(|line| !is_blank(line))
            && let Some(heading_text) = heading.content.trim_start_matches('#').strip_prefix(' ')
            && title.is_empty()
        {
            (title, range.end) = (heading_text, heading.end());
        }
        (format_box_start(name, &format!("{anchor}{title}")), None)
    } else if class == "column-margin" {
        (format_box_start("aside", &anchor), None)
    } else if is_layout {
        (anchor, Some(""))
    } else {
        if !anchor.is_empty() {
            replace_with_block(rewriter, scanned, range.end..range.end, &anchor, line);
        }
        return None;
    };
    replace_with_block(rewriter, scanned, range, &start, line);
    closing_text
}

/// Lowers a code cell, such as `{r}`, or a raw block, such as `{=html}`. `{.python}` is ordinary code.
fn lower_fence(rewriter: &mut Rewriter, fence: &Fence) {
    let Some(info) = fence.info.strip_prefix('{').and_then(|info| info.strip_suffix('}')) else { return };
    let opening_range = fence.range.start..fence.opening_line.end();
    if info.starts_with("=html") {
        return fence.remove_delimiters(rewriter);
    }
    let mut replacement = "";
    if let Some(format) = info.strip_prefix('=') {
        let commands =
            fence.body.iter().filter(|line| !is_blank(line)).map(|line| convert_latex_line(line.content));
        match commands.collect::<Option<Vec<_>>>() {
            Some(commands) => replacement = commands.into_iter().max().unwrap_or_default(),
            None => {
                let message = format!("a raw `{format}` block is omitted");
                rewriter.report(&OMITTED_CONTENT, opening_range, &message, "write its content in Markdown");
            }
        }
    } else if info.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let has_option = |option: &str| {
            fence
                .body
                .iter()
                .any(|line| line.content.split_once("| ").is_some_and(|(_, text)| text == option))
        };
        if has_option("eval: false") && !has_option("echo: false") && !has_option("include: false") {
            return;
        }
        if !has_option("include: false") && !info.contains("include=F") {
            let message = "a code cell is never run, so it is omitted with its output";
            rewriter.report(&OMITTED_CONTENT, opening_range, message, "replace it with its output");
        }
    } else {
        return;
    }
    rewriter.replace(fence.range.clone(), replacement);
}

/// Returns the replacement of `content`, if it is a single LaTeX command that prints no text.
fn convert_latex_line(content: &str) -> Option<&'static str> {
    let command = content.strip_prefix('\\').filter(|command| !command.contains(' '))?;
    let has_name = |name: &&str| {
        command
            .strip_prefix(*name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '}', '[', '*']))
    };
    if PAGE_BREAK_COMMANDS.iter().any(has_name) {
        Some("\\newpage")
    } else if has_name(&"columnbreak") {
        Some("\\newcolumn")
    } else {
        LAYOUT_COMMANDS.iter().any(has_name).then_some("")
    }
}

/// Lowers the line block that `lines` start with, if any: verse, with `|` before each line.
fn lower_line_block(rewriter: &mut Rewriter, lines: &[MarkdownLine]) {
    let is_verse =
        |line: &&MarkdownLine| line.content.strip_prefix('|').is_some_and(|text| !text.contains('|'));
    let count = lines.iter().take_while(is_verse).count();
    if lines.get(count).is_none_or(|line| !line.content.contains('|')) {
        for line in &lines[..count] {
            let text = line.content[1..].trim_start();
            rewriter.replace(line.content_start()..rewriter.get_range(text).start, "");
            rewriter.insert(line.end(), "  ");
        }
    }
}
