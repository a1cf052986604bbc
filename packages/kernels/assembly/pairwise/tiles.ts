// Squared distances by products, in f32 or f64. Points are stored in tiles: a tile has 64 bytes for each
// column, which hold that coordinate of 16 or 8 points.
import { storeUpTo } from "../../../linalg/assembly/lanes";

/** Columns that are summed in the points' precision before the sum is added to an f64 total. */
const BLOCK_COLUMNS = 128;

function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

function addPair(out: usize, pair: v128): void {
  v128.store(out, f64x2.add(v128.load(out), pair));
}

/** Adds the lanes of the `index`-th vector of a tile to their f64 totals. */
function addLanes<T>(out: usize, index: usize, lanes: v128): void {
  if (sizeof<T>() === 8) addPair(out + 16 * index, lanes);
  else {
    addPair(out + 32 * index, f64x2.promote_low_f32x4(lanes));
    addPair(out + 32 * index + 16, f64x2.promote_low_f32x4(i64x2.shuffle(lanes, lanes, 1, 1)));
  }
}

function addTile<T>(out: usize, s0: v128, s1: v128, s2: v128, s3: v128): void {
  addLanes<T>(out, 0, s0);
  addLanes<T>(out, 1, s1);
  addLanes<T>(out, 2, s2);
  addLanes<T>(out, 3, s3);
}

function multiplyOneQuery<T>(tile: usize, end: usize, query: usize, out: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (; tile < end; tile += 64, query += 64) {
    const u = v128.load_splat<T>(query);
    s0 = addProduct<T>(s0, v128.load(tile), u);
    s1 = addProduct<T>(s1, v128.load(tile, 16), u);
    s2 = addProduct<T>(s2, v128.load(tile, 32), u);
    s3 = addProduct<T>(s3, v128.load(tile, 48), u);
  }
  addTile<T>(out, s0, s1, s2, s3);
}

function multiplyTwoQueries<T>(
  tile: usize,
  end: usize,
  query: usize,
  outA: usize,
  outB: usize,
): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let t0 = s0;
  let t1 = s0;
  let t2 = s0;
  let t3 = s0;
  for (; tile < end; tile += 64, query += 64) {
    const u = v128.load_splat<T>(query);
    const v = v128.load_splat<T>(query, sizeof<T>());
    let x = v128.load(tile);
    s0 = addProduct<T>(s0, x, u);
    t0 = addProduct<T>(t0, x, v);
    x = v128.load(tile, 16);
    s1 = addProduct<T>(s1, x, u);
    t1 = addProduct<T>(t1, x, v);
    x = v128.load(tile, 32);
    s2 = addProduct<T>(s2, x, u);
    t2 = addProduct<T>(t2, x, v);
    x = v128.load(tile, 48);
    s3 = addProduct<T>(s3, x, u);
    t3 = addProduct<T>(t3, x, v);
  }
  addTile<T>(outA, s0, s1, s2, s3);
  addTile<T>(outB, t0, t1, t2, t3);
}

function multiplyTilesAs<T>(
  tiles: usize,
  pointCount: i32,
  columnCount: i32,
  queries: usize,
  count: i32,
  out: usize,
): void {
  const rowsPerTile = <i32>(64 / sizeof<T>());
  const step = (<usize>pointCount) << 3;
  memory.fill(out, 0, <usize>count * step);
  for (; pointCount > 0; pointCount -= rowsPerTile, out += 8 * rowsPerTile) {
    for (let k = 0; k < columnCount; k += BLOCK_COLUMNS) {
      const end = tiles + 64 * min(BLOCK_COLUMNS, columnCount - k);
      for (let q = 0; q < count; q += 2) {
        const query =
          queries +
          64 * (k + (q / rowsPerTile) * columnCount) +
          (q % rowsPerTile) * <i32>sizeof<T>();
        const to = out + <usize>q * step;
        if (q + 1 < count) multiplyTwoQueries<T>(tiles, end, query, to, to + step);
        else multiplyOneQuery<T>(tiles, end, query, to);
      }
      tiles = end;
    }
  }
}

/**
 * out[q·pointCount + i] = point i · query q, as f64. `pointCount` is a multiple of 16. The `count` queries are
 * tiled too, and start at a tile boundary unless `count` is 1.
 */
export function multiplyTiles(
  tiles: usize,
  pointCount: i32,
  columnCount: i32,
  queries: usize,
  count: i32,
  isSingle: bool,
  out: usize,
): void {
  if (isSingle) multiplyTilesAs<f32>(tiles, pointCount, columnCount, queries, count, out);
  else multiplyTilesAs<f64>(tiles, pointCount, columnCount, queries, count, out);
}

function sumSquares<T>(tiles: usize, pointCount: i32, columnCount: i32, out: usize): void {
  for (
    const rowsPerTile = <i32>(64 / sizeof<T>());
    pointCount > 0;
    pointCount -= rowsPerTile, out += 8 * rowsPerTile
  ) {
    memory.fill(out, 0, 8 * rowsPerTile);
    for (let k = 0; k < columnCount; k += BLOCK_COLUMNS) {
      const end = tiles + 64 * min(BLOCK_COLUMNS, columnCount - k);
      for (let index: usize = 0; index < 4; index++) {
        let sum = i32x4.splat(0);
        for (let at = tiles + 16 * index; at < end; at += 64) {
          sum = addProduct<T>(sum, v128.load(at), v128.load(at));
        }
        addLanes<T>(out, index, sum);
      }
      tiles = end;
    }
  }
}

/**
 * out[i] = ‖point i‖², for whole tiles. It rounds exactly as {@link multiplyTiles} does, so that the
 * distance between duplicate points is exactly 0.
 */
export function computeTileNorms(
  tiles: usize,
  pointCount: i32,
  columnCount: i32,
  isSingle: bool,
  out: usize,
): void {
  if (isSingle) sumSquares<f32>(tiles, pointCount, columnCount, out);
  else sumSquares<f64>(tiles, pointCount, columnCount, out);
}

/** out[i] = norms[i] + queryNorm − 2·products[i], or 0 if that is negative. */
export function convertProductsToDistances(
  products: usize,
  norms: usize,
  queryNorm: f64,
  out: usize,
  n: i32,
): void {
  const zero = f64x2.splat(0);
  const shift = f64x2.splat(queryNorm);
  for (; n > 0; n -= 2, products += 16, norms += 16, out += 16) {
    const product = v128.load(products);
    const sum = f64x2.sub(f64x2.add(v128.load(norms), shift), f64x2.add(product, product));
    storeUpTo(out, f64x2.pmax(sum, zero), n);
  }
}
