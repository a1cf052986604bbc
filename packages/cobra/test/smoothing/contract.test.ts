import {
  CombinedClassifier,
  GradientCOBRA,
  KernelSmoother,
  MixCOBRARegressor,
  prefit,
} from "@tunekit/cobra";
import { KNeighborsClassifier, KNeighborsRegressor } from "@tunekit/learners";
import { blobs, estimatorChecks } from "@tunekit/model/testing";
import { describe, expect, it } from "vitest";

const machines = [new KNeighborsRegressor(), new KNeighborsRegressor({ nNeighbors: 2 })];
const classifiers = [new KNeighborsClassifier(), new KNeighborsClassifier({ nNeighbors: 9 })];

describe.each([
  ["GradientCOBRA", () => new GradientCOBRA({ machines: "precomputed" })],
  ["MixCOBRARegressor", () => new MixCOBRARegressor({ machines, cv: 3 })],
  ["KernelSmoother", () => new KernelSmoother({ kernel: "triweight", distance: "l1" })],
  ["CombinedClassifier", () => new CombinedClassifier({ machines: classifiers, cv: 3 })],
])("%s", (_, create) => {
  for (const { name, run } of estimatorChecks(create)) it(name, run);
});

it("under the hamming distance, CombinedClassifier measures its base learners' votes", async () => {
  const { X, y } = blobs({ rows: 90, columns: 2, classes: 3 });
  const fittedClassifiers = await Promise.all(
    classifiers.map((classifier) => classifier.clone().fit(X, y)),
  );
  const votes = X.map((row) => fittedClassifiers.map((classifier) => classifier.predict([row])[0]));
  const withMachines = await new CombinedClassifier({
    machines: fittedClassifiers.map(prefit),
    distance: "hamming",
    bandwidth: 3,
  }).fit(X, y);
  const precomputed = await new CombinedClassifier({ machines: "precomputed", bandwidth: 3 }).fit(
    votes,
    y,
  );
  const loaded = CombinedClassifier.fromJSON(JSON.stringify(withMachines));
  expect(loaded.predictProba(X)).toEqual(precomputed.predictProba(votes));
});

it("CombinedClassifier reports a Brier score, and its search as trials", async () => {
  const { X, y } = blobs({ rows: 90, columns: 2, classes: 3, separation: 1 });
  const model = await new CombinedClassifier({ machines: classifiers }).fit(X, y);
  const { validation, trials } = model.diagnostics;
  const { scan, history } = model.optimization;
  expect(validation).toMatchObject({ metric: "brier", loss: model.cvLoss });
  expect(trials.map(({ loss }) => loss)).toEqual([...scan, ...history].map(({ score }) => score));
});
