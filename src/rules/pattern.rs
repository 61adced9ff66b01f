//! Patterns: a text template, such as `{score} ({modifier})`, and a check on the values of its placeholders.

use std::ops::Range;

use ecow::EcoString;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Check, CheckSpec};
use crate::data::{BAD_DATA, MaybeShorthand, Spanned, normalize_name};
use crate::dice::{SearchMode, build_candidate_pattern, find_dice};
use crate::finding::Finding;
use crate::formula::Value;
use crate::locale::Locale;
use crate::number::Number;
use crate::source::{Sources, Span};

/// A check that applies to all text that matches a template.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PatternSpec {
    /// The template, in quotes. `{name}` matches a number; `{name:signed}`, `{name:dice}` and `{name:word}` match a
    /// signed number, a dice expression and a word; `|` separates table cells; `...` matches any text before the next
    /// heading.
    r#match: Spanned<String>,
    /// The formula that must be true.
    that: Spanned<String>,
    /// A description of the rule, shown in the finding.
    message: Option<String>,
    /// A short name, for waivers.
    name: Option<String>,
    /// A formula. The check applies only where it is true.
    when: Option<Spanned<String>>,
}

/// A compiled pattern.
#[derive(Debug)]
pub struct Pattern {
    /// The check that each match must pass.
    pub check: Check,
    /// The span of its template.
    pub span: Span,
    regex: Regex,
    /// The normalized name of each named placeholder.
    placeholders: Vec<EcoString>,
}

/// One match of a pattern.
#[derive(Debug)]
pub struct PatternMatch {
    /// The name and the value of each named placeholder.
    pub values: Vec<(EcoString, Value)>,
    /// The byte range in the text of each of `values`.
    pub ranges: Vec<Range<usize>>,
}

/// Returns the regular expression for a placeholder of type `kind`.
fn build_placeholder_regex(kind: &str) -> Option<String> {
    Some(match kind {
        "number" => r"[-+−–]?(?:[0-9]+(?:[.,\u{a0}\u{202f}][0-9]+)*(?:/[0-9]+)?[½⅓¼⅛]?|[½⅓¼⅛])".into(),
        "signed" => r"[-+−–][0-9]+".into(),
        "dice" => build_candidate_pattern(),
        "word" => r"\p{Alphabetic}+".into(),
        _ => return None,
    })
}

/// The number of bytes after a placeholder that may continue its dice expression.
const MAX_DICE_LOOKAHEAD: usize = 40;

impl Pattern {
    /// Compiles `specs`. Invalid patterns are reported in `findings` and omitted.
    pub(super) fn compile_all(
        specs: &[PatternSpec],
        sources: &Sources,
        findings: &mut Vec<Finding>,
    ) -> Vec<Self> {
        let compile_spec = |spec: &PatternSpec| {
            let PatternSpec { r#match: template, that: condition, message, name, when } = spec.clone();
            let check = Check::parse_all(
                &[MaybeShorthand(CheckSpec { that: condition, message, name, when, each: None })],
                sources,
                findings,
            )
            .pop();
            let (regex, placeholders) = compile_template(&template)
                .map_err(|message| findings.push(BAD_DATA.create_finding(template.span, message)))
                .ok()?;
            Some(Self { check: check?, span: template.span, regex, placeholders })
        };
        specs.iter().filter_map(compile_spec).collect()
    }

    /// Returns the matches in `text`. `locale` determines the meaning of a comma in a number.
    pub fn find_matches(&self, text: &str, locale: Locale) -> impl Iterator<Item = PatternMatch> {
        let comma = locale.comma();
        self.regex.captures_iter(text).filter_map(move |captures| {
            let full_match = captures.get_match();
            // `6 (7)` must not match inside `2d6 (7)`.
            let splits_token = |offset: usize| {
                text[..offset].ends_with(|c: char| c.is_ascii_alphanumeric())
                    && text[offset..].starts_with(|c: char| {
                        c.is_ascii_alphanumeric() || offset == full_match.start() && "-–".contains(c)
                    })
            };
            if splits_token(full_match.start()) || splits_token(full_match.end()) {
                return None;
            }
            let iter_captures = || captures.iter().skip(1).flatten();
            let parse_placeholder = |placeholder: regex::Match| {
                let captured_text = placeholder.as_str();
                if let Some(number) =
                    Number::parse_with_format(captured_text, comma).or_else(|| captured_text.parse().ok())
                {
                    return Some(number.into());
                }
                // Parse beyond the capture, so that a prefix of a dice expression is not accepted as the full
                // expression.
                let line = &text
                    [placeholder.start()..text.ceil_char_boundary(placeholder.end() + MAX_DICE_LOOKAHEAD)];
                match find_dice(line, SearchMode::Expected)
                    .next()
                    .filter(|dice_match| dice_match.range.start == 0)
                {
                    Some(dice_match) => dice_match.dice.ok().map(Value::from),
                    None => Some(Value::from_text(captured_text)),
                }
            };
            let values = iter_captures()
                .zip(&self.placeholders)
                .map(|(placeholder, name)| Some((name.clone(), parse_placeholder(placeholder)?)));
            let values = values.collect::<Option<_>>()?;
            Some(PatternMatch {
                values,
                ranges: iter_captures().map(|placeholder| placeholder.range()).collect(),
            })
        })
    }
}

fn compile_template(template: &str) -> Result<(Regex, Vec<EcoString>), String> {
    let (mut regex_source, mut placeholders) = (String::new(), Vec::new());
    let mut rest = template.trim();
    while let Some(first_char) = rest.chars().next() {
        let preceding_text = &template.trim()[..template.trim().len() - rest.len()];
        let mut following_text = &rest[first_char.len_utf8()..];
        match first_char {
            '{' => {
                let placeholder;
                (placeholder, following_text) =
                    following_text.split_once('}').ok_or("unclosed `{` in the pattern")?;
                let (name, kind) = placeholder
                    .split_once(':')
                    .map_or((placeholder.trim(), "number"), |(name, kind)| (name.trim(), kind.trim()));
                let placeholder_regex = build_placeholder_regex(kind).ok_or(format!(
                    "unknown placeholder type `{kind}`; expected number, signed, dice or word"
                ))?;
                regex_source += &format!("({}{placeholder_regex})", if name.is_empty() { "?:" } else { "" });
                placeholders.extend((!name.is_empty()).then(|| normalize_name(name)));
            }
            _ if let Some(remainder) = rest.strip_prefix("...").or(rest.strip_prefix('…')) => {
                following_text = remainder.trim_start();
                regex_source += r"(?s:.*?)";
                regex_source +=
                    if following_text.starts_with('{') { r"(?:^|[^0-9\p{Alphabetic}])" } else { "" };
            }
            _ if first_char.is_whitespace() => {
                following_text = following_text.trim_start();
                let separates_words = preceding_text.ends_with(|c: char| c.is_alphanumeric() || c == '}')
                    && following_text.starts_with(|c: char| c.is_alphanumeric() || c == '{');
                regex_source += if separates_words { r"\s+" } else { r"\s*" };
            }
            '-' | '−' | '–' => regex_source += "[-−–]",
            _ => regex_source += &regex::escape(&first_char.to_string()),
        }
        rest = following_text;
    }
    if placeholders.is_empty() {
        return Err("a pattern requires a named placeholder, such as `{score}`".into());
    }
    let regex = RegexBuilder::new(&regex_source)
        .case_insensitive(true)
        .build()
        .map_err(|_| "the pattern exceeds the size limit")?;
    Ok((regex, placeholders))
}
