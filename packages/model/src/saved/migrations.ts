import { FORMAT_VERSION } from "./document.js";

/** Decoded data of an earlier format version, whose type no longer exists in the source. */
// biome-ignore lint/suspicious/noExplicitAny: the current schema validates what a migration returns.
export type LegacyData = any;

/** A saved estimator, decoded. `shape` and `state` are absent if it was not fitted. */
interface LegacySnapshot {
  options: LegacyData;
  shape?: LegacyData;
  state?: LegacyData;
}

/**
 * Upgrades of one estimator type, keyed by the format version that they read. Each returns its
 * field in the next version. `state` runs only on a fitted model, and receives the earlier options.
 */
export type Migrations = Record<
  number,
  {
    options?(options: LegacyData): object;
    state?(state: LegacyData, snapshot: LegacySnapshot): unknown;
  }
>;

/** Renames the key that format 1 spelled `centre`, at any depth. Nested estimators are not plain objects. */
function renameCenterKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renameCenterKeys);
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, item]) => [key, renameCenterKeys(item)]);
  return renameKeys(Object.fromEntries(entries), { centre: "center" });
}

/** Applies a built-in estimator's `migrations` in order, from `version` up to the current format version. */
export function migrateSnapshot<Saved extends LegacySnapshot>(
  snapshot: Saved,
  version: number,
  migrations: Migrations = {},
): Saved {
  if (version === FORMAT_VERSION) return snapshot;
  const step = migrations[version];
  const options = step?.options?.(snapshot.options) ?? snapshot.options;
  const previous = version === 1 ? renameCenterKeys(snapshot.state) : snapshot.state;
  const state = (previous && step?.state?.(previous, snapshot)) ?? previous;
  return migrateSnapshot({ ...snapshot, options, state }, version + 1, migrations);
}

/** Copies `record` with the keys in `newNames` renamed, for use in a migration. */
export function renameKeys(record: object, newNames: Record<string, string>): LegacyData {
  const names = new Map(Object.entries(newNames));
  return Object.fromEntries(
    Object.entries(record).map(([key, value]) => [names.get(key) ?? key, value]),
  );
}
