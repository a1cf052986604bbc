import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTable } from "@tunekit/data";
import { friedman1 } from "@tunekit/model/testing";
import { afterAll, describe, expect, it } from "vitest";

const directory = mkdtempSync(join(tmpdir(), "tunekit-bench-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

const { X, y } = friedman1({ rows: 60, columns: 5 });
const formatCsv = (formatTarget) =>
  `a,b,c,d,e,target\n${X.map((row, i) => `${row},${formatTarget(y[i])}`).join("\n")}`;
writeFileSync(
  join(directory, "numbers.csv"),
  formatCsv((value) => value),
);
writeFileSync(
  join(directory, "labels.csv"),
  formatCsv((value) => (value > 14 ? "high" : "low")),
);

const missingProgram = join(directory, "absent");
const createMockPeerEnv = (behavior) => ({
  TUNEKIT_PYTHON: join(import.meta.dirname, "fixtures/peer.js"),
  MOCK_PEER: behavior,
});

function runBench(args, env = {}) {
  const main = join(import.meta.dirname, "../dist/main.js");
  const peers = { TUNEKIT_PYTHON: missingProgram, TUNEKIT_RSCRIPT: missingProgram };
  const options = {
    encoding: "utf8",
    cwd: directory,
    env: { ...process.env, INIT_CWD: directory, ...peers, ...env },
  };
  return spawnSync(process.execPath, [main, ...args.split(" ")], options);
}

const extractSpeedRows = (stdout) =>
  stdout.split("\n").filter((line) => / \| [\d,]+ × [\d,]+ \| /.test(line));

describe("speed", () => {
  it("runs every workload with --tiny and no peers, and lists the skipped peers", () => {
    const { status, stdout, stderr } = runBench("--tiny --data .");
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    const names = runBench("--list --data .").stdout.trim().split("\n");
    expect(new Set(names).size).toBe(names.length);
    expect(names).toContain("real/labels");
    expect(extractSpeedRows(stdout).length).toBeGreaterThanOrEqual(names.length);
    expect(stdout).not.toMatch(/failed|not reached|NaN|undefined/);
    expect(stdout).toMatch(
      /Hardware: .*Node.*\n\nPeers: none.\n\nSkipped peers: glmnet .*kfc-procedure/,
    );
  });

  const lassoArguments = "--only sparse/lasso-small --peers scikit-learn";

  it("runs tunekit in one process per thread count, and compares its loss with a peer's", () => {
    const { stdout } = runBench(lassoArguments, createMockPeerEnv("100"));
    expect(extractSpeedRows(stdout)).toEqual([
      expect.stringContaining("scikit-learn 1,000 s"),
      expect.stringMatching(/\d generators .* median [\d,.]+×, worst [\d,.]+×/),
    ]);
    expect(stdout).toMatch(/scikit-learn 1,000 s \| [\d,.]+×, [\d,.]+× .* against 100: better/);
    expect(stdout).toContain("Peers: scikit-learn 1.0.");
    expect(runBench(`${lassoArguments} --tiny`, createMockPeerEnv("0.001")).stdout).toContain(
      "against 0.001: **worse**",
    );
  });

  it("kills a peer at the timeout, and reports the speedup as a lower bound", () => {
    const { stdout } = runBench(`${lassoArguments} --tiny --cap 0.1`, createMockPeerEnv("hangs"));
    expect(stdout).toMatch(/scikit-learn over 0.1 s \| over [\d,.]+×/);
  });

  it("reports a peer's crash, and continues", () => {
    const { status, stdout, stderr } = runBench(
      `${lassoArguments} --tiny`,
      createMockPeerEnv("crashes"),
    );
    expect(stderr).toMatch(/scikit-learn failed: .*mock failure/);
    expect(stdout).toContain("scikit-learn failed");
    expect(status).toBe(0);
  });

  it("generates different data for a different seed", () => {
    const measureLoss = (seed) =>
      runBench(`${lassoArguments} --tiny --seed ${seed}`).stdout.match(/CV loss [\d.]+/)[0];
    expect(measureLoss(1)).not.toBe(measureLoss(2));
  });

  it("writes the printed rows to --csv, with their sections and without markup", async () => {
    // A subdirectory keeps the file out of the tables that `--data .` lists.
    mkdirSync(join(directory, "output"));
    const { stdout } = runBench(
      "--tiny --only sparse/lasso-small,everyday/use-lasso --peers scikit-learn --csv output/speed.csv",
      createMockPeerEnv("0.001"),
    );
    const table = await readTable(readFileSync(join(directory, "output/speed.csv")));
    const rows = table.head(table.rows);
    expect(stdout).toContain(`| ${table.names.slice(1).join(" | ")} |`);
    expect(table.names[0]).toBe("Section");
    expect(rows.map(([section]) => section)).toEqual([
      ...Array(2).fill("Tuned sparse models"),
      ...Array(5).fill("Everyday use"),
    ]);
    expect(
      rows.map(([, ...cells]) => `| ${cells.map((cell) => cell || "–").join(" | ")} |`),
    ).toEqual(extractSpeedRows(stdout.replaceAll("**", "")));
    expect(rows[0].at(-1)).toMatch(/: worse$/);
  });

  it("fails before any workload if the --csv file cannot be written", () => {
    const { status, stdout, stderr } = runBench("--tiny --csv absent/speed.csv");
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toContain("speed.csv");
  });

  it("rejects an unknown peer with a one-line error", () => {
    const { status, stderr } = runBench("--peers sparho");
    expect(status).toBe(1);
    expect(stderr).toMatch(/^bench: peers\[0\] must be one of .*"sparho".\n$/);
  });
});

describe("accuracy", () => {
  it("prints errors, coverage and accuracy with no peer", () => {
    const { status, stdout } = runBench("accuracy --tiny --cache empty");
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /Test RMSE.*StackedCOBRA.*Coverage.*%.*log loss.*SuperLearner.*accuracy.*%/s,
    );
  });

  it("caches peer predictions by split and version, and uses them if the peer is unavailable", () => {
    const args = "accuracy --tiny --data . --only numbers --models KernelSmoother --cache cached";
    const logPath = join(directory, "calls.log");
    const runAndCountCalls = (extraArguments, env) => {
      runBench(args + extraArguments, { ...createMockPeerEnv("1"), MOCK_LOG: logPath, ...env });
      return readFileSync(logPath, "utf8").length;
    };
    const callCounts = [
      runAndCountCalls(""),
      runAndCountCalls(""),
      runAndCountCalls(" --seed 1"),
      runAndCountCalls("", { MOCK_VERSION: "2" }),
    ];
    expect(callCounts).toEqual([4, 4, 8, 12]);
    expect(runBench(args).stdout).toMatch(/\| numbers \| [\d.]+ \(1.000\)/);
  });
});
