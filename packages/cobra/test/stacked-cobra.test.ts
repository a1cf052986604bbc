import { StackedCOBRA, SuperLearner } from "@tunekit/cobra";
import { GaussianSums } from "@tunekit/kernels";
import { KNeighborsRegressor } from "@tunekit/learners";
import { DenseMatrix, moments, Random, range } from "@tunekit/linalg";
import { Ridge } from "@tunekit/linear";
import { rmse, timeSeries } from "@tunekit/model";
import { estimatorChecks, friedman1 } from "@tunekit/model/testing";
import { runSync } from "@tunekit/parallel";
import { describe, expect, it } from "vitest";
import { createLeaveOneOutLoss } from "../src/stacked-cobra/leave-one-out-loss.js";
import { sortIntoLeaves } from "../src/stacked-cobra/scale-ridge-grid.js";

const createPrecomputed = (options) => new StackedCOBRA({ machines: "precomputed", ...options });

function generateSample(rows, columns, seed) {
  const random = new Random(seed);
  const generateVector = (count, draw) => Float64Array.from({ length: count }, draw);
  return {
    points: new DenseMatrix({
      rows,
      columns,
      values: generateVector(rows * columns, () => random.normal()),
    }),
    residuals: generateVector(rows, () => random.normal()),
    weights: generateVector(rows, () => 0.5 + random.uniform()),
    ordered: false,
  };
}

/** Σwr / (Σw + λ) at a point, computed directly over the rows that satisfy `isVisible`. */
function computeEstimate(
  { points, residuals, weights },
  { scales, ridge },
  point,
  isVisible = () => true,
) {
  let [sum, total] = [0, ridge];
  for (const j of range(points.rows).filter(isVisible)) {
    const distance = point.reduce((d, x, k) => d + scales[k] * (x - points.get(j, k)) ** 2, 0);
    sum += weights[j] * Math.exp(-distance) * residuals[j];
    total += weights[j] * Math.exp(-distance);
  }
  return sum / total;
}

describe("the contract", () => {
  const createModel = () =>
    new StackedCOBRA({ machines: [new KNeighborsRegressor({ nNeighbors: 30 })] });
  for (const { name, run } of estimatorChecks(createModel, { tolerance: 1e-5 })) it(name, run);
});

describe("the leave-one-out error", () => {
  const groups = range(37).map((row) => row % 11);
  it.each([
    ["the row", {}, (i, j) => i !== j],
    ["its group", { groups }, (i, j) => groups[i] !== groups[j]],
    [
      "its group and later rows",
      { groups, ordered: true },
      (i, j) => j < i && groups[i] !== groups[j],
    ],
  ])(
    "leaves out %s, and its gradient matches finite differences",
    async (_, constraints, isVisible) => {
      const sample = { ...generateSample(37, 5, 1), ...constraints };
      const toParameters = (logs) => ({
        scales: logs.slice(0, 5).map(Math.exp),
        ridge: Math.exp(logs[5]),
      });
      const computeDirectLoss = (logs) =>
        sample.points.toRows().reduce((sum, point, i) => {
          const error =
            computeEstimate(sample, toParameters(logs), point, (j) => isVisible(i, j)) -
            sample.residuals[i];
          return sum + sample.weights[i] * error ** 2;
        }, 0) / sample.weights.reduce((a, b) => a + b);
      const logs = Float64Array.of(-1, 0.3, -2, 0, -0.5, -1);
      const computeLoss = createLeaveOneOutLoss(sample);
      const rows = Int32Array.from(sample.weights.keys());
      const head = runSync(computeLoss(rows.slice(0, 21), toParameters(logs)));
      const tail = runSync(computeLoss(rows.slice(21), toParameters(logs)));
      const value = head.value + tail.value;
      const gradient = head.gradient.map((derivative, k) => derivative + tail.gradient[k]);
      expect(value).toBeCloseTo(computeDirectLoss(logs), 10);
      for (const [k, derivative] of gradient.entries()) {
        const [up, down] = [1e-5, -1e-5].map((step) =>
          computeDirectLoss(logs.with(k, logs[k] + step)),
        );
        expect(derivative).toBeCloseTo((up - down) / 2e-5, 7);
      }
    },
  );
});

