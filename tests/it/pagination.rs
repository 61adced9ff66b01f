//! Page breaks, columns, footnotes and page references in the book.

use crate::support::layout::{Layout, Word};
use crate::support::sandbox::Sandbox;

const SMALL_PAGE: &str = "size: a6, columns: 1";
const SENTENCE: &str = "The lantern gutters while the company argues about the road ahead. ";

/// A chapter title and `line_count` one-line paragraphs.
fn generate_filler(line_count: usize) -> String {
    format!("# Title\n\n{}\n\n", "line\n\n".repeat(line_count))
}

fn generate_wide_table(column_count: usize) -> String {
    let format_row =
        |prefix: &str| (0..column_count).map(|column| format!("| {prefix}{column} ")).collect::<String>();
    format!(
        "# Title\n\n{SENTENCE}\n\n{}|\n|{}\n{}|\n",
        format_row("Head"),
        "-|".repeat(column_count),
        format_row("cell")
    )
}

#[track_caller]
fn find_first_word<'a>(layout: &'a Layout, text: &str) -> &'a Word {
    layout.find_words(text)[0].1
}

#[track_caller]
fn find_first_page(layout: &Layout, text: &str) -> usize {
    layout.find_words(text)[0].0
}

/// The occurrences of `text` that are not artifacts.
fn find_tagged_words<'a>(layout: &'a Layout, text: &str) -> Vec<&'a Word> {
    layout
        .find_words(text)
        .into_iter()
        .map(|(_, word)| word)
        .filter(|word| word.element_id.is_some())
        .collect()
}

#[test]
fn a_table_header_stays_with_its_first_row_and_repeats() {
    let rows: String = (0..40).map(|row| format!("| r{row} | x |\n")).collect();
    for line_count in 6..20 {
        let layout = Layout::from_chapter(
            SMALL_PAGE,
            &format!("{}| Head | B |\n|-|-|\n{rows}", generate_filler(line_count)),
        );
        let mut row_pages: Vec<_> = (0..40).map(|row| find_first_page(&layout, &format!("r{row}"))).collect();
        row_pages.dedup();
        let header_pages: Vec<_> =
            layout.find_words("Head").iter().map(|(page_number, _)| *page_number).collect();
        assert_eq!(header_pages, row_pages, "after {line_count} lines");
        assert_eq!(find_tagged_words(&layout, "Head").len(), 1, "a repeated header must be an artifact");
    }
}

#[test]
fn a_wide_table_spans_both_columns() {
    let layout = Layout::from_chapter("columns: 2", &generate_wide_table(15));
    let [first, last] = ["cell0", "cell14"].map(|text| find_first_word(&layout, text));
    assert_eq!(first.baseline, last.baseline);
    assert!(
        first.bounds.left() < 80.0
            && last.bounds.right() > 530.0
            && layout.find_overlapping_words().is_none()
    );
}

#[test]
fn a_table_wider_than_the_page_is_split_by_columns() {
    let layout = Layout::from_chapter("columns: 2", &generate_wide_table(40));
    assert!((1..40).all(|column| layout.find_words(&format!("cell{column}")).len() == 1));
    assert!(layout.find_words("cell0").len() > 1 && layout.findings.is_empty());
}

#[test]
fn numeric_columns_are_right_aligned() {
    let layout =
        Layout::from_chapter("", "# Title\n\n| Item | Cost |\n|-|-|\n| Rope | 5 |\n| Ship | 12,000 |\n");
    let [short, long] = ["5", "12,000"].map(|text| find_first_word(&layout, text).bounds.right());
    assert!((short - long).abs() < 0.01);
}

#[test]
fn a_row_taller_than_a_page_keeps_every_word() {
    let layout = Layout::from_chapter(
        SMALL_PAGE,
        &format!("# Title\n\n| A | B |\n|-|-|\n| a | {} |\n", SENTENCE.repeat(90)),
    );
    assert!(layout.pages.len() > 3 && layout.findings.is_empty());
    assert_eq!(layout.find_words("lantern").len(), 90);
}

#[test]
fn a_full_page_is_not_followed_by_a_blank_page() {
    let layouts: Vec<_> =
        (8..24).map(|line_count| Layout::from_chapter(SMALL_PAGE, &generate_filler(line_count))).collect();
    assert!(layouts[0].pages.len() == 1 && layouts[15].pages.len() == 2);
    assert!(layouts.iter().all(|layout| layout.get_page_text(layout.pages.len()).contains("line")));
}

