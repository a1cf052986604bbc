import { computeColumnMoments, DenseMatrix, Random, range, SparseMatrix } from "@tunekit/linalg";
import { Regressor } from "@tunekit/model";
import { enumerateShapleyValues } from "@tunekit/model/testing";
import { runSync } from "@tunekit/parallel";
import {
  computeMeanOutputs,
  computePermutationImportances,
  estimateShapleyValues,
  selectBackground,
} from "@tunekit/tuning";
import { describe, expect, it } from "vitest";

/** A model that predicts `predictRow` of each row, and counts the rows. */
async function createModel(predictRow, X) {
  class Formula extends Regressor {
    predictedRowCount = 0;
    async train() {
      return {};
    }
    infer(query) {
      this.predictedRowCount += query.X.rows;
      return Float64Array.from(query.X.toRows(), predictRow);
    }
  }
  return new Formula({}, {}).fit(X, new Float64Array(X.rows));
}

function drawRows(rowCount, columnCount, seed = 0, density = 1) {
  const random = new Random(seed);
  const drawValue = () => (random.uniform() < density ? random.normal() : 0);
  return Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, drawValue));
}

const createSingletons = (count) => ({ count, indices: range(count) });
const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));

describe.each([DenseMatrix, SparseMatrix])("estimateShapleyValues on a $name", (Class) => {
  const rows = drawRows(4, 6, 1, 0.7);
  const backgroundRows = drawRows(5, 6, 2, 0.7);
  const groups = { count: 5, indices: Int32Array.of(0, 1, 2, 1, 3, 4) };

  async function compareWithDefinition(predictRow, pairCount, digits) {
    const [X, background] = [Class.fromRows(rows), Class.fromRows(backgroundRows)];
    const model = await createModel(predictRow, X);
    const settings = { background, output: 0, pairCount };
    const { baseValue, contributions } = runSync(estimateShapleyValues(model, X, groups, settings));
    for (const [i, row] of rows.entries()) {
      const getValue = (coalition) =>
        backgroundRows
          .map((other) =>
            predictRow(row.map((x, j) => (coalition & (1 << groups.indices[j]) ? x : other[j]))),
          )
          .reduce((a, b) => a + b) / backgroundRows.length;
      expect(contributions[i]).toEqual(closeTo(enumerateShapleyValues(5, getValue), digits));
      expect(contributions[i].reduce((a, b) => a + b, baseValue)).toBeCloseTo(predictRow(row), 12);
      expect(contributions[i][4]).toBe(0);
    }
  }

  it("is exact for interactions of two groups", () =>
    compareWithDefinition(
      ([a, b, c, d, e]) => Math.sin(a * b * d) + c * e + a * Math.abs(e),
      1,
      12,
    ));

  it("converges to the Shapley values of higher interactions", () =>
    compareWithDefinition(
      ([a, b, c, d, e]) => Math.tanh(a + b * c + d * e) + Math.max(a, c, e),
      600,
      2,
    ));
});

it("selectBackground matches the means of the columns and of the predictions", async () => {
  const X = DenseMatrix.fromRows(drawRows(500, 8));
  const model = await createModel(([a, b]) => Math.exp(a) + b, X);
  const background = selectBackground(model, X);
  const [expected, actual] = [X, background].map((rows) => computeColumnMoments(rows).means);
  const getMean = (rows) => model.predict(rows).reduce((a, b) => a + b) / rows.rows;
  // A random sample of this size would miss each mean by about 0.25.
  expect(Math.max(...actual.map((mean, j) => Math.abs(mean - expected[j])))).toBeLessThan(0.08);
  expect(Math.abs(getMean(background) - getMean(X))).toBeLessThan(0.15);
});

it("computeMeanOutputs sets one group to each donor's values", async () => {
  const X = DenseMatrix.fromRows([
    [1, 2],
    [3, 6],
  ]);
  const model = await createModel(([a, b]) => a * b, X);
  const donors = DenseMatrix.fromRows([
    [10, 0],
    [-1, 0],
  ]);
  const steps = computeMeanOutputs(model, X, createSingletons(2), { donors, group: 0, output: 0 });
  expect([...runSync(steps)]).toEqual([40, -4]);
});

describe("computePermutationImportances", () => {
  async function measure(X, predictRow, predictionBudget) {
    const model = await createModel(predictRow, X);
    const y = Float64Array.from(X.toRows(), predictRow);
    const steps = computePermutationImportances(model, { X, y }, createSingletons(X.columns), {
      predictionBudget,
    });
    return { importances: [...runSync(steps)], predictedRowCount: model.predictedRowCount };
  }

  it("gives √2 times a column's effect, for a model without error", async () => {
    const X = DenseMatrix.fromRows(drawRows(2000, 3));
    const { importances } = await measure(X, ([a, b]) => a + 0.5 * b, 30_000);
    expect(importances).toEqual([...closeTo([Math.SQRT2, Math.SQRT1_2], 1), 0]);
  });

  it.each([
    [DenseMatrix, 1],
    [SparseMatrix, 0.05],
  ])("finds the columns that matter in a wide $name, within the budget", async (Class, density) => {
    const X = Class.fromRows(drawRows(200, 600, 3, density));
    const { importances, predictedRowCount } = await measure(
      X,
      (row) => 2 * row[410] - row[77],
      1500,
    );
    expect(importances.flatMap((importance, j) => (importance > 0 ? [j] : []))).toEqual([77, 410]);
    expect(predictedRowCount).toBeLessThan(1500 + 2 * X.rows);
  });
});
