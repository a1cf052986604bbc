import { load } from "@tunekit/auto";
import { load as loadPredictor } from "@tunekit/auto/predict";
import { KNeighborsClassifier, KNeighborsRegressor } from "@tunekit/learners";
import { Ridge } from "@tunekit/linear";
import { estimatorChecks, friedman1 } from "@tunekit/model/testing";
import { crossValidate, SearchCV } from "@tunekit/tuning";
import { describe, expect, it } from "vitest";

const { X, y } = friedman1({ rows: 80, columns: 5 });

describe.each([
  ["regressor", Ridge, { alpha: { type: "float", low: 0.01, high: 1, log: true } }],
  ["classifier", KNeighborsClassifier, { nNeighbors: { type: "int", low: 1, high: 9 } }],
] as const)("the contract of a search over a %s", (_, Class, searchSpace) => {
  const createModel = () => new SearchCV(new Class(), { searchSpace, maxEvaluations: 3, cv: 3 });
  for (const { name, run } of estimatorChecks(createModel, { parts: [Class] })) it(name, run);
});

it("selects what an exhaustive cross-validation selects, and predicts with it after loading", async () => {
  const searchSpace = { nNeighbors: { type: "int", low: 1, high: 8 } } as const;
  const search = await new SearchCV(new KNeighborsRegressor(), { searchSpace, cv: 4 }).fit(X, y);
  const losses = [];
  for (let nNeighbors = 1; nNeighbors <= 8; nNeighbors++) {
    losses.push(
      (await crossValidate(new KNeighborsRegressor({ nNeighbors }), X, y, { cv: 4 })).loss,
    );
  }
  expect(search.cvLoss).toBe(Math.min(...losses));
  expect(search.params).toEqual({ nNeighbors: losses.indexOf(search.cvLoss) + 1 });
  const expected = (await new KNeighborsRegressor(search.params).fit(X, y)).predict(X);
  for (const loadModel of [load, loadPredictor]) {
    expect(loadModel(JSON.stringify(search)).predict(X as never)).toEqual(expected);
  }
});

it("warns of invalid candidates, and names an option that the model lacks", async () => {
  const searchSpace = { alpha: { type: "categorical", choices: [-1, 1] } } as const;
  const search = await new SearchCV(new Ridge(), { searchSpace }).fit(X, y);
  expect(search.diagnostics.warnings).toEqual([
    expect.stringMatching(/1 of 2 trials failed.*alpha/),
  ]);
  const misspelled = new SearchCV(new Ridge(), { searchSpace: { alpah: searchSpace.alpha } });
  await expect(misspelled.fit(X, y)).rejects.toThrow(/alpah/);
});
