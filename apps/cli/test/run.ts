import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../bin/cli.js", import.meta.url));
export const PENGUINS = fileURLToPath(new URL("../data/penguins.csv", import.meta.url));

/** y = 2x + 1. With LASSO, the slope is 1.6 and the intercept 2. */
export const LINE = "x,y\n1,3\n2,5\n3,7\n4,9\n";
export const LASSO = "--target y --model lasso --set alpha=0.5 --set standardize=false";

/**
 * Creates a temporary directory with `files` for one test, and functions that run the command in
 * it.
 */
export function createTestDirectory(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "tunekit-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const toArgv = (args) => [BIN, ...(Array.isArray(args) ? args : args.split(" "))];
  return {
    cwd,
    run: (args, options) =>
      spawnSync(process.execPath, toArgv(args), { cwd, encoding: "utf8", ...options }),
    start: (args) => spawn(process.execPath, toArgv(args), { cwd }),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    list: () => readdirSync(cwd).sort(),
  };
}
