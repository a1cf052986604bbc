// The leverages of a penalized fit, and the leave-one-out scores that they approximate (Rahnama Rad
// and Maleki, 2020). A cell is one score of one row, and Z holds the active columns at every cell.
import {
  addCrossProducts,
  addScaled,
  Cholesky,
  computeDotProduct,
  createMatrixView,
  normalizeWeights,
  range,
  TunekitError,
  take,
  Workspace,
} from "@tunekit/linalg";
import type { DatafitRows } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { type Alpha, readAlpha } from "./alpha.js";
import type { BaseProblem } from "./base-problem.js";
import { getView } from "./base-problem.js";
import { type Fit, getFitState } from "./fit.js";
import { type ActiveSet, createActiveSet } from "./prox-newton/active-set.js";

/** What a fit's leverages determine. */
export interface LeverageSummary {
  /** The trace of the leverage matrix, intercepts included. */
  degreesOfFreedom: number;
  /** The weighted mean datafit at the approximate leave-one-out scores. It may be infinite. */
  leaveOneOutLoss: number;
}

/** The penalty's Hessian in the columns of Z. */
type PenaltyHessian = Pick<ActiveSet, "penaltyDiagonal" | "directions" | "groups">;

/** The most values in Z, which is dense and is held three times: 1.2 GB in all. */
const MAX_VALUES = 5e7;
/** The rows that are solved between yields. */
const ROWS_PER_STEP = 256;

function transpose(vectors: readonly Float64Array[], length: number): Float64Array[] {
  const transposed = Array.from({ length }, () => new Float64Array(vectors.length));
  for (const [k, vector] of vectors.entries())
    for (let i = 0; i < length; i++) transposed[i][k] = vector[i];
  return transposed;
}

/** Computes the upper triangle of the inner products of `left` with `right`, in `workspace`. */
function computeProducts(
  workspace: Workspace,
  left: Float64Array[],
  right: Float64Array[],
): Float64Array {
  const length = left[0]?.length ?? 0;
  const [a, b] = [left, right].map((vectors) => {
    const block = workspace.allocateFloat64(vectors.length * length);
    for (const [k, vector] of vectors.entries()) block.values.set(vector, k * length);
    return createMatrixView(block.address, length, vectors.length);
  });
  // One more column holds a right-hand side.
  const out = workspace.allocateFloat64(left.length * (left.length + 1));
  addCrossProducts(workspace.simd, a, b, createMatrixView(out.address, left.length), {
    upper: true,
  });
  return out.values;
}

/**
 * Ridge-penalized columns affect the leverages only through ZP⁻¹Zᵀ. If they outnumber the cells,
 * this replaces them by that matrix's Cholesky factor, with a unit penalty.
 */
function reduceColumns(
  columns: Float64Array[],
  penalty: PenaltyHessian,
): [Float64Array[], PenaltyHessian] {
  const { penaltyDiagonal, groups } = penalty;
  const size = columns[0]?.length ?? 0;
  const ridge = columns.flatMap((column, k) => {
    const factor = 1 / Math.sqrt(penaltyDiagonal[k]);
    return penaltyDiagonal[k] > 0 ? [column.map((value) => value * factor)] : [];
  });
  if (groups.length > 0 || ridge.length <= size) return [columns, penalty];
  const workspace = Workspace.borrow();
  const cells = transpose(ridge, size);
  const kernel = computeProducts(workspace, cells, cells);
  new Cholesky(workspace.simd, createMatrixView(kernel.byteOffset, size));
  const factor = cells.map((_, i) => kernel.slice(i * size, (i + 1) * size).fill(0, i + 1));
  workspace.release();
  const isKept = (_: unknown, k: number): boolean => !(penaltyDiagonal[k] > 0);
  const diagonal = Float64Array.from([...penaltyDiagonal.filter(isKept), ...cells.map(() => 1)]);
  return [
    [...columns.filter(isKept), ...transpose(factor, size)],
    { ...penalty, penaltyDiagonal: diagonal },
  ];
}

/** Multiplies a vector of cells by the loss's Hessian in the scores: diag(curvatures) − uuᵀ per row. */
function multiplyByCurvature(
  { weights, curvatures, couplings }: DatafitRows,
  vector: Float64Array,
): Float64Array {
  const product = new Float64Array(vector.length);
  const rowCount = weights.length;
  for (let i = 0; i < rowCount; i++) {
    let projection = 0;
    for (let c = i; c < vector.length; c += rowCount) projection += couplings[c] * vector[c];
    for (let c = i; c < vector.length; c += rowCount)
      product[c] = weights[i] * (curvatures[c] * vector[c] - couplings[c] * projection);
  }
  return product;
}

/** Solves a small system by Gauss–Jordan elimination. Each of `equations` ends with its right-hand side. */
function solveSmallSystem(equations: Float64Array[]): number[] {
  for (const [c, pivot] of equations.entries()) {
    // A leverage of 1 gives a zero pivot.
    pivot[c] ||= Number.EPSILON;
    for (const other of equations)
      if (other !== pivot) addScaled(other, -other[c] / pivot[c], pivot);
  }
  return equations.map((equation, c) => equation[equations.length] / equation[c]);
}

