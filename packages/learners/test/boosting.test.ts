import { GradientBoostingClassifier, GradientBoostingRegressor } from "@tunekit/learners";
import { Random, SparseMatrix } from "@tunekit/linalg";
import { FeatureMatrix, poissonLoss, rmse, squaredLoss } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { createDiscreteTable, expectClose, splitTrainTest, TABLES } from "./tables.js";

describe("boosting with given rounds", () => {
  const { X, y, Q, yTest } = TABLES.friedman;

  it("takes a Newton step in each leaf, shrunk by l2Regularization and learningRate", async () => {
    const options = { nEstimators: 1, learningRate: 0.5, minSamplesLeaf: 1, l2Regularization: 1.5 };
    const rows = [[0], [0], [1], [1]];
    const model = await new GradientBoostingClassifier(options).fit(rows, ["a", "a", "b", "b"]);
    // The gradients sum to 1 and the Hessians to 0.5.
    const logOdds = (0.5 * 1) / (0.5 + 1.5);
    expect(model.predictProba([[1]])[0][1]).toBeCloseTo(1 / (1 + Math.exp(-logOdds)), 12);
  });

  it("stops early on noise, only with earlyStopping", async () => {
    const random = new Random(1);
    const rows = Array.from({ length: 2000 }, () => [random.uniform()]);
    const noise = rows.map(() => random.normal());
    const countRounds = async (options) => {
      const model = new GradientBoostingRegressor({ maxIter: 30, ...options });
      return (await model.fit(rows, noise)).hyperparameters.nEstimators;
    };
    expect(await countRounds()).toBe(30);
    expect(await countRounds({ earlyStopping: true })).toBeLessThan(15);
  });

  it.each([{ subsample: 0.6 }, { maxFeatures: 0.5 }, { maxFeatures: 1 }, { maxThresholds: 4 }])(
    "is about as accurate with subsampling by %j",
    async (options) => {
      const model = await new GradientBoostingRegressor({ nEstimators: 100, ...options }).fit(X, y);
      const baseline = await new GradientBoostingRegressor({ nEstimators: 100 }).fit(X, y);
      expect(model.predict(Q)).not.toEqual(baseline.predict(Q));
      expect(model.score(Q, yTest)).toBeGreaterThan(baseline.score(Q, yTest) - 0.05);
    },
  );

  it("grows each tree of a large table on the residuals of the earlier trees", async () => {
    const { X: codes, y: target } = createDiscreteTable(3000, 4, { levels: 8 });
    const rows = codes.map(([a, b, c, d]) => [a, b, c, +(d === 0)]);
    const noisy = target.map((value, i) => value + 3 * rows[i][3] + Math.sin(i));
    const sampleWeight = target.map((_, i) => 1 + (i % 3));
    const fit = (values, nEstimators) =>
      new GradientBoostingRegressor({ nEstimators, learningRate: 1, maxLeafNodes: 4 }).fit(
        rows,
        values,
        { sampleWeight },
      );
    let residuals = noisy;
    for (let round = 0; round < 6; round++) {
      const step = (await fit(residuals, 1)).predict(rows);
      residuals = residuals.map((value, i) => value - step[i]);
    }
    const expected = noisy.map((value, i) => value - residuals[i]);
    expectClose((await fit(noisy, 6)).predict(rows), expected, 1e-6);
  });

  it("updates the scores of the rows outside a round's subsample", async () => {
    // All rows of one parity share a residual, so each round must halve it for sampled and unsampled rows alike.
    const rows = y.map((_, i) => [i % 2, (i * 7) % 400]);
    const steps = rows.map(([parity]) => 8 * parity);
    const options = { subsample: 0.3, nEstimators: 3, learningRate: 0.5, maxLeafNodes: 2 };
    const model = await new GradientBoostingRegressor(options).fit(rows, steps);
    expectClose(model.predict(rows.slice(0, 2)), [0.5, 7.5], 1e-9);
  });

  it("splits only between maxBins quantiles, which are closer in the tails", async () => {
    const line = splitTrainTest({ X: y.map((_, i) => [i ** 3]), y: y.map((_, i) => i) }, 400);
    const options = { maxBins: 4, nEstimators: 1, learningRate: 1 };
    const model = await new GradientBoostingRegressor(options).fit(line.X, line.y);
    // The bin boundary is at the level u with (u + acos(1 − 2u) / π) / 2 = 1/4, which is 0.203.
    // It is estimated from a sample of the values.
    expectClose([...new Set(model.predict(line.X))], [40, 140, 259, 359], 3);
  });

  it.each([
    ["40 classes", 1, (row) => row % 40],
    ["classes at 0.3% of the rows", 1, (row) => (row % 333 < 3 ? 2 + (row % 333) : row % 2)],
    ["40 classes", 0.1, (row) => row % 40],
  ])("does not diverge on %s at learning rate %d", async (_, learningRate, getLabel) => {
    const random = new Random(4);
    const centers = Array.from({ length: 40 }, () => [0, 1, 2, 3].map(() => 3 * random.normal()));
    const labels = Array.from({ length: 2000 }, (_, row) => getLabel(row));
    const drawRows = () => labels.map((label) => centers[label].map((x) => x + random.normal()));
    const model = new GradientBoostingClassifier({ learningRate, nEstimators: 30 });
    await model.fit(drawRows(), labels, { threads: 1 });
    const losses = model.predictProba(drawRows()).map((row, i) => -Math.log(row[labels[i]]));
    expect(losses.reduce((a, b) => a + b) / labels.length).toBeLessThan(1.2);
  });

  it("learns from a table of 30 rows by default", async () => {
    const model = await new GradientBoostingRegressor().fit(X.slice(0, 30), y.slice(0, 30));
    expect(model.score(Q, yTest)).toBeGreaterThan(0.3);
  });

  it("stops early with one group per row and zero weights", async () => {
    const fitOptions = { groups: y.map((_, i) => i), sampleWeight: y.map((_, i) => +(i % 4 > 0)) };
    const model = await new GradientBoostingRegressor({ earlyStopping: true }).fit(
      X,
      y,
      fitOptions,
    );
    expect(model.score(Q, yTest)).toBeGreaterThan(0.7);
  });

  it("accepts its hyperparameters under either name of the round count", async () => {
    const model = await new GradientBoostingRegressor({ maxIter: 500, earlyStopping: true }).fit(
      X,
      y,
    );
    const { nEstimators } = model.hyperparameters;
    expect(nEstimators).toBeLessThan(500);
    expect(model.clone(model.hyperparameters).options.maxIter).toBe(nEstimators);
  });

  it("rejects two different round counts", () => {
    expect(() => new GradientBoostingRegressor({ nEstimators: 5, maxIter: 6 })).toThrow(/5.*6/);
  });
});

