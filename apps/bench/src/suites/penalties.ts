import { moments, range } from "@tunekit/linalg";
import {
  AdaptiveLasso,
  ElasticNet,
  GroupLasso,
  Lasso,
  LinearRegression,
  LogisticRegression,
  Ridge,
} from "@tunekit/linear";
import { type Dataset, getFolds } from "../data/dataset.js";
import {
  binarizeTarget,
  createBlobGenerator,
  createLinearGenerator,
  createTextGenerator,
  defineDataset,
  generateCorrelated,
  generateHighlyCorrelated,
  type SampleGenerator,
} from "../data/synthetic.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";
import {
  CV_LOSS_QUALITY,
  configureGlmnet,
  configureLogisticCv,
  getCvOptions,
  LASSO,
  LOGISTIC,
} from "./sparse.js";

const REGRESSION_DEFAULTS = {
  createData: defineDataset(generateCorrelated, 500, 1000),
  quality: CV_LOSS_QUALITY,
  threads: "one",
} as const;
const CLASSIFICATION_DEFAULTS = {
  ...REGRESSION_DEFAULTS,
  createData: defineDataset(binarizeTarget(generateCorrelated), 2000, 100),
};

const lasso: Workload = {
  ...LASSO,
  ...REGRESSION_DEFAULTS,
  name: "penalties/lasso",
  peers: { glmnet: LASSO.peers.glmnet },
};
const baseline = { workload: lasso, side: "tunekit" } as const;

/**
 * Scales y to unit standard deviation. glmnet standardizes y internally, which otherwise changes
 * its effective L1/L2 ratio.
 */
const generateUnitVarianceTarget: SampleGenerator = (...args) => {
  const { X, y } = generateCorrelated(...args);
  const { deviation } = moments(y);
  return { X, y: y.map((value) => value / deviation) };
};

/** Four values per decade from 0.01, because RidgeCV's default grid has only three. */
const RIDGE_PENALTIES = Array.from({ length: 30 }, (_, k) => 10 ** (k / 4 - 2));
const RIDGE_CV = { name: "linear_model.RidgeCV", options: { alphas: RIDGE_PENALTIES } };

/** Divides the column count at both the full and the `--tiny` size. */
const GROUP_SIZE = 5;

function createGroups({ X }: Dataset): number[][] {
  const createGroup = (k: number): number[] =>
    Array.from({ length: GROUP_SIZE }, (_, j) => k * GROUP_SIZE + j);
  return Array.from({ length: X.columns / GROUP_SIZE }, (_, k) => createGroup(k));
}

/**
 * Creates penalty factors that alternate between 0.5 and 1.5. Their mean is 1, so glmnet's
 * normalization leaves them unchanged.
 */
const createPenaltyFactors = ({ X }: Dataset): number[] =>
  Array.from({ length: X.columns }, (_, j) => 0.5 + (j % 2));

function createL2LogisticWorkload(name: string, createData: Workload["createData"]): Workload {
  return {
    ...CLASSIFICATION_DEFAULTS,
    name: `penalties/${name}`,
    title: "L2 logistic",
    createData,
    createBenchmark: benchmarkEstimator(
      (rows) => new LogisticRegression({ ...getCvOptions(rows), rho: 0 }),
    ),
    peers: {
      glmnet: configureGlmnet("binomial", { alpha: 0 }),
      "scikit-learn": configureLogisticCv({ l1_ratios: [0], solver: "lbfgs" }),
    },
  };
}

const PENALTY_GROUP_COUNT = 20;

/** A model with one alpha, and then with one per group of adjacent columns, outer folds included. */
function createPenaltyGroupWorkloads(
  Model: typeof Ridge | typeof Lasso,
  rows: number,
  columns: number,
): Workload[] {
  const name = `penalties/${Model.type.toLowerCase()}-${rows}-groups`;
  const oneAlpha: Workload = {
    ...REGRESSION_DEFAULTS,
    name: `${name}-1`,
    title: Model.type,
    createData: defineDataset(
      createLinearGenerator({ correlation: 0.3, informative: 4, signalToNoise: 5 }),
      rows,
      columns,
    ),
    createBenchmark: benchmarkEstimator((data) => new Model({ cv: getFolds(data) })),
  };
  const createBenchmark = benchmarkEstimator((data) => {
    const { columns } = data.X;
    const penaltyGroups = range(columns).map((j) => (j * PENALTY_GROUP_COUNT) / columns);
    return new Model({ cv: getFolds(data), penaltyGroups });
  });
  const title = `${Model.type}, ${PENALTY_GROUP_COUNT} penalty groups`;
  const baseline = { workload: oneAlpha, side: "tunekit" } as const;
  return [
    oneAlpha,
    { ...oneAlpha, name: `${name}-${PENALTY_GROUP_COUNT}`, title, createBenchmark, baseline },
  ];
}

