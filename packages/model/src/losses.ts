import { type DataVector, toVector, toWeights } from "@tunekit/linalg";
import {
  builtIn,
  type PartInput,
  partRule,
  type Rule,
  type Rules,
  readOptions,
  rule,
} from "@tunekit/options";
import { computeHuberLoss, differentiateHuberLoss } from "./datafits/huber-loss.js";
import { computePinballLoss, tauRule } from "./datafits/quantile-loss.js";
import { computeHalfSquaredError, differentiateHalfSquaredError } from "./datafits/squared-loss.js";

/** A loss of one target and its prediction, which is in the target's units or is a probability. */
export interface Loss {
  readonly name?: string;
  /** Declares a cross-entropy, whose targets and predictions are probabilities. */
  readonly isLogLoss?: boolean;
  value(actual: number, predicted: number): number;
  /** d value / d predicted. Without it, tuning needs numerical gradients. */
  derivative?(actual: number, predicted: number): number;
}

/** A built-in loss, which always has an analytic (sub)derivative. */
export type SmoothLoss = Loss & Required<Pick<Loss, "name" | "derivative">>;

/** Creates a built-in loss from its validated `options`. `createMethods` receives them. */
function createLoss<Options extends object>(
  name: string,
  options: unknown,
  rules: Rules<Options>,
  createMethods: (options: Options) => Omit<SmoothLoss, "name">,
): SmoothLoss {
  const resolved = readOptions(name, options, rules);
  return builtIn(name, resolved, createMethods(resolved));
}

/** The squared error. */
export function mse(options?: object): SmoothLoss {
  return createLoss("mse", options, {}, () => ({
    value: (actual, predicted) => 2 * computeHalfSquaredError(actual, predicted),
    derivative: (actual, predicted) => 2 * differentiateHalfSquaredError(actual, predicted),
  }));
}

/** The absolute error. */
export function mae(options?: object): SmoothLoss {
  return createLoss("mae", options, {}, () => ({
    value: (actual, predicted) => Math.abs(actual - predicted),
    derivative: (actual, predicted) => Math.sign(predicted - actual),
  }));
}

/** Half the squared error up to `delta` (default 1, in the target's units), and linear beyond. */
export function huber(options?: { delta?: number }): SmoothLoss {
  const rules = { delta: rule.optional(rule.number({ above: 0 }), 1) };
  return createLoss("huber", options, rules, ({ delta }) => ({
    value: (actual, predicted) => computeHuberLoss(actual - predicted, delta),
    derivative: (actual, predicted) => differentiateHuberLoss(actual - predicted, delta),
  }));
}

/** The pinball loss, which the `tau` quantile (default 0.5) minimizes. */
export function quantile(options?: { tau?: number }): SmoothLoss {
  return createLoss("quantile", options, { tau: tauRule }, ({ tau }) => ({
    value: (actual, predicted) => computePinballLoss(actual - predicted, tau),
    derivative: (actual, predicted) => (actual > predicted ? -tau : 1 - tau),
  }));
}

/** Probabilities are clipped to [floor, 1 − floor], so that a log loss is finite. */
export const PROBABILITY_FLOOR = 1e-12;

/** Cross-entropy between a target in [0, 1] and a predicted probability. */
export function logLoss(options?: object): SmoothLoss {
  const clip = (p: number): number =>
    Math.min(1 - PROBABILITY_FLOOR, Math.max(PROBABILITY_FLOOR, p));
  return createLoss("log_loss", options, {}, () => ({
    isLogLoss: true,
    value: (actual, p) => -(actual * Math.log(clip(p)) + (1 - actual) * Math.log(1 - clip(p))),
    derivative: (actual, p) => (p === clip(p) ? (p - actual) / (p * (1 - p)) : 0),
  }));
}

/** max(0, 1 − actual·predicted), for targets of −1 and 1. */
export function hinge(options?: object): SmoothLoss {
  return createLoss("hinge", options, {}, () => ({
    value: (actual, predicted) => Math.max(0, 1 - actual * predicted),
    derivative: (actual, predicted) => (actual * predicted < 1 ? -actual : 0),
  }));
}

const LOSSES = { mse, mae, huber, quantile, log_loss: logLoss, hinge };

/** A loss, or a built-in's name. */
export type LossInput = PartInput<Loss, keyof typeof LOSSES>;

/** The rule for a `loss` option. */
export function createLossRule(): Rule<Loss> {
  return partRule<Loss>("loss", LOSSES, ["value"]);
}

/** The mean loss over rows, weighted if `weights` is given. */
export function meanLoss(
  loss: LossInput,
  actual: DataVector,
  predicted: DataVector,
  weights?: DataVector,
): number {
  const resolvedLoss = createLossRule()(loss, "meanLoss: loss");
  const y = toVector("actual", actual);
  const p = toVector("predicted", predicted, y.length);
  const w = weights === undefined ? undefined : toWeights("weights", weights, y.length);
  let sum = 0;
  let weightSum = 0;
  for (let i = 0; i < y.length; i++) {
    const weight = w ? w[i] : 1;
    if (weight > 0) sum += weight * resolvedLoss.value(y[i], p[i]);
    weightSum += weight;
  }
  return sum / weightSum;
}
