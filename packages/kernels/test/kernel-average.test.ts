import {
  cauchy,
  createDistanceRule,
  createKernelRule,
  exponential,
  KernelAverage,
  kdOrder,
  reverseCosh,
} from "@tunekit/kernels";
import { DenseMatrix } from "@tunekit/linalg";
import { describe, expect, it } from "vitest";
import { computeAverage, computeMaxError, createMinkowski, createSample } from "./oracle.js";

const SMOOTH = [
  "rbf",
  exponential({ exponent: 2 }),
  exponential({ exponent: 0.7 }),
  "reverse_cosh",
  reverseCosh({ exponent: 0.3 }),
  cauchy(),
];
const COMPACT = ["epanechnikov", "biweight", "triweight", "triangular", "naive", "cobra"];
const KERNELS = [...SMOOTH, ...COMPACT].map((kernel) => createKernelRule()(kernel, "kernel"));
const computeEuclidean = createMinkowski(2);

describe("over several tiles of weighted points", () => {
  const data = createSample(1301);
  const { points, targets, weights } = data;
  const queries = points.slice(0, 5).map((row) => row.map((x) => x + 0.01));

  it.each(KERNELS)("$name $options gives Σwy / Σw, as does a custom copy of it", (kernel) => {
    const expected = queries.map((query) =>
      computeAverage(
        points,
        targets,
        (p, i) => weights[i] * kernel.weight(1.5 * computeEuclidean(p, query)),
      ),
    );
    for (const part of [kernel, { ...kernel }, { weight: kernel.weight }]) {
      const { values } = new KernelAverage({ ...data, kernel: part, params: [1.5] }).at(queries);
      expect(computeMaxError(values, expected)).toBeLessThan(1e-12);
    }
  });

  it("a custom adapter combines the distances of two blocks", () => {
    const adapter = { parameters: ["h"], combine: ([a, b], [h]) => h * Math.max(a, b) };
    const combineDistances = (p, q) =>
      Math.max(Math.abs(p[0] - q[0]), computeEuclidean(p.slice(1), q.slice(1)));
    const expected = queries.map((query) =>
      computeAverage(
        points,
        targets,
        (p, i) => weights[i] * Math.exp(-2 * combineDistances(p, query)),
      ),
    );
    const { values } = new KernelAverage({ ...data, blocks: [1, 2], adapter, params: [2] }).at(
      queries,
    );
    expect(computeMaxError(values, expected)).toBeLessThan(1e-12);
  });

  it("a custom aggregator sees every weight and target", () => {
    const aggregator = { aggregate: (w, y) => y[w.indexOf(Math.max(...w))] };
    const model = new KernelAverage({ points, targets, aggregator, params: [1] });
    expect([...model.at([points[3], points[1300]]).values]).toEqual([targets[3], targets[1300]]);
  });

  it("averages each column of a matrix of targets", () => {
    const both = DenseMatrix.fromColumns([targets, weights]);
    const computeValues = (y) => [
      ...new KernelAverage({ points, targets: y, params: [2] }).at(queries).values,
    ];
    expect(computeValues(both)).toEqual([...computeValues(targets), ...computeValues(weights)]);
  });
});

describe("far from every point", () => {
  const line = { points: [[1], [2], [3]], targets: [10, 20, 30], params: [1] };
  const far = [[1e3], [1e9], [1e20], [1e300]];

  it.each([
    ["rbf", 25.7521],
    ["reverse_cosh", 25.7521],
    [exponential({ exponent: 2 }), 30],
  ])("a smooth kernel keeps its limit: %#", (kernel, limit) => {
    const { values, empty } = new KernelAverage({ ...line, kernel }).at(far);
    for (const value of values) expect(value).toBeCloseTo(limit, 4);
    expect(empty).not.toContain(1);
  });

  it("a custom kernel does too, given its logarithm", () => {
    const kernel = { weight: (u) => Math.exp(-u), logWeight: (u) => -u };
    expect(new KernelAverage({ ...line, kernel }).at(far).values[3]).toBeCloseTo(25.7521, 4);
  });

  it.each(COMPACT)("%s gives the weighted mean, and marks the query as empty", (kernel) => {
    const model = new KernelAverage({ ...line, weights: [2, 1, 1], kernel });
    const { values, empty } = model.at([[1000], [2]]);
    expect([...values]).toEqual([17.5, 20]);
    expect([...empty]).toEqual([1, 0]);
  });
});

