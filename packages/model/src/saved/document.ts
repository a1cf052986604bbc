import { formatValue, TunekitError } from "@tunekit/linalg";

/** The format version that this release writes. */
export const FORMAT_VERSION = 3;

/** A saved model. */
export interface SavedModel {
  format: "tunekit";
  version: number;
  /** The checksum of `model`. It detects only accidental damage, so loading also validates. */
  checksum: string;
  model: unknown;
}

/** The nesting limit: far above that of any model, and far below the call stack limit. */
const MAX_DEPTH = 200;

/** Throws an `invalid_model` error. */
export function throwInvalidModel(message: string): never {
  throw new TunekitError("invalid_model", message);
}

const FNV_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;

/** Updates a 32-bit FNV-1a hash with `text` and a terminator. */
function hashText(hash: number, text: string): number {
  let h = hash | 0;
  for (let i = 0; i < text.length; i++) h = Math.imul(h ^ text.charCodeAt(i), FNV_PRIME);
  return Math.imul(h ^ 0xffff, FNV_PRIME);
}

/** Returns a record's sorted keys. On up to 16 keys, insertion sort is faster than `Array.sort`. */
function sortKeys(record: object): string[] {
  const keys = Object.keys(record);
  if (keys.length > 16) return keys.sort();
  for (let i = 1; i < keys.length; i++) {
    const key = keys[i];
    let index = i;
    for (; index > 0 && keys[index - 1] > key; index--) keys[index] = keys[index - 1];
    keys[index] = key;
  }
  return keys;
}

function hashValue(hash: number, value: unknown, depth: number): number {
  if (depth > MAX_DEPTH) throwInvalidModel(`The saved model nests more than ${MAX_DEPTH} deep.`);
  if (typeof value !== "object" || value === null) {
    return hashText(hashText(hash, typeof value), String(value));
  }
  if (Array.isArray(value)) {
    let h = hashText(hash, `list ${value.length}`);
    for (let i = 0; i < value.length; i++) h = hashValue(hashText(h, `${i}`), value[i], depth + 1);
    return h;
  }
  const keys = sortKeys(value);
  let h = hashText(hash, `record ${keys.length}`);
  for (const key of keys) h = hashValue(hashText(h, key), value[key as keyof object], depth + 1);
  return h;
}

/** A hash of the values in key order, so reformatting the JSON does not change it. */
function computeChecksum(root: unknown): string {
  return (hashValue(FNV_BASIS, root, 0) >>> 0).toString(16).padStart(8, "0");
}

/** Wraps a stored model with its version and checksum. */
export function createDocument(model: unknown): SavedModel {
  return { format: "tunekit", version: FORMAT_VERSION, checksum: computeChecksum(model), model };
}

/** Parses a document if it is text, and validates its version and checksum. */
export function openDocument(json: unknown): SavedModel {
  let document = json;
  if (typeof json === "string") {
    try {
      document = JSON.parse(json);
    } catch {
      throwInvalidModel(
        "The saved model is not valid JSON: it is truncated, or not a model at all.",
      );
    }
  }
  const { format, version, checksum, model } = Object(document) as SavedModel;
  if (format !== "tunekit")
    throwInvalidModel('This is not a saved tunekit model: it has no "format": "tunekit".');
  if (!Number.isInteger(version) || version < 1 || version > FORMAT_VERSION) {
    const isNewer = Number.isInteger(version) && version > FORMAT_VERSION;
    const hint = isNewer ? " A newer tunekit wrote it: upgrade to load it." : "";
    throwInvalidModel(
      `The saved model has format version ${formatValue(version)}, but this release reads versions 1 to ${FORMAT_VERSION}.${hint}`,
    );
  }
  if (checksum !== computeChecksum(model)) {
    throwInvalidModel(
      "The saved model was altered or damaged after saving: its checksum does not match.",
    );
  }
  return { format, version, checksum, model };
}
