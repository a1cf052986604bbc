// The prediction modules of KFC's base learners: a partition of the rows, and a model per cluster.
import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import {
  type ClassificationModule,
  countCodes,
  type Label,
  type LegacyData,
  type RegressionModule,
  renameKeys,
  type Shape,
  saved,
} from "@tunekit/model";
import { type Fitted, isFitted, predictOutputs } from "@tunekit/tuning/predict";
import * as v from "valibot";

/**
 * The partition that Bregman k-means induces. φ(x) is the same for every center, so the nearest
 * center minimizes offset − slopes·x. This needs no dense copy of X, and holds outside φ's domain.
 */
export interface Partition {
  /** One column per cluster, in the units of the features. */
  slopes: DenseMatrix;
  offsets: Float64Array;
}

/** The model of one cluster. */
export interface LocalModel {
  /** Absent if the cluster has a single class. */
  model?: Fitted;
  /** For classification, the classes that occur in the cluster. */
  classes?: Label[];
}

/** A partition, and the model of each cluster. */
export interface ClusteredState extends Partition {
  localModels: LocalModel[];
}

/** Returns each row's nearest cluster, and its score: the divergence from the center minus φ(x). */
export function assignClusters(
  { slopes, offsets }: Partition,
  X: Matrix,
): { labels: Int32Array; scores: Float64Array } {
  const labels = new Int32Array(X.rows);
  const scores = new Float64Array(X.rows).fill(Infinity);
  for (let cluster = 0; cluster < offsets.length; cluster++) {
    const offset = offsets[cluster];
    const products = X.times(slopes.getColumn(cluster));
    for (let i = 0; i < X.rows; i++) {
      // Branch-free, since the comparison is unpredictable.
      const isNearer = Number(offset - products[i] < scores[i]);
      scores[i] = Math.min(scores[i], offset - products[i]);
      labels[i] += isNearer * (cluster - labels[i]);
    }
  }
  return { labels, scores };
}

/** Returns the ascending row indices of X in each cluster. */
export function groupRowsByCluster(partition: Partition, X: Matrix): Int32Array[] {
  const { labels } = assignClusters(partition, X);
  const remaining = countCodes(labels);
  const groups = Array.from(partition.offsets, (_, c) => new Int32Array(remaining[c] ?? 0));
  for (let row = X.rows - 1; row >= 0; row--) groups[labels[row]][--remaining[labels[row]]] = row;
  return groups;
}

/** Predicts each row by its cluster's model: one column, or one per class. */
function predictByCluster(state: ClusteredState, X: Matrix, allClasses?: Label[]): DenseMatrix {
  const outputs = new DenseMatrix({ rows: X.rows, columns: allClasses?.length ?? 1 });
  const { columns, values } = outputs;
  for (const [cluster, rows] of groupRowsByCluster(state, X).entries()) {
    if (rows.length === 0) continue;
    const { model, classes = [] } = state.localModels[cluster];
    const predictor = model ?? (() => classes[0]);
    const local = predictOutputs(predictor, X.selectRows(rows), allClasses, classes);
    for (let c = 0; c < columns; c++)
      for (let i = 0; i < rows.length; i++)
        values[c * X.rows + rows[i]] = local[c * rows.length + i];
  }
  return outputs;
}

function createStateSchema({ shape }: { shape: Shape }): v.GenericSchema<unknown, ClusteredState> {
  const localModel = v.strictObject({
    model: v.optional(v.custom<Fitted>(isFitted, "Expected a fitted local model")),
    classes: v.optional(v.array(saved.label())),
  });
  const localModels = v.array(localModel);
  return v.pipe(
    v.strictObject({ slopes: saved.dense(), offsets: saved.vector(), localModels }),
    v.check(
      ({ slopes, offsets, localModels }) =>
        slopes.rows === shape.features &&
        localModels.length > 0 &&
        [slopes.columns, offsets.length].every((count) => count === localModels.length) &&
        localModels.every(({ model, classes }) => model ?? classes?.length === 1),
      "Expected a boundary and a model for each cluster",
    ),
  );
}

function migrateFormat1({ locals, ...partition }: LegacyData): ClusteredState {
  const localModels = locals.map((local: object) => renameKeys(local, { seen: "classes" }));
  return { ...partition, localModels };
}

export const clusteredRegressorModule: RegressionModule<ClusteredState> = {
  type: "ClusteredRegressor",
  task: "regression",
  migrations: { 1: { state: migrateFormat1 } },
  createStateSchema,
  predict: (state, { X }) => predictByCluster(state, X).values,
};

export const clusteredClassifierModule: ClassificationModule<ClusteredState> = {
  ...clusteredRegressorModule,
  type: "ClusteredClassifier",
  task: "classification",
  predict: (state, { X }, { shape }) => predictByCluster(state, X, shape.classes),
};
