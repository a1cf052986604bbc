import { type PartInput, partRule, type Rule } from "@tunekit/options";
import { cauchy } from "./cauchy.js";
import { biweight, cobra, epanechnikov, naive, triangular, triweight } from "./compact.js";
import { exponential, rbf, reverseCosh } from "./exponential.js";
import type { Kernel } from "./kernel.js";

const KERNELS = {
  rbf,
  radial: rbf,
  gaussian: rbf,
  exponential,
  reverse_cosh: reverseCosh,
  cauchy,
  epanechnikov,
  biweight,
  triweight,
  triangular,
  naive,
  cobra,
};

/** A kernel, or a built-in's name. */
export type KernelInput = PartInput<Kernel, keyof typeof KERNELS>;

/** The rule for a `kernel` option. */
export function createKernelRule(): Rule<Kernel> {
  return partRule<Kernel>("kernel", KERNELS, ["weight"]);
}
