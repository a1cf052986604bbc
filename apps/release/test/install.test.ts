import { pathToFileURL } from "node:url";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { runInBrowser } from "./browser.js";
import {
  createProject,
  expectedComparison,
  expectedTableJobs,
  packTarballs,
  publishedDirectories,
  readManifest,
  root,
} from "./project.js";

const entries = publishedDirectories
  .map(readManifest)
  .flatMap(({ name, exports = {} }) =>
    Object.keys(exports).map((subpath) => name.replace("@tunekit/", "") + subpath.slice(1)),
  );

describe.each([
  ["tarballs", "@tunekit/", packTarballs],
  ["the git URL", "tunekit/", () => [`git+${pathToFileURL(root)}`]],
])("installed from %s", (_, prefix, getSources) => {
  let project: ReturnType<typeof createProject>;

  beforeAll(() => {
    project = createProject(prefix, getSources);
  });
  afterAll(() => project.remove());

  it("the command fits a table and predicts from the saved model", () => {
    const rows = Array.from(
      { length: 40 },
      (_, i) => `${i},${i % 2 ? "odd" : "even"},${2 * i + 1}`,
    );
    project.writeFile("line.csv", ["x,kind,y", ...rows].join("\n"));
    project.writeFile("new.csv", "x,kind\n10,even\n");
    for (const model of ["lasso", "gradient-cobra"]) {
      project.runCommand(
        "npx",
        "tunekit",
        "fit",
        "line.csv",
        "--target",
        "y",
        "--model",
        model,
        "--out",
        "model.json",
        "--report",
        "report.html",
      );
      const [header, prediction] = project
        .runCommand("npx", "tunekit", "predict", "model.json", "new.csv")
        .split(/\r?\n/);
      expect(header).toBe("prediction");
      expect(Math.abs(Number(prediction) - 21)).toBeLessThan(2);
    }
  });

  it.each(entries)("%s loads through import and require", (entry) => {
    const specifier = JSON.stringify(prefix + entry);
    const program = `import(${specifier}).then((module) => console.log(Object.keys(module).length, Object.keys(require(${specifier})).length))`;
    const [imported, required] = project
      .runCommand("node", "--input-type=commonjs", "-e", program)
      .split(" ")
      .map(Number);
    expect(imported).toBeGreaterThan(0);
    expect(required).toBe(imported);
  });

  it("strict TypeScript checks every entry's types, and the scenarios run in Node", () => {
    project.writeFile(
      "entries.ts",
      entries.map((entry) => `import "${prefix}${entry}";\n`).join(""),
    );
    project.compile();
    // A fit succeeds even if its workers fail, so report their events separately.
    project.writeFile(
      "log-workers.js",
      `process.on("worker", (worker) => {
        console.log("started");
        worker.on("error", (error) => console.log(error.message));
      });`,
    );
    const args = ["--import", "./log-workers.js", "out/main.js", "two-threads"];
    const lines = project
      .runCommand("node", ...args)
      .trim()
      .split("\n");
    expect(JSON.parse(lines.pop())).toEqual(expectedComparison);
    expect(new Set(lines)).toEqual(new Set(["started"]));
    expect(JSON.parse(project.runCommand("node", "out/main.js", "table-jobs"))).toEqual(
      expectedTableJobs,
    );
  });

  it.each([
    ["Vite's dev server", async (config) => (await createServer(config)).listen()],
    ["a Vite build", (config) => build(config).then(() => preview(config))],
  ])("the scenarios run in a page from %s", async (_, startServer) => {
    const server = await startServer(project.viteConfig);
    onTestFinished(() => server.close());
    const url = `${server.resolvedUrls.local[0]}?two-threads`;
    const { result, workerCount, errors } = await runInBrowser(url);
    expect({ result, errors }).toEqual({ result: expectedComparison, errors: [] });
    expect(workerCount).toBeGreaterThan(0);
    expect(await runInBrowser(`${server.resolvedUrls.local[0]}?table-jobs`)).toMatchObject({
      result: expectedTableJobs,
      errors: [],
    });
  });
});
