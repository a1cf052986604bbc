import { SparseMatrix } from "@tunekit/linalg";
import { parseSaved, saved } from "@tunekit/model";
import * as v from "valibot";
import { createCalibrationSchema, type IntervalCalibration } from "./intervals/row-intervals.js";
import { createProfileSchema, type TrainingProfile } from "./monitoring/training-profile.js";
import type { Decision, Model } from "./predictions.js";

/** What a table model holds beside its estimator and its encoding. */
export interface TableMetadata {
  /** The target is a count or an amount, so predictions and bounds are clipped at 0. */
  isNonNegative?: boolean;
  decision?: Decision;
  profile?: TrainingProfile;
  intervals?: IntervalCalibration;
  /** For a model without exact explanations: a few encoded training rows, column-major if dense. */
  background?: Float64Array | SparseMatrix;
}

/** Validates the decoded metadata of a saved table model. */
export function parseMetadata(value: unknown, estimator: Model): TableMetadata {
  const classes = estimator.task === "classification" ? estimator.classes : undefined;
  const cost = v.pipe(saved.finite(), v.gtValue(0));
  const columnCount = Number(Object(value).profile?.columns?.length) || 0;
  const schema = v.strictObject({
    isNonNegative: v.optional(v.boolean()),
    decision: v.optional(
      v.strictObject({
        classCosts: v.optional(v.array(v.strictTuple([saved.label(), cost]))),
        positiveClass: v.optional(saved.label()),
      }),
    ),
    profile: v.optional(createProfileSchema(classes?.length ?? 1)),
    background: v.optional(v.union([v.instance(Float64Array), v.instance(SparseMatrix)])),
    intervals: v.optional(classes ? v.never() : createCalibrationSchema(columnCount)),
  });
  return parseSaved("the table model", schema, value);
}
