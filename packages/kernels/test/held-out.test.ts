import { exponential, HeldOut, KernelAverage, rbf, reverseCosh } from "@tunekit/kernels";
import { runSync } from "@tunekit/parallel";
import { expect, it } from "vitest";
import { computeMaxError, createFolds, createSample } from "./oracle.js";

const createProblem = (rows, options = {}) => ({
  ...createSample(rows),
  folds: createFolds(rows, 3),
  ...options,
});
const computeRmsDifference = (a, b) =>
  Math.sqrt(a.reduce((s, x, i) => s + (x - b[i]) ** 2, 0) / a.length);

it("averages each validation row from its fold's training rows alone", async () => {
  const { folds, ...data } = createProblem(50);
  const expected = folds.flatMap(({ train, val }) => {
    const trainingData = Object.entries(data).map(([key, list]) => [
      key,
      train.map((row) => list[row]),
    ]);
    const model = new KernelAverage({ ...Object.fromEntries(trainingData), params: [3] });
    return [...model.at(val.map((row) => data.points[row])).values];
  });
  const heldOut = new HeldOut({ ...data, folds });
  const summary = await heldOut.summarize();
  expect(computeMaxError((await heldOut.average([3])).values, expected)).toBeLessThan(1e-13);
  expect(summary.exact).toBe(true);
  expect(computeMaxError(runSync(summary.average([3])).values, expected)).toBeLessThan(1e-13);
});

it.each([
  rbf(),
  exponential({ exponent: 2 }),
  exponential({ exponent: 0.6 }),
  reverseCosh({ exponent: 1.5 }),
  "cauchy",
  { ...reverseCosh() },
  { weight: (u) => (1 + u) ** -4, derivative: (u) => -4 * (1 + u) ** -5 },
])("analytic gradients match finite differences, repeated rows included: %#", async (kernel) => {
  const data = createProblem(600, { kernel, blocks: [1, 2] });
  data.points[1] = data.points[0];
  const summary = await new HeldOut(data).summarize();
  const computeValues = (params) => runSync(summary.average(params)).values;
  const params = [0.8, 2.5];
  const { gradients } = runSync(summary.average(params, { gradient: true }));
  for (const [k, value] of params.entries()) {
    const below = computeValues(params.with(k, value - 1e-5));
    const differences = computeValues(params.with(k, value + 1e-5)).map(
      (above, i) => (above - below[i]) / 2e-5,
    );
    expect(computeMaxError(gradients[k], differences)).toBeLessThan(1e-7);
  }
});

it.each([
  ["rbf", undefined, 0.004],
  ["triweight", undefined, 0.006],
  ["rbf", [1, 2], 0.02],
])(
  "binned %s averages over blocks %j are near the exact ones at wide and narrow bandwidths",
  async (kernel, blocks, limit) => {
    const heldOut = new HeldOut(createProblem(1200, { kernel, blocks }));
    const summary = await heldOut.summarize();
    expect(summary.exact).toBe(false);
    for (const h of [0.01, 1, 5, 30, blocks ? 50 : 1e4]) {
      const params = blocks ? [h / 2, h] : [h];
      const { values } = await heldOut.average(params);
      expect(computeRmsDifference(runSync(summary.average(params)).values, values)).toBeLessThan(
        limit,
      );
    }
  },
);

it("binning keeps discrete distances exact", async () => {
  const data = createProblem(900, { distance: "hamming", kernel: "naive" });
  const heldOut = new HeldOut({ ...data, points: data.points.map((row) => row.map(Math.round)) });
  const { values } = runSync((await heldOut.summarize()).average([1.6]));
  expect(computeMaxError(values, (await heldOut.average([1.6])).values)).toBeLessThan(1e-12);
});

it("gives the same numbers on any number of threads", async () => {
  const heldOut = new HeldOut(createProblem(2500));
  const [alone, shared] = [
    await heldOut.summarize({ threads: 1 }),
    await heldOut.summarize({ threads: 2 }),
  ];
  const expected = [1, 2, 3, 4].map((h) => runSync(alone.average([h])));
  expect(await shared.withThreads({ threads: 2 }, (all) => all([[1], [2], [3], [4]]))).toEqual(
    expected,
  );
  expect(await heldOut.average([2], { threads: 2 })).toEqual(
    await heldOut.average([2], { threads: 1 }),
  );
});

it("runs a custom part in the calling thread, for any thread count", async () => {
  const aggregator = { aggregate: () => 7 };
  const heldOut = new HeldOut(createProblem(30, { aggregator }));
  expect(new Set((await heldOut.average([1], { threads: 4 })).values)).toEqual(new Set([7]));
  const summary = await heldOut.summarize({ threads: 4 });
  expect(new Set(runSync(summary.average([1])).values)).toEqual(new Set([7]));
  const [first] = await summary.withThreads({ threads: 2 }, (all) => all([[1], [2]]));
  expect(first.values[0]).toBe(7);
  expect(() => summary.average([1], { gradient: true })).toThrow(/a gradient needs/);
});

it("reused memory does not alter a summary that is still open", async () => {
  const open = await new HeldOut(createProblem(600)).summarize();
  const before = runSync(open.average([2]));
  const other = await new HeldOut(createProblem(500)).summarize();
  other.close();
  await new HeldOut(createProblem(700)).average([1]);
  expect(runSync(open.average([2]))).toEqual(before);
  expect(() => other.average([2])).toThrow(/closed/);
});

it("rejects when its signal aborts", async () => {
  const controller = new AbortController();
  const options = {
    threads: 1,
    signal: controller.signal,
    onProgress: () => controller.abort("enough"),
  };
  await expect(new HeldOut(createProblem(60)).summarize(options)).rejects.toBe("enough");
});

it.each([
  [[], /folds must be a list of at least 1/],
  [[{ train: [0, 9], val: [1] }], /folds\[0\].train\[1\] is 9/],
  [[{ train: [0, 0, 0, 0], val: [1] }], /has 4 rows, but there are only 3/],
  [[null], /folds\[0\].train must be an array/],
])("rejects the folds %j", (folds, message) => {
  expect(() => new HeldOut({ ...createSample(3), folds })).toThrow(message);
});
