import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { createTestDirectory, LASSO, LINE, PENGUINS } from "./run.js";

const parseCells = (csv) =>
  csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));

describe("fit and predict", () => {
  it("print results on stdout and notes on stderr, and transfer the model between processes", () => {
    const { run } = createTestDirectory({ "a.csv.gz": gzipSync(`${LINE}9,\n`) });
    const fit = run(`fit a.csv.gz ${LASSO} --out m.json`);
    expect(fit.stdout).toMatch(/Selected 1 of 1 feature.*\n.*\nx +1.6\n/);
    expect(fit.stderr).toMatch(/Left out 1 row without a target.\nTask: regression/);
    expect(fit.stderr).not.toContain("\x1b");

    const [header, ...rows] = parseCells(
      run("predict m.json -", { input: "other;X\na;5\nb;NA\n" }).stdout,
    );
    expect([header, rows.map(Number)]).toEqual([
      ["prediction"],
      [expect.closeTo(10, 8), expect.closeTo(6, 8)],
    ]);
  });

  it("tune one alpha per named group of columns", () => {
    const { run } = createTestDirectory({
      "a.csv": "a1,a2,b,y\n1,4,0,3\n2,1,1,5\n3,3,1,8\n4,2,0,9\n5,0,1,11\n",
    });
    const { stdout } = run("fit a.csv --target y --model ridge --penalty-group first=a* --json");
    expect(Object.keys(JSON.parse(stdout).hyperparameters)).toEqual([
      "alpha",
      "alpha[first]",
      "alpha[other]",
    ]);
  });

  it("give JSON on request", () => {
    const { run } = createTestDirectory({ "new.jsonl": '{"x":5}' });
    expect(
      JSON.parse(run(`fit - ${LASSO} --out m.json --json`, { input: LINE }).stdout),
    ).toMatchObject({
      model: "lasso",
      task: "regression",
      intercept: expect.closeTo(2, 8),
      selected: [{ name: "x", coefficient: expect.closeTo(1.6, 8) }],
    });
    expect(JSON.parse(run("predict m.json new.jsonl --json").stdout)).toEqual({
      predictions: [expect.closeTo(10, 8)],
    });
  });

  it("add probabilities, and keep labels as text in a spreadsheet", () => {
    const { run } = createTestDirectory({ "a.csv": "x,y\n1,=1+1\n2,=1+1\n8,b\n9,b\n" });
    run("fit a.csv --target y --model decision-tree --out m.json");
    expect(run("predict m.json a.csv --probabilities").stdout).toBe(
      `prediction,probability_=1+1,probability_b\n"'=1+1",1,0\n"'=1+1",1,0\nb,0,1\nb,0,1\n`,
    );
  });

  it("mark labels such as 007 as text", () => {
    const { run } = createTestDirectory({ "a.csv": "x,y\n1,007\n2,007\n8,1-2\n9,1-2\n" });
    run("fit a.csv --target y --model decision-tree --out m.json");
    expect(run("predict m.json a.csv").stdout).toBe('prediction\n"007"\n"007"\n"1-2"\n"1-2"\n');
  });

  it("add intervals from an ensemble of named machines", () => {
    const { run, read } = createTestDirectory();
    const options =
      "--model gradient-cobra --set machines=ridge,k-neighbors --seed 3 --threads 1 --out m.json";
    expect(
      run(["fit", PENGUINS, "--target", "body mass (g)", ...options.split(" ")]).stdout,
    ).toMatch(/bandwidth = .*Ridge/s);
    run(["predict", "m.json", PENGUINS, "--interval", "0.9", "--out", "p.csv"]);
    const [header, ...rows] = parseCells(read("p.csv"));
    expect([header, rows.length]).toEqual([["prediction", "lower", "upper"], 344]);
    expect(rows.every(([value, lower, upper]) => +lower < +value && +value < +upper)).toBe(true);
  });

  it("replace a file's control characters in terminal output", () => {
    const { stdout } = createTestDirectory({ "a.csv": LINE.replace("x", "\x1b[2Jx") }).run(
      `fit a.csv ${LASSO}`,
    );
    expect(stdout).toContain("\uFFFD[2Jx");
  });
});

