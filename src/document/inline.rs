//! The inline nodes of the document tree.

use std::sync::Arc;

use ecow::EcoString;

use super::StyleOverrides;
use crate::icon::Icon;
use crate::source::Span;
use crate::style::Pt;

/// An inline element with its source span.
#[derive(Debug, Clone, PartialEq)]
pub struct Inline {
    /// The element type and content.
    pub kind: InlineKind,
    /// The source span.
    pub span: Span,
}

/// The kinds of inline.
#[derive(Debug, Clone, PartialEq)]
pub enum InlineKind {
    /// Plain text. A soft line break is a space.
    Text(EcoString),
    /// A code span.
    Code(EcoString),
    /// Styled content.
    Styled(Style, Vec<Inline>),
    /// Content with classes or other style attributes.
    Span(Box<InlineSpan>),
    /// A forced line break.
    Break,
    /// A link.
    Link(Box<Link>),
    /// An image.
    Image(Box<Image>),
    /// An icon: `:name:`, or an image in a sentence.
    Icon(Arc<Icon>),
    /// A reference to the chapter's footnote with this index.
    Footnote(usize),
    /// An invisible link target, unique in its chapter.
    Anchor(EcoString),
    /// A computed value or a claim.
    Value(Box<ComputedValue>),
    /// A checkbox: `<tick>`, or the marker of a task list.
    Checkbox(Checkbox),
    /// `<field>`: a text input field.
    Field(Box<Field>),
    /// Unresolved: in a template's output, the placeholder for the Markdown field with this index.
    Placeholder(usize),
}

/// Inline content with classes or other style attributes.
#[derive(Debug, Clone, PartialEq)]
pub struct InlineSpan {
    /// The attributes.
    pub style_overrides: StyleOverrides,
    /// The content.
    pub content: Vec<Inline>,
}

/// The inline styles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Italic.
    Emphasis,
    /// Bold.
    Strong,
    /// Struck through.
    Strike,
    /// Underlined.
    Underline,
    /// Superscript.
    Superscript,
    /// Subscript.
    Subscript,
    /// `<small>`: smaller, de-emphasized text.
    Small,
    /// `<caps>`: small capitals.
    SmallCaps,
    /// `<badge>`: a filled label, such as a cost.
    Badge,
}

/// A link.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// The destination.
    pub target: Target,
    /// The link text.
    pub content: Vec<Inline>,
}

/// The destination of a link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Unresolved: the raw destination of a Markdown or HTML link.
    Unresolved(EcoString),
    /// Unresolved: the name in a wiki link, without its label.
    Wiki(EcoString),
    /// A location in this book. Print output adds its page number.
    Location(AnchorLocation),
    /// An entry or a term, which may be external to the book. The typesetter appends its page number and
    /// adds this reference to the index.
    Topic(TopicId),
    /// An external URL with a safe scheme.
    Url(EcoString),
    /// A non-chapter file, by its path relative to the book's directory. The site copies it.
    File(EcoString),
    /// An invalid destination. It was reported, and the link is rendered as plain text.
    Broken,
}

/// A location in a book.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AnchorLocation {
    /// The index of the chapter.
    pub chapter: usize,
    /// The anchor in the chapter, or empty for the chapter's start.
    pub anchor: EcoString,
}

/// The index of an entry or term among the book's topics.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TopicId(pub usize);

/// An image.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    /// The image file.
    pub source: ImageSource,
    /// The span of this reference to the file. Detached until `source` is resolved.
    pub span: Span,
    /// The alternative text.
    pub alt: EcoString,
    /// The text below the image. May be empty.
    pub caption: EcoString,
    /// The artist's credit, below the caption. May be empty.
    pub credit: EcoString,
    /// The explicit width and height, if any.
    pub style_overrides: StyleOverrides,
}

/// The source of an image.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ImageSource {
    /// Unresolved: the raw path or URL.
    Unresolved(EcoString),
    /// The book's image asset with this index.
    Asset(usize),
    /// The path or URL of a missing or remote image. Renderers draw a placeholder and fetch nothing.
    Missing(EcoString),
}

/// `` `= formula` `` or the claim `[16](= formula)`.
#[derive(Debug, Clone, PartialEq)]
pub struct ComputedValue {
    /// The formula, without its `=`.
    pub formula: EcoString,
    /// The source span of `formula`.
    pub formula_span: Span,
    /// The source span of a claim's text, between the square brackets. `None` for a computed value.
    pub claim: Option<Span>,
    /// The printed content: a claim's text, or the resolved value.
    pub content: Vec<Inline>,
    /// The working, one step per line, once resolved.
    pub working: Vec<String>,
    /// The fields that `working` may print, until the resolve stage has validated it.
    pub reads: Vec<crate::formula::FieldRead>,
}

/// A checkbox.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Checkbox {
    /// Whether it is checked.
    pub is_checked: bool,
    /// Its name in a fillable form. May be empty.
    pub name: EcoString,
}

/// A text input field, printed as ruled lines.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// Its name in a fillable form. May be empty.
    pub name: EcoString,
    /// The initial value. May be empty.
    pub value: EcoString,
    /// If `None`, the field extends to the end of the line.
    pub width: Option<Pt>,
    /// The number of ruled lines, at least 1.
    pub line_count: u8,
}

impl InlineKind {
    /// The inline of this kind at `span`.
    pub fn at(self, span: Span) -> Inline {
        Inline { kind: self, span }
    }
}

impl Inline {
    /// Creates a plain text inline.
    pub fn text(text: impl Into<EcoString>, span: Span) -> Self {
        InlineKind::Text(text.into()).at(span)
    }
}

impl Image {
    /// Creates an unresolved image of `url`, without text or style overrides.
    pub fn new(url: impl Into<EcoString>) -> Self {
        Self {
            source: ImageSource::Unresolved(url.into()),
            span: Span::DETACHED,
            alt: EcoString::new(),
            caption: EcoString::new(),
            credit: EcoString::new(),
            style_overrides: StyleOverrides::default(),
        }
    }
}
