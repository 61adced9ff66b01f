//! The texts in data that are proofread.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{DataTextParser, collect_texts};
use crate::markup::Document;
use crate::rules::Rules;

/// Parses each text of `rules` that is a name or a phrase, and not an identifier, once.
pub(in crate::resolve) fn parse_data_prose(parser: &DataTextParser, rules: &Rules) -> Vec<Document> {
    let (mut texts, mut seen_spans) = (Vec::new(), FxHashSet::default());
    rules.files().iter().for_each(|(_, node)| collect_texts(node, rules, &mut texts));
    texts.retain(|(text, span)| {
        (text.starts_with(char::is_uppercase) || text.contains(' ')) && seen_spans.insert(*span)
    });
    texts.par_iter().map(|(text, span)| parser.parse_text(text, *span, &mut Vec::new())).collect()
}
