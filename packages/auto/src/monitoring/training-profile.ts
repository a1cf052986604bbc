// What a saved model records about its training table, and how new values compare with it.
import {
  type ColumnFormat,
  createColumnFormatSchema,
  readCategories,
  readNumbers,
  type Table,
} from "@tunekit/data/predict";
import { saved } from "@tunekit/model";
import * as v from "valibot";

/** The distribution of a column of numbers, durations or dates. */
export interface NumericProfile {
  column: string;
  format: ColumnFormat;
  /** The minimum, the nine deciles and the maximum. */
  quantiles: Float64Array;
  /** The fraction of rows in each bin: missing, below the minimum, each decile, above the maximum. */
  frequencies: Float64Array;
}

/** The distribution of any other column. */
export interface CategoricalProfile {
  column: string;
  /** The most frequent values, in normalized spelling. */
  categories: string[];
  /** The fraction of rows in each bin: missing, any other value, each of `categories`. */
  frequencies: Float64Array;
}

export type ColumnProfile = NumericProfile | CategoricalProfile;

/** A summary of the table that a model was fitted to. */
export interface TrainingProfile {
  /** The version of tunekit that fitted the model. */
  version: string;
  rowCount: number;
  /** The baseline's output: the mean target, or the frequency of each class. */
  baseline: Float64Array;
  weightColumn?: string;
  eventColumn?: string;
  /** The columns that the model uses. */
  columns: ColumnProfile[];
}

export const QUANTILE_COUNT = 11;

export const MISSING_BIN = 0;
/** The bin of a numeric column for a value below its minimum. The deciles follow it. */
const LOW_BIN = 1;
/** The bin of a categorical column for a value that is not in `categories`. */
export const OTHER_BIN = 1;

/** A column's profile before its rows are counted. */
export type Binning = Omit<NumericProfile, "frequencies"> | Omit<CategoricalProfile, "frequencies">;

/** The number of bins that {@link readBins} distinguishes. */
export function countBins(binning: Binning): number {
  return "quantiles" in binning ? QUANTILE_COUNT + 2 : binning.categories.length + 2;
}

function findBin(quantiles: Float64Array, value: number): number {
  if (Number.isNaN(value)) return MISSING_BIN;
  if (value < quantiles[0]) return LOW_BIN;
  let index = 1;
  while (index < QUANTILE_COUNT && value > quantiles[index]) index++;
  return LOW_BIN + index;
}

/** Reads the bin of each of `rows` (by default, all), as an index into the column's `frequencies`. */
export function readBins(table: Table, binning: Binning, rows?: Int32Array): Int32Array {
  if ("quantiles" in binning) {
    const values = readNumbers(table, binning.column, binning.format, rows);
    return new Int32Array(values.map((value) => findBin(binning.quantiles, value)));
  }
  const { keys, codes } = readCategories(table, binning.column, rows);
  const bins = keys.map((key) =>
    key === "" ? MISSING_BIN : OTHER_BIN + 1 + binning.categories.indexOf(key),
  );
  return codes.map((code) => bins[code]);
}

/** Creates the schema of a saved {@link TrainingProfile}, for a model with `outputCount` outputs. */
export function createProfileSchema(
  outputCount: number,
): v.GenericSchema<unknown, TrainingProfile> {
  const shared = { column: v.string(), frequencies: saved.vector() };
  const column = v.union([
    v.strictObject({
      ...shared,
      format: createColumnFormatSchema(),
      quantiles: saved.vector(QUANTILE_COUNT),
    }),
    v.strictObject({ ...shared, categories: v.array(v.string()) }),
  ]);
  const hasEveryBin = (profile: ColumnProfile): boolean =>
    profile.frequencies.length === countBins(profile);
  return v.strictObject({
    version: v.string(),
    rowCount: saved.count(),
    baseline: saved.vector(outputCount),
    weightColumn: v.optional(v.string()),
    eventColumn: v.optional(v.string()),
    columns: v.array(v.pipe(column, v.check(hasEveryBin, "Expected a frequency per bin"))),
  });
}
