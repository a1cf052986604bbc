/** The log odds are `slope`·margin + `offset`. */
export interface Sigmoid {
  slope: number;
  offset: number;
}

/** Decision function values, with each row's class as −1 or 1, and its weight. */
export interface Margins {
  values: number[];
  signs: number[];
  weights: number[];
}

/** A weak Gaussian prior around a typical sigmoid, which matters only on tiny tables. */
const PRIOR_SLOPE = 2;
const PRIOR_PRECISION = 0.05;

/** A positive slope keeps the probabilities in the order of the margins. */
const MIN_SLOPE = 0.01;

/** Newton's method converges quadratically, so a step this short leaves a negligible error. */
const STEP_TOLERANCE = 1e-3;
const MAX_ITERATIONS = 50;

/** The line search halves a step down to this size, and tolerates this relative rounding error. */
const MIN_STEP_SIZE = 1e-9;
const LOSS_TOLERANCE = 1e-12;

/** The penalized cross-entropy at a sigmoid, and the Newton step from it. */
function computeNewtonStep(
  { values, signs, weights }: Margins,
  [negativeTarget, positiveTarget]: number[],
  { slope, offset }: Sigmoid,
): { loss: number; step: Sigmoid } {
  let loss = (PRIOR_PRECISION * ((slope - PRIOR_SLOPE) ** 2 + offset ** 2)) / 2;
  let slopeGradient = PRIOR_PRECISION * (slope - PRIOR_SLOPE);
  let offsetGradient = PRIOR_PRECISION * offset;
  // The Hessian is [[a, b], [b, c]].
  let a = PRIOR_PRECISION;
  let b = 0;
  let c = PRIOR_PRECISION;
  for (let i = 0; i < values.length; i++) {
    const margin = values[i];
    const target = signs[i] > 0 ? positiveTarget : negativeTarget;
    const z = slope * margin + offset;
    const odds = Math.exp(-Math.abs(z));
    const p = (z > 0 ? 1 : odds) / (1 + odds);
    const curvature = weights[i] * p * (1 - p);
    loss += weights[i] * (Math.max(z, 0) + Math.log(1 + odds) - target * z);
    slopeGradient += weights[i] * (p - target) * margin;
    offsetGradient += weights[i] * (p - target);
    a += curvature * margin * margin;
    b += curvature * margin;
    c += curvature;
  }
  const unconstrainedStep = (b * offsetGradient - c * slopeGradient) / (a * c - b * b);
  const slopeStep = Math.max(unconstrainedStep, MIN_SLOPE - slope);
  return { loss, step: { slope: slopeStep, offset: -(offsetGradient + b * slopeStep) / c } };
}

/**
 * Fits Platt's (1999) sigmoid by Newton's method with backtracking, for one pair of classes that are
 * each in `pairsPerClass` pairs.
 */
export function fitSigmoid(
  margins: Margins,
  pairsPerClass: number,
  initialSlope = PRIOR_SLOPE,
): Sigmoid {
  const positiveCount = margins.signs.filter((sign) => sign > 0).length;
  // Label smoothing keeps the slope finite on separable classes. Pairwise coupling adds up a class's
  // smoothing over its pairs, so Platt's amount is divided between them.
  const getSmoothing = (count: number): number => 1 / ((count + 2) * pairsPerClass);
  const targets = [
    getSmoothing(margins.signs.length - positiveCount),
    1 - getSmoothing(positiveCount),
  ];

  let sigmoid = { slope: initialSlope, offset: 0 };
  let current = computeNewtonStep(margins, targets, sigmoid);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const { slope, offset } = sigmoid;
    const { loss, step } = current;
    const isConverged = Math.abs(step.slope) + Math.abs(step.offset) < STEP_TOLERANCE;
    for (let stepSize = 1; stepSize > MIN_STEP_SIZE; stepSize /= 2) {
      sigmoid = { slope: slope + stepSize * step.slope, offset: offset + stepSize * step.offset };
      if (isConverged) return sigmoid;
      current = computeNewtonStep(margins, targets, sigmoid);
      if (current.loss <= loss * (1 + LOSS_TOLERANCE)) break;
    }
  }
  return sigmoid;
}
