// SIMD exp and log on arrays outside Wasm memory. Each costs several times the copy in and out.
import { type Block, type SimdFunctions, Workspace } from "@tunekit/linalg";

/** Values copied at a time: 16 kB, which stays in the L1 cache. */
const CHUNK_LENGTH = 2048;

let buffer: { simd: SimdFunctions; block: Block } | undefined;

function transformInChunks(
  values: Float64Array,
  transform: (simd: SimdFunctions, address: number, count: number) => void,
): void {
  if (!buffer) {
    const workspace = new Workspace(8 * CHUNK_LENGTH);
    buffer = { simd: workspace.simd, block: workspace.allocateFloat64(CHUNK_LENGTH) };
  }
  const { simd, block } = buffer;
  for (let start = 0; start < values.length; start += CHUNK_LENGTH) {
    const count = Math.min(CHUNK_LENGTH, values.length - start);
    block.values.set(values.subarray(start, start + count));
    transform(simd, block.address, count);
    values.set(block.values.subarray(0, count), start);
  }
}

/** Replaces each value x by exp(`factor`·x). */
export function applyExp(values: Float64Array, factor = 1): void {
  transformInChunks(values, (simd, address, count) => simd.exp(address, factor, address, count));
}

/** Replaces each value by its logarithm. That of 0 is about −708, so 0·log 0 is 0. */
export function applyLog(values: Float64Array): void {
  transformInChunks(values, (simd, address, count) => simd.log(address, address, count));
}
