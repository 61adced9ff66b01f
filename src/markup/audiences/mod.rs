//! Audiences: which content is restricted, and whether the current target includes it.
//!
//! Restricted Markdown and HTML are cut from the source text before it is parsed, so no later stage receives them.

mod extents;
mod scanner;
mod stat_blocks;
mod tree;

use std::sync::LazyLock;

use ecow::EcoString;
use regex::Regex;

pub use scanner::{RestrictedText, TextSyntax};

use crate::data::{normalize_name, split_identifier};
use crate::finding::{Code, Finding, Severity};
use crate::formula::is_private_field;
use crate::source::Span;

/// The audience of some content cannot be determined.
pub static UNKNOWN_AUDIENCE: Code = Code {
    name: "unknown-audience",
    severity: Severity::Error,
    explanation: "Content names an audience that `audiences` in `book.yaml` does not declare, a box or a class is \
        nearly the name of one, or restricted content has no end. The content is left out of every output, \
        drafts included.\n\n\
        Correct the name, or declare it: `audiences: [gm]`. If a box or a class is only a style, define it under \
        `theme.styles`. If `audience` is an ordinary field of your game, rename it.",
};

/// The names of the game master's role, normalized.
const ROLE_NAMES: [&str; 7] =
    ["gm", "dm", "gamemaster", "game_master", "dungeonmaster", "dungeon_master", "referee"];

/// The values of `audience` that restrict nothing, unless they are declared.
const PUBLIC_NAMES: [&str; 5] = ["all", "everyone", "public", "player", "players"];

/// The words that may follow an audience's name without a separator, as in `gmonly`.
const NAME_SUFFIXES: [&str; 7] = ["s", "only", "note", "notes", "box", "text", "info"];

/// One item of an attribute list or a start tag: `key=value`, a CSS declaration, or a word with its `.` or `#`.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s,]+)|[\w-]+:(?:"[^"]*"|[^\s,]*)|([.#]?)([\w-]+)"#)
        .expect("the pattern is valid")
});

/// The audiences of a book, as one target sees them. All names are normalized.
#[derive(Debug, Clone, Default)]
pub struct Audiences {
    /// The restricted audiences.
    pub declared: Vec<EcoString>,
    /// Those whose content the target has.
    pub included: Vec<EcoString>,
    /// The book's own styles, which are never taken for a misspelled audience.
    pub style_names: Vec<EcoString>,
    /// Whether included content gets a label with its audience, as in the preview.
    pub labels_content: bool,
}

/// How a target treats some content. Of several marks on one element, the greatest applies.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// It belongs to no audience.
    Public,
    /// It belongs to this audience, which the target includes.
    Included(EcoString),
    /// It is left out.
    Excluded,
}

impl Audiences {
    /// Whether the target leaves out an audience.
    pub fn excludes_any(&self) -> bool {
        self.declared.iter().any(|audience| !self.included.contains(audience))
    }

    fn get_access(&self, audience: &EcoString) -> Access {
        if self.included.contains(audience) { Access::Included(audience.clone()) } else { Access::Excluded }
    }