it.each([0, 1e-9])(
  "logWeightSums is the log of the weighted kernel sum, at tolerance %d",
  (tolerance) => {
    const options = {
      points: [[0], [2]],
      targets: [1, 5],
      weights: [3, 7],
      params: [1],
      tolerance,
    };
    const { logWeightSums } = new KernelAverage(options).at([[0.5], [1002]]);
    expect(logWeightSums[0]).toBeCloseTo(Math.log(3 * Math.exp(-0.5) + 7 * Math.exp(-1.5)), 10);
    expect(logWeightSums[1]).toBeCloseTo(Math.log(3 * Math.exp(-2) + 7) - 1000, 10);
    const compact = new KernelAverage({ ...options, kernel: "naive" });
    expect(compact.at([[9]]).logWeightSums[0]).toBe(-Infinity);
  },
);

describe("with a tolerance", () => {
  const data = createSample(6000);
  const queries = [...createSample(60, 3, 1).points, [40, -40, 0], [1e30, 0, 0]];
  const computePruningError = (options, tolerance) => {
    const computeValues = (more) =>
      new KernelAverage({ ...data, ...options, ...more }).at(queries).values;
    const exact = computeValues({});
    return Math.max(...computeValues({ tolerance }).map((value, i) => Math.abs(value - exact[i])));
  };

  it.each(KERNELS)("$name $options stays within it", (kernel) => {
    for (const h of [0.5, 8, 300])
      expect(computePruningError({ kernel, params: [h] }, 1e-3)).toBeLessThan(1e-3);
  });

  it.each(["manhattan", "minkowski", "cosine", "hamming", "agreement"])(
    "%s stays within it",
    (name) => {
      const distance = createDistanceRule()(name, "distance");
      expect(computePruningError({ distance, params: [8] }, 1e-3)).toBeLessThan(1e-3);
      expect(computePruningError({ distance, blocks: [1, 2], params: [2, 9] }, 1e-3)).toBeLessThan(
        1e-3,
      );
    },
  );

  it.each([0, 1e-3])("of %d, a query's average does not depend on the others", (tolerance) => {
    const smoother = new KernelAverage({ ...data, params: [8], tolerance });
    const alone = queries.map((query) => smoother.at([query]).values[0]);
    expect([...smoother.at(queries).values]).toEqual(alone);
  });

  it("far points are pruned, unless a target is large enough to exceed it", () => {
    expect(computePruningError({ params: [8] }, 1e-3)).toBeGreaterThan(1e-9);
    expect(
      computePruningError({ params: [8], targets: data.targets.with(7, 1e9) }, 1e-3),
    ).toBeLessThan(1e-3);
  });
});

it("kdOrder puts neighbors in the same run, and handles ties", () => {
  const values = Array.from({ length: 64 }, (_, i) => (i * 27) % 64);
  const order = kdOrder(
    values.map((value) => [0, value]),
    8,
  );
  expect(Array.from(order, (row) => values[row] >> 3)).toEqual(values.map((_, i) => i >> 3));
  expect(
    new Set(
      kdOrder(
        values.map(() => [1]),
        5,
      ),
    ).size,
  ).toBe(64);
});

it.each([
  [{ params: [-1] }, /params\[0\] must be .* at least 0/],
  [{ params: [1, 2] }, /params has 2 values; expected 1/],
  [{ targets: [1] }, /targets has 1 values; expected 2/],
  [{ weights: [1, 0] }, /weights\[1\] is 0/],
  [{ blocks: [1, 1] }, /blocks must be .* add up to 1/],
  [{ points: [[1], [Number.NaN]] }, /points at row 1, column 0/],
  [
    {
      points: [
        [1, 1],
        [2, 2],
      ],
    },
    /queries has 1 columns, but points has 2/,
  ],
  [{ kernel: { name: "mine", weight: () => Number.NaN } }, /The kernel "mine" gave NaN/],
  [{ adapter: { combine: () => -1 } }, /Your adapter gave -1/],
  [{ aggregator: { aggregate: () => "x" } }, /Your aggregator gave "x"/],
])("rejects invalid input: %j", (options, message) => {
  const valid = { points: [[1], [2]], targets: [1, 2], params: [1] };
  expect(() => new KernelAverage({ ...valid, ...options }).at([[0]])).toThrow(message);
});
