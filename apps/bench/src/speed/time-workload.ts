import { Bench } from "tinybench";
import { readDataset } from "../data/dataset.js";
import type { DriverReport, DriverRequest } from "../run/protocol.js";
import type { RunContext, Workload } from "./workload.js";

// The drivers in peers/ repeat a phase by the same limits.
/** A fast phase repeats for at least this long, so that its minimum time is stable. */
const MIN_TOTAL_MS = 400;
/** Bounds a slow phase: it runs three times, but no run starts after this long. */
const MAX_TOTAL_MS = 1500;

function readCpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Returns the minimum time of `run` over its repetitions, or its first time if `repeat` is false.
 */
async function measureMinSeconds(
  run: () => unknown,
  { repeat, cpu }: DriverRequest,
): Promise<number> {
  const now = cpu ? readCpuMilliseconds : (): number => performance.now();
  const measureMinMs = async (iterations: number, time: number): Promise<number> => {
    const bench = new Bench({ iterations, time, now, warmup: false, throws: true });
    const [{ result }] = await bench
      .add("run", async () => void (await run()), { async: true })
      .run();
    return "latency" in result ? result.latency.min : Number.NaN;
  };
  const firstMs = await measureMinMs(1, 0);
  if (!repeat || firstMs >= MAX_TOTAL_MS) return firstMs / 1000;
  const repeatCount = 2 * firstMs < MAX_TOTAL_MS ? 2 : 1;
  const repeatedMs = await measureMinMs(repeatCount, Math.max(0, MIN_TOTAL_MS - firstMs));
  return Math.min(firstMs, repeatedMs) / 1000;
}

/**
 * Times each phase of tunekit's benchmark in this process, and emits partial reports as it
 * proceeds.
 */
export async function timeWorkload(
  { createBenchmark }: Pick<Workload, "createBenchmark">,
  request: DriverRequest & RunContext,
  emitReport: (report: Partial<DriverReport>) => void,
): Promise<void> {
  const benchmark = createBenchmark?.(readDataset(request.directory), request);
  if (!benchmark) return;
  for (const phase of request.phases) {
    emitReport({ activePhase: phase });
    emitReport({ seconds: { [phase]: await measureMinSeconds(benchmark.phases[phase], request) } });
  }
  emitReport(benchmark.getReport?.() ?? {});
}
