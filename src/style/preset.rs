//! The built-in presets, their artwork and their fonts.

use include_dir::{Dir, include_dir};

use crate::data::{Key, Node, NodeKind};
use crate::source::Span;

static PRESET_DIRECTORY: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/presets");

/// The preset that every other one starts from.
pub const STANDARD_PRESET: &str = "standard";

/// The prefix of the path of a built-in image.
pub const BUILT_IN_IMAGE_PREFIX: &str = "builtin:";

/// Returns the names of the built-in presets.
pub fn list_presets() -> impl Iterator<Item = &'static str> {
    PRESET_DIRECTORY.files().filter_map(|file| file.path().to_str()?.strip_suffix(".yaml"))
}

/// Returns the content of the file at `path` under `templates/presets/`.
pub fn get_preset_file(path: &str) -> Option<&'static [u8]> {
    PRESET_DIRECTORY.get_file(path).map(|file| file.contents())
}

/// Returns the names of the font families that come with the presets.
pub fn list_preset_families() -> impl Iterator<Item = String> {
    let directories = PRESET_DIRECTORY.get_dir("fonts").into_iter().flat_map(Dir::dirs);
    directories.filter_map(|directory| Some(directory.path().file_name()?.to_str()?.replace('-', " ")))
}

/// Returns the name and content of each file of the preset font `family`: its fonts and its licence.
pub fn list_family_files(family: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let name = family.replace(' ', "-");
    let directories = PRESET_DIRECTORY.get_dir("fonts").into_iter().flat_map(Dir::dirs);
    directories
        .filter(move |directory| {
            directory.path().file_name().is_some_and(|other| other.eq_ignore_ascii_case(&name))
        })
        .flat_map(Dir::files)
        .filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents())))
}

/// Parses the built-in preset `name`. Its spans are detached.
pub fn load_preset(name: &str) -> Option<Node> {
    let text = PRESET_DIRECTORY.get_file(format!("{name}.yaml"))?.contents_utf8()?;
    let mut lines =
        text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with('#')).peekable();
    Some(parse_block_mapping(&mut lines, 0))
}

/// Parses the lines that are indented by `indent`. Every build reads `standard`, for which the YAML parser takes 5
/// million instructions, so built-in presets are limited to block mappings of one-line scalars and lists.
fn parse_block_mapping<'t>(
    lines: &mut std::iter::Peekable<impl Iterator<Item = &'t str>>,
    indent: usize,
) -> Node {
    let create_scalar = |text: &str| Node { kind: NodeKind::Text(text.into()), span: Span::DETACHED };
    let mut pairs = Vec::new();
    while let Some(line) = lines.next_if(|line| line.bytes().take(indent).all(|byte| byte == b' ')) {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let value = match value.trim().trim_matches('"') {
            "" => parse_block_mapping(lines, indent + 2),
            text if text.starts_with('[') => {
                let items = text.trim_matches(['[', ']']).split(", ").map(create_scalar);
                Node { kind: NodeKind::List(items.collect()), span: Span::DETACHED }
            }
            text => create_scalar(text),
        };
        pairs.push((Key::new(key, Span::DETACHED), value));
    }
    Node { kind: NodeKind::Map(pairs.into()), span: Span::DETACHED }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::parse_yaml;
    use crate::source::MappedText;
    use crate::style::StyleSheet;

    fn list_texts(node: &Node) -> Vec<String> {
        let mut texts = Vec::new();
        node.walk(&mut |node| {
            texts.extend(node.as_text().map(String::from));
            texts.extend(node.pairs().iter().map(|(key, _)| key.text.to_string()));
        });
        texts
    }

    #[test]
    fn presets_parse_as_in_yaml() {
        for name in list_presets() {
            let text = str::from_utf8(get_preset_file(&format!("{name}.yaml")).unwrap()).unwrap();
            let expected = parse_yaml(&MappedText::from_generated(text, Span::DETACHED), &mut Vec::new());
            assert_eq!(list_texts(&load_preset(name).unwrap()), list_texts(&expected.unwrap()), "{name}");
        }
    }

    #[test]
    fn presets_have_valid_styles_and_images() {
        for name in list_presets() {
            let mut findings = Vec::new();
            let sheet = StyleSheet::new(load_preset(name).unwrap().get("styles"), &mut findings);
            assert!(findings.is_empty(), "{name}: {findings:?}");
            for image in sheet.list_images() {
                let path = image.path.strip_prefix(BUILT_IN_IMAGE_PREFIX).unwrap();
                assert!(get_preset_file(path).is_some(), "{name}: {path}");
            }
        }
    }
}
