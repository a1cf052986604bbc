import {
  CombinedClassifier,
  GradientCOBRA,
  KernelSmoother,
  KFCClassifier,
  KFCRegressor,
  MixCOBRARegressor,
  StackedCOBRA,
  SuperLearnerClassifier,
  SuperLearnerRegressor,
} from "@tunekit/cobra";
import type { Encoding } from "@tunekit/data";
import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GradientBoostingClassifier,
  GradientBoostingRegressor,
  KernelRidge,
  KNeighborsClassifier,
  KNeighborsRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
  SVC,
  SVR,
} from "@tunekit/learners";
import {
  AdaptiveLasso,
  CoxRegression,
  ElasticNet,
  GroupLasso,
  HuberRegression,
  Lasso,
  LinearRegression,
  LogisticRegression,
  MCPRegression,
  PoissonRegression,
  QuantileRegression,
  Ridge,
  SCADRegression,
  TweedieRegression,
} from "@tunekit/linear";
import { type EstimatorClass, FeatureMatrix, groupEncodedColumns } from "@tunekit/model";

/** A model's class for each task that it serves. */
interface RegistryEntry {
  summary: string;
  regression?: EstimatorClass<unknown>;
  classification?: EstimatorClass<unknown>;
  /** Remains fast and accurate with thousands of features. */
  supportsWideTables?: boolean;
  /** Suits only some targets or purposes, so that `compare` runs it only by name. */
  isSpecialized?: boolean;
  /** Declares the capability of that name, which decides how the target is read. */
  predictsRisk?: boolean;
  /** Default options that depend on the table's encoding. */
  createOptions?(encoding: Encoding): Record<string, unknown>;
  /** Whether the model equals another registered model on this table, so that `compare` omits it. */
  isRedundant?(encoding: Encoding): boolean;
}

/** The indices of each table column's coefficients in a linear model, which depend on no row. */
function listLinearGroups({ features, featureGroups, isIndexed }: Encoding): number[][] {
  if (isIndexed) return featureGroups;
  return groupEncodedColumns(
    new FeatureMatrix({ rows: 1, features }).fitEncoder().encoder,
    features,
  );
}

/** Every model by name, in approximately ascending order of fit time. */
export const MODELS = {
  "linear-regression": { summary: "Least squares", regression: LinearRegression },
  ridge: {
    summary: "Least squares with a tuned L2 penalty",
    regression: Ridge,
    supportsWideTables: true,
  },
  lasso: {
    summary: "A tuned L1 penalty, which selects features",
    regression: Lasso,
    supportsWideTables: true,
  },
  "elastic-net": {
    summary: "A tuned mix of L1 and L2 penalties",
    regression: ElasticNet,
    supportsWideTables: true,
  },
  "adaptive-lasso": {
    summary: "A Lasso reweighted by a first one: fewer features",
    regression: AdaptiveLasso,
    supportsWideTables: true,
  },
  "group-lasso": {
    summary: "Keeps or drops all of a column's categories together",
    regression: GroupLasso,
    createOptions: (encoding) => ({ groups: listLinearGroups(encoding) }),
    // If every group is one feature, the group Lasso is the Lasso.
    isRedundant: (encoding) => listLinearGroups(encoding).every((group) => group.length === 1),
  },
  "mcp-regression": {
    summary: "Selects features without shrinking the large coefficients",
    regression: MCPRegression,
    isSpecialized: true,
  },
  "scad-regression": {
    summary: "Like MCP, with the SCAD penalty",
    regression: SCADRegression,
    isSpecialized: true,
  },
  "poisson-regression": {
    summary: "Counts or rates, with a log link",
    regression: PoissonRegression,
    isSpecialized: true,
  },
  "tweedie-regression": {
    summary: "Amounts with exact zeros; Gamma at power=2",
    regression: TweedieRegression,
    isSpecialized: true,
  },
  "huber-regression": {
    summary: "Linear, and robust to outliers in the target",
    regression: HuberRegression,
    isSpecialized: true,
  },
  "quantile-regression": {
    summary: "A quantile of the target, such as tau=0.9",
    regression: QuantileRegression,
    isSpecialized: true,
  },
  "cox-regression": {
    summary: "Risk scores from times to an event, with censored rows",
    regression: CoxRegression,
    predictsRisk: true,
    supportsWideTables: true,
  },
  "logistic-regression": {
    summary: "Linear class scores with a tuned penalty",
    classification: LogisticRegression,
    supportsWideTables: true,
  },
  "k-neighbors": {
    summary: "The nearest training rows",
    regression: KNeighborsRegressor,
    classification: KNeighborsClassifier,
  },
  "decision-tree": {
    summary: "One tree",
    regression: DecisionTreeRegressor,
    classification: DecisionTreeClassifier,
    supportsWideTables: true,
  },
  "random-forest": {
    summary: "Averaged trees on bootstrap samples",
    regression: RandomForestRegressor,
    classification: RandomForestClassifier,
    supportsWideTables: true,
  },
  "gradient-boosting": {
    summary: "Boosted trees on binned features",
    regression: GradientBoostingRegressor,
    classification: GradientBoostingClassifier,
    supportsWideTables: true,
  },
  svr: { summary: "Support vector regression", regression: SVR, supportsWideTables: true },
  svc: { summary: "Support vector classification", classification: SVC, supportsWideTables: true },
  "kernel-ridge": { summary: "Kernel ridge with tuned length scales", regression: KernelRidge },
  "kernel-smoother": {
    summary: "A kernel-weighted average with a tuned bandwidth",
    regression: KernelSmoother,
  },
  kfc: {
    summary: "Local models on clusters under four divergences, combined",
    regression: KFCRegressor,
    classification: KFCClassifier,
  },
  "gradient-cobra": {
    summary: "Averages the rows on which several models agree",
    regression: GradientCOBRA,
  },
  "mix-cobra": {
    summary: "GradientCOBRA that also weighs the distance between inputs",
    regression: MixCOBRARegressor,
  },
  "combined-classifier": {
    summary: "A vote of the rows on which several models agree",
    classification: CombinedClassifier,
  },
  "super-learner": {
    summary: "The best weighted mix of several models",
    regression: SuperLearnerRegressor,
    classification: SuperLearnerClassifier,
  },
  "stacked-cobra": {
    summary: "A stack of several models, with its residuals smoothed",
    regression: StackedCOBRA,
  },
} satisfies Record<string, RegistryEntry>;

/** {@link MODELS}, for names that are known only at run time. */
export const MODEL_REGISTRY: Record<string, RegistryEntry> = MODELS;

/** Other names of models, in lower case and without separators. */
export const ALIASES = {
  logistic: "logistic-regression",
  knn: "k-neighbors",
  kneighbours: "k-neighbors",
} as const;