const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe("boosting that tunes itself", () => {
  const { X, y, Q, yTest } = TABLES.friedman;
  const QUICK = { budget: 0.3 };

  it("beats the untuned parameters, and its frozen copy repeats the final fit", async () => {
    const model = await new GradientBoostingRegressor().fit(X, y, { threads: 1 });
    const untuned = await new GradientBoostingRegressor({ nEstimators: 100 }).fit(X, y);
    expect(rmse(yTest, model.predict(Q))).toBeLessThan(0.92 * rmse(yTest, untuned.predict(Q)));
    expect(model.diagnostics.trials.length).toBeGreaterThan(1);
    expect(untuned.diagnostics.trials).toEqual([]);
    const frozen = await model.freezeHyperparameters().fit(X, y);
    expect(frozen.diagnostics.trials).toEqual([]);
    expect(frozen.predict(Q)).toEqual(model.predict(Q));
  });

  it("keeps the given options in every trial", async () => {
    const given = { learningRate: 0.3, maxLeafNodes: 5, l2Regularization: 7 };
    const model = await new GradientBoostingRegressor({ ...QUICK, ...given }).fit(X, y);
    for (const { params } of model.diagnostics.trials) expect(params).toMatchObject(given);
    expect(model.hyperparameters).toMatchObject(given);
  });

  it("reports the loss of its out-of-fold predictions, on the rows of cv that have weight", async () => {
    const rows = y.map((_, i) => i);
    const cv = [{ train: rows.slice(0, 300), val: rows.slice(300) }];
    const sampleWeight = rows.map((i) => +(i % 4 > 0));
    const results = [];
    const model = new GradientBoostingRegressor({ ...QUICK, cv });
    await model.fit(X, y, { sampleWeight, onOutOfFold: (result) => results.push(result) });
    const [{ rows: validated, outputs }] = results;
    expect([...validated]).toEqual(cv[0].val.filter((i) => i % 4 > 0));
    const error = rmse(
      Array.from(validated, (i) => y[i]),
      outputs,
    );
    expect(model.diagnostics.validation.loss).toBeCloseTo(error ** 2, 9);
  });

  it("does not validate a row against its own group", async () => {
    const random = new Random(5);
    const noise = y.map(() => random.normal());
    const targets = [...noise, ...noise.map((value) => value + 1e-3)];
    const getLoss = async (groups) =>
      (await new GradientBoostingRegressor(QUICK).fit([...X, ...X], targets, { groups }))
        .diagnostics.validation.loss;
    expect(await getLoss(undefined)).toBeLessThan(0.7);
    expect(await getLoss(targets.map((_, i) => i % X.length))).toBeGreaterThan(0.9);
  });

  it("fits one group without validation", async () => {
    const model = await new GradientBoostingRegressor().fit(X, y, { groups: y.map(() => "a") });
    expect(model.hyperparameters.nEstimators).toBe(100);
  });
});

