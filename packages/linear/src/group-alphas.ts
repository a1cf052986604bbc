// Tunes one alpha per group of columns, and estimates the loss of that search on outer folds.
import { searchGroupAlphas } from "@tunekit/criteria";
import { moments, TunekitError, take } from "@tunekit/linalg";
import { encodeLabels, type Fold, kFold, type Label } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { type Alpha, implicit, PathSolver, type Problem } from "@tunekit/solvers";
import { type Params, summarizeAlpha } from "./linear-state.js";
import type { Candidate, ModelSpec, Trainer } from "./trainer.js";

/**
 * Outer folds validate this many rows per alpha, which measures the search's optimism about as
 * precisely as cross-validation measures the loss.
 */
const OUTER_ROWS_PER_ALPHA = 8;
const MIN_OUTER_FOLD_COUNT = 2;
/** The folds within an outer training set, where the model's own cannot be used. */
const INNER_FOLD_COUNT = 4;
/**
 * The largest initial alpha: a fraction of alphaMax, or of a ridge's upper bound. That bound is
 * proportional to the number of columns, from `minColumns` on.
 */
const MAX_START = { sparse: 0.5, ridge: 0.003, minColumns: 100 };
/** The solver's tolerance when losses are compared. */
const SOLVER_TOL = 1e-4;

/** A problem with a vector alpha, and the number of columns that each entry applies to. */
interface GroupedProblem {
  problem: Problem;
  sizes: Int32Array;
}

/** Gives the problem of `shared` one alpha per distinct label, in sorted order. */
export function createGroupedProblem(
  { data, context }: Trainer,
  labels: Label[],
  shared: Candidate,
  { groupDualForm }: ModelSpec,
): GroupedProblem {
  const where = `${context.caller}: penaltyGroups`;
  if (shared.alphas) {
    const message = `${where} needs a penalty with one alpha, but this one has ${shared.alphas.length}.`;
    throw new TunekitError("invalid_option", message);
  }
  const { inputColumns, X } = data;
  const columnCount = inputColumns ? new Set(inputColumns).size : X.columns;
  if (labels.length !== columnCount)
    rule.throwInvalidOption(where, `a list of ${columnCount}, one label per column`, labels);
  const { codes: inputCodes, classes } = encodeLabels(where, labels);
  const codes = inputColumns ? take(inputCodes, inputColumns) : inputCodes;
  const sizes = new Int32Array(classes.length);
  for (const code of codes) sizes[code]++;
  const { alpha, params, problem } = shared;
  const direction =
    typeof alpha === "number" ? Float64Array.of(1) : alpha.map((a) => a / params.alpha || 0);
  return {
    problem: problem.withAlphaGroups({ groupCount: sizes.length, codes, direction }, groupDualForm),
    sizes,
  };
}

/**
 * The largest alpha that was tried within one standard error of `shared`, with its other
 * hyperparameters. The best alpha itself may be far along a plateau.
 */
function findStart({ history }: Trainer, { params, outcome }: Candidate): number {
  const { value } = outcome as { value: number };
  const maxValue = value + (history.find((step) => step.value === value)?.standardError ?? 0);
  const isComparable = (other: Params): boolean =>
    Object.keys(other).every((name) => name === "alpha" || other[name] === params[name]);
  return history.reduce(
    (largest, step) =>
      step.value <= maxValue && isComparable(step.params) ? Math.max(largest, step.alpha) : largest,
    params.alpha,
  );
}

/** Caps `alpha` for each group, so that no group starts where its coefficients are negligible. */
function capStart(shared: Problem, alpha: number, sizes: Int32Array): Float64Array {
  const { features, alphaMax, alphaRange } = shared;
  const { ridge, minColumns, sparse } = MAX_START;
  return Float64Array.from(sizes, (size) => {
    const fraction = Math.min(1, Math.max(minColumns, size) / features);
    const cap = alphaMax < Infinity ? sparse * alphaMax : ridge * fraction * alphaRange.upper[0];
    return Math.min(alpha, cap || alpha);
  });
}

/** The parts of `folds` within the training rows of `outer`, as indices into those rows. */
function restrictFolds(folds: readonly Fold[], outer: Fold): Fold[] {
  const indexByRow = new Map(Array.from(outer.train, (row, index) => [row, index]));
  const restrict = (rows: Int32Array): Int32Array =>
    rows.map((row) => indexByRow.get(row) ?? -1).filter((index) => index >= 0);
  const inner = folds
    .map(({ train, val }) => ({ train: restrict(train), val: restrict(val) }))
    .filter(({ train, val }) => train.length > 0 && val.length > 0);
  const rowCount = outer.train.length;
  // A single holdout, or a pair of folds, leaves nothing to validate.
  if (inner.length > 0 || rowCount < 2) return inner;
  return kFold({ k: Math.min(INNER_FOLD_COUNT, rowCount) }).split(rowCount);
}

