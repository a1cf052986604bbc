import type { Classifier } from "../estimator/classifier.js";
import type { Capabilities, FitContext, ProblemSize, TaskData } from "../estimator/contract.js";
import type { Diagnostics } from "../estimator/diagnostics.js";
import { ModuleClassifier, ModuleRegressor } from "../estimator/module-estimators.js";
import type { Regressor } from "../estimator/regressor.js";
import type { ScalerInput } from "../scaling.js";
import {
  applyStep,
  createPipelineRules,
  type PipelineSettings,
  type PipelineState,
  pipelineClassifierModule,
  pipelineRegressorModule,
  type RowMap,
} from "./pipeline-modules.js";

/** The options of a pipeline. */
export interface PipelineOptions<Model> {
  /** Applied in order: scalers, which are fitted to the training rows only, and row maps. */
  steps: readonly (ScalerInput | RowMap)[];
  /** The final model. The pipeline fits a clone of it. */
  model: Model;
}

type FinalModel = Regressor | Classifier;

function resolveChanges<Model extends FinalModel>(
  settings: PipelineSettings<Model>,
  changes: Partial<PipelineSettings<Model>> = {},
): PipelineSettings<Model> {
  const { steps = settings.steps, model = settings.model, ...modelChanges } = changes;
  return { steps, model: model.clone(modelChanges) as Model };
}

async function fitPipeline<Model extends FinalModel>(
  { steps, model }: PipelineSettings<Model>,
  data: TaskData,
  { threads, signal, onProgress }: FitContext,
): Promise<PipelineState<Model>> {
  const { weights, groups } = data;
  const y = "classes" in data ? Array.from(data.y, (code) => data.classes[code]) : data.y;
  let { X } = data;
  const scalings = steps.map((step) => {
    const scaling = typeof step === "function" ? null : step.learn(X, weights);
    X = applyStep(step, scaling, X);
    return scaling;
  });
  const options = { sampleWeight: weights, groups, threads, signal, onProgress };
  return { scalings, model: (await model.clone().fit(X, y as number[], options)) as Model };
}

/** Preprocessing steps followed by a regressor. Cross-validation refits the steps in each fold. */
export class PipelineRegressor<Model extends Regressor = Regressor> extends ModuleRegressor<
  PipelineSettings<Model>,
  PipelineState<Model>
> {
  static override readonly module = pipelineRegressorModule;

  constructor(options: PipelineOptions<Model>) {
    super(options, createPipelineRules("regression"));
  }

  /** The fitted final model. */
  get model(): Model {
    return this.state.model;
  }

  override get hyperparameters(): Record<string, number> {
    return this.model.hyperparameters;
  }

  /** An unfitted pipeline. Changes other than `steps` and `model` apply to the final model. */
  override clone(changes?: object): this {
    return super.clone(resolveChanges(this.options, changes));
  }

  override estimateFitCost(size: ProblemSize): number {
    return this.options.model.estimateFitCost?.(size) ?? 0;
  }

  override freezeHyperparameters(): this {
    return this.clone({ model: this.model.freezeHyperparameters?.() });
  }

  protected override getCapabilities(): Partial<Capabilities> {
    const { innerCv, storesTrainingRows } = this.options.model.capabilities;
    return { innerCv, storesTrainingRows };
  }

  protected override getDiagnostics(): Diagnostics {
    return this.model.diagnostics;
  }

  protected train(data: TaskData, context: FitContext): Promise<PipelineState<Model>> {
    return fitPipeline(this.options, data, context);
  }
}

/** Preprocessing steps followed by a classifier. Cross-validation refits the steps in each fold. */
export class PipelineClassifier<Model extends Classifier = Classifier> extends ModuleClassifier<
  PipelineSettings<Model>,
  PipelineState<Model>
> {
  static override readonly module = pipelineClassifierModule;

  constructor(options: PipelineOptions<Model>) {
    super(options, createPipelineRules("classification"));
  }

  /** The fitted final model. */
  get model(): Model {
    return this.state.model;
  }

  override get hyperparameters(): Record<string, number> {
    return this.model.hyperparameters;
  }

  /** An unfitted pipeline. Changes other than `steps` and `model` apply to the final model. */
  override clone(changes?: object): this {
    return super.clone(resolveChanges(this.options, changes));
  }

  override estimateFitCost(size: ProblemSize): number {
    return this.options.model.estimateFitCost?.(size) ?? 0;
  }

  override freezeHyperparameters(): this {
    return this.clone({ model: this.model.freezeHyperparameters?.() });
  }

  protected override getCapabilities(): Partial<Capabilities> {
    const { innerCv, storesTrainingRows } = this.options.model.capabilities;
    return { innerCv, storesTrainingRows };
  }

  protected override getDiagnostics(): Diagnostics {
    return this.model.diagnostics;
  }

  protected train(data: TaskData, context: FitContext): Promise<PipelineState<Model>> {
    return fitPipeline(this.options, data, context);
  }
}

/** Creates the pipeline of `steps` followed by `model`, for the model's task. */
export function pipeline<Model extends Regressor>(
  steps: PipelineOptions<Model>["steps"],
  model: Model,
): PipelineRegressor<Model>;
export function pipeline<Model extends Classifier>(
  steps: PipelineOptions<Model>["steps"],
  model: Model,
): PipelineClassifier<Model>;
export function pipeline(
  steps: PipelineOptions<FinalModel>["steps"],
  model: FinalModel,
): FinalModel {
  return model?.task === "classification"
    ? new PipelineClassifier({ steps, model })
    : new PipelineRegressor({ steps, model });
}
