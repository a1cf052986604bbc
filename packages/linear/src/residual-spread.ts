import { CrossVal } from "@tunekit/criteria";
import { range } from "@tunekit/linalg";
import {
  computeRobustSpread,
  computeWeightedQuantile,
  type FitContext,
  type RegressionData,
} from "@tunekit/model";
import type { Fit } from "@tunekit/solvers";
import type { PenalizedSettings } from "./options.js";
import { type ModelSpec, Trainer } from "./trainer.js";

/** Pilot fits stop once the spread keeps this fraction: a loss at twice the scale fits much alike. */
const MIN_SETTLED_RATIO = 0.5;
/** On noiseless data the spread would shrink without end; it stops at this fraction of that of y. */
const MIN_SPREAD_RATIO = 1e-3;
/** Each pilot fit removes most of the outliers' remaining influence. */
const MAX_PILOT_COUNT = 4;

/** The spread of a pilot's residuals: out of fold if it cross-validates, since a wide fit may interpolate. */
async function computePilotSpread(
  { X, y, weights }: RegressionData,
  trainer: Trainer,
  spec: ModelSpec,
): Promise<number> {
  const { problem, alpha, fit } = await spec.selectCandidate(trainer);
  const [residuals, residualWeights]: number[][] = [[], []];
  function addResiduals({ coef, intercept }: Fit, rows: Int32Array): void {
    const scores = X.times(coef);
    for (const row of rows) {
      residuals.push(y[row] - intercept - scores[row]);
      residualWeights.push(weights?.[row] ?? 1);
    }
  }
  if (fit && trainer.criterion instanceof CrossVal) {
    for (const { train, val } of trainer.criterion.folds)
      addResiduals(await trainer.solve(problem.slice(train), alpha, fit.coef), val);
  } else addResiduals(fit ?? (await trainer.solve(problem, alpha)), range(X.rows));
  if (!trainer.settings.criterion) problem.release();
  return computeRobustSpread(Float64Array.from(residuals), Float64Array.from(residualWeights));
}

/**
 * Estimates the robust spread of a model's residuals, for a loss that itself depends on it. The first
 * pilot fit uses the spread of y, and each later one that of the previous residuals.
 */
export async function estimateResidualSpread(
  data: RegressionData,
  createSpec: (spread: number) => ModelSpec,
  settings: PenalizedSettings,
  context: FitContext,
): Promise<number> {
  const targetSpread = computeRobustSpread(data.y, data.weights);
  // If most targets are equal, pilots would only fit those ever more closely. Any scale fits a constant.
  const median = computeWeightedQuantile(data.y, 0.5, data.weights);
  const differences = data.y.map((value) => Math.abs(value - median));
  if (computeWeightedQuantile(differences, 0.5, data.weights) === 0) return targetSpread || 1;
  const minSpread = MIN_SPREAD_RATIO * targetSpread;
  const pilotSettings = { ...settings, select: "best" } as const;
  const pilotContext = { ...context, onProgress: undefined };
  let spread = targetSpread;
  for (let pilot = 0; pilot < MAX_PILOT_COUNT; pilot++) {
    const previous = spread;
    const spec = createSpec(spread);
    const trainer = new Trainer(data, spec, pilotSettings, pilotContext);
    spread = Math.max(minSpread, await computePilotSpread(data, trainer, spec));
    if (spread > MIN_SETTLED_RATIO * previous) break;
  }
  return spread;
}
