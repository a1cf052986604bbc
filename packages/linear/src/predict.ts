import type { PredictionModule } from "@tunekit/model";
import { createCoxModule } from "./cox-module.js";
import {
  createLogLinkModule,
  createPenalizedClassifierModule,
  createPenalizedRegressionModule,
  createRegressionModule,
  logisticRegressionModule,
} from "./modules.js";

/** The prediction module of every model in this package. */
export const LINEAR_MODULES: PredictionModule[] = [
  ...["LinearRegression", "Ridge", "Lasso", "ElasticNet", "AdaptiveLasso", "GroupLasso"].map(
    (type) => createRegressionModule(type),
  ),
  ...["HuberRegression", "QuantileRegression", "MCPRegression", "SCADRegression"].map((type) =>
    createRegressionModule(type),
  ),
  ...["PoissonRegression", "TweedieRegression"].map(createLogLinkModule),
  createCoxModule(),
  logisticRegressionModule,
  createPenalizedRegressionModule(),
  createPenalizedClassifierModule(),
];
