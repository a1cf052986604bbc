// A ridge depends on X only through the inner products of its rows, so a wide problem can be solved
// in as many variables as it has rows (Hastie and Tibshirani, 2004).
import { Workspace } from "@tunekit/linalg";
import { type ColumnStats, summarizeDeviations } from "../column-stats.js";
import { DenseDesign } from "../design/dense-design.js";
import type { ProblemData } from "../problem-data.js";
import { RowKernel } from "./row-kernel.js";
import { ShiftedLanczos } from "./shifted-lanczos.js";

/** With more rows, work on a rows × rows matrix costs more than passes over X. */
const MAX_ROWS = 1200;
/** Each fold holds up to two rows × rows matrices. */
const MAX_FOLDS = 20;
/** With fewer features, in all or per row, the primal form is faster. */
const MIN_FEATURES = 100;
const MIN_FEATURES_PER_ROW = { quadratic: 0.4, other: 1.25 };
/** K rounds away the contribution of a column that is this many times smaller than the largest. */
const MAX_COLUMN_RATIO = 1e4;
/** If this fraction of the non-constant columns is so small, K does not represent the data. */
const MAX_SMALL_FRACTION = 1 / 4;

/** Whether K keeps the contribution of most non-constant columns. */
function hasComparableColumns(stats: ColumnStats, fitIntercept: boolean): boolean {
  const { deviations, means, scales } = stats;
  const largest = summarizeDeviations(stats).max;
  let [varyingCount, smallCount] = [0, 0];
  for (let j = 0; j < deviations.length - 1; j++) {
    const variance = deviations[j] ** 2 - (fitIntercept ? 0 : (means[j] * scales[j]) ** 2);
    if (deviations[j] > 0) varyingCount++;
    if (deviations[j] > 0 && variance < (largest / MAX_COLUMN_RATIO) ** 2) smallCount++;
  }
  return smallCount < MAX_SMALL_FRACTION * varyingCount;
}

/** The memory and the kernel matrix that the folds of a wide ridge, and its refit, share. */
export class DualForm {
  readonly #data: ProblemData;
  readonly #fitCount: number;
  #workspace?: Workspace;
  #sharedKernel?: RowKernel;

  /** Whether the dual form is faster for a plain ridge that is validated on `foldCount` folds. */
  static isFaster({ design, isQuadratic }: ProblemData, foldCount: number): boolean {
    const { rows, features } = design;
    const perRow = MIN_FEATURES_PER_ROW[isQuadratic ? "quadratic" : "other"];
    const isWide = features >= Math.max(MIN_FEATURES, perRow * rows);
    return design instanceof DenseDesign && isWide && rows <= MAX_ROWS && foldCount <= MAX_FOLDS;
  }

  constructor(data: ProblemData, foldCount: number) {
    this.#data = data;
    this.#fitCount = foldCount + 1;
  }

  /** Whether any fold has been solved in this form. */
  get isInUse(): boolean {
    return this.#workspace !== undefined;
  }

  #getWorkspace(): Workspace {
    if (this.#workspace) return this.#workspace;
    const { design, settings, isQuadratic, borrowedWorkspaces } = this.#data;
    const kernelCount = settings.standardize ? this.#fitCount : 1;
    const basisBytes = isQuadratic ? this.#fitCount * ShiftedLanczos.countBytes(design.rows) : 0;
    const kernelBytes = RowKernel.countBytes(design.rows, kernelCount);
    this.#workspace = Workspace.borrow(kernelBytes + basisBytes);
    borrowedWorkspaces.push(new WeakRef(this.#workspace));
    return this.#workspace;
  }

  /** The kernel for training rows with these statistics, unless it would be inaccurate. */
  getKernel(stats: ColumnStats): RowKernel | undefined {
    const { settings } = this.#data;
    if (!hasComparableColumns(stats, settings.fitIntercept)) return undefined;
    if (this.#sharedKernel) return this.#sharedKernel;
    // Folds differ only in their scales, since the intercept absorbs any centering.
    const isShared = !settings.standardize;
    const scales = stats.scales.slice(0, -1);
    if (isShared) scales.fill(1);
    const kernel = new RowKernel(this.#data, this.#getWorkspace(), scales, isShared);
    if (isShared) this.#sharedKernel = kernel;
    return kernel;
  }
}
