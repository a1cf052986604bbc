import { MarginalLikelihood } from "@tunekit/kernels/gaussian-process";
import { KernelRidge, LEARNERS } from "@tunekit/learners";
import { DenseMatrix, Random, SparseMatrix } from "@tunekit/linalg";
import { rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { findWarpEdge } from "../src/kernel-ridge/training-set.js";
import released from "./fixtures/format-1-kernel-models.json" with { type: "json" };
import {
  createDiscreteTable,
  expectClose,
  predictOutputs,
  splitTrainTest,
  TABLES,
} from "./tables.js";

const { X, y, Q, yTest } = TABLES.friedman;
const computeTestError = (model) => rmse(yTest, model.predict(Q));
const createNormalRows = (rowCount, columnCount, random) =>
  Array.from({ length: rowCount }, () =>
    Array.from({ length: columnCount }, () => random.normal()),
  );

describe("the marginal likelihood", () => {
  it.each([
    ["matern", 3],
    ["matern", 1],
    ["matern", 0],
    ["rbf", 2],
    ["matern", 3, 0.3],
    ["rbf", 2, 0.3],
  ])(
    "of %s with %i of 3 columns tuned has the gradient of finite differences",
    (kernel, count, floor = -9) => {
      const random = new Random(1);
      // A floor of 0.3 gives most rows one value in the last two columns, which makes those sparse.
      const rows = createNormalRows(75, 3, random).map((row) =>
        row.map((x, j) => (j ? Math.max(x, floor) : x)),
      );
      const points = DenseMatrix.fromRows(rows.with(1, rows[0]));
      const weights = Float64Array.from(rows, (_, i) => 1 + (i % 2));
      const sharedRows = points.toRows().map((row) => row.slice(count));
      const squaredNorms = Float64Array.from(sharedRows, (row) => Math.hypot(...row) ** 2);
      const likelihood = new MarginalLikelihood({
        targets: Float64Array.from(rows, ([a, b]) => Math.sin(a) * b),
        weights,
        groups: Int32Array.from(rows, (_, i) => i % 30),
        tunedColumns: points.values.subarray(0, 75 * count),
        edges: new Float64Array(count).map((_, j) => findWarpEdge(points.getColumn(j), weights)),
        shared: count < 3 ? { points: DenseMatrix.fromRows(sharedRows), squaredNorms } : undefined,
      });
      const params = {
        kernel,
        smoothness: 0.7,
        alpha: 0.1,
        groupVariance: 0.05,
        trendVariance: 0.6,
        lengthScale: Float64Array.of(1.5, 2, 3, 4).slice(0, count + 1),
        warp: Float64Array.of(0.2, 0.5, 0.9).slice(0, count),
      };
      likelihood.evaluate(params);
      const gradient = likelihood.computeGradient(params, 3);

      function computeDifference(holder, key) {
        const center = holder[key];
        const [above, below] = [1e-6, -1e-6].map((step) => {
          holder[key] = center + step;
          const { quadraticForm, logDeterminant } = likelihood.evaluate(params);
          return (3 * quadraticForm + logDeterminant) / 2;
        });
        holder[key] = center;
        return (above - below) / 2e-6;
      }
      for (const key of ["alpha", "groupVariance", "trendVariance", "smoothness"]) {
        expect(gradient[key]).toBeCloseTo(computeDifference(params, key), 4);
      }
      for (const key of ["lengthScale", "warp"]) {
        for (const c of params[key].keys()) {
          expect(gradient[key][c]).toBeCloseTo(computeDifference(params[key], c), 4);
        }
      }
    },
  );
});

describe("KernelRidge", () => {
  it("gives irrelevant columns longer length scales, and comes within 12% of the noise", async () => {
    const model = await new KernelRidge().fit(X, y);
    const { lengthScale } = model;
    expect(Math.min(...lengthScale.slice(5))).toBeGreaterThan(Math.max(...lengthScale.slice(0, 5)));
    expect(computeTestError(model)).toBeLessThan(1.12);
    expect(model.tuning.status).toBe("converged");
  });

  it("warps a column whose effect is logarithmic", async () => {
    const skewRows = (rows) => rows.map((row) => row.with(0, Math.exp(6 * row[0])));
    const computeError = async (options) =>
      rmse(yTest, (await new KernelRidge(options).fit(skewRows(X), y)).predict(skewRows(Q)));
    expect(await computeError()).toBeLessThan(0.9 * (await computeError({ warp: 0 })));
  });

  it.each([7, 130])(
    "makes a clone that tunes nothing and predicts the same, for %i columns",
    async (columns) => {
      const table = splitTrainTest(friedman1({ rows: 150, columns }), 120);
      const model = await new KernelRidge().fit(table.X, table.y);
      const fixed = await model.tuned().fit(table.X, table.y);
      expect(fixed.tuning).toBeUndefined();
      expectClose(fixed.predict(table.Q), model.predict(table.Q), 1e-9);
    },
  );

  it("tunes only the omitted hyperparameters", async () => {
    const fixedAlpha = await new KernelRidge({ alpha: 0.25 }).fit(X, y);
    const scaled = await new KernelRidge({ lengthScale: 4 }).fit(X, y);
    expect(fixedAlpha.alpha).toBe(0.25);
    expect(new Set(fixedAlpha.lengthScale).size).toBe(7);
    expect(scaled.hyperparameters).toMatchObject({ shortestLengthScale: 4, smoothness: 1 });
    expect(computeTestError(scaled)).toBeLessThan(
      computeTestError(await scaled.clone({ alpha: 1 }).fit(X, y)),
    );
  });

  it("does not underestimate the noise from duplicate or grouped rows", async () => {
    const [rows, targets] = [X.slice(0, 150), y.slice(0, 150)];
    const plain = computeTestError(await new KernelRidge().fit(rows, targets));
    const copied = await new KernelRidge().fit([...rows, ...rows], [...targets, ...targets]);
    expect(computeTestError(copied)).toBeLessThan(1.05 * plain);
    const near = [...targets, ...targets.map((value) => value + 0.2)];
    const groups = near.map((_, i) => i % 150);
    const grouped = await new KernelRidge().fit([...rows, ...rows], near, { groups });
    expect(computeTestError(grouped)).toBeLessThan(1.05 * plain);
    const ungrouped = await new KernelRidge().fit([...rows, ...rows], near);
    expect(computeTestError(ungrouped)).toBeGreaterThan(computeTestError(grouped));
  });

  it("predicts each group in closed form as a refit without it would", async () => {
    const rows = X.slice(0, 90);
    const groups = rows.map((_, i) => (i % 2 ? 0 : 1 + ((i >> 1) % 15)));
    // With a mean of 0 in each group, leaving one out does not move the mean.
    const computeGroupMean = (group) => {
      const members = y.filter((_, i) => groups[i] === group);
      return members.reduce((sum, value) => sum + value / members.length, 0);
    };
    const targets = groups.map((group, i) => y[i] - computeGroupMean(group));
    const options = { alpha: 0.1, lengthScale: 1.5, standardize: false };
    const { heldOut } = await new KernelRidge({ ...options, heldOut: true }).fit(rows, targets, {
      groups,
    });
    for (const group of new Set(groups)) {
      const sampleWeight = groups.map((label) => +(label !== group));
      const refit = await new KernelRidge(options).fit(rows, targets, { sampleWeight });
      const isMember = (_, i) => groups[i] === group;
      expectClose(heldOut.filter(isMember), refit.predict(rows.filter(isMember)), 1e-8);
    }
  });

  it("partitions a table larger than maxSamples, and its held-out error estimates the test error", async () => {
    const tuned = (await new KernelRidge().fit(X, y)).tuned();
    const model = await tuned.clone({ maxSamples: 200, heldOut: true }).fit(Q, yTest);
    const loaded = KernelRidge.fromJSON(JSON.stringify(model));
    const error = rmse(y, loaded.predict(X));
    expect(model.toJSON().model.state.cells.length).toBeGreaterThan(4);
    expect(error).toBeLessThan(1.15);
    expect(Math.abs(rmse(yTest, loaded.heldOut) - error)).toBeLessThan(0.1);
  });

  it.each([
    [{ alpha: 1, gamma: 0.05 }, true],
    [{ alpha: 0.01, lengthScale: 12 }, true],
    [{ alpha: 1e-5, lengthScale: 2, smoothness: 0.5 }, false],
  ])("with %o matches the Cholesky solution (by iteration: %s)", async (options, iterates) => {
    const large = friedman1({ rows: 1203, columns: 7 });
    const sampleWeight = large.y.map((_, i) => 1 + (i % 3));
    const predict = async (heldOut) =>
      (
        await new KernelRidge({ ...options, heldOut }).fit(large.X, large.y, { sampleWeight })
      ).predict(X);
    const [iterative, factored] = [await predict(false), await predict(true)];
    expect(iterative.some((value, i) => value !== factored[i])).toBe(iterates);
    expectClose(iterative, factored, 1e-7);
  });

  it("tunes a table of several small batches to within 10% of the noise", async () => {
    const table = splitTrainTest(friedman1({ rows: 1600, columns: 10, seed: 4 }), 600);
    const model = await new KernelRidge().fit(table.X, table.y);
    expect(rmse(table.yTest, model.predict(table.Q))).toBeLessThan(1.1);
  });

  it("with a trend, equals the closed-form Gaussian-process mean", async () => {
    const [u, query, alpha, trendVariance] = [1, 7, 0.3, 2];
    const model = new KernelRidge({ alpha, gamma: 0.5, trendVariance, standardize: false });
    await model.fit([[10 - u], [10 + u]], [-1, 1]);
    const covariance = (a, b) => Math.exp(-((a - b) ** 2) / 2) + trendVariance * a * b;
    const coefficient = 1 / (covariance(u, u) + alpha - covariance(u, -u));
    const expected = coefficient * (covariance(query, u) - covariance(query, -u));
    expectClose(model.predict([[10 + query]]), [expected], 1e-12);
  });

  it.each([1, 2, 3])("extrapolates a linear signal in skewed columns (seed %i)", async (seed) => {
    const random = new Random(seed);
    const rows = createNormalRows(80, 17, random).map((row) => row.map(Math.exp));
    const getSignal = ([a, b]) => 3 * a - b;
    const targets = rows.map((row) => getSignal(row) + 0.3 * row[0] * random.normal());
    const far = rows[0].with(0, 10 * Math.max(...rows.map(([a]) => a)));
    const [prediction] = (await new KernelRidge().fit(rows, targets)).predict([far]);
    expect(Math.abs(prediction / getSignal(far) - 1)).toBeLessThan(0.25);
  });

  it("is continuous across the edges of its cells", async () => {
    const model = await new KernelRidge({ alpha: 0.01, lengthScale: 4, maxSamples: 60 }).fit(X, y);
    expect(model.toJSON().model.state.cells.length).toBeGreaterThan(7);
    const count = 20_000;
    const line = Array.from({ length: count }, (_, i) => Q[0].map((x) => (x + i / count) / 2));
    const path = model.predict(line.map((row, i) => row.map((x, j) => (j % 2 ? x : i / count))));
    const steps = path.slice(1).map((value, i) => Math.abs(value - path[i]));
    expect(Math.max(...steps)).toBeLessThan(0.02);
  });

  it("loses under 3% of its accuracy when one more row splits the table", async () => {
    const frozen = (await new KernelRidge().fit(X, y)).tuned();
    const [whole, halved] = [400, 399].map((maxSamples) => frozen.clone({ maxSamples }));
    const expected = computeTestError(await whole.fit(X, y));
    expect(computeTestError(await halved.fit(X, y))).toBeLessThan(1.03 * expected);
  });

  it("is as accurate when columns begin to share a length scale", async () => {
    const table = splitTrainTest(friedman1({ rows: 700, columns: 129, seed: 2 }), 300);
    const computeError = async (columnCount) => {
      const select = (rows) => rows.map((row) => row.slice(0, columnCount));
      const model = await new KernelRidge().fit(select(table.X), table.y);
      return rmse(table.yTest, model.predict(select(table.Q)));
    };
    const ratio = (await computeError(129)) / (await computeError(128));
    expect(Math.abs(ratio - 1)).toBeLessThan(0.1);
  });

  it("finds a purely quadratic effect among 600 columns", async () => {
    const table = splitTrainTest(friedman1({ rows: 900, columns: 600, seed: 3 }), 600);
    const model = await new KernelRidge().fit(table.X, table.y);
    // Without column 2, whose effect has no linear part, the error is at least 1.79.
    expect(rmse(table.yTest, model.predict(table.Q))).toBeLessThan(1.4);
  });

  it("predicts the same from a wide sparse table as from its shifted dense copy", async () => {
    const table = splitTrainTest(createDiscreteTable(190, 300, { levels: 50, zeros: 0.9 }), 160);
    const shift = (rows) => rows.map((row) => row.map((x) => x + 5));
    const sparse = await new KernelRidge({ maxSamples: 200 }).fit(
      SparseMatrix.fromRows(table.X),
      table.y,
    );
    const dense = await new KernelRidge({ maxSamples: 200 }).fit(shift(table.X), table.y);
    expectClose(sparse.predict(table.Q), dense.predict(shift(table.Q)), 1e-3);
  });

  it("accepts its hyperparameters as options, and keeps its accuracy", async () => {
    const model = await new KernelRidge().fit(X, y);
    const refit = await model.clone(model.hyperparameters).fit(X, y);
    expect(refit.hyperparameters).toEqual(model.hyperparameters);
    expect(computeTestError(refit)).toBeLessThan(1.02 * computeTestError(model));
  });

  it("tunes one-hot columns in under 20 evaluations, to within 15% of the noise", async () => {
    const random = new Random(7);
    const encodeCategory = (count) =>
      new Array(count).fill(0).with(Math.floor(count * random.uniform()), 1);
    const rows = createNormalRows(1000, 2, random).map((row) => [
      ...row,
      ...encodeCategory(4),
      ...encodeCategory(40),
    ]);
    const targets = rows.map(
      ([a, b, first]) => 2 * Math.sin(a) + b * (1 + first) + random.normal(),
    );
    const model = await new KernelRidge().fit(rows.slice(500), targets.slice(500));
    expect(model.tuning.evaluations).toBeLessThan(20);
    expect(rmse(targets.slice(0, 500), model.predict(rows.slice(0, 500)))).toBeLessThan(1.15);
  });

  it("records a search that uses its whole budget in tuning.status, with no warning", async () => {
    const table = friedman1({ rows: 150, columns: 60, noise: 0 });
    const { tuning, diagnostics } = await new KernelRidge().fit(table.X, table.y);
    expect(tuning.status).toBe("max_evaluations");
    expect(diagnostics).toMatchObject({ status: "converged", warnings: [] });
  });

  it("names options that contradict each other or the table", async () => {
    expect(() => new KernelRidge({ gamma: 1, lengthScale: 1 })).toThrow(/not both/);
    expect(() => new KernelRidge({ kernel: "rbf", smoothness: 1 })).toThrow(/smoothness/);
    await expect(new KernelRidge({ lengthScale: [1, 2] }).fit(X, y)).rejects.toThrow(
      /2 values.*7 columns/,
    );
  });
});

it.each(released)(
  "a format-1 $name predicts as it did when saved",
  ({ saved, queries, expected }) => {
    const Learner = LEARNERS.find(({ type }) => type === saved.model.type);
    expectClose(predictOutputs(Learner.fromJSON(saved), queries), expected, 1e-9);
  },
);
