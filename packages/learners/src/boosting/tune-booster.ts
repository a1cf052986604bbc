// Coordinate search over the tree parameters. Trials use a high learning rate, which ranks
// parameters much as a low one does; only the final fit pays for many small steps.
import { MAX_TREES } from "../trees/tree.js";
import {
  type BoostingSize,
  computeBudget,
  countLeaves,
  countOutputs,
  estimateRoundCost,
  getInitialParameters,
} from "./budget.js";
import { applyGivenParameters, type BoostingSettings, type TreeParameters } from "./options.js";

/** A number of rounds with one set of parameters. */
export interface BoostingPlan {
  parameters: TreeParameters;
  roundCount: number;
}

/** The best round of a validation run, and the raw scores of each fold there. */
export interface BoostingTrial extends BoostingPlan {
  loss: number;
  foldScores: Float64Array[];
  /** The relative decrease of the loss at its last improvement. */
  improvement: number;
  /** The rounds that ran, those after the best included. */
  spentRoundCount: number;
}

/** Boosts every fold until the mean validation loss stops improving, for at most `roundCount` rounds. */
export type TrialRunner = (plan: BoostingPlan) => Promise<BoostingTrial>;

/** The shares of the budget for all trials, for one trial, and for the final fit. */
const SHARES = { search: 0.65, trial: 0.25, final: 0.35 };

/** A smaller relative decrease of the validation loss is within the noise of row sampling. */
const MIN_IMPROVEMENT = 0.003;

/** The final fit has more rows and less noise than a trial, so its best total step is this much longer;
 * more so if the trial was truncated. */
const STEP_GROWTH = { rows: 1.15, learningRate: 1.15, truncated: 1.5 };

/** Lower learning rates gain nothing measurable, and higher ones overshoot. */
const LEARNING_RATES = { min: 0.015, max: 0.5 };

const limitRate = (rate: number): number => Math.min(LEARNING_RATES.max, rate);

/** The leaves of a tuned model, at about 14 bytes of JSON each: this many per row, within the range. */
const LEAF_LIMIT = { perRow: 2, min: 50_000, max: 500_000 };

/** A trial has at least this many rounds, however small the budget. */
const MIN_ROUND_COUNT = 20;

/** The first trial can reach this total step, rounds × learning rate, which most tables need. */
const MIN_TRIAL_STEP = 10;

type Move = (parameters: TreeParameters) => Partial<TreeParameters>;

/** The largest tree that tuning tries, as a multiple of the initial size. */
export const MAX_LEAF_GROWTH = 6.25;

/** Scales the tree size. Smaller trees learn less per round, so they take longer steps. */
function createResizeMove(factor: number): Move {
  return (p) => {
    const maxLeafNodes = Math.max(2, Math.round(factor * p.maxLeafNodes));
    const growth = maxLeafNodes / p.maxLeafNodes;
    return { maxLeafNodes, learningRate: limitRate(p.learningRate / Math.sqrt(growth)) };
  };
}

/** In order of expected gain. Each coordinate has a move per direction, repeated while it improves. */
const COORDINATES: Move[][] = [
  [createResizeMove(0.4), createResizeMove(2.5)],
  [() => ({ maxFeatures: 0.2 }), () => ({ maxFeatures: 0.9 })],
  [() => ({ maxThresholds: 2 })],
  [
    () => ({ minSamplesLeaf: 10, l2Regularization: 10 }),
    () => ({ minSamplesLeaf: 1, l2Regularization: 0.5 }),
  ],
  [() => ({ subsample: 0.2 }), () => ({ subsample: 0.8 })],
];

/** Whether the loss was still decreasing when the trial's rounds ran out. */
export const isTruncated = (trial: BoostingTrial): boolean =>
  trial.roundCount === trial.spentRoundCount;

