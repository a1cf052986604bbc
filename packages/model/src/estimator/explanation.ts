import { TunekitError } from "@tunekit/linalg";

/** A partition of the columns of X. Each group is explained as a whole. */
export interface ColumnGroups {
  count: number;
  /** The group of each column, from 0. */
  indices: Int32Array;
}

/**
 * The exact Shapley values of a model's raw scores, for some rows. A regressor has one score, a
 * classifier of two classes has one for the second, and any other has one per class.
 */
export interface ScoreExplanation {
  /** Each score's mean over the training rows. A row's contributions add up from it to its score. */
  baseScores: Float64Array;
  /** Each group's contribution to one score in each row. A group that the score ignores has none. */
  computeContributions(scoreIndex: number): Map<number, Float64Array>;
  /** Converts one row's scores to its prediction or probabilities, in place, if they differ. */
  inverseLink?(scores: Float64Array): void;
}

/** Throws the error for a saved model that lacks `statistics`, which an explanation needs. */
export function throwRefitError(type: string, statistics: string): never {
  const message = `This ${type} was saved without ${statistics}, so it predicts but cannot be explained. Refit it with this version of tunekit.`;
  throw new TunekitError("unsupported", message);
}
