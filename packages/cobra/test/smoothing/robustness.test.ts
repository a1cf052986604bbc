import { GradientCOBRA, KernelSmoother, MixCOBRARegressor } from "@tunekit/cobra";
import { agreement, exponential } from "@tunekit/kernels";
import { KNeighborsRegressor } from "@tunekit/learners";
import { Random } from "@tunekit/linalg";
import { LinearRegression } from "@tunekit/linear";
import { r2, rmse } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { expectClose, simulatePredictions } from "./helpers.js";

const { X, P, y } = simulatePredictions(200);
const heldOutData = simulatePredictions(200, 1);
const createPrecomputed = (options = {}) =>
  new GradientCOBRA({ machines: "precomputed", ...options });

const getMean = (values) => values.reduce((sum, value) => sum + value / values.length, 0);

describe.each([
  ["precomputed base learners", createPrecomputed, P, heldOutData.P],
  ["KernelSmoother", (options) => new KernelSmoother(options), X, heldOutData.X],
  [
    "trained base learners",
    (options) =>
      new MixCOBRARegressor({
        machines: [new LinearRegression(), new KNeighborsRegressor()],
        ...options,
      }),
    X,
    heldOutData.X,
  ],
])("outlying targets with %s", (_, create, table, queries) => {
  it("are excluded and reported with dropOutliers", async () => {
    const clean = await create({ dropOutliers: true }).fit(table, y);
    const contaminated = await create({ dropOutliers: true }).fit(table, y.with(7, 1e6));
    expect(rmse(heldOutData.y, contaminated.predict(queries))).toBeLessThan(
      1.05 * rmse(heldOutData.y, clean.predict(queries)),
    );
    expect([clean.droppedTargets, contaminated.droppedTargets]).toEqual([[], [1e6]]);
  });

  it("count in the mean prediction by default", async () => {
    // Rows 4 and 104 are far apart, so neither predicts the other.
    const claims = y.map((_, i) => (i % 100 === 4 ? 250_000 : i % 20 === 0 ? 1000 + i : 0));
    const model = await create().fit(table, claims);
    expect(model.droppedTargets).toEqual([]);
    expect(getMean(model.predict(queries)) / getMean(claims)).toBeCloseTo(1, 1);
    expect(Math.sqrt(model.cvLoss)).toBeGreaterThan(20_000);
  });

  it("count in the mean prediction when they are 3% of the rows", async () => {
    const claims = y.map((_, i) => (i % 35 === 4 ? 250_000 : i % 20 === 0 ? 1000 + i : 0));
    const model = await create().fit(table, claims);
    expect(getMean(model.predict(queries)) / getMean(claims)).toBeCloseTo(1, 1);
  });

  it("shift the predictions by default, and leave the signal in them", async () => {
    const predictions = (await create().fit(table, y.with(7, 1e6))).predict(queries);
    const centered = predictions.map((value) => value - 1e6 / y.length);
    const clean = await create().fit(table, y);
    expect(r2(heldOutData.y, centered)).toBeGreaterThan(clean.score(queries, heldOutData.y) - 0.2);
  });
});

