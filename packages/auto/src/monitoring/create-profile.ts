import {
  type ColumnSummary,
  inferColumnFormat,
  readCategories,
  readNumbers,
  type Table,
} from "@tunekit/data";
import { countCodes } from "@tunekit/model";
import { checkpoint } from "@tunekit/parallel";
import manifest from "#manifest" with { type: "json" };
import type { EncodedDataset } from "../dataset.js";
import { sampleRows } from "../sample-rows.js";
import { computeBaseline } from "../validation/scores.js";
import {
  type Binning,
  type ColumnProfile,
  countBins,
  QUANTILE_COUNT,
  readBins,
  type TrainingProfile,
} from "./training-profile.js";

/** This many rows estimate each bin's frequency to within 0.005. */
const MAX_SAMPLE_SIZE = 10_000;

/** Rarer categories share a bin, which bounds the saved size of a column. */
const MAX_CATEGORY_COUNT = 30;

/** Computes the fraction of `rows` (by default, all) in each bin. */
export function computeFrequencies(
  table: Table,
  binning: Binning,
  rows?: Int32Array,
): Float64Array {
  const bins = readBins(table, binning, rows);
  const counts = countCodes(bins);
  return new Float64Array(countBins(binning)).map((_, bin) => (counts[bin] ?? 0) / bins.length);
}

/** Computes the exact extremes of the values that are not NaN, and the deciles of a sample. */
export function computeQuantiles(values: Float64Array): Float64Array {
  const present = values.filter((value) => !Number.isNaN(value));
  const sorted = sampleRows(present, MAX_SAMPLE_SIZE).toSorted();
  const last = QUANTILE_COUNT - 1;
  const quantiles = new Float64Array(QUANTILE_COUNT).map(
    (_, k) => sorted[Math.round((k / last) * (sorted.length - 1))],
  );
  for (let i = 0; i < present.length; i++) {
    quantiles[0] = Math.min(quantiles[0], present[i]);
    quantiles[last] = Math.max(quantiles[last], present[i]);
  }
  return quantiles;
}

function fitBinning(table: Table, { name: column, use }: ColumnSummary, rows: Int32Array): Binning {
  if (use === "number" || use === "date") {
    const format = inferColumnFormat(table, column, rows);
    const quantiles = computeQuantiles(readNumbers(table, column, format, rows));
    if (!Number.isNaN(quantiles[0])) return { column, format, quantiles };
  }
  if (use !== "categories") return { column, categories: [] };
  const { keys, codes } = readCategories(table, column, rows);
  const counts = new Map<string, number>();
  for (const [code, count] of countCodes(codes).entries()) {
    if (count > 0 && keys[code]) counts.set(keys[code], (counts.get(keys[code]) ?? 0) + count);
  }
  const categories = [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => key);
  return { column, categories: categories.slice(0, MAX_CATEGORY_COUNT) };
}

/** Summarizes the rows of `data`, and each column that its encoding uses. */
export async function createProfile(
  { table, rows, y, weights, weightColumn, eventColumn, summary }: EncodedDataset,
  signal?: AbortSignal,
): Promise<TrainingProfile> {
  const sample = sampleRows(rows, MAX_SAMPLE_SIZE);
  const columns: ColumnProfile[] = [];
  for (const column of summary.columns.filter(({ use }) => use !== "left out")) {
    await checkpoint(signal);
    const binning = fitBinning(table, column, rows);
    columns.push({ ...binning, frequencies: computeFrequencies(table, binning, sample) });
  }
  const baseline = computeBaseline(y, weights);
  return {
    version: manifest.version,
    rowCount: rows.length,
    baseline,
    weightColumn,
    eventColumn,
    columns,
  };
}
