// Opinion pools: rules that merge the base learners' class probabilities (Genest and Zidek, 1986).
import { DenseMatrix } from "@tunekit/linalg";
import { applySoftmax, normalizeRows } from "@tunekit/model";

/** The parameters of a pool. Only the logarithmic pool uses more than `weights`. */
export interface ProbabilityPool {
  /** One per base learner. */
  weights: Float64Array;
  /** The weights of the probabilities themselves, which are added to those of their logarithms. */
  linearWeights?: Float64Array;
  /** One intercept per class. */
  offsets: Float64Array;
  /** Added to each probability before its logarithm, since forests and neighbors give exact zeros. */
  smoothing: number;
}

/** At p = ½, log odds change this many times as fast as the difference of two probabilities. */
const LOG_ODDS_SLOPE = 2;

/** Returns each base learner's total weight, in units of its log odds near the decision boundary. */
export function getPoolWeights({ weights, linearWeights }: ProbabilityPool): Float64Array {
  return weights.map((weight, m) => weight + (linearWeights?.[m] ?? 0) / LOG_ODDS_SLOPE);
}

/** Adds Σₘ weightsₘ · Xₘ to `sum`, where Xₘ is base learner m's block of columns. */
function addBlocks(sum: DenseMatrix, weights: Float64Array, X: DenseMatrix): DenseMatrix {
  const { values } = sum;
  for (const [m, weight] of weights.entries()) {
    const block = X.values.subarray(m * values.length);
    if (weight !== 0) for (let i = 0; i < values.length; i++) values[i] += weight * block[i];
  }
  return sum;
}

/** Computes log(p + smoothing) for each entry. */
export function computeLogProbabilities(X: DenseMatrix, smoothing: number): DenseMatrix {
  const values = X.values.map((p) => Math.log(Math.max(p, 0) + smoothing));
  return new DenseMatrix({ rows: X.rows, columns: X.columns, values });
}

/** Computes the class scores Σₘ (weightsₘ · logProbabilitiesₘ + linearWeightsₘ · Xₘ) + offsets for each row. */
export function computePoolScores(
  pool: ProbabilityPool,
  X: DenseMatrix,
  logProbabilities: DenseMatrix,
): DenseMatrix {
  const scores = new DenseMatrix({ rows: X.rows, columns: pool.offsets.length });
  addBlocks(scores, pool.weights, logProbabilities);
  if (pool.linearWeights) addBlocks(scores, pool.linearWeights, X);
  const { rows, columns, values } = scores;
  for (let c = 0, index = 0; c < columns; c++) {
    for (let i = 0; i < rows; i++) values[index++] += pool.offsets[c];
  }
  return scores;
}

/** Converts each base learner's probabilities to a one-hot argmax vote. Tied classes split the vote. */
function convertToVotes(X: DenseMatrix, classCount: number): DenseMatrix {
  const { rows, columns } = X;
  const votes = new DenseMatrix({ rows, columns });
  for (let first = 0; first < columns; first += classCount) {
    const values = votes.values.subarray(first * rows, (first + classCount) * rows);
    for (let i = 0; i < rows; i++) {
      let max = 0;
      for (let c = 0; c < classCount; c++) max = Math.max(max, X.get(i, first + c));
      for (let c = 0; c < classCount; c++)
        values[c * rows + i] = Number(X.get(i, first + c) === max);
    }
    normalizeRows(new DenseMatrix({ rows, columns: classCount, values }));
  }
  return votes;
}

function applyLinearPool(pool: ProbabilityPool, X: DenseMatrix): DenseMatrix {
  const sum = new DenseMatrix({ rows: X.rows, columns: pool.offsets.length });
  return normalizeRows(addBlocks(sum, pool.weights, X));
}

/** The prediction function of each built-in meta-learner for classes, by name. */
export const POOL_RULES = {
  convex: applyLinearPool,
  stacking: (pool, X) =>
    applySoftmax(computePoolScores(pool, X, computeLogProbabilities(X, pool.smoothing))),
  best: applyLinearPool,
  mean: applyLinearPool,
  vote: (pool, X) => applyLinearPool(pool, convertToVotes(X, pool.offsets.length)),
} satisfies Record<string, (pool: ProbabilityPool, X: DenseMatrix) => DenseMatrix>;

/** The name of a built-in meta-learner for classes. */
export type PoolName = keyof typeof POOL_RULES;

/** Every {@link PoolName}. */
export const POOL_NAMES = Object.keys(POOL_RULES) as PoolName[];
