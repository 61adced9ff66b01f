//! JSON, parsed with the YAML parser so that values have spans.

use std::sync::LazyLock;

use regex::Regex;

use super::{BAD_DATA, Node, parse_yaml};
use crate::finding::Finding;
use crate::source::{MappedText, SourceFile, Span};

/// Matches a comment start, or a whole string so that its content is skipped.
static STRING_OR_COMMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|//|/\*"#).expect("the pattern is valid"));

/// Parses `file` as JSON. Rejects comments, which YAML would parse as part of a key or a value.
pub(super) fn parse(file: &SourceFile, findings: &mut Vec<Finding>) -> Option<Node> {
    if let Some(comment) =
        STRING_OR_COMMENT.find_iter(&file.text).find(|token| token.as_str().starts_with('/'))
    {
        let finding =
            BAD_DATA.create_finding(Span::new(file.id, comment.range()), "JSON does not allow comments");
        findings
            .push(finding.with_help("delete the comment, or start it with `# ` and name the file `.yaml`"));
        return None;
    }
    parse_yaml(&MappedText::from_file(file), findings)
}
