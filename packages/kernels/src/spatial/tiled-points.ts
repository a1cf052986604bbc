import type { Block, Workspace } from "@tunekit/linalg";
import { type PairwiseSimd, pairwiseModule } from "../generated/pairwise.js";
import { MAX_COORDINATE, type PointReader } from "./point-reader.js";

/** The bytes of one column of a tile: a cache line. */
const TILE_COLUMN_BYTES = 64;

/** The points in a single-precision tile, and so the number of queries multiplied at a time. */
export const TILE_ROWS = 16;

/** {@link MAX_COORDINATE} for single precision. */
const MAX_SINGLE_COORDINATE = 1e15;

/** Rounds `count` up to a multiple of {@link TILE_ROWS}. */
export function roundUpToTiles(count: number): number {
  return TILE_ROWS * Math.ceil(count / TILE_ROWS);
}

/** Dense points in the layout that `multiplyTiles` reads, with their squared norms. */
export class TiledPoints {
  readonly isSingle: boolean;
  readonly squaredNorms: Block;
  readonly #simd: PairwiseSimd;
  readonly #columnCount: number;
  readonly #rowsPerTile: number;
  readonly #coordinates: Block<Float32Array | Float64Array>;

  constructor(workspace: Workspace, capacity: number, columnCount: number, isSingle: boolean) {
    const type = isSingle ? Float32Array : Float64Array;
    const length = roundUpToTiles(capacity) * columnCount;
    this.isSingle = isSingle;
    this.squaredNorms = workspace.allocateFloat64(roundUpToTiles(capacity));
    this.#simd = workspace.instantiate(pairwiseModule);
    this.#columnCount = columnCount;
    this.#rowsPerTile = TILE_COLUMN_BYTES / type.BYTES_PER_ELEMENT;
    this.#coordinates = workspace.allocate<Float32Array | Float64Array>(type, length);
  }

  /** The address of the first coordinate of point i. */
  getAddress(i: number): number {
    return this.#coordinates.getAddress(this.#getOffset(i));
  }

  /** Replaces the first points with the reader's `rows`. */
  loadRows(reader: PointReader, rows: Int32Array): void {
    const { isSingle } = this;
    reader.copyRows(rows, {
      out: this.#coordinates.values,
      offsets: rows.map((_, i) => this.#getOffset(i)),
      stride: this.#rowsPerTile,
      limit: isSingle ? MAX_SINGLE_COORDINATE : MAX_COORDINATE,
    });
    const out = this.squaredNorms.address;
    this.#simd.computeTileNorms(this.getAddress(0), rows.length, this.#columnCount, isSingle, out);
  }

  #getOffset(i: number): number {
    const lane = i % this.#rowsPerTile;
    return (i - lane) * this.#columnCount + lane;
  }
}
