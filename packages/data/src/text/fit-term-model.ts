import { addScaled, moments, normalizeWeights, range, take } from "@tunekit/linalg";
import { kFold } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { buildTermMatrix, type TermMatrix } from "./term-matrix.js";
import { scoreText, type TermModel } from "./term-model.js";
import { crossFitRidge, type TermFit } from "./term-ridge.js";

/** The training data of a {@link TermModel}. Every array has an element per text. */
export interface TermData {
  texts: readonly string[];
  /** A numeric target, or the indicator of each class. */
  targets: Float64Array[];
  weights?: Float64Array;
  /** Codes from 0. Texts of one group share a fold. */
  groups?: Int32Array;
  /** Whether each fold is a range of consecutive texts. */
  isOrdered: boolean;
  seed: number;
  /** This model's fraction of the limits on memory, time and saved size. */
  budgetFraction: number;
}

/** A model, and its outputs for the training texts. */
export interface CrossFittedModel {
  model: TermModel;
  /** For each output, each text's score by a model that was fitted without the text's fold. */
  outOfFold: Float64Array[];
}

const FOLD_COUNT = 5;
/** Bounds memory, at 12 bytes per stored value and a hash table entry per distinct term. */
const MAX_VALUE_COUNT = 8_000_000;
/** Bounds the stored values times the targets, to which the solver's time is proportional. */
const MAX_WORK = 40_000_000;
/** Bounds the saved size, at 12 bytes of text per coefficient. */
const MAX_COEFFICIENT_COUNT = 50_000;

/** One output of a model: its largest coefficients, by their sum of squares over the rows. */
interface PrunedFit {
  hashes: Int32Array;
  coefficients: Float64Array;
  intercept: number;
}

/** The output for a target that the terms do not predict. */
const ZERO_FIT: PrunedFit = {
  hashes: new Int32Array(),
  coefficients: new Float64Array(),
  intercept: 0,
};

function pruneFit(X: TermMatrix, { coef, intercept }: TermFit, maxCount: number): PrunedFit {
  const effects = coef.map((value, j) => value * value * X.rowCounts[j]);
  const threshold = coef.length > maxCount ? effects.toSorted()[coef.length - maxCount - 1] : 0;
  const kept = range(coef.length).filter((j) => effects[j] > threshold);
  return { hashes: take(X.hashes, kept), coefficients: take(coef, kept), intercept };
}

function averageFits(fits: TermFit[]): TermFit {
  const average = { coef: new Float64Array(fits[0].coef.length), intercept: 0 };
  for (const { coef, intercept } of fits) {
    addScaled(average.coef, 1 / fits.length, coef);
    average.intercept += intercept / fits.length;
  }
  return average;
}

function createModel(fits: PrunedFit[], ngramFraction: number): TermModel {
  return {
    ngramFraction,
    intercepts: Float64Array.from(fits, ({ intercept }) => intercept),
    hashes: Int32Array.from(fits.flatMap(({ hashes }) => [...hashes])),
    outputs: Uint8Array.from(fits.flatMap(({ hashes }, k) => Array.from(hashes, () => k))),
    coefficients: Float32Array.from(fits.flatMap(({ coefficients }) => [...coefficients])),
  };
}

/**
 * Fits a ridge regression of each standardized target on TF-IDF features, once per fold. The model
 * is the mean of those fits, so its outputs have the scale of the out-of-fold ones.
 */
export function* fitTermModel(data: TermData): Steps<CrossFittedModel> {
  const { texts, targets, weights, groups, isOrdered, seed, budgetFraction } = data;
  const foldCount = Math.min(FOLD_COUNT, groups ? new Set(groups).size : texts.length);
  const outOfFold = targets.map(() => new Float64Array(texts.length));
  if (foldCount < 2)
    return {
      model: createModel(
        targets.map(() => ZERO_FIT),
        0,
      ),
      outOfFold,
    };
  const folds = new Int32Array(texts.length);
  const splits = kFold({ k: foldCount, shuffle: !isOrdered, seed }).split(texts.length, { groups });
  for (const [fold, { val }] of splits.entries())
    for (const i of val as Int32Array) folds[i] = fold;

  const maxValueCount = budgetFraction * Math.min(MAX_VALUE_COUNT, MAX_WORK / targets.length);
  const maxCoefficientCount = Math.ceil((budgetFraction * MAX_COEFFICIENT_COUNT) / targets.length);
  const X = yield* buildTermMatrix(texts, Math.ceil(maxValueCount), seed);
  const rowWeights = normalizeWeights(X.rows.length, weights && take(weights, X.rows)).map(
    (weight) => weight * X.rows.length,
  );
  const plan = { folds: take(folds, X.rows), foldCount };
  // The outputs of each fold's model, followed by those of the mean model.
  const outputs = Array.from({ length: foldCount + 1 }, (): PrunedFit[] => []);
  for (const target of targets) {
    const { mean, deviation } = moments(target, weights);
    const y = take(target, X.rows).map((value) => (value - mean) / (deviation || 1));
    const fits = yield* crossFitRidge(X, y, rowWeights, plan);
    fits?.push(averageFits(fits));
    for (const [k, pruned] of outputs.entries()) {
      pruned.push(fits ? pruneFit(X, fits[k], maxCoefficientCount) : ZERO_FIT);
      yield;
    }
  }

  const models = outputs.map((fits) => createModel(fits, X.ngramFraction));
  for (const [i, text] of texts.entries()) {
    for (const [k, score] of scoreText(models[folds[i]], text).entries()) outOfFold[k][i] = score;
    yield;
  }
  return { model: models[foldCount], outOfFold };
}
