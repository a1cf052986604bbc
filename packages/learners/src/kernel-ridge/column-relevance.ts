import type { TrainingSet } from "./training-set.js";

/** Below this fraction of E[u⁴], u² is collinear with 1 and u, as in a column of two values. */
const COLLINEARITY_TOLERANCE = 1e-9;

/**
 * The fraction of the target's variance that a quadratic regression on column j explains, which ranks
 * the columns as in sure independence screening (Fan and Lv, 2008). It reads only stored entries.
 */
export function computeRelevance(data: TrainingSet, j: number): number {
  const { X, targets, weights, means, scaling } = data;
  const { values, rowIndices } = X.getColumnEntries(j);
  // The moments E[uᵏ] and E[uᵏ·target] of the centered column u.
  let [m2, m3, m4, linear, quadratic] = [0, 0, 0, 0, 0];
  // Weights have mean 1 and targets mean 0, so a last term gives the implicit zeros the remainders.
  let [zeroShare, zeroTargetShare] = [1, 0];
  for (let k = 0; k < Math.min(values.length + 1, X.rows); k++) {
    const isStored = k < values.length;
    const row = rowIndices && isStored ? rowIndices[k] : k;
    const share = isStored ? weights[row] / X.rows : zeroShare;
    const targetShare = isStored ? share * targets[row] : zeroTargetShare;
    const u = ((isStored ? values[k] : 0) - means[j]) / scaling.scale[j];
    m2 += share * u * u;
    m3 += share * u * u * u;
    m4 += share * u * u * u * u;
    linear += targetShare * u;
    quadratic += targetShare * u * u;
    zeroShare -= share;
    zeroTargetShare -= targetShare;
  }
  // Gram–Schmidt: u² − m2 − (m3 / m2)·u is orthogonal to 1 and u.
  const variance = m4 - m2 * m2 - (m3 * m3) / m2;
  const covariance = quadratic - (m3 / m2) * linear;
  const quadraticPart = variance > COLLINEARITY_TOLERANCE * m4 ? covariance ** 2 / variance : 0;
  return linear ** 2 / m2 + quadraticPart || 0;
}
