import { Random, SparseMatrix } from "@tunekit/linalg";
import { ElasticNet, Lasso, LogisticRegression, Ridge } from "@tunekit/linear";
import { describe, expect, it } from "vitest";

const createArray = (length, createItem) => Array.from({ length }, (_, i) => createItem(i));

describe("the search for alpha", () => {
  it.each([
    [Lasso, 20],
    [ElasticNet, 4],
  ])("of %o finds the difference between near-duplicate columns", async (Model, seedCount) => {
    for (let seed = 0; seed < seedCount; seed++) {
      const random = new Random(seed);
      const draws = createArray(60, () => createArray(20, () => random.normal()));
      const X = draws.map((row) => row.map((x, j) => (j < 10 ? x : row[j - 10] + 0.01 * x)));
      const y = draws.map((row) => row[0] + row[11] + 0.5 * random.normal());
      const alphas = createArray(100, (k) => 1e-6 ** (k / 99));
      const { cvLoss } = await new Lasso().path(X, y, { alphas });
      const { tuning } = await new Model().fit(X, y);
      expect(tuning.value).toBeLessThan(1.01 * Math.min(...cvLoss));
    }
  });

  it.each([
    [Ridge, 500, 150],
    [Lasso, 800, 250],
  ])("of %o finds it among %i rows of %i pairs", async (Model, rowCount, pairCount) => {
    const random = new Random(0);
    const draws = createArray(rowCount, () => createArray(2 * pairCount, () => random.normal()));
    const X = draws.map((row) => row.map((x, j) => (j % 2 ? row[j - 1] + 0.01 * x : x)));
    const y = draws.map((row) => row[0] + row[3] + 0.5 * random.normal());
    // Without the difference, the loss is at least 1.25.
    expect((await new Model().fit(X, y)).tuning.value).toBeLessThan(1);
  });

  /** Rows of a start time, an end time and noise. The target is the duration in hours. */
  function createTimestamps(random, rowCount, maxSeconds, drawNoise) {
    const X = createArray(rowCount, () => {
      const start = 1.6e9 + 1.5e8 * random.uniform();
      return [start, start + maxSeconds * random.uniform(), ...drawNoise()];
    });
    return { X, hours: X.map(([start, end]) => (end - start) / 3600) };
  }

  it.each([
    [200, 0, "dense"],
    [280, 40, "dense"],
    [100, 70, "dense"],
    [300, 200, "dense"],
    [1000, 400, "dense"],
    [1500, 600, "sparse"],
  ])(
    "of Ridge recovers a duration from %i pairs of timestamps, beside %i %s noise columns",
    async (rowCount, noiseCount, format) => {
      const random = new Random(noiseCount);
      const draw = () => (format === "dense" ? random.normal() : Number(random.uniform() < 0.01));
      const { X, hours } = createTimestamps(random, rowCount, 8 * 3600, () =>
        createArray(noiseCount, draw),
      );
      const model = await new Ridge().fit(format === "dense" ? X : SparseMatrix.fromRows(X), hours);
      expect(model.score(X, hours)).toBeCloseTo(1, 4);
    },
  );

  it("of Ridge stops refining where the loss is rounding error", async () => {
    const random = new Random(0);
    for (let trial = 0; trial < 100; trial++) {
      const { X, hours } = createTimestamps(random, 300, 600, () => [random.normal()]);
      expect((await new Ridge().fit(X, hours)).tuning.evaluations).toBeLessThan(35);
    }
  });
});

describe("cross-validation", () => {
  const random = new Random(0);
  const groups = createArray(504, (row) => (row < 500 ? row % 2 : row));
  const X = groups.map(() => [random.normal()]);
  const y = X.map(([x], row) => x + random.normal() + (row < 500 ? 0 : 30));

  it("weights each fold by its rows", async () => {
    const { tuning } = await new Lasso().fit(X, y, { groups });
    // 500 rows have a squared error near 1, and 4 near 900.
    expect(Math.sqrt(tuning.value)).toBeCloseTo(Math.sqrt((500 + 4 * 900) / 504), 0);
  });

  it("weights each fold by its sample weights", async () => {
    const sampleWeight = y.map((_, row) => (row < 500 ? 1 : 1e-9));
    const { tuning } = await new Lasso().fit(X, y, { groups, sampleWeight });
    expect(Math.sqrt(tuning.value)).toBeCloseTo(1, 0);
  });
});

it.each([
  [1, 1],
  [2, 1],
  [2, 0],
])(
  "30 nearly separable rows of %i columns give calibrated probabilities at rho %d",
  async (columns, rho) => {
    for (let seed = 0; seed < 30; seed++) {
      const random = new Random(seed);
      const labels = createArray(1030, (row) => row % 2);
      const X = labels.map((label) =>
        createArray(columns, (j) => random.normal() + (j ? 0 : 4 * label)),
      );
      const model = await new LogisticRegression({ rho }).fit(X.slice(0, 30), labels.slice(0, 30));
      const probabilities = model.predictProba(X.slice(30));
      const totalLoss = probabilities.reduce((sum, row, i) => sum - Math.log(row[labels[i]]), 0);
      expect(totalLoss / 1000).toBeLessThan(0.25);
      expect(Math.max(...probabilities.flat())).toBeLessThan(1);
    }
  },
);
