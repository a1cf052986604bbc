import type { TableOptions } from "@tunekit/auto";
import { describeData } from "./describe.js";
import { formatValues } from "./grid.js";
import { printNotes } from "./terminal.js";

/** The callbacks that report a fit's progress. */
export type ProgressCallbacks = Pick<TableOptions, "onData" | "onProgress">;

/** Earlier than this, an estimate of the time left would be mostly noise. */
const MIN_ESTIMATE = { elapsedMs: 1000, fraction: 0.02 };

/** Extrapolates the time left from the completed `fraction` of the work, or returns "". */
export function formatTimeLeft(elapsedMs: number, fraction = 0): string {
  if (elapsedMs < MIN_ESTIMATE.elapsedMs || fraction < MIN_ESTIMATE.fraction || fraction >= 1)
    return "";
  const seconds = Math.ceil(((elapsedMs / 1000) * (1 - fraction)) / fraction);
  return `about ${seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

/** Runs `work`, prints its data summary and, on a terminal, shows a progress bar. */
export async function runWithProgress<T>(
  work: (callbacks: ProgressCallbacks) => Promise<T>,
): Promise<T> {
  const onData: ProgressCallbacks["onData"] = (data) => printNotes(describeData(data));
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work({ onData });
  const { SingleBar } = await import("cli-progress");
  // The bar changes no terminal modes, so SIGINT needs no cleanup.
  const bar = new SingleBar({
    format: "{bar} {text}",
    barsize: 16,
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  let startTime = performance.now();
  const onProgress: ProgressCallbacks["onProgress"] = (progress) => {
    const { model, stage, step, total, fraction, params = {} } = progress;
    if (stage === "start") startTime = performance.now();
    const details = formatTimeLeft(performance.now() - startTime, fraction) || formatValues(params);
    const line = `${model}: ${stage} ${step || ""}${step && total ? `/${total}` : ""}  ${details}`;
    const payload = { text: line.slice(0, (process.stderr.columns || 80) - 20) };
    if (!bar.isActive) bar.start(1, 0, payload);
    // Without a total, the bar approaches 1 asymptotically.
    bar.update(fraction ?? (total ? step / total : step / (step + 10)), payload);
  };
  try {
    return await work({ onData, onProgress });
  } finally {
    bar.stop();
  }
}
