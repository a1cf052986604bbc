// Runs the scenario that the page's query string or the first argument names, and prints its result.
import { compareThreadCounts, predictWithManyModels, runTableJobs } from "./scenarios.js";

declare const process: { argv: string[] };

const scenarios: Record<string, () => Promise<object>> = {
  "default-threads": () => compareThreadCounts(),
  "two-threads": () => compareThreadCounts(2),
  "many-models": () => predictWithManyModels(300),
  "table-jobs": runTableJobs,
};

void scenarios[globalThis.location?.search.slice(1) ?? process.argv[2]]()
  .catch(({ code, message }) => ({ code, message }))
  .then((result) => console.log(JSON.stringify(result)));
