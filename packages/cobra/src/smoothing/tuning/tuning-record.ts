import { type Diagnostics, saved } from "@tunekit/model";
import type { Iteration, Status } from "@tunekit/optimizers";
import * as v from "valibot";

/** One evaluation of a search, not in log scale. `x` includes the fixed parameters. */
export interface TuningStep extends Iteration {
  params: Record<string, number>;
}

/** The result and history of the parameter search. */
export interface Optimization {
  /** The optimizer family that ran, or "fixed" if nothing was tuned. */
  method: "grad" | "grid" | "fixed";
  /** The name of the optimizer that ran, or "none". */
  optimizer: string;
  /** The reason, if `method` differs from the requested one. */
  note?: string;
  /** The names of `params`. */
  parameters: string[];
  params: number[];
  /** The exact cross-validated loss at `params`. */
  score: number;
  status: Status | "fixed";
  /** Whether `params` lie on a bound of the searched range or grid. */
  atBound: boolean;
  /** Objective evaluations by the scan and the optimizer. */
  evaluations: number;
  /** The validation rows with no neighbor at `params`, which got their fold's training mean. */
  fallbacks: number;
  /** The coarse scan that selected a gradient optimizer's starting point. */
  scan: TuningStep[];
  /** The optimizer's steps, or a grid's points. */
  history: TuningStep[];
}

/**
 * The saved form of an {@link Optimization}. Each step is stored as its parameters, gradient, score
 * and learning rate.
 */
export interface TuningRecord extends Omit<Optimization, "scan" | "history"> {
  scan: Float64Array;
  history: Float64Array;
}

/** Pairs `names` with `values`. */
export function toNamedValues(
  names: readonly string[],
  values: ArrayLike<number>,
): Record<string, number> {
  return Object.fromEntries(names.map((name, k) => [name, values[k]]));
}

function decodeSteps(table: Float64Array, names: string[], hasGradients: boolean): TuningStep[] {
  const size = names.length;
  const width = 2 * size + 2;
  return Array.from({ length: Math.floor(table.length / width) }, (_, i) => {
    const row = table.subarray(i * width, (i + 1) * width);
    const x = row.slice(0, size);
    const grad = row.slice(size, hasGradients ? 2 * size : size);
    const [score, lr] = row.subarray(2 * size);
    const params = toNamedValues(names, x);
    return { iter: i + 1, params, x, score, grad, gradNorm: Math.hypot(...grad), lr };
  });
}

/** Decodes a saved record into a new {@link Optimization}. */
export function toOptimization(tuning: TuningRecord): Optimization {
  const { parameters, params, scan, history, method } = tuning;
  return {
    ...tuning,
    parameters: [...parameters],
    params: [...params],
    scan: decodeSteps(scan, parameters, false),
    history: decodeSteps(history, parameters, method === "grad"),
  };
}

/** "stalled" is absent: on a binned objective it means that only rounding error remains. */
const INCOMPLETE_STATUSES = ["max_iterations", "max_evaluations", "non_finite"];

/** Returns the tuning history, and a warning for each limit at which the search stopped. */
export function getTuningDiagnostics(
  tuning: TuningRecord,
): Pick<Diagnostics, "trials" | "warnings"> {
  const { scan, history, method, status, atBound, note } = toOptimization(tuning);
  const trials = [
    ...scan.map(({ params, score }) => ({ params, loss: score, isScan: true })),
    ...history.map(({ params, score, gradNorm }) => ({
      params,
      loss: score,
      ...(method === "grad" && { gradNorm }),
    })),
  ];
  const subject = `The search for ${tuning.parameters.join(" and ")}`;
  const warnings = note ? [note] : [];
  if (atBound) warnings.push(`${subject} ended at a bound of its range.`);
  if (INCOMPLETE_STATUSES.includes(status))
    warnings.push(`${subject} did not converge (${status}).`);
  return { trials, warnings };
}

/** The schema of a {@link TuningRecord}. */
export function createTuningSchema(): v.GenericSchema {
  return v.pipe(
    v.strictObject({
      method: v.picklist(["grad", "grid", "fixed"]),
      optimizer: v.string(),
      note: v.optional(v.string()),
      parameters: v.array(v.string()),
      params: v.array(v.pipe(saved.finite(), v.minValue(0))),
      score: saved.finite(),
      status: v.string(),
      atBound: v.boolean(),
      evaluations: saved.count(),
      fallbacks: saved.count(),
      scan: v.instance(Float64Array),
      history: v.instance(Float64Array),
    }),
    v.check((tuning) => tuning.parameters.length === tuning.params.length, "Expected named params"),
  );
}
