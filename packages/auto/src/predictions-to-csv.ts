import { writeCsv } from "@tunekit/data";
import { formatValue, TunekitError } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import type { RowOutputs } from "./predictions.js";

/** Columns by name. */
export type Columns = Record<string, ArrayLike<Label>>;

/**
 * Formats predictions as CSV: the columns of `before`, `prediction`, then `probability_CLASS` for each
 * class or `lower` and `upper`, if present, and the columns of `after`.
 */
export function predictionsToCsv(
  predictions: RowOutputs,
  { before = {}, after }: { before?: Columns; after?: Columns } = {},
): string {
  const { values, probabilities = [], classes = [], intervals } = predictions ?? {};
  const outputs = {
    prediction: values,
    ...Object.fromEntries(
      classes.map((label, c) => [`probability_${label}`, probabilities.map((row) => row[c])]),
    ),
    ...(intervals && { lower: intervals.lower, upper: intervals.upper }),
    ...after,
  };
  const duplicate = Object.keys(before).find((name) => Object.hasOwn(outputs, name));
  if (duplicate === undefined) return writeCsv({ ...before, ...outputs });
  const message = `Cannot keep the column ${formatValue(duplicate)}, since the output has one of that name. Rename it.`;
  throw new TunekitError("invalid_option", message);
}
