import { LEARNERS } from "@tunekit/learners";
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
  PenalizedClassifier,
  PenalizedRegression,
  PoissonRegression,
  QuantileRegression,
  Ridge,
  SCADRegression,
  TweedieRegression,
} from "@tunekit/linear";
import { PipelineClassifier, PipelineRegressor } from "@tunekit/model";
import { ClusteredClassifier, ClusteredRegressor } from "../kfc/clustered.js";
import { OneVersusRestClassifier } from "../one-versus-rest/one-versus-rest.js";

/** The estimator classes that workers and `fromJSON` can construct without a `parts` option. */
export const MACHINE_CLASSES: readonly object[] = [
  ...LEARNERS,
  LinearRegression,
  Ridge,
  Lasso,
  ElasticNet,
  AdaptiveLasso,
  GroupLasso,
  PoissonRegression,
  TweedieRegression,
  HuberRegression,
  QuantileRegression,
  CoxRegression,
  MCPRegression,
  SCADRegression,
  LogisticRegression,
  PenalizedRegression,
  PenalizedClassifier,
  PipelineRegressor,
  PipelineClassifier,
  ClusteredRegressor,
  ClusteredClassifier,
  OneVersusRestClassifier,
];
