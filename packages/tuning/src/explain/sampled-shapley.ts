import { type Matrix, moments, Random, range } from "@tunekit/linalg";
import type { ColumnGroups } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { Model } from "../learner.js";
import type { ShapleyValues } from "./exact-shapley.js";
import { predictMatrix } from "./predict-matrix.js";
import { RowSplicer, type Splice } from "./row-splicer.js";
import { addShapleyScores } from "./screen-groups.js";

/** The settings of {@link estimateShapleyValues}. */
export interface SamplingSettings {
  /** The rows whose values stand in for a column group that is absent from a coalition. */
  background: Matrix;
  /** The index of the class to explain; 0 for a regressor. */
  output: number;
  /** Antithetic pairs of permutations per background row. */
  pairCount: number;
}

/** The cost of a row grows with the number of players, and that of a prediction with the columns. */
const MAX_PLAYER_COUNT = 100;

/** An order in which to take the column groups from a background row. */
interface Permutation {
  donor: number;
  order: Int32Array;
  /** The inverse of `order`. */
  ranks: Int32Array;
}

/** Draws the permutations. All rows share them, so a row's result does not depend on the others. */
function drawPermutations(
  groupCount: number,
  donorCount: number,
  pairCount: number,
): Permutation[] {
  const random = new Random();
  return Array.from({ length: donorCount * pairCount }, (_, pair) => {
    const forward = random.sample(groupCount);
    return [forward, forward.toReversed()].map((order) => {
      const ranks = new Int32Array(groupCount);
      for (const [rank, group] of order.entries()) ranks[group] = rank;
      return { donor: pair % donorCount, order, ranks };
    });
  }).flat();
}

/**
 * Estimates interventional Shapley values by antithetic permutation sampling (Mitchell et
 * al., 2022). Each permutation changes a row into a background row one group at a time, so the
 * contributions sum exactly. They are exact for the background if at most two groups interact at once.
 */
function* samplePermutations(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  { background, output, pairCount }: SamplingSettings,
): Steps<ShapleyValues> {
  const predictions = predictMatrix(model, X).getColumn(output);
  const permutations = drawPermutations(groups.count, background.rows, pairCount);
  const splicer = new RowSplicer(X, background, groups);
  function* listSteps(): Generator<Splice & { group: number; isFirst: boolean }> {
    for (let row = 0; row < X.rows; row++) {
      for (const { donor, order, ranks } of permutations) {
        const changedGroups = order.filter((group) => splicer.hasDifference(row, donor, group));
        for (const [k, group] of changedGroups.entries()) {
          yield { row, donor, ranks, start: 0, end: ranks[group] + 1, group, isFirst: k === 0 };
        }
      }
    }
  }
  const contributions = Array.from(predictions, () => new Array<number>(groups.count).fill(0));
  let previous = 0;
  yield* splicer.predict(model, listSteps(), ({ row, group, isFirst }, outputs, index) => {
    const current = outputs.get(index, output);
    const change = (isFirst ? predictions[row] : previous) - current;
    contributions[row][group] += change / permutations.length;
    previous = current;
  });
  const baseValue = moments(predictMatrix(model, background).getColumn(output)).mean;
  return { baseValue, contributions };
}

/**
 * Estimates any model's Shapley values. With many groups, those that matter least to a row in the
 * exact values of the model's base learners form one player, and share its value by their size there.
 */
export function* estimateShapleyValues(
  model: Model,
  X: Matrix,
  groups: ColumnGroups,
  settings: SamplingSettings,
): Steps<ShapleyValues> {
  if (groups.count <= MAX_PLAYER_COUNT)
    return yield* samplePermutations(model, X, groups, settings);
  const result: ShapleyValues = { baseValue: 0, contributions: [] };
  for (let row = 0; row < X.rows; row++) {
    const single = X.selectRows([row]);
    const scores = new Float64Array(groups.count);
    yield* addShapleyScores(model, single, groups, scores);
    const count = scores.some(Boolean) ? MAX_PLAYER_COUNT : groups.count;
    const order = range(groups.count).sort((a, b) => scores[b] - scores[a]);
    const players = new Int32Array(groups.count).fill(count - 1);
    for (let rank = 0; rank < count; rank++) players[order[rank]] = rank;
    const merged = { count, indices: groups.indices.map((group) => players[group]) };
    const { baseValue, contributions } = yield* samplePermutations(model, single, merged, settings);
    // The offset divides the last player's value equally if none of its groups has a score.
    const sizes = scores.map((score) => Math.sqrt(score) + Number.EPSILON);
    const total = order.subarray(count - 1).reduce((sum, group) => sum + sizes[group], 0);
    result.baseValue = baseValue;
    result.contributions.push(
      Array.from(
        players,
        (player, group) =>
          contributions[0][player] * (player < count - 1 ? 1 : sizes[group] / total),
      ),
    );
  }
  return result;
}
