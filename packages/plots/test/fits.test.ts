import { SparseMatrix } from "@tunekit/linalg";
import {
  calibration,
  coefficientPath,
  confusionMatrix,
  machineLosses,
  predictedVsActual,
  ranking,
  selectedFeatures,
} from "@tunekit/plots";
import { describe, expect, it } from "vitest";
import { matchPoints, readChart } from "./svg.js";

const generateArray = (length, make) => Array.from({ length }, (_, i) => make(i));

describe("selectedFeatures", () => {
  it("lists the non-zero coefficients, largest first, with bars in proportion", () => {
    const chart = readChart(selectedFeatures({ coef: [1, 0, -4] }, { names: ["a", "b", "c"] }));
    expect(chart.texts("text")).toEqual(["c", "a", "−4", "1"]);
    const [long, short] = chart.all("rect").map((bar) => Number(bar.getAttribute("width")));
    expect(long / short).toBeCloseTo(4, 1);
  });

  it("ranks by the effect of one standard deviation when given X, dense or sparse", () => {
    const rows = [
      [0, 0],
      [20, 2],
    ];
    for (const X of [rows, SparseMatrix.fromRows(rows)]) {
      expect(readChart(selectedFeatures({ coef: [1, 3] }, { X })).texts("text")).toEqual([
        "x0",
        "x1",
        "10",
        "3",
      ]);
    }
  });

  it("names the class of each multinomial coefficient", () => {
    const model = { coef: [0, 2, 0, 0, 1, 0], classes: ["p", "q", "r"] };
    expect(
      readChart(selectedFeatures(model, { names: ["a", "b"] }))
        .texts("text")
        .slice(0, 2),
    ).toEqual(["b → p", "a → r"]);
  });

  it("counts the bars that it leaves out, and says when there are none", () => {
    expect(selectedFeatures({ coef: generateArray(5000, (i) => i + 1) })).toContain(
      "4,980 more not shown",
    );
    expect(selectedFeatures({ coef: [0, 0] })).toContain("Every coefficient is zero");
  });
});

describe("coefficientPath", () => {
  it("draws a line for each feature that is ever used, and marks the chosen alpha", () => {
    const path = {
      alphas: [100, 10, 1],
      coefs: [
        [0, 0, 0],
        [2, 0, 0],
        [3, 0, -5],
      ],
    };
    const chart = readChart(coefficientPath(path, { names: ["a", "b", "c"], alpha: 10 }), {
      logX: true,
    });
    expect(chart.legend).toEqual(["a", "c", "chosen: 10"]);
    expect(chart.lines()).toEqual([
      matchPoints(
        [
          [100, 0],
          [10, 0],
          [1, -5],
        ],
        0.02,
      ),
      matchPoints(
        [
          [100, 0],
          [10, 2],
          [1, 3],
        ],
        0.02,
      ),
    ]);
  });

  it("keeps to the largest of many, and counts the rest", () => {
    const chart = readChart(
      coefficientPath({
        alphas: [1, 0.1],
        coefs: [generateArray(900, () => 0), generateArray(900, (i) => i + 1)],
      }),
    );
    expect(chart.lines()).toHaveLength(40);
    expect([chart.legend[0], chart.legend.at(-1)]).toEqual(["x899", "34 of 894 others"]);
  });
});

describe("predictedVsActual", () => {
  it("puts predictions across and actual values up", () => {
    expect(readChart(predictedVsActual([1, 5], [2, 9])).dots()).toEqual(
      matchPoints([
        [2, 1],
        [9, 5],
      ]),
    );
  });

  it("draws each interval, and counts the rows outside theirs", () => {
    const interval = { prediction: [2, 4, 6, 8], lower: [1, 3, 5, 7], upper: [3, 5, 7, 9] };
    const chart = readChart(predictedVsActual([2, 5, 1, 8], interval));
    const ends = chart
      .all('[aria-label="rule"] line')
      .map((line) => ["y1", "y2"].map((end) => chart.getValueAt("y", +line.getAttribute(end))));
    expect(ends).toEqual(
      matchPoints(
        [
          [1, 3],
          [3, 5],
          [5, 7],
          [7, 9],
        ],
        0.02,
      ),
    );
    expect(chart.legend).toContain("25% outside");
  });

  it("samples a large table, but keeps the largest residual and measures coverage on every row", () => {
    const prediction = generateArray(200_000, (i) => i % 100);
    const actual = prediction.map((value, i) => (i % 10 ? value : value + 2)).with(77_750, 99);
    const interval = {
      prediction,
      lower: prediction.map((at) => at - 1),
      upper: prediction.map((at) => at + 1),
    };
    const chart = readChart(predictedVsActual(actual, interval));
    expect(chart.dots()).toHaveLength(600);
    expect(chart.dots()).toContainEqual(matchPoints([50, 99]));
    expect(chart.legend).toEqual(["600 of 200,000 rows", "interval", "10% outside"]);
  });
});

