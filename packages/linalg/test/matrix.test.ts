import { DenseMatrix, SparseMatrix, toMatrix } from "@tunekit/linalg";
import { leastSquares, toMlMatrix } from "@tunekit/linalg/ml-matrix";
import * as fc from "fast-check";
import { Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";

const cell = fc.oneof(fc.constant(0), fc.integer({ min: -9, max: 9 }));
const matrixArbitrary = fc.integer({ min: 1, max: 6 }).chain((width) =>
  fc.array(fc.array(cell, { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 70,
  }),
);
const checkAllMatrices = (check) =>
  fc.assert(fc.property(matrixArbitrary, check), { seed: 1, numRuns: 50 });

describe.each([DenseMatrix, SparseMatrix])("%o", (Class) => {
  it("round-trips its rows and elements", () =>
    checkAllMatrices((rows) => {
      const matrix = Class.fromRows(rows);
      expect(matrix.toRows()).toEqual(rows);
      expect(rows.map((row, i) => row.map((_, j) => matrix.get(i, j)))).toEqual(rows);
    }));

  it("selects rows in any order, with duplicates", () =>
    checkAllMatrices((rows) => {
      const indices = [rows.length - 1, 0, rows.length >> 1, 0];
      expect(Class.fromRows(rows).selectRows(indices).toRows()).toEqual(
        indices.map((i) => rows[i]),
      );
    }));

  it("multiplies as ml-matrix does", () =>
    checkAllMatrices((rows) => {
      const vector = rows[0].map((_, j) => j - 1);
      const expected = new Matrix(rows).mmul(Matrix.columnVector(vector)).getColumn(0);
      expect([...Class.fromRows(rows).times(vector)]).toEqual(expected);
    }));

  it("returns each column's entries", () =>
    checkAllMatrices((rows) => {
      const matrix = Class.fromRows(rows);
      const rebuilt = rows.map((row) => row.map(() => 0));
      for (let j = 0; j < matrix.columns; j++) {
        const { values, rowIndices } = matrix.getColumnEntries(j);
        for (const [k, value] of values.entries()) rebuilt[rowIndices?.[k] ?? k][j] = value;
      }
      expect(rebuilt).toEqual(rows);
    }));

  it("is restored after structured clone", () => {
    const matrix = Class.fromRows([
      [1, 0],
      [0, 2],
    ]);
    expect(toMatrix("X", structuredClone(matrix))).toStrictEqual(matrix);
  });

  it("is revalidated at each entry point, since its values are mutable", () => {
    const matrix = Class.fromRows([
      [1, 0],
      [3, 2],
    ]);
    matrix.values[1] = Number.NaN;
    expect(() => toMatrix("f: X", matrix)).toThrow("f: X at row 1, column 0 is NaN");
  });
});

it("stores dense values column by column", () => {
  expect(new DenseMatrix({ rows: 2, columns: 2, values: [1, 2, 3, 4] }).toRows()).toEqual([
    [1, 3],
    [2, 4],
  ]);
});

it("converts to and from ml-matrix", () => {
  const rows = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  expect(toMlMatrix(SparseMatrix.fromRows(rows)).to2DArray()).toEqual(rows);
  expect(toMatrix("X", new Matrix(rows)).toRows()).toEqual(rows);
});

it("finds the minimum-norm least-squares solution of a singular system", () => {
  const [a, b] = leastSquares(
    [
      [1, 1],
      [2, 2],
      [3, 3],
    ],
    [2, 4, 6],
  );
  expect(a).toBeCloseTo(1, 12);
  expect(b).toBeCloseTo(1, 12);
});

it.each([
  [[], /X is empty/],
  [[[]], /X row 0 is empty/],
  [[1, 2], /X row 0 must be an array/],
  [[[1, 2], [3]], /X row 1 has 1 values; expected 2/],
  [[[1, "2"]], /row 0, column 1 is "2"/],
  [[[1], [null]], /row 1, column 0 is null/],
  [new Matrix([[1, Infinity]]), /row 0, column 1 is Infinity/],
  [new Matrix(0, 3), /X is empty/],
  ["1,2", /must be a list of rows or a matrix/],
  [undefined, /but is undefined/],
])("rejects the matrix %j", (input, message) => {
  expect(() => toMatrix("X", input)).toThrow(message);
});

it.each([
  [{ columnStarts: [1, 1, 2] }, /runs from 1 to 2/],
  [{ columnStarts: [0, 2] }, /has 2 values; expected 3/],
  [{ columnStarts: Int32Array.of(0, 3, 2) }, /columnStarts\[1\] is 3/],
  [{ columnStarts: [0, 2, 2], rowIndices: [1, 1] }, /rowIndices\[1\] is 1.*increasing/],
  [{ rowIndices: Int32Array.of(0, 2) }, /rowIndices\[1\] is 2/],
  [{ rowIndices: [0, 0.5] }, /rowIndices\[1\] is 0.5/],
  [{ values: [1, Number.NaN] }, /values\[1\] is NaN/],
  [{ rows: -1 }, /whole numbers/],
  [{ cols: 2 }, /unknown option "cols"/],
])("rejects a sparse matrix with %j", (change, message) => {
  const parts = {
    rows: 2,
    columns: 2,
    columnStarts: [0, 1, 2],
    rowIndices: [0, 1],
    values: [1, 2],
  };
  expect(() => new SparseMatrix({ ...parts, ...change })).toThrow(message);
});

it("rejects an oversized matrix before allocating it", () => {
  const tooLarge = expect.objectContaining({ code: "too_large" });
  expect(() => new DenseMatrix({ rows: 1e6, columns: 1e6 })).toThrow(tooLarge);
  expect(() => SparseMatrix.fromEntries(1, 2 ** 31, () => undefined)).toThrow(tooLarge);
});
