//! The rules of English grammar that two or three adjacent words decide.

use super::dictionary::Rank;
use super::edits::is_vowel;
use super::manuscript::{Gap, Manuscript, Token};
use super::tokens::Case;
use crate::check::defect::Defect;
use crate::finding::{Code, Finding, Severity};

/// Adjacent words that cannot be right together.
pub(in crate::check) static GRAMMAR: Code = Code {
    name: "grammar",
    severity: Severity::Note,
    explanation: "Adjacent English words cannot be right together: `a orc`, `an sword`, `the your turn`, `it's own`, \
        `more then`, `you gains`, `must rolls`. They often remain from an edit of the sentence.\n\n\
        Only rules that are nearly always right are applied, so most grammatical errors are not found.",
};

/// The words after which a clause starts.
const CONJUNCTIONS: [&str; 10] =
    ["if", "when", "whenever", "unless", "while", "until", "because", "once", "then", "where"];
const PREPOSITIONS: [&str; 11] =
    ["of", "on", "in", "to", "with", "from", "for", "by", "at", "into", "during"];
/// Prefixes whose first vowel is pronounced as a consonant, and prefixes with a silent `h`.
const CONSONANT_SOUNDS: [&str; 14] =
    ["eu", "ewe", "one", "once", "uni", "usa", "use", "usu", "uti", "ura", "uri", "ubi", "uku", "unan"];
const VOWEL_SOUNDS: [&str; 6] = ["hour", "honest", "honor", "honour", "heir", "unim"];

pub(super) fn check_grammar(manuscript: &Manuscript) -> Vec<Finding> {
    if !manuscript.is_english {
        return Vec::new();
    }
    manuscript.check_tokens(&GRAMMAR, |index| {
        let (first, second) = (&manuscript.tokens[index], manuscript.get_next_token(index)?);
        // A capital in the middle of a sentence is a name or a variable: `plan A or B`.
        let is_ordinary =
            first.case == Case::Lower || first.case == Case::Capitalized && first.gap == Gap::SentenceStart;
        if !is_ordinary || first.gap == Gap::Hyphen {
            return None;
        }
        let suggestion =
            correct_article(manuscript, first, second).or_else(|| correct_pair(manuscript, index))?;
        let typed = manuscript.get_typed_text(first, second);
        let defect =
            Defect::new(first.range.start..second.range.end, format!("`{typed}` is not grammatical"));
        let defect = match suggestion.as_str() {
            "" => defect.with_help("delete one of the words, or add the missing one"),
            _ => defect.with_suggestion(&first.case.apply_to(&suggestion)),
        };
        (!manuscript.is_among_unknown_words(index)).then_some(defect)
    })
}

fn correct_article(manuscript: &Manuscript, article: &Token, noun: &Token) -> Option<String> {
    let is_an = match manuscript.get_word(article).text.as_str() {
        "a" => false,
        "an" => true,
        _ => return None,
    };
    let word = manuscript.get_word(noun);
    let text = word.text.as_str();
    // Acronyms and letters are spelled out, `a` may be a variable, and `h` differs between dialects.
    let is_uncertain = !matches!(noun.case, Case::Lower | Case::Capitalized)
        || text.len() < 3
        || !text.is_ascii()
        || !text.contains(is_vowel)
        || word.rank > Rank::Common && text.starts_with(['u', 'x', 'h', 'y'])
        || ["and", "are", "equals"].contains(&text)
        || ["herb", "histor", "homage", "unid", "unin", "oner"].iter().any(|prefix| text.starts_with(prefix));
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let needs_an = has_prefix(&VOWEL_SOUNDS)
        || text.starts_with(['a', 'e', 'i', 'o', 'u']) && !has_prefix(&CONSONANT_SOUNDS);
    (!is_uncertain && is_an != needs_an)
        .then(|| format!("{} {}", if needs_an { "an" } else { "a" }, manuscript.get_typed_text(noun, noun)))
}

