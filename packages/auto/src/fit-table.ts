import { PRESETS, type Preset } from "@tunekit/cobra";
import { type TableInput, toTable } from "@tunekit/data";
import { computeColumnMoments, isTunekitError, type Matrix } from "@tunekit/linalg";
import { createCvRule, type Task } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { type Comparison, compareOnDataset } from "./compare.js";
import { createTableRules, type DataSummary, Dataset, type TableOptions } from "./dataset.js";
import { createEstimator, type Fitted, fitEstimator, type TrainingRows } from "./fit-estimator.js";
import type { CheckedModel, EstimatorOf, ModelOptions } from "./model-types.js";
import { chooseDefaultModel, modelRule } from "./models.js";
import { createProfile } from "./monitoring/create-profile.js";
import type { Model } from "./predictions.js";
import type { TableModel } from "./table-model.js";
import type { SelectedFeature } from "./table-predictor.js";
import { assessFit, type FitAssessment } from "./validation/assess-fit.js";
import { describeAbsentClasses } from "./validation/warnings.js";

/** The options of `fitTable`. */
export interface FitTableOptions<M = string | Model, T extends Task = Task> extends TableOptions {
  task?: T;
  /**
   * A name, or an estimator to clone. By default, "stacked-cobra" for regression and
   * "super-learner" for classification; with `events`, "cox-regression".
   */
  model?: CheckedModel<M>;
  /** The work budget of the default model, or of another ensemble. Default "balanced". */
  preset?: Preset;
  /**
   * For the model's constructor, such as `{ alpha: 0.5 }`.
   * Here `penaltyGroups` may also be "columns", or lists of column names by group.
   */
  options?: ModelOptions<M>;
  /** Also fits a copy of the model to three quarters of the rows, and scores it on the rest. */
  holdOut?: boolean;
}

/** A model fitted to every row of a table that has a target. */
export interface TableFit<T extends Task = Task> extends Fitted, FitAssessment {
  model: TableModel<T>;
  data: DataSummary;
  training: TrainingRows;
  /** A linear model's features, largest effect (coefficient times standard deviation) first. */
  selected?: SelectedFeature[];
  /** Present if `holdOut` was set, unless `notes` says why not. */
  heldOut?: Comparison;
}

function sortFeaturesByEffect(
  { selectedFeatures: features, estimator }: TableModel,
  X: Matrix,
): SelectedFeature[] | undefined {
  if (!features) return undefined;
  const { deviations } = computeColumnMoments(estimator.encodeFeatures(X));
  const computeEffect = ({ coefficient, index }: SelectedFeature): number =>
    Math.abs(coefficient) * deviations[index];
  return features.sort((a, b) => computeEffect(b) - computeEffect(a));
}

/** Infers a table's task and column encoding, and fits a tuned model to it. */
export function fitTable<const M extends string | Model = string, T extends Task = Task>(
  input: TableInput,
  options?: FitTableOptions<M, T>,
): Promise<TableFit<T & EstimatorOf<M>["task"]>>;
export async function fitTable(input: TableInput, options?: FitTableOptions): Promise<TableFit> {
  const resolved = readOptions<FitTableOptions>("fitTable", options, {
    ...createTableRules(),
    model: rule.unchecked(),
    preset: rule.optional(rule.oneOf(PRESETS)),
    options: rule.optional((value, where) =>
      typeof value === "object" && value !== null && !Array.isArray(value)
        ? (value as Record<string, unknown>)
        : rule.throwInvalidOption(where, "an object", value),
    ),
    holdOut: rule.optional(rule.boolean()),
  });
  const requestedModels =
    resolved.model === undefined ? [] : [modelRule(resolved.model, "fitTable: model")];
  const cv = createCvRule()(
    resolved.options?.cv ?? Object(requestedModels[0]?.estimator?.options).cv,
    "fitTable: options.cv",
  );
  const table = toTable(input, "fitTable");
  const dataset = new Dataset(table, resolved, requestedModels, Object(cv).ordered === true);
  const data = await dataset.encodeAllRows();
  const { X, y, groups, weights, summary } = data;
  const { preset } = resolved;
  const name =
    requestedModels[0]?.name ??
    chooseDefaultModel(resolved.events === undefined ? dataset.task : "survival", resolved.options);
  const spec = {
    name,
    estimator: requestedModels[0]?.estimator,
    options: { ...(preset && { preset }), ...resolved.options },
  };
  const estimator = createEstimator(spec, data, resolved.seed);
  resolved.onData?.(summary);
  const profile = await createProfile(data, resolved.signal);
  const fitted = await fitEstimator(name, estimator, data, profile, resolved);
  const fit: TableFit = {
    ...(await assessFit(fitted, data, resolved)),
    data: summary,
    training: { X, y, groups, weights },
    selected: sortFeaturesByEffect(fitted.model, X),
  };
  if (!resolved.holdOut) return fit;
  try {
    fit.heldOut = await compareOnDataset(dataset, [spec], { ...resolved, onData: undefined });
    const { actual, results } = fit.heldOut;
    const warnings = describeAbsentClasses({ ...results[0], actual }, "held-out");
    fit.warnings.push(...warnings);
    fit.notes.push(...warnings);
  } catch (error) {
    // A table can be large enough to fit, yet too small to split.
    if (!isTunekitError(error)) throw error;
    fit.notes.push(`There is no held-out score. ${error.message}`);
  }
  return fit;
}
