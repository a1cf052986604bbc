import * as ensembles from "@tunekit/cobra";
import { TunekitError } from "@tunekit/linalg";
import {
  accuracy,
  type Classifier,
  crossEntropy,
  type Regressor,
  rmse,
  type Task,
} from "@tunekit/model";
import { rule } from "@tunekit/options";
import type { Dataset, Samples } from "../data/dataset.js";
import { createBlobGenerator, generateFriedman } from "../data/synthetic.js";
import { listTables, loadTable } from "../data/tables.js";
import { matchesFilters, type Options } from "../options.js";
import { getPeerPredictions } from "../run/peer-predictions.js";
import type { PeerRunner } from "../run/peer-runner.js";
import type { DriverReport } from "../run/protocol.js";
import { PEER_MODELS } from "./peer-models.js";
import { printAccuracyTables, type Scores, type TableScores } from "./print-accuracy-tables.js";
import { createAccuracySplit, findDistinctRows } from "./splits.js";

/** The public datasets of the documented accuracy results; the default when `--only` is absent. */
const STANDARD_TABLES = [
  "abalone",
  "winequality-red",
  "concrete",
  "airfoil",
  "california_housing",
  "pima_diabetes",
  "spambase",
  "heart_scale",
  "penguins",
];

const DEFAULT_MODELS: Record<Task, string[]> = {
  regression: ["StackedCOBRA", "GradientCOBRA"],
  classification: ["SuperLearner", "CombinedClassifier"],
};

/** The nominal coverage of the prediction intervals, as stated in the table's title. */
const INTERVAL_LEVEL = 0.9;

interface Ensemble extends Regressor {
  predictInterval(X: unknown, options: { level: number }): Record<"lower" | "upper", Float64Array>;
}

/** Instantiates the class of @tunekit/cobra called `name`. */
function createEnsemble(name: string, task: Task, options?: object): Ensemble | Classifier {
  const classes = ensembles as unknown as Record<string, new (options: object) => Ensemble>;
  rule.oneOf(Object.keys(classes))(name, "bench: models");
  return new classes[name]({ ...(name === "SuperLearner" && { task }), ...options });
}

/** Computes the test RMSE, or the log loss and accuracy if there are class probabilities. */
function scorePredictions(
  { testY = new Float64Array() }: Dataset,
  { predictions = [], probabilities }: Partial<DriverReport>,
): Scores {
  if (!probabilities) return { error: rmse(testY, predictions) };
  const classes = probabilities[0].map((_, code) => code);
  return {
    error: crossEntropy(testY, probabilities, classes),
    hitRate: accuracy(testY, predictions),
  };
}

/** Fits `model` and scores it on the test rows. A regressor also gets its interval coverage. */
async function fitAndScore(
  model: Ensemble | Classifier,
  data: Dataset,
  threads?: number,
): Promise<Scores> {
  const { X, y, testX = X, testY = y } = data;
  await model.fit(X, y, { threads });
  const predictions = Array.from(model.predict(testX), Number);
  if (model.task === "classification") {
    return scorePredictions(data, { predictions, probabilities: model.predictProba(testX) });
  }
  const { lower, upper } = model.predictInterval(testX, { level: INTERVAL_LEVEL });
  const covered = testY.filter((value, i) => lower[i] <= value && value <= upper[i]);
  return { ...scorePredictions(data, { predictions }), hitRate: covered.length / testY.length };
}

/** Scores every model on `options.seeds` random train/test splits of one dataset. */
async function scoreTable(
  name: string,
  rows: Samples,
  options: Options,
  peers: PeerRunner,
): Promise<TableScores> {
  const task = rows.isClassification ? "classification" : "regression";
  const distinctIndices = findDistinctRows(rows);
  const scores: TableScores["scores"] = new Map();
  const addScore = (model: string, score?: Scores): unknown =>
    scores.set(model, [...(scores.get(model) ?? []), score]);

  for (let splitIndex = 0; splitIndex < (options.tiny ? 1 : options.seeds); splitIndex++) {
    const data = createAccuracySplit(rows, distinctIndices, options.seed + splitIndex);
    for (const { name: modelName, peer, config } of PEER_MODELS[task]) {
      const result = await getPeerPredictions(options.cache, peers, peer, config, data);
      if (result?.failure) console.error(`${modelName} failed on ${name}: ${result.failure}`);
      addScore(modelName, result?.predictions && scorePredictions(data, result));
    }
    for (const className of options.models ?? DEFAULT_MODELS[task]) {
      const model = createEnsemble(className, task, options.options);
      if (model.task === task) addScore(className, await fitAndScore(model, data, options.threads));
    }
    console.error(`${name}: split ${splitIndex + 1} done`);
  }
  return { name, task, scores };
}

/** Lists the datasets in `--data`, or two synthetic ones if only `--tiny` is given. */
function selectTables(options: Options): { name: string; load(): Samples | Promise<Samples> }[] {
  const { data, tiny, seed, only } = options;
  if (data) {
    const files = listTables(data).map((file) => ({ ...file, load: () => loadTable(file) }));
    const standard = STANDARD_TABLES.flatMap((name) => files.filter((file) => file.name === name));
    return only || standard.length === 0 ? files : standard;
  }
  if (!tiny)
    throw new TunekitError(
      "invalid_option",
      "bench: the accuracy command requires --data or --tiny.",
    );
  return [
    { name: "friedman", load: () => generateFriedman(80, 5, seed) },
    { name: "clouds", load: () => createBlobGenerator(3)(80, 5, seed) },
  ];
}

/** Scores tunekit's ensembles and the peers' models on the same splits, and prints the tables. */
export async function runAccuracy(options: Options, peers: PeerRunner): Promise<void> {
  const results: TableScores[] = [];
  for (const { name, load } of selectTables(options)) {
    if (!matchesFilters(options, name)) continue;
    if (options.list) console.log(name);
    else results.push(await scoreTable(name, await load(), options, peers));
  }
  printAccuracyTables(results);
}
