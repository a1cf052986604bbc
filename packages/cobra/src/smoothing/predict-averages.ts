import { type Averages, KernelAverage, type SmootherOptions } from "@tunekit/kernels";
import { DenseMatrix, moments } from "@tunekit/linalg";
import { perState, type Scaling } from "@tunekit/model";
import type { SmootherData, SmoothingState } from "./state.js";

/** Up to this row count, every row is validated and every prediction is exact. */
export const MAX_EXACT_ROWS = 5000;

/** Above `MAX_EXACT_ROWS`, the error bound for skipping distant rows, in standard deviations of y. */
const TARGET_TOLERANCE = 1e-3;
/** The same bound for a probability. */
const PROBABILITY_TOLERANCE = 1e-4;

/** Concatenates one or two `blocks` horizontally, applies `scaling`, and clips to ±`limit`. */
export function buildPoints(
  blocks: DenseMatrix[],
  scaling: Scaling | undefined,
  limit: number,
): DenseMatrix {
  const { rows } = blocks[0];
  const columns = blocks.reduce((sum, block) => sum + block.columns, 0);
  const points = new DenseMatrix({ rows, columns });
  const { values } = points;
  values.set(blocks[0].values);
  if (blocks[1]) values.set(blocks[1].values, blocks[0].values.length);
  for (let j = 0; j < columns; j++) {
    const center = scaling ? scaling.center[j] : 0;
    const scale = scaling ? scaling.scale[j] : 1;
    for (let i = j * rows; i < (j + 1) * rows; i++) {
      values[i] = Math.max(-limit, Math.min(limit, (values[i] - center) / scale));
    }
  }
  return points;
}

/** Returns the targets as one column, or the classes as one-hot columns. */
export function toTargetMatrix(y: SmootherData["y"], classCount?: number): DenseMatrix {
  const targets = new DenseMatrix({ rows: y.length, columns: classCount ?? 1 });
  if (!classCount) targets.values.set(y);
  else for (let i = 0; i < y.length; i++) targets.values[y[i] * y.length + i] = 1;
  return targets;
}

/** Returns the options with which the kernels package averages over the training rows. */
export function getSmootherOptions(data: SmootherData): SmootherOptions {
  const { parts, points, blocks, weights, y, pooledTargets, classCount } = data;
  const targets = toTargetMatrix(pooledTargets ?? y, classCount);
  return { ...parts, points, blocks, weights, targets };
}

const getKernelAverage = perState((state: SmoothingState) => {
  const y = state.pooledTargets ?? state.y;
  const bound =
    y instanceof Int32Array ? PROBABILITY_TOLERANCE : TARGET_TOLERANCE * moments(y).deviation;
  const tolerance = y.length > MAX_EXACT_ROWS ? bound : 0;
  const { params } = state.tuning;
  return new KernelAverage({ ...getSmootherOptions(state), params, tolerance });
});

/** Computes the kernel-weighted mean target of each query, whose column blocks are `blocks`. */
export function predictAverages(
  state: SmoothingState,
  blocks: DenseMatrix[],
): Omit<Averages, "gradients"> {
  return getKernelAverage(state).at(buildPoints(blocks, state.scaling, Number.MAX_VALUE));
}

/** Returns the indices of the queries whose kernel weights are all zero. */
export function findFallbackRows(state: SmoothingState, blocks: DenseMatrix[]): Int32Array {
  const { empty } = predictAverages(state, blocks);
  return Int32Array.from(empty.keys()).filter((row) => empty[row] === 1);
}
