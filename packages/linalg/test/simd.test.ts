import {
  addCrossProducts,
  Cholesky,
  copyUpperToLower,
  DenseMatrix,
  Random,
  Workspace,
} from "@tunekit/linalg";
import { Matrix } from "ml-matrix";
import { describe, expect, it } from "vitest";

const random = new Random(3);
const drawNormals = (length) => Array.from({ length }, () => random.normal());
const expectCloseTo = (values, digits = 10) => values.map((value) => expect.closeTo(value, digits));
const createRandomMatrix = (rows, columns) =>
  Matrix.from1DArray(rows, columns, drawNormals(rows * columns));

function copyToWorkspace(workspace, matrix) {
  const block = workspace.allocateFloat64(DenseMatrix.fromRows(matrix.to2DArray()).values);
  return {
    block,
    address: block.address,
    stride: matrix.rows,
    rows: matrix.rows,
    columns: matrix.columns,
  };
}

describe.each([0, 1, 2, 3, 7, 8, 9, 31, 100])("on %i values", (n) => {
  const [a, b] = [drawNormals(n), drawNormals(n)];

  /** Runs a primitive on `a` and `b`, checks for writes past the end of `b`, and returns `b`. */
  function runPrimitive(run) {
    const workspace = new Workspace();
    const [x, y] = [workspace.allocateFloat64(a), workspace.allocateFloat64([...b, 7])];
    run(workspace.simd, x.address, y.address);
    expect(y.values[n]).toBe(7);
    return [...y.values.subarray(0, n)];
  }

  it("adds a matrix's columns to a vector", () => {
    const workspace = new Workspace();
    const [cells, weights] = [drawNormals(6 * n), drawNormals(6)];
    const [matrix, x, y] = [cells, weights, [...b, 7]].map((values) =>
      workspace.allocateFloat64(values),
    );
    workspace.simd.addColumns(-2, matrix.address, n, 0, 6, x.address, y.address);
    const sums = b.map((start, i) =>
      weights.reduce((s, w, j) => s - 2 * w * cells[j * n + i], start),
    );
    expect([...y.values]).toEqual([...expectCloseTo(sums), 7]);
  });

  it("multiplies selected columns by a vector", () => {
    const workspace = new Workspace();
    const [cells, order] = [drawNormals(7 * n), [6, 0, 3, 3, 1]];
    const [matrix, x, out] = [cells, a, 5].map((values) => workspace.allocateFloat64(values));
    const indices = workspace.allocateInt32(order).address;
    workspace.simd.dotColumns(matrix.address, n, indices, 5, x.address, out.address);
    const dots = order.map((j) => a.reduce((sum, value, i) => sum + value * cells[j * n + i], 0));
    expect([...out.values]).toEqual(expectCloseTo(dots));
  });

  it("reductions match their formulas", () => {
    runPrimitive((simd, x, y) => {
      expect(simd.dot(x, y, n)).toBeCloseTo(
        a.reduce((sum, value, i) => sum + value * b[i], 0),
        12,
      );
      expect(simd.sum(x, n)).toBeCloseTo(
        a.reduce((sum, value) => sum + value, 0),
        12,
      );
    });
  });

  it.each([
    ["axpy", (simd, x, y) => simd.axpy(3, x, y, n), (p, q) => q + 3 * p],
    ["shiftScale", (simd, x, y) => simd.shiftScale(x, 2, 5, y, n), (p) => (p + 2) * 5],
    ["multiply", (simd, x, y) => simd.multiply(x, y, y, n), (p, q) => p * q],
    ["exp", (simd, x, y) => simd.exp(x, -2, y, n), (p) => Math.exp(-2 * p)],
  ])("%s matches its formula", (_, run, formula) => {
    expect(runPrimitive(run)).toEqual(expectCloseTo(a.map((p, i) => formula(p, b[i]))));
  });
});

it("exp and log keep their relative accuracy over the whole range", () => {
  const workspace = new Workspace();
  const exponents = Array.from({ length: 5001 }, () => 1400 * random.uniform() - 700);
  const block = workspace.allocateFloat64(exponents);
  workspace.simd.exp(block.address, 1, block.address, block.length);
  const powers = [...block.values];
  expect(powers.map((value, i) => value / Math.exp(exponents[i]))).toEqual(
    expectCloseTo(
      powers.map(() => 1),
      13,
    ),
  );
  workspace.simd.log(block.address, block.address, block.length);
  expect(powers.map((value, i) => block.values[i] / Math.log(value))).toEqual(
    expectCloseTo(
      powers.map(() => 1),
      13,
    ),
  );
});

