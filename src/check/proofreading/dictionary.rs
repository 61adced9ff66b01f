//! The word list of the book's language: the bundled English one, or a Hunspell dictionary.

use encoding_rs::{Encoding, UTF_8};
use fst::raw::{Fst, Node, Output};

use crate::data::Spanned;
use crate::finding::{Finding, UNREADABLE_FILE};
use crate::resolve::Book;

/// `english/words.txt`, compiled by `build.rs`. It is searched in place, so loading it costs nothing.
static ENGLISH_WORDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/english.fst"));
const RANK_MASK: u64 = 7;
const AMERICAN_FLAG: u64 = 8;
const BRITISH_FLAG: u64 = 16;

/// How usual a word is in its language.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// One of about 12,000 words.
    Frequent,
    /// In a small dictionary.
    Common,
    /// In a large dictionary, or listed by the book.
    Uncommon,
    /// Correct only with a capital letter.
    Name,
    /// So obscure that a typing error is about as likely.
    Rare,
    Unknown,
}

impl Rank {
    fn from_value(value: u64) -> Self {
        let ranks = [Self::Frequent, Self::Common, Self::Uncommon, Self::Name];
        ranks.get((value & RANK_MASK) as usize).copied().unwrap_or(Self::Rare)
    }
}

/// A word list.
pub(super) enum Dictionary {
    English(Fst<&'static [u8]>),
    Hunspell(Box<spellbook::Dictionary>),
    /// The language has no word list.
    Missing,
}

impl Dictionary {
    /// Loads the dictionary that the settings name, else the bundled one for the book's language.
    pub(super) fn load(book: &Book, findings: &mut Vec<Finding>) -> Self {
        match &book.settings.spelling.dictionary {
            Some(path) => {
                load_hunspell(book, path).map_err(|finding| findings.push(finding)).unwrap_or(Self::Missing)
            }
            None if book.settings.language_id().language.as_str() == "en" => {
                Fst::new(ENGLISH_WORDS).map_or(Self::Missing, Self::English)
            }
            None => Self::Missing,
        }
    }

    /// Returns the rank of the lower-case `word`.
    pub(super) fn get_rank(&self, word: &str) -> Rank {
        match self {
            Self::English(words) => {
                words.get(word).map_or(Rank::Unknown, |output| Rank::from_value(output.value()))
            }
            Self::Hunspell(words) if words.check(word) => Rank::Common,
            // Hunspell accepts any correct word in capitals, and so a name or a German noun.
            Self::Hunspell(words) if words.check(&word.to_uppercase()) => Rank::Uncommon,
            _ => Rank::Unknown,
        }
    }

    /// Whether `word` is a spelling that only American English has.
    pub(super) fn is_american(&self, word: &str) -> bool {
        self.has_flag(word, AMERICAN_FLAG)
    }

    /// Whether `word` is a spelling that only British English has.
    pub(super) fn is_british(&self, word: &str) -> bool {
        self.has_flag(word, BRITISH_FLAG)
    }

    fn has_flag(&self, word: &str, flag: u64) -> bool {
        matches!(self, Self::English(words) if words.get(word).is_some_and(|output| output.value() & flag != 0))
    }

    /// Returns words that are at most `max_edit_count` edits from `word`, with duplicates.
    pub(super) fn list_similar_words(&self, word: &str, max_edit_count: u8) -> Vec<String> {
        let mut matches = Vec::new();
        match self {
            Self::English(words) => {
                let mut search = FuzzySearch { words, prefix: Vec::new(), matches: &mut matches };
                search.visit_node(words.root(), Output::zero(), word.as_bytes(), max_edit_count);
            }
            Self::Hunspell(words) if max_edit_count == 1 => {
                words.suggester().with_ngram_suggestions(false).suggest(word, &mut matches);
                matches.iter_mut().for_each(|suggestion| *suggestion = suggestion.to_lowercase());
                matches.retain(|suggestion| suggestion.chars().all(char::is_alphabetic));
            }
            _ => {}
        }
        matches
    }
}

/// A depth-first search of the word list. The Levenshtein automaton of `fst` has no transpositions, and takes
/// longer to build than this search takes to run.
struct FuzzySearch<'a> {
    words: &'a Fst<&'static [u8]>,
    prefix: Vec<u8>,
    matches: &'a mut Vec<String>,
}

impl FuzzySearch<'_> {
    fn visit_node(&mut self, node: Node, output: Output, rest: &[u8], edit_budget: u8) {
        if rest.is_empty()
            && node.is_final()
            && Rank::from_value(output.cat(node.final_output()).value()) <= Rank::Uncommon
        {
            self.matches.extend(String::from_utf8(self.prefix.clone()));
        }
        if let Some(index) = rest.first().and_then(|&byte| node.find_input(byte)) {
            self.follow_transition(node, index, output, &rest[1..], edit_budget);
        }
        // A word with two errors nearly always has its first letter right.
        if edit_budget == 0 || edit_budget > 1 && self.prefix.is_empty() {
            return;
        }
        let remaining_budget = edit_budget - 1;
        if let [first, second, tail @ ..] = rest {
            self.visit_node(node, output, &[&[*second, *first], tail].concat(), remaining_budget);
        }
        if let Some(tail) = rest.get(1..) {
            self.visit_node(node, output, tail, remaining_budget);
        }
        for index in 0..node.len() {
            for tail in [Some(rest), rest.get(1..)].into_iter().flatten() {
                self.follow_transition(node, index, output, tail, remaining_budget);
            }
        }
    }

    fn follow_transition(&mut self, node: Node, index: usize, output: Output, rest: &[u8], edit_budget: u8) {
        let transition = node.transition(index);
        self.prefix.push(transition.inp);
        self.visit_node(self.words.node(transition.addr), output.cat(transition.out), rest, edit_budget);
        self.prefix.pop();
    }
}

/// Reads the `.dic` and the `.aff` file at `path`, in the encoding that the latter declares.
fn load_hunspell(book: &Book, path: &Spanned<String>) -> Result<Dictionary, Finding> {
    let stem = [".dic", ".aff"]
        .iter()
        .find_map(|extension| path.value.strip_suffix(extension))
        .unwrap_or(&path.value);
    let read_file = |extension: &str| {
        let file_path = format!("{stem}.{extension}");
        let bytes = book.directory.read_bytes(&file_path);
        bytes.map_err(|error| Finding::from_read_error(&file_path, &error, path.span, &book.sources))
    };
    let (words, affixes) = (read_file("dic")?, read_file("aff")?);
    let label = affixes.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"SET "));
    let encoding = label.and_then(Encoding::for_label).unwrap_or(UTF_8);
    match spellbook::Dictionary::new(&encoding.decode(&affixes).0, &encoding.decode(&words).0) {
        Ok(dictionary) => Ok(Dictionary::Hunspell(Box::new(dictionary))),
        Err(error) => Err(UNREADABLE_FILE
            .create_finding(path.span, format!("{stem} is not a valid Hunspell dictionary: {error}"))),
    }
}