it("prunes distant leaves with an error under 1e-5 of the largest residual", () => {
  const sample = generateSample(4000, 2, 2);
  const smoothing = { scales: Float64Array.of(40, 15), ridge: 0.5 };
  const rows = sortIntoLeaves(sample, smoothing.scales);
  const smoother = new GaussianSums(rows, smoothing.ridge);
  const points = sample.points.toRows();
  for (let index = 0; index < 4000; index += 131) {
    const [total, sum] = smoother.computeSums(rows.points, index, [1]);
    const exact = computeEstimate(sample, smoothing, points[rows.order[index]]);
    expect(Math.abs(sum / (total + smoothing.ridge) - exact)).toBeLessThan(1e-5);
  }
});

describe("the correction", () => {
  it("learns from the features the structure that a linear base learner misses", async () => {
    const { X, y } = friedman1({ rows: 1200, columns: 8 });
    const [getTrainingRows, getTestRows] = [
      (list) => list.slice(0, 600),
      (list) => list.slice(600),
    ];
    const machines = [new Ridge()];
    const stack = await new SuperLearner({ machines, metaLearner: "stacking" }).fit(
      getTrainingRows(X),
      getTrainingRows(y),
    );
    const model = await new StackedCOBRA({ machines }).fit(getTrainingRows(X), getTrainingRows(y));
    const error = rmse(getTestRows(y), model.predict(getTestRows(X)));
    expect(error).toBeLessThan(0.75 * rmse(getTestRows(y), stack.predict(getTestRows(X))));
    expect(Math.sqrt(model.cvLoss) / error).toBeCloseTo(1, 0.7);
    // Far from every row the correction decays to 0.
    const distantQuery = [X[0].map(() => 50)];
    const [basePrediction] = model.machines[0].model.predict(distantQuery);
    expect(model.predict(distantQuery)[0]).toBeCloseTo(
      model.intercept + model.weights[0] * basePrediction,
      8,
    );
  });

  it("uses a given shrinkage and ridge", async () => {
    const { X: inputs, y } = friedman1({ rows: 200, columns: 5 });
    const P = inputs.map((row) => [10 * row[3]]);
    const tuned = await createPrecomputed().fit(P, y, { inputs });
    expect(tuned.shrinkage).toBeGreaterThan(0.5);
    for (const hyperparameters of [
      tuned.hyperparameters,
      { shrinkage: 0.25, ridge: 3 },
      { shrinkage: 0 },
    ]) {
      const model = await tuned.clone(hyperparameters).fit(P, y, { inputs });
      expect(model.hyperparameters).toEqual(hyperparameters);
    }
  });

  // The noise is a lower bound on the error, so the second case bounds the loss from subsampling.
  it.each([
    [500, 1.04],
    [10_000, 1.005],
  ])(
    "corrects a nonlinear bias from %i predictions alone, to %f of the noise",
    async (rows, bound) => {
      const random = new Random(rows);
      const computeTarget = (p) => p + Math.sin(4 * p);
      const P = Array.from({ length: rows }, () => [4 * random.uniform()]);
      const model = await createPrecomputed().fit(
        P,
        P.map(([p]) => computeTarget(p) + 0.3 * random.normal()),
      );
      const grid = Array.from({ length: 37 }, (_, i) => 0.2 + i / 10);
      const error = rmse(grid.map(computeTarget), model.predict(grid.map((p) => [p])));
      expect(Math.hypot(0.3, error) / 0.3).toBeLessThan(bound);
    },
  );

  it("takes the features of precomputed machines as inputs", async () => {
    const { X: inputs, y } = friedman1({ rows: 300, columns: 5 });
    const P = inputs.map((row) => [10 * row[3]]);
    const model = await createPrecomputed().fit(P, y, { inputs });
    expect(model.cvLoss).toBeLessThan(0.5 * (await createPrecomputed().fit(P, y)).cvLoss);
    expect(() => model.predict(P)).toThrow(/inputs has 0 columns.*5/);
    expect(StackedCOBRA.fromJSON(model.toJSON()).predict(P, { inputs })).toEqual(
      model.predict(P, { inputs }),
    );
  });

  it("adds under 1% of error on small samples whose residuals are noise", async () => {
    let meanErrorRatio = 0;
    for (let seed = 0; seed < 12; seed++) {
      const { points, residuals: noise } = generateSample(400, 8, seed);
      const inputs = points.toRows();
      const P = inputs.map(([x]) => [x]);
      const y = P.map(([p], i) => p + noise[i]);
      const model = await createPrecomputed().fit(P.slice(0, 80), y.slice(0, 80), {
        inputs: inputs.slice(0, 80),
      });
      const uncorrected = P.slice(80).map(([p]) => model.intercept + model.weights[0] * p);
      meanErrorRatio +=
        rmse(y.slice(80), model.predict(P.slice(80), { inputs: inputs.slice(80) })) /
        rmse(y.slice(80), uncorrected) /
        12;
    }
    expect(meanErrorRatio).toBeLessThan(1.01);
  });

  it("does not use later rows in time order", async () => {
    const random = new Random(4);
    const y = [0];
    while (y.length < 400) y.push(y.at(-1) + random.normal());
    const inputs = y.map((_, time) => [time]);
    const computeCvLoss = async (cv) =>
      (
        await createPrecomputed({ cv }).fit(
          y.map(() => [0]),
          y,
          { inputs },
        )
      ).cvLoss;
    // A step of a random walk has variance 1, which only the following row can halve.
    expect(await computeCvLoss(undefined)).toBeLessThan(0.9);
    expect(await computeCvLoss(timeSeries())).toBeGreaterThan(0.9);
  });
});

