import { addScaled } from "@tunekit/linalg";
import { areEqualLists } from "../loss/explicit-hessian.js";
import type { Hessian, HessianRequest } from "../loss/mean-loss.js";
import { centerGradient } from "./quadratic-subproblem.js";

/** A quasi-Newton iteration is slow unless it multiplies the duality gap by less than this. */
const MAX_GAP_RATIO = 0.25;

/** The start of an iteration. `gradient` and `intercept` are indexed like `variables`. */
export interface IterationStart {
  variables: Int32Array;
  gradient: Float64Array;
  intercept: number;
  gap: number;
}

/** Tracks the previous iteration, to supply the secant pair for a BFGS update of its Hessian. */
export class QuasiNewtonState {
  #last?: { start: IterationStart; hessian: Hessian; step?: Float64Array };
  #slowIterationCount = 0;

  /** The BFGS update to allow: none after a shortened step or a change of variables. */
  createRequest(next: IterationStart): HessianRequest["quasiNewton"] {
    const { variables, gradient, intercept, gap } = next;
    if (!this.#last) return { slowIterationCount: 0 };
    const { start, hessian, step } = this.#last;
    if (!step) return undefined;
    if (!hessian.isQuasiNewton) this.#slowIterationCount = 0;
    else if (!(gap < MAX_GAP_RATIO * start.gap)) this.#slowIterationCount++;
    if (!hessian.matrix || !areEqualLists(start.variables, variables)) return undefined;
    const difference = addScaled(gradient.slice(), -1, start.gradient);
    const gradientChange = centerGradient(hessian, difference, intercept);
    return { secant: { step, gradientChange }, slowIterationCount: this.#slowIterationCount };
  }

  /** Records an iteration. `step` is given only if the line search accepted the full step. */
  recordIteration(start: IterationStart, hessian: Hessian, step?: Float64Array): void {
    this.#last = { start, hessian, step };
  }
}
