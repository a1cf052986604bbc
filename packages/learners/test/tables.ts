// Seeded tables and small helpers that the tests share.
import { Random, SparseMatrix } from "@tunekit/linalg";
import { blobs, friedman1 } from "@tunekit/model/testing";
import { expect } from "vitest";

/** The first `count` rows to train on, and the rest to test on. */
export function splitTrainTest({ X, y }, count) {
  return { X: X.slice(0, count), y: y.slice(0, count), Q: X.slice(count), yTest: y.slice(count) };
}

/** The tables behind fixtures/scikit-learn.json. */
export const TABLES = {
  friedman: splitTrainTest(friedman1({ rows: 1400, columns: 7, seed: 1 }), 400),
  two: splitTrainTest(blobs({ rows: 2500, columns: 6, seed: 2, separation: 0.9 }), 500),
  four: splitTrainTest(
    blobs({ rows: 2500, columns: 6, seed: 3, classes: 4, separation: 0.9 }),
    500,
  ),
};

/** Integers below `levels`, of which a fraction `zeros` are 0, which gives many ties. */
export function createDiscreteTable(rows, columns, { levels = 4, zeros = 0, seed = 0 } = {}) {
  const random = new Random(seed);
  const drawValue = () => (random.uniform() < zeros ? 0 : random.drawInteger(levels));
  const X = Array.from({ length: rows }, () => Array.from({ length: columns }, drawValue));
  return { X, y: X.map((row) => row[0] + (row[1] > row[2] ? 2 : 0) + random.drawInteger(2)) };
}

/** Documents of `words` words. Those of class 1 use some of the first ten words. */
export function createDocuments(rows, words, seed = 0) {
  const random = new Random(seed);
  const y = Array.from({ length: rows }, (_, i) => i % 2);
  const used = y.map((label) => [
    ...new Set([random.drawInteger(10) + 10 * (1 - label), 20 + random.drawInteger(words - 20)]),
  ]);
  const X = SparseMatrix.fromEntries(rows, words, (put) => {
    for (const [i, row] of used.entries()) for (const word of row) put(i, word, 1);
  });
  return { X, y };
}

/** A regressor's predictions, or a classifier's probabilities row after row. */
export function predictOutputs(model, X) {
  return model.task === "regression" ? [...model.predict(X)] : model.predictProba(X).flat();
}

export function expectClose(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(expected, (value, i) => Math.abs(actual[i] - value));
  expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
}
