import * as learners from "@tunekit/learners";
import { createBlobGenerator, defineDataset, generateFriedman } from "../data/synthetic.js";
import { benchmarkEstimator, type Model, type Suite, type Workload } from "../speed/workload.js";

/**
 * Workloads whose test error on 4,000 rows varies by more than the 2% tolerance from sampling noise
 * alone. They use 40,000 test rows.
 */
const HIGH_VARIANCE_WORKLOADS = ["forest-classes", "boosting-classes", "boosting-ten-classes"];

/** Overrides the default shape: 4,000 × 10, 4,000 test rows, and three classes for a classifier. */
interface DataShape {
  rows?: number;
  columns?: number;
  classes?: number;
  testRows?: number;
}

/** Given rounds turn tuning off, which leaves the defaults of scikit-learn. */
const UNTUNED_BOOSTING = { nEstimators: 100 };

const VERY_WIDE = { rows: 500, columns: 5000, testRows: 500 };

/** Compares a tunekit learner with the scikit-learn class `peer`, at equivalent hyperparameters. */
function createWorkload(
  name: string,
  createModel: () => Model,
  peer: string,
  options?: object,
  { rows = 4000, columns = 10, classes, testRows = 4000 }: DataShape = {},
): Workload {
  const { type, task } = createModel();
  const isRegression = task === "regression";
  return {
    name: `learners/${name}`,
    title: classes ? `${type}, ${classes} classes` : type,
    createData: defineDataset(
      isRegression ? generateFriedman : createBlobGenerator(classes ?? 3),
      rows,
      columns,
      HIGH_VARIANCE_WORKLOADS.includes(name) ? 40_000 : testRows,
    ),
    phases: ["fit", "predict"],
    createBenchmark: benchmarkEstimator(createModel),
    peers: { "scikit-learn": { name: peer, options } },
    quality: { metric: isRegression ? "test RMSE" : "test error", tolerance: 0.02 },
    threads: /forest|boosting-ten/.test(name) ? undefined : "one",
  };
}

// tunekit's learners standardize internally, so the peers get an equivalent StandardScaler.
const STANDARDIZE_X = { standardize: ["X"] };
const STANDARDIZE_XY = { standardize: ["X", "y"] };

/** Times the fit and predict phases of each learner against scikit-learn. */
export const learnersSuite: Suite = {
  title: "Learners",
  workloads: [
    createWorkload(
      "neighbours",
      () => new learners.KNeighborsRegressor(),
      "neighbors.KNeighborsRegressor",
      STANDARDIZE_X,
    ),
    createWorkload(
      "neighbours-classes",
      () => new learners.KNeighborsClassifier(),
      "neighbors.KNeighborsClassifier",
      STANDARDIZE_X,
    ),
    ...[{ columns: 50 }, VERY_WIDE].map((size) =>
      createWorkload(
        `neighbours-${size.columns}`,
        () => new learners.KNeighborsRegressor(),
        "neighbors.KNeighborsRegressor",
        STANDARDIZE_X,
        size,
      ),
    ),
    createWorkload(
      "tree",
      () => new learners.DecisionTreeRegressor(),
      "tree.DecisionTreeRegressor",
    ),
    createWorkload(
      "tree-classes",
      () => new learners.DecisionTreeClassifier(),
      "tree.DecisionTreeClassifier",
    ),
    createWorkload(
      "forest",
      () => new learners.RandomForestRegressor(),
      "ensemble.RandomForestRegressor",
    ),
    createWorkload(
      "forest-classes",
      () => new learners.RandomForestClassifier(),
      "ensemble.RandomForestClassifier",
    ),
    createWorkload(
      "forest-classes-large",
      () => new learners.RandomForestClassifier({ nEstimators: 30 }),
      "ensemble.RandomForestClassifier",
      { n_estimators: 30 },
      { rows: 50_000 },
    ),
    createWorkload(
      "boosting",
      () => new learners.GradientBoostingRegressor(UNTUNED_BOOSTING),
      "ensemble.HistGradientBoostingRegressor",
    ),
    createWorkload(
      "boosting-classes",
      () => new learners.GradientBoostingClassifier(UNTUNED_BOOSTING),
      "ensemble.HistGradientBoostingClassifier",
    ),
    createWorkload(
      "boosting-large",
      () => new learners.GradientBoostingRegressor(UNTUNED_BOOSTING),
      "ensemble.HistGradientBoostingRegressor",
      {},
      { rows: 100_000 },
    ),
    createWorkload(
      "boosting-ten-classes",
      () => new learners.GradientBoostingClassifier(UNTUNED_BOOSTING),
      "ensemble.HistGradientBoostingClassifier",
      {},
      { columns: 20, classes: 10 },
    ),
    createWorkload("svm", () => new learners.SVR(), "svm.SVR", STANDARDIZE_XY),
    createWorkload("svm-classes", () => new learners.SVC(), "svm.SVC", {
      ...STANDARDIZE_X,
      probability: true,
    }),
    // In the remaining SVC workloads the peer skips probability calibration, which is four fifths
    // of its work.
    createWorkload("svm-wide", () => new learners.SVC(), "svm.SVC", STANDARDIZE_X, {
      rows: 2000,
      columns: 300,
    }),
    createWorkload("svm-very-wide", () => new learners.SVC(), "svm.SVC", STANDARDIZE_X, {
      ...VERY_WIDE,
      rows: 80,
    }),
    createWorkload("svm-ten-classes", () => new learners.SVC(), "svm.SVC", STANDARDIZE_X, {
      rows: 2000,
      columns: 64,
      classes: 10,
    }),
    createWorkload(
      "kernel-ridge",
      () => new learners.KernelRidge({ alpha: 0.1, gamma: 0.05 }),
      "kernel_ridge.KernelRidge",
      { ...STANDARDIZE_XY, alpha: 0.1, kernel: "rbf", gamma: 0.05 },
      { rows: 2000 },
    ),
    createWorkload(
      "kernel-ridge-wide",
      () => new learners.KernelRidge({ alpha: 0.3, gamma: 0.002 }),
      "kernel_ridge.KernelRidge",
      { ...STANDARDIZE_XY, alpha: 0.3, kernel: "rbf", gamma: 0.002 },
      { rows: 2000, columns: 300 },
    ),
    createWorkload(
      "kernel-ridge-very-wide",
      () => new learners.KernelRidge({ alpha: 0.3, gamma: 1e-4 }),
      "kernel_ridge.KernelRidge",
      { ...STANDARDIZE_XY, alpha: 0.3, kernel: "rbf", gamma: 1e-4 },
      VERY_WIDE,
    ),
    {
      ...createWorkload(
        "kernel-ridge-tuned",
        () => new learners.KernelRidge(),
        "gaussian_process",
        STANDARDIZE_XY,
        {
          rows: 500,
        },
      ),
      title: "KernelRidge tuning its scales, beside a Gaussian process",
    },
  ],
};
