import { Complex as Base } from "complex.js";

/** An objective for the complex step. It must use complex arithmetic throughout. */
export type ComplexObjective = (z: Complex[]) => { re: number; im: number };

/** An objective for the complex step that may return a promise. */
export type AsyncComplexObjective = (
  z: Complex[],
) => ReturnType<ComplexObjective> | Promise<ReturnType<ComplexObjective>>;

/** Below this imaginary part, a first-order expansion in it is exact to rounding. */
const MAX_LINEAR_IMAGINARY = 1e-8;

/**
 * Real functions and their derivatives, for the methods in which complex.js overflows or loses a
 * tiny imaginary part. Outside the real domain they give NaN, and complex.js is used.
 */
const FIRST_ORDER: Record<string, (x: number) => [value: number, derivative: number]> = {
  asin: (x) => [Math.asin(x), (1 - x * x) ** -0.5],
  acos: (x) => [Math.acos(x), -((1 - x * x) ** -0.5)],
  atan: (x) => [Math.atan(x), 1 / (1 + x * x)],
  acot: (x) => [Math.atan(1 / x), -1 / (1 + x * x)],
  asec: (x) => [Math.acos(1 / x), (x * x * (x * x - 1)) ** -0.5],
  acsc: (x) => [Math.asin(1 / x), -((x * x * (x * x - 1)) ** -0.5)],
  tanh: (x) => [Math.tanh(x), Math.cosh(x) ** -2],
  coth: (x) => [1 / Math.tanh(x), -(Math.sinh(x) ** -2)],
  sech: (x) => [1 / Math.cosh(x), -Math.tanh(x) / Math.cosh(x)],
  csch: (x) => [1 / Math.sinh(x), -1 / Math.tanh(x) / Math.sinh(x)],
  asinh: (x) => [Math.asinh(x), 1 / Math.hypot(x, 1)],
};

/**
 * A complex.js number that preserves the tiny imaginary part that carries the derivative.
 * complex.js loses it in powers of a negative base and in inverse and hyperbolic functions.
 */
export class Complex extends Base {
  static {
    // Inherited methods return complex.js numbers, so they are wrapped to return this class.
    for (const [name, method] of Object.entries(Base.prototype)) {
      if (typeof method !== "function" || Object.hasOwn(Complex.prototype, name)) continue;
      Reflect.set(Complex.prototype, name, function (this: Base, ...args: unknown[]): unknown {
        const isNearlyReal = Math.abs(this.im) < MAX_LINEAR_IMAGINARY;
        if (isNearlyReal && Object.hasOwn(FIRST_ORDER, name)) {
          const [value, derivative] = FIRST_ORDER[name](this.re);
          if (Number.isFinite(value + derivative)) return new Complex(value, this.im * derivative);
        }
        const result = method.apply(this, args);
        return result instanceof Base ? new Complex(result) : result;
      });
    }
  }

  override pow(...given: Parameters<Base["pow"]>): Complex {
    const power = new Base(...given);
    const isIntegerPowerOfNegative = this.re < 0 && power.im === 0 && Number.isInteger(power.re);
    if (!isIntegerPowerOfNegative) return new Complex(super.pow(power));
    return this.neg()
      .pow(power)
      .mul(power.re % 2 === 0 ? 1 : -1);
  }
}

/** Converts `x` to complex numbers, and adds `step`·i to coordinate `index`. */
export function createComplexPoint(x: Float64Array, index: number, step: number): Complex[] {
  return Array.from(x, (re, i) => new Complex(re, i === index ? step : 0));
}
