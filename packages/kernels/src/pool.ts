import { Pool } from "@tunekit/parallel";
import { jobs } from "./jobs.js";

/** This package's worker pool. No module that the worker entry imports may import this file. */
export const pool: Pool<typeof jobs> = /* @__PURE__ */ new Pool(
  jobs,
  (NodeWorker) =>
    NodeWorker
      ? new NodeWorker(new URL("./tunekit-worker.js", import.meta.url))
      : new Worker(new URL("./tunekit-worker.js", import.meta.url), { type: "module" }),
  { optionalWorkers: true },
);