/** Workloads for each penalty and datafit. */
export const penaltiesSuite: Suite = {
  title: "Penalties and datafits",
  workloads: [
    lasso,
    {
      ...LASSO,
      name: "penalties/lasso-crowded",
      title: "Lasso, many non-zeros",
      createData: defineDataset(generateHighlyCorrelated, 300, 10_000),
      peers: { glmnet: LASSO.peers.glmnet, celer: LASSO.peers.celer },
      threads: "one",
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/elastic-net",
      title: "ElasticNet, rho 0.5",
      createData: defineDataset(generateUnitVarianceTarget, 500, 1000),
      createBenchmark: benchmarkEstimator(
        (data) => new ElasticNet({ ...getCvOptions(data), rho: 0.5 }),
      ),
      peers: {
        "scikit-learn": { name: "linear_model.ElasticNetCV", options: { cv: "folds" } },
        glmnet: configureGlmnet("gaussian", { alpha: 0.5 }),
      },
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/elastic-net-tuned",
      title: "ElasticNet, rho tuned",
      createBenchmark: benchmarkEstimator((data) => new ElasticNet(getCvOptions(data))),
      baseline,
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/ridge",
      title: "Ridge",
      createBenchmark: benchmarkEstimator((data) => new Ridge(getCvOptions(data))),
      peers: {
        glmnet: configureGlmnet("gaussian", { alpha: 0 }),
        "scikit-learn": RIDGE_CV,
      },
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/ridge-wide",
      title: "Ridge",
      createData: defineDataset(generateCorrelated, 300, 10_000),
      createBenchmark: benchmarkEstimator((data) => new Ridge(getCvOptions(data))),
      peers: { "scikit-learn": RIDGE_CV },
    },
    {
      name: "penalties/least-squares",
      title: "LinearRegression",
      createData: defineDataset(generateCorrelated, 20_000, 100, 1000),
      createBenchmark: benchmarkEstimator(() => new LinearRegression()),
      peers: { "scikit-learn": { name: "linear_model.LinearRegression" } },
      quality: { metric: "test RMSE", tolerance: 0.005 },
      threads: "one",
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/non-negative",
      title: "Lasso, non-negative",
      createBenchmark: benchmarkEstimator(
        (data) => new Lasso({ ...getCvOptions(data), nonNegative: true }),
      ),
      peers: { glmnet: configureGlmnet("gaussian", { "lower.limits": 0 }) },
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/weighted",
      title: "Lasso, penalty factors",
      createBenchmark: benchmarkEstimator(
        (data) =>
          new Lasso({
            ...getCvOptions(data),
            penaltyFactors: createPenaltyFactors(data),
          }),
      ),
      peers: { glmnet: configureGlmnet("gaussian", { "penalty.factor": [0.5, 1.5] }) },
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/adaptive",
      title: "AdaptiveLasso",
      createBenchmark: benchmarkEstimator((data) => new AdaptiveLasso(getCvOptions(data))),
      baseline,
    },
    {
      ...REGRESSION_DEFAULTS,
      name: "penalties/group",
      title: "GroupLasso",
      createData: defineDataset(generateCorrelated, 500, 200),
      createBenchmark: benchmarkEstimator(
        (data) => new GroupLasso({ ...getCvOptions(data), groups: createGroups(data) }),
      ),
      peers: { celer: { name: "grouplasso", options: { groups: GROUP_SIZE } } },
    },
    ...createPenaltyGroupWorkloads(Ridge, 150, 340),
    ...createPenaltyGroupWorkloads(Ridge, 3000, 200),
    ...createPenaltyGroupWorkloads(Lasso, 500, 1000),
    createL2LogisticWorkload("logistic-l2", CLASSIFICATION_DEFAULTS.createData),
    createL2LogisticWorkload(
      "logistic-l2-tall",
      defineDataset(binarizeTarget(generateCorrelated), 20_000, 100),
    ),
    {
      ...createL2LogisticWorkload(
        "logistic-l2-sparse",
        defineDataset(binarizeTarget(createTextGenerator(60)), 10_000, 30_000),
      ),
      title: "L2 logistic, text-like sparse",
      threads: undefined,
    },
    {
      ...CLASSIFICATION_DEFAULTS,
      name: "penalties/logistic-elastic-net",
      title: "Elastic-net logistic",
      createBenchmark: benchmarkEstimator(
        (data) => new LogisticRegression({ ...getCvOptions(data), rho: 0.5 }),
      ),
      peers: { glmnet: configureGlmnet("binomial", { alpha: 0.5 }) },
    },
    {
      ...LOGISTIC,
      ...CLASSIFICATION_DEFAULTS,
      name: "penalties/logistic-sparse",
      title: "L1 logistic, text-like sparse",
      createData: defineDataset(binarizeTarget(createTextGenerator(60)), 3000, 10_000),
    },
    {
      ...LOGISTIC,
      ...CLASSIFICATION_DEFAULTS,
      name: "penalties/multinomial",
      title: "L1 multinomial, 5 classes",
      createData: defineDataset(createBlobGenerator(5), 1500, 40),
      peers: { glmnet: configureGlmnet("multinomial") },
    },
    {
      ...CLASSIFICATION_DEFAULTS,
      name: "penalties/multinomial-l2",
      title: "L2 multinomial, 5 classes",
      createData: defineDataset(createBlobGenerator(5), 1500, 40),
      createBenchmark: benchmarkEstimator(
        (data) => new LogisticRegression({ ...getCvOptions(data), rho: 0 }),
      ),
      peers: { "scikit-learn": configureLogisticCv({ l1_ratios: [0], solver: "lbfgs" }) },
    },
  ],
};