/** Divides the final fit's total step into as many rounds as its budget and size limit allow. */
function planFinalFit(
  best: BoostingTrial,
  cost: number,
  size: BoostingSize,
  options: BoostingSettings,
): BoostingPlan {
  const { parameters } = best;
  const roundCount = Math.ceil(STEP_GROWTH.rows * best.roundCount);
  if (options.learningRate) return { parameters, roundCount: Math.min(MAX_TREES, roundCount) };
  const growth = isTruncated(best) ? STEP_GROWTH.truncated : STEP_GROWTH.learningRate;
  const totalStep = growth * roundCount * parameters.learningRate;
  const { perRow, min, max } = LEAF_LIMIT;
  const leafLimit = Math.min(max, Math.max(min, perRow * size.rowCount));
  const finalCount = Math.ceil(
    Math.min(
      Math.max(best.roundCount, cost / estimateRoundCost(size, parameters)),
      leafLimit / (countOutputs(size) * countLeaves(size, parameters)),
      totalStep / LEARNING_RATES.min,
    ),
  );
  const learningRate = limitRate(totalStep / finalCount);
  return { parameters: { ...parameters, learningRate }, roundCount: finalCount };
}

/** Searches the omitted parameters within the budget, and plans the fit on all rows. */
export async function tuneBooster(
  runTrial: TrialRunner,
  foldCount: number,
  size: BoostingSize,
  options: BoostingSettings,
): Promise<{ best: BoostingTrial; bestTrial: number; plan: BoostingPlan }> {
  const budget = computeBudget(size, options);
  const initial = getInitialParameters(size, options);
  const trials: BoostingTrial[] = [];
  let spentCost = 0;
  const getRoundCost = (p: TreeParameters): number => foldCount * estimateRoundCost(size, p);

  function countRounds(parameters: TreeParameters): number {
    const affordableCount = Math.floor((SHARES.trial * budget) / getRoundCost(parameters));
    return Math.min(MAX_TREES, Math.max(MIN_ROUND_COUNT, affordableCount));
  }

  async function evaluate(parameters: TreeParameters): Promise<BoostingTrial> {
    const trial = await runTrial({ parameters, roundCount: countRounds(parameters) });
    spentCost += trial.spentRoundCount * getRoundCost(parameters);
    trials.push(trial);
    return trial;
  }

  const learningRate = limitRate(
    Math.max(initial.learningRate, MIN_TRIAL_STEP / countRounds(initial)),
  );
  let best = await evaluate(applyGivenParameters({ ...initial, learningRate }, options));

  /** Returns whether `move` improved on the best trial. A repeated or unaffordable one is skipped. */
  async function tryMove(move: Move): Promise<boolean> {
    const changes = move(best.parameters);
    // A move is defined by its first parameter, and the others only accompany it.
    if (options[Object.keys(changes)[0] as keyof TreeParameters] !== undefined) return false;
    const parameters = applyGivenParameters({ ...best.parameters, ...changes }, options);
    const key = JSON.stringify(parameters);
    if (
      trials.some((trial) => JSON.stringify(trial.parameters) === key) ||
      parameters.maxLeafNodes > MAX_LEAF_GROWTH * initial.maxLeafNodes ||
      spentCost + best.spentRoundCount * getRoundCost(best.parameters) > SHARES.search * budget
    )
      return false;
    const trial = await evaluate(parameters);
    const isBetter = trial.loss < best.loss - MIN_IMPROVEMENT * Math.abs(best.loss);
    (isBetter ? best : trial).foldScores = [];
    if (isBetter) best = trial;
    return isBetter;
  }

  for (const moves of COORDINATES) {
    const start = best;
    for (const move of isTruncated(best) ? moves.toReversed() : moves) {
      while (await tryMove(move));
      if (best !== start) break;
    }
  }
  const finalCost = Math.max(SHARES.final * budget, budget - spentCost);
  return {
    best,
    bestTrial: trials.indexOf(best),
    plan: planFinalFit(best, finalCost, size, options),
  };
}
