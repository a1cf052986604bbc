import { DenseMatrix, type Matrix } from "@tunekit/linalg";
import type { Label, ModelContext, Query } from "@tunekit/model";
import { createLearnerError, type Fitted, isFitted, predictOutputs } from "@tunekit/tuning/predict";
import * as v from "valibot";
import type { MetaFeatures } from "../ensemble/types.js";
import { formatMachineLabel, getPrefitPredictor, type Machine } from "./machine.js";
import type { ResolvedEnsembleOptions } from "./options.js";

/** The option that prediction reads: prefit models and functions are stored only there. */
export type MachinesOption = Pick<ResolvedEnsembleOptions, "machines">;

/** A base learner of a fitted ensemble. `fitted` is absent if it was passed already fitted. */
export interface BaseLearner {
  name: string;
  fitted?: Fitted;
  /** Present if it was trained on a sample of about this many rows. */
  sampleSize?: number;
}

/** Creates the schema of the base learners, of which there are none if X is precomputed. */
export function createBaseLearnersSchema({
  machines,
}: MachinesOption): v.GenericSchema<unknown, BaseLearner[]> {
  const fitted = v.optional(v.custom<Fitted>(isFitted, "Expected a fitted machine"));
  const matchesOptions = (learners: BaseLearner[]): boolean => {
    if (machines === "precomputed") return learners.length === 0;
    return (
      learners.length === (machines?.length ?? (learners.length || 1)) &&
      learners.every(
        (learner, i) => learner.fitted ?? (machines && getPrefitPredictor(machines[i])),
      )
    );
  };
  return v.pipe(
    v.array(v.strictObject({ name: v.string(), fitted, sampleSize: v.optional(v.number()) })),
    v.check(matchesOptions, "Expected one fitted machine for each of the options"),
  );
}

/** Returns the predictor of each base learner. */
export function getPredictors(
  baseLearners: readonly BaseLearner[],
  { machines }: MachinesOption,
): Fitted[] {
  return baseLearners.map(
    ({ fitted }, i) => fitted ?? (getPrefitPredictor(machines?.[i] as Machine) as Fitted),
  );
}

/** Calls {@link predictOutputs}, and wraps any error with `label`. */
export function predictLearner(
  label: string,
  fitted: Fitted,
  X: Matrix,
  classes?: readonly Label[],
): Float64Array {
  try {
    return predictOutputs(fitted, X, classes);
  } catch (error) {
    throw createLearnerError(label, error);
  }
}

/** Concatenates column-major blocks of equal size horizontally. */
export function concatenateColumns(rows: number, blocks: Float64Array[]): DenseMatrix {
  const matrix = new DenseMatrix({ rows, columns: (blocks.length * blocks[0].length) / rows });
  for (const [i, block] of blocks.entries()) matrix.values.set(block, i * block.length);
  return matrix;
}

/** Computes the combiner's input for `query`. With no base learners, that is the query itself. */
export function predictBaseLearners(
  baseLearners: readonly BaseLearner[],
  { X, inputs }: Query,
  { type, options, shape }: ModelContext<MachinesOption>,
): MetaFeatures {
  if (baseLearners.length === 0) return { X: X.toDense(), inputs };
  const outputs = getPredictors(baseLearners, options).map((fitted, i) => {
    const label = formatMachineLabel(`${type}.predict`, i, baseLearners[i].name);
    return predictLearner(label, fitted, X, shape.classes);
  });
  return { X: concatenateColumns(X.rows, outputs), inputs: X };
}
