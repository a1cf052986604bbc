import type { Batch } from "@tunekit/kernels/gaussian-process";
import {
  type Covariance,
  computeSquaredNorms,
  getRadialKernel,
} from "@tunekit/kernels/gaussian-process";
import { Random, range, take } from "@tunekit/linalg";
import type { FitContext } from "@tunekit/model";
import { listGroupRows } from "../training/rows.js";
import { MAX_CANDIDATE_ROWS, sampleRows, selectBatches } from "./batches.js";
import { getTunedColumnCount, getTunedWarpCount } from "./budgets.js";
import { computeRelevance } from "./column-relevance.js";
import { embedRows } from "./embedding.js";
import { maximizeLikelihood, type TunedParam } from "./likelihood-search.js";
import type { TuningSummary } from "./module.js";
import { expandPerColumn, type KernelRidgeOptions, resolveKernel } from "./options.js";
import {
  createEmbedding,
  findWarpEdge,
  selectObservations,
  standardizeColumns,
  type TrainingSet,
} from "./training-set.js";

/** The values in effect, with a length scale and a warp strength for every column. */
export interface Hyperparameters extends Covariance {
  lengthScale: Float64Array;
  warp: Float64Array;
  tuning?: TuningSummary;
}

/** The initial length scale, in units of the points' root-mean-square norm: a nearly linear fit. */
const INITIAL_LENGTH_SCALE = 4;

/**
 * The tuned columns start with this multiple of the whole table's total weight, 1 / lengthScale².
 * Near a linear fit, the search would see no gradient from an effect that has no linear part.
 */
const TUNED_COLUMN_WEIGHT = 4;

/** Added to each relevance, since a column that explains nothing alone may act in an interaction. */
const RELEVANCE_FLOOR = 0.01;

/** Each tuned column's initial weight relative to the default: more for a more relevant column. */
function computeInitialWeights(relevances: Float64Array, columnCount: number): Float64Array {
  const roots = relevances.map((relevance) => Math.sqrt(relevance + RELEVANCE_FLOOR));
  const rootSum = roots.reduce((sum, root) => sum + root, 0);
  return roots.map((root) => (TUNED_COLUMN_WEIGHT * columnCount * root) / rootSum);
}

/** The values that the options give, and defaults for the others. */
export function readHyperparameters(
  caller: string,
  { X, totalVariance }: TrainingSet,
  options: KernelRidgeOptions,
): Hyperparameters {
  const { gamma, alpha = 1, smoothness = 1, trendVariance = 0, groupVariance = 0 } = options;
  const defaultScale = gamma
    ? 1 / Math.sqrt(2 * gamma)
    : INITIAL_LENGTH_SCALE * Math.sqrt(totalVariance) || 1;
  const { lengthScale = defaultScale, warp = 0 } = options;
  return {
    kernel: resolveKernel(options),
    smoothness,
    trendVariance,
    groupVariance,
    alpha,
    lengthScale: expandPerColumn(`${caller}: lengthScale`, lengthScale, X.columns),
    warp: expandPerColumn(`${caller}: warp`, warp, X.columns),
  };
}

/** Whether a column has three or more values. A warp would only rescale any other. */
function isWarpable(column: Float64Array): boolean {
  const second = column.find((value) => value !== column[0]);
  return column.some((value) => value !== column[0] && value !== second);
}

