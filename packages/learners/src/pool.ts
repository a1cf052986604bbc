import { Pool, type StartWorker } from "@tunekit/parallel";
import type { jobs } from "./jobs.js";

const start: StartWorker = (NodeWorker) =>
  NodeWorker
    ? new NodeWorker(new URL("./tunekit-worker.js", import.meta.url))
    : new Worker(new URL("./tunekit-worker.js", import.meta.url), { type: "module" });

/** Creates a pool of this package's workers. Bundlers omit the jobs that are not selected. */
export function poolFor<Name extends keyof typeof jobs>(
  selectedJobs: Pick<typeof jobs, Name>,
): Pool<Pick<typeof jobs, Name>> {
  return new Pool(selectedJobs, start, { optionalWorkers: true });
}
