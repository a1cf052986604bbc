import type { Box, Calls, Evaluator } from "@tunekit/gradients/calls";

/** The termination status of a run. */
export type Status =
  "converged" | "completed" | "max_iterations" | "max_evaluations" | "stalled" | "non_finite";

/** The state after one iteration. */
export interface Iteration {
  /** The one-based iteration number. */
  iter: number;
  x: Float64Array;
  score: number;
  /** Empty for an optimizer of the "search" family. */
  grad: Float64Array;
  /** The norm of the projected gradient, which omits the entries at active bounds. */
  gradNorm: number;
  /** The learning rate; for L-BFGS, the multiple of the search direction. */
  lr: number;
}

/** The result of a run. */
export interface MinimizeResult {
  /** The point with the lowest score, to within rounding. It need not be the last iterate. */
  x: Float64Array;
  /** The objective at `x`. It is infinite if and only if no finite value was found. */
  score: number;
  status: Status;
  /** Whether `x` is on a bound or on the edge of a grid, so that a better point may lie outside. */
  atBound: boolean;
  /** The optimizer's name. */
  optimizer: string;
  iterations: number;
  /** Calls of the objective, those for numerical gradients included. */
  evaluations: number;
  history: Iteration[];
}

/** A validated minimization problem. */
export interface Problem {
  f: Evaluator;
  /** The analytic gradient, if it is a separate function. */
  gradient?: (x: Float64Array) => unknown;
  start?: Float64Array;
  box: Box;
  onIteration?: (iteration: Iteration & { optimizer: string }) => void;
}

/** One run of an optimizer: its problem, its history and its best point. */
export class Run {
  readonly problem: Problem;
  readonly history: Iteration[] = [];
  /** The best point so far. */
  best: { x: Float64Array; score: number };
  /** The region that was searched, which determines `atBound`. */
  searchBox: Box;
  readonly #optimizer: string;

  constructor(optimizer: string, problem: Problem) {
    this.#optimizer = optimizer;
    this.problem = problem;
    this.searchBox = problem.box;
    this.best = { x: problem.start ?? new Float64Array(problem.box.lower.length), score: Infinity };
  }

  /** Replaces `best` if `score` is finite and strictly lower. */
  updateBest(x: Float64Array, score: number): void {
    if (Number.isFinite(score) && score < this.best.score) this.best = { x, score };
  }

  /** Adds an iteration to the history, and reports it. */
  recordIteration(step: Omit<Iteration, "iter">): void {
    const { x, score, grad, gradNorm, lr } = step;
    const iteration = { iter: this.history.length + 1, x, score, grad, gradNorm, lr };
    this.history.push(iteration);
    const { onIteration } = this.problem;
    onIteration?.({ ...iteration, x: x.slice(), grad: grad.slice(), optimizer: this.#optimizer });
  }

  /** Evaluates and records `points` as iterations. Non-finite scores are returned as Infinity. */
  *visit(points: readonly Float64Array[]): Calls<Float64Array> {
    const { f } = this.problem;
    const values = yield* f.evaluateAll(points.length, (k) => points[k].slice(), f.hasBatch);
    const scores = values.map((value) => (Number.isFinite(value) ? value : Infinity));
    const grad = new Float64Array(0);
    for (const [k, x] of points.entries()) {
      this.updateBest(x, scores[k]);
      this.recordIteration({ x, score: scores[k], grad, gradNorm: 0, lr: 0 });
    }
    return scores;
  }

  /** Creates the result, given the optimizer's termination status. */
  createResult(status: Status): MinimizeResult {
    const { x, score } = this.best;
    const { lower, upper } = this.searchBox;
    return {
      x: Float64Array.from(x),
      score,
      status: score === Infinity ? "non_finite" : status,
      atBound: x.some((xi, i) => lower[i] < upper[i] && (xi <= lower[i] || xi >= upper[i])),
      optimizer: this.#optimizer,
      iterations: this.history.length,
      evaluations: this.problem.f.count,
      history: this.history,
    };
  }
}
