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
import { estimatorChecks } from "@tunekit/model/testing";
import { describe, it } from "vitest";

describe.each([
  ["LinearRegression", () => new LinearRegression()],
  ["Ridge", () => new Ridge()],
  ["Lasso", () => new Lasso()],
  ["Lasso, within one standard error", () => new Lasso({ select: "one_standard_error" })],
  ["ElasticNet", () => new ElasticNet()],
  ["AdaptiveLasso", () => new AdaptiveLasso()],
  ["GroupLasso", () => new GroupLasso({ groups: [[0]] })],
  ["LogisticRegression", () => new LogisticRegression()],
  ["LogisticRegression with L2", () => new LogisticRegression({ rho: 0 })],
  ["PenalizedRegression", () => new PenalizedRegression()],
  [
    "PenalizedRegression with two alphas",
    () => new PenalizedRegression({ penalty: "elastic_net" }),
  ],
  ["PenalizedClassifier", () => new PenalizedClassifier()],
])("%s", (_, createModel) => {
  for (const { name, run } of estimatorChecks(createModel)) it(name, run);
});

describe.each([
  ["PoissonRegression", () => new PoissonRegression(), "positive"],
  ["TweedieRegression", () => new TweedieRegression(), "positive"],
  ["TweedieRegression at power 2", () => new TweedieRegression({ power: 2 }), "positive"],
  ["HuberRegression", () => new HuberRegression(), "real"],
  ["QuantileRegression", () => new QuantileRegression(), "real"],
  ["CoxRegression", () => new CoxRegression(), "times"],
  ["MCPRegression", () => new MCPRegression(), "real"],
  ["SCADRegression", () => new SCADRegression(), "real"],
])("%s", (_, createModel, targets) => {
  for (const { name, run } of estimatorChecks(createModel, { targets })) it(name, run);
});
