// The predict-only entry: it imports no training code, worker pool or file reader.
import { COBRA_MODULES, SuperLearnerPredictor } from "@tunekit/cobra/predict";
import { FittedEncoding } from "@tunekit/data/predict";
import { LEARNER_MODULES } from "@tunekit/learners/predict";
import { LINEAR_MODULES } from "@tunekit/linear/predict";
import {
  createPredictorClass,
  type LoadOptions,
  pipelineClassifierModule,
  pipelineRegressorModule,
} from "@tunekit/model";
import { SearchCVPredictor } from "@tunekit/tuning/predict";
import type { Model } from "./predictions.js";
import { decodeModel, TablePredictor } from "./table-predictor.js";

export type { Model, Predictions } from "./predictions.js";
export { TablePredictor };

const MODULES = [
  ...LINEAR_MODULES,
  ...LEARNER_MODULES,
  ...COBRA_MODULES,
  pipelineRegressorModule,
  pipelineClassifierModule,
];
const PREDICTOR_CLASSES = [
  ...MODULES.map(createPredictorClass),
  SuperLearnerPredictor,
  SearchCVPredictor,
];

/** Loads any saved model, as an object or as text. The result predicts, but cannot be refitted. */
export function load(json: unknown, options?: LoadOptions): TablePredictor | Model {
  return decodeModel(json, PREDICTOR_CLASSES, TablePredictor, FittedEncoding, options);
}
