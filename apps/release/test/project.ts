import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { packageOrder } from "../../../scripts/package-order.js";

export const root = join(import.meta.dirname, "../../..");
export const pnpmPath = join(root, "node_modules/.bin/pnpm");
export const publishedDirectories = [...packageOrder.map((name) => `packages/${name}`), "apps/cli"];
export const readManifest = (directory) =>
  JSON.parse(readFileSync(join(root, directory, "package.json"), "utf8"));

/** The result of `compareThreadCounts` in consumer/scenarios.ts. */
export const expectedComparison = {
  slope: expect.closeTo(1.6, 6),
  score: expect.toSatisfy((score) => score > 0.8),
  isIdentical: true,
};

/** The result of `runTableJobs`, whose regression target is 2x + 1, at x = 10 and x = 25. */
export const expectedTableJobs = {
  predictions: Array(3).fill([expect.closeTo(21, 0), expect.closeTo(51, 0)]),
  interval: expect.toSatisfy(([lower, upper]) => 19 < lower && lower < upper && upper < 23),
  smallProbability: expect.toSatisfy((probability) => probability > 0.8),
  depth: 3,
};

/** The environment of a user's shell: without what pnpm, turbo and vitest add to this one. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(NODE_PATH|NODE_ENV|INIT_CWD|TURBO_|VITEST|pnpm_|npm_(package|lifecycle|command|execpath|config_(user_agent|verify)))/.test(
        name,
      ),
  ),
);
env.PATH = env.PATH.split(":")
  .filter((directory) => !directory.includes("node_modules"))
  .join(":");

/** Runs a program and returns its standard output. A failure's message includes both outputs. */
export function runCommand(cwd, program, ...args) {
  try {
    return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Packs every published package into `directory`/tarballs, and returns the paths. */
export function packTarballs(directory) {
  const destination = join(directory, "tarballs");
  mkdirSync(destination);
  const filters = publishedDirectories.flatMap((path) => ["--filter", `./${path}`]);
  runCommand(root, pnpmPath, "-r", ...filters, "pack", "--pack-destination", destination);
  return readdirSync(destination).map((name) => join(destination, name));
}

/** Creates a project outside the checkout that installs tunekit and imports it as `prefix` + name. */
export function createProject(prefix, getSources) {
  const directory = mkdtempSync(join(tmpdir(), "tunekit-user-"));
  const writeFile = (name, text) => writeFileSync(join(directory, name), text);
  cpSync(join(import.meta.dirname, "../consumer"), directory, { recursive: true });
  const scenarios = readFileSync(join(directory, "scenarios.ts"), "utf8");
  writeFile("scenarios.ts", scenarios.replaceAll('"@tunekit/', `"${prefix}`));
  writeFile("package.json", JSON.stringify({ private: true, type: "module" }));
  runCommand(directory, "npm", "install", "--no-audit", "--no-fund", ...getSources(directory));
  return {
    directory,
    writeFile,
    runCommand: (program, ...args) => runCommand(directory, program, ...args),
    compile: () => runCommand(directory, "node", join(root, "node_modules/typescript/bin/tsc")),
    viteConfig: { root: directory, base: "./", configFile: false, logLevel: "error" },
    remove: () => rmSync(directory, { recursive: true, force: true }),
  };
}
