// End-to-end tests of the site built from ./book. Each runs on a phone and a desktop, from a `file:` URL and a sub-path.

import { expect, expectAccessible, test } from "./fixtures.js";

const PAGE_PATHS = ["index.html", "rules/skills.html", "rules/tables.html", "sheet.html", "contents.html", "a-z.html", "cards/skills.html"];

/**
 * Makes `Math.random` return `value`, so that dice rolls are deterministic.
 * @param {import("@playwright/test").Page} page
 * @param {number} value At least 0 and less than 1.
 */
const mockRandom = (page, value) => page.evaluate((constant) => void (Math.random = () => constant), value);

for (const colorScheme of ["light", "dark"]) {
  test(`every page type is accessible in the ${colorScheme} colour scheme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    for (const path of PAGE_PATHS) {
      await page.goto(path);
      await expectAccessible(page);
    }
  });
}

test("the contents, outline and next-page links navigate to their targets", async ({ page, isMobile }) => {
  await page.goto("index.html");
  if (isMobile) await page.getByRole("button", { name: "Contents" }).tap();
  await page.getByRole("navigation", { name: "Contents" }).getByRole("link", { name: "Rules" }).click();
  await expect(page.locator("h1")).toHaveText("Skills");
  expect(await page.evaluate(async () => (await document.fonts.load('1em "Source Serif 4"')).length)).toBe(1);
  await page.locator("[rel=next]").click();
  if (isMobile) await page.getByRole("button", { name: "On this page" }).tap();
  await page.locator(".outline").getByRole("link", { name: "Übungen" }).click();
  await expect(page.getByRole("heading", { name: "Übungen" })).toBeInViewport();
  await expect(page.locator(".outline")).toBeVisible({ visible: !isMobile });
});

test("the selected colour scheme persists across pages", async ({ page }) => {
  await page.goto("index.html");
  await page.getByRole("button", { name: "Light or dark" }).click();
  await page.goto("sheet.html");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("search loads its index on first use, and ignores case and diacritics in any script", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto("rules/tables.html");
  expect(requests.join()).not.toContain("search.js");
  await page.getByRole("button", { name: "Search" }).click();
  const firstResult = page.locator(".search li").first();
  for (const [query, expectedTitle, expectedHighlight] of [
    ["ST", "Attributes", "ST"],
    ["жук", "Bestiary", "Жук"],
    ["elan", "Élan", "Élan"],
    ["strasse", "Übungen", "Straße"],
    ["甲虫", "Bestiary", "甲虫"],
    ["<b>orc", '<b>Orc</b> & "Co"', "<b>Orc"],
    ["lantern oil", "Gear", "Lantern"],
  ]) {
    await page.locator(".search input").fill(query);
    await expect(firstResult.locator("b")).toHaveText(expectedTitle);
    await expect(firstResult.locator("mark").first()).toHaveText(expectedHighlight);
  }
  await expectAccessible(page);
  await page.locator(".search input").fill("xyzzy");
  await expect(page.locator(".search output")).toHaveText("Nothing found");
  await page.locator(".search input").fill("bestiary");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/game\/rules\/skills.html#bestiary$/);
});

test("tooltips show a topic's definition and a computed value's calculation steps", async ({ page, isMobile }) => {
  await page.goto("index.html");
  const [topicLink, tooltip] = [page.locator("article").getByRole("link", { name: "Climb" }), page.locator(".tip")];
  await (isMobile ? topicLink.tap() : topicLink.hover());
  await expect(tooltip).toContainText("Get up a wall");
  await expect(tooltip).toBeInViewport({ ratio: 1 });
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(tooltip).toBeHidden();

  await page.mouse.move(0, 0);
  await topicLink.focus();
  await page.keyboard.press("Tab");
  await expect(tooltip).toContainText("3 = 6");
  await (isMobile ? topicLink.tap() : topicLink.hover());
  await tooltip.getByRole("link", { name: "Used in" }).click();
  await expect(page.locator(":target .used")).toContainText("Lantern Road");
});

test("dice expressions roll, and a roll table highlights the matching row in any of its segments", async ({ page }) => {
  await page.goto("rules/tables.html");
  await mockRandom(page, 0.99);
  const expectedTotals = { "2d6 − 1": "11", "4d6kh3": "18", "1d4 × 10": "40", "(1d4 + 1) x 10": "50", d66: "66" };
  for (const [expression, expectedTotal] of Object.entries(expectedTotals)) {
    await page.getByRole("button", { name: expression, exact: true }).click();
    await expect(page.locator(".result strong")).toHaveText(expectedTotal);
  }
  await page.getByRole("button", { name: "Roll d100" }).click();
  await expect(page.locator(".rolled")).toHaveText(["91–00", "Comet"]);
  await expectAccessible(page);
  await mockRandom(page, 0.3);
  await page.getByRole("button", { name: "Roll d100" }).click();
  await expect(page.locator(".rolled")).toHaveText(["26–50", "Fog"]);

  await page.getByLabel("Modifier").fill("3");
  await page.getByRole("button", { name: "Roll 2d6" }).click();
  await expect(page.locator(".result")).toHaveText("72d6: [2, 2] + 3\nAt a cost");
});

test("a generated table sorts by value and filters", async ({ page }) => {
  await page.goto("rules/skills.html");
  const costCells = page.locator("[data-sortable] tbody tr:visible > :nth-child(2)");
  await page.getByRole("button", { name: "Cost" }).click();
  await expect(costCells).toHaveText(["1", "2", "3", "4", "5", "9", "10", "12"]);
  await page.getByRole("button", { name: "Cost" }).click();
  await expect(costCells.first()).toHaveText("12");
  await page.getByPlaceholder("Filter").fill("ELAN");
  await expect(costCells).toHaveText(["10"]);
});

test("a wide table scrolls horizontally with a sticky first column", async ({ page, isMobile }) => {
  test.skip(!isMobile, "the table does not overflow a desktop viewport");
  await page.goto("rules/tables.html#gear");
  const scrollContainer = page.locator(".scroll", { hasText: "Lantern" });
  await expect(scrollContainer).toHaveAttribute("tabindex", "0");
  await scrollContainer.getByText("Notes").scrollIntoViewIfNeeded();
  await expect(scrollContainer.getByText("Lantern")).toBeInViewport({ ratio: 1 });
});

test("a wide table extends into the margins of a 1300 px viewport", async ({ page, isMobile }) => {
  test.skip(isMobile, "a phone viewport has no margins");
  await page.setViewportSize({ width: 1300, height: 800 });
  await page.goto("rules/tables.html#gear");
  const scrollContainer = page.locator(".scroll", { hasText: "Lantern" });
  expect(await scrollContainer.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  expect((await scrollContainer.boundingBox()).width).toBeGreaterThan((await page.locator("article").boundingBox()).width);
});

test("a row's trailing prose cell is stacked below the other cells on a phone", async ({ page, isMobile }) => {
  await page.goto("rules/tables.html#tricks");
  const [nameBox, effectBox] = await Promise.all(
    [/^Feint/, /wrong way/].map((name) => page.getByRole("cell", { name }).boundingBox()),
  );
  expect(effectBox.y > nameBox.y).toBe(isMobile);
  expect(effectBox.x + effectBox.width).toBeLessThanOrEqual(page.viewportSize().width);
});

test("print styles hide navigation and buttons, and use black text", async ({ page }) => {
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await page.goto("rules/tables.html");
  await expect(page.locator("nav:visible, button:visible")).toHaveCount(0);
  await expect(page.locator("body")).toHaveCSS("color", "rgb(0, 0, 0)");
});

test("a site saved for offline use works after the server stops", async ({ page, host, siteServer, isMobile }) => {
  test.skip(host === "file", "service workers are unavailable on `file:` URLs");
  await page.goto("index.html");
  if (isMobile) await page.getByRole("button", { name: "Contents" }).tap();
  await page.getByRole("button", { name: "Save for offline use" }).click();
  await expect(page.getByRole("button", { name: "Saved for offline use" })).toBeVisible();
  siteServer.stop();
  await page.goto("rules/tables.html");
  await page.getByRole("button", { name: "Search" }).click();
  await page.locator(".search input").fill("climb");
  await expect(page.locator(".search b").first()).toHaveText("Climb");
});

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("content is visible and navigation works", async ({ page, isMobile }) => {
    await page.goto("rules/tables.html");
    await expect(page.getByRole("button", { name: "Search" })).toBeHidden();
    await expect(page.getByRole("cell", { name: "Comet" })).toBeVisible();
    if (isMobile) await page.getByRole("button", { name: "Contents" }).tap();
    await page.getByRole("link", { name: "Index" }).click();
    await expect(page.getByText("Get up a wall")).toBeVisible();
  });
});
