import { readFileSync } from "node:fs";
import {
  computePartialDependence,
  fitTable,
  listLargestContributions,
  listModels,
  load,
  summarizeFit,
  TableModel,
} from "@tunekit/auto";
import { Encoding, parseTable, writeCsv } from "@tunekit/data";
import { Random } from "@tunekit/linalg";
import { Lasso, Ridge } from "@tunekit/linear";
import { describe, expect, it } from "vitest";

const COLOR_EFFECTS = { red: 4, green: 0, blue: -4 };
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;
const closeTo = (values, digits = 8) =>
  Array.from(values, (value) => expect.closeTo(value, digits));
const toTable = (columns) => parseTable(writeCsv(columns));

/** y = 10·strong + the color's effect + weak + noise. `idle` has missing cells, and no effect. */
function createColumns(rowCount, toTarget = (y) => y) {
  const random = new Random(1);
  const draw = () => Array.from({ length: rowCount }, () => random.normal());
  const [strong, weak, idle, noise] = [draw(), draw(), draw(), draw()];
  const color = strong.map((_, i) => Object.keys(COLOR_EFFECTS)[i % 3]);
  const y = strong.map((x, i) =>
    toTarget(10 * x + COLOR_EFFECTS[color[i]] + weak[i] + 0.3 * noise[i]),
  );
  return { weak, color, idle: idle.map((x, i) => (i % 9 === 0 ? "" : x)), strong, y };
}

const toTwoClasses = (y) => (y > 4 ? "high" : "low");
const toThreeClasses = (y) => (y > 4 ? "high" : y > -4 ? "middle" : "low");
const fit = (table, model, options) =>
  fitTable(table, { target: "y", model, threads: 1, ...options });
const rows = [0, 1, 2];

describe("baseValue and the contributions sum to the prediction, also after saving", () => {
  const names = (task) =>
    listModels(task)
      .map(({ name }) => name)
      .filter((name) => name !== "cox-regression");

  it.each(names("regression"))("for %s", async (name) => {
    const table = toTable(createColumns(45, (y) => y + 40));
    const { model, featureImportances } = await fit(table, name, { task: "regression" });
    const explanation = model.explainPredictions(table, { rows });
    const { columns, baseValue, contributions } = explanation;
    expect(columns).toEqual(["weak", "color", "idle", "strong"]);
    expect(contributions.map((row) => baseValue + sum(row))).toEqual(
      closeTo(model.predict(table).values.slice(0, 3)),
    );
    expect(load(JSON.stringify(model)).explainPredictions(table, { rows })).toEqual(explanation);
    expect(featureImportances.map(({ column }) => column).sort()).toEqual(columns.toSorted());
    expect(featureImportances[0].column).toBe("strong");
  });

  it.each(
    names("classification").flatMap((name) => [
      [name, 2],
      [name, 3],
    ]),
  )("for each class of %s, of %i", async (name, classCount) => {
    const table = toTable(createColumns(45, classCount === 2 ? toTwoClasses : toThreeClasses));
    const model = load(JSON.stringify((await fit(table, name)).model));
    const { probabilities, classes } = model.predict(table, { probabilities: true });
    for (const [c, label] of classes.entries()) {
      const { baseValue, contributions } = model.explainPredictions(table, { rows, class: label });
      expect(contributions.map((row) => baseValue + sum(row))).toEqual(
        closeTo(rows.map((i) => probabilities[i][c])),
      );
    }
  });

  it("for a booster with a log link", async () => {
    const table = toTable(createColumns(60, (y) => Math.exp(y / 10)));
    const { model } = await fit(table, "gradient-boosting", { options: { loss: "poisson" } });
    const { baseValue, contributions } = model.explainPredictions(table);
    expect(contributions.map((row) => baseValue + sum(row))).toEqual(
      closeTo(model.predict(table).values),
    );
  });

  it("for a prediction that is raised to 0", async () => {
    const { model } = await fit(parseTable("x,y\n1,3\n2,5\n3,7\n4,9\n"), "linear-regression");
    const { baseValue, contributions } = model.explainPredictions(parseTable("x\n-10\n5\n"));
    expect([baseValue, ...contributions.flat()]).toEqual(closeTo([6, -6, 5], 4));
  });

  it("for an ensemble on a wide table, whose leading contributions are those of its linear learner", async () => {
    const random = new Random(3);
    const X = Array.from({ length: 130 }, () => Array.from({ length: 60 }, () => random.normal()));
    const y = X[0].map((_, i) => 5 * X[120][i] - 3 * X[7][i] + 0.1 * random.normal());
    const table = toTable({ ...Object.fromEntries(X.map((values, j) => [`x${j}`, values])), y });
    const options = { machines: [new Lasso(), new Ridge()] };
    const { model } = await fit(table, "super-learner", { options });
    const { baseValue, contributions } = model.explainPredictions(table, { rows });
    expect(contributions.map((row) => baseValue + sum(row))).toEqual(
      closeTo(model.predict(table).values.slice(0, 3)),
    );
    // The background's mean of a column shifts every row's contribution equally.
    expect(contributions[0][120] - contributions[1][120]).toBeCloseTo(
      5 * (X[120][0] - X[120][1]),
      0,
    );
  });

  it("for a LIBSVM file", async () => {
    const lines = Array.from(
      { length: 90 },
      (_, i) => `${10 * (i % 2) + (i % 3)} ${i % 2 ? "1:1 " : ""}${5 + i}:1`,
    );
    const table = parseTable(lines.join("\n"));
    const { model, featureImportances } = await fit(table, "k-neighbors", {
      target: "label",
      task: "regression",
    });
    const { baseValue, contributions } = load(JSON.stringify(model)).explainPredictions(table, {
      rows,
    });
    expect(contributions.map((row) => baseValue + sum(row))).toEqual(
      closeTo(model.predict(table).values.slice(0, 3)),
    );
    expect(featureImportances[0].column).toBe("1");
  });
});

