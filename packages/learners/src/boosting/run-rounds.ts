import { Random } from "@tunekit/linalg";
import { createDatafitRule, type Datafit, type DatafitRows } from "@tunekit/model";
import type { Job, Steps } from "@tunekit/parallel";
import { type Tree, TreeBuilder } from "../trees/tree.js";
import type { BinnedColumn } from "./bin-columns.js";
import { NewtonTreeLearner } from "./newton-tree-learner.js";
import type { TreeParameters } from "./options.js";
import { createReducer, getShardRange, type Shard } from "./row-shards.js";

/** One set of training rows. */
export interface BoostingFold {
  /** 0 for every other row. */
  weights: Float64Array;
  /** The columns that depend on the targets of these rows. */
  columns: BinnedColumn[];
}

/** The data that all of a fit's trees share. */
export interface BoostingProblem {
  columns: BinnedColumn[];
  folds: BoostingFold[];
  y: Float64Array;
  /** A datafit or, for workers, its descriptor. */
  datafit: unknown;
  /** A bound for all tasks. */
  maxLeafNodes: number;
  /** Present if tasks are divided into shards. */
  exchangeBuffer?: SharedArrayBuffer;
}

/** Consecutive rounds in one fold. */
export interface RoundsTask {
  fold: number;
  parameters: TreeParameters;
  roundCount: number;
  seed: number;
  /** The raw scores before these rounds, column-major. */
  scores: Float64Array;
  /** The rows of `scores`, if they are not all. A thread always gets the same shard. */
  shard?: Shard;
  /** Whether the result holds the trees. */
  keepsTrees?: boolean;
}

/** The raw scores after the rounds, and their trees if the task keeps them. */
export interface RoundsResult {
  trees: Tree[];
  scores: Float64Array;
}

/**
 * The bound on a leaf value under a logit or log link, where the Hessian grows by up to e^|step|
 * along a step. An unbounded Newton step overshoots where a class or an event is rare.
 */
const MAX_LINK_STEP = 1;

/** A thread keeps this many folds laid out, each in a Wasm memory, of which browsers allow few. */
const MAX_CACHED_FOLDS = 6;

/** Boosts one shard of a fold, with the datafit's arrays in the tree learner's workspace. */
class FoldBooster {
  readonly learner: NewtonTreeLearner;
  readonly #datafit: Datafit;
  readonly #columnCount: number;
  readonly #rows: DatafitRows;

  constructor(
    problem: BoostingProblem,
    { weights, columns }: BoostingFold,
    shard: Shard,
    datafit: Datafit,
  ) {
    const [start, end] = getShardRange(shard, weights.length);
    const length = (end - start) * (datafit.outputs ?? 1);
    const allColumns = [...problem.columns, ...columns];
    const limits = { maxLeafNodes: problem.maxLeafNodes, extraBytes: 24 * (length + 16) };
    this.learner = new NewtonTreeLearner(allColumns, { weights, start, end }, limits, (workspace) =>
      createReducer(workspace, shard, problem.exchangeBuffer),
    );
    this.#datafit = datafit;
    this.#columnCount = allColumns.reduce((max, { feature }) => Math.max(max, feature + 1), 0);
    // `computeGradientPairs` reads one value more than an odd row count.
    const [scores, slopes, curvatures] = [0, 1, 2].map(() =>
      this.learner.workspace.allocateFloat64(length + 1).values.subarray(0, length),
    );
    this.#rows = {
      y: problem.y.subarray(start, end),
      weights: weights.subarray(start, end),
      scores,
      slopes,
      curvatures,
      couplings: new Float64Array(length),
      derivativesOnly: true,
    };
  }

  *runRounds(task: RoundsTask): Steps<RoundsResult> {
    const { parameters } = task;
    const rows = this.#rows;
    const { y, scores, slopes, curvatures, couplings } = rows;
    const random = new Random(task.seed);
    const { isQuadratic, isResidualLoss } = this.#datafit;
    const maxStep = isQuadratic || isResidualLoss ? Infinity : MAX_LINK_STEP;
    const trees: Tree[] = [];
    scores.set(task.scores);
    this.learner.splitter.configure(parameters);
    for (let round = 0; round < task.roundCount; round++) {
      this.#datafit.evaluate(rows);
      if (poolsCurvatures(this.#datafit)) poolCurvatures(rows);
      if (scores.length > y.length) subtractSquares(curvatures, couplings);
      for (let offset = 0; offset < scores.byteLength; offset += y.byteLength) {
        const builder = task.keepsTrees ? new TreeBuilder() : undefined;
        yield* this.learner.grow({
          scores: scores.byteOffset + offset,
          gradients: slopes.byteOffset + offset,
          hessians: curvatures.byteOffset + offset,
          parameters,
          maxStep,
          random,
          builder,
        });
        if (builder) trees.push(builder.build(this.#columnCount));
        yield;
      }
    }
    return { trees, scores: scores.slice() };
  }
}

/** Whether a round sums over the rows in floating point, which rules out shards. */
export function poolsCurvatures({ isResidualLoss = false, isQuadratic }: Datafit): boolean {
  return isResidualLoss && !isQuadratic;
}

/**
 * Gives all rows a curvature of 1, for a loss such as Huber's that has none at large residuals.
 * Slopes are divided by the mean curvature, or by the mean slope per residual if that is greater.
 */
function poolCurvatures({ y, weights, scores, slopes, curvatures }: DatafitRows): void {
  let [weightSum, curvatureSum, slopeSum, residualSum] = [0, 0, 0, 0];
  for (let i = 0; i < y.length; i++) {
    weightSum += weights[i];
    curvatureSum += weights[i] * curvatures[i];
    slopeSum += weights[i] * Math.abs(slopes[i]);
    residualSum += weights[i] * Math.abs(y[i] - scores[i]);
  }
  const curvature = Math.max(curvatureSum / weightSum, slopeSum / residualSum) || 1;
  for (let i = 0; i < y.length; i++) slopes[i] /= curvature;
  curvatures.fill(1);
}

/** Replaces `curvatures` by the diagonal of the Hessian diag(curvatures) − couplings·couplingsᵀ. */
function subtractSquares(curvatures: Float64Array, couplings: Float64Array): void {
  for (let i = 0; i < curvatures.length; i++) curvatures[i] -= couplings[i] * couplings[i];
}

/** The job that runs boosting rounds. A task carries its state, so any thread can run it. */
export const runBoostingRounds: Job<BoostingProblem, RoundsTask, RoundsResult> = (problem) => {
  const datafit = createDatafitRule()(problem.datafit, "loss");
  const boosters = new Map<number, FoldBooster>();
  function end(): void {
    for (const booster of boosters.values()) booster.learner.workspace.release();
    boosters.clear();
  }
  function* runTask(task: RoundsTask): Steps<RoundsResult> {
    const { fold, shard = { index: 0, count: 1 } } = task;
    if (task.roundCount === 0) return { trees: [], scores: task.scores };
    let booster = boosters.get(fold);
    if (!booster) {
      if (boosters.size >= MAX_CACHED_FOLDS) end();
      booster = new FoldBooster(problem, problem.folds[fold], shard, datafit);
      boosters.set(fold, booster);
      yield* booster.learner.splitter.loadBins();
    }
    return yield* booster.runRounds(task);
  }
  return Object.assign(runTask, { end });
};
