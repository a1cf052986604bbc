import { DenseMatrix, type Matrix, type MatrixInput } from "@tunekit/linalg";
import {
  type Capabilities,
  type ClassificationData,
  type ClassificationModule,
  type ColumnGroups,
  type Diagnostics,
  type EstimatorClass,
  encodeLabels,
  type FitContext,
  type Label,
  MAX_CLASSES,
  ModuleClassifier,
  type ProblemSize,
  type ScoreExplanation,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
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
import type { PenalizedSettings } from "./options.js";
import { computePath, type PathModel, type PathOptions, type RegularizationPath } from "./path.js";
import { trainLinear } from "./train-linear.js";
import type { ModelSpec } from "./trainer.js";

/** A classifier with linear scores and a penalty, whose strength is tuned unless it is given. */
export abstract class LinearClassifier<Options extends PenalizedSettings> extends ModuleClassifier<
  Options,
  LinearState
> {
  /** The penalty's strength, tuned or given. For several strengths, their geometric mean. */
  get alpha(): number {
    return this.state.params.alpha;
  }

  /** Every strength of the penalty. */
  get alphas(): Float64Array {
    return this.state.alphas?.slice() ?? Float64Array.of(this.alpha);
  }

  /**
   * One coefficient per column. With three or more classes, the classes' vectors are concatenated.
   */
  get coef(): Float64Array {
    return expandCoef(this.state, this.featureCount);
  }

  /** The first of `intercepts`, which for two classes is the only one. */
  get intercept(): number {
    return this.state.intercepts[0];
  }

  /** One intercept per score. */
  get intercepts(): Float64Array {
    return this.state.intercepts.slice();
  }

  /** The columns whose coefficient is not zero for some class. */
  get selected(): Int32Array {
    return findSelectedColumns(this.state, this.featureCount);
  }

  /** The status and duality gap of the fit on all rows. */
  get convergence(): Convergence {
    return { ...this.state.convergence };
  }

  /** The alpha of each label of `penaltyGroups`. */
  get groupAlphas(): Record<string, number> {
    return listGroupAlphas(this.state, this.options.penaltyGroups);
  }

  /** The result and history of tuning, if alpha was tuned. */
  get tuning(): Tuning | undefined {
    return structuredClone(this.state.tuning);
  }

  override get hyperparameters(): Params {
    return { ...this.state.params };
  }

  /**
   * Computes the coefficients and the tuning criterion over a range of alphas, without changing
   * this model.
   */
  async path(
    X: MatrixInput,
    y: ArrayLike<Label>,
    options?: PathOptions,
  ): Promise<RegularizationPath> {
    const model: PathModel<ClassificationData> = {
      caller: `${this.type}.path`,
      settings: this.options,
      alpha: this.isFitted ? this.alpha : undefined,
      readTargets: (where, rowCount) => {
        const { classes, codes } = encodeLabels(where, y, rowCount);
        rule.integer({ min: 2, max: MAX_CLASSES })(classes.length, `${where}'s number of classes`);
        return { y: codes, classes };
      },
      createSpec: ({ classes }) => this.createSpec(classes.length),
    };
    return computePath(model, X, options);
  }

  override freezeHyperparameters(): this {
    return this.clone(toFixedOptions(this.state) as Partial<Options>);
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    const module = (this.constructor as EstimatorClass).module as ClassificationModule<LinearState>;
    const query = { X: new DenseMatrix({ rows: 1, columns: 1 }) };
    const state = { ...this.state, coefIndices: new Int32Array() };
    return {
      ...explainLinearScores(this.type, this.state, X, groups),
      // A model without coefficients predicts the inverse link of its intercepts.
      inverseLink: (intercepts) => {
        const { values } = module.predict({ ...state, intercepts }, query, this.getContext());
        intercepts.set(values.subarray(-intercepts.length));
      },
    };
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateLinearCost(size, Number(this.options.alpha === undefined));
  }

  protected abstract createSpec(classCount: number): ModelSpec;

  protected train(data: ClassificationData, context: FitContext): Promise<LinearState> {
    return trainLinear(data, this.createSpec(data.classes.length), this.options, context);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { innerCv: !this.options.criterion && this.options.alpha === undefined };
  }

  /** The name of the cross-validated loss in `diagnostics`. */
  protected get metric(): string {
    return "log_loss";
  }

  protected override getDiagnostics(state: LinearState): Partial<Diagnostics> {
    return buildDiagnostics(state, this.options, this.metric);
  }
}
