import { DenseMatrix, Random } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { fitTails } from "../src/stacked-cobra/fit-tails.js";
import { hasLowerError } from "../src/stacking/significance.js";
import { removeOutlierBias } from "../src/stacking/target-outliers.js";

describe("the intercept of a stack of 100 rows", () => {
  const X = DenseMatrix.fromRows(Array.from({ length: 100 }, () => [0]));
  function computeIntercept(outlierCount, getTarget) {
    const y = new Float64Array(100).map((_, i) => (i < outlierCount ? 1002 : getTarget(i)));
    const stack = { weights: Float64Array.of(1), intercept: 0 };
    return removeOutlierBias(stack, { X, y }).intercept;
  }

  it("excludes the excess of one outlier of a signed target", () => {
    expect(computeIntercept(1, (i) => (-1) ** i)).toBeCloseTo(-10, 10);
  });

  it("includes three outliers, or one of a non-negative target", () => {
    expect(computeIntercept(3, (i) => (-1) ** i)).toBe(0);
    expect(computeIntercept(1, (i) => i % 2)).toBe(0);
  });
});

it("finds no significant reduction of the error in a single row", () => {
  const y = new Float64Array(80).fill(1).with(0, 100);
  const baseline = new Float64Array(80);
  expect(hasLowerError({ y }, baseline.with(0, 100), baseline)).toBe(false);
  expect(hasLowerError({ y }, y.map((target) => target / 2).with(0, 0), baseline)).toBe(true);
});

it.each([
  [80, 2],
  [2000, 0],
])("given %i rows, keeps %i tails whose trend is too steep", (rowCount, tailCount) => {
  const random = new Random(0);
  const y = new Float64Array(rowCount).map(() => random.normal());
  const X = DenseMatrix.fromRows(Array.from(y, (target) => [target, 1.1 * target, target]));
  const calibration = { data: { X, y }, plan: {}, roles: { linear: 1, kernel: 1 } };
  expect(fitTails(calibration, y)).toHaveLength(tailCount);
});
