// Gaussian-process covariances and their marginal likelihood. This entry imports no worker pool.
export { maternModule } from "../generated/matern.js";
export * from "./covariance-matrix.js";
export * from "./marginal-likelihood.js";
export { checkPositiveDefinite } from "./positive-definite.js";
export { Posterior } from "./posterior.js";
export * from "./radial-kernels.js";
export { warpValue } from "./warp-value.js";
