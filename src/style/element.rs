//! The built-in style names.

macro_rules! define_elements {
    ($(#[doc = $description:literal] $variant:ident = $name:literal,)*) => {
        /// A part of a book that has a built-in style.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Element {
            $(#[doc = $description] $variant,)*
        }

        impl Element {
            /// Every element with its style name and description, in the order of declaration.
            pub const ALL: &[(Self, &str, &str)] = &[$((Self::$variant, $name, $description.trim_ascii_start()),)*];
        }
    };
}

define_elements! {
    /// The page: its background, a border inset by `margin`, and the `gap` between columns.
    Page = "page",
    /// Running text.
    Body = "body",
    /// What all headings share.
    Heading = "heading",
    /// A first-level heading that opens no chapter.
    H1 = "h1",
    /// A second-level heading.
    H2 = "h2",
    /// A third-level heading.
    H3 = "h3",
    /// A fourth-level heading.
    H4 = "h4",
    /// A fifth-level heading.
    H5 = "h5",
    /// A sixth-level heading.
    H6 = "h6",
    /// Bold text.
    Strong = "strong",
    /// A link.
    Link = "link",
    /// Small print.
    Small = "small",
    /// Code in a sentence.
    Code = "code",
    /// A block of code.
    CodeBlock = "code-block",
    /// A `<badge>`.
    Badge = "badge",
    /// A `<badge>` on a band.
    BandBadge = "band-badge",
    /// A list: its indent and bullets.
    List = "list",
    /// The bullet or number of a list item.
    ListMarker = "list-marker",
    /// A thematic break.
    Rule = "rule",
    /// The text of a footnote.
    Footnote = "footnote",
    /// A `<div>` or a `<row>`.
    Division = "division",
    /// A block quote.
    Blockquote = "blockquote",
    /// What the titles of all boxes and tables share.
    Title = "title",
    /// A `::: name` block that has no style of its own.
    Callout = "callout",
    /// The title of a callout.
    CalloutTitle = "callout-title",
    /// An entry, such as a stat block.
    Entry = "entry",
    /// The title of an entry.
    EntryTitle = "entry-title",
    /// The heading that starts an entry, over the style of its level.
    EntryHeading = "entry-heading",
    /// A `<band>`.
    Band = "band",
    /// The title of a band.
    BandTitle = "band-title",
    /// A `<box>`.
    Box = "box",
    /// The label of a box.
    BoxTitle = "box-title",
    /// A `<box>` without content.
    EmptyBox = "empty-box",
    /// What a class adds in the ink-saving form, if it loses its background and has no border.
    Outline = "outline",
    /// A table.
    Table = "table",
    /// The caption of a table.
    TableCaption = "table-caption",
    /// The header rows of a table.
    TableHeader = "table-header",
    /// The first row of a table without a header.
    TableFirstRow = "table-first-row",
    /// Each row of a table's body.
    TableRow = "table-row",
    /// Every second row of a table's body.
    TableStripe = "table-stripe",
    /// The padding of a cell, and the line between rows that a cell spans.
    TableCell = "table-cell",
    /// An image between paragraphs.
    Figure = "figure",
    /// An image or a box with text beside it.
    Float = "float",
    /// The caption of an image.
    Caption = "caption",
    /// The artist's credit of an image.
    Credit = "credit",
    /// The placeholder for an image that cannot be shown.
    MissingImage = "missing-image",
    /// The opening of a chapter, and its `drop_cap`.
    Chapter = "chapter",
    /// The name of the part, above a chapter's title.
    ChapterPart = "chapter-part",
    /// The title of a chapter.
    ChapterTitle = "chapter-title",
    /// The rule under a chapter's title.
    ChapterRule = "chapter-rule",
    /// The first letter of a chapter.
    DropCap = "drop-cap",
    /// The line at the top of a page.
    RunningHead = "running-head",
    /// The line at the bottom of a page.
    Footer = "footer",
    /// The book's title in the footer.
    FooterTitle = "footer-title",
    /// The page number.
    PageNumber = "page-number",
    /// The word that marks a draft in the footer.
    Draft = "draft",
    /// The word that marks a draft across a page.
    Watermark = "watermark",
    /// The cover.
    Cover = "cover",
    /// The part of the cover that has the title, below `theme.cover`.
    CoverPanel = "cover-panel",
    /// The title on the cover.
    CoverTitle = "cover-title",
    /// The subtitle on the cover.
    CoverSubtitle = "cover-subtitle",
    /// The rule on the cover.
    CoverRule = "cover-rule",
    /// The authors on the cover.
    CoverAuthors = "cover-authors",
    /// The version on the cover.
    CoverVersion = "cover-version",
    /// The word that marks a draft across the cover.
    CoverWatermark = "cover-watermark",
    /// The back of a wrap-around cover.
    BackCover = "back-cover",
    /// The box around the text of the back, over the author's art.
    BackCoverPanel = "back-cover-panel",
    /// The title on the back.
    BackCoverTitle = "back-cover-title",
    /// The rule on the back.
    BackCoverRule = "back-cover-rule",
    /// `print_cover.back_text`.
    BackCoverText = "back-cover-text",
    /// The subtitle on a back that has no text of its own.
    BackCoverSubtitle = "back-cover-subtitle",
    /// The spine, its largest `font_size`, and the smallest `gap` between title and authors.
    Spine = "spine",
    /// The title on the spine.
    SpineTitle = "spine-title",
    /// The authors on the spine.
    SpineAuthors = "spine-authors",
    /// The first page of a paperback, inside the page margins.
    TitlePage = "title-page",
    /// The title on the title page.
    TitlePageTitle = "title-page-title",
    /// The subtitle on the title page.
    TitlePageSubtitle = "title-page-subtitle",
    /// The rule on the title page.
    TitlePageRule = "title-page-rule",
    /// The authors on the title page.
    TitlePageAuthors = "title-page-authors",
    /// The version on the title page.
    TitlePageVersion = "title-page-version",
    /// The trim in a proof.
    ProofTrim = "proof-trim",
    /// The safe area in a proof.
    ProofSafeArea = "proof-safe-area",
    /// The spine in a proof.
    ProofSpine = "proof-spine",
    /// The barcode area in a proof.
    ProofBarcode = "proof-barcode",
    /// The legend under the cover in a proof.
    ProofLegend = "proof-legend",
    /// The table of contents.
    Contents = "contents",
    /// A part in the table of contents.
    ContentsPart = "contents-part",
    /// A chapter in the table of contents.
    ContentsChapter = "contents-chapter",
    /// A section in the table of contents.
    ContentsSection = "contents-section",
    /// A deeper heading in the table of contents.
    ContentsSubsection = "contents-subsection",
    /// The index.
    Index = "index",
    /// The letter above a group of the index.
    IndexLetter = "index-letter",
    /// The bar at the top of the site.
    SiteBar = "site-bar",
    /// The book's title in that bar.
    SiteTitle = "site-title",
    /// The site's table of contents.
    SiteMenu = "site-menu",
    /// The site's buttons and input fields.
    SiteButton = "site-button",
    /// The front of a card: its background, a border inset by `margin`, and the `gap` below its title band.
    Card = "card",
    /// The back of a card.
    CardBack = "card-back",
    /// The title band of a card that continues another.
    CardContinued = "card-continued",
    /// The line around the text of a face that is only a band, such as the default back.
    CardPanel = "card-panel",
    /// A `<zone>`.
    Zone = "zone",
    /// The footer of a card or a handout.
    CardFooter = "card-footer",
    /// The line along which a card is cut, and the `radius` of a rounded card.
    CutLine = "cut-line",
    /// The line along which a card or a handout is folded. `width` is the length of its marks on a handout.
    FoldLine = "fold-line",
    /// A crop mark on a sheet of cards: its `border` is the line, `width` the length, and `gap` the distance to the card.
    CropMark = "crop-mark",
    /// A page of a handout, and the `gap` between its columns.
    Handout = "handout",
}

impl Element {
    /// The name of its style.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The headings, from level 1.
    pub const HEADINGS: [Self; 6] = [Self::H1, Self::H2, Self::H3, Self::H4, Self::H5, Self::H6];
}
