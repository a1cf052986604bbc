export { computeShapleyValues, type ShapleyValues } from "./exact-shapley.js";
export { computeMeanOutputs } from "./mean-outputs.js";
export { computePermutationImportances } from "./permutation-importance.js";
export { estimateShapleyValues } from "./sampled-shapley.js";
export { selectBackground } from "./select-background.js";
