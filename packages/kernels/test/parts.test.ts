import {
  agreement,
  cobra,
  createDistanceRule,
  createKernelRule,
  euclidean,
  exponential,
  linearAdapter,
  minkowski,
  naive,
  pairwiseDistances,
  rbf,
  weightedMean,
} from "@tunekit/kernels";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./fixtures/components.json";
import { computeMaxError, createAgreement, createMinkowski, createSample } from "./oracle.js";

describe.each(reference.kernels)("the kernel $name $params", (entry) => {
  const kernel = createKernelRule()({ name: entry.name, options: entry.params }, "kernel");

  it("has the reference's values and gradient flag", () => {
    // The reference's naive kernel grows with distance, which it marks as a fault.
    const expected =
      entry.name === "naive" ? reference.kernelInputs.map((u) => Number(u < 1)) : entry.values;
    const inputs = reference.kernelInputs;
    expect(computeMaxError(inputs.map(kernel.weight), expected)).toBeLessThan(1e-12);
    expect(computeMaxError(inputs.map(kernel.logWeight).map(Math.exp), expected)).toBeLessThan(
      1e-12,
    );
    expect(kernel.requiresGrad).toBe(entry.requiresGrad);
  });

  if (!entry.requiresGrad) return;
  it("has the derivative of finite differences", () => {
    for (const u of [0.05, 0.7, 3]) {
      const difference = (kernel.weight(u + 1e-6) - kernel.weight(u - 1e-6)) / 2e-6;
      expect(kernel.derivative(u)).toBeCloseTo(difference, 8);
    }
  });
});

it.each(reference.distances)("the distance $name $params has the reference's values", (entry) => {
  const { a, b } = reference.distanceInputs;
  const distance = createDistanceRule()({ name: entry.name, options: entry.params }, "distance");
  const expected = entry.values.flat();
  expect(computeMaxError(pairwiseDistances(a, b, distance).toRows().flat(), expected)).toBeLessThan(
    1e-12,
  );
  const pairByPair = a.flatMap((p) => b.map((q) => distance.between(p, q)));
  expect(computeMaxError(pairByPair, expected)).toBeLessThan(1e-12);
});

it("distances agree with their formulas at any size", async () => {
  const sizes = [fc.integer({ min: 1, max: 600 }), fc.integer({ min: 1, max: 7 })];
  const property = fc.property(
    ...sizes,
    fc.constantFrom(0.5, 1, 1.7, 2, 2.5, 12),
    (rows, columns, p) => {
      const { points } = createSample(rows, columns, rows);
      const count = 1 + (rows % columns);
      for (const [distance, formula] of [
        [minkowski({ p }), createMinkowski(p)],
        [agreement({ share: count / columns }), createAgreement(count)],
        [{ between: createMinkowski(p) }, createMinkowski(p)],
      ]) {
        const expected = points.map((point) => formula(points[0], point));
        expect(
          computeMaxError(pairwiseDistances([points[0]], points, distance).values, expected),
        ).toBeLessThan(1e-12);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

it("a high Minkowski power neither overflows nor underflows", () => {
  for (const [p, size] of [
    [100, 1e-100],
    [100, 1e100],
    [4, 1e-100],
    [4, 1e100],
  ]) {
    expect(minkowski({ p }).between([0, 0], [size, size]) / size).toBeCloseTo(2 ** (1 / p), 12);
  }
});

it.each([0.1, 0.6, 1.7, 3, 7.9])(
  "the Minkowski power %d holds over many points of any size",
  (p) => {
    const { points } = createSample(41, 3, 7);
    const expected = points.map((point) => createMinkowski(p)(points[0], point));
    for (const size of [1e-140, 1e-9, 1, 1e12, 1e140]) {
      const scaled = points.map((point) => point.map((value) => value * size));
      const { values } = pairwiseDistances([scaled[0]], scaled, minkowski({ p }));
      expect(values[0]).toBe(0);
      for (let i = 1; i < values.length; i++)
        expect(values[i] / size / expected[i]).toBeCloseTo(1, 12);
    }
  },
);

it("aliases name the same parts", () => {
  expect(["l1", "l2", "lp"].map((name) => createDistanceRule()(name, "").name)).toEqual([
    "manhattan",
    "euclidean",
    "minkowski",
  ]);
  expect(createKernelRule()("gaussian", "").name).toBe("rbf");
});

it("the built-in adapter and aggregator can be called, so that users can wrap them", () => {
  expect(linearAdapter().combine(Float64Array.of(2, 3), Float64Array.of(10, 1))).toBe(23);
  expect(weightedMean().aggregate(Float64Array.of(1, 3), Float64Array.of(0, 8))).toBe(6);
});

it.each([
  [() => createKernelRule()("rfb", "kernel"), /unknown kernel "rfb".*reverse_cosh/],
  [() => rbf({ gamma: 1 }), /unknown option "gamma"/],
  [() => exponential({ exponent: 0 }), /exponent must be .* above 0/],
  [() => cobra({ threshold: -1 }), /threshold/],
  [() => naive(3), /options must be an object/],
  [() => minkowski({ p: 0 }), /p must be/],
  [() => agreement({ share: 1.5 }), /share/],
  [() => euclidean().between([1, 2], [1]), /b has 1 values; expected 2/],
  [() => pairwiseDistances([[1]], [[1, 2]]), /A has 1 columns, but B has 2/],
  [() => pairwiseDistances([[1]], [[2]], { between: () => -1 }), /Your distance gave -1/],
])("rejects invalid input: %#", (action, message) => {
  expect(action).toThrow(message);
});
