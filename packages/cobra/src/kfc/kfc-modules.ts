// The prediction modules of the KFC estimators, which delegate to their fitted ensemble.
import type {
  ClassificationModule,
  Classifier,
  IntervalRegressor,
  RegressionModule,
} from "@tunekit/model";
import { isModel, type Model } from "@tunekit/tuning/predict";
import * as v from "valibot";

/** The fitted state of a KFC estimator. */
export interface KfcState<Ensemble> {
  ensemble: Ensemble;
}

function createStateSchema<Ensemble>(
  isCompatible: (model: Model) => boolean,
): v.GenericSchema<unknown, KfcState<Ensemble>> {
  const isValid = (value: unknown): boolean =>
    isModel(value) && value.isFitted && isCompatible(value);
  return v.strictObject({ ensemble: v.custom<Ensemble>(isValid, "Expected a fitted ensemble") });
}

export const kfcRegressorModule: RegressionModule<KfcState<IntervalRegressor<object, unknown>>> = {
  type: "KFCRegressor",
  task: "regression",
  capabilities: { storesTrainingRows: true, encoding: "distance", extrapolates: true },
  createStateSchema: () =>
    createStateSchema((model) => model.task === "regression" && "predictInterval" in model),
  predict: ({ ensemble }, { X }) => ensemble.predict(X),
  predictInterval: ({ ensemble }, { X }, _, level) => ensemble.predictInterval(X, { level }),
};

export const kfcClassifierModule: ClassificationModule<KfcState<Classifier>> = {
  type: "KFCClassifier",
  task: "classification",
  capabilities: { storesTrainingRows: true, encoding: "distance", extrapolates: true },
  createStateSchema: ({ shape }) =>
    createStateSchema(
      (model) => model.task === "classification" && model.classes.length === shape.classes?.length,
    ),
  predict: ({ ensemble }, { X }) => ensemble.probabilities(X),
};
