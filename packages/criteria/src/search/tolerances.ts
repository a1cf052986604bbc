// Default solver tolerances, as relative duality gaps.
import type { Problem } from "@tunekit/solvers";

/** The defaults of `search`: its smallest relative gain, and its evaluation limit. */
export const SEARCH_DEFAULTS = { tol: 5e-4, maxIter: 150 };

/** The default smallest gain is this multiple of the solver's tolerance, whose error it includes, up to `max`. */
const GAIN_TOL = { perInnerTol: 2, max: 2e-3 };

/** The default `tol` of `search`, whose solves have the tolerance `innerTol`. */
export function getGainTolerance(innerTol: number): number {
  return Math.max(SEARCH_DEFAULTS.tol, Math.min(GAIN_TOL.max, GAIN_TOL.perInnerTol * innerTol));
}

/** Up to this many stored values, a solve costs little more at any accuracy. */
const EXACT_VALUE_COUNT = 5e3;
/** From this many, the solver's iterations dominate the time of a fit. */
const LOOSE_VALUE_COUNT = 5e4;

/** The tolerance per row of an L1 search, and its range. The solver's error averages out over rows. */
const L1_TOL = { perRow: 2e-6, min: 1e-3, max: 1e-2 };
/** The largest density of a wide X whose columns count as rare. */
const RARE_COLUMN_DENSITY = 0.05;
/** The gap follows the worst column, and a rare column changes few predictions. */
const RARE_COLUMN_FACTOR = 8;

/** Interpolates geometrically, by the size of X, from `tight` on small problems to `loose` on large. */
export function interpolateTolerance(problem: Problem, tight: number, loose: number): number {
  const valueCount = problem.storedValues * (problem.datafit.outputs ?? 1);
  const fraction =
    Math.log(valueCount / EXACT_VALUE_COUNT) / Math.log(LOOSE_VALUE_COUNT / EXACT_VALUE_COUNT);
  return tight * (loose / tight) ** Math.max(0, Math.min(1, fraction));
}

/** @internal The tolerance of a final fit. At its loosest, predictions have about seven digits. */
export function getRefitTolerance(problem: Problem): number {
  return interpolateTolerance(problem, 1e-12, 1e-7);
}

/**
 * The tolerance of the solves in `search`. Without an L2 term, the duality gap is of first order in
 * the error and overstates the objective's excess about a hundredfold, so it may be looser.
 */
export function getSearchTolerance(problem: Problem): number {
  const { penalty, rows, features, storedValues } = problem;
  if (!penalty.conjugate || penalty.hasL2 !== false)
    return interpolateTolerance(problem, 1e-10, 3e-4);
  const hasRareColumns = features >= rows && storedValues < RARE_COLUMN_DENSITY * rows * features;
  const loose =
    Math.min(L1_TOL.max, L1_TOL.perRow * rows) * (hasRareColumns ? RARE_COLUMN_FACTOR : 1);
  return interpolateTolerance(problem, 1e-7, Math.max(L1_TOL.min, loose));
}
