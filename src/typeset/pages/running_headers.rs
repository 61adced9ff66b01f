//! Computes the running header text of each page.

use super::compose::UnnumberedPage;
use crate::typeset::FrameMark;

/// A section that spans more pages is treated as a catalog: its running headers name entries, since readers already
/// know the section.
const MAX_SHORT_SECTION_PAGES: usize = 12;

struct PageHeading<'a> {
    page_index: usize,
    level: u8,
    title: &'a str,
}

/// Returns one header per page: the chapter title, plus the first section that starts on the page or else the section
/// that continues onto it.
pub(super) fn compute_running_headers(pages: &[UnnumberedPage]) -> Vec<String> {
    let mut headings = Vec::new();
    for (page_index, frame) in pages.iter().enumerate().flat_map(|(page_index, unnumbered_page)| {
        unnumbered_page.iter_frames().map(move |page_frame| (page_index, page_frame))
    }) {
        frame.for_each_mark(&mut |mark| {
            if let FrameMark::Heading(level @ 1.., title) = mark {
                headings.push(PageHeading { page_index, level: *level, title });
            }
        });
    }
    let sections = headings.chunk_by(|_, next| next.level > 2);
    let mut candidates = sections.flat_map(select_header_candidates).peekable();
    let (mut chapter, mut section) = ("", "");
    let format_header = |page_index: usize| {
        let mut first_titles = None;
        while let Some(PageHeading { level, title, .. }) =
            candidates.next_if(|next| next.page_index == page_index)
        {
            (chapter, section) = if *level == 1 { (*title, "") } else { (chapter, *title) };
            first_titles.get_or_insert((chapter, section));
        }
        match first_titles.unwrap_or((chapter, section)) {
            ("", title) | (title, "") => title.to_owned(),
            (chapter, section) => format!("{chapter}\u{2002}·\u{2002}{section}"),
        }
    };
    (0..pages.len()).map(format_header).collect()
}

/// Returns the headings of `section` that running headers can show: the section heading and, above
/// `MAX_SHORT_SECTION_PAGES`, its entry headings.
fn select_header_candidates<'h, 'a>(
    section: &'h [PageHeading<'a>],
) -> impl Iterator<Item = &'h PageHeading<'a>> {
    let page_span = section[section.len() - 1].page_index - section[0].page_index;
    let is_frequent_level =
        |level: &u8| section.iter().filter(|heading| heading.level == *level).count() * 3 >= page_span;
    let entry_level = (3..=6).filter(|_| page_span > MAX_SHORT_SECTION_PAGES).find(is_frequent_level);
    section.iter().filter(move |heading| heading.level <= 2 || Some(heading.level) == entry_level)
}