describe("boosting on categories", () => {
  /** Rows of one category and one uniform number. A category's effect has deviation `effectScale`. */
  function createTable(rowCount, categoryCount, effectScale, seed) {
    const effectRandom = new Random(1);
    const effects = Array.from(
      { length: categoryCount },
      () => effectScale * effectRandom.normal(),
    );
    const random = new Random(seed);
    const rows = Array.from({ length: rowCount }, () => [
      random.drawInteger(categoryCount),
      random.uniform(),
    ]);
    const features = [{ kind: "category", categoryCount }, { kind: "number" }];
    const y = rows.map(([code]) => effects[code] + random.normal());
    return { X: FeatureMatrix.fromFeatureRows(rows, features), y, features };
  }

  it.each([8, 600])(
    "learns the effects of %i values, and predicts the same when loaded",
    async (count) => {
      const [train, test] = [2, 3].map((seed) => createTable(4000, count, 2, seed));
      const model = await new GradientBoostingRegressor({ budget: 0.2 }).fit(train.X, train.y);
      // With k rows per value, the best possible error is about √(1 + 1 / k).
      expect(rmse(test.y, model.predict(test.X))).toBeLessThan(1.06 * Math.sqrt(1 + count / 4000));
      const loaded = GradientBoostingRegressor.fromJSON(model.toJSON());
      expect(loaded.predict(test.X)).toEqual(model.predict(test.X));
    },
  );

  it.each([50, 2000])("finds no signal in %i values of pure noise", async (count) => {
    const { X, y, features } = createTable(4000, count, 0, 2);
    const model = await new GradientBoostingRegressor({ budget: 0.2 }).fit(X, y);
    const variance = computeMean(y.map((value) => value ** 2)) - computeMean(y) ** 2;
    expect(model.diagnostics.validation.loss / variance).toBeCloseTo(1, 1.7);
    const unseen = FeatureMatrix.fromFeatureRows([[Number.NaN, 0.5]], features);
    expect(Math.abs(model.predict(unseen)[0])).toBeLessThan(0.2);
  });
});

