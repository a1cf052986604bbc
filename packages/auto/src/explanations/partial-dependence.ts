import { type Matrix, Random, range } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { runAsync } from "@tunekit/parallel";
import { computeMeanOutputs } from "@tunekit/tuning";
import type { TablePredictor } from "../table-predictor.js";
import { groupFeatures, resolveOutput } from "./source-columns.js";

/** The mean prediction, or probability of `class`, when every row has each of `values` in `column`. */
export interface PartialDependence {
  column: string;
  values: number[] | Date[] | string[];
  predictions: Float64Array;
  class?: Label;
}

/** The rows that are averaged. All values share them, so the curve's shape is accurate with few. */
const SAMPLE_ROW_COUNT = 200;

/** A wide table averages fewer rows: as many as hold this many values. */
const SAMPLE_VALUE_COUNT = 2 ** 15;

/** The number of quantiles of a numeric column, or of the most frequent categories. */
const POINT_COUNT = { number: 20, category: 10 };

const DAY_MS = 86_400_000;

/** Selects rows at evenly spaced quantiles of `values`, with no value twice. */
function selectQuantileRows(values: Float64Array): number[] {
  const order = range(values.length)
    .filter((row) => !Number.isNaN(values[row]))
    .sort((a, b) => values[a] - values[b]);
  const count = POINT_COUNT.number;
  const quantileRows = Array.from(
    range(count),
    (k) => order[Math.floor(((k + 0.5) / count) * order.length)],
  );
  // An indicator that is rarely 1 would otherwise have one point.
  const isFlat = values[quantileRows[0]] === values[quantileRows[count - 1]];
  const selected = isFlat ? [order[0], ...quantileRows, order[order.length - 1]] : quantileRows;
  return selected.filter((row, k) => k === 0 || values[row] > values[selected[k - 1]]);
}

/**
 * Computes a model's partial dependence on one of its columns, over the encoded rows X. Returns
 * `undefined` for a column that has no axis: free text, or one with fewer than two values.
 */
export async function computePartialDependence(
  model: TablePredictor,
  X: Matrix,
  column: string,
  { signal }: { signal?: AbortSignal } = {},
): Promise<PartialDependence | undefined> {
  const { estimator, encoding, profile } = model;
  const { columns, groups } = groupFeatures(model);
  const group = columns.indexOf(column);
  // A column's first feature is its value.
  const feature = groups.indices.indexOf(group);
  const labels = encoding.features[feature]?.labels;
  const columnProfile = profile?.columns.find((each) => each.column === column);
  if (group < 0 || (!labels && columnProfile && "categories" in columnProfile)) return undefined;
  const cells = Float64Array.from(range(X.rows), (row) => X.get(row, feature));
  const donorRows = labels
    ? [...range(POINT_COUNT.category)].map((code) => cells.indexOf(code)).filter((row) => row >= 0)
    : selectQuantileRows(cells);
  if (donorRows.length < 2) return undefined;

  const { output, ...explainedClass } = resolveOutput(model);
  const rowCount = Math.min(
    SAMPLE_ROW_COUNT,
    Math.ceil((SAMPLE_VALUE_COUNT * X.rows) / X.values.length),
  );
  const sample = X.selectRows(new Random().sample(X.rows, rowCount));
  const steps = computeMeanOutputs(estimator, sample, groups, {
    donors: X.selectRows(donorRows),
    group,
    output,
  });
  const numbers = donorRows.map((row) => cells[row]);
  const isDate = columnProfile && "format" in columnProfile && columnProfile.format.kind === "date";
  const values = labels
    ? numbers.map((code) => labels[code])
    : isDate
      ? numbers.map((days) => new Date(days * DAY_MS))
      : numbers;
  return { column, values, predictions: await runAsync(steps, signal), ...explainedClass };
}
