import { computeDotProduct, TunekitError } from "@tunekit/linalg";
import type { Penalty } from "./penalty.js";

/** Gives each group of features its own alpha. */
export interface AlphaGroups {
  groupCount: number;
  /** Each feature's group, numbered from 0. */
  codes: Int32Array;
  /** The penalty's own alpha, per unit of a group's alpha: `[1]` unless it takes a vector. */
  direction: Float64Array;
}

/** The group of each term of `penalty`, whose features must all be in that group. */
function findTermGroups({ groups = [] }: Penalty, codes: Int32Array): Int32Array {
  const isListed = new Uint8Array(codes.length);
  for (const features of groups) {
    for (const j of Array.from(features)) {
      isListed[j] = 1;
      if (codes[j] === codes[features[0]]) continue;
      const message = `penaltyGroups: columns ${features[0]} and ${j} are selected together, so they need the same label.`;
      throw new TunekitError("invalid_option", message);
    }
  }
  const listed = groups.map((features) => codes[features[0]]);
  return Int32Array.from([...listed, ...codes.filter((_, j) => !isListed[j])]);
}

/** `base` with one alpha per group. Its terms are unchanged, so a problem's layout still applies. */
export function createPerGroupPenalty(
  base: Penalty,
  { groupCount, codes, direction }: AlphaGroups,
): Penalty {
  const termGroups = findTermGroups(base, codes);
  const [baseAlpha, baseGradient] = [direction.slice(), direction.slice()];
  function toBaseAlpha(alpha: Float64Array, term: number): Float64Array {
    for (let i = 0; i < direction.length; i++)
      baseAlpha[i] = alpha[termGroups[term]] * direction[i];
    return baseAlpha;
  }
  const { groups, isConvex, hasL2, isPiecewiseQuadratic } = base;
  const conjugate = base.conjugate?.bind(base);
  return {
    groups,
    isConvex,
    hasL2,
    isPiecewiseQuadratic,
    alphaLength: () => groupCount,
    value: (t, alpha, term) => base.value(t, toBaseAlpha(alpha, term), term),
    slope: (t, alpha, term) => base.slope(t, toBaseAlpha(alpha, term), term),
    curvature: (t, alpha, term) => base.curvature(t, toBaseAlpha(alpha, term), term),
    prox: (t, step, alpha, term) => base.prox(t, step, toBaseAlpha(alpha, term), term),
    conjugate:
      conjugate && ((norm, alpha, term) => conjugate(norm, toBaseAlpha(alpha, term), term)),
    addSlopeGradient(t, alpha, term, weight, out) {
      for (let i = 0; i < direction.length; i++) baseGradient[i] = 0;
      base.addSlopeGradient(t, toBaseAlpha(alpha, term), term, weight, baseGradient);
      out[termGroups[term]] += computeDotProduct(baseGradient, direction);
    },
  };
}
