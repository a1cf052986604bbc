// Iterative differentiation: run coordinate descent from zero, and differentiate its updates. With
// g the gradient and L the curvature, θ ← prox(θ − g/L) has the derivative prox′·(dθ − dg/L −
// sign·dφ′/L).
import { computeDotProduct, TunekitError, take } from "@tunekit/linalg";
import type { HessianCursor } from "../loss/mean-loss.js";
import type { SolveStatus } from "../prox-newton/prox-newton-solver.js";
import { centerGradient, QuadraticSubproblem } from "../prox-newton/quadratic-subproblem.js";
import { createHypergradMethod, type HypergradMethod, type HypergradRequest } from "./method.js";

/** Limits on time (a few seconds of coordinate updates) and on memory (160 MB). */
const MAX_UPDATES = 2e8;
const MAX_STORED_VALUES = 2e7;

/** The fixed cost of a sweep, in coordinate updates, which bounds the time on tiny problems. */
const SWEEP_OVERHEAD = 100;
/** Smaller relative steps are rounding error. */
const MIN_TOL = 1e-11;

type Differentiate = (
  subproblem: QuadraticSubproblem,
  request: HypergradRequest,
  out: Float64Array,
) => SolveStatus;

/** A method that calls `run` on the subproblem of all variables, starting at the null model. */
function createUnrolledMethod(name: string, run: Differentiate): HypergradMethod {
  return createHypergradMethod(name, function* (request, out) {
    const { slice, penalty } = request;
    const { isQuadratic, layout, settings } = slice.data;
    if (!isQuadratic || layout.ids.length < layout.variables.length) {
      const subject = isQuadratic
        ? "a penalty on groups"
        : `the ${settings.datafit.name ?? "given"} loss`;
      const message = `${name} differentiates coordinate descent on the squared loss, and cannot take ${subject}. Use implicit or implicitForward.`;
      throw new TunekitError("unsupported", message);
    }
    const { theta, pointLoss } = slice.nullState;
    const { variables } = layout;
    const hessian = yield* pointLoss.computeHessian({ variables, scales: slice.stats.scales });
    const nullGradient = take(slice.nullGradient, variables);
    const gradient = centerGradient(hessian, nullGradient, variables.length - 1);
    const start = take(theta, variables);
    return slice.data.design.workspace.withScratch(() =>
      run(new QuadraticSubproblem(penalty, layout, hessian, start, gradient), request, out),
    );
  });
}

/** Runs until convergence, or until `onUpdate`, called for each non-zero update, returns false. */
function runCoordinateDescent(
  subproblem: QuadraticSubproblem,
  tol: number,
  onUpdate: (k: number, proxDerivative: number) => boolean,
): SolveStatus {
  const { penalty, theta, hessian } = subproblem;
  let targetDecrease = 0;
  for (let updates = 0; updates < MAX_UPDATES; updates += theta.length + SWEEP_OVERHEAD) {
    let decrease = 0;
    for (let k = 0; k < theta.length; k++) {
      const previous = theta[k];
      const curvature = hessian.diagonal[k];
      decrease += subproblem.updateCoordinate(k);
      if (previous === 0 && theta[k] === 0) continue;
      const totalCurvature = curvature + penalty.computeCurvature(k, Math.abs(theta[k]));
      const proxDerivative = theta[k] === 0 ? 0 : curvature / totalCurvature;
      if (!onUpdate(k, proxDerivative)) return "max_iterations";
    }
    if (updates === 0) targetDecrease = Math.max(tol, MIN_TOL) ** 2 * decrease;
    if (decrease <= targetDecrease) return "converged";
  }
  return "max_iterations";
}

const differentiateForward: Differentiate = (subproblem, request, out) => {
  const { penalty, theta, hessian } = subproblem;
  const { design } = request.slice.data;
  // dθ/dα is zero, and is not stored, until that alpha first affects an update.
  const derivatives = new Map<number, { values: Float64Array; cursor: HessianCursor }>();
  const size = theta.length + (hessian.matrix?.length ?? 2 * design.rows);
  const alphaDerivative = new Float64Array(out.length);
  const status = runCoordinateDescent(subproblem, request.tol, (k, proxDerivative) => {
    alphaDerivative.fill(0);
    penalty.addAlphaDerivative(k, Math.abs(theta[k]), Math.sign(theta[k]), alphaDerivative);
    for (let a = 0; a < alphaDerivative.length; a++) {
      if (alphaDerivative[a] === 0 || derivatives.has(a)) continue;
      if (derivatives.size * size > MAX_STORED_VALUES) {
        const message = `forward keeps a derivative for each alpha in use, and ${derivatives.size} of them fill its memory. Use backward or implicit.`;
        throw new TunekitError("too_large", message);
      }
      const cursor = hessian.createCursor();
      derivatives.set(a, { values: new Float64Array(theta.length), cursor });
    }
    for (const [a, { values, cursor }] of derivatives) {
      const step = (cursor.getProduct(k) + alphaDerivative[a]) / hessian.diagonal[k];
      const next = proxDerivative * (values[k] - step);
      cursor.move(k, next - values[k]);
      values[k] = next;
    }
    return true;
  });
  const gradient = request.projectGradient(hessian);
  for (const [a, { values }] of derivatives) out[a] = computeDotProduct(gradient, values);
  return status;
};

const differentiateBackward: Differentiate = (subproblem, request, out) => {
  const { penalty, theta, hessian } = subproblem;
  const tape: number[] = [];
  const status = runCoordinateDescent(
    subproblem,
    request.tol,
    (k, proxDerivative) => tape.push(k, proxDerivative, theta[k]) < MAX_STORED_VALUES,
  );

  // The adjoint is `directAdjoint` minus the cursor's Hessian product.
  const directAdjoint = request.projectGradient(hessian);
  const cursor = hessian.createCursor();
  for (let index = tape.length - 3; index >= 0; index -= 3) {
    const [k, proxDerivative, value] = [tape[index], tape[index + 1], tape[index + 2]];
    const adjoint = directAdjoint[k] - cursor.getProduct(k);
    const step = (proxDerivative * adjoint) / hessian.diagonal[k];
    penalty.addAlphaDerivative(k, Math.abs(value), -step * Math.sign(value), out);
    directAdjoint[k] += (proxDerivative - 1) * adjoint;
    cursor.move(k, step);
  }
  return status;
};

/** Forward mode: propagates dθ/dα through every update (Franceschi et al., 2017). */
export const forward: HypergradMethod = createUnrolledMethod("forward", differentiateForward);

/** Reverse mode: records every update, then backpropagates through them (Domke, 2012). */
export const backward: HypergradMethod = createUnrolledMethod("backward", differentiateBackward);
