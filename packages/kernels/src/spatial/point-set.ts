import { type Matrix, norm, range, type Workspace } from "@tunekit/linalg";
import { pairwiseModule } from "../generated/pairwise.js";
import {
  createDirectDistances,
  type DirectDistances,
  getDirectDistancesBytes,
} from "./direct-distances.js";
import { type ColumnScaling, PointReader } from "./point-reader.js";
import { roundUpToTiles, TILE_ROWS, TiledPoints } from "./tiled-points.js";

/**
 * The order in which a caller requests rows. "sequential" counts up from 0, so products can be computed
 * a tile ahead. "triangular" is sequential too, and row i needs only points 0 to i − 1.
 */
export type Traversal = "sequential" | "triangular" | "random";

/** Points in a workspace. Each method writes one point's squared distances to them at address `out`. */
export interface PointSet {
  readonly size: number;
  /** Rows must be requested sequentially. */
  computeQueryDistances(reader: PointReader, row: number, out: number): void;
  /** `source` is this set, or one from the same call of {@link createPointSets}. */
  computeMemberDistances(source: this, row: number, out: number, traversal: Traversal): void;
}

/** Above this many dense columns, matrix products are faster than sums of squared differences. */
const MAX_DIRECT_COLUMNS = 32;

/** The error of a single-precision squared distance, as a fraction of the mean squared norm. */
const SINGLE_ROUNDING_ERROR = 1e-7;

/** The largest error that single precision may cause in a standardized prediction. */
const MAX_PREDICTION_ERROR = 1e-4;

/** Single-precision squares stay in range while the mean squared norm is within this factor of 1. */
const SINGLE_RANGE = 1e20;

/** The mean of ‖x‖² over the rows. */
export function computeMeanSquaredNorm({ rows, values }: Matrix): number {
  return norm(values) ** 2 / rows;
}

/** `sensitivity` is the change in a standardized prediction per unit error in the squared distances. */
export function allowsSinglePrecision(meanSquaredNorm: number, sensitivity: number): boolean {
  const isInRange = meanSquaredNorm > 1 / SINGLE_RANGE && meanSquaredNorm < SINGLE_RANGE;
  return isInRange && SINGLE_ROUNDING_ERROR * meanSquaredNorm * sensitivity < MAX_PREDICTION_ERROR;
}

/** Whether distances use matrix products, which makes sequential traversal much the fastest. */
export function usesProducts({ format, columns }: Matrix): boolean {
  return format === "dense" && columns > MAX_DIRECT_COLUMNS;
}

class DirectPointSet implements PointSet {
  readonly size: number;
  readonly #points: Matrix;
  readonly #computeDistances: DirectDistances;
  #reader?: PointReader;

  constructor(workspace: Workspace, points: Matrix) {
    this.size = points.rows;
    this.#points = points;
    this.#computeDistances = createDirectDistances(workspace, points);
  }

  computeQueryDistances(reader: PointReader, row: number, out: number): void {
    reader.readRow(row);
    this.#computeDistances(reader, out);
  }

  computeMemberDistances(source: this, row: number, out: number, traversal: Traversal): void {
    source.#reader ??= new PointReader(source.#points);
    source.#reader.readRow(row);
    this.#computeDistances(source.#reader, out, traversal === "triangular" ? row : undefined);
  }
}

/** ‖q‖² + ‖x‖² − 2q·x. The result is independent of the other queries, and exactly 0 for x = q. */
class ProductPointSet implements PointSet {
  readonly size: number;
  readonly #workspace: Workspace;
  readonly #columnCount: number;
  readonly #points: TiledPoints;
  readonly #queries: TiledPoints;
  /** The address of the products of a tile of queries: one row of `#stride` values per query. */
  readonly #products: number;
  #stride = 0;

  constructor(workspace: Workspace, reader: PointReader, rows: Int32Array, queries: TiledPoints) {
    this.size = rows.length;
    this.#workspace = workspace;
    this.#columnCount = reader.point.length;
    this.#points = new TiledPoints(workspace, this.size, this.#columnCount, queries.isSingle);
    this.#queries = queries;
    this.#products = workspace.allocateFloat64(TILE_ROWS * roundUpToTiles(this.size)).address;
    this.#points.loadRows(reader, rows);
  }

  computeQueryDistances(reader: PointReader, row: number, out: number): void {
    const lane = row % TILE_ROWS;
    const count = Math.min(TILE_ROWS, reader.rowCount - row);
    if (lane === 0) {
      const rows = range(count).map((i) => row + i);
      this.#queries.loadRows(reader, rows);
    }
    this.#computeDistances(this.#queries, lane, count, out, "sequential");
  }

  computeMemberDistances(source: this, row: number, out: number, traversal: Traversal): void {
    const count = traversal === "random" ? 1 : Math.min(TILE_ROWS, source.size - row);
    this.#computeDistances(source.#points, row, count, out, traversal);
  }

  /** If point i of `source` starts a tile, this computes the products of `count` points at once. */
  #computeDistances(
    source: TiledPoints,
    i: number,
    count: number,
    out: number,
    traversal: Traversal,
  ): void {
    const simd = this.#workspace.instantiate(pairwiseModule);
    const points = this.#points;
    const lane = traversal === "random" ? 0 : i % TILE_ROWS;
    if (lane === 0) {
      this.#stride = roundUpToTiles(traversal === "triangular" ? i + count : this.size);
      simd.multiplyTiles(
        points.getAddress(0),
        this.#stride,
        this.#columnCount,
        source.getAddress(i),
        count,
        points.isSingle,
        this.#products,
      );
    }
    const products = this.#products + 8 * lane * this.#stride;
    const length = traversal === "triangular" ? i : this.size;
    const queryNorm = source.squaredNorms.values[i];
    simd.convertProductsToDistances(products, points.squaredNorms.address, queryNorm, out, length);
  }
}

/** The workspace bytes that `setCount` point sets allocate, which together hold the rows of X. */
export function getPointSetBytes(X: Matrix, setCount = 1): number {
  if (!usesProducts(X)) {
    const bytesPerSet = 256 + 8 * Math.min(X.columns, MAX_DIRECT_COLUMNS);
    return getDirectDistancesBytes(X) + setCount * bytesPerSet;
  }
  const rowCount = roundUpToTiles(X.rows + TILE_ROWS * (setCount + 1));
  return 8 * rowCount * (X.columns + TILE_ROWS + 1) + 256 * setCount;
}

/** Copies `points` to `workspace`. With `isSingle`, matrix products use single precision. */
export function createPointSet(workspace: Workspace, points: Matrix, isSingle = false): PointSet {
  if (!usesProducts(points)) return new DirectPointSet(workspace, points);
  return createPointSets(workspace, points, [range(points.rows)], isSingle)[0];
}

/**
 * Creates a point set for each list of rows. `scaling` is applied during the copy, and requires that
 * X {@link usesProducts}.
 */
export function createPointSets(
  workspace: Workspace,
  X: Matrix,
  rowSets: Int32Array[],
  isSingle: boolean,
  scaling?: ColumnScaling,
): PointSet[] {
  if (!usesProducts(X)) {
    return rowSets.map((rows) => new DirectPointSet(workspace, X.selectRows(rows)));
  }
  const queries = new TiledPoints(workspace, TILE_ROWS, X.columns, isSingle);
  const reader = new PointReader(X, scaling);
  return rowSets.map((rows) => new ProductPointSet(workspace, reader, rows, queries));
}
