import { computeErrorQuantiles, computeInterval } from "@tunekit/model";
import { expect, it } from "vitest";

const y = Float64Array.from({ length: 19 }, (_, i) => (i + 1) * (-1) ** i);

it("uses the error of rank ⌈(n + 1)·level⌉ among the rows that have a prediction", () => {
  const quantiles = computeErrorQuantiles(y, new Float64Array(19).fill(Number.NaN, 9));
  const { lower, upper } = computeInterval("test", Float64Array.of(5), quantiles, { level: 0.8 });
  expect([...lower, ...upper]).toEqual([-3, 13]);
});

it("divides errors by the row scales, and multiplies half-widths by them", () => {
  const scales = y.map((value) => Math.abs(value) / 2);
  const quantiles = computeErrorQuantiles(y, new Float64Array(19), { scales });
  const options = { level: 0.9, scales: Float64Array.of(1, 10) };
  expect([...computeInterval("test", new Float64Array(2), quantiles, options).upper]).toEqual([
    2, 20,
  ]);
});