it("falls back to the mean when the only base learner is worse", async () => {
  const model = await createPrecomputed().fit([[1], [-1], [1], [-1]], [-1, 2, -1, 2]);
  expect([...model.weights, model.intercept, model.predict([[1]])[0]]).toEqual([0, 0.5, 0.5]);
});

it("predicts the mean of claims whose total is dominated by three rows", async () => {
  const random = new Random(1);
  const X = Array.from({ length: 500 }, () => [random.normal(), random.normal(), random.normal()]);
  const y = X.map((_, i) =>
    i % 167 === 3 ? 250_000 : i % 20 === 0 ? 1000 + 100 * random.normal() : 0,
  );
  const model = await new StackedCOBRA().fit(X, y);
  const newRows = X.map((row) => row.map(() => random.normal()));
  const { mean, deviation } = moments(Float64Array.from(y));
  expect(Math.abs(moments(model.predict(newRows)).mean / mean - 1)).toBeLessThan(0.15);
  expect(model.combiner.tails.filter(({ trendRamp }) => trendRamp.end > trendRamp.start)).toEqual(
    [],
  );
  expect(model.droppedTargets).toEqual([]);
  expect(Math.sqrt(model.cvLoss) / deviation).toBeCloseTo(1, 1);
});

it("is within 3% of its best default base learner", async () => {
  const { X, y } = friedman1({ rows: 1300, columns: 7 });
  const model = await new StackedCOBRA().fit(X.slice(0, 300), y.slice(0, 300));
  const computeError = (predictor) => rmse(y.slice(300), predictor.predict(X.slice(300)));
  expect(computeError(model)).toBeLessThan(
    1.03 * Math.min(...model.machines.map((machine) => computeError(machine.model))),
  );
  expect(computeError(model)).toBeLessThan(1.3);
});
