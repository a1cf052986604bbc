import { Random, range, TunekitError } from "@tunekit/linalg";
import { type FitContext, getProblemSize, type ProblemSize } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import { chooseThreads, runAsync } from "@tunekit/parallel";
import { poolFor } from "../pool.js";
import { type Data, findValidationGroups, getClassCount } from "../training/rows.js";
import { selectTrainingRows } from "../training/training-rows.js";
import { buildBinnedDataset } from "../trees/binned-dataset.js";
import { estimateTreeCost } from "../trees/cart-learner.js";
import {
  createCountOrFractionRule,
  createTreeRules,
  type MaxFeatures,
  resolveCount,
  type TreeOptions,
} from "../trees/options.js";
import { MAX_TREES } from "../trees/tree.js";
import { growBaggedTree } from "./grow-bagged-tree.js";
import type { ForestState } from "./modules.js";
import { evaluateOutOfBag } from "./out-of-bag.js";

/** The options of a random forest. */
export interface ForestOptions extends TreeOptions {
  /** The number of trees. Default 100. */
  nEstimators: number;
  /** Whether each tree trains on a bootstrap sample. Default true. */
  bootstrap: boolean;
  /** The bootstrap sample size: a count, or a fraction below 1. Default and maximum: all rows. */
  maxSamples?: number;
  /** The total node count, which bounds the model's size. Trees beyond it are discarded. */
  maxNodes?: number;
  /** Whether to compute out-of-bag predictions and their score. Default false. */
  oobScore: boolean;
}

/** The node limit of a forest, at two nodes per sampled row. A node takes about 25 bytes. */
const MAX_NODES = 200_000_000;

/** The rules for {@link ForestOptions}. */
export function createForestRules(maxFeatures: MaxFeatures): Rules<ForestOptions> {
  return {
    nEstimators: rule.optional(rule.integer({ min: 1, max: MAX_TREES }), 100),
    ...createTreeRules(maxFeatures),
    bootstrap: rule.optional(rule.boolean(), true),
    maxSamples: rule.optional(createCountOrFractionRule()),
    maxNodes: rule.optional(rule.integer({ min: 1 })),
    oobScore: rule.optional(rule.boolean(), false),
  };
}

/** Throws if `oobScore` or `maxSamples` is set without `bootstrap`. */
export function checkForestOptions(type: string, options: ForestOptions): void {
  const { bootstrap, maxSamples, oobScore } = options;
  if (bootstrap || !(oobScore || maxSamples)) return;
  const message = `${type}: ${oobScore ? "oobScore" : "maxSamples"} needs bootstrap, which is false.`;
  throw new TunekitError("invalid_option", message);
}

function checkNodeLimit(caller: string, sampleCount: number, options: ForestOptions): void {
  const { nEstimators, minSamplesLeaf, maxDepth = Infinity, maxLeafNodes = Infinity } = options;
  const maxNodeCount =
    2 * nEstimators * Math.min(sampleCount / minSamplesLeaf, 2 ** maxDepth, maxLeafNodes);
  if (maxNodeCount <= MAX_NODES) return;
  throw new TunekitError(
    "too_large",
    `${caller}: ${nEstimators} trees on ${sampleCount} rows could exceed the limit of ${MAX_NODES} nodes. ` +
      "Lower maxSamples or nEstimators, or raise minSamplesLeaf.",
  );
}

/** The approximate cost of growing a forest on one thread, in milliseconds. */
export function estimateForestCost(size: ProblemSize, options: ForestOptions): number {
  const rowCount = resolveCount(options.maxSamples ?? size.rowCount, size.rowCount);
  return options.nEstimators * estimateTreeCost({ ...size, rowCount }, options);
}

/** Grows a forest. Each tree has its own seed, so the thread count has no effect. */
export async function fitForest(
  allRows: Data,
  options: ForestOptions,
  { caller, threads, signal, onProgress, onOutOfFold }: FitContext,
): Promise<ForestState> {
  const { nEstimators: total, bootstrap, oobScore } = options;
  const data = selectTrainingRows(allRows);
  const { X, y, weights, positions } = data;
  const sampleCount = resolveCount(options.maxSamples ?? X.rows, X.rows);
  checkNodeLimit(caller, sampleCount, options);

  const dataset = await runAsync(buildBinnedDataset(X), signal);
  const groups = oobScore ? findValidationGroups(caller, data) : undefined;
  const classCount = getClassCount(allRows);
  const random = new Random(options.seed);
  const cost = estimateForestCost(getProblemSize(data), options);
  const problem = { dataset, y, classCount, options, weights, groups, sampleCount, bootstrap };
  const seeds = Array.from({ length: total }, () => random.drawSeed());
  const grown = await poolFor({ growBaggedTree }).map("growBaggedTree", problem, seeds, {
    threads: chooseThreads(threads, cost),
    signal,
    onDone: (step) => onProgress?.({ stage: "trees", step, total }),
  });
  let nodeCount = 0;
  const results = grown.filter(({ tree }, index) => {
    nodeCount += tree.columns.length;
    return index === 0 || nodeCount <= (options.maxNodes ?? Infinity);
  });
  const trees = results.map(({ tree }) => tree);
  if (!oobScore) return { trees };
  const outOfBag = await runAsync(evaluateOutOfBag(allRows, results, positions), signal);
  onOutOfFold?.({ rows: range(allRows.X.rows), outputs: outOfBag.predictions.values.slice() });
  return { trees, outOfBag };
}
