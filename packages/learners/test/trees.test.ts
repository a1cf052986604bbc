import { availableParallelism } from "node:os";
import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GradientBoostingClassifier,
  GradientBoostingRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
} from "@tunekit/learners";
import { Random } from "@tunekit/linalg";
import { createDocument, r2, rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { chooseThreads } from "@tunekit/parallel";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createDiscreteTable, expectClose, predictOutputs, TABLES } from "./tables.js";

const sumSquaredDeviations = (values) => {
  const mean = values.reduce((sum, value) => sum + value / values.length, 0);
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
};

/** The least squared error of any one split, summed over the columns of `targets`, by trying them all. */
function findBestStumpError(X, targets) {
  const computeError = (isSelected) =>
    targets.reduce((sum, y) => sum + sumSquaredDeviations(y.filter((_, i) => isSelected(X[i]))), 0);
  return Math.min(
    ...X.flatMap((thresholds) =>
      thresholds.map(
        (threshold, j) =>
          computeError((row) => row[j] <= threshold) + computeError((row) => row[j] > threshold),
      ),
    ),
  );
}

/** Grows a tree of four classes by trying every split, and sets each row's `probabilities` to its leaf's. */
function growExhaustively(rows, { criterion, maxDepth, minSamplesLeaf }) {
  const sumWeights = (subset) => subset.reduce((sum, { weight }) => sum + weight, 0);
  const computeFrequencies = (subset) =>
    [0, 1, 2, 3].map(
      (c) => sumWeights(subset.filter(({ label }) => label === c)) / sumWeights(subset),
    );
  const computeTerm = (p) => (criterion === "gini" ? p * (1 - p) : p && -p * Math.log(p));
  const computeImpurity = (subset) =>
    sumWeights(subset) * computeFrequencies(subset).reduce((sum, p) => sum + computeTerm(p), 0);
  const [best] = rows[0].x
    .flatMap((_, j) =>
      [...new Set(rows.map(({ x }) => x[j]))].map((threshold) => [
        rows.filter(({ x }) => x[j] <= threshold),
        rows.filter(({ x }) => x[j] > threshold),
      ]),
    )
    .filter((children) => maxDepth > 0 && children.every(({ length }) => length >= minSamplesLeaf))
    .map((children) => ({
      children,
      loss: computeImpurity(children[0]) + computeImpurity(children[1]),
    }))
    .sort((a, b) => a.loss - b.loss);
  const probabilities = computeFrequencies(rows);
  for (const row of rows) row.probabilities = probabilities;
  for (const child of best?.children ?? [])
    growExhaustively(child, { criterion, maxDepth: maxDepth - 1, minSamplesLeaf });
}

