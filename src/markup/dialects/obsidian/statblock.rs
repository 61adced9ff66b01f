//! The Fantasy Statblocks plug-in: a creature as YAML in a `statblock` code block, or in the note's front matter.

use std::sync::Arc;

use crate::data::{Key, Node, NodeKind, format_label, normalize_text, parse_yaml};
use crate::finding::{OMITTED_CONTENT, UNPARSED_MARKUP};
use crate::formula::is_private_field;
use crate::markup::dialects::annotations::{Annotation, EmbedKind};
use crate::markup::dialects::block_writer::BlockWriter;
use crate::markup::dialects::fields::{get_unquoted_link, parse_front_matter};
use crate::markup::dialects::rewriter::Rewriter;
use crate::markup::dialects::scanned_text::{Fence, ScannedText};
use crate::markup::dialects::{Dialect, DialectContext};
use crate::markup::hidden::{CommentSyntax, remove_comments};
use crate::source::{MappedText, SourceFile, Sources, Span, contains_any};

pub(in crate::markup::dialects) const DIALECT: Dialect =
    Dialect { detect: |text, _| contains_any(text, &["statblock"]), lower: lower_stat_blocks };

type Field = (Key, Node);

/// The keys that name the creature whose fields are inherited.
const REFERENCE_KEYS: [&str; 3] = ["monster", "creature", "extends"];

/// The keys that configure the plug-in, and those that are printed with another field.
const UNLISTED_KEYS: [&str; 22] = [
    "layout",
    "columns",
    "forcecolumns",
    "columnwidth",
    "columnheight",
    "dice",
    "render",
    "bestiary",
    "statblock",
    "statblock_link",
    "player",
    "token",
    "export",
    "monster",
    "creature",
    "extends",
    "name",
    "image",
    "ac_class",
    "hit_dice",
    "stats",
    "abilitymods",
];

/// The fields of the line below the name.
const SUBTITLE_KEYS: [&str; 4] = ["size", "type", "subtype", "alignment"];

/// The labels of the plug-in's basic layout. The first three fields precede the ability scores.
const LABELS: [(&str, &str); 13] = [
    ("ac", "Armor Class"),
    ("hp", "Hit Points"),
    ("speed", "Speed"),
    ("modifier", "Initiative"),
    ("saves", "Saving Throws"),
    ("skillsaves", "Skills"),
    ("damage_vulnerabilities", "Damage Vulnerabilities"),
    ("damage_resistances", "Damage Resistances"),
    ("damage_immunities", "Damage Immunities"),
    ("condition_immunities", "Condition Immunities"),
    ("senses", "Senses"),
    ("languages", "Languages"),
    ("cr", "Challenge"),
];

const ABILITY_NAMES: [&str; 6] = ["STR", "DEX", "CON", "INT", "WIS", "CHA"];

/// The lists of named items that are printed as labelled lines, each with the field that it supersedes.
const LINE_LISTS: [(&str, &str); 4] =
    [("perception", "modifier"), ("skills", ""), ("armorclass", "ac"), ("health", "hp")];

/// The lists of named items that have no heading.
const UNTITLED_LISTS: [&str; 5] = ["traits", "abilities_top", "abilities_mid", "abilities_bot", "attacks"];