/// Returns the correction of the tokens at `index` and after it, which is empty if there are several.
fn correct_pair(manuscript: &Manuscript, index: usize) -> Option<String> {
    let get_text = |token: &Token| manuscript.words[token.word_id].text.as_str();
    let (first_token, second_token) = (&manuscript.tokens[index], &manuscript.tokens[index + 1]);
    let (first, second) = (get_text(first_token), get_text(second_token));
    let get_previous = || manuscript.get_previous_token(index).map_or("", get_text);
    let get_third = || manuscript.get_next_token(index + 1).map_or("", get_text);
    let starts_clause = || first_token.case == Case::Capitalized || CONJUNCTIONS.contains(&get_previous());
    let starts_compound =
        || manuscript.split_around(second_token).1.starts_with(['-', '‑', '/', '(', '\'', '’']);
    if second_token.case != Case::Lower || starts_compound() {
        return None;
    }
    Some(match (first, second) {
        (
            "the" | "an" | "their" | "my" | "our",
            "the" | "a" | "an" | "your" | "their" | "its" | "of" | "and" | "is" | "are" | "with" | "from"
            | "you" | "they",
        )
        | ("a", "the" | "an" | "your" | "their" | "its")
        | ("your" | "its", "their" | "its" | "your" | "of")
        | ("of" | "with" | "from" | "into", "of" | "with" | "into")
            if first != second && (first != "with" || second != "of") && first != "of" =>
        {
            String::new()
        }
        ("its", "a" | "an" | "the" | "not" | "been") => format!("it's {second}"),
        ("your", "a" | "an" | "the" | "not") => format!("you're {second}"),
        ("your", "are" | "have" | "must" | "may" | "cannot" | "can't" | "don't") => format!("you {second}"),
        ("their", "was" | "were") => format!("there {second}"),
        ("its", "important" | "possible" | "up" | "easy" | "hard" | "okay" | "fine")
            if get_third() == "to" =>
        {
            format!("it's {second}")
        }
        ("let's", "you" | "them" | "the" | "a" | "your") => format!("lets {second}"),
        ("can" | "may" | "must" | "will" | "not", "loose")
            if !["a", "an", "arrows"].contains(&get_third()) =>
        {
            format!("{first} lose")
        }
        (_, "then")
            if ["more", "less"].contains(&get_previous())
                && ["ant", "ent", "ful", "ous", "ive", "ly", "ble", "cult"]
                    .iter()
                    .any(|ending| first.ends_with(ending)) =>
        {
            format!("{first} than")
        }
        ("it's", "own") => "its own".into(),
        ("you're" | "you", "own") if PREPOSITIONS.contains(&get_previous()) || first == "you're" => {
            "your own".into()
        }
        ("there" | "they're", "own") => "their own".into(),
        (_, "it's")
            if PREPOSITIONS.contains(&first) && !["a", "an", "the", "not", ""].contains(&get_third()) =>
        {
            format!("{first} its")
        }
        (
            "more" | "less" | "fewer" | "rather" | "greater" | "higher" | "lower" | "larger" | "smaller"
            | "other",
            "then",
        ) if first == "rather"
            || ["", "one", "once", "two", "three", "half", "or", "its", "your", "their", "a"]
                .contains(&get_third())
                && first != "other"
                && get_previous() != "or"
                && manuscript.split_around(second_token).1.starts_with(' ') =>
        {
            format!("{first} than")
        }
        ("it's" | "you're" | "they're" | "there", _)
            if !["is", "are", "was", "from"].contains(&get_previous()) =>
        {
            correct_possessive(manuscript, first_token, second_token)?
        }
        ("could" | "should" | "would" | "must", "of") if get_third() != "course" => format!("{first} have"),
        ("you" | "they" | "we", "is" | "has" | "does" | "was" | "doesn't" | "isn't") if starts_clause() => {
            let verb = match second {
                "is" => "are",
                "has" => "have",
                "does" => "do",
                "was" => "were",
                "isn't" => "aren't",
                _ => "don't",
            };
            format!("{first} {verb}")
        }
        ("you" | "they" | "we", _) if first != "you" || starts_clause() => {
            format!("{first} {}", find_base_verb(manuscript, index)?)
        }
        ("can" | "must" | "may" | "cannot" | "can't" | "should" | "doesn't" | "don't", _)
            if !starts_clause() && !get_previous().is_empty() =>
        {
            format!("{first} {}", find_base_verb(manuscript, index)?)
        }
        ("it" | "he" | "she", "have" | "are" | "don't") if starts_clause() => String::new(),
        _ => return None,
    })
}

/// Returns `its range` for `it's range`, if the book often has the former and `second` is likely to be a noun.
fn correct_possessive(manuscript: &Manuscript, first: &Token, second: &Token) -> Option<String> {
    const PREDICATES: [&str; 22] = [
        "full", "free", "last", "first", "next", "best", "only", "true", "normal", "new", "back", "time",
        "safe", "right", "very", "more", "hit", "cast", "set", "cut", "hurt", "shot",
    ];
    let possessive = match manuscript.get_word(first).text.as_str() {
        "it's" => "its",
        "you're" => "your",
        _ => "their",
    };
    let noun = manuscript.get_word(second).text.as_str();
    let is_noun = !PREDICATES.contains(&noun)
        && !["ing", "ed", "ly", "al", "ble", "ve"].iter().any(|ending| noun.ends_with(ending));
    let count = manuscript.count_pair(manuscript.find_word_id(possessive)?, Gap::Space, second.word_id);
    (is_noun && count >= 2 * manuscript.count_pair(first.word_id, Gap::Space, second.word_id))
        .then(|| format!("{possessive} {noun}"))
}

/// If the token after `index` is a verb with `-s`, returns its base form, which the book must use in that position.
fn find_base_verb<'a>(manuscript: &'a Manuscript, index: usize) -> Option<&'a str> {
    let (first, verb) = (&manuscript.tokens[index], manuscript.get_word(&manuscript.tokens[index + 1]));
    let stem = verb.text.strip_suffix('s').filter(|stem| !stem.ends_with('s') && stem.len() > 2)?;
    let is_usual = |base: &&str| {
        manuscript
            .find_word_id(base)
            .is_some_and(|id| manuscript.count_pair(first.word_id, Gap::Space, id) > 0)
    };
    let is_verb = |base: &&str| {
        let last_letter = &base[base.floor_char_boundary(base.len() - 1)..];
        let participles = [format!("{}ing", base.trim_end_matches('e')), format!("{base}{last_letter}ing")];
        participles.iter().any(|participle| manuscript.dictionary.get_rank(participle) == Rank::Frequent)
    };
    // `sometimes` and `besides` are adverbs.
    [Some(stem), stem.strip_suffix('e')]
        .into_iter()
        .flatten()
        .find(|base| is_verb(base) && (is_usual(base) || verb.rank == Rank::Frequent))
}
