import { Random, Workspace } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { smoothingModule } from "../src/generated/smoothing.js";

const GUARD = 7;

describe.each([1, 2, 3, 8, 21])("on %i values", (n) => {
  const random = new Random(n);
  const workspace = new Workspace();
  const simd = workspace.instantiate(smoothingModule);
  const values = Array.from({ length: 3 * n }, () => Math.floor(8 * random.uniform()) / 4);
  const x = workspace.allocateFloat64(values).address;
  const query = workspace.allocateFloat64([0.5, 1, -2]);
  const getSquaredDistance = (i) =>
    query.values.reduce((s, q, j) => s + (values[j * n + i] - q) ** 2, 0);
  const createPowerCase = (p) => [
    `power ${p}`,
    (out) => simd.raiseToPower(x, p, out, n),
    (v) => (v === 0 && p !== 0 ? 0 : v ** p),
  ];

  it.each([
    [
      "squaredDistances",
      (out) => simd.computeSquaredDistances(x, n, 3, query.address, out, n),
      (_, i) => getSquaredDistance(i),
    ],
    [
      "euclideanDistances",
      (out) => simd.computeEuclideanDistances(x, n, 3, query.address, out, n),
      (_, i) => Math.sqrt(getSquaredDistance(i)),
    ],
    ...[2, 3, 6].map((doubledPower) => [
      `sumPoweredDifferences ${doubledPower}`,
      (out) => simd.sumPoweredDifferences(x, n, 3, query.address, doubledPower, out, n),
      (_, i) =>
        query.values.reduce(
          (s, q, j) => s + Math.abs(values[j * n + i] - q) ** (doubledPower / 2),
          0,
        ),
    ]),
    [
      "computeAbsoluteDifferences",
      (out) => simd.computeAbsoluteDifferences(x, 1, out, n),
      (v) => Math.abs(v - 1),
    ],
    ["countUnequal", (out) => simd.countUnequal(x, 1, out, n), (v) => GUARD + Number(v !== 1)],
    ["atLeast", (out) => simd.clampBelow(x, 1, out, n), (v) => Math.max(v, 1)],
    ["markBelow", (out) => simd.markBelow(x, 1, out, n), (v) => Number(v < 1)],
    ["reciprocal", (out) => simd.reciprocal(x, 1, out, n), (v) => 1 / (v + 1)],
    ...[0, 0.01, 1.5, 2, 3, -0.5, 20].map(createPowerCase),
  ])("%s fills its output and nothing after it", (_, run, expected) => {
    const out = workspace.allocateFloat64(new Array(n + 2).fill(GUARD));
    run(out.address);
    for (let i = 0; i < n; i++) {
      const value = expected(values[i], i);
      expect(Math.abs(out.values[i] - value)).toBeLessThanOrEqual(1e-14 * value);
    }
    expect([...out.values.subarray(n)]).toEqual([GUARD, GUARD]);
  });

  it("findMinimum and sortPairs order values", () => {
    expect(simd.findMinimum(x, n)).toBe(Math.min(...values.slice(0, n)));
    const pairs = workspace.allocateFloat64(values);
    simd.sortPairs(pairs.address, pairs.getAddress(n), n);
    const sorted = (pick) => values.slice(0, n).map((v, i) => pick(v, values[n + i]));
    expect([...pairs.values]).toEqual([
      ...sorted(Math.min),
      ...sorted(Math.max),
      ...values.slice(2 * n),
    ]);
  });
});
