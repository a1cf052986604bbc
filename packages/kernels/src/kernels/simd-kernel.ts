import { builtIn } from "@tunekit/options";
import { checkOutput } from "../check-output.js";
import type { SmoothingSimd } from "../generated/smoothing.js";
import type { BuiltInKernel, Kernel } from "./kernel.js";

/** The addresses of a kernel's vectors. It may overwrite `u`, and use `derivatives` as scratch. */
export interface KernelBuffers {
  simd: SmoothingSimd;
  u: number;
  weights: number;
  derivatives: number;
  /** The vectors hold one segment per query, whose i32 lengths are at address `segmentLengths`. */
  segmentCount: number;
  segmentLengths: number;
}

/**
 * Fills n weights and, if `withDerivatives`, their derivatives. It may divide both by one factor per
 * segment, so that the largest weight does not underflow. Returns the log of the last factor.
 */
export type SimdKernel = (buffers: KernelBuffers, n: number, withDerivatives: boolean) => number;

const simdKernels = new WeakMap<Kernel, SimdKernel>();

/** Creates a built-in kernel from its scalar formulas and their SIMD form. It must be nonincreasing. */
export function defineKernel(
  name: string,
  options: object,
  formulas: Pick<Kernel, "weight" | "derivative" | "logWeight" | "isPositiveDefinite">,
  simdKernel: SimdKernel,
): BuiltInKernel {
  const kernel = builtIn(name, options, {
    requiresGrad: formulas.derivative !== undefined,
    isPositiveDefinite: false,
    logWeight: (u: number): number => Math.log(formulas.weight(u)),
    ...formulas,
  });
  simdKernels.set(kernel, simdKernel);
  return kernel;
}

/** Whether {@link defineKernel} created `kernel`, which is then known to be nonincreasing. */
export function isBuiltInKernel(kernel: Kernel): kernel is BuiltInKernel {
  return simdKernels.has(kernel);
}

/** Fills one segment from a kernel's scalar methods, and returns the log of its common factor. */
function evaluateSegment(
  kernel: Kernel,
  u: Float64Array,
  weights: Float64Array,
  derivatives?: Float64Array,
): number {
  let logScale = 0;
  if (kernel.logWeight) {
    for (let i = 0; i < u.length; i++) weights[i] = kernel.logWeight(u[i]);
    logScale = weights.reduce((a, b) => Math.max(a, b), -Number.MAX_VALUE);
  }
  for (let i = 0; i < u.length; i++) {
    const weight = kernel.logWeight ? Math.exp(weights[i] - logScale) : kernel.weight(u[i]);
    weights[i] = checkOutput("kernel", kernel, weight);
    if (!derivatives) continue;
    const derivative = u[i] > 0 && weight > 0 ? (kernel.derivative?.(u[i]) as number) : 0;
    const unscaled = logScale === 0 ? weight : kernel.weight(u[i]);
    derivatives[i] = unscaled > 0 ? (derivative / unscaled) * weight : 0;
  }
  return logScale;
}

/** The SIMD form of a built-in kernel, or a loop over the scalar methods of any other. */
export function toSimdKernel(kernel: Kernel): SimdKernel {
  const evaluateByScalars: SimdKernel = (buffers, _, withDerivatives) => {
    const { buffer } = buffers.simd.memory;
    let logScale = 0;
    let offset = 0;
    for (const n of new Int32Array(buffer, buffers.segmentLengths, buffers.segmentCount)) {
      const [u, weights, derivatives] = [buffers.u, buffers.weights, buffers.derivatives].map(
        (address) => new Float64Array(buffer, address + offset, n),
      );
      logScale = evaluateSegment(kernel, u, weights, withDerivatives ? derivatives : undefined);
      offset += 8 * n;
    }
    return logScale;
  };
  return simdKernels.get(kernel) ?? evaluateByScalars;
}
