import { TunekitError, take } from "@tunekit/linalg";
import type { Fold } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { FoldGrams, findGramBlocks } from "./fold-grams.js";
import type { MeanLoss } from "./loss/mean-loss.js";
import { RowLoss } from "./loss/row-loss.js";
import type { ProblemComponents } from "./options.js";
import type { DualForm } from "./path/dual-form.js";
import type { ProblemData } from "./problem-data.js";
import { Slice } from "./slice.js";

/** The component that lets the folds of a wide ridge share a kernel matrix. */
export interface DualFormComponents extends ProblemComponents {
  createDualForm?(data: ProblemData, foldCount: number): DualForm | undefined;
}

/** Views of all rows, and of each fold's training and validation rows. */
export interface SplitViews {
  whole: RowView;
  folds: { train: RowView; val: RowView }[];
  grams?: FoldGrams;
}

/** A subset of a problem's rows, with its loss and its {@link Slice} computed lazily and cached. */
export class RowView {
  readonly data: ProblemData;
  readonly rows: Int32Array;
  readonly dualForm?: DualForm;
  readonly #gramLoss?: () => Steps<MeanLoss>;
  /** Gram matrices by list of folds. Views that differ only in their penalty share this cache. */
  #grams = new WeakMap<object, FoldGrams>();
  #loss?: MeanLoss;
  #slice?: Slice;

  constructor(
    data: ProblemData,
    rows: Int32Array,
    gramLoss?: () => Steps<MeanLoss>,
    dualForm?: DualForm,
  ) {
    const { weights } = data;
    if (weights && !rows.some((row) => weights[row] > 0)) {
      const message = `Problem: all ${rows.length} rows of a slice, from row ${rows[0]} on, have weight 0.`;
      throw new TunekitError("invalid_input", message);
    }
    this.data = data;
    this.rows = rows;
    this.#gramLoss = gramLoss;
    this.dualForm = dualForm;
  }

  /** Whether the loss comes from Gram matrices, so that no solve reads X. */
  get usesGram(): boolean {
    return this.#gramLoss !== undefined;
  }

  *getLoss(): Steps<MeanLoss> {
    const { data } = this;
    this.#loss ??= this.#gramLoss
      ? yield* this.#gramLoss()
      : new RowLoss(data, this.rows, data.settings.datafit, data.scoreOffset);
    return this.#loss;
  }

  *getSlice(): Steps<Slice> {
    this.#slice ??= yield* Slice.create(this.data, yield* this.getLoss(), this.rows.length);
    return this.#slice;
  }

  /** The same rows and loss, for `data` that differs only in its penalty. */
  replacePenalty(data: ProblemData): RowView {
    const view = new RowView(data, this.rows, this.#gramLoss);
    view.#grams = this.#grams;
    return view;
  }

  /**
   * Creates the folds' views, and chooses the dual, Gram or primal form for them. `folds` are
   * validated, and index this view's rows. `key` identifies them in the cache.
   */
  split(folds: readonly Fold[], key: object, allowsSingle: boolean): SplitViews {
    const { data, rows } = this;
    const designFolds = folds.map(({ train, val }) => ({
      train: take(rows, train),
      val: take(rows, val),
    }));
    const { createDualForm }: DualFormComponents = data.components;
    const dualForm = createDualForm?.(data, folds.length);
    const blocks = dualForm ? undefined : findGramBlocks(data, rows, designFolds);
    const cached = this.#grams.get(key);
    const isReusable = cached && (allowsSingle || !cached.allowsSingle);
    const grams = blocks && (isReusable ? cached : new FoldGrams(data, blocks, allowsSingle));
    if (grams) this.#grams.set(key, grams);
    const createView = (subset: Int32Array, includes: (block: number) => boolean): RowView =>
      new RowView(data, subset, grams && (() => grams.createLoss(includes)), dualForm);
    return {
      grams,
      whole: grams || dualForm ? createView(rows, () => true) : this,
      folds: designFolds.map(({ train, val }, f) => ({
        train: createView(train, (block) => block !== f),
        val: createView(val, (block) => block === f),
      })),
    };
  }
}
