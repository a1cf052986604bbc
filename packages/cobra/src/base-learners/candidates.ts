// The learners from which an ensemble selects when its `machines` option is omitted.
import {
  GradientBoostingClassifier,
  GradientBoostingRegressor,
  KernelRidge,
  KNeighborsClassifier,
  RandomForestClassifier,
  RandomForestRegressor,
  SVC,
  SVR,
} from "@tunekit/learners";
import { ElasticNet, Lasso, LogisticRegression, Ridge } from "@tunekit/linear";
import type { ProblemSize } from "@tunekit/model";
import { estimateLearnerCost, type Model } from "@tunekit/tuning";
import { OneVersusRestClassifier } from "../one-versus-rest/one-versus-rest.js";

/** A learner that an ensemble may use, and its limits. */
export interface Candidate {
  learner: Model;
  /** The largest fraction of the work budget that its fits may take. Absent if it limits itself. */
  share?: number;
  /** The least effort at which it is used. Default 0. */
  minEffort?: number;
  /** More rows would enlarge its saved form or its memory, for little gain. */
  maxRows?: number;
  /** A cheaper form, for tables on which `learner` exceeds its share. */
  fallback?: Model;
  /** It tunes many hyperparameters, so its held-out loss is biased unless each fold retunes them. */
  canOverfitTuning?: boolean;
  /** The three learners with a role are never pruned. The first two continue a trend. */
  role?: "linear" | "kernel" | "trees";
}

/** What the candidates depend on. */
export interface CandidateSetting extends ProblemSize {
  /** The work budget relative to that of the preset "balanced". */
  effort: number;
  /** The same for each booster. */
  boosterEffort: number;
  /** The default work budget for this table, in nominal milliseconds. */
  budget: number;
  /** Whether learners should compute their own held-out predictions, which are leave-one-out. */
  isSelfValidated: boolean;
  /** The ensemble's folds are random. */
  isDefault: boolean;
  hasSkewedTarget: boolean;
}

/** The rows that kernel ridge and the forests train on. They bound the size of a saved model. */
const MAX_STORED_ROWS = 15_000;
/** The rows of a support vector machine, whose cost is quadratic in them. It adds most on many columns. */
const SVM_ROWS = { min: 1500, max: 3000, perColumn: 10 };
/** A linear model's coefficients have converged by this many rows, in total and per column. */
const MAX_LINEAR_ROWS = { total: 50_000, perColumn: 100 };
/** Kernel ridge's rows times the squared rows of one linear system: that of a single system of this size. */
const KERNEL_SOLVE_WORK = { regression: 3000 ** 3, classification: 1500 ** 3 };
/** The rows of one linear system of kernel ridge, whose matrix then takes 200 MB. */
const MAX_KERNEL_SYSTEM_ROWS = 5000;
/** The trees of a forest, and the leaves of each. Class probabilities need more of both than a mean does. */
const FOREST_TREES = { regression: 50, classification: 200 };
const REGRESSION_LEAVES = { min: 300, perRow: 0.1 };
/** The nodes of a forest of classifiers, at about 8 saved bytes each. */
const CLASSIFICATION_NODES = { min: 110_000, perRow: 30 };
/** From `minRows`, more folds and a tighter tolerance double the cost of a logistic regression for the same loss. */
const LOGISTIC_OPTIONS = { tol: 1e-3, foldCount: 3, minRows: 500 };
/** With more classes, boosting and tuning a logistic regression are slow, and gain little over an untuned one. */
const MAX_TUNED_CLASSES = 20;
/** The booster's share of the work budget, and the rounds of about one trial, below which it is left out. */
const BOOSTER_LIMITS = { share: 0.25, minRoundCount: 150 };

/** Lists a booster within its share of the budget and, for a high effort, one of randomized trees. */
function listBoosters(booster: Model, setting: CandidateSetting): Candidate[] {
  const maxCost = BOOSTER_LIMITS.share * setting.budget;
  const smallest = booster.clone({
    nEstimators: BOOSTER_LIMITS.minRoundCount,
    earlyStopping: false,
  });
  const costLimit = setting.classCount > MAX_TUNED_CLASSES ? maxCost : setting.budget;
  if (estimateLearnerCost(smallest, setting) > costLimit) return [];
  const fraction = Math.min(1, maxCost / estimateLearnerCost(booster, setting));
  const learner = booster.clone({ budget: fraction * setting.boosterEffort });
  return [
    { learner, role: "trees" },
    { learner: learner.clone({ maxThresholds: 1, seed: 1 }), minEffort: 2 },
  ];
}

function getLinearLimits({ columnCount }: ProblemSize): Pick<Candidate, "share" | "maxRows"> {
  const { total, perColumn } = MAX_LINEAR_ROWS;
  return { share: 1, maxRows: Math.max(total, perColumn * columnCount) };
}

function getSvmRows({ columnCount, effort }: CandidateSetting): number {
  const { min, max, perColumn } = SVM_ROWS;
  return Math.round(
    Math.max(1, Math.sqrt(effort)) * Math.max(min, Math.min(max, perColumn * columnCount)),
  );
}

