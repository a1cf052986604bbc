import {
  type Covariance,
  createCovarianceKernelRule,
  getRadialKernel,
  maternModule,
} from "@tunekit/kernels/gaussian-process";
import {
  allowsSinglePrecision,
  computeMeanSquaredNorm,
  createPointSet,
  getPointSetBytes,
  PointReader,
  routePoints,
  type SoftPartition,
} from "@tunekit/kernels/spatial";
import { type Matrix, norm, range, Workspace } from "@tunekit/linalg";
import {
  createScalingSchema,
  type LegacyData,
  perState,
  type RegressionModule,
  saved,
} from "@tunekit/model";
import { runSync, type Steps } from "@tunekit/parallel";
import * as v from "valibot";
import { createPointsSchema, migrateFrame } from "../points.js";
import { createUnitsSchema, restoreUnits, type Units } from "../training/target.js";
import { type Embedding, embedRows } from "./embedding.js";
import { createTargetWarpSchema, invertTargetWarp, type TargetWarp } from "./target-warp.js";

/** intercept + slopes·u, for a point u. */
export interface LinearTrend {
  slopes: Float64Array;
  intercept: number;
}

/** A local regression, which predicts trend(u) + Σ coefficients[i]·k(u, points[i]). */
interface Cell {
  points: Matrix;
  coefficients: Float64Array;
  trend?: LinearTrend;
}

/** The termination status of the hyperparameter search, and its number of likelihood evaluations. */
export interface TuningSummary {
  status: string;
  evaluations: number;
}

/** The fitted state of `KernelRidge`. */
export interface KernelRidgeState extends Covariance {
  embedding: Embedding;
  /** One per column, or one for all. `embedding` already includes it. */
  lengthScale: Float64Array;
  units: Units;
  /** If present, `units` are those of the warped target. */
  targetWarp?: TargetWarp;
  partition: SoftPartition;
  /** One per leaf of `partition`. */
  cells: Cell[];
  tuning?: TuningSummary;
  heldOut?: Float64Array;
}

/** Queries between yields. */
const QUERIES_PER_STEP = 256;

/** Centering fills in sparse columns, so queries are embedded in chunks of at most this many values. */
const MAX_CHUNK_VALUES = 2 ** 24;

const getWorkspaceCopy = perState((cells: Cell[]) => {
  const maxRows = cells.reduce((max, { points }) => Math.max(max, points.rows), 0);
  const bytes = cells.reduce(
    (sum, { points }) => sum + getPointSetBytes(points) + 8 * points.rows + 64,
    0,
  );
  const workspace = new Workspace(bytes + 16 * maxRows + 128);
  const [scratch, values] = [0, 1].map(() => workspace.allocateFloat64(maxRows).address);
  return {
    simd: workspace.instantiate(maternModule),
    vectors: { squaredDistances: scratch, scratch, exponentials: values, values },
    expansions: cells.map(({ points, coefficients }) => {
      const isSingle = allowsSinglePrecision(computeMeanSquaredNorm(points), norm(coefficients));
      const pointSet = createPointSet(workspace, points, isSingle);
      return { pointSet, coefficients: workspace.allocateFloat64(coefficients).address };
    }),
  };
});

/** Adds each cell's weighted predictions for the embedded `queries` to `out`. */
function* addPredictions(state: KernelRidgeState, queries: Matrix, out: Float64Array): Steps<void> {
  const { simd, vectors, expansions } = getWorkspaceCopy(state.cells);
  const kernel = getRadialKernel(state.kernel);
  for (const [cell, { rows, weights }] of routePoints(state.partition, queries).entries()) {
    if (rows.length === 0) continue;
    const { pointSet, coefficients } = expansions[cell];
    const { trend } = state.cells[cell];
    const members = rows.length < queries.rows ? queries.selectRows(rows) : queries;
    const reader = new PointReader(members);
    const trendValues = trend && members.times(trend.slopes).map((x) => x + trend.intercept);
    for (let i = 0; i < rows.length; i++) {
      pointSet.computeQueryDistances(reader, i, vectors.squaredDistances);
      kernel.evaluate(simd, state.smoothness, vectors, pointSet.size);
      const kernelSum = simd.dot(vectors.values, coefficients, pointSet.size);
      out[rows[i]] += weights[i] * (kernelSum + (trendValues?.[i] ?? 0));
      if (i % QUERIES_PER_STEP === 0) yield;
    }
  }
}

