import {
  type Batch,
  type LikelihoodGradient,
  type LikelihoodParams,
  type LikelihoodTerms,
  MarginalLikelihood,
} from "@tunekit/kernels/gaussian-process";
import { type Matrix, toMatrix } from "@tunekit/linalg";
import type { Job } from "@tunekit/parallel";
import { type CellProblem, type CellSolution, type Prior, solveCell } from "./solve-cell.js";

/** Restores the class of `points`, which a message to a worker loses. */
function restorePoints<T extends { points: Matrix }>(holder: T): T {
  return { ...holder, points: toMatrix("KernelRidge: points", holder.points) };
}

/** Requests a batch's likelihood terms, or with `precision`, its gradient at the same `params`. */
export interface LikelihoodRequest {
  batch: number;
  params: LikelihoodParams;
  precision?: number;
}

/** Evaluates marginal likelihoods. All requests for one batch must go to the same thread. */
export const evaluateLikelihoods: Job<
  Batch[],
  LikelihoodRequest,
  LikelihoodTerms | LikelihoodGradient
> = (batches) => {
  const likelihoods = new Map<number, MarginalLikelihood>();
  function handleRequest({ batch, params, precision }: LikelihoodRequest) {
    const likelihood = likelihoods.getOrInsertComputed(batch, () => {
      const { shared, ...rest } = batches[batch];
      return new MarginalLikelihood({ ...rest, shared: shared && restorePoints(shared) });
    });
    return precision === undefined
      ? likelihood.evaluate(params)
      : likelihood.computeGradient(params, precision);
  }
  function releaseAll(): void {
    for (const likelihood of likelihoods.values()) likelihood.release();
  }
  return Object.assign(handleRequest, { end: releaseAll });
};

/** Solves the regression of each cell. */
export const solveCells: Job<Prior, CellProblem, CellSolution> = (prior) => (problem) =>
  solveCell(restorePoints(problem), prior);
