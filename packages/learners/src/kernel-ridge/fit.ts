import { createSoftPartition, type Membership, routePoints } from "@tunekit/kernels/spatial";
import { type Matrix, Random, range, take } from "@tunekit/linalg";
import type { FitContext, RegressionData } from "@tunekit/model";
import { chooseThreads, runAsync } from "@tunekit/parallel";
import { fitStandardization, toFastestFormat } from "../points.js";
import { poolFor } from "../pool.js";
import { findValidationGroups, selectWeightedRows } from "../training/rows.js";
import { restoreUnits, standardizeTarget } from "../training/target.js";
import { sampleRows, takeWholeGroups } from "./batches.js";
import { getCellSize, getSampleSize, getTunedColumnCount, MAX_CELL_ROWS } from "./budgets.js";
import { embedRows } from "./embedding.js";
import {
  type Hyperparameters,
  readHyperparameters,
  tuneHyperparameters,
} from "./hyperparameters.js";
import { solveCells } from "./jobs.js";
import { type KernelRidgeState, predictStandardized } from "./module.js";
import type { KernelRidgeOptions } from "./options.js";
import { calibrateMean, fitTargetWarp, invertTargetWarp, isRightSkewed } from "./target-warp.js";
import { createEmbedding, selectObservations, type TrainingSet } from "./training-set.js";

/** The fraction of rows that neighboring cells share, across which their predictions are blended. */
const CELL_OVERLAP = 0.1;

/** The milliseconds of an iterative solve, per entry of its matrix. */
const SOLVE_COST_MS = 2e-5;

function selectPoints(points: Matrix, rows: Int32Array): Matrix {
  const isIdentity = rows.length === points.rows && rows.every((row, i) => row === i);
  return isIdentity ? points : points.selectRows(rows);
}

/** The `size` members of largest weight, with ties broken at random and groups made contiguous. */
function limitMembers(
  { rows, weights }: Membership,
  size: number,
  random: Random,
  groups?: Int32Array,
): Membership {
  const order =
    rows.length > size
      ? random.sample(rows.length).sort((a, b) => weights[b] - weights[a])
      : range(rows.length);
  const kept = takeWholeGroups(order, size, groups && take(groups, rows));
  return { rows: take(rows, kept), weights: take(weights, kept) };
}

/**
 * Partitions the rows into overlapping cells, and solves each. With `heldOutGroups`, `heldOut` has
 * the blended leave-group-out prediction of each row that is in a cell, and NaN for the others.
 */
async function fitCells(
  data: TrainingSet,
  { lengthScale, warp, tuning: _, ...covariance }: Hyperparameters,
  heldOutGroups: Int32Array | undefined,
  { maxSamples, singlePrecision, seed }: KernelRidgeOptions,
  { threads, signal, onProgress }: FitContext,
): Promise<
  Pick<KernelRidgeState, "embedding" | "partition" | "cells"> & { heldOut: Float64Array }
> {
  const { rows: rowCount, columns: columnCount } = data.X;
  const random = new Random(seed);
  const sampleSize = getSampleSize(rowCount, columnCount, maxSamples ?? MAX_CELL_ROWS);
  const sample = sampleRows(range(rowCount), sampleSize, random, heldOutGroups);
  const groups = heldOutGroups && take(heldOutGroups, sample);
  const { embedding, origin } = createEmbedding(data, lengthScale, warp);
  const points = toFastestFormat(embedRows(embedding, selectPoints(data.X, sample)));
  if (singlePrecision) points.values.set(Float32Array.from(points.values));
  const cellSize = maxSamples ?? getCellSize(sampleSize);
  const partition = createSoftPartition(points, cellSize, CELL_OVERLAP);
  const members = routePoints(partition, points).map((all) =>
    limitMembers(all, cellSize, random, groups),
  );
  const problems = members.map(({ rows }) => ({
    ...selectObservations(data, take(sample, rows)),
    points: selectPoints(points, rows),
    heldOutGroups: groups && take(groups, rows),
  }));
  const prior = { ...covariance, origin };
  const solutions = await poolFor({ solveCells }).map("solveCells", prior, problems, {
    threads: chooseThreads(threads, SOLVE_COST_MS * sampleSize * cellSize),
    signal,
    onDone: (step) => onProgress?.({ stage: "cells", step, total: problems.length }),
  });

  const errorSums = new Float64Array(rowCount);
  const weightSums = new Float64Array(rowCount);
  const cells = solutions.map(({ heldOutErrors = [], ...solution }, cell) => {
    const { rows, weights } = members[cell];
    for (const [i, error] of heldOutErrors.entries()) {
      errorSums[sample[rows[i]]] += weights[i] * error;
      weightSums[sample[rows[i]]] += weights[i];
    }
    return { ...solution, points: problems[cell].points };
  });
  const heldOut = data.targets.map((target, row) => target - errorSums[row] / weightSums[row]);
  return { embedding, partition, cells, heldOut };
}

