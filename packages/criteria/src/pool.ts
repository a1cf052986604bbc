import { Pool } from "@tunekit/parallel";
import { jobs } from "./jobs.js";

/** The workers that evaluate folds. */
export const pool = new Pool(jobs, (NodeWorker) =>
  NodeWorker
    ? new NodeWorker(new URL("./worker.js", import.meta.url))
    : new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
);
