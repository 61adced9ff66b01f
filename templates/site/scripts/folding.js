// Text normalization for search and table filters: case folding and removal of diacritics.
/* exported normalizeText, tokenizeQuery, mapToOriginalOffset */

/** Replacements for letters with no Unicode decomposition, and for typographic punctuation. */
const CHARACTER_REPLACEMENTS = new Map(
  "ß:ss æ:ae œ:oe ø:o ł:l đ:d ð:d þ:th ı:i ς:σ ’:' ‘:' “:\" ”:\" −:- –:- ‐:- \u00ad:"
    .split(" ")
    .map((pair) => /** @type {[string, string]} */ (pair.split(":"))),
);

/** The combining accents of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic. */
const DIACRITIC_PATTERN = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
const NON_ASCII_PATTERN = /\P{ASCII}/gu;

/** @type {Map<string, string>} */
const normalizationCache = new Map();

/**
 * @param {string} character
 * @returns {string}
 */
function normalizeCharacter(character) {
  let normalized = normalizationCache.get(character);
  if (normalized === undefined) {
    const unaccented = character.normalize("NFKD").toLowerCase().replace(DIACRITIC_PATTERN, "").normalize("NFC");
    normalized = CHARACTER_REPLACEMENTS.get(unaccented) ?? unaccented;
    normalizationCache.set(character, normalized);
  }
  return normalized;
}

/**
 * @param {string} text
 * @returns {string}
 */
function normalizeText(text) {
  return text.replace(NON_ASCII_PATTERN, normalizeCharacter).toLowerCase();
}

/**
 * Splits `query` into normalized terms, without leading or trailing punctuation.
 * @param {string} query
 * @returns {string[]}
 */
function tokenizeQuery(query) {
  const tokens = normalizeText(query).split(/\s+/);
  return tokens.map((token) => token.replace(/^["'(]+|["'),.:;?!]+$/g, "")).filter(Boolean);
}

/**
 * Maps `offset` in `normalizeText(text)` to the corresponding offset in `text`.
 * @param {string} text
 * @param {number} offset
 * @returns {number}
 */
function mapToOriginalOffset(text, offset) {
  let offsetDelta = 0;
  for (const { 0: character, index } of text.matchAll(NON_ASCII_PATTERN)) {
    const normalizedLength = normalizeCharacter(character).length;
    if (index - offsetDelta + Math.min(normalizedLength, 1) > offset) break;
    offsetDelta += character.length - normalizedLength;
  }
  return offset + offsetDelta;
}
