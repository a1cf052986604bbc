// The web worker that predicts, explains and evaluates rows. That work is synchronous, so the page
// cancels it by terminating this worker, which holds only copies of a model and of a table.
import {
  evaluateModel,
  listLargestContributions,
  predictionsToCsv,
  TableModel,
  toExplanationColumns,
} from "@tunekit/auto";
import { readCells, readTable, type Table } from "@tunekit/data";
import { outlineEvaluation, outlineExplanation, type Section } from "@tunekit/plots/report";
import { expose } from "comlink";
import type { TableSource } from "../fit/read-options.js";

/** The settings of the predictions panel. */
export interface PredictSettings {
  interval?: number;
  /** The class to explain. */
  class?: string;
}

/** The names that `predictionsToCsv` and `toExplanationColumns` write. */
const OUTPUT_NAME =
  /^(prediction|lower|upper|probability_.*|explained_class|base_value|(column|contribution)_\d+|other_contributions)$/;

let model: TableModel;
let table: Table;

function toOutputOptions({ interval }: PredictSettings): {
  interval?: number;
  probabilities?: boolean;
} {
  if (model.estimator.capabilities.predictsRisk) return {};
  return model.task === "regression" ? { interval } : { probabilities: true };
}

/** The table's own columns. One that has the name of an output column gets a prefix. */
function readInputColumns(): Record<string, (string | number)[]> {
  return Object.fromEntries(
    table.names.map((name) => [name.replace(OUTPUT_NAME, "input_$&"), readCells(table, name)]),
  );
}

const predictor = {
  /** Loads a saved model, and returns its classes. */
  async loadModel(json: Blob): Promise<string[]> {
    model = TableModel.fromJSON(await json.text());
    return model.estimator.task === "classification" ? model.estimator.classes.map(String) : [];
  },

  /** Reads the rows to predict, and returns their count. */
  async openTable({ file, readOptions }: TableSource): Promise<number> {
    table = await readTable(file, readOptions);
    return table.rows;
  },

  evaluateRows(): Section {
    return outlineEvaluation(evaluateModel(model, table));
  },

  explainRow(row: number, settings: PredictSettings): Section {
    return outlineExplanation(model, table, row, settings);
  },

  /** Returns the table's own columns, the predictions and each row's `explainCount` largest contributions. */
  createCsv(explainCount: number, settings: PredictSettings): { csv: Blob; notes: string[] } {
    const predictions = model.predict(table, toOutputOptions(settings));
    const options = { count: explainCount, class: settings.class };
    const after =
      explainCount > 0 ? toExplanationColumns(listLargestContributions(model, table, options)) : {};
    const csv = predictionsToCsv(predictions, { before: readInputColumns(), after });
    return { csv: new Blob([csv], { type: "text/csv" }), notes: predictions.notes };
  },
};

/** The worker's RPC interface. */
export type Predictor = typeof predictor;

expose(predictor);
