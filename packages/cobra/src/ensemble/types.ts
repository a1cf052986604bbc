import type { DenseMatrix, Matrix } from "@tunekit/linalg";
import type { FoldPlan, Label } from "@tunekit/model";
import type { Fitted } from "@tunekit/tuning/predict";

/** The input of a combiner. */
export interface MetaFeatures {
  /** One column per base learner or, for classes, per base learner and class. Precomputed X is unchanged. */
  X: DenseMatrix;
  /** The original features, if they are known. */
  inputs?: Matrix;
}

/** The column counts of the {@link MetaFeatures} that a combiner was fitted to. */
export interface MetaFeatureShape {
  columns: number;
  /** 0 if the original features are not known. */
  inputs: number;
  classes?: Label[];
}

/** A combiner's training data: rows of positive weight, with held-out base learner outputs as X. */
export interface Calibration<Data> {
  data: Data & MetaFeatures;
  plan: FoldPlan;
  /** The calibration rows' indices in the data of the fit, if they were predicted out of fold. */
  rows?: Int32Array;
  /**
   * The indices of the base learners whose outputs are leave-one-out. Among similar rows such an
   * output decreases with the row's own target, so a kernel over it would leak the target.
   */
  leaveOneOutLearners?: number[];
  /** The indices of three dissimilar default base learners. The first two continue a linear trend. */
  roles?: { linear: number; kernel: number; trees: number };
  /** The outputs for a calibration row of the final fits, which were trained on it. */
  predictTrainingRow?(row: number): Float64Array;
  /**
   * Present if every base learner is constant: the out-of-fold outputs, on which losses are measured.
   * `data.X` then holds the constants.
   */
  outOfFold?: DenseMatrix;
}

/** The result of training a combiner. */
export interface CombinerFit<Combiner> {
  combiner: Combiner;
  /** Its cross-validated output for each calibration row, column-major; NaN if never validated. */
  heldOut: Float64Array;
}

/** The validation result of one base learner. */
export interface MachineReport {
  name: string;
  /** Its held-out loss, with the same rows and loss function as the ensemble's `cvLoss`. */
  cvLoss: number;
  /** The fitted model, unless its predictions were precomputed. */
  model?: Fitted;
}
