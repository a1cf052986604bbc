import { moments } from "@tunekit/linalg";
import { builtIn, readOptions } from "@tunekit/options";
import { type BuiltInDatafit, declareCapabilities } from "./datafit.js";

/** (y − z)²/2. */
export const computeHalfSquaredError = (y: number, z: number): number => ((z - y) * (z - y)) / 2;

/** The derivative in z of {@link computeHalfSquaredError}. */
export const differentiateHalfSquaredError = (y: number, z: number): number => z - y;

// Every instance shares these functions, so that V8 keeps the code that it compiled around them.
const METHODS: BuiltInDatafit = {
  evaluate({ y, weights, scores, slopes, curvatures }) {
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      slopes[i] = differentiateHalfSquaredError(y[i], scores[i]);
      total += weights[i] * computeHalfSquaredError(y[i], scores[i]);
    }
    curvatures.fill(1);
    return total;
  },
  initialScore: (y, weights) => Float64Array.of(moments(y, weights).mean),
  inverseLink() {},
};

/** (y − z)²/2. */
export function squaredLoss(options?: object): BuiltInDatafit {
  const datafit = declareCapabilities({ ...METHODS }, { isQuadratic: true });
  return builtIn("squared", readOptions<object>("squaredLoss", options, {}), datafit);
}
