import {
  CombinedClassifier,
  GradientCOBRA,
  KernelSmoother,
  KFCRegressor,
  MixCOBRARegressor,
  StackedCOBRA,
  SuperLearner,
} from "@tunekit/cobra";
import {
  createTextGenerator,
  defineDataset,
  generateFriedman,
  generatePredictions,
  generateVotes,
  type SampleGenerator,
} from "../data/synthetic.js";
import { benchmarkEstimator, type Model, type Suite, type Workload } from "../speed/workload.js";
import { generatePredictionsOnly, SCALE_BASELINE } from "./aggregation.js";
import { LASSO } from "./sparse.js";

/**
 * Creates a workload of 200,000 rows. kfc-procedure's distance matrix would need 320 GB, so the
 * reference is its time on 2,000 rows.
 */
function createLargeWorkload(
  name: string,
  generate: SampleGenerator,
  createModel: () => Model,
): Workload {
  const { type, task } = createModel();
  return {
    name: `scale/${name}`,
    title: type,
    createData: defineDataset(generate, 200_000, 6, 10_000),
    phases: ["fit", "predict"],
    createBenchmark: benchmarkEstimator(createModel),
    baseline: { workload: SCALE_BASELINE, side: "peers" },
    quality: { metric: task === "regression" ? "test RMSE" : "test error" },
    threads: "default",
    once: true,
  };
}

const machines = "precomputed";

/** Workloads too large for the peers. Each predict phase has 10,000 rows. */
export const scaleSuite: Suite = {
  title: "Scale",
  workloads: [
    // Also measured on one thread, to show the parallel speedup.
    {
      ...createLargeWorkload(
        "gradient-cobra",
        generatePredictionsOnly,
        () => new GradientCOBRA({ machines }),
      ),
      threads: undefined,
    },
    createLargeWorkload(
      "mix-cobra",
      generatePredictions,
      () => new MixCOBRARegressor({ machines }),
    ),
    createLargeWorkload("stacked-cobra", generatePredictions, () => new StackedCOBRA({ machines })),
    createLargeWorkload("kernel-smoother", generatePredictionsOnly, () => new KernelSmoother()),
    createLargeWorkload(
      "combined-classifier",
      generateVotes,
      () => new CombinedClassifier({ machines }),
    ),
    createLargeWorkload(
      "super-learner",
      generatePredictionsOnly,
      () => new SuperLearner({ machines, task: "regression" }),
    ),
    createLargeWorkload("kfc", generateFriedman, () => new KFCRegressor()),
    {
      ...LASSO,
      name: "scale/lasso",
      title: "Lasso, 10 million non-zeros",
      createData: defineDataset(createTextGenerator(50), 200_000, 1_000_000),
      peers: undefined,
      once: true,
    },
  ],
};
