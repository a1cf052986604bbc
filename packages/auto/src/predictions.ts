import { formatCount } from "@tunekit/data/predict";
import { formatValue, type Matrix, TunekitError, take } from "@tunekit/linalg";
import {
  type Classifier,
  clipNegativeValues,
  type IntervalRegressor,
  type Label,
  type Regressor,
  type Task,
} from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import type { OutOfRange } from "./monitoring/out-of-range.js";

/** Any estimator. */
export type Model = Regressor | Classifier;

/** Regression targets, or class labels. */
export type Targets = Float64Array | Label[];

/** The costs and the positive class of a classifier, with labels as its `classes` spell them. */
export interface Decision {
  classCosts?: [Label, number][];
  positiveClass?: Label;
}

/** The optional outputs of a prediction. */
export interface OutputOptions {
  /** Each class's probability, for a classifier. */
  probabilities?: boolean;
  /** The coverage level of prediction intervals, such as 0.9, for a regressor. */
  interval?: number;
}

/** The rules for {@link OutputOptions}. */
export function createOutputRules(): Rules<OutputOptions> {
  return {
    probabilities: rule.optional(rule.boolean()),
    interval: rule.optional(rule.number({ above: 0, below: 1 })),
  };
}

/** A model's outputs, one per row, in order. */
export interface RowOutputs {
  values: Targets;
  /** A row per prediction, in the order of `classes`. */
  probabilities?: number[][];
  classes?: Label[];
  intervals?: { level: number; lower: Float64Array; upper: Float64Array };
}

/** The outputs for the rows of a table, and what to be careful of. */
export interface Predictions extends RowOutputs {
  /** Empty for a model that has no record of its training table. */
  outOfRange: OutOfRange[];
  /** Messages about imputed values, unseen categories, values out of range and clipped predictions. */
  notes: string[];
}

/** The task that `Options` imply, since the other task would reject them. */
type ImpliedTask<Options> = Options extends { interval: number }
  ? "regression"
  : Options extends { probabilities: true }
    ? "classification"
    : Task;

/** {@link Predictions}, with the types that the task and the requested outputs determine. */
export type PredictionsOf<T extends Task, Options> = Omit<Predictions, "values"> & {
  values: { regression: Float64Array; classification: Label[] }[T & ImpliedTask<Options>];
} & (Options extends { interval: number } ? Required<Pick<Predictions, "intervals">> : unknown) &
  (Options extends { probabilities: true }
    ? Required<Pick<Predictions, "probabilities" | "classes">>
    : unknown);

/** Rejects unknown `Options`, and those that a model of task `T` cannot serve. */
export type Supported<T extends Task, Options> = [T & ImpliedTask<Options>] extends [never]
  ? never
  : Record<Exclude<keyof Options, keyof OutputOptions>, never>;

/** Gathers the targets at `indices`. */
export function selectTargets(y: Targets, indices: Int32Array): Targets {
  return Array.isArray(y) ? Array.from(indices, (i) => y[i]) : take(y, indices);
}

/** Gathers the values and probabilities at `indices`. */
export function selectPredictions(
  { values, probabilities, classes }: RowOutputs,
  indices: Int32Array,
): RowOutputs {
  return {
    values: selectTargets(values, indices),
    probabilities: probabilities && Array.from(indices, (i) => probabilities[i]),
    classes,
  };
}

/** Predicts the class of least expected cost, which without costs is the most probable one. */
export function decideClasses(
  probabilities: number[][],
  classes: Label[],
  decision?: Decision,
): RowOutputs {
  const costByClass = new Map(decision?.classCosts);
  const costs = classes.map((label) => costByClass.get(label) ?? 1);
  const values = probabilities.map(
    (row) =>
      classes[row.reduce((best, p, c) => (p * costs[c] > row[best] * costs[best] ? c : best), 0)],
  );
  return { values, probabilities, classes };
}

/** Throws unless `model` is a fitted estimator. */
export function checkFitted(caller: string, model: Model): void {
  if (model?.isFitted) return;
  const actual = model?.type ? `an unfitted ${model.type}` : formatValue(model);
  const message = `${caller}: expected a fitted estimator, but got ${actual}.`;
  throw new TunekitError("invalid_model", message);
}

/** Whether an estimator calibrates its own intervals. */
function hasIntervals(model: Model): model is IntervalRegressor<object, unknown> {
  return model.task === "regression" && "predictInterval" in model;
}

/** Predicts encoded rows, with the requested outputs, in one pass. */
export function predictRows(
  model: Model,
  X: Matrix,
  { probabilities, interval: level }: OutputOptions,
  decision?: Decision,
): RowOutputs {
  if (probabilities && model.task === "regression") {
    throw new TunekitError(
      "unsupported",
      `${model.type} predicts numbers, so it has no class probabilities.`,
    );
  }
  if (level !== undefined) {
    if (!hasIntervals(model)) {
      throw new TunekitError(
        "unsupported",
        model.capabilities.predictsRisk
          ? `${model.type} predicts risk scores, so it gives no intervals.`
          : model.task === "regression"
            ? `This ${model.type} has no calibrated intervals. Refit it with fitTable or tunekit fit.`
            : `${model.type} predicts classes, so it gives no intervals.`,
      );
    }
    const { prediction, lower, upper } = model.predictInterval(X, { level });
    return { values: prediction, intervals: { level, lower, upper } };
  }
  if (model.task === "regression" || !(probabilities || decision?.classCosts))
    return { values: model.predict(X) };
  const outputs = decideClasses(model.predictProba(X), model.classes, decision);
  return probabilities ? outputs : { values: outputs.values };
}

/** Raises negative predictions and interval bounds to 0 in place, and notes how many predictions changed. */
export function clipAtZero({ values, intervals, outOfRange, notes }: Predictions): Predictions {
  const clip = (list: Float64Array): Float64Array => clipNegativeValues(list, true);
  const clippedCount = (values as Float64Array).filter((value) => value < 0).length;
  const note = `Raised ${formatCount(clippedCount, "negative prediction")} to 0, since no training target was negative.`;
  return {
    values: clip(values as Float64Array),
    ...(intervals && {
      intervals: { ...intervals, lower: clip(intervals.lower), upper: clip(intervals.upper) },
    }),
    outOfRange,
    notes: clippedCount > 0 ? [...notes, note] : notes,
  };
}