it("a linear model's contribution is its coefficient times the difference from the training mean", async () => {
  const columns = createColumns(60);
  const { model, selected } = await fit(toTable(columns), "ridge");
  const { baseValue, contributions } = model.explainPredictions(toTable(columns));
  const { coefficient } = selected.find(({ name }) => name === "strong");
  expect(baseValue).toBeCloseTo(mean(columns.y), 6);
  expect(contributions.map((row) => row[3])).toEqual(
    closeTo(columns.strong.map((x) => coefficient * (x - mean(columns.strong)))),
  );
});

it("a classifier explains its positive class, and its log odds with rawScore", async () => {
  const table = toTable(createColumns(60, toTwoClasses));
  const { model } = await fit(table, "logistic-regression", { options: { alpha: 0.05 } });
  const {
    baseValue,
    contributions,
    class: label,
  } = model.explainPredictions(table, { rows, rawScore: true });
  const { probabilities } = model.predict(table, { probabilities: true });
  expect(label).toBe("high");
  expect(contributions.map((row) => baseValue + sum(row))).toEqual(
    closeTo(rows.map((i) => Math.log(probabilities[i][0] / probabilities[i][1]))),
  );
  expect(() => model.explainPredictions(table, { class: "huge" })).toThrow(
    /classes are "high"(,| and) "low"/,
  );
});

it("without a positive class, each row's largest contributions are to its predicted class", async () => {
  const table = toTable(createColumns(60, toThreeClasses));
  const { model } = await fit(table, "decision-tree");
  const explanations = listLargestContributions(model, table, { count: 1 });
  expect(explanations.map((row) => row.class)).toEqual(model.predict(table).values);
  for (const { baseValue, contributions, remainder } of explanations) {
    expect(baseValue + contributions[0].contribution + remainder).toBeCloseTo(1, 9);
  }
});

