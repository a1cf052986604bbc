import { Random, range } from "@tunekit/linalg";
import {
  computeTargetStatistic,
  createStatisticTargets,
  FeatureMatrix,
  listEncodedColumns,
  Regressor,
} from "@tunekit/model";
import * as v from "valibot";
import { describe, expect, it } from "vitest";

const createSeries = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Fits an estimator with `capabilities`, and returns the columns that its `train` receives. */
async function encodeFor(capabilities, X, y = new Array(X.rows).fill(0)) {
  const received = [];
  class Recorder extends Regressor {
    getCapabilities = () => capabilities;
    stateSchema = () => v.null();
    infer = ({ X }) => new Float64Array(X.rows);
    async train({ X }) {
      received.push(X);
      return null;
    }
  }
  const model = await new Recorder({}, {}).fit(X, y);
  const names = listEncodedColumns(model.featureEncoder, X.features).map(({ name }) => name);
  return { model, names, received: received[0] };
}

describe("the encoding", () => {
  const X = FeatureMatrix.fromFeatureRows(
    createSeries(60, (i) => [i === 0 ? Number.NaN : i, i % 3, i % 20, (i * 7) % 31]),
    [
      { kind: "number", name: "age" },
      { kind: "category", name: "color", categoryCount: 3, labels: ["red", "green", "blue"] },
      { kind: "category", name: "shop", categoryCount: 20, dependentColumns: [] },
      { kind: "periodic", name: "day", period: 31 },
    ],
  );
  const colors = ["color=red", "color=green", "color=blue"];

  it("of a linear model imputes, and is one-hot and harmonic", async () => {
    const { names, received } = await encodeFor({}, X);
    expect(names.slice(0, 6)).toEqual(["age", "age is missing", ...colors, "shop=0"]);
    expect(names.slice(25, 27)).toEqual(["day (sin 1)", "day (cos 1)"]);
    expect(received.toRows()[0].slice(0, 6)).toEqual([30, 1, 1, 0, 0, 1]);
    expect(received.get(1, 26)).toBeCloseTo(Math.cos((2 * Math.PI * 7) / 31), 12);
  });

  it("of a distance model is compact, and compresses only the tails", async () => {
    const { names, model } = await encodeFor({ encoding: "distance" }, X);
    expect(names.slice(2)).toEqual([...colors, "shop (effect)", "day (sin 1)", "day (cos 1)"]);
    const ages = model.encodeFeatures([59, 1e6].map((age) => [age, 0, 0, 0])).getColumn(0);
    expect([...ages]).toEqual([59, expect.toSatisfy((x) => x > 59 && x < 300)]);
  });

  it("of a tree keeps what the tree accepts", async () => {
    const { names } = await encodeFor({ encoding: "tree", missingValues: true }, X);
    expect(names).toEqual(["age", ...colors, "shop (effect)", "shop (count)", "day"]);
    const { received } = await encodeFor(
      { encoding: "tree", missingValues: true, categories: true },
      X,
    );
    expect(received.values).toEqual(X.values);
  });

  it("has the same columns in a fold that lacks the missing value and some categories", async () => {
    const fold = X.selectRows(range(60).filter((row) => row % 3 > 0));
    for (const capabilities of [{}, { encoding: "distance" }]) {
      expect((await encodeFor(capabilities, fold)).names).toEqual(
        (await encodeFor(capabilities, X)).names,
      );
    }
  });
});

describe("a many-valued category", () => {
  const random = new Random(1);
  const rows = createSeries(3000, (i) => [i % 30, (i % 30) + 4 * random.normal()]);
  const X = FeatureMatrix.fromFeatureRows(rows, [
    { kind: "category", name: "player", categoryCount: 30 },
    { kind: "number", name: "year" },
  ]);

  it("centers the numbers that depend on it", async () => {
    const { names, model } = await encodeFor({ encoding: "distance" }, X);
    expect(names).toEqual(["year (within player)", "player (effect)", "year"]);
    const deviations = model
      .encodeFeatures([
        [3, 3],
        [25, 25],
        [3, 25],
      ])
      .getColumn(0);
    expect([...deviations]).toEqual([
      expect.closeTo(0, 0),
      expect.closeTo(0, 0),
      expect.closeTo(2.3, 0),
    ]);
  });

  it("gets no credit for the effect of a correlated number", async () => {
    const { model } = await encodeFor(
      { encoding: "distance" },
      X,
      rows.map(([, year]) => year),
    );
    // Their mean targets are 3 standard deviations apart.
    const [first, last] = model
      .encodeFeatures([
        [0, 15],
        [29, 15],
      ])
      .getColumn(1);
    expect(Math.abs(last - first)).toBeLessThan(0.6);
  });
});

describe("a target statistic", () => {
  const codes = Float64Array.of(0, 0, 1, 1, 2, 2, Number.NaN);
  const shared = { weights: new Float64Array(7).fill(1), folds: range(7) };

  it("is the best linear unbiased predictor of a random effect", () => {
    // The mean squares are 2 within and 18 between, so the variance ratio is 2 / 8.
    const target = Float64Array.of(-4, -2, -1, 1, 2, 4, 9);
    const { values, crossFitted } = computeTargetStatistic(codes, 4, target, shared);
    expect([...values]).toEqual([-6 / 2.25, 0, 6 / 2.25, 0]);
    expect([...crossFitted]).toEqual([-2, -4, 1, -1, 4, 2, 0].map((other) => other / 1.25));
  });

  it("is cross-fitted by group", () => {
    const y = Float64Array.of(-4, -2, -1, 1, 2, 4, 0);
    const grouped = createStatisticTargets({ y, groups: Int32Array.of(0, 0, 1, 1, 2, 2, 3) });
    const { crossFitted } = computeTargetStatistic(codes, 4, grouped.targets[0], grouped);
    expect(crossFitted).toEqual(new Float64Array(7));
  });
});

it("a FeatureMatrix rejects a code outside its category, and names the cell", async () => {
  const X = FeatureMatrix.fromFeatureRows([[0], [1.5]], [{ kind: "category", categoryCount: 2 }]);
  await expect(encodeFor({}, X)).rejects.toThrow(
    "row 1, column 0 is 1.5; expected an integer in [0, 2)",
  );
});
