// Implicit differentiation. With H the objective's Hessian on the active set, g the criterion's
// gradient and r the derivative of the penalty's gradient in alpha, the hypergradient is −gᵀH⁻¹r.

import { computeDotProduct, take } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { cacheState, getFitState } from "../fit.js";
import { MatrixFreeHessian } from "../loss/matrix-free-hessian.js";
import type { Hessian } from "../loss/mean-loss.js";
import { type ActiveSet, createActiveSet } from "../prox-newton/active-set.js";
import { SINGULAR_DAMPING } from "../prox-newton/cholesky-solver.js";
import { solveByConjugateGradients } from "../prox-newton/conjugate-gradients.js";
import {
  DEFAULT_LIMITS,
  isLooseAndSmooth,
  type SolveStatus,
} from "../prox-newton/prox-newton-solver.js";
import { createHypergradMethod, type HypergradMethod, type HypergradRequest } from "./method.js";

type SolveSystem = (
  request: HypergradRequest,
  hessian: Hessian,
  activeSet: ActiveSet,
  rhs: Float64Array,
) => { x: Float64Array; converged: boolean };

/** The limit on conjugate gradient passes. Rounding can double those of exact arithmetic. */
const CG_PASSES = { base: 200, perVariable: 2, max: 2200 };
/** The system's relative residual: from what rounding allows to what a search can interpolate. */
const SYSTEM_TOL = { min: 1e-10, perGap: 100, max: 0.03 };
/** The last Gauss–Seidel step underestimates the remaining error by up to this factor. */
const STEP_SAFETY_FACTOR = 30;

/** The tolerance of the linear system, for a fit whose relative duality gap is `tol`. */
const getSystemTolerance = (tol: number): number =>
  Math.min(SYSTEM_TOL.max, Math.max(SYSTEM_TOL.min, SYSTEM_TOL.perGap * tol));

/**
 * A power of two near max |rhsᵢ| / √Hᵢᵢ. Dividing by it is exact, and keeps rhsᵀH⁻¹rhs, which the
 * iterative solvers monitor, from overflowing or underflowing at any scale of X and y.
 */
function computeRhsScale(hessian: Hessian, activeSet: ActiveSet, rhs: Float64Array): number {
  const { positions, penaltyDiagonal } = activeSet;
  const { diagonal } = hessian.preconditioner ?? hessian;
  let largest = 0;
  for (let i = 0; i < rhs.length; i++) {
    const curvature = diagonal[positions[i]] + penaltyDiagonal[i];
    if (curvature > 0) largest = Math.max(largest, Math.abs(rhs[i]) / Math.sqrt(curvature));
  }
  return 2 ** Math.floor(Math.log2(largest)) || 1;
}

function* differentiateImplicitly(
  solveSystem: SolveSystem,
  request: HypergradRequest,
  out: Float64Array,
): Steps<SolveStatus> {
  const { slice, penalty, fit, tol } = request;
  const state = getFitState(slice, penalty, fit);
  const { blocks } = state;
  if (!blocks?.ids.length) return "converged";
  const { variables } = blocks;
  const isLoose = isLooseAndSmooth(penalty, blocks, tol);
  const hessian = yield* state.pointLoss.computeHessian({
    variables,
    scales: slice.stats.scales,
    previous: state.hessian,
    maxCurvatureChange: getSystemTolerance(tol),
    passes: state.maxMatrixFreePasses,
    isLooseAndSmooth: isLoose,
    allowsPreconditioner: isLoose,
  });
  if (state.hessian && !hessian.preconditioner) cacheState(fit.coef, slice, { ...state, hessian });
  const activeSet = createActiveSet(penalty, blocks, take(state.theta, variables));
  const { positions, ids, blockNorms, directions } = activeSet;
  if (positions.length === 0) return "converged";
  const criterionGradient = take(request.projectGradient(hessian), positions);

  const { workspace } = slice.data.design;
  let converged = true;
  const solveScaled = (rhs: Float64Array): Float64Array => {
    const scale = computeRhsScale(hessian, activeSet, rhs);
    const scaledRhs = rhs.map((value) => value / scale);
    const solution = workspace.withScratch(() =>
      solveSystem(request, hessian, activeSet, scaledRhs),
    );
    converged &&= solution.converged;
    return solution.x.map((value) => value * scale);
  };
  if (out.length > 2) {
    // The adjoint H⁻¹g takes one solve for any number of alphas.
    const adjoint = solveScaled(criterionGradient);
    for (let i = 0; i < ids.length; i++)
      penalty.addAlphaDerivative(ids[i], blockNorms[i], -adjoint[i] * directions[i], out);
  } else {
    // Solve for H⁻¹r, since duplicate columns make H singular, with r in its range but not g.
    const columns = Array.from(out, () => new Float64Array(ids.length));
    const row = new Float64Array(out.length);
    for (let i = 0; i < ids.length; i++) {
      row[0] = row[out.length - 1] = 0;
      penalty.addAlphaDerivative(ids[i], blockNorms[i], directions[i], row);
      for (let a = 0; a < out.length; a++) columns[a][i] = row[a];
    }
    out.set(columns.map((column) => 0 - computeDotProduct(criterionGradient, solveScaled(column))));
  }
  return converged ? "converged" : "max_iterations";
}

