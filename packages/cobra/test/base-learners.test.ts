import { GradientCOBRA, prefit, StackedCOBRA, SuperLearner } from "@tunekit/cobra";
import {
  DecisionTreeClassifier,
  KNeighborsRegressor,
  RandomForestRegressor,
} from "@tunekit/learners";
import { Random, SparseMatrix } from "@tunekit/linalg";
import { Lasso, LinearRegression, LogisticRegression, Ridge } from "@tunekit/linear";
import { holdout, overlapSplit, pipeline, timeSeries } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

const FOUR_ROWS = { X: [[1], [2], [3], [4]], y: [3, 5, 7, 9] };
const createLinearData = (rows) => ({
  X: Array.from({ length: rows }, (_, i) => [i]),
  y: Array.from({ length: rows }, (_, i) => 2 * i + 1),
});

/** Creates a base learner that predicts its training mean, and logs the first column of each X. */
function createSpy(log = []) {
  const entry = { trained: [], queried: [], options: undefined };
  let mean = 0;
  return {
    log,
    clone: () => createSpy(log),
    async fit(X, y, options) {
      Object.assign(entry, { trained: X.map(([x]) => x), options });
      log.push(entry);
      mean = y.reduce((a, b) => a + b) / y.length;
    },
    predict(X) {
      entry.queried.push(...X.map(([x]) => x));
      return X.map(() => mean);
    },
  };
}

describe("kinds of base learner", () => {
  it("gives two fixed functions, 2x and 2x + 2, a weight of 0.5 each", async () => {
    const machines = [(X) => X.map(([x]) => 2 * x), ([x]) => 2 * x + 2];
    const model = await new SuperLearner({ machines }).fit(FOUR_ROWS.X, FOUR_ROWS.y);
    expect([...model.weights]).toEqual([expect.closeTo(0.5, 8), expect.closeTo(0.5, 8)]);
    expect(model.predict([[5]])[0]).toBeCloseTo(11, 7);
    expect(model.machines.map(({ cvLoss }) => cvLoss)).toEqual([1, 1]);
  });

  it("distinguishes functions of a row from functions of a matrix, even a square one", async () => {
    const X = [
      [1, 2],
      [3, 4],
    ];
    for (const machine of [
      (row) => row[1],
      (row) => Number(row[1].toFixed()),
      (rows) => rows.map((row) => row[1]),
    ]) {
      const model = await new SuperLearner({ machines: [machine] }).fit(X, [2, 4]);
      expect([...model.predict(X)]).toEqual([2, 4]);
    }
  });

  it("never refits a prefit model, and is unaffected by its later refit", async () => {
    const trained = await new LinearRegression().fit(FOUR_ROWS.X, [6, 10, 14, 18]);
    const model = await new SuperLearner({ machines: [prefit(trained)] }).fit(
      FOUR_ROWS.X,
      FOUR_ROWS.y,
    );
    expect(model.predict([[5]])[0]).toBeCloseTo(22, 8);
    await trained.fit(FOUR_ROWS.X, [0, 0, 0, 1]);
    expect(model.predict([[5]])[0]).toBeCloseTo(22, 8);
    expect(() => prefit(new Ridge())).toThrow(/not fitted/);
  });

  it("fits clones of a user's machine: one per fold, and one on every row", async () => {
    const { X, y } = createLinearData(20);
    const machine = createSpy();
    const sampleWeight = y.map((_, i) => (i === 7 ? 0 : 1 + (i % 2)));
    await new SuperLearner({ machines: [machine] }).fit(X, y, { sampleWeight });
    const [fullFit, ...folds] = machine.log;
    expect(fullFit.trained).toEqual(X.flat().filter((x) => x !== 7));
    expect([...fullFit.options.sampleWeight]).toEqual(sampleWeight.filter(Boolean));
    expect(folds).toHaveLength(5);
    expect(folds.flatMap(({ queried }) => queried).sort((a, b) => a - b)).toEqual(fullFit.trained);
    for (const { trained, queried } of folds)
      expect(queried.filter((x) => trained.includes(x))).toEqual([]);
  });

  it("keeps a sparse table sparse for a user's machine", async () => {
    const seen = [];
    const machine = prefit({ predict: (X) => seen.push(X.format) && X.times([2]) });
    await new SuperLearner({ machines: [machine] }).fit(
      SparseMatrix.fromRows(FOUR_ROWS.X),
      FOUR_ROWS.y,
    );
    expect(seen).toEqual(["sparse"]);
  });

  it("divides the weight between duplicate base learners, and gives them distinct names", async () => {
    const { X, y } = friedman1({ rows: 60, columns: 5 });
    const ridge = new Ridge({ alpha: 0.1 });
    const once = await new SuperLearner({ machines: [ridge] }).fit(X, y);
    const twice = await new SuperLearner({ machines: [ridge, ridge] }).fit(X, y);
    expect([...twice.weights]).toEqual([expect.closeTo(0.5, 5), expect.closeTo(0.5, 5)]);
    expect(twice.machines.map(({ name }) => name)).toEqual(["Ridge", "Ridge 2"]);
    expect(twice.predict(X)[0]).toBeCloseTo(once.predict(X)[0], 9);
  });

  it("rejects an invalid base learner, or one for the other task", () => {
    expect(() => new StackedCOBRA({ machines: [{ predict: () => [] }] })).toThrow(
      /machines\[0\].*prefit/,
    );
    expect(() => new StackedCOBRA({ machines: [] })).toThrow(/at least 1/);
    expect(() => new StackedCOBRA({ machines: [new DecisionTreeClassifier()] })).toThrow(
      /classification/,
    );
  });
});

