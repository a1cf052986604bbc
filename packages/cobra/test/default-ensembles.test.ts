import { readFileSync } from "node:fs";
import { StackedCOBRA, SuperLearner } from "@tunekit/cobra";
import { DenseMatrix, Random } from "@tunekit/linalg";
import { crossEntropy, rmse, timeSeries } from "@tunekit/model";
import { blobs } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { selectDefaultLearners } from "../src/base-learners/default-learners.js";
import { blendTails } from "../src/stacked-cobra/extrapolation.js";

function generateRows(rowCount, createRow) {
  const rows = Array.from({ length: rowCount }, (_, i) => createRow(i));
  return { X: rows.map((row) => row.slice(0, -1)), y: rows.map((row) => row.at(-1)) };
}

/** Returns the default ensemble's test RMSE divided by that of its best base learner. */
async function computeErrorRatio(training, test) {
  const ensemble = await new StackedCOBRA().fit(training.X, training.y);
  const computeError = (model) => rmse(test.y, model.predict(test.X));
  const baseErrors = ensemble.machines.map(({ model }) => computeError(model));
  return computeError(ensemble) / Math.min(...baseErrors);
}

describe.each([0, 1, 2])("StackedCOBRA on 80 rows, seed %i", (seed) => {
  it("is within 15% of its best base learner when new rows exceed the training range", async () => {
    const random = new Random(seed);
    const createRow = (size) => {
      const features = [0, 1, 2, 3].map(() => size * Math.exp(0.3 * random.normal()));
      return [...features, (2 * features[0] + features[1]) * Math.exp(0.3 * random.normal())];
    };
    const training = generateRows(80, () => createRow(Math.exp(0.7 * random.normal())));
    const test = generateRows(500, () => createRow(Math.exp(1.1 * random.normal())));
    expect(await computeErrorRatio(training, test)).toBeLessThan(1.15);
  });

  it("is within 15% of its best base learner under t(2) noise", async () => {
    const random = new Random(seed);
    const createRow = () => {
      const x = [0, 1, 2, 3].map(() => random.normal());
      const noise = random.normal() / Math.sqrt(-Math.log(1 - random.uniform()));
      return [...x, 3 * x[0] - 2 * x[1] + noise];
    };
    const ratio = await computeErrorRatio(
      generateRows(80, createRow),
      generateRows(500, createRow),
    );
    expect(ratio).toBeLessThan(1.15);
  });

  it.each([100, -400])(
    "is within 15%% of its best base learner with one outlier of %i",
    async (outlier) => {
      const random = new Random(seed);
      const createRow = () => {
        const x = [0, 1, 2].map(() => random.normal());
        return [...x, 3 * x[0] - 2 * x[1] + 3 * random.normal()];
      };
      const { X, y } = generateRows(80, createRow);
      const training = { X, y: y.with(0, outlier) };
      expect(await computeErrorRatio(training, generateRows(500, createRow))).toBeLessThan(1.15);
    },
  );
});

it("fits no correction that memorizes an outlier of t(2) noise", async () => {
  const random = new Random(2449032);
  const X = Array.from({ length: 80 }, () => Array.from({ length: 10 }, () => random.normal()));
  const y = X.map(
    (x) =>
      x.reduce((a, b) => a + b) * 2 + random.normal() / Math.sqrt(-Math.log(1 - random.uniform())),
  );
  expect(Math.max(...y)).toBeGreaterThan(150);
  expect((await new StackedCOBRA().fit(X, y)).shrinkage).toBe(0);
});

it("follows the trend only where the other base learners are saturated", () => {
  const tail = {
    linear: 2,
    kernel: 2,
    trendRamp: { start: 10, end: 20 },
    medianRamp: { start: 6, end: 8 },
  };
  const X = DenseMatrix.fromRows([
    [9, 9, 9],
    [9, 9, 15],
    [9, 9, 50],
    [3, 3, 50],
  ]);
  expect([...blendTails([tail], X, Float64Array.of(9, 11, 20, 20))]).toEqual([9, 13, 50, 20]);
});

it("ignores a trend that only one learner predicts, and limits kernel ridge's effect on it", () => {
  const tail = {
    linear: 2,
    kernel: 0,
    trendRamp: { start: 10, end: 20 },
    medianRamp: { start: 6, end: 8 },
  };
  const X = DenseMatrix.fromRows([
    [500, 9, 5],
    [20, 9, 46],
    [500, 9, 26],
    [28, 9, 26],
  ]);
  expect([...blendTails([tail], X, Float64Array.of(7, 20, 20, 20))]).toEqual([7, 44, 29, 27]);
});

it.each([25, 40])(
  "is no worse than any base learner in time order, at period %i",
  async (period) => {
    const { X, y } = generateRows(300, (i) => {
      const trend = 10 + 5 * Math.sin(i / period) + i / 20;
      return [i, i % 7, trend + (i % 7) / 3 + Math.sin(i * i)];
    });
    const model = await new StackedCOBRA({ cv: timeSeries() }).fit(X, y);
    const baseLosses = model.machines.map(({ cvLoss }) => cvLoss);
    expect(model.cvLoss).toBeLessThan(1.001 * Math.min(...baseLosses));
    const { upper, prediction } = model.predictInterval([[300, 6]]);
    expect(upper[0] - prediction[0]).toBeLessThan(10);
  },
);

