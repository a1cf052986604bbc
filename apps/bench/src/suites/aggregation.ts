import {
  CombinedClassifier,
  GradientCOBRA,
  KFCClassifier,
  KFCRegressor,
  MixCOBRARegressor,
  StackedCOBRA,
  SuperLearner,
} from "@tunekit/cobra";
import { LinearRegression, LogisticRegression } from "@tunekit/linear";
import { grid } from "@tunekit/optimizers";
import { getFolds } from "../data/dataset.js";
import {
  binarizeTarget,
  createBlobGenerator,
  defineDataset,
  generateFriedman,
  generatePredictions,
  type SampleGenerator,
} from "../data/synthetic.js";
import type { PeerConfig } from "../run/peer-runner.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";
import { CV_LOSS_QUALITY } from "./sparse.js";

/**
 * Simulated base-learner predictions without the original features, for estimators that take no
 * `inputs`.
 */
export const generatePredictionsOnly: SampleGenerator = (...args) => ({
  ...generatePredictions(...args),
  inputs: undefined,
});

/** Benchmarks GradientCOBRA on precomputed predictions, with the dataset's folds. */
export function benchmarkPrecomputedCobra(options?: object): Workload["createBenchmark"] {
  return benchmarkEstimator(
    (data) => new GradientCOBRA({ machines: "precomputed", cv: getFolds(data), ...options }),
  );
}

/** Configures kfc-procedure's estimator `name` to run on one thread. */
export function configureKfcEstimator(
  name: string,
  options?: object,
): { "kfc-procedure": PeerConfig } {
  return { "kfc-procedure": { name, options: { n_jobs: 1, ...options } } };
}

/** kfc-procedure's default bandwidth grid: 300 evenly spaced values from 0.001 to 10. */
const BANDWIDTH_GRID = Array.from({ length: 300 }, (_, k) => 0.001 + (k * 9.999) / 299);

/**
 * Creates workloads for tunekit's default search and for `BANDWIDTH_GRID`. Both are compared with
 * one run of kfc-procedure.
 */
function createPrecomputedWorkloads(rows: number): Workload[] {
  const shared = {
    createData: defineDataset(generatePredictionsOnly, rows, 6),
    peers: configureKfcEstimator("GradientCOBRA", { as_predictions: true }),
    quality: CV_LOSS_QUALITY,
    hasSlowPeers: true,
  };
  const title = "GradientCOBRA, precomputed";
  return [
    {
      ...shared,
      name: `aggregation/precomputed-${rows}`,
      title,
      createBenchmark: benchmarkPrecomputedCobra(),
    },
    {
      ...shared,
      name: `aggregation/grid-${rows}`,
      title: `${title}, 300-point grid`,
      createBenchmark: benchmarkPrecomputedCobra({ optimizer: grid({ axes: [BANDWIDTH_GRID] }) }),
    },
  ];
}

const largePrecomputedWorkloads = createPrecomputedWorkloads(2000);

/** The workload whose kfc-procedure time is the reference for the scale suite. */
export const [SCALE_BASELINE] = largePrecomputedWorkloads;

// The error rate is a count, and noisier than RMSE, so it has the wider tolerance.
const TEST_RMSE_QUALITY = { metric: "test RMSE", tolerance: 0.005 } as const;
const TEST_ERROR_QUALITY = { metric: "test error", tolerance: 0.02 } as const;

/** kfc-procedure's defaults: three clusters, fitted on half of the rows. */
const KFC_PEER_DEFAULTS = { clusters: 3, split: 0.5 };

const DIVERGENCES = ["euclidean", "gkl", "is", "logistic"];

/**
 * Configures the KFC peer. It requires features in the domain of every divergence, which Friedman's
 * features in (0, 1) satisfy.
 */
function configureKfcProcedure(
  name: string,
  localModel: string,
  combiner: string,
): Workload["peers"] {
  return {
    "kfc-procedure": {
      name,
      options: { divergences: DIVERGENCES, local_model: localModel, combiner },
    },
  };
}

