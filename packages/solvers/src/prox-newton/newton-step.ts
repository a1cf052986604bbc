import { addScaled, computeDotProduct, take } from "@tunekit/linalg";
import { MatrixFreeHessian } from "../loss/matrix-free-hessian.js";
import type { Hessian } from "../loss/mean-loss.js";
import { type ActiveSet, createActiveSet } from "./active-set.js";
import { findNonsmoothVariables, takeActiveSetStep } from "./active-set-step.js";
import { type CholeskySolver, type Factorization, SINGULAR_DAMPING } from "./cholesky-solver.js";
import { type IterationLimits, solveByConjugateGradients } from "./conjugate-gradients.js";
import type { QuadraticSubproblem } from "./quadratic-subproblem.js";

/** A step that still fails at 2⁻¹² of its length is abandoned, and coordinate descent resumes. */
const MAX_HALVINGS = 12;
/** An increase below this fraction of the penalty is rounding error. */
const RELATIVE_ROUNDING = 1e-14;
/** A step longer than this fraction of theta would mostly be projected back to zero. */
const RELATIVE_TRUST_RADIUS = 0.5;

/** The state that the Newton steps of one solve share. */
export interface NewtonContext {
  readonly cholesky: CholeskySolver;
  /** Set once a Hessian was singular, since later ones probably are too. */
  isDamped: boolean;
}

/**
 * Projected backtracking toward `target`: variables and groups that would change sign are set to
 * zero, and the step is halved until the subproblem's objective does not increase. Returns the
 * accepted step size, or 0.
 */
function searchProjectedLine(
  subproblem: QuadraticSubproblem,
  activeSet: ActiveSet,
  origin: Float64Array,
  target: Float64Array,
  gradient: Float64Array,
  isNonsmooth: Uint8Array,
): number {
  const { positions, directions } = activeSet;
  const { penalty, blocks, theta } = subproblem;
  const initialPenalty = penalty.computeTotal(blocks, theta);
  const trial = new Float64Array(origin.length);
  for (let halvings = 0, stepSize = 1; halvings <= MAX_HALVINGS; halvings++, stepSize /= 2) {
    for (let i = 0; i < trial.length; i++) {
      trial[i] = stepSize === 1 ? target[i] : origin[i] + stepSize * (target[i] - origin[i]);
      if (isNonsmooth[i] && trial[i] * directions[i] < 0) trial[i] = 0;
    }
    for (const { start, end } of activeSet.groups) {
      const isReversed = computeDotProduct(trial, directions, start, end) < 0;
      if (isReversed && penalty.isNonsmoothAtZero(activeSet.ids[start])) trial.fill(0, start, end);
    }
    for (let i = 0; i < trial.length; i++) subproblem.setVariable(positions[i], trial[i]);
    let change = penalty.computeTotal(blocks, theta) - initialPenalty;
    for (let i = 0; i < trial.length; i++) {
      change += ((trial[i] - origin[i]) * (gradient[i] + subproblem.getGradient(positions[i]))) / 2;
    }
    if (change <= RELATIVE_ROUNDING * initialPenalty) return stepSize;
  }
  for (let i = 0; i < origin.length; i++) subproblem.setVariable(positions[i], origin[i]);
  return 0;
}

function factorizeHessian(context: NewtonContext, hessian: Hessian, set: ActiveSet): Factorization {
  const exact = context.isDamped ? undefined : context.cholesky.factorize(hessian, set);
  if (exact && !exact.isSingular) return exact;
  context.isDamped = true;
  return context.cholesky.factorize(hessian, set, SINGULAR_DAMPING);
}

/** On the active set: the quadratic approximation's gradient, and minus the objective's. */
function computeNewtonRhs(subproblem: QuadraticSubproblem, activeSet: ActiveSet): Float64Array[] {
  const { positions, ids, blockNorms, directions } = activeSet;
  const gradient = new Float64Array(positions.length);
  const rhs = new Float64Array(positions.length);
  for (let i = 0; i < positions.length; i++) {
    gradient[i] = subproblem.getGradient(positions[i]);
    const derivative = subproblem.penalty.computeDerivative(ids[i], blockNorms[i]);
    rhs[i] = -gradient[i] - derivative * directions[i];
  }
  return [gradient, rhs];
}

/** The trust radius, in the metric of the Hessian's diagonal. */
function computeTrustRadius({ hessian, theta }: QuadraticSubproblem, activeSet: ActiveSet): number {
  let squaredNorm = 0;
  for (let i = 0; i < activeSet.positions.length; i++) {
    const k = activeSet.positions[i];
    squaredNorm += (hessian.diagonal[k] + activeSet.penaltyDiagonal[i]) * theta[k] * theta[k];
  }
  return RELATIVE_TRUST_RADIUS * Math.sqrt(squaredNorm);
}

/**
 * Minimizes the quadratic that majorizes each group's norm (iteratively reweighted least squares).
 * A norm has no radial curvature, so on collinear columns Newton's step is far too long.
 */
function takeMajorizedStep(subproblem: QuadraticSubproblem, context: NewtonContext): void {
  const { penalty, blocks, theta } = subproblem;
  const activeSet = createActiveSet(penalty, blocks, theta);
  const origin = take(theta, activeSet.positions);
  const [gradient, rhs] = computeNewtonRhs(subproblem, activeSet);
  const factorization = factorizeHessian(context, subproblem.hessian, { ...activeSet, groups: [] });
  const target = addScaled(factorization.solve(rhs), 1, origin);
  const isNonsmooth = findNonsmoothVariables(penalty, activeSet);
  searchProjectedLine(subproblem, activeSet, origin, target, gradient, isNonsmooth);
}

/**
 * Takes a Newton step on the current active set, and returns the number of passes. If the objective
 * `isQuadratic`, a matrix-free step needs no line search, and updates only `subproblem.theta`.
 */
export function takeNewtonStep(
  subproblem: QuadraticSubproblem,
  context: NewtonContext,
  limits: IterationLimits,
  isQuadratic = false,
): number {
  const { penalty, hessian, theta } = subproblem;
  const activeSet = createActiveSet(penalty, subproblem.blocks, theta);
  const { positions } = activeSet;
  if (positions.length === 0) return 0;
  const origin = take(theta, positions);
  const [gradient, rhs] = computeNewtonRhs(subproblem, activeSet);
  const isNonsmooth = findNonsmoothVariables(penalty, activeSet);
  if (!(hessian instanceof MatrixFreeHessian)) {
    const factorization = factorizeHessian(context, hessian, activeSet);
    const target = takeActiveSetStep(factorization, activeSet, penalty, isNonsmooth, origin, rhs);
    const stepSize = searchProjectedLine(
      subproblem,
      activeSet,
      origin,
      target,
      gradient,
      isNonsmooth,
    );
    if (stepSize < 1 && activeSet.groups.length > 0) takeMajorizedStep(subproblem, context);
    return 1;
  }
  const radius = isNonsmooth.includes(1) ? computeTrustRadius(subproblem, activeSet) : Infinity;
  const { x, passes } = solveByConjugateGradients(hessian, activeSet, rhs, { ...limits, radius });
  addScaled(x, 1, origin);
  if (isQuadratic) for (let i = 0; i < x.length; i++) theta[positions[i]] = x[i];
  else searchProjectedLine(subproblem, activeSet, origin, x, gradient, isNonsmooth);
  return Math.max(1, passes);
}
