import { addScaled, computeDotProduct, TunekitError, take } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { YIELD_INTERVAL_NS } from "../cost-model.js";
import type { Hessian } from "../loss/mean-loss.js";
import type { BlockList } from "./block-layout.js";
import type { BlockPenalty } from "./block-penalty.js";
import { findUnscreenedVariables } from "./kkt-loops.js";
import { searchLine } from "./line-search.js";
import { minimizeSubproblem } from "./minimize-subproblem.js";
import type { NewtonContext } from "./newton-step.js";
import { OptimalityCheck, type SolverPoint } from "./optimality-check.js";
import { centerGradient, QuadraticSubproblem } from "./quadratic-subproblem.js";
import { QuasiNewtonState } from "./quasi-newton-state.js";
import type { ScaledLoss } from "./scaled-loss.js";
import { computeWorkingSetGrowth, selectCandidates, selectWorkingSet } from "./working-set.js";

/** Why a solve stopped. "stalled" means that rounding error ended progress too early. */
export type SolveStatus = "converged" | "max_iterations" | "stalled";

/** The convergence report of a solve. */
export interface Convergence {
  status: SolveStatus;
  /** An upper bound on the objective minus its minimum. */
  dualGap: number;
  /** The gap that counts as converged: `tol` times the objective, or its rounding error. */
  tolerance: number;
  /** Passes over the working set. */
  iterations: number;
}

/** The immutable state that a warm start or a hypergradient reuses. */
export interface SolverState extends SolverPoint {
  /** The last working set, which contains every non-zero block, and its Hessian. */
  readonly blocks?: BlockList;
  readonly hessian?: Hessian;
  /** Whether a screened variable's `gradient` is only minus an upper bound on its magnitude. */
  readonly isScreened?: boolean;
  /** The most passes that one subproblem has taken with a matrix-free Hessian. */
  readonly maxMatrixFreePasses?: number;
}

/** The final state of a solve. */
export interface SolverOutput extends Convergence {
  state: SolverState;
  objective: number;
}

/** A solve stops at a relative duality gap of `tol`, or after `maxIter` passes. */
export interface SolverLimits {
  tol: number;
  maxIter: number;
}

/** Enough for any solve that is not given limits to end by convergence or by rounding error. */
export const DEFAULT_LIMITS: SolverLimits = { tol: 1e-12, maxIter: 100_000 };

/** The rounding error of the duality gap, as a fraction of the loss at zero. */
const GAP_RESOLUTION = 1e-14;
/** The relative error of a quadratic form: a few roundings per term. */
const CANCELLATION_EPSILON = 4 * Number.EPSILON;
/** A gap above this fraction of the loss at zero is never attributed to rounding error. */
const MAX_CANCELLATION_ERROR = 0.01;

/** A Hessian is reused while the row curvatures change by less than a fraction, which decays. */
const CURVATURE_CHANGE = { max: 0.15, divisorPerReuse: 3 };
/** A shorter line search step shows that the Hessian is misleading, and turns on damping. */
const MIN_TRUSTED_STEP_SIZE = 0.1;
/** Each longer step multiplies the damping by this, which restores Newton steps. */
const DAMPING_DECAY = 0.5;
/** A solve stalls after this many consecutive iterations without progress. */
const MAX_STALLED_ITERATIONS = 6;
/** After this many, the exact Hessian replaces a quasi-Newton one, well before a stall. */
const MAX_STALLED_UPDATES = 2;
/** Near convergence, a subproblem aims only for this fraction of the tolerance. */
const TARGET_GAP_FRACTION = 0.3;
/** Progress is a relative decrease of the objective above rounding error, or this gap ratio. */
const MIN_PROGRESS = { objectiveDecrease: 1e-13, gapRatio: 0.9 };
/** Candidates are outdated, and are selected again, once the gap has shrunk by this factor. */
const RESCAN_GAP_FACTOR = 1000;
/** At this tolerance or above, as in a search, an approximate Hessian is accurate enough. */
const LOOSE_TOL = 1e-5;
/**
 * The forcing terms of inexact Newton: a subproblem is solved no more accurately than it
 * approximates the problem. `inexact` is for omitted violators, or a matrix-free Hessian.
 */
