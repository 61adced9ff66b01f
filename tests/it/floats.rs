//! Text beside floated images and boxes.

use crate::support::layout::{Layout, PageItems};
use crate::support::sandbox::Sandbox;

const PAGE: &str = "size: a5, columns: 1, margins: { inner: 50pt, outer: 50pt }";
const SENTENCE: &str = "The ferry leaves when the last lamp on the quay has gone out. ";

/// Returns the left edge, the right edge and the baseline of each line of body text.
fn list_lines(page: &PageItems) -> Vec<(f32, f32, f32)> {
    let words: Vec<_> =
        page.words.iter().filter(|word| word.is_in_paragraph && !word.is_in_caption).collect();
    let lines = words.chunk_by(|word, next| word.baseline == next.baseline);
    lines.map(|line| (line[0].bounds.left(), line[line.len() - 1].bounds.right(), line[0].baseline)).collect()
}

#[test]
fn lines_are_justified_beside_a_float_and_regain_their_width_below_it() {
    for image in [
        "![Ferry](square.svg){float=right width=40%}\n\n",
        "<img src=\"square.svg\" width=\"170\" align=\"right\" alt=\"Ferry\">",
    ] {
        let layout = Layout::from_chapter(PAGE, &format!("# Title\n\n{image}{}", SENTENCE.repeat(16)));
        let (page, image) = (&layout.pages[0], &layout.pages[0].images[0]);
        let mut lines = list_lines(page);
        lines.pop();
        let (beside, below) = lines.split_at(lines.partition_point(|line| line.1 < image.bounds.left()));
        assert!(beside.len() >= 9 && below.len() >= 3, "{lines:?}");
        assert!(beside.iter().all(|line| (line.1 - beside[0].1).abs() < 0.05));
        assert!(
            below
                .iter()
                .all(|line| line.2 > image.bounds.bottom() && (line.1 - image.bounds.right()).abs() < 0.05)
        );
        assert_eq!(image.alt.as_deref(), Some("Ferry"));
        assert_eq!(page.words[image.word_index].text, "The");
    }
}

#[test]
fn lines_follow_the_contour() {
    let text = format!(
        "# Title\n\n![Hill](wedge.svg){{float=right width=50% wrap=contour}}\n\n{}",
        SENTENCE.repeat(20)
    );
    let layout = Layout::from_chapter(PAGE, &text);
    let (lines, bounds) = (list_lines(&layout.pages[0]), layout.pages[0].images[0].bounds);
    assert!(lines[0].1 > bounds.left() + bounds.width() * 0.7);
    assert!(lines[..11].windows(2).all(|pair| pair[1].1 < pair[0].1), "{lines:?}");
}

#[test]
fn list_markers_stay_beside_a_left_float() {
    let layout =
        Layout::from_chapter(PAGE, "# Title\n\n![Ferry](square.svg){float=left width=40%}\n\n- one\n- two\n");
    let image_right = layout.pages[0].images[0].bounds.right();
    let [bullet, item] = ["•", "one"].map(|text| layout.find_words(text)[0].1.bounds);
    assert!(image_right < bullet.left() && bullet.right() < item.left());
}

#[test]
fn a_heading_starts_below_the_float_of_the_previous_section() {
    let layout = Layout::from_chapter(
        PAGE,
        "# Title\n\n![Ferry](square.svg){float=left}\n\nShort.\n\n## Next\n\nText.",
    );
    assert!(layout.find_words("Next")[0].1.bounds.top() > layout.pages[0].images[0].bounds.bottom());
}

#[test]
fn a_float_that_does_not_fit_lets_the_text_fill_the_page() {
    for sentence_count in (16..32).step_by(3) {
        let (before, after) = (SENTENCE.repeat(sentence_count), SENTENCE.repeat(40));
        let layout = Layout::from_chapter(
            PAGE,
            &format!("# Title\n\n{before}\n\n![Ferry](tall.svg){{float=right width=50%}}\n\n{after}"),
        );
        let last_baseline = list_lines(&layout.pages[0]).last().unwrap().2;
        assert!(last_baseline > 495.0, "{last_baseline} after {sentence_count} sentences");
        assert!(layout.pages[1].images[0].bounds.top() < 90.0);
        assert_eq!(layout.find_words("ferry").len() + layout.find_words("fer-").len(), sentence_count + 40);
    }
}

