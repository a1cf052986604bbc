import { addScaled, Random, range, take } from "@tunekit/linalg";
import type { FitContext, Fold } from "@tunekit/model";
import { chooseThreads } from "@tunekit/parallel";
import { pool } from "../pool.js";
import { hasLowerError } from "../stacking/significance.js";
import { splitTask } from "./correction-job.js";
import type { LossAndGradient } from "./leave-one-out-loss.js";
import type { KernelParameters, ResidualSample } from "./residual-sample.js";
import { type HeldOutSums, type ScaleRidgeGrid, searchGrid } from "./scale-ridge-grid.js";
import { tuneKernel } from "./tune-kernel.js";

/** The hyperparameters of the correction. One that is omitted is tuned. */
export interface CorrectionOptions {
  /** The multiplier of the kernel correction, from 0 to 1. At 0 there is no correction. */
  shrinkage?: number;
  /** The λ of the correction Σwr / (Σw + λ), in units of rows. */
  ridge?: number;
  seed: number;
}

/** The kernel for all rows, and each row's estimate from a kernel tuned without it, or NaN. */
type ValidatedCorrection = KernelParameters & { shrinkage: number; estimates: Float64Array };

/** Tuning is quadratic in the rows, so it uses at most this many, and a grid then adapts its result. */
const MAX_TUNING_ROWS = 3000;
/** A correction that removes a smaller fraction of the squared error does not justify its cost. */
const MIN_GAIN = 0.002;
/** The least gain times the row count. An outlier can dominate the correction while a t test of other rows accepts it. */
const MIN_GAIN_ROWS = 6;

/** The screening fold tunes on this many rows, which costs a fiftieth of the full validation. */
const SCREENING_ROWS = 600;
/** Its least gain times its row count. Noise exceeds this in under a tenth of the fits. */
const MIN_SCREENING_GAIN_ROWS = 2;

/** More rows than tuning used favor a narrower kernel and a different ridge. */
const GRID: ScaleRidgeGrid = {
  scaleFactors: [1, 2, 5, 15],
  ridgeFactors: Array.from(range(12), (k) => 2 ** (k - 6)),
};

/** The approximate cost of tuning per pair of rows and column. */
const MS_PER_TERM = 3e-6;

function computeGeometricMean(list: KernelParameters[]): KernelParameters {
  const averageLogs = (getValue: (parameters: KernelParameters) => number): number =>
    Math.exp(list.reduce((sum, item) => sum + Math.log(getValue(item)), 0) / list.length);
  return {
    scales: list[0].scales.map((_, k) => averageLogs(({ scales }) => scales[k])),
    ridge: averageLogs(({ ridge }) => ridge),
  };
}

/**
 * Tunes the kernel on a small screening fold, then in each fold, and then on all rows. It stops at the
 * first stage that shows no significant reduction of the held-out error.
 */
export function validateCorrection(
  sample: ResidualSample,
  folds: Fold[],
  options: CorrectionOptions & { isIsotropic: boolean },
  { threads, signal, onProgress }: FitContext,
): Promise<ValidatedCorrection | undefined> {
  const { rows, columns } = sample.points;
  const random = new Random(options.seed);
  const subsample = (indices: Int32Array, count: number): Int32Array =>
    indices.length <= count
      ? indices.toSorted()
      : take(indices, random.sample(indices.length, count)).sort();
  const sampleFold = ({ train, val }: Fold, trainingCount: number): Fold => ({
    train: subsample(train, trainingCount),
    val: subsample(val, MAX_TUNING_ROWS / 2),
  });
  const sampledFolds = [
    sampleFold(folds.at(-1) as Fold, SCREENING_ROWS),
    ...folds.map((fold) => sampleFold(fold, Math.round((1 - 1 / folds.length) * MAX_TUNING_ROWS))),
  ];
  const subsets = [
    ...sampledFolds.map(({ train }) => train),
    subsample(range(rows), MAX_TUNING_ROWS),
  ];
  const grid = { scaleFactors: [1], ridgeFactors: [1], ...(rows > MAX_TUNING_ROWS && GRID) };
  if (options.ridge) grid.ridgeFactors = [1];
  const cost = subsets.reduce((sum, { length }) => sum + length, 0) * rows * columns * MS_PER_TERM;
  const runOptions = { threads: chooseThreads(threads, cost), signal };
  const reportProgress = (step: number): void =>
    onProgress?.({ stage: "correction", step, total: subsets.length });

  return pool.withCrew("correction", { sample, subsets, grid }, runOptions, async (crew) => {
    function tuneSubset(subset: number, warmStart?: KernelParameters): Promise<KernelParameters> {
      const queries = range(subsets[subset].length);
      async function computeLoss(parameters: KernelParameters): Promise<LossAndGradient> {
        const terms = await crew.map(splitTask({ kind: "loss", subset, parameters, queries }));
        return (terms as LossAndGradient[]).reduce((sum, term) => ({
          value: sum.value + term.value,
          gradient: addScaled(sum.gradient, 1, term.gradient),
        }));
      }
      return tuneKernel(computeLoss, columns, { ...options, warmStart, signal });
    }
    const foldParameters: KernelParameters[] = [];
    const heldOutSums: HeldOutSums[] = [];
    for (const [subset, { val: queries }] of sampledFolds.entries()) {
      const parameters = await tuneSubset(subset);
      const sums = await crew.map(splitTask({ kind: "sums", subset, parameters, queries }));
      const foldSums = (sums as HeldOutSums[][]).flat();
      reportProgress(subset + 1);
      if (subset > 0) {
        foldParameters.push(parameters);
        heldOutSums.push(...foldSums);
      } else if (!options.shrinkage) {
        const minGain = Math.max(MIN_GAIN, MIN_SCREENING_GAIN_ROWS / queries.length);
        if (searchGrid(sample, foldSums, grid).gain < minGain) return undefined;
      }
    }
    const best = searchGrid(sample, heldOutSums, grid);
    const estimates = new Float64Array(rows).fill(Number.NaN);
    for (const [i, { row }] of heldOutSums.entries()) estimates[row] = best.estimates[i];
    const shrunk = estimates.map((estimate) => best.shrinkage * estimate);
    const target = { y: sample.residuals, weights: sample.weights };
    const isSignificant = hasLowerError(target, shrunk, new Float64Array(rows));
    const minGain = Math.max(MIN_GAIN, MIN_GAIN_ROWS / heldOutSums.length);
    const isUsed = options.shrinkage || (isSignificant && best.gain >= minGain);
    const tuned =
      isUsed && (await tuneSubset(sampledFolds.length, computeGeometricMean(foldParameters)));
    reportProgress(subsets.length);
    if (!tuned) return undefined;
    return {
      scales: tuned.scales.map((scale) => scale * best.scaleFactor),
      ridge: tuned.ridge * best.ridgeFactor,
      shrinkage: options.shrinkage ?? best.shrinkage,
      estimates,
    };
  });
}
