// A logarithmic transformation of a right-skewed target, as in Box and Cox (1964).
import { moments } from "@tunekit/linalg";
import { saved } from "@tunekit/model";
import * as v from "valibot";

/** z = log(1 + (y − origin) / unit). Its inverse is y = origin + unit · (meanFactor · eᶻ − 1). */
export interface TargetWarp {
  origin: number;
  unit: number;
  /** The largest z in training. Above it, eᶻ continues along its tangent. */
  max: number;
  /** Corrects the inverse from a median to a mean (Duan, 1983). */
  meanFactor: number;
}

/** A target of lower skewness gains nothing from a warp. An exponential variable has 2. */
const MIN_SKEWNESS = 0.5;
/** The range of `unit`, relative to the mean of y − origin. A smaller one would make outliers of the least targets. */
const UNIT_RANGE = { min: 0.05, max: 100 };
/** Bisection steps, which determine `unit` to 1%. */
const BISECTION_COUNT = 10;

function computeSkewness(values: Float64Array, weights?: Float64Array): number {
  const { mean, deviation } = moments(values, weights);
  return moments(
    values.map((value) => ((value - mean) / deviation) ** 3),
    weights,
  ).mean;
}

/** Whether `warpTarget` would transform y. */
export function isRightSkewed(y: Float64Array, weights?: Float64Array): boolean {
  return computeSkewness(y, weights) > MIN_SKEWNESS;
}

/** Transforms y by the warp that removes its skewness. */
export function fitTargetWarp(
  y: Float64Array,
  weights: Float64Array,
): { z: Float64Array; warp: TargetWarp } {
  const origin = y.reduce((a, b) => Math.min(a, b));
  const spread = moments(y, weights).mean - origin;
  const transform = (unit: number): Float64Array =>
    y.map((value) => Math.log1p((value - origin) / unit));
  let { min: low, max: high } = UNIT_RANGE;
  for (let step = 0; step < BISECTION_COUNT; step++) {
    const middle = Math.sqrt(low * high);
    if (computeSkewness(transform(middle * spread), weights) > 0) high = middle;
    else low = middle;
  }
  const unit = low * spread;
  const z = transform(unit);
  return { z, warp: { origin, unit, max: z.reduce((a, b) => Math.max(a, b)), meanFactor: 1 } };
}

/** Returns the warp under which `predictions` of z have the mean of the targets. */
export function calibrateMean(
  warp: TargetWarp,
  z: Float64Array,
  predictions: Float64Array,
  weights: Float64Array,
): TargetWarp {
  const computeMean = (values: Float64Array): number =>
    moments(
      values.map((value) => Math.exp(Math.min(value, warp.max))),
      weights,
    ).mean;
  return { ...warp, meanFactor: computeMean(z) / computeMean(predictions) };
}

/** Brings predictions of z to the units of y. Without a warp they are unchanged. */
export function invertTargetWarp(warp: TargetWarp | undefined, z: Float64Array): Float64Array {
  if (!warp) return z;
  const { origin, unit, max, meanFactor } = warp;
  return z.map((value) => {
    const growth = Math.exp(Math.min(value, max)) * (1 + Math.max(0, value - max));
    return origin + unit * (meanFactor * growth - 1);
  });
}

/** The schema of a saved {@link TargetWarp}. */
export function createTargetWarpSchema(): v.GenericSchema<unknown, TargetWarp> {
  const number = saved.finite();
  return v.strictObject({ origin: number, unit: number, max: number, meanFactor: number });
}
