import { type ColumnStats, computeColumnStats } from "../column-stats.js";
import type { MeanLoss, PointLoss } from "../loss/mean-loss.js";
import type { ProblemData } from "../problem-data.js";

/** The mean loss over some rows as a function of theta: the weights over their columns' scales. */
export class ScaledLoss {
  readonly data: ProblemData;
  readonly stats: ColumnStats;
  /** The loss at theta = 0, plus the terms that cancel in it: the scale of its rounding error. */
  readonly zeroLoss: number;
  /** The number of rows times the number of outputs. */
  readonly scoreCount: number;
  readonly #loss: MeanLoss;

  constructor(data: ProblemData, loss: MeanLoss, rows: number, zeroLoss: number) {
    this.data = data;
    this.stats = computeColumnStats(data, loss);
    this.zeroLoss = Math.abs(zeroLoss) + data.cancelledLoss;
    this.scoreCount = rows * data.outputs;
    this.#loss = loss;
  }

  /** The loss where `variables` have the values `theta`, and all others are zero. */
  evaluateLoss(variables: Int32Array, theta: Float64Array): PointLoss {
    const { scales } = this.stats;
    const kept = new Int32Array(variables.length);
    const values = new Float64Array(variables.length);
    let n = 0;
    for (let k = 0; k < variables.length; k++) {
      if (theta[k] === 0) continue;
      kept[n] = variables[k];
      values[n++] = theta[k] * scales[variables[k] % scales.length];
    }
    return this.#loss.evaluate({ variables: kept.subarray(0, n), values: values.subarray(0, n) });
  }

  /** Writes the loss's gradient in theta to `gradient`, at least for `variables`. */
  computeGradient(
    pointLoss: PointLoss,
    variables: ArrayLike<number>,
    gradient: Float64Array,
  ): void {
    const { scales } = this.stats;
    if (variables.length === gradient.length) {
      pointLoss.computeFullGradient(scales, gradient);
      return;
    }
    const derivatives = pointLoss.computeGradient(variables);
    for (let k = 0; k < derivatives.length; k++)
      gradient[variables[k]] = derivatives[k] * scales[variables[k] % scales.length];
  }
}
