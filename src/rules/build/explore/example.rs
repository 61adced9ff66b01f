//! Formats a character that the search found as an entry in the author's notation.

use serde::Serialize;

use super::search::{SearchQuery, SearchTarget, Witness};
use crate::formula::Value;
use crate::rules::build::pick::Pick;
use crate::rules::{Build, Rules};
use crate::source::Span;

/// One character that the search found.
#[derive(Debug, Serialize)]
pub struct ExampleCharacter {
    /// Its exact value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The reason why it fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    /// Whether it passes every check of the build.
    pub passes_checks: bool,
    /// Its base and picks on one line.
    pub summary: String,
    /// A YAML entry that can be pasted into the example characters.
    pub yaml: String,
}

impl ExampleCharacter {
    pub(super) fn new(Witness { sheet, value, failure_reason }: &Witness, rules: &Rules) -> Self {
        let build = &sheet.build;
        let mut yaml = String::from("- name: Example\n");
        let examples = rules.require_collection(&build.name.text, Span::DETACHED);
        for field in examples
            .iter()
            .flat_map(|examples| &examples.schema.fields)
            .filter(|field| field.is_required_text())
        {
            yaml += &format!("  {}: to be written\n", format_yaml_scalar(&field.name.text));
        }
        let iter_picks = |slot| {
            sheet.picks.iter().filter(move |pick| pick.slot == slot && !matches!(pick.option, Value::Blank))
        };
        let slots = build
            .slots
            .iter()
            .enumerate()
            .map(|(index, slot)| (Some(index), slot.name.text.as_str(), slot.is_single()));
        for (slot, name, is_single) in [(None, "base", true)].into_iter().chain(slots) {
            match iter_picks(slot).collect::<Vec<_>>().as_slice() {
                [] => {}
                [single_pick] if is_single && single_pick.grants.choices.is_empty() => {
                    yaml += &format!("  {}: {}\n", format_yaml_scalar(name), format_pick_yaml(single_pick))
                }
                slot_picks => {
                    yaml +=
                        &slot_picks.iter().fold(format!("  {}:\n", format_yaml_scalar(name)), |list, pick| {
                            format!("{list}    - {}\n", format_pick_yaml(pick))
                        })
                }
            }
        }

        let descriptions: Vec<_> = sheet
            .picks
            .iter()
            .map(|pick| describe_pick(pick, build))
            .filter(|description| !description.is_empty())
            .collect();
        let groups = descriptions.chunk_by(|a, b| a == b).map(|group| {
            if group.len() > 1 { format!("{} ×{}", group[0], group.len()) } else { group[0].clone() }
        });
        let line_checks = build.lines.iter().enumerate().flat_map(|(line, (section, _))| {
            build.sections[*section].checks.iter().map(move |check| (Some(line), check))
        });
        let mut checks = line_checks.chain(build.checks.iter().map(|check| (None, check)));
        let mut evaluator = rules.evaluator();
        Self {
            value: value.as_ref().map(ToString::to_string),
            why: failure_reason.clone(),
            passes_checks: checks.all(|(line, check)| {
                SearchTarget { line, query: SearchQuery::Check(check) }
                    .explain_failure(sheet, &mut evaluator)
                    .is_none()
            }),
            summary: groups.collect::<Vec<_>>().join(", "),
            yaml,
        }
    }
}

fn format_pick_yaml(pick: &Pick) -> String {
    let format_choice = |(name, selection): &(crate::data::Key, Value)| match selection {
        Value::List(items) => format!(
            "{}: [{}]",
            format_yaml_scalar(&name.text),
            items.iter().map(|item| format_yaml_scalar(&item.to_string())).collect::<Vec<_>>().join(", ")
        ),
        _ => format!("{}: {}", format_yaml_scalar(&name.text), format_yaml_scalar(&selection.to_string())),
    };
    let name = format_yaml_scalar(&pick.option.to_string());
    match pick.grants.choices.iter().map(format_choice).collect::<Vec<_>>().as_slice() {
        [] => name,
        choices => format!("{name}: {{ {} }}", choices.join(", ")),
    }
}

fn describe_pick(pick: &Pick, build: &Build) -> String {
    if let (Value::Number(number, _), Some(slot)) = (&pick.option, pick.slot) {
        return format!("{} {number}", build.slots[slot].name.text);
    }
    let format_choice = |(name, selection): &(crate::data::Key, Value)| match selection {
        Value::Number(..) => format!("{} {selection}", name.text),
        _ => selection.to_string(),
    };
    match pick.grants.choices.iter().map(format_choice).collect::<Vec<_>>().as_slice() {
        [] => pick.option.to_string(),
        choices => format!("{} ({})", pick.option, choices.join(", ")),
    }
}

/// Formats `text` as a YAML scalar, quoted if necessary. A JSON string is also valid YAML.
fn format_yaml_scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || " &/'-_.+".contains(c))
        && !["null", "true", "false"].contains(&text.to_lowercase().as_str());
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}
