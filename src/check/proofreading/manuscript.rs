//! The author's text as a sequence of words, with the book's vocabulary.

use std::ops::Range;

use ecow::EcoString;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::dictionary::{Dictionary, Rank};
use super::edits::SimilarWordIndex;
use super::tokens::{Case, normalize_word, visit_words};
use crate::book::strip_markdown_extension;
use crate::check::defect::Defect;
use crate::check::printed_text::{OBJECT, PrintedText, visit_texts};
use crate::finding::{Code, Finding};
use crate::resolve::Book;

/// An index into [`Manuscript::words`].
pub(super) type WordId = usize;

/// A distinct word.
pub(super) struct Word {
    /// In lower case.
    pub(super) text: EcoString,
    pub(super) count: u32,
    pub(super) lowercase_count: u32,
    pub(super) rank: Rank,
    /// Whether `spelling.words` lists it, so that it is never reported.
    pub(super) is_listed: bool,
    /// Whether it is part of the name of an entry or a term.
    pub(super) is_in_name: bool,
}

/// What separates a token from the previous one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    Space,
    Hyphen,
    /// The token starts a text, a line or a sentence, or follows a colon, a bracket or a quotation mark.
    SentenceStart,
    /// Other punctuation, or a number.
    Other,
}

/// One occurrence of a word.
pub(super) struct Token {
    pub(super) word_id: WordId,
    pub(super) text_index: usize,
    pub(super) range: Range<usize>,
    pub(super) case: Case,
    pub(super) gap: Gap,
}

/// The text that the author typed in chapters and data. Text that a template or a formula generates is excluded, so
/// each occurrence counts once however often it is printed.
pub(super) struct Manuscript<'a> {
    pub(super) book: &'a Book,
    pub(super) texts: Vec<PrintedText<'a>>,
    /// The number of leading `texts` that come from chapters. The rest come from data.
    pub(super) chapter_text_count: usize,
    pub(super) tokens: Vec<Token>,
    pub(super) words: Vec<Word>,
    pub(super) dictionary: Dictionary,
    pub(super) similar_words: SimilarWordIndex,
    /// Whether the rules of English apply.
    pub(super) is_english: bool,
    word_ids: FxHashMap<EcoString, WordId>,
    /// How often two words are adjacent: with a space between them, and with a hyphen.
    pair_counts: FxHashMap<(u32, u32), [u32; 2]>,
}

impl<'a> Manuscript<'a> {
    pub(super) fn new(book: &'a Book, findings: &mut Vec<Finding>) -> Self {
        let (texts, chapter_text_count) = collect_texts(book);
        let mut manuscript = Self {
            book,
            texts,
            chapter_text_count,
            tokens: Vec::new(),
            words: Vec::new(),
            dictionary: Dictionary::load(book, findings),
            similar_words: SimilarWordIndex::default(),
            is_english: book.settings.language_id().language.as_str() == "en",
            word_ids: FxHashMap::default(),
            pair_counts: FxHashMap::default(),
        };
        manuscript.read_tokens();
        manuscript.rank_words();
        let recurring_words =
            manuscript.words.iter().enumerate().filter(|(_, word)| word.count > 1 || word.is_in_name);
        manuscript.similar_words =
            SimilarWordIndex::new(recurring_words.map(|(id, word)| (id, word.text.as_str())));
        manuscript
    }

    fn read_tokens(&mut self) {
        let (texts, mut normalized) = (std::mem::take(&mut self.texts), String::new());
        for (text_index, PrintedText { text, .. }) in texts.iter().enumerate() {
            let mut previous: Option<(WordId, usize)> = None;
            visit_words(text, |range| {
                normalize_word(&text[range.clone()], &mut normalized);
                let (word_id, case) = (self.intern_word(&normalized), Case::detect(&text[range.clone()]));
                self.words[word_id].count += 1;
                self.words[word_id].lowercase_count += u32::from(case == Case::Lower);
                let gap =
                    previous.map_or(Gap::SentenceStart, |(_, end)| classify_gap(&text[end..range.start]));
                if let (Some((previous_id, _)), Gap::Space | Gap::Hyphen) = (previous, gap) {
                    let counts = self.pair_counts.entry((previous_id as u32, word_id as u32)).or_default();
                    counts[usize::from(gap == Gap::Hyphen)] += 1;
                }
                previous = Some((word_id, range.end));
                self.tokens.push(Token { word_id, text_index, range, case, gap });
            });
        }
        self.texts = texts;
    }

