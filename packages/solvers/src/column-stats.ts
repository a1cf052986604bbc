import { TunekitError } from "@tunekit/linalg";
import type { Design } from "./design/design.js";
import type { MeanLoss } from "./loss/mean-loss.js";
import type { ProblemSettings } from "./options.js";

/** Statistics of the design's columns on some rows. The intercept's column is last. */
export interface ColumnStats {
  /** weight / theta: 1 / deviation if standardized, 1 if not, and 0 for a constant column. */
  readonly scales: Float64Array;
  readonly means: Float64Array;
  /** The standard deviation of each scaled column; without an intercept, its root mean square. */
  readonly deviations: Float64Array;
}

/** A column whose variance is below this fraction of its mean square is constant. */
const MIN_RELATIVE_VARIANCE = 1e-13;

/** Beyond this, or below its inverse, sums of squares may overflow or underflow. */
export const MAX_DEVIATION = 1e150;
const MAX_SQUARE = 1e300;

/** Throws for a column or target whose squares would overflow or underflow. */
export function throwScaleError(subject: string, deviation: number): never {
  const message = `Problem: ${subject} has a standard deviation of about ${deviation}; it must be 0, or between 1e-150 and 1e150.`;
  throw new TunekitError("numerical", message);
}

/** Throws if any of `columns`, whose mean squares underflowed, is not exactly zero. */
function checkUnderflow(design: Design, columns: readonly number[]): void {
  if (columns.length === 0) return;
  design.workspace.withScratch(() => {
    const weights = design.workspace.allocateFloat64(design.rows);
    weights.values.fill(MAX_SQUARE / design.rows);
    for (const j of columns) {
      const scaledSquares = design.weightedDot(j, weights.address);
      if (scaledSquares > 0 && scaledSquares < 1)
        throwScaleError(`column ${j} of X`, Math.sqrt(scaledSquares) / MAX_DEVIATION);
    }
  });
}

/** Computes the column statistics on the rows of `loss`. */
export function computeColumnStats(
  { settings, design }: { settings: ProblemSettings; design: Design },
  loss: MeanLoss,
): ColumnStats {
  const { means, squares } = loss.computeMoments();
  const intercept = means.length - 1;
  const scales = new Float64Array(means.length);
  const deviations = new Float64Array(means.length);
  const tinyColumns: number[] = [];
  for (let j = 0; j < intercept; j++) {
    if (!(squares[j] < MAX_SQUARE)) throwScaleError(`column ${j} of X`, Math.sqrt(squares[j]));
    if (squares[j] < 1 / MAX_SQUARE) tinyColumns.push(j);
    const variance = squares[j] - (settings.fitIntercept ? means[j] * means[j] : 0);
    if (!(variance > MIN_RELATIVE_VARIANCE * squares[j])) continue;
    deviations[j] = settings.standardize ? 1 : Math.sqrt(variance);
    scales[j] = settings.standardize ? 1 / Math.sqrt(variance) : 1;
  }
  checkUnderflow(design, tinyColumns);
  const hasIntercept = settings.fitIntercept && !settings.datafit.ignoresIntercept;
  scales[intercept] = deviations[intercept] = Number(hasIntercept);
  return { scales, means, deviations };
}

/** The extreme deviations of the non-constant columns, and the sum of their variances. */
export function summarizeDeviations(stats: ColumnStats): Record<"min" | "max" | "trace", number> {
  let [min, max, trace] = [Infinity, 0, 0];
  for (const deviation of stats.deviations.subarray(0, -1)) {
    if (deviation > 0) min = Math.min(min, deviation);
    max = Math.max(max, deviation);
    trace += deviation * deviation;
  }
  return max === 0 ? { min: 1, max: 1, trace } : { min, max, trace };
}
