import type { Averages } from "@tunekit/kernels";
import { type DenseMatrix, formatValue, TunekitError } from "@tunekit/linalg";
import type { Loss } from "@tunekit/model";
import { describePart } from "@tunekit/options";
import type { StoredFold } from "./stored-folds.js";

/** The weighted mean loss of the held-out averages, which are concatenated in fold order. */
export class HeldOutLoss {
  /** The training row index of each average. */
  readonly rows: Int32Array;
  readonly #loss: Loss;
  /** The targets and their normalized weights, in the layout of the averages. */
  readonly #actual: Float64Array;
  readonly #lossWeights: Float64Array;

  constructor(loss: Loss, folds: StoredFold[], targets: DenseMatrix) {
    const rows = Int32Array.from(folds.flatMap(({ val }) => [...val]));
    const weights = folds.flatMap(({ lossWeights }) => [...lossWeights]);
    const total = weights.reduce((a, b) => a + b, 0);
    // The multiclass log loss has a term for the true class only.
    const trueClassOnly = targets.columns > 1 && loss.isLogLoss;
    this.rows = rows;
    this.#loss = loss;
    this.#actual = targets.selectRows(rows).values;
    this.#lossWeights = this.#actual.map(
      (y, i) => (weights[i % rows.length] / total) * (trueClassOnly ? y : 1),
    );
  }

  computeValue({ values }: Averages): number {
    let sum = 0;
    for (let i = 0; i < values.length; i++) {
      sum += this.#lossWeights[i] * this.#loss.value(this.#actual[i], values[i]);
    }
    if (Number.isFinite(sum)) return sum;
    const subject = this.#loss.name ? `The loss ${formatValue(this.#loss.name)}` : "Your loss";
    const code = describePart(this.#loss) ? "numerical" : "part_failed";
    const message = `${subject} is ${sum} on the held-out rows; expected a finite number.`;
    throw new TunekitError(code, message);
  }

  /** The gradient with respect to the parameters. It requires `loss.derivative`. */
  computeGradient({ values, gradients }: Averages): Float64Array {
    const loss = this.#loss as Required<Loss>;
    const sums = new Float64Array(gradients.length);
    for (let i = 0; i < values.length; i++) {
      const derivative = this.#lossWeights[i] * loss.derivative(this.#actual[i], values[i]);
      for (let k = 0; k < sums.length; k++) sums[k] += derivative * gradients[k][i];
    }
    return sums;
  }
}
