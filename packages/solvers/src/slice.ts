import { norm, take } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import type { MeanLoss } from "./loss/mean-loss.js";
import type { ProblemData } from "./problem-data.js";
import { selectBlocks } from "./prox-newton/block-layout.js";
import { BlockPenalty } from "./prox-newton/block-penalty.js";
import {
  DEFAULT_LIMITS,
  ProxNewtonSolver,
  type SolverState,
} from "./prox-newton/prox-newton-solver.js";
import { ScaledLoss } from "./prox-newton/scaled-loss.js";

/** Keeps the adaptive penalty factor finite for a feature whose pilot coefficient is zero. */
const ADAPTIVE_FLOOR = 0.05;
/** A pilot fit only sets penalty factors, which need about four digits. */
const PILOT_LIMITS = { ...DEFAULT_LIMITS, tol: 1e-8 };

/** A subset of rows prepared for solving: column statistics, null model and penalty factors. */
export class Slice extends ScaledLoss {
  #factors: Float64Array;
  /** The null model: the solution when every penalized block is fixed at zero. */
  nullState: SolverState;
  #nullGradient?: Float64Array;

  private constructor(data: ProblemData, loss: MeanLoss, rows: number) {
    const pointLoss = loss.evaluate({ variables: new Int32Array(0), values: new Float64Array(0) });
    super(data, loss, rows, pointLoss.value);
    const size = data.layout.variables.length;
    this.#factors = data.factors;
    this.nullState = { theta: new Float64Array(size), gradient: new Float64Array(size), pointLoss };
  }

  static *create(data: ProblemData, loss: MeanLoss, rows: number): Steps<Slice> {
    const slice = new Slice(data, loss, rows);
    yield* slice.#fitNullModel();
    const { adaptive } = data.settings;
    if (adaptive?.gamma) yield* slice.#applyAdaptiveFactors(adaptive.alpha, adaptive.gamma);
    return slice;
  }

  /** The exact gradient at the null model, where `nullState.gradient` may hold only bounds. */
  get nullGradient(): Float64Array {
    const { isScreened, gradient, pointLoss } = this.nullState;
    if (!isScreened) return gradient;
    if (!this.#nullGradient) {
      this.#nullGradient = new Float64Array(gradient.length);
      pointLoss.computeFullGradient(this.stats.scales, this.#nullGradient);
    }
    return this.#nullGradient;
  }

  /** The penalty at `alpha`. A number is repeated if the penalty takes a vector. */
  createPenalty(alpha: Float64Array | number): BlockPenalty {
    const { penalty, X } = this.data.settings;
    const vector =
      typeof alpha === "number"
        ? new Float64Array(penalty.alphaLength?.(X.columns) ?? 1).fill(alpha)
        : alpha;
    return new BlockPenalty(this.data.settings, this.data.layout, this.#factors, vector);
  }

  /** The solver state at `theta`, with the non-zero and smooth blocks as its working set. */
  createState(theta: Float64Array, penalty: BlockPenalty): SolverState {
    const { layout } = this.data;
    const { scales } = this.stats;
    const ordered = take(theta, layout.variables);
    const pointLoss = this.evaluateLoss(layout.variables, ordered);
    const gradient = new Float64Array(theta.length);
    pointLoss.computeFullGradient(scales, gradient);
    const ids = layout.ids.filter((id) => {
      const isVarying = scales[layout.variables[layout.starts[id]] % scales.length] > 0;
      return (
        norm(ordered, layout.starts[id], layout.starts[id + 1]) > 0 ||
        (isVarying && !penalty.isNonsmoothAtZero(id))
      );
    });
    return { theta, gradient, pointLoss, blocks: selectBlocks(layout, ids) };
  }

  *#fitNullModel(): Steps<void> {
    const { layout } = this.data;
    const start = this.nullState;
    const penalty = this.createPenalty(1);
    const unpenalizedIds = penalty.freezePenalizedBlocks();
    const { variables } = selectBlocks(layout, unpenalizedIds);
    this.computeGradient(start.pointLoss, variables, start.gradient);
    const solver = new ProxNewtonSolver(this, penalty, start, DEFAULT_LIMITS);
    const { state, iterations } = yield* solver.run();
    if (iterations === 0) state.pointLoss.computeFullGradient(this.stats.scales, state.gradient);
    this.nullState = state;
  }

  /** Multiplies the penalty factors by the adaptive weights of a pilot fit at `alpha`. */
  *#applyAdaptiveFactors(alpha: number, gamma: number): Steps<void> {
    const { ids, starts, variables, termIndices } = this.data.layout;
    const penalty = this.createPenalty(alpha);
    const { state } = yield* new ProxNewtonSolver(
      this,
      penalty,
      this.nullState,
      PILOT_LIMITS,
    ).run();
    const theta = take(state.theta, variables);
    const blockNorms = Float64Array.from(ids, (id) =>
      termIndices[id] < 0 ? 0 : norm(theta, starts[id], starts[id + 1]),
    );
    const largest = blockNorms.reduce((a, b) => Math.max(a, b));
    if (largest === 0) return;
    this.#factors = this.#factors.map(
      (factor, id) =>
        factor * ((blockNorms[id] / largest + ADAPTIVE_FLOOR) / (1 + ADAPTIVE_FLOOR)) ** -gamma,
    );
  }
}