    /// The longest declared audience that is the first word or words of the normalized `name`.
    fn find_by_prefix(&self, name: &str) -> Option<&EcoString> {
        let is_prefix = |audience: &&EcoString| {
            name.strip_prefix(audience.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        self.declared.iter().filter(is_prefix).max_by_key(|audience| audience.len())
    }

    /// Classifies the field `name`. `gm_notes`, `gmNotes` and `Notes (GM)` belong to `gm`.
    pub fn classify_field(&self, name: &str) -> Access {
        if self.declared.is_empty() {
            return Access::Public;
        }
        let normalized = normalize_name(&split_identifier(name).join("_"));
        let find_role = || {
            let is_for_role =
                is_private_field(name) && !normalized.contains("secret") && !normalized.contains("private")
                    || is_private_field(name) && normalized.split('_').any(|word| ROLE_NAMES.contains(&word));
            self.declared.iter().find(|audience| is_for_role && ROLE_NAMES.contains(&audience.as_str()))
        };
        let find_remark = || {
            let (_, remark) = name.trim_end().strip_suffix(')')?.rsplit_once('(')?;
            self.find_by_prefix(&normalize_name(remark))
        };
        let audience = self.find_by_prefix(&normalized).or_else(find_role).or_else(find_remark);
        audience.map_or(Access::Public, |audience| self.get_access(audience))
    }

    /// Classifies an entry or a chapter whose field `normalized_name`, such as `gm` or `gm_only`, is true.
    pub fn classify_flag(&self, normalized_name: &str) -> Access {
        let name =
            normalized_name.strip_suffix("only").map_or(normalized_name, |name| name.trim_end_matches('_'));
        let audience = self.declared.iter().find(|audience| *audience == name);
        audience.map_or(Access::Public, |audience| self.get_access(audience))
    }

    /// The audience with which the preview labels the box or the class `name`.
    pub fn find_label(&self, name: &str) -> Option<EcoString> {
        match self.labels_content.then(|| self.classify_class(name, Span::DETACHED, &mut Vec::new()))? {
            Access::Included(audience) => Some(audience),
            _ => None,
        }
    }

    /// Whether built-in templates and default columns skip the field `name`.
    pub fn hides_field(&self, name: &str) -> bool {
        is_private_field(name) && !matches!(self.classify_field(name), Access::Included(_))
    }

    /// Classifies the values of an `audience` key, each of which may be a comma-separated list. The content is
    /// included if any of its audiences is. Returns `None` if the key is ordinary data, in a book without audiences.
    pub fn classify_values<'a>(
        &self,
        values: impl IntoIterator<Item = &'a str>,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Option<Access> {
        let names = values.into_iter().flat_map(|value| value.split([',', ';'])).map(str::trim);
        let names: Vec<_> =
            names.filter(|name| !name.is_empty()).map(|name| (name, normalize_name(name))).collect();
        if self.declared.is_empty() && !names.iter().any(|(_, name)| ROLE_NAMES.contains(&name.as_str())) {
            return None;
        }
        let mut accesses = Vec::new();
        for (text, name) in names {
            accesses.push(match () {
                _ if self.declared.contains(&name) => self.get_access(&name),
                _ if PUBLIC_NAMES.contains(&name.as_str()) => Access::Public,
                _ => {
                    findings.push(self.create_undeclared_finding(text, span));
                    return Some(Access::Excluded);
                }
            });
        }
        Some(accesses.into_iter().min().unwrap_or(Access::Public))
    }

    /// Returns the finding for the audience `name`, which is not declared.
    pub fn create_undeclared_finding(&self, name: &str, span: Span) -> Finding {
        let names: Vec<_> = self.declared.iter().map(EcoString::as_str).chain([name]).collect();
        UNKNOWN_AUDIENCE
            .create_finding(span, format!("the audience `{name}` is not declared"))
            .with_help(format!("correct the name, or write `audiences: [{}]` in book.yaml", names.join(", ")))
    }

    /// Classifies the name of a box or a class. A near miss is reported and excluded.
    fn classify_class(&self, text: &str, span: Span, findings: &mut Vec<Finding>) -> Access {
        let name = normalize_name(&split_identifier(text).join("_"));
        let has_suffix = |audience: &&EcoString| {
            name.strip_prefix(audience.as_str()).is_some_and(|suffix| NAME_SUFFIXES.contains(&suffix))
        };
        if let Some(audience) = self.find_by_prefix(&name).or_else(|| self.declared.iter().find(has_suffix)) {
            return self.get_access(audience);
        }
        let similar_audience = self.declared.iter().find(|audience| is_near_miss(&name, audience));
        let Some(audience) = similar_audience.filter(|_| !self.style_names.contains(&name)) else {
            return Access::Public;
        };
        let message = format!("`{text}` resembles the audience `{audience}`, so its content is left out");
        let help =
            format!("write `{audience}`; to publish the content, define `{text}` under `theme.styles`");
        findings.push(UNKNOWN_AUDIENCE.create_finding(span, message).with_help(help));
        Access::Excluded
    }

    /// Classifies the text after a box's type, which may be only an audience (`GM only`) or have one as a class (`.gm`).
    /// If `has_bare_classes`, as in MkDocs, each word before a quoted title is a class.
    fn classify_box_title(&self, text: &str, has_bare_classes: bool) -> Access {
        let words = text.split(['"', '{']).next().unwrap_or_default().split_whitespace();
        let classes = words.filter(|word| has_bare_classes && text.contains('"') || word.starts_with('.'));
        classes
            .chain([text])
            .map(|name| self.classify_flag(&normalize_name(name)))
            .max()
            .unwrap_or(Access::Public)
    }

    /// Classifies the `attributes` of a tag or a `{…}` list. If `has_bare_classes`, a word without a `.` is a class.
    fn classify_attributes(
        &self,
        attributes: &str,
        has_bare_classes: bool,
        span: Span,
        findings: &mut Vec<Finding>,
    ) -> Access {
        let classify_item = |captures: regex::Captures| {
            let get_group = |index| captures.get(index).map_or("", |group| group.as_str());
            let value = get_group(2).trim_matches(['"', '\'', '{', '}']);
            match (get_group(1).to_ascii_lowercase().as_str(), get_group(3), get_group(4)) {
                ("class" | "classname", ..) => {
                    value.split_whitespace().map(|class| self.classify_class(class, span, findings)).max()
                }
                ("audience" | "data-audience", ..) => self.classify_values([value], span, findings),
                (_, _, "") | (_, "#", _) => None,
                (_, prefix, class) => {
                    (prefix == "." || has_bare_classes).then(|| self.classify_class(class, span, findings))
                }
            }
        };
        ATTRIBUTE.captures_iter(attributes).filter_map(classify_item).max().unwrap_or(Access::Public)
    }
}

/// Whether the class `name` may be meant as `audience`: it has it as a word, misspells it, or names the same role.
fn is_near_miss(name: &str, audience: &str) -> bool {
    // These differ from `gm` by one letter, and are units or sizes.
    const COMMON_CLASSES: [&str; 7] = ["gp", "sm", "em", "cm", "mm", "km", "g"];
    let first_word = name.split('_').next().unwrap_or(name);
    let is_misspelling = |word: &str| {
        !COMMON_CLASSES.contains(&word)
            && word.len() > 1
            // A letter inside a short name makes another word, as in `gem`.
            && (audience.len() > 2 || word.len() == audience.len() || word.contains(audience))
            && strsim::osa_distance(word, audience) <= 1 + usize::from(audience.len() > 7)
    };
    let is_role = |word: &str| ROLE_NAMES.contains(&word);
    name.split('_').any(|word| word == audience)
        || is_misspelling(name)
        || name.ends_with("_only") && is_misspelling(first_word)
        || is_role(audience) && (is_role(name) || is_role(first_word))
}
