//! Findings, finding codes and waivers.

mod suggest;
mod waiver;

pub use suggest::{SuggestionBudget, find_closest_name};
pub use waiver::{UNUSED_WAIVER, Waiver};

use crate::source::{ReadError, Sources, Span};

/// The severity of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Contradicts something that the author declared, or means that output would lose content.
    Error,
    /// Was inferred heuristically from prose.
    Warning,
    /// Proofreading. It does not affect the exit status.
    Note,
}

impl Severity {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A kind of finding. The module that raises a code declares it, as a `static`.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// The name in reports and waivers, such as `stale-claim`.
    pub name: &'static str,
    /// The default severity. `findings` in `book.yaml` overrides it, unless it is an error.
    pub severity: Severity,
    /// Markdown for `explain` and the docs: the meaning, an example and the fix.
    pub explanation: &'static str,
}

impl Code {
    /// Creates a finding with this code at `span`. `message` is one lower-case clause with no full stop.
    pub fn create_finding(&'static self, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            code: self,
            severity: self.severity,
            message: message.into(),
            span,
            details: Box::default(),
        }
    }
}

/// One error, warning or note at one source location.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The finding code.
    pub code: &'static Code,
    /// The severity of `code`, or the one that the book sets for it.
    pub severity: Severity,
    /// The description of this occurrence.
    pub message: String,
    /// The span that the author must edit to fix it.
    pub span: Span,
    /// Boxed so that a `Result` with a finding stays small.
    pub details: Box<FindingDetails>,
}

/// The optional parts of a finding.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FindingDetails {
    /// Labeled related spans, such as the rule or the earlier row.
    pub related: Vec<(Span, String)>,
    /// The computation behind the finding, one step per line.
    pub working: Vec<String>,
    /// The suggested fix.
    pub help: Option<String>,
    /// The text with which `--fix` may replace the finding's span.
    pub replacement: Option<String>,
    /// The text that the source must have at the span for `replacement` to apply. `None` for a claim.
    pub replaced_text: Option<String>,
    /// The declared check that failed, for waivers that name it.
    pub rule: Option<String>,
}

impl Finding {
    /// Adds `span` with `label` as a related span, unless it is detached, the primary span or a duplicate.
    pub fn with_related_span(mut self, span: Span, label: impl Into<String>) -> Self {
        let related = (span, label.into());
        if !span.is_detached() && span != self.span && !self.details.related.contains(&related) {
            self.details.related.push(related);
        }
        self
    }

    /// Adds lines of working.
    pub fn with_working(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.working.extend(lines);
        self
    }

    /// Sets the help text.
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.details.help = Some(help.into());
        self
    }

    /// Lets `--fix` write `replacement`, if the source has exactly `replaced_text` at the finding's span. Only for a
    /// fix that is certain: offer any other in the help text.
    pub fn with_fix(mut self, replaced_text: impl Into<String>, replacement: impl Into<String>) -> Self {
        self.details.replaced_text = Some(replaced_text.into());
        self.details.replacement = Some(replacement.into());
        self
    }

    /// Sets a "did you mean" help text if one of `candidates` is similar to `name_text`.
    pub fn with_suggestion<S: AsRef<str>>(
        self,
        name_text: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        match find_closest_name(name_text, candidates) {
            Some(name) => self.with_help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// Whether this is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Creates the finding for a required file that cannot be read. `reference_span` is where the source references
    /// `path`; if it is detached, the finding is at the start of the file itself.
    pub fn from_read_error(path: &str, error: &ReadError, reference_span: Span, sources: &Sources) -> Self {
        let span = match error {
            ReadError::NotUnicode(span) => *span,
            _ if reference_span.is_detached() => sources.add_file(path, "").span(),
            _ => reference_span,
        };
        UNREADABLE_FILE.create_finding(span, format!("cannot read {path}: {error}"))
    }
}

/// A required file cannot be read.
pub static UNREADABLE_FILE: Code = Code {
    name: "unreadable-file",
    severity: Severity::Error,
    explanation: "A required file is missing, exceeds the size limit, is hidden, is outside the book's \
        directory, or is not Unicode text.\n\nRulesmith reads UTF-8, and UTF-16 with a byte order mark. \
        It does not detect legacy encodings, because a wrong guess prints wrong characters. In a \
        spreadsheet, save as \"CSV UTF-8\".",
};

/// A name does not resolve. Raised for formulas, data, settings and prose.
pub static UNKNOWN_NAME: Code = Code {
    name: "unknown-name",
    severity: Severity::Error,
    explanation: "A formula, a reference, a key or a `[[link]]` uses a name that is undefined or \
        ambiguous.\n\nCorrect the spelling, or qualify the name, as in `skills.climb`. If it is defined \
        in another book, list it under `external` in `book.yaml`.",
};

/// Source content that no output shows. Raised by the parsers, the resolver and the typesetter.
pub static OMITTED_CONTENT: Code = Code {
    name: "omitted-content",
    severity: Severity::Warning,
    explanation: "The source has content that the output cannot show, such as an image on the web, an `iframe`, an \
        inline `svg` or an unsupported attribute in a template.\n\n\
        The message names what is omitted. Save a web image or an inline SVG as a file in the book and reference \
        that file. If the omission is intended, waive the finding.",
};

/// Markup that the output prints as text. Raised by the parsers and the checks.
pub static UNPARSED_MARKUP: Code = Code {
    name: "unparsed-markup",
    severity: Severity::Warning,
    explanation: "Markup is printed as text, because it is malformed or belongs to another tool: `###Gear` without \
        its space, an unpaired `**`, `[Bats}(#bats)`, or a tag that only a site generator can expand.\n\n\
        Correct or delete it. To print the characters, put a `\\` before them or use a code span.",
};

/// A character that the author did not mean to print. Raised by the checks and, for private-use characters, only by
/// the typesetter, whose list of codes therefore has it.
pub static STRAY_CHARACTER: Code = Code {
    name: "stray-character",
    severity: Severity::Warning,
    explanation: "The text has a character that remains from a paste or a conversion: a control character, a \
        private-use character that no font of the book has, the placeholder of a lost image (U+FFFC) or of a lost \
        letter (U+FFFD), or UTF-8 that was decoded as Windows-1252, such as `Ã©` for `é`.\n\n\
        Many editors do not show these. Delete the character at the reported column, or retype the word. If it \
        belongs to an icon font, list that font under `theme.fonts.fallback` in `book.yaml`.",
};

/// The target of a link or an image does not resolve.
pub static BROKEN_LINK: Code = Code {
    name: "broken-link",
    severity: Severity::Warning,
    explanation: "A link targets a file or a heading that does not exist, an image is missing, a link or an \
        image targets something that is not published, or a URL would run a script.\n\n`[cover](#cover)` \
        searches the same file; for a heading in another file, write `[cover](combat.md#cover)` or \
        `[[Cover]]`. Until it is fixed, the link is printed as plain text and the image as a \
        placeholder. Web URLs are never requested, so they are not checked.",
};

/// The codes that this module declares.
pub static CODES: &[&Code] =
    &[&BROKEN_LINK, &UNREADABLE_FILE, &UNKNOWN_NAME, &OMITTED_CONTENT, &UNPARSED_MARKUP, &UNUSED_WAIVER];