fn lower_stat_blocks(rewriter: &mut Rewriter, context: &DialectContext) {
    let scanned = ScannedText::new(rewriter);
    // The spans of this file are offsets in the text that is being rewritten.
    let sources = Sources::default();
    let file = sources.add_file("", scanned.text);
    let mut front_matter = None;
    for fence in scanned.iter_fences().filter(|fence| fence.info == "statblock") {
        let Some(root) = parse_fence(rewriter, &fence, &file) else { continue };
        let mut fields = root.pairs().to_vec();
        if let Some(reference) =
            REFERENCE_KEYS.iter().find_map(|key| root.get(key)?.items().first()?.as_text())
        {
            let front_matter = front_matter.get_or_insert_with(|| parse_front_matter(scanned.text));
            let file_stem =
                context.path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).map(|(stem, _)| stem);
            let own_name = front_matter.get("name").and_then(Node::as_text).or(file_stem).map(normalize_text);
            if own_name == Some(normalize_text(reference))
                && front_matter.pairs().iter().any(is_creature_field)
            {
                let is_inherited = |field: &&Field| {
                    root.get(&field.0.normalized).is_none()
                        && (is_creature_field(field)
                            || ["name", "level"].contains(&field.0.normalized.as_str()))
                };
                fields.splice(0..0, front_matter.pairs().iter().filter(is_inherited).cloned());
                // A further block for this creature is an embed, whose size is limited.
                *front_matter = Node::default();
            } else if !fields.iter().any(is_creature_field) && root.get("name").is_none() {
                rewriter.annotate(fence.range.clone(), Annotation::Embed(EmbedKind::StatBlock));
                rewriter.replace(fence.range, format!("[[{reference}]]"));
                continue;
            } else {
                let message = "the fields that this stat block inherits from another creature are omitted";
                rewriter.report(&OMITTED_CONTENT, fence.range.clone(), message, "copy them into the block");
            }
        }
        fields.retain(|(key, value)| !is_private_field(&key.text) && !is_empty(value));
        rewriter.annotate(fence.range.clone(), Annotation::StatBlock);
        let writer = BlockWriter::replace(rewriter, fence.range, fence.opening_line);
        let creature = Node { kind: NodeKind::Map(Arc::from(fields)), span: root.span };
        StatBlockWriter { writer, sources: &sources, file: &file }.write_creature(&creature);
    }
}

/// Parses the YAML in `fence`, and reports its errors.
fn parse_fence(rewriter: &mut Rewriter, fence: &Fence, file: &SourceFile) -> Option<Node> {
    let line_ranges = fence.body.iter().map(|line| {
        let container_length = line.prefix.bytes().take_while(|byte| b" \t>".contains(byte)).count();
        let end = file.text[line.end()..].find('\n').map_or(line.end(), |distance| line.end() + distance + 1);
        line.start + container_length.min(fence.opening_line.prefix.len())..end
    });
    let mut findings = Vec::new();
    let root = parse_yaml(&MappedText::from_file(file).select_ranges(line_ranges), &mut findings);
    for finding in findings {
        let (code, outcome) = match root {
            Some(_) => (&OMITTED_CONTENT, "a part of the stat block may be omitted"),
            None => (&UNPARSED_MARKUP, "the stat block is printed as code"),
        };
        let help = finding.details.help.as_deref().unwrap_or("correct its YAML");
        rewriter.report(code, finding.span.range(), &format!("{outcome}: {}", finding.message), help);
    }
    root.filter(|root| !root.pairs().is_empty())
}

/// Whether `field` describes a creature. Front matter also has keys that the plug-in never shows.
fn is_creature_field((key, value): &Field) -> bool {
    let key = key.normalized.as_str();
    LABELS.iter().any(|(name, _)| *name == key)
        || is_subtitle_key(key)
        || ["ac_class", "hit_dice", "stats", "abilitymods", "spells"].contains(&key)
        || is_named_list(value)
}

fn is_subtitle_key(key: &str) -> bool {
    SUBTITLE_KEYS.contains(&key) || key.starts_with("trait_0") || key.starts_with("rare_0")
}

fn is_empty(node: &Node) -> bool {
    match &node.kind {
        NodeKind::List(items) => items.iter().all(is_empty),
        NodeKind::Map(pairs) => pairs.iter().all(|(_, value)| is_empty(value)),
        _ => node.as_text().is_none_or(|text| text.trim().is_empty()),
    }
}

/// Returns the name and the description of `item`, which is `{name, desc}` or `[name, desc]`.
fn split_named_item(item: &Node) -> Option<(Option<&Node>, &Node)> {
    match item.items() {
        [name, description] if name.as_text().is_some() => Some((Some(name), description)),
        _ => Some((item.get("name"), item.get("desc")?)),
    }
}

fn is_named_list(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::List(items) if items.iter().any(|item| split_named_item(item).is_some()))
}

/// Writes one stat block as Markdown.
struct StatBlockWriter<'w, 'a> {
    writer: BlockWriter<'w, 'a>,
    sources: &'w Sources,
    file: &'w SourceFile,
}

