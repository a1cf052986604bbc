// Gives a fit, and one model of a comparison, the same form.
import {
  type Comparison,
  computeFeatureImportances,
  type Evaluation,
  type Fitted,
  type ModelResult,
  type TableFit,
} from "@tunekit/auto";
import type { RunOptions } from "./tuning.js";

/** Predictions for rows that a model was not fitted to, with their scores. */
export type ScoredRows = Omit<Evaluation, "baseline">;

/** What a report shows of one model. */
export interface ReportedModel
  extends Fitted,
    Pick<
      TableFit,
      "data" | "training" | "validationLosses" | "featureImportances" | "warnings" | "heldOut"
    > {
  validated?: ScoredRows;
}

/** Describes one model of a comparison by its held-out rows, on which it measures the importances. */
export async function toReportedModel(
  comparison: Comparison,
  result: ModelResult,
  { signal }: RunOptions,
): Promise<ReportedModel> {
  const { data, training, actual, test, baselineScores, positiveClass, metric, split, notes } =
    comparison;
  const { model, predicted, scores, thresholdCurve, standardError } = result;
  const [loss, baselineLoss] = [scores, baselineScores].map((each) => each[metric] as number);
  return {
    ...result,
    data,
    training,
    validated: { actual, predicted, scores, baselineScores, positiveClass, thresholdCurve },
    validationLosses: [{ ...split, loss, standardError, baselineLoss, rowCount: actual.length }],
    featureImportances: await computeFeatureImportances(model, test, { signal }),
    warnings: notes,
  };
}
