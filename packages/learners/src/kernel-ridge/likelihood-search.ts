import type {
  Batch,
  LikelihoodGradient,
  LikelihoodParams,
  LikelihoodTerms,
} from "@tunekit/kernels/gaussian-process";
import type { FitContext } from "@tunekit/model";
import { lbfgs, minimizeAsync } from "@tunekit/optimizers";
import { chooseThreads } from "@tunekit/parallel";
import { poolFor } from "../pool.js";
import { evaluateLikelihoods, type LikelihoodRequest } from "./jobs.js";
import type { TuningSummary } from "./module.js";

/** One tuned value. `index` selects an entry of `lengthScale` or `warp`. */
export interface TunedParam {
  name: keyof LikelihoodGradient;
  index?: number;
}

/** Maps an unconstrained coordinate to a parameter. */
interface Transform {
  toValue(x: number): number;
  toCoordinate(value: number): number;
  getDerivative(value: number): number;
}

const LOG: Transform = { toValue: Math.exp, toCoordinate: Math.log, getDerivative: (v) => v };

const LOGIT: Transform = {
  toValue: (x) => 1 / (1 + Math.exp(-x)),
  toCoordinate: (value) => Math.log(value / (1 - value)),
  getDerivative: (value) => value * (1 - value),
};

/** The search range of a parameter, and a weak Gaussian prior on its coordinate around `start`. */
interface Domain {
  transform: Transform;
  start: number;
  min: number;
  max: number;
  priorDeviation: number;
}

/** Variances are relative to the radial kernel's. This range keeps A well enough conditioned. */
const VARIANCE_DOMAIN = { transform: LOG, min: 1e-6, max: 1e3, priorDeviation: 5 };

/**
 * The priors favor a smooth function with little noise, weak warps and a dominant linear trend, so a
 * small table extrapolates as a linear model does unless its likelihood says otherwise.
 */
const DOMAINS: Record<Exclude<TunedParam["name"], "lengthScale">, Domain> = {
  alpha: { ...VARIANCE_DOMAIN, start: 0.01 },
  groupVariance: { ...VARIANCE_DOMAIN, start: 0.005 },
  trendVariance: { ...VARIANCE_DOMAIN, start: 20, priorDeviation: 1.5 },
  smoothness: { transform: LOGIT, start: 0.95, min: 0.0025, max: 1 - 1e-6, priorDeviation: 4 },
  warp: { transform: LOGIT, start: 0.18, min: 0.001, max: 0.999, priorDeviation: 2 },
};

/** A length scale stays within this factor of its initial value. */
const LENGTH_SCALE_RANGE = 1000;

/** The prior deviations of the mean log length scale, and of each around that mean. */
const MEAN_LOG_SCALE_DEVIATION = 3;
const LOG_SCALE_DEVIATION = 1.5;

/** A floor on zᵀA⁻¹z per row, which keeps the likelihood finite for a constant target. */
const MIN_QUADRATIC_FORM = 1e-12;

/**
 * The score is proportional to the predictive deviation, so the search ends once an iteration gains
 * under 0.15% of it. Beyond that and this budget, the likelihood improves but the test error does not.
 */
const LBFGS_OPTIONS = {
  scoreTol: 1.5e-3,
  tol: 1e-9,
  maxEvaluations: 30,
  initialStep: 2,
  maxStep: 2,
  memory: 20,
};

/** The milliseconds of a search, per cubed row count of each batch. */
const SEARCH_COST_MS = 1.5e-6;

type Axis = TunedParam & Domain;

function readParam(params: LikelihoodGradient, { name, index = 0 }: TunedParam): number {
  const value = params[name];
  return typeof value === "number" ? value : value[index];
}

function createAxes(initial: LikelihoodParams, tuned: TunedParam[]): Axis[] {
  const scaleCount = tuned.filter(({ name }) => name === "lengthScale").length;
  return tuned.map((param) => {
    if (param.name !== "lengthScale") return { ...param, ...DOMAINS[param.name] };
    const start = readParam(initial, param);
    const [min, max] = [start / LENGTH_SCALE_RANGE, start * LENGTH_SCALE_RANGE];
    const priorDeviation = MEAN_LOG_SCALE_DEVIATION * Math.sqrt(scaleCount);
    return { ...param, transform: LOG, start, min, max, priorDeviation };
  });
}

