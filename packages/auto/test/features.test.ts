import { fitTable, load, TableModel } from "@tunekit/auto";
import { prepare } from "@tunekit/data";
import { GradientBoostingRegressor } from "@tunekit/learners";
import { Random } from "@tunekit/linalg";
import { r2, rmse } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { createTable, generateArray } from "./tables.js";

/** Fits the first `rowCount` records, and scores the predictions for the others. */
async function fitAndScore(records, rowCount, options) {
  const [training, test] = [records.slice(0, rowCount), records.slice(rowCount)];
  const fit = await fitTable(createTable(training), { target: "y", threads: 1, ...options });
  const { values } = load(JSON.stringify(fit.model)).predict(createTable(test));
  const actual = test.map(({ y }) => y);
  return { fit, r2: r2(actual, values), rmse: rmse(actual, values) };
}

const formatDate = (days) => new Date(days * 86_400_000).toISOString().slice(0, 10);
const FIRST_MONDAY_OF_2022 = 18_995;

describe.each([undefined, "lasso", "decision-tree"])("the model %s", (model) => {
  it("learns from a column that is 1 or blank", async () => {
    const random = new Random(1);
    const records = generateArray(400, () => {
      const isMember = random.uniform() < 0.5;
      return { member: isMember ? 1 : "", x: random.normal(), y: 50 * isMember + random.normal() };
    });
    expect((await fitAndScore(records, 300, { model })).r2).toBeGreaterThan(0.99);
  });

  it.each(["-", ""])("learns weekends from dates with the separator %j", async (separator) => {
    const random = new Random(2);
    const records = generateArray(500, (day) => {
      const text = formatDate(FIRST_MONDAY_OF_2022 + day).replaceAll("-", separator);
      return {
        date: separator ? text : Number(text),
        y: (day % 7 < 5 ? 100 : 200) + random.normal(),
      };
    });
    const { rmse } = await fitAndScore(records, 440, { model });
    expect(rmse).toBeLessThan(1.6);
  });
});

describe("the default model", () => {
  it("finds an interaction beside two uninformative columns of 260 categories", async () => {
    const random = new Random(3);
    const records = generateArray(4500, () => {
      const [a, b] = [random.normal(), random.normal()];
      const [c, d] = [`c${random.drawInteger(260)}`, `d${random.drawInteger(260)}`];
      return { a, b, c, d, y: 5 * a * b + random.normal() };
    });
    expect((await fitAndScore(records, 4000)).rmse).toBeLessThan(1.1);
  });

  it.each([
    ["999999 in one row", (a, row) => (row === 7 ? 999_999 : a)],
    ["-999 in 5% of the rows", (a, row) => (row < 600 && row % 20 === 0 ? -999 : a)],
    ["25 in one row", (a, row) => (row === 7 ? 25 : a)],
    ["another unit in 1% of the rows", (a, row) => (row < 600 && row % 100 === 0 ? 1000 * a : a)],
  ])("is hardly affected by %s", async (_, corrupt) => {
    const random = new Random(4);
    const records = generateArray(1100, (row) => {
      const [a, b] = [random.uniform(), random.uniform()];
      return { a: corrupt(a, row), b, y: 10 * Math.sin(3 * a * b) + 5 * a + 0.3 * random.normal() };
    });
    expect((await fitAndScore(records, 600)).rmse).toBeLessThan(0.35);
  });

  it("uses each of 1,000 categories", async () => {
    const random = new Random(5);
    const effects = generateArray(1000, () => 3 * random.normal());
    const records = generateArray(4500, () => {
      const code = random.drawInteger(1000);
      return { shop: `s${code}`, y: effects[code] + random.normal() };
    });
    expect((await fitAndScore(records, 4000, { preset: "fast" })).r2).toBeGreaterThan(0.8);
  });
});

it.each([undefined, "gradient-boosting", "kernel-ridge"])(
  "the model %s reports no gain on noise, given 2,000 categories and a text column",
  async (model) => {
    const random = new Random(6);
    const drawWord = () => `word${random.drawInteger(300)}`;
    const records = generateArray(3000, () => ({
      customer: `c${random.drawInteger(2000)}`,
      comment: generateArray(8, drawWord).join(" "),
      x: random.normal(),
      y: random.normal(),
    }));
    const fit = await fitTable(createTable(records), { target: "y", model, threads: 1 });
    expect(fit.data.columns.map(({ use }) => use)).toEqual(["categories", "text", "number"]);
    for (const { loss, baselineLoss } of fit.validationLosses) {
      expect(loss).toBeGreaterThan(0.995 * baselineLoss);
    }
  },
);

it("a fitted base learner gets numbers in their units, and one-hot categories", async () => {
  const records = generateArray(60, (i) => ({
    x: 1.2 ** i,
    shop: `s${i % 12}`,
    y: 1.2 ** i + +(i % 12 === 0),
  }));
  const options = { machines: [([x, isFirstShop]) => x + isFirstShop], metaLearner: "best" };
  const table = createTable(records);
  const { model } = await fitTable(table, { target: "y", model: "super-learner", options });
  expect(
    rmse(
      records.map(({ y }) => y),
      model.predict(table).values,
    ),
  ).toBeLessThan(1e-6);
});

describe("a linear model", () => {
  const random = new Random(7);
  const records = generateArray(300, (row) => {
    const ordered = FIRST_MONDAY_OF_2022 + random.drawInteger(200);
    const [delay, size] = [random.drawInteger(30), Math.exp(2 * random.normal())];
    return {
      size: row % 10 ? size : "",
      ordered: formatDate(ordered),
      shipped: formatDate(ordered + delay),
      y: (row % 10 ? 3 * size : 40) + 2 * delay + 0.01 * random.normal(),
    };
  });

  it("has coefficients in the file's units, under its names, and extrapolates", async () => {
    const { model, selected } = await fitTable(createTable(records), {
      target: "y",
      model: "lasso",
    });
    const coefficients = Object.fromEntries(selected.map((f) => [f.name, f.coefficient]));
    expect(coefficients.size).toBeCloseTo(3, 1);
    expect(coefficients["shipped - ordered"]).toBeCloseTo(2, 1);
    expect(coefficients["size is missing"]).toBeGreaterThan(30);
    const { values } = model.predict(createTable([{ ...records[1], size: 1e5 }]));
    expect(values[0] / 3e5).toBeCloseTo(1, 2);
  });

  it("has the same slope if one value is mistyped", async () => {
    const mistyped = generateArray(100, (row) => ({ x: row === 50 ? 5017 : row, y: 2 * row }));
    const { selected } = await fitTable(createTable(mistyped), { target: "y", model: "ridge" });
    expect(selected[0]).toMatchObject({ name: "x", coefficient: expect.closeTo(2, 1) });
  });

  it("with groups keeps or drops all features of a column together", async () => {
    const { model } = await fitTable(createTable(records), { target: "y", model: "group-lasso" });
    const { groups } = model.estimator.options;
    expect(groups).toHaveLength(3);
    expect(groups[0].map((j) => model.featureNames[j])).toEqual(["size", "size is missing"]);
  });

  it("and a booster can each be combined with the encoding from prepare", async () => {
    const table = createTable(records);
    const { X, features, y, encoding } = prepare(table, { target: "y" });
    for (const input of [X, features]) {
      const estimator = await new GradientBoostingRegressor({ nEstimators: 5 }).fit(input, y);
      const { values } = new TableModel(estimator, encoding).predict(table);
      expect(values).toEqual(estimator.predict(input));
    }
  });
});
