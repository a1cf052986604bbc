import { type CriterionInput, createCriterionRule, type ValueCriterion } from "@tunekit/criteria";
import { isList, type VectorInput } from "@tunekit/linalg";
import { type Cv, type CvInput, createCvRule, encodeLabels, type Label } from "@tunekit/model";
import { type Rules, rule } from "@tunekit/options";
import type { Alpha } from "@tunekit/solvers";

/** The options of every linear model. */
export interface LinearOptions {
  /** Default true. The intercept is never penalized. */
  fitIntercept?: boolean;
  /** Keeps every coefficient at or above zero. Default false. */
  nonNegative?: boolean;
  /** The final fit stops when its duality gap is below this fraction of its objective. */
  tol?: number;
  /** The maximum number of passes of the final fit over its working set. */
  maxIter?: number;
}

/** The options of every penalized model. */
export interface PenalizedOptions extends LinearOptions {
  /** The penalty's strength, or a list if it has several. Tuned if omitted. */
  alpha?: number | VectorInput;
  /**
   * Penalizes each coefficient in units of its column's standard deviation, computed per fold.
   * Default true.
   */
  standardize?: boolean;
  /** Multiplies each feature's penalty, as given. 0 always keeps the feature. */
  penaltyFactors?: VectorInput;
  /**
   * One label per column. Each group of columns gets its own alpha, and all are tuned jointly. A
   * given `alpha` lists them in the sorted order of the labels.
   */
  penaltyGroups?: ArrayLike<Label>;
  /** A fold count, a splitter or a list of folds. Default 5. */
  cv?: CvInput;
  /** The criterion to minimize, instead of cross-validation over `cv`. */
  criterion?: CriterionInput;
  /** Default "best". "one_standard_error" takes the simplest model within one standard error of it. */
  select?: "best" | "one_standard_error";
  /** Shuffles the folds. Default 0. */
  seed?: number;
}

/** {@link LinearOptions} with their defaults filled in. */
export interface LinearSettings extends LinearOptions {
  fitIntercept: boolean;
  nonNegative: boolean;
}

/** {@link PenalizedOptions} with their defaults filled in. */
export interface PenalizedSettings
  extends LinearSettings,
    Omit<PenalizedOptions, keyof LinearOptions> {
  alpha?: Alpha;
  standardize: boolean;
  penaltyFactors?: Float64Array;
  penaltyGroups?: Label[];
  cv?: Cv;
  criterion?: ValueCriterion;
  select: "best" | "one_standard_error";
  seed: number;
}

export const LINEAR_RULES: Rules<LinearSettings> = {
  fitIntercept: rule.optional(rule.boolean(), true),
  nonNegative: rule.optional(rule.boolean(), false),
  tol: rule.optional(rule.number({ min: 0 })),
  maxIter: rule.optional(rule.integer({ min: 1 })),
};

export const PENALIZED_RULES: Rules<PenalizedSettings> = {
  alpha: rule.optional((value, where) =>
    (isList(value) ? rule.vector : rule.number)({ min: 0 })(value, where),
  ),
  standardize: rule.optional(rule.boolean(), true),
  penaltyFactors: rule.optional(rule.vector({ min: 0 })),
  penaltyGroups: rule.optional((value, where) => {
    encodeLabels(where, value as Label[]);
    return Array.from(value as Label[]);
  }),
  cv: createCvRule(),
  criterion: rule.optional(createCriterionRule()),
  select: rule.optional(rule.oneOf(["best", "one_standard_error"]), "best"),
  seed: rule.seed(),
  ...LINEAR_RULES,
};

/** The rule for the L1 ratio of an elastic-net penalty. */
export const rhoRule = rule.number({ min: 0, max: 1 });

/** The options of the models that have their own loss or a concave penalty. */
export interface DatafitOptions extends PenalizedOptions {
  /** The L1 ratio of the penalty: 1, the default, selects features, and 0 is ridge. */
  rho?: number;
}

/** {@link DatafitOptions} with their defaults filled in. */
export type DatafitSettings = PenalizedSettings & { rho: number };

export const DATAFIT_RULES: Rules<DatafitSettings> = {
  ...PENALIZED_RULES,
  rho: rule.optional(rhoRule, 1),
};
