import type { Task } from "@tunekit/model";
import { formatNumber, formatTableHeader, formatTableRow } from "../markdown.js";
import { PEER_MODELS } from "./peer-models.js";

/** The test scores of one model on one train/test split. */
export interface Scores {
  /** Test RMSE, or log loss. */
  error: number;
  /** Classification accuracy, or the empirical coverage of the 90% prediction intervals. */
  hitRate?: number;
}

/** The scores on one dataset, by model and split. An entry is undefined if its peer did not run. */
export interface TableScores {
  name: string;
  task: Task;
  scores: Map<string, (Scores | undefined)[]>;
}

const TITLES: Record<Task, Record<keyof Scores, string>> = {
  regression: {
    error: "Test RMSE, and its ratio to stacking",
    hitRate: "Coverage of 90% intervals",
  },
  classification: { error: "Test log loss, and its ratio to stacking", hitRate: "Test accuracy" },
};

function computeMean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Averages a score over the splits. Returns NaN if any split has no score. */
function computeMeanScore(table: TableScores, model: string, key: keyof Scores): number {
  return computeMean(table.scores.get(model)?.map((split) => split?.[key] ?? Number.NaN) ?? []);
}

/** Divides the model's mean error by that of the first peer model, scikit-learn's stacking. */
function computeErrorRatio(table: TableScores, model: string): number {
  return (
    computeMeanScore(table, model, "error") /
    computeMeanScore(table, PEER_MODELS[table.task][0].name, "error")
  );
}

function formatCell(table: TableScores, model: string, key: keyof Scores): string {
  const value = computeMeanScore(table, model, key);
  if (Number.isNaN(value)) return "";
  if (key === "hitRate") return `${(100 * value).toFixed(1)}%`;
  const relative = computeErrorRatio(table, model);
  return formatNumber(value, 4) + (Number.isNaN(relative) ? "" : ` (${relative.toFixed(3)})`);
}

function printTable(title: string, tables: TableScores[], key: keyof Scores): void {
  const models = [...(tables[0]?.scores.keys() ?? [])].filter((model) =>
    tables.some((table) => formatCell(table, model, key)),
  );
  if (models.length === 0) return;
  console.log(formatTableHeader(title, ["Data", ...models]));
  for (const table of tables) {
    console.log(
      formatTableRow([table.name, ...models.map((model) => formatCell(table, model, key))]),
    );
  }
  const meanLogRatios = models.map((model) =>
    computeMean(tables.map((table) => Math.log(computeErrorRatio(table, model)))),
  );
  if (key === "hitRate" || meanLogRatios.every(Number.isNaN)) return;
  const geometricMeans = meanLogRatios.map((log) =>
    Number.isNaN(log) ? "" : Math.exp(log).toFixed(3),
  );
  console.log(formatTableRow(["Geometric mean of the ratios", ...geometricMeans]));
}

/** Prints one Markdown table per task and score, with a row per dataset and a column per model. */
export function printAccuracyTables(results: TableScores[]): void {
  for (const [task, titles] of Object.entries(TITLES)) {
    const tables = results.filter((table) => table.task === task);
    for (const key of ["error", "hitRate"] as const) printTable(titles[key], tables, key);
  }
}
