// The search dialog. The index is loaded on first use, as a script, because `fetch` cannot read a `file:` URL.

{
  const RESULTS_PER_PAGE = 20;
  const SNIPPET_LENGTH = 170;
  /** The maximum number of characters before the match in a snippet. */
  const SNIPPET_CONTEXT_LENGTH = 50;

  const input = createElement("input", { type: "search", placeholder: words.search, "aria-label": words.search });
  const closeButton = createElement("button", { class: "tool close", type: "button", "aria-label": words.close });
  const form = createElement("form", { role: "search" }, input, closeButton);
  const statusOutput = createElement("output", {});
  const resultList = createElement("ol", {});
  const dialog = createElement("dialog", { class: "search", "aria-label": words.search });
  dialog.append(form, statusOutput, resultList);
  Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "go" });

  /** @type {IndexedSection[] | undefined} */
  let sections;
  /** @type {HTMLScriptElement | undefined} */
  let indexScript;

  /**
   * Splits `text` into plain strings and `<mark>` elements for the matches of `terms`.
   * @param {string} text
   * @param {string[]} terms
   * @returns {(string | HTMLElement)[]}
   */
  const highlightTerms = (text, terms) => {
    const normalizedText = normalizeText(text);
    const ranges = terms.flatMap((term) =>
      findMatches(normalizedText, term, 8).map(({ offset }) => [offset, offset + term.length]),
    );
    const nodes = [];
    let previousEnd = 0;
    for (const range of ranges.sort(([a], [b]) => a - b)) {
      const [start, end] = range.map((offset) => mapToOriginalOffset(text, offset));
      if (start < previousEnd) continue;
      nodes.push(text.slice(previousEnd, start), createElement("mark", {}, text.slice(start, end)));
      previousEnd = end;
    }
    return [...nodes, text.slice(previousEnd)];
  };

  /**
   * Returns the text around the best match of a term that is not in the title, or else the start of the text.
   * @param {IndexedSection} section
   * @param {string[]} terms
   * @returns {string}
   */
  const extractSnippet = ({ text, normalizedText, normalizedTitle }, terms) => {
    const [bestMatch] = [terms.join(" "), ...terms]
      .filter((term) => !findMatches(normalizedTitle, term, 1).length)
      .flatMap((term) => findMatches(normalizedText, term, 50))
      .sort((a, b) => b.quality - a.quality);
    const matchOffset = mapToOriginalOffset(text, bestMatch?.offset ?? 0);
    const contextStart = Math.max(0, matchOffset - SNIPPET_CONTEXT_LENGTH);
    const start = contextStart && contextStart + text.slice(contextStart, matchOffset).indexOf(" ") + 1;
    const end = start + SNIPPET_LENGTH;
    const snippet = end < text.length ? `${text.slice(start, end).replace(/ \S{0,20}$/, "")} …` : text.slice(start);
    return start ? `… ${snippet}` : snippet;
  };

  /**
   * Appends the first `RESULTS_PER_PAGE` of `results`, and a button for the next page if there are more.
   * @param {IndexedSection[]} results
   * @param {string[]} terms
   */
  const appendResults = (results, terms) => {
    for (const section of results.slice(0, RESULTS_PER_PAGE)) {
      const link = createElement(
        "a",
        { href: new URL(section.url, siteRoot).href },
        createElement("b", {}, ...highlightTerms(section.title, terms)),
        " ",
        createElement("small", {}, section.breadcrumb),
        createElement("p", {}, ...highlightTerms(extractSnippet(section, terms), terms)),
      );
      resultList.append(createElement("li", {}, link));
    }
    if (results.length <= RESULTS_PER_PAGE) return;
    const loadMoreItem = createElement("li", {}, createElement("button", {}, `${words.more} …`));
    resultList.append(loadMoreItem);
    loadMoreItem.addEventListener("click", () => {
      appendResults(results.slice(RESULTS_PER_PAGE), terms);
      loadMoreItem.nextElementSibling?.querySelector("a")?.focus();
      loadMoreItem.remove();
    });
  };

  const updateResults = () => {
    if (!sections) return;
    const terms = tokenizeQuery(input.value);
    const results = terms.length ? rankSections(sections, input.value) : [];
    statusOutput.value = results.length ? `${words.results}: ${results.length}` : terms.length ? words.no_results : "";
    resultList.replaceChildren();
    appendResults(results, terms);
    resultList.scrollTop = 0;
  };

  /** @param {IndexedPage[]} pages */
  window.rulesmithIndex = (pages) => {
    sections = loadSearchIndex(pages);
    updateResults();
  };

  const openSearchDialog = () => {
    if (!indexScript) {
      statusOutput.value = "…";
      indexScript = createElement("script", { src: new URL("rulesmith/search.js", siteRoot).href });
      indexScript.addEventListener("error", () => {
        statusOutput.value = words.unavailable;
        indexScript = undefined;
      });
      document.head.append(indexScript);
    }
    document.body.append(dialog);
    dialog.showModal();
    input.select();
  };

  onPage(() => {
    dialog.close();
    sections = indexScript = undefined;
  });
  input.addEventListener("input", updateResults);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    resultList.querySelector("a")?.click();
  });

  document.addEventListener("click", (event) => {
    if (findClosestTarget(event, ".find")) openSearchDialog();
    else if (event.target === dialog || findClosestTarget(event, ".search :is(a, .close)")) dialog.close();
  });

  document.addEventListener("keydown", (event) => {
    if (dialog.open || !document.querySelector(".find")) return;
    const isSlashShortcut = event.key === "/" && !findClosestTarget(event, "input, textarea");
    if (isSlashShortcut || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      openSearchDialog();
    }
  });

  dialog.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    // In a search input, the default action of Escape only clears the value.
    if (event.key === "Escape") dialog.close();
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const focusTargets = [input, .../** @type {NodeListOf<HTMLElement>} */ (resultList.querySelectorAll("a, button"))];
    focusTargets[focusTargets.findIndex((element) => element === document.activeElement) + direction]?.focus();
  });
}
