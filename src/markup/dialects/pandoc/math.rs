//! TeX mathematics between dollar signs, as far as a line of text can show it: `$2 \times \frac{level}{3}$`.

use crate::finding::UNPARSED_MARKUP;
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{ScannedText, find_closing_bracket};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::source::limits::MAX_NESTING_DEPTH;

pub(in crate::markup::dialects) const DIALECT: Dialect = Dialect {
    detect: |text, context| {
        text.contains('$') && (context.is_pandoc() || text.contains('\\') || text.contains("$$"))
    },
    lower: lower_math,
};

/// The commands without arguments, with their text.
const SYMBOLS: [(&str, &str); 31] = [
    ("times", "×"),
    ("div", "÷"),
    ("cdot", "·"),
    ("pm", "±"),
    ("le", "≤"),
    ("leq", "≤"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("ne", "≠"),
    ("neq", "≠"),
    ("lt", "&lt;"),
    ("gt", "&gt;"),
    ("approx", "≈"),
    ("infty", "∞"),
    ("to", "→"),
    ("rightarrow", "→"),
    ("leftarrow", "←"),
    ("Rightarrow", "⇒"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("dots", "…"),
    ("ldots", "…"),
    ("circ", "°"),
    ("quad", " "),
    ("left", ""),
    ("right", ""),
    ("min", "min"),
    ("max", "max"),
    ("displaystyle", ""),
];

fn lower_math(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    let mut end = 0;
    for start in scanned.find_in_prose("$") {
        let lookahead = scanned.get_lookahead(start);
        let delimiter = if lookahead.starts_with("$$") { "$$" } else { "$" };
        let Some((source, after)) = lookahead[delimiter.len()..].split_once(delimiter) else { continue };
        // As in Pandoc, the prices in `$5 or $10` are text.
        let is_delimited = delimiter == "$$"
            || source.trim() == source
                && !source.contains('\n')
                && !after.starts_with(|c: char| c.is_ascii_digit());
        let has_command =
            || source.split('\\').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()));
        let is_one_paragraph = !source.trim().lines().any(|line| line.trim().is_empty());
        if start < end
            || source.is_empty()
            || !is_delimited
            || !is_one_paragraph
            || !(context.is_pandoc() || has_command() || delimiter == "$$" && source.contains(['^', '=']))
        {
            continue;
        }
        end = start + source.len() + 2 * delimiter.len();
        match convert_tex(source, 0) {
            Some(text) => rewriter.replace(start..end, text.split_whitespace().collect::<Vec<_>>().join(" ")),
            None => {
                let message = "TeX mathematics that a line of text cannot show is printed as code";
                rewriter.insert(start, "``");
                rewriter.replace(end - 1..end, "$``");
                rewriter.report(
                    &UNPARSED_MARKUP,
                    start..end,
                    message,
                    "write it as text, or show it as an image",
                );
            }
        }
    }
}

/// Returns `source` as Markdown, or `None` if it has an unsupported command.
fn convert_tex(mut source: &str, depth: usize) -> Option<String> {
    let mut text = String::new();
    let convert_argument = |source: &mut &str| {
        let rest = source.trim_start();
        let length = match rest.starts_with('{') {
            true => find_closing_bracket(rest, *b"{}")? + 1,
            false if rest.starts_with('\\') => {
                1 + rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count()
            }
            false => rest.chars().next()?.len_utf8(),
        };
        *source = &rest[length..];
        (depth < MAX_NESTING_DEPTH).then(|| convert_tex(&rest[..length], depth + 1))?
    };
    let parenthesize = |text: String| match text.trim().contains(|c: char| "+-−×÷/·".contains(c)) {
        true => format!("({})", text.trim()),
        false => text.trim().to_owned(),
    };
    while let Some(character) = source.chars().next() {
        source = &source[character.len_utf8()..];
        match character {
            '{' | '}' => {}
            '^' => text += &format!("<sup>{}</sup>", convert_argument(&mut source)?),
            '_' => text += &format!("<sub>{}</sub>", convert_argument(&mut source)?),
            '*' | '<' | '>' | '[' | '|' => text.extend(['\\', character]),
            '\\' => {
                let name;
                (name, source) = source.split_at(source.bytes().take_while(u8::is_ascii_alphabetic).count());
                match name {
                    "" if source.starts_with(['%', '#', '&']) => {}
                    "" => {
                        source = source.strip_prefix([',', ';', ':', ' ', '!'])?;
                        text.push(' ');
                    }
                    "text" | "textrm" | "textit" | "textbf" | "mathrm" | "mathit" | "mathbf"
                    | "operatorname" => {
                        text += &convert_argument(&mut source)?;
                    }
                    "frac" | "dfrac" | "tfrac" => {
                        let numerator = parenthesize(convert_argument(&mut source)?);
                        let denominator = parenthesize(convert_argument(&mut source)?);
                        // Without the space, the mixed number `1\frac{1}{2}` would read as 11/2.
                        let separator = if text.ends_with(char::is_alphanumeric) { " " } else { "" };
                        text += &format!("{separator}{numerator}/{denominator}");
                    }
                    "sqrt" if source.starts_with('{') => {
                        text += &format!("√{}", parenthesize(convert_argument(&mut source)?))
                    }
                    _ => text += SYMBOLS.iter().find(|(command, _)| *command == name)?.1,
                }
            }
            _ => text.push(character),
        }
    }
    Some(text)
}
