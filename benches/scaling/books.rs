//! Deterministic book generators, each with one size parameter.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;

/// Writes a book of the given size into a directory.
pub(crate) type Generator = fn(&Path, usize);

const SYLLABLES: [&str; 24] = [
    "an", "ber", "con", "dra", "el", "fi", "gon", "ha", "in", "ter", "ly", "mor", "na", "or", "per", "ri",
    "sta", "the", "un", "ve", "wa", "ing", "tion", "ble",
];

/// Generates pseudo-words with a Zipf-like frequency distribution.
struct TextGenerator(Rng);

impl TextGenerator {
    fn new() -> Self {
        Self(Rng::with_seed(1))
    }

    fn generate_word(&mut self) -> String {
        let mut rank = 20_000f64.powf(self.0.f64()) as usize;
        let mut word = String::new();
        while rank > 0 {
            word += SYLLABLES[rank % SYLLABLES.len()];
            rank /= SYLLABLES.len();
        }
        word
    }

    fn generate_words(&mut self, count: usize) -> String {
        (0..count).map(|_| self.generate_word()).collect::<Vec<_>>().join(" ")
    }

    fn generate_text(&mut self, byte_count: usize) -> String {
        let mut text = String::new();
        while text.len() < byte_count {
            let length = self.0.usize(6..20);
            text += &match self.0.u8(..10) {
                0 => format!(
                    "It deals 7 (2d6) to the **{}** {}. ",
                    self.generate_word(),
                    self.generate_words(length)
                ),
                1 => format!("The *{}* {}. ", self.generate_words(2), self.generate_words(length)),
                _ => format!("A {}, {}. ", self.generate_words(length), self.generate_words(4)),
            };
        }
        text.trim_end().into()
    }

    /// A section of about 1.5 KB. Of every four, one has a roll table and one a list.
    fn generate_section(&mut self, number: usize) -> String {
        let middle_block: String = match number % 4 {
            0 => (1..=6).fold("| d6 | Result |\n|---|---|\n".into(), |table, roll| {
                table + &format!("| {roll} | {} |\n", self.generate_words(6))
            }),
            1 => (0..4).map(|_| format!("- {}\n", self.generate_words(10))).collect(),
            _ => self.generate_text(200),
        };
        format!(
            "## Section {number}\n\n{}\n\n{middle_block}\n\n{}\n\n",
            self.generate_text(600),
            self.generate_text(500)
        )
    }
}