/** Workloads for the ensemble estimators. */
export const aggregationSuite: Suite = {
  title: "Aggregation",
  workloads: [
    ...createPrecomputedWorkloads(500),
    ...largePrecomputedWorkloads,
    {
      name: "aggregation/mix",
      title: "MixCOBRA with its machines",
      createData: defineDataset(generateFriedman, 750, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new MixCOBRARegressor()),
      peers: configureKfcEstimator("MixCOBRARegressor", {
        max_iter: 12,
        extrapolate: { objective: "kappa_cross_validation_error_2d", at: [1, 1], count: 90_000 },
      }),
      quality: TEST_RMSE_QUALITY,
    },
    {
      name: "aggregation/machines",
      title: "GradientCOBRA with its machines",
      createData: defineDataset(generateFriedman, 4000, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new GradientCOBRA()),
      peers: configureKfcEstimator("GradientCOBRA"),
      quality: TEST_RMSE_QUALITY,
      hasSlowPeers: true,
    },
    {
      name: "aggregation/large",
      title: "StackedCOBRA with its machines",
      createData: defineDataset(generateFriedman, 20_000, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new StackedCOBRA()),
      quality: { metric: "test RMSE" },
      once: true,
    },
    {
      name: "aggregation/stacked",
      title: "StackedCOBRA, beside stacking",
      createData: defineDataset(generateFriedman, 1500, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new StackedCOBRA()),
      peers: {
        "scikit-learn": { name: "stacking_regressor", options: { standardize: ["X", "y"] } },
      },
      quality: TEST_RMSE_QUALITY,
    },
    {
      name: "aggregation/super-learner",
      title: "SuperLearner for classes, beside stacking",
      createData: defineDataset(createBlobGenerator(3), 1500, 10, 5000),
      createBenchmark: benchmarkEstimator(() => new SuperLearner({ task: "classification" })),
      peers: { "scikit-learn": { name: "stacking_classifier", options: { standardize: ["X"] } } },
      quality: TEST_ERROR_QUALITY,
      hasSlowPeers: true,
    },
    {
      name: "aggregation/classifier",
      title: "CombinedClassifier with its machines",
      createData: defineDataset(createBlobGenerator(3), 600, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new CombinedClassifier()),
      peers: configureKfcEstimator("CombinedClassifier"),
      quality: TEST_ERROR_QUALITY,
    },
    {
      name: "aggregation/kfc-default-regressor",
      title: "KFCRegressor, beside linear models and their mean",
      createData: defineDataset(generateFriedman, 4000, 10, 2000),
      createBenchmark: benchmarkEstimator(() => new KFCRegressor()),
      peers: configureKfcProcedure("KFCRegressor", "linear_regression", "mean"),
      quality: TEST_RMSE_QUALITY,
    },
    {
      name: "aggregation/kfc-default-classifier",
      title: "KFCClassifier, beside logistic models and their vote",
      createData: defineDataset(binarizeTarget(generateFriedman), 4000, 10, 5000),
      createBenchmark: benchmarkEstimator(() => new KFCClassifier()),
      peers: configureKfcProcedure("KFCClassifier", "logistic_regression", "majority_vote"),
      quality: TEST_ERROR_QUALITY,
    },
    {
      name: "aggregation/kfc-regressor",
      title: "KFCRegressor on a half split, linear models and their mean",
      createData: defineDataset(generateFriedman, 4000, 10, 2000),
      createBenchmark: benchmarkEstimator(
        () =>
          new KFCRegressor({
            ...KFC_PEER_DEFAULTS,
            localModel: new LinearRegression(),
            combiner: "mean",
          }),
      ),
      peers: configureKfcProcedure("KFCRegressor", "linear_regression", "mean"),
      quality: { metric: "test RMSE", tolerance: 0.02 },
    },
    {
      name: "aggregation/kfc-classifier",
      title: "KFCClassifier on a half split, logistic models and their vote",
      createData: defineDataset(binarizeTarget(generateFriedman), 4000, 10, 5000),
      createBenchmark: benchmarkEstimator(({ X }) => {
        // Equivalent to scikit-learn's C = 1 on a cluster with one sixth of the rows: alpha = 1 /
        // (C·n).
        const localModel = new LogisticRegression({
          rho: 0,
          alpha: 6 / X.rows,
          standardize: false,
        });
        return new KFCClassifier({ ...KFC_PEER_DEFAULTS, localModel, combiner: "vote" });
      }),
      peers: configureKfcProcedure("KFCClassifier", "logistic_regression", "majority_vote"),
      quality: TEST_ERROR_QUALITY,
    },
  ],
};
