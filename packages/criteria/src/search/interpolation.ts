/** The criterion and its derivative in log alpha, at one point. */
export interface Knot {
  logAlpha: number;
  value: number;
  slope: number;
}

/** The minimum of a cubic on an interval. */
export interface CubicMinimum {
  /** The minimizer, from 0 at the lower end to 1 at the upper. NaN if the minimum is at an end. */
  fraction: number;
  value: number;
  /** The magnitude of the cubic coefficient. It is 0 if the two knots lie on a parabola. */
  roughness: number;
}

/** Minimizes the cubic on [0, 1] through two knots. `scales` convert their slopes to that interval. */
function minimizeHermiteCubic(low: Knot, high: Knot, scales: [number, number]): CubicMinimum {
  const [slope0, slope1] = [scales[0] * low.slope, scales[1] * high.slope];
  const cubic = slope0 + slope1 - 2 * (high.value - low.value);
  const quadratic = high.value - low.value - slope0 - cubic;
  const fraction = -slope0 / (quadratic + Math.sqrt(quadratic ** 2 - 3 * cubic * slope0));
  const value = low.value + fraction * (slope0 + fraction * (quadratic + fraction * cubic));
  const endValue = Math.min(low.value, high.value);
  const roughness = Math.abs(cubic);
  return fraction > 0 && fraction < 1 && value < endValue
    ? { fraction, value, roughness }
    : { fraction: Number.NaN, value: endValue, roughness };
}

/**
 * Estimates the minimum between two knots by cubic Hermite interpolation, in log alpha or in alpha,
 * whichever is closer to a parabola. A Lasso's squared error is exactly quadratic in alpha while its
 * support is constant. The returned `fraction` is always measured in log alpha.
 */
export function interpolateMinimum(low: Knot, high: Knot): CubicMinimum {
  const width = high.logAlpha - low.logAlpha;
  const inLogAlpha = minimizeHermiteCubic(low, high, [width, width]);
  const inAlpha = minimizeHermiteCubic(low, high, [Math.expm1(width), -Math.expm1(-width)]);
  if (!(inAlpha.roughness < inLogAlpha.roughness)) return inLogAlpha;
  return { ...inAlpha, fraction: Math.log1p(inAlpha.fraction * Math.expm1(width)) / width };
}
