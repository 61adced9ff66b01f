// Matches and ranks sections. The search index is the book's plain text: a linear scan needs no language-specific
// tokenizer or stemmer, and takes a few milliseconds per megabyte.
/* exported loadSearchIndex, rankSections, findMatches */

/**
 * One page of the search index. The title of its first section is the page title.
 * @typedef {[url: string, breadcrumb: string, sections: [anchor: string, title: string, text: string][]]} IndexedPage
 */

/**
 * @typedef {object} IndexedSection
 * @property {string} url
 * @property {string} breadcrumb The titles of the section's ancestors.
 * @property {string} title
 * @property {string} text
 * @property {string} normalizedTitle
 * @property {string} normalizedText
 * @property {string} normalizedBreadcrumb
 * @property {boolean} isFirstOnPage
 */

const ALPHANUMERIC_PATTERN = /[\p{L}\p{N}]/u;
/** Scripts that have no spaces between words, or that attach particles to words. A match may start at any offset. */
const UNSEGMENTED_SCRIPT_PATTERN =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Arab}\p{sc=Hebr}ー]/u;

/**
 * Flattens `pages` into sections and normalizes their text.
 * @param {IndexedPage[]} pages
 * @returns {IndexedSection[]}
 */
function loadSearchIndex(pages) {
  return pages.flatMap(([pageUrl, pageBreadcrumb, sections]) => {
    const sectionBreadcrumb = [pageBreadcrumb, sections[0][1]].filter(Boolean).join(" › ");
    const normalizedBreadcrumb = normalizeText(sectionBreadcrumb);
    return sections.map(([anchor, title, text], index) => ({
      url: anchor ? `${pageUrl}#${anchor}` : pageUrl,
      breadcrumb: index ? sectionBreadcrumb : pageBreadcrumb,
      title,
      text,
      normalizedTitle: normalizeText(title),
      normalizedText: normalizeText(text),
      normalizedBreadcrumb,
      isFirstOnPage: index === 0,
    }));
  });
}

/**
 * @param {string | undefined} character
 * @returns {boolean}
 */
function isWordCharacter(character) {
  if (character === undefined || character === " ") return false;
  return (
    (character >= "a" && character <= "z") ||
    (ALPHANUMERIC_PATTERN.test(character) && !UNSEGMENTED_SCRIPT_PATTERN.test(character))
  );
}

/**
 * Returns the first `limit` matches of `term`. `quality` is 3 for a whole word, 2 for a prefix and 1 for a match
 * that starts inside a word, which requires a `term` of more than 3 characters.
 * @param {string} normalizedText
 * @param {string} term
 * @param {number} limit
 * @returns {{offset: number, quality: number}[]}
 */
function findMatches(normalizedText, term, limit) {
  const matches = [];
  const [needsStartBoundary, needsEndBoundary] = [isWordCharacter(term[0]), isWordCharacter(term.at(-1))];
  let offset = normalizedText.indexOf(term);
  while (offset >= 0 && matches.length < limit) {
    const end = offset + term.length;
    if (!needsStartBoundary || !isWordCharacter(normalizedText[offset - 1])) {
      matches.push({ offset, quality: needsEndBoundary && isWordCharacter(normalizedText[end]) ? 2 : 3 });
    } else if (term.length > 3) {
      matches.push({ offset, quality: 1 });
    }
    offset = normalizedText.indexOf(term, end);
  }
  return matches;
}

/**
 * Returns the relevance of `section` to `term`, or 0 if neither its title nor its text matches.
 * @param {IndexedSection} section
 * @param {string} term
 * @returns {number}
 */
function scoreTerm(section, term) {
  const titleQuality = Math.max(0, ...findMatches(section.normalizedTitle, term, 3).map(({ quality }) => quality));
  const textMatches = findMatches(section.normalizedText, term, term.length > 1 ? 12 : 1);
  const weight = textMatches.reduce((sum, { quality }) => sum + [0, 0.1, 0.3, 1][quality], 0);
  return [0, 8, 25, 40][titleQuality] + (10 * weight) / (weight + 1 + section.text.length / 1500);
}

/**
 * Returns the sections that match every term of `query`, in descending order of score.
 * @param {IndexedSection[]} sections
 * @param {string} query
 * @returns {IndexedSection[]}
 */
function rankSections(sections, query) {
  const terms = tokenizeQuery(query);
  const phrase = terms.join(" ");
  // An uppercase query is treated as an abbreviation: for "ST", the word "ST" ranks above "Stealth".
  const abbreviationPattern =
    /^\p{Lu}{2,5}$/u.test(query.trim()) && new RegExp(`(?<!\\p{L})${query.trim()}(?!\\p{L})`, "u");
  const results = [];
  for (const section of sections) {
    let score = 0;
    let matchesAllTerms = true;
    for (const term of terms) {
      const termScore = scoreTerm(section, term);
      // In a query of several terms, such as "wizard spellcasting", a term may match the breadcrumb instead.
      matchesAllTerms =
        termScore > 0 || (terms.length > 1 && findMatches(section.normalizedBreadcrumb, term, 1).length > 0);
      if (!matchesAllTerms) break;
      score += termScore || 8;
    }
    if (!matchesAllTerms) continue;
    const { normalizedTitle, normalizedText } = section;
    if (!terms.some((term) => normalizedTitle.includes(term) || normalizedText.includes(term))) continue;
    if (normalizedTitle === phrase) score += 100 + 10 * Number(section.isFirstOnPage);
    else if (normalizedTitle.startsWith(phrase)) score += 10 + (15 * phrase.length) / normalizedTitle.length;
    if (terms.length > 1 && normalizedText.includes(phrase)) score += 15;
    if (abbreviationPattern) {
      if (abbreviationPattern.test(section.title)) score += 80;
      else if (section.text.includes(query.trim()) && abbreviationPattern.test(section.text)) score += 60;
    }
    results.push({ section, score: score + Number(section.isFirstOnPage) });
  }
  return results.sort((a, b) => b.score - a.score).map(({ section }) => section);
}
