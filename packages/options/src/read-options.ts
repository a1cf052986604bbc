import { checkOptionKeys } from "@tunekit/linalg";
import type { Rules } from "./rules.js";

/**
 * Validates an options object and applies its defaults. Options that resolve to `undefined` are
 * omitted from the result. An unknown key is an error that lists the valid keys.
 */
export function readOptions<T>(caller: string, input: unknown, rules: Rules<T>): T {
  const options = (input === undefined ? {} : input) as Record<string, unknown>;
  checkOptionKeys(caller, options, Object.keys(rules));
  const resolved = {} as T;
  for (const key in rules) {
    const value = rules[key](options[key], `${caller}: ${key}`);
    if (value !== undefined) resolved[key] = value;
  }
  return resolved;
}