describe("a decision tree", () => {
  const tables = fc
    .record({
      rows: fc.integer({ min: 4, max: 90 }),
      levels: fc.constantFrom(2, 5, 1000),
      zeros: fc.constantFrom(0, 0.8),
      seed: fc.nat(),
    })
    .map(({ rows, ...options }) =>
      createDiscreteTable(rows, 3, options).X.map(([a, b, c]) => [a, -b, c % 3 ? c : -c]),
    );

  it("makes the split that exhaustive search finds, for numbers and for classes", () =>
    fc.assert(
      fc.property(tables, async (X) => {
        const y = X.map((_, i) => (i * i + (i >> 1)) % 3);
        const numbers = await new DecisionTreeRegressor({ maxDepth: 1 }).fit(X, y);
        expect(y.length * rmse(y, numbers.predict(X)) ** 2).toBeCloseTo(
          findBestStumpError(X, [y]),
          6,
        );

        const classes = await new DecisionTreeClassifier({ maxDepth: 1 }).fit(X, y);
        const oneHot = y.map((label) => classes.classes.map((candidate) => +(candidate === label)));
        const error = oneHot.flat().length * rmse(oneHot.flat(), predictOutputs(classes, X)) ** 2;
        const columns = classes.classes.map((_, c) => oneHot.map((row) => row[c]));
        expect(error).toBeCloseTo(findBestStumpError(X, columns), 6);
      }),
      { seed: 1, numRuns: 60 },
    ));

  it.each(["gini", "entropy"])(
    "grows as exhaustive search does by %s, on weighted one-hot, coded and sparse columns",
    async (criterion) => {
      const random = new Random(3);
      const { X: codes } = createDiscreteTable(600, 3, { levels: 6, seed: 2 });
      const X = codes.map(([a, b, c]) => [
        ...[0, 1, 2, 3, 4, 5].map((k) => +(a === k)),
        b,
        c === 0 ? random.drawInteger(40) - 20 : 0,
      ]);
      const y = codes.map(
        ([a, b, c]) => ((a >> 1) + (b >> 2) + +(c === 0) + random.drawInteger(2)) % 4,
      );
      const sampleWeight = y.map(() => 0.5 + random.uniform());
      const rows = X.map((x, i) => ({ x, label: y[i], weight: sampleWeight[i] }));
      const options = { criterion, maxDepth: 4, minSamplesLeaf: 5 };
      const tree = await new DecisionTreeClassifier(options).fit(X, y, { sampleWeight });
      growExhaustively(rows, options);
      expectClose(
        predictOutputs(tree, X),
        rows.flatMap(({ probabilities }) => probabilities),
        1e-9,
      );
    },
  );

  it("separates any distinct values, whatever their distribution", () =>
    fc.assert(
      fc.property(
        fc.uniqueArray(fc.double({ noNaN: true, noDefaultInfinity: true }), {
          minLength: 1,
          size: "large",
          comparator: "IsStrictlyEqual",
        }),
        async (values) => {
          const [X, y] = [values.map((x) => [x]), values.map((_, i) => i)];
          expect([...(await new DecisionTreeRegressor().fit(X, y)).predict(X)]).toEqual(y);
        },
      ),
      { seed: 2, numRuns: 60 },
    ));

  it("learns XOR, where the first split has zero gain", async () => {
    const X = [0, 1, 2, 3].map((i) => [i & 1, i >> 1]);
    const y = ["even", "odd", "odd", "even"];
    expect((await new DecisionTreeClassifier().fit(X, y)).predict(X)).toEqual(y);
  });

  it("treats an integer weight as that many copies of the row", async () => {
    const { X, y, Q } = TABLES.friedman;
    const sampleWeight = y.map((_, i) => 1 + (i % 3));
    const repeatRows = (list) => list.flatMap((item, i) => new Array(sampleWeight[i]).fill(item));
    const weighted = await new DecisionTreeRegressor({ maxDepth: 4 }).fit(X, y, { sampleWeight });
    const repeated = await new DecisionTreeRegressor({ maxDepth: 4 }).fit(
      repeatRows(X),
      repeatRows(y),
    );
    expectClose(weighted.predict(Q), repeated.predict(Q), 1e-9);
  });

  it("grows thousands of levels deep without a stack overflow", async () => {
    const X = Array.from({ length: 4000 }, (_, i) => [i]);
    const y = X.map(([x]) => x % 2);
    expect((await new DecisionTreeClassifier().fit(X, y)).score(X, y)).toBe(1);
  });

  it("rejects a saved tree in which a node is its own descendant", async () => {
    const { model } = (await new DecisionTreeRegressor().fit([[0], [1]], [0, 1])).toJSON();
    model.state.trees[0].columns.base64 = btoa("\0\x01\0");
    expect(() => DecisionTreeRegressor.fromJSON(createDocument(model))).toThrow(/well-formed tree/);
  });
});

