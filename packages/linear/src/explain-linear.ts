import type { Matrix } from "@tunekit/linalg";
import { type ColumnGroups, type ScoreExplanation, throwRefitError } from "@tunekit/model";
import type { LinearState } from "./linear-state.js";

/** The Shapley values of linear scores: each coefficient times its column's difference from its mean. */
export function explainLinearScores(
  type: string,
  { coefIndices, coefValues, columnMeans, intercepts }: LinearState,
  X: Matrix,
  groups: ColumnGroups,
): ScoreExplanation {
  const means = columnMeans ?? throwRefitError(type, "the means of its columns");
  const getScoreIndex = (k: number): number => Math.floor(coefIndices[k] / X.columns);
  const baseScores = intercepts.slice();
  for (const [k, coefficient] of coefValues.entries())
    baseScores[getScoreIndex(k)] += coefficient * means[k];
  return {
    baseScores,
    computeContributions(scoreIndex) {
      const contributions = new Map<number, Float64Array>();
      for (const [k, coefficient] of coefValues.entries()) {
        if (getScoreIndex(k) !== scoreIndex) continue;
        const column = coefIndices[k] % X.columns;
        const sums = contributions.getOrInsertComputed(
          groups.indices[column],
          () => new Float64Array(X.rows),
        );
        for (let i = 0; i < X.rows; i++) sums[i] += coefficient * (X.get(i, column) - means[k]);
      }
      return contributions;
    },
  };
}
