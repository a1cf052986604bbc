import type { DenseMatrix } from "@tunekit/linalg";
import type { Dataset } from "@tunekit/tuning";
import { fitSimplexWeights } from "../stacking/fit-linear-stack.js";
import { POOL_FITTERS } from "../stacking/fit-probability-pool.js";
import { fitRobustStack } from "../stacking/fit-robust-stack.js";
import { getPoolWeights } from "../stacking/probability-pool.js";

/** A learner of less weight changes the loss by under 0.1%, which does not justify its size and prediction time. */
const MIN_WEIGHT = 0.03;

/** Returns whether each base learner, whose held-out outputs are in X, has weight in a stack. */
export async function findUsefulLearners(
  data: Dataset & { X: DenseMatrix },
  signal?: AbortSignal,
): Promise<boolean[]> {
  const stacks =
    "classes" in data
      ? [getPoolWeights(await POOL_FITTERS.stacking(data, signal))]
      : [fitRobustStack(data).weights, fitSimplexWeights(data)];
  return Array.from(stacks[0], (_, j) => stacks.some((weights) => weights[j] >= MIN_WEIGHT));
}
