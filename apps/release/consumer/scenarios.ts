// Programs as a user writes them. The tests run them in Node and in a page.
import { fitTable, load } from "@tunekit/auto";
import { load as loadPredictor, TablePredictor } from "@tunekit/auto/predict";
import { GradientCOBRA, StackedCOBRA } from "@tunekit/cobra";
import { readTable } from "@tunekit/data";
import { RandomForestRegressor } from "@tunekit/learners";
import { Lasso } from "@tunekit/linear";
import type { Regressor } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { tuneParameters } from "@tunekit/tuning";
import { parquetBytes, workbookBytes } from "./files.js";

const testData = friedman1({ rows: 200, columns: 6, seed: 1 });

/** Fits a model of each package that has workers, on one thread and on `threads`. */
export async function compareThreadCounts(threads?: number): Promise<object> {
  const line = await new Lasso({ alpha: 0.5, standardize: false }).fit(
    [[1], [2], [3], [4]],
    [3, 5, 7, 9],
  );

  const { X, y } = friedman1({ rows: 1500, columns: 6 });
  const models = [
    new Lasso(),
    // Enough trees for the default thread count to exceed 1.
    new RandomForestRegressor({ nEstimators: 600 }),
    new GradientCOBRA({ machines: [new Lasso(), new RandomForestRegressor()] }),
  ];
  let isIdentical = true;
  for (const model of models) {
    const expected = (await model.fit(X, y, { threads: 1 })).predict(testData.X);
    const actual = (await model.fit(X, y, { threads })).predict(testData.X);
    isIdentical &&= expected.join() === actual.join();
  }
  return { slope: line.coef[0], score: models[2].score(testData.X, testData.y), isIdentical };
}

/** Loads `modelCount` copies of a default model, predicts twice with each, and then fits again. */
export async function predictWithManyModels(modelCount: number): Promise<object> {
  const { X, y } = friedman1({ rows: 100, columns: 6 });
  const original = await new StackedCOBRA().fit(X, y);
  const json = JSON.stringify(original);
  const models = Array.from({ length: modelCount }, () => load(json) as Regressor);
  const predictRows = (model: Regressor): string => model.predict(testData.X.slice(0, 3)).join();
  const expected = predictRows(original);
  const matches = [...models, ...models].filter((model) => predictRows(model) === expected);
  return { matchCount: matches.length, ...(await compareThreadCounts(2)) };
}

/** Fits a default model to records, and loads it through the predict-only entry. */
async function fitPredictor(
  computeTarget: (x: number) => number | string,
): Promise<TablePredictor> {
  const records = Array.from({ length: 60 }, (_, x) => ({
    x,
    kind: x % 2 ? "odd" : "even",
    y: computeTarget(x),
  }));
  const { model } = await fitTable(records, { target: "y", preset: "fast" });
  const predictor = loadPredictor(JSON.stringify(model));
  if (predictor instanceof TablePredictor) return predictor;
  throw new TypeError(`Expected a TablePredictor, but got a ${predictor.type}.`);
}

/** Predicts from records, a workbook and a Parquet file, and runs a parameter search. */
export async function runTableJobs(): Promise<object> {
  const regressor = await fitPredictor((x) => 2 * x + 1 + Math.sin(x) / 10);
  const classifier = await fitPredictor((x) => (x < 30 ? "small" : "large"));
  const queries = [
    { x: 10, kind: "even" },
    { x: 25, kind: "odd" },
  ];
  const inputs = [queries, await readTable(workbookBytes), await readTable(parquetBytes)];
  const { lower, upper } = regressor.predict(queries[0], { interval: 0.9 }).intervals;
  const { classes, probabilities } = classifier.predict(queries[0], { probabilities: true });

  const { params } = await tuneParameters(({ depth }) => (depth - 3) ** 2, {
    searchSpace: { depth: { type: "int", low: 1, high: 6 } },
  });
  return {
    predictions: inputs.map((input) => [...regressor.predict(input).values]),
    interval: [lower[0], upper[0]],
    smallProbability: probabilities[0][classes.indexOf("small")],
    depth: params.depth satisfies number,
  };
}
