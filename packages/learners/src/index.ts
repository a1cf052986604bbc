import * as learners from "./learners.js";

export type { BoostingLossOptions } from "./boosting/gradient-boosting.js";
export type { BoostingOptions } from "./boosting/options.js";
export type { ForestOptions } from "./forest/fit-forest.js";
export type { KernelRidgeOptions, PerColumn } from "./kernel-ridge/options.js";
export * from "./learners.js";
export type { KNeighborsOptions } from "./neighbors/k-neighbors.js";
export type { SvmStatus } from "./svm/modules.js";
export type { SvmOptions } from "./svm/options.js";
export type { SVROptions } from "./svm/svr.js";
export type { ImpurityOption, MaxFeatures, TreeOptions } from "./trees/options.js";

/** Every class of this package, as `fromJSON` takes them in `parts`. */
export const LEARNERS = /* @__PURE__ */ Object.values(learners);
export { isRightSkewed } from "./kernel-ridge/target-warp.js";
