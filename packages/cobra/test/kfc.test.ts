import { readFileSync } from "node:fs";
import {
  GradientCOBRA,
  generalizedKL,
  itakuraSaito,
  KFCClassifier,
  KFCRegressor,
  logisticDivergence,
  squaredEuclidean,
} from "@tunekit/cobra";
import { DecisionTreeClassifier, KNeighborsRegressor } from "@tunekit/learners";
import { DenseMatrix, Random } from "@tunekit/linalg";
import { LinearRegression, LogisticRegression, Ridge } from "@tunekit/linear";
import { countCodes, rmse } from "@tunekit/model";
import { blobs, estimatorChecks, friedman1 } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";
import { assignClusters } from "../src/kfc/clustered-modules.js";

const { divergences } = JSON.parse(
  readFileSync(new URL("fixtures/divergences.json", import.meta.url), "utf8"),
);
const BUILT_INS = [squaredEuclidean(), generalizedKL(), itakuraSaito(), logisticDivergence()];

/** Three clusters, some with negative values, each with its own linear target. */
function createThreeRegimes(rows, seed) {
  const random = new Random(seed);
  const X = Array.from({ length: rows }, (_, i) =>
    [0, 1].map(() => 20 * ((i % 3) - 1) + random.normal()),
  );
  return { X, y: X.map(([a, b], i) => [3, -4, 1][i % 3] * (a - b)) };
}

describe("divergences", () => {
  it.each(divergences)("$name gives the textbook values", ({ name, points, centers, values }) => {
    const divergence = BUILT_INS.find((part) => part.name === name);
    for (const [i, point] of points.entries()) {
      for (const [j, center] of centers.entries()) {
        const difference = Math.abs(divergence.between(point, center) - values[i][j]);
        expect(difference).toBeLessThan(1e-12 * Math.max(1, values[i][j]));
      }
    }
  });

  it("rejects a point outside the domain, and an unknown name", () => {
    expect(() => logisticDivergence().between([1.5], [0.5])).toThrow(/point\[0\].*1\.5/);
    expect(() => new KFCRegressor({ divergences: ["kl"] })).toThrow(/euclidean, gkl, is, logistic/);
  });
});

describe("KFCRegressor", () => {
  const train = createThreeRegimes(150, 1);
  const test = createThreeRegimes(90, 2);
  const localModel = new LinearRegression();
  const cubic = {
    name: "cubic",
    domain: "positive",
    potential: (x) => x ** 3,
    slope: (x) => 3 * x * x,
  };

  it.each(["euclidean", "gkl", "is", "logistic", cubic])(
    "fits a model per cluster under %s",
    async (divergence) => {
      const options = { divergences: [divergence], localModel, combiner: "mean" };
      const model = await new KFCRegressor(options).fit(train.X, train.y);
      expect(model.score(test.X, test.y)).toBeCloseTo(1, 6);
      expect(model.machines.map(({ name }) => name)).toEqual([divergence.name ?? divergence]);
      expect(model.predict([[-1e3, -1e3 - 1]])[0]).toBeCloseTo(3, 4);
    },
  );

  it.each([
    ...["mean", "weighted_mean", "stacking", "stacked_cobra", "gradient_cobra", "mix_cobra"].map(
      (name) => [name, name],
    ),
    ["an ensemble", new GradientCOBRA({ kernel: "reverse_cosh" })],
    ["any model", new KNeighborsRegressor()],
  ])("combines by %s", async (_, combiner) => {
    const model = await new KFCRegressor({ localModel, combiner }).fit(train.X, train.y);
    expect(model.score(test.X, test.y)).toBeGreaterThan(0.85);
    expect(KFCRegressor.fromJSON(model.toJSON()).predictInterval(test.X)).toEqual(
      model.predictInterval(test.X),
    );
  });

  it("gives smaller clusters the same penalty in total as the largest was tuned to", async () => {
    const { X, y } = friedman1({ rows: 200, columns: 5 });
    const model = await new KFCRegressor({ divergences: ["euclidean"] }).fit(X, y);
    const { slopes, offsets, localModels } = model.machines[0].model.state;
    const sizes = countCodes(assignClusters({ slopes, offsets }, DenseMatrix.fromRows(X)).labels);
    const totals = localModels.map((local, cluster) => local.model.alpha * sizes[cluster]);
    for (const total of totals) expect(total / totals[0]).toBeCloseTo(1, 12);
    expect(localModels.map((local) => local.model.tuning !== undefined)).toEqual(
      Array.from(sizes, (size) => size === Math.max(...sizes)),
    );
  });

  it("is accurate with frozen clusters, has an unbiased cvLoss, and is independent of the thread count", async () => {
    const { X, y } = friedman1({ rows: 900, columns: 6, seed: 3 });
    const heldOutData = friedman1({ rows: 2000, columns: 6, seed: 4 });
    const computeRmse = (model) => rmse(heldOutData.y, model.predict(heldOutData.X));
    const model = await new KFCRegressor().fit(X, y, { threads: 1 });
    expect(computeRmse(model)).toBeLessThan(
      1.02 * computeRmse(await new KFCRegressor({ cv: 5 }).fit(X, y)),
    );
    expect(Math.abs(Math.sqrt(model.cvLoss) / computeRmse(model) - 1)).toBeLessThan(0.1);
    const threaded = await new KFCRegressor().fit(X, y, { threads: 2 });
    expect(threaded.toJSON()).toEqual(model.toJSON());
  });

  it.each(["stacked_cobra", "mix_cobra"])(
    "accepts the hyperparameters of %s, and reports its diagnostics",
    async (combiner) => {
      const { X, y } = friedman1({ rows: 150, columns: 5 });
      const model = await new KFCRegressor({ combiner }).fit(X, y);
      expect(model.diagnostics.validation).toMatchObject({ metric: "mse", loss: model.cvLoss });
      const refitted = await model.clone(model.hyperparameters).fit(X, y);
      expect(refitted.hyperparameters).toEqual(model.hyperparameters);
      expect(refitted.diagnostics.trials).toEqual([]);
    },
  );

  const createFastModel = () =>
    new KFCRegressor({
      divergences: ["euclidean", "is"],
      localModel: new Ridge({ alpha: 0.01 }),
      combiner: "stacking",
    });
  for (const { name, run } of estimatorChecks(createFastModel, { tolerance: 1e-5 })) it(name, run);
});

describe("KFCClassifier", () => {
  const { X, y: codes } = blobs({ rows: 120, columns: 3, classes: 3, separation: 12, seed: 1 });
  const y = codes.map((code) => ["x", "y", "z"][code]);

  it.each([
    ...["mean", "weighted_mean", "vote", "stacking", "combined_classifier"].map((name) => [
      name,
      name,
    ]),
    ["any model", new DecisionTreeClassifier()],
  ])("combines clusters of one class by %s", async (_, combiner) => {
    const model = await new KFCClassifier({ combiner }).fit(X.slice(0, 90), y.slice(0, 90));
    expect(model.predict(X.slice(90))).toEqual(y.slice(90));
    expect(KFCClassifier.fromJSON(model.toJSON()).predictProba(X)).toEqual(model.predictProba(X));
  });

  it("fits a class of one row", async () => {
    const model = await new KFCClassifier().fit(X, y.with(0, "lone"));
    expect(model.classes).toContain("lone");
  });

  const localModel = new LogisticRegression({ alpha: 0.05, rho: 0 });
  const createFastModel = () =>
    new KFCClassifier({ divergences: ["gkl", "logistic"], clusters: 2, localModel });
  for (const { name, run } of estimatorChecks(createFastModel, { tolerance: 1e-5 })) it(name, run);
});
