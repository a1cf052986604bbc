import { addCrossProducts, createMatrixView, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import {
  iterateLeaveOneOut,
  type KernelParameters,
  type ResidualSample,
  scalePoints,
} from "./residual-sample.js";

/** The number of rows whose gradient terms are computed by one matrix product. */
const BATCH_SIZE = 16;

/** A loss, and its gradient in each log scale followed by the log ridge. */
export interface LossAndGradient {
  value: number;
  gradient: Float64Array;
}

/**
 * Creates the leave-one-out mean squared error of the kernel estimate of a sample's residuals. The
 * function computes the terms of consecutive `queries`; the terms of all rows sum to the loss.
 *
 * With the sensitivities mᵢⱼ = ∂loss/∂log wᵢⱼ and the scaled points z, the derivative in log scaleₖ is
 * −Σ mᵢⱼ(zᵢₖ − zⱼₖ)². Expanding the square leaves the row sums of m, its column sums and the product
 * m·z, so only one batch of its rows is stored.
 */
export function createLeaveOneOutLoss(
  sample: ResidualSample,
): (queries: Int32Array, parameters: KernelParameters) => Steps<LossAndGradient> {
  const { rows, columns } = sample.points;
  const totalWeight = sample.weights.reduce((a, b) => a + b);
  const workspace = new Workspace(8 * (rows + BATCH_SIZE + 8) * (columns + BATCH_SIZE + 4));
  const points = workspace.allocateFloat64(rows * columns);
  const residuals = workspace.allocateFloat64(sample.residuals);
  const [weights, kernel, columnSums] = [rows, rows, rows].map((n) => workspace.allocateFloat64(n));
  const sensitivities = workspace.allocateFloat64(rows * BATCH_SIZE);
  const products = workspace.allocateFloat64(columns * BATCH_SIZE);
  const query = workspace.allocateFloat64(columns);
  const { simd } = workspace;
  const [z, mz, maskedWeights] = [points.values, products.values, weights.values];
  const setWeight = (row: number, weight: number): void => {
    maskedWeights[row] = weight;
  };
  let appliedScales: Float64Array = new Float64Array();

  /** Writes one row's weights w to `kernel`. */
  function computeKernel(row: number): void {
    for (let k = 0; k < columns; k++) query.values[k] = z[k * rows + row];
    simd.computeSquaredDistances(
      points.address,
      rows,
      columns,
      query.address,
      kernel.address,
      rows,
    );
    simd.exp(kernel.address, -1, kernel.address, rows);
    simd.multiply(kernel.address, weights.address, kernel.address, rows);
  }

  /** Adds 2 Σ mᵢⱼ zᵢₖ zⱼₖ to the gradient, for the `count` rows i from `start`. */
  function addCrossTerms(start: number, count: number, gradient: Float64Array): void {
    mz.fill(0);
    const m = createMatrixView(sensitivities.address, rows, count);
    const product = createMatrixView(products.address, count, columns);
    addCrossProducts(simd, m, createMatrixView(points.address, rows, columns), product);
    for (let k = 0; k < columns; k++) {
      for (let i = 0; i < count; i++)
        gradient[k] += 2 * z[k * rows + start + i] * mz[k * count + i];
    }
  }

  return function* (queries, { scales, ridge }) {
    if (scales.some((scale, k) => scale !== appliedScales[k])) {
      z.set(scalePoints(sample.points, scales).values);
      appliedScales = scales;
    }
    const sums = columnSums.values.fill(0);
    const gradient = new Float64Array(columns + 1);
    let loss = 0;
    for (const row of iterateLeaveOneOut(sample, queries, setWeight)) {
      computeKernel(row);
      const denominator = simd.sum(kernel.address, rows) + ridge;
      const estimate = simd.dot(kernel.address, residuals.address, rows) / denominator;
      const error = estimate - sample.residuals[row];
      loss += sample.weights[row] * error * error;
      // mⱼ = factor · wⱼ · (rⱼ − estimate), whose row sum is factor · estimate · ridge.
      const factor = (2 * sample.weights[row] * error) / denominator;
      const batchIndex = (row - queries[0]) % BATCH_SIZE;
      const m = sensitivities.getAddress(batchIndex * rows);
      simd.shiftScale(residuals.address, -estimate, factor, m, rows);
      simd.multiply(m, kernel.address, m, rows);
      simd.axpy(1, m, columnSums.address, rows);
      sums[row] += factor * estimate * ridge;
      gradient[columns] -= factor * estimate * ridge;
      if (batchIndex < BATCH_SIZE - 1 && row !== queries.at(-1)) continue;
      addCrossTerms(row - batchIndex, batchIndex + 1, gradient);
      yield;
    }
    for (let k = 0, index = 0; k < columns; k++) {
      for (let i = 0; i < rows; i++, index++) gradient[k] -= sums[i] * z[index] * z[index];
    }
    return { value: loss / totalWeight, gradient: gradient.map((value) => value / totalWeight) };
  };
}
