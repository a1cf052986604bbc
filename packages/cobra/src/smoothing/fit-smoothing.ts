import { type DenseMatrix, toVector } from "@tunekit/linalg";
import type { FitContext, FoldPlan, Scaling } from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { CombinerFit } from "../ensemble/types.js";
import type { SmoothingSettings } from "./options.js";
import { poolExcess } from "./outliers.js";
import { buildPoints, MAX_EXACT_ROWS } from "./predict-averages.js";
import type { SmootherData, SmoothingState } from "./state.js";
import { tuneParameters } from "./tuning/tune-parameters.js";
import { CrossValidation, getTuningTargets } from "./validation/cross-validation.js";
import { createStoredFolds } from "./validation/stored-folds.js";

/** The limit on validation rows × classes, which bounds the memory of a search. */
const MAX_VALIDATED_VALUES = 100_000;
/** Training coordinates are clipped to this magnitude, so that their squares cannot overflow. */
const MAX_COORDINATE = 1e140;
/** Keeps a positive weight from underflowing to 0 when the weights are normalized. */
const MIN_RELATIVE_WEIGHT = 1e-300;
/**
 * Outliers keep their excess only if that lowers the validation loss to this fraction of the loss with
 * pooling. A smaller gain arises by chance when two of a few outliers are neighbors.
 */
const UNPOOLED_LOSS_RATIO = 0.5;

/** Columns that are scaled together, such as the features or the base learners' predictions. */
export interface ColumnBlock {
  X: DenseMatrix;
  /** The scaling for `scale: true`; `undefined` means none. */
  computeScaling(): Scaling | undefined;
}

/** The training data and parameters that an estimator passes to {@link fitSmoothing}. */
export interface SmoothingProblem extends Pick<SmootherData, "y" | "classCount" | "weights"> {
  blocks: ColumnBlock[];
  /** Whether each block has its own distance and parameter. */
  hasSeparateDistances?: boolean;
  /** The parameters in order; the value is `undefined` for one that is tuned. */
  parameters: Map<string, number | undefined>;
  plan: FoldPlan;
}

function fitScaling(
  caller: string,
  { blocks, weights }: SmoothingProblem,
  scale: SmoothingSettings["scale"],
): Scaling | undefined {
  if (scale === false) return undefined;
  const learned = blocks.map(({ X, computeScaling }) =>
    scale === true ? computeScaling() : scale.learn(X, weights),
  );
  if (!learned.every((scaling) => !!scaling)) return undefined;
  const concatenate = (key: keyof Scaling, range: object): Float64Array => {
    const where = `${caller}: the scaler's ${key}`;
    const parts = blocks.map(({ X }, b) => toVector(where, learned[b][key], X.columns));
    return Float64Array.from(parts.flatMap((part) => [...rule.vector(range)(part, where)]));
  };
  return { center: concatenate("center", {}), scale: concatenate("scale", { above: 0 }) };
}

function prepareData(
  caller: string,
  problem: SmoothingProblem,
  settings: SmoothingSettings,
): Omit<SmootherData, "folds"> {
  const { distance, adapter, kernel, aggregator, loss } = settings;
  const { y, classCount, weights } = problem;
  const matrices = problem.blocks.map(({ X }) => X);
  const scaling = fitScaling(caller, problem, settings.scale);
  const points = buildPoints(matrices, scaling, MAX_COORDINATE);
  const maxWeight = weights?.reduce((a, b) => Math.max(a, b)) ?? 1;
  return {
    parts: { distance, adapter, kernel, aggregator },
    loss,
    scaling,
    points,
    blocks: (problem.hasSeparateDistances ? matrices : [points]).map(({ columns }) => columns),
    y: y.slice(),
    classCount,
    weights: weights?.map((weight) => Math.max(weight / maxWeight, MIN_RELATIVE_WEIGHT)),
  };
}

/** Scales the rows, tunes the free parameters, and cross-validates the result exactly. */
export async function fitSmoothing(
  problem: SmoothingProblem,
  settings: SmoothingSettings & { seed: number },
  context: FitContext,
): Promise<CombinerFit<SmoothingState>> {
  const { caller, threads, signal, onProgress } = context;
  const prepared = prepareData(caller, problem, settings);
  const maxRows = Math.min(MAX_EXACT_ROWS, MAX_VALIDATED_VALUES / (problem.classCount ?? 1));
  const { folds, isUniform } = createStoredFolds(problem.plan.folds, prepared, maxRows, settings);
  const unpooled: SmootherData = { ...prepared, folds };
  const clipped = getTuningTargets(unpooled);
  const validation = new CrossValidation({ ...unpooled, y: clipped });
  const search = await tuneParameters(validation, problem.parameters, settings, context);
  const evaluate = async (data: SmootherData, { heldOut, loss } = new CrossValidation(data)) => {
    const averages = await heldOut.average(search.params, {
      threads,
      signal,
      onProgress: (step, total) => onProgress?.({ stage: "validation", step, total }),
    });
    return { data, averages, score: loss.computeValue(averages) };
  };
  const { y, weights } = unpooled;
  let best = await evaluate(unpooled, clipped === y ? validation : undefined);
  if (clipped !== y) {
    const pooledTargets = poolExcess(y as Float64Array, clipped as Float64Array, weights);
    const pooled = await evaluate({ ...unpooled, pooledTargets });
    if (best.score > UNPOOLED_LOSS_RATIO * pooled.score) best = pooled;
  }
  const { data, averages, score } = best;
  const fallbacks = averages.empty.reduce((sum, empty) => sum + empty, 0);
  const tuning = { ...search, score, fallbacks };

  const { rows } = validation.loss;
  const rowCount = data.y.length;
  const heldOut = new Float64Array(rowCount * (problem.classCount ?? 1)).fill(Number.NaN);
  for (let index = 0, start = 0; start < heldOut.length; start += rowCount) {
    // Intervals and reported losses need a uniform sample of the rows.
    for (let i = 0; i < rows.length; i++, index++) {
      if (!isUniform || isUniform[rows[i]]) heldOut[start + rows[i]] = averages.values[index];
    }
  }
  return { combiner: { ...data, tuning }, heldOut };
}
