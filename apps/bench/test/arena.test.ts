import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "tunekit-arena-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

// The test targets are 2 above the training line, so an exact fit has an RMSE of 2.
for (const name of ["first", "second"]) {
  for (const [split, offset] of Object.entries({ train: 0, test: 2 })) {
    const rows = Array.from({ length: 30 }, (_, i) => `${i % 7},${3 * (i % 7) + offset}`);
    writeFileSync(join(directory, `${name}.${split}.csv.gz`), gzipSync(`x,y\n${rows.join("\n")}`));
  }
}
const entry = { target: "y", task: "regression", tier: "plain" };
const tables = { first: entry, second: { ...entry, rivalLoss: 8, rivalSeconds: 1 } };
writeFileSync(join(directory, "tables.json"), JSON.stringify(tables));
writeFileSync(join(directory, "peers.json"), '{"first":{"rival":{"loss":2,"seconds":1}}}');

function runArena(...args) {
  const main = join(import.meta.dirname, "../dist/main.js");
  const model = ["--model", "ridge", "--options", '{"alpha":1e-9}'];
  return spawnSync(process.execPath, [main, "arena", "--data", directory, ...model, ...args], {
    encoding: "utf8",
  });
}

it("prints each table's loss ratio, then the geometric mean and the worst ratio", () => {
  const { stdout } = runArena();
  expect(stdout).toMatch(/\| first \| plain \| ridge \| 2 \|.*\| 1\.000 \|/);
  expect(stdout).toMatch(/\| second \| plain \| ridge \| 2 \|.*\| 0\.250 \|/);
  expect(stdout).toContain("| plain | rival | 2 | 0.500 | 1.000 |");
});

it("selects tables by name or tier", () => {
  expect(runArena("--only", "plain/", "--skip", "first", "--list").stdout).toBe("plain/second\n");
  expect(runArena("--only", "rich/").stderr).toContain("matches --only");
});
