// The driver process for tunekit, equivalent to those in peers/. Its argument is a JSON
// DriverRequest with the workload's name.
import { SUITES } from "../suites/index.js";
import { REAL_DATA_MODELS } from "../suites/real-data.js";
import { timeWorkload } from "./time-workload.js";

const request = JSON.parse(process.argv[2]);
const allWorkloads = [...SUITES.flatMap(({ workloads }) => workloads), ...REAL_DATA_MODELS];
const [workload] = allWorkloads.filter(({ name }) => name === request.name);
await timeWorkload(workload, request, (report) => console.log(`@${JSON.stringify(report)}`));
