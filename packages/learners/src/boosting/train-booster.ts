import { type DenseMatrix, Random, take } from "@tunekit/linalg";
import {
  createStatisticTargets,
  type Datafit,
  type FitContext,
  type Fold,
  getFeatures,
} from "@tunekit/model";
import { describePart } from "@tunekit/options";
import { chooseThreads, runAsync, type Steps } from "@tunekit/parallel";
import { poolFor } from "../pool.js";
import { type Data, getClassCount } from "../training/rows.js";
import type { Tree } from "../trees/tree.js";
import { type BinnedColumn, binColumns } from "./bin-columns.js";
import { createValidator, gatherValidationScores, maskWeights } from "./boosting-folds.js";
import {
  type BoostingSize,
  computeBudget,
  estimateFitCost,
  estimateRoundCost,
  getBinCount,
  getInitialParameters,
  getUntunedParameters,
  UNTUNED_ROUND_COUNT,
} from "./budget.js";
import type { CategoryEncoding } from "./category-columns.js";
import { binCategoryColumns, fitCategoryStatistics, listCategories } from "./fit-categories.js";
import { type Booster, type BoosterTuning, createInitialScores } from "./modules.js";
import { type BoostingSettings, getGivenRounds } from "./options.js";
import { packTrees } from "./packed-trees.js";
import { countUsefulShards, createExchangeBuffer } from "./row-shards.js";
import { type BoostingFold, poolsCurvatures, runBoostingRounds } from "./run-rounds.js";
import { createShardRunner, type RoundsRunner } from "./shard-runner.js";
import {
  type BoostingPlan,
  type BoostingTrial,
  isTruncated,
  MAX_LEAF_GROWTH,
  tuneBooster,
} from "./tune-booster.js";

/** What a booster minimizes, and how its results are reported. */
export interface BoostingObjective {
  data: Data & { weights: Float64Array; positions: Int32Array };
  folds: Fold[];
  datafit: Datafit;
  /** The targets as the datafit takes them. */
  y: Float64Array;
  /** Converts the datafit's mean loss to the reported metric. */
  lossScale: number;
  /** Converts raw scores to predictions or to column-major probabilities. */
  toOutputs(scores: DenseMatrix): Float64Array;
}

/** What the stages of one fit share. The last fold of the job trains on all rows. */
interface Session {
  runTasks: RoundsRunner;
  /** For each fold, the function from the raw scores of all rows to its validation loss. */
  validators: ((scores: Float64Array) => number)[];
  initialScores: Float64Array;
  options: BoostingSettings;
}

/** The loss is checked after this fraction more rounds, and at first every few rounds. */
const CHECK_INTERVAL = { fraction: 0.125, roundCount: 8 };

/** A trial ends this far past its best round: a fraction of that round, plus a count. */
const STOP_DELAY = { fraction: 0.2, roundCount: 10 };

/** A smaller relative decrease of the validation loss is rounding, not improvement. */
const MIN_RELATIVE_IMPROVEMENT = 1e-7;

/** A truncated trial whose last rounds gained less is near its minimum, and warrants no warning. */
const MIN_REPORTED_IMPROVEMENT = 0.02;

/** The final fit reports its progress this many times. */
const PROGRESS_EVENT_COUNT = 20;

/** Bins the columns that all folds share, and then each fold's target statistics. */
function* prepareColumns(
  { data, folds }: BoostingObjective,
  maxBins: number,
  minCount: number,
): Steps<{ columns: BinnedColumn[]; folds: BoostingFold[]; encodings: CategoryEncoding[] }> {
  const { X, weights } = data;
  const limits = { maxBins, minCount };
  const hasCategories = getFeatures(X)?.some(({ kind }) => kind === "category");
  const shared = hasCategories ? createStatisticTargets(data) : undefined;
  const categories = listCategories(X, shared?.targets.length ?? 0);
  const columns = [
    ...(yield* binColumns(X, limits)),
    ...(yield* binCategoryColumns(categories, limits)),
  ];
  const prepared: BoostingFold[] = [];
  let encodings: CategoryEncoding[] = [];
  for (const fold of [...folds, undefined]) {
    const foldWeights = fold ? maskWeights(weights, fold.train) : weights;
    const statistics =
      shared &&
      (yield* fitCategoryStatistics(categories, { ...shared, weights: foldWeights }, limits));
    prepared.push({ weights: foldWeights, columns: statistics?.columns ?? [] });
    encodings = statistics?.encodings ?? [];
    yield;
  }
  return { columns, folds: prepared, encodings };
}

