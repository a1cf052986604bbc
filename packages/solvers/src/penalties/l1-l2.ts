// The penalties of the form φ(t) = a·t + b·t²/2, with a and b linear in alpha.
import type { VectorInput } from "@tunekit/linalg";
import { declareCapabilities } from "@tunekit/model";
import { builtIn, readOptions, rule } from "@tunekit/options";
import type { Penalty, ScalarPenalty, VectorPenalty } from "./penalty.js";

/** How a and b depend on alpha. */
interface L1L2Weights {
  /** a = l1Weight·alpha[0]. Default 1. */
  l1Weight?: number;
  /** Replaces `l1Weight` for the first terms. */
  termWeights?: ArrayLike<number>;
  /** a uses alpha[term] instead of alpha[0]. */
  hasAlphaPerTerm?: boolean;
  /** b = l2Weight·alpha[l2Index]. Both are 0 by default. */
  l2Weight?: number;
  l2Index?: number;
}

function createMethods(weights: L1L2Weights): Penalty {
  const { l1Weight = 1, termWeights, hasAlphaPerTerm, l2Weight = 0, l2Index = 0 } = weights;
  const getL1 = (alpha: Float64Array, term: number): number =>
    alpha[hasAlphaPerTerm ? term : 0] * (termWeights?.[term] ?? l1Weight);
  return {
    isUniform: !hasAlphaPerTerm && !termWeights,
    value: (t, alpha, term) => (getL1(alpha, term) + (alpha[l2Index] * l2Weight * t) / 2) * t,
    slope: (t, alpha, term) => getL1(alpha, term) + alpha[l2Index] * l2Weight * t,
    curvature: (_, alpha) => alpha[l2Index] * l2Weight,
    prox: (t, step, alpha, term) =>
      Math.max(0, t - step * getL1(alpha, term)) / (1 + step * (alpha[l2Index] * l2Weight)),
    addSlopeGradient(t, _, term, weight, out) {
      out[hasAlphaPerTerm ? term : 0] += weight * (termWeights?.[term] ?? l1Weight);
      out[l2Index] += weight * l2Weight * t;
    },
    conjugate(dualNorm, alpha, term) {
      const excess = dualNorm - getL1(alpha, term);
      return excess > 0 ? (excess / (2 * alpha[l2Index] * l2Weight)) * excess : 0;
    },
  };
}

/** A built-in penalty with a copy of `methods`. `l1Ratio` is 1 for pure L1, and 0 for pure L2. */
function createPenalty(name: string, options: object, methods: Penalty, l1Ratio = 1): Penalty {
  const [hasL2, isRidge] = [l1Ratio < 1, l1Ratio === 0];
  const capabilities = { isConvex: true, isPiecewiseQuadratic: true, hasL2, isRidge };
  return builtIn(name, options, declareCapabilities({ ...methods }, capabilities));
}

// Every instance shares these functions, so that V8 keeps the code that it compiled around them.
const LASSO_METHODS = /* @__PURE__ */ createMethods({});
const RIDGE_METHODS = /* @__PURE__ */ createMethods({ l1Weight: 0, l2Weight: 1 });

/** α·‖w‖₁. */
export function l1(options?: object): ScalarPenalty {
  return createPenalty(
    "l1",
    readOptions<object>("l1", options, {}),
    LASSO_METHODS,
  ) as ScalarPenalty;
}

/** α·(ρ‖w‖₁ + (1 − ρ)/2·‖w‖²). Without `rho`, alpha is the pair [l1, l2] of the two strengths. */
export function elasticNet(input: { rho: number }): ScalarPenalty;
export function elasticNet(input?: { rho?: number }): Penalty;
export function elasticNet(input?: { rho?: number }): Penalty {
  const options = readOptions("elasticNet", input, {
    rho: rule.optional(rule.number({ min: 0, max: 1 })),
  });
  const { rho } = options;
  const methods =
    rho === undefined
      ? { ...createMethods({ l2Weight: 1, l2Index: 1 }), alphaLength: () => 2 }
      : ([RIDGE_METHODS, LASSO_METHODS][rho] ??
        createMethods({ l1Weight: rho, l2Weight: 1 - rho }));
  return createPenalty("elastic_net", options, methods, rho ?? 1 / 2);
}

/** Σ αⱼ·|wⱼ|, with one alpha per feature. */
export function weightedL1(options?: object): VectorPenalty {
  return createPenalty("weighted_l1", readOptions<object>("weightedL1", options, {}), {
    ...createMethods({ hasAlphaPerTerm: true }),
    alphaLength: (features: number) => features,
  }) as VectorPenalty;
}

/** The options of {@link groupL1}. */
export interface GroupOptions {
  /** The features of each group. A feature that is in none is a group of its own, of weight 1. */
  groups: readonly VectorInput[];
  /** One per group; by default the square root of its size. */
  weights?: VectorInput;
}

/** The group Lasso α·Σ weightᵍ·‖wᵍ‖₂ (Yuan and Lin, 2006), which selects whole groups. */
export function groupL1(input: GroupOptions): ScalarPenalty {
  const options = readOptions("groupL1", input, {
    groups: rule.list(rule.list(rule.integer({ min: 0 }))),
    weights: rule.optional(rule.vector({ min: 0 })),
  });
  const { groups, weights = groups.map((group) => Math.sqrt(group.length)) } = options;
  if (weights.length !== groups.length) {
    const expected = `a list of ${groups.length}, one per group`;
    rule.throwInvalidOption("groupL1: weights", expected, weights);
  }
  return createPenalty("group_l1", options, {
    ...createMethods({ termWeights: weights }),
    groups,
  }) as ScalarPenalty;
}
