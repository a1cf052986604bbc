import {
  addCrossProducts,
  type Block,
  Cholesky,
  createMatrixView,
  getSubmatrixView,
  type LinearOperator,
  type Workspace,
} from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";

/** A relative increase of the capacitance matrix's diagonal, which keeps it positive definite. */
const JITTER = 1e-13;

/** Landmarks copied, and rows multiplied, between yields. */
const LANDMARKS_PER_STEP = 32;
const ROWS_PER_STEP = 512;

/** An eighth of the rows, in whole product tiles. The setup then costs 5% of a Cholesky factor. */
function getLandmarkCount(size: number): number {
  return 4 * Math.ceil(size / 32);
}

/** The workspace bytes that {@link createNystromPreconditioner} and conjugate gradients allocate. */
export function getNystromBytes(size: number): number {
  const count = getLandmarkCount(size);
  return 8 * (count + 6) * (size + count) + 512;
}

/**
 * Inverts CW⁻¹Cᵀ + D, the Nyström approximation of A = K + D, by the Woodbury identity. D is the
 * diagonal `noise`, C holds the columns of K at evenly spaced landmarks, and W their rows of C.
 */
export function* createNystromPreconditioner(
  workspace: Workspace,
  A: Block,
  noise: Float64Array,
): Steps<LinearOperator> {
  const { simd } = workspace;
  const size = noise.length;
  const count = getLandmarkCount(size);
  const landmarks = new Int32Array(count).map((_, k) => ((k + 0.5) * size) / count);
  const scales = workspace.allocateFloat64(noise.map((value) => value ** -0.5));
  // D^(−1/2)·C, and the capacitance matrix W + CᵀD⁻¹C.
  const scaledColumns = workspace.allocateFloat64(size * count);
  const capacitance = workspace.allocateFloat64(count * count);
  const projection = workspace.allocateFloat64(count);
  const [entries, columns, W] = [A.values, scaledColumns.values, capacitance.values];
  for (const [k, j] of landmarks.entries()) {
    const start = k * size;
    columns.set(entries.subarray(j * size, j * size + j + 1), start);
    for (let i = j + 1; i < size; i++) columns[start + i] = entries[i * size + j];
    columns[start + j] -= noise[j];
    for (let i = 0; i <= k; i++) W[k * count + i] = columns[start + landmarks[i]];
    simd.multiply(
      scaledColumns.getAddress(start),
      scales.address,
      scaledColumns.getAddress(start),
      size,
    );
    if (k % LANDMARKS_PER_STEP === 0) yield;
  }

  const C = createMatrixView(scaledColumns.address, size, count);
  const square = createMatrixView(capacitance.address, count);
  for (let top = 0; top < size; top += ROWS_PER_STEP) {
    const rows = getSubmatrixView(C, top, 0, Math.min(ROWS_PER_STEP, size - top), count);
    addCrossProducts(simd, rows, rows, square, { upper: true });
    yield;
  }
  for (let k = 0; k < count; k++) capacitance.values[k * (count + 1)] *= 1 + JITTER;
  const cholesky = yield* Cholesky.factorInSteps(simd, square);

  return (vector, { address: out }) => {
    simd.multiply(vector.address, scales.address, out, size);
    simd.dotColumns(C.address, size, 0, count, out, projection.address);
    cholesky.solve(projection.address);
    simd.addColumns(-1, C.address, size, 0, count, projection.address, out);
    simd.multiply(out, scales.address, out, size);
  };
}
