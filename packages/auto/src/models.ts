import { formatValue, TunekitError } from "@tunekit/linalg";
import type { Task } from "@tunekit/model";
import { type Rule, rule } from "@tunekit/options";
import { ALIASES, MODEL_REGISTRY } from "./model-registry.js";
import type { CheckedModel, EstimatorOf, ModelOptions } from "./model-types.js";
import type { Model } from "./predictions.js";

/** The name, description and tasks of a registered model. */
export interface ModelInfo {
  name: string;
  summary: string;
  tasks: Task[];
}

export const TASKS = ["regression", "classification"] as const;

const normalizeName = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, "");

const joinNames = (models: ModelInfo[]): string => models.map(({ name }) => name).join(", ");

/** Lists the models that support `task`, or all models. */
export function listModels(task?: Task): ModelInfo[] {
  rule.optional(rule.oneOf(TASKS))(task, "listModels: task");
  return Object.entries(MODEL_REGISTRY)
    .map(([name, entry]) => ({
      name,
      summary: entry.summary,
      tasks: TASKS.filter((each) => entry[each]),
    }))
    .filter(({ tasks }) => !task || tasks.includes(task));
}

/** The rule for a model: a registered name, or an estimator. */
export const modelRule: Rule<ModelInfo & { estimator?: Model }> = (value, where) => {
  if (typeof value === "string") return findModel(value);
  const estimator = value as Model;
  if (typeof estimator?.clone !== "function" || !TASKS.includes(estimator.task))
    rule.throwInvalidOption(
      where,
      "a model's name, or an instance of a Regressor or Classifier",
      value,
    );
  return { name: estimator.type, summary: "", tasks: [estimator.task], estimator };
};

/** Whether a registered model or an estimator predicts risk scores from censored times. */
export function predictsRisk({ name, estimator }: { name: string; estimator?: Model }): boolean {
  return Boolean((estimator?.capabilities ?? MODEL_REGISTRY[name]).predictsRisk);
}

/** Finds a model by name. A class name, such as "kfc-regressor", also selects the task. */
export function findModel(name: string): ModelInfo {
  const key = normalizeName(rule.string()(name, "The model's name"));
  const all = listModels();
  for (const info of all) {
    if (normalizeName(info.name) === key || ALIASES[key as keyof typeof ALIASES] === info.name)
      return info;
    const tasks = info.tasks.filter(
      (task) => normalizeName(MODEL_REGISTRY[info.name][task]?.type ?? "") === key,
    );
    if (tasks.length > 0) return { ...info, tasks };
  }
  const message = `Unknown model ${formatValue(name)}. Valid names: ${joinNames(all)}.`;
  throw new TunekitError("invalid_option", message);
}

/**
 * Creates an unfitted estimator by name. An ensemble's `machines` may also be names. `seed` is
 * passed to a model that has that option, unless `options` sets it.
 */
export function createModel<const M extends string, T extends Task>(
  name: CheckedModel<M>,
  task: T,
  options?: ModelOptions<M>,
  seed?: number,
): Extract<EstimatorOf<M>, { task: T }>;
export function createModel(
  name: string,
  task: Task,
  options: Record<string, unknown> = {},
  seed?: number,
): Model {
  const info = findModel(name);
  if (!info.tasks.includes(rule.oneOf(TASKS)(task, "createModel: task"))) {
    const message = `${name} is for ${info.tasks[0]}, not ${task}. Models for ${task}: ${joinNames(listModels(task))}.`;
    throw new TunekitError("unsupported", message);
  }
  const resolved = { ...options };
  if (Array.isArray(resolved.machines)) {
    resolved.machines = resolved.machines.map((machine) =>
      typeof machine === "string" ? createModel(machine, task, {}, seed) : machine,
    );
  }
  const Class = MODEL_REGISTRY[info.name][task] as unknown as new (options: object) => Model;
  const model = new Class(resolved);
  const needsSeed = seed !== undefined && "seed" in model.options && resolved.seed === undefined;
  return needsSeed ? new Class({ ...resolved, seed }) : model;
}

/** The name of the model that `fitTable` fits unless it is given one. */
export const DEFAULT_MODELS: Record<Task | "survival", string> = {
  survival: "cox-regression",
  regression: "stacked-cobra",
  classification: "super-learner",
};

const DEFAULT_LINEAR_MODELS = { regression: "elastic-net", classification: "logistic-regression" };

/** Options that no ensemble has, so that they ask for a linear model. */
const LINEAR_OPTION_NAMES = ["standardize", "alpha", "rho", "penaltyGroups"];

/** The name of the default model for a task, given the options that the model must accept. */
export function chooseDefaultModel(task: Task | "survival", options: object = {}): string {
  const isLinear = task !== "survival" && LINEAR_OPTION_NAMES.some((name) => name in options);
  return isLinear ? DEFAULT_LINEAR_MODELS[task] : DEFAULT_MODELS[task];
}
