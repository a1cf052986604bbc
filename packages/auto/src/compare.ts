import { formatNames, type TableInput, toTable } from "@tunekit/data";
import { isTunekitError, TunekitError, take } from "@tunekit/linalg";
import type { Label } from "@tunekit/model";
import { readOptions, rule } from "@tunekit/options";
import {
  createTableRules,
  type DataSummary,
  Dataset,
  type Split,
  type SplitName,
  type TableOptions,
} from "./dataset.js";
import type { HeldOutRows } from "./explanations/feature-importances.js";
import {
  createEstimator,
  type Fitted,
  fitEstimator,
  type ModelSpec,
  type TrainingRows,
} from "./fit-estimator.js";
import { MODEL_REGISTRY } from "./model-registry.js";
import type { CheckedModel } from "./model-types.js";
import { listModels, modelRule, predictsRisk } from "./models.js";
import { createProfile } from "./monitoring/create-profile.js";
import {
  type Model,
  type OutputOptions,
  type Predictions,
  selectTargets,
  type Targets,
} from "./predictions.js";
import { describeLeaks } from "./validation/find-leaks.js";
import {
  evaluatePredictions,
  getLoss,
  type Metric,
  type Scores,
  type ThresholdPoint,
} from "./validation/scores.js";
import { createHoldOut, findClusters } from "./validation/splits.js";
import { computeStandardError, isSignificantlyBetter } from "./validation/standard-error.js";
import { validateModel } from "./validation/validate-model.js";
import {
  describeAbsentClasses,
  describeBaseline,
  describeRareClass,
  type SplitEvaluation,
} from "./validation/warnings.js";

/** The options of `compare`. */
export interface CompareOptions<M = string | Model> extends TableOptions {
  /** By default, every model that supports the table's task and shape. */
  models?: readonly CheckedModel<M>[];
  /** The fraction of rows to hold out; default 0.25. */
  fraction?: number;
  /** Called as each model finishes. */
  onResult?: (result: ModelResult) => void;
}

/** A model fitted to the training rows, with its scores on the held-out rows. */
export interface ModelResult extends Fitted {
  scores: Scores;
  /** The standard error of the score that `metric` names, from the sampling of the held-out rows. */
  standardError: number;
  /** Whether its loss exceeds the best by at most two standard errors of their difference. True for the best, and before ranking. */
  isTiedWithBest: boolean;
  thresholdCurve?: ThresholdPoint[];
  /** For the held-out rows, with probabilities or, given enough rows, 90% intervals. */
  predicted: Predictions;
}

/** The results of several models on one split of a table. */
export interface Comparison {
  data: DataSummary;
  /** The score that ranks the results; lower is better. */
  metric: Metric;
  /** How the held-out rows were selected. */
  split: SplitName;
  /** The held-out scores of the training rows' mean, or of their class frequencies. */
  baselineScores: Scores;
  positiveClass?: Label;
  /** Ties, and warnings about the baseline, leaks, and absent or rare classes. */
  notes: string[];
  trainRows: number;
  testRows: number;
  /** The held-out targets. */
  actual: Targets;
  /** Best first. */
  results: ModelResult[];
  /** The models that failed or were skipped, with the reason. */
  failures: { name: string; message: string }[];
  training: TrainingRows;
  /** The held-out rows, encoded. */
  test: HeldOutRows;
}

const DEFAULT_FRACTION = 0.25;

/** Predicts with probabilities or 90% intervals, if the model supports them. */
function predictAllOutputs(
  task: Dataset["task"],
  predict: (options: OutputOptions) => Predictions,
): Predictions {
  try {
    if (task === "regression") return predict({ interval: 0.9 });
  } catch (error) {
    // A fit to few rows supports only lower coverage levels, but can still be scored.
    if (!isTunekitError(error)) throw error;
  }
  return predict({ probabilities: task === "classification" });
}

/** With more features, distances are uninformative, and kernel methods are slow. */
const MAX_FEATURE_COUNT = 500;
/** Up to this many features, every model is fast even if it has fewer rows. */
const MIN_WIDE_FEATURE_COUNT = 40;

/** Whether `compare` skips the models that do not support wide tables. */
function isWide({ rows, columns }: { rows: number; columns: number }): boolean {
  return columns > Math.min(MAX_FEATURE_COUNT, Math.max(rows, MIN_WIDE_FEATURE_COUNT));
}

function describeTie(results: ModelResult[]): string[] {
  const names = results.filter(({ isTiedWithBest }) => isTiedWithBest).map(({ name }) => name);
  if (names.length < 2) return [];
  return [
    `The leaders tie: the differences among ${formatNames(names)} are within chance on these rows.`,
  ];
}

