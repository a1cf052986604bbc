/**
 * The input of a driver, the process that times tunekit or one peer. It is passed as one JSON
 * argument.
 */
export interface DriverRequest {
  /** The directory that holds the dataset's files. */
  directory: string;
  /** The names of the phases to time, in order. */
  phases: readonly string[];
  /** Whether to repeat each phase and report its minimum time, instead of running it once. */
  repeat: boolean;
  /** Whether to measure process CPU time instead of wall-clock time. */
  cpu: boolean;
}

/** The output of a driver. It prints partial reports, each as one line of "@" followed by JSON. */
export interface DriverReport {
  /** The phase being timed; absent between phases. */
  activePhase?: string;
  /** The measured time of each phase. */
  seconds: Record<string, number>;
  /** Whether the times were extrapolated from one evaluation of the objective. */
  extrapolated?: boolean;
  /** The minimum cross-validated loss: mean squared error or log loss. */
  cvLoss?: number;
  /** The predictions for the test rows. */
  predictions?: number[];
  probabilities?: number[][];
  /** Free text: the peer's version for a probe, or else a result for the Quality column. */
  note?: string;
  /** The contents of /proc/self/status (Linux only), which include the peak resident memory. */
  procStatus?: string;
}

/** A driver's merged reports, and its timeout or error if it did not complete. */
export interface DriverResult extends DriverReport {
  /** The timeout in seconds, if the driver was killed during `activePhase`. */
  timedOutAfter?: number;
  failure?: string;
}

/** Merges a partial report into `result` in place. A report without `activePhase` clears it. */
export function mergeReport(
  result: DriverResult,
  { activePhase, seconds, ...rest }: Partial<DriverResult>,
): DriverResult {
  return Object.assign(result, rest, { activePhase, seconds: { ...result.seconds, ...seconds } });
}

/**
 * Parses the peak resident memory (VmHWM) in bytes. getrusage is unsuitable because its maximum
 * includes the parent process's memory at the fork.
 */
export function parsePeakMemory({
  procStatus,
}: Pick<DriverReport, "procStatus">): number | undefined {
  const kilobytes = procStatus?.match(/VmHWM:\s*(\d+)/)?.[1];
  return kilobytes === undefined ? undefined : 1024 * Number(kilobytes);
}
