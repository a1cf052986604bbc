import { getRadialKernel } from "@tunekit/kernels/gaussian-process";
import {
  type Capabilities,
  type Diagnostics,
  type FitContext,
  ModuleRegressor,
  type ProblemSize,
  type RegressionData,
} from "@tunekit/model";
import { getCellSize, getSampleSize, getTunedColumnCount, MAX_CELL_ROWS } from "./budgets.js";
import { fitKernelRidge } from "./fit.js";
import { type KernelRidgeState, kernelRidgeModule, type TuningSummary } from "./module.js";
import { checkOptionConflicts, createOptionRules, type KernelRidgeOptions } from "./options.js";

/** The search costs this many milliseconds per row and column, on at most `MAX_TUNING_ROWS` rows. */
const TUNING_COST_MS = 0.01;
const MAX_TUNING_ROWS = 2240;
/** The cost of a batch's factor and inverse, in columns. */
const TUNING_OVERHEAD_COLUMNS = 20;
/** Milliseconds per row and squared cell size, and per kernel matrix entry and column. */
const SOLVE_COST_MS = 2e-8;
const DISTANCE_COST_MS = 1e-7;
/** Held-out predictions need the inverse of the Cholesky factor, which costs as much again. */
const HELD_OUT_COST_RATIO = 2;

/**
 * Kernel ridge regression with a radial kernel plus a linear trend. It tunes the ridge, the trend, the
 * smoothness, and each column's length scale and warp, by the Gaussian-process marginal likelihood.
 */
export class KernelRidge extends ModuleRegressor<KernelRidgeOptions, KernelRidgeState> {
  static override readonly module = kernelRidgeModule;

  constructor(options?: Partial<KernelRidgeOptions>) {
    super(options, createOptionRules());
    checkOptionConflicts(this.type, this.options);
  }

  /** The ridge, tuned or given. */
  get alpha(): number {
    return this.state.alpha;
  }

  /** Each column's length scale. The longer it is, the less the column matters. */
  get lengthScale(): Float64Array {
    const { lengthScale } = this.state;
    return new Float64Array(this.featureCount).map((_, j) => lengthScale[j] ?? lengthScale[0]);
  }

  /** The search's termination status and evaluation count, if anything was tuned. */
  get tuning(): TuningSummary | undefined {
    return this.state.tuning && { ...this.state.tuning };
  }

  /** With the option `heldOut`, each training row's prediction without its duplicates and group. */
  get heldOut(): Float64Array | undefined {
    return this.state.heldOut?.slice();
  }

  /** The scalar hyperparameters that are in use. {@link tuned} also fixes the per-column ones. */
  override get hyperparameters(): Record<string, number> {
    const { alpha, lengthScale, kernel, smoothness, trendVariance, groupVariance } = this.state;
    return {
      alpha,
      shortestLengthScale: lengthScale.reduce((a, b) => Math.min(a, b)),
      ...(getRadialKernel(kernel).usesSmoothness && { smoothness }),
      ...(trendVariance > 0 && { trendVariance }),
      ...(groupVariance > 0 && { groupVariance }),
    };
  }

  /** An unfitted model with this fit's hyperparameters fixed, so that it tunes nothing. */
  tuned(): this {
    return this.freezeHyperparameters();
  }

  override freezeHyperparameters(): this {
    const warp = new Float64Array(this.featureCount);
    for (const { column, strength } of this.state.embedding.warps) warp[column] = strength;
    return this.clone({
      ...this.hyperparameters,
      kernel: this.state.kernel,
      lengthScale: this.lengthScale,
      warp,
      gamma: undefined,
      heldOut: false,
      shortestLengthScale: undefined,
    });
  }

  override estimateFitCost({ rowCount, columnCount, valuesPerRow }: ProblemSize): number {
    const { alpha, lengthScale, gamma, maxSamples, heldOut } = this.options;
    const tunedCount = (lengthScale ?? gamma) ? 0 : getTunedColumnCount(columnCount);
    const tuningRows = alpha && (lengthScale ?? gamma) ? 0 : Math.min(rowCount, MAX_TUNING_ROWS);
    const sampleSize = getSampleSize(rowCount, columnCount, maxSamples ?? MAX_CELL_ROWS);
    const cellSize = Math.min(sampleSize, maxSamples ?? getCellSize(sampleSize));
    const solveCost = SOLVE_COST_MS * cellSize * (heldOut ? HELD_OUT_COST_RATIO : 1);
    return (
      TUNING_COST_MS * tuningRows * (TUNING_OVERHEAD_COLUMNS + tunedCount) +
      sampleSize * cellSize * (solveCost + DISTANCE_COST_MS * valuesPerRow)
    );
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { outOfFold: this.options.heldOut };
  }

  /** The linear solve always converges, and the search's budget is a regular way for it to end. */
  protected override getDiagnostics({ tuning }: KernelRidgeState): Partial<Diagnostics> {
    const isComplete = !tuning || ["converged", "max_evaluations"].includes(tuning.status);
    return isComplete ? {} : { status: "stalled" };
  }

  protected train(data: RegressionData, context: FitContext): Promise<KernelRidgeState> {
    // A kernel with methods cannot be sent to a worker.
    const threads = typeof this.options.kernel === "object" ? 1 : context.threads;
    return fitKernelRidge(data, this.options, { ...context, threads });
  }
}
