import { evaluateModel, type ModelEvaluation, type TableModel } from "@tunekit/auto";
import { formatCount } from "@tunekit/data";
import { type ReadFlags, splitReadFlags } from "../flags.js";
import { readData, readModel } from "../input.js";
import { formatGrid } from "../output/grid.js";
import { formatScores } from "../output/scores.js";
import { printLines, printNotes, toJson, writeOutput } from "../output/terminal.js";

/** The maximum number of columns to print; --json lists all of them. */
const MAX_PRINTED_COLUMNS = 20;

function formatDrift({ drift }: ModelEvaluation): string[] {
  if (drift.length === 0) return [];
  const rows = drift
    .slice(0, MAX_PRINTED_COLUMNS)
    .map(({ column, shift, isDrifted, detail }) => [
      column,
      shift.toFixed(2),
      isDrifted ? "yes" : "no",
      detail,
    ]);
  const omittedCount = drift.length - rows.length;
  return [
    "Drift from the training table, from 0 to 1; largest first.",
    ...formatGrid([["column", "shift", "drifted", "change"], ...rows], [1]),
    ...(omittedCount > 0 ? [`and ${omittedCount} more; --json lists them all.`] : []),
  ];
}

/** `tunekit evaluate`. */
export async function runEvaluate(
  modelPath: string,
  path: string,
  flags: ReadFlags & { json?: boolean },
): Promise<void> {
  const [readFlags, { json }] = splitReadFlags(flags);
  const model = await readModel(modelPath);
  const evaluation = evaluateModel(model as TableModel, await readData(path, readFlags));
  const { rowCount = 0, version } = (model as TableModel).profile ?? {};
  printNotes([
    `The model was fitted to ${formatCount(rowCount, "row")}, by tunekit ${version}.`,
    ...evaluation.notes,
  ]);
  if (json) return writeOutput(toJson(evaluation));
  const { scores, baselineScores = {}, scoredRowCount } = evaluation;
  const scoreLines = scores
    ? [
        `Scores on ${formatCount(scoredRowCount, "row")}.`,
        ...formatScores({ ...evaluation, scores, baselineScores }),
        "",
      ]
    : [];
  printLines([...scoreLines, ...formatDrift(evaluation)]);
}
