import {
  computeColumnMoments,
  moments,
  norm,
  normalizeWeights,
  Random,
  SparseMatrix,
} from "@tunekit/linalg";
import { describe, expect, it } from "vitest";

describe("moments", () => {
  it.each([1e-200, 1, 1e200])("are accurate at the scale %d", (scale) => {
    const { mean, deviation } = moments(Float64Array.of(1, 2, 3, 4).map((x) => x * scale));
    expect(mean / scale).toBeCloseTo(2.5, 14);
    expect(deviation / scale).toBeCloseTo(Math.sqrt(1.25), 14);
  });

  it("preserve a small variance around a large mean", () => {
    expect(moments(Float64Array.of(1e15, 1e15 + 2))).toEqual({ mean: 1e15 + 1, deviation: 1 });
  });

  it("are exact for a constant, whatever the values of zero-weight rows", () => {
    const values = Float64Array.of(1e300, 0.1, 0.1, 0.1);
    expect(moments(values, Float64Array.of(0, 1, 2, 3))).toEqual({ mean: 0.1, deviation: 0 });
    expect(
      moments(Float64Array.of(0, 1e-100, 3e-100, 1e300), Float64Array.of(0, 1, 1, 0)).deviation /
        1e-100,
    ).toBeCloseTo(1, 12);
  });

  it("treat weights as repetitions, and include implicit zeros", () => {
    const expected = moments(Float64Array.of(5, 5, 2, 0, 0, 0));
    const X = SparseMatrix.fromRows([[5], [2], [0]]);
    const { means, deviations } = computeColumnMoments(X, Float64Array.of(2, 1, 3));
    const [mean, deviation] = [means[0], deviations[0]];
    expect(mean).toBeCloseTo(expected.mean, 14);
    expect(deviation).toBeCloseTo(expected.deviation, 14);
  });
});

describe("Random", () => {
  it("repeats for one seed, and differs from the first draw for adjacent seeds", () => {
    const drawFirst = (seed) => new Random(seed).uniform();
    expect(drawFirst(5)).toBe(drawFirst(5));
    const { deviation } = moments(Float64Array.from({ length: 200 }, (_, seed) => drawFirst(seed)));
    expect(deviation).toBeCloseTo(Math.sqrt(1 / 12), 1);
  });

  it("draws standard normals", () => {
    const random = new Random(1);
    const { mean, deviation } = moments(
      Float64Array.from({ length: 20_000 }, () => random.normal()),
    );
    expect(mean).toBeCloseTo(0, 1);
    expect(deviation).toBeCloseTo(1, 1);
  });

  it("gives every permutation about equally often", () => {
    const random = new Random(2);
    const counts = new Map();
    for (let trial = 0; trial < 6000; trial++) {
      const key = random.sample(3).join("");
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect([...counts.values()].map((count) => Math.abs(count - 1000) < 100)).toEqual(
      Array(6).fill(true),
    );
  });
});

it.each([1, 1e-200, 1e200])("computes norms and normalized weights at the scale %d", (scale) => {
  const values = Float64Array.of(7, 3, -4, 12).map((value) => value * scale);
  expect(norm(values, 1) / scale).toBeCloseTo(13, 12);
  expect(norm(values, 2, 3)).toBe(4 * scale);
  expect(norm(values, 2, 2)).toBe(0);
  expect([...normalizeWeights(2, Float64Array.of(scale, 3 * scale))]).toEqual(
    [0.25, 0.75].map((weight) => expect.closeTo(weight, 12)),
  );
});
