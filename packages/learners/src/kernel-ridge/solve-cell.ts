import type { Covariance } from "@tunekit/kernels/gaussian-process";
import {
  computeSquaredNorms,
  createColumnWriter,
  type Observations,
} from "@tunekit/kernels/gaussian-process";
import {
  allowsSinglePrecision,
  computeMeanSquaredNorm,
  createPointSet,
  getPointSetBytes,
} from "@tunekit/kernels/spatial";
import {
  addCrossProducts,
  type Block,
  Cholesky,
  ConjugateGradients,
  computeDotProduct,
  createMatrixView,
  getSubmatrixView,
  type Matrix,
  norm,
  take,
  Workspace,
} from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import type { LinearTrend } from "./module.js";
import { createNystromPreconditioner, getNystromBytes } from "./nystrom-preconditioner.js";

/** The covariance function, and the point at which its linear trend is 0. */
export interface Prior extends Covariance {
  origin: Float64Array;
}

/** The rows of one cell. */
export interface CellProblem extends Observations {
  points: Matrix;
  /** Requests `heldOutErrors`. Each run of equal values is left out together. */
  heldOutGroups?: Int32Array;
}

/** The dual coefficients A⁻¹z of one cell. */
export interface CellSolution {
  coefficients: Float64Array;
  trend?: LinearTrend;
  heldOutErrors?: Float64Array;
}

/** From this many rows, conjugate gradients are usually faster than a Cholesky factor. */
const MIN_ITERATIVE_ROWS = 800;

/** A Cholesky factor of n rows costs about as much as n / this conjugate-gradient iterations. */
const ROWS_PER_ITERATION = 12;

/** The relative residual at which the two solvers agree to the precision of a prediction. */
const RESIDUAL_TOLERANCE = 1e-10;

/** The residual may grow at first, so its rate is checked only after this share of the iterations. */
const WARM_UP_SHARE = 0.15;

/** Columns of A, or of its inverse factor, that are computed between yields. */
const COLUMNS_PER_STEP = 32;

/** Writes the upper triangle of the covariance matrix to A. */
function* fillMatrix(
  workspace: Workspace,
  A: Block,
  problem: CellProblem,
  prior: Prior,
): Steps<void> {
  const { points, weights } = problem;
  const size = points.rows;
  // A coefficient is a residual times weight / alpha, and |∂k/∂d²| is about 1.
  const sensitivity = ((1 + prior.trendVariance) * norm(weights)) / prior.alpha;
  const isSingle = allowsSinglePrecision(computeMeanSquaredNorm(points), sensitivity);
  const pointSet = createPointSet(workspace, points, isSingle);
  const squaredDistances = workspace.allocateFloat64(size).address;
  const scratch = workspace.allocateFloat64(size).address;
  const norms = prior.trendVariance > 0 ? computeSquaredNorms(points, prior.origin) : size;
  const writeColumn = createColumnWriter(
    workspace,
    problem,
    prior,
    workspace.allocateFloat64(norms),
  );
  for (let j = 0; j < size; j++) {
    const values = A.getAddress(j * size);
    pointSet.computeMemberDistances(pointSet, j, squaredDistances, "triangular");
    writeColumn(j, { squaredDistances, scratch, exponentials: values, values });
    if (j % COLUMNS_PER_STEP === 0) yield;
  }
}

/** Returns A⁻¹z, or `undefined` once the convergence rate shows that a factor would be cheaper. */
function* solveIteratively(
  workspace: Workspace,
  A: Block,
  { targets, weights }: Observations,
  alpha: number,
): Steps<Float64Array | undefined> {
  const size = targets.length;
  const noise = weights.map((weight) => alpha / weight);
  const solver = new ConjugateGradients(workspace, {
    rhs: targets,
    multiply: (x, out) => workspace.simd.multiplySymmetric(A.address, size, x.address, out.address),
    precondition: yield* createNystromPreconditioner(workspace, A, noise),
  });
  const initialNorm = norm(targets);
  for (let iteration = 0; ; iteration++) {
    const residualNorm = norm(solver.residual.values);
    if (residualNorm <= RESIDUAL_TOLERANCE * initialNorm) return solver.solution.values.slice();
    const progress =
      ((iteration * ROWS_PER_ITERATION) / size - WARM_UP_SHARE) / (1 - WARM_UP_SHARE);
    const isTooSlow =
      progress > 0 && !(residualNorm <= RESIDUAL_TOLERANCE ** progress * initialNorm);
    if (isTooSlow || solver.iterate() !== "complete") return undefined;
    yield;
  }
}

