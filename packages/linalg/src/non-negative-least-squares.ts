import { Cholesky } from "./simd/cholesky.js";
import { Workspace } from "./simd/workspace.js";

/** Added to the unit diagonal. It makes the solution unique: duplicate columns get equal values. */
const DIAGONAL_RIDGE = 1e-9;

/** A gradient below this fraction of the largest initial one is rounding error. */
const RELATIVE_TOLERANCE = 1e-12;

/** Lawson and Hanson's bound on the outer iterations, per variable. */
const ITERATIONS_PER_VARIABLE = 3;

/**
 * Minimizes ½xᵀHx − gᵀx subject to x ≥ 0, by the active-set method of Lawson and Hanson (1974).
 * For least squares, `hessian` is H = AᵀA and `linear` is g = Aᵀb. H may be singular.
 */
export function solveNonNegativeLeastSquares(
  hessian: Float64Array,
  linear: Float64Array,
): Float64Array {
  const size = linear.length;
  // Jacobi scaling gives H a unit diagonal. A zero column gets scale 0, and so stays at x = 0.
  const scales = linear.map((_, j) => 1 / Math.sqrt(hessian[j * size + j] || Infinity));
  const getEntry = (i: number, j: number): number =>
    i === j ? 1 + DIAGONAL_RIDGE : hessian[j * size + i] * scales[i] * scales[j];
  const g = linear.map((value, j) => value * scales[j]);
  const tolerance = RELATIVE_TOLERANCE * g.reduce((a, b) => Math.max(a, b), 0);
  const workspace = Workspace.borrow(8 * size * (size + 1) + 128);

  const solveUnconstrained = (indices: number[]): Float64Array =>
    workspace.withScratch(() => {
      const count = indices.length;
      const entries = indices.flatMap((j) => indices.map((i) => getEntry(i, j)));
      const { address } = workspace.allocateFloat64(entries);
      const solution = workspace.allocateFloat64(indices.map((j) => g[j]));
      const panel = { address, stride: count, rows: count, columns: count };
      new Cholesky(workspace.simd, panel).solve(solution.address);
      return solution.values.slice();
    });

  const x = new Float64Array(size);
  let freeIndices: number[] = [];
  for (let iteration = 0; iteration < ITERATIONS_PER_VARIABLE * size; iteration++) {
    const violations = g.map((value, j) =>
      x[j] > 0 ? 0 : freeIndices.reduce((rest, i) => rest - getEntry(i, j) * x[i], value),
    );
    const entering = violations.reduce(
      (best, value, j) => (value > violations[best] ? j : best),
      0,
    );
    if (!(violations[entering] > tolerance)) break;
    freeIndices.push(entering);
    // Step toward the unconstrained solution, and fix each variable that reaches 0 first.
    for (let blockingIndex = 0; blockingIndex >= 0 && freeIndices.length > 0; ) {
      const target = solveUnconstrained(freeIndices);
      let step = 1;
      blockingIndex = -1;
      for (const [k, j] of freeIndices.entries()) {
        if (target[k] >= 0 || x[j] / (x[j] - target[k]) >= step) continue;
        step = x[j] / (x[j] - target[k]);
        blockingIndex = j;
      }
      for (const [k, j] of freeIndices.entries()) {
        x[j] = j === blockingIndex ? 0 : Math.max(0, x[j] + step * (target[k] - x[j]));
      }
      freeIndices = freeIndices.filter((j) => x[j] > 0);
    }
  }
  workspace.release();
  return x.map((value, j) => value * scales[j]);
}
