//! What is kept together at the end of a page, and what is split instead of leaving a hole.

use crate::support::layout::Layout;

const SENTENCE: &str = "The ferry leaves when the last lamp on the quay has gone out. ";

fn generate_filler(line_count: usize) -> String {
    format!("# Title\n\n{}", "line\n\n".repeat(line_count))
}

#[track_caller]
fn find_first_page(layout: &Layout, text: &str) -> usize {
    layout.find_words(text).iter().find(|(_, word)| word.element_id.is_some()).unwrap().0
}

#[test]
fn a_box_is_split_rather_than_leave_a_third_of_a_page_empty() {
    let mut split_count = 0;
    for line_count in 1..20 {
        let text =
            format!("{}::: tip Ferry\n{}close\n:::\n\nEnd", generate_filler(line_count), SENTENCE.repeat(28));
        let layout = Layout::from_chapter("size: a5", &text);
        let body_words = layout.pages[0].words.iter().filter(|word| word.element_id.is_some());
        let hole_height = 540.0 - body_words.map(|word| word.baseline).fold(0.0, f32::max);
        assert!(
            layout.pages.len() == 1 || hole_height < 480.0 / 3.0,
            "{hole_height}pt after {line_count} lines"
        );
        if find_first_page(&layout, "Ferry") != find_first_page(&layout, "close") {
            assert!(layout.get_page_text(2).contains("Ferry (continued)"));
            split_count += 1;
        }
    }
    assert!((1..15).contains(&split_count), "{split_count}");
}

#[test]
fn the_scores_of_a_stat_block_stay_with_its_name() {
    let block = "## Eel\n\n*Small beast*\n\n- **Armour:** 2\n- **Health:** 9\n\n| Stat | Score |\n|-|-|\n| Might | 4 |\n| Wits | 1 |\n";
    for line_count in 10..22 {
        let layout = Layout::from_chapter("size: a5", &format!("{}{block}", generate_filler(line_count)));
        assert_eq!(
            find_first_page(&layout, "Eel"),
            find_first_page(&layout, "Wits"),
            "after {line_count} lines"
        );
    }
}

#[test]
fn a_continued_table_repeats_its_caption_as_an_artifact() {
    let rows: String = (0..90).map(|row| format!("| r{row} | x |\n")).collect();
    for caption in ["**Flotsam**", "Table: Flotsam"] {
        let layout =
            Layout::from_chapter("size: a5", &format!("# Title\n\n{caption}\n\n| Head | B |\n|-|-|\n{rows}"));
        assert!(layout.pages.len() > 2);
        assert!(
            (2..=layout.pages.len())
                .all(|page_number| layout.get_page_text(page_number).contains("Flotsam (continued) Head"))
        );
        assert_eq!(
            layout.find_words("Flotsam").iter().filter(|(_, word)| word.element_id.is_some()).count(),
            1
        );
    }
}

#[test]
fn a_wide_table_never_floats_past_a_heading() {
    let format_row = |prefix: &str| {
        format!("{}|\n", (0..12).map(|column| format!("| {prefix}{column} ")).collect::<String>())
    };
    let table =
        format!("**Fares**\n\n{}|{}\n{}", format_row("Head"), "-|".repeat(12), format_row("cell").repeat(24));
    let mut floated_count = 0;
    for sentence_count in [1, 20, 90] {
        let text = format!(
            "{}{table}\nSequel {}\n\n## Next\n\n{}",
            generate_filler(34),
            SENTENCE.repeat(sentence_count),
            SENTENCE.repeat(90)
        );
        let layout = Layout::from_chapter("columns: 2", &text);
        let find_position = |text| {
            let words = layout.pages.iter().flat_map(|page| &page.words);
            words.filter(|word| word.element_id.is_some()).position(|word| word.text == text).unwrap()
        };
        assert!(find_position("Fares") < find_position("Next"), "after {sentence_count} sentences");
        floated_count += usize::from(find_position("Sequel") < find_position("Fares"));
    }
    assert_eq!(floated_count, 1);
}

#[test]
fn a_reference_to_its_own_page_has_no_page_number() {
    let text = format!(
        "# Title\n\nSee [near](#near), or [far](#far). {}\n\n## Near\n\nText\n\n\\newpage\n\n## Far\n\nText",
        SENTENCE.repeat(4)
    );
    let layout = Layout::from_chapter("size: a5", &text);
    assert!(
        layout.get_page_text(1).contains("See near, or far (p. 2). The ferry"),
        "{}",
        layout.get_page_text(1)
    );
    let words: Vec<_> = layout.pages[0].words.iter().filter(|word| word.is_in_paragraph).collect();
    let line_ends: Vec<_> = words
        .chunk_by(|word, next| word.baseline == next.baseline)
        .map(|line| line[line.len() - 1].bounds.right())
        .collect();
    assert!((line_ends[0] - line_ends[1]).abs() < 0.05, "{line_ends:?}");
}
