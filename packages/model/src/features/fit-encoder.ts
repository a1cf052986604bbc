// Chooses and fits the transforms that turn typed features into what an estimator can use.
import { type Matrix, moments } from "@tunekit/linalg";
import type { FeatureCapabilities, TaskData } from "../estimator/contract.js";
import { createTargetAdjuster } from "./adjust-targets.js";
import { completeFeatures } from "./complete-features.js";
import { type FeatureEncoder, getBlockWidth, joinBlocks } from "./encoder.js";
import type { Feature } from "./feature.js";
import { computeMedian } from "./median.js";
import {
  computeTargetStatistic,
  createStatisticTargets,
  type StatisticTargets,
} from "./target-statistics.js";
import { applyTransform, type Block, countLevels, type Transform } from "./transforms.js";
import type { TypedMatrix } from "./typed-matrix.js";

/** Dense storage is faster for a matrix that is at most this wide, or above this density. */
const MAX_DENSE_WIDTH = 50;
const MAX_SPARSE_DENSITY = 0.15;
/** A category with more values, or with a rare one, is encoded by target statistics. */
const MAX_ONE_HOT_LEVELS = { distance: 10, tree: 16 };
/** With more values, the frequencies that encode an unseen one would fill a sparse matrix. */
const MAX_AVERAGED_LEVELS = 256;
/** A linear model gets a coefficient for each value of a period up to this, such as hours. */
const MAX_ONE_HOT_PERIOD = 24;
/** A linear model gets this many harmonics of a longer period. */
const LINEAR_HARMONIC_COUNT = 3;
/** Compression starts this many median deviations from the median: 2.7σ of a normal variable. */
const TAIL_START = 4;

/** A transform, and its training values if they are cross-fitted. */
type FittedTransform = Transform & { crossFitted?: Block };

/** One input column of the training data, and what the estimator accepts. */
interface ColumnContext extends FeatureCapabilities {
  X: TypedMatrix;
  column: number;
  feature: Feature;
  values: Float64Array;
  /** The values that are not missing, of the rows with positive weight. */
  present: Float64Array;
  getTargets(): StatisticTargets;
  getAdjustedTargets(column: number): Float64Array[];
}

/** The median distance from `center` of the values on one side of it, or 0 if there are none. */
function computeSpread(present: Float64Array, center: number, side: number): number {
  return computeMedian(present.map((x) => side * (x - center)).filter((x) => x > 0)) || 0;
}

function fitImputed({
  column,
  present,
  encoding,
  extrapolates,
  feature,
}: ColumnContext): Transform[] {
  const fill = computeMedian(present) || 0;
  if (encoding === "distance" && !extrapolates) {
    const spread = Math.max(computeSpread(present, fill, -1), computeSpread(present, fill, 1));
    const [low, high] = [fill - TAIL_START * spread, fill + TAIL_START * spread];
    const isCompressible = spread > 0 && Number.isFinite(high - low);
    if (isCompressible) return [{ type: "compress", column, fill, low, high, spread }];
  } else if (feature.inlierRange && encoding !== "tree") {
    // With their own coefficient, outliers have no leverage on the others', yet can follow a trend.
    const [low, high] = feature.inlierRange;
    return [false, true].map((isExcess) => ({ type: "split", column, fill, low, high, isExcess }));
  }
  return [{ type: "impute", column, fill }];
}

function fitNumber(context: ColumnContext): FittedTransform[] {
  const { column, feature, values } = context;
  if (context.missingValues) return [{ type: "copy", column }];
  const { hasMissing = values.includes(Number.NaN) } = feature;
  const indicators: Transform[] = hasMissing ? [{ type: "indicator", column }] : [];
  return [...fitImputed(context), ...indicators];
}

function countRowsByLevel({ feature, present }: ColumnContext): Float64Array {
  const counts = new Float64Array(countLevels(feature));
  for (let i = 0; i < present.length; i++) counts[Math.floor(present[i])]++;
  return counts;
}

/** Of exactly two values, the first gets no column. */
function fitOneHot(context: ColumnContext): Transform {
  const counts = countRowsByLevel(context);
  const frequencies =
    counts.length > MAX_AVERAGED_LEVELS
      ? undefined
      : counts.map((count) => count / context.present.length || 0);
  return { type: "oneHot", column: context.column, first: +(counts.length === 2), frequencies };
}

function fitTargetStatistics(context: ColumnContext): FittedTransform[] {
  const { column, feature, values: codes } = context;
  return context.getAdjustedTargets(column).map((target, k, { length }) => {
    const { values, crossFitted } = computeTargetStatistic(
      codes,
      countLevels(feature),
      target,
      context.getTargets(),
    );
    const label = length > 1 ? `effect ${k + 1}` : "effect";
    return { type: "lookup", column, label, values: Float32Array.from(values), crossFitted };
  });
}

/** A new row is not among the counted ones, so a training row does not count itself either. */
function fitCounts(context: ColumnContext): FittedTransform {
  const values = Float32Array.from(countRowsByLevel(context));
  const crossFitted = context.values.map((code) => Math.max(0, values[code] - 1) || 0);
  return { type: "lookup", column: context.column, label: "count", values, crossFitted };
}

