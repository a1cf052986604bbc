import { formatValue, isList, TunekitError, toVector } from "@tunekit/linalg";
import { checkpoint } from "@tunekit/parallel";
import type { Alpha, Problem } from "@tunekit/solvers";
import { toEntries } from "./alphas.js";
import {
  BuiltInCriterion,
  type CriterionResult,
  type CriterionSession,
  createSession,
  type EvaluationRequest,
  type Evaluator,
  type RunSettings,
  type ValueCriterion,
} from "./criterion.js";
import { createValueOnlyEvaluator } from "./finite-differences.js";

/** Validates the result of a user's criterion, and fills in the fields that it omits. */
function completeResult(
  result: Partial<CriterionResult>,
  request: EvaluationRequest,
): CriterionResult {
  const { alpha, differentiate } = request;
  if (!Number.isFinite(result?.value)) {
    const at = typeof alpha === "number" ? ` at alpha ${alpha}` : "";
    const message = `The criterion's value${at} is ${formatValue(result?.value)}; expected a finite number.`;
    throw new TunekitError("part_failed", message);
  }
  const { coef = new Float64Array(0), activeSet = new Int32Array(0), innerDualGap = 0 } = result;
  let hypergrad: Alpha = 0;
  if (differentiate) {
    const given = (isList(result.hypergrad) ? result.hypergrad : [result.hypergrad]) as number[];
    const entries = toVector("The criterion's hypergrad", given, toEntries(alpha).length);
    hypergrad = typeof alpha === "number" ? entries[0] : entries;
  }
  // A training loss that was copied from another criterion may not be comparable to this value.
  const fields = { trainingLoss: undefined, hypergrad, coef, activeSet, innerDualGap };
  return { ...(result as CriterionResult), ...fields };
}

/** Creates an evaluator of a user's criterion. With `warmStart`, it passes the last `coef` as `x0`. */
export function createCustomEvaluator(
  criterion: ValueCriterion,
  problem: Problem,
  warmStart: boolean,
): Evaluator {
  let x0: Float64Array | undefined;
  const evaluate: Evaluator["evaluate"] = async (request, run) => {
    await checkpoint(run.signal);
    const args = [problem, request.alpha, { ...run, x0, tol: request.tol }] as const;
    const given =
      request.differentiate && criterion.valueAndHypergrad
        ? await criterion.valueAndHypergrad(...args)
        : { value: await criterion.value(...args) };
    const result = completeResult(given, request);
    if (warmStart && result.coef.length > 0) x0 = result.coef;
    return result;
  };
  return criterion.valueAndHypergrad
    ? { problem, evaluate }
    : createValueOnlyEvaluator(problem, evaluate);
}

/** Runs `callback` with a criterion that is bound to a problem, and uses warm starts. `minTol` is the tightest tolerance of its solves. */
export function withSession<T>(
  criterion: ValueCriterion,
  problem: Problem,
  run: RunSettings,
  callback: (session: CriterionSession) => Promise<T>,
  minTol?: number,
): Promise<T> {
  const { value, valueAndHypergrad } = BuiltInCriterion.prototype;
  const isBuiltIn = criterion.value === value && criterion.valueAndHypergrad === valueAndHypergrad;
  if (isBuiltIn) return (criterion as BuiltInCriterion).runSession(problem, run, callback, minTol);
  return callback(createSession(createCustomEvaluator(criterion, problem, true), run));
}
