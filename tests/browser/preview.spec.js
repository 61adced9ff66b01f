// Live reload: edits the source files while a page from `rulesmith serve` is open.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { test as base, expect, expectAccessible } from "./fixtures.js";
import { binaryPath, resolveRepositoryPath } from "./global-setup.js";

const test = base.extend({
  preview: async ({ page }, use, testInfo) => {
    const bookDirectory = testInfo.outputPath("book");
    cpSync(resolveRepositoryPath("tests/browser/book"), bookDirectory, { recursive: true });
    const saveFile = (path, text) => {
      mkdirSync(dirname(join(bookDirectory, path)), { recursive: true });
      writeFileSync(join(bookDirectory, ".saving"), text);
      renameSync(join(bookDirectory, ".saving"), join(bookDirectory, path));
    };
    const replaceInFile = (path, pattern, replacement) =>
      saveFile(path, readFileSync(join(bookDirectory, path), "utf8").replace(pattern, replacement));
    // No bundled font covers these characters, so the PDF would report an unrelated finding.
    replaceInFile("text/rules/skills.md", "巨大甲虫", "beetle");
    const server = spawn(binaryPath, ["serve", bookDirectory, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
    const [serverUrl] = String(await once(server.stdout, "data")).match(/http:\S+/);
    await page.goto(`${serverUrl}rules/tables.html`);
    await use({ saveFile, replaceInFile });
    await page.close();
    server.kill();
  },
});

test("saving a file replaces the body, preserves the scroll position and reinitializes the scripts", async ({ page, preview }) => {
  await page.getByRole("heading", { name: "Gear" }).scrollIntoViewIfNeeded();
  const initialScrollY = await page.evaluate(() => (window.initialScrollY = scrollY));
  preview.replaceInFile("text/rules/tables.md", "Comet", "Eclipse");
  await expect(page.getByRole("cell", { name: "Eclipse" })).toBeAttached();
  expect(await page.evaluate(() => [window.initialScrollY, scrollY])).toEqual([initialScrollY, initialScrollY]);
  await expect(page.getByRole("button", { name: "Roll d100" })).toHaveCount(1);
  await page.keyboard.press("/");
  await page.keyboard.type("eclipse");
  await expect(page.locator(".search mark")).toHaveText("Eclipse");
});

test("the overlay shows an error over the last successful build until the error is fixed", async ({ page, preview }) => {
  preview.replaceInFile("text/rules/tables.md", "Comet", "[<7>](= 1 + 1) [7](= 2 + 2)");
  const panel = page.locator(".findings details");
  await expect(panel).toContainText("error[stale-claim]");
  await expect(panel).toContainText("text/rules/tables.md:");
  await expect(panel).toContainText("[<7>]");
  await expect(page.getByRole("cell", { name: "Comet" })).toBeAttached();
  await expectAccessible(page);
  preview.replaceInFile("text/rules/tables.md", /\[<7>.*2\)/, "Fixed");
  await expect(panel).toBeHidden();
  await expect(page.getByRole("cell", { name: "Fixed" })).toBeAttached();
});

test("a new style sheet is applied", async ({ page, preview }) => {
  preview.saveFile("templates/site/mine.css", "h1 { color: rgb(0, 90, 0) }");
  await expect(page.locator("h1")).toHaveCSS("color", "rgb(0, 90, 0)");
});
