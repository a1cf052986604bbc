import { HeldOut, hasAnalyticGradient } from "@tunekit/kernels";
import { clipOutliers } from "../outliers.js";
import { getSmootherOptions, toTargetMatrix } from "../predict-averages.js";
import type { SmootherData } from "../state.js";
import { HeldOutLoss } from "./held-out-loss.js";
import { computeComplement } from "./stored-folds.js";

/** The targets that tuning uses: outliers are clipped, unless `scale: false` asks for the plain method. */
export function getTuningTargets({ y, scaling }: SmootherData): SmootherData["y"] {
  return scaling && y instanceof Float64Array ? clipOutliers(y) : y;
}

/** The cross-validated loss of a kernel smoother, as a function of its parameters. */
export class CrossValidation {
  readonly heldOut: HeldOut;
  readonly loss: HeldOutLoss;
  /** Whether the loss has an analytic gradient. */
  readonly hasGradient: boolean;

  constructor(data: SmootherData) {
    const smoother = getSmootherOptions(data);
    const folds = data.folds.map(({ val, excluded }) => ({
      train: computeComplement(excluded, data.y.length),
      val,
    }));
    this.heldOut = new HeldOut({ ...smoother, folds });
    this.loss = new HeldOutLoss(data.loss, data.folds, toTargetMatrix(data.y, data.classCount));
    this.hasGradient = hasAnalyticGradient(data.parts) && data.loss.derivative !== undefined;
  }

  /** Returns the scale of each of `count` parameters: the reciprocal of its typical distance. */
  getParameterScales(count: number): Float64Array {
    const typical = this.heldOut.typicalDistances;
    return Float64Array.from({ length: count }, (_, k) => 1 / (typical[k] ?? 1));
  }
}
