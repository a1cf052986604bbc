import { DenseMatrix, take } from "@tunekit/linalg";
import { countCodes } from "@tunekit/model";

/** The rows whose residuals are smoothed. */
export interface ResidualSample {
  /** Standardized coordinates. */
  points: DenseMatrix;
  residuals: Float64Array;
  /** Their mean is about 1, so the ridge is in units of rows. */
  weights: Float64Array;
  /** Rows of one group are left out together. */
  groups?: Int32Array;
  /** The rows are in time order, so later rows are left out too. */
  ordered: boolean;
}

/** The kernel w = exp(−Σ scalesₖ · Δₖ²), and the ridge of Σwr / (Σw + ridge). */
export interface KernelParameters {
  scales: Float64Array;
  ridge: number;
}

/** Copies `rows` of a sample. */
export function selectSampleRows(sample: ResidualSample, rows: Int32Array): ResidualSample {
  return {
    points: sample.points.selectRows(rows),
    residuals: take(sample.residuals, rows),
    weights: take(sample.weights, rows),
    groups: sample.groups && take(sample.groups, rows),
    ordered: sample.ordered,
  };
}

/** Multiplies column k by √scalesₖ, so that the kernel becomes exp(−distance²). */
export function scalePoints(points: DenseMatrix, scales: Float64Array): DenseMatrix {
  const { rows, columns } = points;
  const scaled = new DenseMatrix({ rows, columns });
  for (let k = 0, index = 0; k < columns; k++) {
    const factor = Math.sqrt(scales[k]);
    for (let i = 0; i < rows; i++, index++) scaled.values[index] = factor * points.values[index];
  }
  return scaled;
}

/** Sorts the rows by group, and returns a function from a row to the rows of its group. */
function indexGroups(groups: Int32Array): (row: number) => Int32Array {
  const ends = countCodes(groups);
  for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
  const starts = ends.slice();
  const sortedRows = new Int32Array(groups.length);
  for (const [row, group] of groups.entries()) sortedRows[--starts[group]] = row;
  return (row) => sortedRows.subarray(starts[groups[row]], ends[groups[row]]);
}

/**
 * Yields each of `queries`, which must be ascending, after calling `setWeight` so that the query, its
 * group and, in time order, all later rows have weight 0. Every other row has its sample weight.
 */
export function* iterateLeaveOneOut(
  { weights, groups, ordered }: ResidualSample,
  queries: Iterable<number>,
  setWeight: (row: number, weight: number) => void,
): Generator<number> {
  const getGroupRows = groups && indexGroups(groups);
  let visibleCount = ordered ? 0 : weights.length;
  const resetWeight = (row: number): void => setWeight(row, row < visibleCount ? weights[row] : 0);
  for (let row = 0; row < weights.length; row++) resetWeight(row);
  for (const query of queries) {
    while (visibleCount < query) resetWeight(visibleCount++);
    const excludedRows = getGroupRows?.(query) ?? [query];
    for (const row of excludedRows) setWeight(row, 0);
    yield query;
    for (const row of excludedRows) resetWeight(row);
  }
}
