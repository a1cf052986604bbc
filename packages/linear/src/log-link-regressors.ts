// Generalized linear models of a non-negative target. They predict exp(X·coef + intercept).
import { poissonLoss, tweedieLoss, tweediePowerRule } from "@tunekit/model";
import { PenalizedRegressor } from "./linear-regressor.js";
import { createDatafitSpec } from "./model-specs.js";
import { createLogLinkModule } from "./modules.js";
import { DATAFIT_RULES, type DatafitOptions, type DatafitSettings } from "./options.js";
import type { ModelSpec } from "./trainer.js";

/**
 * Counts: half the mean Poisson deviance plus α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²). For rows of different
 * exposure, fit the rate with the exposure as `sampleWeight`.
 */
export class PoissonRegression extends PenalizedRegressor<DatafitSettings> {
  static override readonly module = /* @__PURE__ */ createLogLinkModule("PoissonRegression");

  constructor(options?: DatafitOptions) {
    super(options, DATAFIT_RULES);
  }

  protected override get metric(): string {
    return "poisson";
  }

  protected createSpec(): ModelSpec {
    return createDatafitSpec(poissonLoss(), this.options.rho);
  }
}

/** The options of {@link TweedieRegression}. */
export interface TweedieRegressionOptions extends DatafitOptions {
  /** The variance of y is proportional to mean^power, from 1 (Poisson) to 2 (Gamma). Default 1.5. */
  power?: number;
}

/** Amounts, with exact zeros unless `power` is 2: half the mean Tweedie deviance plus an elastic net. */
export class TweedieRegression extends PenalizedRegressor<DatafitSettings & { power: number }> {
  static override readonly module = /* @__PURE__ */ createLogLinkModule("TweedieRegression");

  constructor(options?: TweedieRegressionOptions) {
    super(options, { ...DATAFIT_RULES, power: tweediePowerRule });
  }

  protected override get metric(): string {
    return "tweedie";
  }

  protected createSpec(): ModelSpec {
    const { power, rho } = this.options;
    return createDatafitSpec(tweedieLoss({ power }), rho, { power });
  }
}
