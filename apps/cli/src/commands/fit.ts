import {
  describeStoredRows,
  fitTable,
  SCORE_NAMES,
  type Scores,
  summarizeFit,
  type TableFit,
} from "@tunekit/auto";
import { formatCount, type Table } from "@tunekit/data";
import { resolveColumnFlags, splitColumnNames, splitReadFlags, type TableFlags } from "../flags.js";
import { readData } from "../input.js";
import { checkOutputs, writeAtomically } from "../output/files.js";
import { formatGrid, formatNumber, formatValues } from "../output/grid.js";
import { runWithProgress } from "../output/progress.js";
import { writeReport } from "../output/report.js";
import { formatValidationLosses } from "../output/scores.js";
import { printLines, printNotes, toJson, writeOutput } from "../output/terminal.js";

interface FitFlags extends TableFlags {
  model?: string;
  out?: string;
  set?: Record<string, unknown>;
  penaltyGroup?: [name: string, columns: string][];
  holdOut?: boolean;
}

/** The maximum number of coefficients to print; --json lists all of them. */
const MAX_PRINTED_FEATURES = 100;

/** The maximum number of importances to print; --json lists all of them. */
const MAX_PRINTED_IMPORTANCES = 10;

function formatImportances({ featureImportances, data }: TableFit): string[] {
  const rows = featureImportances
    .slice(0, MAX_PRINTED_IMPORTANCES)
    .map(({ column, importance }) => [column, formatNumber(importance)]);
  if (rows.length === 0) return [];
  const metric = SCORE_NAMES[data.metric];
  const omittedCount = featureImportances.length - rows.length;
  return [
    "",
    ...formatGrid([["column", `importance (rise in ${metric} when shuffled)`], ...rows], [1]),
    ...(omittedCount > 0 ? [`and ${omittedCount} more; --json lists them all.`] : []),
  ];
}

function formatFeatures({ selected, model, data }: TableFit): string[] {
  if (!selected) return [];
  const selectedCount = new Set(selected.map(({ name }) => name)).size;
  const rows = selected
    .slice(0, MAX_PRINTED_FEATURES)
    .map(({ name, coefficient, class: label }) => [
      name,
      formatNumber(coefficient),
      `${label ?? ""}`,
    ]);
  const header = ["feature", "coefficient", data.task === "classification" ? "class" : ""];
  const { intercept } = model.estimator as { intercept?: number };
  const isSingleScore =
    model.estimator.task === "regression" || model.estimator.classes.length === 2;
  return [
    ...(isSingleScore && data.metric !== "discordance"
      ? ["", `Intercept: ${formatNumber(intercept ?? 0)}`]
      : [""]),
    `Selected ${selectedCount} of ${formatCount(model.estimator.featureCount, "feature")}${selectedCount > 1 ? ", largest effect first" : ""}.`,
    ...(selectedCount > 0 ? formatGrid([header, ...rows], [1]) : []),
    ...(selected.length > rows.length
      ? [`and ${selected.length - rows.length} more; --json lists them all.`]
      : []),
  ];
}

function formatBaseLearners({ validation }: TableFit): string[] {
  if (!validation?.machines?.length) return [];
  const rows = validation.machines.map(({ name, loss }) => [name, formatNumber(loss)]);
  return ["", ...formatGrid([["machine", `cross-validated ${validation.measure}`], ...rows], [1])];
}

function formatFit(fit: TableFit): string[] {
  const { name, seconds, hyperparameters, validation, heldOut } = fit;
  const lines = [`Model: ${name}, fitted in ${seconds.toFixed(2)} s`];
  if (Object.keys(hyperparameters).length > 0)
    lines.push(`Hyperparameters: ${formatValues(hyperparameters)}`);
  if (validation)
    lines.push(`Cross-validated ${validation.measure}: ${formatNumber(validation.loss)}`);
  if (heldOut) {
    const scores = Object.entries(heldOut.results[0].scores).map(
      ([key, score]) => `${SCORE_NAMES[key as keyof Scores]} = ${formatNumber(score)}`,
    );
    lines.push(`On ${formatCount(heldOut.testRows, "held-out row")}: ${scores.join(", ")}`);
  }
  return [
    ...summarizeFit(fit),
    "",
    ...lines,
    ...formatValidationLosses(fit),
    ...formatImportances(fit),
    ...formatFeatures(fit),
    ...formatBaseLearners(fit),
  ];
}

function toJsonSummary(fit: TableFit): object {
  const { name, model, data, seconds, hyperparameters, validation, selected, heldOut, notes } = fit;
  const { intercept, intercepts, classes } = model.estimator as {
    intercept?: number;
    intercepts?: Float64Array;
    classes?: unknown[];
  };
  return {
    model: name,
    task: data.task,
    target: data.target,
    classes,
    seconds,
    hyperparameters,
    validation,
    validationLosses: fit.validationLosses,
    baselineLoss: fit.baselineLoss,
    featureImportances: fit.featureImportances,
    summary: summarizeFit(fit),
    scores: fit.validated?.scores,
    baselineScores: fit.validated?.baselineScores,
    positiveClass: model.positiveClass,
    thresholdCurve: fit.validated?.thresholdCurve,
    heldOut: heldOut && {
      ...heldOut.split,
      rows: heldOut.testRows,
      scores: heldOut.results[0].scores,
      baselineScores: heldOut.baselineScores,
    },
    intercept: selected && ((classes?.length ?? 0) > 2 ? intercepts : intercept),
    selected,
    notes,
    data,
  };
}

function serializeModel({ name, model }: TableFit): string {
  try {
    return `${JSON.stringify(model)}\n`;
  } catch (error) {
    // A RangeError means that the JSON exceeds the maximum string length.
    if (!(error instanceof RangeError)) throw error;
    throw new Error(
      `This ${name} is too large to save, since it keeps its training rows. Use gradient-boosting, or fewer rows.`,
    );
  }
}

function toPenaltyGroups(table: Table, flags: [string, string][]): Record<string, string[]> {
  const groups = Map.groupBy(flags, ([name]) => name).entries();
  return Object.fromEntries(
    groups.map(([name, lists]) => [
      name,
      lists.flatMap(([, text]) => splitColumnNames(table, text)),
    ]),
  );
}

/** `tunekit fit`. */
export async function runFit(path: string, flags: FitFlags): Promise<void> {
  const [
    readFlags,
    { out, report, json, set, penaltyGroup, classCost, holdOut = report !== undefined, ...options },
  ] = splitReadFlags(flags);
  checkOutputs([out, report], [path]);
  const table = await readData(path, readFlags);
  const fit = await runWithProgress((callbacks) =>
    fitTable(table, {
      ...resolveColumnFlags(table, options),
      options: penaltyGroup ? { ...set, penaltyGroups: toPenaltyGroups(table, penaltyGroup) } : set,
      classCosts: classCost,
      holdOut,
      ...callbacks,
    }),
  );
  printNotes(fit.notes);
  const storedRowsNote = out && describeStoredRows(fit.model);
  // Write the files before standard output, since a closed pipe ends the process.
  if (out) await writeAtomically(out, serializeModel(fit));
  if (report) await writeReport(report, fit, options.threads);
  printNotes([
    out ? `Saved the model to ${out}.` : "The model is not saved; add --out model.json to keep it.",
  ]);
  if (storedRowsNote) printNotes([storedRowsNote]);
  if (json) writeOutput(toJson(toJsonSummary(fit)));
  else printLines(formatFit(fit));
}
