// The kinds of base learner that the `machines` option accepts.
import { TunekitError } from "@tunekit/linalg";
import type { Task } from "@tunekit/model";
import { type Rule, rule } from "@tunekit/options";
import {
  type Fitted,
  isFitted,
  isModel,
  isTrainable,
  type Predictor,
  type PredictorFunction,
  type Trainable,
} from "@tunekit/tuning/predict";

/** A fitted model that an ensemble never refits. */
export interface Prefit {
  readonly prefit: Predictor;
}

/** A base learner of an ensemble. */
export type Machine = Trainable | Prefit | PredictorFunction;

/**
 * Marks a fitted model as a base learner that is not refitted. Fit the ensemble on rows that the
 * model was not trained on, or its loss is underestimated.
 */
export function prefit(model: Predictor | PredictorFunction): Prefit | PredictorFunction {
  if (isModel(model) && !model.isFitted) {
    const message = `prefit: this ${model.type} is not fitted yet: await its fit(X, y) first.`;
    throw new TunekitError("not_fitted", message);
  }
  if (!isFitted(model))
    rule.throwInvalidOption("prefit: model", "a function or have predict", model);
  if (typeof model === "function") return model;
  // The copy keeps this fit if the original is refitted.
  return { prefit: isModel(model) ? model.copy() : model };
}

/** Returns the predictor of a base learner that needs no training, or `undefined`. */
export function getPrefitPredictor(machine: Machine): Fitted | undefined {
  if (typeof machine === "function") return machine;
  return "prefit" in machine ? machine.prefit : undefined;
}

/**
 * Selects an ensemble's encoding of typed features. Estimators encode those anew, so only the
 * combiner reads it; any other base learner, or a precomputed prediction, needs its own units.
 */
export function selectEncoding(machines: Machine[] | "precomputed" = []): "distance" | "linear" {
  return machines !== "precomputed" && machines.every(isModel) ? "distance" : "linear";
}

/** Returns the task of a base learner, or `undefined` if it does not declare one. */
export function getMachineTask(machine: Machine): Task | undefined {
  const model = getPrefitPredictor(machine) ?? (machine as Trainable);
  if (isModel(model)) return model.task;
  return "predictProba" in model && model.predictProba ? "classification" : undefined;
}

/** Creates the rule for one base learner of an ensemble for `task`, or for either task. */
export function createMachineRule(task?: Task): Rule<Machine> {
  return (value, where) => {
    let machine = value as Machine;
    if (typeof value === "object" && value !== null && "prefit" in value) {
      machine = prefit(value.prefit as Fitted);
    } else if (typeof value !== "function" && !isTrainable(value)) {
      const expected = "an object with clone, fit and predict, prefit(model) or a function";
      rule.throwInvalidOption(where, expected, value);
    }
    const model = getPrefitPredictor(machine) ?? machine;
    if (task && isModel(model) && model.task !== task) {
      const message = `${where} is a ${model.type}, which is for ${model.task}, not ${task}.`;
      throw new TunekitError("invalid_option", message);
    }
    return machine;
  };
}

/** Creates the rule for an option that takes an unfitted model. */
export function createTrainableRule(task?: Task): Rule<Trainable> {
  return (value, where) =>
    isTrainable(value)
      ? (createMachineRule(task)(value, where) as Trainable)
      : rule.throwInvalidOption(where, "an unfitted model, with clone, fit and predict", value);
}

/** Creates the rule for an option that takes one of `names` or an unfitted model. */
export function createMetaLearnerRule<Name>(
  names: readonly Name[],
  task?: Task,
): Rule<Name | Trainable> {
  return (value, where) =>
    (typeof value === "string" ? rule.oneOf(names) : createTrainableRule(task))(value, where);
}

/** Returns a unique name for each base learner, from its `name`, its `type` or its index. */
export function getMachineNames(machines: readonly Machine[]): string[] {
  const counts = new Map<string, number>();
  return machines.map((machine, i) => {
    const model = getPrefitPredictor(machine) ?? machine;
    const declared = (model as Predictor).name ?? (isModel(model) ? model.type : undefined);
    const name = typeof declared === "string" && declared ? declared : `machines[${i}]`;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name} ${count}` : name;
  });
}

/** Formats the prefix of a base learner's errors, as in "SuperLearner.fit: machines[2] (Lasso)". */
export function formatMachineLabel(caller: string, index: number, name: string): string {
  const path = `machines[${index}]`;
  return `${caller}: ${name === path ? path : `${path} (${name})`}`;
}
