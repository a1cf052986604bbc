import { isTunekitError, type MatrixInput } from "@tunekit/linalg";
import {
  type Capabilities,
  type Classifier,
  createCvRule,
  createLossRule,
  type Diagnostics,
  type FitOptions,
  type Label,
  type ProblemSize,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import { type CrossValidateOptions, crossValidate } from "../cross-validate.js";
import { estimateLearnerCost, isModel, type Model } from "../learner.js";
import { SearchCVPredictor, type SearchState } from "./search-cv-predictor.js";
import type { SearchOptions } from "./search-options.js";
import type { Params, SearchSpace } from "./search-space.js";
import { tuneParameters } from "./tune-parameters.js";
import { UnitCube } from "./unit-cube.js";

/** The options of a {@link SearchCV}. Each key of `searchSpace` is an option of the model. */
export interface SearchCVOptions<Space extends SearchSpace = SearchSpace>
  extends SearchOptions<Space>,
    Pick<CrossValidateOptions, "cv" | "loss"> {}

/** The fold count assumed by cost estimates, which cannot evaluate a splitter. */
const TYPICAL_FOLD_COUNT = 5;

function findBestTrial<Trial extends { loss: number }>(trials: Trial[]): Trial {
  return trials.reduce((best, trial) => (trial.loss < best.loss ? trial : best));
}

/** Searches a model's options for the lowest cross-validated loss, then fits the best to all rows. */
export class SearchCV<
  M extends Model = Model,
  const Space extends SearchSpace = SearchSpace,
> extends SearchCVPredictor<M> {
  constructor(model: M, options: SearchCVOptions<Space>);
  constructor(options: SearchCVOptions<Space> & { model: M });
  constructor(first: unknown, options?: SearchCVOptions<Space>) {
    super(options === undefined && !isModel(first) ? first : { ...options, model: first }, {
      cv: createCvRule(),
      loss: rule.optional(createLossRule()),
    });
  }

  /** The model with the best parameters, fitted to all rows. */
  get model(): M {
    return this.learner;
  }

  /** The parameters with the lowest cross-validated loss. */
  get params(): Params<Space> {
    return { ...findBestTrial(this.state.trials).params } as Params<Space>;
  }

  /** The cross-validated loss at `params`. Selection biases it downward. */
  get cvLoss(): number {
    return findBestTrial(this.state.trials).loss;
  }

  override get hyperparameters(): Record<string, number> {
    return { ...this.learner.hyperparameters, ...selectNumbers(this.params) };
  }

  /** Runs the search on the rows of X and their targets, and resolves to this model. */
  fit(X: MatrixInput, y: ArrayLike<Label>, options?: FitOptions): Promise<this> {
    return this.runFit(X, options, async (data, { threads, signal, onProgress }) => {
      const { model, cv, loss, ...searchOptions } = this.options;
      const { seed, maxEvaluations: total } = searchOptions;
      const fitOptions = { sampleWeight: data.weights, groups: data.groups, threads, signal };
      const createModel = (params: Params): M => model.clone(params) as M;
      const { params, history } = await tuneParameters(
        async (params) =>
          (await crossValidate(createModel(params), data.X, y, { ...fitOptions, cv, loss, seed }))
            .loss,
        {
          ...searchOptions,
          signal,
          onTrial: ({ id, params, score }) =>
            onProgress?.({
              stage: "search",
              step: id + 1,
              total,
              params: selectNumbers(params),
              score,
            }),
        },
      ).catch(throwCause);
      const learner = createModel(params);
      await learner.fit(data.X, y as number[], fitOptions);
      const trials = history.flatMap(({ params, score }) =>
        score === undefined ? [] : [{ params, loss: score }],
      );
      const failed = history.filter(({ status }) => status === "failed");
      const warnings = failed
        .slice(0, 1)
        .map(
          ({ error }) => `${failed.length} of ${history.length} trials failed. The first: ${error}`,
        );
      return { state: { learner, trials, warnings }, classes: (learner as Classifier).classes };
    });
  }

  override estimateFitCost(size: ProblemSize): number {
    const { model, maxEvaluations, searchSpace } = this.options;
    const trialCount = Math.min(maxEvaluations, new UnitCube(searchSpace).pointCount);
    return trialCount * TYPICAL_FOLD_COUNT * estimateLearnerCost(model, size);
  }

  /** An unfitted search. A change to an option of the model applies to it, and is no longer searched. */
  override clone(changes: object = {}): this {
    const { model, searchSpace, maxEvaluations, seed, cv, loss, ...modelChanges } = {
      ...this.options,
      ...changes,
    };
    const entries = Object.entries(searchSpace).map(([name, parameter]) => {
      const value = (modelChanges as Params)[name];
      return [name, value === undefined ? parameter : { type: "categorical", choices: [value] }];
    });
    return super.clone({
      model: model.clone(modelChanges) as M,
      searchSpace: Object.fromEntries(entries),
      maxEvaluations,
      seed,
      cv,
      loss,
    });
  }

  override freezeHyperparameters(): this {
    return this.clone(this.params);
  }

  protected override getCapabilities(): Partial<Capabilities> {
    const { encoding, missingValues, categories } = this.options.model.capabilities;
    return { encoding, missingValues, categories, innerCv: true };
  }

  protected override getDiagnostics({
    learner,
    trials,
    warnings,
  }: SearchState<M>): Partial<Diagnostics> {
    const metric = this.options.loss?.name ?? (this.task === "regression" ? "mse" : "log_loss");
    return {
      validation: { metric, loss: this.cvLoss },
      // One candidate is a validation, not a search.
      trials:
        trials.length > 1
          ? trials.map(({ params, loss }) => ({ params: selectNumbers(params), loss }))
          : [],
      warnings: [...warnings, ...learner.diagnostics.warnings],
    };
  }
}

function selectNumbers(params: Params): Record<string, number> {
  return Object.fromEntries(
    Object.entries(params).filter(([, value]) => typeof value === "number"),
  ) as Record<string, number>;
}

/** If every trial failed, the data or the options are invalid, so the trial's own error is clearer. */
function throwCause(error: unknown): never {
  throw isTunekitError(error) && error.code === "part_failed" ? error.cause : error;
}
