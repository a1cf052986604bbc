import { DenseMatrix, formatValue, isTunekitError, SparseMatrix } from "@tunekit/linalg";
import { readOptions, rule } from "@tunekit/options";
import { decodeArray } from "./array-codec.js";
import { FORMAT_VERSION, throwInvalidModel } from "./document.js";
import { type Migrations, migrateSnapshot } from "./migrations.js";
import { ARRAY_TYPES, RESTORE, type Snapshot, setField } from "./snapshot.js";

/** The options of every `fromJSON`. */
export interface LoadOptions {
  /**
   * Code that a saved model refers to: user-defined parts, and estimator classes that the loading
   * class cannot import. Pass a list of objects with a `name`, or a record by key.
   */
  parts?: readonly object[] | Record<string, object>;
}

interface RestorableClass {
  new (options: unknown): { [RESTORE](saved: Snapshot): void };
  type: string;
  nested: readonly object[];
  module?: { migrations?: Migrations };
}

/** Indexes `classes` and their nested classes by type. The first class of each type is kept. */
function indexClasses(classes: readonly object[]): Map<string, RestorableClass> {
  const index = new Map<string, RestorableClass>();
  const queue = [...classes] as RestorableClass[];
  for (const Class of queue) {
    if (!Class?.prototype?.[RESTORE] || index.has(Class.type)) continue;
    index.set(Class.type, Class);
    queue.push(...(Class.nested as RestorableClass[]));
  }
  return index;
}

/**
 * Decodes a stored value, and migrates its estimators from `version`. It constructs only `classes`
 * and the supplied parts.
 */
export function decodeValue(
  { version, model: root }: { version: number; model: unknown },
  classes: readonly object[],
  options?: LoadOptions,
): unknown {
  const { parts = [] } = readOptions<LoadOptions>("fromJSON", options, {
    parts: (value, where) =>
      value === undefined || (typeof value === "object" && value !== null)
        ? (value as LoadOptions["parts"])
        : rule.throwInvalidOption(where, "a list or a table of parts", value),
  });
  const supplied = new Map<unknown, object>(
    Array.isArray(parts) ? parts.map((part) => [part?.name, part]) : Object.entries(parts),
  );
  const classesByType = indexClasses([...classes, ...supplied.values()]);
  const missing = new Set<string>();

  function decodeUserPart({ key, data }: Record<string, unknown>): unknown {
    const part = supplied.get(key) as { fromJSON?(data: unknown): unknown } | undefined;
    if (!part) missing.add(JSON.stringify(key));
    return data !== undefined && part?.fromJSON ? part.fromJSON(JSON.parse(data as string)) : part;
  }

  function decodeEstimator(snapshot: Snapshot): unknown {
    const Class = classesByType.get(snapshot.type);
    if (!Class) missing.add(`the class ${formatValue(snapshot.type)}`);
    // Continue without constructing, so that one error lists every missing part.
    if (!Class || missing.size > 0) return undefined;
    const saved = Class.module
      ? migrateSnapshot(snapshot, version, Class.module.migrations)
      : snapshot;
    const model = new Class(saved.options);
    if (saved.shape !== undefined || saved.state !== undefined) model[RESTORE](saved);
    return model;
  }

  function decode(value: unknown): unknown {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
    if (Array.isArray(value)) return value.map(decode);
    const stored = value as Record<string, unknown>;
    const tag = stored.$;
    if (typeof tag === "string" && Object.hasOwn(ARRAY_TYPES, tag)) {
      return decodeArray(stored as never);
    }
    const fields: Record<string, unknown> = {};
    for (const key of Object.keys(stored))
      if (key !== "$") setField(fields, key, decode(stored[key]));
    switch (tag) {
      case undefined:
        return fields;
      case "number":
        return Number(fields.text);
      case "entries":
        return Object.fromEntries(fields.list as [string, unknown][]);
      case "dense":
        return new DenseMatrix({ values: [], ...fields } as never);
      case "sparse":
        return new SparseMatrix(fields as never);
      case "part":
        return decodeUserPart(fields);
      case "estimator":
        return decodeEstimator(fields as unknown as Snapshot);
      default:
        throw new Error(`unknown tag ${formatValue(tag)}.`);
    }
  }

  let restored: unknown;
  try {
    restored = decode(root);
  } catch (error) {
    if (isTunekitError(error) && error.code === "invalid_model") throw error;
    throwInvalidModel(`The saved model is damaged: ${(error as Error).message}`);
  }
  if (missing.size === 0) return restored;
  throwInvalidModel(
    `The saved model needs code that a file cannot hold. Supply ${[...missing].join(", ")} in fromJSON(json, { parts }).`,
  );
}

/** The inverse of {@link pack}, given the estimator classes that the value may contain. */
export function unpack<T>(packed: unknown, classes: readonly object[]): T {
  return decodeValue({ version: FORMAT_VERSION, model: packed }, classes) as T;
}
