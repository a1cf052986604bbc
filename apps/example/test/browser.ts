import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { afterAll, beforeAll, expect } from "vitest";

const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser's path: the CHROMIUM environment variable, or else the first match on PATH. */
export const executablePath =
  process.env.CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => BROWSER_NAMES.map((name) => join(directory, name)))
    .find(existsSync);

/**
 * Registers hooks that build the page and, if a browser is installed, serve it and launch the
 * browser.
 */
export function setUpSite() {
  const directory = mkdtempSync(join(tmpdir(), "tunekit-page-"));
  const outDir = join(directory, "site");
  const config = {
    root: join(import.meta.dirname, "../page"),
    logLevel: "error",
    build: { outDir },
    preview: { port: 0 },
  };
  const resources = {};

  beforeAll(async () => {
    await build(config);
    if (!executablePath) return;
    resources.server = await preview(config);
    resources.browser = await chromium.launch({ executablePath });
  }, 120_000);

  afterAll(async () => {
    await resources.browser?.close();
    await resources.server?.close();
    rmSync(directory, { recursive: true });
  }, 120_000);

  /**
   * Runs `callback` in a new browser context. Asserts that there were no page errors or console
   * warnings, and no requests except for the site's files.
   */
  async function visitPage(callback, { path = "", ...options } = {}) {
    const [baseUrl] = resources.server.resolvedUrls.local;
    const context = await resources.browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(90_000);
    const isOwnFile = (url) =>
      url.startsWith(baseUrl) && existsSync(join(outDir, url.slice(baseUrl.length)));
    const errors = [];
    context.on("weberror", (webError) => errors.push(webError.error().message));
    context.on(
      "console",
      (message) => /error|warning/.test(message.type()) && errors.push(message.text()),
    );
    context.on("request", (request) => {
      const isAllowed =
        request.method() === "GET" &&
        (isOwnFile(request.url()) || request.url().startsWith("file:"));
      if (!isAllowed) errors.push(`${request.method()} ${request.url()}`);
    });
    try {
      const page = await context.newPage();
      await page.goto(baseUrl + path);
      await callback(page);
      expect(errors).toEqual([]);
    } finally {
      await context.close();
    }
  }

  return { directory, outDir, visitPage };
}
