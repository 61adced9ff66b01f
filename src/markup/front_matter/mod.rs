//! The metadata at the start of a Markdown file, and whether it allows the file to be published.

mod bare;
mod brew;
mod fenced;

use ecow::EcoString;

pub(super) use brew::find_brew_metadata;

use super::hidden::skip_leading_comments;
use super::{Access, Audiences, TextSyntax, remove_hidden_text};
use crate::data::{BAD_DATA, Key, Node, NodeKind, parse_boolean_setting};
use crate::document::{Block, BlockKind, Image, InlineKind, PagePosition, StyleOverrides};
use crate::finding::Finding;
use crate::image::has_image_extension;
use crate::source::{MappedText, Span};

/// The keys that decide whether a file is published, each with the value that marks a draft.
const STATUS_KEYS: [(&str, bool); 3] = [("draft", true), ("publish", false), ("published", false)];

/// The other keys that affect the book.
const CHAPTER_KEYS: [&str; 11] = [
    "audience",
    "title",
    "name",
    "order",
    "weight",
    "nav_order",
    "sidebar_position",
    "aliases",
    "alias",
    "slug",
    "permalink",
];

/// The publication status that a file's front matter specifies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PublicationStatus {
    /// No key marks the file as a draft.
    #[default]
    Published,
    /// `draft: true` or `publish: false`.
    Draft,
    /// The front matter has an error, so the file may be a draft.
    Invalid,
}

/// The top-level keys of a file's front matter.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct FrontMatter {
    fields: Vec<FrontMatterField>,
    status: PublicationStatus,
}

#[derive(Debug, Clone, PartialEq)]
struct FrontMatterField {
    /// Normalized with [`crate::data::normalize_name`].
    key: EcoString,
    /// A scalar, or the items of a list. A nested collection is an empty string.
    values: Vec<String>,
    /// The key and the value with their spans, if they were parsed as YAML or JSON.
    pair: Option<(Key, Node)>,
    span: Span,
}

/// The front matter found at the start of a text.
struct FrontMatterBlock {
    fields: Result<Vec<FrontMatterField>, Finding>,
    byte_length: usize,
}

impl FrontMatter {
    /// The value of the first of `keys` that has one.
    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        keys.iter()
            .find_map(|key| self.get_list(key).iter().find(|value| !value.is_empty()))
            .map(String::as_str)
    }

    /// The items of the list under `key`, or its only value.
    pub fn get_list(&self, key: &str) -> &[String] {
        self.fields.iter().find(|field| field.key == key).map_or(&[], |field| &field.values)
    }

    /// Returns the figure that opens the chapter, if `art` names an image.
    pub fn create_opening_art(&self) -> Option<Block> {
        let span = self.fields.iter().find(|field| field.key == "art")?.span;
        let path = self.get(&["art"]).filter(|path| has_image_extension(path))?;
        let get_text = |key| remove_hidden_text(self.get(&[key]).unwrap_or_default()).as_ref().into();
        let image = Image {
            alt: get_text("art_alt"),
            caption: get_text("art_caption"),
            credit: get_text("art_credit"),
            style_overrides: StyleOverrides {
                position: Some(PagePosition::Top),
                ..StyleOverrides::default()
            },
            ..Image::new(path)
        };
        Some(BlockKind::Paragraph(vec![InlineKind::Image(Box::new(image)).at(span)]).at(span))
    }

    /// Each key with its value, in source order.
    pub fn iter_pairs(&self) -> impl Iterator<Item = (Key, Node)> {
        self.fields.iter().map(|field| {
            field.pair.clone().unwrap_or_else(|| {
                let create_text =
                    |text: &String| Node { kind: NodeKind::Text(text.as_str().into()), span: field.span };
                let node = match &field.values[..] {
                    [value] => create_text(value),
                    values => Node {
                        kind: NodeKind::List(values.iter().map(create_text).collect()),
                        span: field.span,
                    },
                };
                (Key::new(&field.key, field.span), node)
            })
        })
    }

    /// The keys as a mapping.
    pub fn to_node(&self) -> Node {
        Node { kind: NodeKind::Map(self.iter_pairs().collect()), span: Span::DETACHED }
    }

    /// Classifies the file by its `audience`, and removes the fields and passages that `audiences` excludes.
    pub fn apply_audiences(&mut self, audiences: &Audiences, findings: &mut Vec<Finding>) -> Access {
        let classify_file = |field: &FrontMatterField| match field.key.as_str() {
            "audience" | "audiences" => {
                audiences.classify_values(field.values.iter().map(String::as_str), field.span, findings)
            }
            key if field.values.first().and_then(|value| parse_boolean_setting(value)) == Some(true) => {
                Some(audiences.classify_flag(key))
            }
            _ => None,
        };
        let access = self.fields.iter().filter_map(classify_file).max().unwrap_or(Access::Public);
        self.fields.retain(|field| audiences.classify_field(&field.key) != Access::Excluded);
        for field in &mut self.fields {
            for value in &mut field.values {
                let source = MappedText::from_generated(value.as_str(), field.span);
                if let Some(restricted) = audiences.restrict_text(&source, 0, TextSyntax::Markdown, findings)
                {
                    *value = restricted.visible.text().trim().into();
                    field.pair = None;
                }
            }
        }
        access
    }

    /// Whether the file may be published.
    pub fn get_status(&self) -> PublicationStatus {
        self.status
    }

    /// Returns the front matter that `source_text` starts with, and its length in bytes.
    pub fn parse(source_text: &MappedText, findings: &mut Vec<Finding>) -> (Self, usize) {
        let header = fenced::parse_header(source_text, findings)
            .or_else(|| brew::parse_header(source_text, findings))
            .or_else(|| bare::parse_header(source_text, findings))
            .or_else(|| read_header_after_comments(source_text, findings));
        let Some(header) = header else {
            return (Self::default(), 0);
        };
        let front_matter = header.fields.and_then(Self::from_fields).unwrap_or_else(|mut finding| {
            finding.message = format!("invalid front matter: {}", finding.message);
            findings.push(finding);
            Self { fields: Vec::new(), status: PublicationStatus::Invalid }
        });
        (front_matter, header.byte_length)
    }

    fn from_fields(mut fields: Vec<FrontMatterField>) -> Result<Self, Finding> {
        let mut status = PublicationStatus::Published;
        for field in &mut fields {
            status = status.max(field.get_status()?);
            if matches!(field.key.as_str(), "title" | "name") {
                for value in &mut field.values {
                    *value = remove_hidden_text(value).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
                }
            }
        }
        Ok(Self { fields, status })
    }
}

