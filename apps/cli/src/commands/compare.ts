import {
  type CompareOptions,
  type Comparison,
  compare,
  describeSplit,
  SCORE_NAMES,
  type Scores,
} from "@tunekit/auto";
import { formatCount, readTable, type Table } from "@tunekit/data";
import { resolveColumnFlags, splitReadFlags, type TableFlags } from "../flags.js";
import { readBytes, readData } from "../input.js";
import { checkOutputs } from "../output/files.js";
import { formatGrid, formatNumber, formatValues } from "../output/grid.js";
import { runWithProgress } from "../output/progress.js";
import { writeReport } from "../output/report.js";
import { describePositiveClass, formatScore } from "../output/scores.js";
import { printLines, printNotes, toJson, writeOutput } from "../output/terminal.js";
import { resolvePackagePath } from "../package-path.js";

type CompareFlags = TableFlags & Pick<CompareOptions, "models" | "fraction">;

/** Fast models for each target of the sample table. */
const DEMO_MODELS = {
  "Body Mass (g)": ["lasso", "random-forest", "kernel-ridge", "gradient-cobra", "stacked-cobra"],
  Species: ["logistic-regression", "random-forest", "svc", "super-learner"],
};

function formatRanking(comparison: Comparison): string[] {
  const { results, trainRows, testRows, split, baselineScores, positiveClass } = comparison;
  const [lossKey, ...keys] = Object.keys(results[0].scores) as (keyof Scores)[];
  const formatCells = (scores: Scores, standardError = ""): string[] => [
    formatScore(lossKey, scores[lossKey] as number),
    standardError,
    ...keys.map((key) => formatScore(key, scores[key] as number)),
  ];
  const names = [SCORE_NAMES[lossKey], "", ...keys.map((key) => SCORE_NAMES[key]), "seconds"];
  const rows = results.map(({ name, scores, standardError, seconds, hyperparameters }) => [
    name,
    ...formatCells(scores, `± ${formatNumber(Number(standardError.toPrecision(2)))}`),
    seconds.toFixed(2),
    formatValues(hyperparameters),
  ]);
  const baseline = ["(baseline)", ...formatCells(baselineScores), "", ""];
  const kind = split.split === "random" ? "" : ` They are ${describeSplit(split)}.`;
  return [
    `Scores on ${formatCount(testRows, "held-out row")}, after training on ${formatCount(trainRows, "row")}; best first.${kind}`,
    ...formatGrid(
      [["model", ...names, "hyperparameters"], ...rows, baseline],
      names.map((_, j) => j + 1),
    ),
    ...describePositiveClass(results[0].scores, positiveClass),
  ];
}

function toJsonSummary(comparison: Comparison): object {
  const { actual, training, results, ...summary } = comparison;
  const ranking = results.map(({ name, model, predicted, validation, ...result }) => ({
    model: name,
    ...result,
  }));
  const { task, target } = summary.data;
  return { task, target, ...summary, results: ranking };
}

async function showComparison(
  table: Table,
  options: CompareOptions,
  json?: boolean,
): Promise<Comparison> {
  const comparison = await runWithProgress((callbacks) =>
    compare(table, { ...options, ...callbacks }),
  );
  const { results, failures } = comparison;
  printNotes([
    ...results.flatMap(({ name, notes }) => notes.map((text) => `${name}: ${text}`)),
    ...failures.map(({ name, message }) => `${name}: ${message}`),
    ...comparison.notes,
  ]);
  if (json) writeOutput(toJson(toJsonSummary(comparison)));
  else printLines(formatRanking(comparison));
  return comparison;
}

/** `tunekit compare`. */
export async function runCompare(path: string, flags: CompareFlags): Promise<void> {
  const [readFlags, { report, json, classCost, ...options }] = splitReadFlags(flags);
  checkOutputs([report], [path]);
  const table = await readData(path, readFlags);
  const comparison = await showComparison(
    table,
    { ...resolveColumnFlags(table, options), classCosts: classCost },
    json,
  );
  if (report) await writeReport(report, comparison, options.threads);
}

/** `tunekit` alone: both tasks on the sample table. */
export async function runDemo(): Promise<void> {
  const bytes = await readBytes(resolvePackagePath("data/penguins.csv"));
  const table = await readTable(bytes, { name: "penguins.csv" });
  printLines(["Palmer penguins (collected by Kristen Gorman and Palmer Station LTER; CC0)"]);
  for (const [target, models] of Object.entries(DEMO_MODELS)) {
    const command = `tunekit compare penguins.csv --target "${target}" --models ${models.join()}`;
    printLines(["", `$ ${command}`]);
    await showComparison(table, { target, models });
  }
  printLines(["", "For a table of your own, see tunekit --help."]);
}
