import { expect, it } from "vitest";
import { createTestDirectory } from "./run.js";

const ROWS = Array.from({ length: 40 }, (_, i) => [i % 5, i % 4, 100 + (i % 5) + 10 * (i % 4)]);
const TABLE = ["small,large,y", ...ROWS.map(String)].join("\n");

it("fit prints a summary and importances, and predict --explain each row's largest contributions", () => {
  const { run } = createTestDirectory({ "a.csv": TABLE, "new.csv": "small,large\n4,0\n0,1.5\n" });
  const command = "fit a.csv --target y --model linear-regression --out m.json";
  expect(run(command).stdout).toMatch(/relies most on "large".*importance.*\nlarge .*\nsmall /s);
  expect(JSON.parse(run(`${command} --json`).stdout).featureImportances[0].column).toBe("large");

  const [header, ...rows] = run("predict m.json new.csv --explain 1").stdout.trim().split("\n");
  const parseCell = (cell) => (Number.isNaN(+cell) ? cell : Math.round(1000 * cell) / 1000 + 0);
  expect(header).toBe("prediction,base_value,column_1,contribution_1,other_contributions");
  expect(rows.map((row) => row.split(",").map(parseCell))).toEqual([
    [104, 117, "large", -15, 2],
    [115, 117, "small", -2, 0],
  ]);
  const { explanations } = JSON.parse(run("predict m.json new.csv --explain 5 --json").stdout);
  expect(explanations[0].contributions.map(({ column }) => column)).toEqual(["large", "small"]);
  expect(run("predict m.json new.csv --explain 0").stderr).toMatch(/number of contributions/);
});
