import type { ColumnStats } from "../column-stats.js";
import type { PointLoss } from "../loss/mean-loss.js";
import type { TargetScale } from "../target-scale.js";
import type { BlockList } from "./block-layout.js";
import type { BlockPenalty } from "./block-penalty.js";
import { scoreZeroVariables } from "./kkt-loops.js";

/** An iterate. `theta` and `gradient` have an entry for every variable. */
export interface SolverPoint {
  readonly theta: Float64Array;
  readonly gradient: Float64Array;
  readonly pointLoss: PointLoss;
}

/** The relative error of a computed gradient. */
const RELATIVE_GRADIENT_ERROR = 1e-14;
/** Keeps a rescaled gradient norm within its threshold despite rounding. */
const FEASIBILITY_MARGIN = 1 - 2 * Number.EPSILON;

/** The gradient's norm on block b; under a sign constraint, that of its negative components. */
export function computeBlockGradientNorm(
  penalty: BlockPenalty,
  blocks: BlockList,
  b: number,
  gradient: Float64Array,
): number {
  const { starts, variables } = blocks;
  const isBounded = penalty.isBounded(blocks.ids[b]);
  let gradientNorm = 0;
  for (let k = starts[b]; k < starts[b + 1]; k++) {
    const derivative = gradient[variables[k]];
    const component = isBounded ? Math.max(0, -derivative) : Math.abs(derivative);
    gradientNorm = gradientNorm === 0 ? component : Math.hypot(gradientNorm, component);
  }
  return gradientNorm;
}

/** Three values per block for an {@link OptimalityCheck}, which overwrites the previous check's. */
export type OptimalityBuffers = [kktScores: Float64Array, ids: Int32Array, norms: Float64Array];

/** The KKT scores, the objective and the duality gap at one iterate, over a list of blocks. */
export class OptimalityCheck {
  /** Each block's gradient norm over its threshold: above 1 if violating, infinite if active. */
  readonly kktScores: Float64Array;
  /** The number of active blocks: those that are non-zero or have no threshold. */
  readonly activeCount: number = 0;
  /** The number of blocks at zero that violate the KKT conditions. */
  readonly violatorCount: number = 0;
  readonly objective: number;
  /** Adds the single-variable violators to the gap; deferred, since there may be thousands. */
  readonly #addScalarViolators: () => void;
  /** Active or violating blocks with a conjugate, and their gradient norms less rounding error. */
  readonly #dualBlocks: Int32Array;
  readonly #dualNorms: Float64Array;
  #dualCount = 0;
  /** Sums over the blocks that have a conjugate: gradient·theta, and that plus the penalty. */
  #gradientDotTheta = 0;
  #primalTerms = 0;
  /** The other blocks' total distance from stationarity, per unit of column deviation. */
  #stationarityViolation = 0;
  readonly #penalty: BlockPenalty;
  readonly #pointLoss: PointLoss;
  /** The rounding error of the gradient, per unit of column deviation. */
  readonly #gradientError: number;
  readonly #rootCurvature: number;
  #gap?: number;
  #isGapEstimated = false;

  /** Call `getGap` before `point` changes or `buffers` are reused. */
  constructor(
    penalty: BlockPenalty,
    blocks: BlockList,
    point: SolverPoint,
    { stats, zeroLoss, data }: { stats: ColumnStats; zeroLoss: number; data: TargetScale },
    buffers: OptimalityBuffers,
  ) {
    const { theta, gradient, pointLoss } = point;
    const { ids, starts, variables } = blocks;
    const { deviations } = stats;
    this.#penalty = penalty;
    this.#pointLoss = pointLoss;
    this.#rootCurvature = Math.sqrt(data.curvatureUnit);
    this.#gradientError = RELATIVE_GRADIENT_ERROR * Math.sqrt(2 * zeroLoss) * this.#rootCurvature;
    [, this.#dualBlocks, this.#dualNorms] = buffers;
    const kktScores = buffers[0].subarray(0, ids.length);
    this.kktScores = kktScores;
    let penaltyValue = 0;
    const { thresholdFactors, thresholdScale, nonNegative } = penalty;
    const scalarViolators: number[] = [];
    const areScalar = variables.length === ids.length;
    for (let b = 0; b < ids.length; b++) {
      if (areScalar && theta[variables[b]] === 0) {
        b = scoreZeroVariables(
          blocks,
          theta,
          gradient,
          thresholdFactors,
          thresholdScale,
          nonNegative,
          kktScores,
          scalarViolators,
          b,
        );
        if (b === ids.length) break;
      }
      const id = ids[b];
      const gradientNorm = computeBlockGradientNorm(penalty, blocks, b, gradient);
      const threshold = penalty.getThreshold(id);
      kktScores[b] = 0;
      let blockNorm = 0;
      for (let k = starts[b]; k < starts[b + 1]; k++) {
        const value = theta[variables[k]];
        if (value !== 0)
          blockNorm = blockNorm === 0 ? Math.abs(value) : Math.hypot(blockNorm, value);
      }
      if (blockNorm === 0 && gradientNorm < threshold) {
        kktScores[b] = gradientNorm / threshold;
        continue;
      }
      let gradientDotTheta = 0;
      let deviation = 0;
      for (let k = starts[b]; k < starts[b + 1]; k++) {
        gradientDotTheta += gradient[variables[k]] * theta[variables[k]];
        deviation = Math.max(deviation, deviations[variables[k] % deviations.length]);
      }
      const staysZero = blockNorm === 0 && gradientNorm === 0 && penalty.isNonsmoothAtZero(id);
      if (deviation === 0 || staysZero) continue;
      kktScores[b] = blockNorm > 0 || threshold === 0 ? Infinity : gradientNorm / threshold;
      if (kktScores[b] === Infinity) this.activeCount++;
      else this.violatorCount++;
      const value = blockNorm > 0 ? penalty.computeValue(id, blockNorm) : 0;
      penaltyValue += value;
      this.#addBlock(id, blockNorm, value, gradientNorm, gradientDotTheta, deviation);
    }
    this.objective = pointLoss.value + penaltyValue;
    this.violatorCount += scalarViolators.length;
    this.#addScalarViolators = () => {
      for (const b of scalarViolators.splice(0)) {
        const deviation = deviations[variables[b] % deviations.length];
        this.#addBlock(ids[b], 0, 0, Math.abs(gradient[variables[b]]), 0, deviation);
      }
    };
  }

