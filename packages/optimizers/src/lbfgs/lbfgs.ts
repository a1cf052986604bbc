import type { Box, Calls } from "@tunekit/gradients/calls";
import { addScaled, computeDotProduct, norm } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import { CachedObjective, type Point } from "../cached-objective.js";
import { ConvergenceTest } from "../convergence-test.js";
import {
  createGradientRules,
  type GradientOptions,
  type GradientSettings,
} from "../gradient-options.js";
import { createOptimizer, type Optimizer } from "../optimizer.js";
import type { Run, Status } from "../run.js";
import { projectVector } from "../vectors.js";
import { InverseHessian } from "./inverse-hessian.js";
import { type SearchPath, searchLine } from "./line-search.js";

/** The options of {@link lbfgs}. */
export interface LbfgsOptions extends GradientOptions {
  /** Ends the run at achieved and predicted decreases of about this fraction of the score. */
  scoreTol?: number;
  /** No further point is tried after this many calls of the objective. */
  maxEvaluations?: number;
  /** The number of correction pairs that are kept; 10 by default. */
  memory?: number;
  /** The length of the first trial step; 1 by default. */
  initialStep?: number;
  /** The maximum change of any coordinate in one iteration. */
  maxStep?: number;
}

type Settings = GradientSettings &
  LbfgsOptions &
  Required<Pick<LbfgsOptions, "memory" | "initialStep">>;

/** From a steep start, even a gradient reduced by 1e-16 may be the floor of a narrow valley. */
const MIN_RELATIVE_GRADIENT = 1e-32;
/** Consecutive steps without progress that make a stall. One may be due to a poor direction. */
const MAX_FAILURES = 2;
/** SPSA's random directions fail more often, so they get one more attempt. */
const MAX_SPSA_FAILURES = 3;
/** A predicted decrease within this multiple of the score tolerance leaves nothing to gain. */
const PREDICTION_MULTIPLE = 10;
/** A slow run is rescaled after this many iterations, once it has cost more than rescaling does. */
const RESCALING_INTERVAL = 50;
const RESCALING_COST_PER_COORDINATE = 20;

function createPath(from: Point, direction: Float64Array, box: Box, maxStep?: number): SearchPath {
  projectVector(direction, 1, from.x, box);
  const maxT = maxStep
    ? maxStep / direction.reduce((a, b) => Math.max(a, Math.abs(b)), 0)
    : Infinity;
  return { from, direction, slope: computeDotProduct(direction, from.grad), box, maxT };
}

/** A step along the negative gradient: twice as long as the last step, or else `initialStep`. */
function getGradientStep(point: Point, initialStep: number, previous?: Point): Float64Array {
  const length = previous ? 2 * norm(addScaled(point.x.slice(), -1, previous.x)) : initialStep;
  return point.projected.map((derivative) => (-derivative / point.gradNorm) * length);
}

function* runLbfgs(run: Run, settings: Settings, inverseHessian: InverseHessian): Calls<Status> {
  const { maxIter, scoreTol, maxStep } = settings;
  const { f, box } = run.problem;
  const objective = new CachedObjective(run, settings);
  const first = yield* objective.findStart();
  if (!first) return "non_finite";
  const convergence = new ConvergenceTest(objective, first, MIN_RELATIVE_GRADIENT);
  let point = first;
  let previous: Point | undefined;
  let restart = { score: Infinity, iteration: 0, evaluations: 0 };
  let minGradNorm = first.gradNorm;
  let failures = 0;
  let hasConverged = false;

  while (true) {
    if (hasConverged || (yield* convergence.hasSmallGradient(point))) {
      const lower = yield* convergence.findLowerPoint(point);
      if (!lower) return "converged";
      point = lower;
      inverseHessian.reset();
    }
    if (run.history.length >= maxIter) return "max_iterations";
    if (!objective.hasBudget) return "max_evaluations";

    const newtonStep = inverseHessian.computeStep(point);
    const direction = newtonStep ?? getGradientStep(point, settings.initialStep, previous);
    const path = createPath(point, direction, box, maxStep);
    const { point: next, t } = yield* searchLine(objective, path);
    if (t > 0) {
      run.recordIteration({ ...next, lr: t });
      if (!objective.isStochastic) inverseHessian.update(point, next);
      previous = point;
    }
    const tolerance = convergence.getScoreTolerance(point.score, scoreTol);
    const hasDecreased = point.score - next.score > tolerance;
    const isExhausted =
      !hasDecreased && path.slope < 0 && -path.slope <= PREDICTION_MULTIPLE * tolerance;
    // Where rounding hides the decrease, progress still shows in the gradient.
    failures = hasDecreased || next.gradNorm < minGradNorm / 2 ? 0 : failures + 1;
    minGradNorm = Math.min(minGradNorm, next.gradNorm);
    point = next;
    hasConverged = false;
    if (!objective.hasBudget) continue;
    if (objective.isStochastic) {
      if (failures === MAX_SPSA_FAILURES) {
        objective.useCentralDifferences();
        failures = 0;
      }
      if (!hasDecreased) point = (yield* objective.evaluatePoint(point.x)) ?? point;
      continue;
    }

    const hasStalled = isExhausted || failures >= (newtonStep ? MAX_FAILURES : 1);
    if (hasStalled) {
      const meetsScoreTol = scoreTol !== undefined && isExhausted && newtonStep !== undefined;
      hasConverged = meetsScoreTol || (yield* convergence.isStationary(point));
      if (hasConverged || !objective.hasBudget) continue;
      if (restart.score - point.score <= Math.max(tolerance, objective.getNoise(point.score)))
        return "stalled";
      objective.useCentralDifferences();
      point = yield* objective.calibrate(point);
    } else if (t === 0) inverseHessian.reset();
    const isSlow =
      run.history.length - restart.iteration >= RESCALING_INTERVAL &&
      f.count - restart.evaluations >= RESCALING_COST_PER_COORDINATE * point.x.length;
    if (hasStalled || isSlow) {
      inverseHessian.reset(yield* convergence.measureScales(point));
      restart = { score: point.score, iteration: run.history.length, evaluations: f.count };
      failures = 0;
    }
  }
}

function* optimize(run: Run, settings: Settings): Calls<Status> {
  const inverseHessian = new InverseHessian(settings.memory, run.problem.box.lower.length);
  const status = yield* runLbfgs(run, settings, inverseHessian);
  inverseHessian.release();
  return status;
}

/**
 * Limited-memory BFGS (Liu and Nocedal, 1989) with bounds: a quasi-Newton step in the free
 * coordinates, then a line search along its projection. A run that stalls at a non-stationary
 * point, or is slow, restarts with a diagonal preconditioner. This is the default optimizer.
 */
export function lbfgs(options?: LbfgsOptions): Optimizer {
  const rules = {
    ...createGradientRules(),
    scoreTol: rule.optional(rule.number({ min: 0 })),
    maxEvaluations: rule.optional(rule.integer({ min: 1 })),
    memory: rule.optional(rule.integer({ min: 1, max: 1000 }), 10),
    initialStep: rule.optional(rule.number({ above: 0 }), 1),
    maxStep: rule.optional(rule.number({ above: 0 })),
  };
  return createOptimizer<Settings>({ name: "lbfgs", family: "gradient", rules, optimize }, options);
}
