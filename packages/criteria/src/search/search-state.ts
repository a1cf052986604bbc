import { norm, TunekitError } from "@tunekit/linalg";
import { runAsync } from "@tunekit/parallel";
import type { Alpha, AlphaRange, Problem, SolveStatus } from "@tunekit/solvers";
import { toEntries } from "../alphas.js";
import type { CriterionSession } from "../criterion.js";
import { computeNoiseBound } from "./noise-bound.js";

/** One evaluation of a search. */
export interface SearchStep {
  /** The index of the evaluation, from 0. */
  iter: number;
  alpha: Alpha;
  value: number;
  /** 0 where `search` scans a criterion that has only a value. */
  hypergrad: Alpha;
  /** The norm of the gradient in log alpha. */
  gradNorm: number;
  /** The largest duality gap of its solves. */
  dualGap: number;
  /** For cross-validation: the standard error of the mean over folds. */
  standardError?: number;
}

/** One evaluation of the criterion, with its gradient in log alpha. */
export interface CriterionSample {
  readonly logAlpha: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  readonly trainingLoss?: number;
  /** The number of non-zero coefficients. */
  readonly activeCount: number;
  readonly status?: SolveStatus;
  readonly step: SearchStep;
}

/** Bounds on each entry of log alpha. */
export interface LogBounds {
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** Converts bounds on alpha to bounds on its logarithm. */
export function toLogBounds({ lower, upper }: AlphaRange): LogBounds {
  return { lower: lower.map(Math.log), upper: upper.map(Math.log) };
}

interface SearchStateOptions {
  bounds: LogBounds;
  innerTol: number;
  maxIter: number;
  signal?: AbortSignal;
  onIteration?: (step: SearchStep) => void;
}

/** Values this far below the first sample's are rounding error, and not worth minimizing further. */
const MIN_RELATIVE_SCALE = 1e-12;
/** Values within this relative difference are tied, and the earlier sample stays the best. */
const TIE_TOLERANCE = 1e-13;

/**
 * Evaluates a criterion within bounds on log alpha, and records the history and the best sample.
 */
export class SearchState {
  readonly problem: Problem;
  readonly bounds: LogBounds;
  readonly innerTol: number;
  readonly isValueOnly: boolean;
  /** A ridge's alpha scales with the square of a column, so its steps are twice those of an L1 alpha. */
  readonly stepUnit: number;
  readonly samples: CriterionSample[] = [];
  best!: CriterionSample;
  /** The coefficients of the best sample, which warm-start the refit. */
  bestCoef?: Float64Array;
  /** A lower bound on the loss that no fit can explain, in the criterion's units. NaN if unknown. */
  noiseBound = Number.NaN;
  #hasNoiseBound = false;
  readonly #session: CriterionSession;
  readonly #options: SearchStateOptions;

  constructor(session: CriterionSession, options: SearchStateOptions) {
    this.problem = session.problem;
    this.bounds = options.bounds;
    this.innerTol = options.innerTol;
    this.isValueOnly = session.isValueOnly ?? false;
    this.stepUnit = session.problem.alphaMax === Infinity ? 2 : 1;
    this.#session = session;
    this.#options = options;
  }

  /** The number of evaluations left before `maxIter`. */
  get remainingEvaluations(): number {
    return this.#options.maxIter - this.samples.length;
  }

  /**
   * The positive magnitude that relative tolerances refer to, for a criterion of any sign and unit.
   */
  get scale(): number {
    return Math.max(
      Math.abs(this.best.value),
      MIN_RELATIVE_SCALE * Math.abs(this.samples[0].value),
      Number.MIN_VALUE,
    );
  }

  /** Sets `noiseBound` once, if the criterion reports a training loss. */
  async boundNoise(): Promise<void> {
    const { trainingLoss, step } = this.samples[0];
    if (trainingLoss === undefined || this.#hasNoiseBound) return;
    this.#hasNoiseBound = true;
    const steps = computeNoiseBound(this.problem, step.alpha, this.bestCoef);
    this.noiseBound = trainingLoss * (await runAsync(steps, this.#options.signal));
  }

  /** Projects `logAlpha` onto the bounds. */
  clamp(logAlpha: Float64Array): Float64Array {
    return logAlpha.map((value, i) =>
      Math.max(this.bounds.lower[i], Math.min(this.bounds.upper[i], value)),
    );
  }

  async evaluate(
    point: Float64Array,
    tol = this.innerTol,
    differentiate = true,
  ): Promise<CriterionSample> {
    const logAlpha = this.clamp(point);
    const entries = logAlpha.map(Math.exp);
    const alpha = this.problem.alphaLength === undefined ? entries[0] : entries;
    const result = await this.#session.evaluate({ alpha, tol, differentiate });
    const { value, hypergrad, standardError, trainingLoss, innerDualGap, status } = result;
    const gradient = entries.map((entry, i) => entry * (toEntries(hypergrad)[i] ?? 0));
    const gradNorm = norm(gradient);
    if (!Number.isFinite(value + gradNorm)) {
      const message = `The criterion is ${value}, with a gradient of norm ${gradNorm}, at alpha ${entries[0]}; rescale X or y to avoid overflow.`;
      throw new TunekitError("numerical", message);
    }
    const iter = this.samples.length;
    const step: SearchStep = { iter, alpha, value, hypergrad, gradNorm, dualGap: innerDualGap };
    if (standardError !== undefined) step.standardError = standardError;
    const activeCount = result.activeSet.length;
    const sample = { logAlpha, value, gradient, trainingLoss, activeCount, status, step };
    if (!this.best || value < this.best.value - TIE_TOLERANCE * Math.abs(value)) {
      this.best = sample;
      this.bestCoef = result.coef.length > 0 ? result.coef : undefined;
    }
    this.samples.push(sample);
    this.#options.onIteration?.(step);
    return sample;
  }
}
