export {
  coxLoss,
  type Datafit,
  type DatafitInput,
  type DatafitRows,
  huberLoss,
  logisticLoss,
  multinomialLoss,
  poissonLoss,
  quantileLoss,
  squaredLoss,
  tweedieLoss,
} from "@tunekit/model";
export type { Alpha, AlphaInput, AlphaRange } from "./alpha.js";
export type { AlphaOf } from "./alpha-type.js";
export { BaseProblem, type Split } from "./base-problem.js";
export { computePackedGram, type PackedRows } from "./design/gram.js";
export type { Fit, SparseFit } from "./fit.js";
export type { GramPart } from "./fold-grams.js";
export { implicit, implicitForward } from "./hypergrad/implicit.js";
export type { HypergradInput, Hypergradient, HypergradMethod } from "./hypergrad/method.js";
export { backward, forward } from "./hypergrad/unrolled.js";
export { createLassoProblem } from "./lasso-problem.js";
export { computeLeverages, type LeverageSummary } from "./leverage.js";
export type { Adaptive, ProblemOptions } from "./options.js";
export { GroupRidge } from "./path/group-ridge.js";
export { getWorstStatus, PathSolver } from "./path/path-solver.js";
export {
  createPenaltyRule,
  elasticNet,
  type GroupOptions,
  groupL1,
  l1,
  mcp,
  type Penalty,
  type PenaltyInput,
  scad,
  weightedL1,
} from "./penalties/index.js";
export type { ScalarPenalty, VectorPenalty } from "./penalties/penalty.js";
export { Problem } from "./problem.js";
export type { Convergence, SolveStatus } from "./prox-newton/prox-newton-solver.js";
export {
  type Solution,
  type SolveOptions,
  type Solver,
  type SolverResult,
  solve,
  solveSteps,
} from "./solve.js";
