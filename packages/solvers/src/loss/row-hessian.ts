// Chooses an explicit, quasi-Newton or matrix-free Hessian by estimated cost.

import type { DatafitRows } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { FACTORING_NS } from "../cost-model.js";
import { CoupledRowsHessian } from "./coupled-rows-hessian.js";
import { areEqualLists, updateHessian } from "./explicit-hessian.js";
import { formHessian } from "./form-hessian.js";
import { MatrixFreeHessian } from "./matrix-free-hessian.js";
import type { Hessian, HessianRequest } from "./mean-loss.js";
import {
  computeCurvatureChange,
  computeRowCurvature,
  computeTrace,
  type RowCurvature,
} from "./row-curvature.js";
import type { RowSubset } from "./row-subset.js";

/** The largest explicit Hessian: 72 MB. */
const MAX_EXPLICIT_VARIABLES = 3000;
/** With several outputs, an explicit Hessian may have as many entries as the scores, or this many: 16 MB. */
const MIN_EXPLICIT_CELLS = 2e6;
/** A Hessian this cheap is always formed, so that small problems get exact Newton steps. */
const NEGLIGIBLE_COST_NS = 1e5;
/**
 * The matrix-free sweeps that an explicit Hessian saves: typically; in a loose solve of a smooth,
 * non-quadratic problem; and in such solves if BFGS updates of one Hessian serve a whole search.
 */
const SWEEPS_SAVED = { typical: 15, loose: 4, preconditioned: 45 };
/** BFGS updates serve a search if a factorization costs fewer sweeps than this. */
const MAX_FACTORING_SWEEPS = 1.5;
/** Conditioning adds up to this multiple of the sweeps, at 1 to 2 variables per score. */
const ILL_CONDITIONING_FACTOR = 6;
/** The sweeps that a quasi-Newton Hessian costs initially, and again for each slow iteration. */
const SWEEPS_PER_SLOW_ITERATION = 4;

const curvatureCache = new WeakMap<Hessian, RowCurvature>();

/** Whether forming the Hessian is cheaper than sweeps over X, and a BFGS update than forming. */
function compareCosts(
  loss: RowSubset,
  request: HessianRequest,
): [forms: boolean, updates: boolean] {
  const { design, isQuadratic } = loss;
  const { variables, passes = 0, quasiNewton } = request;
  const n = variables.length;
  // Otherwise memory would grow with the square of the number of classes.
  const exceedsScores =
    loss.outputs > 1 && n * n > Math.max(MIN_EXPLICIT_CELLS, loss.outputs * loss.rows.length);
  if (n > MAX_EXPLICIT_VARIABLES || exceedsScores) return [false, false];
  const { pass, sweep } = loss.estimatePassCosts(variables);
  // A quadratic loss reuses the entries of the previous working set.
  const forming = design.estimateGramCost(n, pass) * (isQuadratic ? design.gramUpdateFraction : 1);
  const factoring = n * n * (FACTORING_NS.quadratic + FACTORING_NS.cubic * n);
  const perScore = n / (loss.outputs * loss.rows.length);
  const conditioning = 1 + ILL_CONDITIONING_FACTOR * Math.min(perScore, 2 / perScore, 1);
  const isLoose = request.isLooseAndSmooth && !isQuadratic;
  const sweeps =
    isLoose && factoring < MAX_FACTORING_SWEEPS * sweep
      ? SWEEPS_SAVED.preconditioned
      : SWEEPS_SAVED[isLoose ? "loose" : "typical"] * conditioning;
  const slowCount = quasiNewton?.slowIterationCount ?? 0;
  const updating = (1 + slowCount) * (SWEEPS_PER_SLOW_ITERATION * sweep + factoring);
  return [
    forming + factoring < NEGLIGIBLE_COST_NS + Math.max(passes, sweeps) * sweep,
    forming > NEGLIGIBLE_COST_NS + updating,
  ];
}

/** The Hessian of a loss at evaluated rows, in the representation of least estimated cost. */
export function* computeRowHessian(
  loss: RowSubset,
  rows: DatafitRows,
  request: HessianRequest,
): Steps<Hessian> {
  const { variables, maxCurvatureChange = 0, quasiNewton, previous } = request;
  const old = previous && curvatureCache.get(previous);
  const current = old && loss.isQuadratic ? old : computeRowCurvature(loss, rows, request.damping);
  const isCurrent =
    old &&
    !previous.isQuasiNewton &&
    (old === current || computeCurvatureChange(old, current) <= maxCurvatureChange);
  const hasSameVariables = old && areEqualLists(previous.variables, variables);
  const [shouldForm, shouldUpdate] = compareCosts(loss, request);
  if (isCurrent && hasSameVariables && (previous.matrix || !shouldForm)) return previous;

  const curvature = isCurrent ? old : current;
  let updated: Hessian | undefined;
  const allowsUpdate = quasiNewton || request.allowsPreconditioner;
  if (allowsUpdate && shouldUpdate && hasSameVariables && previous.matrix) {
    const traceRatio = computeTrace(current) / computeTrace(old);
    updated = updateHessian(loss.design.workspace, previous, traceRatio, quasiNewton?.secant);
  }
  let hessian = quasiNewton && updated;
  if (!hessian) {
    const coupled = curvature.multiplyCoupling && new CoupledRowsHessian(loss, curvature, request);
    const matrixFree = coupled ?? new MatrixFreeHessian(loss, curvature, request);
    matrixFree.preconditioner = updated;
    const reusable = isCurrent ? previous : undefined;
    hessian =
      shouldForm && !updated
        ? yield* coupled?.form() ?? formHessian(matrixFree, reusable)
        : matrixFree;
  }
  curvatureCache.set(hessian, curvature);
  return hessian;
}
