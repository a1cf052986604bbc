import { execFileSync } from "node:child_process";
import {
  compare,
  createModel,
  fitTable,
  listModels,
  load,
  predictByPosition,
  predictionsToCsv,
  TableModel,
} from "@tunekit/auto";
import { parseTable } from "@tunekit/data";
import { Random } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { createTable, generateArray, generateSales, TARGETS } from "./tables.js";

const everyModel = listModels().flatMap(({ name, tasks }) => tasks.map((task) => [name, task]));
const create = (name, task) =>
  createModel(name, task, name === "group-lasso" ? { groups: [[0]] } : {});

it("every model of four rows predicts the same when it is loaded in a new process", async () => {
  const X = [[1], [2], [3], [4]];
  const y = { regression: [3, 5, 7, 9], classification: ["a", "a", "b", "b"] };
  function predictOutputs(model) {
    const queries = [[0], [1], [2.4], [4], [5]];
    return [model.type, [...model.predict(queries)], model.classes, model.predictProba?.(queries)];
  }
  const models = [];
  for (const [name, task] of everyModel) models.push(await create(name, task).fit(X, y[task]));
  const program = `
    import { readFileSync } from "node:fs";
    import { load } from "@tunekit/auto";
    const saved = JSON.parse(readFileSync(0, "utf8"));
    console.log(JSON.stringify(saved.map((json) => load(json)).map(${predictOutputs})));`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", program], {
    cwd: new URL("..", import.meta.url),
    input: JSON.stringify(models),
    encoding: "utf8",
  });
  expect(printed.trim()).toBe(JSON.stringify(models.map(predictOutputs)));
});

const baseLearners = listModels("regression")
  .map(({ name }) => name)
  .filter((name) => !/cobra|kfc|super-learner|cox/.test(name));

describe.each(baseLearners)("%s on four equal rows", (name) => {
  const X = generateArray(4, () => [0, 1, 1]);
  const fit = (rows) => create(name, "regression").fit(rows, [1, 2, 3, 4]);

  it("predicts their mean", async () => {
    const [prediction] = (await fit(X)).predict([[0, 1, 1]]);
    expect(Math.abs(prediction - 2.5)).toBeLessThan(name === "random-forest" ? 0.2 : 1e-6);
  });

  it("names the row and column of a value that it cannot use", async () => {
    const value = create(name, "regression").capabilities.missingValues ? Infinity : Number.NaN;
    await expect(fit(X.with(2, [0, value, 1]))).rejects.toThrow(`row 2, column 1 is ${value}`);
  });
});

describe("files in the formats of well-known data sets", () => {
  it("whole-number ages with a one-letter sex are a regression", async () => {
    const random = new Random(1);
    const shells = generateArray(200, (i) => {
      const [sex, length] = ["MFI"[i % 3], random.uniform()];
      return { sex, length, rings: Math.round(3 + 20 * length - (sex === "I" ? 2 : 0)) };
    });
    const { model } = await fitTable(createTable(shells), { target: "rings", model: "ridge" });
    const { values } = model.predict(parseTable("sex,length\nF,0.5\nM,0.5\nI,0.5\n"));
    expect([...values].map(Math.round)).toEqual([13, 13, 11]);
  });

  it("an outcome of 0 and 1 is two classes, and a measurement of 0 is not missing", async () => {
    const patients = generateArray(90, (i) => ({
      glucose: 80 + i,
      insulin: i % 2 ? 0 : 50 + ((7 * i) % 31),
      diabetes: +(i >= 60),
    }));
    const { model, data } = await fitTable(createTable(patients), {
      target: "diabetes",
      threads: 1,
    });
    expect(data.task).toBe("classification");
    expect(data.columns.map(({ missing }) => missing)).toEqual([0, 0]);
    expect(model.predict(parseTable("glucose,insulin\n85,0\n165,0\n")).values).toEqual([0, 1]);
  });

  it("LIBSVM sorted by class predicts a narrower file that spells its labels with a sign", async () => {
    const train = generateArray(40, (i) =>
      i < 20 ? `1 0:1 ${3 + i}:1` : `-1 1:1 ${3 + i}:1`,
    ).join("\n");
    const { model } = await fitTable(parseTable(train), { model: "logistic-regression" });
    const { values } = model.predict(parseTable("-1 1:1\n+1 0:1\n+1\n"));
    expect(values).toEqual([-1, 1, expect.any(Number)]);
  });
});

