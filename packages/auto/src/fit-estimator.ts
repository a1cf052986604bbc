import { throwInputError } from "@tunekit/data";
import { isTunekitError, TunekitError } from "@tunekit/linalg";
import { type OutOfFoldOutputs, timeSeries } from "@tunekit/model";
import { checkpoint } from "@tunekit/parallel";
import type { EncodedDataset, TableOptions } from "./dataset.js";
import { createBackground } from "./explanations/explain-predictions.js";
import { MODEL_REGISTRY } from "./model-registry.js";
import { createModel, predictsRisk } from "./models.js";
import type { TrainingProfile } from "./monitoring/training-profile.js";
import { resolvePenaltyGroups } from "./penalty-groups.js";
import type { Model } from "./predictions.js";
import { TableModel } from "./table-model.js";
import { toValidation, type Validation } from "./validation/tuning-loss.js";

/** A model's name, and the options for its constructor. */
export interface ModelSpec {
  name: string;
  options?: Record<string, unknown>;
  /** An estimator to clone with `options`, instead of a registered model. */
  estimator?: Model;
}

/** A fitted model. */
export interface Fitted {
  name: string;
  model: TableModel;
  /** The time that the fit took, tuning included. */
  seconds: number;
  /** The values in effect, tuned or given. */
  hyperparameters: Record<string, number>;
  validation?: Validation;
  /** The warnings of the fit, such as a solver's iteration limit. */
  notes: string[];
}

/** A fitted model, with the out-of-fold outputs of its tuning if it reports them. */
export interface FitResult extends Fitted {
  outOfFold?: OutOfFoldOutputs;
}

/** The encoded rows that estimators were fitted to. */
export type TrainingRows = Pick<EncodedDataset, "X" | "y" | "groups" | "weights">;

/** Creates the unfitted estimator of a {@link ModelSpec}, with table-dependent default options. */
export function createEstimator(
  { name, options: given, estimator }: ModelSpec,
  { table, encoding, summary, split }: EncodedDataset,
  seed?: number,
): Model {
  const penaltyGroups = resolvePenaltyGroups(given?.penaltyGroups, table, encoding);
  const signedTimes = summary.metric === "discordance";
  if (signedTimes !== predictsRisk({ name, estimator })) {
    const message = signedTimes
      ? `${name} cannot fit censored times. Use cox-regression, or leave out \`events\`.`
      : `${name} needs \`events\`.`;
    throw new TunekitError("unsupported", message);
  }
  const options = {
    ...given,
    ...(penaltyGroups !== undefined && { penaltyGroups }),
    ...(signedTimes && { signedTimes }),
  };
  if (estimator && estimator.task !== summary.task) {
    throw new TunekitError("unsupported", `${name} is for ${estimator.task}, not ${summary.task}.`);
  }
  const model =
    estimator?.clone(options) ??
    createModel(
      name,
      summary.task,
      { ...MODEL_REGISTRY[name].createOptions?.(encoding), ...options },
      seed,
    );
  const needsOrderedFolds =
    split.times &&
    model.capabilities.innerCv &&
    (given?.cv ?? Object(estimator?.options).cv) === undefined;
  return needsOrderedFolds ? model.clone({ cv: timeSeries() }) : model;
}

/** An estimator's hyperparameters, followed by the alpha of each penalty group. */
function listHyperparameters(estimator: Model): Record<string, number> {
  const { groupAlphas = {} } = estimator as { groupAlphas?: Record<string, number> };
  const entries = Object.entries(groupAlphas).map(([label, alpha]) => [`alpha[${label}]`, alpha]);
  return { ...estimator.hyperparameters, ...Object.fromEntries(entries) };
}

/** Rethrows an error, with the line of the table if it rejects one of the targets. */
function throwWithLocation(error: unknown, { table, rows, y, summary }: EncodedDataset): never {
  const invalid = isTunekitError(error) ? error.invalidTarget : undefined;
  // An ensemble's base learner may have been fitted to a subset of the rows.
  if (!invalid || y[invalid.row] !== invalid.value) throw error;
  const location = table.getLocation(rows[invalid.row], table.column(summary.target));
  throwInputError(location, `expected ${invalid.expected}, but found ${invalid.value}.`);
}

/** Fits an estimator to encoded rows. */
export async function fitEstimator(
  name: string,
  estimator: Model,
  data: EncodedDataset,
  profile: TrainingProfile,
  { threads, signal, onProgress }: TableOptions,
): Promise<FitResult> {
  const { X, y, groups, weights, encoding, decision } = data;
  onProgress?.({ model: name, stage: "start", step: 0 });
  await checkpoint(signal);
  const start = performance.now();
  let outOfFold: OutOfFoldOutputs | undefined;
  await estimator
    .fit(X, y as Float64Array, {
      sampleWeight: weights,
      onOutOfFold: (outputs) => {
        outOfFold = outputs;
      },
      groups,
      threads,
      signal,
      onProgress: onProgress && ((progress) => onProgress({ ...progress, model: name })),
    })
    .catch((error) => throwWithLocation(error, data));
  const seconds = (performance.now() - start) / 1000;
  const { validation, warnings } = estimator.diagnostics;
  const background = createBackground(estimator, X);
  const isNonNegative =
    data.summary.metric === "rmse" && (y as Float64Array).every((value) => value >= 0);
  return {
    name,
    model: new TableModel(estimator, encoding, { isNonNegative, decision, profile, background }),
    outOfFold,
    seconds,
    hyperparameters: listHyperparameters(estimator),
    validation: validation && toValidation(validation),
    notes: warnings,
  };
}
