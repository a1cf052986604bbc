import { compare } from "@tunekit/auto";
import { Random } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { createTable, generateArray, generateSales, TARGETS } from "./tables.js";

const table = createTable(generateSales());
const quick = { ...TARGETS.regression, models: ["decision-tree", "lasso", "k-neighbors"] };

describe("compare", () => {
  it("ranks models by the error of the predictions that it returns", async () => {
    const finished = [];
    const { results, actual, trainRows, testRows } = await compare(table, {
      ...quick,
      onResult: ({ name }) => finished.push(name),
    });
    expect([trainRows, testRows, finished]).toEqual([60, 20, quick.models]);
    expect(results[0]).toMatchObject({
      name: "lasso",
      hyperparameters: { alpha: expect.any(Number) },
    });
    const errors = results.map(
      ({ predicted }) =>
        Math.hypot(...actual.map((y, i) => y - predicted.values[i])) / Math.sqrt(20),
    );
    expect(results.map(({ scores }) => scores.rmse)).toEqual(
      errors.toSorted((a, b) => a - b).map((error) => expect.closeTo(error, 10)),
    );
  });

  it("scores classes by log loss, and gives their probabilities", async () => {
    const { metric, results, actual } = await compare(table, {
      ...TARGETS.classification,
      models: ["logistic"],
    });
    const { probabilities, classes } = results[0].predicted;
    const loss =
      actual.reduce(
        (sum, label, i) => sum - Math.log(probabilities[i][classes.indexOf(label)]),
        0,
      ) / actual.length;
    expect(results[0].scores[metric]).toBeCloseTo(loss, 10);
  });

  it("gives intervals if there are enough rows, and scores the model in both cases", async () => {
    const options = { ...quick, models: ["kernel-smoother"] };
    const [large, tiny] = [
      await compare(table, options),
      await compare(createTable(generateSales(8)), options),
    ];
    expect(large.results[0].predicted.intervals.lower).toHaveLength(20);
    expect(tiny.results[0].predicted).toMatchObject({ values: { length: 2 } });
    expect(tiny.results[0].predicted.intervals).toBeUndefined();
  });

  it("splits by the seed alone", async () => {
    const heldOut = async (seed) => (await compare(table, { ...quick, seed })).actual;
    expect(await heldOut(1)).toEqual(await heldOut(1));
    expect(await heldOut(1)).not.toEqual(await heldOut(2));
  });

  it("reports an unsuitable model and continues, unless every model fails", async () => {
    const { results, failures } = await compare(table, { ...quick, models: ["svc", "ridge"] });
    expect(results.map(({ name }) => name)).toEqual(["ridge"]);
    expect(failures).toEqual([
      { name: "svc", message: expect.stringContaining("is for classification") },
    ]);
    await expect(compare(table, { ...quick, task: "regression", models: ["svc"] })).rejects.toThrow(
      "No model could be fitted",
    );
  });

  it("skips the models that do not suit a wide table, and adds a note", async () => {
    const random = new Random(2);
    const wide = generateArray(24, () =>
      Object.fromEntries(generateArray(60, (j) => [`g${j}`, random.normal()])),
    );
    const { results, failures } = await compare(createTable(wide), { target: "g0", threads: 1 });
    expect(results.map(({ name }) => name)).toContain("lasso");
    expect(failures).toContainEqual({
      name: "stacked-cobra",
      message: expect.stringContaining("59 features"),
    });
  });

  it("stops at an abort instead of listing it as a failure", async () => {
    const controller = new AbortController();
    const started = [];
    const onProgress = ({ model }) => started.push(model) && controller.abort();
    await expect(
      compare(table, { ...quick, signal: controller.signal, onProgress }),
    ).rejects.toMatchObject({ name: "AbortError" });
    expect(started).toEqual(["decision-tree"]);
  });
});

describe("nothing leaks from the held-out rows", () => {
  it("into the encoding or the models", async () => {
    const first = await compare(table, quick);
    const changed = generateSales().map((record) =>
      first.actual.includes(record.price) ? { ...record, size: 1000, color: "pink" } : record,
    );
    const second = await compare(createTable(changed), quick);
    const saved = ({ results }) => results.find(({ name }) => name === "lasso").model.toJSON();
    expect(saved(second)).toEqual(saved(first));
  });

  it("through duplicate rows, even with distinct identifiers", async () => {
    const records = [...generateSales(40), ...generateSales(40)].map((record, i) => ({
      ...record,
      name: `row-${i}`,
    }));
    const { actual, training } = await compare(createTable(records), quick);
    expect(actual.filter((price) => training.y.includes(price))).toHaveLength(0);
  });

  it("through groups, whose column is not a feature", async () => {
    const records = generateSales().map((record, i) => ({
      ...record,
      shop: i % 8,
      price: 100 * (i % 8) + i / 100,
    }));
    const { actual, training, results } = await compare(createTable(records), {
      ...quick,
      groups: "shop",
    });
    const listShops = (prices) => [...new Set(prices.map((price) => Math.floor(price / 100)))];
    expect(listShops(actual).length + listShops(training.y).length).toBe(8);
    expect(results[0].model.featureNames).not.toContain("shop");
  });
});

describe("a rare class", () => {
  const withRare = (count) =>
    createTable(
      generateSales().map((record, i) => ({ ...record, tier: i < count ? "rare" : record.tier })),
    );
  const options = { ...TARGETS.classification, models: ["logistic"] };

  it("of two rows stays in training", async () => {
    const { training } = await compare(withRare(2), options);
    expect(training.y.filter((label) => label === "rare")).toHaveLength(2);
  });

  it("of one row stays in training", async () => {
    const { results, failures } = await compare(withRare(1), options);
    expect([results[0].model.estimator.classes, failures]).toEqual([
      ["low", "mid", "rare", "top"],
      [],
    ]);
  });
});
