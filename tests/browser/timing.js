// Benchmarks live preview and search latency in a browser, for docs/performance.md. The test suite does not run it.
//
// usage: node timing.js BOOK CHAPTER [QUERY...], where CHAPTER is relative to BOOK. It edits a temporary copy of BOOK.

import { chromium } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { resolveRepositoryPath } from "./global-setup.js";
import config from "./playwright.config.js";

const SAVE_COUNT = 20;
/** Long enough for the PDF build to finish between two saves. */
const SAVE_INTERVAL_MS = 1500;

/**
 * @param {string} label
 * @param {number[]} durations
 */
function printStatistics(label, durations) {
  const sorted = durations.map(Math.round).sort((a, b) => a - b);
  console.log(`${label}: median ${sorted[sorted.length >> 1]} ms, max ${sorted.at(-1)} ms, ${sorted.length} samples`);
}

/**
 * Runs in the page. Sets `window.paintTimestamp` to a promise of `Date.now()` at the first paint after `eventName`.
 * @param {string} eventName
 * @returns {void}
 */
function recordNextPaint(eventName) {
  const createListener = (resolve) => () => requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
  window.paintTimestamp = new Promise((resolve) =>
    document.addEventListener(eventName, createListener(resolve), { once: true }),
  );
}

/**
 * Calls `action` and measures the time until the first paint after `eventName`.
 * @param {import("@playwright/test").Page} page
 * @param {string} eventName
 * @param {() => unknown} action
 * @returns {Promise<number>} The latency in milliseconds.
 */
async function measureLatency(page, eventName, action) {
  await page.evaluate(recordNextPaint, eventName);
  const startTime = Date.now();
  await action();
  return (await page.evaluate(() => window.paintTimestamp)) - startTime;
}

const [sourceDirectory, chapterPath, ...queries] = process.argv.slice(2);
const bookDirectory = mkdtempSync(join(tmpdir(), "rulesmith-"));
cpSync(sourceDirectory, bookDirectory, { recursive: true });
const server = spawn(resolveRepositoryPath("target/release/rulesmith"), ["serve", bookDirectory, "--port", "0"], {
  stdio: ["ignore", "pipe", "ignore"],
});
const [serverUrl] = String(await once(server.stdout, "data")).match(/http:\S+/);
const browser = await chromium.launch(config.use.launchOptions);
try {
  const page = await browser.newPage();
  const response = await page.goto(serverUrl + chapterPath.replace(/^text\//, "").replace(/\.md$/, ".html"));
  if (!response.ok()) throw new Error(`cannot load ${page.url()}: HTTP status ${response.status()}`);

  const saveLatencies = [];
  for (let index = 0; index < SAVE_COUNT; index++) {
    await sleep(SAVE_INTERVAL_MS);
    const appendLine = () => appendFileSync(join(bookDirectory, chapterPath), "\nOne more line.\n");
    saveLatencies.push(await measureLatency(page, "rulesmith:page", appendLine));
  }
  printStatistics("save to paint", saveLatencies);

  await sleep(SAVE_INTERVAL_MS);
  await page.keyboard.press("/");
  await page.locator(".search output", { hasText: "…" }).waitFor({ state: "detached" });
  const keystrokeLatencies = [];
  for (const query of queries) {
    await page.locator(".search input").clear();
    for (const key of query) {
      await sleep(150);
      keystrokeLatencies.push(await measureLatency(page, "input", () => page.keyboard.type(key)));
    }
    console.log(`first result for "${query}": ${await page.locator(".search li a").first().getAttribute("href")}`);
  }
  if (keystrokeLatencies.length) printStatistics("keystroke to paint", keystrokeLatencies);
} finally {
  await browser.close();
  server.kill();
  rmSync(bookDirectory, { recursive: true });
}
