// One small model of every kind that can be saved, and the query rows whose predictions are stored.
import { fitTable } from "@tunekit/auto";
import * as cobra from "@tunekit/cobra";
import { parseTable } from "@tunekit/data";
import * as learners from "@tunekit/learners";
import * as linear from "@tunekit/linear";
import { Estimator, pipeline } from "@tunekit/model";
import { blobs, friedman1 } from "@tunekit/model/testing";
import { SearchCV } from "@tunekit/tuning";

const size = { rows: 45, columns: 5 };
const regressionData = friedman1(size);
const blobData = blobs({ ...size, classes: 3 });
const classes = { X: blobData.X, y: blobData.y.map((code) => "abc"[code]) };

const QUERIES = [
  [0.1, 0.9, 0.5, 0.3, 0.7],
  [0.6, 0.2, 0.8, 0.9, 0.1],
  [-1, 2, 0, 0, 1],
];
const QUERY_TABLE = `size,colour,day,note,tags
3.5,red,2024-02-10,Very good 很好,a;b
,pink,2024-02-01,not bad,c
`;

/** Keeps the files small. Ensembles nest one base learner of each of several kinds. */
function getOptions(name, task) {
  if (/Forest|Boosting/.test(name)) return { nEstimators: 5 };
  if (name === "GroupLasso") return { groups: [[0, 1], [2], [3, 4]] };
  if (!/COBRA|SuperLearner|Combined/.test(name)) return {};
  return task === "regression"
    ? { machines: [new linear.Lasso(), new learners.DecisionTreeRegressor({ maxDepth: 3 })] }
    : { machines: [new linear.LogisticRegression(), new learners.KNeighborsClassifier()] };
}

function fit(model) {
  const { X, y } = model.task === "regression" ? regressionData : classes;
  return model.fit(X, y);
}

async function fitTableModel(options, toTarget = (y) => y) {
  const rows = regressionData.y.map((y, i) => {
    const day = `2024-02-${String(1 + (i % 28)).padStart(2, "0")}`;
    return [
      i % 9 ? 5 * regressionData.X[i][3] : "",
      ["red", "green", "blue"][i % 3],
      day,
      toTarget(y + (i % 3)),
    ];
  });
  const table = parseTable(["size,colour,day,y", ...rows].join("\n"));
  return (await fitTable(table, { target: "y", ...options })).model;
}

/** Its predictions depend on how terms are split and hashed. Two thirds of its notes recur. */
async function fitTextModel() {
  const rows = regressionData.y.map((y, i) => ({
    note: `${["very good 很好", "very bad 糟糕", "not bad at all"][i % 3]} ${i < 30 ? "" : i}`,
    tags: ["a;b", "b;c", "a;c", "a;b;c"][i % 4],
    y: y + 20 * (i % 3),
  }));
  return (await fitTable(rows, { target: "y", model: "ridge", text: ["note"] })).model;
}

const exported = Object.values({ ...linear, ...learners, ...cobra }).filter(
  (value) => value.prototype instanceof Estimator,
);

/** A function that fits each model, by the name of its file. */
export const FIXTURE_MODELS = {
  ...Object.fromEntries(
    exported.map((Class) => {
      const task = /Classifier|SVC|Logistic/.test(Class.type) ? "classification" : "regression";
      return [Class.type, () => fit(new Class(getOptions(Class.type, task)))];
    }),
  ),
  "SuperLearner-best": () =>
    fit(new cobra.SuperLearner({ task: "classification", preset: "best" })),
  PipelineRegressor: () => fit(pipeline(["min_max"], new linear.Ridge())),
  PipelineClassifier: () => fit(pipeline(["standard"], new linear.LogisticRegression())),
  SearchCV: () => {
    const searchSpace = { alpha: { type: "float", low: 0.01, high: 1, log: true } };
    return fit(new SearchCV(new linear.Ridge(), { searchSpace, maxEvaluations: 3 }));
  },
  TableModel: () => fitTableModel({ model: "ridge" }),
  "TableModel-default": () => fitTableModel({}, (y) => Math.exp(y / 4)),
  "TableModel-classes": () =>
    fitTableModel(
      { model: "logistic-regression", classCosts: { a: 3 } },
      (y) => "abc"[Math.floor(y / 6) % 3],
    ),
  "TableModel-text": fitTextModel,
};

/** Everything that a model predicts for the query rows, as one list. */
export function predictOutputs(model) {
  if (model.encoding) return [...model.predict(parseTable(QUERY_TABLE)).values];
  const predictions = [...model.predict(QUERIES)];
  if (model.task === "classification")
    return [...predictions, ...model.predictProba(QUERIES).flat()];
  const { lower = [], upper = [] } = model.predictInterval?.(QUERIES) ?? {};
  return [...predictions, ...lower, ...upper];
}
