// Conversions between coefficients on X, weights on the shifted design, and theta = weight / scale.
import { checkList, toVector, type VectorInput } from "@tunekit/linalg";
import type { SparseWeights } from "./loss/mean-loss.js";
import type { ProblemData } from "./problem-data.js";
import type { BlockPenalty } from "./prox-newton/block-penalty.js";
import type { SolverState } from "./prox-newton/prox-newton-solver.js";
import type { Slice } from "./slice.js";

/** A linear model in the units of X and y, or a gradient with respect to one. */
export interface Fit {
  /** With several outputs, the coefficients of each output in turn. */
  coef: Float64Array;
  intercept: number;
  /** Every output's intercept, if there are several. */
  intercepts?: Float64Array;
}

/** A fit, and the indices of its non-zero coefficients. */
export interface SparseFit extends Fit {
  activeSet: Int32Array;
}

/** The solver state of each returned `coef` array, so that a warm start repeats no work. */
const stateCache = new WeakMap<object, { slice: Slice; state: SolverState }>();

/** Reads one entry, and throws unless it is finite. Validating the whole vector would cost more. */
export function readFiniteEntry(where: string, vector: VectorInput, index: number): number {
  return Number.isFinite(vector[index]) ? vector[index] : toVector(where, vector)[index];
}

/** Validates the shape of a fit, or of a gradient in one, and returns its intercepts. */
export function readIntercepts(where: string, data: ProblemData, fit: Fit): Float64Array {
  checkList(`${where}.coef`, fit?.coef, data.outputs * data.design.features);
  return toVector(`${where}.intercept`, fit.intercepts ?? [fit.intercept], data.outputs);
}

/** A fit that has `intercepts` only if there are several. */
function createFit(coef: Float64Array, intercepts: Float64Array): Fit {
  const fit = { coef, intercept: intercepts[0] };
  return intercepts.length > 1 ? { ...fit, intercepts } : fit;
}

/** Caches the solver state that `coef` was computed from. */
export function cacheState(coef: Float64Array, slice: Slice, state: SolverState): void {
  stateCache.set(coef, { slice, state });
}

/** Converts a solver state to coefficients on X. */
export function toFit(slice: Slice, state: SolverState): SparseFit {
  const { design, outputs, scoreOffset } = slice.data;
  const { features, shifts } = design;
  const { scales } = slice.stats;
  const coef = new Float64Array(outputs * features);
  const intercepts = new Float64Array(outputs).fill(scoreOffset);
  const variables = state.blocks?.variables ?? new Int32Array(0);
  const active = new Int32Array(variables.length);
  let count = 0;
  for (let k = 0; k < variables.length; k++) {
    const variable = variables[k];
    const output = Math.floor(variable / (features + 1));
    const j = variable - output * (features + 1);
    const weight = state.theta[variable] * scales[j];
    if (weight === 0) continue;
    intercepts[output] += j === features ? weight : -weight * shifts[j];
    if (j === features) continue;
    coef[variable - output] = weight;
    active[count++] = variable - output;
  }
  cacheState(coef, slice, state);
  const activeSet = active.slice(0, count);
  // Variables are in ascending order unless the penalty has groups.
  if (slice.data.settings.penalty.groups) activeSet.sort();
  return { ...createFit(coef, intercepts), activeSet };
}

/** Converts a fit to weights on the design's columns, for scores that `scoreOffset` is added to. */
export function toSparseWeights(
  where: string,
  data: ProblemData,
  fit: Fit,
  scoreOffset: number,
): SparseWeights {
  const { features, shifts } = data.design;
  const intercepts = readIntercepts(where, data, fit);
  const { coef } = fit;
  const name = `${where}.coef`;
  let count = data.outputs;
  for (let index = 0; index < coef.length; index++) if (coef[index] !== 0) count++;
  const [variables, values] = [new Int32Array(count), new Float64Array(count)];
  for (let output = 0, k = 0; output < data.outputs; output++, k++) {
    let intercept = intercepts[output] - scoreOffset;
    for (let j = 0, index = output * features; j < features; j++, index++) {
      if (coef[index] === 0) continue;
      intercept += readFiniteEntry(name, coef, index) * shifts[j];
      variables[k] = index + output;
      values[k++] = coef[index];
    }
    variables[k] = output * (features + 1) + features;
    values[k] = intercept;
  }
  return { variables, values };
}

/** The cached state of `coef`, unless it belongs to another slice or has been modified. */
function getCachedState(slice: Slice, coef: VectorInput): SolverState | undefined {
  const cached = stateCache.get(coef);
  if (cached?.slice !== slice) return undefined;
  const { scales } = slice.stats;
  const { theta } = cached.state;
  for (let index = 0, variable = 0; variable < theta.length; variable++) {
    for (let j = 0; j < scales.length - 1; j++) {
      if (coef[index++] !== theta[variable++] * scales[j]) return undefined;
    }
  }
  return cached.state;
}

/** Converts weights to theta. Constant columns and weights that violate `nonNegative` get 0. */
function toTheta({ stats, data }: Slice, { variables, values }: SparseWeights): Float64Array {
  const { scales } = stats;
  const theta = new Float64Array(data.layout.variables.length);
  for (let k = 0; k < variables.length; k++) {
    const j = variables[k] % scales.length;
    const isInfeasible = data.settings.nonNegative && values[k] < 0 && j < scales.length - 1;
    if (scales[j] > 0 && !isInfeasible) theta[variables[k]] = values[k] / scales[j];
  }
  return theta;
}

/** Converts a gradient in sparse weights to one in the non-zero coefficients and intercepts. */
export function toFitGradient(
  { design, outputs }: ProblemData,
  { variables }: SparseWeights,
  gradient: Float64Array,
): Fit {
  const { features, shifts } = design;
  const coef = new Float64Array(outputs * features);
  const intercepts = new Float64Array(outputs);
  // Each output's intercept comes after its coefficients.
  for (let k = variables.length - 1, output = outputs; k >= 0; k--) {
    const j = variables[k] % (features + 1);
    if (j === features) intercepts[--output] = gradient[k];
    else coef[variables[k] - output] = gradient[k] + shifts[j] * intercepts[output];
  }
  return createFit(coef, intercepts);
}

/** The solver state at a fit, which may come from any solver. */
export function getFitState(slice: Slice, penalty: BlockPenalty, fit: Fit): SolverState {
  const cached = getCachedState(slice, fit?.coef);
  if (cached) return cached;
  const weights = toSparseWeights(
    "the hypergradient's fit",
    slice.data,
    fit,
    slice.data.scoreOffset,
  );
  return slice.createState(toTheta(slice, weights), penalty);
}

/** The solver state at `x0`, with intercepts that give the null model's mean score. */
export function getInitialState(slice: Slice, penalty: BlockPenalty, x0: VectorInput): SolverState {
  const cached = getCachedState(slice, x0);
  if (cached) return cached;
  const { data, stats, nullState } = slice;
  const { features } = data.design;
  const coef = toVector("solve: x0", x0, data.outputs * features);
  const fit = createFit(coef, new Float64Array(data.outputs));
  const theta = toTheta(slice, toSparseWeights("solve: x0", data, fit, 0));
  for (let first = 0; data.settings.fitIntercept && first < theta.length; first += features + 1) {
    let intercept = nullState.theta[first + features];
    for (let j = 0; j < features; j++) {
      intercept -=
        (theta[first + j] - nullState.theta[first + j]) * stats.scales[j] * stats.means[j];
    }
    theta[first + features] = intercept;
  }
  return slice.createState(theta, penalty);
}
