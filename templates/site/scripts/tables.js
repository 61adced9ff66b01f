// Sorts and filters generated tables, and makes overflowing tables scrollable by keyboard.
/* exported ensureToolbar */

/**
 * Returns the toolbar of a table's `container`, and creates it if it is missing.
 * @param {Element} container
 * @returns {Element}
 */
function ensureToolbar(container) {
  if (!container.firstElementChild?.matches(".tools")) container.prepend(createElement("div", { class: "tools" }));
  return /** @type {Element} */ (container.firstElementChild);
}

{
  /** A table with fewer body rows than this has no filter input. */
  const MIN_FILTERABLE_ROWS = 8;

  /** @typedef {{headingRows: HTMLTableRowElement[], rows: HTMLTableRowElement[]}} RowGroup */

  /**
   * Parses the number at the start of `text`, such as −1, 1,500 or 1/4, with the separators of the page's locale.
   * @param {string} text
   * @returns {number} `NaN` if `text` does not start with a number.
   */
  const parseLeadingNumber = (text) => {
    const usesDecimalComma = (0.5).toLocaleString(document.documentElement.lang).includes(",");
    const thousandsSeparator = usesDecimalComma ? /(?<=\d)[.\s](?=\d{3}(?!\d))/g : /(?<=\d)[,\s](?=\d{3}(?!\d))/g;
    const match = /^\p{Sc}?([-+−–]?)(\d+(?:[.,]\d+)?)(?:\/(\d+))?/u.exec(text.replace(thousandsSeparator, ""));
    if (!match) return NaN;
    const [, sign, digits, divisor = "1"] = match;
    return ((sign && sign !== "+" ? -1 : 1) * Number(digits.replace(",", "."))) / Number(divisor);
  };

  /**
   * Splits the body rows of `table` at each group heading. The first group has no heading.
   * @param {HTMLTableElement} table
   * @returns {RowGroup[]}
   */
  const groupRows = (table) => {
    /** @type {RowGroup[]} */
    const groups = [{ headingRows: [], rows: [] }];
    for (const row of table.tBodies[0].rows) {
      if (row.matches(".group")) groups.push({ headingRows: [row], rows: [] });
      else groups[groups.length - 1].rows.push(row);
    }
    return groups;
  };

  /**
   * @param {HTMLTableElement} table
   * @param {HTMLTableCellElement} header
   */
  const sortByColumn = (table, header) => {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
    const groups = groupRows(table);
    table.tBodies[0].replaceChildren();
    for (const { headingRows, rows } of groups) {
      const sortKeys = rows.map((row) => {
        const text = row.cells[header.cellIndex]?.textContent.trim() ?? "";
        return { row, text, number: parseLeadingNumber(text), blankRank: Number(/^[-–—]?$/.test(text)) };
      });
      sortKeys.sort((a, b) => {
        const typeOrder = Number(isNaN(a.number)) - Number(isNaN(b.number));
        return (
          a.blankRank - b.blankRank ||
          direction * (typeOrder || a.number - b.number || collator.compare(a.text, b.text))
        );
      });
      table.tBodies[0].append(...headingRows);
      for (const { row } of sortKeys) table.tBodies[0].append(row);
    }
  };

  /**
   * @param {Element} container
   * @param {HTMLTableElement} table
   */
  const addFilter = (container, table) => {
    const input = createElement("input", { type: "search", placeholder: words.filter, "aria-label": words.filter });
    const countOutput = createElement("output", {});
    ensureToolbar(container).append(input, countOutput);
    input.addEventListener("input", () => {
      const terms = tokenizeQuery(input.value);
      let [visibleRowCount, totalRowCount] = [0, 0];
      for (const { headingRows, rows } of groupRows(table)) {
        for (const row of rows) {
          const elements = [...headingRows, ...row.cells];
          const text = normalizeText(elements.map((element) => element.textContent).join(" "));
          row.hidden = !terms.every((term) => text.includes(term));
          visibleRowCount += Number(!row.hidden);
        }
        totalRowCount += rows.length;
        for (const row of headingRows) row.hidden = rows.every(({ hidden }) => hidden);
      }
      countOutput.value = terms.length ? `${visibleRowCount} / ${totalRowCount}` : "";
    });
  };

  const overflowObserver = new ResizeObserver((entries) => {
    const scrollContainers = entries.map(({ target }) => /** @type {Element} */ (target.closest(".scroll")));
    // All DOM reads precede the writes, to avoid a reflow per table.
    const overflowFlags = scrollContainers.map((container) => container.scrollWidth > container.clientWidth + 1);
    scrollContainers.forEach((container, index) => {
      container.classList.toggle("overflowing", overflowFlags[index]);
      if (overflowFlags[index]) container.setAttribute("tabindex", "0");
      else container.removeAttribute("tabindex");
    });
  });

  /** @param {Event} event */
  const updateScrollEndClass = (event) => {
    const container = findClosestTarget(event, ".scroll");
    container?.classList.toggle("at-end", container.scrollLeft + container.clientWidth >= container.scrollWidth - 2);
  };

  document.addEventListener("scroll", updateScrollEndClass, true);
  onPage(() => {
    overflowObserver.disconnect();
    for (const element of document.querySelectorAll(".scroll, .scroll > table")) overflowObserver.observe(element);
    for (const container of document.querySelectorAll(".table[data-sortable]")) {
      const table = /** @type {HTMLTableElement} */ (container.querySelector("table"));
      const isFilterable = table.tBodies[0].rows.length >= MIN_FILTERABLE_ROWS;
      // A table on a card must match the printed card, and a short table in an entry needs no controls.
      if (container.closest(isFilterable ? ".face" : ".face, .entry")) continue;
      if (isFilterable) addFilter(container, table);
      for (const header of table.tHead?.querySelectorAll("th") ?? []) {
        const button = createElement("button", { class: "sort" });
        // A button cannot contain interactive content, so it becomes a sibling of such content.
        if (header.querySelector("a, .dice, .value")) button.ariaLabel = header.textContent;
        else button.append(...header.childNodes);
        header.append(button);
        button.addEventListener("click", () => sortByColumn(table, header));
      }
    }
  });
}
