export { agreement } from "./distances/agreement.js";
export { cosine } from "./distances/cosine.js";
export type { Distance } from "./distances/distance.js";
export { hamming } from "./distances/hamming.js";
export { euclidean, manhattan, minkowski } from "./distances/minkowski.js";
export { pairwiseDistances } from "./distances/pairwise-distances.js";
export { createDistanceRule, type DistanceInput } from "./distances/table.js";
export { HeldOut, type HeldOutOptions, type PassOptions } from "./held-out/held-out.js";
export type { Summary } from "./held-out/summary.js";
export { cauchy } from "./kernels/cauchy.js";
export { biweight, cobra, epanechnikov, naive, triangular, triweight } from "./kernels/compact.js";
export { exponential, rbf, reverseCosh } from "./kernels/exponential.js";
export type { BuiltInKernel, Kernel } from "./kernels/kernel.js";
export { createKernelRule, type KernelInput } from "./kernels/table.js";
export { type Adapter, type AdapterInput, linearAdapter } from "./smoothing/adapters.js";
export { type Aggregator, type AggregatorInput, weightedMean } from "./smoothing/aggregators.js";
export { GaussianSums, type ResidualPoints } from "./smoothing/gaussian-sums.js";
export { KernelAverage, type KernelAverageOptions } from "./smoothing/kernel-average.js";
export {
  createPartRules,
  hasAnalyticGradient,
  type PartOptions,
  type Parts,
  type SmootherOptions,
} from "./smoothing/smoother.js";
export type { Averages } from "./smoothing/weighted-sum-accumulator.js";
export { kdOrder } from "./spatial/kd-tree.js";
