import {
  type MatrixInput,
  Random,
  range,
  toMatrix,
  toVector,
  toWeights,
  type VectorInput,
} from "@tunekit/linalg";
import {
  type EventsInput,
  encodeLabels,
  type FitOptions,
  type Label,
  planFolds,
  type TaskData,
} from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import { createThreadsRule } from "@tunekit/parallel";
import type { EventsOption } from "./cox-module.js";
import type { LinearClassifier } from "./linear-classifier.js";
import type { PenalizedRegressor } from "./linear-regressor.js";
import type { PenalizedSettings } from "./options.js";

/** The options of {@link runStabilitySelection}. */
export interface StabilityOptions
  extends EventsOption,
    Pick<FitOptions, "sampleWeight" | "groups" | "threads" | "signal" | "onProgress"> {
  /** The number of random splits into two halves. Default 50. */
  splitCount?: number;
  /** The smallest frequency of a selected column. Default 0.75. */
  threshold?: number;
  /** Shuffles the splits. Default 0. */
  seed?: number;
}

/** The result of {@link runStabilitySelection}. */
export interface StabilitySelection {
  /** For each column, the fraction of halves on which its coefficient is not zero. */
  selectionFrequencies: Float64Array;
  /** The columns whose frequency reaches the threshold. */
  selected: Int32Array;
  /** The penalty's strength on every half, tuned or given. */
  alpha: number;
}

/** An alpha at which every penalized coefficient is zero. */
const NULL_ALPHA = 1e150;
/** An omitted alpha is the median of this many, each tuned on one half, since one alone is noisy. */
const TUNED_HALF_COUNT = 5;

/**
 * Fits copies of `model` to complementary halves of the rows, and selects the columns that most of
 * them use (Meinshausen and Bühlmann, 2010; Shah and Samworth, 2013). An omitted alpha is tuned on
 * halves, by the one-standard-error rule unless the model has a `criterion`.
 */
export async function runStabilitySelection(
  model: PenalizedRegressor | LinearClassifier<PenalizedSettings>,
  input: MatrixInput,
  y: ArrayLike<Label>,
  options?: StabilityOptions,
): Promise<StabilitySelection> {
  const caller = "runStabilitySelection";
  if (!("selected" in Object(model) && "alpha" in model))
    rule.throwInvalidOption(`${caller}: model`, "a penalized linear model", model?.type ?? model);
  const X = toMatrix(`${caller}: X`, input);
  const { splitCount, threshold, seed, onProgress, threads, signal, ...byRow } = readOptions(
    caller,
    options,
    {
      splitCount: rule.optional(rule.integer({ min: 1 }), 50),
      threshold: rule.optional(rule.number({ above: 0, max: 1 }), 0.75),
      seed: rule.seed(),
      sampleWeight: rule.optional((value, where) => toWeights(where, value as VectorInput, X.rows)),
      groups: rule.optional((value, where) => encodeLabels(where, value as Label[], X.rows).codes),
      events: rule.unchecked<EventsInput | undefined>(),
      threads: createThreadsRule(),
      signal: rule.optional(rule.signal()),
      onProgress: rule.optional(rule.callback<NonNullable<FitOptions["onProgress"]>>()),
    },
  );
  const givenByRow = Object.entries(byRow).filter(([, values]) => values !== undefined);
  const fitRows = (unfitted: typeof model, rows: Int32Array): Promise<typeof model> => {
    const select = <T>(values: ArrayLike<T>): T[] => Array.from(rows, (row) => values[row]);
    const entries = givenByRow.map(([name, values]) => [name, select<unknown>(values as Label[])]);
    const fitOptions = { ...Object.fromEntries(entries), threads, signal };
    return unfitted.fit(X.selectRows(rows), select(y) as number[], fitOptions);
  };

  const labels = model.task === "classification" && encodeLabels(`${caller}: y`, y, X.rows);
  const targets = labels
    ? { y: labels.codes, classes: labels.classes }
    : { y: toVector(`${caller}: y`, y as VectorInput, X.rows) };
  const data = { X, weights: byRow.sampleWeight, groups: byRow.groups, ...targets } as TaskData;
  // A fit to all rows at a huge alpha costs little, and its errors name the caller's row indices.
  const validation = { ...Object.fromEntries(givenByRow), threads, signal };
  await model.clone({ alpha: NULL_ALPHA }).fit(X, y as number[], validation);

  const random = new Random(seed);
  const halves = Array.from(
    { length: splitCount },
    () => planFolds(caller, data, { cv: 2, seed: random.drawInteger(2 ** 31) }).folds,
  ).flatMap((folds) => folds.map(({ train }) => train));

  const tunedModels = [];
  const select = model.options.criterion ? model.options.select : "one_standard_error";
  for (const rows of halves.slice(0, TUNED_HALF_COUNT))
    tunedModels.push(await fitRows(model.clone({ select }), rows));
  tunedModels.sort((a, b) => a.alpha - b.alpha);
  const median = tunedModels[tunedModels.length >> 1];

  const counts = new Float64Array(X.columns);
  for (const [index, rows] of halves.entries()) {
    for (const column of (await fitRows(median.freezeHyperparameters(), rows)).selected)
      counts[column]++;
    onProgress?.({ stage: "halves", step: index + 1, total: halves.length });
  }
  const selectionFrequencies = counts.map((count) => count / halves.length);
  const selected = range(X.columns).filter((j) => selectionFrequencies[j] >= threshold);
  return { selectionFrequencies, selected, alpha: median.alpha };
}
