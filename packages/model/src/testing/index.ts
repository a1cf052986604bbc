export { blobs, type Dataset, friedman1, sparseRegression } from "./datasets.js";
export { estimatorChecks } from "./estimator-checks.js";
export { enumerateShapleyValues } from "./shapley.js";
