import { NEWTON_STEP_NS } from "../cost-model.js";
import type { IterationLimits } from "./conjugate-gradients.js";
import { type NewtonContext, takeNewtonStep } from "./newton-step.js";
import type { QuadraticSubproblem } from "./quadratic-subproblem.js";

/** A Newton step that costs fewer nanoseconds than this is always taken. */
const NEGLIGIBLE_COST_NS = 10_000;
/** The typical number of conjugate gradient iterations per Newton step. */
const TYPICAL_CG_PASSES = 15;
/** The support is stable once a sweep changes at most one of this many variables. */
const STABLE_SUPPORT_RATIO = 50;
/** Sweeps after a Newton step before their rate of convergence is trusted. */
const MIN_SWEEPS = 3;
/** Bounds on a Newton step's relative residual. More accuracy is lost when the support changes. */
const NEWTON_TOL = { min: 1e-3, max: 0.1 };

/** The estimated nanoseconds of a Newton step. */
function estimateNewtonCost({ hessian, nonZeroCount: n }: QuadraticSubproblem): number {
  if (!hessian.matrix) return TYPICAL_CG_PASSES * hessian.sweepCost;
  const { linear, quadratic, cubic } = NEWTON_STEP_NS;
  return n * (linear + n * (quadratic + n * cubic));
}

/**
 * Minimizes a subproblem until a sweep's step is `tol` times the first, and returns the number of
 * passes. Coordinate descent identifies the support. A Newton step on it follows whenever that is
 * estimated to cost less than the remaining sweeps.
 */
export function minimizeSubproblem(
  subproblem: QuadraticSubproblem,
  context: NewtonContext,
  { tol, maxPasses }: IterationLimits,
): number {
  const { penalty, blocks, hessian } = subproblem;
  if (penalty.isSmoothOn(blocks))
    return takeNewtonStep(subproblem, context, { tol, maxPasses }, penalty.isPiecewiseQuadratic);

  let passes = 0;
  let targetDecrease = 0;
  let previousDecrease = Infinity;
  let sweepCount = 0;
  while (passes < maxPasses) {
    const decrease = subproblem.runSweep();
    if (passes++ === 0) targetDecrease = tol * tol * decrease;
    const cost = estimateNewtonCost(subproblem);
    const isCheap = cost < NEGLIGIBLE_COST_NS;
    if (!(decrease > targetDecrease) && (previousDecrease === 0 || !isCheap || !(decrease > 0)))
      break;

    // Extrapolates the linear convergence rate of the last two sweeps.
    const sweepsLeft =
      decrease < previousDecrease
        ? Math.log(targetDecrease / decrease) / Math.log(decrease / previousDecrease)
        : Infinity;
    const sweepsCost = ++sweepCount * hessian.sweepCost;
    const isSupportStable =
      subproblem.supportChangeCount <= subproblem.nonZeroCount / STABLE_SUPPORT_RATIO ||
      sweepsCost > cost / 2;
    const isNewtonCheaper =
      sweepCount >= MIN_SWEEPS && isSupportStable && sweepsLeft * hessian.sweepCost > cost;
    previousDecrease = decrease;
    if (!(isCheap || isNewtonCheaper) || passes >= maxPasses) continue;
    const remaining = Math.sqrt(targetDecrease / decrease);
    const newtonTol = Math.min(NEWTON_TOL.max, Math.max(NEWTON_TOL.min, remaining));
    const limits = { tol: newtonTol, maxPasses: maxPasses - passes };
    passes += takeNewtonStep(subproblem, context, limits);
    previousDecrease = sweepCount = 0;
  }
  return passes;
}
