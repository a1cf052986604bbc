import { type Matrix, type MatrixInput, Random } from "@tunekit/linalg";
import {
  type ClassificationData,
  type ColumnGroups,
  type FitContext,
  type Label,
  ModuleClassifier,
  ModuleRegressor,
  type PredictOptions,
  type ProblemSize,
  type RegressionData,
  type ScoreExplanation,
} from "@tunekit/model";
import { runAsync, type Steps } from "@tunekit/parallel";
import { type Data, getClassCount } from "../training/rows.js";
import { selectTrainingRows } from "../training/training-rows.js";
import { buildBinnedDataset } from "./binned-dataset.js";
import { CartLearner, estimateTreeCost } from "./cart-learner.js";
import { explainForest } from "./explain-trees.js";
import {
  decisionTreeClassifierModule,
  decisionTreeRegressorModule,
  type TreeState,
} from "./modules.js";
import {
  createImpurityRules,
  createTreeRules,
  type ImpurityOption,
  type TreeOptions,
} from "./options.js";
import { predictLeafLabels } from "./predict-trees.js";

function* fitTree(data: Data, options: TreeOptions): Steps<TreeState> {
  const { X, y, weights } = selectTrainingRows(data);
  const dataset = yield* buildBinnedDataset(X);
  const learner = new CartLearner({
    dataset,
    y,
    weights,
    classCount: getClassCount(data),
    options,
  });
  const tree = yield* learner.grow(weights, new Random(options.seed));
  learner.release();
  return { trees: [tree] };
}

/** A regression tree that splits by squared error. */
export class DecisionTreeRegressor extends ModuleRegressor<TreeOptions, TreeState> {
  static override readonly module = decisionTreeRegressorModule;

  constructor(options?: Partial<TreeOptions>) {
    super(options, createTreeRules("all"));
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    return explainForest(this, this.state.trees, X, groups.indices);
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateTreeCost(size, this.options);
  }

  protected train(data: RegressionData, { signal }: FitContext): Promise<TreeState> {
    return runAsync(fitTree(data, this.options), signal);
  }
}

type ClassifierOptions = TreeOptions & ImpurityOption;

/** A classification tree. Its probabilities are the weighted class frequencies in a leaf. */
export class DecisionTreeClassifier extends ModuleClassifier<ClassifierOptions, TreeState> {
  static override readonly module = decisionTreeClassifierModule;

  constructor(options?: Partial<ClassifierOptions>) {
    super(options, { ...createTreeRules("all"), ...createImpurityRules() });
  }

  override predict(X: MatrixInput, options?: PredictOptions): Label[] {
    const query = this.readQuery("predict", X, options);
    return predictLeafLabels(this.state.trees, query.X, this.classes);
  }

  override explainScores(X: Matrix, groups: ColumnGroups): ScoreExplanation {
    return explainForest(this, this.state.trees, X, groups.indices);
  }

  override estimateFitCost(size: ProblemSize): number {
    return estimateTreeCost(size, this.options);
  }

  protected train(data: ClassificationData, { signal }: FitContext): Promise<TreeState> {
    return runAsync(fitTree(data, this.options), signal);
  }
}
