import { compare, fitTable } from "@tunekit/auto";
import { parseTable } from "@tunekit/data";
import { Random } from "@tunekit/linalg";
import { rmse } from "@tunekit/model";
import { describe, expect, it } from "vitest";
import { createTable, formatDay, generateArray, generateRandomWalk } from "./tables.js";

const fitRecords = (records, options = {}) =>
  fitTable(createTable(records), { target: "y", threads: 1, ...options });
const findLoss = (fit, kind) => fit.validationLosses.find(({ split }) => split === kind);

/** y = 2x plus unit noise, and an idle column. */
function generateLine(rowCount, seed = 1) {
  const random = new Random(seed);
  return generateArray(rowCount, () => {
    const x = random.normal();
    return { x, idle: random.normal(), y: 2 * x + random.normal() };
  });
}

/** Four visits per patient. The patient's effect on y has deviation 3, and the noise 0.5. */
function generateVisits(getLabel, name = "patient") {
  const random = new Random(2);
  return generateArray(150, (patient) => {
    const [effect, height, weight] = [3 * random.normal(), random.normal(), random.normal()];
    return generateArray(4, () => ({
      [name]: getLabel(patient),
      height,
      weight,
      y: effect + 0.5 * random.normal(),
    }));
  }).flat();
}

describe("validation losses", () => {
  it.each(["linear-regression", "random-forest", "k-neighbors", "super-learner"])(
    "of %s estimate its error on new rows, beside the baseline",
    async (model) => {
      const fit = await fitRecords(generateLine(400), { model });
      const fresh = generateLine(3000, 2);
      const actual = rmse(
        fresh.map(({ y }) => y),
        fit.model.predict(createTable(fresh)).values,
      );
      expect(fit.validationLosses.map(({ split }) => split)).toEqual(["random"]);
      const [{ loss, standardError }] = fit.validationLosses;
      expect(Math.abs(loss - actual)).toBeLessThan(3 * standardError);
      // For normal errors, the standard error of an RMSE is RMSE / √(2n).
      expect(standardError / (loss / Math.sqrt(800))).toBeCloseTo(1, 0);
      expect(fit.baselineLoss).toBeCloseTo(Math.sqrt(5), 0);
      expect(fit.notes).toEqual([]);
    },
  );

  it("include later rows if there is a date column, whatever the order of the file", async () => {
    const walk = generateRandomWalk(400);
    const shuffled = Array.from(new Random(3).sample(400), (i) => ({
      born: formatDay(-9000 - ((37 * i) % 400)),
      ...walk[i],
    }));
    const fit = await fitRecords(shuffled, { model: "random-forest" });
    expect(findLoss(fit, "time")).toMatchObject({ column: "date", rowCount: 80 });
    expect(findLoss(fit, "time").loss).toBeGreaterThan(2 * findLoss(fit, "random").loss);
    expect(fit.warnings.join()).toMatch(/On later rows \(by "date"\), RMSE is/);
  });

  it.each([
    ["patient", (i) => `P${i}`],
    ["patient", (i) => i + 1],
    ["memberId", (i) => (7919 * i) % 10_007],
    ["animal", (i) => (7919 * i) % 10_007],
  ])("include new groups if the identifier %s repeats", async (name, getLabel) => {
    const fit = await fitRecords(generateVisits(getLabel, name), { model: "random-forest" });
    expect(findLoss(fit, "random").loss).toBeLessThan(2);
    expect(findLoss(fit, "group")).toMatchObject({ column: name });
    expect(findLoss(fit, "group").loss).toBeGreaterThan(2.6);
    expect(fit.warnings.join()).toMatch(/does not beat the baseline.* on new groups/);
  });

  it("do not take a measurement or a small category for an identifier", async () => {
    const random = new Random(4);
    const records = generateLine(400).map((record, i) => ({
      ...record,
      age: Math.floor(18 + 60 * random.uniform()),
      region: `R${i % 12}`,
    }));
    expect(findLoss(await fitRecords(records, { model: "ridge" }), "group")).toBeUndefined();
  });

  it("start with the split of groups, if it is given", async () => {
    const fit = await fitRecords(
      generateVisits((i) => i),
      { model: "k-neighbors", groups: "patient" },
    );
    expect(fit.validationLosses.map(({ split }) => split)).toEqual(["group", "random"]);
    expect(fit.validationLosses[0].loss).toBeGreaterThan(2.6);
  });
});

