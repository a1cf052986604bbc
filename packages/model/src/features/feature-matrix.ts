import type { Matrix, MatrixInput } from "@tunekit/linalg";
import type { FeatureCapabilities, TaskData } from "../estimator/contract.js";
import { completeFeatures } from "./complete-features.js";
import type { FeatureEncoder } from "./encoder.js";
import type { Feature } from "./feature.js";
import { fitEncoder } from "./fit-encoder.js";
import { TypedMatrix, toTypedMatrix } from "./typed-matrix.js";

/** A matrix whose columns have types, and in which NaN is a missing value. */
export class FeatureMatrix extends TypedMatrix {
  /**
   * Fits the encoder for an estimator with `capabilities`, and encodes these rows; by default for a
   * linear model, which needs no `data`. As a method, it is bundled only where this class is.
   */
  fitEncoder(
    capabilities: FeatureCapabilities = {
      encoding: "linear",
      missingValues: false,
      categories: false,
    },
    data?: TaskData,
  ): { encoder: FeatureEncoder; encoded: Matrix } {
    return fitEncoder(this.source ?? this, capabilities, data);
  }

  /** Every fold has the same encoded columns, so that hyperparameters per column carry over. */
  protected override getInheritedFeatures(): readonly Feature[] {
    return this.source ? this.features : completeFeatures(this);
  }
}

/**
 * Like `toMatrix`, but also validates a {@link FeatureMatrix}, or restores its structured clone.
 * With `allowsMissing`, an array of rows that holds NaN becomes a `FeatureMatrix` of numbers.
 */
export function toFeatures(where: string, input: MatrixInput, allowsMissing = false): Matrix {
  return toTypedMatrix(where, input, allowsMissing, FeatureMatrix);
}