const SUBPROBLEM_TOL = { quadratic: 1e-5, explicit: 0.02, inexact: 0.1, max: 0.2 };
/** The passes of one subproblem: as many as fit between yields, within these bounds. */
const SUBPROBLEM_PASSES = { min: 30, max: 100 };

/** Whether `tol` is loose and the penalty smooth on `blocks`, as in a ridge's search for alpha. */
export function isLooseAndSmooth(penalty: BlockPenalty, blocks: BlockList, tol: number): boolean {
  return tol >= LOOSE_TOL && penalty.isSmoothOn(blocks);
}

/**
 * Proximal Newton with working sets (Lee et al., 2014; Bertrand et al., 2022). Each iteration
 * selects the non-zero blocks and the worst KKT violators, minimizes the penalized quadratic
 * approximation on them, and runs a line search. On wide data, iterations consider only a list of
 * candidates; the full gradient is computed just to select those and to confirm convergence.
 */
export class ProxNewtonSolver {
  readonly #loss: ScaledLoss;
  readonly #penalty: BlockPenalty;
  readonly #limits: SolverLimits;
  readonly #context: NewtonContext;
  readonly #quasiNewton = new QuasiNewtonState();
  readonly #state: { -readonly [Key in keyof SolverState]: SolverState[Key] };
  #maxCurvatureChange = CURVATURE_CHANGE.max;
  #damping = 0;
  #passes = 0;
  /** The total passes of the latest consecutive subproblems that reached their pass limit. */
  #truncatedPasses = 0;
  #stalledIterations = 0;
  #best = { gap: Infinity, objective: Infinity };

  constructor(loss: ScaledLoss, penalty: BlockPenalty, start: SolverState, limits: SolverLimits) {
    this.#loss = loss;
    this.#penalty = penalty;
    this.#limits = limits;
    this.#context = { cholesky: loss.data.cholesky, isDamped: false };
    this.#state = { ...start, theta: start.theta.slice(), gradient: start.gradient.slice() };
  }

