import { isTunekitError } from "@tunekit/linalg";
import * as plots from "@tunekit/plots";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readChart } from "./svg.js";

/** Each chart's arguments, made from one label and two numbers. */
const argumentsOf = {
  validationCurve: (label, a, b) => [
    [
      { params: { [label]: 1 }, score: a },
      { params: { [label]: 2 }, score: b },
    ],
  ],
  convergence: (label, a, b) => [{ [label]: [{ score: a }, { score: b }] }],
  lossSurface: (label, a, b) => [
    { parameters: [label, "y"], lower: [0, 0], upper: [1, 1], points: 2, losses: [a, b, a, a] },
  ],
  coefficientPath: (label, a, b) => [{ alphas: [1, 0.1], coefs: [[a], [b]] }, { names: [label] }],
  selectedFeatures: (label, a, b) => [{ coef: [a, b] }, { names: [label, "y"] }],
  predictedVsActual: (label, a, b) => [[a, b], [b, a], { label }],
  machineLosses: (label, a, b) => [{ cvLoss: a, machines: [{ name: label, cvLoss: b }] }],
  ranking: (label, a, b) => [
    [
      { name: label, loss: a },
      { name: "y", loss: b },
    ],
  ],
  featureImportances: (label, a, b) => [
    [
      { column: label, importance: a },
      { column: "y", importance: b },
    ],
  ],
  partialDependence: (label, a, b) => [{ column: label, values: [a, b], predictions: [b, a] }],
  thresholdCurve: (label, a, b) => [
    [a, b].map((threshold) => ({ threshold, precision: 1, recall: 0.5 })),
    { label },
  ],
  contributions: (label, a, b) => [
    [
      { column: label, contribution: a },
      { column: "y", contribution: b },
    ],
  ],
  confusionMatrix: (label) => [
    [label, "y"],
    ["y", "y"],
  ],
  calibration: (label) => [[label], [[0.5, 0.5]], ["y", label]],
};

it("covers every chart", () => {
  expect([...Object.keys(argumentsOf), "sampleLoss"].sort()).toEqual(Object.keys(plots).sort());
});

describe.each(Object.entries(plots).filter(([name]) => name in argumentsOf))(
  "%s",
  (name, chart) => {
    const draw = (label, a = 1, b = 2, options = {}) => {
      const given = argumentsOf[name](label, a, b);
      const own = given.at(-1).names || given.at(-1).label ? given.pop() : {};
      return chart(...given, { ...own, ...options });
    };

    it("is a whole SVG file of the size asked for, the same every time", () => {
      const svg = draw("x", 1, 2, { width: 333, height: 222, title: "A title" });
      const [root] = svg.match(/^<svg[^>]*>/);
      for (const attribute of [
        'xmlns="http://www.w3.org/2000/svg"',
        'width="333"',
        'height="222"',
        'role="img"',
      ]) {
        expect(root).toContain(attribute);
      }
      expect(readChart(svg).description).toMatch(/^A title\. .{20}/);
      expect(draw("x", 1, 2, { width: 333, height: 222, title: "A title" })).toBe(svg);
    });

    it("keeps a label as text", () => {
      const svg = draw('<i a="&">\0');
      expect(
        readChart(svg)
          .all("text")
          .map((text) => text.textContent)
          .join(),
      ).toContain('<i a="&">');
      expect(svg).not.toMatch(/<i|&(?!amp;|lt;|gt;|quot;)|\0/);
    });

    it("stays small whatever a label's length", () => {
      expect(draw("x".repeat(1e6)).length).toBeLessThan(15_000);
    });

    it("draws any magnitudes, equal ones too", async () => {
      const number = fc
        .tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -100, max: 100 }))
        .map(([k, power]) => k * 10 ** power);
      const examples = [
        [0, 0],
        [5, 5],
        [1e9, 1e9 + 1e-3],
      ];
      await fc.assert(
        fc.property(number, number, (a, b) => !/NaN|Infinity|undefined|⚠/.test(draw("x", a, b))),
        { seed: 1, numRuns: 25, examples },
      );
    });

    it("rejects a misspelt option, and any invalid value with a typed error", () => {
      expect(() => draw("x", 1, 2, { widht: 300 })).toThrow(/unknown option "widht"/);
      for (const junk of [
        undefined,
        null,
        3,
        "text",
        {},
        [],
        [null],
        [[Number.NaN]],
        { machines: [null], cvLoss: 1 },
      ]) {
        for (const position of argumentsOf[name]("x", 1, 2).keys()) {
          const given = argumentsOf[name]("x", 1, 2);
          if (given[position].names || given[position].label) continue;
          expect(() => chart(...given.with(position, junk))).toThrow(
            expect.toSatisfy(isTunekitError),
          );
        }
      }
    });
  },
);

it("tells large values with a small spread apart", () => {
  const ticks = readChart(plots.predictedVsActual([1e9 + 0.1, 1e9 + 0.5], [1e9, 1e9])).texts(
    "y-axis tick label",
  );
  expect(new Set(ticks).size).toBe(ticks.length);
  expect(ticks.length).toBeGreaterThan(2);
});