/** The batches of `rows`. Columns other than `tunedColumns` are embedded with the `initial` values. */
function createBatches(
  data: TrainingSet,
  rows: Int32Array,
  tunedColumns: Int32Array,
  initial: Hyperparameters,
  random: Random,
): Batch[] {
  const standardized = standardizeColumns(data, tunedColumns);
  const edges = Float64Array.from(tunedColumns, (_, c) =>
    findWarpEdge(standardized.getColumn(c), data.weights),
  );
  const sharedScales = initial.lengthScale.slice();
  for (const j of tunedColumns) sharedScales[j] = Infinity;
  const { embedding, origin } = createEmbedding(data, sharedScales, initial.warp);
  const embedShared = (batchRows: Int32Array): Batch["shared"] => {
    const points = embedRows(embedding, data.X.selectRows(batchRows));
    return { points, squaredNorms: computeSquaredNorms(points, origin) };
  };
  const locations =
    tunedColumns.length > 0
      ? standardized.selectRows(rows)
      : embedRows(embedding, data.X.selectRows(rows));
  return selectBatches(locations, random).map((indices) => {
    const batchRows = take(rows, indices);
    const { groups, ...observations } = selectObservations(data, batchRows);
    return {
      ...observations,
      groups: groups && new Set(groups).size < groups.length ? groups : undefined,
      tunedColumns: standardized.selectRows(batchRows).values,
      edges,
      shared: tunedColumns.length < data.X.columns ? embedShared(batchRows) : undefined,
    };
  });
}

/**
 * Tunes the hyperparameters that `options` omit. Only the first row of each group in `duplicates` is
 * used, since identical rows would suggest that there is no noise.
 */
export async function tuneHyperparameters(
  data: TrainingSet,
  duplicates: Int32Array | undefined,
  options: KernelRidgeOptions,
  context: FitContext,
): Promise<Hyperparameters> {
  const { rows: rowCount, columns: columnCount } = data.X;
  const initial = readHyperparameters(context.caller, data, options);
  const tunesScales = options.lengthScale === undefined && options.gamma === undefined;
  const relevances = new Float64Array(tunesScales ? columnCount : 0).map((_, j) =>
    // Single precision makes ties of values that differ only by rounding.
    Math.fround(computeRelevance(data, j)),
  );
  const ranking = range(relevances.length)
    .sort((a, b) => relevances[b] - relevances[a] || a - b)
    .subarray(0, getTunedColumnCount(columnCount));
  const columns = ranking.toSorted();
  const random = new Random(options.seed);
  const distinctRows = duplicates
    ? Int32Array.from(listGroupRows(duplicates), ([row]) => row)
    : range(rowCount);
  const rows = sampleRows(distinctRows, MAX_CANDIDATE_ROWS, random);
  const batches = createBatches(data, rows, columns, initial, random);

  const tuned: TunedParam[] = [];
  if (tunesScales) {
    const scaleCount = Math.min(columnCount, columns.length + 1);
    for (const index of range(scaleCount)) tuned.push({ name: "lengthScale", index });
    const warpCount = options.warp === undefined ? getTunedWarpCount(rowCount, columns.length) : 0;
    for (const j of ranking.slice(0, warpCount).sort()) {
      const { values } = standardizeColumns(data, [j]);
      if (isWarpable(values)) tuned.push({ name: "warp", index: columns.indexOf(j) });
    }
    if (getRadialKernel(initial.kernel).usesSmoothness && options.smoothness === undefined) {
      tuned.push({ name: "smoothness" });
    }
    if (options.trendVariance === undefined) tuned.push({ name: "trendVariance" });
  }
  if (options.alpha === undefined) {
    tuned.push({ name: "alpha" });
    if (options.groupVariance === undefined && batches.some(({ groups }) => groups)) {
      tuned.push({ name: "groupVariance" });
    }
  }

  const tunedScales = computeInitialWeights(take(relevances, columns), columnCount).map(
    (weight, c) => initial.lengthScale[columns[c]] / Math.sqrt(weight),
  );
  const start = {
    ...initial,
    lengthScale: Float64Array.of(...tunedScales, 1),
    warp: take(initial.warp, columns),
  };
  const { params, tuning } = await maximizeLikelihood(batches, start, tuned, context);
  const lengthScale = initial.lengthScale.map(
    (scale) => scale * params.lengthScale[columns.length],
  );
  const { warp } = initial;
  for (const [c, j] of columns.entries()) {
    lengthScale[j] = params.lengthScale[c];
    warp[j] = params.warp[c];
  }
  return { ...params, lengthScale, warp, tuning };
}
