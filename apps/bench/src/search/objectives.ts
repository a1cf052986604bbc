// Standard test functions of global optimization, each less its minimum, so a value is a regret.
// Where the usual box has the minimizer at its center, the box is shifted.
import type { SearchSpace } from "@tunekit/tuning";

/** A function with a minimum of 0 over its search space. */
export interface TestObjective {
  name: string;
  searchSpace: SearchSpace;
  computeRegret(params: Record<string, never>): number;
}

const computeSum = (x: number[], term: (value: number, index: number) => number): number =>
  x.reduce((sum, value, index) => sum + term(value, index), 0);

function createFloatSpace(bounds: number[][]): SearchSpace {
  return Object.fromEntries(
    bounds.map(([low, high], i) => [`x${i}`, { type: "float", low, high }]),
  );
}

function createContinuous(
  name: string,
  bounds: number[][],
  compute: (x: number[]) => number,
): TestObjective {
  return {
    name: `${name} (${bounds.length})`,
    searchSpace: createFloatSpace(bounds),
    computeRegret: (params) => compute(bounds.map((_, i) => params[`x${i}`])),
  };
}

const createCube = (size: number, low: number, high: number): number[][] =>
  Array.from({ length: size }, () => [low, high]);

function computeBranin([a, b]: number[]): number {
  const valley = b - (5.1 * a * a) / (4 * Math.PI ** 2) + (5 * a) / Math.PI - 6;
  return valley ** 2 + 10 * (1 - 1 / (8 * Math.PI)) * (Math.cos(a) + 1);
}

function computeCamel([a, b]: number[]): number {
  return (4 - 2.1 * a ** 2 + a ** 4 / 3) * a ** 2 + a * b + (4 * b ** 2 - 4) * b ** 2 + 1.0316285;
}

function computeGoldsteinPrice([a, b]: number[]): number {
  const first = 19 - 14 * a + 3 * a * a - 14 * b + 6 * a * b + 3 * b * b;
  const second = 18 - 32 * a + 12 * a * a + 48 * b - 36 * a * b + 27 * b * b;
  return (1 + (a + b + 1) ** 2 * first) * (30 + (2 * a - 3 * b) ** 2 * second) - 3;
}

/** Each Hartmann function is minus a weighted sum of four Gaussians. Centers are in units of 10⁻⁴. */
function createHartmann(rates: number[][], centers: number[][], depth: number): TestObjective {
  const computeExponent = (x: number[], k: number): number =>
    computeSum(x, (value, i) => rates[k][i] * (value - centers[k][i] / 1e4) ** 2);
  return createContinuous(
    "Hartmann",
    createCube(rates[0].length, 0, 1),
    (x) => depth - computeSum([1, 1.2, 3, 3.2], (w, k) => w * Math.exp(-computeExponent(x, k))),
  );
}

function computeRosenbrock(x: number[]): number {
  return computeSum(x.slice(1), (next, i) => 100 * (next - x[i] ** 2) ** 2 + (x[i] - 1) ** 2);
}

function computeAckley(x: number[]): number {
  const radius = Math.sqrt(computeSum(x, (value) => value ** 2) / x.length);
  const ripple = computeSum(x, (value) => Math.cos(2 * Math.PI * value)) / x.length;
  return 20 - 20 * Math.exp(-0.2 * radius) + Math.E - Math.exp(ripple);
}

function computeLevy(x: number[]): number {
  const w = x.map((value) => (value + 3) / 4);
  const getSquaredSine = (angle: number): number => Math.sin(angle) ** 2;
  const computeFactor = (value: number, i: number): number =>
    i < w.length - 1
      ? 10 * getSquaredSine(Math.PI * value + 1)
      : getSquaredSine(2 * Math.PI * value);
  return (
    getSquaredSine(Math.PI * w[0]) +
    computeSum(w, (value, i) => (value - 1) ** 2 * (1 + computeFactor(value, i)))
  );
}

const computeRastrigin = (x: number[]): number =>
  computeSum(x, (value) => 10 + value ** 2 - 10 * Math.cos(2 * Math.PI * value));

const computeStyblinskiTang = (x: number[]): number =>
  computeSum(x, (value) => (value ** 4 - 16 * value ** 2 + 5 * value) / 2 + 39.166166);

/** The objectives of `pnpm bench search`. */
export const TEST_OBJECTIVES: TestObjective[] = [
  createContinuous(
    "Branin",
    [
      [-5, 10],
      [0, 15],
    ],
    computeBranin,
  ),
  createContinuous(
    "Six-hump camel",
    [
      [-3, 3],
      [-2, 2],
    ],
    computeCamel,
  ),
  createContinuous("Goldstein-Price", createCube(2, -2, 2), computeGoldsteinPrice),
  createHartmann(
    [
      [3, 10, 30],
      [0.1, 10, 35],
      [3, 10, 30],
      [0.1, 10, 35],
    ],
    [
      [3689, 1170, 2673],
      [4699, 4387, 7470],
      [1091, 8732, 5547],
      [381, 5743, 8828],
    ],
    3.86278,
  ),
  createContinuous("Rastrigin", createCube(3, -3.12, 7.12), computeRastrigin),
  createContinuous("Rosenbrock", createCube(4, -5, 10), computeRosenbrock),
  createContinuous("Styblinski-Tang", createCube(4, -5, 5), computeStyblinskiTang),
  createContinuous("Ackley", createCube(5, -20, 45), computeAckley),
  createContinuous("Levy", createCube(5, -6, 14), computeLevy),
  createHartmann(
    [
      [10, 3, 17, 3.5, 1.7, 8],
      [0.05, 10, 17, 0.1, 8, 14],
      [3, 3.5, 1.7, 10, 17, 8],
      [17, 8, 0.05, 10, 0.1, 14],
    ],
    [
      [1312, 1696, 5569, 124, 8283, 5886],
      [2329, 4135, 8307, 3736, 1004, 9991],
      [2348, 1451, 3522, 2883, 3047, 6650],
      [4047, 8828, 8732, 5743, 1091, 381],
    ],
    3.32237,
  ),
  {
    name: "Mixed bowl (4)",
    searchSpace: {
      rate: { type: "float", low: 1e-5, high: 1, log: true },
      depth: { type: "int", low: 1, high: 20 },
      share: { type: "float", low: 0, high: 1 },
      kind: { type: "categorical", choices: [0, 1, 2, 3] },
    },
    // The best rate depends on the depth and on the category.
    computeRegret: ({ rate, depth, share, kind }) =>
      (Math.log10(rate) + 1 + depth / 14 + [0, 1, -0.5, 2][kind]) ** 2 +
      ((depth - 14) / 5) ** 2 +
      4 * (share - 0.7) ** 2 +
      [0.6, 0, 0.3, 1][kind],
  },
  {
    name: "Mixed Branin (5)",
    searchSpace: {
      ...createFloatSpace([
        [-5, 10],
        [0, 15],
      ]),
      count: { type: "int", low: 1, high: 256, log: true },
      offset: { type: "categorical", choices: [5, 0, 2] },
      factor: { type: "categorical", choices: [2, 1.5, 1] },
    },
    computeRegret: ({ x0, x1, count, offset, factor }) =>
      factor * (computeBranin([x0, x1]) + 1) - 1 + Math.log2(count / 64) ** 2 + offset,
  },
];