    fn intern_word(&mut self, normalized: &str) -> WordId {
        self.find_word_id(normalized).unwrap_or_else(|| {
            let text = EcoString::from(normalized);
            self.word_ids.insert(text.clone(), self.words.len());
            self.words.push(Word {
                text,
                count: 0,
                lowercase_count: 0,
                rank: Rank::Unknown,
                is_listed: false,
                is_in_name: false,
            });
            self.words.len() - 1
        })
    }

    fn rank_words(&mut self) {
        let (book, mut normalized) = (self.book, String::new());
        let listed = book.settings.spelling.words.iter().map(|word| (word.as_str(), true));
        let names = book.topics.iter().map(|topic| (topic.name.as_str(), false));
        for (text, is_listed) in listed.chain(names) {
            visit_words(text, |range| {
                normalize_word(&text[range], &mut normalized);
                let word_id = self.intern_word(&normalized);
                self.words[word_id].is_listed |= is_listed;
                self.words[word_id].is_in_name = true;
            });
        }
        self.words.par_iter_mut().for_each(|word| word.rank = self.dictionary.get_rank(&word.text));
        // A book too short for language detection counts as English, whatever its language.
        let known_count: u32 =
            self.words.iter().filter(|word| word.rank <= Rank::Uncommon).map(|word| word.count).sum();
        if matches!(self.dictionary, Dictionary::English(_))
            && book.settings.language.is_none()
            && known_count as usize * 5 < self.tokens.len() * 3
        {
            (self.dictionary, self.is_english) = (Dictionary::Missing, false);
            self.words.iter_mut().for_each(|word| word.rank = Rank::Unknown);
        }
    }

    pub(super) fn has_dictionary(&self) -> bool {
        !matches!(self.dictionary, Dictionary::Missing)
    }

    pub(super) fn find_word_id(&self, normalized: &str) -> Option<WordId> {
        self.word_ids.get(normalized).copied()
    }

    /// How often the book uses the lower-case `word`.
    pub(super) fn count_word(&self, word: &str) -> u32 {
        self.find_word_id(word).map_or(0, |word_id| self.words[word_id].count)
    }

    /// How often `second` follows `first` after `gap`, which is a space or a hyphen.
    pub(super) fn count_pair(&self, first: WordId, gap: Gap, second: WordId) -> u32 {
        self.pair_counts
            .get(&(first as u32, second as u32))
            .map_or(0, |counts| counts[usize::from(gap == Gap::Hyphen)])
    }

    pub(super) fn get_word(&self, token: &Token) -> &Word {
        &self.words[token.word_id]
    }

    /// The text from the start of `first` to the end of `last`, which must be in the same text.
    pub(super) fn get_typed_text(&self, first: &Token, last: &Token) -> &str {
        &self.texts[first.text_index].text[first.range.start..last.range.end]
    }

    /// The text before and after `token`.
    pub(super) fn split_around(&self, token: &Token) -> (&str, &str) {
        let text = &self.texts[token.text_index].text;
        (&text[..token.range.start], &text[token.range.end..])
    }

    /// The token before the one at `index`, if only a space separates them.
    pub(super) fn get_previous_token(&self, index: usize) -> Option<&Token> {
        (self.tokens[index].gap == Gap::Space).then(|| &self.tokens[index - 1])
    }

    /// The token after the one at `index`, if only a space separates them.
    pub(super) fn get_next_token(&self, index: usize) -> Option<&Token> {
        self.tokens.get(index + 1).filter(|next| next.gap == Gap::Space)
    }

