// The Gram matrix from single-precision products that are summed in double precision. It takes half
// the time, and each entry has an error of about 1e-7 of the diagonal.
import {
  Cholesky,
  copyUpperToLower,
  createMatrixView,
  gatherRows,
  Workspace,
} from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { designModule } from "../generated/design.js";
import { type DenseCells, GRAM_CHUNK_ROWS } from "./dense-design.js";

/** The data from which a dense design is built. */
export interface DenseRows {
  X: DenseCells;
  y: Float64Array;
  weights?: Float64Array;
  shifts: Float64Array;
}

/** The side of the tile that Wasm multiplies. */
const TILE = 3;
/** Columns that are gathered at a time, and stay in the L1 cache until they are narrowed. */
const GATHERED_COLUMNS = 4;
/**
 * Each column, y included, must keep this fraction of its sum of squares after the earlier ones are
 * projected out. Coefficients then have about four digits at worst, and typically seven.
 */
const MIN_RELATIVE_PIVOT = 1e-3;
/** Below this sum of squares, products underflow. */
const MIN_DIAGONAL = 1e-20;

/**
 * The Gram matrix of `rows` of the data, as `computeGram` defines it. Returns nothing if it is too
 * ill-conditioned, or out of range, for single precision.
 */
export function* computeSingleGram(
  { X, y, weights, shifts }: DenseRows,
  rows: Int32Array,
): Steps<Float64Array | undefined> {
  const size = X.columns + 2;
  const padded = TILE * Math.ceil(size / TILE);
  const stride = GRAM_CHUNK_ROWS;
  const workspace = Workspace.borrow(
    4 * padded * (stride + 2 * padded) + 8 * stride * (GATHERED_COLUMNS + 1),
  );
  const simd = workspace.instantiate(designModule);
  const panel = workspace.allocate(Float32Array, stride * padded);
  const [sums, gathered, rootWeights] = [padded * padded, stride * GATHERED_COLUMNS, stride].map(
    (length) => workspace.allocateFloat64(length),
  );
  const onesAndY = new Float64Array(2 * X.rows).fill(1);
  onesAndY.set(y, X.rows);

  for (let first = 0; first < rows.length; first += stride) {
    const chunk = rows.subarray(first, first + stride);
    rootWeights.values.fill(1);
    for (let i = 0; weights && i < chunk.length; i++)
      rootWeights.values[i] = Math.sqrt(weights[chunk[i]]);
    for (let j = 0, columns = 0; j < size; j += columns) {
      columns = j < X.columns ? Math.min(GATHERED_COLUMNS, X.columns - j) : 2;
      const values = j < X.columns ? X.values.subarray(j * X.rows) : onesAndY;
      gatherRows({ rows: X.rows, columns, values }, chunk, gathered.values, stride);
      for (let k = 0; k < columns; k++) {
        const target = panel.getAddress((j + k) * stride);
        simd.narrowColumn(
          gathered.getAddress(k * stride),
          shifts[j + k],
          rootWeights.address,
          target,
          chunk.length,
        );
      }
    }
    for (let b = 0; b < padded; b += TILE) {
      for (let a = 0; a <= b; a += TILE) {
        const target = sums.getAddress(b * padded + a);
        simd.multiplySingleTile(
          panel.getAddress(a * stride),
          panel.getAddress(b * stride),
          stride,
          target,
          padded,
          chunk.length,
        );
      }
    }
    yield;
  }

  const view = { ...createMatrixView(sums.address, size), stride: padded };
  copyUpperToLower(workspace.simd, view);
  const gram = new Float64Array(size * size);
  let isInRange = true;
  for (let j = 0; j < size; j++) {
    gram.set(sums.values.subarray(j * padded, j * padded + size), j * size);
    isInRange &&= gram[j * (size + 1)] > MIN_DIAGONAL;
  }
  // An overflow also fails this test.
  const isAccurate =
    isInRange && new Cholesky(workspace.simd, view, MIN_RELATIVE_PIVOT).rank === size;
  workspace.release();
  return isAccurate ? gram : undefined;
}
