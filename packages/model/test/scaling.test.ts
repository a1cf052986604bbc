import { DenseMatrix, SparseMatrix } from "@tunekit/linalg";
import { applyScaling, minMaxScaler, standardScaler } from "@tunekit/model";
import { describe, expect, it } from "vitest";

const rows = [
  [0, 0.1, 2],
  [0, 0.1, 4],
  [6, 0.1, 6],
  [6, 0.1, 100],
];

describe.each([DenseMatrix, SparseMatrix])("on a %o", (Class) => {
  const X = Class.fromRows(rows);
  const weights = Float64Array.of(1, 1, 2, 0);

  it("standard scaling uses the weighted population deviation, and zeroes a constant", () => {
    const scaling = standardScaler().learn(X, weights);
    expect([...scaling.center]).toEqual([3, 0.1, 4.5]);
    expect([...scaling.scale]).toEqual([3, 1, expect.closeTo(Math.sqrt(2.75), 12)]);
    expect(applyScaling(scaling, X).toRows()[0].slice(0, 2)).toEqual([-1, 0]);
  });

  it("min-max scaling maps the weighted rows onto [0, 1]", () => {
    expect(applyScaling(minMaxScaler().learn(X, weights), X).toRows()).toEqual([
      [0, 0, 0],
      [0, 0, 0.5],
      [1, 0, 1],
      [1, 0, 24.5],
    ]);
  });
});

it("a sparse column with no zeros is constant whatever rounding does to its weights", () => {
  const X = SparseMatrix.fromRows([[0.3], [0.3], [0.3]]);
  expect([...standardScaler().learn(X, Float64Array.of(0.1, 0.2, 0.7)).scale]).toEqual([1]);
});

it("takes plain rows, and rejects a table of another width", () => {
  const scaling = standardScaler().learn([[1], [3]]);
  expect(applyScaling(scaling, [[5]]).toRows()).toEqual([[3]]);
  expect(() => applyScaling(scaling, [[1, 2]])).toThrow(/has 1 values; expected 2/);
  expect(() => standardScaler().learn([[Number.NaN]])).toThrow(/row 0, column 0/);
});
