import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import {
  type Capabilities,
  type ClassificationData,
  type ColumnGroups,
  type FitContext,
  ModuleClassifier,
  ModuleRegressor,
  type Probabilities,
  type ProblemSize,
  type RegressionData,
  type ScoreExplanation,
} from "@tunekit/model";
import { explainForest } from "../trees/explain-trees.js";
import { createImpurityRules, type ImpurityOption } from "../trees/options.js";
import {
  checkForestOptions,
  createForestRules,
  estimateForestCost,
  type ForestOptions,
  fitForest,
} from "./fit-forest.js";
import {
  type ForestState,
  randomForestClassifierModule,
  randomForestRegressorModule,
} from "./modules.js";

/** The mean of regression trees, each grown on a bootstrap sample (Breiman, 2001). */
export class RandomForestRegressor extends ModuleRegressor<ForestOptions, ForestState> {
  static override readonly module = randomForestRegressorModule;

  constructor(options?: Partial<ForestOptions>) {
    super(options, createForestRules("all"));
    checkForestOptions(this.type, this.options);
  }

  /** With `oobScore`, each training row's out-of-bag prediction. Groups are sampled as units. */
  get heldOut(): Float64Array | undefined {
    return this.state.outOfBag?.predictions.values.slice();
  }

  /** With `oobScore`, the R² of `heldOut`. */
  get oobScore(): number | undefined {
    return this.state.outOfBag?.score;
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    return explainForest(this, this.state.trees, X, groups.indices);
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateForestCost(size, this.options);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { outOfFold: this.options.oobScore };
  }

  protected train(data: RegressionData, context: FitContext): Promise<ForestState> {
    return fitForest(data, this.options, context);
  }
}

type ClassifierOptions = ForestOptions & ImpurityOption;

/** The mean probabilities of classification trees, each grown on a bootstrap sample. */
export class RandomForestClassifier extends ModuleClassifier<ClassifierOptions, ForestState> {
  static override readonly module = randomForestClassifierModule;

  constructor(options?: Partial<ClassifierOptions>) {
    super(options, { ...createForestRules("sqrt"), ...createImpurityRules() });
    checkForestOptions(this.type, this.options);
  }

  /** With `oobScore`, each training row's out-of-bag probabilities. Groups are sampled as units. */
  get heldOut(): Probabilities | undefined {
    const kept = this.state.outOfBag?.predictions;
    if (!kept) return undefined;
    return new DenseMatrix({ rows: kept.rows, columns: kept.columns, values: kept.values.slice() });
  }

  /** With `oobScore`, the accuracy of `heldOut`. */
  get oobScore(): number | undefined {
    return this.state.outOfBag?.score;
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    return explainForest(this, this.state.trees, X, groups.indices);
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateForestCost(size, this.options);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    return { outOfFold: this.options.oobScore };
  }

  protected train(data: ClassificationData, context: FitContext): Promise<ForestState> {
    return fitForest(data, this.options, context);
  }
}
