// The live reload client that `rulesmith serve` injects into each page. It replaces the body after every save, and
// shows the findings in an overlay.

/**
 * @typedef {{file: string, line: number, column: number, sheet?: string, cell?: string, label?: string}} SourceLocation
 *
 * @typedef {object} FindingDetails
 * @property {"error" | "warning" | "note"} severity
 * @property {string} message
 * @property {string} [code]
 * @property {string} [help]
 * @property {string[]} [working]
 * @property {SourceLocation[]} [related]
 * @property {[before: string, highlighted: string, after: string]} [excerpt]
 *
 * @typedef {object} PreviewEvent
 * @property {string} token
 * @property {string} save
 * @property {string} assets
 * @property {boolean} outdated
 * @property {{query: string, label: string, selected: boolean}[]} targets
 * @property {number} errors
 * @property {number} warnings
 * @property {number} notes
 * @property {(FindingDetails & Partial<SourceLocation>)[]} findings
 */

{
  const { dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  let displayedRevision = dataset.preview;

  /**
   * Returns the HTML of the `<head>` of `page`, without its `<title>`.
   * @param {Document} page
   * @returns {string}
   */
  const serializeHead = (page) => page.head.innerHTML.replace(/<title>.*<\/title>/s, "");
  const initialHead = serializeHead(document);

  /**
   * A book can override the site's scripts, so this file cannot call their `createElement`.
   * @param {string} tagName
   * @param {string} className
   * @param {...(Node | string)} children
   * @returns {HTMLElement}
   */
  const createNode = (tagName, className, ...children) => {
    const element = Object.assign(document.createElement(tagName), { className });
    element.append(...children);
    return element;
  };

  // The panel is outside the body, so it persists when the body is replaced. A shadow root isolates it from the theme.
  const shadowHost = document.documentElement.appendChild(createNode("aside", "findings"));
  const styleLink = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/.preview/live.css" });
  const panel = Object.assign(document.createElement("details"), { hidden: true });
  shadowHost.ariaLabel = "Findings";
  const guidesCheckbox = Object.assign(document.createElement("input"), { type: "checkbox" });
  const guidesLabel = createNode("label", "", guidesCheckbox, " Show zones, trim and safe area");
  const targetMenu = document.createElement("select");
  const targetLabel = Object.assign(createNode("label", "", "Target ", targetMenu), { hidden: true });
  const controls = createNode("div", "controls", targetLabel, guidesLabel);
  shadowHost.attachShadow({ mode: "open" }).append(styleLink, panel, controls);

  // The labels of restricted content are in the page, which the styles of the shadow root do not reach.
  const audienceLink = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: "/.preview/audiences.css",
  });
  document.documentElement.append(audienceLink);
  targetMenu.addEventListener("change", () =>
    fetch(`/.preview/target?${encodeURIComponent(targetMenu.value)}`, { method: "PUT" }),
  );

  /** @param {PreviewEvent} previewEvent */
  const showTargets = ({ targets }) => {
    targetLabel.hidden = targets.length === 0;
    targetMenu.replaceChildren(...targets.map(({ query, label, selected }) => new Option(label, query, false, selected)));
  };

  /** Offers the guides on a page that has drawn cards, and shows them if they are selected. */
  const updateGuides = () => {
    guidesLabel.hidden = !document.querySelector(".drawn");
    document.documentElement.classList.toggle("shows-guides", guidesCheckbox.checked);
    sessionStorage.setItem("rulesmith:guides", String(guidesCheckbox.checked));
  };
  guidesCheckbox.checked = sessionStorage.getItem("rulesmith:guides") === "true";
  guidesCheckbox.addEventListener("change", updateGuides);
  document.addEventListener("rulesmith:page", updateGuides);
  updateGuides();

  /**
   * @param {Partial<SourceLocation>} sourceLocation
   * @returns {string}
   */
  const formatLocation = ({ file, line, column, sheet, cell, label }) =>
    file ? `${file}:${cell ? `${sheet}!${cell}` : `${line}:${column}`} ${label ?? ""}` : "";

  /**
   * @param {PreviewEvent["findings"][number]} finding
   * @returns {HTMLElement}
   */
  const renderFinding = (finding) => {
    const { severity, code, message, excerpt, related = [], working = [], help } = finding;
    const heading = createNode("b", "", code ? `${severity}[${code}]` : severity);
    const item = createNode("li", severity, heading, ` ${message}`);
    item.append(createNode("p", "place", formatLocation(finding)));
    if (excerpt) item.append(createNode("pre", "", excerpt[0], createNode("mark", "", excerpt[1]), excerpt[2]));
    item.append(...related.map((relatedLocation) => createNode("p", "place", formatLocation(relatedLocation))));
    item.append(...[...working, help ?? ""].map((line) => createNode("p", "", line)));
    return item;
  };

  /** @param {PreviewEvent} previewEvent */
  const showFindings = ({ errors, warnings, notes, findings, outdated }) => {
    const counts = Object.entries({ error: errors, warning: warnings, note: notes }).filter(([, count]) => count);
    const countsText = counts.map(([severity, count]) => `${count} ${severity}${count === 1 ? "" : "s"}`).join(", ");
    const list = createNode("ol", "", ...findings.map(renderFinding));
    list.tabIndex = 0;
    // Only errors expand the panel. `open` is reset only when `maxSeverity` changes, to preserve a manual toggle.
    const maxSeverity = counts[0]?.[0] ?? "";
    if (panel.className !== maxSeverity) Object.assign(panel, { className: maxSeverity, open: errors > 0 });
    panel.hidden = !countsText;
    const summaryText = outdated ? `${countsText}. This is the last good page.` : countsText;
    panel.replaceChildren(createNode("summary", "", summaryText), list);
  };

  const replacePage = async () => {
    const newDocument = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    if (serializeHead(newDocument) !== initialHead) return location.reload();
    const scrollPosition = { left: scrollX, top: scrollY };
    document.title = newDocument.title;
    document.documentElement.lang = newDocument.documentElement.lang;
    document.body.replaceWith(newDocument.body);
    document.dispatchEvent(new Event("rulesmith:page"));
    scrollTo(scrollPosition);
  };

  const pollServer = async () => {
    let token = "";
    for (;;) {
      // Browsers allow six connections per origin, so a hidden tab aborts its long-polling request.
      const controller = new AbortController();
      const visibilityChange = new Promise((resolve) =>
        document.addEventListener("visibilitychange", resolve, controller),
      );
      visibilityChange.then(() => controller.abort());
      try {
        if (document.hidden) await visibilityChange;
        else {
          /** @type {PreviewEvent} */
          const previewEvent = await (await fetch(`/.preview/news?${token}`, controller)).json();
          if (previewEvent.assets !== dataset.assets) return location.reload();
          if (previewEvent.save !== displayedRevision) await replacePage();
          if (previewEvent.token !== token) {
            showFindings(previewEvent);
            showTargets(previewEvent);
          }
          ({ token, save: displayedRevision } = previewEvent);
        }
      } catch {
        // The server is unreachable. Retry after a delay, because it may be restarted.
        if (!controller.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      controller.abort();
    }
  };

  pollServer();
}
