import { checkList, formatValue, TunekitError } from "@tunekit/linalg";
import type { createComplexPoint } from "../complex.js";
import type { Calls } from "./calls.js";

/** The result of one call of an objective. It may contain NaN or infinity. */
export interface Evaluation {
  value: number;
  gradient?: Float64Array;
}

/** Calls an objective, counts the calls, and validates the type of each result. */
export class Evaluator {
  readonly caller: string;
  /** The number of calls so far. */
  count = 0;
  /** Whether several points can be sent to other threads at once. */
  hasBatch = false;
  protected f: (x: unknown) => unknown;
  /** Set if the objective takes complex numbers. It is injected, so other bundles omit them. */
  protected readonly toComplex?: typeof createComplexPoint;

  constructor(caller: string, f: unknown, toComplex?: typeof createComplexPoint) {
    if (typeof f !== "function") {
      const message = `${caller}: the objective must be a function, but is ${formatValue(f)}.`;
      throw new TunekitError("invalid_input", message);
    }
    this.caller = caller;
    this.f = (x) => f(x);
    this.toComplex = toComplex;
  }

  /** Evaluates the objective on a copy of `x`, which it may keep or modify. */
  *evaluate(x: Float64Array): Calls<Evaluation> {
    if (this.toComplex) return { value: (yield* this.evaluateComplex(x)).re };
    this.count++;
    const result = yield this.f(x.slice());
    const value = this.extractValue(result);
    const { gradient } = Object(result);
    return gradient === undefined ? { value } : { value, gradient: this.toGradient(gradient, x) };
  }

  /** Evaluates a complex objective at `x` with `step`·i added to coordinate `index`. */
  *evaluateComplex(x: Float64Array, index = 0, step = 0): Calls<{ re: number; im: number }> {
    this.count++;
    const result = yield this.f(this.toComplex?.(x, index, step));
    const { re, im } = Object(result);
    if (typeof re === "number" && typeof im === "number") return { re, im };
    const message = `${this.caller}: the complex step needs an objective that returns Complex numbers, but it returned ${formatValue(result)}.`;
    throw new TunekitError("invalid_input", message);
  }

  /** The values at `count` points. Only an asynchronous evaluator can honor `_isConcurrent`. */
  *evaluateAll(
    count: number,
    getPoint: (k: number) => Float64Array,
    _isConcurrent = false,
  ): Calls<Float64Array> {
    const values = new Float64Array(count);
    for (let k = 0; k < count; k++) values[k] = (yield* this.evaluate(getPoint(k))).value;
    return values;
  }

  /** Validates and copies an analytic gradient at `x`. Its entries may be NaN or infinite. */
  toGradient(given: unknown, { length }: Float64Array): Float64Array {
    const label = `${this.caller}: the analytic gradient`;
    checkList(label, given, length);
    const gradient = new Float64Array(length);
    for (let i = 0; i < length; i++) {
      const entry = given[i];
      if (typeof entry !== "number") {
        const message = `${label}[${i}] is ${formatValue(entry)}; expected a number.`;
        throw new TunekitError("invalid_input", message);
      }
      gradient[i] = entry;
    }
    return gradient;
  }

  protected extractValue(result: unknown): number {
    const value = typeof result === "number" ? result : Object(result).value;
    if (typeof value === "number") return value;
    const message = `${this.caller}: the objective must return a number or { value, gradient }, but returned ${formatValue(result)}.`;
    throw new TunekitError("invalid_input", message);
  }
}
