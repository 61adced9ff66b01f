// Builds the sites under test, with the binary from `cargo build`.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/**
 * @param {string} path A path relative to the repository root.
 * @returns {string} The absolute path.
 */
export const resolveRepositoryPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const binaryPath = process.env.RULESMITH ?? resolveRepositoryPath("target/debug/rulesmith");
export const sitesDirectory = resolveRepositoryPath("target/browser/sites");

export default function buildSites() {
  // No PDF is built: the fixture book contains Chinese text for the search test, which no bundled font covers.
  const bookDirectory = resolveRepositoryPath("tests/browser/book");
  execFileSync(binaryPath, ["build", bookDirectory, "--only", "html,cards", "--out", `${sitesDirectory}/game`]);
  execFileSync(binaryPath, ["build", resolveRepositoryPath("content"), "--out", `${sitesDirectory}/samples`]);
}
