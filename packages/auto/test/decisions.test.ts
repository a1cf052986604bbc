import { compare, evaluateModel, fitTable, load } from "@tunekit/auto";
import { load as loadPredictor } from "@tunekit/auto/predict";
import { Random } from "@tunekit/linalg";
import { auc } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { createTable, generateArray } from "./tables.js";

/** About 1% of the rows are fraud, with a probability that is logistic in x. */
function generateFraud(rowCount, seed = 1) {
  const random = new Random(seed);
  return generateArray(rowCount, () => {
    const x = random.normal();
    return { x, y: random.uniform() < 1 / (1 + Math.exp(5 - x)) ? "fraud" : "ok" };
  });
}

const OPTIONS = { target: "y", model: "logistic-regression", threads: 1 };
const table = createTable(generateFraud(3000));

describe("a rare class", () => {
  it("gets precision, recall, the baseline, and a note that names the remedy", async () => {
    const { validated, warnings } = await fitTable(table, OPTIONS);
    expect(validated.positiveClass).toBe("fraud");
    expect(validated.scores).toMatchObject({ precision: 0, recall: 0 });
    expect(validated.scores.accuracy).toBe(validated.baselineScores.accuracy);
    expect(validated.scores.prAuc).toBeGreaterThan(2 * validated.baselineScores.prAuc);
    expect(warnings.at(-1)).toMatch(/"fraud" is rare.*--class-cost fraud=\d+/);
  });

  it("that is absent from the hold-out gets a note", async () => {
    const records = generateFraud(200).map(({ x }, i) => ({ x, y: i < 2 ? "fraud" : "ok" }));
    const { notes } = await fitTable(createTable(records), { ...OPTIONS, holdOut: true });
    expect(notes.join()).toMatch(/No held-out row has the class "fraud"/);
  });
});

describe("classCosts", () => {
  it("predicts the class of least expected cost from unchanged probabilities, also once saved", async () => {
    const plain = await fitTable(table, OPTIONS);
    const costly = await fitTable(table, { ...OPTIONS, classCosts: { fraud: 49 } });
    const { probabilities } = plain.model.predict(table, { probabilities: true });
    const expected = probabilities.map(([p]) => (p > 1 / 50 ? "fraud" : "ok"));
    const saved = JSON.stringify(costly.model);
    for (const model of [costly.model, load(saved), loadPredictor(saved)]) {
      expect(model.predict(table).values).toEqual(expected);
      expect(model.predict(table, { probabilities: true })).toMatchObject({
        values: expected,
        probabilities,
      });
    }
    expect(costly.validated.scores.recall).toBeGreaterThan(0.2);
    const { results } = await compare(table, {
      target: "y",
      models: ["svc"],
      classCosts: { fraud: 1e4 },
    });
    expect(results[0].scores.recall).toBe(1);
  });

  it.each([
    [
      { classCosts: { frad: 9 } },
      /`classCosts` names "frad", but the classes of "y" are "fraud", "ok"/,
    ],
    [{ classCosts: { fraud: 0 } }, /classCosts\.fraud/],
    [{ positiveClass: 1 }, /`positiveClass` names 1/],
    [{ target: "x", model: "ridge", classCosts: { a: 2 } }, /applies to classification/],
  ])("rejects %j", (options, message) =>
    expect(fitTable(table, { ...OPTIONS, ...options })).rejects.toThrow(message),
  );
});

describe("scores", () => {
  it("match values computed by hand", async () => {
    const training = generateArray(40, (i) => ({
      x: i - 19.5,
      y: i >= 20 === (i % 19 !== 0) ? 1 : 0,
    }));
    const { model } = await fitTable(createTable(training), { ...OPTIONS, positiveClass: "1" });
    // In descending order of probability: hit, false alarm, hit, then below the threshold a miss.
    const x = [30, 20, 10, -10, -20];
    const y = [1, 0, 1, 1, 0];
    const { scores, thresholdCurve } = evaluateModel(
      model,
      createTable(x.map((x, i) => ({ x, y: y[i] }))),
    );
    expect(scores).toMatchObject({
      accuracy: expect.closeTo(3 / 5),
      precision: expect.closeTo(2 / 3),
      recall: expect.closeTo(2 / 3),
      prAuc: expect.closeTo((1 + 2 / 3 + 3 / 4) / 3),
      auc: expect.closeTo(auc(y, x)),
    });
    expect(thresholdCurve.map(({ recall }) => Math.round(3 * recall))).toEqual([1, 1, 2, 3, 3]);
  });

  it("refer to positiveClass, and the AUC does not depend on it", async () => {
    const [rare, common] = await Promise.all(
      ["fraud", "ok"].map((positiveClass) => fitTable(table, { ...OPTIONS, positiveClass })),
    );
    expect(common.validated.scores.recall).toBeCloseTo(1);
    expect(rare.validated.scores.auc).toBeGreaterThan(0.65);
    expect(common.validated.scores.auc).toBeCloseTo(rare.validated.scores.auc, 9);
  });
});

describe("weightColumn", () => {
  // Rows of weight 9 have y = x + 10, and rows of weight 1 have y = x.
  const records = generateArray(200, (i) => ({
    x: Math.floor(i / 2),
    w: i % 2 ? 9 : 1,
    y: Math.floor(i / 2) + 10 * (i % 2),
  }));
  const options = { target: "y", model: "linear-regression", weightColumn: "w" };

  it("weights the fit and the scores, and is not a feature", async () => {
    const { model, validationLosses } = await fitTable(createTable(records), options);
    expect(model.predict(createTable([{ x: 50 }])).values[0]).toBeCloseTo(59);
    expect(validationLosses[0].loss).toBeCloseTo(3, 0);
    expect(evaluateModel(model, createTable(records)).scores.rmse).toBeCloseTo(3);
  });

  it.each([-1, "", "heavy"])("names the line of the weight %j", async (w) => {
    const invalid = createTable(records.with(5, { ...records[5], w }));
    await expect(fitTable(invalid, options)).rejects.toMatchObject({ line: 7, column: "w" });
  });
});
