// Seeded problems whose validation curves have plateaus and several local minima.
import { moments, Random, SparseMatrix } from "@tunekit/linalg";
import { sparseRegression } from "@tunekit/model/testing";
import { elasticNet, groupL1, l1, Problem, type ProblemOptions } from "@tunekit/solvers";

/** A design matrix, and the noiseless target of each row. */
interface Design {
  X: number[][];
  signal: number[];
}

type DrawDesign = (random: Random, rows: number, columns: number) => Design;
type Range = [low: number, high: number];

function createArray<T>(length: number, createItem: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => createItem(index));
}

function drawLogUniform(random: Random, low: number, high: number): number {
  return low * (high / low) ** random.uniform();
}

function drawSize(random: Random, low: number, high: number): number {
  return Math.round(drawLogUniform(random, low, high));
}

/** Gaussian columns with autoregressive correlation, and a sparse signal. */
const drawCorrelated: DrawDesign = (random, rows, columns) => {
  const { X, y } = sparseRegression({
    rows,
    columns,
    seed: random.drawSeed(),
    informative: drawSize(random, 1, Math.min(columns, rows / 3)),
    correlation: [0, 0.5, 0.9, 0.99][random.drawInteger(4)],
    noise: 0,
  });
  return { X, signal: y };
};

/** Indicator columns with power-law frequencies, as in a bag of words. */
const drawIndicators: DrawDesign = (random, rows, columns) => {
  const X = createArray(rows, () =>
    createArray(columns, (j) => Number(random.uniform() < 0.5 / Math.sqrt(1 + j))),
  );
  const coef = createArray(columns, (j) => (j % 10 === 0 ? random.normal() : 0));
  return { X, signal: X.map((row) => row.reduce((sum, x, j) => sum + x * coef[j], 0)) };
};

/** Pairs of columns z and z + offset·d. The signal is one z plus one d, which needs a tiny alpha. */
const drawNearDuplicates: DrawDesign = (random, rows, columns) => {
  const offset = drawLogUniform(random, 0.002, 0.1);
  const [shared, distinct] = createArray(2, () =>
    createArray(rows, () => createArray(columns >> 1, () => random.normal())),
  );
  return {
    X: shared.map((z, i) => [...z, ...z.map((value, k) => value + offset * distinct[i][k])]),
    signal: shared.map((z, i) => z[0] + distinct[i][1]),
  };
};

/** Sums of overlapping Gaussian peaks. The signal is mostly the height of one small peak. */
const drawSpectra: DrawDesign = (random, rows, columns) => {
  const peaks = createArray(drawSize(random, 4, 16), (k) => ({
    center: random.uniform(),
    width: drawLogUniform(random, 0.04, 0.2),
    height: k === 0 ? drawLogUniform(random, 0.005, 0.1) : 1,
  }));
  const sensorNoise = drawLogUniform(random, 1e-4, 3e-3);
  const largePeakEffect = random.drawInteger(2);
  const amounts = createArray(rows, () => peaks.map(() => random.normal()));
  const X = amounts.map((amount) =>
    createArray(columns, (j) =>
      peaks.reduce(
        (sum, { center, width, height }, k) =>
          sum + amount[k] * height * Math.exp(-(((j / columns - center) / width) ** 2)),
        sensorNoise * random.normal(),
      ),
    ),
  );
  return { X, signal: amounts.map((amount) => amount[0] + largePeakEffect * amount[1]) };
};

const DESIGNS: Record<string, { draw: DrawDesign; rows: Range; columns: Range }> = {
  tall: { draw: drawCorrelated, rows: [80, 400], columns: [5, 40] },
  wide: { draw: drawCorrelated, rows: [30, 80], columns: [60, 200] },
  sparse: { draw: drawIndicators, rows: [60, 160], columns: [30, 200] },
  "near-duplicates": { draw: drawNearDuplicates, rows: [40, 150], columns: [6, 50] },
  spectra: { draw: drawSpectra, rows: [40, 120], columns: [30, 150] },
};

const GROUP_SIZE = 3;

const PENALTIES: Record<string, (options: ProblemOptions, columns: number) => Problem> = {
  lasso: (options) => new Problem({ ...options, penalty: l1() }),
  "elastic-net": (options) => new Problem({ ...options, penalty: elasticNet({ rho: 0.5 }) }),
  ridge: (options) => new Problem({ ...options, penalty: elasticNet({ rho: 0 }) }),
  group(options, columns) {
    const groups = createArray(Math.floor(columns / GROUP_SIZE), (group) =>
      createArray(GROUP_SIZE, (j) => GROUP_SIZE * group + j),
    );
    return new Problem({ ...options, penalty: groupL1({ groups }) });
  },
  adaptive(options) {
    const pilot = new Problem(options);
    return pilot.with({ adaptive: { alpha: pilot.alphaMax / 10, gamma: 1 } });
  },
};

/** One combination of design, penalty and task. */
export interface ProblemFamily {
  /** "design/penalty/task", which the filters match. */
  name: string;
  design: string;
  /** `scale` multiplies the row and column counts. */
  createProblem(seed: number, scale?: number): Problem;
}

/** Every combination of design, penalty and task. */
export const PROBLEM_FAMILIES: ProblemFamily[] = Object.keys(DESIGNS)
  .flatMap((design) => Object.keys(PENALTIES).map((penalty) => ({ design, penalty })))
  .flatMap((family) => ["regression", "classification"].map((task) => ({ ...family, task })))
  .map(({ design, penalty, task }, familyIndex, families) => ({
    name: `${design}/${penalty}/${task}`,
    design,
    createProblem(seed, scale = 1) {
      const random = new Random(seed * families.length + familyIndex);
      const { draw, rows, columns } = DESIGNS[design];
      const [rowCount, columnCount] = [rows, columns].map((range) => drawSize(random, ...range));
      const { X, signal } = draw(random, scale * rowCount, scale * columnCount);
      const signalDeviation = moments(Float64Array.from(signal)).deviation || 1;
      const noise = drawLogUniform(random, 0.1, 1.5) * signalDeviation;
      const y = signal.map((value) => value + noise * random.normal());
      const median = y.toSorted((a, b) => a - b)[y.length >> 1];
      const options: ProblemOptions = {
        X: design === "sparse" ? SparseMatrix.fromRows(X) : X,
        standardize: random.uniform() < 0.7,
        ...(task === "regression"
          ? { y }
          : { y: y.map((value) => (value < median ? -1 : 1)), datafit: "logistic" }),
      };
      return PENALTIES[penalty](options, X[0].length);
    },
  }));
