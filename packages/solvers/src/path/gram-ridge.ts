// The Gram form of a ridge: (H + αI)θ = −g, where H is the covariance of the scaled columns and g
// is the gradient at the null model.
import { computeDotProduct, norm, range, Workspace } from "@tunekit/linalg";
import type { Steps } from "@tunekit/parallel";
import { summarizeDeviations } from "../column-stats.js";
import type { Fit, SparseFit } from "../fit.js";
import type { Slice } from "../slice.js";
import { ShiftedLanczos } from "./shifted-lanczos.js";

/** A ridge's solution at one alpha. */
interface RidgeFit extends SparseFit {
  /** The derivative of the fit in alpha. */
  derivative: Fit;
  dualGap: number;
  trainingLoss: number;
}

/** Solves one ridge at any positive alpha, to a duality gap of `tol` times the null loss. */
export type GramRidge = (alpha: number, tol: number) => Steps<RidgeFit>;

/** With fewer features, a Cholesky factorization per alpha is faster. */
const MIN_FEATURES = 150;
/** A Krylov method converges too slowly when the columns' deviations differ by more. */
const MAX_DEVIATION_RATIO = 30;
/** The relative residual at any `tol`. The derivative needs it, and further steps cost little. */
const MAX_RESIDUAL = 1e-7;

/** Solves a plain ridge from one Lanczos basis of its Gram matrix, unless that would be slower. */
export function* createGramRidge(slice: Slice): Steps<GramRidge | undefined> {
  const { features, shifts } = slice.data.design;
  const { min, max } = summarizeDeviations(slice.stats);
  if (features < MIN_FEATURES || max > MAX_DEVIATION_RATIO * min) return undefined;
  const { theta, pointLoss } = slice.nullState;
  const { scales } = slice.stats;
  const hessian = yield* pointLoss.computeHessian({ variables: range(features), scales });
  const trace = hessian.diagonal.reduce((a, b) => a + b);
  const gradientNorm = norm(slice.nullGradient, 0, features);
  if (!(trace > 0 && gradientNorm > 0)) return undefined;

  const workspace = Workspace.borrow(8 * features ** 2 + ShiftedLanczos.countBytes(features));
  const { address, length } = workspace.allocateFloat64(hessian.matrix as Float64Array);
  workspace.simd.shiftScale(address, 0, 1 / trace, address, length);
  const product = workspace.allocateFloat64(features);
  function* multiply(vector: Float64Array): Steps<Float64Array> {
    workspace.simd.multiplySymmetric(address, features, vector.byteOffset, product.address);
    yield;
    return product.values;
  }
  const rhs = slice.nullGradient.subarray(0, features).map((value) => -value / gradientNorm);
  const lanczos = new ShiftedLanczos(workspace, multiply, rhs);
  const nullIntercept = slice.data.scoreOffset + theta[features] * scales[features];
  const thetaScale = gradientNorm / trace;

  /** The change in the fit when theta changes by `factor` times a vector in the Lanczos basis. */
  function toFitChange(coordinates: Float64Array, factor: number): Fit {
    const steps = lanczos.expandCoordinates(coordinates);
    const coef = steps.map((step, j) => factor * step * scales[j]);
    const centering = factor * computeDotProduct(steps, hessian.offsets);
    return { coef, intercept: -centering - computeDotProduct(coef, shifts) };
  }

  return function* (alpha, tol) {
    // The duality gap is (residual norm × gapScale)².
    const gapScale = gradientNorm / Math.sqrt(2 * alpha);
    const maxResidual = Math.min(MAX_RESIDUAL, Math.sqrt(tol * pointLoss.value) / gapScale);
    const { x, derivative, residualNorm } = yield* lanczos.solve(alpha / trace, maxResidual);
    const { coef, intercept } = toFitChange(x, thetaScale);
    // At the solution, the loss is the null loss less (−gᵀθ + α‖θ‖²)/2.
    const decrease =
      (gradientNorm * thetaScale * (x[0] + (alpha / trace) * computeDotProduct(x, x))) / 2;
    return {
      coef,
      intercept: nullIntercept + intercept,
      activeSet: range(features).filter((j) => coef[j] !== 0),
      derivative: toFitChange(derivative, thetaScale / trace),
      dualGap: (residualNorm * gapScale) ** 2,
      trainingLoss: Math.max(0, pointLoss.value - decrease),
    };
  };
}
