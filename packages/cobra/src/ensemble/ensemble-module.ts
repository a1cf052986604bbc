// Prediction modules for ensembles: the base learners' outputs, passed through a combiner.

import {
  type ClassificationModule,
  clipNegativeValues,
  computeErrorScales,
  computeInterval,
  createErrorQuantilesSchema,
  createErrorScaleSchema,
  type ErrorQuantiles,
  type ErrorScale,
  type LegacyData,
  type ModelContext,
  type PredictionModule,
  type Probabilities,
  type RegressionModule,
  saved,
  type Task,
} from "@tunekit/model";
import type { Rules } from "@tunekit/options";
import * as v from "valibot";
import { createMachinesRule } from "../base-learners/options.js";
import {
  type BaseLearner,
  createBaseLearnersSchema,
  type MachinesOption,
  predictBaseLearners,
} from "../base-learners/predict-base-learners.js";
import type { MetaFeatureShape, MetaFeatures } from "./types.js";

/** The fitted state of every ensemble. */
export interface EnsembleState<Combiner> {
  baseLearners: BaseLearner[];
  combiner: Combiner;
  /** Mean losses over the same held-out rows. */
  losses: { ensemble: number; machines: number[] };
}

/** The fitted state of an ensemble regressor. */
export interface EnsembleRegressorState<Combiner> extends EnsembleState<Combiner> {
  quantiles: ErrorQuantiles;
  /** Absent before format 3, in which all rows have one width. */
  errorScale?: ErrorScale;
  /** No training target was negative, so predictions and bounds are clipped at 0. */
  isNonNegative: boolean;
  /** Only in a model that was saved in format 1: the targets that it excluded from training. */
  dropped?: number[];
}

/** The part of an ensemble's prediction module that is specific to its combiner. */
export interface CombinerModule<Combiner, Options, Output> {
  type: string;
  /** Rules for the options that the combiner reads. */
  optionRules?: Rules<Options>;
  /** The estimator has no `machines` option, and its combiner receives X itself. */
  usesRawFeatures?: boolean;
  /** Upgrades a combiner that was saved in format 1. */
  migrateCombiner?(combiner: LegacyData): unknown;
  /** Accepts only a combiner that is safe to predict from. */
  createCombinerSchema(
    shape: MetaFeatureShape,
    options: Options,
  ): v.GenericSchema<unknown, Combiner>;
  /** Returns a new array of predictions, or a new matrix of probabilities. */
  combine(combiner: Combiner, features: MetaFeatures, model: ModelContext<Options>): Output;
}

function createEnsembleModule<Combiner, Options, Output, State extends EnsembleState<Combiner>>(
  task: Task,
  spec: CombinerModule<Combiner, Options, Output>,
  taskFields: { schemas?: v.ObjectEntries; format1Values?: object } = {},
): PredictionModule<State, Options & MachinesOption, Output> {
  return {
    type: spec.type,
    task,
    capabilities: {
      storesTrainingRows: true,
      encoding: "distance",
      forwardsFeatures: !spec.usesRawFeatures,
    },
    optionRules: { machines: createMachinesRule(task), ...spec.optionRules } as Rules<
      Options & MachinesOption
    >,
    migrations: {
      1: {
        state: ({ members, combiner, ...state }) => ({
          ...state,
          ...taskFields.format1Values,
          baseLearners: members,
          combiner: spec.migrateCombiner?.(combiner) ?? combiner,
        }),
      },
    },
    acceptsInputs: ({ machines }) => machines === "precomputed",
    createStateSchema({ options, shape: { features, inputs = 0, classes } }) {
      const machines = spec.usesRawFeatures ? "precomputed" : options.machines;
      const isPrecomputed = machines === "precomputed";
      return v.lazy((state) => {
        const count = Number(Object(Object(state).baseLearners).length) || 1;
        const shape = isPrecomputed
          ? { columns: features, inputs, classes }
          : { columns: count * (classes?.length ?? 1), inputs: features, classes };
        const machineLosses = v.pipe(
          v.array(v.number()),
          v.check(({ length }) => isPrecomputed || length === count, "Expected a loss per machine"),
        );
        return v.strictObject({
          baseLearners: createBaseLearnersSchema({ machines }),
          combiner: spec.createCombinerSchema(shape, options),
          losses: v.strictObject({ ensemble: v.number(), machines: machineLosses }),
          ...taskFields.schemas,
        });
      }) as v.GenericSchema as v.GenericSchema<unknown, State>;
    },
    predict: ({ baseLearners, combiner }, query, model) =>
      spec.combine(combiner, predictBaseLearners(baseLearners, query, model), model),
  };
}

/** Creates the prediction module of an ensemble regressor. */
export function createEnsembleRegressionModule<Combiner, Options = object>(
  spec: CombinerModule<Combiner, Options, Float64Array>,
): RegressionModule<EnsembleRegressorState<Combiner>, Options & MachinesOption> {
  type State = EnsembleRegressorState<Combiner>;
  const base = createEnsembleModule<Combiner, Options, Float64Array, State>("regression", spec, {
    schemas: {
      quantiles: createErrorQuantilesSchema(),
      errorScale: v.optional(createErrorScaleSchema(0)),
      isNonNegative: v.boolean(),
      dropped: v.optional(v.array(saved.finite())),
    },
    format1Values: { isNonNegative: false },
  });
  const predict: typeof base.predict = (state, query, model) =>
    clipNegativeValues(base.predict(state, query, model), state.isNonNegative);
  return {
    ...base,
    predict,
    predictInterval(state, query, model, level) {
      const caller = `${model.type}.predictInterval`;
      const prediction = predict(state, query, model);
      const scales = state.errorScale && computeErrorScales(state.errorScale, prediction);
      const interval = computeInterval(caller, prediction, state.quantiles, { level, scales });
      clipNegativeValues(interval.lower, state.isNonNegative);
      return interval;
    },
  };
}

/** Creates the prediction module of an ensemble classifier. */
export function createEnsembleClassificationModule<Combiner, Options = object>(
  spec: CombinerModule<Combiner, Options, Probabilities>,
): ClassificationModule<EnsembleState<Combiner>, Options & MachinesOption> {
  return createEnsembleModule("classification", spec);
}
