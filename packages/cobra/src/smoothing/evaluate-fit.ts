// The cross-validated loss of a fitted model at other parameter values.
import { gradient } from "@tunekit/gradients";
import { toVector, type VectorInput } from "@tunekit/linalg";
import { type FitOptions, perState } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { createThreadsRule, runSync } from "@tunekit/parallel";
import type { SmoothingState } from "./state.js";
import { getSearchBounds } from "./tuning/lattice-scan.js";
import { toNamedValues } from "./tuning/tuning-record.js";
import { CrossValidation, getTuningTargets } from "./validation/cross-validation.js";

/** The options for evaluating a fitted model's objective. */
export type EvaluationOptions = Pick<FitOptions, "threads" | "signal">;

/** A fitted model's tuning objective, not in log scale. Evaluations are fast. */
export interface SmoothingObjective {
  /** The names of the parameters, in order. */
  parameters: string[];
  /** The range that tuning may search. */
  lower: Float64Array;
  upper: Float64Array;
  value(params: VectorInput): number;
  valueAndGradient(params: VectorInput): { value: number; gradient: Float64Array };
}

const getCrossValidation = perState((state: SmoothingState) => new CrossValidation(state));

function readEvaluationOptions(caller: string, options?: EvaluationOptions): EvaluationOptions {
  return readOptions(caller, options, {
    threads: createThreadsRule(),
    signal: rule.optional(rule.signal()),
  });
}

/** Returns the parameter values by name. */
export function getHyperparameters({ tuning }: SmoothingState): Record<string, number> {
  return toNamedValues(tuning.parameters, tuning.params);
}

/** Computes the cross-validated loss at `params` from the exact distances. */
export async function computeCrossValidationError(
  type: string,
  state: SmoothingState,
  params: VectorInput,
  options?: EvaluationOptions,
): Promise<number> {
  const where = `${type}.crossValidationError: params`;
  const x = rule.vector({ min: 0 })(toVector(where, params, state.tuning.params.length), where);
  const run = readEvaluationOptions(`${type}.crossValidationError`, options);
  const { heldOut, loss } = getCrossValidation(state);
  return loss.computeValue(await heldOut.average(x, run));
}

/** Rebuilds the objective that tuning minimized, which uses binned distances on large data. */
export async function createObjective(
  type: string,
  state: SmoothingState,
  options?: EvaluationOptions,
): Promise<SmoothingObjective> {
  const run = readEvaluationOptions(`${type}.objective`, options);
  const y = getTuningTargets(state);
  const validation = new CrossValidation({ ...state, y, pooledTargets: undefined });
  const { heldOut, loss, hasGradient } = validation;
  const summary = await heldOut.summarize(run);
  const parameters = [...state.tuning.parameters];
  const scales = validation.getParameterScales(parameters.length);
  const computeValue = (params: VectorInput): number =>
    loss.computeValue(runSync(summary.average(params)));
  return {
    parameters,
    ...getSearchBounds(scales),
    value: computeValue,
    valueAndGradient(params) {
      const averages = runSync(summary.average(params, { gradient: hasGradient }));
      const value = loss.computeValue(averages);
      if (hasGradient) return { value, gradient: loss.computeGradient(averages) };
      // Finite differences are taken in units of each parameter's scale, and stay non-negative.
      const computeScaled = (z: Float64Array): number =>
        computeValue(z.map((zk, k) => zk * scales[k]));
      const scaled = toVector("params", params).map((param, k) => param / scales[k]);
      const derivatives = gradient(computeScaled, scaled, { bounds: { lower: 0 } });
      return { value, gradient: derivatives.map((derivative, k) => derivative / scales[k]) };
    },
  };
}
