// Prints words.txt from SCOWL's word lists, in UTF-8: `node generate.mjs /usr/share/dict/scowl > words.txt`.
// A line is a word in lower case, a space and a number: `Rank` in ../dictionary.rs, plus 8 for a spelling that is
// only American, or 16 for one that is only British.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

const [FREQUENT, COMMON, UNCOMMON, NAME, RARE] = [0, 1, 2, 3, 4];
const [AMERICAN, BRITISH] = [8, 16];
// A longer rare word is seldom one edit from a common word, so it is not reported even if it is unknown.
const MAX_RARE_LENGTH = 14;
const CONTRACTIONS = "he's here's it's let's she's that's there's what's who's".split(" ");

/** @type {Map<string, { rank: number, dialects: number }>} */
const entries = new Map();

/**
 * @param {string} word
 * @param {number} rank
 * @param {number} dialects
 */
function addWord(word, rank, dialects) {
  const entry = entries.getOrInsert(word, { rank, dialects: 0 });
  entry.rank = Math.min(entry.rank, rank);
  if (rank <= COMMON) entry.dialects |= dialects;
}

/** @param {string} path */
function readWords(path) {
  return readFileSync(path, "utf8").split(/\s+/).filter(Boolean);
}

const directory = process.argv[2];
for (const name of readdirSync(directory)) {
  const [, list, category, size] = name.match(/^(\w+)-(.+)\.(\d+)$/) ?? [];
  if (!/^(english|american|british(_z)?|(british_)?variant_[12])$/.test(list) || Number(size) > 80) continue;
  const dialects = { english: AMERICAN | BRITISH, american: AMERICAN, british: BRITISH }[list] ?? 0;
  for (const word of readWords(join(directory, name))) {
    const lowercase = word.toLowerCase();
    let rank = Number(size) <= 20 ? FREQUENT : Number(size) <= 50 ? COMMON : UNCOMMON;
    if (category === "abbreviations" || list.includes("variant")) rank = UNCOMMON;
    if (word !== lowercase && category !== "contractions" && word !== "I") rank = NAME;
    if (Number(size) === 80) rank = RARE;
    const isPossessive = word.endsWith("'s") && category !== "contractions";
    if (isPossessive || (rank === RARE && (category !== "words" || word.length > MAX_RARE_LENGTH))) continue;
    addWord(lowercase, rank, dialects);
    addWord(lowercase.normalize("NFD").replaceAll(/\p{M}/gu, ""), rank, dialects);
  }
}
for (const word of CONTRACTIONS) addWord(word, FREQUENT, 0);
for (const word of readWords(join(import.meta.dirname, "games.txt"))) addWord(word, UNCOMMON, 0);

const lines = [...entries].map(
  ([word, { rank, dialects }]) => `${word} ${rank + (dialects === (AMERICAN | BRITISH) ? 0 : dialects)}`,
);
console.log(lines.sort().join("\n"));
