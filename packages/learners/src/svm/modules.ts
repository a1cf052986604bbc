import {
  allowsSinglePrecision,
  computeMeanSquaredNorm,
  createPointSet,
  getPointSetBytes,
  PointReader,
} from "@tunekit/kernels/spatial";
import { DenseMatrix, type Matrix, norm, Workspace } from "@tunekit/linalg";
import {
  type ClassificationModule,
  createScalingSchema,
  perState,
  type RegressionModule,
  type Scaling,
  saved,
} from "@tunekit/model";
import * as v from "valibot";
import { createPointsSchema, migrateFrame } from "../points.js";
import { createUnitsSchema, restoreUnits, type Units } from "../training/target.js";
import { getKernelNames, SVM_KERNELS, type SvmKernel } from "./kernels.js";

/** The solver's termination status. */
export type SvmStatus = "converged" | "max_iterations";

/** The fitted state that both support vector machines have. */
export interface SvmState {
  scaling: Scaling;
  kernel: SvmKernel;
  /** The support vectors. */
  points: Matrix;
  /** The dual coefficients: column-major, with a row per support vector. */
  coefficients: Float64Array;
  status: SvmStatus;
}

/** The fitted state of `SVR`. The center of `units` includes the intercept. */
export interface SvrState extends SvmState {
  units: Units;
}

/**
 * The fitted state of `SVC`. Support vectors are sorted by class, and have a coefficient for each other
 * class, as in LIBSVM. The decision function of classes a < b is calibrated to the log odds of b.
 */
export interface SvcState extends SvmState {
  /** The index of each class's first support vector, and then their total count. */
  classStarts: Int32Array;
  /** For the pairs (0, 1), (0, 2), … (1, 2), … */
  intercepts: Float64Array;
}

/** Log odds are clamped to this, where a probability is within rounding error of 1. */
export const MAX_LOG_ODDS = 36;

/** Σ coefficients[i, column]·k(query, support vector i), over i in `[start, end)`. */
type KernelSum = (column: number, start: number, end: number) => number;

const getWorkspaceCopy = perState(({ points, kernel, coefficients }: SvmState) => {
  const workspace = new Workspace(
    getPointSetBytes(points) + 8 * (points.rows + coefficients.length) + 128,
  );
  const sensitivity = SVM_KERNELS[kernel.name].getMaxDerivative(kernel.gamma) * norm(coefficients);
  const isSingle = allowsSinglePrecision(computeMeanSquaredNorm(points), sensitivity);
  return {
    simd: workspace.simd,
    pointSet: createPointSet(workspace, points, isSingle),
    coefficients: workspace.allocateFloat64(coefficients),
    values: workspace.allocateFloat64(points.rows),
  };
});

/** Calls `visit` for each row of X, with that row's kernel sums. */
function forEachQuery(
  state: SvmState,
  X: Matrix,
  visit: (row: number, computeSum: KernelSum) => void,
): void {
  const { simd, pointSet, coefficients, values } = getWorkspaceCopy(state);
  const { name, gamma } = state.kernel;
  const reader = new PointReader(X, state.scaling);
  const computeSum: KernelSum = (column, start, end) =>
    simd.dot(
      coefficients.getAddress(column * values.length + start),
      values.getAddress(start),
      end - start,
    );
  for (let row = 0; row < X.rows; row++) {
    pointSet.computeQueryDistances(reader, row, values.address);
    SVM_KERNELS[name].evaluate(simd, gamma, values.address, values.length);
    visit(row, computeSum);
  }
}

function createCommonFields(columnCount: number) {
  return {
    scaling: createScalingSchema(columnCount),
    kernel: v.strictObject({ name: v.picklist(getKernelNames()), gamma: saved.finite() }),
    points: createPointsSchema(columnCount),
    coefficients: saved.vector(),
    status: v.picklist(["converged", "max_iterations"]),
  };
}

/** The prediction module of `SVR`. */
export const svrModule: RegressionModule<SvrState> = {
  type: "SVR",
  task: "regression",
  capabilities: { storesTrainingRows: true, encoding: "distance" },
  migrations: { 1: { state: migrateFrame } },
  createStateSchema: ({ shape }) =>
    v.pipe(
      v.strictObject({ ...createCommonFields(shape.features), units: createUnitsSchema() }),
      v.check(
        ({ points, coefficients }) => coefficients.length === points.rows,
        "Expected a coefficient for each support vector",
      ),
    ),
  predict(state, { X }) {
    const standardized = new Float64Array(X.rows);
    forEachQuery(state, X, (row, computeSum) => {
      standardized[row] = computeSum(0, 0, state.points.rows);
    });
    return restoreUnits(state.units, standardized);
  },
};

/** Pairwise coupling (Price et al., 1995): 1 / p(a) ∝ 1 + Σ_b odds(b against a). */
function predictProbabilities(state: SvcState, X: Matrix): DenseMatrix {
  const { classStarts: starts, intercepts } = state;
  const classCount = starts.length - 1;
  const result = new DenseMatrix({ rows: X.rows, columns: classCount });
  const reciprocals = new Float64Array(classCount);
  forEachQuery(state, X, (row, computeSum) => {
    reciprocals.fill(1);
    for (let a = 0, pair = 0; a < classCount; a++) {
      for (let b = a + 1; b < classCount; b++, pair++) {
        const margin =
          computeSum(b - 1, starts[a], starts[a + 1]) + computeSum(a, starts[b], starts[b + 1]);
        const logOdds = intercepts[pair] + margin;
        const odds = Math.exp(Math.min(Math.max(logOdds, -MAX_LOG_ODDS), MAX_LOG_ODDS));
        reciprocals[a] += odds;
        reciprocals[b] += 1 / odds;
      }
    }
    let total = 0;
    for (let c = 0; c < classCount; c++) total += 1 / reciprocals[c];
    for (let c = 0; c < classCount; c++) {
      result.values[c * X.rows + row] = 1 / (reciprocals[c] * total);
    }
  });
  return result;
}

/** The prediction module of `SVC`. */
export const svcModule: ClassificationModule<SvcState> = {
  type: "SVC",
  task: "classification",
  capabilities: { storesTrainingRows: true, encoding: "distance" },
  migrations: { 1: { state: migrateFrame } },
  createStateSchema: ({ shape: { features, classes = [] } }) =>
    v.pipe(
      v.strictObject({
        ...createCommonFields(features),
        classStarts: saved.indices(2 ** 31, classes.length + 1),
        intercepts: saved.vector((classes.length * (classes.length - 1)) / 2),
      }),
      v.check(
        ({ points: { rows }, classStarts, coefficients }) =>
          coefficients.length === rows * (classes.length - 1) &&
          classStarts.every((start, c) => start <= (classStarts[c + 1] ?? rows)),
        "Expected a class and coefficients for each support vector",
      ),
    ),
  predict: (state, { X }) => predictProbabilities(state, X),
};