/**
 * Centers a number within each category (Mundlak, 1978). The year minus a player's mean year, for
 * example, tells how far the player's career has advanced.
 */
function fitDeviation(context: ColumnContext, column: number): FittedTransform {
  const shared = context.getTargets();
  const values = context.X.getColumn(column);
  const isUsed = (x: number, row: number): boolean => !Number.isNaN(x) && shared.weights[row] > 0;
  const { mean, deviation } = moments(values.filter(isUsed));
  const [center, scale] = [mean || 0, deviation || 1];
  const standardized = values.map((x, row) => (isUsed(x, row) ? (x - center) / scale : 0));
  const means = computeTargetStatistic(
    context.values,
    countLevels(context.feature),
    standardized,
    shared,
  );
  return {
    type: "deviation",
    column,
    center,
    scale,
    group: context.column,
    means: Float32Array.from(means.values),
    crossFitted: values.map((x, row) => (x - center) / scale - means.crossFitted[row] || 0),
  };
}

function fitCategory(context: ColumnContext): FittedTransform[] {
  const { column, encoding, feature } = context;
  const copy: Transform[] | undefined = context.categories ? [{ type: "copy", column }] : undefined;
  if (encoding === "linear") return copy ?? [fitOneHot(context)];
  const maxOneHotLevels = feature.hasRareValues ? 2 : MAX_ONE_HOT_LEVELS[encoding];
  if (!copy && countLevels(feature) <= maxOneHotLevels) return [fitOneHot(context)];
  const deviations = (feature.dependentColumns ?? []).map((j) => fitDeviation(context, j));
  if (copy) return [...deviations, ...copy];
  const counts = encoding === "tree" ? [fitCounts(context)] : [];
  return [...deviations, ...fitTargetStatistics(context), ...counts];
}

function fitPeriodic(context: ColumnContext): FittedTransform[] {
  const { column, encoding, feature } = context;
  if (encoding === "tree") return fitNumber(context);
  const isLinear = encoding === "linear";
  if (isLinear && countLevels(feature) <= MAX_ONE_HOT_PERIOD) return [fitOneHot(context)];
  return Array.from({ length: isLinear ? 2 * LINEAR_HARMONIC_COUNT : 2 }, (_, k) => ({
    type: "harmonic",
    column,
    order: 1 + (k >> 1),
    isCosine: k % 2 === 1,
  }));
}

const FITTERS: Record<Feature["kind"], (context: ColumnContext) => FittedTransform[]> = {
  number: fitNumber,
  category: fitCategory,
  periodic: fitPeriodic,
};

/** Whether sparse storage is the faster for a matrix with this many values in a typical row. */
export function prefersSparse(columnCount: number, valuesPerRow: number): boolean {
  return columnCount > MAX_DENSE_WIDTH && valuesPerRow <= MAX_SPARSE_DENSITY * columnCount;
}

function selectFormat(
  { encoding, missingValues, categories, forwardsFeatures }: FeatureCapabilities,
  blocks: Block[],
  rowCount: number,
): FeatureEncoder["format"] {
  if (forwardsFeatures) return "forwarding";
  if (missingValues || categories) return "typed";
  let [width, valueCount] = [0, 0];
  for (const block of blocks) {
    width += getBlockWidth(block);
    valueCount += block instanceof Float64Array ? rowCount : block.values.length;
  }
  return encoding === "linear" && prefersSparse(width, valueCount / rowCount) ? "sparse" : "dense";
}

/** Implements `FeatureMatrix.fitEncoder`. Columns that depend on the target are cross-fitted. */
export function fitEncoder(
  X: TypedMatrix,
  capabilities: FeatureCapabilities,
  data?: TaskData,
): { encoder: FeatureEncoder; encoded: Matrix } {
  const weights = data?.weights;
  let targets: StatisticTargets | undefined;
  const getTargets = (): StatisticTargets => (targets ??= createStatisticTargets(data as TaskData));
  let adjustTargets: ColumnContext["getAdjustedTargets"] | undefined;
  function getAdjustedTargets(column: number): Float64Array[] {
    adjustTargets ??= createTargetAdjuster(X, getTargets());
    return adjustTargets(column);
  }
  const shared = { ...capabilities, X, getTargets, getAdjustedTargets };
  const features = capabilities.encoding === "linear" ? X.features : completeFeatures(X);
  const fitted = features.flatMap((feature, column) => {
    const values = X.getColumn(column);
    const weighted = weights ? values.filter((_, row) => weights[row] > 0) : values;
    const present = weighted.includes(Number.NaN)
      ? weighted.filter((x) => !Number.isNaN(x))
      : weighted.slice();
    return FITTERS[feature.kind]({ ...shared, column, feature, values, present });
  });
  const blocks = fitted.map((transform) => transform.crossFitted ?? applyTransform(transform, X));
  const encoder: FeatureEncoder = {
    inputs: X.features.map(({ kind, categoryCount, period }) => ({ kind, categoryCount, period })),
    transforms: fitted.map(({ crossFitted: _, ...transform }) => transform),
    format: selectFormat(capabilities, blocks, X.rows),
  };
  return {
    encoder,
    get encoded() {
      return joinBlocks(encoder, X, blocks);
    },
  };
}
