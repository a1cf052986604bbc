import { DenseMatrix, range, TunekitError, take } from "@tunekit/linalg";
import {
  type ClassificationData,
  countCodes,
  type Diagnostics,
  type FitContext,
  ModuleClassifier,
  type ProblemSize,
  stratifiedKFold,
} from "@tunekit/model";
import { runAsync, type Steps } from "@tunekit/parallel";
import { findValidationGroups, listGroupRows } from "../training/rows.js";
import { solveBinarySubproblem } from "./binary-subproblem.js";
import { MAX_LOG_ODDS, type SvcState, type SvmStatus, svcModule } from "./modules.js";
import { createSvmRules, estimateSvmCost, type SvmOptions } from "./options.js";
import { fitSigmoid, type Sigmoid } from "./platt-scaling.js";
import { subsampleRows } from "./subsample.js";
import { createTrainingSetup } from "./training-setup.js";

/** There is a binary classifier per pair of classes: 19,900 at this limit. */
const MAX_SVC_CLASSES = 200;

/** The milliseconds that each pair of classes adds, for its folds, calibration and predictions. */
const PAIR_COST_MS = 0.4;

/** The folds that give calibration its margins, as in LIBSVM. */
const CALIBRATION_FOLDS = 5;

/** Up to this many rows per column, most rows are support vectors. Multiclass pairs share rows anyway. */
const DENSE_SUPPORT_ROWS_PER_COLUMN = { binary: 8, multiclass: 2 };

/** Each row's calibration fold. Groups and duplicate rows stay together. */
function assignFolds(caller: string, data: ClassificationData, seed: number): Int32Array {
  const { y: labels } = data;
  const groups = findValidationGroups(caller, data);
  const groupCount = groups ? new Set(groups).size : Infinity;
  const k = Math.min(CALIBRATION_FOLDS, Math.max(...countCodes(labels)), groupCount);
  const folds = new Int32Array(labels.length);
  if (k < 2) return folds;
  const split = stratifiedKFold({ k, seed }).split(labels.length, { labels, groups });
  for (const [fold, { val }] of split.entries()) for (const row of val) folds[row] = fold;
  return folds;
}

/** Fits and calibrates a binary classifier for each pair of classes. */
function* fitOneVersusOne(
  data: ClassificationData,
  options: SvmOptions,
  { caller, onProgress }: FitContext,
): Steps<SvcState> {
  const sample = subsampleRows(data, options.maxSamples, options.seed);
  const { X, y, weights, classes } = sample;
  const folds = assignFolds(caller, sample, options.seed);
  const rowsByCode = listGroupRows(y);
  const rowsByClass = classes.map((_, c) => rowsByCode[c] ?? []);
  const nonempty = rowsByClass.filter(({ length }) => length > 0);
  const rowSets = nonempty.map((rows) => Int32Array.from(rows));
  const { cache, finishFit } = createTrainingSetup(sample, rowSets, options);
  const rowsPerColumn =
    DENSE_SUPPORT_ROWS_PER_COLUMN[nonempty.length > 2 ? "multiclass" : "binary"];
  const coefficients = Array.from(classes.slice(1), () => new Float64Array(y.length));
  const intercepts: number[] = [];
  const total = (classes.length * (classes.length - 1)) / 2;
  let sigmoid: Sigmoid | undefined;
  let status: SvmStatus = "converged";
  for (let a = 0; a < classes.length; a++) {
    for (let b = a + 1; b < classes.length; b++) {
      const [negatives, positives] = [rowsByClass[a], rowsByClass[b]];
      if (negatives.length === 0 || positives.length === 0) {
        intercepts.push(MAX_LOG_ODDS * Math.sign(positives.length - negatives.length));
        continue;
      }
      const rows = negatives.concat(positives);
      const negativeCount = negatives.length;
      const sets = [nonempty.indexOf(negatives), nonempty.indexOf(positives)];
      yield* cache.selectSets(sets, rows.length <= rowsPerColumn * X.columns);
      const problem = { negativeCount, weights: take(weights, rows), folds: take(folds, rows) };
      const solution = yield* solveBinarySubproblem(problem, cache, options);
      sigmoid = fitSigmoid(solution.validationMargins, nonempty.length - 1, sigmoid?.slope);
      const { slope, offset } = sigmoid;
      for (let i = 0; i < rows.length; i++) {
        coefficients[i < negativeCount ? b - 1 : a][rows[i]] = slope * solution.coefficients[i];
      }
      if (solution.status !== "converged") status = solution.status;
      intercepts.push(slope * solution.intercept + offset);
      onProgress?.({ stage: "class pairs", step: intercepts.length, total });
    }
  }

  // Row 0 is always kept, so that a constant model has a support vector too.
  const isSupport = (row: number): boolean =>
    row === 0 || coefficients.some((column) => column[row] !== 0);
  const support = Int32Array.from(rowsByClass.flat().filter(isSupport));
  return {
    ...finishFit(support),
    status,
    classStarts: range(classes.length + 1).map((c) => support.filter((row) => y[row] < c).length),
    coefficients: DenseMatrix.fromColumns(coefficients).selectRows(support).values,
    intercepts: Float64Array.from(intercepts),
  };
}

/** A one-versus-one support vector classifier with calibrated probabilities. */
export class SVC extends ModuleClassifier<SvmOptions, SvcState> {
  static override readonly module = svcModule;

  constructor(options?: Partial<SvmOptions>) {
    super(options, createSvmRules());
  }

  /** The solver's termination status: "converged" only if every pair of classes converged. */
  get status(): SvmStatus {
    return this.state.status;
  }

  override get hyperparameters(): { C: number; gamma: number } {
    return { C: this.options.C, gamma: this.state.kernel.gamma };
  }

  override estimateFitCost(size: ProblemSize): number {
    const { classCount } = size;
    if (classCount > MAX_SVC_CLASSES) return Infinity;
    return estimateSvmCost(this.options, size) + (PAIR_COST_MS * classCount * (classCount - 1)) / 2;
  }

  protected override getDiagnostics({ status }: SvcState): Partial<Diagnostics> {
    return { status };
  }

  protected async train(data: ClassificationData, context: FitContext): Promise<SvcState> {
    const classCount = data.classes.length;
    if (classCount > MAX_SVC_CLASSES) {
      const message = `${context.caller}: y has ${classCount} classes, but SVC supports at most ${MAX_SVC_CLASSES}. Use RandomForestClassifier or LogisticRegression.`;
      throw new TunekitError("too_large", message);
    }
    return runAsync(fitOneVersusOne(data, this.options, context), context.signal);
  }
}
