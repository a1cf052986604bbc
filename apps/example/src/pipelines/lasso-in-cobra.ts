// Nested tuning: a cross-validated Lasso is a base learner of a GradientCOBRA that tunes its
// bandwidth.
import { GradientCOBRA } from "@tunekit/cobra";
import { KNeighborsRegressor, RandomForestRegressor } from "@tunekit/learners";
import { Lasso } from "@tunekit/linear";
import { rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";

const train = friedman1({ rows: 600, columns: 10, seed: 1 });
const test = friedman1({ rows: 1000, columns: 10, seed: 2 });

const machines = [
  new Lasso(),
  new KNeighborsRegressor(),
  new RandomForestRegressor({ nEstimators: 40 }),
];
const ensemble = await new GradientCOBRA({ machines }).fit(train.X, train.y);

for (const { name, cvLoss, model } of ensemble.machines) {
  const alphaSuffix = model instanceof Lasso ? `, alpha ${model.alpha.toPrecision(3)}` : "";
  console.log(`${name}: CV RMSE ${Math.sqrt(cvLoss).toFixed(3)}${alphaSuffix}`);
}
const bandwidth = ensemble.bandwidth.toPrecision(3);
console.log(
  `GradientCOBRA: CV RMSE ${Math.sqrt(ensemble.cvLoss).toFixed(3)}, bandwidth ${bandwidth}`,
);
console.log(`Test RMSE ${rmse(test.y, ensemble.predict(test.X)).toFixed(3)}`);
