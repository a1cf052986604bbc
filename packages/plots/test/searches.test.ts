import { GradientCOBRA, MixCOBRARegressor } from "@tunekit/cobra";
import { Lasso } from "@tunekit/linear";
import { friedman1, sparseRegression } from "@tunekit/model/testing";
import { gd, minimize } from "@tunekit/optimizers";
import { convergence, lossSurface, sampleLoss, validationCurve } from "@tunekit/plots";
import { describe, expect, it } from "vitest";
import { matchPoints, readChart } from "./svg.js";

const steps = [
  { alpha: 1, value: 9 },
  { alpha: 0.001, value: 5 },
  { alpha: 0.03, value: 2 },
];
const quadraticLoss = {
  parameters: ["a", "b"],
  lower: [-4, -4],
  upper: [4, 4],
  value: ([a, b]) => (a - 2) ** 2 + (b + 1) ** 2,
};

function fitPrecomputed() {
  const { X, y } = friedman1({ rows: 120, columns: 5 });
  return { X, y, P: X.map(([a, b, c, d], i) => [y[i] + 8 * (c - 0.5), 10 * (d + a * b)]) };
}

describe("validationCurve", () => {
  it("puts a dot at each step and a ring round the best", () => {
    const chart = readChart(validationCurve(steps), { logX: true, logY: true });
    expect(chart.dots()).toEqual(
      matchPoints(
        [
          [1, 9],
          [0.001, 5],
          [0.03, 2],
        ],
        0.01,
        0,
      ),
    );
    expect(chart.rings()).toEqual(matchPoints([[0.03, 2]], 0.01, 0));
  });

  it("leaves out steps that failed", () => {
    expect(
      readChart(validationCurve([...steps, { alpha: 5, value: Infinity }])).dots(),
    ).toHaveLength(3);
  });

  it("keeps a step at zero, on a linear axis", () => {
    const chart = readChart(
      validationCurve([
        { alpha: 0, value: 4 },
        { alpha: 2, value: 3 },
      ]),
    );
    expect(chart.dots()).toEqual(
      matchPoints([
        [0, 4],
        [2, 3],
      ]),
    );
  });

  it("draws a Lasso's search over its path", async () => {
    const { X, y } = sparseRegression({ rows: 80, columns: 20 });
    const model = await new Lasso().fit(X, y);
    const curve = await model.path(X, y, { count: 12 });
    const chart = readChart(validationCurve(model, { curve }), { logX: true, logY: true });
    expect(chart.dots()).toHaveLength(model.tuning.evaluations);
    expect(chart.rings()).toEqual(matchPoints([[model.alpha, model.tuning.value]], 0.02, 0));
    expect(chart.lines()[0]).toEqual(
      matchPoints(
        Array.from(curve.alphas, (at, k) => [at, curve.cvLoss[k]]),
        0.02,
        0,
      ),
    );
    expect(chart.all('[aria-label="area"] path')).toHaveLength(1);
  });

  it("draws a GradientCOBRA's scan and steps over its objective", async () => {
    const { P, y } = fitPrecomputed();
    const model = await new GradientCOBRA({ machines: "precomputed" }).fit(P, y);
    const { scan, history } = model.optimization;
    const chart = readChart(validationCurve(model, { curve: await model.objective() }), {
      logX: true,
    });
    expect(chart.dots()).toHaveLength(scan.length + history.length);
    expect(chart.rings()[0][0] / model.bandwidth).toBeCloseTo(1, 1);
  });

  it("says so when nothing was tuned, or the parameter is unknown", async () => {
    const fixed = await new Lasso({ alpha: 1 }).fit([[1], [2], [3]], [1, 2, 3]);
    expect(() => validationCurve(fixed)).toThrow(/found no search/);
    expect(() => validationCurve(steps, { parameter: "rho" })).toThrow(
      /no parameter "rho". It has alpha/,
    );
  });
});

