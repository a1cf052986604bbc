import { rule } from "@tunekit/options";
import { elasticNet } from "@tunekit/solvers";
import { LinearClassifier } from "./linear-classifier.js";
import { createAlphaSpec, createClassifierSpec } from "./model-specs.js";
import { logisticRegressionModule } from "./modules.js";
import {
  PENALIZED_RULES,
  type PenalizedOptions,
  type PenalizedSettings,
  rhoRule,
} from "./options.js";
import type { ModelSpec } from "./trainer.js";

/** The options of {@link LogisticRegression}. */
export interface LogisticRegressionOptions extends PenalizedOptions {
  /** The L1 ratio of the penalty: 1, the default, selects features, and 0 is ridge. */
  rho?: number;
}

/**
 * Minimizes the mean log loss plus α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²). With two classes the score is the
 * log odds of the second. With more, the model is multinomial, with one score per class.
 */
export class LogisticRegression extends LinearClassifier<PenalizedSettings & { rho: number }> {
  static override readonly module = logisticRegressionModule;

  constructor(options?: LogisticRegressionOptions) {
    super(options, { ...PENALIZED_RULES, rho: rule.optional(rhoRule, 1) });
  }

  protected createSpec(classCount: number): ModelSpec {
    const { rho } = this.options;
    return createClassifierSpec(createAlphaSpec(elasticNet({ rho }), { rho }), classCount);
  }
}