#[test]
fn widows_orphans_and_split_callouts_are_avoided() {
    for line_count in 6..18 {
        let text = format!(
            "{}{}\n\n> [!TIP] Open\n> {}close",
            generate_filler(line_count),
            SENTENCE.repeat(4),
            "word ".repeat(70)
        );
        let layout = Layout::from_chapter(SMALL_PAGE, &text);
        let paragraph_id = find_first_word(&layout, "The").element_id.unwrap();
        for page in &layout.pages {
            let paragraph_words = page.words.iter().filter(|word| word.element_id == Some(paragraph_id));
            let mut baselines: Vec<_> = paragraph_words.map(|word| word.baseline).collect();
            baselines.dedup();
            assert_ne!(baselines.len(), 1, "after {line_count} lines");
        }
        assert_eq!(find_first_page(&layout, "Open"), find_first_page(&layout, "close"));
    }
}

#[test]
fn the_last_columns_are_balanced_and_justified() {
    let layout = Layout::from_chapter("columns: 2", &format!("# Title\n\n{}", SENTENCE.repeat(30)));
    let words = layout.pages[0].words.iter().filter(|word| word.is_in_paragraph);
    let (left_column, right_column): (Vec<_>, Vec<_>) = words.partition(|word| word.bounds.left() < 310.0);
    let find_last_baseline =
        |column: &[&Word]| column.iter().map(|word| word.baseline).reduce(f32::max).unwrap();
    assert!((0.0..14.0).contains(&(find_last_baseline(&left_column) - find_last_baseline(&right_column))));
    let lines = left_column.chunk_by(|word, next| word.baseline == next.baseline);
    let line_ends: Vec<_> = lines.map(|line| line[line.len() - 1].bounds.right()).collect();
    assert!(line_ends.iter().all(|end| (end - line_ends[0]).abs() < 0.05), "{line_ends:?}");
}

#[test]
fn a_dice_expression_stays_on_one_line() {
    let text: String = (0..60).map(|index| format!("{} 2d6 + 3 ", "m".repeat(index % 9 + 1))).collect();
    let layout = Layout::from_chapter(SMALL_PAGE, &format!("# Title\n\n{text}"));
    let list_baselines =
        |text| find_tagged_words(&layout, text).iter().map(|word| word.baseline).collect::<Vec<_>>();
    assert_eq!(list_baselines("2d6").len(), 60);
    assert_eq!(list_baselines("2d6"), list_baselines("3"));
}

#[test]
fn a_stat_stays_on_the_line_of_its_value() {
    for word_count in 0..12 {
        let layout = Layout::from_chapter(
            SMALL_PAGE,
            &format!("# A\n\n{}DC 15 {SENTENCE}", "word ".repeat(word_count)),
        );
        assert_eq!(find_first_word(&layout, "DC").baseline, find_first_word(&layout, "15").baseline);
    }
}

#[test]
fn footnote_labels_are_scoped_to_their_chapter() {
    let format_chapter =
        |name: &str| format!("# {name}\n\nText[^1]. {}\n\n[^1]: About{name}\n", SENTENCE.repeat(50));
    let layout = Layout::new(
        &Sandbox::new().with_file("a.md", format_chapter("One")).with_file("b.md", format_chapter("Two")),
    );
    let references = layout.find_words("Text");
    assert_eq!(references.len(), 2);
    for (text, (reference_page, _)) in ["AboutOne", "AboutTwo"].into_iter().zip(references) {
        let [(footnote_page, footnote)] = layout.find_words(text)[..] else { panic!("expected one {text}") };
        assert!(footnote_page == reference_page && footnote.baseline > 700.0 && footnote.is_in_footnote);
    }
}

#[test]
fn page_references_and_contents_are_correct_and_localized() {
    let filler = SENTENCE.repeat(120);
    let sandbox = Sandbox::new()
        .with_file("book.yaml", "title: Peli\nlanguage: fi\nversion: 1.10\n")
        .with_file("a.md", format!("# Alku\n\n[Katso](b.md#kohde) ja [taas](b.md#kohde) loppu.\n\n{filler}"))
        .with_file("b.md", format!("# Toinen\n\n{filler}\n\n## Kohde\n\nMaali"));
    let layout = Layout::new(&sandbox);
    let target_page = find_first_page(&layout, "Maali");
    let [contents, chapter] = [2, 3].map(|page_number| layout.get_page_text(page_number));
    assert!(chapter.contains(&format!("Katso (s. {target_page}) ja taas loppu.")), "{chapter}");
    assert!(
        contents.contains("Sisällys") && contents.contains(&format!("Kohde{target_page} ")),
        "{contents}"
    );
    assert!((1..=layout.pages.len()).all(|page_number| layout.get_page_text(page_number).contains("v1.10")));
    let is_page_number = |word: &Word| word.text == target_page.to_string() && word.element_id.is_none();
    assert!(layout.pages[target_page - 1].words.iter().any(is_page_number));
}

