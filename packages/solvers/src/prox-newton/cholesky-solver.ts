import { type Block, Cholesky, createMatrixView, Workspace } from "@tunekit/linalg";
import { areEqualLists } from "../loss/explicit-hessian.js";
import type { Hessian } from "../loss/mean-loss.js";
import type { ActiveSet } from "./active-set.js";

/** A column is linearly dependent if its pivot is below this fraction of its diagonal entry. */
const PIVOT_TOLERANCE = 1e-12;
/** Enough values for 63 variables, so that a small problem allocates once. */
const MIN_CAPACITY = 4096;

/**
 * The relative diagonal shift for a singular Hessian. Steps then follow its null space until a
 * variable reaches zero.
 */
export const SINGULAR_DAMPING = 1e-11;

/** A factored Hessian. It is valid until its {@link CholeskySolver} factors another. */
export interface Factorization {
  readonly isSingular: boolean;
  /** A solution, which is zero in any dependent column. */
  solve(rhs: ArrayLike<number>): Float64Array;
}

/** Factors the objective's Hessian on an active set. The hypergradient reuses the last factor. */
export class CholeskySolver {
  #memory?: { workspace: Workspace; block: Block };
  #last?: { hessian: Hessian; activeSet: ActiveSet; damping: number; factorization: Factorization };

  /** `hessian` must be explicit. Its diagonal is multiplied by 1 + `damping`. */
  factorize(hessian: Hessian, activeSet: ActiveSet, damping = 0): Factorization {
    const last = this.#last;
    if (
      last?.hessian === hessian &&
      last.damping === damping &&
      activeSet.groups.length + last.activeSet.groups.length === 0 &&
      areEqualLists(last.activeSet.positions, activeSet.positions) &&
      areEqualLists(last.activeSet.penaltyDiagonal, activeSet.penaltyDiagonal)
    ) {
      return last.factorization;
    }
    const size = activeSet.positions.length;
    const { workspace, block } = this.#reserve(size * (size + 1));
    fillUpperTriangle(block.values, hessian, activeSet, damping);
    const cholesky = new Cholesky(
      workspace.simd,
      createMatrixView(block.address, size),
      PIVOT_TOLERANCE,
    );
    const vector = block.values.subarray(size * size, size * (size + 1));
    const factorization: Factorization = {
      isSingular: cholesky.rank < size,
      solve(rhs) {
        vector.set(rhs);
        cholesky.solve(vector.byteOffset);
        return vector.slice();
      },
    };
    this.#last = { hessian, activeSet, damping, factorization };
    return factorization;
  }

  /** Releases the workspace, and drops the cached factorization. */
  release(): void {
    this.#memory?.workspace.release();
    this.#memory = this.#last = undefined;
  }

  #reserve(length: number): { workspace: Workspace; block: Block } {
    if (this.#memory && this.#memory.block.length >= length) return this.#memory;
    const capacity = Math.max(2 * length, MIN_CAPACITY);
    this.release();
    const workspace = Workspace.borrow(8 * capacity);
    this.#memory = { workspace, block: workspace.allocateFloat64(capacity) };
    return this.#memory;
  }
}

/** Writes the upper triangle of the loss's Hessian plus the penalty's, on the active set. */
function fillUpperTriangle(
  out: Float64Array,
  hessian: Hessian,
  activeSet: ActiveSet,
  damping: number,
): void {
  const { positions, penaltyDiagonal, directions } = activeSet;
  const matrix = hessian.matrix as Float64Array;
  const size = positions.length;
  for (let b = 0; b < size; b++) {
    const columnStart = positions[b] * hessian.variables.length;
    for (let a = 0; a <= b; a++) out[b * size + a] = matrix[columnStart + positions[a]];
    out[b * size + b] = out[b * size + b] * (1 + damping) + penaltyDiagonal[b];
  }
  for (const { start, end, weight } of activeSet.groups) {
    for (let b = start; b < end; b++) {
      for (let a = start; a <= b; a++) out[b * size + a] += weight * directions[a] * directions[b];
    }
  }
}
