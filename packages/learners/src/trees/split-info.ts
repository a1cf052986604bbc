import type { Workspace } from "@tunekit/linalg";

/** A split: bins up to `lowerBin` go to the left child, and bins from `upperBin` to the right. */
export interface SplitInfo {
  column: number;
  lowerBin: number;
  upperBin: number;
  /** The decrease in impurity or loss. */
  gain: number;
}

/** Scores within this relative difference are tied, so that rounding never selects a split. */
export const TIE_TOLERANCE = 1e-8;

/** A row with less than this fraction of the typical weight, 1, is too light to fill a leaf. */
const LIGHT_WEIGHT = 0.1;

/** The least that a leaf must hold. */
export interface LeafLimits {
  minCount: number;
  minWeight: number;
}

/**
 * Requires, per row of `minSamplesLeaf`, the weight of the lightest row that is not light, up to 1.
 * Otherwise light rows get leaves of their own, where their weight cancels out of the prediction.
 */
export function findLeafLimits(minSamplesLeaf: number, weights: Float64Array): LeafLimits {
  const rowWeight = weights.reduce((min, w) => (w >= LIGHT_WEIGHT && w < min ? w : min), 1);
  return { minCount: minSamplesLeaf, minWeight: minSamplesLeaf * rowWeight };
}

/**
 * Indices into the `params` of `findBestThreshold` and `findBestClassThreshold`, which define `sum`
 * and `extra`.
 */
export const SPLIT_PARAM = {
  sum: 0,
  weight: 1,
  count: 2,
  extra: 3,
  minWeight: 4,
  minCount: 5,
  growth: 6,
  margin: 7,
  score: 8,
} as const;

/** Allocates those `params`. */
export function allocateSplitParams(
  workspace: Workspace,
  { minCount, minWeight }: LeafLimits,
): Float64Array {
  const params = workspace.allocateFloat64(SPLIT_PARAM.score + 1).values;
  params[SPLIT_PARAM.minCount] = minCount;
  // The tolerance admits a child whose weight equals the minimum up to rounding.
  params[SPLIT_PARAM.minWeight] = minWeight * (1 - TIE_TOLERANCE);
  params[SPLIT_PARAM.growth] = 1 + TIE_TOLERANCE;
  return params;
}

/** The best split found so far in a node. The first of tied splits is kept. */
export class BestSplit {
  /** −1 until a split is accepted. */
  column = -1;
  lowerBin = 0;
  upperBin = 0;
  score = 0.5;
  /** The score that the next split must exceed. */
  minScore = 0.5;
  /** A bound on the rounding error of a score. */
  roundingError = 0.5;

  /** Starts the search of a node. */
  reset(minScore: number, roundingError: number): void {
    this.column = -1;
    this.minScore = minScore;
    this.roundingError = roundingError;
  }

  /** Records a split whose score exceeds `minScore`. */
  acceptSplit(column: number, lowerBin: number, upperBin: number, score: number): void {
    this.column = column;
    this.lowerBin = lowerBin;
    this.upperBin = upperBin;
    this.score = score;
    this.minScore = score * (1 + TIE_TOLERANCE) + this.roundingError;
  }

  /** Returns the best split. */
  toSplitInfo(): SplitInfo | undefined {
    const { column, lowerBin, upperBin, score } = this;
    return column < 0 ? undefined : { column, lowerBin, upperBin, gain: score };
  }
}
