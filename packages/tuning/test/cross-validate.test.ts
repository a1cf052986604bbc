import { leaveOneOut, timeSeries } from "@tunekit/model";
import { crossValidate } from "@tunekit/tuning";
import { expect, it } from "vitest";

/** A model that predicts the mean of its training targets. */
function createMeanModel(mean = 0) {
  return {
    clone: () => createMeanModel(),
    fit: (_, y) => createMeanModel(y.reduce((a, b) => a + b) / y.length),
    predict: (X) => X.map(() => mean),
  };
}

/** A model that predicts the training frequencies of the classes "a" and "b". */
function createFrequencyModel(frequency = 0) {
  return {
    clone: () => createFrequencyModel(),
    fit: (_, y) => createFrequencyModel(y.filter((label) => label === "a").length / y.length),
    predict: () => [],
    predictProba: (X) => X.map(() => [frequency, 1 - frequency]),
  };
}

const X = [[0], [1], [2], [3]];
const y = [0, 3, 6, 15];

it("matches the closed form of a leave-one-out mean", async () => {
  const result = await crossValidate(createMeanModel(), X, y, { cv: leaveOneOut() });
  expect([...result.predictions]).toEqual([8, 7, 6, 3]);
  expect(result.foldLosses).toEqual([64, 16, 0, 144]);
  expect(result.loss).toBe(56);
});

it("keeps each group in one fold", async () => {
  const result = await crossValidate(createMeanModel(), X, y, { groups: ["p", "p", "p", "q"] });
  expect([...result.predictions]).toEqual([15, 15, 15, 3]);
});

it("weights each fold by the sample weights of its rows", async () => {
  const result = await crossValidate(createMeanModel(), X, [1, 2, 4, 8], {
    cv: [
      { train: [0], val: [1, 2] },
      { train: [0], val: [3] },
    ],
    loss: "mae",
    sampleWeight: [1, 3, 1, 1],
  });
  expect(result.foldLosses).toEqual([1.5, 7]);
  expect(result.loss).toBeCloseTo(13 / 5, 12);
});

it("returns predictions only for the rows that a fold validates", async () => {
  const result = await crossValidate(createMeanModel(), X, y, { cv: timeSeries({ k: 3 }) });
  expect([...result.rows]).toEqual([1, 2, 3]);
  expect([...result.predictions]).toEqual([0, 1.5, 3]);
});

it("scores a classifier by its log loss", async () => {
  const labels = [..."aaaabb"];
  const rows = labels.map((_, i) => [i]);
  const result = await crossValidate(createFrequencyModel(), rows, labels, { cv: leaveOneOut() });
  expect(result.loss).toBeCloseTo(-(4 * Math.log(3 / 5) + 2 * Math.log(1 / 5)) / 6, 12);
  expect(result.predictions).toEqual([..."aaaaaa"]);
  expect(result.probabilities[5][0]).toBe(4 / 5);
});

it("rejects an invalid model, target or option by name", async () => {
  await expect(crossValidate({}, X, y)).rejects.toThrow(/model must be.*clone/);
  await expect(crossValidate(createMeanModel(), X, [1])).rejects.toThrow(/crossValidate: y/);
  await expect(crossValidate(createMeanModel(), X, y, { folds: 2 })).rejects.toThrow(/folds/);
});
