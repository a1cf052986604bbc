import { spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  closeSync,
  linkSync,
  lstatSync,
  openSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { BIN, createTestDirectory, LASSO, LINE } from "./run.js";

const MANY = `x\n${"1.2345\n".repeat(100_000)}`;

describe.skipIf(process.platform === "win32")("written files", () => {
  it("are never an input, by any name", () => {
    const { run, read, cwd } = createTestDirectory({ "a.csv": LINE });
    symlinkSync("a.csv", join(cwd, "soft"));
    linkSync(join(cwd, "a.csv"), join(cwd, "hard"));
    const stdin = openSync(join(cwd, "a.csv"));
    const runs = [
      ...["--out ./a.csv", "--out soft", "--report hard"].map((flag) =>
        run(`fit a.csv ${LASSO} ${flag}`),
      ),
      run(`fit - ${LASSO} --out a.csv`, { stdio: [stdin, "pipe", "pipe"] }),
      run("predict a.csv - --out a.csv"),
    ];
    closeSync(stdin);
    for (const { stderr } of runs) expect(stderr).toContain("it is an input");
    expect(read("a.csv")).toBe(LINE);
  });

  it("that cannot be written are rejected before fitting", () => {
    const { run } = createTestDirectory();
    expect(run("fit none.csv --out no/m.json").stderr).toContain("Cannot write no/m.json");
    expect(run("fit none.csv --out .").stderr).toContain("it is a directory");
    expect(run("fit none.csv --out m --report ./m").stderr).toContain("twice");
  });

  it("keep their permissions and the links to them when they are replaced", () => {
    const { run, read, list, cwd } = createTestDirectory({ "a.csv": LINE, "m.json": "old" });
    chmodSync(join(cwd, "m.json"), 0o600);
    symlinkSync("m.json", join(cwd, "link"));
    run(`fit a.csv ${LASSO} --out link`);
    expect(JSON.parse(read("m.json")).format).toBe("tunekit");
    expect([
      statSync(join(cwd, "m.json")).mode & 0o777,
      lstatSync(join(cwd, "link")).isSymbolicLink(),
    ]).toEqual([0o600, true]);
    expect(list()).toEqual(["a.csv", "link", "m.json"]);
  });

  it("stay intact when a write exceeds the file size limit", () => {
    const { run, read, list, cwd } = createTestDirectory({
      "a.csv": LINE,
      "new.csv": MANY,
      "p.csv": "old",
    });
    run(`fit a.csv ${LASSO} --out m.json`);
    const script = 'ulimit -f 8; "$0" "$1" predict m.json new.csv --out p.csv';
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, BIN], {
      cwd,
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([1, "tunekit: Cannot write p.csv: file too large.\n"]);
    expect([read("p.csv"), list()]).toEqual(["old", ["a.csv", "m.json", "new.csv", "p.csv"]]);
  });

  it.each(["", "--json"])("report a partial write to redirected standard output %s", (flag) => {
    const { run, cwd } = createTestDirectory({ "a.csv": LINE, "new.csv": MANY });
    run(`fit a.csv ${LASSO} --out m.json`);
    const script = `ulimit -f 64; "$0" "$1" predict m.json new.csv ${flag} > p.csv`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, BIN], {
      cwd,
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([
      1,
      "tunekit: Cannot write standard output: file too large.\n",
    ]);
  });

  it.each(["--out --json", "-o --hold-out", "--report -o m.json", "--groups --unknown"])(
    "are not named after a flag: %s",
    (flags) => {
      const { run, list } = createTestDirectory({ "a.csv": LINE });
      const { status, stderr } = run(`fit a.csv ${LASSO} ${flags}`);
      expect([status, list()]).toEqual([1, ["a.csv"]]);
      expect(stderr).toContain(`${flags.split(" ")[0]} needs a value`);
    },
  );

  it("omit the input's directory from a report", () => {
    const { run, read, cwd } = createTestDirectory({ "a.csv": LINE });
    run(["fit", join(cwd, "a.csv"), ...LASSO.split(" "), "--report", "r.html"]);
    expect(read("r.html")).toContain("a.csv");
    expect(read("r.html")).not.toContain(cwd);
  });

  it("stay intact after SIGINT", async () => {
    const { start, read, list } = createTestDirectory({ "m.json": "old" });
    const child = start(`fit - ${LASSO} --out m.json`);
    // Exceeds the pipe buffer, so the command is running once the write completes.
    await new Promise((resolve) => child.stdin.write(MANY, resolve));
    child.kill("SIGINT");
    expect(await once(child, "close")).toEqual([null, "SIGINT"]);
    expect([read("m.json"), list()]).toEqual(["old", ["m.json"]]);
  });
});

it("a closed pipe ends the command without an error message", async () => {
  const { run, start } = createTestDirectory({ "a.csv": LINE, "new.csv": MANY });
  run(`fit a.csv ${LASSO} --out m.json`);
  const child = start("predict m.json new.csv");
  const errors = child.stderr.toArray();
  child.stdout.once("data", () => child.stdout.destroy());
  expect([await once(child, "close"), await errors]).toEqual([[0, null], []]);
});