#[test]
fn many_short_chapters_share_pages() {
    let add_chapter = |sandbox: Sandbox, index| {
        sandbox.with_file(&format!("spells/s{index}.md"), format!("# Spell {index}\n\n{SENTENCE}"))
    };
    let layout =
        Layout::new(&(0..200).fold(Sandbox::new().with_file("intro.md", "# Intro\n\nHello."), add_chapter));
    assert_eq!(layout.find_words("lantern").len(), 200);
    assert!(layout.pages.len() < 20, "{} pages", layout.pages.len());
}

#[test]
fn margins_are_mirrored() {
    let settings = format!("{SMALL_PAGE}, margins: {{ inner: 60pt, outer: 20pt }}");
    let layout = Layout::from_chapter(&settings, &generate_filler(30));
    let left_edges = [0, 1].map(|index| {
        layout.pages[index].words.iter().find(|word| word.text == "line").unwrap().bounds.left()
    });
    assert_eq!(left_edges, [60.0, 20.0]);
}

#[test]
fn a_missing_glyph_is_replaced_by_a_placeholder() {
    let layout = Layout::from_chapter("", "# Title\n\nand \u{378}\u{379} are unassigned.\n");
    assert_eq!(find_tagged_words(&layout, "◊").len(), 2);
}

#[test]
fn the_index_uses_the_collation_of_the_language() {
    let get_index_order = |language: &str| {
        let settings = format!("language: {language}\nexternal:\n  Zon: a\n  Älg: b\n  Bur: c\n");
        let sandbox = Sandbox::new()
            .with_file("book.yaml", settings)
            .with_file("a.md", "# Title\n\n[[Zon]] [[Älg]] [[Bur]]\n");
        let layout = Layout::new(&sandbox);
        let index_text = layout.get_page_text(layout.pages.len());
        let page_number = find_first_page(&layout, "Zon");
        let mut names = ["Zon", "Älg", "Bur"];
        names.sort_by_key(|name| {
            index_text.find(&format!("{name}, {page_number}")).unwrap_or_else(|| panic!("{index_text}"))
        });
        names
    };
    assert_eq!(get_index_order("de"), ["Älg", "Bur", "Zon"]);
    assert_eq!(get_index_order("sv"), ["Bur", "Zon", "Älg"]);
}

#[test]
fn hyphenation_uses_the_patterns_of_the_language() {
    let text =
        format!("# Title\n\n{}", "Ja pelastusheitto on aina vaarallinen tutkimuskierroksella. ".repeat(30));
    let layout =
        Layout::new(&Sandbox::new().with_file("book.yaml", "language: fi\n").with_file("a.md", text));
    let words = layout.pages.iter().flat_map(|page| &page.words);
    let prefixes: Vec<_> = words.filter_map(|word| word.text.strip_suffix('-')).collect();
    let hyphenations = ["pe-las-tus-heit-to", "vaa-ral-li-nen", "tut-ki-mus-kier-rok-sel-la"];
    let ends_at_syllable = |prefix: &&str| {
        hyphenations
            .iter()
            .any(|word| word.match_indices('-').any(|(offset, _)| word[..offset].replace('-', "") == *prefix))
    };
    assert!(!prefixes.is_empty() && prefixes.iter().all(ends_at_syllable), "{prefixes:?}");
}

#[test]
fn a_tall_image_shrinks_to_the_remaining_height_unless_its_height_is_set() {
    let svg = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"600\" height=\"900\"/>";
    let count_pages = |image: &str| {
        let book = Sandbox::new()
            .with_file("book.yaml", "page: { size: a5, cover: false, contents: 0 }")
            .with_file("map.svg", svg)
            .with_file("a.md", format!("# Setup\n\nLike this.\n\n{image}"));
        Layout::new(&book).pages.len()
    };
    assert_eq!(["![Map](map.svg)", "<img src=\"map.svg\" height=\"560\">"].map(count_pages), [1, 2]);
}

#[test]
fn the_running_head_of_a_long_section_names_a_subsection() {
    let [short_section_head, long_section_head] = [12, 60].map(|entry_count| {
        let entries: String =
            (0..entry_count).map(|index| format!("### Beast{index}\n\n{}\n\n", SENTENCE.repeat(6))).collect();
        let layout =
            Layout::from_chapter(SMALL_PAGE, &format!("# One\n\n## Bestiary\n\n{entries}# Two\n\nEnd."));
        let header_words = layout.pages[2].words.iter().filter(|word| word.baseline < 40.0);
        header_words.map(|word| word.text.to_lowercase()).collect::<String>()
    });
    assert!(short_section_head.contains("bestiary"), "{short_section_head}");
    assert!(long_section_head.contains("beast"), "{long_section_head}");
}
