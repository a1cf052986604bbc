import { Lasso, LogisticRegression, Ridge } from "@tunekit/linear";
import {
  binarizeTarget,
  createTextGenerator,
  defineDataset,
  generateCorrelated,
  type SampleGenerator,
} from "../data/synthetic.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";

/**
 * For each model: tunekit's estimator at `alpha`, and scikit-learn's options for the same objective
 * on `rows` rows.
 */
const MODELS = {
  Lasso: {
    create: (alpha: number) => new Lasso({ alpha, standardize: false }),
    options: (alpha: number) => ({ alpha }),
  },
  Ridge: {
    create: (alpha: number) => new Ridge({ alpha, standardize: false }),
    options: (alpha: number, rows: number) => ({ alpha: alpha * rows }),
  },
  LogisticRegression: {
    create: (alpha: number) => new LogisticRegression({ alpha, rho: 0, standardize: false }),
    options: (alpha: number, rows: number) => ({ C: 1 / (alpha * rows) }),
  },
};

function createFixedAlphaWorkload(
  model: keyof typeof MODELS,
  alpha: number,
  generate: SampleGenerator,
  rows: number,
  columns: number,
): Workload {
  const { create, options } = MODELS[model];
  const isClassifier = model === "LogisticRegression";
  return {
    name: `untuned/${model.toLowerCase()}-${columns}`,
    title: isClassifier ? "L2 logistic" : model,
    createData: defineDataset(
      isClassifier ? binarizeTarget(generate) : generate,
      rows,
      columns,
      1000,
    ),
    createBenchmark: benchmarkEstimator(() => create(alpha)),
    peers: { "scikit-learn": { name: `linear_model.${model}`, options: options(alpha, rows) } },
    quality: isClassifier
      ? { metric: "test error", tolerance: 0.02 }
      : { metric: "test RMSE", tolerance: 0.005 },
    threads: "one",
  };
}

/** Single fits at a fixed alpha, which measure the solver without the hyperparameter search. */
export const untunedSuite: Suite = {
  title: "Linear models at a given alpha",
  workloads: [
    createFixedAlphaWorkload("Lasso", 0.05, generateCorrelated, 442, 10),
    createFixedAlphaWorkload("Lasso", 0.05, generateCorrelated, 20_000, 300),
    createFixedAlphaWorkload("Lasso", 0.2, generateCorrelated, 300, 10_000),
    createFixedAlphaWorkload("Ridge", 0.05, generateCorrelated, 20_000, 300),
    createFixedAlphaWorkload("Ridge", 1e-4, createTextGenerator(60), 10_000, 30_000),
    createFixedAlphaWorkload("LogisticRegression", 1e-3, generateCorrelated, 20_000, 100),
  ],
};
