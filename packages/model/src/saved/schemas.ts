import { DenseMatrix, findNonFiniteIndex, TunekitError } from "@tunekit/linalg";
import type { Rule } from "@tunekit/options";
import * as v from "valibot";
import type { Shape, Task } from "../estimator/contract.js";
import { isLabel } from "../labels.js";

type Schema<T> = v.GenericSchema<unknown, T>;

const formatExpectedLength = (length: number | undefined, noun: string): string =>
  `Expected ${length ?? "a list of"} ${noun}`;

/** A schema of one predicate. `v.pipe` chains would dominate the load time of a small model. */
function createScalarSchema<T>(expected: string, accepts: (value: unknown) => boolean): Schema<T> {
  return v.custom<T>(accepts, ({ received }) => `Expected ${expected} but received ${received}`);
}

function createIntegerSchema(min: number): Schema<number> {
  return createScalarSchema(
    `an integer of at least ${min}`,
    (x) => Number.isSafeInteger(x) && (x as number) >= min,
  );
}

function isWithinLimit(values: Int32Array, limit: number): boolean {
  for (let i = 0; i < values.length; i++) {
    if (!(values[i] >= 0 && values[i] < limit)) return false;
  }
  return true;
}

/** A finite number. */
export function finite(): Schema<number> {
  return createScalarSchema("a finite number", Number.isFinite);
}

/** A non-negative integer. */
export function count(): Schema<number> {
  return createIntegerSchema(0);
}

/** A `Float64Array` of finite numbers, of exactly `length` if that is given. */
export function vector(length?: number): Schema<Float64Array> {
  return v.custom<Float64Array>(
    (x) =>
      x instanceof Float64Array && x.length === (length ?? x.length) && findNonFiniteIndex(x) < 0,
    formatExpectedLength(length, "finite numbers"),
  );
}

/** An `Int32Array` of indices in `[0, limit)`, of exactly `length` if that is given. */
export function indices(limit: number, length?: number): Schema<Int32Array> {
  return v.custom<Int32Array>(
    (x) => x instanceof Int32Array && x.length === (length ?? x.length) && isWithinLimit(x, limit),
    formatExpectedLength(length, `indices below ${limit}`),
  );
}

/** A `DenseMatrix` with at least one row, and with exactly `columns` if that is given. */
export function dense(columns?: number): Schema<DenseMatrix> {
  return v.custom<DenseMatrix>(
    (x) => x instanceof DenseMatrix && x.rows > 0 && x.columns === (columns ?? x.columns),
    formatExpectedLength(columns, "matrix columns"),
  );
}

/** The values that an option rule accepts, such as a part's descriptor. */
export function fromRule<T>(check: Rule<T>): Schema<T> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => check(value, "a saved part")),
  );
}

/** A class label. */
export function label(): Schema<string | number | boolean> {
  return createScalarSchema("a class label", isLabel);
}

/** The schema of the training dimensions of an estimator for `task`. */
export function createShapeSchema(task: Task, encoder: v.GenericSchema): Schema<Shape> {
  const width = createIntegerSchema(1);
  const sizes = { features: width, inputs: v.optional(width), encoder: v.optional(encoder) };
  return task === "regression"
    ? v.strictObject(sizes)
    : v.strictObject({ ...sizes, classes: v.pipe(v.array(label()), v.minLength(2)) });
}

/** Returns the parsed `value`, or throws an error that names `what` and the invalid field. */
export function parseSaved<T>(what: string, schema: Schema<T>, value: unknown): T {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  throw new TunekitError(
    "invalid_model",
    `The saved model is damaged: ${what}${path ? ` at ${path}` : ""}: ${issue.message.slice(0, 200)}.`,
  );
}
