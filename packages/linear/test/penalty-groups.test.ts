import { ApproximateLeaveOneOut } from "@tunekit/criteria";
import { Random } from "@tunekit/linalg";
import {
  AdaptiveLasso,
  ElasticNet,
  GroupLasso,
  Lasso,
  LogisticRegression,
  MCPRegression,
  PenalizedRegression,
  PoissonRegression,
  Ridge,
} from "@tunekit/linear";
import { rmse, timeSeries } from "@tunekit/model";
import { describe, expect, it } from "vitest";

const createArray = (length, createItem) => Array.from({ length }, (_, i) => createItem(i));

/** The first `signalCount` columns have effects, with a signal-to-noise ratio of 9. */
function createProblem(seed, rowCount, signalCount, columnCount) {
  const random = new Random(seed);
  const coef = createArray(signalCount, () => random.normal() / Math.sqrt(signalCount));
  const [train, test] = [rowCount, 400].map((count) => {
    const X = createArray(count, () => createArray(columnCount, () => random.normal()));
    const y = X.map((row) => coef.reduce((sum, w, j) => sum + w * row[j], random.normal() / 3));
    return { X, y };
  });
  return { ...train, test };
}

describe("penaltyGroups", () => {
  it.each([0, 1, 2])("matches a ridge on the informative columns alone (seed %i)", async (seed) => {
    const { X, y, test } = createProblem(seed, 150, 40, 340);
    const penaltyGroups = createArray(340, (j) => Math.floor((j + 60) / 100));
    const keepSignal = (rows) => rows.map((row) => row.slice(0, 40));
    const model = await new Ridge({ penaltyGroups }).fit(X, y);
    const oracle = await new Ridge().fit(keepSignal(X), y);
    const expected = rmse(test.y, oracle.predict(keepSignal(test.X)));
    expect(rmse(test.y, model.predict(test.X))).toBeLessThan(1.06 * expected);
  });

  const { X, y, test } = createProblem(0, 80, 8, 68);
  const penaltyGroups = createArray(68, (j) => (j < 8 ? "clinical" : "genes"));

  it.each([
    ["Lasso", (options) => new Lasso(options), y],
    ["ElasticNet", (options) => new ElasticNet(options), y],
    ["AdaptiveLasso", (options) => new AdaptiveLasso(options), y],
    [
      "GroupLasso",
      (options) =>
        new GroupLasso({
          groups: [
            [9, 10],
            [0, 1],
          ],
          ...options,
        }),
      y,
    ],
    ["MCPRegression", (options) => new MCPRegression(options), y],
    [
      "PoissonRegression",
      (options) => new PoissonRegression({ rho: 0, ...options }),
      y.map(Math.exp),
    ],
    [
      "LogisticRegression",
      (options) => new LogisticRegression(options),
      y.map((value) => value > 0),
    ],
    ["Ridge on one holdout", (options) => new Ridge({ cv: "holdout", ...options }), y],
    [
      "Ridge within one standard error",
      (options) => new Ridge({ select: "one_standard_error", ...options }),
      y,
    ],
    ["Ridge in time order", (options) => new Ridge({ cv: timeSeries(), ...options }), y],
    [
      "Ridge by leave-one-out",
      (options) => new Ridge({ criterion: new ApproximateLeaveOneOut(), ...options }),
      y,
    ],
  ])("of %s penalizes noise more, and can be frozen", async (_, createModel, targets) => {
    const model = await createModel({ penaltyGroups }).fit(X, targets);
    expect(model.groupAlphas.genes).toBeGreaterThan(model.groupAlphas.clinical);
    const frozen = await model.freezeHyperparameters().fit(X, targets);
    expect(frozen.tuning).toBeUndefined();
    for (const [j, value] of model.coef.entries()) expect(frozen.coef[j]).toBeCloseTo(value, 4);
  });

  it("reports a truthful loss when another criterion tunes the alphas", async () => {
    const model = await new Lasso({ penaltyGroups, criterion: "information_criterion" }).fit(X, y);
    expect(model.tuning.value / rmse(test.y, model.predict(test.X)) ** 2).toBeCloseTo(1, 0);
  });

  it("with given alphas equals penalty factors", async () => {
    const penaltyFactors = penaltyGroups.map((label) => (label === "genes" ? 7 : 1));
    const expected = await new ElasticNet({ rho: 0.5, alpha: 0.02, penaltyFactors }).fit(X, y);
    const actual = await new ElasticNet({ rho: 0.5, alpha: [0.02, 0.14], penaltyGroups }).fit(X, y);
    expect(rmse(actual.predict(test.X), expected.predict(test.X))).toBeLessThan(1e-6);
  });

  it.each([
    ["a group per column", () => new Ridge({ penaltyGroups: createArray(200, (j) => j) })],
    ["an alpha per feature", () => new PenalizedRegression({ penalty: "weighted_l1" })],
  ])("reports a loss near that on new rows, with %s", async (_, createModel) => {
    const logRatios = { reported: 0, inner: 0 };
    for (const seed of [0, 1, 2]) {
      const data = createProblem(seed, 60, 50, 200);
      const model = await createModel().fit(data.X, data.y);
      const testLoss = rmse(data.test.y, model.predict(data.test.X)) ** 2;
      logRatios.reported += Math.log(model.diagnostics.validation.loss / testLoss) / 3;
      logRatios.inner += Math.log(model.tuning.innerValue / testLoss) / 3;
    }
    expect(Math.abs(logRatios.reported)).toBeLessThan(0.25);
    expect(logRatios.inner).toBeLessThan(-0.25);
  });

  it.each([
    [new Ridge({ penaltyGroups: [0, 1] }), /a list of 68, one label per column/],
    [new Ridge({ penaltyGroups, alpha: [1, 2, 3] }), /alpha.*a list of 2/],
    [new GroupLasso({ penaltyGroups, groups: [[7, 8]] }), /columns 7 and 8/],
    [new PenalizedRegression({ penaltyGroups, penalty: "elastic_net" }), /one alpha/],
  ])("rejects inconsistent options (%#)", async (model, pattern) => {
    await expect(model.fit(X, y)).rejects.toThrow(pattern);
  });
});
