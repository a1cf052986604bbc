import type { Box, Calls } from "@tunekit/gradients/calls";
import type { CachedObjective, Point } from "../cached-objective.js";
import { areEqual, getSlope } from "../vectors.js";

/** The projection onto `box` of the ray from a point along a direction. */
export interface SearchPath {
  from: Point;
  direction: Float64Array;
  /** The directional derivative at `from`. */
  slope: number;
  box: Box;
  /** The largest multiple of `direction` to try. */
  maxT: number;
}

/** The score, and the directional derivative if known, at the multiple `t` of the direction. */
interface Trial {
  t: number;
  score: number;
  slope?: number;
}

/** A trial that satisfies the sufficient-decrease condition. */
interface AcceptedTrial extends Trial {
  point: Point;
  slope: number;
}

/** The Wolfe constants c₁ and c₂ that Nocedal and Wright (2006) give for quasi-Newton methods. */
const SUFFICIENT_DECREASE = 1e-4;
const CURVATURE_CONDITION = 0.9;
/** The limit on trials per search, as in L-BFGS-B. */
const MAX_TRIALS = 20;
/** Interpolation stays between these fractions of the bracket, so that the bracket shrinks. */
const MIN_FRACTION = 0.02;
const MAX_FRACTION = 0.9;
/** The fraction of the bracket that is kept after a non-finite score. */
const BACKTRACKING_FRACTION = 0.25;
/** Extrapolation multiplies the last interval by at least, at most, and by default these. */
const MIN_EXPANSION = 2;
const MAX_EXPANSION = 10;
const DEFAULT_EXPANSION = 5;
/** A bracket this narrow relative to t ends the search, since a kink fails the curvature condition. */
const MIN_RELATIVE_BRACKET = 0.1;

/** The point at the multiple `t` of the direction, and the decrease that the gradient predicts. */
function getPathPoint(path: SearchPath, t: number): { x: Float64Array; decrease: number } {
  const { x: start, grad } = path.from;
  const { direction } = path;
  const { lower, upper } = path.box;
  const x = new Float64Array(start.length);
  let decrease = 0;
  for (let i = 0, n = x.length; i < n; i++) {
    const clamped = Math.min(Math.max(start[i] + t * direction[i], lower[i]), upper[i]);
    x[i] = clamped;
    decrease += grad[i] * (start[i] - clamped);
  }
  return { x, decrease };
}

/** The minimizer, from a = 0 to b = 1, of their cubic interpolant (quadratic without b's slope). */
function interpolateMinimizer(a: AcceptedTrial, b: Trial): number {
  const width = b.t - a.t;
  // Scores are normalized so that the slope at a is −1.
  const unit = -a.slope * width;
  const excess = (b.score - a.score) / unit + 1;
  if (b.slope === undefined) return 1 / (2 * excess);
  const cubic = (b.slope * width) / unit + 1 - 2 * excess;
  const quadratic = excess - cubic;
  return 1 / (quadratic + Math.sqrt(quadratic * quadratic + 3 * cubic));
}

/** The next t inside the bracket between the best trial and `end`. */
function shrinkBracket(best: AcceptedTrial, end: Trial): number {
  const hasScore = Number.isFinite(end.score);
  const estimate = hasScore ? interpolateMinimizer(best, end) : BACKTRACKING_FRACTION;
  const fraction = Math.min(Math.max(estimate, MIN_FRACTION), MAX_FRACTION) || 0.5;
  return best.t + fraction * (end.t - best.t);
}

/** The next t while no minimizer is bracketed. */
function extrapolateStep(previous: AcceptedTrial, best: AcceptedTrial): number {
  const estimate = interpolateMinimizer(previous, best);
  const expansion =
    estimate > 1 ? Math.min(Math.max(estimate, MIN_EXPANSION), MAX_EXPANSION) : DEFAULT_EXPANSION;
  return previous.t + expansion * (best.t - previous.t);
}

/**
 * Searches from t = 1 for a step that satisfies the strong Wolfe conditions. If there is none, it
 * returns the best step with sufficient decrease, or t = 0. Where noise hides the change of score,
 * the curvature condition alone decides (the approximate Wolfe conditions; Hager and Zhang, 2005).
 */
export function* searchLine(objective: CachedObjective, path: SearchPath): Calls<AcceptedTrial> {
  const { from, maxT } = path;
  const noise = objective.getNoise(from.score);
  let best: AcceptedTrial = { t: 0, score: from.score, slope: path.slope, point: from };
  let bracketEnd: Trial | undefined;
  let t = Math.min(1, maxT);

  for (let trials = 0; trials < MAX_TRIALS && objective.hasBudget; trials++) {
    const { x, decrease } = getPathPoint(path, t);
    if (areEqual(x, best.point.x)) break;
    const { value: score, gradient } = yield* objective.evaluate(x);
    const hasDecreased = score < best.score && score <= from.score - SUFFICIENT_DECREASE * decrease;
    const isUnresolved =
      best.t === 0 && Math.abs(score - from.score) <= noise && decrease <= 2 * noise;
    const point = hasDecreased || isUnresolved ? yield* objective.evaluatePoint(x) : undefined;
    // The gradient of a rejected trial is used only if the objective returned it.
    const grad = point?.grad ?? gradient;
    const slope = grad && getSlope(path.direction, x, grad, path.box);
    const previous = best;
    if (point && slope !== undefined) {
      const isFlat = Math.abs(slope) <= -CURVATURE_CONDITION * path.slope;
      if (hasDecreased || isFlat) best = { t, score, slope, point };
      if (isFlat || !hasDecreased || objective.isStochastic) break;
      if (slope * (t - previous.t) > 0) bracketEnd = previous;
    } else {
      bracketEnd = { t, score: hasDecreased ? Infinity : score, slope };
    }
    if (!bracketEnd) {
      t = Math.min(extrapolateStep(previous, best), maxT);
      continue;
    }
    if (Math.abs(bracketEnd.t - best.t) < MIN_RELATIVE_BRACKET * best.t) break;
    t = shrinkBracket(best, bracketEnd);
    if (Math.abs(best.slope * (t - best.t)) <= objective.getNoise(best.score)) break;
  }
  return best;
}
