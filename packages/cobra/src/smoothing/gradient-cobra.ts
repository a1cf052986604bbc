import type { RegressionData } from "@tunekit/model";
import { createEnsembleRules, type EnsembleOptions } from "../base-learners/options.js";
import type { Calibration } from "../ensemble/types.js";
import type { ColumnBlock } from "./fit-smoothing.js";
import { gradientCobraModule } from "./modules.js";
import { createRegressorRules, type SmoothingRegressorOptions } from "./options.js";
import { computePredictionScaling } from "./robust-scaling.js";
import { SmoothingRegressor } from "./smoothing-regressor.js";

/** The options of {@link GradientCOBRA}. */
export interface GradientCOBRAOptions extends EnsembleOptions, SmoothingRegressorOptions {}

/**
 * Averages the training targets with the weights kernel(bandwidth · d), where d is the distance
 * between the base learners' predictions for the row and for the query (Has, 2023).
 */
export class GradientCOBRA extends SmoothingRegressor {
  static override readonly module = gradientCobraModule;

  constructor(options?: GradientCOBRAOptions) {
    super(options, { ...createEnsembleRules("regression"), ...createRegressorRules() });
  }

  protected createBlocks(data: Calibration<RegressionData>["data"]): ColumnBlock[] {
    return [{ X: data.X, computeScaling: () => computePredictionScaling(data, this.options) }];
  }
}
