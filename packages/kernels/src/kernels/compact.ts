// Kernels with compact support. They have no derivative, so estimators tune them on a grid.
import { readOptions, rule } from "@tunekit/options";
import type { BuiltInKernel } from "./kernel.js";
import { defineKernel } from "./simd-kernel.js";

/** max(0, 1 − u)^degree */
function defineTruncatedPower(name: string, options: unknown, degree: number): BuiltInKernel {
  return defineKernel(
    name,
    readOptions<object>(name, options, {}),
    { weight: (u) => Math.max(0, 1 - u) ** degree },
    ({ simd, u, weights }, n) => {
      simd.shiftScale(u, -1, -1, u, n);
      simd.clampBelow(u, 0, weights, n);
      for (let k = 1; k < degree; k++) simd.multiply(weights, u, weights, n);
      return 0;
    },
  );
}

/** max(0, 1 − u): the Epanechnikov parabola when u is a squared distance. */
export function epanechnikov(options?: object): BuiltInKernel {
  return defineTruncatedPower("epanechnikov", options, 1);
}

/** max(0, 1 − u)² */
export function biweight(options?: object): BuiltInKernel {
  return defineTruncatedPower("biweight", options, 2);
}

/** max(0, 1 − u)³ */
export function triweight(options?: object): BuiltInKernel {
  return defineTruncatedPower("triweight", options, 3);
}

/** max(0, 1 − u) */
export function triangular(options?: object): BuiltInKernel {
  return defineTruncatedPower("triangular", options, 1);
}

function defineIndicator(name: string, options: object, threshold: number): BuiltInKernel {
  const weight = (u: number): number => (u < threshold ? 1 : 0);
  return defineKernel(name, options, { weight }, ({ simd, u, weights }, n) => {
    simd.markBelow(u, threshold, weights, n);
    return 0;
  });
}

/** 1 where u < 1, and 0 elsewhere. */
export function naive(options?: object): BuiltInKernel {
  return defineIndicator("naive", readOptions<object>("naive", options, {}), 1);
}

/** 1 where u < `threshold` (default 0.5), and 0 elsewhere. */
export function cobra(options?: { threshold?: number }): BuiltInKernel {
  const { threshold } = readOptions("cobra", options, {
    threshold: rule.optional(rule.number({ above: 0 }), 0.5),
  });
  return defineIndicator("cobra", { threshold }, threshold);
}
