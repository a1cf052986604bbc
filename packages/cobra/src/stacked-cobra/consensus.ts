// On an unusual row, one base learner can be far off in a way that its held-out errors never showed.
// Clipping it toward the consensus of the others lowers its weight on that row alone.
import { DenseMatrix } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";
import { computeRowMedians } from "../stacking/linear-stack.js";

/** Each base learner's largest distance from the median prediction of those in `references`. */
export interface ConsensusLimits {
  references: Int32Array;
  distances: Float64Array;
}

/** A limit is this multiple of a quantile of the held-out distances: 5 deviations of a normal variable. */
const LIMIT = { multiple: 2, quantile: 0.99 };

function computeConsensus(X: DenseMatrix, references: Int32Array): Float64Array {
  return computeRowMedians(DenseMatrix.fromColumns(Array.from(references, (j) => X.getColumn(j))));
}

/** Measures the limits on the held-out predictions X. */
export function fitConsensusLimits(X: DenseMatrix, references: Int32Array): ConsensusLimits {
  const consensus = computeConsensus(X, references);
  const distances = new Float64Array(X.columns).map((_, j) => {
    const sorted = X.getColumn(j)
      .map((value, i) => Math.abs(value - consensus[i]))
      .sort();
    return LIMIT.multiple * sorted[Math.ceil(LIMIT.quantile * (X.rows - 1))];
  });
  return { references, distances };
}

/** Returns the predictions X, clipped to `limits` if there are any. */
export function clipToConsensus(limits: ConsensusLimits | undefined, X: DenseMatrix): DenseMatrix {
  if (!limits) return X;
  const consensus = computeConsensus(X, limits.references);
  const clipped = new DenseMatrix({ rows: X.rows, columns: X.columns });
  for (const [j, distance] of limits.distances.entries()) {
    const [source, column] = [X.getColumn(j), clipped.getColumn(j)];
    for (let i = 0; i < X.rows; i++) {
      column[i] = Math.max(consensus[i] - distance, Math.min(consensus[i] + distance, source[i]));
    }
  }
  return clipped;
}

/** Creates the schema of saved {@link ConsensusLimits} over `learnerCount` base learners. */
export function createConsensusSchema(
  learnerCount: number,
): v.GenericSchema<unknown, ConsensusLimits> {
  return v.strictObject({
    references: saved.indices(learnerCount, 3),
    distances: saved.vector(learnerCount),
  });
}
