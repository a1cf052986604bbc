// The Gram and dual forms, which replace the primal solver in the search of a ridge.
import { computeDotProduct, range } from "@tunekit/linalg";
import type { DatafitInput } from "@tunekit/model";
import { runAsync, type Steps } from "@tunekit/parallel";
import type { Alpha } from "../alpha.js";
import type { BaseProblem } from "../base-problem.js";
import { createFullView, getView, groupRidges, wrapView } from "../base-problem.js";
import { computeColumnStats, summarizeDeviations } from "../column-stats.js";
import { implicit } from "../hypergrad/implicit.js";
import { isPlainRidge, type ProblemData } from "../problem-data.js";
import { DEFAULT_LIMITS } from "../prox-newton/prox-newton-solver.js";
import type { RowView } from "../row-view.js";
import { DualForm } from "./dual-form.js";
import { DualRidge } from "./dual-ridge.js";
import { createGramRidge } from "./gram-ridge.js";
import { PathSolver, type Validation, type Validator } from "./path-solver.js";

/** A {@link Validator} that may leave an alpha to the primal form. */
type RidgeValidator = (...args: Parameters<Validator>) => Promise<Validation | undefined>;

/** The dual form for `foldCount` folds, if `data` is a plain ridge and that form is faster. */
export function createDualForm(data: ProblemData, foldCount: number): DualForm | undefined {
  const isDual = isPlainRidge(data) && DualForm.isFaster(data, foldCount);
  return isDual ? new DualForm(data, foldCount) : undefined;
}

function* createDualRidge(view: RowView, val: Int32Array): Steps<DualRidge | undefined> {
  const { dualForm, data, rows: train } = view;
  const stats = computeColumnStats(data, yield* view.getLoss());
  const kernel = dualForm?.getKernel(stats);
  return kernel && new DualRidge(data, { train, val }, kernel, summarizeDeviations(stats).trace);
}

/** After a search in the dual form, its solution at `alpha`, which the primal solver only confirms. */
export function* computeDualStart(view: RowView, alpha: Alpha): Steps<Float64Array | undefined> {
  if (!view.dualForm?.isInUse || !view.data.isQuadratic || alpha === 0) return undefined;
  const ridge = yield* createDualRidge(view, new Int32Array(0));
  return ridge && (yield* ridge.computeCoef(alpha as number));
}

/** A validator in the Gram or the dual form, if either applies. */
function* createRidgeValidator(
  train: BaseProblem,
  val: BaseProblem,
  datafit?: DatafitInput,
): Steps<RidgeValidator | undefined> {
  const view = getView(train);
  const { data, dualForm } = view;
  const valRows = getView(val).rows;

  if (view.usesGram) {
    const solveRidge = yield* createGramRidge(yield* view.getSlice());
    if (!solveRidge) return undefined;
    return async ({ alpha, tol = DEFAULT_LIMITS.tol }, { signal }) => {
      const { derivative, ...fit } = await runAsync(solveRidge(alpha as number, tol), signal);
      const { value, gradient } = await runAsync(val.loss(fit, datafit), signal);
      const { coef, intercept } = gradient();
      const hypergrad = computeDotProduct(coef, derivative.coef) + intercept * derivative.intercept;
      return { ...fit, loss: value, hypergrad, status: "converged" };
    };
  }
  if (!dualForm) return undefined;

  const coef = new Float64Array(0);
  if (data.isQuadratic && !datafit) {
    const ridge = yield* createDualRidge(view, valRows);
    if (!ridge) return undefined;
    const activeSet = range(data.design.features);
    return async ({ alpha, tol = DEFAULT_LIMITS.tol }, { signal }) => {
      const validation = await runAsync(ridge.validate(alpha as number, tol), signal);
      return validation && { ...validation, coef, activeSet, status: "converged" };
    };
  }

  // For any other loss, solve the primal form on a square root of the kernel matrix.
  const kernel = dualForm.getKernel(computeColumnStats(data, yield* view.getLoss()));
  if (!kernel) return undefined;
  const X = yield* kernel.computeSquareRoot(view.rows);
  const reduced = wrapView(
    createFullView({ ...data.settings, X, standardize: false }, data.components),
  );
  const solver = new PathSolver(reduced.slice(view.rows), true);
  const validate = solver.createValidator(reduced.slice(valRows), datafit);
  return async ({ x0: _, ...rest }, methods) => ({ ...(await validate(rest, methods)), coef });
}

/** Uses a ridge form for each request that one applies to, and `validatePrimal` for the others. */
export function wrapValidator(
  validatePrimal: Validator,
  train: BaseProblem,
  val: BaseProblem,
  datafit?: DatafitInput,
): Validator {
  const view = getView(train);
  const groupRidge = view.usesGram || datafit ? undefined : groupRidges.get(view.data);
  let validateRidge: RidgeValidator | undefined;
  return async (request, methods) => {
    const isBuiltIn = !methods.solver && methods.hypergrad === implicit;
    if (groupRidge && isBuiltIn && !request.needsCoef) {
      const steps = groupRidge.validate(
        { train: view.rows, val: getView(val).rows },
        request.alpha as Float64Array,
      );
      const empty = {
        coef: new Float64Array(0),
        activeSet: new Int32Array(0),
        dualGap: 0,
        trainingLoss: Number.NaN,
      };
      return {
        ...(await runAsync(steps, methods.signal)),
        ...empty,
        isApproximate: true,
        status: "converged",
      };
    }
    if (!train.isPlainRidge || !isBuiltIn || request.needsCoef || request.alpha === 0)
      return validatePrimal(request, methods);
    validateRidge ??=
      (await runAsync(createRidgeValidator(train, val, datafit), methods.signal)) ?? validatePrimal;
    return (await validateRidge(request, methods)) ?? validatePrimal(request, methods);
  };
}