describe("a random forest", () => {
  const { X, y, Q, yTest } = TABLES.friedman;
  const singleThread = { threads: 1 };

  it("scores out of bag about as it does on new rows, and predicts the same", async () => {
    const model = await new RandomForestRegressor({ oobScore: true }).fit(X, y, singleThread);
    expect(model.oobScore).toBe(r2(y, model.heldOut));
    expect(Math.abs(model.oobScore - model.score(Q, yTest))).toBeLessThan(0.04);
    const baseline = await new RandomForestRegressor().fit(X, y, singleThread);
    expect(baseline.heldOut).toBeUndefined();
    expect(baseline.predict(Q)).toEqual(model.predict(Q));
  });

  it.each(["two", "four"])("gives out-of-bag probabilities for %s classes", async (name) => {
    const table = TABLES[name];
    const model = await new RandomForestClassifier({ oobScore: true }).fit(
      table.X,
      table.y,
      singleThread,
    );
    const totals = model.heldOut.toRows().map((row) => row.reduce((a, b) => a + b));
    expectClose(
      totals,
      table.y.map(() => 1),
      1e-12,
    );
    expect(Math.abs(model.oobScore - model.score(table.Q, table.yTest))).toBeLessThan(0.06);
  });

  it("keeps a row's duplicates and its group out of bag with it", async () => {
    const random = new Random(5);
    const noise = y.map(() => random.normal());
    const forest = new RandomForestRegressor({ oobScore: true, nEstimators: 30 });
    expect(
      (await forest.fit([...X, ...X], [...noise, ...noise], singleThread)).oobScore,
    ).toBeLessThan(0);
    const perturbed = [...noise, ...noise.map((value) => value + 1e-3)];
    expect((await forest.fit([...X, ...X], perturbed, singleThread)).oobScore).toBeGreaterThan(0.3);
    const groups = perturbed.map((_, i) => i % X.length);
    expect(
      (await forest.fit([...X, ...X], perturbed, { ...singleThread, groups })).oobScore,
    ).toBeLessThan(0);
  });

  it("saves a node in about thirteen characters, its row count included, and fewer nodes with maxSamples", async () => {
    const measureJsonLength = async (options) =>
      JSON.stringify(
        await new RandomForestRegressor({ nEstimators: 20, ...options }).fit(X, y, singleThread),
      ).length;
    expect(await measureJsonLength({ bootstrap: false })).toBeLessThan(13.2 * 20 * 2 * X.length);
    expect(await measureJsonLength({ maxSamples: 50 })).toBeLessThan(14.7 * 20 * 2 * 50);
  });

  it("rejects conflicting options, and a forest that cannot fit in memory", async () => {
    expect(() => new RandomForestRegressor({ bootstrap: false, oobScore: true })).toThrow(
      /oobScore needs bootstrap/,
    );
    expect(() => new RandomForestRegressor({ maxFeatures: 1.5 })).toThrow(/maxFeatures.*1\.5/);
    const oversized = new RandomForestRegressor({ nEstimators: 100_000 });
    await expect(oversized.fit([...X, ...Q], [...y, ...yTest])).rejects.toMatchObject({
      code: "too_large",
    });
  });
});

describe.each([DecisionTreeRegressor, RandomForestRegressor, GradientBoostingRegressor])(
  "rows of negligible weight in $type",
  (Learner) => {
    it.each([
      [1e-9, 5],
      [1e-4, 2],
      [5e-4, 5],
    ])("have a negligible effect at weight %d in one row of %i", async (weight, period) => {
      const X = Array.from({ length: 200 }, (_, i) => [i, Math.sin(i)]);
      const y = X.map((_, i) => (i % period === 0 ? 100 : 0));
      const sampleWeight = y.map((target) => (target > 0 ? weight : 1));
      const model = await new Learner().fit(X, y, { sampleWeight, threads: 1 });
      expect(model.predict(X).reduce((a, b) => a + b) / y.length).toBeLessThan(0.1);
    });
  },
);

