import {
  computeDotProduct,
  type DenseMatrix,
  type Matrix,
  Random,
  range,
  take,
} from "@tunekit/linalg";
import { type ColumnGroups, countCodes, PROBABILITY_FLOOR } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { Model } from "../learner.js";
import { predictMatrix } from "./predict-matrix.js";
import { RowSplicer, type Splice } from "./row-splicer.js";
import { screenGroups } from "./screen-groups.js";

/** Rows that a model was not fitted to. `y` holds numbers, or indices into the model's classes. */
export interface HeldOutRows {
  X: Matrix;
  y: Float64Array | Int32Array;
  weights?: Float64Array;
}

/** The settings of {@link computePermutationImportances}. */
export interface ImportanceSettings {
  /** The number of rows to predict, over all column groups. */
  predictionBudget: number;
  seed?: number;
}

/** With fewer shuffled rows than this, a group's importance is mostly noise. */
const MIN_PAIR_COUNT = 50;

/** The cost of finding that a shuffle leaves a row unchanged, relative to that of predicting it. */
const COMPARISON_COST = 0.02;

/** With more shuffles than this, the error is that of the held-out rows themselves. */
const MAX_SHUFFLE_COUNT = 5;

/**
 * Samples up to `count` rows, with weights that sum to 1. A rare class, which dominates the log loss,
 * is sampled as often as a frequent one, and weighted down.
 */
function sampleRows(
  model: Model,
  { y, weights }: HeldOutRows,
  count: number,
  random: Random,
): { rows: Int32Array; rowWeights: Float64Array } {
  // A class that the model lacks is a stratum too.
  const strata = Int32Array.from(y, (label) => (model.task === "classification" ? label + 1 : 0));
  const sizes = countCodes(strata);
  const shuffled = random.sample(y.length);
  const drawnCounts = sizes.map(() => 0);
  const turns = shuffled.map((row) => drawnCounts[strata[row]]++);
  const rows = take(
    shuffled,
    range(y.length)
      .sort((a, b) => turns[a] - turns[b])
      .subarray(0, count),
  );
  const sampleSizes = countCodes(take(strata, rows));
  const rowWeights = Float64Array.from(
    rows,
    (row) => ((weights?.[row] ?? 1) * sizes[strata[row]]) / sampleSizes[strata[row]],
  );
  const total = rowWeights.reduce((sum, weight) => sum + weight);
  return { rows, rowWeights: rowWeights.map((weight) => weight / total || 0) };
}

/** The predictions that each group costs per shuffled row. In a sparse column, few rows change. */
function estimateChangeRates(X: Matrix, { count, indices }: ColumnGroups): Float64Array {
  const rates = new Float64Array(count).fill(COMPARISON_COST);
  for (const [j, group] of indices.entries()) {
    rates[group] = Math.min(1, rates[group] + (2 * X.getColumnEntries(j).values.length) / X.rows);
  }
  return rates;
}

/**
 * Measures how much the RMSE or the log loss rises when each column group is shuffled (Breiman, 2001).
 * If the budget does not cover every group, it goes to those that screening ranks first. The others are
 * shuffled together, and share that rise in proportion to their screening scores.
 */
export function* computePermutationImportances(
  model: Model,
  heldOut: HeldOutRows,
  groups: ColumnGroups,
  { predictionBudget, seed }: ImportanceSettings,
): Steps<Float64Array> {
  const { X, y } = heldOut;
  const random = new Random(seed);
  const rates = estimateChangeRates(X, groups);
  const minCosts = rates.map((rate) => Math.min(MIN_PAIR_COUNT, rate * X.rows));
  const isScreened = minCosts.reduce((a, b) => a + b) > predictionBudget;
  const scores = isScreened ? yield* screenGroups(model, X, groups) : rates.map(() => 1);
  const order = range(groups.count).sort((a, b) => scores[b] - scores[a]);
  const ranks = new Int32Array(groups.count);
  // The unmeasured groups, shuffled together, change every row.
  let [measuredCount, cost, totalRate] = [0, 0, Number(isScreened)];
  for (const [rank, group] of order.entries()) {
    ranks[group] = rank;
    cost += minCosts[group];
    if (cost > predictionBudget || scores[group] === 0) continue;
    measuredCount++;
    totalRate += rates[group];
  }

  const pairCount = Math.ceil(predictionBudget / totalRate);
  const { rows, rowWeights } = sampleRows(model, heldOut, pairCount, random);
  const shuffleCount = Math.min(MAX_SHUFFLE_COUNT, Math.floor(pairCount / rows.length));
  const computeLoss = (outputs: DenseMatrix, index: number, target: number): number =>
    model.task === "regression"
      ? (outputs.values[index] - target) ** 2
      : -Math.log(Math.max(PROBABILITY_FLOOR, target < 0 ? 0 : outputs.get(index, target)));
  const outputs = predictMatrix(model, X.selectRows(rows));
  const losses = Float64Array.from(rows, (row, i) => computeLoss(outputs, i, y[row]));

  const splicer = new RowSplicer(X, X, groups);
  function* listSplices(): Generator<Splice & { sampleIndex: number }> {
    for (let shuffle = 0; shuffle < shuffleCount; shuffle++) {
      const donors = random.sample(X.rows, rows.length);
      for (let start = 0; start < Math.min(groups.count, measuredCount + 1); start++) {
        const end = start < measuredCount ? start + 1 : groups.count;
        for (const [sampleIndex, row] of rows.entries()) {
          const donor = donors[sampleIndex];
          if (end > start + 1 || splicer.hasDifference(row, donor, order[start])) {
            yield { row, donor, ranks, start, end, sampleIndex };
          }
        }
      }
    }
  }
  const increases = new Float64Array(measuredCount + 1);
  yield* splicer.predict(model, listSplices(), ({ row, start, sampleIndex }, spliced, index) => {
    const increase = computeLoss(spliced, index, y[row]) - losses[sampleIndex];
    increases[start] += (rowWeights[sampleIndex] * increase) / shuffleCount;
  });

  const loss = computeDotProduct(losses, rowWeights);
  const remainingScore = order
    .subarray(measuredCount)
    .reduce((sum, group) => sum + scores[group], 0);
  return Float64Array.from(ranks, (rank, group) => {
    const share = rank < measuredCount ? 1 : scores[group] / remainingScore || 0;
    const increase = share * increases[Math.min(rank, measuredCount)];
    return model.task === "regression"
      ? Math.sqrt(Math.max(0, loss + increase)) - Math.sqrt(loss)
      : increase;
  });
}
