// Kernels with exponential tails, whose weights are computed relative to the largest.
import { readOptions, rule } from "@tunekit/options";
import type { BuiltInKernel } from "./kernel.js";
import { defineKernel, type KernelBuffers, type SimdKernel } from "./simd-kernel.js";

/** Added to u before it divides, so that the derivative at u = 0 is 0 and not NaN. */
const TINY = 1e-300;

/** weights = exp(−rate·(x − min x)) in each segment. Returns −rate·min x of the last. */
function computeShiftedExp(buffers: KernelBuffers, x: number, rate: number, n: number): number {
  const { simd, weights, segmentLengths, segmentCount } = buffers;
  const minimum = simd.subtractMinima(x, segmentLengths, segmentCount, weights);
  simd.exp(weights, -rate, weights, n);
  return -rate * minimum;
}

function readExponent(caller: string, options: unknown): { exponent: number } {
  return readOptions(caller, options, { exponent: rule.optional(rule.number({ above: 0 }), 1) });
}

/** exp(−u^exponent) */
function defineStretchedExponential(
  name: string,
  options: object,
  exponent: number,
): BuiltInKernel {
  const weight = (u: number): number => Math.exp(-(u ** exponent));
  const derivative = (u: number): number => -exponent * u ** (exponent - 1) * weight(u);
  const logWeight = (u: number): number => (exponent === 1 ? -u : -(u ** exponent));
  const evaluate: SimdKernel = (buffers, n, withDerivatives) => {
    const { simd, u, weights, derivatives } = buffers;
    if (exponent !== 1) simd.raiseToPower(u, exponent, derivatives, n);
    const logScale = computeShiftedExp(buffers, exponent === 1 ? u : derivatives, 1, n);
    if (!withDerivatives) return logScale;
    if (exponent !== 1) {
      simd.reciprocal(u, TINY, u, n);
      simd.multiply(derivatives, weights, derivatives, n);
      simd.multiply(derivatives, u, derivatives, n);
    }
    simd.shiftScale(exponent === 1 ? weights : derivatives, 0, -exponent, derivatives, n);
    return logScale;
  };
  return defineKernel(
    name,
    options,
    { weight, derivative, logWeight, isPositiveDefinite: exponent <= 2 },
    evaluate,
  );
}

/** exp(−u). Its other names are "radial" and "gaussian". */
export function rbf(options?: object): BuiltInKernel {
  return defineStretchedExponential("rbf", readOptions<object>("rbf", options, {}), 1);
}

/** exp(−u^exponent). The default exponent is 1; 2 gives the Gaussian curve. */
export function exponential(options?: { exponent?: number }): BuiltInKernel {
  const { exponent } = readExponent("exponential", options);
  return defineStretchedExponential("exponential", { exponent }, exponent);
}

/** cosh(u)^−exponent, by default 1/cosh(u). */
export function reverseCosh(options?: { exponent?: number }): BuiltInKernel {
  const { exponent } = readExponent("reverseCosh", options);
  const logWeight = (u: number): number => exponent * (Math.LN2 - u - Math.log1p(Math.exp(-2 * u)));
  const weight = (u: number): number => Math.exp(logWeight(u));
  const derivative = (u: number): number => -exponent * Math.tanh(u) * weight(u);
  // With r = 1 / (1 + exp(−2u)), the weight is (2·exp(−u)·r)^exponent, and tanh(u) = 2r − 1.
  const evaluate: SimdKernel = (buffers, n, withDerivatives) => {
    const { simd, u, weights, derivatives: r } = buffers;
    const logScale = computeShiftedExp(buffers, u, exponent, n);
    simd.exp(u, -2, r, n);
    simd.reciprocal(r, 1, r, n);
    if (exponent !== 1) simd.raiseToPower(r, exponent, u, n);
    simd.multiply(weights, exponent === 1 ? r : u, weights, n);
    if (withDerivatives) {
      simd.shiftScale(r, -0.5, -2 * exponent, r, n);
      simd.multiply(r, weights, buffers.derivatives, n);
    }
    return logScale + exponent * Math.LN2;
  };
  return defineKernel(
    "reverse_cosh",
    { exponent },
    { weight, derivative, logWeight, isPositiveDefinite: true },
    evaluate,
  );
}
