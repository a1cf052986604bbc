import { prefit, SuperLearner } from "@tunekit/cobra";
import { KNeighborsClassifier, KNeighborsRegressor } from "@tunekit/learners";
import { Random } from "@tunekit/linalg";
import { LinearRegression, LogisticRegression, Ridge } from "@tunekit/linear";
import { crossEntropy } from "@tunekit/model";
import { blobs, estimatorChecks } from "@tunekit/model/testing";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";

const createPrecomputed = (options) => new SuperLearner({ machines: "precomputed", ...options });

describe.each([
  ["for regression", [new Ridge({ alpha: 0.1 }), new KNeighborsRegressor()]],
  [
    "for classification",
    [new LogisticRegression({ alpha: 0.05, rho: 0 }), new KNeighborsClassifier()],
  ],
])("the contract %s", (_, machines) => {
  for (const { name, run } of estimatorChecks(() => new SuperLearner({ machines }), {
    tolerance: 1e-5,
  }))
    it(name, run);
});

describe("the task", () => {
  const { X, y } = blobs({ rows: 30, columns: 2, separation: 6 });
  it.each([
    ["classification", "text", y.map((code) => ["no", "yes"][code])],
    ["classification", "booleans", y.map(Boolean)],
    ["classification", "0 and 1", y],
    ["classification", "−1 and 1", y.map((code) => 2 * code - 1)],
    ["regression", "other numbers", y.map((code, i) => 3 * code + (i % 3))],
  ])("is %s for %s, after loading too", async (task, _, targets) => {
    const model = await new SuperLearner().fit(X, targets);
    const loaded = SuperLearner.fromJSON(JSON.stringify(model));
    expect([model.task, loaded.task]).toEqual([task, task]);
    expect(loaded.predict(X)).toEqual(model.predict(X));
    expect(model.score(X, targets)).toBeGreaterThan(0.6);
  });

  it("takes the option or the base learners in preference to the targets", async () => {
    const model = await new SuperLearner({ machines: [new Ridge()] }).fit(X, y);
    expect(model.predict(X)).toBeInstanceOf(Float64Array);
    expect(() => model.predictProba(X)).toThrow(/task: "classification"/);
    expect(new SuperLearner({ task: "classification" }).task).toBe("classification");
    expect(() => new SuperLearner({ machines: [new Ridge(), new KNeighborsClassifier()] })).toThrow(
      /machines\[1\]/,
    );
  });
});

describe("weights for regression", () => {
  it("gives a single base learner weight 1, whatever its error", async () => {
    const model = await createPrecomputed().fit([[1], [-1], [1], [-1]], [-1, 2, -1, 2]);
    expect([...model.weights]).toEqual([1]);
  });

  it("meets the optimality conditions", async () => {
    const size = fc.record({
      seed: fc.nat(),
      count: fc.integer({ min: 1, max: 9 }),
      rows: fc.integer({ min: 5, max: 40 }),
    });
    const checkOptimality = async ({ seed, count, rows }, metaLearner) => {
      const random = new Random(seed);
      const y = Array.from({ length: rows }, () => random.normal());
      const slopes = Array.from({ length: count }, () => random.normal());
      const P = y.map((value) => slopes.map((slope) => slope * value + random.normal()));
      const sampleWeight = y.map(() => random.uniform());
      const model = await createPrecomputed({ metaLearner }).fit(P, y, { sampleWeight });
      const errors = model.predict(P).map((value, i) => sampleWeight[i] * (value - y[i]));
      const gradient = slopes.map((_, j) => errors.reduce((sum, e, i) => sum + e * P[i][j], 0));
      const multiplier = metaLearner === "convex" ? Math.min(...gradient) : 0;
      for (const [j, weight] of model.weights.entries()) {
        expect(Math.min(weight, gradient[j] - multiplier + 1e-5)).toBeGreaterThanOrEqual(0);
        expect(weight * (gradient[j] - multiplier)).toBeCloseTo(0, 4);
      }
      const zeroSumTerms = metaLearner === "convex" ? [...model.weights, -1] : errors;
      expect(zeroSumTerms.reduce((a, b) => a + b)).toBeCloseTo(0, 8);
    };
    await fc.assert(fc.property(size, fc.constantFrom("convex", "stacking"), checkOptimality), {
      seed: 1,
      numRuns: 60,
    });
  });

  it.each([
    ["mean", 3.25],
    ["best", 6],
    [new LinearRegression(), 5],
  ])("combines by %s", async (metaLearner, expected) => {
    const y = [1, 2, 3, 4, 6, 8];
    const P = y.map((value, i) => [value + 1, (-1) ** i * 9]);
    const model = await createPrecomputed({ metaLearner }).fit(P, y);
    expect(model.predict([[6, 0.5]])[0]).toBeCloseTo(expected, 6);
  });
});

