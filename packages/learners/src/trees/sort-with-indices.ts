import { type Block, Workspace } from "@tunekit/linalg";
import { type TreeTrainingSimd, treeTrainingModule } from "../generated/tree-training.js";

/** Up to this length, ranking by all pairs in SIMD is faster than the bucket sort. */
const MAX_ALL_PAIRS_LENGTH = 128;

/** Buckets up to this size are left to the final insertion sort. */
const MAX_UNSORTED_BUCKET = 16;

/** Scratch arrays, reused across calls because most inputs are short. */
let source = new Int32Array(0);
let buckets = source;
let next = source;
let sourceValues = new Float64Array(0);
let ranking: { simd: TreeTrainingSimd; list: Block; below: Block<Int32Array> } | undefined;

function sortByRanks(values: Float64Array, count: number, order: Int32Array): void {
  if (!ranking) {
    const workspace = new Workspace();
    const simd = workspace.instantiate(treeTrainingModule);
    const list = workspace.allocateFloat64(MAX_ALL_PAIRS_LENGTH);
    ranking = { simd, list, below: workspace.allocateInt32(MAX_ALL_PAIRS_LENGTH) };
  }
  const list = ranking.list.values;
  const below = ranking.below.values;
  const nextIndex = next;
  for (let i = 0; i < count; i++) {
    list[i] = values[i];
    nextIndex[i] = i;
  }
  ranking.simd.countBelow(ranking.list.address, ranking.below.address, count);
  // Equal values share a rank, and take consecutive indices from there.
  for (let i = 0; i < count; i++) {
    const index = nextIndex[below[i]]++;
    order[index] = i;
    values[index] = list[i];
  }
}

/**
 * Distributes `values[start..end)` and their `order` into about one equal-width bucket per value,
 * and appends the range of each large bucket to `pending`.
 */
function distributeToBuckets(
  values: Float64Array,
  order: Int32Array,
  start: number,
  end: number,
  pending: number[],
): void {
  let low = values[start];
  let high = low;
  let areIntegers = +(low === (low | 0));
  for (let i = start + 1; i < end; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
    areIntegers &= +(values[i] === (values[i] | 0));
  }
  if (low === high) return;

  const count = end - start;
  const [from, fromValues, bucketOf, ends] = [source, sourceValues, buckets, next];
  const shrink = Number.isFinite(high - low) ? 1 : 0.5;
  const width = high * shrink - low * shrink;
  // Integers in a short range get one bucket each, which sorts them in one pass.
  const isCountingSort = areIntegers === 1 && width < count;
  const size = isCountingSort ? width + 1 : count;
  ends.fill(0, 0, size);
  for (let i = 0; i < count; i++) {
    const value = values[start + i];
    const offset = value * shrink - low * shrink;
    const bucket = (isCountingSort ? offset : (offset / width) * (size - 1)) | 0;
    from[i] = order[start + i];
    fromValues[i] = value;
    bucketOf[i] = bucket;
    ends[bucket]++;
  }
  for (let b = 0, cursor = start; b < size; b++) {
    const length = ends[b];
    if (length > MAX_UNSORTED_BUCKET && !isCountingSort) pending.push(cursor, cursor + length);
    ends[b] = cursor;
    cursor += length;
  }
  for (let i = 0; i < count; i++) {
    const index = ends[bucketOf[i]]++;
    order[index] = from[i];
    values[index] = fromValues[i];
  }
}

/**
 * Sorts the first `count` values in place, and fills `order` with their original indices. It is a
 * recursive bucket sort, of about linear time.
 */
export function sortWithIndices(values: Float64Array, count: number, order: Int32Array): void {
  if (source.length < count) {
    [source, buckets, next] = [0, 1, 2].map(() => new Int32Array(count));
    sourceValues = new Float64Array(count);
  }
  if (count <= MAX_ALL_PAIRS_LENGTH) {
    sortByRanks(values, count, order);
    return;
  }
  for (let i = 0; i < count; i++) order[i] = i;
  for (const pending = [0, count]; pending.length > 0; ) {
    const end = pending.pop() as number;
    distributeToBuckets(values, order, pending.pop() as number, end, pending);
  }
  sortByInsertion(values, count, order);
}

function sortByInsertion(values: Float64Array, count: number, order: Int32Array): void {
  for (let i = 1; i < count; i++) {
    const value = values[i];
    if (values[i - 1] <= value) continue;
    const position = order[i];
    let cursor = i;
    for (; cursor > 0 && values[cursor - 1] > value; cursor--) {
      values[cursor] = values[cursor - 1];
      order[cursor] = order[cursor - 1];
    }
    values[cursor] = value;
    order[cursor] = position;
  }
}