it("gives a typed error for a missing or unfitted argument", async () => {
  const fitted = await create("ridge", "regression").fit([[1], [2]], [1, 2]);
  const table = parseTable("x\n1\n");
  for (const [action, message] of [
    [() => new TableModel(), /fitted estimator, but got undefined/],
    [() => new TableModel(fitted), /expected an Encoding/],
    [() => predictByPosition(create("ridge", "regression"), table), /an unfitted Ridge/],
    [() => predictionsToCsv(), /prediction/],
  ]) {
    expect(action).toThrow(
      expect.objectContaining({ name: "TunekitError", message: expect.stringMatching(message) }),
    );
  }
});

describe("a count as the target", () => {
  const random = new Random(3);
  const records = generateArray(200, (i) => {
    const x = -4 + (6 * i) / 199;
    let count = 0;
    for (let time = -Math.log(random.uniform()); time < Math.exp(x); count++) {
      time -= Math.log(random.uniform());
    }
    return { x, count };
  });
  const table = createTable(records);

  it.each([undefined, "lasso", "gradient-boosting", "svr"])(
    "gets no negative prediction from model %s, before or after saving",
    async (name) => {
      const options = { target: "count", task: "regression", model: name, holdOut: true };
      const { model, heldOut } = await fitTable(table, options);
      const { values, intervals } = load(JSON.stringify(model)).predict(table, {
        interval: name ? undefined : 0.9,
      });
      const heldOutValues = heldOut.results[0].predicted.values;
      expect(
        Math.min(...values, ...heldOutValues, ...(intervals?.lower ?? [])),
      ).toBeGreaterThanOrEqual(0);
    },
  );

  it("is clipped with a note, unlike a target that has negative values", async () => {
    const predictLine = async (firstTarget) => {
      const line = parseTable(`x,y\n0,${firstTarget}\n1,${firstTarget + 2}\n2,${firstTarget + 4}`);
      const { model } = await fitTable(line, { target: "y", model: "linear-regression" });
      return model.predict(parseTable("x\n-5"));
    };
    expect(await predictLine(1)).toEqual({
      values: Float64Array.of(0),
      outOfRange: [{ column: "x", rows: [0] }],
      notes: [
        expect.stringContaining("far outside"),
        expect.stringContaining("Raised 1 negative prediction to 0"),
      ],
    });
    expect((await predictLine(-1)).values[0]).toBeCloseTo(-11, 8);
  });
});

it("a class of one row gives a model, and a note with its line", async () => {
  const table = createTable(
    generateSales().map((record, i) => (i === 30 ? { ...record, tier: "." } : record)),
  );
  const { model, data } = await fitTable(table, TARGETS.classification);
  expect(model.estimator.classes).toEqual([".", "low", "mid", "top"]);
  expect(data.notes).toEqual([expect.stringMatching(/line 32: the class "\." has only this row/)]);
  expect((await compare(table, TARGETS.classification)).failures).toEqual([]);
});

it.each([
  ["combined-classifier", "classification", "Brier score"],
  ["logistic-regression", "classification", "log loss"],
  ["gradient-cobra", "regression", "RMSE"],
])("%s labels its validation loss correctly", async (name, task, expected) => {
  const { validation } = await fitTable(createTable(generateSales()), {
    ...TARGETS[task],
    model: name,
  });
  expect(validation.measure).toBe(expected);
});

it("a solver that reaches its iteration limit is reported in the notes", async () => {
  const options = { ...TARGETS.regression, model: "svr", options: { maxIter: 1 } };
  const { notes } = await fitTable(createTable(generateSales()), options);
  expect(notes).toEqual(["The solver stopped before it converged (max_iterations)."]);
});

it("compare's AUC does not depend on the names of the classes", async () => {
  const getAuc = async (negative, positive) => {
    const records = generateSales().map(({ size, noise }) => ({
      size,
      y: size + 2 * noise > 5 ? positive : negative,
    }));
    const { results } = await compare(createTable(records), { target: "y", models: ["logistic"] });
    return results[0].scores.auc;
  };
  expect(await getAuc("no", "yes")).toBeGreaterThan(0.8);
  expect(await getAuc("stay", "churn")).toBeGreaterThan(0.8);
});