/** Cholesky for an explicit Hessian, and conjugate gradients for a matrix-free one. */
const solveFullSystem: SolveSystem = ({ slice, tol }, hessian, activeSet, rhs) => {
  const { cholesky } = slice.data;
  if (!(hessian instanceof MatrixFreeHessian))
    return { x: cholesky.factorize(hessian, activeSet).solve(rhs), converged: true };
  const maxPasses = Math.min(CG_PASSES.max, CG_PASSES.base + CG_PASSES.perVariable * rhs.length);
  const preconditioner =
    hessian.preconditioner &&
    cholesky.factorize(hessian.preconditioner, activeSet, SINGULAR_DAMPING);
  const options = { tol: getSystemTolerance(tol), maxPasses, preconditioner };
  return solveByConjugateGradients(hessian, activeSet, rhs, options);
};

/** Gauss–Seidel iteration, whose fixed point is that of differentiated coordinate descent. */
const solveByCoordinates: SolveSystem = ({ tol }, hessian, activeSet, rhs) => {
  const { positions, penaltyDiagonal, directions } = activeSet;
  const cursor = hessian.createCursor();
  const x = new Float64Array(rhs.length);
  const groups = activeSet.groups.map((group) => ({ ...group, projection: 0 }));
  const groupByVariable = new Array<(typeof groups)[number] | undefined>(x.length);
  for (const group of groups) groupByVariable.fill(group, group.start, group.end);
  let targetDecrease = 0;
  for (let passes = 1; ; passes++) {
    let decrease = 0;
    for (let i = 0; i < x.length; i++) {
      const group = groupByVariable[i];
      const coupling = group ? group.weight * directions[i] : 0;
      const k = positions[i];
      const diagonal = hessian.diagonal[k] + penaltyDiagonal[i] + coupling * directions[i];
      if (!(diagonal > 0)) continue;
      const groupProduct = coupling * (group?.projection ?? 0);
      const product = cursor.getProduct(k) + penaltyDiagonal[i] * x[i] + groupProduct;
      const step = (rhs[i] - product) / diagonal;
      x[i] += step;
      cursor.move(k, step);
      if (group) group.projection += directions[i] * step;
      decrease += diagonal * step * step;
    }
    if (passes === 1)
      targetDecrease = (getSystemTolerance(tol) / STEP_SAFETY_FACTOR) ** 2 * decrease;
    if (decrease <= targetDecrease || passes === DEFAULT_LIMITS.maxIter)
      return { x, converged: decrease <= targetDecrease };
  }
};

/** Differentiates the KKT conditions, reusing the solver's Cholesky factorization if any. */
export const implicit: HypergradMethod = createHypergradMethod("implicit", (request, out) =>
  differentiateImplicitly(solveFullSystem, request, out),
);

/** Solves the same system by coordinate descent on the active set (Bertrand et al., 2020). */
export const implicitForward: HypergradMethod = createHypergradMethod(
  "implicitForward",
  (request, out) => differentiateImplicitly(solveByCoordinates, request, out),
);
