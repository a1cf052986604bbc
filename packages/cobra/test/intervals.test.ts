import { StackedCOBRA, SuperLearner } from "@tunekit/cobra";
import { KNeighborsRegressor } from "@tunekit/learners";
import { Ridge } from "@tunekit/linear";
import { friedman1 } from "@tunekit/model/testing";
import { expect, it } from "vitest";

/** Fits one precomputed base learner that predicts 0, so that the absolute errors are 1, 2, …, `rows`. */
const fitWithErrors = (rows, options) =>
  new SuperLearner({ machines: "precomputed" }).fit(
    Array.from({ length: rows }, () => [0]),
    Array.from({ length: rows }, (_, i) => (i + 1) * (-1) ** i),
    options,
  );
const getHalfWidth = (model, level) => model.predictInterval([[0]], { level }).upper[0];

it("uses the error of rank ⌈(n + 1)·level⌉", async () => {
  const model = await fitWithErrors(19);
  expect([0.5, 0.8, 0.81, 0.95].map((level) => getHalfWidth(model, level))).toEqual([
    10, 16, 17, 19,
  ]);
  const { lower, prediction, upper } = model.predictInterval([[5]]);
  expect([...lower, ...prediction, ...upper]).toEqual([-13, 5, 23]);
});

it("weights the quantile by the sample weights", async () => {
  const sampleWeight = Array.from({ length: 20 }, (_, i) => (i < 10 ? 9 : 1));
  expect(getHalfWidth(await fitWithErrors(20, { sampleWeight }), 0.8)).toBe(10);
});

it("bounds the saved size on many rows, and rounds the width up", async () => {
  const model = await fitWithErrors(50_000);
  expect(JSON.stringify(model).length).toBeLessThan(80_000);
  expect(getHalfWidth(model, 0.9)).toBeGreaterThanOrEqual(45_001);
  expect(getHalfWidth(model, 0.9)).toBeLessThan(45_015);
});

it("rejects a level that needs more rows, or is outside (0, 1)", async () => {
  const model = await fitWithErrors(19);
  expect(() => getHalfWidth(model, 0.99)).toThrow(/needs 99 held-out rows.*0\.95/);
  expect(() => getHalfWidth(model, 90)).toThrow(/level must be/);
});

it("covers about the requested fraction of new rows", async () => {
  const { X, y } = friedman1({ rows: 4000, columns: 6 });
  const machines = [new Ridge(), new KNeighborsRegressor()];
  const model = await new StackedCOBRA({ machines }).fit(X.slice(0, 1000), y.slice(0, 1000));
  for (const level of [0.5, 0.9]) {
    const { lower, upper } = model.predictInterval(X.slice(1000), { level });
    const covered = y.slice(1000).filter((value, i) => value >= lower[i] && value <= upper[i]);
    expect(Math.abs(covered.length / 3000 - level)).toBeLessThan(0.035);
  }
});
