import { DenseMatrix, type Matrix, toMatrix } from "@tunekit/linalg";
import { type FitContext, type ProblemSize, selectData } from "@tunekit/model";
import { runAsync } from "@tunekit/parallel";
import {
  type Dataset,
  findPresentClasses,
  fitLearner,
  isModel,
  type Model,
  offsetSeed,
  type Trainable,
} from "@tunekit/tuning";
import {
  type ClusteredState,
  groupRowsByCluster,
  type LocalModel,
  type Partition,
} from "./clustered-modules.js";
import { fitKMeans, type KMeansOptions } from "./k-means.js";

/** The options of the K and F steps for one divergence. */
export interface ClusteredOptions extends KMeansOptions {
  localModel: Trainable;
  /** `localModel` tunes only the L2 penalty `alpha`, which the clusters then share. */
  sharePenalty?: boolean;
  /** The rows are in time order. */
  ordered: boolean;
  /** The result of an earlier fit, which replaces clustering and tuning. Only fold models have it. */
  frozen?: FrozenClusters;
}

/** A partition and, with `sharePenalty`, each cluster's alpha. */
interface FrozenClusters extends Partition {
  alphas: number[];
}

/** A smaller cluster cannot support a tuned model, so its rows go to their next nearest cluster. */
const MIN_CLUSTER_ROWS = 8;

/** The solver tolerance of a fold's models. It is loose, since they only provide meta-features. */
const FOLD_TOLERANCE = 1e-5;

/** Above this row count linear models differ little between folds, so fewer folds are enough. */
const MIN_ROWS_FOR_REDUCED_FOLDS = 300;
const REDUCED_FOLD_COUNT = 3;

/** Returns the reduced fold count, unless there are few rows, or groups or zero weights may leave few. */
export function chooseFoldCount({ X, groups, weights }: Dataset): number | undefined {
  const isLarge = X.rows > MIN_ROWS_FOR_REDUCED_FOLDS && !groups && !weights?.includes(0);
  return isLarge ? REDUCED_FOLD_COUNT : undefined;
}

/** Keeps the clusters of at least `minRows` rows, or else the largest, with their original indices. */
function removeSmallClusters(
  original: Partition,
  X: Matrix,
  minRows: number,
): { partition: Partition; indices: number[]; clusterRows: Int32Array[] } {
  const originalRows = groupRowsByCluster(original, X);
  const threshold = Math.min(minRows, Math.max(...originalRows.map(({ length }) => length)));
  const indices = [...originalRows.keys()].filter((i) => originalRows[i].length >= threshold);
  const partition = {
    slopes: DenseMatrix.fromColumns(indices.map((i) => original.slopes.getColumn(i))),
    offsets: Float64Array.from(indices, (i) => original.offsets[i]),
  };
  const isReduced = indices.length < originalRows.length;
  const clusterRows = isReduced ? groupRowsByCluster(partition, X) : originalRows;
  return { partition, indices, clusterRows };
}

/**
 * Clusters the rows and fits a model in each cluster. With `sharePenalty`, alpha is tuned in the
 * largest cluster, and alpha × total weight is the same in all, as under a common Gaussian prior.
 */
export async function trainClusters(
  data: Dataset,
  options: ClusteredOptions,
  { signal, threads }: FitContext,
): Promise<ClusteredState> {
  const { frozen, ordered, sharePenalty } = options;
  const initial = frozen
    ? { ...frozen, slopes: toMatrix("slopes", frozen.slopes).toDense() }
    : await runAsync(fitKMeans(data.X, data.weights, options), signal);
  const minRows = frozen ? 1 : MIN_CLUSTER_ROWS;
  const { partition, indices, clusterRows } = removeSmallClusters(initial, data.X, minRows);
  const template = offsetSeed(options.localModel, options.seed);
  const largestFirst = [...clusterRows.keys()].sort(
    (a, b) => clusterRows[b].length - clusterRows[a].length,
  );
  const localModels: LocalModel[] = [];
  let totalPenalty = 0;
  for (const cluster of largestFirst) {
    const subset = selectData(data, clusterRows[cluster]);
    const classes = findPresentClasses(subset);
    localModels[cluster] = { classes };
    if (classes?.length === 1) continue;
    const weightSum = subset.weights?.reduce((a, b) => a + b) ?? subset.X.rows;
    const alpha = frozen?.alphas[indices[cluster]] ?? totalPenalty / weightSum;
    const changes =
      alpha > 0
        ? { alpha, tol: frozen && FOLD_TOLERANCE }
        : { cv: ordered ? undefined : chooseFoldCount(subset) };
    const learner = sharePenalty ? ((template as Model).clone(changes) as Trainable) : template;
    const model = await fitLearner(learner, subset, { ordered, signal, threads });
    localModels[cluster].model = model;
    if (sharePenalty) totalPenalty ||= (model as Model).hyperparameters.alpha * weightSum;
  }
  return { ...partition, localModels };
}

/** Returns the `frozen` option that reproduces this fit's partition and penalties. */
export function freezeClusters(
  { slopes, offsets, localModels }: ClusteredState,
  { sharePenalty }: ClusteredOptions,
): FrozenClusters {
  const models = sharePenalty ? localModels.map(({ model }) => model as Model | undefined) : [];
  return { slopes, offsets, alphas: models.map((model) => model?.hyperparameters.alpha ?? 0) };
}

/** The cost of the local models on clusters of equal size. k-means runs on a bounded sample. */
export function estimateClusteredCost(
  size: ProblemSize,
  { localModel, clusters }: ClusteredOptions,
): number {
  const clusterSize = { ...size, rowCount: Math.ceil(size.rowCount / clusters) };
  return clusters * ((isModel(localModel) && localModel.estimateFitCost?.(clusterSize)) || 0);
}
