import { addScaled } from "@tunekit/linalg";
import * as v from "valibot";
import { createEnsembleRegressionModule } from "../ensemble/ensemble-module.js";
import { applyStack, createLinearStackSchema, type LinearStack } from "../stacking/linear-stack.js";
import { type ConsensusLimits, clipToConsensus, createConsensusSchema } from "./consensus.js";
import { applyCorrection, type Correction, createCorrectionSchema } from "./correction.js";
import { blendTails, createTailsSchema, type TailBlend } from "./extrapolation.js";

/** The combiner of a `StackedCOBRA`. */
export interface CorrectedStack {
  /** Applied to the input of `stack`. Only the default base learners have them. */
  limits?: ConsensusLimits;
  stack: LinearStack;
  /** Absent if it did not reduce the held-out error. */
  correction?: Correction;
  tails: TailBlend[];
}

export const stackedCobraModule = createEnsembleRegressionModule<CorrectedStack>({
  type: "StackedCOBRA",
  migrateCombiner: (combiner) => ({ ...combiner, tails: [] }),
  createCombinerSchema: (shape) =>
    v.strictObject({
      limits: v.optional(createConsensusSchema(shape.columns)),
      stack: createLinearStackSchema(shape.columns),
      correction: v.optional(createCorrectionSchema(shape)),
      tails: createTailsSchema(shape.columns),
    }),
  combine({ limits, stack, correction, tails }, features) {
    const prediction = applyStack(stack, clipToConsensus(limits, features.X));
    if (correction) addScaled(prediction, 1, applyCorrection(correction, features));
    return blendTails(tails, features.X, prediction);
  },
});
