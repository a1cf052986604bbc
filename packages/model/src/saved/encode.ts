import { DenseMatrix, SparseMatrix, TunekitError } from "@tunekit/linalg";
import { describePart } from "@tunekit/options";
import { encodeArray } from "./array-codec.js";
import { ARRAY_TYPES, hasSnapshot, SNAPSHOT, setField } from "./snapshot.js";

const ARRAY_TAGS = Object.keys(ARRAY_TYPES) as (keyof typeof ARRAY_TYPES)[];

/** Whether a value is a class instance or an object with methods. Code is never saved. */
function isCode(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) return true;
  for (const key in value) if (typeof value[key as keyof object] === "function") return true;
  return false;
}

/** Formats a path of keys and indices, such as "machines[0].kernel". */
function formatPath(path: readonly (string | number)[]): string {
  return path.reduce<string>((pathText, step) => {
    if (typeof step === "number") return `${pathText}[${step}]`;
    return pathText ? `${pathText}.${step}` : step;
  }, "");
}

/** Encodes `root` as JSON data or, with `isMessage`, for structured clone, which keeps typed arrays. */
function encodeTree(root: unknown, isMessage: boolean): { stored: unknown; hasUserPart: boolean } {
  // A user-defined part's key is its name, its class's name, or the path of its first occurrence.
  const keys = new Map<object, string>();
  const usedKeys = new Set<string>();
  const path: (string | number)[] = [];

  function encodeUserPart(part: object, isInState: boolean): object {
    const pathText = formatPath(path);
    const { name, fit, toJSON } = part as Record<string, unknown>;
    let key = keys.get(part);
    const data = !isMessage && typeof toJSON === "function" ? toJSON.call(part) : undefined;
    if (key === undefined) {
      const className =
        part.constructor === Object || part.constructor === Function ? "" : part.constructor?.name;
      key = (typeof name === "string" && name) || className || pathText;
      // Distinguish the fitted part from the unfitted one in the options.
      if (isInState && typeof fit === "function" && data === undefined) key = `${key} (trained)`;
      if (usedKeys.has(key) && data === undefined) key = `${key} at ${pathText}`;
      keys.set(part, key);
      usedKeys.add(key);
    }
    return data === undefined ? { $: "part", key } : { $: "part", key, data: JSON.stringify(data) };
  }

  function encodeMember(value: unknown, step: string | number, isInState: boolean): unknown {
    if (typeof value === "number") {
      return isMessage || Number.isFinite(value) ? value : { $: "number", text: String(value) };
    }
    if (typeof value !== "object" && typeof value !== "function") return value ?? null;
    path.push(step);
    const stored = value && encodeObject(value, isInState);
    path.pop();
    return stored;
  }

  function encodeFields(
    source: object,
    isInState: boolean,
    stored: Record<string, unknown> = {},
  ): object {
    for (const key of Object.keys(source)) {
      const value = source[key as keyof object];
      if (value !== undefined) setField(stored, key, encodeMember(value, key, isInState));
    }
    return stored;
  }

  function encodeTypedArray(value: ArrayBufferView): object {
    if (isMessage) return value;
    const tag = ARRAY_TAGS.find((name) => value instanceof ARRAY_TYPES[name]);
    if (tag) return encodeArray(tag, value as Float64Array<ArrayBuffer>);
    const message = `A ${value.constructor.name} (${formatPath(path)}) cannot be saved.`;
    throw new TunekitError("unsupported", message);
  }

  function encodeObject(value: object, isInState: boolean): unknown {
    if (typeof value === "function") return encodeUserPart(value, isInState);
    if (Array.isArray(value)) return value.map((item, i) => encodeMember(item, i, isInState));
    if (ArrayBuffer.isView(value)) return encodeTypedArray(value);
    if (value instanceof DenseMatrix || value instanceof SparseMatrix) {
      const { format, ...parts } = value;
      return encodeFields(parts, isInState, { $: format });
    }
    if (hasSnapshot(value)) {
      const { type, options, shape, state } = value[SNAPSHOT]();
      const unfitted = { $: "estimator", type, options: encodeFields(options, false) };
      return encodeFields({ shape, state }, true, unfitted);
    }
    const description = describePart(value);
    if (description)
      return { name: description.name, options: encodeFields(description.options, false) };
    if (isCode(value)) return encodeUserPart(value, isInState);
    if (Object.hasOwn(value, "$"))
      return { $: "entries", list: encodeObject(Object.entries(value), isInState) };
    return encodeFields(value, isInState);
  }

  const stored = encodeMember(root, "", false);
  return { stored, hasUserPart: keys.size > 0 };
}

/** Encodes a value as JSON data. Built-in parts become descriptors, and user-defined ones keys. */
export function encodeValue(value: unknown): unknown {
  return encodeTree(value, false).stored;
}

/**
 * Encodes a value that may contain estimators for `postMessage`; {@link unpack} is the inverse.
 * Returns `undefined` if it contains a user-defined part, which cannot leave this thread.
 */
export function pack(value: unknown): unknown {
  const { stored, hasUserPart } = encodeTree(value, true);
  return hasUserPart ? undefined : stored;
}
