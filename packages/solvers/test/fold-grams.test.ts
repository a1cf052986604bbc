import { DenseMatrix, Random, SparseMatrix } from "@tunekit/linalg";
import { kFold } from "@tunekit/model";
import { runSync } from "@tunekit/parallel";
import { computePackedGram, Problem, solve } from "@tunekit/solvers";
import { expect, it } from "vitest";

function createTallDataset(rows, columns, density = 1) {
  const random = new Random(rows);
  const values = new Float64Array(rows * columns).map(() =>
    random.uniform() < density ? 5 + random.normal() : 0,
  );
  const X = new DenseMatrix({ rows, columns, values });
  const y = X.getColumn(0).map((x, i) => x - X.get(i, columns - 1) + random.normal());
  return { X, y, sampleWeight: y.map((_, i) => i % 4) };
}

const splitInTwo = (problem, options) =>
  problem.split(kFold({ k: 2 }).split(problem.rows), options);
const SINGLE = { allowsSinglePrecision: true };

it.each([
  [700, 21],
  [16_000, 203],
  [16_000, 203, SINGLE],
])(
  "packed rows of a %i × %i matrix give a bitwise identical Gram matrix",
  (rows, columns, options) => {
    const { parts } = splitInTwo(new Problem(createTallDataset(rows, columns)), options).grams;
    expect(parts.length).toBeGreaterThanOrEqual(rows > 1000 ? 3 : 2);
    for (const part of parts) {
      const workerGram = runSync(computePackedGram(structuredClone(part.pack())));
      expect(Buffer.from(workerGram.buffer).equals(Buffer.from(runSync(part.form()).buffer))).toBe(
        true,
      );
    }
  },
);

it.each([
  ["dense", 16_000, 203, 1],
  ["sparse", 4000, 203, 0.05],
])(
  "a %s fold's Gram matrices give the fit that its rows give",
  (format, rows, columns, density) => {
    const { X, ...data } = createTallDataset(rows, columns, density);
    const input = format === "dense" ? X : SparseMatrix.fromRows(X.toRows());
    const { train } = splitInTwo(new Problem({ X: input, ...data })).folds[0];
    expect(train.usesGram).toBe(true);
    const { y, sampleWeight } = train;
    const expected = solve(new Problem({ X: train.X.toDense(), y, sampleWeight }), 0.02);
    const { coef, intercept } = solve(train, 0.02);
    const expectedWeights = [...expected.coef, expected.intercept].map((value) =>
      expect.closeTo(value, 8),
    );
    expect([...coef, intercept]).toEqual(expectedWeights);
  },
);

it.each([
  ["independent columns", () => {}, 2 * 2 ** -23],
  [
    "a near-duplicate column",
    (X) =>
      X.values.set(
        X.getColumn(1).map((x, i) => X.get(i, 0) + 1e-4 * x),
        X.rows,
      ),
    0,
  ],
  ["a column that underflows", (X) => X.values.set(X.getColumn(0).map((x) => 1e-30 * x)), 0],
  ["a column that overflows", (X) => X.values.set(X.getColumn(0).map((x) => 1e30 * x)), 0],
])("single precision is used only where it is accurate: %s", (_, changeColumns, tolerance) => {
  const data = createTallDataset(2001, 130);
  changeColumns(data.X);
  const [single, double] = [SINGLE, {}].map((options) =>
    runSync(splitInTwo(new Problem(data), options).grams.parts[1].form()),
  );
  const getDiagonal = (j) => double[j * 133];
  const errors = double.map(
    (value, k) =>
      Math.abs(single[k] - value) /
      Math.sqrt(getDiagonal(k % 132) * getDiagonal(Math.floor(k / 132))),
  );
  const maxError = errors.reduce((a, b) => Math.max(a, b));
  expect(maxError).toBeLessThanOrEqual(tolerance);
  expect(maxError > 0).toBe(tolerance > 0);
});