/** The losses of one fold. `outer` is at alphas that were tuned without its validation rows. */
interface FoldLosses {
  inner: number;
  outer?: number;
  /** The loss at the shared alpha, if the losses are approximate. */
  shared?: number;
}

/**
 * Tunes the vector alpha of `problem`, starting from the single alpha of `shared`. Its value is the
 * cross-validated loss plus the optimism of the search, which is repeated without the rows of each
 * outer fold. If that value is no better than the single alpha's, every entry keeps that alpha.
 */
export async function tuneGroupAlphas(
  trainer: Trainer,
  { problem, sizes }: GroupedProblem,
  shared: Candidate,
): Promise<Candidate> {
  const { crossVal, criterion, settings } = trainer;
  const { threads, signal } = trainer.context;
  const start = capStart(shared.problem, findStart(trainer, shared), sizes);
  const options = {
    start,
    select: settings.select,
    threads,
    signal,
    targetValue: trainer.getMinLogLoss(),
  };
  const toParams = (alpha: Alpha): Params => ({ ...shared.params, alpha: summarizeAlpha(alpha) });
  const alphas = await searchGroupAlphas(problem, {
    ...options,
    criterion,
    onIteration: (step) => trainer.recordTrial(toParams(step.alpha), step),
  });

  const { folds } = crossVal;
  const { whole, folds: sides } = problem.split(folds);
  const sharedAlphas = shared.alphas ?? start.map(() => shared.params.alpha);
  const outerFraction = Math.min(1, (OUTER_ROWS_PER_ALPHA * start.length) / problem.rows);
  const outerCount = Math.max(MIN_OUTER_FOLD_COUNT, Math.ceil(outerFraction * folds.length));
  const losses: FoldLosses[] = [];
  for (const [k, { train, val }] of sides.entries()) {
    const validator = new PathSolver(train, true).createValidator(val);
    const validate = (alpha: Alpha) =>
      validator({ alpha, tol: SOLVER_TOL }, { hypergrad: implicit, signal });
    const { loss, isApproximate } = await validate(alphas);
    losses.push({
      inner: loss,
      shared: isApproximate ? (await validate(sharedAlphas)).loss : undefined,
    });
    // In time order, the last folds have the most training rows.
    if (k < folds.length - outerCount) continue;
    const innerFolds = restrictFolds(folds, folds[k]);
    const outerAlphas =
      innerFolds.length > 0
        ? await searchGroupAlphas(train, {
            ...options,
            criterion: trainer.createCrossVal(innerFolds),
          })
        : start;
    losses[k].outer = (await validate(outerAlphas)).loss;
  }

  const { status, value: criterionValue } = shared.outcome as Required<Candidate>["outcome"];
  const sharedValue =
    criterion === crossVal
      ? criterionValue
      : await crossVal.value(shared.problem, shared.alpha, { tol: SOLVER_TOL, signal });
  const weights = crossVal.computeFoldWeights(problem);
  const average = (count: number, getLoss: (fold: Required<FoldLosses>) => number): number =>
    moments(
      Float64Array.from(losses.slice(-count) as Required<FoldLosses>[], getLoss),
      weights.slice(-count),
    ).mean;
  // Approximate losses are rescaled to agree with the exact loss of the shared alpha.
  const exactFactor = problem.datafit.isQuadratic ? 2 : 1;
  const factor = losses[0].shared
    ? sharedValue / average(folds.length, (fold) => fold.shared)
    : exactFactor;
  const innerValue = factor * average(folds.length, (fold) => fold.inner);
  const optimism = factor * average(outerCount, (fold) => fold.outer - fold.inner);
  // Outer folds tune by cross-validation, so their gain over another criterion's alphas does not count.
  const value = innerValue + (criterion === crossVal ? optimism : Math.max(0, optimism));
  if (value < sharedValue) {
    const outcome = { value, innerValue, status: "converged" } as const;
    return { problem: whole, alpha: alphas, alphas, params: toParams(alphas), outcome };
  }
  return { ...shared, alphas: sharedAlphas, outcome: { value: sharedValue, innerValue, status } };
}
