// Plain formulas, independent of the SIMD code that they check.
import { Random } from "@tunekit/linalg";
import { expect } from "vitest";

const computeDifferences = (a, b) => Array.from(a, (value, j) => Math.abs(value - b[j]));
const sum = (values) => values.reduce((total, value) => total + value, 0);

export const createMinkowski = (p) => (a, b) =>
  sum(computeDifferences(a, b).map((difference) => difference ** p)) ** (1 / p);
export const createAgreement = (count) => (a, b) =>
  computeDifferences(a, b).sort((x, y) => x - y)[count - 1];

/** Σwy / Σw, where `getWeight` gives the weight of a point. */
export function computeAverage(points, targets, getWeight) {
  const weights = points.map(getWeight);
  return sum(weights.map((weight, i) => weight * targets[i])) / sum(weights);
}

/** Rows that share a common factor, as base learners' predictions do, with a noisy target and weights. */
export function createSample(rows, columns = 3, seed = 0) {
  const random = new Random(seed);
  const signal = Array.from({ length: rows }, () => random.normal());
  return {
    points: signal.map((s) => Array.from({ length: columns }, () => s + 0.3 * random.normal())),
    targets: signal.map((s) => s + Math.sin(3 * s) + 0.3 * random.normal()),
    weights: signal.map(() => 0.1 + random.uniform()),
  };
}

export function createFolds(rows, k) {
  const all = Array.from({ length: rows }, (_, row) => row);
  return all.slice(0, k).map((fold) => ({
    train: all.filter((row) => row % k !== fold),
    val: all.filter((row) => row % k === fold),
  }));
}

/** The largest |actual − expected| / max(1, |expected|). */
export function computeMaxError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(expected, (e, i) => Math.abs(actual[i] - e) / Math.max(1, Math.abs(e)));
  return errors.reduce((a, b) => Math.max(a, b));
}
