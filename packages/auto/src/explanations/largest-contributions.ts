// The largest contributions of each row, as `predict --explain` and the page write them.
import type { Table } from "@tunekit/data";
import { range } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { Columns } from "../predictions-to-csv.js";
import type { TablePredictor } from "../table-predictor.js";
import { explainPredictions } from "./explain-predictions.js";

/** One row's explanation: `baseValue`, the contributions and `remainder` sum to its prediction. */
export interface RowExplanation {
  /** For a classifier: the class whose probability is explained. */
  class?: Label;
  baseValue: number;
  /** Largest magnitude first. */
  contributions: { column: string; contribution: number }[];
  /** The sum of the other columns' contributions. */
  remainder: number;
}

/** The settings of {@link listLargestContributions}. */
export interface LargestContributionOptions {
  count: number;
  /** By default, the positive class, or else each row's predicted class. */
  class?: Label;
  /** By default, all. */
  rows?: Int32Array;
}

/** The number of contributions that are held at once, which bounds the memory of a wide table. */
const BATCH_VALUE_COUNT = 2 ** 24;

/** Explains rows of `table` by their `count` largest contributions. */
export function listLargestContributions(
  model: TablePredictor,
  table: Table,
  {
    count,
    class: label = model.positiveClass,
    rows = range(table.rows),
  }: LargestContributionOptions,
): RowExplanation[] {
  rule.integer({ min: 1 })(count, "The number of contributions to list");
  const needsClasses = model.task === "classification" && label === undefined;
  const predicted = needsClasses
    ? model.predictEncoded(model.encode(table, rows).X, {}, []).values
    : [];
  const getClass = (i: number): Label | undefined => label ?? predicted[i];
  const batchSize = Math.ceil(BATCH_VALUE_COUNT / model.featureNames.length);
  const results = new Array<RowExplanation>(rows.length);
  for (const [rowClass, indices] of Map.groupBy(range(rows.length), getClass)) {
    for (let first = 0; first < indices.length; first += batchSize) {
      const batch = indices.slice(first, first + batchSize);
      const { columns, contributions, ...shared } = explainPredictions(model, table, {
        class: rowClass,
        rows: batch.map((i) => rows[i]),
      });
      for (const [k, values] of contributions.entries()) {
        const order = [...values.keys()].sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]));
        results[batch[k]] = {
          ...shared,
          contributions: order
            .slice(0, count)
            .map((j) => ({ column: columns[j], contribution: values[j] })),
          remainder: order.slice(count).reduce((sum, j) => sum + values[j], 0),
        };
      }
    }
  }
  return results;
}

/** Lays out explanations as columns for `predictionsToCsv`. */
export function toExplanationColumns(explanations: RowExplanation[]): Columns {
  const [first] = explanations;
  const ranked = first.contributions.flatMap((_, k) => [
    [`column_${k + 1}`, explanations.map(({ contributions }) => contributions[k].column)],
    [
      `contribution_${k + 1}`,
      explanations.map(({ contributions }) => contributions[k].contribution),
    ],
  ]);
  return {
    ...(first.class !== undefined && { explained_class: explanations.map((row) => row.class) }),
    base_value: explanations.map(({ baseValue }) => baseValue),
    ...Object.fromEntries(ranked),
    other_contributions: explanations.map(({ remainder }) => remainder),
  };
}
