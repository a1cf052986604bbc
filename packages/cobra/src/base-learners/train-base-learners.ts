import { isRightSkewed } from "@tunekit/learners";
import { type DenseMatrix, type Matrix, range, TunekitError, take } from "@tunekit/linalg";
import { type FitContext, findWeightedRows, getProblemSize } from "@tunekit/model";
import {
  crossValPredict,
  type Dataset,
  type FoldStrategy,
  findPresentClasses,
  getClasses,
  isModel,
  type LearnerSpec,
  offsetSeed,
  type Trainable,
} from "@tunekit/tuning";
import type { Calibration } from "../ensemble/types.js";
import { pool } from "../pool.js";
import { MACHINE_CLASSES } from "./classes.js";
import { findConstantOutputs } from "./constant-outputs.js";
import { type CombinerKind, selectDefaultLearners } from "./default-learners.js";
import { formatMachineLabel, getMachineNames, getPrefitPredictor } from "./machine.js";
import type { ResolvedEnsembleOptions } from "./options.js";
import { partitionRows } from "./partition-rows.js";
import {
  type BaseLearner,
  concatenateColumns,
  getPredictors,
  predictLearner,
} from "./predict-base-learners.js";
import { findUsefulLearners } from "./prune-learners.js";
import { drawTrainingSample } from "./sample-rows.js";

/** With more folds, out-of-fold predictions are nearly leave-one-out predictions. */
const MAX_K_FOLD_COUNT = 20;

function getStrategy(
  planned: FoldStrategy | undefined,
  options: ResolvedEnsembleOptions,
): FoldStrategy {
  const strategy = planned ?? "retune";
  return strategy === "retune" && options.freezeHyperparameters ? "freeze" : strategy;
}

/**
 * Trains the base learners, and computes their outputs for the calibration rows, which they were not
 * trained on. `transformData` applies to the base learners' training data alone.
 */
export async function trainBaseLearners<Data extends Dataset>(
  data: Data,
  options: ResolvedEnsembleOptions,
  combinerKind: CombinerKind,
  context: FitContext,
  transformData = (training: Data): Data => training,
): Promise<{ baseLearners: BaseLearner[]; calibration: Calibration<Data> }> {
  const { caller } = context;
  const { machines: userMachines, seed } = options;
  const isPrecomputed = userMachines === "precomputed";
  if (isPrecomputed && options.split !== undefined) {
    const message = `${caller}: split does not apply to precomputed machines, which are not trained.`;
    throw new TunekitError("invalid_option", message);
  }
  const needsTraining = !isPrecomputed && !userMachines?.every(getPrefitPredictor);
  const { training, calibration, validatedRows } = partitionRows(
    caller,
    data,
    options,
    needsTraining,
  );
  const { X } = calibration.data;
  if (isPrecomputed) {
    const data = { ...calibration.data, X: X.toDense() };
    return { baseLearners: [], calibration: { ...calibration, data } };
  }

  const presentClasses = findPresentClasses(training.data);
  if (needsTraining && presentClasses?.length === 1) {
    const message = `${caller}: the rows that train the machines hold only the class ${JSON.stringify(presentClasses[0])}.`;
    throw new TunekitError("invalid_input", message);
  }
  // A user's folds may separate rows in ways that a learner's own held-out predictions do not.
  const hasDefaultFolds = options.cv === undefined && validatedRows !== undefined;
  const trainingData = transformData(training.data as Data);
  const spareRowCount = hasDefaultFolds ? trainingData.X.rows - validatedRows.length : 0;
  const defaults = userMachines
    ? []
    : selectDefaultLearners({
        ...getProblemSize(trainingData),
        kind: combinerKind,
        preset: options.preset,
        foldCount: training.folds.length,
        isDefault: hasDefaultFolds,
        spareRowCount,
        hasSkewedTarget:
          !presentClasses && isRightSkewed(trainingData.y as Float64Array, trainingData.weights),
      });
  const machines = userMachines ?? defaults.map(({ learner }) => learner);
  const names = getMachineNames(machines);
  const labels = names.map((name, i) => formatMachineLabel(caller, i, name));
  const trainedIndices = [...machines.keys()].filter((i) => !getPrefitPredictor(machines[i]));
  const specs = trainedIndices.map(
    (i): LearnerSpec => ({
      label: labels[i],
      learner: offsetSeed(machines[i] as Trainable, seed),
      strategy: getStrategy(defaults[i]?.strategy, options),
      sample: drawTrainingSample(
        trainingData,
        defaults[i]?.rowCount ?? Infinity,
        seed + i,
        hasDefaultFolds ? validatedRows : undefined,
      ),
    }),
  );
  const results = await crossValPredict({ ...training, data: trainingData }, specs, {
    ...context,
    stage: "machines",
    workers: { pool, classes: MACHINE_CLASSES },
  });

  const resultsByIndex = new Map(trainedIndices.map((index, i) => [index, results[i]]));
  const baseLearners = names.map((name, i) => ({
    name,
    fitted: resultsByIndex.get(i)?.fitted,
    sampleSize: specs[trainedIndices.indexOf(i)]?.sample?.length,
  }));
  const predictors = getPredictors(baseLearners, options);
  const predict = (i: number, rows: Matrix): Float64Array =>
    predictLearner(labels[i], predictors[i], rows, getClasses(data));
  const outputs = machines.map((_, i) => {
    const result = resultsByIndex.get(i);
    if (!result || !validatedRows) return predict(i, X);
    const allRows = concatenateColumns(training.data.X.rows, [result.outputs]);
    return allRows.selectRows(validatedRows).values;
  });
  const constants = validatedRows && findConstantOutputs(predictors, X, predict);
  const createMetaFeatures = (blocks: Float64Array[], indices: number[]): DenseMatrix =>
    concatenateColumns(
      X.rows,
      indices.map((i) => blocks[i]),
    );
  let kept = [...machines.keys()];
  if (!userMachines && combinerKind === "stack") {
    const stackData = { ...calibration.data, X: createMetaFeatures(outputs, kept) };
    const isUseful = await findUsefulLearners(stackData, context.signal);
    kept = kept.filter((i) => isUseful[i] || defaults[i].role);
  }
  const predictRow = (row: number): Float64Array =>
    Float64Array.from(kept, (i) => predict(i, X.selectRows(Int32Array.of(row)))[0]);
  const [linear, kernel, trees] = ["linear", "kernel", "trees"].map((role) =>
    kept.findIndex((i) => defaults[i]?.role === role),
  );
  const isLeaveOneOut = (i: number): boolean =>
    resultsByIndex.has(i) &&
    (training.folds.length > MAX_K_FOLD_COUNT ||
      (defaults[i]?.strategy === "held_out" && !defaults[i].learner.capabilities.innerCv));
  return {
    baseLearners: kept.map((i) => baseLearners[i]),
    calibration: {
      data: { ...calibration.data, X: createMetaFeatures(constants ?? outputs, kept), inputs: X },
      plan: calibration.plan,
      rows:
        validatedRows && take(findWeightedRows(data.weights) ?? range(data.X.rows), validatedRows),
      roles: Math.min(linear, kernel, trees) >= 0 ? { linear, kernel, trees } : undefined,
      // A user's model is not called on its training rows.
      predictTrainingRow: validatedRows && predictors.every(isModel) ? predictRow : undefined,
      outOfFold: constants && createMetaFeatures(outputs, kept),
      leaveOneOutLearners: [...kept.keys()].filter((k) => isLeaveOneOut(kept[k])),
    },
  };
}