impl FrontMatterField {
    fn is_draft(&self) -> bool {
        self.get_status() == Ok(PublicationStatus::Draft)
    }

    fn get_status(&self) -> Result<PublicationStatus, Finding> {
        let (Some(draft_value), Some(value)) = (get_draft_value(&self.key), self.values.first()) else {
            return Ok(PublicationStatus::Published);
        };
        let boolean = match value.as_str() {
            "1" => Some(true),
            "0" => Some(false),
            word => parse_boolean_setting(word),
        };
        // Site generators and web clippers store a date under `published`.
        let has_year = || value.as_bytes().windows(4).any(|bytes| bytes.iter().all(u8::is_ascii_digit));
        match boolean {
            Some(boolean) if boolean == draft_value => Ok(PublicationStatus::Draft),
            Some(_) => Ok(PublicationStatus::Published),
            None if self.key == "published" && has_year() => Ok(PublicationStatus::Published),
            None => Err(BAD_DATA.create_finding(
                self.span,
                format!("`{}` must be `true` or `false`, found `{value}`", self.key),
            )),
        }
    }
}

/// Reads the front matter below the comments that `excerpt` starts with, such as a linter's directive. Without
/// fences, only a draft's lines count as front matter there.
fn read_header_after_comments(
    source_text: &MappedText,
    findings: &mut Vec<Finding>,
) -> Option<FrontMatterBlock> {
    let start = Some(skip_leading_comments(source_text)).filter(|start| *start > 0)?;
    let rest = source_text.select_ranges(std::iter::once(start..source_text.text().len()));
    let is_draft = |header: &FrontMatterBlock| header.fields.iter().flatten().any(FrontMatterField::is_draft);
    let header = fenced::parse_header(&rest, findings)
        .or_else(|| bare::parse_header(&rest, &mut Vec::new()).filter(is_draft))?;
    Some(FrontMatterBlock { byte_length: start + header.byte_length, ..header })
}

/// The value of `key` that marks a draft, if `key` is one of [`STATUS_KEYS`].
fn get_draft_value(key: &str) -> Option<bool> {
    STATUS_KEYS.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
}

fn is_supported_key(key: &str) -> bool {
    get_draft_value(key).is_some() || CHAPTER_KEYS.contains(&key)
}