it("exp underflows to exactly 0, and is exactly 1 at 0", () => {
  const workspace = new Workspace();
  const block = workspace.allocateFloat64([-1000, -Infinity, 0]);
  workspace.simd.exp(block.address, 1, block.address, 3);
  expect([...block.values]).toEqual([0, 0, 1]);
});

it.each([
  [1, 1, 1],
  [5, 4, 2],
  [33, 7, 5],
  [1030, 70, 3],
])("AᵀB for depth %i, %i × %i", (depth, m, n) => {
  const workspace = new Workspace();
  const [A, B, C] = [
    createRandomMatrix(depth, m),
    createRandomMatrix(depth, n),
    createRandomMatrix(m, n),
  ];
  const [a, b, c] = [A, B, C].map((matrix) => copyToWorkspace(workspace, matrix));
  addCrossProducts(workspace.simd, a, b, c, { factor: -2 });
  const expected = C.add(A.transpose().mmul(B).mul(-2));
  expect([...c.block.values]).toEqual(expectCloseTo(expected.transpose().to1DArray()));
});

it.each([1, 6, 71])("the upper triangle, mirrored, gives the Gram matrix of %i columns", (size) => {
  const workspace = new Workspace();
  const A = createRandomMatrix(9, size);
  const [a, c] = [A, Matrix.zeros(size, size)].map((matrix) => copyToWorkspace(workspace, matrix));
  addCrossProducts(workspace.simd, a, a, c, { upper: true });
  copyUpperToLower(workspace.simd, c);
  expect([...c.block.values]).toEqual(expectCloseTo(A.transpose().mmul(A).to1DArray()));
});

describe("Cholesky", () => {
  it.each([
    [1, 1],
    [9, 9],
    [45, 45],
    [20, 13],
  ])("solves a system of size %i and rank %i", (size, rank) => {
    const A = createRandomMatrix(3 * rank, rank);
    for (let j = rank; j < size; j++)
      A.addColumn(
        2,
        A.getColumn(j % 2).map((x) => x * j),
      );
    const gram = A.transpose().mmul(A);
    const b = gram.mmul(Matrix.columnVector(drawNormals(size))).getColumn(0);
    const workspace = new Workspace();
    const x = workspace.allocateFloat64(b);
    const factor = new Cholesky(workspace.simd, copyToWorkspace(workspace, gram));
    factor.solve(x.address);
    expect(factor.rank).toBe(rank);
    expect(gram.mmul(Matrix.columnVector(x.values)).getColumn(0)).toEqual(expectCloseTo(b, 7));
  });
});

describe("Workspace", () => {
  it("keeps a block's values when the memory grows", () => {
    const workspace = new Workspace();
    const block = workspace.allocateInt32([1, 2, 3]);
    workspace.allocateFloat64(1e6);
    expect([...block.values]).toEqual([1, 2, 3]);
  });

  it("reuses scratch memory, and zeroes it", () => {
    const workspace = new Workspace();
    const address = workspace.withScratch(() => workspace.allocateFloat64([1, 2]).address);
    const block = workspace.allocateFloat64(2);
    expect([block.address, ...block.values]).toEqual([address, 0, 0]);
  });

  it("reuses a large workspace once, and only for work of about its size", () => {
    const large = Workspace.borrow(1e8);
    large.release();
    const isReused = [2e7, 9e7, 9e7].map((bytes) => Workspace.borrow(bytes) === large);
    expect(isReused).toEqual([false, true, false]);
  });

  it("reuses a released workspace once, zeroed", () => {
    const first = Workspace.borrow(100);
    first.allocateFloat64([1, 2]);
    first.release();
    first.release();
    const again = Workspace.borrow(100);
    expect([again === first, Workspace.borrow(100) === first]).toEqual([true, false]);
    expect([...again.allocateFloat64(2).values]).toEqual([0, 0]);
  });

  it("rejects more than Wasm can address", () => {
    expect(() => new Workspace().allocateFloat64(2 ** 30)).toThrow(/8.0 GiB/);
  });
});
