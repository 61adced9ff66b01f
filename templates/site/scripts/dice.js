// Rolls dice expressions and roll tables. The compiler parses them: `data-roll` contains a `Roll` as JSON.

/**
 * @typedef {{keep: "highest" | "lowest", count: number}} KeepModifier
 * @typedef {{sides: number, lowest?: number} | {digits: number[]}} Die
 * @typedef {Die & {count: number, modifiers?: KeepModifier[]}} DicePool
 * @typedef {{operator: "+" | "−" | "×", left: Roll, right: Roll}} BinaryExpression
 * @typedef {number | DicePool | BinaryExpression} Roll
 */

{
  /** A pool with more dice than this displays only its total. */
  const MAX_DISPLAYED_FACES = 24;
  const resultToast = createElement("div", { class: "result", role: "status" });
  let dismissTimer = 0;

  /**
   * @param {number} sides
   * @param {number} [lowest]
   * @returns {number}
   */
  const rollFace = (sides, lowest = 1) => lowest + Math.floor(Math.random() * sides);

  /**
   * @param {Die} die
   * @returns {number}
   */
  const rollDie = (die) =>
    "digits" in die ? Number(die.digits.map((sides) => rollFace(sides)).join("")) : rollFace(die.sides, die.lowest);

  /**
   * @param {number[]} faces
   * @param {KeepModifier} modifier
   * @returns {number[]}
   */
  const applyModifier = (faces, { keep, count }) =>
    [...faces].sort((a, b) => (keep === "highest" ? b - a : a - b)).slice(0, count);

  /**
   * Parenthesizes `breakdown` if `operand` is an addition or a subtraction.
   * @param {Roll} operand
   * @param {string} breakdown The rolled values of `operand`, as text.
   * @returns {string}
   */
  const parenthesizeSum = (operand, breakdown) =>
    typeof operand === "object" && "operator" in operand && operand.operator !== "×" ? `(${breakdown})` : breakdown;

  /**
   * @param {Roll} roll
   * @returns {{total: number, breakdown: string}}
   */
  const evaluateRoll = (roll) => {
    if (typeof roll === "number") return { total: roll, breakdown: String(roll) };
    if ("operator" in roll) {
      const [operator, left, right] = [roll.operator, evaluateRoll(roll.left), evaluateRoll(roll.right)];
      const totals = { "+": left.total + right.total, "−": left.total - right.total, "×": left.total * right.total };
      const leftText = operator === "×" ? parenthesizeSum(roll.left, left.breakdown) : left.breakdown;
      const rightText = operator === "+" ? right.breakdown : parenthesizeSum(roll.right, right.breakdown);
      return { total: totals[operator], breakdown: `${leftText} ${operator} ${rightText}`.replace("+ -", "− ") };
    }
    const faces = Array.from({ length: roll.count }, () => rollDie(roll));
    const total = (roll.modifiers ?? []).reduce(applyModifier, faces).reduce((sum, face) => sum + face, 0);
    return { total, breakdown: `[${faces.length > MAX_DISPLAYED_FACES ? total : faces.join(", ")}]` };
  };

  /**
   * @param {number} total
   * @param {string[]} lines
   */
  const showResult = (total, lines) => {
    const details = createElement("span", {}, lines.filter(Boolean).join("\n"));
    resultToast.replaceChildren(createElement("strong", {}, String(total).replace("-", "−")), details);
    clearTimeout(dismissTimer);
    dismissTimer = setTimeout(() => resultToast.replaceChildren(), 10000);
  };

  /**
   * Returns the cells below `rangeCell` if it has `data-down`, or else those after it up to the next range cell.
   * @param {HTMLTableCellElement} rangeCell
   * @returns {HTMLTableCellElement[]}
   */
  const findOutcomeCells = (rangeCell) => {
    const isRangeCell = (/** @type {Element} */ cell) => cell.hasAttribute("data-on");
    if (rangeCell.hasAttribute("data-down")) {
      return [...(rangeCell.closest("table")?.rows ?? [])]
        .slice(1)
        .flatMap((row) => row.cells[rangeCell.cellIndex] ?? []);
    }
    const followingCells = [...(rangeCell.closest("tr")?.cells ?? [])].slice(rangeCell.cellIndex + 1);
    const start = followingCells.findIndex((cell) => !isRangeCell(cell));
    const end = followingCells.findIndex((cell, index) => index > start && isRangeCell(cell));
    return start < 0 ? [] : followingCells.slice(start, end < 0 ? undefined : end);
  };

  /**
   * Highlights the ranges that contain `total` and their outcome cells.
   * @param {string} tableId The id shared by all segments of one roll table.
   * @param {number} total
   * @returns {string[]} The text of each non-empty outcome cell.
   */
  const highlightOutcome = (tableId, total) => {
    /** @type {HTMLTableCellElement[]} */
    const rangeCells = Array.from(document.querySelectorAll(`[data-on="${tableId}"]`));
    for (const rangeCell of rangeCells.filter((cell) => cell.matches(".rolled"))) {
      for (const cell of [rangeCell, ...findOutcomeCells(rangeCell)]) cell.classList.remove("rolled");
    }
    const matchingCells = rangeCells.filter((rangeCell) => {
      /** @type {[number | null, number | null][]} */
      const ranges = JSON.parse(rangeCell.dataset.ranges ?? "[]");
      return ranges.some(([min, max]) => total >= (min ?? -Infinity) && total <= (max ?? Infinity));
    });
    const outcomeCells = matchingCells.flatMap(findOutcomeCells);
    for (const cell of [...matchingCells, ...outcomeCells]) cell.classList.add("rolled");
    matchingCells[0]?.parentElement?.removeAttribute("hidden");
    const rect = matchingCells[0]?.getBoundingClientRect();
    if (rect && (rect.top < 60 || rect.bottom > innerHeight - 130)) {
      matchingCells[0].scrollIntoView({ block: "center" });
    }
    return outcomeCells.map((cell) => cell.textContent.trim()).filter(Boolean);
  };

  addButtonBehavior(".dice");
  onPage(() => {
    document.body.append(resultToast);
    for (const container of document.querySelectorAll(".table[data-rolls]")) {
      /** @type {{table: number, label: string, roll: Roll, modified: boolean}[]} */
      const rolls = JSON.parse(container.getAttribute("data-rolls") ?? "[]");
      for (const { table: tableId, label, roll, modified: hasModifier } of rolls) {
        const attributes = { "data-roll": JSON.stringify(roll), "data-table": String(tableId), "data-label": label };
        const toolbar = ensureToolbar(container);
        toolbar.append(createElement("button", { class: "roll", ...attributes }, `${words.roll} ${label}`));
        const inputAttributes = { class: "modifier", type: "number", placeholder: "+0", "aria-label": words.modifier };
        if (hasModifier) toolbar.append(createElement("input", inputAttributes));
      }
    }
  });

  document.addEventListener("click", (event) => {
    if (findClosestTarget(event, ".result")) resultToast.replaceChildren();
    // A click on the dice in a roll table's header is delegated to the table's roll button, if it has exactly one.
    const clickedElement = findClosestTarget(event, "[data-roll]");
    const rollButtons = clickedElement?.closest("thead")?.closest(".table")?.querySelectorAll(".roll");
    const trigger = rollButtons?.length === 1 ? rollButtons[0] : clickedElement;
    if (!(trigger instanceof HTMLElement)) return;

    const { table: tableId, label = trigger.textContent } = trigger.dataset;
    const input = trigger.nextElementSibling;
    const modifier = input instanceof HTMLInputElement && input.matches(".modifier") && Math.round(input.valueAsNumber);
    const roll = JSON.parse(trigger.dataset.roll ?? "0");
    const { total, breakdown } = evaluateRoll(modifier ? { operator: "+", left: roll, right: modifier } : roll);
    const outcome = tableId ? highlightOutcome(tableId, total).join(" · ") : "";
    showResult(total, [breakdown === `[${total}]` ? label : `${label}: ${breakdown}`, outcome]);
  });
}
