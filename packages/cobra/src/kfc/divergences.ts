import { checkList, type VectorInput } from "@tunekit/linalg";
import { builtIn, type PartInput, partRule, type Rule, readOptions, rule } from "@tunekit/options";

/** The domain of a divergence: all reals, (0, ∞) or (0, 1). */
export type Domain = "real" | "positive" | "unit";

/**
 * A Bregman divergence, given by its convex function φ of one coordinate:
 * D(x, c) = Σ φ(x) − φ(c) − φ′(c)·(x − c).
 */
export interface Divergence {
  readonly name?: string;
  /** Features are mapped into this domain. Default "real". */
  readonly domain?: Domain;
  /** φ */
  potential(x: number): number;
  /** φ′ */
  slope(x: number): number;
}

/** A built-in divergence, which can also be evaluated directly. */
export interface BuiltInDivergence extends Required<Divergence> {
  /** D(point, center), for vectors in the domain. */
  between(point: VectorInput, center: VectorInput): number;
}

function createBregmanDivergence(
  name: string,
  options: unknown,
  body: Omit<Required<Divergence>, "name">,
): BuiltInDivergence {
  const { potential, slope } = body;
  function between(point: VectorInput, center: VectorInput): number {
    checkList(`${name}.between: center`, center, point?.length);
    const [x, c] = [point, center].map((vector, k) =>
      rule.vector(DOMAIN_RANGES[body.domain])(vector, `${name}.between: ${k ? "center" : "point"}`),
    );
    return x.reduce(
      (sum, value, j) => sum + potential(value) - potential(c[j]) - slope(c[j]) * (value - c[j]),
      0,
    );
  }
  return builtIn(name, readOptions<object>(name, options, {}), { ...body, between });
}

const DOMAIN_RANGES = { real: {}, positive: { above: 0 }, unit: { above: 0, below: 1 } };

/** Σ (x − c)², which gives ordinary k-means. Its name is "euclidean". */
export function squaredEuclidean(options?: object): BuiltInDivergence {
  return createBregmanDivergence("euclidean", options, {
    domain: "real",
    potential: (x) => x * x,
    slope: (x) => 2 * x,
  });
}

/** The generalized Kullback–Leibler divergence, Σ x·ln(x/c) − x + c. Its name is "gkl". */
export function generalizedKL(options?: object): BuiltInDivergence {
  return createBregmanDivergence("gkl", options, {
    domain: "positive",
    potential: (x) => x * Math.log(x) - x,
    slope: Math.log,
  });
}

/** The Itakura–Saito divergence, Σ x/c − ln(x/c) − 1. Its name is "is". */
export function itakuraSaito(options?: object): BuiltInDivergence {
  return createBregmanDivergence("is", options, {
    domain: "positive",
    potential: (x) => -Math.log(x),
    slope: (x) => -1 / x,
  });
}

/** The logistic divergence, Σ x·ln(x/c) + (1 − x)·ln((1 − x)/(1 − c)). Its name is "logistic". */
export function logisticDivergence(options?: object): BuiltInDivergence {
  return createBregmanDivergence("logistic", options, {
    domain: "unit",
    potential: (x) => x * Math.log(x) + (1 - x) * Math.log1p(-x),
    slope: (x) => Math.log(x) - Math.log1p(-x),
  });
}

/** The built-in divergences, by name. */
export const DIVERGENCES = {
  euclidean: squaredEuclidean,
  gkl: generalizedKL,
  is: itakuraSaito,
  logistic: logisticDivergence,
};

/** A divergence, or a built-in's name. */
export type DivergenceInput = PartInput<Divergence, keyof typeof DIVERGENCES>;

/** The rule for an option that takes a divergence. */
export function createDivergenceRule(): Rule<Divergence> {
  const readPart = partRule<Divergence>("divergence", DIVERGENCES, ["potential", "slope"]);
  return (value, where) => {
    const part = readPart(value, where);
    rule.optional(rule.oneOf(Object.keys(DOMAIN_RANGES)))(part.domain, `${where}.domain`);
    return part;
  };
}
