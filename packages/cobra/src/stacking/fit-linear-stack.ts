import {
  addCrossProducts,
  copyUpperToLower,
  createMatrixView,
  type DenseMatrix,
  moments,
  norm,
  solveNonNegativeLeastSquares,
  TunekitError,
  Workspace,
} from "@tunekit/linalg";
import type { RegressionData } from "@tunekit/model";
import type { LinearStack } from "./linear-stack.js";

/** The base learners' predictions as X, and the targets. */
export type StackData = RegressionData & { X: DenseMatrix };

/** The cost of a stack is cubic in the number of base learners. */
const MAX_BASE_LEARNERS = 2000;

/** Computes the weighted Gram matrix of `size` columns, in units of y's deviation to avoid overflow. */
function computeGram(
  { X, y, weights }: StackData,
  size: number,
  getEntry: (row: number, column: number) => number,
  extraRow?: Float64Array,
): Float64Array {
  if (X.columns > MAX_BASE_LEARNERS) {
    const message = `A stack of ${X.columns} machines is past the limit of ${MAX_BASE_LEARNERS}.`;
    throw new TunekitError("too_large", message);
  }
  const rows = y.length + 1;
  const { deviation, mean } = moments(y, weights);
  const maxWeight = weights?.reduce((a, b) => Math.max(a, b)) ?? 1;
  const unit = deviation || Math.abs(mean) || 1;
  const rowScales = y.map((_, i) => Math.sqrt((weights?.[i] ?? 1) / maxWeight) / unit);
  const workspace = Workspace.borrow(8 * size * (rows + size) + 128);
  const design = workspace.allocateFloat64(rows * size);
  const gram = workspace.allocateFloat64(size * size);
  const { values } = design;
  for (let j = 0; j < size; j++) {
    for (let i = 0; i < y.length; i++) values[j * rows + i] = rowScales[i] * getEntry(i, j);
    if (extraRow) values[j * rows + y.length] = extraRow[j] / unit;
  }
  const designPanel = createMatrixView(design.address, rows, size);
  const gramPanel = createMatrixView(gram.address, size);
  addCrossProducts(workspace.simd, designPanel, designPanel, gramPanel, { upper: true });
  copyUpperToLower(workspace.simd, gramPanel);
  const result = gram.values.slice();
  workspace.release();
  return result;
}

/** Least squares with non-negative weights and an intercept. */
function fitNonNegativeStack(data: StackData): LinearStack {
  const { X, y, weights: rowWeights } = data;
  const size = X.columns;
  const columns = [...Array.from({ length: size }, (_, j) => X.getColumn(j)), y];
  const means = columns.map((column) => moments(column, rowWeights).mean);
  const gram = computeGram(data, size + 1, (i, j) => columns[j][i] - means[j]);
  const targetStart = size * (size + 1);
  const hessian = gram.subarray(0, targetStart).filter((_, index) => index % (size + 1) < size);
  const weights = solveNonNegativeLeastSquares(hessian, gram.subarray(targetStart, -1));
  return { weights, intercept: weights.reduce((sum, w, j) => sum - w * means[j], means[size]) };
}

/**
 * Minimizes wᵀGw + ridge · min(diag G) · ‖w‖² over non-negative weights that sum to 1. G is the Gram
 * matrix of the base learners' errors less `biases`, with `extraRow` appended.
 */
export function fitSimplexWeights(
  data: StackData,
  {
    biases,
    ridge = 0,
    extraRow,
  }: { biases?: Float64Array; ridge?: number; extraRow?: Float64Array } = {},
): Float64Array {
  const { X, y } = data;
  const getError = (i: number, j: number): number =>
    X.values[j * X.rows + i] - y[i] - (biases?.[j] ?? 0);
  const gram = computeGram(data, X.columns, getError, extraRow);
  const squaredErrors = gram.filter((_, index) => index % (X.columns + 1) === 0);
  const penalty = ridge * Math.min(...squaredErrors);
  for (let index = 0; index < gram.length; index += X.columns + 1) gram[index] += penalty;
  // The minimizer of wᵀGw on the simplex is proportional to that of wᵀGw/2 − Σw over w ≥ 0. Adding a
  // constant to G leaves the former unchanged, and bounds the latter when some mixture has no error.
  const offset = Math.min(...squaredErrors.filter((error) => error > 0), y.length);
  const solution = solveNonNegativeLeastSquares(
    gram.map((entry) => entry + offset),
    new Float64Array(X.columns).fill(1),
  );
  const sum = solution.reduce((a, b) => a + b);
  return solution.map((weight) => weight / sum);
}

/** Returns one-hot weights that select the first minimum of `losses`. */
export function selectMinimum(losses: number[]): Float64Array {
  const bestIndex = losses.indexOf(Math.min(...losses));
  return Float64Array.from(losses, (_, j) => Number(j === bestIndex));
}

function selectBestLearner({ X, y, weights }: StackData): LinearStack {
  const errors = Array.from({ length: X.columns }, (_, j) =>
    norm(X.getColumn(j).map((value, i) => Math.sqrt(weights?.[i] ?? 1) * (value - y[i]))),
  );
  return { weights: selectMinimum(errors), intercept: 0 };
}

/** The built-in meta-learners for regression, by name. */
export const STACK_FITTERS = {
  convex: (data) => ({ weights: fitSimplexWeights(data), intercept: 0 }),
  stacking: fitNonNegativeStack,
  best: selectBestLearner,
  mean: ({ X }) => ({ weights: new Float64Array(X.columns).fill(1 / X.columns), intercept: 0 }),
} satisfies Record<string, (data: StackData) => LinearStack>;
