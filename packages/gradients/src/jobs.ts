import { formatValue, TunekitError } from "@tunekit/linalg";

/** The location and data of an objective, in a form that can be sent to a worker. */
export interface ModuleSource {
  module: string;
  export: string;
  data?: unknown;
}

type LoadedObjective = (x: Float64Array) => number | Promise<number>;

/** Imports an objective, and binds its data. */
export async function loadObjective(source: ModuleSource): Promise<LoadedObjective> {
  const { module, export: name, data } = source;
  const loading = import(/* @vite-ignore */ /* webpackIgnore: true */ module);
  const exports = await loading.catch((cause) => {
    const message = `The objective's module ${module} did not load: ${cause?.message}`;
    throw new TunekitError("invalid_input", message, { cause });
  });
  const f = exports[name];
  if (typeof f === "function") return (x) => f(x, data);
  const names = Object.keys(exports).join(", ") || "nothing";
  const message = `The objective's module ${module} has no function ${formatValue(name)}. It exports ${names}.`;
  throw new TunekitError("invalid_input", message);
}

/** The jobs that this package runs on worker threads. */
export const jobs = {
  evaluate(source: ModuleSource): (x: Float64Array) => Promise<number> {
    let loading: Promise<LoadedObjective> | undefined;
    return async (x) => {
      loading ??= loadObjective(source);
      return (await loading)(x);
    };
  },
};
