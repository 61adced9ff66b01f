// Shared fixtures: a static server for the sites, and a page that fails the test on any error or external request.

import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";

import { sitesDirectory } from "./global-setup.js";

const MIME_TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };

export { expect };

export const test = base.extend({
  host: ["file", { option: true }],

  /** The base URL of the sites. Like itch.io, the server has no directory index and its paths are case-sensitive. */
  siteServer: async ({ host }, use) => {
    const server = createServer(async (request, response) => {
      const path = join(sitesDirectory, decodeURIComponent(new URL(request.url, "http://localhost").pathname));
      const body = await readFile(path).catch(() => null);
      response.writeHead(body ? 200 : 404, { "Content-Type": MIME_TYPES[extname(path)] ?? "application/octet-stream" });
      response.end(body);
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const stopServer = () => server.close().closeAllConnections();
    const url = host === "file" ? pathToFileURL(sitesDirectory).href : `http://127.0.0.1:${server.address().port}`;
    await use({ url, stop: stopServer });
    stopServer();
  },

  baseURL: ({ siteServer }, use) => use(`${siteServer.url}/game/`),

  page: async ({ page }, use) => {
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("request", (request) => /^(file:|data:|http:..127.0.0.1:)/.test(request.url()) || errors.push(request.url()));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/**
 * Asserts that `page` has no axe-core violations and no horizontal overflow.
 * @param {import("@playwright/test").Page} page
 */
export async function expectAccessible(page) {
  // With `preload`, axe-core fetches the style sheet, which is blocked on a `file:` URL.
  const { violations } = await new AxeBuilder({ page }).options({ preload: false }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), page.url()).toEqual([]);
  const scrollWidth = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(scrollWidth, page.url()).toBeLessThanOrEqual(page.viewportSize().width);
}
