import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { GradientCOBRA } from "@tunekit/cobra";
import { prepare, readTable } from "@tunekit/data";
import { GradientBoostingRegressor, RandomForestRegressor } from "@tunekit/learners";
import { Lasso } from "@tunekit/linear";
import {
  createTextGenerator,
  defineDataset,
  generateCorrelated,
  generateFriedman,
} from "../data/synthetic.js";
import type { TableFormat } from "../data/write-table-file.js";
import { formatMegabytes } from "../markdown.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";
import {
  benchmarkPrecomputedCobra,
  configureKfcEstimator,
  generatePredictionsOnly,
} from "./aggregation.js";
import { LASSO } from "./sparse.js";

const FOREST = {
  title: "RandomForestRegressor",
  createData: defineDataset(generateFriedman, 1000, 10, 1000),
  createBenchmark: benchmarkEstimator(() => new RandomForestRegressor()),
  peers: { "scikit-learn": { name: "ensemble.RandomForestRegressor" } },
};

const SMALL_LASSO = {
  ...LASSO,
  createData: defineDataset(generateCorrelated, 442, 10, 1000),
  peers: { "scikit-learn": LASSO.peers["scikit-learn"] },
};

/** Fit, predict (1,000 rows, then one), save and load. The peers serialize with pickle. */
const lifecycleWorkloads: Workload[] = [
  { ...SMALL_LASSO, name: "everyday/use-lasso" },
  { ...FOREST, name: "everyday/use-forest" },
  {
    name: "everyday/use-cobra",
    title: "GradientCOBRA, precomputed",
    createData: defineDataset(generatePredictionsOnly, 300, 6, 1000),
    createBenchmark: benchmarkPrecomputedCobra(),
    peers: configureKfcEstimator("GradientCOBRA", { as_predictions: true }),
  },
].map((workload) => ({
  ...workload,
  phases: ["fit", "predict", "predict one row", "save", "load"],
  threads: "one",
}));

/** The first fit in a process, including WebAssembly and JIT compilation but excluding imports. */
const coldStartWorkloads: Workload[] = lifecycleWorkloads.map((workload) => ({
  ...workload,
  name: workload.name.replace("use", "first"),
  title: `${workload.title}: first fit in a process`,
  phases: ["fit"],
  peers: workload.title === LASSO.title ? LASSO.peers : workload.peers,
  threads: "default",
  once: true,
}));

function createReadWorkload(
  file: TableFormat,
  createData: Workload["createData"],
  peers: Workload["peers"],
): Workload {
  return {
    name: `everyday/read-${file}`,
    title: `Reading and encoding a ${file.toUpperCase()} file`,
    createData,
    file,
    phases: ["read"],
    createBenchmark(_, { directory }) {
      const name = join(directory, `table.${file}`);
      const target = file === "libsvm" ? "label" : "target";
      const read = async (): Promise<unknown> =>
        prepare(await readTable(readFileSync(name), { name }), { target });
      return { phases: { read } };
    },
    peers,
    threads: "one",
  };
}

function createCliWorkload(model: string, rows: number, scalingBaseline?: Workload): Workload {
  return {
    name: `everyday/command-${model}-${rows}`,
    title: `\`tunekit\`, ${model}`,
    createData: defineDataset(generateFriedman, rows, 10),
    file: "csv",
    phases: ["fit", "predict"],
    getCliArguments(phase, { directory, threads }) {
      const [tablePath, modelPath] = [join(directory, "table.csv"), join(directory, "model.json")];
      if (phase === "predict") return [phase, modelPath, tablePath];
      const threadArguments = threads ? ["--threads", String(threads)] : [];
      return [
        phase,
        tablePath,
        "--target",
        "target",
        "--model",
        model,
        "--out",
        modelPath,
        ...threadArguments,
      ];
    },
    peers: model === "lasso" ? { pandas: { name: "script" } } : undefined,
    scalingBaseline,
    threads: "default",
  };
}

/** Runs the CLI on 20,000 and 200,000 rows. Time and memory should grow at most linearly. */
function createScalingWorkloads(model: string): Workload[] {
  const scalingBaseline = createCliWorkload(model, 20_000);
  return [scalingBaseline, createCliWorkload(model, 200_000, scalingBaseline)];
}

/** Reports the resident memory after 250, 500 and 1,000 rounds of fits. Growth indicates a leak. */
const memoryLeakWorkload: Workload = {
  name: "everyday/many-fits",
  title: "1,000 fits each of Lasso, boosting and GradientCOBRA",
  createData: defineDataset(generatePredictionsOnly, 100, 6),
  createBenchmark({ X, y }, { threads, tiny }) {
    const residentSizes: string[] = [];
    async function fitRepeatedly(count: number): Promise<void> {
      for (let k = 0; k < count; k++) {
        await new Lasso().fit(X, y, { threads });
        await new GradientBoostingRegressor({ nEstimators: 10 }).fit(X, y, { threads });
        await new GradientCOBRA({ machines: "precomputed" }).fit(X, y, { threads });
      }
      // WebAssembly memory is released asynchronously after garbage collection.
      globalThis.gc?.();
      await setTimeout(20);
      globalThis.gc?.();
      residentSizes.push(formatMegabytes(process.memoryUsage.rss()));
    }
    async function fit(): Promise<void> {
      for (const count of [250, 250, 500]) await fitRepeatedly(tiny ? 1 : count);
    }
    return {
      phases: { fit },
      getReport: () => ({ note: `after 250, 500 and 1,000: ${residentSizes.join(", ")}` }),
    };
  },
  threads: "default",
  once: true,
};

/** Workloads for prediction, serialization, file parsing, cold starts and the CLI. */
export const usageSuite: Suite = {
  title: "Everyday use",
  workloads: [
    ...lifecycleWorkloads,
    ...coldStartWorkloads,
    createReadWorkload("csv", defineDataset(generateFriedman, 200_000, 10), {
      pandas: { name: "read_csv" },
    }),
    {
      ...createReadWorkload("export.csv", defineDataset(generateFriedman, 200_000, 5), {
        pandas: { name: "read_csv", options: { file: "table.export.csv", thousands: "," } },
      }),
      title: "The same, with thousands commas in a column",
    },
    createReadWorkload("libsvm", defineDataset(createTextGenerator(60), 20_000, 30_000), {
      "scikit-learn": { name: "load_svmlight_file" },
    }),
    createCliWorkload("lasso", 500),
    ...createScalingWorkloads("lasso"),
    ...createScalingWorkloads("gradient-boosting"),
    memoryLeakWorkload,
  ],
};
