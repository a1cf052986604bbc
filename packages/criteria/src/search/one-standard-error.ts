import { TunekitError } from "@tunekit/linalg";
import { rule } from "@tunekit/options";
import type { CriterionSample, SearchState } from "./search-state.js";

/** A cross-validated loss at one alpha. */
export interface CurvePoint {
  alpha: number;
  value: number;
  standardError?: number;
}

/** The smallest step of the bisection, in log alpha: it locates alpha to about 4%. */
const MIN_BISECTION_STEP = 0.03;

/** Returns a point's value plus its standard error. */
export function addStandardError({ value, standardError }: Omit<CurvePoint, "alpha">): number {
  if (standardError !== undefined) return value + standardError;
  const message =
    "The one-standard-error rule needs a standardError, which only cross-validation over two or more folds gives.";
  throw new TunekitError("unsupported", message);
}

/** The point of largest alpha whose value is within one standard error of the best (Breiman et al., 1984). */
export function oneStandardError<Point extends CurvePoint>(points: readonly Point[]): Point {
  const checkPoint = (point: unknown, where: string): void => {
    const { alpha, value, standardError = 0 } = Object(point) as CurvePoint;
    rule.number()(value, `${where}.value`);
    rule.number({ min: 0 })(alpha, `${where}.alpha`);
    rule.number({ min: 0 })(standardError, `${where}.standardError`);
  };
  rule.list(checkPoint)(points, "oneStandardError: points");
  const best = points.reduce((a, b) => (b.value < a.value ? b : a));
  const maxValue = addStandardError(best);
  return points.reduce((a, b) => (b.value <= maxValue && b.alpha > a.alpha ? b : a), best);
}

/** Increases alpha from the `initial` sample, by bisection, as far as the criterion stays at most `maxValue`. */
export async function findLargestAlpha(
  state: SearchState,
  maxValue: number,
  initial = state.best,
): Promise<CriterionSample> {
  let selected = initial;
  for (const sample of state.problem.alphaLength === undefined ? state.samples : []) {
    if (sample.value <= maxValue && sample.logAlpha[0] > selected.logAlpha[0]) selected = sample;
  }
  let isBracketed = false;
  for (let step = Math.LN2; step > MIN_BISECTION_STEP && state.remainingEvaluations > 0; ) {
    const start = selected.logAlpha;
    const logAlpha = state.clamp(start.map((entry) => entry + step));
    if (logAlpha.every((entry, i) => entry === start[i])) break;
    const sample = await state.evaluate(logAlpha, undefined, !state.isValueOnly);
    if (sample.value <= maxValue) selected = sample;
    else isBracketed = true;
    if (isBracketed) step /= 2;
  }
  return selected;
}
