// Forms the explicit Hessian XᵀWX of a loss over rows.
import {
  copyUpperToLower,
  createMatrixView,
  getSubmatrixView,
  type MatrixView,
  take,
} from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { YIELD_INTERVAL_NS } from "../cost-model.js";
import type { Design } from "../design/design.js";
import { createExplicitHessian } from "./explicit-hessian.js";
import type { MatrixFreeHessian } from "./matrix-free-hessian.js";
import type { Hessian } from "./mean-loss.js";

/** Fewer rows between yields would make the matrix products inefficient. */
const MIN_STEP_ROWS = 256;
/** With fewer columns, gathering them for each pair of outputs costs more than symmetry saves. */
const MIN_PAIRED_COLUMNS = 24;

/** Consecutive rows of a loss, with their `RowCurvature` for each output. */
interface RowBatch {
  rows: Int32Array;
  weights: Float64Array[];
  couplings: Float64Array[];
}

function selectBatch({ loss, curvature }: MatrixFreeHessian, start: number, end: number): RowBatch {
  const n = loss.rows.length;
  const [weights, couplings] = [curvature.weights, curvature.couplings].map((values) =>
    Array.from({ length: loss.outputs }, (_, c) => values.subarray(c * n + start, c * n + end)),
  );
  return { rows: loss.rows.subarray(start, end), weights, couplings };
}

/** The columns of the first output, if all outputs have the same ones and there are enough. */
function findSharedColumns(hessian: MatrixFreeHessian): Int32Array | undefined {
  const { loss, columns, outputs, curvature } = hessian;
  const width = columns.length / loss.outputs;
  const isShared =
    loss.outputs > 1 &&
    width >= MIN_PAIRED_COLUMNS &&
    Number.isInteger(width) &&
    columns.every((j, k) => j === columns[k % width] && outputs[k] === Math.floor(k / width));
  return isShared && !curvature.couplings.some((u) => u < 0)
    ? columns.subarray(0, width)
    : undefined;
}

/** Adds the block of each pair of outputs. Shared columns make it symmetric, halving the work. */
function addPairedProducts(
  design: Design,
  columns: Int32Array,
  batch: RowBatch,
  out: MatrixView,
): void {
  const { rows, weights, couplings } = batch;
  const width = columns.length;
  const rootWeights = new Float64Array(rows.length);
  const multipliers = new Array(width).fill(rootWeights);
  for (let d = 0; d < weights.length; d++) {
    for (let c = 0; c <= d; c++) {
      for (let i = 0; i < rows.length; i++) {
        const coupling = couplings[c][i] * couplings[d][i];
        rootWeights[i] = Math.sqrt(c === d ? Math.max(0, weights[c][i] - coupling) : coupling);
      }
      const block = getSubmatrixView(out, c * width, d * width, width, width);
      design.addGram({ columns, rows, multipliers }, block, c === d ? 1 : -1);
      copyUpperToLower(design.workspace.simd, block);
    }
  }
}

/** Adds the last `out.columns` columns of the uncentered XᵀWX, with the variables in `order`. */
function addProducts(
  hessian: MatrixFreeHessian,
  order: Int32Array,
  batch: RowBatch,
  out: MatrixView,
): void {
  const { design } = hessian.loss;
  const { rows, weights, couplings } = batch;
  const columns = take(hessian.columns, order);
  const outputs = take(hessian.outputs, order);
  const knownCount = order.length - out.columns;
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && outputs[end] === outputs[start]) end++;
    const rootWeights = weights[outputs[start]].slice();
    for (let i = 0; i < rootWeights.length; i++) rootWeights[i] = Math.sqrt(rootWeights[i]);
    const multipliers = new Array(end - start).fill(rootWeights);
    const block = getSubmatrixView(out, start, start, out.rows, end - start - knownCount);
    design.addGram({ columns: columns.subarray(start, end), rows, multipliers }, block, 1);
  }
  if (weights.length > 1)
    design.addGram(
      { columns, rows, multipliers: Array.from(outputs, (c) => couplings[c]) },
      out,
      -1,
    );
}

