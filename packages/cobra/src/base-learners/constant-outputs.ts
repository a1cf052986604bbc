import { computeColumnMoments, type Matrix, range } from "@tunekit/linalg";
import { type Fitted, isModel } from "@tunekit/tuning";

/** The rows that are tested first: nearly every non-constant learner varies over this many. */
const PRECHECK_ROWS = 8;
/** Relative differences up to this are rounding errors. */
const CONSTANT_TOLERANCE = 1e-12;

function hasConstantColumns(outputs: Float64Array, rowCount: number): boolean {
  return outputs.every((value, index) => {
    const first = outputs[index - (index % rowCount)];
    return Math.abs(value - first) <= CONSTANT_TOLERANCE * Math.abs(first);
  });
}

/**
 * Returns the learners' outputs on X if all of them are constant. Their out-of-fold outputs then
 * vary only with the fold, and so correlate negatively with the target, which a combiner would fit.
 */
export function findConstantOutputs(
  learners: readonly Fitted[],
  X: Matrix,
  predict: (learnerIndex: number, X: Matrix) => Float64Array,
): Float64Array[] | undefined {
  // A user's model is not called on its training rows, unless those are all identical.
  if (!learners.every(isModel) && computeColumnMoments(X).deviations.some((value) => value > 0))
    return;
  const head = X.selectRows(range(Math.min(PRECHECK_ROWS, X.rows)));
  if (!learners.every((_, i) => hasConstantColumns(predict(i, head), head.rows))) return;
  const constants: Float64Array[] = [];
  for (const i of learners.keys()) {
    const outputs = predict(i, X);
    if (!hasConstantColumns(outputs, X.rows)) return;
    constants.push(outputs.map((_, index) => outputs[index - (index % X.rows)]));
  }
  return constants;
}
