//! Applies waivers to findings.

use super::{BuildOptions, codes};
use crate::finding::{Finding, UNUSED_WAIVER, Waiver};

/// Removes one finding for each waiver, reports the waivers that cover none, and returns how many were used.
pub(super) fn apply_waivers(
    waivers: &[Waiver],
    options: &BuildOptions,
    has_run_note_checks: bool,
    findings: &mut Vec<Finding>,
) -> usize {
    let mut sorted_indices: Vec<_> = (0..findings.len()).collect();
    sorted_indices.sort_by_key(|&index| findings[index].span);
    let mut waived_flags = vec![false; findings.len()];
    let mut unused = Vec::new();
    for waiver in waivers {
        let start = (waiver.scope.file, waiver.scope.start);
        let first_index = sorted_indices
            .partition_point(|&index| (findings[index].span.file, findings[index].span.start) < start);
        let iter_indices_in_scope = || {
            sorted_indices[first_index..]
                .iter()
                .copied()
                .take_while(|&index| waiver.scope.contains(findings[index].span))
        };
        if let Some(index) =
            iter_indices_in_scope().find(|&index| !waived_flags[index] && waiver.applies_to(&findings[index]))
        {
            waived_flags[index] = true;
        } else if !codes::is_code_skipped(&waiver.name, options, has_run_note_checks) {
            let finding = UNUSED_WAIVER.create_finding(
                waiver.span,
                format!("the waiver for `{}` matches no finding in its scope", waiver.name),
            );
            let unwaived_findings =
                iter_indices_in_scope().filter(|&index| !waived_flags[index]).map(|index| &findings[index]);
            let names = unwaived_findings.flat_map(|candidate| {
                candidate.details.rule.as_deref().into_iter().chain([candidate.code.name])
            });
            unused.push(finding.with_help("delete the waiver").with_suggestion(&waiver.name, names));
        }
    }
    let mut flags = waived_flags.iter();
    findings.retain(|_| flags.next() == Some(&false));
    findings.append(&mut unused);
    waived_flags.iter().filter(|&&flag| flag).count()
}
