//! Compiles the English word list, and merges the `input` sections of all locale catalogues into one constant, because
//! the dice lexer and the checks match every language's words and must not parse every catalogue at start-up.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

fn main() -> Result<(), Box<dyn Error>> {
    // `include_dir!` cannot tell Cargo that a template was added or removed.
    println!("cargo::rerun-if-changed=templates");

    // Tests that run git are reported as ignored on a machine without it.
    println!("cargo::rustc-check-cfg=cfg(has_git)");
    if Command::new("git").arg("--version").output().is_ok() {
        println!("cargo::rustc-cfg=has_git");
    }

    let output_directory = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    compile_word_list(&output_directory.join("english.fst"))?;

    let mut literals_by_key: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in fs::read_dir("templates/locales")? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "json") {
            continue;
        }
        let catalog: Value = serde_json::from_slice(&fs::read(&path)?)
            .map_err(|error| format!("{} is not valid JSON: {error}", path.display()))?;
        for (key, words) in catalog["input"].as_object().into_iter().flatten() {
            let literals = format_literals(key, words).ok_or_else(|| {
                format!("`input.{key}` in {} must be an array or an object, found {words}", path.display())
            })?;
            literals_by_key.entry(key.clone()).or_default().extend(literals);
        }
    }
    let format_field = |(key, literals)| format!("    {key}: &[{}],\n", Vec::from_iter(literals).join(", "));
    let fields: String = literals_by_key.into_iter().map(format_field).collect();
    Ok(fs::write(output_directory.join("vocabulary.rs"), format!("Vocabulary {{\n{fields}}}\n"))?)
}

/// Writes the word list as a finite state transducer, which is searched without being parsed.
fn compile_word_list(output_path: &Path) -> Result<(), Box<dyn Error>> {
    const WORD_LIST_PATH: &str = "src/check/proofreading/english/words.txt";
    println!("cargo::rerun-if-changed={WORD_LIST_PATH}");
    let mut builder = fst::MapBuilder::memory();
    for line in fs::read_to_string(WORD_LIST_PATH)?.lines() {
        let (word, value) =
            line.split_once(' ').ok_or_else(|| format!("`{line}` in {WORD_LIST_PATH} has no rank"))?;
        builder.insert(word, value.parse()?)?;
    }
    Ok(fs::write(output_path, builder.into_inner()?)?)
}

/// The Rust literals for `words`: a tuple for each member of an object, and a string for each item of an array, or
/// a character if `key` ends in `_letters`. The compiler checks them against the field's type.
fn format_literals(key: &str, words: &Value) -> Option<Vec<String>> {
    let format_item = |item: &Value| match item.as_str() {
        Some(letter) if key.ends_with("_letters") => format!("'{}'", letter.escape_default()),
        Some(word) => format!("{word:?}"),
        None => item.to_string(),
    };
    match words {
        Value::Array(items) => Some(items.iter().map(format_item).collect()),
        Value::Object(members) => {
            Some(members.iter().map(|(word, value)| format!("({word:?}, {value})")).collect())
        }
        _ => None,
    }
}
