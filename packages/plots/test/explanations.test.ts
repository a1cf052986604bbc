import { featureImportances, partialDependence, ranking, thresholdCurve } from "@tunekit/plots";
import { describe, expect, it } from "vitest";
import { matchPoints, readChart } from "./svg.js";

describe("featureImportances", () => {
  const drawNames = (names) => {
    const importances = names.map((column, i) => ({ column, importance: names.length - i }));
    return readChart(featureImportances(importances, { width: 300 }))
      .texts("text")
      .slice(0, names.length);
  };

  it("sorts the columns by importance", () => {
    const importances = [
      { column: "a", importance: -0.5 },
      { column: "b", importance: 2 },
    ];
    expect(readChart(featureImportances(importances)).texts("text")).toEqual([
      "b",
      "a",
      "2",
      "−0.5",
    ]);
  });

  it("shows a name in full if it fits the chart's width", () => {
    expect(drawNames(["Time since the last visit (days)"])).toEqual([
      "Time since the last visit (days)",
    ]);
  });

  it("keeps the part in which long names differ", () => {
    const words = ["delivery", "packaging", "price", "pride"];
    const names = words.map(
      (word) =>
        `On the whole, how satisfied were you with the ${word} of your most recent order from us?`,
    );
    expect(drawNames(names)).toEqual(words.map((word) => expect.stringContaining(word)));
  });
});

describe("partialDependence", () => {
  it("draws a line over numbers", () => {
    const curve = { column: "x", values: [0, 5, 20], predictions: [10, 30, 20] };
    expect(readChart(partialDependence(curve)).lines()).toEqual([
      matchPoints(
        [
          [0, 10],
          [5, 30],
          [20, 20],
        ],
        0.01,
        10,
      ),
    ]);
  });

  it("labels dates as dates", () => {
    const values = [new Date("2024-01-01"), new Date("2024-12-31")];
    const chart = readChart(partialDependence({ column: "day", values, predictions: [1, 2] }));
    expect(chart.texts("x-axis tick label").join()).toMatch(/^(2024-\d\d-\d\d,?){2,}$/);
  });

  it("draws a bar for each category", () => {
    const curve = { column: "color", values: ["red", "blue"], predictions: [1, 2] };
    expect(readChart(partialDependence(curve)).texts("text")).toEqual(["blue", "red", "2", "1"]);
  });
});

it("thresholdCurve draws the precision and the recall", () => {
  const points = [
    { threshold: 0.8, precision: 1, recall: 0.25 },
    { threshold: 0.1, precision: 0.4, recall: 0.9 },
  ];
  expect(readChart(thresholdCurve(points)).lines()).toEqual([
    matchPoints(points.map(({ threshold, precision }) => [threshold, precision])),
    matchPoints(points.map(({ threshold, recall }) => [threshold, recall])),
  ]);
});

it("ranking draws an error bar for each standard error", () => {
  const chart = readChart(
    ranking([
      { name: "a", loss: 4, standardError: 1 },
      { name: "b", loss: 2 },
    ]),
  );
  const [, bar] = chart.all('[aria-label="bar"] rect');
  const lines = chart.all('[aria-label="rule"] line').slice(1);
  const lengths = lines.map((line) => line.getAttribute("x2") - line.getAttribute("x1"));
  expect(lengths).toEqual([expect.closeTo(bar.getAttribute("width") / 2, 0)]);
});
