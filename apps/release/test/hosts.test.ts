// Hosts that restrict workers or Wasm, and bundlers that do not emit the workers.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { build, preview } from "vite";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { runInBrowser } from "./browser.js";
import { createProject, expectedComparison, expectedTableJobs, packTarballs } from "./project.js";

let project: ReturnType<typeof createProject>;

beforeAll(async () => {
  project = createProject("@tunekit/", packTarballs);
  project.compile();
  await build(project.viteConfig);
});
afterAll(() => project.remove());

const bundleWithEsbuild = (options) =>
  esbuild.build({
    absWorkingDir: project.directory,
    entryPoints: ["main.ts"],
    bundle: true,
    minify: true,
    logLevel: "error",
    ...options,
  });

describe("in Node", () => {
  const runScenario = (...args) =>
    JSON.parse(project.runCommand("node", ...args, "default-threads"));

  it.each([
    ["esm", "bundle.mjs"],
    ["cjs", "bundle.cjs"],
  ])(
    "a default fit and the table jobs complete in an esbuild %s bundle",
    async (format, outfile) => {
      await bundleWithEsbuild({ platform: "node", format, outfile });
      expect(runScenario(outfile)).toEqual(expectedComparison);
      expect(JSON.parse(project.runCommand("node", outfile, "table-jobs"))).toEqual(
        expectedTableJobs,
      );
    },
  );

  it("a default fit completes under the permission model", () => {
    const flags = ["--permission", `--allow-fs-read=${project.directory}`];
    expect(runScenario(...flags, "out/main.js")).toEqual(expectedComparison);
  });

  it("--jitless gives a typed error that names the flag", () => {
    expect(runScenario("--jitless", "out/main.js")).toEqual({
      code: "wasm_unavailable",
      message: expect.stringContaining("--jitless"),
    });
  });
});

describe("in Chromium", () => {
  /** Serves the project's dist/ on a new loopback port, and returns the URL. */
  async function startServer(policy?: string) {
    const headers = policy ? { "Content-Security-Policy": policy } : {};
    const server = await preview({ ...project.viteConfig, preview: { port: 0, headers } });
    onTestFinished(() => server.close());
    return server.resolvedUrls.local[0];
  }

  async function runScript(attributes, scenario = "default-threads") {
    project.writeFile("dist/script.html", `<!doctype html><script ${attributes}></script>`);
    return (await runInBrowser(`${await startServer()}script.html?${scenario}`)).result;
  }

  it.each([
    ["esm", 'type="module"'],
    ["iife", "defer"],
  ])(
    "a default fit and the table jobs complete in an esbuild %s bundle",
    async (format, attribute) => {
      await bundleWithEsbuild({ platform: "browser", format, outfile: "dist/bundle.js" });
      expect(await runScript(`${attribute} src="bundle.js"`)).toEqual(expectedComparison);
      expect(await runScript(`${attribute} src="bundle.js"`, "table-jobs")).toEqual(
        expectedTableJobs,
      );
    },
  );

  it.skipIf(navigator.hardwareConcurrency < 2)(
    "the default fit starts workers where it can",
    async () => {
      const { workerCount } = await runInBrowser(`${await startServer()}?default-threads`);
      expect(workerCount).toBeGreaterThan(0);
    },
  );

  it("a default fit completes in a script from another origin", async () => {
    const entry = readdirSync(join(project.directory, "dist/assets")).find((name) =>
      /^index-.*\.js$/.test(name),
    );
    const url = `${await startServer()}assets/${entry}`;
    expect(await runScript(`type="module" src="${url}"`)).toEqual(expectedComparison);
  });

  it.each(["worker-src 'none'", "require-trusted-types-for 'script'"])(
    "a default fit completes under %s",
    async (policy) => {
      const { result, errors } = await runInBrowser(`${await startServer(policy)}?default-threads`);
      expect({ result, errors }).toEqual({ result: expectedComparison, errors: [] });
    },
  );

  it("a policy that forbids Wasm gives a typed error that names the directive", async () => {
    const url = await startServer("script-src 'self'");
    expect((await runInBrowser(`${url}?default-threads`)).result).toEqual({
      code: "wasm_unavailable",
      message: expect.stringContaining("'wasm-unsafe-eval'"),
    });
  });

  it("300 loaded default models predict in one page, which can still fit", async () => {
    const { result } = await runInBrowser(`${await startServer()}?many-models`);
    expect(result).toEqual({ matchCount: 600, ...expectedComparison });
  });
});