describe("convergence", () => {
  // Each step halves x, so the loss falls from 16 by quarters and the gradient by halves.
  const run = minimize(([x]) => x * x, {
    start: [8],
    optimizer: gd({ learningRate: 0.25, normalizeStep: false, maxIter: 3 }),
  });

  it("follows the loss", () => {
    expect(readChart(convergence(run)).lines()).toEqual([
      matchPoints(
        [
          [1, 16],
          [2, 4],
          [3, 1],
        ],
        0.02,
      ),
    ]);
  });

  it("follows the gradient's norm, or the gap to a known minimum, on a log axis", () => {
    const line = (options) => readChart(convergence(run, options), { logY: true }).lines()[0];
    expect(line({ measure: "gradient" })).toEqual(
      matchPoints([
        [1, 8],
        [2, 4],
        [3, 2],
      ]),
    );
    expect(line({ measure: "gap", lowest: -1 })).toEqual(
      matchPoints([
        [1, 17],
        [2, 5],
        [3, 2],
      ]),
    );
  });

  it("gives each named search a line and a key", () => {
    const chart = readChart(convergence({ first: run, second: steps }));
    expect(chart.legend).toEqual(["first", "second"]);
    expect(chart.lines()).toHaveLength(2);
  });

  it("stays small for a long history", () => {
    const long = Array.from({ length: 200_000 }, (_, i) => ({ x: [i], score: 1 / (1 + i) }));
    expect(convergence(long).length).toBeLessThan(15_000);
  });
});

describe("lossSurface", () => {
  it.each([
    ["linear", quadraticLoss, (at) => at],
    [
      "logarithmic",
      {
        ...quadraticLoss,
        lower: quadraticLoss.lower.map(Math.exp),
        upper: quadraticLoss.upper.map(Math.exp),
        value: (params) => quadraticLoss.value(params.map(Math.log)),
      },
      Math.log,
    ],
  ])("closes its innermost contour round the minimum, on %s axes", (_, loss, toBowl) => {
    const isLog = loss !== quadraticLoss;
    const chart = readChart(lossSurface(loss), { logX: isLog, logY: isLog });
    const rings = chart
      .all('[aria-label="contour"] path')
      .map((path) => chart.getPathPoints(path).map((point) => point.map(toBowl)));
    const computeRadii = (ring) => ring.map(([a, b]) => Math.hypot(a - 2, b + 1));
    const innermost = rings.map(computeRadii).sort((p, q) => Math.max(...p) - Math.max(...q))[0];
    expect(Math.max(...innermost)).toBeLessThan(0.8);
    expect(Math.max(...innermost) - Math.min(...innermost)).toBeLessThan(0.1);
  });

  it("traces a path over it", () => {
    const path = [
      { x: [-3, 3], score: 41 },
      { x: [2, -1], score: 0 },
    ];
    expect(readChart(lossSurface(quadraticLoss, { path })).lines()).toEqual([
      matchPoints(
        [
          [-3, 3],
          [2, -1],
        ],
        0.02,
      ),
    ]);
  });

  it("rings a MixCOBRA's tuned alpha and beta", async () => {
    const { X, P, y } = fitPrecomputed();
    const model = await new MixCOBRARegressor({ machines: "precomputed" }).fit(P, y, { inputs: X });
    const chart = readChart(lossSurface(await model.objective(), { path: model }), {
      logX: true,
      logY: true,
    });
    expect(chart.rings()).toEqual(matchPoints([[model.alpha, model.beta]], 0.05, 0));
  });

  it("draws the same from a grid that was sampled elsewhere", () => {
    expect(lossSurface(structuredClone(sampleLoss(quadraticLoss)))).toBe(
      lossSurface(quadraticLoss),
    );
  });

  it("handles a flat loss, and with one that fails in places", () => {
    expect(lossSurface({ ...quadraticLoss, value: () => 3 })).not.toContain("NaN");
    expect(lossSurface({ ...quadraticLoss, value: ([a, b]) => Math.log(a) + b })).not.toContain(
      "NaN",
    );
  });

  it("rejects one parameter, or bounds out of order", () => {
    expect(() =>
      lossSurface({ ...quadraticLoss, parameters: ["a"], lower: [0], upper: [1] }),
    ).toThrow(/has 1 values; expected 2/);
    expect(() => lossSurface({ ...quadraticLoss, upper: [4, -5] })).toThrow(/lower\[1\] is -4/);
  });
});

it("sampleLoss evaluates the centers of equal cells, in logarithms where the range is positive", () => {
  const seen = [];
  const value = (params) => seen.push([...params]);
  sampleLoss({ parameters: ["a", "b"], lower: [1, -2], upper: [1e4, 2], value }, { points: 2 });
  expect(seen).toEqual(
    matchPoints(
      [
        [10, -1],
        [1000, -1],
        [10, 1],
        [1000, 1],
      ],
      1e-9,
    ),
  );
});

it("sampleLoss narrows positive bounds to the region of a search, but never widens them", () => {
  const loss = { parameters: ["alpha"], lower: [1e-9], upper: [1.5], value: () => 0 };
  expect(sampleLoss(loss, { around: steps })).toMatchObject({ lower: [0.0005], upper: [1.5] });
});
