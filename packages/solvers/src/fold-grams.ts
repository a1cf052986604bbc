import { addScaled, type DenseMatrix, take } from "@tunekit/linalg";
import type { Fold } from "@tunekit/model";
import { runSync, type Steps } from "@tunekit/parallel";
import { computeGram, estimateGramCostPerRow, type PackedRows } from "./design/gram.js";
import { computeSingleGram, type DenseRows } from "./design/single-gram.js";
import { GramLoss } from "./loss/gram-loss.js";
import type { ProblemData } from "./problem-data.js";

/** With more features or folds, passes over the working set cost less than full Gram matrices. */
const MAX_FEATURES = { dense: 1000, sparse: 500 };
const MAX_FOLDS = 20;
/** A part needs this cost, and these rows per feature, to outweigh returning its Gram matrix. */
const MIN_PART_COST_NS = 1e7;
const MIN_PART_ROWS_PER_FEATURE = 6;
/** Workers are used if the cost per value is above this: twice that of sending the value. */
const MIN_SHARED_COST_NS = 12;

/** @internal Rows of one block, whose Gram matrix any thread can compute. */
export interface GramPart {
  form(): Steps<Float64Array>;
  pack(): PackedRows;
}

/**
 * Partitions the rows into one block per validation set, and one of rows that are never validated.
 * Returns nothing unless the Gram form applies: a quadratic loss, tall data, and folds that each
 * train on all other blocks.
 */
export function findGramBlocks(
  data: ProblemData,
  rows: Int32Array,
  folds: readonly Fold[],
): Int32Array[] | undefined {
  const { features } = data.design;
  const isTall = features <= Math.min(rows.length, MAX_FEATURES[data.settings.X.format]);
  if (!data.isQuadratic || !data.designHoldsY || !isTall || folds.length > MAX_FOLDS)
    return undefined;
  const validatingFold = new Uint8Array(data.design.rows);
  for (const [f, { train, val }] of folds.entries()) {
    if (train.length + val.length !== rows.length) return undefined;
    for (let i = 0; i < val.length; i++) {
      if (validatingFold[val[i]]) return undefined;
      validatingFold[val[i]] = f + 1;
    }
    for (let i = 0; i < train.length; i++) if (validatingFold[train[i]] === f + 1) return undefined;
  }
  return [...folds.map(({ val }) => val), rows.filter((row) => !validatingFold[row])];
}

/**
 * Computes each block's Gram matrix once, lazily, and from them the loss on any union of blocks.
 * Unions are sums, never differences, so a validation row cannot affect its fold even by rounding.
 */
export class FoldGrams {
  /** Whether products may be in single precision, where that is accurate. */
  readonly allowsSingle: boolean;
  readonly #data: ProblemData;
  readonly #parts: { block: number; rows: Int32Array }[] = [];
  readonly #shareableMs: number;
  #shiftedY?: Float64Array;
  #probe?: { gram?: Float64Array };
  #grams?: Map<number, Float64Array>;

  constructor(data: ProblemData, blocks: readonly Int32Array[], allowsSingle: boolean) {
    const { design, settings } = data;
    const cost = estimateGramCostPerRow(design);
    const { features } = design;
    const minPartRows = Math.max(MIN_PART_ROWS_PER_FEATURE * features, MIN_PART_COST_NS / cost);
    let count = 0;
    for (const [block, rows] of blocks.entries()) {
      const partRows = Math.ceil(rows.length / Math.max(1, Math.floor(rows.length / minPartRows)));
      for (let first = 0; first < rows.length; first += partRows)
        this.#parts.push({ block, rows: rows.subarray(first, first + partRows) });
      count += rows.length;
    }
    this.#data = data;
    this.allowsSingle = allowsSingle;
    const isWorthSharing = settings.X.format === "dense" && cost > MIN_SHARED_COST_NS * features;
    this.#shareableMs = isWorthSharing ? (count * cost) / 1e6 : 0;
  }

  /** The estimated milliseconds of remaining work, or 0 if workers would save little. */
  get shareableMs(): number {
    return this.#grams ? 0 : this.#shareableMs;
  }

  /** The tasks, which do not depend on the thread count. Only dense rows can be packed. */
  get parts(): GramPart[] {
    return this.#parts.map(({ rows }, index) => ({
      form: () => this.#computePart(index),
      pack: () => {
        const { X, y, weights, shifts } = this.#getDenseRows();
        const allowsSingle = runSync(this.#probeSinglePrecision()) !== undefined;
        return {
          X: X.selectRows(rows),
          y: take(y, rows),
          weights: weights && take(weights, rows),
          shifts,
          allowsSingle,
        };
      },
    }));
  }

  /** Sums and stores the Gram matrices of all `parts`, given in order. */
  storeGrams(partGrams: readonly Float64Array[]): Map<number, Float64Array> {
    this.#grams = new Map();
    for (const [k, { block }] of this.#parts.entries()) {
      const sum = this.#grams.get(block);
      if (sum) addScaled(sum, 1, partGrams[k]);
      else this.#grams.set(block, partGrams[k]);
    }
    return this.#grams;
  }

  *createLoss(includes: (block: number) => boolean): Steps<GramLoss> {
    const partGrams: Float64Array[] = [];
    for (const part of this.#grams ? [] : this.parts) partGrams.push(yield* part.form());
    const grams = this.#grams ?? this.storeGrams(partGrams);
    const [first, ...others] = [...grams].flatMap(([b, gram]) => (includes(b) ? [gram] : []));
    const sum = others.length > 0 ? first.slice() : first;
    for (const gram of others) addScaled(sum, 1, gram);
    return new GramLoss(this.#data.design, sum);
  }

  #getDenseRows(): DenseRows & { X: DenseMatrix } {
    const { design, weights, settings, scoreOffset } = this.#data;
    this.#shiftedY ??= settings.y.map((value) => value - scoreOffset);
    return { X: settings.X as DenseMatrix, y: this.#shiftedY, weights, shifts: design.shifts };
  }

  /**
   * The first part's Gram matrix in single precision, if products dominate its cost and it is
   * accurate. Only then do the other parts try that precision.
   */
  *#probeSinglePrecision(): Steps<Float64Array | undefined> {
    if (!this.allowsSingle || this.#shareableMs === 0) return undefined;
    this.#probe ??= { gram: yield* computeSingleGram(this.#getDenseRows(), this.#parts[0].rows) };
    return this.#probe.gram;
  }

  *#computePart(index: number): Steps<Float64Array> {
    const { rows } = this.#parts[index];
    const first = yield* this.#probeSinglePrecision();
    const single =
      first && (index === 0 ? first.slice() : yield* computeSingleGram(this.#getDenseRows(), rows));
    return single ?? (yield* computeGram(this.#data.design, rows, this.#data.weights));
  }
}
