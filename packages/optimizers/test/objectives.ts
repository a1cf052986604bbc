/** The Rosenbrock function in any dimension. Its minimum is 0, at all ones. */
export function rosenbrock(x) {
  let value = 0;
  const gradient = new Float64Array(x.length);
  for (let i = 1; i < x.length; i++) {
    const residual = x[i] - x[i - 1] * x[i - 1];
    value += (1 - x[i - 1]) ** 2 + 100 * residual ** 2;
    gradient[i - 1] += -2 * (1 - x[i - 1]) - 400 * x[i - 1] * residual;
    gradient[i] += 200 * residual;
  }
  return { value, gradient };
}

/** A quadratic with a diagonal Hessian. */
export function createQuadratic({ weights, center, offset = 0 }) {
  return (x) => ({
    value: x.reduce((sum, at, i) => sum + weights[i] * (at - center[i]) ** 2, offset),
    gradient: x.map((at, i) => 2 * weights[i] * (at - center[i])),
  });
}

/** `f` without its gradient. */
export const omitGradient = (f) => (x) => f(x).value;

/** `f` multiplied by `scale`. */
export const scaleObjective = (f, scale) => (x) => {
  const { value, gradient } = f(x);
  return { value: scale * value, gradient: gradient.map((slope) => scale * slope) };
};

/** The largest difference between two vectors, relative where the expected value exceeds 1. */
export function getMaxError(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  const errors = Array.from(expected, (v, i) => Math.abs(actual[i] - v) / Math.max(1, Math.abs(v)));
  return Math.max(0, ...errors);
}
