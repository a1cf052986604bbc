import type { Block, MatrixView, Workspace } from "@tunekit/linalg";
import { designModule } from "../generated/design.js";

/** Screening saves time with this many columns and rows, and at most two rows per column. */
const MIN_COLUMNS = 1000;
const MIN_ROWS = 32;
/** A larger matrix leaves no room for its copy in 4 GiB. */
const MAX_CELLS = 3e8;

/** Columns are padded to whole iterations of the SIMD loop. */
const padRowCount = (rows: number): number => 16 * Math.ceil(rows / 16);

/**
 * A 16-bit copy of a wide dense matrix, for safe screening: it bounds each column's gradient at a
 * quarter of the memory traffic, so only columns near their threshold need an exact product.
 */
export class QuantizedDesign {
  readonly #workspace: Workspace;
  readonly #matrix: MatrixView;
  /** The largest quantized magnitude for which sums of products fit 32 bits. */
  readonly #maxLevel: number;
  readonly #cells: number;
  /** Each column's quantization step. Unset until the copy is made. */
  #stepSizes?: Float64Array;

  constructor(workspace: Workspace, matrix: MatrixView) {
    const paddedRows = padRowCount(matrix.rows);
    this.#workspace = workspace;
    this.#matrix = matrix;
    this.#maxLevel = Math.floor(Math.sqrt((2 ** 33 - 4) / paddedRows));
    this.#cells = workspace.allocate(Uint8Array, 2 * paddedRows * matrix.columns).address;
  }

  /** The bytes of a copy, or 0 if none should be made. */
  static countBytes(rows: number, columns: number): number {
    const isWide = columns >= MIN_COLUMNS && rows >= MIN_ROWS && rows <= 2 * columns;
    return isWide && rows * columns <= MAX_CELLS ? 2 * padRowCount(rows) * columns : 0;
  }

  /** Writes an upper bound on |columnᵀv| for each column, where v is `vector` from `first` on. */
  computeDotBounds(vector: Block, first: number, out: Block): void {
    const workspace = this.#workspace;
    const simd = workspace.instantiate(designModule);
    const { address, rows, columns } = this.#matrix;
    const paddedRows = padRowCount(rows);
    this.#stepSizes ??= new Float64Array(columns).map((_, j) =>
      simd.quantize(address + 8 * j * rows, rows, this.#maxLevel, this.#cells + 2 * j * paddedRows),
    );
    const stepSize = workspace.withScratch(() => {
      const quantized = workspace.allocate(Uint8Array, 2 * paddedRows).address;
      const step = simd.quantize(vector.getAddress(first), rows, this.#maxLevel, quantized);
      simd.dotQuantizedColumns(this.#cells, paddedRows, columns, quantized, out.address);
      return step;
    });
    // Each quantized factor has an error of at most half a step.
    let error = (stepSize * rows * this.#maxLevel) / 2;
    for (let i = 0; i < rows; i++) error += Math.abs(vector.values[first + i]) / 2;
    convertToBounds(out.values, this.#stepSizes, stepSize, error);
  }
}

/** Converts quantized dot products to upper bounds on the exact ones, in place. */
function convertToBounds(
  dots: Float64Array,
  steps: Float64Array,
  step: number,
  error: number,
): void {
  for (let j = 0; j < steps.length; j++) dots[j] = steps[j] * (step * Math.abs(dots[j]) + error);
}
