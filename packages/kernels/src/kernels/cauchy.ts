import { readOptions } from "@tunekit/options";
import type { BuiltInKernel } from "./kernel.js";
import { defineKernel } from "./simd-kernel.js";

/** 1 / (1 + u) */
export function cauchy(options?: object): BuiltInKernel {
  return defineKernel(
    "cauchy",
    readOptions<object>("cauchy", options, {}),
    { weight: (u) => 1 / (1 + u), derivative: (u) => -1 / (1 + u) ** 2, isPositiveDefinite: true },
    ({ simd, u, weights, derivatives }, n, withDerivatives) => {
      simd.reciprocal(u, 1, weights, n);
      if (withDerivatives) {
        simd.shiftScale(weights, 0, -1, derivatives, n);
        simd.multiply(derivatives, weights, derivatives, n);
      }
      return 0;
    },
  );
}