/** Standardization inflates rare features, which hurts when all share a unit, as term weights do. */
function isSparse({ valuesPerRow, columnCount }: ProblemSize): boolean {
  return valuesPerRow < columnCount;
}

function createKernelRidge(
  { rowCount, effort, isSelfValidated }: CandidateSetting,
  work: number,
): KernelRidge {
  const systemRows = Math.sqrt((effort * work) / Math.min(rowCount, MAX_STORED_ROWS));
  return new KernelRidge({
    maxSamples: Math.round(Math.min(MAX_KERNEL_SYSTEM_ROWS, systemRows)),
    heldOut: isSelfValidated,
    singlePrecision: true,
  });
}

function listRegressors(setting: CandidateSetting): (Candidate | false)[] {
  const { rowCount, columnCount, effort, isSelfValidated, hasSkewedTarget } = setting;
  const storedRows = Math.min(rowCount, MAX_STORED_ROWS);
  const kernelRidge = createKernelRidge(setting, KERNEL_SOLVE_WORK.regression);
  const kernelLimits = {
    share: 0.5,
    minEffort: 0.25,
    maxRows: MAX_STORED_ROWS,
    canOverfitTuning: true,
  };
  const forest = new RandomForestRegressor({
    nEstimators: Math.round(FOREST_TREES.regression * Math.sqrt(effort)),
    maxLeafNodes: Math.round(
      effort * Math.max(REGRESSION_LEAVES.min, REGRESSION_LEAVES.perRow * storedRows),
    ),
    maxFeatures: Math.max(1, Math.round(Math.min(0.4 * columnCount, 4 * Math.sqrt(columnCount)))),
    oobScore: isSelfValidated,
  });
  const linearLimits = getLinearLimits(setting);
  return [
    { learner: kernelRidge, ...kernelLimits, role: "kernel" },
    { learner: forest, share: 0.1, minEffort: 0.25, maxRows: MAX_STORED_ROWS },
    ...listBoosters(new GradientBoostingRegressor(), setting),
    {
      learner: new SVR({ singlePrecision: true }),
      share: 0.08,
      minEffort: 1,
      maxRows: getSvmRows(setting),
    },
    { learner: new Lasso(), ...linearLimits, role: "linear" },
    { learner: new Ridge(), ...linearLimits, minEffort: 1 },
    isSparse(setting) && { learner: new ElasticNet({ standardize: false }), ...linearLimits },
    hasSkewedTarget && {
      learner: kernelRidge.clone({ warpTarget: true }),
      ...kernelLimits,
      minEffort: 1,
    },
  ];
}

function listClassifiers(setting: CandidateSetting): (Candidate | false)[] {
  const { rowCount, effort, isSelfValidated } = setting;
  const { min, perRow } = CLASSIFICATION_NODES;
  const forest = new RandomForestClassifier({
    nEstimators: Math.round(FOREST_TREES.classification * Math.sqrt(effort)),
    maxNodes: Math.round(effort * Math.max(min, perRow * Math.min(rowCount, MAX_STORED_ROWS))),
    criterion: "entropy",
    oobScore: isSelfValidated,
  });
  const forestLimits = { share: 0.25, minEffort: 0.25, maxRows: MAX_STORED_ROWS };
  const { tol, foldCount } = LOGISTIC_OPTIONS;
  // The L2 term spreads weight over correlated features, of which L1 alone selects one.
  const logistic = new LogisticRegression({
    rho: 0.5,
    tol,
    cv: setting.isDefault && rowCount > LOGISTIC_OPTIONS.minRows ? foldCount : undefined,
  });
  // A standard normal prior on each standardized coefficient. The combiner calibrates the result.
  const untuned = logistic.clone({ rho: 0, alpha: 1 / rowCount, cv: undefined });
  const linearLimits = getLinearLimits(setting);
  return [
    { learner: forest, ...forestLimits },
    ...listBoosters(new GradientBoostingClassifier(), setting),
    {
      learner: new SVC({ singlePrecision: true }),
      share: 0.08,
      minEffort: 0.25,
      maxRows: getSvmRows(setting),
    },
    {
      learner: new OneVersusRestClassifier({
        regressors: [createKernelRidge(setting, KERNEL_SOLVE_WORK.classification)],
      }),
      share: 0.18,
      minEffort: 2,
      maxRows: MAX_STORED_ROWS,
    },
    {
      learner: setting.classCount > MAX_TUNED_CLASSES ? untuned : logistic,
      fallback: untuned,
      ...linearLimits,
      role: "linear",
    },
    isSparse(setting) && { learner: logistic.clone({ standardize: false }), ...linearLimits },
    { learner: forest.clone({ maxFeatures: 0.5 }), ...forestLimits, minEffort: 2 },
    { learner: new KNeighborsClassifier({ nNeighbors: 10 }), ...forestLimits, minEffort: 2 },
  ];
}

/** Lists the candidates for a task and an effort. */
export function listCandidates(setting: CandidateSetting): Candidate[] {
  return (setting.classCount ? listClassifiers(setting) : listRegressors(setting))
    .filter((candidate) => candidate !== false)
    .filter(({ minEffort = 0 }) => setting.effort >= minEffort);
}
