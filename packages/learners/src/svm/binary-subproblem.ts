import type { Steps } from "@tunekit/parallel";
import { listGroupRows } from "../training/rows.js";
import type { KernelCache } from "./kernel-cache.js";
import type { SvmStatus } from "./modules.js";
import { getMaxIterations, type SvmOptions } from "./options.js";
import type { Margins } from "./platt-scaling.js";
import { SmoSolver } from "./smo-solver.js";

/** The rows of one pair of classes: those of the negative class, and then those of the positive. */
export interface BinarySubproblem {
  negativeCount: number;
  weights: Float64Array;
  /** The fold, numbered from 0, in which each row is held out for calibration. */
  folds: Int32Array;
}

/** The decision function is `intercept` + Σ coefficients[i]·k(query, point i). */
export interface BinarySolution {
  coefficients: Float64Array;
  intercept: number;
  status: SvmStatus;
  validationMargins: Margins;
}

/** Calibration fits two parameters, so loosely solved folds and this many margins per class suffice. */
const FOLD_TOLERANCE = 0.3;
const SUFFICIENT_MARGIN_COUNT = 500;

/** Σβ counts as 0 below this, and a coefficient as fully canceled within this fraction. */
const CONSTRAINT_TOLERANCE = 1e-9;

/**
 * The validation rows of each fold that leaves both classes in training. The list is empty unless both
 * classes are validated.
 */
function selectValidationFolds({ negativeCount, folds }: BinarySubproblem): number[][] {
  const positiveCount = folds.length - negativeCount;
  const usable = listGroupRows(folds).filter((rows) => {
    const negatives = rows.reduce((sum, i) => sum + +(i < negativeCount), 0);
    return rows.length > 0 && negatives < negativeCount && rows.length - negatives < positiveCount;
  });
  const hasNegative = usable.some((rows) => rows[0] < negativeCount);
  const hasPositive = usable.some((rows) => rows[rows.length - 1] >= negativeCount);
  return hasNegative && hasPositive ? usable : [];
}

/** Fixes the coefficients of `rows` at 0, and shrinks others to restore Σβ = 0. */
function excludeRows(solver: SmoSolver, rows: number[]): void {
  let excess = 0;
  for (const i of rows) {
    excess -= solver.beta[i];
    solver.lower[i] = solver.upper[i] = 0;
    solver.setCoefficient(i, 0);
  }
  for (let i = 0; i < solver.beta.length && Math.abs(excess) > CONSTRAINT_TOLERANCE; i++) {
    const value = solver.beta[i];
    if (value * excess <= 0) continue;
    const isCanceled = Math.abs(excess) > Math.abs(value) * (1 - CONSTRAINT_TOLERANCE);
    const shrunk = isCanceled ? 0 : value - excess;
    excess -= value - shrunk;
    solver.setCoefficient(i, shrunk);
  }
}

/**
 * Fits the two classes that `cache` has selected, and cross-validates their margins. Each fold is
 * warm-started from the full solution and shares its kernel rows.
 */
export function* solveBinarySubproblem(
  problem: BinarySubproblem,
  cache: KernelCache,
  options: SvmOptions,
): Steps<BinarySolution> {
  const { negativeCount, weights } = problem;
  const signs = new Float64Array(cache.size).fill(-1).fill(1, negativeCount);
  const solver = new SmoSolver(cache, signs, 0);
  const setBound = (i: number): void => {
    (i < negativeCount ? solver.lower : solver.upper)[i] = options.C * weights[i] * signs[i];
  };
  for (let i = 0; i < cache.size; i++) setBound(i);
  const maxIterations = getMaxIterations(options, cache.size);
  const status = yield* solver.solve(options.tol, maxIterations);
  const intercept = solver.computeIntercept();
  const coefficients = solver.beta.slice();
  const residuals = solver.residuals.slice();

  const margins: Margins = { values: [], signs: [], weights: [] };
  const countByClass = [0, 0];
  function recordMargins(rows: Iterable<number>): void {
    const foldIntercept = solver.computeIntercept();
    for (const i of rows) {
      margins.values.push(signs[i] - solver.residuals[i] + foldIntercept);
      margins.signs.push(signs[i]);
      margins.weights.push(weights[i]);
      countByClass[+(i >= negativeCount)]++;
    }
  }
  const folds = selectValidationFolds(problem);
  // A class that lies in one fold cannot be validated, so the training margins are used.
  if (folds.length === 0) recordMargins(signs.keys());
  for (const rows of folds) {
    if (Math.min(...countByClass) >= SUFFICIENT_MARGIN_COUNT) break;
    solver.beta.set(coefficients);
    solver.residuals.set(residuals);
    excludeRows(solver, rows);
    yield* solver.solve(Math.max(options.tol, FOLD_TOLERANCE), maxIterations);
    recordMargins(rows);
    rows.forEach(setBound);
  }
  return { coefficients, intercept, status, validationMargins: margins };
}