function measureSize(data: Data, columns: BinnedColumn[]): BoostingSize {
  const rowCount = data.X.rows;
  const valuesPerRow = columns.reduce((sum, { bins }) => sum + bins.length, 0) / rowCount;
  const binCount = columns.reduce((sum, { thresholds }) => sum + thresholds.length + 1, 0);
  return { rowCount, valuesPerRow, binCount, classCount: getClassCount(data) };
}

/** Advances all folds together, so that they share one best round. All trials draw the same seeds. */
async function runTrial(
  { runTasks, validators, initialScores, options }: Session,
  { parameters, roundCount: maxRoundCount }: BoostingPlan,
): Promise<BoostingTrial> {
  const { nIterNoChange } = options;
  const random = new Random(options.seed);
  let foldScores: Float64Array[] = validators.map(() => initialScores);
  let best = { parameters, roundCount: 0, loss: Infinity, improvement: 0, foldScores };
  let round = 0;
  const getDelay = (): number =>
    nIterNoChange ?? STOP_DELAY.roundCount + STOP_DELAY.fraction * best.roundCount;
  while (round < maxRoundCount && round - best.roundCount < getDelay()) {
    const interval = Math.max(
      Math.min(round + 1, CHECK_INTERVAL.roundCount),
      Math.floor(CHECK_INTERVAL.fraction * round),
    );
    const roundCount = nIterNoChange ? 1 : Math.min(interval, maxRoundCount - round);
    const results = await runTasks(
      foldScores.map((scores, fold) => ({
        fold,
        parameters,
        roundCount,
        scores,
        seed: random.drawSeed(),
      })),
    );
    round += roundCount;
    foldScores = results.map(({ scores }) => scores);
    const loss =
      foldScores.reduce((sum, scores, i) => sum + validators[i](scores), 0) / validators.length;
    if (best.roundCount === 0 || loss < best.loss - MIN_RELATIVE_IMPROVEMENT * Math.abs(best.loss))
      best = {
        parameters,
        roundCount: round,
        loss,
        improvement: Math.abs(best.loss / loss - 1),
        foldScores,
      };
  }
  return { ...best, spentRoundCount: round };
}

/** The most progress that tuning reports, since the final fit always follows. */
const MAX_TUNING_FRACTION = 0.75;

/** Fits all rows. */
async function runFinalFit(
  { runTasks, validators: { length: fold }, initialScores, options }: Session,
  { parameters, roundCount: total }: BoostingPlan,
  tuningFraction: number,
  onProgress: FitContext["onProgress"],
): Promise<Tree[]> {
  const random = new Random(options.seed);
  const batches: Tree[][] = [];
  for (let step = 0, scores = initialScores; step < total; ) {
    const roundCount = Math.min(Math.ceil(total / PROGRESS_EVENT_COUNT), total - step);
    const task = {
      fold,
      parameters,
      roundCount,
      scores,
      seed: random.drawSeed(),
      keepsTrees: true,
    };
    const [result] = await runTasks([task]);
    batches.push(result.trees);
    scores = result.scores;
    step += roundCount;
    const fraction = tuningFraction + ((1 - tuningFraction) * step) / total;
    onProgress?.({ stage: "boosting", step, total, fraction });
  }
  return batches.flat();
}

/** Returns the rounds of `plan`, and its numeric parameters. */
function listParameters({ parameters, roundCount }: BoostingPlan): Record<string, number> {
  const numeric = Object.entries(parameters).filter(([, value]) => typeof value === "number");
  return { nEstimators: roundCount, ...Object.fromEntries(numeric) };
}

