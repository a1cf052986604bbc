import { fitTable, listModels, load } from "@tunekit/auto";
import { load as loadPredictor } from "@tunekit/auto/predict";
import { Random } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { createTable, formatDay, generateArray } from "./tables.js";

/** The noise grows with the mean, and is three times larger on the road. */
function generateDeliveries(rowCount, seed) {
  const random = new Random(seed);
  return generateArray(rowCount, (i) => {
    const [distance, mode] = [1 + 19 * random.uniform(), i % 2 ? "road" : "rail"];
    return { distance, mode, y: distance * (10 + (i % 2 ? 1.5 : 0.5) * random.normal()) };
  });
}

const fitRecords = async (records, model, options = {}) =>
  (await fitTable(createTable(records), { target: "y", model, threads: 1, ...options })).model;

/** Predicts records, and adds each one's `value`, `width` and `isCovered`. */
function predictIntervals(model, records, interval = 0.9) {
  const { values, intervals } = model.predict(createTable(records), { interval });
  return records.map((record, i) => ({
    ...record,
    value: values[i],
    width: intervals.upper[i] - intervals.lower[i],
    isCovered: record.y >= intervals.lower[i] && record.y <= intervals.upper[i],
  }));
}

const computeMean = (rows, key) => rows.reduce((sum, row) => sum + row[key], 0) / rows.length;

function expectCoverage(rows, level = 0.9) {
  expect(Math.abs(computeMean(rows, "isCovered") - level)).toBeLessThan(0.05);
}

function expectCoverageByFifth(rows) {
  const sorted = rows.toSorted((a, b) => a.value - b.value);
  const size = rows.length / 5;
  for (let k = 0; k < 5; k++) expectCoverage(sorted.slice(k * size, (k + 1) * size));
}

describe("intervals", () => {
  const fresh = generateDeliveries(5000, 2);

  it.each(["ridge", "gradient-boosting"])(
    "of %s cover each fifth of the predictions, and each category",
    async (name) => {
      const model = await fitRecords(generateDeliveries(2000, 1), name);
      const rows = predictIntervals(model, fresh);
      expectCoverageByFifth(rows);
      for (const part of Map.groupBy(rows, ({ mode }) => mode).values()) expectCoverage(part);
      expectCoverage(predictIntervals(model, fresh, 0.5), 0.5);
    },
  );

  it.each(
    listModels("regression")
      .map(({ name }) => name)
      .filter((name) => !name.startsWith("cox")),
  )("come with %s, and are the same once saved", async (name) => {
    const model = await fitRecords(generateDeliveries(100, 1), name);
    const rows = predictIntervals(model, fresh.slice(0, 500));
    expect(computeMean(rows, "isCovered")).toBeGreaterThan(0.75);
    for (const loadModel of [load, loadPredictor])
      expect(predictIntervals(loadModel(JSON.stringify(model)), fresh.slice(0, 500))).toEqual(rows);
  });

  it("cover the rows whose prediction is clipped at 0", async () => {
    const generateAmounts = (rowCount, random) =>
      generateArray(rowCount, () => {
        const x = random.normal();
        return { x, y: Math.exp(1.5 * x + 0.3 * random.normal()) };
      });
    const model = await fitRecords(generateAmounts(2000, new Random(1)), "ridge");
    expectCoverage(
      predictIntervals(model, generateAmounts(4000, new Random(2))).filter(
        ({ value }) => value === 0,
      ),
    );
  });

  it("are equivariant in the scale of the target", async () => {
    const records = generateDeliveries(400, 1);
    const [plain, scaled] = await Promise.all(
      [1, 1e-30].map(async (factor) => {
        const model = await fitRecords(
          records.map((record) => ({ ...record, y: factor * record.y })),
          "linear-regression",
        );
        return computeMean(predictIntervals(model, records), "width") / factor;
      }),
    );
    expect(scaled / plain).toBeCloseTo(1, 6);
  });

  it("widen far outside the training range", async () => {
    const random = new Random(1);
    const records = generateArray(300, (i) => ({
      x: i / 30,
      y: i / 7 - 20 + 0.3 * random.normal(),
    }));
    const rows = predictIntervals(
      await fitRecords(records, "ridge"),
      [5, 10.1, 30, -999].map((x) => ({ x })),
    );
    const [inside, edge, far, sentinel] = rows.map(({ width }) => width);
    expect(edge / inside).toBeLessThan(1.2);
    expect(far / inside).toBeGreaterThan(10);
    expect(sentinel).toBeGreaterThan(Math.abs(rows[3].value));
  });

  it("for later rows use the error on later rows, and grow with the horizon", async () => {
    // Each week has its own price level, which a random split reveals and a later week does not.
    const random = new Random(1);
    const records = generateArray(150, () => 10 * random.normal()).flatMap((level, week) =>
      generateArray(10, () => ({ date: formatDay(7 * week), y: level + random.normal() })),
    );
    const model = await fitRecords(records.slice(0, 1200), "random-forest");
    const [known, later] = [records.slice(0, 1200), records.slice(1200)].map((rows) =>
      predictIntervals(model, rows),
    );
    expect(computeMean(later, "width")).toBeGreaterThan(4 * computeMean(known, "width"));
    expect(computeMean(later, "isCovered")).toBeGreaterThan(0.8);
    const [distant] = predictIntervals(model, [{ date: formatDay(3000) }]);
    expect(distant.width).toBeGreaterThan(2 * computeMean(later, "width"));
  });
});