impl StatBlockWriter<'_, '_> {
    fn write_creature(&mut self, creature: &Node) {
        let fence_range = self.writer.origin.clone();
        self.writer.write("::: statblock\n");
        if let Some(name) = creature.get("name") {
            self.write_between("### ", name, "\n\n");
        }
        self.write_subtitle(creature);
        let is_superseded = |key: &str| {
            LINE_LISTS
                .iter()
                .any(|(list, field)| *field == key && creature.get(list).is_some_and(is_named_list))
        };
        let mut fields: Vec<_> = creature.pairs().iter().collect();
        fields.retain(|(key, _)| {
            let key = key.normalized.as_str();
            !UNLISTED_KEYS.contains(&key) && !is_subtitle_key(key) && !is_superseded(key)
        });
        let get_rank =
            |(key, value): &Field| match LABELS.iter().position(|(name, _)| key.normalized == *name) {
                Some(index) => index,
                None if LINE_LISTS.iter().any(|(name, _)| key.normalized == *name)
                    || key.normalized == "level" =>
                {
                    0
                }
                None if is_named_list(value)
                    || key.normalized == "spells"
                    || key.normalized.ends_with("description") =>
                {
                    usize::MAX
                }
                None => LABELS.len(),
            };
        fields.sort_by_key(|field| get_rank(field));
        let (lines, sections) = fields.split_at(fields.partition_point(|field| get_rank(field) < usize::MAX));
        let (first_lines, last_lines) = lines.split_at(lines.partition_point(|field| get_rank(field) < 4));
        first_lines.iter().for_each(|field| self.write_line(field, creature));
        if let (None, Some(dice)) = (creature.get("hp"), creature.get("hit_dice")) {
            self.write_between("<b>Hit Dice</b> ", dice, "");
        }
        self.write_abilities(creature);
        last_lines.iter().for_each(|field| self.write_line(field, creature));
        sections.iter().for_each(|field| self.write_section(field));
        if let Some(path) =
            creature.get("image").and_then(|image| get_unquoted_link(image).unwrap_or(image).as_text())
        {
            self.writer.write(&format!("\n\n![[{}]]", path.trim_matches(['!', '[', ']'])));
        }
        self.writer.origin = fence_range;
        self.writer.write("\n\n:::");
    }

    fn write_subtitle(&mut self, creature: &Node) {
        let tags = creature.pairs().iter().filter(|(key, _)| is_subtitle_key(&key.normalized));
        let mut tags: Vec<_> = tags.map(|(key, value)| (key.normalized.as_str(), value)).collect();
        tags.sort_by_key(|(key, _)| SUBTITLE_KEYS.iter().position(|name| name == key).unwrap_or(usize::MAX));
        for (index, &(key, value)) in tags.iter().enumerate() {
            let (before, after) = match key {
                _ if index == 0 => ("<i>", ""),
                "type" => (" ", ""),
                "subtype" => (" (", ")"),
                _ => (", ", ""),
            };
            self.write_between(before, value, after);
        }
        if !tags.is_empty() {
            self.writer.write("</i>\n\n");
        }
    }

    fn write_line(&mut self, (key, value): &Field, creature: &Node) {
        self.writer.origin = key.span.range();
        if is_named_list(value) && LINE_LISTS.iter().any(|(name, _)| key.normalized == *name) {
            return self.write_named_items(value, false);
        }
        let label =
            LABELS.iter().find(|(name, _)| key.normalized == *name).map(|(_, label)| (*label).to_owned());
        self.writer.write(&format!("<b>{}</b> ", label.unwrap_or_else(|| format_label(&key.text))));
        self.write_value(value, ["saves", "skillsaves", "modifier"].contains(&key.normalized.as_str()));
        let detail = match key.normalized.as_str() {
            "ac" => creature.get("ac_class"),
            "hp" => creature.get("hit_dice"),
            _ => None,
        };
        detail.into_iter().for_each(|detail| self.write_between(" (", detail, ")"));
        self.writer.write("<br>");
    }

    fn write_abilities(&mut self, creature: &Node) {
        self.writer.write("\n\n");
        let scores = creature.get("stats");
        let Some(abilities) = scores.or(creature.get("abilitymods")) else { return };
        if abilities.items().len() != ABILITY_NAMES.len() {
            return self.write_between("<b>Stats</b> ", abilities, "<br>");
        }
        self.writer.origin = abilities.span.range();
        self.writer.write(&format!(
            "| {} |\n{}|\n",
            ABILITY_NAMES.join(" | "),
            "|:-:".repeat(ABILITY_NAMES.len())
        ));
        for ability in abilities.items() {
            self.writer.write("| ");
            self.write_value(ability, scores.is_none());
            if let Some(score) =
                ability.as_text().and_then(|text| text.parse::<i32>().ok()).filter(|_| scores.is_some())
            {
                self.writer.write(&format!(" ({:+})", score.div_euclid(2) - 5).replace('-', "−"));
            }
        }
        self.writer.write(" |\n\n");
    }

