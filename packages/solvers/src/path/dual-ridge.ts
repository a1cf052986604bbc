import {
  addScaled,
  computeDotProduct,
  moments,
  norm,
  normalizeWeights,
  take,
} from "@tunekit/linalg";
import type { Fold } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import type { ProblemData } from "../problem-data.js";
import type { RowKernel } from "./row-kernel.js";
import { ShiftedLanczos } from "./shifted-lanczos.js";

/** The relative residual of a solution is this multiple of the requested tolerance. */
const RESIDUAL_PER_TOL = 0.03;
/** The smallest relative residual, which already gives a relative duality gap of 1e-14. */
const MIN_RESIDUAL = 1e-7;
/** Predictions Kx have a rounding error of up to ε‖x‖, and ‖x‖ grows as 1/α if K is singular. */
const MAX_DUAL_NORM = 1e-5 / Number.EPSILON;

/** The losses of a dual solution. `hypergrad` is the validation `loss`'s derivative in alpha. */
type DualValidation = Record<"loss" | "hypergrad" | "trainingLoss" | "dualGap", number>;

/** Rows of the design, and the square roots of their normalized weights. */
interface WeightedRows {
  rows: Int32Array;
  rootWeights: Float64Array;
}

/** (values[row] − center)·rootWeight / divisor, for each row. */
function gatherCentered(
  values: Float64Array,
  { rows, rootWeights }: WeightedRows,
  center: number,
  divisor: number,
): Float64Array {
  const out = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++)
    out[i] = (rootWeights[i] * (values[rows[i]] - center)) / divisor;
  return out;
}

/**
 * The dual form of a squared-loss ridge: (K + αI)x = y, with K and y centered and weighted on the
 * training rows. Each Lanczos vector's validation predictions are kept, so a new alpha reads no X.
 */
export class DualRidge {
  readonly #data: ProblemData;
  readonly #kernel: RowKernel;
  readonly #train: WeightedRows;
  readonly #val: WeightedRows;
  readonly #lanczos: ShiftedLanczos;
  readonly #basisPredictions: Float64Array[] = [];
  readonly #valTargets: Float64Array;
  /** K is divided by `#trace`, and y by `#targetNorm`. */
  readonly #trace: number;
  readonly #targetNorm: number;

  /** `trace` is the sum of the scaled columns' variances on the training rows. */
  constructor(data: ProblemData, fold: Fold, kernel: RowKernel, trace: number) {
    const { weights, settings } = data;
    const getWeights = (rows: Int32Array): Float64Array =>
      normalizeWeights(rows.length, weights && take(weights, rows));
    [this.#train, this.#val] = [fold.train, fold.val].map((allRows) => {
      const rows = allRows.filter((row) => weights?.[row] !== 0);
      return { rows, rootWeights: getWeights(rows).map(Math.sqrt) };
    });
    const { rows } = this.#train;
    const { mean, deviation } = moments(take(settings.y, rows), getWeights(rows));
    const center = settings.fitIntercept ? mean : 0;
    this.#data = data;
    this.#kernel = kernel;
    this.#trace = trace;
    this.#targetNorm = Math.hypot(deviation, mean - center) || 1;
    this.#valTargets = gatherCentered(settings.y, this.#val, center, this.#targetNorm);
    const rhs = gatherCentered(settings.y, this.#train, center, this.#targetNorm);
    this.#lanczos = new ShiftedLanczos(kernel.workspace, (vector) => this.#multiply(vector), rhs);
  }

  /** Validates the solution at `alpha`, unless rounding error would distort the result. */
  *validate(alpha: number, tol: number): Steps<DualValidation | undefined> {
    const shift = alpha / this.#trace;
    const maxResidual = Math.max(MIN_RESIDUAL, RESIDUAL_PER_TOL * tol);
    const { x, derivative, residualNorm } = yield* this.#lanczos.solve(shift, maxResidual);
    if (norm(x) > MAX_DUAL_NORM) return undefined;
    const errors = this.#valTargets.map((target) => -target);
    const errorDerivatives = new Float64Array(errors.length);
    for (let k = 0; k < x.length; k++) {
      addScaled(errors, x[k], this.#basisPredictions[k]);
      addScaled(errorDerivatives, derivative[k], this.#basisPredictions[k]);
    }
    const nullLoss = this.#targetNorm ** 2 / 2;
    return {
      loss: nullLoss * computeDotProduct(errors, errors),
      hypergrad: (2 * nullLoss * computeDotProduct(errors, errorDerivatives)) / this.#trace,
      // The training residuals y − Kx equal αx.
      trainingLoss: nullLoss * shift ** 2 * computeDotProduct(x, x),
      dualGap: nullLoss * residualNorm ** 2,
    };
  }

  /** The coefficients on X's columns. */
  *computeCoef(alpha: number): Steps<Float64Array> {
    const { x } = yield* this.#lanczos.solve(alpha / this.#trace, MIN_RESIDUAL);
    const coef = this.#kernel.computeCoef(this.#scatterDual(this.#lanczos.expandCoordinates(x)));
    return coef.map((value) => (value / this.#trace) * this.#targetNorm);
  }

  /** A dual vector as multipliers of all rows. With an intercept they sum to 0, centering X. */
  #scatterDual(vector: Float64Array): Float64Array {
    const { rows, rootWeights } = this.#train;
    const mean = this.#data.settings.fitIntercept ? computeDotProduct(rootWeights, vector) : 0;
    const multipliers = new Float64Array(this.#data.design.rows);
    for (let i = 0; i < rows.length; i++)
      multipliers[rows[i]] = rootWeights[i] * (vector[i] - mean * rootWeights[i]);
    return multipliers;
  }

  *#multiply(vector: Float64Array): Steps<Float64Array> {
    const scores = yield* this.#kernel.multiply(this.#scatterDual(vector));
    const mean = this.#data.settings.fitIntercept
      ? computeDotProduct(this.#train.rootWeights, gatherCentered(scores, this.#train, 0, 1))
      : 0;
    this.#basisPredictions.push(gatherCentered(scores, this.#val, mean, this.#trace));
    yield;
    return gatherCentered(scores, this.#train, mean, this.#trace);
  }
}
