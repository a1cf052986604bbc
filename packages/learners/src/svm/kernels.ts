import type { SimdFunctions } from "@tunekit/linalg";

/** A kernel that is a function of the squared distance, and so is constant on the diagonal. */
interface SvmKernelFunction {
  /** Replaces the n squared distances at address `values` with kernel values. */
  evaluate(simd: SimdFunctions, gamma: number, values: number, n: number): void;
  /** The largest |∂k/∂d²|. */
  getMaxDerivative(gamma: number): number;
}

/** The values of the `kernel` option. */
export const SVM_KERNELS: Record<"rbf" | "linear", SvmKernelFunction> = {
  rbf: {
    evaluate: (simd, gamma, values, n) => simd.exp(values, -gamma, values, n),
    getMaxDerivative: (gamma) => gamma,
  },
  // −‖a − b‖²/2 differs from a·b only by terms that cancel, since the dual coefficients sum to 0.
  linear: {
    evaluate: (simd, _, values, n) => simd.shiftScale(values, 0, -0.5, values, n),
    getMaxDerivative: () => 0.5,
  },
};

/** A key of {@link SVM_KERNELS}, and its parameter. */
export interface SvmKernel {
  name: keyof typeof SVM_KERNELS;
  gamma: number;
}

/** The keys of {@link SVM_KERNELS}. */
export function getKernelNames(): SvmKernel["name"][] {
  return Object.keys(SVM_KERNELS) as SvmKernel["name"][];
}
