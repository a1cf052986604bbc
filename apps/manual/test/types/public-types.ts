// This file is compiled, not run. Each `@ts-expect-error` fails the compilation if its line compiles.
import { compare, createModel, fitTable, type ModelName, TableModel } from "@tunekit/auto";
import { search } from "@tunekit/criteria";
import { RandomForestClassifier } from "@tunekit/learners";
import { Lasso, LogisticRegression } from "@tunekit/linear";
import { type Label, rmse } from "@tunekit/model";
import { elasticNet, l1, Problem, weightedL1 } from "@tunekit/solvers";

declare const rows: { x: number; y: number }[];
declare const X: number[][];
declare const y: number[];
declare const nameFromUser: string;
declare const knownName: ModelName;
const target = "y";

// Model names
await fitTable(rows, { target, model: "lasso" });
await fitTable(rows, { target, model: "knn" });
await fitTable(rows, { target, model: "RandomForestClassifier" });
await fitTable(rows, { target, model: "mix-cobra-regressor" });
await fitTable(rows, { target, model: knownName });
await fitTable(rows, { target, model: nameFromUser, options: { anything: 1 } });
await fitTable(rows, { target, model: new Lasso() });
await compare(rows, { target, models: ["ridge", "kfc", new Lasso()] });
await compare(rows, { target, models: [nameFromUser] });
// @ts-expect-error
await fitTable(rows, { target, model: "lassso" });
// @ts-expect-error
await compare(rows, { target, models: ["ridge", "lassso"] });
// @ts-expect-error
createModel("lassso", "regression");

// Model options
await fitTable(rows, { target, model: "lasso", options: { alpha: 0.5, penaltyGroups: "columns" } });
await fitTable(rows, { target, model: "gradient-cobra", options: { machines: ["lasso"] } });
await fitTable(rows, { target, model: "random-forest", options: { nEstimators: 10 } });
await fitTable(rows, { target, options: { cv: "time_series" } });
createModel("lasso", "regression", { alpha: 1 }).coef satisfies Float64Array;
// @ts-expect-error
await fitTable(rows, { target, model: "lasso", options: { alhpa: 0.5 } });
// @ts-expect-error
await fitTable(rows, { target, model: "lasso", options: { alpha: "large" } });
// @ts-expect-error
await fitTable(rows, { target, model: "lasso", options: { alpha: 1, nEstimators: 10 } });

// Predictions
const { model: byName } = await fitTable(rows, { target, model: "ridge" });
const { model: byTask } = await fitTable(rows, { target, task: "regression" });
const { model: classifier } = await fitTable(rows, { target, model: new LogisticRegression() });
const loaded = TableModel.fromJSON("");
rmse(y, byName.predict(rows).values);
rmse(y, byTask.predict(rows).values);
rmse(y, loaded.predict(rows, { interval: 0.9 }).values);
loaded.predict(rows, { interval: 0.9 }).intervals.lower satisfies Float64Array;
loaded.predict(rows, { probabilities: true }).probabilities satisfies number[][];
classifier.predict(rows).values satisfies Label[];
byName satisfies TableModel;
// @ts-expect-error
rmse(y, classifier.predict(rows).values);
// @ts-expect-error
byName.predict(rows).intervals.lower;
// @ts-expect-error
byName.predict(rows, { probabilities: true });
// @ts-expect-error
classifier.predict(rows, { interval: 0.9 });
// @ts-expect-error
loaded.predict(rows, { interval: 0.9, level: 0.9 });

// Class labels
declare const labels: ("churn" | "stay")[];
const forest = await new RandomForestClassifier().fit(X, labels);
forest.predict(X) satisfies ("churn" | "stay")[];
forest.classes[0] satisfies "churn" | "stay";
(await new LogisticRegression().fit(X, y)).predict(X) satisfies number[];
// @ts-expect-error
forest.predict(X) satisfies number[];

// Alpha
(await new Lasso().fit(X, y)).alpha satisfies number;
(await search(new Problem({ X, y }))).alpha satisfies number;
(await search(new Problem({ X, y, penalty: l1() }))).alpha satisfies number;
(await search(new Problem({ X, y, penalty: elasticNet({ rho: 0.5 }) }))).alpha satisfies number;
(await search(new Problem({ X, y, penalty: weightedL1() }))).alpha satisfies Float64Array;
// @ts-expect-error
(await search(new Problem({ X, y, penalty: elasticNet() }))).alpha satisfies number;
// @ts-expect-error
new Problem({ X, y, penlaty: l1() });
