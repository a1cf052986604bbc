import { expect, it } from "vitest";
import { createTestDirectory } from "./run.js";

const createCsv = (header, rowCount, formatRow) =>
  `${[header, ...Array.from({ length: rowCount }, (_, i) => formatRow(i))].join("\n")}\n`;
const formatDay = (i) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10);
const createSales = (factor) =>
  createCsv("order_id,day,w,x,y", 100, (i) => {
    const x = (37 * i) % 100;
    return [
      `00${i}`,
      formatDay(i),
      1 + (i % 2),
      factor * x,
      2 * x + 20 * Math.sin(i * i) + 20,
    ].join();
  });
const FILES = { "a.csv": createSales(1), "b.csv": createSales(60) };

it("fit reports the loss on later rows beside the baseline", () => {
  const { run } = createTestDirectory(FILES);
  const command = "fit a.csv -t y -m ridge --time-column day --weight-column w";
  const { validationLosses, baselineLoss, notes } = JSON.parse(run(`${command} --json`).stdout);
  expect(validationLosses).toMatchObject([{ split: "time", column: "day" }, { split: "random" }]);
  expect(baselineLoss).toBeGreaterThan(2 * validationLosses[0].loss);
  expect(notes.join()).toContain('Left out "order_id"');
  expect(run(command).stdout).toMatch(/^later rows \(by "day"\) +[\d.]+ +± [\d.]+ +[\d.]+$/m);
});

it("predict keeps columns and notes values out of range, and evaluate ranks the drift", () => {
  const { run } = createTestDirectory(FILES);
  run("fit a.csv -t y -m ridge -o m.json");
  const { stdout, stderr } = run("predict m.json b.csv --keep-columns order_id,w --interval 0.9");
  expect(stdout).toMatch(/^order_id,w,prediction,lower,upper\n"000",1,/);
  expect(stderr).toMatch(/Column "x": \d+ rows far outside the training range of 0 to 99/);
  expect(run("predict m.json b.csv --keep-columns nope").stderr).toContain('no column "nope"');

  const { scores, drift } = JSON.parse(run("evaluate m.json b.csv --json").stdout);
  expect(scores.r2).toBeLessThan(0);
  expect(drift[0]).toMatchObject({ column: "x", isDrifted: true });
  expect(run("evaluate m.json a.csv").stdout).toMatch(/^model .*\nbaseline .*\n\nDrift/m);
});

it("--class-cost flags a rare class, and a note suggests it", () => {
  const formatRow = (i) => `${Math.sin(i)},${i % 10},${i % 50 === 9 ? "fraud" : "ok"}`;
  const { run } = createTestDirectory({ "a.csv": createCsv("z,x,y", 500, formatRow) });
  const command = "fit a.csv -t y -m logistic -o m.json";
  const plain = run(command);
  expect(plain.stderr).toContain("--class-cost fraud=49");
  expect(plain.stdout).toMatch(/precision +recall +PR-AUC/);
  const { scores } = JSON.parse(run(`${command} --class-cost fraud=49 --json`).stdout);
  expect(scores.recall).toBe(1);
  expect(run("predict m.json a.csv").stdout).toContain("fraud");
  expect(run(`${command} --class-cost frad=2`).stderr).toContain('--class-cost names "frad"');
  expect(run("compare a.csv -t y --models logistic --positive-class ok").stdout).toContain(
    'for the class "ok"',
  );
});

it("types declares the input row and the prediction", () => {
  const formatRow = (i) =>
    `${Math.sin(i)},${formatDay(i)},${["a", '"b""c"', "a"][i % 3]},${i % 2 ? "yes" : "no"}`;
  const { run } = createTestDirectory({ "a.csv": createCsv("x,day,my kind,y", 60, formatRow) });
  run("fit a.csv -t y -m decision-tree -o m.json");
  expect(run("types m.json").stdout.split("\n")).toEqual([
    "export interface Row {",
    "  x: number | null;",
    "  day: Date | string | null;",
    '  "my kind": "a" | "b\\"c" | null;',
    "}",
    "",
    'export type Prediction = "no" | "yes";',
    "",
  ]);
});
