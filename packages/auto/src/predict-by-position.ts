import { numbersOf, type Table } from "@tunekit/data";
import { formatValue, TunekitError } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import {
  checkFitted,
  createOutputRules,
  type Model,
  type OutputOptions,
  type Predictions,
  predictRows,
} from "./predictions.js";

/** The options of `predictByPosition`. */
export interface PositionOptions extends OutputOptions {
  /** Columns that are not features, such as the target or an identifier. */
  ignore?: readonly string[];
}

const MAX_LISTED_NAMES = 12;

/**
 * Predicts a table with an estimator that has no column names: the table's columns, in order, are
 * its features. Text columns are not skipped automatically: if one was encoded in training, the
 * target could take its index without changing the column count.
 */
export function predictByPosition(
  estimator: Model,
  table: Table,
  options?: PositionOptions,
): Predictions {
  checkFitted("predictByPosition", estimator);
  const { ignore, ...outputOptions } = readOptions<PositionOptions>("predictByPosition", options, {
    ...createOutputRules(),
    ignore: rule.unchecked(),
  });
  const { X, names } = numbersOf(table, { ignore });
  const listedNames = names.slice(0, MAX_LISTED_NAMES).map(formatValue).join(", ");
  const nameList = names.length > MAX_LISTED_NAMES ? `${listedNames}, …` : listedNames;
  const { type, featureCount } = estimator;
  if (names.length !== featureCount) {
    const hint =
      names.length > featureCount ? " List those that are not features in `ignore`." : "";
    throw new TunekitError(
      "invalid_input",
      `${table.name}: the ${type} has no column names and takes ${featureCount} by position, but found ${names.length}: ${nameList}.${hint}`,
    );
  }
  const note = `The ${type} has no column names, so it takes the columns in this order: ${nameList}.`;
  return {
    ...predictRows(estimator, X, outputOptions),
    outOfRange: [],
    notes: [...table.notes, note],
  };
}
