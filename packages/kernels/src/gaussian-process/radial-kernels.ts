import type { Rule } from "@tunekit/options";
import { checkOutput } from "../check-output.js";
import type { MarginalLikelihoodSimd } from "../generated/marginal-likelihood.js";
import type { MaternSimd } from "../generated/matern.js";
import type { Kernel } from "../kernels/kernel.js";
import { createKernelRule } from "../kernels/table.js";

/** The workspace addresses of the vectors that a kernel reads and writes. */
export interface KernelVectors {
  squaredDistances: number;
  /** It may equal `squaredDistances`, which is then overwritten. */
  scratch: number;
  /** Receives the kernel's exponential factor. It may equal `values`. */
  exponentials: number;
  values: number;
}

/** A kernel k(d) of the distance between two points, with k(0) = 1. Methods process n pairs. */
interface RadialKernel {
  readonly usesSmoothness: boolean;
  /** Whether it has the form exp(−γ·d²), so that `gamma` can give its length scale. */
  readonly acceptsGamma: boolean;
  evaluate(simd: MaternSimd, smoothness: number, vectors: KernelVectors, n: number): void;
  /**
   * Multiplies `values` by ∂k/∂d², given the `exponentials` of `evaluate`. Returns the dot product of
   * the original `values` with ∂k/∂smoothness.
   */
  backpropagate(
    simd: MaternSimd & MarginalLikelihoodSimd,
    smoothness: number,
    vectors: KernelVectors,
    n: number,
  ): number;
}

const SQRT_5 = Math.sqrt(5);

/** Closer points are duplicates, where the order-½ kernel has no derivative and 0 is used. */
const MIN_DISTANCE = 1e-9;

/** exp(−r)·(1 + s·(r + r²/3)) with r = √5·d: order ½ at smoothness s = 0, and order 5⁄2 at s = 1. */
const matern: RadialKernel = {
  usesSmoothness: true,
  acceptsGamma: false,
  evaluate(simd, s, { squaredDistances, scratch: distances, exponentials, values }, n) {
    simd.computeSquareRoots(squaredDistances, distances, n);
    simd.exp(distances, -SQRT_5, exponentials, n);
    simd.multiplyByQuadratic(distances, SQRT_5 * s, (5 / 3) * s, exponentials, values, n);
  },
  backpropagate(simd, s, { squaredDistances, scratch: distances, exponentials, values }, n) {
    simd.computeSquareRoots(squaredDistances, distances, n);
    simd.multiply(values, exponentials, values, n);
    const smoothnessGradient =
      SQRT_5 * simd.dot(values, distances, n) + (5 / 3) * simd.dot(values, squaredDistances, n);
    // ∂k/∂d² = −2.5·exp(−r)·((1 − s) / r + s·(1 + r) / 3)
    const inverseTerm = (-2.5 * (1 - s)) / SQRT_5;
    const constant = (-2.5 * s) / 3;
    const linearTerm = SQRT_5 * constant;
    simd.multiplyByLaurent(distances, inverseTerm, constant, linearTerm, MIN_DISTANCE, values, n);
    return smoothnessGradient;
  },
};

/** exp(−d²/2) */
const rbf: RadialKernel = {
  usesSmoothness: false,
  acceptsGamma: true,
  evaluate(simd, _, { squaredDistances, exponentials, values }, n) {
    simd.exp(squaredDistances, -0.5, exponentials, n);
    if (values !== exponentials) simd.shiftScale(exponentials, 0, 1, values, n);
  },
  backpropagate(simd, _, { exponentials, values }, n) {
    simd.multiply(values, exponentials, values, n);
    simd.shiftScale(values, 0, -0.5, values, n);
    return 0;
  },
};

/** The step of a numerical derivative, relative to the distance. */
const DIFFERENCE_STEP = 1e-5;

/** weight(d) / weight(0), from a kernel's scalar methods. */
function adaptKernel(kernel: Kernel): RadialKernel {
  const peak = kernel.weight(0);
  const differentiate = (d: number, step = DIFFERENCE_STEP * d): number =>
    kernel.derivative?.(d) ?? (kernel.weight(d + step) - kernel.weight(d - step)) / (2 * step);
  return {
    usesSmoothness: false,
    acceptsGamma: false,
    evaluate(simd, _, { squaredDistances, values }, n) {
      const heap = new Float64Array(simd.memory.buffer);
      for (let i = 0; i < n; i++) {
        const distance = Math.sqrt(Math.max(0, heap[squaredDistances / 8 + i]));
        heap[values / 8 + i] = checkOutput("kernel", kernel, kernel.weight(distance)) / peak;
      }
    },
    backpropagate(simd, _, { squaredDistances, values }, n) {
      const heap = new Float64Array(simd.memory.buffer);
      for (let i = 0; i < n; i++) {
        const distance = Math.sqrt(heap[squaredDistances / 8 + i]);
        heap[values / 8 + i] *=
          distance > MIN_DISTANCE ? differentiate(distance) / (2 * distance * peak) : 0;
      }
      return 0;
    },
  };
}

const RADIAL_KERNELS = { matern, rbf };

/** "matern", "rbf" (exp(−d²/2)), or a positive-definite kernel, whose argument is the distance d. */
export type CovarianceKernel = keyof typeof RADIAL_KERNELS | Kernel;

/** Returns the vectorized form of a covariance kernel. */
export function getRadialKernel(kernel: CovarianceKernel): RadialKernel {
  return typeof kernel === "string" ? RADIAL_KERNELS[kernel] : adaptKernel(kernel);
}

/** The rule for a {@link CovarianceKernel}, or the name or descriptor of a built-in kernel. */
export function createCovarianceKernelRule(): Rule<CovarianceKernel> {
  return (value, where) =>
    typeof value === "string" && Object.hasOwn(RADIAL_KERNELS, value)
      ? (value as CovarianceKernel)
      : createKernelRule()(value, where);
}

/**
 * The prior covariance of the targets at points u and u′: k(‖u − u′‖) + trendVariance·u·u′, plus
 * groupVariance within a group, plus alpha / weight on the diagonal.
 */
export interface Covariance {
  kernel: CovarianceKernel;
  smoothness: number;
  trendVariance: number;
  groupVariance: number;
  alpha: number;
}
