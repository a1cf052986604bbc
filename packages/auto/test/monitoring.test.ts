import { readFileSync } from "node:fs";
import { evaluateModel, fitTable, load, TableModel } from "@tunekit/auto";
import { parseTable } from "@tunekit/data";
import { Random } from "@tunekit/linalg";
import { rmse } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { createTable, generateArray } from "./tables.js";

function generateTrips(rowCount, seed) {
  const random = new Random(seed);
  return generateArray(rowCount, (i) => {
    const [minutes, load] = [5 + 40 * random.uniform(), Math.exp(random.normal())];
    return {
      minutes,
      load,
      zone: ["north", "south", "east"][i % 3],
      y: 2 * minutes + random.normal(),
    };
  });
}

const fit = await fitTable(createTable(generateTrips(1000, 1)), { target: "y", model: "ridge" });
const model = load(JSON.stringify(fit.model));
const fresh = generateTrips(300, 2);
const changeRecords = (getChanges) =>
  createTable(fresh.map((record, i) => ({ ...record, ...getChanges(record, i) })));

it("a saved model records its row count, version and column distributions", () => {
  expect(model.profile).toMatchObject({ rowCount: 1000, version: manifest.version });
  const [minutes, , zone] = model.profile.columns;
  expect(minutes.quantiles[5]).toBeCloseTo(25, -0.5);
  expect(zone.categories).toEqual(["north", "south", "east"]);
});

describe("outOfRange", () => {
  it("is empty for rows like the training rows", () => {
    expect(model.predict(createTable(fresh))).toMatchObject({ outOfRange: [], notes: [] });
  });

  it("lists a column in another unit, and a single sentinel, with notes", () => {
    const table = changeRecords(({ minutes }, i) => ({
      minutes: 60 * minutes,
      ...(i === 4 && { load: -999 }),
    }));
    const { outOfRange, notes } = model.predict(table);
    expect(outOfRange).toEqual([
      { column: "minutes", rows: [...fresh.keys()] },
      { column: "load", rows: [4] },
    ]);
    expect(notes.join()).toMatch(/"load": 1 row far outside the training range .*line 6/);
  });
});

describe("evaluateModel", () => {
  it("scores the rows that have a target, and finds no drift in rows like the training rows", () => {
    const table = changeRecords((_, i) => i < 10 && { y: "" });
    const { scores, baselineScores, drift, scoredRowCount } = evaluateModel(model, table);
    const actual = fresh.slice(10).map(({ y }) => y);
    expect(scores.rmse).toBeCloseTo(rmse(actual, model.predict(table).values.slice(10)), 9);
    expect(baselineScores.rmse).toBeGreaterThan(20);
    expect(scoredRowCount).toBe(290);
    expect(drift.map(({ isDrifted }) => isDrifted)).toEqual([false, false, false]);
  });

  it.each([
    ["minutes", ({ minutes }) => ({ minutes: 60 * minutes }), 1, /^median 2\d\.\d+ → 1\d{3}/],
    ["zone", (_, i) => i % 2 && { zone: "west" }, 0.5, /^rare or new values 0% → 50%/],
    ["load", (_, i) => i % 2 && { load: "" }, 0.5, /^missing 0% → 50%/],
  ])("ranks a changed %s first", (column, getChanges, shift, detail) => {
    const { drift } = evaluateModel(model, changeRecords(getChanges));
    expect(drift[0]).toEqual({
      column,
      shift: expect.closeTo(shift, 1),
      isDrifted: true,
      detail: expect.stringMatching(detail),
    });
    expect(drift[1].isDrifted).toBe(false);
  });

  it("gives drift alone for a table without the target", () => {
    const { scores, drift } = evaluateModel(
      model,
      createTable(fresh.map(({ y, ...record }) => record)),
    );
    expect(scores).toBeUndefined();
    expect(drift).toHaveLength(3);
  });

  it("matches labels in another spelling", async () => {
    const relabel = (labels) =>
      changeRecords(({ minutes }) => ({ y: labels[Number(minutes > 25)] }));
    const { model } = await fitTable(relabel(["No", "Yes"]), {
      target: "y",
      model: "decision-tree",
    });
    expect(evaluateModel(model, relabel([0, 1])).scores.accuracy).toBe(1);
  });
});

it("a model without a training record predicts, and says to refit for anything else", () => {
  const { saved } = JSON.parse(
    readFileSync(`${import.meta.dirname}/fixtures/format-1/TableModel.json`, "utf8"),
  );
  const table = createTable(fresh);
  expect(() => evaluateModel(load(saved), table)).toThrow(/Refit/);
  const bare = new TableModel(model.estimator, model.encoding);
  expect(bare.predict(table)).toMatchObject({
    values: model.predict(table).values,
    outOfRange: [],
  });
  expect(() => bare.predict(table, { interval: 0.9 })).toThrow(/Refit/);
});

it.each([
  [
    "a cell that is not a number",
    () => model.predict(changeRecords((_, i) => i === 2 && { load: "x" })),
    { line: 4, column: "load" },
  ],
  ["a row with too many cells", () => parseTable("a,b\n1,2\n3,4\n5,6,7\n8,9\n"), { line: 4 }],
  ["an invalid LIBSVM pair", () => parseTable("1 1:2\n0 1:x\n", { format: "libsvm" }), { line: 2 }],
])("the error for %s has its location as fields", (_, run, location) => {
  expect(run).toThrow(expect.objectContaining(location));
});