describe("one outlier", () => {
  it("in a calibration set is excluded with dropOutliers", async () => {
    const options = { machines: [new LinearRegression()], dropOutliers: true };
    const fitModel = (targets) =>
      new GradientCOBRA({ ...options, split: { X, y: targets } }).fit(X, y);
    const [clean, contaminated] = [await fitModel(y), await fitModel(y.with(7, 1e6))];
    expect(contaminated.score(heldOutData.X, heldOutData.y)).toBeCloseTo(
      clean.score(heldOutData.X, heldOutData.y),
      2,
    );
    expect(contaminated.droppedTargets).toEqual([1e6]);
  });

  it("among the predictions does not flatten the other distances", async () => {
    const clean = await createPrecomputed().fit(P, y);
    const contaminated = await createPrecomputed().fit(P.with(7, [1e9, 1e9, 1e9, 1e9]), y);
    expect(rmse(heldOutData.y, contaminated.predict(heldOutData.P))).toBeLessThan(
      1.03 * rmse(heldOutData.y, clean.predict(heldOutData.P)),
    );
  });

  it("that the neighbors predict stays where it occurs", async () => {
    const rows = Array.from({ length: 1000 }, (_, i) => [i < 8 ? 1.2 + i / 1e4 : i / 1000]);
    const targets = rows.map(([x]) => (x > 1.1 ? 1e6 : Math.sin(6 * x)));
    const [typical, extreme] = (await new KernelSmoother().fit(rows, targets)).predict([
      [0.25],
      [1.2],
    ]);
    expect(typical).toBeCloseTo(1, 1);
    expect(extreme / 1e6).toBeCloseTo(1, 2);
  });

  it("is not found in a rare regime or a rare binary event", async () => {
    const getDropped = async (targets) =>
      (await createPrecomputed({ dropOutliers: true }).fit(P, targets)).droppedTargets;
    expect(await getDropped(y.map((value, i) => (i < 6 ? 1e6 : value)))).toEqual([]);
    expect(await getDropped(y.map((_, i) => Number(i === 3)))).toEqual([]);
  });
});

it("an uninformative base learner has negligible weight at any scale", async () => {
  const random = new Random(3);
  const appendNoiseColumns = (rows) =>
    rows.map((row) => [...row, 1e3 * random.normal(), 1e-3 * random.normal()]);
  const clean = rmse(heldOutData.y, (await createPrecomputed().fit(P, y)).predict(heldOutData.P));
  const model = await createPrecomputed().fit(appendNoiseColumns(P), y);
  expect(rmse(heldOutData.y, model.predict(appendNoiseColumns(heldOutData.P)))).toBeLessThan(
    1.01 * clean,
  );
});

it("a leave-one-out mean, which leaks its row's target, does not dominate the distance", async () => {
  const machines = [new LinearRegression(), new KNeighborsRegressor({ nNeighbors: 39 })];
  const [rows, targets] = [X.slice(0, 40), y.slice(0, 40)];
  const model = await new GradientCOBRA({ machines, cv: "leave_one_out" }).fit(rows, targets);
  expect(model.cvLoss).toBeGreaterThan(0.5 * model.machines[0].cvLoss);
  expect(model.score(heldOutData.X, heldOutData.y)).toBeGreaterThan(0.5);
});

describe("a distant query", () => {
  const fitModel = (kernel) =>
    createPrecomputed({ kernel, bandwidth: 1, scale: false }).fit([[1], [2], [3]], [10, 20, 30]);

  it("keeps a smooth kernel's limit", async () => {
    expect((await fitModel("rbf")).predict([[1000]])[0]).toBeCloseTo(25.7521, 4);
    expect((await fitModel(exponential({ exponent: 2 }))).predict([[1000]])[0]).toBe(30);
  });

  it("gets the mean from a compact kernel, and is listed", async () => {
    const model = await fitModel("naive");
    expect([...model.predict([[3], [1000]])]).toEqual([30, 20]);
    expect([...model.fallbackRows([[3], [1000]])]).toEqual([1]);
    expect(model.optimization.fallbacks).toBe(3);
  });

  it("has a prediction that converges with distance", async () => {
    const model = await createPrecomputed().fit(P, y);
    const path = model.predict([1e4, 1e6, 1e9, 1e12, 1e16, 1e50, 1e300].map((t) => [t, t, t, t]));
    expectClose(
      path,
      path.map(() => path[0]),
      1e-3,
    );
    expect(path[0]).toBeGreaterThan(y.toSorted((a, b) => a - b)[180]);
  });
});

it("the naive kernel over the agreement distance is classic COBRA", async () => {
  const epsilon = 2.5;
  const options = {
    kernel: "naive",
    distance: agreement({ share: 0.75 }),
    bandwidth: 1 / epsilon,
    scale: false,
  };
  const queries = heldOutData.P.slice(0, 20);
  const expected = queries.map((query) => {
    const neighborTargets = y.filter(
      (_, i) => P[i].filter((p, m) => Math.abs(p - query[m]) < epsilon).length >= 3,
    );
    return (neighborTargets.length > 0 ? neighborTargets : y).reduce(
      (sum, value, _, all) => sum + value / all.length,
      0,
    );
  });
  expectClose((await createPrecomputed(options).fit(P, y)).predict(queries), expected, 1e-12);
});

