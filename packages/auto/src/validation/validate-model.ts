// Measures a fitted model's error on each kind of new row, and calibrates its intervals from that.
import { isTunekitError } from "@tunekit/linalg";
import type { OutOfFoldOutputs } from "@tunekit/model";
import type { EncodedDataset, Split, TableOptions } from "../dataset.js";
import { calibrateIntervals } from "../intervals/calibrate-intervals.js";
import { TableModel } from "../table-model.js";
import { crossValidateSplit, evaluateOutOfFold, type SplitResult } from "./cross-validate-split.js";
import { describeSplit } from "./splits.js";

/** The results of {@link validateModel}. */
export interface ValidatedModel {
  /** The same fit, with intervals if it is a regressor. */
  model: TableModel;
  /** In the order of the splits, without those that failed. */
  results: SplitResult[];
  /** Why a split has no result. */
  notes: string[];
}

/**
 * The fraction of its training rows that an extra split of a costly model uses. Cost grows faster than
 * the rows, so the extra splits together cost about half of one refit, for a slightly higher loss.
 */
const EXTRA_ROW_FRACTION = 0.6;

/** Evaluates `model` on `splits`. `outOfFold` holds the outputs that its fit reported, if any. */
export async function validateModel(
  model: TableModel,
  data: EncodedDataset,
  splits: Split[],
  options: TableOptions & { outOfFold?: OutOfFoldOutputs; name: string },
): Promise<ValidatedModel> {
  const { onProgress, name } = options;
  // In an estimator's own folds, the training rows' text scores depend on the validated targets.
  const outOfFold = data.encoding.hasFreeText ? undefined : options.outOfFold;
  // The errors of this split calibrate the intervals, so it needs the most rows.
  const mainSplit = splits.find(({ times }) => !times);
  const extraSplits = splits.filter((split) => split !== mainSplit && split !== data.split);
  const results: SplitResult[] = [];
  const notes: string[] = [];
  for (const [step, split] of splits.entries()) {
    onProgress?.({ model: name, stage: "validation", step, total: splits.length });
    const isSecondary = split !== mainSplit;
    const trainingFraction = extraSplits.includes(split)
      ? EXTRA_ROW_FRACTION / Math.sqrt(extraSplits.length)
      : 1;
    try {
      results.push(
        outOfFold && split === data.split && !isSecondary
          ? evaluateOutOfFold(model, data, outOfFold)
          : await crossValidateSplit(model, data, split, {
              ...options,
              isSecondary,
              trainingFraction,
            }),
      );
    } catch (error) {
      // A table can be large enough to fit, yet too small to split.
      if (!isTunekitError(error) || options.signal?.aborted) throw error;
      notes.push(`The error on ${describeSplit(split)} is unknown. ${error.message}`);
    }
  }
  const intervals =
    data.summary.metric === "rmse" ? calibrateIntervals(model, data, results) : undefined;
  const { estimator, encoding, metadata } = model;
  return { model: new TableModel(estimator, encoding, { ...metadata, intervals }), results, notes };
}