  /** Minimizes the loss plus the penalty. The full gradient at the start must be known. */
  *run(): Steps<SolverOutput> {
    const { layout } = this.#penalty;
    const state = this.#state;
    for (;;) {
      let check = this.#checkOptimality(layout);
      // Skip the duality gap on the first iteration if more blocks violate the KKT conditions than
      // the working set can add.
      const skipsGap =
        this.#passes === 0 &&
        check.violatorCount > computeWorkingSetGrowth(check.activeCount, this.#loss.scoreCount);
      const status = skipsGap && this.#limits.maxIter > 0 ? undefined : this.#getStatus(check);
      if (status) {
        const gaps = { tolerance: this.#getTolerance(check), dualGap: check.getGap() };
        return { state, objective: check.objective, status, ...gaps, iterations: this.#passes };
      }
      const candidates = selectCandidates(layout, check);
      const isRestricted = candidates !== layout;
      if (state.isScreened) this.#updateGradient(candidates.variables);
      if (isRestricted || state.isScreened) check = this.#checkOptimality(candidates);
      // Select new candidates once half of them are active, or the gap is below `rescanGap`.
      const rescanGap = check.getGap(0) / RESCAN_GAP_FACTOR;
      for (;;) {
        yield* this.#iterate(candidates, check);
        yield;
        if (!isRestricted) break;
        this.#updateGradient(candidates.variables);
        check = this.#checkOptimality(candidates);
        const isHalfActive = 2 * check.activeCount >= candidates.ids.length;
        if (this.#getStatus(check) || isHalfActive || !(check.getGap(0) > rescanGap)) break;
      }
      this.#updateFullGradient(isRestricted);
    }
  }

  #checkOptimality(candidates: BlockList): OptimalityCheck {
    const buffers = this.#loss.data.optimalityBuffers;
    return new OptimalityCheck(this.#penalty, candidates, this.#state, this.#loss, buffers);
  }

  #updateGradient(variables: ArrayLike<number>): void {
    this.#loss.computeGradient(this.#state.pointLoss, variables, this.#state.gradient);
  }

  /** Updates the whole gradient, with only a bound for variables screened to stay at zero. */
  #updateFullGradient(isRestricted: boolean): void {
    const { theta, gradient, pointLoss } = this.#state;
    const { layout, thresholdFactors, thresholdScale } = this.#penalty;
    const { data, stats } = this.#loss;
    const screens =
      isRestricted && !data.settings.penalty.groups && pointLoss.computeGradientBounds;
    this.#state.isScreened = !!screens;
    if (screens) pointLoss.computeGradientBounds?.(stats.scales, gradient);
    this.#updateGradient(
      screens
        ? findUnscreenedVariables(theta, gradient, thresholdFactors, thresholdScale)
        : layout.variables,
    );
  }

  #getTolerance({ objective }: OptimalityCheck): number {
    const floor = GAP_RESOLUTION * this.#loss.zeroLoss;
    const rounding =
      this.#stalledIterations >= MAX_STALLED_ITERATIONS ? this.#estimateCancellationError() : 0;
    return Math.max(this.#limits.tol * Math.abs(objective), floor, rounding);
  }

  /** The gap's rounding error, ε·(Σ|θⱼ|·deviationⱼ)², if collinear columns' weights cancel. */
  #estimateCancellationError(): number {
    const { stats, zeroLoss, data } = this.#loss;
    const { deviations } = stats;
    const { theta } = this.#state;
    let sum = 0;
    for (let v = 0; v < theta.length; v++)
      sum += Math.abs(theta[v]) * deviations[v % deviations.length];
    const error = CANCELLATION_EPSILON * data.curvatureUnit * sum * sum;
    return Math.min(error, MAX_CANCELLATION_ERROR * zeroLoss);
  }

  #getStatus(check: OptimalityCheck): SolveStatus | undefined {
    const tolerance = this.#getTolerance(check);
    const gap = check.getGap(tolerance);
    if (Number.isNaN(gap) || !Number.isFinite(check.objective)) {
      const message = `solve: the objective is ${check.objective} and the duality gap is ${gap}; either the data overflows, or the datafit or penalty returned a non-finite value.`;
      throw new TunekitError("numerical", message);
    }
    // Take at least one step: a warm start may meet a loose tolerance without reflecting the new
    // alpha.
    const hasIterated = this.#passes > 0 || gap <= GAP_RESOLUTION * Math.abs(check.objective);
    if (gap <= tolerance && hasIterated) return "converged";
    if (this.#passes >= this.#limits.maxIter) return "max_iterations";
    return this.#stalledIterations >= MAX_STALLED_ITERATIONS ? "stalled" : undefined;
  }

  *#iterate(candidates: BlockList, check: OptimalityCheck): Steps<void> {
    const loss = this.#loss;
    const state = this.#state;
    // After a failed line search, a concave penalty is replaced by its tangent, which majorizes it.
    const penalty = this.#damping > 0 ? this.#penalty.majorize(state.theta) : this.#penalty;
    const tolerance = this.#getTolerance(check);
    const gap = check.getGap(tolerance);
    this.#recordProgress(gap, check.objective);

