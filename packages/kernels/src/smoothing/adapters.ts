import { builtIn, type PartInput, partRule, type Rule, readOptions, rule } from "@tunekit/options";

/** Combines two rows' distances, one per block of columns, into the kernel's argument. */
export interface Adapter {
  readonly name?: string;
  /** The names of its parameters, which are positive. By default there is one per distance. */
  readonly parameters?: readonly string[];
  /** Returns a finite, non-negative number. */
  combine(distances: Float64Array, params: Float64Array): number;
}

/** Σ parameter · distance: h·d for one block, and α·d₁ + β·d₂ for two. */
export function linearAdapter(options?: object): Adapter {
  return builtIn("linear", readOptions<object>("linearAdapter", options, {}), {
    combine: (distances: Float64Array, params: Float64Array): number =>
      distances.reduce((sum, distance, k) => sum + params[k] * distance, 0),
  });
}

/** An adapter, or a built-in's name. */
export type AdapterInput = PartInput<Adapter, "linear">;

/** The rule for an `adapter` option. */
export function createAdapterRule(): Rule<Adapter> {
  const part = partRule<Adapter>("adapter", { linear: linearAdapter }, ["combine"]);
  return (value, where) => {
    const adapter = part(value, where);
    rule.optional(rule.list(rule.string()))(adapter.parameters, `${where}.parameters`);
    return adapter;
  };
}
