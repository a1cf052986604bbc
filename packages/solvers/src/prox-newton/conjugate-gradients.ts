import { type Block, ConjugateGradients, computeDotProduct } from "@tunekit/linalg";
import type { MatrixFreeHessian } from "../loss/matrix-free-hessian.js";
import type { ActiveSet } from "./active-set.js";
import type { Factorization } from "./cholesky-solver.js";

/** Iteration stops at a relative residual of `tol`, or after `maxPasses`. */
export interface IterationLimits {
  tol: number;
  maxPasses: number;
}

function computeDiagonalNorm(x: Float64Array, inverses: Float64Array): number {
  let squares = 0;
  for (let i = 0; i < x.length; i++) if (inverses[i] > 0) squares += (x[i] / inverses[i]) * x[i];
  return Math.sqrt(squares);
}

/** Diagonal entries within this ratio get one common preconditioner value on wide data. */
const MAX_UNIFORM_RATIO = 3;

/**
 * The inverse diagonal of the Hessian. On wide data most eigenvalues equal the ridge, and that
 * cluster takes one iteration. Jacobi scaling would spread it, so similar columns get a common
 * value.
 */
function computeJacobiPreconditioner(
  { diagonal, loss }: MatrixFreeHessian,
  { positions, penaltyDiagonal }: ActiveSet,
): Float64Array {
  const inverses = new Float64Array(positions.length);
  let [min, max] = [Infinity, 0];
  for (let i = 0; i < inverses.length; i++) {
    const entry = diagonal[positions[i]] + penaltyDiagonal[i];
    if (entry > 0) inverses[i] = 1 / entry;
    if (penaltyDiagonal[i] > 0 && entry < min) min = entry;
    if (penaltyDiagonal[i] > 0 && entry > max) max = entry;
  }
  const isWide = inverses.length > loss.outputs * loss.rows.length;
  for (let i = 0; isWide && max <= MAX_UNIFORM_RATIO * min && i < inverses.length; i++)
    if (penaltyDiagonal[i] > 0) inverses[i] = 2 / (min + max);
  return inverses;
}

/** out += Σ weight·uuᵀx, the rank-one terms of the group penalty's Hessian. */
function addGroupProducts(activeSet: ActiveSet, x: Float64Array, out: Float64Array): void {
  const { directions } = activeSet;
  for (const { start, end, weight } of activeSet.groups) {
    const projection = weight * computeDotProduct(directions, x, start, end);
    for (let i = start; i < end; i++) out[i] += projection * directions[i];
  }
}

/**
 * Solves the Newton system on an active set by conjugate gradients, with a given `preconditioner`
 * or else Jacobi's. It stops once x, in the diagonal's norm, exceeds `radius` (Steihaug, 1983). It
 * must run in scratch memory.
 */
export function solveByConjugateGradients(
  hessian: MatrixFreeHessian,
  activeSet: ActiveSet,
  rhs: Float64Array,
  options: IterationLimits & { radius?: number; preconditioner?: Factorization },
): { x: Float64Array; converged: boolean; passes: number } {
  const { tol, maxPasses, radius = Infinity, preconditioner } = options;
  const size = rhs.length;
  const { workspace } = hessian.loss.design;
  const { simd } = workspace;
  const multiply = hessian.createOperator(activeSet.positions);
  const inverses = workspace.allocateFloat64(
    preconditioner ? size : computeJacobiPreconditioner(hessian, activeSet),
  );
  const penaltyDiagonal = workspace.allocateFloat64(activeSet.penaltyDiagonal);
  const computeNorm = ({ values }: Block): number => computeDiagonalNorm(values, inverses.values);
  const solver = new ConjugateGradients(workspace, {
    rhs,
    multiply(vector, out) {
      multiply(vector.address, out.address);
      simd.weightedAxpy(1, penaltyDiagonal.address, vector.address, out.address, size);
      addGroupProducts(activeSet, vector.values, out.values);
    },
    precondition(residual, out) {
      if (preconditioner) out.values.set(preconditioner.solve(residual.values));
      else simd.multiply(residual.address, inverses.address, out.address, size);
    },
  });
  const getMaxStepLength =
    radius < Infinity ? (direction: Block) => radius / computeNorm(direction) : undefined;
  const targetResidual = tol * tol * solver.squaredResidualNorm;
  let passes = 0;
  for (; solver.squaredResidualNorm > targetResidual && passes < maxPasses; passes++) {
    const status = solver.iterate(getMaxStepLength);
    if (status === "singular") break;
    if (status === "truncated" || (getMaxStepLength && computeNorm(solver.solution) > radius))
      return { x: solver.solution.values.slice(), converged: false, passes: passes + 1 };
  }
  const converged = solver.squaredResidualNorm <= targetResidual;
  return { x: solver.solution.values.slice(), converged, passes };
}