describe("a machine that fails", () => {
  const predictIdentity = (X) => X.map(([x]) => x);
  const throwError = () => {
    throw new Error("test failure");
  };
  it.each([
    ["returns NaN", (X) => X.map(() => Number.NaN), /machines\[2\].*NaN/],
    [
      "returns too few values",
      { ...createSpy(), clone: () => ({ ...createSpy(), predict: () => [] }) },
      /machines\[2\].*expected/,
    ],
    [
      "throws in fit",
      { ...createSpy(), name: "faulty", clone: () => ({ ...createSpy(), fit: throwError }) },
      /machines\[2\] \(faulty\).*test failure/,
    ],
    ["throws in predict", throwError, /machines\[2\] \(throwError\).*test failure/],
  ])("is named when it %s", async (_, machine, message) => {
    const fit = new StackedCOBRA({ machines: [predictIdentity, predictIdentity, machine] }).fit(
      FOUR_ROWS.X,
      [1, 2, 3, 4],
    );
    await expect(fit).rejects.toMatchObject({
      code: "part_failed",
      message: expect.stringMatching(message),
    });
  });

  it("is named when it fails only on a query, or in a worker", async () => {
    const computeRoot = ([x]) => Math.sqrt(x);
    const model = await new SuperLearner({ machines: [computeRoot] }).fit(FOUR_ROWS.X, FOUR_ROWS.y);
    expect(() => model.predict([[-1]])).toThrow(/predict: machines\[0\] \(computeRoot\).*NaN/);
    const machines = [new Ridge(), new Lasso({ penaltyFactors: [1, 1] })];
    const { X, y } = createLinearData(20);
    await expect(new StackedCOBRA({ machines }).fit(X, y, { threads: 2 })).rejects.toThrow(
      /machines\[1\] \(Lasso\)/,
    );
  });
});

