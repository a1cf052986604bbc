import { computeDotProduct, DenseMatrix, normalizeWeights } from "@tunekit/linalg";
import { type ClassificationData, multinomialLoss } from "@tunekit/model";
import { lbfgs, minimizeWithGradient } from "@tunekit/optimizers";
import { selectMinimum } from "./fit-linear-stack.js";
import {
  computeLogProbabilities,
  computePoolScores,
  type PoolName,
  type ProbabilityPool,
} from "./probability-pool.js";

/** The base learners' probabilities as X, one column per base learner and class, and the labels. */
type PoolData = ClassificationData & { X: DenseMatrix };
type Objective = (x: Float64Array) => { value: number; gradient: Float64Array };

/** The probability mass that smoothing adds to each row, divided equally among the classes. */
const SMOOTHING_MASS = 0.01;
/** Bounds the log loss of a base learner that gives the true class probability 0. */
const LIKELIHOOD_FLOOR = 1e-6;
/** The L2 penalty toward equal weights, in rows. It stabilizes small samples and separable classes. */
const PRIOR_ROWS = 10;
/** Gives probabilities a range like that of their logarithms, so that one penalty suits both. */
const LINEAR_SCALE = 4;

async function minimizeWithLowerBounds(
  objective: Objective,
  start: Float64Array,
  lower: number | Float64Array,
  signal?: AbortSignal,
): Promise<Float64Array> {
  const optimizer = lbfgs({ tol: 1e-8, maxIter: 200, initialStep: 0.1 });
  return (await minimizeWithGradient(objective, { optimizer, start, bounds: { lower }, signal })).x;
}

function createUniformPool({ X, classes }: PoolData): ProbabilityPool {
  const learnerCount = X.columns / classes.length;
  return {
    weights: new Float64Array(learnerCount).fill(1 / learnerCount),
    offsets: new Float64Array(classes.length),
    smoothing: SMOOTHING_MASS / classes.length,
  };
}

/** Returns the probability of each row's true class, in one column per base learner. */
function computeLikelihoods({ X, y, classes }: PoolData): DenseMatrix {
  const likelihoods = new DenseMatrix({ rows: X.rows, columns: X.columns / classes.length });
  for (let m = 0; m < likelihoods.columns; m++) {
    const column = likelihoods.getColumn(m);
    for (let i = 0; i < X.rows; i++) {
      column[i] = X.get(i, m * classes.length + y[i]) + LIKELIHOOD_FLOOR;
    }
  }
  return likelihoods;
}

/** Fits the mixture of least log loss. Adding Σw to the loss puts the minimum over w ≥ 0 at Σw = 1. */
async function fitLinearPool(data: PoolData, signal?: AbortSignal): Promise<ProbabilityPool> {
  const likelihoods = computeLikelihoods(data);
  const rowWeights = normalizeWeights(data.y.length, data.weights);
  const uniform = createUniformPool(data);
  const objective: Objective = (weights) => {
    const mixture = likelihoods.times(weights);
    const rowGradients = mixture.map((p, i) => rowWeights[i] / p);
    return {
      value: weights.reduce((a, b) => a + b) - computeDotProduct(rowWeights, mixture.map(Math.log)),
      gradient: weights.map(
        (_, m) => 1 - computeDotProduct(rowGradients, likelihoods.getColumn(m)),
      ),
    };
  };
  const solution = await minimizeWithLowerBounds(objective, uniform.weights, 0, signal);
  const sum = solution.reduce((a, b) => a + b);
  return { ...uniform, weights: solution.map((weight) => weight / sum) };
}

/**
 * Fits a logistic regression on each base learner's log probabilities and probabilities, with
 * non-negative weights. The latter steepen a learner that is underconfident only near the boundary.
 */
async function fitLogarithmicPool(data: PoolData, signal?: AbortSignal): Promise<ProbabilityPool> {
  const { X, y } = data;
  const uniform = createUniformPool(data);
  const logProbabilities = computeLogProbabilities(X, uniform.smoothing);
  const rowWeights = normalizeWeights(y.length, data.weights);
  const learnerCount = uniform.weights.length;
  const weightCount = 2 * learnerCount;
  const start = new Float64Array(weightCount + data.classes.length);
  start.set(uniform.weights);
  const penalty = PRIOR_ROWS / X.rows;
  // An offset's curvature is about its class's frequency plus the penalty. Scaling by its inverse
  // square root preconditions the search, which matters when there are many classes.
  const offsetScale = 1 / Math.sqrt(1 / data.classes.length + penalty);
  const unpackPool = (x: Float64Array): ProbabilityPool => ({
    ...uniform,
    weights: x.slice(0, learnerCount),
    linearWeights: x.slice(learnerCount, weightCount).map((value) => value * LINEAR_SCALE),
    offsets: x.slice(weightCount).map((value) => value * offsetScale),
  });
  const datafit = multinomialLoss({ classes: data.classes.length });
  const slopes = new DenseMatrix({ rows: X.rows, columns: data.classes.length });
  const unused = new Float64Array(slopes.values.length);
  const outputs = { slopes: slopes.values, curvatures: unused, couplings: unused };
  const rows = { y: Float64Array.from(y), weights: rowWeights, ...outputs };

  const objective: Objective = (x) => {
    const scores = computePoolScores(unpackPool(x), X, logProbabilities).values;
    let value = datafit.evaluate({ ...rows, scores });
    const { values } = slopes;
    for (let index = 0; index < values.length; ) {
      for (let i = 0; i < rowWeights.length; i++) values[index++] *= rowWeights[i];
    }
    const gradient = x.map((parameter, k) => {
      const isWeight = k < weightCount;
      const scale = isWeight ? 1 : offsetScale;
      const [block, blockScale] = k < learnerCount ? [logProbabilities, 1] : [X, LINEAR_SCALE];
      const deviation = scale * (parameter - start[k]);
      value += (penalty * deviation ** 2) / 2;
      const lossGradient = isWeight
        ? blockScale *
          computeDotProduct(values, block.values.subarray((k % learnerCount) * values.length))
        : slopes.getColumn(k - weightCount).reduce((a, b) => a + b);
      return scale * (lossGradient + penalty * deviation);
    });
    return { value, gradient };
  };
  const lower = start.map((_, k) => (k < weightCount ? 0 : -Infinity));
  return unpackPool(await minimizeWithLowerBounds(objective, start, lower, signal));
}

function selectBestLearner(data: PoolData): ProbabilityPool {
  const likelihoods = computeLikelihoods(data);
  const rowWeights = normalizeWeights(data.y.length, data.weights);
  const logLosses = Array.from(
    { length: likelihoods.columns },
    (_, m) => -computeDotProduct(rowWeights, likelihoods.getColumn(m).map(Math.log)),
  );
  return { ...createUniformPool(data), weights: selectMinimum(logLosses) };
}

/** The training function of each built-in meta-learner for classes, by name. */
export const POOL_FITTERS: Record<
  PoolName,
  (data: PoolData, signal?: AbortSignal) => ProbabilityPool | Promise<ProbabilityPool>
> = {
  convex: fitLinearPool,
  stacking: fitLogarithmicPool,
  best: selectBestLearner,
  mean: createUniformPool,
  vote: createUniformPool,
};
