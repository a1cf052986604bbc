import { range, take } from "@tunekit/linalg";
import { type FitContext, type Fold, selectData, timeSeries } from "@tunekit/model";
import { type Dataset, decodeTargets, findPresentClasses } from "./dataset.js";
import { type Fitted, isFitted, isModel, type Model, type Trainable } from "./learner.js";
import { copyForUserModel } from "./predict-outputs.js";

/** The options of {@link fitLearner}. */
export interface FitLearnerOptions extends Omit<FitContext, "caller"> {
  /** The rows are in time order. */
  ordered: boolean;
}

/** Few inner folds, since they multiply the cost of every outer fold. */
const ORDERED_FOLD_COUNT = 3;
/** With fewer rows, the first time-ordered inner fold would train on one or two. */
const MIN_ORDERED_ROWS = 12;

/** Clones `model` with the options from `getChanges` applied to it, or to a pipeline's last stage. */
function cloneFinalStage(model: Model, getChanges: (stage: Model) => object): Model {
  const stage = (model.options as { model?: unknown }).model;
  return model.clone(
    isModel(stage) ? { model: cloneFinalStage(stage, getChanges) } : getChanges(model),
  );
}

/** Adds `offset` to the learner's seed, so that learners that differ only in seed still differ. */
export function offsetSeed(learner: Trainable, offset: number): Trainable {
  if (!isModel(learner)) return learner;
  return cloneFinalStage(learner, ({ options }) =>
    "seed" in options ? { seed: ((options.seed as number) + offset) % 2 ** 53 } : {},
  );
}

/** Creates expanding-window folds whose training rows hold every class and no validated group. */
function createOrderedFolds(data: Dataset): Fold[] {
  const { X, groups } = data;
  if (X.rows < MIN_ORDERED_ROWS) return [];
  const countClasses = (rows: Int32Array): number =>
    "classes" in data ? new Set(take(data.y, rows)).size : 1;
  const classCount = countClasses(range(X.rows));
  return timeSeries({ k: ORDERED_FOLD_COUNT })
    .split(X.rows)
    .map(({ train, val }) => {
      const validatedGroups = new Set(groups && take(groups, val));
      return { train: train.filter((row) => !groups || !validatedGroups.has(groups[row])), val };
    })
    .filter(({ train }) => train.length > 0 && countClasses(train) === classCount);
}

/** Gives time-ordered folds to a model that tunes itself by cross-validation and has no `cv`. */
function applyOrderedFolds(model: Model, data: Dataset): Model {
  const cv = createOrderedFolds(data);
  return cloneFinalStage(model, ({ capabilities, options }) =>
    cv.length > 0 && capabilities.innerCv && !("cv" in options) ? { cv } : {},
  );
}

/**
 * Inner cross-validation needs two groups in some class, which a training fold may lack. The groups
 * are then ignored, and if each class has a single row, every row is split into two of half weight.
 */
function ensureSplittable(data: Dataset): Dataset {
  const { X, groups, weights } = data;
  const firstGroups = new Map<number, number>();
  for (let row = 0; row < X.rows; row++) {
    const group = groups?.[row] ?? row;
    if (firstGroups.getOrInsert("classes" in data ? data.y[row] : 0, group) !== group) return data;
  }
  if (X.rows > firstGroups.size) return { ...data, groups: undefined };
  const rows = range(2 * X.rows).map((index) => index % X.rows);
  const halfWeights = Float64Array.from(rows, (row) => (weights?.[row] ?? 1) / 2);
  return { ...selectData(data, rows), weights: halfWeights, groups: undefined };
}

/** Fits a clone of `learner`. For rows of a single class, it returns a constant predictor. */
export async function fitLearner(
  learner: Trainable,
  data: Dataset,
  { ordered, ...runOptions }: FitLearnerOptions,
): Promise<Fitted> {
  const presentClasses = findPresentClasses(data);
  if (presentClasses?.length === 1) return () => presentClasses[0];

  if (isModel(learner)) {
    const training = ensureSplittable(data);
    const model = ordered ? applyOrderedFolds(learner, training) : learner.clone();
    const y = "classes" in training ? decodeTargets(training) : training.y;
    const options = { sampleWeight: training.weights, groups: training.groups, ...runOptions };
    return model.fit(training.X, y as number[], options);
  }
  const { signal } = runOptions;
  const clone = learner.clone();
  if (clone === learner) throw new Error("its clone() returns the same object, not a new one.");
  const options = { sampleWeight: data.weights?.slice(), groups: data.groups?.slice(), signal };
  const result = await clone.fit(copyForUserModel(data.X), decodeTargets(data), options);
  return typeof result === "object" && isFitted(result) ? result : clone;
}