describe.each([DecisionTreeRegressor, RandomForestRegressor, GradientBoostingRegressor])(
  "weights and missing values in $type",
  (Learner) => {
    it("predicts about the weighted mean when half the rows have weight 0.01", async () => {
      const random = new Random(2);
      const X = Array.from({ length: 600 }, () => [random.uniform(), random.uniform()]);
      const y = X.map((_, i) => 100 * (i % 2));
      const sampleWeight = y.map((target) => (target > 0 ? 0.01 : 1));
      const model = await new Learner().fit(X, y, { sampleWeight, threads: 1 });
      // The weighted mean is 1. Light rows lie where light rows are dense, so their predictions are higher.
      expect(model.predict(X).reduce((a, b) => a + b) / y.length).toBeLessThan(5);
    });

    it.each([0, 10])("learns that a missing value predicts %i", async (target) => {
      const X = Array.from({ length: 300 }, (_, i) => [i % 3 ? i : Number.NaN]);
      const y = X.map(([x]) => (Number.isNaN(x) ? target : 10 * +(x > 150)));
      const model = await new Learner({ maxLeafNodes: 2 }).fit(X, y, { threads: 1 });
      const loaded = Learner.fromJSON(model.toJSON());
      expectClose(loaded.predict([[Number.NaN], [20], [280]]), [target, 0, 10], 0.3);
    });

    it.each([60, 240])(
      "sends an unforeseen missing value to the larger side of %i",
      async (cut) => {
        const X = Array.from({ length: 300 }, (_, i) => [i]);
        const y = X.map(([x]) => +(x > cut));
        const model = await new Learner({ maxLeafNodes: 2 }).fit(X, y, { threads: 1 });
        expectClose(model.predict([[Number.NaN]]), [+(cut < 150)], 0.05);
      },
    );
  },
);

describe("unequal weights", () => {
  const { X, y, Q, yTest } = TABLES.friedman;
  const random = new Random(7);
  const oneHugeWeight = y.map((_, row) => (row === 3 ? 1e6 : 1));

  it.each([
    ["one weight of 1e6", oneHugeWeight],
    ["lognormal weights", y.map(() => Math.exp(random.normal()))],
  ])("leave a forest's accuracy unchanged, with %s", async (_, sampleWeight) => {
    const fitAndScore = async (options) =>
      (await new RandomForestRegressor().fit(X, y, { ...options, threads: 1 })).score(Q, yTest);
    expect(await fitAndScore({ sampleWeight })).toBeGreaterThan((await fitAndScore()) - 0.01);
  });

  it("do not let one weight of 1e6 stop boosting from learning the other rows", async () => {
    const toLabels = (targets) => targets.map((target) => target > 14);
    const model = new GradientBoostingClassifier();
    await model.fit(X, toLabels([...y]), { sampleWeight: oneHugeWeight });
    expect(model.score(Q, toLabels([...yTest]))).toBeGreaterThan(0.8);
  });
});

describe("a forest's default threads", () => {
  it("are several for classes on thousands of rows, and one on hundreds", () => {
    const size = { columnCount: 10, valuesPerRow: 10, classCount: 2 };
    const getThreadCount = (rowCount) =>
      chooseThreads(undefined, new RandomForestClassifier().estimateFitCost({ ...size, rowCount }));
    expect(getThreadCount(4000)).toBeGreaterThanOrEqual(Math.min(2, availableParallelism()));
    expect(getThreadCount(500)).toBe(1);
  });
});

describe("a forest too large for the cache", () => {
  it("predicts many rows at once as it does in small batches", async () => {
    const { X, y } = friedman1({ rows: 20_000, columns: 5 });
    const forest = await new RandomForestRegressor({ nEstimators: 22, maxFeatures: 1 }).fit(X, y, {
      threads: 1,
    });
    const all = forest.predict(X);
    for (const first of [0, 16_300, 19_900]) {
      expect(forest.predict(X.slice(first, first + 100))).toEqual(all.slice(first, first + 100));
    }
  });
});

describe("a classification tree's labels", () => {
  it.each([2, 5])(
    "are the first most probable of %i classes, in pure, mixed and tied leaves",
    async (count) => {
      const { X, y } = createDiscreteTable(300, 4);
      const labels = y.map((value) => `class ${value % count}`);
      const tree = await new DecisionTreeClassifier().fit(X, labels);
      const getArgmaxClass = (row) => tree.classes[row.indexOf(Math.max(...row))];
      expect(tree.predict(X)).toEqual(tree.predictProba(X).map(getArgmaxClass));
    },
  );
});