  /**
   * The duality gap at the better of two dual points: the loss's gradient, and that gradient
   * rescaled to be dual feasible. A gap that is known to exceed `threshold` may be underestimated.
   */
  getGap(threshold = Infinity): number {
    if (this.#gap === undefined || (this.#isGapEstimated && threshold === Infinity))
      this.#gap = this.#computeGap(threshold);
    return this.#gap;
  }

  /** Adds the terms of one block, whose penalty is `value`, to the gap. */
  #addBlock(
    id: number,
    blockNorm: number,
    value: number,
    gradientNorm: number,
    gradientDotTheta: number,
    deviation: number,
  ): void {
    const penalty = this.#penalty;
    if (penalty.hasConjugate(id)) {
      this.#dualBlocks[this.#dualCount] = id;
      const dualNorm = gradientNorm - this.#gradientError * deviation;
      this.#dualNorms[this.#dualCount++] = Math.max(0, dualNorm);
      this.#gradientDotTheta += gradientDotTheta;
      this.#primalTerms += value + gradientDotTheta;
      return;
    }
    const derivative = penalty.computeDerivative(id, blockNorm);
    const radialViolation = blockNorm > 0 ? Math.abs(gradientDotTheta / blockNorm + derivative) : 0;
    const violation = Math.max(radialViolation, gradientNorm - derivative) / deviation;
    this.#stationarityViolation += Math.max(0, violation - this.#gradientError);
  }

  #computeGap(threshold: number): number {
    this.#addScalarViolators();
    // A block without a conjugate, such as the intercept, has no finite dual term. It contributes
    // its violation times √(2·objective / curvature), an estimate of its distance to the optimum.
    const distance = Math.sqrt(2 * Math.abs(this.objective)) / this.#rootCurvature;
    const violationGap = this.#stationarityViolation * distance;
    const scale = this.#computeDualScale();
    const unscaledGap = this.#computePenaltyGap(1);
    if (scale === 1) return violationGap + unscaledGap;
    let scaledGap = this.#computePenaltyGap(scale * FEASIBILITY_MARGIN);
    if (scaledGap < unscaledGap) {
      // The loss's exact term takes a pass over the rows, so its quadratic approximation is used
      // above `threshold`.
      this.#isGapEstimated = violationGap + scaledGap > threshold;
      scaledGap += this.#isGapEstimated
        ? (1 - scale) ** 2 * Math.abs(this.#pointLoss.value)
        : this.#pointLoss.computeFenchelGap(scale);
    }
    return violationGap + Math.min(scaledGap, unscaledGap);
  }

  /** The largest scale, up to 1, at which no block's gradient norm exceeds its threshold. */
  #computeDualScale(): number {
    let scale = 1;
    for (let i = 0; i < this.#dualCount; i++) {
      const threshold = this.#penalty.getThreshold(this.#dualBlocks[i]);
      if (threshold > 0 && this.#dualNorms[i] > threshold)
        scale = Math.min(scale, threshold / this.#dualNorms[i]);
    }
    return scale;
  }

  /** The penalty's term of the gap: Σ φ(‖θ‖) + φ*(scale·‖g‖) + scale·gᵀθ over the blocks. */
  #computePenaltyGap(scale: number): number {
    let gap = this.#primalTerms + (scale - 1) * this.#gradientDotTheta;
    for (let i = 0; i < this.#dualCount; i++)
      gap += this.#penalty.computeConjugate(this.#dualBlocks[i], scale * this.#dualNorms[i]);
    return Math.max(0, gap);
  }
}
