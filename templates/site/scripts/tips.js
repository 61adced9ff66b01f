// Tooltips for a topic's definition and a computed value's calculation steps. They open on hover, focus or tap.

{
  const TRIGGER_SELECTOR = "main a[data-topic], main .value";
  const tooltip = createElement("aside", { class: "tip", id: "site:tip" });
  /** @type {HTMLElement | null} */
  let activeTrigger = null;
  let hoverTimer = 0;
  let isFirstTap = false;

  const hideTooltip = () => {
    clearTimeout(hoverTimer);
    activeTrigger?.removeAttribute("aria-describedby");
    activeTrigger = null;
    tooltip.remove();
  };

  /** @param {HTMLElement} trigger */
  const showTooltip = (trigger) => {
    hideTooltip();
    const definition = document.getElementById(`topic:${trigger.dataset.topic}`);
    if (definition instanceof HTMLTemplateElement) {
      tooltip.replaceChildren(definition.content.cloneNode(true));
    } else {
      const steps = (trigger.dataset.working ?? "").split("\n");
      tooltip.replaceChildren(...steps.map((step) => createElement("p", {}, step)));
    }
    tooltip.ariaLabel = trigger.textContent;
    tooltip.style.left = "0";
    document.body.append(tooltip);

    const rect = trigger.getBoundingClientRect();
    const maxLeft = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
    const fitsBelow = rect.bottom + tooltip.offsetHeight + 12 < innerHeight;
    tooltip.style.left = `${scrollX + Math.max(8, Math.min(rect.left, maxLeft))}px`;
    tooltip.style.top = `${scrollY + (fitsBelow ? rect.bottom + 6 : rect.top - tooltip.offsetHeight - 6)}px`;
    trigger.setAttribute("aria-describedby", tooltip.id);
    activeTrigger = trigger;
  };

  addButtonBehavior(".value:not(.dice)");
  onPage(() => {
    hideTooltip();
    // `title` is the fallback without JavaScript. Its native tooltip would duplicate this one.
    for (const element of document.querySelectorAll(".value[title]")) {
      element.setAttribute("data-working", element.getAttribute("title") ?? "");
      element.removeAttribute("title");
    }
  });

  document.addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const trigger = findClosestTarget(event, TRIGGER_SELECTOR);
    clearTimeout(hoverTimer);
    if (trigger && trigger !== activeTrigger) hoverTimer = setTimeout(showTooltip, 120, trigger);
    else if (!trigger && activeTrigger && !findClosestTarget(event, ".tip")) hoverTimer = setTimeout(hideTooltip, 250);
  });

  document.addEventListener("focusin", (event) => {
    const trigger = findClosestTarget(event, TRIGGER_SELECTOR);
    if (trigger?.matches(":focus-visible")) showTooltip(trigger);
    else if (trigger !== activeTrigger && !findClosestTarget(event, ".tip")) hideTooltip();
  });

  // Touch input has no hover, so the first tap on a link opens the tooltip and the second navigates.
  document.addEventListener("pointerdown", (event) => {
    isFirstTap = event.pointerType === "touch" && findClosestTarget(event, TRIGGER_SELECTOR) !== activeTrigger;
  });

  document.addEventListener("click", (event) => {
    const trigger = findClosestTarget(event, TRIGGER_SELECTOR);
    if (trigger && (isFirstTap || trigger.matches(".value"))) {
      event.preventDefault();
      showTooltip(trigger);
    } else if (!findClosestTarget(event, ".tip") || findClosestTarget(event, "a")) {
      setTimeout(hideTooltip);
    }
    isFirstTap = false;
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideTooltip();
  });
}
