// Linear models whose loss grows linearly in a large residual, so that outliers in y have little influence.
import {
  type Capabilities,
  computeHuberDelta,
  computeQuantileBandwidth,
  type FitContext,
  findWeightedRows,
  huberLoss,
  quantileLoss,
  type RegressionData,
  tauRule,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import { PenalizedRegressor } from "./linear-regressor.js";
import type { Params } from "./linear-state.js";
import { createDatafitSpec } from "./model-specs.js";
import { createRegressionModule } from "./modules.js";
import { DATAFIT_RULES, type DatafitOptions, type DatafitSettings } from "./options.js";
import { estimateResidualSpread } from "./residual-spread.js";
import type { ModelSpec } from "./trainer.js";

/** The typical number of fits when the loss's scale is estimated: two pilots, and the final one. */
const FIT_COUNT_WITH_PILOTS = 3;

/** The options of {@link HuberRegression}. */
export interface HuberRegressionOptions extends DatafitOptions {
  /**
   * The residual at which the loss turns from quadratic to linear, in the units of y. If omitted,
   * 1.345 robust standard deviations of the residuals.
   */
  delta?: number;
}

/** The mean Huber loss plus α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²) (Huber, 1964). */
export class HuberRegression extends PenalizedRegressor<DatafitSettings & { delta?: number }> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("HuberRegression");

  constructor(options?: HuberRegressionOptions) {
    super(options, { ...DATAFIT_RULES, delta: rule.optional(rule.number({ above: 0 })) });
  }

  /** The threshold of the loss, estimated or given. */
  get delta(): number {
    return this.state.params.delta;
  }

  protected override get metric(): string {
    return "huber";
  }

  protected override countSearches(): number {
    return super.countSearches() * (this.options.delta ? 1 : FIT_COUNT_WITH_PILOTS);
  }

  protected async createSpec(
    fixedParams: Params | undefined,
    data: RegressionData,
    context: FitContext,
  ): Promise<ModelSpec> {
    const { rho, delta = fixedParams?.delta } = this.options;
    const createDeltaSpec = (delta: number): ModelSpec =>
      createDatafitSpec(huberLoss({ delta }), rho, { delta });
    if (delta) return createDeltaSpec(delta);
    const createSpreadSpec = (spread: number): ModelSpec =>
      createDeltaSpec(computeHuberDelta(spread));
    return createSpreadSpec(
      await estimateResidualSpread(data, createSpreadSpec, this.options, context),
    );
  }
}

/** The options of {@link QuantileRegression}. */
export interface QuantileRegressionOptions extends DatafitOptions {
  /** The fraction of targets that lie below their prediction. Default 0.5, the median. */
  tau?: number;
  /**
   * The standard deviation of the kernel that smooths the loss, in the units of y. If omitted, a
   * fraction of the residuals' robust spread, which shrinks with the row count.
   */
  bandwidth?: number;
}

/** Predicts the `tau` quantile of y: the mean smoothed pinball loss plus an elastic net (He et al., 2023). */
export class QuantileRegression extends PenalizedRegressor<
  DatafitSettings & { tau: number; bandwidth?: number }
> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("QuantileRegression");

  constructor(options?: QuantileRegressionOptions) {
    super(options, {
      ...DATAFIT_RULES,
      tau: tauRule,
      bandwidth: rule.optional(rule.number({ above: 0 })),
    });
  }

  /** The smoothing of the loss, estimated or given. */
  get bandwidth(): number {
    return this.state.params.bandwidth;
  }

  protected override get metric(): string {
    return "quantile";
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { ...super.getCapabilities(), quantileLevel: this.options.tau };
  }

  protected override countSearches(): number {
    return super.countSearches() * (this.options.bandwidth ? 1 : FIT_COUNT_WITH_PILOTS);
  }

  protected async createSpec(
    fixedParams: Params | undefined,
    data: RegressionData,
    context: FitContext,
  ): Promise<ModelSpec> {
    const { rho, tau, bandwidth = fixedParams?.bandwidth } = this.options;
    const createBandwidthSpec = (bandwidth: number): ModelSpec =>
      createDatafitSpec(quantileLoss({ tau, bandwidth }), rho, { tau, bandwidth });
    if (bandwidth) return createBandwidthSpec(bandwidth);
    const rowCount = findWeightedRows(data.weights)?.length ?? data.X.rows;
    const createSpreadSpec = (spread: number): ModelSpec =>
      createBandwidthSpec(computeQuantileBandwidth(spread, tau, rowCount));
    return createSpreadSpec(
      await estimateResidualSpread(data, createSpreadSpec, this.options, context),
    );
  }
}
