import { CombinedClassifier, GradientCOBRA, MixCOBRARegressor } from "@tunekit/cobra";
import { HeldOut, KernelAverage } from "@tunekit/kernels";
import { moments } from "@tunekit/linalg";
import { kFold, rmse } from "@tunekit/model";
import { runSync } from "@tunekit/parallel";
import { describe, expect, it } from "vitest";
import { simulatePredictions } from "./helpers.js";

const computeMaxDifference = (a, b) => Math.max(...a.map((value, i) => Math.abs(value - b[i])));
const raw = { machines: "precomputed", scale: false };
const heldOutData = simulatePredictions(1000, 1);

it.each([GradientCOBRA, MixCOBRARegressor])(
  "$type searches an objective within 0.2% of the exact one",
  async (Model) => {
    const { X, P, y } = simulatePredictions(800);
    const model = await new Model({ machines: "precomputed" }).fit(P, y, { inputs: X });
    const { value } = await model.objective();
    for (const factor of [0.3, 1, 3]) {
      const params = model.optimization.params.map((value) => value * factor);
      const error = Math.abs(value(params) / (await model.crossValidationError(params)) - 1);
      expect(error).toBeGreaterThan(0);
      expect(error).toBeLessThan(2e-3);
    }
  },
);

describe("above 5,000 rows", () => {
  const { P, y } = simulatePredictions(8000);

  it("predictions are within 0.1% of y's standard deviation, and as good as with exact tuning", async () => {
    const model = await new GradientCOBRA(raw).fit(P, y, { threads: 1 });
    const predictExact = (h) =>
      new KernelAverage({ points: P, targets: y, params: [h] }).at(heldOutData.P).values;
    const predicted = model.predict(heldOutData.P);
    const difference = computeMaxDifference(predicted, predictExact(model.bandwidth));
    expect(difference).toBeGreaterThan(0);
    expect(difference).toBeLessThan(1e-3 * moments(Float64Array.from(y)).deviation);

    // The vertex of a parabola through three exact losses over every row.
    const folds = kFold({ k: 5 }).split(y.length);
    const heldOut = new HeldOut({ points: P, targets: y, folds });
    const actual = folds.flatMap(({ val }) => Array.from(val, (row) => y[row]));
    const losses = [];
    for (const step of [-0.3, 0, 0.3]) {
      const { values } = await heldOut.average([model.bandwidth * Math.exp(step)], { threads: 1 });
      losses.push(rmse(actual, values));
    }
    const shift = (0.15 * (losses[0] - losses[2])) / (losses[0] - 2 * losses[1] + losses[2]);
    expect(Math.abs(shift)).toBeLessThan(0.3);
    const best = rmse(heldOutData.y, predictExact(model.bandwidth * Math.exp(shift)));
    expect(rmse(heldOutData.y, predicted)).toBeLessThan(1.005 * best);
  });

  it("a heavy tail leaves the sampled bandwidth within 3% of the exact one", async () => {
    const points = P.map((row) => row.map((value) => Math.exp(value / 4)));
    const targets = y.map((value) => Math.exp(value / 3));
    const cv = kFold({ k: 5 }).split(y.length);
    const summary = await new HeldOut({ points, targets, folds: cv }).summarize({ threads: 1 });
    const actual = cv.flatMap(({ val }) => Array.from(val, (row) => targets[row]));
    const loss = (h) => rmse(actual, runSync(summary.average([h])).values);
    for (const seed of [0, 1]) {
      const model = await new GradientCOBRA({ ...raw, cv, seed }).fit(points, targets);
      const [widerLoss, tunedLoss, narrowerLoss] = [0.94, 1, 1.06].map((step) =>
        loss(step * model.bandwidth),
      );
      expect(tunedLoss).toBeLessThan(Math.min(widerLoss, narrowerLoss));
    }
  });

  it("probabilities are within 0.0001", async () => {
    const [points, labels] = [P.slice(0, 5100), y.slice(0, 5100).map((value) => value > 14)];
    const cv = [{ train: [0, 1, 2], val: [...labels.keys()].slice(3) }];
    const model = await new CombinedClassifier({ ...raw, bandwidth: 2, cv }).fit(points, labels);
    const exact = new KernelAverage({ points, targets: labels.map(Number), params: [2] }).at(
      heldOutData.P,
    );
    expect(
      computeMaxDifference(model.probabilities(heldOutData.P).getColumn(1), exact.values),
    ).toBeLessThan(1e-4);
  });

  it("an abort stops the fit in mid-pass", async () => {
    const controller = new AbortController();
    const progressEvents = [];
    const onProgress = (progress) => {
      progressEvents.push(progress);
      controller.abort("enough");
    };
    const pendingFit = new GradientCOBRA(raw).fit(P, y, {
      signal: controller.signal,
      onProgress,
      threads: 2,
    });
    await expect(pendingFit).rejects.toBe("enough");
    expect(progressEvents.at(-1).step).toBeLessThan(progressEvents.at(-1).total);
  });
});
