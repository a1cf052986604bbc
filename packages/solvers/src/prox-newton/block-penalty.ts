import { norm, take } from "@tunekit/linalg";
import type { ProblemSettings } from "../options.js";
import { l1, type Penalty } from "../penalties/index.js";
import type { BlockLayout, BlockList } from "./block-layout.js";

/** The penalty at one alpha, times each block's factor, as a function of that block's norm t. */
export class BlockPenalty {
  readonly layout: BlockLayout;
  readonly alpha: Float64Array;
  readonly #terms: Int32Array;
  readonly #penalty: Penalty;
  readonly #factors: Float64Array;
  readonly nonNegative: boolean;
  /** A block's threshold is its factor times the scale. Loops over all blocks read both. */
  thresholdFactors: Float64Array;
  thresholdScale: number;

  constructor(
    settings: Pick<ProblemSettings, "penalty" | "nonNegative">,
    layout: BlockLayout,
    factors: Float64Array,
    alpha: Float64Array,
  ) {
    const { penalty, nonNegative } = settings;
    this.#terms = layout.termIndices;
    this.layout = layout;
    this.alpha = alpha;
    this.#penalty = penalty;
    this.#factors = factors;
    this.nonNegative = nonNegative;
    this.thresholdScale = penalty.isUniform ? penalty.slope(0, alpha, 0) : 1;
    this.thresholdFactors = penalty.isUniform
      ? factors
      : factors.map((_, block) => this.computeDerivative(block, 0));
  }

  /** φ′(0): a block stays at zero while its gradient norm is at most this. */
  getThreshold(block: number): number {
    return this.thresholdFactors[block] * this.thresholdScale;
  }

  /** Makes the threshold of every penalized block infinite, and returns the ids of the others. */
  freezePenalizedBlocks(): number[] {
    const frozen = new Float64Array(this.#factors.length).fill(Infinity);
    const unpenalizedIds: number[] = [];
    for (let block = 0; block < frozen.length; block++) {
      if (this.getThreshold(block) > 0 || this.computeDerivative(block, 1) > 0) continue;
      frozen[block] = 0;
      unpenalizedIds.push(block);
    }
    this.thresholdFactors = frozen;
    this.thresholdScale = 1;
    return unpenalizedIds;
  }

  /** Whether a block has the non-negativity constraint. */
  isBounded(block: number): boolean {
    return this.nonNegative && this.#terms[block] >= 0;
  }

  /** Whether the objective is non-differentiable, or constrained, where the block is zero. */
  isNonsmoothAtZero(block: number): boolean {
    return this.getThreshold(block) > 0 || this.isBounded(block);
  }

  /** Whether the objective is differentiable in all of the given blocks. */
  isSmoothOn({ ids }: BlockList): boolean {
    if (this.thresholdScale === 0 && !this.nonNegative) return true;
    for (let b = 0; b < ids.length; b++) if (this.isNonsmoothAtZero(ids[b])) return false;
    return true;
  }

  /** Whether the penalty is declared quadratic away from zero, as the built-in ones are. */
  get isPiecewiseQuadratic(): boolean {
    return this.#penalty.isPiecewiseQuadratic ?? false;
  }

  get isConvex(): boolean {
    return this.#penalty.isConvex ?? true;
  }

  /** A convex penalty: this one, or else its tangent at `theta`, a weighted L1 (Zou and Li, 2008). */
  majorize(theta: Float64Array): BlockPenalty {
    if (this.isConvex) return this;
    const { layout, nonNegative } = this;
    const ordered = take(theta, layout.variables);
    const factors = this.#factors.map((_, block) =>
      this.computeDerivative(block, norm(ordered, layout.starts[block], layout.starts[block + 1])),
    );
    return new BlockPenalty({ penalty: l1(), nonNegative }, layout, factors, Float64Array.of(1));
  }

  /** Whether this block is penalized, by a convex penalty that has a conjugate. */
  hasConjugate(block: number): boolean {
    return !!this.#penalty.conjugate && this.isConvex && this.computeDerivative(block, 1) > 0;
  }

  computeValue(block: number, t: number): number {
    const factor = this.#factors[block];
    return factor && factor * this.#penalty.value(t, this.alpha, this.#terms[block]);
  }

  computeDerivative(block: number, t: number): number {
    const factor = this.#factors[block];
    return factor && factor * this.#penalty.slope(t, this.alpha, this.#terms[block]);
  }

  computeCurvature(block: number, t: number): number {
    const factor = this.#factors[block];
    return factor && factor * this.#penalty.curvature(t, this.alpha, this.#terms[block]);
  }

  computeProx(block: number, t: number, step: number): number {
    const factor = this.#factors[block];
    if (factor === 0) return t;
    return this.#penalty.prox(t, factor * step, this.alpha, this.#terms[block]);
  }

  computeConjugate(block: number, dualNorm: number): number {
    const factor = this.#factors[block];
    const term = this.#terms[block];
    return factor * (this.#penalty.conjugate?.(dualNorm / factor, this.alpha, term) as number);
  }

  addAlphaDerivative(block: number, t: number, weight: number, out: Float64Array): void {
    const factor = this.#factors[block];
    if (factor === 0) return;
    this.#penalty.addSlopeGradient(t, this.alpha, this.#terms[block], factor * weight, out);
  }

  /** The total penalty of the blocks, whose variables have `values`. */
  computeTotal({ ids, starts }: BlockList, values: Float64Array): number {
    let total = 0;
    for (let b = 0; b < ids.length; b++) {
      const blockNorm = norm(values, starts[b], starts[b + 1]);
      if (blockNorm > 0) total += this.computeValue(ids[b], blockNorm);
    }
    return total;
  }
}
