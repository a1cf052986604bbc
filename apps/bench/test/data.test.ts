import { DenseMatrix } from "@tunekit/linalg";
import { expect, it } from "vitest";
import { createAccuracySplit, findDistinctRows } from "../dist/accuracy/splits.js";
import { getFolds, readDataset } from "../dist/data/dataset.js";
import {
  createTextGenerator,
  defineDataset,
  generateFriedman,
  generatePredictions,
} from "../dist/data/synthetic.js";
import { withDatasetDirectory } from "../dist/run/run-driver.js";

it.each([
  ["dense", generatePredictions],
  ["sparse", createTextGenerator(3)],
])("round-trips a %s dataset through its binary files", async (_, generate) => {
  const data = defineDataset(generate, 30, 6, 7)({ seed: 1 });
  expect(await withDatasetDirectory(data, async (directory) => readDataset(directory))).toEqual(
    data,
  );
});

it("validates every row in exactly one of five folds", () => {
  const folds = getFolds(defineDataset(generateFriedman, 23, 5)({ seed: 0 }));
  const validated = folds.flatMap(({ val }) => [...val]).sort((a, b) => a - b);
  expect(validated).toEqual([...Array(23).keys()]);
  expect(folds.map(({ train }) => train.length).sort()).toEqual([18, 18, 18, 19, 19]);
});

it("splits at most 3,000 distinct rows 75/25, with disjoint training and test sets", () => {
  const y = Float64Array.from({ length: 8000 }, (_, row) => row % 4000);
  const rows = { X: DenseMatrix.fromColumns([y]), y };
  const split = createAccuracySplit(rows, findDistinctRows(rows), 0);
  expect([split.y.length, split.testY.length]).toEqual([2250, 750]);
  expect(new Set([...split.y, ...split.testY]).size).toBe(3000);
});
