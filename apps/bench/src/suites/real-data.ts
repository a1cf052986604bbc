import { Lasso, LogisticRegression } from "@tunekit/linear";
import { createDataset, type Dataset, getFolds, type Samples } from "../data/dataset.js";
import { listTables, loadTable } from "../data/tables.js";
import { matchesFilters, type Options } from "../options.js";
import { benchmarkEstimator, type Suite, type Workload } from "../speed/workload.js";
import { CV_LOSS_QUALITY, configureGlmnet, configureLogisticCv } from "./sparse.js";

/**
 * Dense tables have mixed units, so every library standardizes them. Sparse tables are not scaled.
 */
const isStandardized = ({ X }: Pick<Samples, "X">): boolean => X.format === "dense";

const getModelOptions = (data: Dataset): object => ({
  cv: getFolds(data),
  standardize: isStandardized(data),
});

/** The benchmarks for regression and classification. The driver looks them up by `driverName`. */
export const REAL_DATA_MODELS = [
  {
    name: "Lasso",
    createBenchmark: benchmarkEstimator((data) => new Lasso(getModelOptions(data))),
  },
  {
    name: "L1 logistic",
    createBenchmark: benchmarkEstimator((data) => new LogisticRegression(getModelOptions(data))),
  },
];

function configurePeers(rows: Samples): Workload["peers"] {
  const standardize = isStandardized(rows);
  const sklearnOptions = { cv: "folds", standardize: standardize ? ["X"] : [] };
  if (!rows.isClassification) {
    return {
      glmnet: configureGlmnet("gaussian", { standardize }),
      "scikit-learn": { name: "linear_model.LassoCV", options: sklearnOptions },
    };
  }
  if (rows.y.some((code) => code > 1))
    return { glmnet: configureGlmnet("multinomial", { standardize }) };
  return {
    glmnet: configureGlmnet("binomial", { standardize }),
    "scikit-learn": configureLogisticCv(sklearnOptions),
  };
}

/** Creates a cross-validated L1 workload for each selected table in the `--data` directory. */
export async function loadRealDataSuite(options: Options): Promise<Suite> {
  const workloads: Workload[] = [];
  for (const file of options.data ? listTables(options.data) : []) {
    const name = `real/${file.name}`;
    if (!matchesFilters(options, name)) continue;
    const rows = await loadTable(file);
    const model = REAL_DATA_MODELS[rows.isClassification ? 1 : 0];
    workloads.push({
      name,
      title: `${model.name}, ${file.name}`,
      createData: ({ seed }) => createDataset(rows, seed),
      createBenchmark: model.createBenchmark,
      driverName: model.name,
      peers: configurePeers(rows),
      quality: CV_LOSS_QUALITY,
    });
  }
  return { title: "Real tables", workloads };
}