it("an integer weight counts as that many copies, in tuning and in prediction", async () => {
  const sampleWeight = y.map((_, i) => 1 + (i % 3));
  const copies = sampleWeight.flatMap((weight, row) => new Array(weight).fill(row));
  const createParityFolds = (rows) =>
    [0, 1].map((k) => ({
      train: [...rows.keys()].filter((i) => rows[i] % 2 !== k),
      val: [...rows.keys()].filter((i) => rows[i] % 2 === k),
    }));
  const weighted = await createPrecomputed({
    scale: false,
    cv: createParityFolds([...y.keys()]),
  }).fit(P, y, {
    sampleWeight,
  });
  const repeated = await createPrecomputed({
    scale: false,
    cv: createParityFolds(copies),
    bandwidth: weighted.bandwidth,
  }).fit(
    copies.map((row) => P[row]),
    copies.map((row) => y[row]),
  );
  expectClose([weighted.optimization.score], [repeated.optimization.score], 1e-12);
  expectClose(weighted.predict(heldOutData.P), repeated.predict(heldOutData.P), 1e-12);
});

it("duplicate rows, and rows of a group, do not validate each other", async () => {
  const baselineScore = (await new KernelSmoother().fit(X, y)).optimization.score;
  const duplicated = await new KernelSmoother().fit([...X, ...X], [...y, ...y]);
  expect(duplicated.optimization.score).toBeGreaterThan(0.8 * baselineScore);
  const nearDuplicates = [
    [...X, ...X],
    [...y, ...y.map((value) => value + 1e-3)],
  ];
  const grouped = await new KernelSmoother().fit(...nearDuplicates, {
    groups: [...y.keys(), ...y.keys()],
  });
  expect(grouped.optimization.score).toBeGreaterThan(0.8 * baselineScore);
  expect((await new KernelSmoother().fit(...nearDuplicates)).optimization.score).toBeLessThan(
    0.5 * baselineScore,
  );
});

it("folds count by their rows, so single-row groups do not dominate the tuning loss", async () => {
  const groups = y.map((_, i) => (i < 3 ? i : 3 + (i % 2)));
  const targets = y.map((value, i) => (i < 3 ? value + 30 : value));
  const model = await createPrecomputed().fit(P, targets, { groups });
  expect(model.optimization.score).toBeCloseTo(model.cvLoss, 9);
  expect(model.cvLoss).toBeLessThan(25);
});

it("the seed determines the folds", async () => {
  const score = async (seed) => (await createPrecomputed({ seed }).fit(P, y)).optimization.score;
  expect(await score(1)).toBe(await score(1));
  expect(await score(1)).not.toBe(await score(2));
});

it("a scaler can replace the robust scaling", async () => {
  const unit = { learn: () => ({ center: [0, 0, 0, 0, 0], scale: [2, 2, 2, 2, 2] }) };
  const halved = await new KernelSmoother({ scale: unit, bandwidth: 8 }).fit(X, y);
  const raw = await new KernelSmoother({ scale: false, bandwidth: 4 }).fit(X, y);
  expectClose(halved.predict(heldOutData.X), raw.predict(heldOutData.X), 1e-12);
  const zeroScaleScaler = { learn: () => ({ center: [0, 0, 0, 0, 0], scale: [1, 1, 0, 1, 1] }) };
  await expect(new KernelSmoother({ scale: zeroScaleScaler }).fit(X, y)).rejects.toThrow(
    /scale\[2\]/,
  );
});

it("precomputed MixCOBRA requires its inputs", async () => {
  await expect(new MixCOBRARegressor({ machines: "precomputed" }).fit(P, y)).rejects.toThrow(
    /inputs/,
  );
});

it("rejects the log loss for targets outside [0, 1]", async () => {
  const model = new GradientCOBRA({ machines: "precomputed", loss: "log_loss" });
  await expect(model.fit([[1], [2], [3]], [0, 1, 2])).rejects.toThrow(
    "y[2] is 2, but the log loss",
  );
});
