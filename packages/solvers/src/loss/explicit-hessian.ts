import type { Workspace } from "@tunekit/linalg";
import { COORDINATE_UPDATE_NS } from "../cost-model.js";
import type { Hessian, HessianCursor, Secant } from "./mean-loss.js";

/** A BFGS update is skipped if sᵀy is below this fraction of sᵀHs, which keeps H nonsingular. */
const MIN_CURVATURE_RATIO = 1e-3;

/** A Hessian stored as a full matrix (glmnet's covariance updates), so that no update reads X. */
export function createExplicitHessian(
  workspace: Workspace,
  { variables, offsets }: Pick<Hessian, "variables" | "offsets">,
  matrix: Float64Array,
  isQuasiNewton = false,
): Hessian {
  const size = variables.length;
  const diagonal = new Float64Array(size);
  for (let k = 0; k < size; k++) diagonal[k] = matrix[k * size + k];
  const sweepCost = size * (COORDINATE_UPDATE_NS.prox + COORDINATE_UPDATE_NS.perVariable * size);
  function createCursor(): HessianCursor {
    const { simd } = workspace;
    const { address } = workspace.allocateFloat64(matrix);
    const products = workspace.allocateFloat64(size);
    return {
      getProduct: (k) => products.values[k],
      move: (k, amount) => simd.axpy(amount, address + 8 * k * size, products.address, size),
    };
  }
  return { variables, offsets, matrix, diagonal, sweepCost, isQuasiNewton, createCursor };
}

/** H ← H − HssᵀH / sᵀHs + yyᵀ / sᵀy, in place, for the step s and the gradient change y. */
function applyBfgsUpdate(workspace: Workspace, matrix: number, secant: Secant): void {
  const { simd } = workspace;
  const n = secant.step.length;
  const [s, y, product] = [secant.step, secant.gradientChange, n].map((v) =>
    workspace.allocateFloat64(v),
  );
  simd.dotColumns(matrix, n, 0, n, s.address, product.address);
  const predicted = simd.dot(product.address, s.address, n);
  const observed = simd.dot(y.address, s.address, n);
  if (!(predicted > 0 && observed > MIN_CURVATURE_RATIO * predicted)) return;
  for (let k = 0; k < n; k++) {
    simd.axpy(-product.values[k] / predicted, product.address, matrix + 8 * k * n, n);
    simd.axpy(y.values[k] / observed, y.address, matrix + 8 * k * n, n);
  }
}

/** A quasi-Newton Hessian: `previous` times `traceRatio`, with a BFGS update by any `secant`. */
export function updateHessian(
  workspace: Workspace,
  previous: Hessian,
  traceRatio: number,
  secant?: Secant,
): Hessian {
  return workspace.withScratch(() => {
    const block = workspace.allocateFloat64(previous.matrix as Float64Array);
    workspace.simd.shiftScale(block.address, 0, traceRatio, block.address, block.length);
    if (secant) applyBfgsUpdate(workspace, block.address, secant);
    return createExplicitHessian(workspace, previous, block.values.slice(), true);
  });
}

/** Whether two lists hold the same numbers in the same order. */
export function areEqualLists(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