/** Replaces the coefficients c with the leave-group-out errors ((A⁻¹)_GG)⁻¹·c_G of each group G. */
function* computeHeldOutErrors(
  workspace: Workspace,
  cholesky: Cholesky,
  coefficients: Block,
  groups: Int32Array,
): Steps<void> {
  const { simd } = workspace;
  const size = groups.length;
  const starts = [...groups.keys().filter((i) => groups[i] !== groups[i - 1]), size];
  for (let first = 0, last = 1; first < starts.length - 1; first = last++) {
    const left = starts[first];
    while (starts[last + 1] - left <= COLUMNS_PER_STEP) last++;
    workspace.withScratch(() => {
      const [rows, columns] = [size - left, starts[last] - left];
      const inverseFactor = createMatrixView(
        workspace.allocateFloat64(rows * columns).address,
        rows,
        columns,
      );
      const inverse = createMatrixView(
        workspace.allocateFloat64(columns * columns).address,
        columns,
      );
      cholesky.computeInverseColumns(left, inverseFactor);
      for (let group = first; group < last; group++) {
        const [offset, count] = [starts[group] - left, starts[group + 1] - starts[group]];
        const groupColumns = getSubmatrixView(inverseFactor, 0, offset, rows, count);
        const block = getSubmatrixView(inverse, offset, offset, count, count);
        addCrossProducts(simd, groupColumns, groupColumns, block, { upper: true });
        new Cholesky(simd, block).solve(coefficients.getAddress(starts[group]));
      }
    });
    yield;
  }
}

function* solveSystem(
  workspace: Workspace,
  problem: CellProblem,
  prior: Prior,
): Steps<CellSolution> {
  const { targets, heldOutGroups } = problem;
  const size = targets.length;
  const A = workspace.allocateFloat64(size * size);
  const solution = workspace.allocateFloat64(targets);
  yield* fillMatrix(workspace, A, problem, prior);
  if (!heldOutGroups && size >= MIN_ITERATIVE_ROWS) {
    const coefficients = yield* solveIteratively(workspace, A, problem, prior.alpha);
    if (coefficients) return { coefficients };
  }
  const cholesky = yield* Cholesky.factorInSteps(workspace.simd, createMatrixView(A.address, size));
  cholesky.solve(solution.address);
  const coefficients = solution.values.slice();
  if (!heldOutGroups) return { coefficients };
  yield* computeHeldOutErrors(workspace, cholesky, solution, heldOutGroups);
  return { coefficients, heldOutErrors: solution.values.slice() };
}

/** The primal form of the linear kernel: slopes = trendVariance·Σ cᵢ·(uᵢ − origin). */
function computeTrend(points: Matrix, coefficients: Float64Array, prior: Prior): LinearTrend {
  const coefficientSum = coefficients.reduce((sum, value) => sum + value);
  const slopes = prior.origin.map((origin, j) => {
    const { values, rowIndices } = points.getColumnEntries(j);
    const product = computeDotProduct(
      values,
      rowIndices ? take(coefficients, rowIndices) : coefficients,
    );
    return prior.trendVariance * (product - coefficientSum * origin);
  });
  return { slopes, intercept: 0 - computeDotProduct(slopes, prior.origin) };
}

/** Solves the kernel ridge regression of one cell. */
export function* solveCell(problem: CellProblem, prior: Prior): Steps<CellSolution> {
  const { points } = problem;
  const size = points.rows;
  const workspace = Workspace.borrow(
    8 * size * (size + 2 * COLUMNS_PER_STEP) + getPointSetBytes(points) + getNystromBytes(size),
  );
  const solution = yield* solveSystem(workspace, problem, prior);
  workspace.release();
  if (prior.trendVariance === 0) return solution;
  return { ...solution, trend: computeTrend(points, solution.coefficients, prior) };
}
