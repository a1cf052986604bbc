// The Tweedie family with a log link: Poisson at power 1, and Gamma at power 2.
import { moments, TunekitError } from "@tunekit/linalg";
import { builtIn, readOptions, rule } from "@tunekit/options";
import { type BuiltInDatafit, createTargetCheck, type DatafitRows } from "./datafit.js";
import { applyExp, applyLog } from "./elementwise.js";

/** The mean of targets that are all 0, which keeps their initial score finite. */
const MIN_MEAN = 1e-150;

/** Returns exp(`factor`·x) for each value x. */
function computeExp(values: Float64Array, factor: number): Float64Array {
  const result = values.slice();
  applyExp(result, factor);
  return result;
}

/**
 * With a = y·e^((1−p)z), b = e^((2−p)z) and c = y^(2−p), half the deviance is (a − c)/(p − 1) +
 * (b − c)/(2 − p). At p = 1 and p = 2, one of the terms is its limit, ∓c·(z − log y).
 */
function evaluate(rows: DatafitRows, power: number): number {
  const { y, weights, scores, slopes, curvatures, derivativesOnly } = rows;
  // Until the last loop, `slopes` holds a / y and `curvatures` holds b.
  if (power === 1) slopes.fill(1);
  else {
    slopes.set(scores);
    applyExp(slopes, 1 - power);
  }
  curvatures.set(scores);
  applyExp(curvatures, 2 - power);
  let total = 0;
  if (!derivativesOnly) {
    const logs = y.slice();
    applyLog(logs);
    const powers = power === 1 ? y : computeExp(logs, 2 - power);
    for (let i = 0; i < y.length; i++) {
      const c = y[i] && powers[i];
      const limit = c * (scores[i] - logs[i]);
      const first = power === 1 ? -limit : (y[i] * slopes[i] - c) / (power - 1);
      const second = power === 2 ? limit : (curvatures[i] - c) / (2 - power);
      total += weights[i] * (first + second);
    }
  }
  for (let i = 0; i < y.length; i++) {
    const a = y[i] * slopes[i];
    slopes[i] = curvatures[i] - a;
    curvatures[i] = (power - 1) * a + (2 - power) * curvatures[i];
  }
  // Rounding error can make the deviance of an exact fit negative.
  return Math.max(0, total);
}

function createMethods(power: number): BuiltInDatafit {
  const family = power === 1 ? "Poisson" : power === 2 ? "Gamma" : "Tweedie";
  const checkRows = createTargetCheck(
    `a ${power === 2 ? "positive" : "non-negative"} number for the ${family} loss`,
    (y) => y > 0 || (y === 0 && power < 2),
  );
  return {
    checkTargets(y, where) {
      checkRows(y, where);
      if (y.some((target) => target > 0)) return;
      const message = `${where} is 0 in every row; the ${family} loss needs a positive target.`;
      throw new TunekitError("invalid_input", message);
    },
    evaluate: (rows) => evaluate(rows, power),
    initialScore: (y, weights) => Float64Array.of(Math.log(moments(y, weights).mean || MIN_MEAN)),
    inverseLink: (scores) => applyExp(scores),
  };
}

/** Half the Poisson deviance: eᶻ − y·z plus a constant, for y ≥ 0. The score z is the log of the mean. */
export function poissonLoss(options?: object): BuiltInDatafit {
  return builtIn("poisson", readOptions<object>("poissonLoss", options, {}), createMethods(1));
}

/** The rule for the exponent in the Tweedie variance, mean^power. */
export const tweediePowerRule = /* @__PURE__ */ rule.optional(
  /* @__PURE__ */ rule.number({ min: 1, max: 2 }),
  1.5,
);

/**
 * Half the Tweedie deviance, for y ≥ 0 with a variance proportional to mean^`power` (default 1.5).
 * Power 2 is the Gamma loss, for y > 0. The score is the log of the mean.
 */
export function tweedieLoss(input?: { power?: number }): BuiltInDatafit {
  const options = readOptions("tweedieLoss", input, { power: tweediePowerRule });
  return builtIn("tweedie", options, createMethods(options.power));
}