describe("a split by time", () => {
  const walk = generateRandomWalk(400);
  const lastQuarter = walk.slice(300).map(({ y }) => y);

  it("holds out the last quarter if cv is time_series", async () => {
    const records = walk.map(({ y }, step) => ({ step, y }));
    const options = { model: "super-learner", options: { cv: "time_series" }, holdOut: true };
    const { heldOut, validationLosses } = await fitRecords(records, options);
    expect([...heldOut.actual]).toEqual(lastQuarter);
    expect(validationLosses[0].split).toBe("time");
  });

  it("tunes, holds out and compares by timeColumn", async () => {
    const reversed = walk.toReversed();
    const fit = await fitRecords(reversed, { model: "lasso", timeColumn: "date", holdOut: true });
    expect(fit.model.estimator.options.cv.ordered).toBe(true);
    expect(fit.validationLosses.map(({ split }) => split)).toEqual(["time", "random"]);
    expect([...fit.heldOut.actual]).toEqual(lastQuarter);
    const comparison = await compare(createTable(reversed), {
      target: "y",
      timeColumn: "date",
      models: ["ridge"],
    });
    expect(comparison.split).toEqual({ split: "time", column: "date" });
    expect([...comparison.actual]).toEqual(lastQuarter);
  });

  it("keeps the rows of one date together, and accepts categories that only later rows have", async () => {
    const records = generateLine(300).map((record, i) => ({
      ...record,
      date: formatDay(Math.floor(i / 50)),
      batch: `b${Math.floor(i / 50)}`,
    }));
    const { testRows } = await compare(createTable(records), {
      target: "y",
      timeColumn: "date",
      models: ["ridge"],
    });
    expect(testRows).toBe(100);
  });

  it.each([undefined, "logistic-regression", "svc"])(
    "handles a class that appears late, with the model %s",
    async (model) => {
      const records = generateLine(120).map(({ x }, i) => ({
        t: i,
        x,
        y: i > 110 ? "new" : x > 0 ? "a" : "b",
      }));
      const fit = await fitRecords(records, { model, timeColumn: "t" });
      expect(fit.model.estimator.classes).toEqual(["a", "b", "new"]);
      expect(fit.validationLosses[0].split).toBe("time");
    },
  );

  it("names the cell that is not a time", async () => {
    const records = walk.map((record, i) => (i === 7 ? { ...record, date: "soon" } : record));
    await expect(fitRecords(records, { timeColumn: "date" })).rejects.toMatchObject({
      line: 9,
      column: "date",
    });
  });
});

describe("groups", () => {
  it("counts the rows whose label is blank", async () => {
    const records = generateVisits((i) => `P${i}`).map((record, i) =>
      i % 4 ? { ...record, patient: "" } : record,
    );
    await expect(fitRecords(records, { groups: "patient" })).rejects.toMatchObject({
      message: expect.stringContaining("blank in 450 rows of 600"),
      line: 3,
      column: "patient",
    });
  });

  it("may be the query ids of a LIBSVM file", async () => {
    const lines = generateVisits((i) => i).map(
      ({ y, patient, height, weight }) => `${y} qid:${patient} 1:${height} 2:${weight}`,
    );
    const fit = await fitTable(parseTable(lines.join("\n")), {
      model: "k-neighbors",
      groups: "qid",
    });
    expect(fit.validationLosses[0]).toMatchObject({ split: "group", column: "qid" });
    expect(fit.validationLosses[0].loss).toBeGreaterThan(2.6);
  });
});

describe("warnings", () => {
  it.each(["No.", "#", "...1", "S.No", "Sr. No.", "rownames", "Obs"])(
    "a row number named %s is left out of a sorted file",
    async (name) => {
      const records = generateLine(200).map(({ x }, i) => ({
        [name]: i + 1,
        x,
        y: i < 100 ? "a" : "b",
      }));
      const fit = await fitRecords(records, { model: "decision-tree" });
      expect(fit.notes).toContain(`Left out "${name}": it looks like an identifier.`);
      expect(fit.validated.scores.accuracy).toBeLessThan(0.65);
      expect(fit.warnings[0]).toMatch(/does not beat the baseline/);
    },
  );

  it.each([
    ["a multiple", (y) => y, (y) => 1.19 * y],
    ["a rounded monotone function", (y) => y, (y) => Math.round(100 * Math.exp(y))],
    [
      "a recoding",
      (y) => (y > 0 ? "won" : "lost"),
      (y) => ["a", "c", "b", "d"][2 * (y > 0) + (Math.abs(y) > 1)],
    ],
    ["the presence", (y) => (y > 2 ? "won" : "lost"), (y) => (y > 2 ? Math.sin(1e3 * y) : "")],
  ])("a column that is %s of the target is named", async (_, getTarget, getLeak) => {
    const records = generateLine(300).map(({ x, y }) => ({ x, leak: getLeak(y), y: getTarget(y) }));
    const { warnings } = await fitRecords(records, { model: "decision-tree" });
    expect(warnings.filter((note) => note.includes("gives the target away"))).toEqual([
      expect.stringContaining('"leak"'),
    ]);
  });

  it("a category in a file that is sorted by class is not a leak", async () => {
    const records = generateLine(300).map(({ x }, i) => ({
      x,
      kind: `k${i % 2}`,
      y: i < 150 ? "a" : "b",
    }));
    expect((await fitRecords(records, { model: "decision-tree" })).notes.join()).not.toMatch(
      /target away/,
    );
  });
});

describe("compare", () => {
  it("gives each loss a standard error, and says which leaders tie", async () => {
    const models = ["linear-regression", "ridge", "decision-tree"];
    const records = generateLine(1000).map(({ x, idle, y }) => ({ x, idle, y: y + 5 * idle }));
    const { results, notes, baselineScores } = await compare(createTable(records), {
      target: "y",
      models,
    });
    expect(results.map(({ isTiedWithBest }) => isTiedWithBest)).toEqual([true, true, false]);
    expect(results[0].standardError).toBeCloseTo(1 / Math.sqrt(500), 1);
    expect(notes).toEqual([expect.stringMatching(/^The leaders tie/)]);
    expect(baselineScores.rmse).toBeCloseTo(Math.sqrt(30), 0);
  });
});
