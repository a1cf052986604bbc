// Penalties that select like L1 near zero, and are constant beyond gamma·alpha, so that they do not
// shrink large coefficients.
import { declareCapabilities } from "@tunekit/model";
import { builtIn, readOptions, rule } from "@tunekit/options";
import type { Penalty, ScalarPenalty } from "./penalty.js";

/** The options of {@link mcp} and {@link scad}. */
export interface ConcaveOptions {
  /** The concave part is constant from gamma times its strength on. */
  gamma?: number;
  /** The concave part has the strength α·ρ, and a ridge α·(1 − ρ)/2·t² is added. Default 1. */
  rho?: number;
}

/** With λ = α·ρ, the concave part's slope is λ up to t = `knot`·λ, and falls linearly to 0 at γ·λ. */
function createPenalty(name: string, input: unknown, knot: number, defaultGamma: number): Penalty {
  const options = readOptions(name, input, {
    gamma: rule.optional(rule.number({ above: 1 + knot }), defaultGamma),
    rho: rule.optional(rule.number({ min: 0, max: 1 }), 1),
  });
  const { gamma, rho } = options;
  const width = gamma - knot;
  function computeValue(t: number, lambda: number): number {
    const clipped = Math.min(t, gamma * lambda);
    return lambda * clipped - Math.max(0, clipped - knot * lambda) ** 2 / (2 * width);
  }
  function computeProx(t: number, step: number, lambda: number): number {
    const low = Math.min(knot * lambda, Math.max(0, t - step * lambda));
    const high = Math.max(t, gamma * lambda);
    if (step < width) {
      if (t <= (knot + step) * lambda) return low;
      return t < high ? (width * t - step * gamma * lambda) / (width - step) : t;
    }
    // The objective is concave between the two knots, so its minimum is outside them.
    const computeObjective = (u: number): number =>
      (u - t) ** 2 / 2 + step * computeValue(u, lambda);
    return computeObjective(low) <= computeObjective(high) ? low : high;
  }
  const isConcave = (t: number, lambda: number): boolean => t > knot * lambda && t < gamma * lambda;
  const methods: Penalty = {
    isUniform: true,
    value: (t, alpha) => computeValue(t, alpha[0] * rho) + (alpha[0] * (1 - rho) * t * t) / 2,
    slope(t, alpha) {
      const lambda = alpha[0] * rho;
      const slope = t <= knot * lambda ? lambda : Math.max(0, (gamma * lambda - t) / width);
      return slope + alpha[0] * (1 - rho) * t;
    },
    curvature: (t, alpha) => alpha[0] * (1 - rho) - Number(isConcave(t, alpha[0] * rho)) / width,
    prox(t, step, alpha) {
      const shrinkage = 1 + step * alpha[0] * (1 - rho);
      return computeProx(t / shrinkage, step / shrinkage, alpha[0] * rho);
    },
    addSlopeGradient(t, alpha, _, weight, out) {
      const lambda = alpha[0] * rho;
      const derivative = isConcave(t, lambda) ? gamma / width : Number(t <= knot * lambda);
      out[0] += weight * (rho * derivative + (1 - rho) * t);
    },
  };
  const capabilities = { isConvex: rho === 0, hasL2: rho < 1 };
  return builtIn(name, options, declareCapabilities(methods, capabilities));
}

/** The minimax concave penalty (Zhang, 2010): α·t − t²/2γ up to t = γα. `gamma` is above 1; default 3. */
export function mcp(options?: ConcaveOptions): ScalarPenalty {
  return createPenalty("mcp", options, 0, 3) as ScalarPenalty;
}

/**
 * The smoothly clipped absolute deviation (Fan and Li, 2001): slope α up to t = α, falling to 0 at
 * t = γα. `gamma` is above 2; default 3.7.
 */
export function scad(options?: ConcaveOptions): ScalarPenalty {
  return createPenalty("scad", options, 1, 3.7) as ScalarPenalty;
}
