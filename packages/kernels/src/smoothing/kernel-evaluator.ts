import type { Block, Workspace } from "@tunekit/linalg";
import { describePart } from "@tunekit/options";
import { checkOutput } from "../check-output.js";
import { smoothingModule } from "../generated/smoothing.js";
import { type KernelBuffers, type SimdKernel, toSimdKernel } from "../kernels/simd-kernel.js";
import type { Parts } from "./smoother.js";

/** Applies an adapter and a kernel to the distances of up to `maxPoints` points at a time. */
export class KernelEvaluator {
  /** The last weights computed, up to a common factor for each query. */
  readonly weights: Block;
  readonly buffers: KernelBuffers;
  readonly #kernel: SimdKernel;
  readonly #customAdapter?: Parts["adapter"];
  readonly #blockCount: number;
  readonly #segmentLength: Block<Int32Array>;

  constructor(workspace: Workspace, parts: Parts, blockCount: number, maxPoints: number) {
    this.weights = workspace.allocateFloat64(maxPoints);
    this.#segmentLength = workspace.allocateInt32(1);
    this.buffers = {
      simd: workspace.instantiate(smoothingModule),
      weights: this.weights.address,
      u: workspace.allocateFloat64(maxPoints).address,
      derivatives: workspace.allocateFloat64(maxPoints).address,
      segmentCount: 1,
      segmentLengths: this.#segmentLength.address,
    };
    this.#kernel = toSimdKernel(parts.kernel);
    this.#customAdapter = describePart(parts.adapter) ? undefined : parts.adapter;
    this.#blockCount = blockCount;
  }

  /** Writes the kernel arguments of n points, whose distances per block are `stride` values apart. */
  applyAdapter(
    params: Float64Array,
    distances: number,
    stride: number,
    out: number,
    n: number,
  ): void {
    const { simd } = this.buffers;
    const adapter = this.#customAdapter;
    if (!adapter) {
      simd.shiftScale(distances, 0, params[0], out, n);
      if (this.#blockCount > 1) simd.axpy(params[1], distances + 8 * stride, out, n);
      return;
    }
    const heap = new Float64Array(simd.memory.buffer);
    const perBlock = new Float64Array(this.#blockCount);
    for (let i = 0; i < n; i++) {
      for (let b = 0; b < perBlock.length; b++) perBlock[b] = heap[distances / 8 + b * stride + i];
      heap[out / 8 + i] = checkOutput("adapter", adapter, adapter.combine(perBlock, params));
    }
  }

  /** Computes one query's weights for n points, and returns the log of their common factor. */
  computeWeights(params: Float64Array, distances: number, stride: number, n: number): number {
    this.applyAdapter(params, distances, stride, this.buffers.u, n);
    this.#segmentLength.values[0] = n;
    return this.#kernel(this.buffers, n, false);
  }

  /** Computes the weights of n points, which form one segment of `lengths` for each query. */
  computeSegmentWeights(
    params: Float64Array,
    distances: number,
    n: number,
    lengths: Block<Int32Array>,
    withDerivatives: boolean,
  ): void {
    this.applyAdapter(params, distances, n, this.buffers.u, n);
    const segments = { segmentLengths: lengths.address, segmentCount: lengths.length };
    this.#kernel({ ...this.buffers, ...segments }, n, withDerivatives);
  }
}
