import { builtIn, readOptions, rule } from "@tunekit/options";
import { computeNegativeEntropy, sumClassWeights } from "./class-probabilities.js";
import {
  type BuiltInDatafit,
  createTargetCheck,
  type DatafitRows,
  declareCapabilities,
} from "./datafit.js";
import { applyLog } from "./elementwise.js";
import { computeSoftmax } from "./links.js";

/** With p the softmax of a row's scores, its gradient is p − onehot(y) and its Hessian diag(p) − ppᵀ. */
function evaluate(rows: DatafitRows): number {
  const { y, weights, scores, slopes, curvatures, couplings, derivativesOnly } = rows;
  const rowCount = y.length;
  const { maxima, sums } = computeSoftmax(scores, rowCount, slopes);
  if (!derivativesOnly) applyLog(sums);
  curvatures.set(slopes);
  couplings.set(slopes);
  let total = 0;
  for (let i = 0; i < rowCount; i++) {
    const targetCell = y[i] * rowCount + i;
    total += weights[i] * (maxima[i] - scores[targetCell] + sums[i]);
    slopes[targetCell] -= 1;
  }
  return total;
}

function computeConjugate({ y, weights, slopes }: DatafitRows, scale: number): number {
  const probabilities = new Float64Array(slopes.length);
  for (let cell = 0; cell < slopes.length; cell++) probabilities[cell] = scale * slopes[cell];
  for (let i = 0; i < y.length; i++) probabilities[y[i] * y.length + i] += 1;
  return computeNegativeEntropy(probabilities, weights);
}

/** The cross-entropy of a softmax over one score per class, for y in {0, …, classes − 1}. */
export function multinomialLoss(options: { classes: number }): BuiltInDatafit {
  const { classes } = readOptions("multinomialLoss", options, {
    classes: rule.integer({ min: 2 }),
  });
  const isClass = (y: number): boolean => Number.isInteger(y) && y >= 0 && y < classes;
  const methods: BuiltInDatafit = {
    outputs: classes,
    checkTargets: createTargetCheck(`a class number from 0 to ${classes - 1}`, isClass),
    evaluate,
    conjugate: computeConjugate,
    initialScore: (y, weights) => sumClassWeights(y, weights, classes).map(Math.log),
    inverseLink: (scores) => computeSoftmax(scores, scores.length / classes, scores),
  };
  return builtIn("multinomial", { classes }, declareCapabilities(methods, { isLogLoss: true }));
}
