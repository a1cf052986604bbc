import type { FitContext, RegressionData } from "@tunekit/model";
import { rule } from "@tunekit/options";
import { elasticNet, type GroupOptions, GroupRidge, groupL1, l1 } from "@tunekit/solvers";
import { LinearRegressor, PenalizedRegressor } from "./linear-regressor.js";
import type { LinearState, Params } from "./linear-state.js";
import {
  createAdaptiveSpec,
  createAlphaSpec,
  createElasticNetSpec,
  createLassoSpec,
  GAMMAS,
} from "./model-specs.js";
import { createRegressionModule } from "./modules.js";
import {
  LINEAR_RULES,
  type LinearOptions,
  type LinearSettings,
  PENALIZED_RULES,
  type PenalizedOptions,
  type PenalizedSettings,
  rhoRule,
} from "./options.js";
import { trainLinear } from "./train-linear.js";
import type { ModelSpec } from "./trainer.js";

/** Without a penalty, the error in the coefficients is not damped, so the default gap is small at any size. */
const LEAST_SQUARES_TOL = 1e-10;
/** Tuning both strengths of the elastic net costs about this many searches for one alpha. */
const ELASTIC_NET_SEARCH_COUNT = 4;

/** Ordinary least squares. Linearly dependent columns share their coefficient. */
export class LinearRegression extends LinearRegressor<LinearSettings> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("LinearRegression");

  constructor(options?: LinearOptions) {
    super(options, LINEAR_RULES);
  }

  protected async train(data: RegressionData, context: FitContext): Promise<LinearState> {
    const settings = {
      tol: LEAST_SQUARES_TOL,
      ...this.options,
      alpha: 0,
      standardize: true,
      select: "best",
      seed: 0,
    } as const;
    return { ...(await trainLinear(data, createLassoSpec(), settings, context)), params: {} };
  }
}

/** Least squares plus α/2·‖w‖² (Hoerl and Kennard, 1970). */
export class Ridge extends PenalizedRegressor {
  static override readonly module = /* @__PURE__ */ createRegressionModule("Ridge");

  constructor(options?: PenalizedOptions) {
    super(options, PENALIZED_RULES);
  }

  protected createSpec(): ModelSpec {
    return { ...createAlphaSpec(elasticNet({ rho: 0 })), groupDualForm: GroupRidge };
  }
}

/** Least squares plus α·‖w‖₁, which selects features (Tibshirani, 1996). */
export class Lasso extends PenalizedRegressor {
  static override readonly module = /* @__PURE__ */ createRegressionModule("Lasso");

  constructor(options?: PenalizedOptions) {
    super(options, PENALIZED_RULES);
  }

  protected createSpec(): ModelSpec {
    return createLassoSpec();
  }
}

/** The options of {@link ElasticNet}. */
export interface ElasticNetOptions extends PenalizedOptions {
  /** The L1 ratio of the penalty. Tuned if omitted. */
  rho?: number;
}

/** Least squares plus α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²) (Zou and Hastie, 2005). */
export class ElasticNet extends PenalizedRegressor<
  PenalizedSettings & Pick<ElasticNetOptions, "rho">
> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("ElasticNet");

  constructor(options?: ElasticNetOptions) {
    super(options, { ...PENALIZED_RULES, rho: rule.optional(rhoRule) });
  }

  /** The L1 ratio of the penalty, tuned or given. */
  get rho(): number {
    return this.state.params.rho;
  }

  protected override countSearches(): number {
    return this.options.rho === undefined ? ELASTIC_NET_SEARCH_COUNT : super.countSearches();
  }

  protected createSpec(fixedParams?: Params): ModelSpec {
    return createElasticNetSpec(this.options.rho ?? (fixedParams && (fixedParams.rho ?? 0.5)));
  }
}

/** The options of {@link AdaptiveLasso}. */
export interface AdaptiveLassoOptions extends PenalizedOptions {
  /**
   * The exponent of the pilot's penalty weights; 0 is the Lasso. If omitted, the best of 0, 0.5, 1
   * and 2.
   */
  gamma?: number;
  /** The pilot Lasso's alpha. Tuned if omitted. */
  pilotAlpha?: number;
}

/** A Lasso that penalizes a coefficient less if it is large in a pilot Lasso (Zou, 2006). */
export class AdaptiveLasso extends PenalizedRegressor<
  PenalizedSettings & Pick<AdaptiveLassoOptions, "gamma" | "pilotAlpha">
> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("AdaptiveLasso");

  constructor(options?: AdaptiveLassoOptions) {
    super(options, {
      ...PENALIZED_RULES,
      gamma: rule.optional(rule.number({ min: 0, max: 10 })),
      pilotAlpha: rule.optional(rule.number({ min: 0 })),
    });
  }

  /** The exponent of the pilot's penalty weights, tuned or given. */
  get gamma(): number {
    return this.state.params.gamma;
  }

  protected override countSearches(): number {
    const { gamma, pilotAlpha } = this.options;
    const gammaSearchCount = gamma === undefined ? GAMMAS.length - 1 : super.countSearches();
    return gammaSearchCount + Number(pilotAlpha === undefined);
  }

  protected createSpec(fixedParams?: Params): ModelSpec {
    const {
      gamma = fixedParams && (fixedParams.gamma ?? 1),
      pilotAlpha = fixedParams?.pilotAlpha,
    } = this.options;
    return createAdaptiveSpec({ gamma, pilotAlpha });
  }
}

/** The options of {@link GroupLasso}. */
export interface GroupLassoOptions extends PenalizedOptions {
  /** The columns of each group. A column that is in none is a group of its own. */
  groups?: GroupOptions["groups"];
  /** One per listed group; by default the square root of its size. */
  weights?: GroupOptions["weights"];
}

/** Least squares plus α·Σ weightᵍ·‖wᵍ‖₂, which selects whole groups of features (Yuan and Lin, 2006). */
export class GroupLasso extends PenalizedRegressor<
  PenalizedSettings & Pick<GroupLassoOptions, "groups" | "weights">
> {
  static override readonly module = /* @__PURE__ */ createRegressionModule("GroupLasso");

  constructor(options?: GroupLassoOptions) {
    super(options, {
      ...PENALIZED_RULES,
      groups: rule.optional(rule.list(rule.list(rule.integer({ min: 0 })))),
      weights: rule.optional(rule.vector({ min: 0 })),
    });
    const { groups = [], weights } = this.options;
    if (weights && weights.length !== groups.length) {
      rule.throwInvalidOption(
        "GroupLasso: weights",
        `a list of ${groups.length}, one per group`,
        weights,
      );
    }
  }

  protected createSpec(): ModelSpec {
    const { groups, weights } = this.options;
    return createAlphaSpec(groups ? groupL1({ groups, weights }) : l1());
  }
}
