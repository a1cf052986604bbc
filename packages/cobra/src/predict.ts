// The prediction modules of this package. This entry imports no training code and no worker pool.
import type { PredictionModule } from "@tunekit/model";
import { clusteredClassifierModule, clusteredRegressorModule } from "./kfc/clustered-modules.js";
import { kfcClassifierModule, kfcRegressorModule } from "./kfc/kfc-modules.js";
import { oneVersusRestModule } from "./one-versus-rest/module.js";
import {
  combinedClassifierModule,
  gradientCobraModule,
  kernelSmootherModule,
  mixCobraModule,
} from "./smoothing/modules.js";
import { stackedCobraModule } from "./stacked-cobra/module.js";
import {
  superLearnerClassifierModule,
  superLearnerRegressorModule,
} from "./super-learner/modules.js";

export { SuperLearnerPredictor } from "./super-learner/super-learner-predictor.js";

/** One module for each estimator of this package, except `SuperLearner`, whose task is not fixed. */
export const COBRA_MODULES: PredictionModule[] = [
  stackedCobraModule,
  superLearnerRegressorModule,
  superLearnerClassifierModule,
  gradientCobraModule,
  mixCobraModule,
  kernelSmootherModule,
  combinedClassifierModule,
  kfcRegressorModule,
  kfcClassifierModule,
  clusteredRegressorModule,
  clusteredClassifierModule,
  oneVersusRestModule,
];
