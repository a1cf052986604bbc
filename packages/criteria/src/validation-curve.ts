import type { VectorInput } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import type { Problem } from "@tunekit/solvers";
import { checkProblem, RUN_RULES, type RunOptions } from "./criterion.js";
import { createDefaultCriterion } from "./default-criterion.js";
import { type CriterionInput, createCriterionRule } from "./registry.js";
import type { CurvePoint } from "./search/one-standard-error.js";
import { withSession } from "./session.js";

/** The options of {@link validationCurve}. */
export interface CurveOptions extends RunOptions {
  /** Evaluated in this order with warm starts, so decreasing alphas are fastest. */
  alphas: VectorInput;
  /** By default, five-fold cross-validation of the problem's own loss. */
  criterion?: CriterionInput;
  /** The solver's tolerance. Default 1e-6. */
  innerTol?: number;
  onIteration?: (point: CurvePoint) => void;
}

/** Evaluates a criterion at each of a list of alphas. */
export async function validationCurve(
  problem: Problem,
  options: CurveOptions,
): Promise<CurvePoint[]> {
  const caller = "validationCurve";
  checkProblem(caller, problem);
  const settings = readOptions(caller, options, {
    alphas: rule.vector({ min: 0 }),
    criterion: rule.optional(createCriterionRule()),
    innerTol: rule.optional(rule.number({ min: 0 }), 1e-6),
    onIteration: rule.optional(rule.callback<(point: CurvePoint) => void>()),
    ...RUN_RULES,
  });
  const { alphas, criterion: given, innerTol: tol, onIteration, ...run } = settings;
  const criterion = given ?? createDefaultCriterion(caller, problem);
  return withSession(criterion, problem, run, async (session) => {
    const points: CurvePoint[] = [];
    for (const alpha of alphas) {
      const request = { alpha: problem.toAlpha(alpha), tol, differentiate: false };
      const { value, standardError } = await session.evaluate(request);
      const point = { alpha, value, standardError };
      points.push(point);
      onIteration?.(point);
    }
    return points;
  });
}