    const growth = computeWorkingSetGrowth(check.activeCount, loss.scoreCount);
    const blocks = selectWorkingSet(penalty.layout, candidates, check, growth, state.blocks);
    const previous = state.hessian;
    const { variables } = blocks;
    const gradient = take(state.gradient, variables);
    const intercept = variables.indexOf(loss.data.design.features);
    const start = { variables, gradient, intercept, gap };
    const allowsQuasiNewton =
      this.#stalledIterations < MAX_STALLED_UPDATES && penalty.isSmoothOn(blocks);
    const hessian = yield* state.pointLoss.computeHessian({
      variables,
      scales: loss.stats.scales,
      previous,
      maxCurvatureChange: this.#maxCurvatureChange,
      passes: state.maxMatrixFreePasses,
      isLooseAndSmooth: isLooseAndSmooth(penalty, blocks, this.#limits.tol),
      quasiNewton: allowsQuasiNewton ? this.#quasiNewton.createRequest(start) : undefined,
      damping: this.#damping,
    });
    this.#maxCurvatureChange =
      hessian === previous
        ? this.#maxCurvatureChange / CURVATURE_CHANGE.divisorPerReuse
        : CURVATURE_CHANGE.max;

    const isExact = check.violatorCount <= growth && loss.data.isQuadratic;
    const isAccurate = check.violatorCount <= growth && hessian.matrix;
    const minTol = SUBPROBLEM_TOL[isExact ? "quadratic" : isAccurate ? "explicit" : "inexact"];
    const neededTol = (TARGET_GAP_FRACTION * tolerance) / gap || 0;
    const tol = Math.min(SUBPROBLEM_TOL.max, Math.max(minTol, neededTol));
    const { min, max } = SUBPROBLEM_PASSES;
    const passLimit = Math.min(max, Math.max(min, YIELD_INTERVAL_NS / hessian.sweepCost));
    const maxPasses = Math.min(passLimit, this.#limits.maxIter - this.#passes);

    const initialTheta = take(state.theta, variables);
    const target = initialTheta.slice();
    const centered = centerGradient(hessian, gradient, intercept);
    loss.data.design.workspace.withScratch(() => {
      const subproblem = new QuadraticSubproblem(penalty, blocks, hessian, target, centered);
      const passes = minimizeSubproblem(subproblem, this.#context, { tol, maxPasses });
      this.#passes += Math.max(1, passes);
      if (hessian.matrix) return;
      const totalPasses = this.#truncatedPasses + passes;
      state.maxMatrixFreePasses = Math.max(state.maxMatrixFreePasses ?? 0, totalPasses);
      this.#truncatedPasses = passes >= maxPasses ? totalPasses : 0;
    });
    const direction = addScaled(target.slice(), -1, initialTheta);
    if (intercept >= 0) target[intercept] -= computeDotProduct(hessian.offsets, direction);
    state.blocks = blocks;
    state.hessian = hessian;
    const origin = { theta: initialTheta, gradient, loss: state.pointLoss.value };
    const step = searchLine(loss, penalty, blocks, origin, target);
    this.#quasiNewton.recordIteration(start, hessian, step.stepSize === 1 ? direction : undefined);
    if (step.stepSize < 1) this.#maxCurvatureChange = 0;
    // Misclassified rows of large margin have a gradient but no curvature, so the Newton step
    // overshoots.
    this.#damping = step.stepSize < MIN_TRUSTED_STEP_SIZE ? 1 : this.#damping * DAMPING_DECAY;
    state.pointLoss = step.pointLoss;
    for (let k = 0; k < variables.length; k++) state.theta[variables[k]] = step.theta[k];
  }

  #recordProgress(gap: number, objective: number): void {
    const best = this.#best;
    const objectiveDecreased =
      best.objective - objective > MIN_PROGRESS.objectiveDecrease * Math.abs(objective);
    const gapDecreased = gap < MIN_PROGRESS.gapRatio * best.gap;
    this.#stalledIterations = objectiveDecreased || gapDecreased ? 0 : this.#stalledIterations + 1;
    if (objectiveDecreased) this.#best = { gap, objective };
    else if (gapDecreased) best.gap = gap;
  }
}
