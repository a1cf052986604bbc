// Structured clone drops an error's `code` and other properties, so errors cross threads in parts.
import { TunekitError } from "@tunekit/linalg";

/** A thrown value in a form that survives structured clone. */
export type SerializedError =
  { value: unknown } | { classIndex: number; properties: [string, SerializedError][] };

/** The classes that exist on both threads. A subclass arrives as its first match, with its `name`. */
const ERROR_CLASSES = [
  TunekitError,
  AggregateError,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  Error,
];

/** Serializes a thrown value. `ancestors` are the errors that enclose it, which detects cycles. */
export function serializeError(error: unknown, ancestors: unknown[] = []): SerializedError {
  if (!Error.isError(error) || error instanceof DOMException) {
    try {
      return { value: structuredClone(error) };
    } catch {
      return { value: String(error) };
    }
  }
  const path = [...ancestors, error];
  const properties = [...new Set(["name", "message", ...Object.getOwnPropertyNames(error)])]
    .map((key) => [key, Reflect.get(error, key)])
    .filter(([, value]) => !path.includes(value))
    .map(([key, value]): [string, SerializedError] => [key, serializeError(value, path)]);
  return { classIndex: ERROR_CLASSES.findIndex((type) => error instanceof type), properties };
}

/** Rebuilds the value that {@link serializeError} received. */
export function deserializeError(serialized: SerializedError): unknown {
  if ("value" in serialized) return serialized.value;
  const error = Reflect.construct(Error, [], ERROR_CLASSES[serialized.classIndex] ?? Error);
  for (const [key, value] of serialized.properties) {
    Reflect.set(error, key, deserializeError(value));
  }
  return error;
}
