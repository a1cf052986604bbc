import {
  type Matrix,
  range,
  TunekitError,
  take,
  toIndices,
  toVector,
  type VectorInput,
} from "@tunekit/linalg";
import { type Datafit, type DatafitInput, type FoldInput, toFold } from "@tunekit/model";
import { describePart, readOptions, rule } from "@tunekit/options";
import { runSync, type Steps } from "@tunekit/parallel";
import {
  type Alpha,
  type AlphaInput,
  type AlphaRange,
  computeAlphaMax,
  computeAlphaRange,
  readAlpha,
} from "./alpha.js";
import { summarizeDeviations } from "./column-stats.js";
import { type Fit, toFitGradient, toSparseWeights } from "./fit.js";
import type { FoldGrams } from "./fold-grams.js";
import { RowLoss } from "./loss/row-loss.js";
import {
  type Adaptive,
  createAdaptiveRule,
  type ProblemComponents,
  type ProblemOptions,
  type ProblemSettings,
} from "./options.js";
import type { GroupRidge } from "./path/group-ridge.js";
import type { Penalty } from "./penalties/index.js";
import { type AlphaGroups, createPerGroupPenalty } from "./penalties/per-group.js";
import { createProblemData, isPlainRidge, replaceTargets } from "./problem-data.js";
import { RowView } from "./row-view.js";
import type { Slice } from "./slice.js";

/** A problem's folds, which share its memory and their common precomputation. */
export interface Split {
  /** The problem on all rows, sharing that precomputation. */
  whole: BaseProblem;
  folds: { train: BaseProblem; val: BaseProblem }[];
  /** @internal The folds' Gram matrices, in the Gram form. */
  grams?: FoldGrams;
}

const views = new WeakMap<BaseProblem, RowView>();
/** The dual form of each grouped problem that has one, by the data that its slices share. */
export const groupRidges = new WeakMap<object, GroupRidge | undefined>();
const releasedDesigns = new WeakSet<object>();

/** The rows and caches of a problem. `caller` names the function in error messages. */
export function getView(problem: BaseProblem, caller = "Problem"): RowView {
  const view =
    views.get(problem) ?? rule.throwInvalidOption(`${caller}: problem`, "a Problem", problem);
  if (releasedDesigns.has(view.data.design))
    throw new TunekitError("invalid_input", `${caller}: the problem has been released.`);
  return view;
}

/** The problem on the rows of a view. */
export const wrapView = (view: RowView): BaseProblem => new BaseProblem(view);

/** Copies the data of validated `settings`, and returns the view of all its rows. */
export function createFullView(settings: ProblemSettings, components: ProblemComponents): RowView {
  return new RowView(createProblemData(settings, components), range(settings.X.rows));
}

/**
 * Every member of {@link Problem}. Only that subclass's constructor imports all built-in parts and
 * solver forms, so a bundle that never calls it omits them.
 */
export class BaseProblem<const Options extends ProblemOptions = ProblemOptions> {
  /** Exists only at compile time, where it gives searches the type of alpha. */
  declare readonly optionsType?: Options;
  readonly rows: number;
  readonly features: number;
  readonly datafit: Datafit;
  readonly penalty: Penalty;
  readonly fitIntercept: boolean;
  readonly nonNegative: boolean;
  readonly standardize: boolean;
  /** The length of alpha, if the penalty takes a vector. */
  readonly alphaLength: number | undefined;
  /** The number of stored values of the whole X, which measures the cost of a pass over it. */
  readonly storedValues: number;
  readonly #view: RowView;
  #X?: Matrix;