/** The datafit at `fit` on the rows of positive weight, with Z and the penalty's Hessian. */
function* linearize(
  problem: BaseProblem,
  alpha: Alpha,
  fit: Fit,
): Steps<[DatafitRows, Float64Array[], PenaltyHessian]> {
  const slice = yield* getView(problem).getSlice();
  const penalty = slice.createPenalty(readAlpha("alpha", alpha, problem.alphaLength));
  const { layout, outputs, design } = slice.data;
  const { scales, means } = slice.stats;
  const { theta } = getFitState(slice, penalty, fit);
  const activeSet = createActiveSet(penalty, layout, take(theta, layout.variables));
  const { X, features, sampleWeight, datafit } = problem;
  const kept = range(problem.rows).filter((row) => sampleWeight?.[row] !== 0);
  const size = kept.length * outputs;
  if (size * activeSet.positions.length > MAX_VALUES) {
    const message = `The leverages of ${size} scores in ${activeSet.positions.length} coefficients exceed the limit of ${MAX_VALUES} values; use cross-validation.`;
    throw new TunekitError("too_large", message);
  }

  const dense = new Float64Array(problem.rows);
  const columns = Array.from(take(layout.variables, activeSet.positions), (variable) => {
    const j = variable % (features + 1);
    const column = new Float64Array(size);
    const first = Math.floor(variable / (features + 1)) * kept.length;
    if (j === features) return column.fill(scales[j], first, first + kept.length);
    const { values, rowIndices } = X.getColumnEntries(j);
    dense.fill(0);
    for (let k = 0; k < values.length; k++) dense[rowIndices?.[k] ?? k] = values[k];
    const center = scales[features] && design.shifts[j] + means[j];
    for (let i = 0; i < kept.length; i++) column[first + i] = (dense[kept[i]] - center) * scales[j];
    return column;
  });

  const [scores, slopes, curvatures, couplings] = [0, 0, 0, 0].map(() => new Float64Array(size));
  for (const [c, intercept] of (fit.intercepts ?? [fit.intercept]).entries()) {
    const product = X.times(fit.coef.subarray(c * features, (c + 1) * features));
    for (let i = 0; i < kept.length; i++)
      scores[c * kept.length + i] = product[kept[i]] + intercept;
  }
  const weights = normalizeWeights(kept.length, sampleWeight && take(sampleWeight, kept));
  const rows = { y: take(problem.y, kept), weights, scores, slopes, curvatures, couplings };
  datafit.evaluate(rows);
  return [rows, columns, activeSet];
}

/**
 * @internal Computes the leverages of `fit`, the solution at `alpha`. With H the objective's Hessian,
 * S = ZH⁻¹Zᵀ on a row's cells, and g and D the row's weighted derivatives, its leverage is the trace
 * of DS, and one Newton step without the row moves its scores by (I − SD)⁻¹Sg.
 */
export function* computeLeverages(
  problem: BaseProblem,
  alpha: Alpha,
  fit: Fit,
): Steps<LeverageSummary> {
  const [rows, ...linearization] = yield* linearize(problem, alpha, fit);
  const [columns, { penaltyDiagonal, directions, groups }] = reduceColumns(...linearization);
  const { weights, scores, slopes, curvatures, couplings } = rows;
  const size = columns.length;
  const workspace = Workspace.borrow();
  const weighted = columns.map((column) => multiplyByCurvature(rows, column));
  const hessian = computeProducts(workspace, columns, weighted);
  for (let k = 0; k < size; k++) hessian[k * size + k] += penaltyDiagonal[k];
  for (const { start, end, weight } of groups) {
    for (let b = start; b < end; b++)
      for (let a = start; a <= b; a++)
        hessian[b * size + a] += weight * directions[a] * directions[b];
  }
  const view = createMatrixView(hessian.byteOffset, size);
  const cholesky = yield* Cholesky.factorInSteps(workspace.simd, view);
  const solution = hessian.subarray(size * size);

  const cellVectors = transpose(columns, scores.length);
  const outputs = Array.from(range(scores.length / weights.length));
  let degreesOfFreedom = 0;
  for (const [i, weight] of weights.entries()) {
    const cells = outputs.map((c) => c * weights.length + i);
    const equations = cells.map((cell, c) => {
      solution.set(cellVectors[cell]);
      cholesky.solve(solution.byteOffset);
      const s = cells.map((other) => weight * computeDotProduct(solution, cellVectors[other]));
      const projection = cells.reduce((sum, other, d) => sum + s[d] * couplings[other], 0);
      const equation = new Float64Array(cells.length + 1);
      for (const [d, other] of cells.entries()) {
        equation[d] = couplings[other] * projection - curvatures[other] * s[d];
        equation[cells.length] += s[d] * slopes[other];
      }
      degreesOfFreedom -= equation[c]++;
      return equation;
    });
    for (const [c, step] of solveSmallSystem(equations).entries()) scores[cells[c]] += step;
    if ((i + 1) % ROWS_PER_STEP === 0) yield;
  }
  workspace.release();
  return { degreesOfFreedom, leaveOneOutLoss: problem.datafit.evaluate(rows) };
}
