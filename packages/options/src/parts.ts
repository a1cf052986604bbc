import { formatValue, TunekitError } from "@tunekit/linalg";
import { type Rule, throwInvalidOption } from "./rules.js";

/** The descriptor from which a built-in part is rebuilt in a clone, a worker or a saved model. */
export interface PartDescription {
  readonly name: string;
  readonly options?: object;
}

/** The accepted forms of a part: the value itself, or a built-in's name or descriptor. */
export type PartInput<Part, Name extends string = string> = Part | Name | PartDescription;

// The marker is not enumerable, so a modified copy such as `{ ...rbf(), weight }` lacks it.
const BUILT_IN_MARKER = Symbol.for("tunekit.builtIn");

/** Creates a frozen built-in part, which `name` and `options` must describe completely. */
export function builtIn<Body extends object>(
  name: string,
  options: object,
  body: Body,
): Body & Required<PartDescription> {
  const part = Object.assign(body, { name, options: Object.freeze(options) });
  return Object.freeze(Object.defineProperty(part, BUILT_IN_MARKER, { value: true }));
}

/** Returns the descriptor of a built-in part, or `undefined` for a user-defined one. */
export function describePart(part: unknown): Required<PartDescription> | undefined {
  if (typeof part !== "object" || part === null || !Object.hasOwn(part, BUILT_IN_MARKER))
    return undefined;
  const { name, options } = part as Required<PartDescription>;
  return { name, options };
}

/**
 * Creates the rule for an option that accepts a part: a name or descriptor from `builtIns`, or any
 * object that implements all of `methods`.
 */
export function partRule<Part extends object>(
  kind: string,
  builtIns: Record<string, (options: never) => Part>,
  methods: readonly (keyof Part & string)[],
): Rule<Part> {
  return (value, where) => {
    const candidate = (typeof value === "string" ? { name: value } : value) as Part &
      PartDescription;
    if (methods.every((method) => typeof candidate?.[method] === "function")) return candidate;
    const isDescription =
      typeof candidate?.name === "string" &&
      typeof candidate === "object" &&
      Object.keys(candidate).every((key) => key === "name" || key === "options");
    if (!isDescription) {
      const expected = `the name of a ${kind}, or an object with ${methods.join(" and ")}`;
      throwInvalidOption(where, expected, value);
    }
    // A factory's name (timeSeries) and its kebab-case form select the same part as time_series.
    const name = candidate.name.replace(/-|(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
    if (Object.hasOwn(builtIns, name)) return builtIns[name](candidate.options as never);
    const validNames = Object.keys(builtIns).join(", ");
    throw new TunekitError(
      "invalid_option",
      `${where}: unknown ${kind} ${formatValue(candidate.name)}. Valid names: ${validNames}.`,
    );
  };
}
