import { Lasso, LogisticRegression } from "@tunekit/linear";
import type { Fold } from "@tunekit/model";
import { type Dataset, getFolds } from "../data/dataset.js";
import {
  binarizeTarget,
  createLinearGenerator,
  createTextGenerator,
  defineDataset,
  generateCorrelated,
  type LinearDesign,
  type SampleGenerator,
} from "../data/synthetic.js";
import type { PeerConfig } from "../run/peer-runner.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";

/** Returns the options that match the peers' setup: the dataset's folds and no standardization. */
export function getCvOptions(data: Dataset): { cv: Fold[]; standardize: boolean } {
  return { cv: getFolds(data), standardize: false };
}

/** tunekit's CV loss may exceed the best peer's by at most 0.5%. */
export const CV_LOSS_QUALITY = { metric: "CV loss", tolerance: 0.005 } as const;

/** Configures `cv.glmnet` for a response `family`, without standardization by default. */
export function configureGlmnet(family: string, options?: object): PeerConfig {
  return { name: family, options: { standardize: false, ...options } };
}

/** Configures `LogisticRegressionCV` with 20 log-spaced penalties, decreasing from alpha_max. */
export function configureLogisticCv(options?: object): PeerConfig {
  const search = { cv: "folds", Cs: "path", scoring: "neg_log_loss", use_legacy_attributes: false };
  return {
    name: "linear_model.LogisticRegressionCV",
    options: { ...search, l1_ratios: [1], solver: "liblinear", ...options },
  };
}

/** The fields shared by the cross-validated Lasso workloads. */
export const LASSO = {
  title: "Lasso",
  createBenchmark: benchmarkEstimator((data) => new Lasso(getCvOptions(data))),
  peers: {
    glmnet: configureGlmnet("gaussian"),
    "scikit-learn": { name: "linear_model.LassoCV", options: { cv: "folds" } },
    celer: { name: "lasso" },
  },
  quality: CV_LOSS_QUALITY,
} satisfies Partial<Workload>;

/** The fields shared by the cross-validated L1 logistic regression workloads. */
export const LOGISTIC = {
  title: "L1 logistic",
  createBenchmark: benchmarkEstimator((data) => new LogisticRegression(getCvOptions(data))),
  peers: { glmnet: configureGlmnet("binomial"), "scikit-learn": configureLogisticCv() },
  quality: CV_LOSS_QUALITY,
} satisfies Partial<Workload>;

/** With `generateCorrelated`, these vary the correlation, the sparsity and the noise. */
const VARIANT_DESIGNS: LinearDesign[] = [
  { correlation: 0, informative: 5, signalToNoise: 1 },
  { correlation: 0.6, informative: 25, signalToNoise: 3 },
  { correlation: 0.9, informative: 10, signalToNoise: 10 },
];

function defineDenseData(
  rows: number,
  columns: number,
  transform = (generate: SampleGenerator) => generate,
): Pick<Workload, "createData" | "variants"> {
  const [createData, ...variants] = [
    generateCorrelated,
    ...VARIANT_DESIGNS.map(createLinearGenerator),
  ].map((generate) => defineDataset(transform(generate), rows, columns));
  return { createData, variants };
}

/** The headline workloads: cross-validated L1 models on small, tall, wide and sparse data. */
export const sparseSuite: Suite = {
  title: "Tuned sparse models",
  workloads: [
    {
      ...LASSO,
      name: "sparse/lasso-small",
      ...defineDenseData(442, 10),
    },
    {
      ...LASSO,
      name: "sparse/lasso-tall",
      ...defineDenseData(20_000, 300),
    },
    {
      ...LASSO,
      name: "sparse/lasso-wide",
      ...defineDenseData(300, 10_000),
    },
    {
      ...LASSO,
      name: "sparse/lasso-text",
      title: "Lasso, text-like sparse",
      createData: defineDataset(createTextGenerator(60), 10_000, 30_000),
      variants: [
        createTextGenerator(30, { informativeFraction: 0.02, noise: 1 }),
        createTextGenerator(100, { informativeFraction: 0.25, noise: 1.5 }),
      ].map((generate) => defineDataset(generate, 10_000, 30_000)),
    },
    {
      ...LOGISTIC,
      name: "sparse/logistic-tall",
      ...defineDenseData(1797, 61, binarizeTarget),
    },
    {
      ...LOGISTIC,
      name: "sparse/logistic-wide",
      ...defineDenseData(300, 5000, binarizeTarget),
    },
  ],
};
