// Least squares with penalties that select features without shrinking the large coefficients. Where
// the objective is not convex, the fit is the local minimum that warm starts reach from alphaMax.
import { rule } from "@tunekit/options";
import { mcp, scad } from "@tunekit/solvers";
import { PenalizedRegressor } from "./linear-regressor.js";
import { createAlphaSpec } from "./model-specs.js";
import { createRegressionModule } from "./modules.js";
import { DATAFIT_RULES, type DatafitOptions, type DatafitSettings } from "./options.js";
import type { ModelSpec } from "./trainer.js";

/** The options of {@link MCPRegression} and {@link SCADRegression}. */
export interface ConcaveRegressionOptions extends DatafitOptions {
  /** Coefficients above gamma·alpha are not shrunk. A large gamma approaches the Lasso. */
  gamma?: number;
}

/** Least squares plus the minimax concave penalty (Zhang, 2010). `gamma` is above 1; default 3. */
export class MCPRegression extends PenalizedRegressor<DatafitSettings & { gamma: number }> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("MCPRegression");

  constructor(options?: ConcaveRegressionOptions) {
    super(options, { ...DATAFIT_RULES, gamma: rule.optional(rule.number({ above: 1 }), 3) });
  }

  protected createSpec(): ModelSpec {
    const { gamma, rho } = this.options;
    return createAlphaSpec(mcp({ gamma, rho }), { gamma, rho });
  }
}

/** Least squares plus the SCAD penalty (Fan and Li, 2001). `gamma` is above 2; default 3.7. */
export class SCADRegression extends PenalizedRegressor<DatafitSettings & { gamma: number }> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("SCADRegression");

  constructor(options?: ConcaveRegressionOptions) {
    super(options, { ...DATAFIT_RULES, gamma: rule.optional(rule.number({ above: 2 }), 3.7) });
  }

  protected createSpec(): ModelSpec {
    const { gamma, rho } = this.options;
    return createAlphaSpec(scad({ gamma, rho }), { gamma, rho });
  }
}
