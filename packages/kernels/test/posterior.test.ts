import { Posterior } from "@tunekit/kernels/gaussian-process";
import { expect, it } from "vitest";

const PARAMS = {
  kernel: "matern",
  smoothness: 1,
  trendVariance: 0,
  groupVariance: 1,
  alpha: 0.01,
  lengthScale: Float64Array.of(0.5, 2, 1),
  warp: new Float64Array(2),
} as const;
const POINTS = [
  [0, 0],
  [1, 0.5],
  [0.3, 1],
].map((point) => Float64Array.from(point));
const QUERY = Float64Array.of(0.4, 0.6);

it("matches the closed form for one observation", () => {
  const posterior = new Posterior([POINTS[0]], Float64Array.of(3), PARAMS);
  const r = Math.sqrt(5) * Math.hypot(0.4 / 0.5, 0.6 / 2);
  const covariance = 1 + (1 + r + (r * r) / 3) * Math.exp(-r);
  const variance = (9 / 2.01) * (2 - covariance ** 2 / 2.01);
  expect(posterior.computeLowerBound(QUERY, 2)).toBeCloseTo(
    (3 * covariance) / 2.01 - 2 * Math.sqrt(variance),
    9,
  );
});

it("has the gradient of finite differences", () => {
  const posterior = new Posterior(POINTS, Float64Array.of(1, -2, 0.5), PARAMS);
  const gradient = new Float64Array(2);
  posterior.computeLowerBound(QUERY, 1.5, gradient);
  for (const c of [0, 1]) {
    const [above, below] = [1e-6, -1e-6].map((step) =>
      posterior.computeLowerBound(QUERY.with(c, QUERY[c] + step), 1.5),
    );
    expect(gradient[c]).toBeCloseTo((above - below) / 2e-6, 6);
  }
});

it("lowers the variance at a pending point, and keeps the mean", () => {
  const [before, after] = [[], [QUERY]].map(
    (pending) => new Posterior(POINTS, Float64Array.of(1, -2, 0.5), PARAMS, pending),
  );
  expect(after.computeLowerBound(QUERY, 0)).toBeCloseTo(before.computeLowerBound(QUERY, 0), 12);
  expect(after.computeLowerBound(QUERY, 1)).toBeGreaterThan(
    before.computeLowerBound(QUERY, 1) + 0.1,
  );
});
