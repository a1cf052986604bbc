export type { Job } from "./job.js";
export { chooseThreads, createThreadsRule } from "./platform.js";
export { Pool, type RunOptions } from "./pool.js";
export { serve } from "./serve.js";
export { checkpoint, runAsync, runSync, type Steps } from "./steps.js";
export type { StartWorker } from "./worker-connection.js";
export type { Crew } from "./worker-group.js";