/** Scores `specs`, or by default every applicable model, on one held-out split of `dataset`. */
export async function compareOnDataset(
  dataset: Dataset,
  specs: ModelSpec[] | undefined,
  options: CompareOptions,
): Promise<Comparison> {
  const allRows = await dataset.encodeAllRows();
  const { table, split, decision } = allRows;
  const fold = createHoldOut(allRows, options.fraction ?? DEFAULT_FRACTION, options.seed);
  const training = await dataset.encodeRows(fold.train);
  const rows = take(dataset.rows, fold.val);
  const test = training.encoding.encodeFeatures(table, rows);
  // The summary describes the training rows' encoding, but counts the missing cells of the whole table.
  const columns = training.summary.columns.map((column, j) => ({
    ...column,
    missing: allRows.summary.columns[j].missing,
  }));
  const summary = { ...training.summary, columns };
  options.onData?.(summary);
  const profile = await createProfile(training, options.signal);
  const actual = selectTargets(allRows.y, fold.val);
  const weights = allRows.weights && take(allRows.weights, fold.val);
  const { positiveClass } = decision;
  const splitName = { split: split.split, column: split.column };
  const clusters = findClusters(split, fold.val);
  // Only a regressor is validated within the training rows, to calibrate its intervals.
  const { metric } = training.summary;
  const splits: Split[] = metric === "rmse" ? [training.split] : [];
  if (splits[0]?.times) splits.push({ split: "random" });
  const evaluations = new Map<ModelResult, SplitEvaluation>();
  const results: ModelResult[] = [];
  const failures: Comparison["failures"] = [];

  const applicableSpecs: ModelSpec[] = listModels(dataset.task).filter(({ name }) => {
    const { isSpecialized, isRedundant } = MODEL_REGISTRY[name];
    const suitsTarget = predictsRisk({ name }) === (metric === "discordance");
    return suitsTarget && !isSpecialized && !isRedundant?.(training.encoding);
  });
  for (const spec of specs ?? applicableSpecs) {
    const { name } = spec;
    if (!specs && isWide(training.X) && !MODEL_REGISTRY[name].supportsWideTables) {
      const message = `Skipped as unsuited to ${training.X.columns} features; name it in \`models\` to try it.`;
      failures.push({ name, message });
      continue;
    }
    let result: ModelResult;
    try {
      const estimator = createEstimator(spec, training, options.seed);
      const { outOfFold, ...fitted } = await fitEstimator(
        name,
        estimator,
        training,
        profile,
        options,
      );
      const { model } = await validateModel(fitted.model, training, splits, {
        ...options,
        outOfFold,
        name,
      });
      const predicted = predictAllOutputs(dataset.task, (outputs) =>
        model.predictEncoded(test.X, outputs, test.notes, { table, rows }),
      );
      const scored = evaluatePredictions(actual, predicted, {
        baseline: profile.baseline,
        capabilities: estimator.capabilities,
        weights,
        positiveClass,
      });
      const evaluation = { ...scored, ...splitName, clusters };
      const { scores, thresholdCurve } = evaluation;
      const standardError = computeStandardError(evaluation, predicted);
      result = {
        ...fitted,
        model,
        predicted,
        scores,
        standardError,
        isTiedWithBest: true,
        thresholdCurve,
      };
      evaluations.set(result, evaluation);
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.push({ name, message: (error as Error).message });
      continue;
    }
    results.push(result);
    options.onResult?.(result);
  }
  if (results.length === 0)
    throw new TunekitError("invalid_input", `No model could be fitted. ${failures[0].message}`);

  results.sort((a, b) => getLoss(a.scores) - getLoss(b.scores));
  const best = evaluations.get(results[0]) as SplitEvaluation;
  for (const result of results)
    result.isTiedWithBest = !isSignificantlyBetter(best, best.predicted, result.predicted);
  return {
    data: summary,
    metric,
    split: splitName,
    baselineScores: best.baselineScores,
    positiveClass,
    notes: [
      ...(await describeLeaks(training, profile.columns, options.signal)),
      ...describeBaseline(best, "The best model"),
      ...describeAbsentClasses(best, "held-out"),
      ...(decision.classCosts ? [] : describeRareClass(best)),
      ...describeTie(results),
    ],
    trainRows: fold.train.length,
    testRows: fold.val.length,
    test: { X: test.X, y: actual, weights },
    actual,
    results,
    failures,
    training: { X: training.X, y: training.y, groups: training.groups, weights: training.weights },
  };
}

/**
 * Scores models on held-out rows, best first. The encoding and every model are fitted to the other
 * rows only. A model that fails is listed in `failures`, and the others still run.
 */
export function compare<const M extends string | Model = string>(
  input: TableInput,
  options?: CompareOptions<M>,
): Promise<Comparison>;
export async function compare(input: TableInput, options?: CompareOptions): Promise<Comparison> {
  const resolved = readOptions<CompareOptions>("compare", options, {
    ...createTableRules(),
    models: rule.optional(rule.list(rule.unchecked())),
    fraction: rule.optional(rule.number({ above: 0, below: 1 })),
    onResult: rule.optional(rule.callback()),
  });
  const models = resolved.models?.map((model, i) => modelRule(model, `compare: models[${i}]`));
  const specByName = new Map<string, ModelSpec>();
  for (const { name: type, estimator } of models ?? []) {
    // A repeated name is one model. Estimators of one class are numbered.
    let name = type;
    for (let count = 2; estimator && specByName.has(name); count++) name = `${type} ${count}`;
    specByName.set(name, { name, estimator });
  }
  const specs = models && [...specByName.values()];
  // The models determine the task only if each of them supports exactly one.
  const singleTaskModels = models?.every(({ tasks }) => tasks.length === 1) ? models : [];
  const table = toTable(input, "compare");
  return compareOnDataset(new Dataset(table, resolved, singleTaskModels), specs, resolved);
}
