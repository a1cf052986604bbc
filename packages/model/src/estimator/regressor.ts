import { type DataVector, type MatrixInput, toVector } from "@tunekit/linalg";
import { r2 } from "../scores.js";
import type { FitContext, FitOptions, PredictOptions, Query, RegressionData } from "./contract.js";
import { Estimator } from "./estimator.js";

/** The base class of regressors. A subclass implements `train`, `infer` and `stateSchema`. */
export abstract class Regressor<Options extends object = object, State = unknown> extends Estimator<
  Options,
  State
> {
  readonly task = "regression";

  /** Fits the model to the rows of X and their targets, and resolves to this model. */
  fit(X: MatrixInput, y: DataVector, options?: FitOptions): Promise<this> {
    return this.runFit(X, options, async (data, context, encode) => {
      const targets = toVector(`${context.caller}: y`, y, data.X.rows);
      return { state: await this.train(encode({ ...data, y: targets }), context) };
    });
  }

  /** One prediction per row. */
  predict(X: MatrixInput, options?: PredictOptions): Float64Array {
    const query = this.readQuery("predict", X, options);
    return this.checkFinite(this.infer(query), query.X.rows);
  }

  /** R² of the predictions for X. */
  score(X: MatrixInput, y: DataVector, options?: PredictOptions): number {
    const predicted = this.predict(X, options);
    return r2(toVector(`${this.type}.score: y`, y, predicted.length), predicted);
  }

  /** Returns a new fitted state. It must not modify `this`, since fits can overlap or fail. */
  protected abstract train(data: RegressionData, context: FitContext): Promise<State>;

  /** Predicts from `this.state`, into a new array. */
  protected abstract infer(query: Query): Float64Array;
}