fn write_file(directory: &Path, relative_path: &str, text: &str) {
    let path = directory.join(relative_path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// One Markdown file of `kilobytes` KB.
pub(crate) fn write_prose(directory: &Path, kilobytes: usize) {
    let (mut generator, mut text) = (TextGenerator::new(), String::new());
    for number in 0.. {
        if text.len() >= kilobytes * 1000 {
            break;
        }
        if number % 50 == 0 {
            writeln!(text, "# Chapter {}\n", number / 50 + 1).unwrap();
        }
        text += &generator.generate_section(number);
        writeln!(text, "See [the rule](#section-{}).\n", number / 2).unwrap();
    }
    write_file(directory, "book.md", &text);
}

/// `count` short files that link to each other, 100 per directory.
pub(crate) fn write_pages(directory: &Path, count: usize) {
    let mut generator = TextGenerator::new();
    for page in 0..count {
        let text =
            format!("# Page {page}\n\n{}See [[page-{}]].\n", generator.generate_section(page), page / 2);
        write_file(directory, &format!("text/part-{}/page-{page}.md", page / 100), &text);
    }
}

fn write_items(directory: &Path, count: usize, text_bytes: usize) {
    let mut generator = TextGenerator::new();
    let format_item = |index: usize| {
        let byte_count = generator.0.usize(text_bytes / 4..text_bytes * 2);
        format!(
            "- name: Item {index}\n  level: {}\n  damage: {}d6\n  needs: Item {}\n  text: {}\n",
            index % 9 + 1,
            index % 4 + 1,
            index / 2,
            generator.generate_text(byte_count)
        )
    };
    write_file(directory, "data/items.yaml", &(0..count).map(format_item).collect::<String>());
}

/// `count` entries, each with a reference, derived values and checks, all rendered in the book.
pub(crate) fn write_entries(directory: &Path, count: usize) {
    write_items(directory, count, 100);
    let rules = "rounding: down\nvalues:\n  mean: average(items.level)\ncollections:\n  items:\n    \
        fields: { level: whole, damage: dice, needs: items, text: text }\n    \
        derived:\n      power: round(average(damage) * level / 2) + needs.level\n    \
        checks:\n      - level <= 3 * mean\n      - power > 0\n      - count(items where level > 3) > level\n";
    write_file(directory, "rules.yaml", rules);
}

/// A deck of `count` cards.
pub(crate) fn write_cards(directory: &Path, count: usize) {
    write_items(directory, count, 400);
    write_file(directory, "book.yaml", "decks:\n  items: { size: poker }\n");
    write_file(directory, "text/rules.md", "# Rules\n");
}

/// A deck of `count` cards, with the PNG, Tabletop Simulator and print shop exports.
pub(crate) fn write_card_images(directory: &Path, count: usize) {
    write_cards(directory, count);
    write_file(
        directory,
        "book.yaml",
        "decks:\n  items: { size: poker, also: [shop, png, tabletop-simulator] }\n",
    );
}

/// A handout of `count` sheets.
pub(crate) fn write_handouts(directory: &Path, count: usize) {
    write_cards(directory, count);
    write_file(directory, "book.yaml", "handouts:\n  items: { from: items }\n");
}

/// One roll table of `row_count` rows.
pub(crate) fn write_table(directory: &Path, row_count: usize) {
    let mut generator = TextGenerator::new();
    let body: String = (1..=row_count)
        .map(|roll| {
            format!("| {roll} | {} | {} |\n", generator.generate_words(2), generator.generate_words(8))
        })
        .collect();
    write_file(
        directory,
        "table.md",
        &format!("# Table\n\n| d{row_count} | Find | Effect |\n|---|---|---|\n{body}"),
    );
}

/// One paragraph of `kilobytes` KB.
pub(crate) fn write_paragraph(directory: &Path, kilobytes: usize) {
    write_file(
        directory,
        "paragraph.md",
        &format!("# Paragraph\n\n{}\n", TextGenerator::new().generate_text(kilobytes * 1000)),
    );
}

/// A build with about `set_count` sets of picks. Each base has 1,001.
pub(crate) fn write_builds(directory: &Path, set_count: usize) {
    let mut rng = Rng::with_seed(1);
    write_file(
        directory,
        "data/stats.yaml",
        &(0..8).map(|index| format!("- S{index}\n")).collect::<String>(),
    );
    let format_base = |index| {
        format!("- name: Base {index}\n  stats: {{ S{}: {}, S{}: 2 }}\n", index % 4, index % 5, 4 + index % 4)
    };
    write_file(directory, "data/bases.yaml", &(0..set_count / 1000).map(format_base).collect::<String>());
    let format_perk = |index| {
        let choice = if index % 3 == 0 { "\n    - { choose: stat, from: stats, add: 1 }" } else { "" };
        format!("- name: Perk {index}\n  grants:\n    - S{}: {}{choice}\n", rng.u8(..8), rng.u8(1..4))
    };
    write_file(directory, "data/perks.yaml", &(0..14).map(format_perk).collect::<String>());
    let rules = "builds:\n  heroes:\n    base: bases\n    picks: { perks: 4 }\n    sheet:\n      stats:\n        \
        value: base + granted\n        score: value + floor(s0 / 2)\n        checks: [score <= 10]\n";
    write_file(directory, "rules.yaml", rules);
}
