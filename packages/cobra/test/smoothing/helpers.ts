import { Random } from "@tunekit/linalg";
import { friedman1 } from "@tunekit/model/testing";
import { expect } from "vitest";

/** Checks |actual − expected| against `tolerance` times the larger of 1 and |expected|. */
export function expectClose(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(expected, (e, i) => Math.abs(actual[i] - e) / Math.max(1, Math.abs(e)));
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThanOrEqual(tolerance);
}

/** Friedman's table, with the predictions of `machines` simulated base learners of unequal accuracy. */
export function simulatePredictions(rows, seed = 0, machines = 4) {
  const { X, y: truth } = friedman1({ rows, columns: 5, seed, noise: 0 });
  const random = new Random(seed + 1000);
  const y = truth.map((value) => value + random.normal());
  const P = truth.map((value, i) =>
    Array.from({ length: machines }, (_, m) => value + 3 * X[i][3] + (1 + m / 2) * random.normal()),
  );
  return { X, P, y };
}

/** `count` values from `low` to `high`, evenly spaced in log scale. */
export function createLogGrid(low, high, count) {
  return Array.from({ length: count }, (_, i) => low * (high / low) ** (i / (count - 1)));
}
