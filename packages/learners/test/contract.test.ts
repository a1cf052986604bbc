import {
  KNeighborsRegressor,
  LEARNERS,
  RandomForestClassifier,
  RandomForestRegressor,
} from "@tunekit/learners";
import { estimatorChecks } from "@tunekit/model/testing";
import { describe, it } from "vitest";

describe.each([
  ...LEARNERS.map((Learner) => [
    Learner.type,
    () => new Learner(Learner.type.includes("Boosting") ? { budget: 0.1 } : {}),
  ]),
  ["neighbours weighted by distance", () => new KNeighborsRegressor({ weights: "distance" })],
  ["a pruned forest", () => new RandomForestRegressor({ maxLeafNodes: 9, oobScore: true })],
  [
    "a forest by entropy",
    () => new RandomForestClassifier({ criterion: "entropy", minSamplesLeaf: 3, oobScore: true }),
  ],
])("%s", (_, create) => {
  for (const { name, run } of estimatorChecks(create)) it(name, run);
});
