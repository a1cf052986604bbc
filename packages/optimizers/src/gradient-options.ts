import type { GradientMethod } from "@tunekit/gradients";
import { createMethodRule } from "@tunekit/gradients/calls";
import { type Rule, type Rules, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";

/** The options of every gradient-based optimizer. */
export interface GradientOptions {
  /** The maximum number of iterations; 300 by default. */
  maxIter?: number;
  /** The gradient norm below which a run has converged. By default the test is scale-invariant. */
  tol?: number;
  /** The numerical gradient that is used if there is no analytic one; "central" by default. */
  gradientMethod?: GradientMethod;
  /** The step of the numerical gradient. By default it adapts to x and to the objective's noise. */
  eps?: number;
  /** The thread count, or the maximum number of concurrent calls, of the "parallel" method. */
  threads?: number;
  /** The number of candidate starting points, if no start is given; 5 by default. */
  nTries?: number;
  /** The candidates' range in every coordinate. By default the bounds, or else [1e-4, 3]. */
  initRange?: readonly number[];
  /** Seeds the directions of "spsa". */
  seed?: number;
}

/** {@link GradientOptions} with the defaults filled in. */
export type GradientSettings = GradientOptions &
  Required<Pick<GradientOptions, "maxIter" | "gradientMethod" | "nTries" | "seed">>;

const rangeRule: Rule<number[]> = (value, where) => {
  const ends = rule.list(rule.number(), 2)(value, where);
  if (ends.length === 2 && ends[0] <= ends[1]) return ends;
  return rule.throwInvalidOption(where, "[low, high] with low ≤ high", ends.join(", "));
};

/** Creates the rules for {@link GradientOptions}. */
export function createGradientRules(): Rules<GradientSettings> {
  return {
    maxIter: rule.optional(rule.integer({ min: 0 }), 300),
    tol: rule.optional(rule.number({ min: 0 })),
    gradientMethod: createMethodRule(),
    eps: rule.optional(rule.number({ above: 0 })),
    threads: createThreadsRule(),
    nTries: rule.optional(rule.integer({ min: 1, max: 1e6 }), 5),
    initRange: rule.optional(rangeRule),
    seed: rule.seed(),
  };
}
