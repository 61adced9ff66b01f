// Accessibility checks for every page of the sample books.

import { readdirSync } from "node:fs";

import { expectAccessible, test } from "./fixtures.js";
import { sitesDirectory } from "./global-setup.js";

for (const [colorScheme, width] of [["light", 360], ["dark", 1400]]) {
  test(`the sample books are accessible, ${colorScheme} at ${width} px`, async ({ page, siteServer }) => {
    const paths = readdirSync(`${sitesDirectory}/samples`, { recursive: true }).filter((name) => name.endsWith(".html"));
    test.setTimeout(paths.length * 60_000);
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    for (const path of paths) {
      await page.goto(`${siteServer.url}/samples/${path}`);
      await expectAccessible(page);
    }
  });
}
