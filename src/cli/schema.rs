//! `rulesmith schema`.

use clap::{Args, ValueEnum};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, json_schema};
use serde_json::json;

use super::{CommandStatus, stdio};
use crate::book::Settings;
use crate::pipeline::Error;
use crate::rules::RulesFile;

/// Print the JSON Schema of book.yaml or rules.yaml, for an editor's completion
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  rulesmith schema book > .schemas/book.json")]
pub(super) struct PrintSchema {
    /// The settings file whose schema to print
    file: SettingsFile,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(super) enum SettingsFile {
    Book,
    Rules,
}

impl PrintSchema {
    pub(super) fn run(self) -> Result<CommandStatus, Error> {
        stdio::print_verbatim(&self.file.generate_schema())?;
        Ok(CommandStatus::Success)
    }
}

impl SettingsFile {
    pub(super) fn generate_schema(self) -> String {
        let generator =
            SchemaSettings::draft07().with_transform(RecursiveTransform(relax_schema)).into_generator();
        let schema = match self {
            Self::Book => generator.into_root_schema_for::<Settings>(),
            Self::Rules => generator.into_root_schema_for::<RulesFile>(),
        };
        format!("{:#}\n", schema.as_value())
    }
}

/// Widens `schema` to match the deserializer, which accepts any scalar as a string, a single value as a one-item
/// list, and null as an absent key.
fn relax_schema(schema: &mut Schema) {
    let has_type = |name: &str| {
        schema.get("type").is_some_and(|kind| kind == name || kind.get(0).is_some_and(|first| first == name))
    };
    if has_type("string") && schema.get("enum").is_none() && schema.get("const").is_none() {
        schema.insert("type".into(), json!(["string", "number", "boolean", "null"]));
    } else if has_type("object") {
        schema.insert("type".into(), json!(["object", "null"]));
    } else if let Some(item) = schema
        .get("items")
        .filter(|item| has_type("array") && item.is_object() && schema.get("additionalItems").is_none())
    {
        let description = schema.get("description").cloned().unwrap_or(json!(""));
        // `additionalItems` has no effect on validation here; it marks the array so that the recursive transform does
        // not wrap it again.
        *schema = json_schema!({
            "description": description,
            "anyOf": [{ "type": ["array", "null"], "items": item, "additionalItems": false }, item],
        });
    }
}
