// The types and the validation of a search space.
import { formatValue, TunekitError } from "@tunekit/linalg";
import { type Rule, readOptions, rule } from "@tunekit/options";

/** A number from `low` to `high`, both included. With `log`, it is searched on a log scale. */
export interface NumericParameter {
  readonly type: "float" | "int";
  readonly low: number;
  readonly high: number;
  readonly log?: boolean;
}

/** One of several unordered values. */
export interface CategoricalParameter {
  readonly type: "categorical";
  readonly choices: readonly Choice[];
}

/** A value of a parameter. It is JSON data, so that a study can be saved. */
export type Choice = string | number | boolean | null;

/** The domain of one parameter. */
export type Parameter = NumericParameter | CategoricalParameter;

/** The parameters to search, by name. */
export type SearchSpace = Readonly<Record<string, Parameter>>;

type ValueOf<P> = P extends CategoricalParameter ? P["choices"][number] : number;

/** One value for each parameter of `Space`. */
export type Params<Space extends SearchSpace = SearchSpace> = {
  -readonly [Name in keyof Space]: ValueOf<Space[Name]>;
};

const readChoice: Rule<Choice> = (value, where) =>
  value === null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value)
    ? (value as Choice)
    : rule.throwInvalidOption(where, "a string, a finite number, a boolean or null", value);

const readParameter: Rule<Parameter> = (value, where) => {
  const { type, log } = Object(value);
  rule.oneOf(["float", "int", "categorical"])(type, `${where}: type`);
  if (type === "categorical") {
    const parameter = readOptions<CategoricalParameter>(where, value, {
      type: rule.unchecked(),
      choices: rule.list(readChoice),
    });
    const duplicate = parameter.choices.find((choice, i, all) => all.indexOf(choice) < i);
    if (duplicate === undefined) return parameter;
    throw new TunekitError(
      "invalid_option",
      `${where}: choices repeats ${formatValue(duplicate)}.`,
    );
  }
  const createNumberRule = type === "int" ? rule.integer : rule.number;
  return readOptions<NumericParameter>(where, value, {
    type: rule.unchecked(),
    low: createNumberRule(log ? { above: 0 } : {}),
    high: createNumberRule({ min: Object(value).low }),
    log: rule.optional(rule.boolean(), false),
  });
};

/** Validates and copies a search space of at least one parameter. */
export const readSearchSpace: Rule<SearchSpace> = (value, where) => {
  const entries = typeof value === "object" ? Object.entries(value ?? {}) : [];
  if (entries.length === 0 || Array.isArray(value)) {
    rule.throwInvalidOption(where, "an object with at least one parameter", value);
  }
  return Object.fromEntries(
    entries.map(([name, parameter]) => [name, readParameter(parameter, `${where}.${name}`)]),
  );
};

/** Accepts one value within its domain for each parameter of `space`. */
export function createParamsRule(space: SearchSpace): Rule<Params> {
  const rules = Object.entries(space).map(([name, parameter]) => {
    if (parameter.type === "categorical") return [name, rule.oneOf(parameter.choices)];
    const { type, low: min, high: max } = parameter;
    return [name, (type === "int" ? rule.integer : rule.number)({ min, max })];
  });
  return (value, where) => readOptions<Params>(where, value, Object.fromEntries(rules));
}