it("machineLosses puts the ensemble above its machines, best first", () => {
  const machines = [
    { name: "tree", cvLoss: 5 },
    { name: "tree", cvLoss: 1 },
  ];
  expect(readChart(machineLosses({ machines, cvLoss: 2 })).texts("text")).toEqual([
    "ensemble",
    "tree",
    "tree",
    "2",
    "1",
    "5",
  ]);
});

it("ranking puts the lowest loss first", () => {
  expect(
    readChart(
      ranking([
        { name: "b", loss: 1500 },
        { name: "a", loss: 0.25 },
      ]),
    ).texts("text"),
  ).toEqual(["a", "b", "0.25", "1,500"]);
});

describe("confusionMatrix", () => {
  it("counts each pair, actual classes down and predicted across", () => {
    const chart = readChart(confusionMatrix(["a", "a", "a", "b"], ["a", "b", "b", "b"]));
    expect(chart.all("rect title").map((title) => title.textContent)).toEqual([
      "a predicted as a: 1 row",
      "a predicted as b: 2 rows",
      "b predicted as a: 0 rows",
      "b predicted as b: 1 row",
    ]);
    const [aa, ab] = chart.all("rect");
    expect(ab.getAttribute("y")).toBe(aa.getAttribute("y"));
    expect(chart.legend).toContain("50% right");
  });

  it("pools the rarest of many classes, and loses no row", () => {
    const actual = generateArray(3000, (i) => (i < 1000 ? 299 : i % 300));
    const chart = readChart(confusionMatrix(actual, actual));
    expect(chart.texts("y-axis tick label").slice(-2)).toEqual(["299", "289 others"]);
    expect(
      chart.texts("text").reduce((sum, count) => sum + Number(count.replace(",", "")), 0),
    ).toBe(3000);
  });

  it("does not round an accuracy below 1 up to 100%", () => {
    const actual = generateArray(10_000, (i) => i % 2 === 0);
    expect(readChart(confusionMatrix(actual, actual.with(0, false))).legend).toContain(
      "99.9% right",
    );
  });
});

describe("calibration", () => {
  it("follows the second of two classes, with Wilson's intervals", () => {
    const actual = generateArray(20, (i) => (i < 3 || i >= 11 ? "yes" : "no"));
    const probabilities = generateArray(20, (i) => (i < 10 ? [0.85, 0.15] : [0, 1]));
    const chart = readChart(calibration(actual, probabilities, ["no", "yes"]));
    expect(chart.dots()).toEqual(
      matchPoints([
        [0.15, 0.3],
        [1, 0.9],
      ]),
    );
    // SciPy's binomtest(3, 10).proportion_ci(0.9, "wilson").
    const [line] = chart.all('[aria-label="rule"] line');
    expect(["y1", "y2"].map((end) => chart.getValueAt("y", +line.getAttribute(end)))).toEqual(
      matchPoints([0.1269, 0.5583], 0.003),
    );
  });

  it("follows the most probable of several classes", () => {
    const probabilities = [
      [0.62, 0.38, 0],
      [0.1, 0.24, 0.66],
    ];
    expect(readChart(calibration([0, 1], probabilities, [0, 1, 2])).dots()).toEqual(
      matchPoints([[0.64, 0.5]]),
    );
  });

  it("rejects scores that are not probabilities, and labels of another kind", () => {
    expect(() => calibration([0], [[-1, 2]], [0, 1])).toThrow(/row 0, column 0 is -1/);
    expect(() => calibration(["0"], [[1, 0]], [0, 1])).toThrow(/none of the actual labels/);
  });
});
