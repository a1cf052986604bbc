import { sparseRegression } from "@tunekit/model/testing";
import { expect } from "vitest";

/** Creates a seeded `{ X, y }` for a `Problem`. */
export function createDataset(options) {
  const { X, y } = sparseRegression(options);
  return { X, y };
}

const toArray = (value) => (typeof value === "number" ? [value] : Array.from(value));

/** Compares numbers or arrays, with `tolerance` relative to the largest expected magnitude. */
export function expectClose(actual, expected, tolerance) {
  const [actualValues, expectedValues] = [actual, expected].map(toArray);
  expect(actualValues).toHaveLength(expectedValues.length);
  const error = Math.max(...expectedValues.map((value, i) => Math.abs(actualValues[i] - value)));
  expect(error).toBeLessThanOrEqual(tolerance * Math.max(...expectedValues.map(Math.abs), 1e-6));
}
