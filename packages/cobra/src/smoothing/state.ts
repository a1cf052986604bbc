import { createPartRules, type Parts } from "@tunekit/kernels";
import type { DenseMatrix } from "@tunekit/linalg";
import {
  createLossRule,
  createScalingSchema,
  type Loss,
  type Scaling,
  saved,
} from "@tunekit/model";
import * as v from "valibot";
import { createTuningSchema, type TuningRecord } from "./tuning/tuning-record.js";
import type { StoredFold } from "./validation/stored-folds.js";

/** The training rows of a kernel smoother, with its kernel, distance and folds. */
export interface SmootherData {
  parts: Parts;
  loss: Loss;
  /** Absent for unscaled distances. */
  scaling?: Scaling;
  /** The training rows, after `scaling`. */
  points: DenseMatrix;
  /** The column count of each block that has its own distance. */
  blocks: number[];
  /** The targets, or the class indices. */
  y: Float64Array | Int32Array;
  /** The values that are averaged instead of `y`, if its outliers' excess was pooled. */
  pooledTargets?: Float64Array;
  classCount?: number;
  weights?: Float64Array;
  folds: StoredFold[];
}

/** The fitted state of every kernel smoother. */
export interface SmoothingState extends SmootherData {
  tuning: TuningRecord;
}

function createFoldSchema(rows: number): v.GenericSchema<unknown, StoredFold> {
  const indices = saved.indices(rows);
  const message = "Expected a weight per validation row";
  return v.pipe(
    v.strictObject({ val: indices, lossWeights: saved.vector(), excluded: indices }),
    v.check(({ val, lossWeights }) => val.length === lossWeights.length, message),
  );
}

/** The schema of a {@link SmoothingState} with `extra` fields. */
export function createSmoothingSchema<State extends SmoothingState>(
  columns: number,
  classCount: number | undefined,
  extra: v.ObjectEntries,
): v.GenericSchema<unknown, State> {
  const parts = Object.entries(createPartRules()).map(([key, part]) => [
    key,
    saved.fromRule<unknown>(part),
  ]);
  return v.lazy((state) => {
    const rows = Number(Object(Object(state).points).rows);
    return v.strictObject({
      parts: v.strictObject(Object.fromEntries(parts)),
      loss: saved.fromRule(createLossRule()),
      scaling: v.optional(createScalingSchema(columns)),
      points: saved.dense(columns),
      blocks: v.pipe(
        v.array(saved.count()),
        v.check((widths) => widths.reduce((a, b) => a + b, 0) === columns, "Expected every column"),
      ),
      y: classCount ? saved.indices(classCount, rows) : saved.vector(rows),
      pooledTargets: v.optional(saved.vector(rows)),
      classCount: classCount ? v.literal(classCount) : v.optional(v.never()),
      weights: v.optional(saved.vector(rows)),
      folds: v.array(createFoldSchema(rows)),
      tuning: createTuningSchema(),
      ...extra,
    });
  }) as v.GenericSchema<unknown, State>;
}