/** Returns the negative log prior at `x`, and adds its gradient to `gradient`. */
function addPrior(x: Float64Array, axes: Axis[], gradient: Float64Array): number {
  const shifts = x.map((value, i) => value - axes[i].transform.toCoordinate(axes[i].start));
  const scaleShifts = shifts.filter((_, i) => axes[i].name === "lengthScale");
  const meanShift = scaleShifts.reduce((sum, shift) => sum + shift / scaleShifts.length, 0);
  let value = 0;
  for (const [i, { name, priorDeviation }] of axes.entries()) {
    const fromMean = name === "lengthScale" ? shifts[i] - meanShift : 0;
    value += ((shifts[i] / priorDeviation) ** 2 + (fromMean / LOG_SCALE_DEVIATION) ** 2) / 2;
    gradient[i] += shifts[i] / priorDeviation ** 2 + fromMean / LOG_SCALE_DEVIATION ** 2;
  }
  return value;
}

/**
 * Maximizes the posterior of the `tuned` parameters by L-BFGS; the others keep their `initial` values.
 * The batches are treated as independent, and the overall signal variance is profiled out.
 */
export function maximizeLikelihood(
  batches: Batch[],
  initial: LikelihoodParams,
  tuned: TunedParam[],
  { threads: requestedThreads, signal, onProgress }: FitContext,
): Promise<{ params: LikelihoodParams; tuning: TuningSummary }> {
  const axes = createAxes(initial, tuned);
  const rowCount = batches.reduce((sum, { targets }) => sum + targets.length, 0);
  const cost = batches.reduce((sum, { targets }) => sum + SEARCH_COST_MS * targets.length ** 3, 0);
  const threads = Math.min(batches.length, chooseThreads(requestedThreads, cost));
  const getCoordinates = (key: "start" | "min" | "max"): number[] =>
    axes.map((axis) => axis.transform.toCoordinate(axis[key]));

  function toParams(x: Float64Array): LikelihoodParams {
    const params = {
      ...initial,
      lengthScale: initial.lengthScale.slice(),
      warp: initial.warp.slice(),
    };
    for (const [i, { name, index = 0, transform }] of axes.entries()) {
      if (name === "lengthScale" || name === "warp") params[name][index] = transform.toValue(x[i]);
      else params[name] = transform.toValue(x[i]);
    }
    return params;
  }

  const pool = poolFor({ evaluateLikelihoods });
  return pool.withCrew("evaluateLikelihoods", batches, { threads, signal }, async (workers) => {
    function requestAll<Result>(request: Omit<LikelihoodRequest, "batch">): Promise<Result[]> {
      const requests = batches.map((_, batch) => ({ ...request, batch }));
      return workers.map(requests, { pinned: true }) as Promise<Result[]>;
    }

    /** The score: the exponential of the negative log posterior per row. */
    async function evaluate(x: Float64Array): Promise<{ value: number; gradient: Float64Array }> {
      const params = toParams(x);
      let quadraticForm = MIN_QUADRATIC_FORM * rowCount;
      let value = 0;
      for (const terms of await requestAll<LikelihoodTerms>({ params })) {
        quadraticForm += terms.quadraticForm;
        value += terms.logDeterminant / 2;
      }
      const precision = rowCount / quadraticForm;
      const parts = await requestAll<LikelihoodGradient>({ params, precision });
      const gradient = Float64Array.from(axes, (axis) => {
        const derivative = parts.reduce((sum, part) => sum + readParam(part, axis), 0);
        return derivative * axis.transform.getDerivative(readParam(params, axis));
      });
      value += addPrior(x, axes, gradient) - (rowCount / 2) * Math.log(precision);
      const score = Math.exp(value / rowCount);
      return { value: score, gradient: gradient.map((entry) => (score * entry) / rowCount) };
    }

    const { x, status, evaluations } = await minimizeAsync(evaluate, {
      optimizer: lbfgs(LBFGS_OPTIONS),
      start: getCoordinates("start"),
      bounds: { lower: getCoordinates("min"), upper: getCoordinates("max") },
      signal,
      onIteration: ({ iter, x: point, score }) =>
        onProgress?.({
          stage: "lbfgs",
          step: iter,
          params: { alpha: toParams(point).alpha },
          score,
        }),
    });
    return { params: toParams(x), tuning: { status, evaluations } };
  });
}