it.each(["stacked-cobra --set machines=precomputed", "lasso --set cv=timeSeries"])(
  "--set accepts the documented value in %s",
  (flags) => {
    const rows = Array.from({ length: 40 }, (_, i) => `${i + (i % 3)},${i - (i % 2)},${i}`);
    const { run } = createTestDirectory({ "a.csv": ["a,b,y", ...rows].join("\n") });
    const { status, stdout } = run(`fit a.csv --target y --model ${flags}`);
    expect([status, stdout]).toEqual([0, expect.stringContaining("Cross-validated RMSE")]);
  },
);

describe("compare", () => {
  it("ranks the models, and writes a report", () => {
    const { run, read } = createTestDirectory();
    const { stdout } = run([
      "compare",
      PENGUINS,
      ..."-t Species --models decision-tree,logistic --json --report r.html".split(" "),
    ]);
    const { results, metric } = JSON.parse(stdout);
    expect(metric).toBe("logLoss");
    expect(results.map(({ model }) => model).sort()).toEqual([
      "decision-tree",
      "logistic-regression",
    ]);
    expect(results[0].scores.logLoss).toBeLessThan(results[1].scores.logLoss);
    expect(results[0].scores.accuracy).toBeGreaterThan(0.95);
    expect(read("r.html")).toMatch(/<svg/);
  });

  it("runs on the penguins when there are no arguments", () => {
    const { stdout, status } = createTestDirectory().run([]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/RMSE.*\nlasso .*alpha = .*log loss.*\nsuper-learner /s);
  });
});

describe("an error is one line on stderr, with a failing status", () => {
  it.each([
    ["fit none.csv -t y", "Cannot read none.csv: no such file or directory."],
    ["fit a.csv -t price", 'a.csv: there is no column "price". It has "x", "y".'],
    ["fit a.csv", "say which column to predict with --target"],
    ["compare broken.csv -t y", "broken.csv, line 6: the row has 3 cells"],
    ["fit dates.csv -t y", "Set --date-order to dmy or mdy"],
    ["fit a.csv -t y --model laso", 'Unknown model "laso"'],
    ["fit a.csv -t y --model lasso --set alfa=1", 'unknown option "alfa"'],
    ["fit a.csv -t y --threads 0", "threads must be a whole number"],
    ["fit a.csv --targt y", "unknown option '--targt' (Did you mean --target?)"],
    ["predict a.csv a.csv", "a.csv: The saved model is not valid JSON"],
  ])("%s", (args, message) => {
    const files = {
      "a.csv": LINE,
      "broken.csv": `${LINE}5,1,1\n`,
      "dates.csv": "x,y\n1/2/2024,1\n",
    };
    const { status, stdout, stderr } = createTestDirectory(files).run(args);
    expect([status, stdout, stderr.split("\n")]).toEqual([
      1,
      "",
      [expect.stringContaining(message), ""],
    ]);
  });
});

it("--help gives examples and the models, even after pnpm's --", () => {
  expect(createTestDirectory().run("-- fit --help").stdout).toMatch(
    /stacked-cobra.*Examples:\n {2}tunekit fit/s,
  );
});

describe("relative paths", () => {
  const runAsScript = (caller) => ({
    ...process.env,
    INIT_CWD: caller,
    npm_lifecycle_event: "start",
  });

  it("start from the caller's directory under the checkout's start script", () => {
    const { run, cwd, list } = createTestDirectory({ "a.csv": LINE });
    run(`fit a.csv ${LASSO} --out m.json`, {
      cwd: fileURLToPath(new URL("../../..", import.meta.url)),
      env: runAsScript(cwd),
    });
    expect(list()).toEqual(["a.csv", "m.json"]);
  });

  it("start from the working directory under any other script", () => {
    const { run } = createTestDirectory({ "a.csv": LINE });
    expect(run(`fit a.csv ${LASSO}`, { env: runAsScript(createTestDirectory().cwd) }).status).toBe(
      0,
    );
  });
});
