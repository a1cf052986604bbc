import { chromium } from "playwright-core";
import { root, runCommand } from "./project.js";

/** Opens `url` in Chromium. Returns the scenario's result, the worker count and the page's errors. */
export async function runInBrowser(url) {
  const executablePath = process.env.CHROMIUM ?? runCommand(root, "which", "chromium").trim();
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    const events = { workerCount: 0, errors: [] };
    page.on("worker", () => events.workerCount++);
    page.on("pageerror", (error) => events.errors.push(error.message));
    page.on(
      "response",
      (response) => response.status() >= 400 && events.errors.push(response.url()),
    );
    // The pool handles a worker's errors, so the page does not report them.
    await page.addInitScript(() => {
      globalThis.Worker = class extends Worker {
        constructor(...args) {
          super(...args);
          this.addEventListener(
            "error",
            ({ message }) => message && reportError(new Error(message)),
          );
        }
      };
    });
    const logged = page
      .waitForEvent("console", {
        predicate: (message) => message.type() === "log",
        timeout: 240_000,
      })
      .then(
        (message) => JSON.parse(message.text()),
        () => undefined,
      );
    await page.goto(url, { waitUntil: "commit" });
    return { result: await logged, ...events };
  } finally {
    await browser.close();
  }
}
