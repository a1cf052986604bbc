import { norm } from "@tunekit/linalg";
import type { Hessian, HessianCursor } from "../loss/mean-loss.js";
import type { BlockList } from "./block-layout.js";
import type { BlockPenalty } from "./block-penalty.js";

/** A margin of rounding error on thresholds, so that an active column's duplicate stays zero. */
const THRESHOLD_MARGIN = 1 + 1e-13;

/**
 * The proximal Newton subproblem: a quadratic approximation of the loss plus the penalty, on a
 * working set. It is allocated in scratch memory.
 */
export class QuadraticSubproblem {
  readonly penalty: BlockPenalty;
  readonly blocks: BlockList;
  readonly hessian: Hessian;
  /** The variables' current values. */
  readonly theta: Float64Array;
  /** The non-zero variables after the last sweep, and those that it moved to or from zero. */
  nonZeroCount = 0;
  supportChangeCount = 0;
  readonly #gradient: Float64Array;
  readonly #cursor: HessianCursor;
  /** For each group, an upper bound on the largest eigenvalue of its Hessian block. */
  readonly #lipschitzConstants: number[] = [];
  readonly #targets: Float64Array;
  #hasMoved = false;

  /** `gradient` is the loss's gradient at `theta`, which is then updated in place. */
  constructor(
    penalty: BlockPenalty,
    blocks: BlockList,
    hessian: Hessian,
    theta: Float64Array,
    gradient: Float64Array,
  ) {
    this.penalty = penalty;
    this.blocks = blocks;
    this.hessian = hessian;
    this.theta = theta;
    this.#gradient = gradient;
    this.#cursor = hessian.createCursor();
    this.#targets = new Float64Array(blocks.ids.length < theta.length ? theta.length : 0);
  }

  /** The derivative of the quadratic approximation in variable k, at the current theta. */
  getGradient(k: number): number {
    return this.#hasMoved ? this.#gradient[k] + this.#cursor.getProduct(k) : this.#gradient[k];
  }

  setVariable(k: number, value: number): void {
    if (value === this.theta[k]) return;
    this.#cursor.move(k, value - this.theta[k]);
    this.theta[k] = value;
    this.#hasMoved = true;
  }

  /** One sweep of block coordinate descent. Returns Σ curvature·step², about twice the decrease. */
  runSweep(): number {
    const { ids, starts } = this.blocks;
    let decrease = 0;
    this.nonZeroCount = this.supportChangeCount = 0;
    for (let b = 0; b < ids.length; b++) {
      decrease += starts[b + 1] - starts[b] > 1 ? this.#updateGroup(b) : this.updateCoordinate(b);
    }
    return decrease;
  }

  /** Minimizes exactly over the single variable of block b: soft thresholding, for the Lasso. */
  updateCoordinate(b: number): number {
    const { penalty } = this;
    const id = this.blocks.ids[b];
    const k = this.blocks.starts[b];
    const curvature = this.hessian.diagonal[k];
    if (!(curvature > 0)) return 0;
    const previous = this.theta[k];
    const target = previous - this.getGradient(k) / curvature;
    const targetNorm = target < 0 && penalty.isBounded(id) ? 0 : Math.abs(target);
    // Under a concave penalty, zero may be a worse local minimum than the current value.
    const isZero =
      targetNorm * curvature <= penalty.getThreshold(id) * THRESHOLD_MARGIN &&
      (previous === 0 || penalty.isConvex);
    const newNorm = isZero ? 0 : penalty.computeProx(id, targetNorm, 1 / curvature);
    return this.#applyUpdate(k, newNorm && Math.sign(target) * newNorm, curvature);
  }

  /** A proximal gradient step on the variables of block b. */
  #updateGroup(b: number): number {
    const { penalty, theta } = this;
    const id = this.blocks.ids[b];
    const start = this.blocks.starts[b];
    const end = this.blocks.starts[b + 1];
    this.#lipschitzConstants[b] ??= computeLipschitzBound(this.hessian, start, end);
    const curvature = this.#lipschitzConstants[b];
    if (!(curvature > 0)) return 0;
    const targets = this.#targets;
    const lowerBound = penalty.isBounded(id) ? 0 : -Infinity;
    for (let k = start; k < end; k++)
      targets[k] = Math.max(lowerBound, theta[k] - this.getGradient(k) / curvature);
    const targetNorm = norm(targets, start, end);
    const shrinkage = targetNorm && penalty.computeProx(id, targetNorm, 1 / curvature) / targetNorm;
    let decrease = 0;
    for (let k = start; k < end; k++)
      decrease += this.#applyUpdate(k, shrinkage && shrinkage * targets[k], curvature);
    return decrease;
  }

  #applyUpdate(k: number, value: number, curvature: number): number {
    const previous = this.theta[k];
    if (value !== 0) this.nonZeroCount++;
    if ((value === 0) !== (previous === 0)) this.supportChangeCount++;
    this.setVariable(k, value);
    return curvature * (value - previous) * (value - previous);
  }
}

/** Bounds a diagonal block's largest eigenvalue by its trace and by Gershgorin's theorem. */
function computeLipschitzBound({ diagonal, matrix }: Hessian, start: number, end: number): number {
  let trace = 0;
  let maxRowSum = matrix ? 0 : Infinity;
  for (let k = start; k < end; k++) {
    trace += diagonal[k];
    let rowSum = 0;
    for (let i = start; matrix && i < end; i++) rowSum += Math.abs(matrix[k * diagonal.length + i]);
    maxRowSum = Math.max(maxRowSum, rowSum);
  }
  return Math.min(trace, maxRowSum);
}

/** Converts a gradient to the Hessian's centered variables. `intercept` is an index, or −1. */
export function centerGradient(
  { offsets }: Hessian,
  gradient: Float64Array,
  intercept: number,
): Float64Array {
  const centered = gradient.slice();
  for (let k = 0; intercept >= 0 && k < gradient.length; k++)
    centered[k] -= offsets[k] * gradient[intercept];
  return centered;
}
