import { type MatrixInput, normalizeWeights, range, take, type VectorInput } from "@tunekit/linalg";
import {
  type Capabilities,
  computeBaselineHazard,
  coxLoss,
  type FitContext,
  type FitOptions,
  findWeightedRows,
  type PredictOptions,
  type RegressionData,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import {
  computeSurvivalCurves,
  createCoxModule,
  type EventsOption,
  readTimes,
  type SurvivalCurves,
  scoreRisks,
} from "./cox-module.js";
import { PenalizedRegressor } from "./linear-regressor.js";
import { expandCoef, type LinearState } from "./linear-state.js";
import { createDatafitSpec } from "./model-specs.js";
import { DATAFIT_RULES, type DatafitOptions, type DatafitSettings } from "./options.js";
import type { PathOptions, RegularizationPath } from "./path.js";
import type { ModelSpec } from "./trainer.js";

/** The options of {@link CoxRegression}. */
export interface CoxRegressionOptions extends DatafitOptions {
  /**
   * y holds minus the time for a censored row, which replaces `events`. This lets code that knows
   * only X and y, such as `crossValidate`, fit the model. Default false.
   */
  signedTimes?: boolean;
}

/**
 * Proportional hazards (Cox, 1972): minus the log partial likelihood per row, with Efron's rule for
 * ties, plus α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²). It predicts the risk score X·coef, and has no intercept.
 */
export class CoxRegression extends PenalizedRegressor<DatafitSettings & { signedTimes: boolean }> {
  static override readonly module = /* @__PURE__ */ createCoxModule();

  constructor(options?: CoxRegressionOptions) {
    super(options, { ...DATAFIT_RULES, signedTimes: rule.optional(rule.boolean(), false) });
  }

  /** Fits the model to each row's time of event or of censoring. */
  override async fit(
    X: MatrixInput,
    times: VectorInput,
    options?: FitOptions & EventsOption,
  ): Promise<this> {
    const { events, ...rest } = options ?? {};
    return super.fit(X, readTimes(this, "fit", times, events), rest);
  }

  override async path(
    X: MatrixInput,
    times: VectorInput,
    options?: PathOptions & EventsOption,
  ): Promise<RegularizationPath> {
    const { events, ...rest } = options ?? {};
    const path = await super.path(X, readTimes(this, "path", times, events), rest);
    for (const intercepts of path.intercepts) intercepts.fill(0);
    return path;
  }

  /** Each row's survival curve at `times`; by default, at every event time of the training rows. */
  predictSurvival(X: MatrixInput, times?: VectorInput): SurvivalCurves {
    return computeSurvivalCurves(this.predict(X), this.state, times);
  }

  /** Harrell's concordance of the risk scores for X. */
  override score(
    X: MatrixInput,
    times: VectorInput,
    options?: PredictOptions & EventsOption,
  ): number {
    return scoreRisks(this, X, times, options);
  }

  protected override get metric(): string {
    return "cox";
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { ...super.getCapabilities(), predictsRisk: true };
  }

  protected createSpec(): ModelSpec {
    return createDatafitSpec(coxLoss(), this.options.rho);
  }

  protected override async train(data: RegressionData, context: FitContext): Promise<LinearState> {
    const { X, y, weights } = data;
    const rows = findWeightedRows(weights) ?? range(X.rows);
    if (rows.length < X.rows)
      coxLoss().checkTargets?.(take(y, rows), `${context.caller}: y, at positive weights,`);
    const state = await super.train(data, context);
    const baselineHazard = computeBaselineHazard({
      y: take(y, rows),
      weights: normalizeWeights(rows.length, weights && take(weights, rows)),
      scores: take(X.times(expandCoef(state, X.columns)), rows),
    });
    // The solver's intercept only centers the scores.
    return { ...state, intercepts: Float64Array.of(0), baselineHazard };
  }
}
