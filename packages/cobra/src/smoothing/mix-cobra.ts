import { type DenseMatrix, TunekitError } from "@tunekit/linalg";
import type { RegressionData, Scaling } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { createEnsembleRules } from "../base-learners/options.js";
import type { Calibration, MetaFeatures } from "../ensemble/types.js";
import type { ColumnBlock } from "./fit-smoothing.js";
import type { GradientCOBRAOptions } from "./gradient-cobra.js";
import { getMixedBlocks, mixCobraModule } from "./modules.js";
import { createParameterRule, createRegressorRules } from "./options.js";
import { computePredictionScaling, computeRobustScaling } from "./robust-scaling.js";
import { type ResolvedRegressorOptions, SmoothingRegressor } from "./smoothing-regressor.js";

/** The options of {@link MixCOBRARegressor}. */
export interface MixCOBRAOptions extends GradientCOBRAOptions {
  /** Multiplies the distance between inputs. Tuned if omitted. */
  alpha?: number;
  /** Multiplies the distance between predictions. Tuned if omitted. */
  beta?: number;
  /** Measures one distance over inputs and predictions together, with one `bandwidth`. */
  oneParameter?: boolean;
}

type Options = ResolvedRegressorOptions &
  Pick<MixCOBRAOptions, "alpha" | "beta"> & { oneParameter: boolean };

/**
 * COBRA with a distance between the inputs too: the weights are kernel(alpha · input distance +
 * beta · prediction distance) (Fischer and Mougeot, 2019).
 */
export class MixCOBRARegressor extends SmoothingRegressor<Options> {
  static override readonly module = mixCobraModule;

  constructor(options?: MixCOBRAOptions) {
    super(options, {
      ...createEnsembleRules("regression"),
      ...createRegressorRules(),
      alpha: createParameterRule(),
      beta: createParameterRule(),
      oneParameter: rule.optional(rule.boolean(), false),
    });
  }

  /** The multiplier of the input distance, tuned or given. There is none with `oneParameter`. */
  get alpha(): number {
    return this.hyperparameters.alpha;
  }

  /** The multiplier of the prediction distance, tuned or given. There is none with `oneParameter`. */
  get beta(): number {
    return this.hyperparameters.beta;
  }

  protected override get parameterNames(): readonly string[] {
    return this.options.oneParameter ? ["bandwidth"] : ["alpha", "beta"];
  }

  protected createBlocks(data: Calibration<RegressionData>["data"], caller: string): ColumnBlock[] {
    const { X, weights } = data;
    if (!data.inputs) {
      const message = `${caller}: precomputed predictions need their rows' features too, as fit(P, y, { inputs }).`;
      throw new TunekitError("invalid_input", message);
    }
    const inputs = data.inputs.toDense();
    const computeInputScaling = (): Scaling => {
      const { center, scale } = computeRobustScaling(inputs, weights);
      if (!this.options.oneParameter) return { center, scale };
      // With no alpha to tune, the inputs' total scale is set to the best base learner's error.
      const importance =
        computePredictionScaling(data, this.options).residual / Math.sqrt(inputs.columns);
      return { center, scale: scale.map((deviation) => deviation / importance) };
    };
    return [
      { X: inputs, computeScaling: computeInputScaling },
      { X, computeScaling: () => computePredictionScaling(data, this.options) },
    ];
  }

  protected override getQueryBlocks(features: MetaFeatures): DenseMatrix[] {
    return getMixedBlocks(features);
  }
}
