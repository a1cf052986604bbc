import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it } from "vitest";
import { pages, repositoryRoot } from "./pages.js";

const outputDirectory = join(import.meta.dirname, "../blocks");

const blocks = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(({ 1: language, 2: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    return {
      location: `${path}:${line}`,
      name: `${path.replaceAll("/", "_")}_${line}`,
      language,
      code,
    };
  }),
);
const programs = blocks.filter(({ language }) => language === "ts");

let compilation: ReturnType<typeof spawnSync>;

beforeAll(() => {
  rmSync(outputDirectory, { recursive: true, force: true });
  mkdirSync(join(outputDirectory, "src"), { recursive: true });
  for (const { name, code } of programs)
    writeFileSync(join(outputDirectory, "src", `${name}.ts`), code);
  writeFileSync(
    join(outputDirectory, "tsconfig.json"),
    JSON.stringify({
      extends: join(repositoryRoot, "tsconfig.base.json"),
      compilerOptions: { declaration: false },
    }),
  );
  const tsc = join(repositoryRoot, "node_modules/typescript/bin/tsc");
  compilation = spawnSync(process.execPath, [tsc, "-p", outputDirectory], { encoding: "utf8" });
}, 120_000);

it("every code block has a known language tag, so that no TypeScript example is skipped", () => {
  expect(programs.length).toBeGreaterThan(0);
  const unknownBlocks = blocks.filter(
    ({ language }) => !["ts", "sh", "text", "json", "mermaid"].includes(language),
  );
  expect(unknownBlocks.map(({ location }) => location)).toEqual([]);
});

it("the examples compile as strict TypeScript", () => {
  expect({ status: compilation.status, output: compilation.stdout }).toEqual({
    status: 0,
    output: "",
  });
});

it.concurrent.for(programs)("$location runs", async ({ name }, { expect }) => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [`dist/${name}.js`], {
    cwd: outputDirectory,
  });
  expect(stderr).toBe("");
  expect(stdout).not.toMatch(/\bNaN\b/);
});
