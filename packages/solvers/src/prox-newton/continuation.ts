import type { Steps } from "@tunekit/parallel";
import type { Slice } from "../slice.js";
import type { BlockPenalty } from "./block-penalty.js";
import { computeMaxKktScore } from "./kkt-loops.js";
import {
  ProxNewtonSolver,
  type SolverLimits,
  type SolverOutput,
  type SolverState,
} from "./prox-newton-solver.js";

/** Alpha is divided by this between stages, which lets few features enter at each. */
const STAGE_RATIO = 3;
/** Stages stop this far below the starting alpha, where the support no longer changes. */
const MAX_TOTAL_RATIO = 1e6;
/** With fewer variables per score, the support stays small, and a direct solve is faster. */
const MIN_VARIABLES_PER_SCORE = 0.5;
/** A stage only has to find the approximate support. */
const STAGE_TOL = 1e-2;

/**
 * Solves by continuation (Friedman et al., 2010): on wide data, a small alpha is warm-started by
 * loose solves at larger ones. A direct solve would activate many more features than rows.
 */
export function* solveByContinuation(
  slice: Slice,
  penalty: BlockPenalty,
  start: SolverState,
  { tol, maxIter }: SolverLimits,
): Steps<SolverOutput> {
  const { layout, design, outputs } = slice.data;
  const { thresholdFactors, thresholdScale, nonNegative } = penalty;
  const isWide = design.features * outputs > MIN_VARIABLES_PER_SCORE * slice.scoreCount;
  const { theta, gradient } = start;
  const maxScore =
    isWide && thresholdScale > 0
      ? computeMaxKktScore(layout, theta, gradient, thresholdFactors, nonNegative) / thresholdScale
      : 0;
  const minMultiplier = Math.max(STAGE_RATIO, maxScore / MAX_TOTAL_RATIO);
  let state = start;
  let passes = 0;
  for (let multiplier = maxScore / STAGE_RATIO; ; multiplier /= STAGE_RATIO) {
    const isLast = !(multiplier > minMultiplier && passes < maxIter);
    const stage = isLast ? penalty : slice.createPenalty(penalty.alpha.map((a) => a * multiplier));
    const limits = { tol: isLast ? tol : STAGE_TOL, maxIter: maxIter - passes };
    const result = yield* new ProxNewtonSolver(slice, stage, state, limits).run();
    passes += result.iterations;
    if (isLast) return { ...result, iterations: passes };
    state = result.state;
  }
}