/** Tunes the hyperparameters that `options` omit, and solves the regression. */
export async function fitKernelRidge(
  allRows: RegressionData,
  options: KernelRidgeOptions,
  context: FitContext,
): Promise<KernelRidgeState> {
  const { caller, signal } = context;
  const present = selectWeightedRows({ ...allRows, X: toFastestFormat(allRows.X) });
  const { X, y, weights, groups, positions } = present;
  const warped =
    options.warpTarget && isRightSkewed(y, weights) ? fitTargetWarp(y, weights) : undefined;
  const { z: targets, units } = standardizeTarget(warped?.z ?? y, weights);
  const data = {
    X,
    targets,
    weights,
    groups,
    ...fitStandardization(X, weights, options.standardize),
  };

  const isFixed =
    options.alpha !== undefined && (options.lengthScale ?? options.gamma) !== undefined;
  const hyperparameters = isFixed
    ? readHyperparameters(caller, data, options)
    : await tuneHyperparameters(data, findValidationGroups(caller, { X, y }), options, context);
  const { lengthScale, warp: _, ...scalars } = hyperparameters;
  if (options.shortestLengthScale !== undefined) {
    const shortest = lengthScale.reduce((a, b) => Math.min(a, b));
    for (const [j, scale] of lengthScale.entries()) {
      lengthScale[j] = options.shortestLengthScale * (scale / shortest);
    }
  }

  const heldOutGroups =
    options.heldOut || warped
      ? (findValidationGroups(caller, present) ?? range(X.rows))
      : undefined;
  const solved = await fitCells(data, hyperparameters, heldOutGroups, options, context);
  const isIsotropic = lengthScale.every((scale) => scale === lengthScale[0]);
  const state = {
    ...scalars,
    ...solved,
    lengthScale: isIsotropic ? lengthScale.slice(0, 1) : lengthScale,
    units,
    heldOut: undefined,
  };
  if (!heldOutGroups) return state;

  // A row that is in no cell took no part in the solve, so its ordinary prediction is held out.
  const heldOut = new Float64Array(allRows.X.rows).fill(Number.NaN);
  for (const [i, row] of positions.entries()) heldOut[row] = solved.heldOut[i];
  const unusedRows = range(heldOut.length).filter((row) => Number.isNaN(heldOut[row]));
  if (unusedRows.length > 0) {
    const unused = allRows.X.selectRows(unusedRows);
    const predictions = await runAsync(predictStandardized(state, unused), signal);
    for (const [i, row] of unusedRows.entries()) heldOut[row] = predictions[i];
  }
  restoreUnits(units, heldOut);
  const targetWarp =
    warped && calibrateMean(warped.warp, warped.z, take(heldOut, positions), weights);
  if (!options.heldOut) return { ...state, targetWarp };

  const predictions = invertTargetWarp(targetWarp, heldOut);
  // The hyperparameters were tuned on these rows, so the errors are scaled up as in Akaike's final
  // prediction error. A column that was selected from many counts for more (Foster and George, 1994).
  const tunedCount = getTunedColumnCount(X.columns) || 1;
  const optimism = isFixed ? 0 : (tunedCount * (1 + Math.log(X.columns / tunedCount))) / X.rows;
  const outputs = predictions.map((value, row) => value + optimism * (value - allRows.y[row]));
  context.onOutOfFold?.({ rows: range(outputs.length), outputs });
  return { ...state, targetWarp, heldOut: predictions };
}
