import { GradientBoostingClassifier, GradientBoostingRegressor } from "@tunekit/learners";
import {
  binarizeTarget,
  createLinearGenerator,
  defineDataset,
  generateFriedman,
  type SampleGenerator,
} from "../data/synthetic.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";

/** Each library chooses its other options, such as bins and sampling. */
const OPTIONS = { nEstimators: 100, maxLeafNodes: 31, learningRate: 0.1 };
const PEER_OPTIONS = { n_estimators: 100, learning_rate: 0.1 };
const LIGHTGBM_OPTIONS = { ...PEER_OPTIONS, num_leaves: 31 };
const XGBOOST_OPTIONS = { ...PEER_OPTIONS, max_leaves: 31, max_depth: 0, grow_policy: "lossguide" };

const TEST_ROW_COUNT = 20_000;

/** A smooth surface with interactions, many correlated effects, and a few effects in heavy noise. */
const GENERATORS = [
  generateFriedman,
  createLinearGenerator({ correlation: 0.6, informative: 20, signalToNoise: 5 }),
  createLinearGenerator({ correlation: 0, informative: 5, signalToNoise: 1 }),
];

function defineData(
  generators: SampleGenerator[],
  rows: number,
  columns: number,
): Pick<Workload, "createData" | "variants"> {
  const [createData, ...variants] = generators.map((generate) =>
    defineDataset(generate, rows, columns, TEST_ROW_COUNT),
  );
  return { createData, variants };
}

/** Times 100 trees of 31 leaves against LightGBM and XGBoost. */
export const boostingSuite: Suite = {
  title: "Boosting",
  workloads: [
    {
      name: "boosting/tall",
      title: "Regression, 100 trees of 31 leaves",
      ...defineData(GENERATORS, 200_000, 40),
      createBenchmark: benchmarkEstimator(() => new GradientBoostingRegressor(OPTIONS)),
      peers: {
        lightgbm: { name: "LGBMRegressor", options: LIGHTGBM_OPTIONS },
        xgboost: { name: "XGBRegressor", options: XGBOOST_OPTIONS },
      },
      quality: { metric: "test RMSE", tolerance: 0.01 },
    },
    {
      name: "boosting/wide",
      title: "Two classes, 100 trees of 31 leaves",
      ...defineData(GENERATORS.map(binarizeTarget), 20_000, 200),
      createBenchmark(data, context) {
        const model = new GradientBoostingClassifier(OPTIONS);
        const { phases } = benchmarkEstimator(() => model)(data, context);
        const { testX = data.X } = data;
        return { phases, getReport: () => ({ probabilities: model.predictProba(testX) }) };
      },
      peers: {
        lightgbm: { name: "LGBMClassifier", options: LIGHTGBM_OPTIONS },
        xgboost: { name: "XGBClassifier", options: XGBOOST_OPTIONS },
      },
      quality: { metric: "test log loss", tolerance: 0.01 },
      threads: "one",
    },
  ],
};
