/** The serializable fields of an estimator. `shape` and `state` are absent before a fit. */
export interface Snapshot {
  type: string;
  options: object;
  shape?: unknown;
  state?: unknown;
}

/** The key of the method that returns an estimator's snapshot. */
export const SNAPSHOT: unique symbol = Symbol.for("tunekit.snapshot");

/** The key of the method that validates a snapshot's fit and assigns it to a new estimator. */
export const RESTORE: unique symbol = Symbol.for("tunekit.restore");

/** The typed arrays that a state may hold, by their tag in the saved form. */
export const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u16: Uint16Array,
  u8: Uint8Array,
} as const;

/** Defines an own property, including one named `__proto__`, which assignment would not create. */
export function setField(record: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") record[key] = value;
  else {
    const field = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(record, key, field);
  }
}

/** Whether a value is one of our estimators, from any copy of this package. */
export function hasSnapshot(value: unknown): value is { [SNAPSHOT](): Snapshot } {
  return typeof value === "object" && value !== null && SNAPSHOT in value;
}