describe("folds", () => {
  it("never puts a group on both sides of a fold, and passes the groups to the base learners", async () => {
    const machine = createSpy();
    await new SuperLearner({ machines: [machine, new Lasso()] }).fit(FOUR_ROWS.X, FOUR_ROWS.y, {
      groups: ["p", "p", "q", "q"],
    });
    const [fullFit, ...folds] = machine.log;
    expect([...fullFit.options.groups]).toEqual([0, 0, 1, 1]);
    expect(folds.map(({ trained, queried }) => `${trained}>${queried}`).sort()).toEqual([
      "1,2>3,4",
      "3,4>1,2",
    ]);
  });

  it("excludes rows that are never validated from the combiner", async () => {
    const machine = createSpy();
    const cv = [
      { train: [0, 1], val: [2] },
      { train: [0, 1, 2], val: [3] },
    ];
    const model = await new SuperLearner({ machines: [machine], cv, metaLearner: "stacking" }).fit(
      FOUR_ROWS.X,
      FOUR_ROWS.y,
    );
    expect(machine.log.slice(1).map(({ trained, queried }) => `${trained}>${queried}`)).toEqual([
      "1,2>3",
      "1,2,3>4",
    ]);
    // Only the pairs (4, 7) and (5, 9) are known, and their line gives 11 at the full mean of 6.
    expect(model.predict([[0]])[0]).toBeCloseTo(11, 6);
  });

  it("gives a self-tuning machine folds in time order too", async () => {
    const { X, y } = friedman1({ rows: 60, columns: 5 });
    const machines = [new Lasso(), pipeline(["min_max"], new Ridge()), new KNeighborsRegressor()];
    const model = await new StackedCOBRA({ machines, cv: timeSeries({ k: 3 }) }).fit(X, y);
    const [lasso, pipelineModel] = model.machines.map((machine) => machine.model);
    for (const { cv } of [lasso.options, pipelineModel.model.options]) {
      expect(cv.map(({ train, val }) => Math.max(...train) < Math.min(...val))).toEqual([
        true,
        true,
        true,
      ]);
    }
  });

  it.each([
    ["a user's machines", [new KNeighborsRegressor({ nNeighbors: 1 })]],
    ["the default machines, which compute their own held-out predictions", undefined],
  ])("does not leak duplicates or groups into the loss of %s", async (_, machines) => {
    const random = new Random(3);
    const rows = Array.from({ length: 110 }, () => [
      random.normal(),
      random.normal(),
      random.normal(),
    ]);
    const tripled = [...rows, ...rows, ...rows];
    const y = tripled.map((row) => row[2]);
    const copies = await new StackedCOBRA({ machines }).fit(
      tripled.map((row) => row.slice(0, 2)),
      y,
    );
    const jittered = tripled.map((row) => row.slice(0, 2).map((x) => x + 1e-3 * random.normal()));
    const grouped = await new StackedCOBRA({ machines }).fit(jittered, y, { groups: y });
    // The target is pure noise of variance 1, so a lower loss could only be a leak.
    for (const model of [copies, grouped]) {
      for (const { cvLoss } of [model, ...model.machines]) expect(cvLoss).toBeGreaterThan(0.7);
    }
  });

  it.each([
    ["StackedCOBRA", () => new StackedCOBRA()],
    ["GradientCOBRA", () => new GradientCOBRA()],
  ])(
    "does not let %s recover a row's target from its leave-one-out prediction",
    async (_, create) => {
      // The leave-one-out mean of a category determines the excluded row's target.
      const random = new Random(1);
      const X = Array.from({ length: 400 }, (_, i) => [i % 8]);
      const model = await create().fit(
        X,
        X.map(([x]) => x + random.normal()),
      );
      expect(model.cvLoss).toBeGreaterThan(0.8);
    },
  );

  it("fits a class of two rows, and a class of one", async () => {
    const { X } = createLinearData(12);
    const y = X.map(([x]) => (x < 5 ? "a" : x < 10 ? "b" : "rare"));
    const machines = [new LogisticRegression({ rho: 0 }), new DecisionTreeClassifier()];
    const model = await new SuperLearner({ machines }).fit(X, y);
    expect(model.predict([[0], [7], [11]])).toEqual(["a", "b", "rare"]);
    await model.fit(X, y.with(10, "b"));
    expect(model.classes).toEqual(["a", "b", "rare"]);
    expect(model.predict([[0], [7]])).toEqual(["a", "b"]);
  });

  it("gives no probability to classes that are absent from an early fold", async () => {
    const { X } = createLinearData(24);
    const y = X.map(([x]) => (x < 8 ? "a" : ["a", "b", "c"][x % (x < 16 ? 2 : 3)]));
    const machines = [new LogisticRegression({ rho: 0 })];
    const model = await new SuperLearner({ machines, cv: timeSeries({ k: 3 }) }).fit(X, y);
    expect(model.predictProba([[3]])[0].reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  });

  it("applies one seed to the folds and the base learners, on any number of threads", async () => {
    const { X, y } = friedman1({ rows: 80, columns: 5 });
    const machines = [new RandomForestRegressor({ nEstimators: 5 }), createSpy(), new Ridge()];
    const fitAndSummarize = async (seed, threads) => {
      const model = await new StackedCOBRA({ machines, seed }).fit(X, y, { threads });
      return [model.machines[0].model.predict(X)[0], model.machines[1].cvLoss, model.predict(X)[0]];
    };
    const first = await fitAndSummarize(1, 1);
    expect(await fitAndSummarize(1, 2)).toEqual(first);
    for (const [i, value] of (await fitAndSummarize(2, 1)).entries())
      expect(value).not.toBe(first[i]);
  });
});

it("gives the same default fit on any number of threads, and reports every step", async () => {
  const { X, y } = friedman1({ rows: 650, columns: 5 });
  const fitAndPredict = async (threads) => {
    const remainingSteps = [];
    const onProgress = ({ stage, step, total }) =>
      stage === "machines" && remainingSteps.push(total - step);
    const model = await new GradientCOBRA().fit(X, y, { threads, onProgress });
    expect(remainingSteps).toEqual([...Array(3 * 6 + 1).keys()].reverse());
    return model.predict(X.slice(0, 20));
  };
  expect(await fitAndPredict(2)).toEqual(await fitAndPredict(1));
});

describe("split", () => {
  const { X, y } = createLinearData(40);
  const countSplitRows = async (split) => {
    const machine = createSpy();
    await new StackedCOBRA({ machines: [machine], split }).fit(X, y);
    expect(machine.log).toHaveLength(1);
    const { trained, queried } = machine.log[0];
    return [trained.length, queried.length, queried.filter((x) => trained.includes(x)).length];
  };

  it("trains on one part and calibrates on the other", async () => {
    expect(await countSplitRows(0.75)).toEqual([30, 10, 0]);
    expect(await countSplitRows(holdout({ fraction: 0.5 }))).toEqual([20, 20, 0]);
    expect(await countSplitRows(overlapSplit({ overlap: 0.2 }))).toEqual([24, 24, 8]);
    expect(await countSplitRows({ train: [0, 1, 2], val: [5, 6] })).toEqual([3, 2, 0]);
    expect(await countSplitRows({ X: [[50], [60], [70]], y: [101, 121, 141] })).toEqual([40, 3, 0]);
  });

  it("rejects an invalid split", async () => {
    await expect(countSplitRows("k_fold")).rejects.toThrow(/one fold, but gives 5/);
    await expect(countSplitRows({ X: [[1, 2]], y: [1] })).rejects.toThrow(/split.X has 2 columns/);
    await expect(countSplitRows({ X: [[1]], y: [Number.NaN] })).rejects.toThrow(/split.y\[0\]/);
    await expect(
      new StackedCOBRA({ machines: "precomputed", split: 0.5 }).fit(X, y),
    ).rejects.toThrow(/split/);
  });
});

describe("saving", () => {
  class Mean {
    name = "mean";
    constructor(value = 0) {
      this.value = value;
    }
    clone() {
      return new Mean();
    }
    fit(_, y) {
      this.value = y.reduce((a, b) => a + b) / y.length;
    }
    predict(X) {
      return X.map(() => this.value);
    }
    toJSON() {
      return this.value;
    }
    fromJSON(value) {
      return new Mean(value);
    }
  }

  it("reports which of a user's machines must be supplied, and then predicts the same", async () => {
    const { X, y } = friedman1({ rows: 50, columns: 5 });
    const predictLinear = (rows) => rows.map((row) => 30 * row[3]);
    const trained = prefit(await new KNeighborsRegressor().fit(X.slice(30), y.slice(30)));
    const machines = [new Mean(), predictLinear, trained, pipeline(["standard"], new Ridge())];
    const model = await new StackedCOBRA({ machines }).fit(X.slice(0, 30), y.slice(0, 30));
    const text = JSON.stringify(model);
    expect(() => StackedCOBRA.fromJSON(text)).toThrow(/"mean", "predictLinear"/);
    const loaded = StackedCOBRA.fromJSON(text, { parts: [new Mean(), predictLinear] });
    expect(loaded.predictInterval(X)).toEqual(model.predictInterval(X));
    expect(loaded.machines.map(({ cvLoss }) => cvLoss)).toEqual(
      model.machines.map(({ cvLoss }) => cvLoss),
    );
  });
});

it("stops between fits when it is aborted, and reports progress until then", async () => {
  const { X, y } = createLinearData(20);
  const controller = new AbortController();
  const machine = createSpy();
  const onProgress = ({ stage, step, total }) => {
    expect([stage, total]).toEqual(["machines", 6]);
    if (step === 2) controller.abort(new Error("aborted"));
  };
  const fit = new StackedCOBRA({ machines: [machine] }).fit(X, y, {
    signal: controller.signal,
    onProgress,
  });
  await expect(fit).rejects.toThrow("aborted");
  expect(machine.log).toHaveLength(2);
});
