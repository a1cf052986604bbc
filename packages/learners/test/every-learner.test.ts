import {
  GradientBoostingClassifier,
  GradientBoostingRegressor,
  KernelRidge,
  LEARNERS,
  RandomForestRegressor,
  SVC,
  SVR,
} from "@tunekit/learners";
import { SparseMatrix } from "@tunekit/linalg";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import {
  createDiscreteTable,
  createDocuments,
  expectClose,
  predictOutputs,
  splitTrainTest,
} from "./tables.js";

/** Options for a fast fit to word counts, by part of a learner's name. */
const FAST_OPTIONS = {
  Tree: {},
  Forest: { nEstimators: 10, maxFeatures: 0.1 },
  Boosting: {},
  Neighbors: { standardize: false },
  SV: { standardize: false },
  Ridge: { standardize: false, maxSamples: 300, lengthScale: 2 },
};

describe.each(LEARNERS.map((Learner) => [Learner.type, Learner]))("%s", (_, Learner) => {
  const regression = new Learner().task === "regression";
  const fit = (X, y, options) => new Learner().fit(X, y, { threads: 1, ...options });

  it("is scale equivariant on discrete data, where splits, distances and gradients tie", async () => {
    const { X, y, Q } = splitTrainTest(createDiscreteTable(200, 5), 150);
    const convert = (rows) => rows.map((row) => row.map((x, j) => (x + 17.3) * 0.1 * (j + 1)));
    const transformed = await fit(convert(X), regression ? y.map((value) => 0.7 * value + 1e4) : y);
    const restored = predictOutputs(transformed, convert(Q)).map((p) =>
      regression ? (p - 1e4) / 0.7 : p,
    );
    expectClose(restored, predictOutputs(await fit(X, y), Q), 1e-6);
  });

  it.each([12, 140])("fits a sparse table of %i columns as it does a dense one", async (width) => {
    const table = createDiscreteTable(160, width, { levels: 50, zeros: 0.9 });
    const X = table.X.map((row, i) => row.with(3, 1e6 + (i % 7)).with(4, -row[4]));
    const y = table.y.map((value) => (regression ? value : value % 3));
    const { X: rows, y: targets, Q } = splitTrainTest({ X, y }, 130);
    const [dense, sparse] = [
      await fit(rows, targets),
      await fit(SparseMatrix.fromRows(rows), targets),
    ];
    const expected = predictOutputs(dense, Q);
    expectClose(predictOutputs(sparse, Q), expected, 1e-5);
    expectClose(predictOutputs(sparse, SparseMatrix.fromRows(Q)), expected, 1e-5);
    expectClose(predictOutputs(dense, SparseMatrix.fromRows(Q)), expected, 1e-5);
  });

  it("learns from a sparse table too wide to be made dense", async () => {
    const { X, y } = createDocuments(2100, 200_000);
    const family = Object.keys(FAST_OPTIONS).find((name) => Learner.type.includes(name));
    const model = await new Learner(FAST_OPTIONS[family]).fit(X, y, { threads: 1 });
    const test = createDocuments(100, 200_000, 1);
    expect(model.score(test.X, test.y)).toBeGreaterThan(0.9);
  });

  it("ignores a column that was constant in training", async () => {
    const { X, y, Q } = splitTrainTest(createDiscreteTable(80, 3), 60);
    const appendColumn = (rows, value) => rows.map((row) => [...row, value]);
    const model = await fit(appendColumn(X, 2), y);
    expectClose(
      predictOutputs(model, appendColumn(Q, 900)),
      predictOutputs(model, appendColumn(Q, 2)),
      0,
    );
  });

  it("gives finite predictions for a distant query", async () => {
    const { X, y } = createDiscreteTable(60, 3);
    expect(predictOutputs(await fit(X, y), [[1e300, -1e300, 0]]).every(Number.isFinite)).toBe(true);
  });

  it(
    regression ? "fits a single row" : "gives probability 0 to a class of zero weight",
    async () => {
      if (regression)
        return expectClose(predictOutputs(await fit([[1, 2]], [7]), [[0, 0]]), [7], 1e-12);
      const { X } = createDiscreteTable(90, 3);
      const y = X.map((_, i) => i % 3);
      const model = await fit(X, y, { sampleWeight: y.map((label) => +(label !== 1)) });
      expect(Math.max(...model.predictProba(X).map((row) => row[1]))).toBeLessThan(1e-9);
    },
  );
});

it.each([
  ["a forest", () => new RandomForestRegressor({ nEstimators: 10_000 }), 2],
  ["boosting", () => new GradientBoostingRegressor({ nEstimators: 100_000 }), 1],
  ["SVR", () => new SVR({ C: 1e6, epsilon: 0 }), 1],
  ["SVC", () => new SVC({ C: 1e6, kernel: "linear" }), 1],
  ["kernel ridge", () => new KernelRidge({ heldOut: true }), 1],
])("a long fit of %s lets a timer abort it", async (_, create, threads) => {
  const { X, y } = friedman1({ rows: 3000, columns: 5 });
  const model = create();
  const targets = model.task === "regression" ? y : y.map((value) => value > 14);
  const fit = model.fit(X, targets, { threads, signal: AbortSignal.timeout(50) });
  await expect(fit).rejects.toMatchObject({ name: "TimeoutError" });
  expect(model.isFitted).toBe(false);
});

it.each([
  [
    "boosting",
    () => new GradientBoostingClassifier({ subsample: 0.7, maxFeatures: 2, maxIter: 150 }),
  ],
  ["kernel ridge", () => new KernelRidge({ maxSamples: 200, heldOut: true })],
])("%s is the same on any number of threads", async (_, create) => {
  const { X, y } = friedman1({ rows: 900, columns: 5 });
  const targets = create().task === "regression" ? y : y.map((value) => Math.floor(value / 6));
  const fitAndSave = async (threads) => (await create().fit(X, targets, { threads })).toJSON();
  const singleThreaded = await fitAndSave(1);
  // The second threaded fit reuses the running workers.
  expect(await fitAndSave(3)).toEqual(singleThreaded);
  expect(await fitAndSave(2)).toEqual(singleThreaded);
});
