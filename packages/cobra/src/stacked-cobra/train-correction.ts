import { moments } from "@tunekit/linalg";
import {
  applyScaling,
  type FitContext,
  type FoldPlan,
  planFolds,
  type RegressionData,
  timeSeries,
} from "@tunekit/model";
import type { Calibration, CombinerFit } from "../ensemble/types.js";
import { computeRobustScaling } from "../smoothing/robust-scaling.js";
import { type Correction, gatherColumns } from "./correction.js";
import type { ResidualSample } from "./residual-sample.js";
import { sortIntoLeaves } from "./scale-ridge-grid.js";
import { selectColumns } from "./select-columns.js";
import { type CorrectionOptions, validateCorrection } from "./validate-correction.js";

/** Few folds, since each one repeats the tuning of the kernel. */
const FOLD_COUNT = 3;
/** Fewer rows cannot distinguish a correction from noise. */
const MIN_ROWS = 30;
/** Residuals below this fraction of the target's deviation are rounding errors. */
const MIN_RELATIVE_RESIDUAL = 1e-7;

/** Plans the folds in which the kernel is retuned. Returns `undefined` if there are too few rows or groups. */
function planCorrectionFolds(
  caller: string,
  { data, plan }: Calibration<RegressionData>,
  seed: number,
): FoldPlan | undefined {
  const { rows } = data.X;
  if (rows < MIN_ROWS || (plan.groups && new Set(plan.groups).size < FOLD_COUNT)) return undefined;
  if (plan.ordered) return { ...plan, folds: timeSeries({ k: FOLD_COUNT }).split(rows) };
  const original = { X: data.inputs ?? data.X, y: data.y, groups: plan.groups };
  return planFolds(caller, original, { cv: FOLD_COUNT, seed });
}

/** Fits a kernel correction to the residuals of the stack's `prediction`, unless it fails validation. */
export async function trainCorrection(
  calibration: Calibration<RegressionData>,
  prediction: Float64Array,
  options: CorrectionOptions,
  context: FitContext,
): Promise<CombinerFit<Correction> | undefined> {
  const { data, leaveOneOutLearners = [] } = calibration;
  const { rows } = data.X;
  const residuals = data.y.map((value, i) => value - prediction[i]);
  const unit = moments(residuals, data.weights).deviation;
  const columns = selectColumns(data, prediction).filter((j) => !leaveOneOutLearners.includes(j));
  const plan = planCorrectionFolds(context.caller, calibration, options.seed);
  const isExact = unit <= MIN_RELATIVE_RESIDUAL * moments(data.y, data.weights).deviation;
  if (!plan || isExact || columns.length === 0 || options.shrinkage === 0) return undefined;

  const coordinates = gatherColumns(data, columns);
  const scaling = computeRobustScaling(coordinates, data.weights);
  const weights = data.weights ?? new Float64Array(rows).fill(1);
  const meanWeight = moments(weights).mean;
  const sample: ResidualSample = {
    points: applyScaling(scaling, coordinates),
    residuals: residuals.map((residual) => residual / unit),
    weights: weights.map((weight) => weight / meanWeight),
    groups: plan.groups,
    ordered: plan.ordered,
  };

  const settings = { ...options, isIsotropic: !data.inputs };
  const validated = await validateCorrection(sample, plan.folds, settings, context);
  if (!validated) return undefined;
  const { scales, ridge, shrinkage, estimates } = validated;
  const sorted = sortIntoLeaves(sample, scales);
  const combiner = {
    columns,
    scaling: { ...scaling, scale: scaling.scale.map((scale, k) => scale / Math.sqrt(scales[k])) },
    points: sorted.points,
    residuals: sorted.residuals.map((residual) => shrinkage * unit * residual),
    weights: sorted.weights,
    ridge,
    shrinkage,
  };
  return { combiner, heldOut: estimates.map((estimate) => shrinkage * unit * estimate) };
}