  constructor(view: RowView) {
    this.#view = view;
    views.set(this, this.#view);
    const { X, datafit, penalty, ...settings } = this.#view.data.settings;
    this.rows = this.#view.rows.length;
    this.features = X.columns;
    this.datafit = datafit;
    this.penalty = penalty;
    this.fitIntercept = settings.fitIntercept;
    this.nonNegative = settings.nonNegative;
    this.standardize = settings.standardize;
    this.alphaLength = penalty.alphaLength?.(X.columns);
    this.storedValues = X.values.length;
  }

  /** This problem's rows of X, unscaled. It may be the matrix that was given: never write to it. */
  get X(): Matrix {
    const { X } = this.#view.data.settings;
    this.#X ??= this.#hasAllRows() ? X : X.selectRows(this.#view.rows);
    return this.#X;
  }

  get y(): Float64Array {
    return take(this.#view.data.settings.y, this.#view.rows);
  }

  get sampleWeight(): Float64Array | undefined {
    const { sampleWeight } = this.#view.data.settings;
    return sampleWeight && take(sampleWeight, this.#view.rows);
  }

  get penaltyFactors(): Float64Array | undefined {
    return this.#view.data.settings.penaltyFactors?.slice();
  }

  /** The smallest alpha at which every penalized coefficient is zero. For ridge it is infinite. */
  get alphaMax(): number {
    const { alphaMax, isAttained } = computeAlphaMax(this.#getSlice());
    return isAttained ? alphaMax : Infinity;
  }

  /** The default search bounds of each entry of alpha. */
  get alphaRange(): AlphaRange {
    return computeAlphaRange(this.#getSlice());
  }

  /** The largest standard deviation of the columns over the smallest: 1 if standardized. */
  get spreadRatio(): number {
    const { min, max } = summarizeDeviations(this.#getSlice().stats);
    return max / min;
  }

  /** Whether the penalty is α/2·‖w‖² on every coefficient, with no sign constraint. */
  get isPlainRidge(): boolean {
    return isPlainRidge(this.#view.data);
  }

  /** Whether solves work from Gram matrices that {@link split} formed, and so never read X. */
  get usesGram(): boolean {
    return this.#view.usesGram;
  }

  /** A validated copy of an alpha. A number is repeated if the penalty takes a vector. */
  toAlpha(alpha: AlphaInput, where = "Problem.toAlpha: alpha"): Alpha {
    const entries = readAlpha(where, alpha, this.alphaLength);
    return this.alphaLength === undefined ? entries[0] : entries;
  }

  /** Computes the column statistics and null model in steps, so `alphaMax` does not block. */
  *prepare(): Steps<void> {
    yield* getView(this).getSlice();
  }

  /** The problem on a subset of its rows. Centering and scaling use those rows alone. */
  slice(rows: VectorInput): BaseProblem {
    const indices = toIndices("Problem.slice: rows", rows, this.rows);
    const seen = new Uint8Array(this.rows);
    const duplicate = indices.find((row) => seen[row]++ > 0);
    if (duplicate !== undefined) {
      const message = `Problem.slice: row ${duplicate} is listed twice; give it a sample weight instead.`;
      throw new TunekitError("invalid_input", message);
    }
    return wrapView(new RowView(this.#view.data, take(this.#view.rows, indices)));
  }

  /**
   * Slices both sides of each fold. `folds` keys a cache of Gram matrices: never modify it. With
   * `allowsSinglePrecision`, a well-conditioned Gram matrix may have only seven digits.
   */
  split(folds: readonly FoldInput[], { allowsSinglePrecision = false } = {}): Split {
    const checked = rule.list((fold, where) => toFold(where, fold as FoldInput, this.rows, true));
    const split = this.#view.split(
      checked(folds, "Problem.split: folds"),
      folds,
      allowsSinglePrecision,
    );
    return {
      grams: split.grams,
      whole: split.whole === this.#view ? this : wrapView(split.whole),
      folds: split.folds.map(({ train, val }) => ({ train: wrapView(train), val: wrapView(val) })),
    };
  }

  /** The same problem, in the same memory, with other targets or another `adaptive` option. */
  with(changes: { y?: VectorInput; adaptive?: Adaptive }): BaseProblem {
    const { y, adaptive } = readOptions<typeof changes>("Problem.with", changes, {
      y: rule.unchecked(),
      adaptive: createAdaptiveRule(),
    });
    const { rows, data: oldData } = this.#view;
    const data = adaptive ? { ...oldData, settings: { ...oldData.settings, adaptive } } : oldData;
    if (y === undefined) return wrapView(this.#view.replacePenalty(data));
    const newTargets = toVector("Problem.with: y", y, this.rows);
    this.datafit.checkTargets?.(newTargets, "Problem.with: y");
    const targets = data.settings.y.slice();
    for (let i = 0; i < rows.length; i++) targets[rows[i]] = newTargets[i];
    return wrapView(new RowView(replaceTargets(data, targets), rows));
  }

  /**
   * @internal The same problem, in the same memory, with one alpha per group of features. The dual
   * form is an argument, so that only models that can be a ridge import it.
   */
  withAlphaGroups(groups: AlphaGroups, dualForm?: typeof GroupRidge): BaseProblem {
    const { data } = this.#view;
    const settings = { ...data.settings, penalty: createPerGroupPenalty(this.penalty, groups) };
    const grouped = { ...data, settings };
    groupRidges.set(grouped, dualForm?.create(data, groups));
    return wrapView(this.#view.replacePenalty(grouped));
  }

  /**
   * A fit's weighted mean loss on these rows, by the problem's datafit or another. `gradient`
   * returns its gradient in the intercept and the non-zero coefficients.
   */
  *loss(fit: Fit, datafit?: DatafitInput): Steps<{ value: number; gradient(): Fit }> {
    const { data, rows } = getView(this);
    const other = datafit && data.components.datafitRule(datafit, "Problem.loss: datafit");
    if (other && (other.outputs ?? 1) !== data.outputs) {
      const message = `Problem.loss: the ${other.name} loss does not take the ${data.outputs} scores per row of the ${this.datafit.name} loss.`;
      throw new TunekitError("unsupported", message);
    }
    other?.checkTargets?.(data.settings.y, "Problem.loss: y");
    const point = toSparseWeights("Problem.loss: fit", data, fit, other ? 0 : data.scoreOffset);
    const loss = other ? new RowLoss(data, rows, other, 0) : yield* this.#view.getLoss();
    const { value, computeGradient } = loss.evaluate(point);
    return { value, gradient: () => toFitGradient(data, point, computeGradient(point.variables)) };
  }

  /**
   * Options from which a worker can rebuild this problem. Returns nothing for a slice, a custom
   * datafit or penalty, or folds that share a Gram or kernel matrix.
   */
  toPortable(): ProblemOptions | undefined {
    const { data, usesGram, dualForm } = this.#view;
    const [datafit, penalty] = [this.datafit, this.penalty].map(describePart);
    const isPortable =
      datafit && penalty && data.designHoldsY && !usesGram && !dualForm && this.#hasAllRows();
    return isPortable ? { ...data.settings, datafit, penalty } : undefined;
  }

  /**
   * Returns the memory to the pool for later problems. It is optional. This problem, and every
   * slice that shares its X, can no longer be used.
   */
  release(): void {
    const { design, cholesky, borrowedWorkspaces } = this.#view.data;
    if (releasedDesigns.has(design)) return;
    releasedDesigns.add(design);
    // In this order, the next problem borrows each workspace for the same purpose, so V8 keeps its
    // optimized calls.
    cholesky.release();
    for (const workspace of borrowedWorkspaces) workspace.deref()?.release();
    design.workspace.release();
  }

  #getSlice(): Slice {
    return runSync(getView(this).getSlice());
  }

  #hasAllRows(): boolean {
    const { rows, data } = this.#view;
    return rows.length === data.design.rows && rows.every((row, i) => row === i);
  }
}