it("predicts no negative count or bound, also after loading", async () => {
  const random = new Random(0);
  const { X, y } = generateRows(200, () => {
    const x = -4 + 6 * random.uniform();
    let count = -1;
    for (let time = 0; time < Math.exp(x); time += Math.log(1 / (1 - random.uniform()))) count++;
    return [x, count];
  });
  const model = StackedCOBRA.fromJSON((await new StackedCOBRA().fit(X, y)).toJSON());
  const queries = [...X, [-20]];
  expect(Math.min(...model.predict(queries))).toBeGreaterThanOrEqual(0);
  expect(Math.min(...model.predictInterval(queries).lower)).toBe(0);
  await model.fit(X, y.with(0, -1));
  expect(Math.min(...model.predictInterval(queries).lower)).toBeLessThan(0);
});

it("matches the plain mean of equally good precomputed predictions, and beats it otherwise", async () => {
  const random = new Random(0);
  async function computeRatioToMean(noiseLevels) {
    const createRow = () => {
      const signal = 3 * random.normal();
      return [
        ...noiseLevels.map((level) => signal + level * random.normal()),
        signal + random.normal(),
      ];
    };
    const [training, test] = [generateRows(100, createRow), generateRows(2000, createRow)];
    const model = await new StackedCOBRA({ machines: "precomputed" }).fit(training.X, training.y);
    const means = test.X.map(([a, b, c]) => (a + b + c) / 3);
    return rmse(test.y, model.predict(test.X)) / rmse(test.y, means);
  }
  expect(await computeRatioToMean([0.5, 0.5, 0.5])).toBeLessThan(1.02);
  expect(await computeRatioToMean([0.5, 0.5, 3])).toBeLessThan(0.8);
});

describe("the work budget", () => {
  const selectPlans = (rowCount, columnCount, changes = {}) => {
    const setting = {
      ...{
        rowCount,
        columnCount,
        valuesPerRow: columnCount,
        classCount: 0,
        hasSkewedTarget: false,
      },
      ...{ kind: "stack", foldCount: 5, isDefault: true, spareRowCount: 0, ...changes },
    };
    return Object.fromEntries(
      selectDefaultLearners(setting).map((plan) => [plan.learner.type, plan]),
    );
  };

  it("retunes kernel ridge in each fold where that is cheap, or where the folds are given", () => {
    expect(selectPlans(100, 10).KernelRidge.strategy).toBe("retune");
    expect(selectPlans(2000, 10).KernelRidge.strategy).toBe("held_out");
    expect(selectPlans(1000, 10, { isDefault: false }).KernelRidge.strategy).toBe("retune");
  });

  it("trains only the booster on all of a million rows, and each other learner once", () => {
    const { GradientBoostingRegressor, ...others } = selectPlans(1e6, 20, {
      foldCount: 1,
      spareRowCount: 980_000,
    });
    expect(GradientBoostingRegressor.rowCount).toBe(1e6);
    expect(others.KernelRidge.rowCount).toBeLessThanOrEqual(15_000);
    for (const { rowCount, strategy } of Object.values(others)) {
      expect([rowCount <= 100_000, strategy]).toEqual([true, "held_out"]);
    }
  });

  it.each([
    [100, 5, 2],
    [10_000, 784, 10],
    [300, 5, 12],
  ])(
    "covers every kind of classifier on %i × %i with %i classes",
    (rowCount, columnCount, classCount) => {
      expect(Object.keys(selectPlans(rowCount, columnCount, { classCount }))).toEqual(
        expect.arrayContaining([
          "RandomForestClassifier",
          "GradientBoostingClassifier",
          "SVC",
          "LogisticRegression",
        ]),
      );
    },
  );

  it("leaves only the logistic regression at 1,000 classes", () => {
    expect(Object.keys(selectPlans(5000, 10, { classCount: 1000 }))).toEqual([
      "LogisticRegression",
    ]);
  });
});

describe("the default classifiers", () => {
  it("fit more classes than SVC accepts", async () => {
    const { X, y } = blobs({ rows: 1005, columns: 6, classes: 201, separation: 6 });
    const model = await new SuperLearner({ task: "classification" }).fit(
      X.slice(0, 804),
      y.slice(0, 804),
    );
    const computeLoss = (learner) =>
      crossEntropy(y.slice(804), learner.predictProba(X.slice(804)), model.classes);
    const baseLosses = model.machines.map((machine) => computeLoss(machine.model));
    expect(computeLoss(model)).toBeLessThan(1.05 * Math.min(...baseLosses));
  });

  it("fit a class of one row", async () => {
    const { X, y } = blobs({ rows: 60, columns: 3, separation: 6 });
    const labels = y.map((code) => "ab"[code]).with(7, "rare");
    const model = await new SuperLearner().fit(X, labels);
    expect(model.classes).toEqual(["a", "b", "rare"]);
    expect(model.score(X, labels)).toBeGreaterThan(0.95);
  });
});

it("loads a format-1 model that dropped a target, and predicts the same", () => {
  const url = new URL("fixtures/dropped-targets-format-1.json", import.meta.url);
  const { model, queries, ...expected } = JSON.parse(readFileSync(url, "utf8"));
  const loaded = StackedCOBRA.fromJSON(model);
  expect(loaded.droppedTargets).toHaveLength(1);
  expect(StackedCOBRA.fromJSON(loaded.toJSON()).droppedTargets).toEqual(loaded.droppedTargets);
  const interval = loaded.predictInterval(queries, { level: 0.8 });
  for (const key of ["prediction", "lower"]) {
    expect([...interval[key]]).toEqual(expected[key].map((value) => expect.closeTo(value, 9)));
  }
});
