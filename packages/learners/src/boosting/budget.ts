// The default parameters of boosting, and the operation counts by which it divides its budget.
import type { ProblemSize } from "@tunekit/model";
import { MAX_BINS } from "./bin-columns.js";
import {
  applyGivenParameters,
  type BoostingSettings,
  getGivenRounds,
  type TreeParameters,
  usesValidation,
} from "./options.js";

/** The rounds of a fit that validates nothing, as in LightGBM and scikit-learn. */
export const UNTUNED_ROUND_COUNT = 100;

/**
 * More rows resolve finer thresholds: this many bins, plus a multiple of √rows. Above `max`, the loss barely falls, and
 * ever fewer columns' histograms fit the cache.
 */
const BIN_COUNT = { base: 80, perRootRow: 1 / 3, max: 128 };

/** Untuned trees choose their splits on about this many rows, or on this fraction if that is more. */
const UNTUNED_SAMPLE = { rowCount: 10_000, minFraction: 0.3 };

/** The dimensions that determine the cost of a tree. */
export interface BoostingSize {
  rowCount: number;
  /** The bins that one row adds to, and those of all columns. */
  valuesPerRow: number;
  binCount: number;
  classCount: number;
}

/** Measured costs in milliseconds: per row, row and depth, sampled value, bin of a leaf, and leaf. */
const COST_MS = { row: 12e-6, partition: 1.3e-6, value: 0.7e-6, bin: 2.5e-6, leaf: 2e-3 };

/**
 * At `budget` 1, a fit may cost `roundCount` rounds with the initial parameters, plus `baseMs`, which
 * matters on small tables, where it buys up to `maxBaseRoundCount` more.
 */
const BUDGET = { baseMs: 800, maxBaseRoundCount: 6500, roundCount: 1000 };

/** Returns `maxBins`, or its default for this many rows. */
export function getBinCount({ maxBins }: BoostingSettings, rowCount: number): number {
  const { base, perRootRow, max } = BIN_COUNT;
  return maxBins ?? Math.min(max, Math.round(base + perRootRow * Math.sqrt(rowCount)));
}

/** LightGBM's default parameters, with a leaf size that allows three leaves on a small table. */
export function getUntunedParameters(
  size: BoostingSize,
  options: BoostingSettings,
): TreeParameters {
  const { rowCount, classCount } = size;
  const defaults: TreeParameters = {
    learningRate: 0.1,
    maxLeafNodes: 31,
    minSamplesLeaf: Math.min(20, Math.ceil(rowCount / 3)),
    maxFeatures: "all",
    maxThresholds: MAX_BINS,
    l2Regularization: classCount > 0 ? 1 : 0,
    subsample: Math.min(
      1,
      Math.max(UNTUNED_SAMPLE.minFraction, UNTUNED_SAMPLE.rowCount / rowCount),
    ),
  };
  return applyGivenParameters(defaults, options);
}

/** The parameters at which tuning starts: randomized trees with about √rows / 4 leaves. */
export function getInitialParameters(
  size: BoostingSize,
  options: BoostingSettings,
): TreeParameters {
  // A tree of one class among many has few rows of that class to fit.
  const informativeRowCount = size.rowCount * Math.min(1, 4 / countOutputs(size));
  const defaults: TreeParameters = {
    learningRate: 0.1,
    maxLeafNodes: Math.round(Math.min(128, 2 + Math.sqrt(informativeRowCount) / 4)),
    minSamplesLeaf: Math.min(3, Math.ceil(size.rowCount / 20)),
    maxFeatures: 0.5,
    maxThresholds: MAX_BINS,
    l2Regularization: 2,
    subsample: 0.4,
  };
  return applyGivenParameters(defaults, options);
}

/** Returns the number of trees in a round. */
export const countOutputs = ({ classCount }: BoostingSize): number =>
  classCount > 2 ? classCount : 1;

/** Returns the most leaves that a tree can have. */
export function countLeaves({ rowCount }: BoostingSize, parameters: TreeParameters): number {
  const { maxLeafNodes, maxDepth = Infinity, minSamplesLeaf, subsample } = parameters;
  return Math.min(maxLeafNodes, 2 ** maxDepth, 1 + (subsample * rowCount) / minSamplesLeaf);
}

/** The approximate cost of one round on one thread, in milliseconds. */
export function estimateRoundCost(size: BoostingSize, parameters: TreeParameters): number {
  const leafCount = countLeaves(size, parameters);
  const depth = Math.log2(leafCount);
  // Below the root, only the smaller child of a split is read: about a third of the rows.
  const valueCount = parameters.subsample * size.valuesPerRow * (1 + depth / 3);
  const rowCost = COST_MS.row + COST_MS.partition * depth + COST_MS.value * valueCount;
  const leafCost = COST_MS.leaf + COST_MS.bin * size.binCount;
  return countOutputs(size) * (size.rowCount * rowCost + leafCount * leafCost);
}

/** The cost that tuning and the final fit may have together, in milliseconds. */
export function computeBudget(size: BoostingSize, options: BoostingSettings): number {
  // Each class of many has few rows, so it needs fewer rounds.
  const roundCount = BUDGET.roundCount / Math.sqrt(countOutputs(size));
  const roundCost = estimateRoundCost(size, getInitialParameters(size, options));
  return (
    options.budget *
    (Math.min(BUDGET.baseMs, BUDGET.maxBaseRoundCount * roundCost) + roundCount * roundCost)
  );
}

/** The approximate cost of a fit on one thread, in milliseconds. */
export function estimateFitCost(size: BoostingSize, options: BoostingSettings): number {
  const rounds = getGivenRounds(options);
  if (rounds === undefined && usesValidation(options)) return computeBudget(size, options);
  const fitCount = usesValidation(options) ? 2 : 1;
  const roundCost = estimateRoundCost(size, getUntunedParameters(size, options));
  return fitCount * (rounds ?? UNTUNED_ROUND_COUNT) * roundCost;
}

/** {@link estimateFitCost} for data that is not binned yet. */
export function estimateBoostingCost(problem: ProblemSize, options: BoostingSettings): number {
  const maxBins = getBinCount(options, problem.rowCount);
  const binCount = Math.min(problem.rowCount * problem.valuesPerRow, maxBins * problem.columnCount);
  return estimateFitCost({ ...problem, binCount }, options);
}
