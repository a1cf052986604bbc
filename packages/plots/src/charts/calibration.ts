import * as Plot from "@observablehq/plot";
import { formatCount } from "@tunekit/data";
import { checkList, type Matrix, type MatrixInput, toMatrix } from "@tunekit/linalg";
import { encodeLabels, type Label } from "@tunekit/model";
import { createLinearAxis } from "../draw/axis.js";
import { createDiagonalMark, drawFrame } from "../draw/frame.js";
import { BLUE } from "../draw/palette.js";
import { throwInvalidInput } from "../errors.js";
import { type ChartOptions, readChartOptions } from "../options.js";
import { formatPercent, truncateMiddle } from "../text.js";

interface Bin {
  rowCount: number;
  probabilitySum: number;
  positiveCount: number;
}

const CALLER = "calibration";
const BIN_COUNT = 10;

/** The normal quantile of a two-sided 90% interval. */
const NORMAL_QUANTILE = 1.645;

/** The Wilson (1927) score interval of a bin's positive rate, which is valid for small counts. */
function computeWilsonInterval({ rowCount: n, positiveCount: k }: Bin): [number, number] {
  const z = NORMAL_QUANTILE;
  const center = (k + z ** 2 / 2) / (n + z ** 2);
  const halfWidth = (z * Math.sqrt((k * (n - k)) / n + z ** 2 / 4)) / (n + z ** 2);
  return [center - halfWidth, center + halfWidth];
}

function computeBins(actual: ArrayLike<Label>, p: Matrix, classes: readonly Label[]): Bin[] {
  checkList(`${CALLER}: classes`, classes, p.columns);
  const actualLabels = encodeLabels(`${CALLER}: actual`, actual, p.rows);
  if (!actualLabels.classes.some((label) => classes.includes(label))) {
    throwInvalidInput(CALLER, "none of the actual labels is among the classes");
  }
  const emptyBin: Bin = { rowCount: 0, probabilitySum: 0, positiveCount: 0 };
  const bins = Array.from({ length: BIN_COUNT }, () => ({ ...emptyBin }));
  for (let row = 0; row < p.rows; row++) {
    let argmax = 0;
    for (let c = 0; c < p.columns; c++) {
      const value = p.get(row, c);
      if (value < 0 || value > 1 + 1e-9) {
        const location = `row ${row}, column ${c}`;
        throwInvalidInput(CALLER, `the probability at ${location} is ${value}; expected 0 to 1`);
      }
      if (value > p.get(row, argmax)) argmax = c;
    }
    const column = p.columns === 2 ? 1 : argmax;
    const probability = p.get(row, column);
    const bin = bins[Math.min(BIN_COUNT - 1, Math.floor(BIN_COUNT * probability))];
    bin.rowCount++;
    bin.probabilitySum += probability;
    bin.positiveCount += Number(actual[row] === classes[column]);
  }
  return bins.filter(({ rowCount }) => rowCount > 0);
}

/**
 * Draws a reliability diagram: observed frequency against predicted probability, in ten bins. It
 * uses the second of two classes, or else each row's most probable class. `probabilities` has a
 * column for each of `classes`.
 */
export function calibration(
  actual: ArrayLike<Label>,
  probabilities: MatrixInput,
  classes: readonly Label[],
  options?: ChartOptions,
): string {
  const canvas = readChartOptions(CALLER, options, {});
  const bins = computeBins(actual, toMatrix(`${CALLER}: probabilities`, probabilities), classes);
  const points = bins.map((bin) => {
    const [low, high] = computeWilsonInterval(bin);
    const [x, y] = [bin.probabilitySum / bin.rowCount, bin.positiveCount / bin.rowCount];
    const title = `${formatCount(bin.rowCount, "row")}: ${formatPercent(x)} predicted, ${formatPercent(y)} observed`;
    const r = Math.round(3 + 6 * Math.sqrt(bin.rowCount / actual.length));
    return { x, y, low, high, r, title };
  });
  const errors = bins.map((bin) => Math.abs(bin.probabilitySum - bin.positiveCount));
  const calibrationError = errors.reduce((sum, error) => sum + error) / actual.length;
  const subject = classes.length === 2 ? truncateMiddle(classes[1], 24) : "the likeliest class";
  const axis = createLinearAxis(`predicted probability of ${subject}`, [0, 1], 0.04);

  return drawFrame(canvas, {
    description: `Calibration for ${subject}: predicted and observed shares differ by ${formatPercent(calibrationError)} on average.`,
    x: axis,
    y: { ...axis, label: "observed share" },
    legend: [
      { label: "sized by rows", color: BLUE },
      { label: "90% interval", color: BLUE, symbol: "│" },
    ],
    marks: [
      createDiagonalMark(axis),
      Plot.ruleX(points, { x: "x", y1: "low", y2: "high", stroke: BLUE, strokeOpacity: 0.5 }),
      points.map(({ x, y, r, title }) => Plot.dot([[x, y]], { r, fill: BLUE, title: [title] })),
    ],
  });
}
