import { StackedCOBRA, SuperLearnerClassifier } from "@tunekit/cobra";
import { KernelRidge } from "@tunekit/learners";
import { DenseMatrix, moments, Random, range } from "@tunekit/linalg";
import { ElasticNet } from "@tunekit/linear";
import { crossEntropy, kFold, rmse } from "@tunekit/model";
import { estimatorChecks, friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import {
  drawTrainingSample,
  limitValidatedRows,
  MAX_VALIDATED_ROWS,
} from "../src/base-learners/sample-rows.js";
import { OneVersusRestClassifier } from "../src/one-versus-rest/one-versus-rest.js";
import { clipToConsensus, fitConsensusLimits } from "../src/stacked-cobra/consensus.js";

function generateData(random, rowCount, columnCount, computeTarget) {
  const X = Array.from({ length: rowCount }, () =>
    Array.from({ length: columnCount }, () => random.normal()),
  );
  return { X, y: X.map(computeTarget) };
}

describe("the contract of one-versus-rest kernel ridge", () => {
  const createModel = () =>
    new OneVersusRestClassifier({ regressors: [new KernelRidge({ heldOut: true })] });
  const options = { tolerance: 1e-5, parts: [KernelRidge] };
  for (const { name, run } of estimatorChecks(createModel, options)) it(name, run);
});

describe("a large table", () => {
  const rowCount = 150_000;
  const groups = range(rowCount).map((row) => row % 5000);
  const plan = { folds: kFold({ k: 5 }).split(rowCount, { groups }), groups, ordered: false };
  const { folds } = limitValidatedRows(plan, rowCount, 0);
  const listGroups = (rows) => new Set(rows.map((row) => groups[row]));

  it("validates one fold of whole groups, and trains on every other row", () => {
    const [{ train, val }] = folds;
    expect(folds).toHaveLength(1);
    expect(val.length / MAX_VALIDATED_ROWS).toBeCloseTo(1, 2);
    expect(train.length + val.length).toBe(rowCount);
    expect(listGroups(train).isDisjointFrom(listGroups(val))).toBe(true);
  });

  it("gives a learner a sample with no validated row, and with every rare class", () => {
    const y = new Int32Array(rowCount);
    for (const row of folds[0].train.subarray(0, 3)) y[row] = 1;
    const data = { X: { rows: rowCount }, y, classes: [0, 1], groups };
    const sample = drawTrainingSample(data, 1000, 0, folds[0].val);
    expect(sample.length / 1000).toBeCloseTo(1, 1);
    expect(sample.filter((row) => y[row] === 1)).toHaveLength(3);
    expect(listGroups(sample).isDisjointFrom(listGroups(folds[0].val))).toBe(true);
  });

  it("samples whole groups where the sample includes validated rows", () => {
    const sample = drawTrainingSample({ X: { rows: rowCount }, groups }, 900, 0, range(rowCount));
    expect([sample.length, listGroups(sample).size]).toEqual([900, 30]);
  });
});

it("clips a base learner only where it is unusually far from the median of three", () => {
  const heldOut = DenseMatrix.fromRows(Array.from(range(50), (i) => [i - 1, i, i + 1, i + 3]));
  const limits = fitConsensusLimits(heldOut, Int32Array.of(0, 1, 2));
  const X = DenseMatrix.fromRows([
    [99, 100, 101, 105],
    [99, 100, 101, 900],
  ]);
  expect(clipToConsensus(limits, X).toRows()).toEqual([
    [99, 100, 101, 105],
    [99, 100, 101, 106],
  ]);
});

it("fits effects that multiply better on a warped target, and keeps the mean", async () => {
  const random = new Random(0);
  const computeTarget = ([a, b, c]) => Math.exp(0.5 * (a + b + c) + 0.3 * random.normal());
  const [training, test] = [300, 3000].map((rowCount) =>
    generateData(random, rowCount, 3, computeTarget),
  );
  const [plain, warped] = await Promise.all(
    [false, true].map((warpTarget) => new KernelRidge({ warpTarget }).fit(training.X, training.y)),
  );
  const predictions = KernelRidge.fromJSON(warped.toJSON()).predict(test.X);
  expect(rmse(test.y, predictions)).toBeLessThan(0.95 * rmse(test.y, plain.predict(test.X)));
  expect(moments(predictions).mean / moments(Float64Array.from(test.y)).mean).toBeCloseTo(1, 1);
});

it.each([
  ["tiny", 15, 3],
  ["wide", 60, 600],
])("is close to an elastic net on a %s linear table", async (_, rowCount, columnCount) => {
  const random = new Random(1);
  const computeTarget = ([a, b]) => 3 * a - 2 * b + random.normal();
  const [training, test] = [rowCount, 300].map((count) =>
    generateData(random, count, columnCount, computeTarget),
  );
  const computeError = async (model) =>
    rmse(test.y, (await model.fit(training.X, training.y)).predict(test.X));
  expect(await computeError(new StackedCOBRA())).toBeLessThan(
    1.15 * (await computeError(new ElasticNet())),
  );
});

it("sharpens a base learner that is underconfident only near the boundary", async () => {
  const random = new Random(2);
  const X = Array.from({ length: 2000 }, () => [random.uniform() < 0.5 ? random.uniform() : 1e-4]);
  const y = X.map(([p]) => random.uniform() < 0.03 + 0.94 / (1 + Math.exp(20 * (0.5 - p))));
  const model = await new SuperLearnerClassifier({ machines: "precomputed" }).fit(X, y);
  const baseLoss = crossEntropy(
    y,
    X.map(([p]) => [0.97 - 0.94 * p, 0.03 + 0.94 * p]),
    model.classes,
  );
  expect(crossEntropy(y, model.predictProba(X), model.classes)).toBeLessThan(0.9 * baseLoss);
});

it("refits a frozen stack with the same weights and one fit per base learner", async () => {
  const { X, y } = friedman1({ rows: 600, columns: 6 });
  const model = await new StackedCOBRA().fit(X.slice(0, 200), y.slice(0, 200));
  const totals = new Set();
  const onProgress = ({ total }) => totals.add(total);
  const frozen = await model
    .freezeHyperparameters()
    .fit(X.slice(200, 400), y.slice(200, 400), { onProgress });
  expect([...totals]).toEqual([model.machines.length]);
  expect(frozen.weights).toEqual(model.weights);
  const computeError = (fitted) => rmse(y.slice(400), fitted.predict(X.slice(400)));
  expect(computeError(frozen)).not.toBe(computeError(model));
  expect(computeError(frozen)).toBeLessThan(1.2 * computeError(model));
});

it.each([
  ["numbers", () => new StackedCOBRA(), (score) => Math.exp(score / 2)],
  ["classes", () => new SuperLearnerClassifier(), (score) => score > 0],
])(
  "saves a default model of 3,000 × 20 %s in 2 MB, and reports its progress",
  async (_, createModel, toTarget) => {
    const random = new Random(3);
    const computeTarget = ([a, b, c, d]) =>
      toTarget(a * b + Math.sign(c) + d / 2 + random.normal());
    const { X, y } = generateData(random, 3000, 20, computeTarget);
    const fractions = [];
    const onProgress = ({ fraction }) => fraction === undefined || fractions.push(fraction);
    const model = await createModel().fit(X, y, { onProgress });
    expect(JSON.stringify(model).length).toBeLessThan(2e6);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBeCloseTo(1, 9);
  },
);
