import type { Task } from "@tunekit/model";
import type { PeerConfig, PeerName } from "../run/peer-runner.js";

/** A peer library's model: one column of the accuracy tables. */
export interface PeerModel {
  name: string;
  peer: PeerName;
  config: PeerConfig;
}

function defineSklearnModel(
  name: string,
  estimatorName: string,
  standardize?: string[],
): PeerModel {
  return { name, peer: "scikit-learn", config: { name: estimatorName, options: { standardize } } };
}

function defineKfcModel(name: string): PeerModel {
  return { name: "kfc-procedure", peer: "kfc-procedure", config: { name, options: { n_jobs: 1 } } };
}

/** The peers' models, with default hyperparameters. Error ratios are relative to the first. */
export const PEER_MODELS: Record<Task, PeerModel[]> = {
  regression: [
    defineSklearnModel("stacking", "stacking_regressor", ["X", "y"]),
    defineSklearnModel("forest", "ensemble.RandomForestRegressor"),
    defineSklearnModel("boosting", "ensemble.HistGradientBoostingRegressor"),
    defineKfcModel("GradientCOBRA"),
  ],
  classification: [
    defineSklearnModel("stacking", "stacking_classifier", ["X"]),
    defineSklearnModel("forest", "ensemble.RandomForestClassifier"),
    defineSklearnModel("boosting", "ensemble.HistGradientBoostingClassifier"),
    defineKfcModel("CombinedClassifier"),
  ],
};
