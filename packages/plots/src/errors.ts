import { TunekitError } from "@tunekit/linalg";

/** Throws the error for data that a chart cannot draw. */
export function throwInvalidInput(caller: string, reason: string): never {
  throw new TunekitError("invalid_input", `${caller}: ${reason}.`);
}
