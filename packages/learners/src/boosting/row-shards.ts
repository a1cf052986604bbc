// Data parallelism: every thread grows the same tree on its own range of the rows, and they sum
// their histograms through shared memory. All sums are of integers, so the ranges change no result.
import { TunekitError, type Workspace } from "@tunekit/linalg";
import { boostingModule } from "../generated/boosting.js";
import type { BinnedColumn } from "./bin-columns.js";

/** Shards consist of whole blocks of this many rows, within which floating-point sums are taken. */
export const BLOCK_ROW_COUNT = 4096;

/** With fewer rows, a shard's work on a tree does not repay the exchange at every split. */
const MIN_SHARD_ROW_COUNT = 16_384;

/** A thread publishes this much at a time, after a header that keeps its counter on its own cache line. */
const SLOT_BYTES = 2 ** 16;
const HEADER_BYTES = 64;
/** Each thread alternates between two slots, so it never overwrites one that is being read. */
const REGION_BYTES = HEADER_BYTES + 2 * SLOT_BYTES;

/** The workspace that `createReducer` allocates. */
export const REDUCER_BYTES = SLOT_BYTES;

/** Shards are rarely more than microseconds apart, so a thread polls this often before it sleeps. */
const SPIN_COUNT = 1500;

/** The calling thread cannot observe a worker's failure while it waits, so it gives up after this. */
const CALLER_TIMEOUT_MS = 60_000;

/** One of `count` ranges of the rows. Shard 0 runs on the calling thread. */
export interface Shard {
  index: number;
  count: number;
}

/** Replaces the i64 values in `bytes` bytes at `address` by their sums over all shards. */
export type Reducer = (address: number, bytes: number) => void;

/** Returns the most shards that pay. A page's main thread may not wait, and needs isolation to share memory. */
export function countUsefulShards(rowCount: number): number {
  const canShare = "SharedArrayBuffer" in globalThis && !("document" in globalThis);
  return canShare ? Math.max(1, Math.floor(rowCount / MIN_SHARD_ROW_COUNT)) : 1;
}

/** Creates the memory through which up to `shardCount` threads exchange sums. */
export function createExchangeBuffer(shardCount: number): SharedArrayBuffer {
  return new SharedArrayBuffer(shardCount * REGION_BYTES);
}

/** Returns the first row of a shard, and the row after its last. */
export function getShardRange({ index, count }: Shard, rowCount: number): [number, number] {
  const blockCount = rowCount / BLOCK_ROW_COUNT;
  const getStart = (i: number): number =>
    i === count ? rowCount : BLOCK_ROW_COUNT * Math.round((i * blockCount) / count);
  return [getStart(index), getStart(index + 1)];
}

/** Returns the rows of `column` from `start` to `end`, numbered from 0. */
export function sliceColumn(column: BinnedColumn, start: number, end: number): BinnedColumn {
  const { bins, rows } = column;
  if (!rows) return { ...column, bins: bins.subarray(start, end) };
  const [first, last] = [start, end].map((limit) => rows.findLastIndex((row) => row < limit) + 1);
  const shiftedRows = rows.subarray(first, last).map((row) => row - start);
  return { ...column, bins: bins.subarray(first, last), rows: shiftedRows };
}

function waitForCounter(
  counters: Int32Array,
  index: number,
  expected: number,
  timeoutMs: number,
): void {
  for (let spin = 0; Atomics.load(counters, index) === ((expected - 1) | 0); spin++) {
    if (spin < SPIN_COUNT) Atomics.pause();
    else if (Atomics.wait(counters, index, expected - 1, timeoutMs) === "timed-out") {
      const message = `A boosting worker did not respond in ${timeoutMs} ms. Fit with threads: 1.`;
      throw new TunekitError("worker_failed", message);
    }
  }
}

/** Creates the all-reduce of one shard. Every shard must call it with the same sizes, in the same order. */
export function createReducer(
  workspace: Workspace,
  { index, count }: Shard,
  buffer?: SharedArrayBuffer,
): Reducer {
  if (count === 1 || !buffer) return () => {};
  const simd = workspace.instantiate(boostingModule);
  const scratch = workspace.allocateBytes(SLOT_BYTES);
  const heap = new Uint8Array(workspace.simd.memory.buffer);
  const [shared, counters] = [new Uint8Array(buffer), new Int32Array(buffer)];
  const ownCounter = (index * REGION_BYTES) / 4;
  const timeoutMs = index === 0 ? CALLER_TIMEOUT_MS : Infinity;
  return (address, bytes) => {
    for (const end = address + bytes; address < end; address += SLOT_BYTES) {
      const length = Math.min(SLOT_BYTES, end - address);
      const step = (counters[ownCounter] + 1) | 0;
      const slot = HEADER_BYTES + (step & 1) * SLOT_BYTES;
      shared.set(heap.subarray(address, address + length), index * REGION_BYTES + slot);
      Atomics.store(counters, ownCounter, step);
      Atomics.notify(counters, ownCounter);
      for (let k = 1; k < count; k++) {
        const region = ((index + k) % count) * REGION_BYTES;
        waitForCounter(counters, region / 4, step, timeoutMs);
        heap.set(shared.subarray(region + slot, region + slot + length), scratch);
        simd.addEntries(address, scratch, length);
      }
    }
  };
}