#[test]
fn a_box_floats() {
    let text = format!("# Title\n\n::: tip {{float=left width=40%}}\nAside\n:::\n\n{}", SENTENCE.repeat(8));
    let layout = Layout::from_chapter(PAGE, &text);
    let [aside, first_word] = ["Aside", "The"].map(|text| layout.find_words(text)[0].1.bounds);
    assert!(first_word.left() > 175.0 && first_word.top() < aside.top());
}

fn layout_with_styles(styles: &str, text: &str) -> Layout {
    let settings =
        format!("page: {{ cover: false, contents: 0, {PAGE} }}\ntheme: {{ styles: {{ {styles} }} }}");
    Layout::without_findings(&Sandbox::new().with_file("book.yaml", settings).with_file("a.md", text))
}

#[test]
fn a_drop_cap_stands_on_its_last_line_and_stays_part_of_its_word() {
    let text = format!("# Title\n\n*A tagline*\n\n{}\n\n{SENTENCE}", SENTENCE.repeat(8));
    let layout = layout_with_styles("chapter: { drop_cap: 3 }", &text);
    let [(_, initial)] = layout.find_words("T")[..] else { panic!("expected one drop cap") };
    let words = layout.pages[0].words.iter().filter(|word| word.element_id == initial.element_id).skip(1);
    let words: Vec<_> = words.collect();
    let line_starts: Vec<_> =
        words.chunk_by(|word, next| word.baseline == next.baseline).map(|line| line[0]).collect();
    assert!((line_starts[2].baseline - initial.baseline).abs() < 0.01);
    assert!(line_starts[..3].iter().all(|word| word.bounds.left() > initial.bounds.right()));
    assert_eq!(line_starts[3].bounds.left(), initial.bounds.left());
    assert!(layout.get_page_text(1).contains("tagline The ferry"));
}

#[test]
fn only_a_paragraph_that_follows_another_is_indented() {
    let layout =
        layout_with_styles("body: { text_indent: 12pt }", "# Title\n\nOne\n\nTwo\n\n## Next\n\nThree");
    assert_eq!(
        ["One", "Two", "Three"].map(|text| layout.find_words(text)[0].1.bounds.left().round()),
        [50.0, 62.0, 50.0]
    );
}

#[test]
fn a_float_with_little_text_leaves_no_tall_hole() {
    for sentence_count in (20..32).step_by(3) {
        let (before, after) = (SENTENCE.repeat(sentence_count), SENTENCE.repeat(14));
        let layout = Layout::from_chapter(
            PAGE,
            &format!(
                "# Title\n\n{before}\n\n![Ferry](tall.svg){{float=right width=50%}}\n\n{after}\n\n## Next\n\nText."
            ),
        );
        let words = layout.pages[0].words.iter().filter(|word| word.is_in_paragraph);
        let first_page_count = words.filter(|word| word.text == "quay").count();
        assert!(
            first_page_count > sentence_count,
            "no text passes the float after {sentence_count} sentences"
        );
        assert_eq!(layout.pages[1].images.len(), 1);
    }
}

#[test]
fn ragged_lines_beside_a_contour_are_not_emptied_to_improve_the_justified_ones() {
    let words = "A toll of one shilling discourages unaccompanied children throughout the winter months. ";
    for width in (56..72).step_by(2) {
        let text = format!(
            "# Title\n\n![Hill](wedge.svg){{float=right width={width}% wrap=contour}}\n\n{}",
            words.repeat(12)
        );
        let layout = Layout::from_chapter(PAGE, &text);
        let mut lines = list_lines(&layout.pages[0]);
        lines.pop();
        assert!(lines.iter().all(|line| line.1 - line.0 > 45.0), "at {width}%: {lines:?}");
    }
}
