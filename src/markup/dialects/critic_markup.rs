//! CriticMarkup, the tracked changes of MkDocs, MultiMarkdown and Obsidian. Each change is accepted.

use super::rewriter::Rewriter;
use super::scanned_text::ScannedText;
use super::{Dialect, DialectContext};

pub(super) const DIALECT: Dialect = Dialect {
    detect: |text, _| text.contains('{') && DELIMITERS.iter().any(|(opener, _)| text.contains(opener)),
    lower: accept_changes,
};

const DELIMITERS: [(&str, &str); 5] =
    [("{++", "++}"), ("{--", "--}"), ("{~~", "~~}"), ("{==", "==}"), ("{>>", "<<}")];

fn accept_changes(rewriter: &mut Rewriter, _: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    for (opener, closer) in DELIMITERS {
        let mut end = 0;
        for start in scanned.find_in_prose(opener) {
            let rest = &scanned.text[start + opener.len()..];
            // `{--}` and `{++}` are symbols.
            if start < end || rest.starts_with('}') {
                continue;
            }
            let Some((content, _)) = rest.split_once(closer) else { break };
            end = start + opener.len() + content.len() + closer.len();
            let kept_text = match opener {
                "{++" | "{==" => content,
                "{~~" => content.split_once("~>").map_or(content, |(_, new_text)| new_text),
                _ => &content[..0],
            };
            let kept_range = rewriter.get_range(kept_text);
            rewriter.remove(start..kept_range.start);
            rewriter.remove(kept_range.end..end);
        }
    }
}