/** Chooses the final fit's plan by validation, and reports the best trial's out-of-fold outputs. */
async function validatePlans(
  session: Session,
  objective: BoostingObjective,
  size: BoostingSize,
  { onProgress, onOutOfFold }: FitContext,
): Promise<{ plan: BoostingPlan; tuning: BoosterTuning; fraction: number }> {
  const { options } = session;
  const trials: BoosterTuning["trials"] = [];
  let fraction = 0;
  async function runReportedTrial(plan: BoostingPlan): Promise<BoostingTrial> {
    const trial = await runTrial(session, plan);
    const [params, loss] = [listParameters(trial), objective.lossScale * trial.loss];
    trials.push({ params, loss });
    const cost =
      objective.folds.length * trial.spentRoundCount * estimateRoundCost(size, plan.parameters);
    fraction = Math.min(MAX_TUNING_FRACTION, fraction + cost / computeBudget(size, options));
    onProgress?.({ stage: "tuning", step: trials.length, fraction, params, score: loss });
    return trial;
  }
  const roundCount = getGivenRounds(options);
  const given =
    roundCount &&
    (await runReportedTrial({ parameters: getUntunedParameters(size, options), roundCount }));
  const { best, bestTrial, plan } = given
    ? { best: given, bestTrial: 0, plan: given }
    : await tuneBooster(runReportedTrial, session.validators.length, size, options);
  if (onOutOfFold) {
    const { rows, scores } = gatherValidationScores(
      objective.folds,
      best.foldScores,
      size.rowCount,
    );
    onOutOfFold({
      rows: take(objective.data.positions, rows),
      outputs: objective.toOutputs(scores),
    });
  }
  return {
    plan,
    fraction,
    tuning: {
      trials,
      bestTrial,
      isTruncated: isTruncated(best) && best.improvement > MIN_REPORTED_IMPROVEMENT,
    },
  };
}

/** Gradient boosting (Friedman, 2001): validates on the objective's folds, and then fits all rows. */
export async function trainBooster(
  objective: BoostingObjective,
  options: BoostingSettings,
  context: FitContext,
): Promise<Booster> {
  const { data, datafit, y } = objective;
  const maxBins = getBinCount(options, y.length);
  const { signal } = context;
  const foldCount = objective.folds.length;
  const isTuned = foldCount > 0 && getGivenRounds(options) === undefined;
  const getParameters = isTuned ? getInitialParameters : getUntunedParameters;
  const { minSamplesLeaf, maxLeafNodes } = getParameters(measureSize(data, []), options);
  const prepared = await runAsync(prepareColumns(objective, maxBins, minSamplesLeaf), signal);
  const { columns, folds, encodings } = prepared;
  const size = measureSize(data, [...columns, ...folds[0].columns]);
  const baseline = datafit.initialScore?.(y, data.weights) ?? new Float64Array(1);
  const descriptor = describePart(datafit);
  const problem = {
    columns,
    folds,
    y,
    datafit: descriptor ?? datafit,
    maxLeafNodes: Math.ceil(maxLeafNodes * (isTuned ? MAX_LEAF_GROWTH : 1)),
  };
  const shardCount = poolsCurvatures(datafit) ? 1 : countUsefulShards(size.rowCount);
  const maxThreads = descriptor ? Math.max(shardCount, foldCount) : 1;
  const cost = estimateFitCost(size, options);
  const threads = Math.min(maxThreads, chooseThreads(context.threads, cost));
  const isSharded = threads > 1 && threads <= shardCount;
  const exchangeBuffer = isSharded ? createExchangeBuffer(threads) : undefined;
  const pool = poolFor({ runBoostingRounds });
  return pool.withCrew(
    "runBoostingRounds",
    { ...problem, exchangeBuffer },
    { threads, signal },
    async (workers) => {
      const session: Session = {
        runTasks: isSharded ? await createShardRunner(workers, size.rowCount) : workers.map,
        validators: objective.folds.map(({ val }) =>
          createValidator(datafit, y, data.weights, val),
        ),
        initialScores: createInitialScores(size.rowCount, baseline).values,
        options,
      };
      const validated =
        foldCount > 0 ? await validatePlans(session, objective, size, context) : undefined;
      const plan = validated?.plan ?? {
        parameters: getUntunedParameters(size, options),
        roundCount: getGivenRounds(options) ?? UNTUNED_ROUND_COUNT,
      };
      const grown = await runFinalFit(session, plan, validated?.fraction ?? 0, context.onProgress);
      const trees = await runAsync(packTrees(grown, Float32Array), signal);
      return {
        baseline,
        trees,
        encodings,
        parameters: listParameters(plan),
        tuning: validated?.tuning,
      };
    },
  );
}
