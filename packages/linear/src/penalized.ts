// Estimators that are composed from any datafit, penalty and criterion.
import { TunekitError } from "@tunekit/linalg";
import { createDatafitRule, type Datafit, type DatafitInput } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { createPenaltyRule, type Penalty, type PenaltyInput } from "@tunekit/solvers";
import { LinearClassifier } from "./linear-classifier.js";
import { PenalizedRegressor } from "./linear-regressor.js";
import { createClassifierSpec, createPenaltySpec } from "./model-specs.js";
import { createPenalizedClassifierModule, createPenalizedRegressionModule } from "./modules.js";
import { PENALIZED_RULES, type PenalizedOptions, type PenalizedSettings } from "./options.js";
import type { ModelSpec } from "./trainer.js";

/** The options of {@link PenalizedRegression}. */
export interface PenalizedRegressionOptions extends PenalizedOptions {
  /** The loss, with one score per row. Default `squaredLoss()`. */
  datafit?: DatafitInput;
  /** Default `l1()`. */
  penalty?: PenaltyInput;
}

/** Minimizes the mean of any datafit plus any penalty, and predicts by the datafit's inverse link. */
export class PenalizedRegression extends PenalizedRegressor<
  PenalizedSettings & { datafit: Datafit; penalty: Penalty }
> {
  static override readonly module = /* @__PURE__ */ createPenalizedRegressionModule();

  constructor(options?: PenalizedRegressionOptions) {
    super(options, {
      ...PENALIZED_RULES,
      datafit: rule.optional(createDatafitRule(), "squared"),
      penalty: rule.optional(createPenaltyRule(), "l1"),
    });
    const { outputs = 1 } = this.options.datafit;
    if (outputs !== 1) rule.throwInvalidOption(`${this.type}: datafit.outputs`, "1", outputs);
  }

  protected override get metric(): string {
    const { isQuadratic, name = "datafit" } = this.options.datafit;
    return isQuadratic ? "mse" : name;
  }

  protected createSpec(): ModelSpec {
    const { datafit, penalty } = this.options;
    return { ...createPenaltySpec(penalty), datafit };
  }
}

/** The options of {@link PenalizedClassifier}. */
export interface PenalizedClassifierOptions extends PenalizedOptions {
  /**
   * Default: the log loss. For two classes it takes one score and the targets −1 and +1; for more,
   * a score per class and class indices. Probabilities are its `inverseLink` if it declares
   * `isLogLoss`, and otherwise the softmax of the scores.
   */
  datafit?: DatafitInput;
  /** Default `l1()`. */
  penalty?: PenaltyInput;
}

/** Minimizes the mean log loss, or another datafit of the classes, plus any penalty. */
export class PenalizedClassifier extends LinearClassifier<
  PenalizedSettings & { datafit?: Datafit; penalty: Penalty }
> {
  static override readonly module = /* @__PURE__ */ createPenalizedClassifierModule();

  constructor(options?: PenalizedClassifierOptions) {
    super(options, {
      ...PENALIZED_RULES,
      datafit: rule.optional(createDatafitRule()),
      penalty: rule.optional(createPenaltyRule(), "l1"),
    });
  }

  protected override get metric(): string {
    const { datafit } = this.options;
    return !datafit || datafit.isLogLoss ? "log_loss" : (datafit.name ?? "datafit");
  }

  protected createSpec(classCount: number): ModelSpec {
    const { datafit, penalty } = this.options;
    const expected = classCount > 2 ? classCount : 1;
    if (datafit && (datafit.outputs ?? 1) !== expected) {
      const message = `${this.type}: datafit.outputs is ${datafit.outputs ?? 1}, but ${classCount} classes need ${expected}.`;
      throw new TunekitError("invalid_option", message);
    }
    return createClassifierSpec(createPenaltySpec(penalty), classCount, datafit);
  }
}
