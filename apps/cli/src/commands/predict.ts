import {
  listLargestContributions,
  type PositionOptions,
  predictByPosition,
  predictionsToCsv,
  TableModel,
  toExplanationColumns,
} from "@tunekit/auto";
import { readCells } from "@tunekit/data";
import { type ReadFlags, resolveColumnFlags, splitColumnNames, splitReadFlags } from "../flags.js";
import { readData, readModel } from "../input.js";
import { checkOutputs, writeAtomically } from "../output/files.js";
import { printNotes, toJson, writeOutput } from "../output/terminal.js";

interface PredictFlags extends ReadFlags, PositionOptions {
  keepColumns?: string[];
  explain?: number;
  explainClass?: string;
  out?: string;
  json?: boolean;
}

/** `tunekit predict`. */
export async function runPredict(
  modelPath: string,
  path: string,
  flags: PredictFlags,
): Promise<void> {
  const [readFlags, { out, json, keepColumns = [], explain, explainClass, ...options }] =
    splitReadFlags(flags);
  checkOutputs([out], [modelPath, path]);
  const model = await readModel(modelPath);
  if (options.ignore && model instanceof TableModel)
    throw new Error(`${modelPath} finds its columns by name, so it takes no --ignore.`);
  if (explain !== undefined && !(model instanceof TableModel))
    throw new Error(
      `${modelPath} has no column names, so it takes no --explain. Refit it with tunekit fit.`,
    );
  if (explainClass !== undefined && explain === undefined)
    throw new Error("--explain-class needs --explain N.");
  const table = await readData(path, readFlags);
  const keptNames = keepColumns.flatMap((text) => splitColumnNames(table, text));
  const kept = Object.fromEntries(
    keptNames.map((name) => [table.column(name).name, readCells(table, name)]),
  );
  const predicted =
    model instanceof TableModel
      ? model.predict(table, { probabilities: options.probabilities, interval: options.interval })
      : predictByPosition(model, table, resolveColumnFlags(table, options));
  const { values: predictions, notes, outOfRange, ...rest } = predicted;
  printNotes(notes);
  const explanations =
    explain === undefined
      ? undefined
      : listLargestContributions(model as TableModel, table, {
          count: explain,
          class: explainClass,
        });
  const text = json
    ? toJson({
        predictions,
        ...rest,
        outOfRange: outOfRange.length > 0 ? outOfRange : undefined,
        explanations,
        columns: keptNames.length > 0 ? kept : undefined,
      })
    : predictionsToCsv(predicted, {
        before: kept,
        after: explanations && toExplanationColumns(explanations),
      });
  if (out) await writeAtomically(out, text);
  else writeOutput(text);
}
