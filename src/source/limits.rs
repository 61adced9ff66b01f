//! Resource limits, far above the needs of any real book. `docs/limits.md` documents them for authors.

/// The maximum size of a chapter, data file, image or font, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// The maximum nesting depth of data, Markdown, HTML and formulas.
pub const MAX_NESTING_DEPTH: usize = 64;

/// The maximum total size of the text that a book's embeds and includes copy, in bytes.
pub const MAX_EMBEDDED_BYTES: usize = 16 << 20;

/// The maximum number of values in one data file, after alias expansion.
pub const MAX_DATA_VALUES: usize = 10_000_000;

/// The maximum total size of the XML that is decompressed from one workbook, in bytes.
pub const MAX_WORKBOOK_XML_BYTES: u64 = 256 << 20;

/// The maximum output of one rendering of an author's template, in bytes.
pub const MAX_TEMPLATE_OUTPUT_BYTES: usize = 128 << 20;

/// The maximum bytes of text and values that one rendering processes, counted again on each loop iteration.
pub const MAX_TEMPLATE_WORK_BYTES: usize = 256 << 20;

/// The timeout of one rendering, in seconds.
pub const TEMPLATE_TIMEOUT_SECONDS: u64 = 10;

/// The maximum total number of values that one YAML file's aliases expand to.
pub const MAX_ALIASED_VALUES: usize = 2_000_000;

/// The maximum total size of the values that the variables of one Homebrewery file expand to, in bytes.
pub const MAX_VARIABLE_BYTES: usize = 16 << 20;

/// The maximum number of columns in a table.
pub const MAX_TABLE_COLUMNS: u16 = 256;

/// The maximum number of cells in a table: rows times columns.
pub const MAX_TABLE_CELLS: usize = 2_000_000;

/// The maximum number of tokens in one formula.
pub const MAX_FORMULA_TOKENS: usize = 1_000;

/// The maximum evaluation depth, across all the derived values involved.
pub const MAX_FORMULA_DEPTH: usize = 2_000;

/// The maximum number of steps to evaluate one value.
pub const MAX_FORMULA_STEPS: usize = 20_000_000;

/// The maximum number of items in a list that a formula creates, including nested items, and of bytes in a text that
/// it creates.
pub const MAX_FORMULA_ITEMS: usize = 1_000_000;

/// The maximum bit length of a numerator or denominator: about 4,900 decimal digits.
pub const MAX_NUMBER_BITS: u64 = 16_384;

/// The maximum number of dice in one term, such as `100d6`.
pub const MAX_DICE_COUNT: u32 = 1_000;

/// The maximum number of sides of a die.
pub const MAX_DICE_SIDES: u32 = 1_000_000;

/// The maximum number of multiplications to compute the exact distribution of one roll.
pub const MAX_DISTRIBUTION_STEPS: u64 = 10_000_000;

/// The maximum number of pixels in one printed image.
pub const MAX_IMAGE_PIXELS: u64 = 150_000_000;

/// The maximum number of combinations of one option's choices that `explore` enumerates.
pub const MAX_CHOICE_COMBINATIONS: usize = 100_000;

/// The maximum number of entries that one table, `entry` block, deck or handout selects from.
pub const MAX_SELECTED_ENTRIES: usize = 200_000;

/// The maximum number of cards or pages that one entry spans.
pub const MAX_CARD_PARTS: usize = 999;

/// The maximum number of cards in one deck, including copies.
pub const MAX_DECK_CARDS: usize = 100_000;

/// The maximum number of texts that one data text includes transitively through computed values. Each kilobyte of a
/// text counts as one more.
pub const MAX_NESTED_TEXTS: usize = 10_000;

/// The default of `--budget`: the maximum number of sets of picks that `explore` lists.
pub const DEFAULT_EXPLORE_BUDGET: usize = 500_000;

/// The maximum number of picks in a set that `explore` lists.
pub const MAX_EXPLORED_PICKS: usize = 100;

/// The stack size of each worker thread. It must fit [`MAX_FORMULA_DEPTH`], which needs more in a debug build. Only
/// the pages in use are committed.
pub const STACK_BYTES: usize = if cfg!(debug_assertions) { 48 << 20 } else { 16 << 20 };

/// The maximum number of zones on one face of a card or on one sheet of a handout.
pub const MAX_ZONES: usize = 1000;

/// The maximum number of columns on a page of a handout.
pub const MAX_HANDOUT_COLUMNS: usize = 12;
