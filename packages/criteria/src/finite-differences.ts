import type { Problem } from "@tunekit/solvers";
import { toEntries } from "./alphas.js";
import type { Evaluator } from "./criterion.js";

/** The step, relative to alpha: short enough that the support rarely changes within it. */
const RELATIVE_STEP = 1e-4;
/** The solver's tolerance, at which its error is far below the effect of that step. */
const SOLVER_TOL = 1e-12;

/** Wraps a criterion that has only a value. A requested hypergradient costs two values per entry of alpha. */
export function createValueOnlyEvaluator(
  problem: Problem,
  evaluate: Evaluator["evaluate"],
): Evaluator {
  return {
    problem,
    isValueOnly: true,
    async evaluate(request, run) {
      const { alpha, differentiate } = request;
      const result = await evaluate({ ...request, differentiate: false }, run);
      if (!differentiate) return result;
      const entries = toEntries(alpha);
      const computeValue = async (i: number, entry: number): Promise<number> => {
        const shifted = typeof alpha === "number" ? entry : alpha.with(i, entry);
        return (await evaluate({ alpha: shifted, tol: SOLVER_TOL, differentiate: false }, run))
          .value;
      };
      const hypergrad = new Float64Array(entries.length);
      for (const [i, entry] of entries.entries()) {
        const step = RELATIVE_STEP * (entry || problem.alphaRange.lower[i]);
        const [low, high] = [Math.max(0, entry - step), entry + step];
        hypergrad[i] =
          ((await computeValue(i, high)) - (await computeValue(i, low))) / (high - low);
      }
      return { ...result, hypergrad: typeof alpha === "number" ? hypergrad[0] : hypergrad };
    },
  };
}
