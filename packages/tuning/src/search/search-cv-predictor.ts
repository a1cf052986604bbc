import {
  type Cv,
  createUncheckedRules,
  DelegatingEstimator,
  type Loss,
  saved,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import * as v from "valibot";
import { isModel, type Model } from "../learner.js";
import { createSearchRules, type SearchOptions } from "./search-options.js";
import { createParamsRule, type Params } from "./search-space.js";

/** The options that prediction does not read. */
interface TrainingOptions {
  cv?: Cv;
  loss?: Loss;
}

interface ResolvedOptions<M> extends Required<SearchOptions>, TrainingOptions {
  model: M;
}

/** The fit of a `SearchCV`. */
export interface SearchState<M> {
  learner: M;
  /** The complete trials, in the order of evaluation. */
  trials: { params: Params; loss: number }[];
  warnings: string[];
}

/** The prediction half of `SearchCV`. It is a class because a prediction module has a fixed task. */
export class SearchCVPredictor<M extends Model = Model> extends DelegatingEstimator<
  M["task"],
  ResolvedOptions<M>,
  SearchState<M>
> {
  static override readonly type = "SearchCV";

  constructor(options: unknown, trainingRules = createUncheckedRules<TrainingOptions>(options)) {
    super(options, {
      ...trainingRules,
      model: (model, where) =>
        isModel(model)
          ? (model as M)
          : rule.throwInvalidOption(where, "a tunekit estimator", model),
      ...createSearchRules(),
    });
  }

  get task(): M["task"] {
    return this.options.model.task;
  }

  protected stateSchema(): v.GenericSchema<unknown, SearchState<M>> {
    const isValid = (learner: unknown): boolean =>
      isModel(learner) && learner.isFitted && learner.task === this.task;
    const params = saved.fromRule(createParamsRule(this.options.searchSpace));
    return v.strictObject({
      learner: v.custom<M>(isValid, "Expected a fitted model for this task"),
      trials: v.pipe(v.array(v.strictObject({ params, loss: saved.finite() })), v.nonEmpty()),
      warnings: v.array(v.string()),
    });
  }
}
