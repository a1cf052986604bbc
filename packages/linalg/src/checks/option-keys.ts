import { formatValue, isList, TunekitError } from "./errors.js";

/** Checks that `options` is an object whose keys are all in `validKeys`. */
export function checkOptionKeys(caller: string, options: unknown, validKeys: string[]): void {
  if (typeof options !== "object" || options === null || isList(options)) {
    const message = `${caller}: options must be an object, but is ${formatValue(options)}.`;
    throw new TunekitError("invalid_option", message);
  }
  const unknownKey = Object.keys(options).find((key) => !validKeys.includes(key));
  if (unknownKey === undefined) return;
  const hint = validKeys.length > 0 ? `Valid options: ${validKeys.join(", ")}.` : "It takes none.";
  const message = `${caller}: unknown option ${formatValue(unknownKey)}. ${hint}`;
  throw new TunekitError("invalid_option", message);
}
