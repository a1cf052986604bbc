import type { Matrix } from "@tunekit/linalg";
import { createCoreDatafitRule } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { BaseProblem, createFullView, wrapView } from "./base-problem.js";
import { type ProblemOptions, readSettings } from "./options.js";
import type { RidgeComponents } from "./path/path-solver.js";
import { computeDualStart, createDualForm, wrapValidator } from "./path/ridge-forms.js";
import { createCorePenaltyRule } from "./penalties/index.js";
import { solveNonConvex } from "./prox-newton/non-convex-path.js";
import type { DualFormComponents } from "./row-view.js";
import type { NonConvexComponents } from "./solve.js";

const COMPONENTS: Required<DualFormComponents & RidgeComponents & NonConvexComponents> = {
  datafitRule: /* @__PURE__ */ createCoreDatafitRule(),
  penaltyRule: /* @__PURE__ */ createCorePenaltyRule(),
  createDualForm,
  computeDualStart,
  wrapValidator,
  solveNonConvex,
};

/**
 * Minimize the weighted mean of a datafit over the rows, plus a penalty on the coefficients. X is
 * copied to Wasm memory at most once; slices and folds share that copy.
 */
export class Problem<
  const Options extends ProblemOptions = ProblemOptions,
> extends BaseProblem<Options> {
  constructor(options: Options & Record<Exclude<keyof Options, keyof ProblemOptions>, never>) {
    super(createFullView(readSettings(options, COMPONENTS), COMPONENTS));
  }

  /** @internal Saves the pass that validates X, for an X that `toMatrix` returned. */
  static fromValidatedMatrix(options: ProblemOptions & { X: Matrix }): Problem {
    return wrapView(
      createFullView(readSettings(options, COMPONENTS, rule.unchecked()), COMPONENTS),
    );
  }

  /** Slices and folds are constructed by the base class, and are problems too. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass, if one is tested.
    const { prototype } = this === Problem ? BaseProblem : this;
    return Object.prototype.isPrototypeOf.call(prototype, value as object);
  }
}