    fn write_section(&mut self, (key, value): &Field) {
        self.writer.origin = key.span.range();
        self.writer.write("\n\n");
        if value.as_text().is_some() {
            return self.write_value(value, false);
        }
        if !UNTITLED_LISTS.contains(&key.normalized.as_str()) {
            self.writer.write(&format!("<caps>{}</caps>\n\n", format_label(&key.text)));
        }
        self.write_named_items(value, true);
    }

    /// Writes each item of `list` as a paragraph with a run-in heading, or as a labelled line.
    fn write_named_items(&mut self, list: &Node, is_paragraph: bool) {
        for item in list.items().iter().filter(|item| !is_empty(item)) {
            let (name, description) = split_named_item(item).unwrap_or((None, item));
            match name.filter(|name| !is_empty(name)) {
                Some(name) if is_paragraph => {
                    let has_punctuation =
                        name.as_text().is_some_and(|text| text.trim_end().ends_with(['.', ':', '!', '?']));
                    self.write_between(
                        "<b><i>",
                        name,
                        if has_punctuation { "</i></b> " } else { ".</i></b> " },
                    );
                }
                Some(name) => self.write_between("<b>", name, "</b> "),
                None => {}
            }
            self.write_between("", description, if is_paragraph { "\n\n" } else { "<br>" });
        }
    }

    fn write_between(&mut self, before: &str, value: &Node, after: &str) {
        self.writer.origin = value.span.range();
        self.writer.write(before);
        self.write_value(value, false);
        self.writer.write(after);
    }

    /// Writes `node`, with a comma between its items. If `is_bonus`, a number has a sign.
    fn write_value(&mut self, node: &Node, is_bonus: bool) {
        self.writer.origin = node.span.range();
        if let Some(name) = get_unquoted_link(node) {
            self.write_between("[[", name, "]]");
        } else if let Some(text) = node.as_text() {
            if is_bonus && text.bytes().all(|byte| byte.is_ascii_digit()) {
                self.writer.write("+");
            }
            self.write_text(text, node.span);
        } else if let (Some(name), Some(description)) = (node.get("name"), node.get("desc")) {
            self.write_between("", name, " ");
            self.write_value(description, is_bonus);
        } else if let NodeKind::List(items) = &node.kind {
            for (index, item) in items.iter().filter(|item| !is_empty(item)).enumerate() {
                self.writer.write(if index > 0 { ", " } else { "" });
                self.write_value(item, is_bonus);
            }
        } else {
            for (index, (key, value)) in
                node.pairs().iter().filter(|(key, _)| !is_private_field(&key.text)).enumerate()
            {
                let (separator, colon) = (if index > 0 { ", " } else { "" }, if is_bonus { "" } else { ":" });
                self.writer.write(&format!("{separator}{}{colon} ", format_label(&key.text)));
                self.write_value(value, is_bonus);
            }
        }
    }

    /// Writes `text`, which was decoded from the YAML at `span`. Each word that is unchanged keeps its position.
    fn write_text(&mut self, text: &str, span: Span) {
        let decoded =
            MappedText::from_decoded(text.trim(), Span::new(self.file.id, span.range()), self.sources);
        let visible = remove_comments(&decoded, 0, CommentSyntax::Markdown, &mut Vec::new());
        let mut offset = 0;
        for word in visible.text().split_inclusive([' ', '\n']) {
            let range = visible.map_range(offset..offset + word.len()).range();
            offset += word.len();
            if self.file.text.get(range.clone()) == Some(word) && !word.ends_with('\n') {
                self.writer.copy(range);
            } else {
                self.writer.origin = self.file.text.floor_char_boundary(range.start)
                    ..self.file.text.floor_char_boundary(range.end);
                self.writer.write(&word.replace('\n', "  \n"));
            }
        }
    }
}