describe("boosting on other losses", () => {
  const random = new Random(3);
  const X = Array.from({ length: 2000 }, (_, i) => [i % 2]);
  const counts = X.map(([x]) => random.drawInteger(3 + 20 * x));
  const CONVERGED = { nEstimators: 150, learningRate: 0.2 };

  it.each([{ loss: "poisson" }, { loss: "tweedie", power: 1.3 }, { loss: poissonLoss() }])(
    "predicts each group's mean through the log link of %j, before and after saving",
    async (options) => {
      const model = await new GradientBoostingRegressor({ ...CONVERGED, ...options }).fit(
        X,
        counts,
      );
      const means = [0, 1].map((x) => computeMean(counts.filter((_, i) => i % 2 === x)));
      expectClose(
        GradientBoostingRegressor.fromJSON(model.toJSON()).predict([[0], [1]]),
        means,
        1e-4,
      );
    },
  );

  it.each([1e-6, 1e6])("predicts each group's quantile, in units of %d", async (unit) => {
    const y = X.map(([x]) => unit * (1 + 4 * x) * random.uniform());
    const model = await new GradientBoostingRegressor({ loss: "quantile", tau: 0.9 }).fit(X, y);
    const [low, high] = model.predict([[0], [1]]);
    expectClose([low / unit, high / unit / 5], [0.9, 0.9], 0.03);
    expect(model.diagnostics.validation.metric).toBe("quantile");
  });

  it("ignores gross outliers under the Huber loss", async () => {
    const y = X.map(([x], i) => (i % 101 === 0 ? 1e6 : 5 * x + random.normal()));
    const model = await new GradientBoostingRegressor({ ...CONVERGED, loss: "huber" }).fit(X, y);
    expectClose(model.predict([[0], [1]]), [0, 5], 0.15);
  });

  it("takes a user-defined datafit", async () => {
    const loss = { evaluate: squaredLoss().evaluate };
    const model = await new GradientBoostingRegressor({ ...CONVERGED, loss }).fit(X, X.flat());
    expectClose(model.predict([[0], [1]]), [0, 1], 1e-6);
  });

  it("rejects a loss that couples rows, a foreign parameter, and a target outside the domain", async () => {
    expect(() => new GradientBoostingRegressor({ loss: { name: "cox" } })).toThrow(/row-wise/);
    expect(() => new GradientBoostingRegressor({ tau: 0.9 })).toThrow(/tau/);
    const fit = new GradientBoostingRegressor({ loss: "poisson" }).fit(X, counts.with(7, -1));
    await expect(fit).rejects.toThrow(/y\[7\]/);
  });
});

describe("boosting with rows divided between threads", () => {
  const { X: dense, y } = friedman1({ rows: 50_001, columns: 5 });
  const X = SparseMatrix.fromRows(dense.map((row) => row.with(3, Math.max(0, row[3] - 0.8))));
  const sampleWeight = y.map((_, i) => 1 + (i % 3));

  it.each([
    [GradientBoostingRegressor, y, { earlyStopping: true }],
    [
      GradientBoostingClassifier,
      y.map((value) => +(value > 12) + +(value > 16)),
      { maxFeatures: 3 },
    ],
  ])("gives the model of one thread, in case %#", async (Learner, targets, options) => {
    const fitAndSave = async (threads) => {
      const model = new Learner({ nEstimators: 3, maxLeafNodes: 6, ...options });
      return (await model.fit(X, targets, { sampleWeight, threads })).toJSON();
    };
    const expected = await fitAndSave(1);
    expect(await fitAndSave(2)).toEqual(expected);
    expect(await fitAndSave(3)).toEqual(expected);
  });

  it("can be aborted", async () => {
    const controller = new AbortController();
    const options = { threads: 2, signal: controller.signal, onProgress: () => controller.abort() };
    const fit = new GradientBoostingRegressor({ nEstimators: 40 }).fit(X, y, options);
    await expect(fit).rejects.toMatchObject({ name: "AbortError" });
  });
});