/** The predictions for the rows of X, in the units of the standardized target. */
export function* predictStandardized(state: KernelRidgeState, X: Matrix): Steps<Float64Array> {
  const centeredCount = state.embedding.scaling.center.reduce((n, x) => n + +(x !== 0), 1);
  const chunkSize = Math.ceil(MAX_CHUNK_VALUES / centeredCount);
  const predictions = new Float64Array(X.rows);
  for (let start = 0; start < X.rows; start += chunkSize) {
    const rows = range(Math.min(chunkSize, X.rows - start)).map((i) => start + i);
    const queries = embedRows(state.embedding, rows.length < X.rows ? X.selectRows(rows) : X);
    yield* addPredictions(state, queries, predictions.subarray(start));
  }
  return predictions;
}

/** Whether `partition` is a complete binary tree with `leafCount` leaves. */
function isCompleteTree(partition: SoftPartition, leafCount: number): boolean {
  let nodeCount = 1;
  for (const [node, split] of partition.entries()) {
    if (node >= nodeCount) return false;
    if (split) nodeCount += 2;
  }
  return nodeCount === partition.length && nodeCount === 2 * leafCount - 1;
}

function createStateSchema(columnCount: number): v.GenericSchema<unknown, KernelRidgeState> {
  const number = saved.finite();
  const column = v.pipe(saved.count(), v.maxValue(columnCount - 1));
  const cell = v.strictObject({
    points: createPointsSchema(columnCount),
    coefficients: saved.vector(),
    trend: v.optional(v.strictObject({ slopes: saved.vector(columnCount), intercept: number })),
  });
  return v.pipe(
    v.strictObject({
      kernel: saved.fromRule(createCovarianceKernelRule()),
      smoothness: number,
      trendVariance: number,
      groupVariance: number,
      alpha: number,
      embedding: v.strictObject({
        scaling: createScalingSchema(columnCount),
        warps: v.array(v.strictObject({ column, edge: number, strength: number })),
      }),
      lengthScale: v.union([saved.vector(1), saved.vector(columnCount)]),
      units: createUnitsSchema(),
      targetWarp: v.optional(createTargetWarpSchema()),
      partition: v.array(v.nullable(v.strictObject({ column, lower: number, upper: number }))),
      cells: v.array(cell),
      tuning: v.optional(v.strictObject({ status: v.string(), evaluations: saved.count() })),
      heldOut: v.optional(saved.vector()),
    }),
    v.check(
      ({ partition, cells }) =>
        isCompleteTree(partition, cells.length) &&
        cells.every(({ points, coefficients }) => points.rows === coefficients.length),
      "Expected a coefficient for each point, and a cell for each leaf",
    ),
  );
}

/**
 * Format 1 had no trend, and a `router` tree with hard splits, 1-based columns and a cell index in
 * each leaf. With `bends`, it warped the columns before it divided them by their length scales.
 */
function migrateFormat1(legacy: LegacyData): unknown {
  const { scaling, bends, kernel, cells, router, ...state } = migrateFrame(legacy);
  const warps = [];
  for (const [column, strength] of bends?.warp.entries() ?? []) {
    const lengthScale = state.lengthScale[column];
    scaling.scale[column] *= lengthScale;
    if (strength > 0) warps.push({ column, edge: bends.edges[column] / lengthScale, strength });
  }
  const { columns, values }: Record<string, number[]> = router?.[0] ?? {
    columns: [0],
    values: [0],
  };
  return {
    ...state,
    kernel: kernel.name,
    smoothness: kernel.smoothness,
    trendVariance: 0,
    embedding: { scaling, warps },
    partition: Array.from(values, (value, node) =>
      columns[node] > 0 ? { column: columns[node] - 1, lower: value, upper: value } : null,
    ),
    cells: [...values].flatMap((value, node) => (columns[node] > 0 ? [] : [cells[value]])),
  };
}

/** The prediction module of `KernelRidge`. */
export const kernelRidgeModule: RegressionModule<KernelRidgeState> = {
  type: "KernelRidge",
  task: "regression",
  capabilities: { storesTrainingRows: true, encoding: "distance", extrapolates: true },
  migrations: { 1: { state: migrateFormat1 } },
  createStateSchema: ({ shape }) => createStateSchema(shape.features),
  predict: (state, { X }) =>
    invertTargetWarp(
      state.targetWarp,
      restoreUnits(state.units, runSync(predictStandardized(state, X))),
    ),
};
