import { computeDotProduct, normalizeWeights } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { type Alpha, type Problem, solveSteps } from "@tunekit/solvers";

/** With more features, the least-squares solve can cost several times the rest of the search. */
const MAX_FEATURE_COUNT = 1000;
/** With more features per row, five-fold training sets cannot determine a least-squares fit. */
const MAX_FEATURES_PER_ROW = 0.8;
/** The bound lies this many standard errors below the estimate of the noise. */
const STANDARD_ERROR_COUNT = 2;
/** The solver's tolerance. The loss's error is about its square, far below the standard error. */
const SOLVER_TOL = 1e-3;
/** A log loss needs more passes than this only if the classes are nearly separable, which gives no bound. */
const MAX_LOG_LOSS_PASSES = 100;

/**
 * Computes a lower confidence bound on the loss of the true coefficients on these rows, as a fraction
 * of the training loss at `alpha`. The unpenalized fit falls below that loss by a χ² variable with one
 * degree of freedom per coefficient. NaN unless the problem is tall, with a loss that is a deviance.
 */
export function* computeNoiseBound(
  problem: Problem,
  alpha: Alpha,
  x0?: Float64Array,
): Steps<number> {
  const { features, datafit, sampleWeight } = problem;
  const weights = sampleWeight && normalizeWeights(problem.rows, sampleWeight).filter((w) => w > 0);
  const rows = weights?.length ?? problem.rows;
  // With uneven weights, Kish's effective sample size determines whether the fit interpolates.
  const effectiveRows = weights ? 1 / computeDotProduct(weights, weights) : rows;
  const maxFeatures = Math.min(MAX_FEATURE_COUNT, MAX_FEATURES_PER_ROW * effectiveRows);
  const { isQuadratic, isLogLoss, outputs = 1 } = datafit;
  const isDeviance =
    isQuadratic || isLogLoss || (datafit.initialScore && !datafit.createCouplingProduct);
  if (!isDeviance || features > maxFeatures) return Number.NaN;
  const maxIter = isLogLoss ? MAX_LOG_LOSS_PASSES : undefined;
  const { trainingLoss, status } = yield* solveSteps(problem, 0, { x0, tol: SOLVER_TOL, maxIter });
  if (isLogLoss && status !== "converged") return Number.NaN;
  const reference = yield* solveSteps(problem, alpha, { tol: SOLVER_TOL });
  const coefCount = features * Math.max(1, outputs - 1);
  const lossPerCoef = isLogLoss ? 1 / (2 * rows) : trainingLoss / (rows - features);
  const noise = trainingLoss + coefCount * lossPerCoef;
  // The χ² law needs a likelihood. For any other loss, the error is that of the loss itself.
  const termCount = isQuadratic || isLogLoss ? coefCount : rows;
  const error = lossPerCoef * Math.sqrt((2 * termCount * rows) / (rows - features));
  return (noise / reference.trainingLoss) * Math.exp(-STANDARD_ERROR_COUNT * (error / noise || 0));
}
