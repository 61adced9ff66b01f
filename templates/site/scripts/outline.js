// Highlights the current section in the outline, and keeps the current link of each navigation panel in view.

{
  /** @type {{link: HTMLAnchorElement, heading: HTMLElement}[]} */
  let sections = [];
  /** @type {HTMLAnchorElement | undefined} */
  let currentLink;

  /** @param {Element | null} panel */
  const scrollToCurrentLink = (panel) => {
    const link = panel?.querySelector("[aria-current]");
    if (!panel || !(link instanceof HTMLElement)) return;
    const top = link.offsetTop - panel.scrollTop;
    if (top < 0 || top > panel.clientHeight - 60) panel.scrollTop = link.offsetTop - panel.clientHeight / 2;
  };

  const updateCurrentLink = () => {
    // Binary search, because this runs on every scroll event and a page can have thousands of headings.
    let [low, high] = [0, sections.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (sections[middle].heading.getBoundingClientRect().top < 120) low = middle + 1;
      else high = middle;
    }
    const link = sections[low - 1]?.link;
    if (link === currentLink) return;
    currentLink?.removeAttribute("aria-current");
    link?.setAttribute("aria-current", "location");
    currentLink = link;
    scrollToCurrentLink(link?.closest("nav") ?? null);
  };

  onPage(() => {
    sections = [...document.querySelectorAll(".places a")].flatMap((link) => {
      if (!(link instanceof HTMLAnchorElement)) return [];
      const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
      return heading ? [{ link, heading }] : [];
    });
    scrollToCurrentLink(document.querySelector(".contents"));
    updateCurrentLink();
  });

  document.addEventListener("scroll", updateCurrentLink, { passive: true });
  document.addEventListener("toggle", (event) => scrollToCurrentLink(findClosestTarget(event, "nav[popover]")), true);
  document.addEventListener("click", (event) => {
    if (findClosestTarget(event, "a")) findClosestTarget(event, "nav[popover]")?.togglePopover(false);
  });
}
