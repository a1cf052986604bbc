import { type Matrix, type MatrixInput, toVector, type VectorInput } from "@tunekit/linalg";
import {
  type Capabilities,
  type ColumnGroups,
  type Diagnostics,
  type EstimatorClass,
  type FitContext,
  ModuleRegressor,
  type ProblemSize,
  type RegressionData,
  type ScoreExplanation,
} from "@tunekit/model";
import type { Convergence } from "@tunekit/solvers";
import { buildDiagnostics, estimateLinearCost } from "./declarations.js";
import { explainLinearScores } from "./explain-linear.js";
import {
  expandCoef,
  findSelectedColumns,
  type LinearState,
  listGroupAlphas,
  type Params,
  type Tuning,
  toFixedOptions,
} from "./linear-state.js";
import type { LinearRegressionModule } from "./modules.js";
import type { PenalizedSettings } from "./options.js";
import { computePath, type PathModel, type PathOptions, type RegularizationPath } from "./path.js";
import { trainLinear } from "./train-linear.js";
import type { ModelSpec } from "./trainer.js";

/** A regressor that predicts X·coef + intercept. */
export abstract class LinearRegressor<Options extends object> extends ModuleRegressor<
  Options,
  LinearState
> {
  /** One coefficient per column, in the units of X and y. */
  get coef(): Float64Array {
    return expandCoef(this.state, this.featureCount);
  }

  get intercept(): number {
    return this.state.intercepts[0];
  }

  /** The columns whose coefficient is not zero. */
  get selected(): Int32Array {
    return findSelectedColumns(this.state, this.featureCount);
  }

  /** The status and duality gap of the fit on all rows. */
  get convergence(): Convergence {
    return { ...this.state.convergence };
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateLinearCost(size, this.countSearches());
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    const module = (this.constructor as EstimatorClass).module as LinearRegressionModule;
    const inverseLink = module.getInverseLink(this.options);
    return { ...explainLinearScores(this.type, this.state, X, groups), inverseLink };
  }

  /** The number of searches for alpha that a fit runs; 0 if it tunes nothing. */
  protected countSearches(): number {
    return 0;
  }

  /** The name of the cross-validated loss in `diagnostics`. */
  protected get metric(): string {
    return "mse";
  }

  protected override getDiagnostics(state: LinearState): Partial<Diagnostics> {
    return buildDiagnostics(state, this.options, this.metric);
  }
}

/** A linear regressor with a penalty, whose strength is tuned unless it is given. */
export abstract class PenalizedRegressor<
  Options extends PenalizedSettings = PenalizedSettings,
> extends LinearRegressor<Options> {
  /** The penalty's strength, tuned or given. For several strengths, their geometric mean. */
  get alpha(): number {
    return this.state.params.alpha;
  }

  /** Every strength of the penalty. */
  get alphas(): Float64Array {
    return this.state.alphas?.slice() ?? Float64Array.of(this.alpha);
  }

  /** The alpha of each label of `penaltyGroups`. */
  get groupAlphas(): Record<string, number> {
    return listGroupAlphas(this.state, this.options.penaltyGroups);
  }

  /** The result and history of tuning, if any hyperparameter was tuned. */
  get tuning(): Tuning | undefined {
    return structuredClone(this.state.tuning);
  }

  override get hyperparameters(): Params {
    return { ...this.state.params };
  }

  /**
   * Computes the coefficients and the tuning criterion over a range of alphas, without changing
   * this model. Every other hyperparameter is fixed at its given or fitted value.
   */
  async path(X: MatrixInput, y: VectorInput, options?: PathOptions): Promise<RegularizationPath> {
    const fixedParams = this.isFitted ? this.hyperparameters : {};
    const model: PathModel<RegressionData> = {
      caller: `${this.type}.path`,
      settings: this.options,
      alpha: fixedParams.alpha,
      readTargets: (where, rowCount) => ({ y: toVector(where, y, rowCount) }),
      createSpec: (data, context) => this.createSpec(fixedParams, data, context),
    };
    return computePath(model, X, options);
  }

  override freezeHyperparameters(): this {
    return this.clone(toFixedOptions(this.state) as Partial<Options>);
  }

  protected override countSearches(): number {
    return Number(this.options.alpha === undefined);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { innerCv: !this.options.criterion && this.countSearches() > 0 };
  }

  /**
   * Creates the model's spec. With `fixedParams`, only alpha is tuned: the others take those values
   * or defaults.
   */
  protected abstract createSpec(
    fixedParams: Params | undefined,
    data: RegressionData,
    context: FitContext,
  ): ModelSpec | Promise<ModelSpec>;

  protected async train(data: RegressionData, context: FitContext): Promise<LinearState> {
    return trainLinear(
      data,
      await this.createSpec(undefined, data, context),
      this.options,
      context,
    );
  }
}