it.each(
  [1, 2].flatMap((version) =>
    ["Lasso", "RandomForestRegressor", "GradientBoostingRegressor", "SVR"].map((type) => [
      type,
      version,
    ]),
  ),
)("a %s of format %i must be refitted to be explained", (type, version) => {
  const { saved } = JSON.parse(
    readFileSync(new URL(`fixtures/format-${version}/${type}.json`, import.meta.url), "utf8"),
  );
  const estimator = load(saved);
  const table = toTable(
    Object.fromEntries(
      Array.from({ length: estimator.featureCount }, (_, j) => [`x${j}`, [0.5, 0.25, 2]]),
    ),
  );
  const model = new TableModel(estimator, Encoding.learn(table).encoding);
  expect(() => model.explainPredictions(table)).toThrow(/Refit it/);
});

describe("featureImportances", () => {
  it("are measured on held-out rows, so a column that a tree memorizes has none", async () => {
    const { featureImportances } = await fit(toTable(createColumns(600)), "decision-tree");
    const importances = Object.fromEntries(
      featureImportances.map(({ column, importance }) => [column, importance]),
    );
    expect(Object.keys(importances).slice(0, 2)).toEqual(["strong", "color"]);
    expect(Math.abs(importances.idle)).toBeLessThan(0.02 * importances.strong);
  });

  it("find the few columns that matter in a wide table", async () => {
    const random = new Random(2);
    const columns = Array.from({ length: 400 }, () =>
      Array.from({ length: 80 }, () => random.normal()),
    );
    const y = columns[0].map(
      (_, i) => 3 * columns[250][i] - 2 * columns[31][i] + 0.3 * random.normal(),
    );
    const table = toTable({
      ...Object.fromEntries(columns.map((values, j) => [`x${j}`, values])),
      y,
    });
    const { featureImportances } = await fit(table, "lasso");
    expect(featureImportances).toHaveLength(400);
    expect(featureImportances.slice(0, 2).map(({ column }) => column)).toEqual(["x250", "x31"]);
  });
});

it("partial dependence follows a number's slope and each category's effect", async () => {
  const { model, training } = await fit(toTable(createColumns(150)), "linear-regression");
  const { values, predictions } = await computePartialDependence(model, training.X, "strong");
  expect((predictions.at(-1) - predictions[0]) / (values.at(-1) - values[0])).toBeCloseTo(10, 0);
  const colors = await computePartialDependence(model, training.X, "color");
  const center = mean([...colors.predictions]);
  expect([...colors.predictions].map((value) => value - center)).toEqual(
    closeTo(
      colors.values.map((color) => COLOR_EFFECTS[color]),
      0,
    ),
  );
});

describe("summarizeFit", () => {
  const source = {
    data: { target: "churn" },
    validationLosses: [{ split: "time", column: "day" }],
    featureImportances: [
      { column: "calls", importance: 1 },
      { column: "age", importance: 0.5 },
      { column: "idle", importance: 0.001 },
    ],
  };
  const summarize = (scores, baselineScores) =>
    summarizeFit({ ...source, validated: { scores, baselineScores, positiveClass: "yes" } }).join(
      " ",
    );

  it("compares the error with the baseline's, and names the leading columns", () => {
    expect(summarize({ rmse: 15 }, { rmse: 60 })).toMatch(
      /later rows \(by "day"\).* off by 15 .* off by 60.* 75% .* most on "calls", then on "age"\./,
    );
  });

  it("says that a rare class is missed, and names no column of a model that is no better than the baseline", () => {
    const text = summarize(
      { logLoss: 0.06, accuracy: 0.989, recall: 0 },
      { logLoss: 0.06, accuracy: 0.989 },
    );
    expect(text).toMatch(
      /98\.9% of the time, against 98\.9%.* finds none of the rows whose class is "yes"\.$/,
    );
  });
});
