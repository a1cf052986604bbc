import { type Rule, readOptions, rule } from "@tunekit/options";
import { chooseThreads } from "@tunekit/parallel";
import { loadObjective, type ModuleSource } from "../jobs.js";
import { pool } from "../pool.js";
import { AsyncEvaluator, type Batch, type ConcurrencyOptions } from "./async-evaluator.js";
import { type Calls, callAsync } from "./calls.js";
import type { GradientMethod } from "./gradient-estimator.js";

/** An objective that each worker thread imports, and calls as `f(x, data)`. */
export interface ModuleObjective {
  /** The module's URL, as from `new URL("./objective.js", import.meta.url)`, or absolute path. */
  module: URL | string;
  /** The name of the exported function; "default" by default. */
  export?: string;
  /** Sent to each thread by structured clone. Class instances restrict the work to one thread. */
  data?: unknown;
}

const moduleUrlRule: Rule<string> = (value, where) => {
  const location = value instanceof URL ? value.href : value;
  if (typeof location === "string" && /^(\/|[a-z]:[\\/])/i.test(location)) {
    // import() would parse a file path as a URL, in which "#", "?" and "%" are special.
    const nodeUrl = globalThis.process?.getBuiltinModule("node:url");
    return nodeUrl?.pathToFileURL(location).href ?? location;
  }
  const isUrl = typeof location === "string" && URL.canParse(location);
  return isUrl ? location : rule.throwInvalidOption(where, "a URL or an absolute path", value);
};

/** Whether `clone` has the prototypes and properties of `original`, at every depth. */
function isFaithfulClone(original: unknown, clone: unknown, visited = new Set()): boolean {
  if (typeof original !== "object" || original === null || visited.has(original)) return true;
  visited.add(original);
  const prototype = Object.getPrototypeOf(original) ?? Object.prototype;
  if (!clone || prototype !== Object.getPrototypeOf(clone)) return false;
  if (ArrayBuffer.isView(original)) return true;
  const listChildren = (value: object): unknown[] =>
    value instanceof Map || value instanceof Set
      ? [...value]
      : Reflect.ownKeys(value).map((key) => Reflect.get(value, key));
  const [children, cloned] = [original, clone].map(listChildren);
  return (
    children.length === cloned.length &&
    children.every((child, k) => isFaithfulClone(child, cloned[k], visited))
  );
}

/**
 * Runs `compute` asynchronously on a function, or on a module's export. That gets worker threads if
 * `method` is "parallel".
 */
export async function runWithObjective<T>(
  caller: string,
  objective: unknown,
  method: GradientMethod | undefined,
  { batch, threads, signal }: ConcurrencyOptions,
  compute: (f: AsyncEvaluator) => Calls<T>,
): Promise<T> {
  const run = (f: unknown, batch?: Batch): Promise<T> =>
    callAsync(compute(new AsyncEvaluator(caller, f, method, { batch, threads, signal })), signal);
  if (!("module" in Object(objective))) return run(objective, batch);
  const source = readOptions<ModuleSource>(`${caller}: the objective`, objective, {
    module: moduleUrlRule,
    export: rule.optional(rule.string(), "default"),
    data: rule.unchecked(),
  });
  const f = await loadObjective(source);
  if (batch || method !== "parallel") return run(f, batch);
  // An objective that is given as a module is assumed to be expensive enough for every core.
  const threadCount = chooseThreads(threads, Infinity);
  // A worker would receive a class instance without its methods, getters and private fields.
  const canShare = threadCount > 1 && isFaithfulClone(source.data, structuredClone(source.data));
  const options = { threads: canShare ? threadCount : 1, signal };
  return pool.withCrew("evaluate", source, options, (crew) =>
    run(f, (points) => crew.map(points, { pinned: true })),
  );
}
