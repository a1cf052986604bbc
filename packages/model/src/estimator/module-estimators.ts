import { type MatrixInput, TunekitError } from "@tunekit/linalg";
import { type Rules, readOptions, rule } from "@tunekit/options";
import type * as v from "valibot";
import type { Interval, IntervalOptions } from "../conformal.js";
import { Classifier } from "./classifier.js";
import type { Probabilities, Query, Shape } from "./contract.js";
import type { EstimatorClass } from "./estimator.js";
import type { PredictionModule } from "./prediction-module.js";
import { Regressor } from "./regressor.js";

function getModule<State, Output>(model: object): PredictionModule<State, object, Output> {
  return (model.constructor as EstimatorClass).module as PredictionModule<State, object, Output>;
}

/** A regressor that predicts through its class's `static module`. A subclass implements `train`. */
export abstract class ModuleRegressor<Options extends object, State> extends Regressor<
  Options,
  State
> {
  static override get type(): string {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass.
    return this.module?.type ?? "Estimator";
  }

  protected infer(query: Query): Float64Array {
    return getModule<State, Float64Array>(this).predict(this.state, query, this.getContext());
  }

  protected stateSchema(shape: Shape): v.GenericSchema<unknown, State> {
    return getModule<State, unknown>(this).createStateSchema(this.getContext(shape));
  }
}

/** A {@link ModuleRegressor} whose module implements `predictInterval`. */
export abstract class IntervalRegressor<Options extends object, State> extends ModuleRegressor<
  Options,
  State
> {
  /** Predictions with conformal bounds, which should cover `level` of rows like the training rows. */
  predictInterval(X: MatrixInput, options?: IntervalOptions): Interval {
    const { level, inputs } = readOptions(`${this.type}.predictInterval`, options, {
      level: rule.optional(rule.number({ above: 0, below: 1 }), 0.9),
      inputs: rule.unchecked<IntervalOptions["inputs"]>(),
    });
    const query = this.readQuery("predictInterval", X, { inputs });
    const module = getModule(this) as Required<PredictionModule>;
    const interval = module.predictInterval(this.state, query, this.getContext(), level);
    this.checkFinite(interval.prediction, query.X.rows);
    return interval;
  }
}

/** A classifier that predicts through its class's `static module`. A subclass implements `train`. */
export abstract class ModuleClassifier<Options extends object, State> extends Classifier<
  Options,
  State
> {
  static override get type(): string {
    // biome-ignore lint/complexity/noThisInStatic: `this` is the subclass.
    return this.module?.type ?? "Estimator";
  }

  protected infer(query: Query): Probabilities {
    return getModule<State, Probabilities>(this).predict(this.state, query, this.getContext());
  }

  protected stateSchema(shape: Shape): v.GenericSchema<unknown, State> {
    return getModule<State, unknown>(this).createStateSchema(this.getContext(shape));
  }
}

/** Creates rules that keep each of `options` as it was saved, so that no training part is imported. */
export function createUncheckedRules<Options>(options: unknown): Rules<Options> {
  const entries = Object.keys(Object(options)).map((key) => [key, rule.unchecked()]);
  return Object.fromEntries(entries);
}

/**
 * Creates an estimator class that loads and predicts models of `module.type`, but cannot fit. It
 * validates the options in `module.optionRules`, and keeps the others as they were saved.
 */
export function createPredictorClass(module: PredictionModule): EstimatorClass {
  const RegressorBase = module.predictInterval ? IntervalRegressor : ModuleRegressor;
  const Base =
    module.predictorBase ?? (module.task === "regression" ? RegressorBase : ModuleClassifier);
  return class extends (Base as typeof ModuleRegressor<object, unknown>) {
    static override readonly module = module;

    constructor(options: object) {
      super(options, { ...createUncheckedRules<object>(options), ...module.optionRules });
    }

    protected train(): never {
      const message = `${module.type}.fit: this model was loaded by a predict-only entry. Load it with its own package to fit it.`;
      throw new TunekitError("unsupported", message);
    }
  };
}
