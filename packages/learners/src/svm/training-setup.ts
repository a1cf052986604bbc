import { allowsSinglePrecision } from "@tunekit/kernels/spatial";
import { type Matrix, norm } from "@tunekit/linalg";
import { fitStandardization, toFastestFormat, toPoints } from "../points.js";
import { KernelCache } from "./kernel-cache.js";
import { SVM_KERNELS } from "./kernels.js";
import type { SvmState } from "./modules.js";
import { DEFAULT_TOLERANCE, type SvmOptions } from "./options.js";

/** The kernel matrix of a fit. */
export interface TrainingSetup {
  cache: KernelCache;
  /** Releases the cache, and returns the state that describes the given support vectors. */
  finishFit(supportRows: Int32Array): Pick<SvmState, "scaling" | "kernel" | "points">;
}

/** Keeps the default gamma finite when every column is constant. */
const MIN_VARIANCE = 1e-300;

/** Standardizes the training rows, and prepares the kernel between any one or two of `rowSets`. */
export function createTrainingSetup(
  data: { X: Matrix; weights: Float64Array },
  rowSets: Int32Array[],
  options: SvmOptions,
): TrainingSetup {
  const X = toFastestFormat(data.X);
  const { scaling, totalVariance } = fitStandardization(X, data.weights, options.standardize);
  const gamma =
    options.gamma === "scale" ? 1 / Math.max(totalVariance, MIN_VARIANCE) : options.gamma;
  const kernel = { name: options.kernel, gamma };
  // A tighter tolerance requires a more precise kernel too.
  const coefficientNorm = options.C * norm(data.weights) * (DEFAULT_TOLERANCE / options.tol);
  const sensitivity = SVM_KERNELS[kernel.name].getMaxDerivative(gamma) * coefficientNorm;
  const isSingle = allowsSinglePrecision(totalVariance, sensitivity);
  const cache = new KernelCache({ X, scaling, rowSets }, kernel, isSingle);
  return {
    cache,
    finishFit(supportRows) {
      cache.workspace.release();
      const points = toPoints(scaling, X, supportRows);
      if (options.singlePrecision) points.values.set(Float32Array.from(points.values));
      return { scaling, kernel, points };
    },
  };
}
