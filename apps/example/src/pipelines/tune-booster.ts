// Searches the settings of a booster that is limited to 30 trees, as on a device with little memory,
// and compares the result with the usual settings on new rows.
import { GradientBoostingRegressor } from "@tunekit/learners";
import { rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";
import { SearchCV } from "@tunekit/tuning";

const train = friedman1({ rows: 400, columns: 6, seed: 1 });
const test = friedman1({ rows: 1000, columns: 6, seed: 2 });

const booster = new GradientBoostingRegressor({
  nEstimators: 30,
  learningRate: 0.1,
  maxLeafNodes: 31,
  minSamplesLeaf: 20,
});
const search = new SearchCV(booster, {
  searchSpace: {
    learningRate: { type: "float", low: 0.02, high: 1, log: true },
    maxLeafNodes: { type: "int", low: 2, high: 32, log: true },
    maxFeatures: { type: "categorical", choices: ["sqrt", "all"] },
  },
  maxEvaluations: 25,
  cv: 3,
});

await search.fit(train.X, train.y);
await booster.fit(train.X, train.y);

console.log("Best settings:", search.params);
console.log(`Usual settings: RMSE ${rmse(test.y, booster.predict(test.X)).toFixed(3)}`);
console.log(`Searched settings: RMSE ${rmse(test.y, search.predict(test.X)).toFixed(3)}`);