describe("weights for classification", () => {
  const random = new Random(5);
  const sigmoid = (z) => 1 / (1 + Math.exp(-z));
  const scores = Array.from({ length: 3000 }, () => [2 * random.normal(), 2 * random.normal()]);
  const P = scores.map((row) => row.map(sigmoid));
  const drawLabel = (probability) => (random.uniform() < probability ? "yes" : "no");

  it("recovers the mixture that the labels were drawn from", async () => {
    const y = P.map(([a, b]) => drawLabel(0.7 * a + 0.3 * b));
    const model = await createPrecomputed({ metaLearner: "convex" }).fit(P, y);
    expect(model.weights[0]).toBeCloseTo(0.7, 1);
    expect(model.weights[0] + model.weights[1]).toBeCloseTo(1, 12);
    expect(model.cvLoss).toBeLessThan(Math.min(...model.machines.map(({ cvLoss }) => cvLoss)));
  });

  it("sums independent log odds by stacking", async () => {
    const truth = scores.map(([a, b]) => sigmoid(a + b));
    const y = truth.map(drawLabel);
    const model = await createPrecomputed({ metaLearner: "stacking" }).fit(P, y);
    const best = crossEntropy(
      y,
      truth.map((p) => [1 - p, p]),
      model.classes,
    );
    expect(crossEntropy(y, model.predictProba(P), model.classes)).toBeLessThan(1.01 * best);
  });

  it("reads precomputed labels and per-class probabilities", async () => {
    const y = [7, 8, 9, 7, 8, 9];
    const vote = createPrecomputed({ metaLearner: "vote" });
    await vote.fit(
      y.map((label) => [label, label, 7]),
      y,
    );
    expect(vote.predictProba([[9, 8, 9]])[0]).toEqual([
      0,
      expect.closeTo(1 / 3),
      expect.closeTo(2 / 3),
    ]);
    const best = createPrecomputed({ task: "classification", metaLearner: "best" });
    await best.fit(
      y.map((label) => [0.2, 0.3, 0.5, ...[7, 8, 9].map((c) => (c === label ? 0.8 : 0.1))]),
      y,
    );
    expect([...best.weights]).toEqual([0, 1]);
    await expect(
      best.fit(
        y.map(() => [3.5]),
        y,
      ),
    ).rejects.toThrow(/labels or its probabilities/);
  });

  it("matches a user's probabilities to the classes by their labels", async () => {
    const reversed = prefit({
      classes: ["b", "a"],
      predict: () => [],
      predictProba: (X) => X.map(() => [0.9, 0.1]),
    });
    const [X, y] = [
      [[1], [2], [3], [4]],
      ["a", "a", "b", "b"],
    ];
    const model = await new SuperLearner({ machines: [reversed], metaLearner: "mean" }).fit(X, y);
    expect(model.predictProba([[1]])).toEqual([[0.1, 0.9]]);
    await expect(new SuperLearner({ machines: [() => "c"] }).fit(X, y)).rejects.toThrow(
      /"c", which is not a class/,
    );
  });
});
