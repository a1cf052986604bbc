import type { Matrix } from "@tunekit/linalg";
import {
  type Estimator,
  type EstimatorClass,
  type FitOptions,
  loadAs,
  type PredictOptions,
} from "@tunekit/model";
import type { Dataset } from "../data/dataset.js";
import type { DataOptions } from "../data/synthetic.js";
import type { TableFormat } from "../data/write-table-file.js";
import type { PeerConfig, PeerName } from "../run/peer-runner.js";
import type { DriverReport } from "../run/protocol.js";

/** tunekit's implementation of a workload: one function to time per phase. */
export interface Benchmark {
  phases: Record<string, () => unknown>;
  /** Returns the losses, predictions or notes. It is called after the phases, and is not timed. */
  getReport?(): Partial<DriverReport>;
}

/** The dataset's directory, and the run's thread count and size option. */
export interface RunContext {
  directory: string;
  threads?: number;
  tiny?: boolean;
}

/** A task that tunekit and the peers run on the same data. Each phase is one row of the table. */
export interface Workload {
  /** "suite/row": the name that `--only` and `--skip` match. */
  name: string;
  title: string;
  createData(options: DataOptions): Dataset;
  /** Other generators of the same shape. One more row gives the median and worst speedup over all. */
  variants?: Workload["createData"][];
  /** If set, the training rows are also written as the text file `table.<file>`. */
  file?: TableFormat;
  /** The names of the phases to time. Default: ["fit"]. */
  phases?: readonly string[];
  /** Implements the phases as library calls. */
  createBenchmark?(data: Dataset, context: RunContext): Benchmark;
  /**
   * Implements a phase as a `tunekit` command instead. Whole processes are then timed, for peers
   * too.
   */
  getCliArguments?(phase: string, context: RunContext): string[];
  /** The name under which the driver looks up `createBenchmark`. Default: `name`. */
  driverName?: string;
  peers?: Partial<Record<PeerName, PeerConfig>>;
  /** The workload to compare with if no peer runs this one, and whose timings of it to use. */
  baseline?: { workload: Workload; side: "tunekit" | "peers" };
  /** The same task on fewer rows, for reporting how time and memory scale. */
  scalingBaseline?: Workload;
  /**
   * The quality metric, and the relative excess over the best peer's loss that still counts as
   * equal.
   */
  quality?: {
    metric: "CV loss" | "test RMSE" | "test error" | "test log loss";
    tolerance?: number;
  };
  /** Restricts the run to one thread setting. By default, both are measured. */
  threads?: "one" | "default";
  /** Whether to time only the first call of each phase. */
  once?: boolean;
  /** Extends the peers' timeout, for a headline speedup that needs their complete time. */
  hasSlowPeers?: boolean;
}

/** A group of workloads, printed as one table. */
export interface Suite {
  title: string;
  workloads: Workload[];
}

/** The part of the estimator interface that the benchmarks use. */
export interface Model extends Pick<Estimator, "type" | "task" | "diagnostics"> {
  fit(X: Matrix, y: Float64Array, options: FitOptions): Promise<unknown>;
  predict(X: Matrix, options?: PredictOptions): ArrayLike<unknown>;
}

/**
 * Benchmarks the fit, predict, save and load phases of the estimator that `createModel` returns.
 */
export function benchmarkEstimator(
  createModel: (data: Dataset) => Model,
): NonNullable<Workload["createBenchmark"]> {
  return (data, { threads }) => {
    const { X, y, inputs, testX = X, testInputs } = data;
    const model = createModel(data);
    const firstRow = testX.selectRows([0]);
    let saved = "";
    const predict = (): ArrayLike<unknown> => model.predict(testX, { inputs: testInputs });
    return {
      phases: {
        fit: () => model.fit(X, y, { inputs, threads }),
        predict,
        "predict one row": () => model.predict(firstRow),
        save: () => {
          saved = JSON.stringify(model);
        },
        load: () => loadAs([model.constructor as EstimatorClass], saved),
      },
      getReport: () => ({
        cvLoss: model.diagnostics.validation?.loss,
        predictions: data.testX && Array.from(predict(), Number),
      }),
    };
  };
}
