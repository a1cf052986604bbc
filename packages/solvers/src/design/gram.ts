import { copyUpperToLower, createMatrixView, range } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { YIELD_INTERVAL_NS } from "../cost-model.js";
import { DenseDesign, GRAM_CHUNK_ROWS } from "./dense-design.js";
import type { Design } from "./design.js";
import { computeSingleGram, type DenseRows } from "./single-gram.js";

/** Gathering scattered rows from main memory costs about this many passes over X. */
const GATHER_PASSES = 16;

/** @internal Rows of a dense design, as plain data that can be sent to a worker. */
export interface PackedRows extends DenseRows {
  /** Whether to try single precision first. */
  allowsSingle: boolean;
}

/** The estimated nanoseconds per row of {@link computeGram}. */
export function estimateGramCostPerRow(design: Design): number {
  const size = design.features + 2;
  const passCost = range(size).reduce((sum, j) => sum + design.estimatePassCost(j), 0);
  return (design.estimateGramCost(size, passCost) + GATHER_PASSES * passCost) / design.rows;
}

/** The Gram matrix Σ weight·aaᵀ over `rows`, where a is a row of the design, including 1 and y. */
export function* computeGram(
  design: Design,
  rows: Int32Array,
  weights: Float64Array | undefined,
): Steps<Float64Array> {
  const { workspace } = design;
  const size = design.features + 2;
  const columns = range(size);
  const gram = new Float64Array(size * size);
  // A multiple of the chunk size, so that yielding does not change the rounding.
  const chunkCost = GRAM_CHUNK_ROWS * estimateGramCostPerRow(design);
  const step = GRAM_CHUNK_ROWS * Math.ceil(YIELD_INTERVAL_NS / chunkCost);
  for (let first = 0; first < rows.length; first += step) {
    const stepRows = rows.subarray(first, first + step);
    const rootWeights = new Float64Array(stepRows.length).fill(1);
    for (let i = 0; weights && i < stepRows.length; i++)
      rootWeights[i] = Math.sqrt(weights[stepRows[i]]);
    // Scratch memory is invalid after a yield, so the partial sums are copied out.
    workspace.withScratch(() => {
      const block = workspace.allocateFloat64(first === 0 ? gram.length : gram);
      const out = createMatrixView(block.address, size);
      const multipliers = new Array(size).fill(rootWeights);
      design.addGram({ columns, rows: stepRows, multipliers }, out, 1);
      if (first + step >= rows.length) copyUpperToLower(workspace.simd, out);
      gram.set(block.values);
    });
    yield;
  }
  return gram;
}

/** @internal {@link computeGram} for rows that another thread packed, bitwise identical. */
export function* computePackedGram(packed: PackedRows): Steps<Float64Array> {
  const { X, y, weights, shifts, allowsSingle } = packed;
  const single = allowsSingle && (yield* computeSingleGram(packed, range(X.rows)));
  if (single) return single;
  const design = new DenseDesign(X, y, shifts);
  const gram = yield* computeGram(design, range(X.rows), weights);
  design.workspace.release();
  return gram;
}