    /// Whether the token at `index` is among several obscure words, as in a list of names or a foreign quotation.
    pub(super) fn is_among_unknown_words(&self, index: usize) -> bool {
        let min_count = if self.tokens[index].case == Case::Lower { 4 } else { 3 };
        self.has_dictionary() && self.count_obscure_neighbors(index) >= min_count
    }

    /// Counts the rare words and names near the token at `index`.
    pub(super) fn count_obscure_neighbors(&self, index: usize) -> usize {
        const RADIUS: usize = 6;
        /// The length of a text that may be one item of a list of names.
        const MAX_NAME_BYTES: usize = 20;
        let center = &self.tokens[index];
        let is_name = |token: &Token| self.texts[token.text_index].text.len() <= MAX_NAME_BYTES;
        let is_obscure = |token: &&Token| {
            let word = self.get_word(token);
            token.word_id != center.word_id
                && (token.text_index == center.text_index || is_name(center) && is_name(token))
                && word.rank >= Rank::Name
                && word.count <= 3
        };
        let window = &self.tokens[index.saturating_sub(RADIUS)..self.tokens.len().min(index + RADIUS + 1)];
        window.iter().filter(is_obscure).count()
    }

    /// Reports the defect that `check_token` returns for each token's index.
    pub(super) fn check_tokens(
        &self,
        code: &'static Code,
        check_token: impl Fn(usize) -> Option<Defect> + Sync,
    ) -> Vec<Finding> {
        let report = |index: usize| {
            let defect = check_token(index)?;
            self.texts[self.tokens[index].text_index].create_finding(code, defect)
        };
        (0..self.tokens.len()).into_par_iter().with_min_len(4096).filter_map(report).collect()
    }

    /// Reports the defects that `check_text` appends for each text's index.
    pub(super) fn check_texts(
        &self,
        code: &'static Code,
        check_text: impl Fn(usize, &mut Vec<Defect>) + Sync,
    ) -> Vec<Finding> {
        let report = |index: usize| {
            let mut defects = Vec::new();
            check_text(index, &mut defects);
            defects.into_iter().filter_map(move |defect| self.texts[index].create_finding(code, defect))
        };
        (0..self.texts.len()).into_par_iter().with_min_len(512).flat_map_iter(report).collect()
    }
}

fn classify_gap(gap: &str) -> Gap {
    match gap {
        " " | "\u{a0}" | "  " => Gap::Space,
        "-" | "‐" | "‑" => Gap::Hyphen,
        _ if gap.contains(['.', '!', '?', ':', '\n', '(', '"', '“', '…', '•']) => Gap::SentenceStart,
        _ => Gap::Other,
    }
}

/// Returns the texts of the chapters and then of the data, and the number of the former.
fn collect_texts(book: &Book) -> (Vec<PrintedText<'_>>, usize) {
    let files = book.sources.list_files().into_iter();
    let chapter_files = files.filter(|file| {
        strip_markdown_extension(&file.path).is_some() && !file.path.starts_with("templates/")
    });
    let chapter_file_ids: FxHashSet<_> = chapter_files.map(|file| file.id).collect();
    let (mut texts, mut seen_spans) = (Vec::new(), FxHashSet::default());
    for blocks in book.chapters.iter().flat_map(|chapter| chapter.block_lists()) {
        visit_texts(blocks, &mut |inlines, context| {
            let text = PrintedText::new(inlines, context, &book.sources, |span| {
                chapter_file_ids.contains(&span.file)
            });
            // An embedded chapter or section occurs more than once.
            if text.text.contains(|c| !OBJECT.contains(c)) && seen_spans.insert(text.span) {
                texts.push(text);
            }
        });
    }
    let chapter_text_count = texts.len();
    for blocks in &book.data_prose {
        visit_texts(blocks, &mut |inlines, context| {
            texts.push(PrintedText::new(inlines, context, &book.sources, |_| true))
        });
    }
    (texts, chapter_text_count)
}
