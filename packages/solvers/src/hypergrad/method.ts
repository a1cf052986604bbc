import { readOptions, rule } from "@tunekit/options";
import { runSync, type Steps } from "@tunekit/parallel";
import { type Alpha, type AlphaInput, readAlpha } from "../alpha.js";
import type { BaseProblem } from "../base-problem.js";
import { getView } from "../base-problem.js";
import { type Fit, readFiniteEntry, readIntercepts } from "../fit.js";
import type { Hessian } from "../loss/mean-loss.js";
import type { BlockPenalty } from "../prox-newton/block-penalty.js";
import { DEFAULT_LIMITS, type SolveStatus } from "../prox-newton/prox-newton-solver.js";
import type { Slice } from "../slice.js";

/** What a hypergradient is computed from. */
export interface HypergradInput {
  /** The problem's solution at alpha. */
  fit: Fit;
  /** A criterion's gradient at that fit. Entries of zero coefficients are not read. */
  gradient: Fit;
  /** The tolerance of the fit, which sets the accuracy of the hypergradient. */
  tol?: number;
}

/** A criterion's derivative in alpha, in alpha's shape. */
export interface Hypergradient {
  hypergrad: Alpha;
  status: SolveStatus;
}

/** Computes d criterion / d alpha from the criterion's gradient at a problem's solution. */
export interface HypergradMethod {
  (problem: BaseProblem, alpha: AlphaInput, input: HypergradInput): Hypergradient;
  /** The same as a generator, which can be aborted between steps. */
  steps?(problem: BaseProblem, alpha: AlphaInput, input: HypergradInput): Steps<Hypergradient>;
}

/** The validated arguments of a hypergradient method. */
export interface HypergradRequest {
  slice: Slice;
  penalty: BlockPenalty;
  fit: Fit;
  tol: number;
  /** The criterion's gradient in the Hessian's centered, scaled variables. */
  projectGradient(hessian: Hessian): Float64Array;
}

/** Wraps `differentiate`, which adds the hypergradient to `out`, with argument validation. */
export function createHypergradMethod(
  name: string,
  differentiate: (request: HypergradRequest, out: Float64Array) => Steps<SolveStatus>,
): HypergradMethod {
  function* steps(
    problem: BaseProblem,
    alpha: AlphaInput,
    input: HypergradInput,
  ): Steps<Hypergradient> {
    const slice = yield* getView(problem, name).getSlice();
    const penalty = slice.createPenalty(readAlpha(`${name}: alpha`, alpha, problem.alphaLength));
    const { fit, gradient, tol } = readOptions<Required<HypergradInput>>(name, input, {
      fit: rule.unchecked(),
      gradient: rule.unchecked(),
      tol: rule.optional(rule.number({ min: 0 }), DEFAULT_LIMITS.tol),
    });
    const { features, shifts } = slice.data.design;
    const intercepts = readIntercepts(`${name}: gradient`, slice.data, gradient);
    const where = `${name}: gradient.coef`;
    const projectGradient = ({ variables, offsets }: Hessian): Float64Array =>
      offsets.map((offset, k) => {
        const output = Math.floor(variables[k] / (features + 1));
        const j = variables[k] - output * (features + 1);
        if (j === features) return intercepts[output];
        const derivative = readFiniteEntry(where, gradient.coef, variables[k] - output);
        const shifted = derivative - shifts[j] * intercepts[output];
        return shifted * slice.stats.scales[j] - offset * intercepts[output];
      });
    const out = new Float64Array(penalty.alpha.length);
    const status = yield* differentiate({ slice, penalty, fit, tol, projectGradient }, out);
    return { hypergrad: problem.alphaLength === undefined ? out[0] : out, status };
  }
  return Object.assign((...args: Parameters<typeof steps>) => runSync(steps(...args)), { steps });
}
