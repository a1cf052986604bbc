// Converts the exact Shapley values of a model's raw scores to those of one of its outputs.
import { type Matrix, range } from "@tunekit/linalg";
import { type ColumnGroups, listEncodedColumns, type ScoreExplanation } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { Model } from "../learner.js";

/** Shapley values: `baseValue` plus a row's contributions, one per column group, is its prediction. */
export interface ShapleyValues {
  baseValue: number;
  contributions: number[][];
}

/** The settings of {@link computeShapleyValues}. */
export interface ExactSettings {
  /** The index of the class to explain; 0 for a regressor. */
  output: number;
  /** Whether to explain the raw score, such as the log odds, rather than the prediction. */
  isRawScore: boolean;
}

/** Rows that are explained at once: enough to amortize the setup of each tree. */
const BATCH_ROW_COUNT = 512;

/** A slope is taken over at least this change of a score, so that it is not rounding error. */
const MIN_SCORE_CHANGE = 1e-8;

/** Converts the groups of a model's input columns to those of its encoded columns. */
export function mapGroups({ featureEncoder }: Model, groups: ColumnGroups): ColumnGroups {
  if (!featureEncoder) return groups;
  const indices = Int32Array.from(
    listEncodedColumns(featureEncoder),
    ({ column }) => groups.indices[column],
  );
  return { ...groups, indices };
}

/** Explains the scores of the rows of X, or returns `undefined` if the model has no exact method. */
export function explainScores(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
): ScoreExplanation | undefined {
  return model.explainScores?.(model.encodeFeatures(X), mapGroups(model, groups));
}

function applyInverseLink(
  { inverseLink }: ScoreExplanation,
  scores: ArrayLike<number>,
): Float64Array {
  const outputs = Float64Array.from(scores);
  inverseLink?.(outputs);
  return outputs;
}

/** The logarithmic mean (a − b) / (ln a − ln b), and its limits. */
function computeLogarithmicMean(a: number, b: number): number {
  const logRatio =
    Math.log(Math.max(a, Number.MIN_VALUE)) - Math.log(Math.max(b, Number.MIN_VALUE));
  return Math.abs(logRatio) < MIN_SCORE_CHANGE ? a : (a - b) / logRatio;
}

/**
 * Returns slopes g with Σ g·(scores − baseScores) equal to the change of the output: the secant for one
 * score, and for a softmax its Jacobian with the probabilities replaced by their logarithmic means.
 */
function computeSlopes(explanation: ScoreExplanation, scores: number[], output: number): number[] {
  const { baseScores } = explanation;
  const baseOutputs = applyInverseLink(explanation, baseScores);
  if (scores.length === 1) {
    const change = scores[0] - baseScores[0];
    const step = Math.abs(change) < MIN_SCORE_CHANGE ? MIN_SCORE_CHANGE : change;
    return [(applyInverseLink(explanation, [baseScores[0] + step])[0] - baseOutputs[0]) / step];
  }
  const means = applyInverseLink(explanation, scores).map((p, k) =>
    computeLogarithmicMean(p, baseOutputs[k]),
  );
  const total = means.reduce((sum, mean) => sum + mean);
  return Array.from(means, (mean, k) => means[output] * (Number(k === output) - mean / total));
}

/**
 * Computes the Shapley values of a model that has `explainScores`. Where a link separates the scores
 * from the prediction, each row's values are scaled by its slope, so that they sum to the prediction.
 */
export function* computeShapleyValues(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  { output, isRawScore }: ExactSettings,
): Steps<ShapleyValues> {
  const result: ShapleyValues = { baseValue: 0, contributions: [] };
  for (let first = 0; first < X.rows; first += BATCH_ROW_COUNT) {
    const rows = range(Math.min(BATCH_ROW_COUNT, X.rows - first)).map((i) => first + i);
    const explanation = explainScores(model, X.selectRows(rows), groups) as ScoreExplanation;
    const { baseScores, inverseLink } = explanation;
    const scoreIndex = Math.min(output, baseScores.length - 1);
    const isLinked = inverseLink !== undefined && !isRawScore;
    // The first of two classes has the negated log odds of the second, and the complementary probability.
    const sign =
      model.task === "classification" && baseScores.length === 1 && output === 0 ? -1 : 1;
    const baseOutputs = isLinked ? applyInverseLink(explanation, baseScores) : baseScores;
    result.baseValue =
      sign * baseOutputs[scoreIndex] + Number(sign < 0 && (isLinked || !inverseLink));

    const terms = (isLinked ? [...baseScores.keys()] : [scoreIndex]).map((k) =>
      explanation.computeContributions(k),
    );
    for (let i = 0; i < rows.length; i++) {
      const sumScore = (term: Map<number, Float64Array>, k: number): number =>
        term.values().reduce((score, values) => score + values[i], baseScores[k]);
      const slopes = isLinked ? computeSlopes(explanation, terms.map(sumScore), scoreIndex) : [1];
      const contributions = new Array<number>(groups.count).fill(0);
      for (const [k, term] of terms.entries()) {
        for (const [group, values] of term) contributions[group] += sign * slopes[k] * values[i];
      }
      result.contributions.push(contributions);
    }
    yield;
  }
  return result;
}