/** Copies the entries of `previous` into `matrix`, and orders the known variables first. */
function copyKnownEntries(
  variables: Int32Array,
  previous: Hessian | undefined,
  matrix: Float64Array,
): { order: Int32Array; knownCount: number } {
  const size = variables.length;
  const previousVariables = previous?.matrix ? previous.variables : new Int32Array(0);
  const previousIndices = new Map<number, number>();
  for (let k = 0; k < previousVariables.length; k++) previousIndices.set(previousVariables[k], k);
  const order = new Int32Array(size);
  const sourceIndices = new Int32Array(size);
  let knownCount = 0;
  for (let k = 0; k < size; k++) {
    const previousIndex = previousIndices.get(variables[k]);
    if (previousIndex === undefined) continue;
    sourceIndices[knownCount] = previousIndex;
    order[knownCount++] = k;
  }
  for (let k = 0, next = knownCount; k < size; k++)
    if (!previousIndices.has(variables[k])) order[next++] = k;
  const previousMatrix = previous?.matrix as Float64Array;
  for (let b = 0; b < knownCount; b++) {
    const from = sourceIndices[b] * previousVariables.length;
    const to = order[b] * size;
    for (let a = 0; a < knownCount; a++)
      matrix[to + order[a]] = previousMatrix[from + sourceIndices[a]];
  }
  return { order, knownCount };
}

/** Centers and scales the output of {@link addProducts} into both triangles of `matrix`. */
function storeCenteredProducts(
  { curvature, means, scales, intercept }: MatrixFreeHessian,
  order: Int32Array,
  products: Float64Array,
  matrix: Float64Array,
): void {
  const size = order.length;
  const knownCount = size - products.length / size;
  for (let b = knownCount; b < size; b++) {
    const j = order[b];
    const centering = curvature.total * means[j];
    for (let a = 0, cell = (b - knownCount) * size; a <= b; a++, cell++) {
      const i = order[a];
      const decoupled = (i === intercept) !== (j === intercept);
      const value = decoupled ? 0 : (products[cell] - centering * means[i]) * scales[i] * scales[j];
      matrix[j * size + i] = matrix[i * size + j] = value;
    }
  }
}

/** Forms `hessian` explicitly. It reuses the entries of `previous`, of the same row curvatures. */
export function* formHessian(hessian: MatrixFreeHessian, previous?: Hessian): Steps<Hessian> {
  const { loss, variables } = hessian;
  const { design } = loss;
  const rowCount = loss.rows.length;
  const size = variables.length;
  const matrix = new Float64Array(size * size);
  // With several outputs, each output's variables must stay contiguous, so no entries are reused.
  const reusable = loss.outputs === 1 ? previous : undefined;
  const { order, knownCount } = copyKnownEntries(variables, reusable, matrix);
  const newCount = size - knownCount;
  const { pass } = loss.estimatePassCosts(variables);
  const cost = (design.estimateGramCost(size, pass) * newCount) / size;
  const step = Math.max(MIN_STEP_ROWS, Math.ceil((rowCount * YIELD_INTERVAL_NS) / cost));
  const shared = findSharedColumns(hessian);
  let partialSums: Float64Array | undefined;
  for (let first = 0; newCount > 0 && first < rowCount; first += step) {
    // Scratch memory is invalid after a yield, so the partial sums are copied out.
    if (partialSums) yield;
    design.workspace.withScratch(() => {
      const block = design.workspace.allocateFloat64(partialSums ?? size * newCount);
      const out = createMatrixView(block.address, size, newCount);
      const batch = selectBatch(hessian, first, Math.min(rowCount, first + step));
      if (shared) addPairedProducts(design, shared, batch, out);
      else addProducts(hessian, order, batch, out);
      if (first + step < rowCount) partialSums = block.values.slice();
      else storeCenteredProducts(hessian, order, block.values, matrix);
    });
  }
  return createExplicitHessian(design.workspace, hessian, matrix);
}
