import { defineConfig } from "@playwright/test";

const devices = {
  phone: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
  desktop: { viewport: { width: 1400, height: 900 } },
};

export default defineConfig({
  globalSetup: "./global-setup.js",
  outputDir: "../../target/browser/results",
  reporter: "dot",
  // A wait ends as soon as its condition is true, so long timeouts do not slow a passing run and tolerate CPU load.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 2,
  use: { actionTimeout: 60_000, launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" } },
  projects: [
    ...Object.entries(devices).flatMap(([deviceName, use]) =>
      ["file", "sub-path"].map((host) => ({ name: `${deviceName}, ${host}`, testMatch: "site.spec.js", use: { ...use, host } })),
    ),
    { name: "samples", testMatch: "samples.spec.js" },
    { name: "preview", testMatch: "preview.spec.js" },
  ],
});
