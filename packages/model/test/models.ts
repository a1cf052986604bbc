// Two minimal estimators that test the base classes and the contract suite without a dependent package.
import { DenseMatrix, moments } from "@tunekit/linalg";
import {
  applyScaling,
  Classifier,
  createLossRule,
  createScalingSchema,
  Regressor,
  saved,
  standardScaler,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import * as v from "valibot";

/** The first component of partial least squares. */
export class Marginal extends Regressor {
  static type = "Marginal";

  constructor(options) {
    super(options, { loss: rule.optional(createLossRule(), "mse"), extra: rule.unchecked() });
  }

  async train({ X, y, weights }) {
    const scaling = standardScaler().learn(X, weights);
    const Z = applyScaling(scaling, X);
    const { mean } = moments(y, weights);
    const slopes = scaling.scale.map(
      (_, j) =>
        moments(
          Z.getColumn(j).map((z, i) => z * (y[i] - mean)),
          weights,
        ).mean,
    );
    const fitted = Z.times(slopes);
    const step =
      slopes.reduce((sum, s) => sum + s * s, 0) / moments(fitted, weights).deviation ** 2;
    return { scaling, mean, slopes: slopes.map((s) => s * (step || 0)) };
  }

  infer({ X }) {
    const { scaling, mean, slopes } = this.state;
    return applyScaling(scaling, X)
      .times(slopes)
      .map((value) => mean + value);
  }

  stateSchema({ features }) {
    return v.strictObject({
      scaling: createScalingSchema(features),
      mean: saved.finite(),
      slopes: saved.vector(features),
    });
  }
}

/** Probabilities that decrease with the squared distance to each class's mean. It does no scaling. */
export class Centroids extends Classifier {
  static type = "Centroids";

  constructor(options) {
    super(options, {});
  }

  async train({ X, y, weights, classes }) {
    const computeCenter = (c) =>
      standardScaler().learn(
        X,
        Float64Array.from(y, (code, i) => (code === c) * (weights?.[i] ?? 1)),
      ).center;
    return { centers: classes.map((_, c) => computeCenter(c)) };
  }

  infer({ X }) {
    const rows = X.toRows().map((row) => {
      const closeness = this.state.centers.map(
        (computeCenter) =>
          1 / (1 + row.reduce((sum, x, j) => sum + (x - computeCenter[j]) ** 2, 0)),
      );
      return closeness.map((value) => value / closeness.reduce((a, b) => a + b));
    });
    return DenseMatrix.fromRows(rows);
  }

  stateSchema({ features, classes }) {
    return v.strictObject({
      centers: v.pipe(v.array(saved.vector(features)), v.length(classes.length)),
    });
  }
}
