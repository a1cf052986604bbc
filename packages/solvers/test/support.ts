import { Random } from "@tunekit/linalg";
import { sparseRegression } from "@tunekit/model/testing";

export const ONE_COLUMN = { X: [[1], [2], [3], [4]], y: [3, 5, 7, 9] };
export const ORTHOGONAL = {
  X: [
    [1, 1],
    [1, -1],
    [-1, 1],
    [-1, -1],
  ],
  y: [4, 2, -2, -4],
};

export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** Seeded data in which `zeroFraction` of the cells are 0, with targets for every datafit. */
export function createDataset(rows, columns, seed, zeroFraction = 0.3) {
  const random = new Random(seed);
  const data = sparseRegression({ rows, columns, seed, correlation: 0.5 });
  return {
    X: data.X.map((row) => row.map((x) => (random.uniform() < zeroFraction ? 0 : x + 0.5))),
    squared: data.y,
    logistic: data.y.map((y, i) => ((i < 2 ? i : y) > 0 ? 1 : -1)),
    multinomial: data.y.map((y, i) => (i < 3 ? i : y < -1 ? 0 : y < 1 ? 1 : 2)),
    weights: data.y.map(() => 0.2 + random.uniform()),
  };
}

/** The mean loss's gradient in the coefficients and intercepts, computed from its definition. */
export function computeLossGradient(
  datafitName,
  X,
  y,
  weights,
  { coef, intercept, intercepts = [intercept] },
) {
  const p = X[0].length;
  const total = weights.reduce((a, b) => a + b);
  const gradient = {
    coef: new Float64Array(coef.length),
    intercepts: Array.from(intercepts, () => 0),
  };
  for (const [i, row] of X.entries()) {
    const z = Array.from(intercepts, (b, c) => b + dot(row, coef.subarray(c * p)));
    const slopes = {
      squared: () => [z[0] - y[i]],
      logistic: () => [-y[i] / (1 + Math.exp(y[i] * z[0]))],
      multinomial: () =>
        z.map(
          (score, c) =>
            1 / z.reduce((sum, other) => sum + Math.exp(other - score), 0) - (c === y[i]),
        ),
    }[datafitName]();
    for (const [c, slope] of slopes.entries()) {
      gradient.intercepts[c] += (weights[i] * slope) / total;
      for (let j = 0; j < p; j++) gradient.coef[c * p + j] += (weights[i] * slope * row[j]) / total;
    }
  }
  return gradient;
}
