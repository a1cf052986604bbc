// What `fitTable` reports about a fit: its losses, the baseline, and warnings.
import { formatNames } from "@tunekit/data";
import { isTunekitError } from "@tunekit/linalg";
import type { EncodedDataset, SplitName, TableOptions } from "../dataset.js";
import {
  computeFeatureImportances,
  type FeatureImportance,
} from "../explanations/feature-importances.js";
import type { FitResult, Fitted } from "../fit-estimator.js";
import { fitFold, type HeldOutFit } from "./cross-validate-split.js";
import { listSplits } from "./detect-splits.js";
import { describeLeaks } from "./find-leaks.js";
import { computeBaselineLoss, type Evaluation, getLoss } from "./scores.js";
import { createFolds, subsampleFold } from "./splits.js";
import { computeStandardError } from "./standard-error.js";
import { validateModel } from "./validate-model.js";
import {
  describeAbsentClasses,
  describeBaseline,
  describeOptimism,
  describeRareClass,
} from "./warnings.js";

/** The RMSE or log loss on the rows that one kind of split holds out. */
export interface SplitLoss extends SplitName {
  loss: number;
  standardError: number;
  /** The same loss for the mean, or for the class frequencies. */
  baselineLoss: number;
  rowCount: number;
}

/** How far a fit can be trusted. */
export interface FitAssessment {
  /** The split that was used for tuning comes first. Empty if the table is too small to split. */
  validationLosses: SplitLoss[];
  /** That of the first split. */
  baselineLoss: number;
  /** The predictions and scores of the first split. */
  validated?: Evaluation;
  heldOutFit?: HeldOutFit;
  /** Measured with `heldOutFit`, largest first. Empty if the table is too small to split. */
  featureImportances: FeatureImportance[];
  /** Those of `notes` that cast doubt on the model or on its scores. */
  warnings: string[];
}

/** A fit that only ranks columns gains little from more of a fold's training rows than this. */
const RANKING_ROWS = { fraction: 0.35, max: 20_000 };

/** Keeps the notes readable; the data summary lists every column. */
const MAX_EXCLUSION_NOTE_COUNT = 5;

async function fitFirstFold(
  { model }: Fitted,
  data: EncodedDataset,
  options: TableOptions,
): Promise<HeldOutFit | undefined> {
  try {
    const [fold] = createFolds(data, data.split, options.seed);
    const rowCount = Math.min(RANKING_ROWS.max, RANKING_ROWS.fraction * fold.train.length);
    return await fitFold(model, data, subsampleFold(data, fold, rowCount), options);
  } catch (error) {
    // Options that refer to the rows of the whole table, such as a list of folds, do not fit a subset.
    if (!isTunekitError(error) || options.signal?.aborted) throw error;
    return undefined;
  }
}

function describeExcludedColumns(
  { table, summary, groupColumn, weightColumn, eventColumn }: EncodedDataset,
  { ignore = [] }: TableOptions,
): string[] {
  const requested = new Set([
    groupColumn,
    weightColumn,
    eventColumn,
    ...ignore.map((name) => table.column(name).name),
  ]);
  const excluded = summary.columns.filter(
    ({ name, use }) => use === "left out" && !requested.has(name),
  );
  return Array.from(
    Map.groupBy(excluded, ({ detail }) => detail),
    ([detail, columns]) =>
      `Left out ${formatNames(
        columns.map(({ name }) => name),
        5,
      )}: ${detail}.`,
  ).slice(0, MAX_EXCLUSION_NOTE_COUNT);
}

/** Validates a fit on every split that applies, and gives its model intervals. */
export async function assessFit(
  { outOfFold, ...fitted }: FitResult,
  data: EncodedDataset,
  options: TableOptions,
): Promise<Fitted & FitAssessment> {
  const {
    name,
    model: { profile },
  } = fitted;
  const profiles = profile?.columns ?? [];
  const splits = await listSplits(data, profiles, options.signal);
  const { model, results, notes } = await validateModel(fitted.model, data, splits, {
    ...options,
    outOfFold,
    name,
  });
  const validationLosses = results.map((result) => ({
    split: result.split,
    column: result.column,
    loss: getLoss(result.scores),
    standardError: computeStandardError(result, result.predicted),
    baselineLoss: getLoss(result.baselineScores),
    rowCount: result.rows.length,
  }));
  const validated = results.at(0);
  const heldOutFit =
    validated &&
    (validated.heldOutFit ??
      results.find(({ rankingFit }) => rankingFit)?.rankingFit ??
      (await fitFirstFold(fitted, data, options)));
  const random = results.find(({ split }) => split === "random");
  const warnings = [
    ...(await describeLeaks(data, profiles, options.signal)),
    ...results.flatMap((result) => describeBaseline(result)).slice(0, 1),
    ...(random ? results.flatMap((result) => describeOptimism(result, random)) : []),
    ...(validated ? describeAbsentClasses(validated, "validation") : []),
    ...(validated && !data.decision.classCosts ? describeRareClass(validated) : []),
    ...notes,
  ];
  return {
    ...fitted,
    model,
    validationLosses,
    baselineLoss:
      validationLosses[0]?.baselineLoss ??
      (data.summary.metric === "discordance" ? 0.5 : computeBaselineLoss(data.y, data.weights)),
    validated,
    heldOutFit,
    featureImportances: heldOutFit
      ? await computeFeatureImportances(heldOutFit.model, heldOutFit, options)
      : [],
    warnings,
    notes: [...warnings, ...describeExcludedColumns(data, options), ...fitted.notes],
  };
}
