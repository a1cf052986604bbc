import { type MatrixView, range, Workspace } from "@tunekit/linalg";
import type { QuantizedDesign } from "./quantized-design.js";

/** The matrix A[i, k] = design[rows[i], columns[k]] × multipliers[k][i]. */
export interface WeightedColumns {
  columns: Int32Array;
  rows: Int32Array;
  /** For each column, one multiplier per entry of `rows`. Adjacent columns often share an array. */
  multipliers: readonly Float64Array[];
}

/**
 * The design matrix in Wasm memory, shared by every slice of a problem. Column `features` is all
 * ones, for the intercept, and column `features + 1` is y. A `vector` or `weights` argument is the
 * address of one value per row.
 */
export interface Design {
  readonly workspace: Workspace;
  readonly rows: number;
  readonly features: number;
  /** The constant subtracted from each column, which prevents cancellation when a mean is large. */
  readonly shifts: Float64Array;
  /** A 16-bit copy of the features and the intercept, for screening wide data. */
  readonly quantized?: QuantizedDesign;
  /** The estimated nanoseconds of one pass over column j. */
  estimatePassCost(j: number): number;
  /** The estimated nanoseconds to form the Gram matrix of `count` columns of `passCost` in all. */
  estimateGramCost(count: number, passCost: number): number;
  /** The fraction of that cost that an update takes, when most entries are known. */
  readonly gramUpdateFraction: number;
  dot(j: number, vector: number): number;
  /** out = Aᵀ·vector, for `count` columns: those at `columnList`, or the first if that is 0. */
  dotColumns(columnList: number, count: number, vector: number, out: number): void;
  /** Σ weights·column·vector, where the default vector is the column itself. */
  weightedDot(j: number, weights: number, vector?: number): number;
  /** vector += A·factors, for columns that are selected as in `dotColumns`. */
  addColumns(columnList: number, count: number, factors: number, vector: number): void;
  /** vector += factor·weights·column */
  addWeightedColumn(j: number, factor: number, weights: number, vector: number): void;
  /** Adds the last `out.columns` columns of factor·AᵀA to at least the upper triangle of `out`. */
  addGram(a: WeightedColumns, out: MatrixView, factor: number): void;
}

/** Memory for a solve's vectors, and for a Hessian of this many variables with its gathered rows. */
const SCRATCH = { bytesPerRow: 128, bytesPerColumn: 40, variables: 1024, gatheredRows: 520 };

/** A workspace for a design of `bytes`, with enough scratch memory that it rarely has to grow. */
export function borrowWorkspace(X: { rows: number; columns: number }, bytes: number): Workspace {
  const size = Math.min(X.columns + 2, SCRATCH.variables);
  const vectorBytes = SCRATCH.bytesPerRow * X.rows + SCRATCH.bytesPerColumn * X.columns;
  return Workspace.borrow(bytes + vectorBytes + 8 * size * (size + SCRATCH.gatheredRows));
}

/** Rows sampled to estimate a column's center, which only needs to be within a few deviations. */
const CENTER_SAMPLE_SIZE = 31;
/** A mean this many spreads from the median is due to an outlier, and would lose precision. */
const MAX_MEAN_OFFSET = 300;

/** Evenly spaced rows of positive weight, for {@link estimateCenter}. */
export function sampleRows(rows: number, weights?: Float64Array): Int32Array {
  const weightedRows = weights && range(rows).filter((row) => weights[row] > 0);
  const count = weightedRows?.length ?? rows;
  const size = Math.min(count, CENTER_SAMPLE_SIZE);
  return range(size).map((k) => {
    const index = Math.floor(((k + 0.5) * count) / size);
    return weightedRows ? weightedRows[index] : index;
  });
}

/**
 * A robust center of the column at `values[start]`: the sample mean, or the median of three rows if
 * an outlier has moved that mean. A constant column gets exactly its value, and so becomes zero.
 */
export function estimateCenter(values: Float64Array, start: number, sample: Int32Array): number {
  const a = values[start + sample[0]];
  const b = values[start + sample[sample.length >> 1]];
  const c = values[start + sample[sample.length - 1]];
  const median = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  const spread = Math.min(Math.max(a, b, c) - median, median - Math.min(a, b, c));
  let residualSum = 0;
  for (let k = 0; k < sample.length; k++) residualSum += values[start + sample[k]] - median;
  const offset = residualSum / sample.length;
  return Math.abs(offset) <= MAX_MEAN_OFFSET * spread ? median + offset : median;
}
