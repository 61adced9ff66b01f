//! Matches the author's reasons with the changes on the sheet.

use ecow::EcoString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::words::get_passage_name;
use super::{ProseChange, PublishedChanges, StyledText};
use crate::book::settings::UNUSED_REASON;
use crate::data::{Spanned, normalize_name};
use crate::finding::Finding;
use crate::markup::TextSyntax;
use crate::resolve::Book;
use crate::source::MappedText;

/// The reasons that only the new version has and that are not printed yet, keyed by normalized name.
#[derive(Debug)]
pub(super) struct PendingReasons(FxHashMap<EcoString, Vec<StyledText>>);

impl PendingReasons {
    pub(super) fn load(old: &Book, new: &Book, findings: &mut Vec<Finding>) -> Self {
        let mut reasons = FxHashMap::<_, Vec<_>>::default();
        for (name, reason) in iter_new_reasons(old, new) {
            let source = MappedText::from_decoded(reason.as_str(), reason.span, &new.sources);
            let restricted =
                new.settings.selected_audiences.restrict_text(&source, 0, TextSyntax::Markdown, findings);
            let text = StyledText::from_markdown(
                restricted.as_ref().map_or(source.text(), |text| text.visible.text()),
            );
            if !text.as_str().is_empty() {
                reasons.entry(normalize_name(name)).or_default().push(text);
            }
        }
        Self(reasons)
    }

    /// Removes and returns the reasons for `name`, so that each is printed once.
    pub(super) fn take_reasons(&mut self, name: &str) -> Vec<StyledText> {
        self.0.remove(&normalize_name(name)).unwrap_or_default()
    }
}

/// A reason that the old version has too explains an earlier change.
fn iter_new_reasons<'a>(
    old: &'a Book,
    new: &'a Book,
) -> impl Iterator<Item = (&'a Spanned<String>, &'a Spanned<String>)> {
    let old_reasons: FxHashSet<_> = old
        .settings
        .change_reasons
        .iter()
        .map(|(name, reason)| (normalize_name(name), reason.trim()))
        .collect();
    let reasons = new.settings.change_reasons.iter();
    reasons.filter(move |(name, reason)| !old_reasons.contains(&(normalize_name(name), reason.trim())))
}

/// Returns the names by which a reason refers to `section`.
pub(super) fn list_section_names(section: &ProseChange) -> Vec<String> {
    let qualified_name = format!("{} > {}", section.chapter, section.heading);
    [qualified_name, section.heading.clone()].into_iter().chain(section.old_heading.clone()).collect()
}

/// Returns every name that a reason can have.
pub(super) fn list_change_names(changes: &PublishedChanges) -> Vec<String> {
    let mut names: Vec<_> = changes.chapters.iter().map(|section| section.chapter.clone()).collect();
    for section in changes.chapters.iter().chain(&changes.cards) {
        names.extend(list_section_names(section));
        names.extend(
            section.passages.iter().filter_map(|segments| get_passage_name(segments)).map(String::from),
        );
    }
    names.extend(changes.reprints.iter().map(|reprint| reprint.card.clone()));
    names
}

/// Returns a finding for each new reason whose name is not among `change_names`.
pub(super) fn report_unused_reasons(old: &Book, new: &Book, change_names: &[String]) -> Vec<Finding> {
    let normalized_names: FxHashSet<_> = change_names.iter().map(|name| normalize_name(name)).collect();
    let create_finding = |(name, _): (&Spanned<String>, _)| {
        let message = format!("the reason for `{}` matches no change on the sheet", name.value);
        UNUSED_REASON.create_finding(name.span, message).with_suggestion(name, change_names)
    };
    iter_new_reasons(old, new)
        .filter(|(name, _)| !normalized_names.contains(&normalize_name(name)))
        .map(create_finding)
        .collect()
}
