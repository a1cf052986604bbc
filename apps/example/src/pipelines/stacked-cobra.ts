// Fits a default StackedCOBRA, and prints the CV losses of the base learners and the ensemble, and
// the coverage of 90% prediction intervals.
import { StackedCOBRA } from "@tunekit/cobra";
import { rmse } from "@tunekit/model";
import { friedman1 } from "@tunekit/model/testing";

const train = friedman1({ rows: 300, columns: 6, seed: 1 });
const test = friedman1({ rows: 1000, columns: 6, seed: 2 });

const model = await new StackedCOBRA().fit(train.X, train.y);

for (const [i, { name, cvLoss }] of model.machines.entries()) {
  console.log(
    `${name.padEnd(26)} CV loss ${cvLoss.toFixed(3)}  weight ${model.weights[i].toFixed(2)}`,
  );
}
console.log(`${"StackedCOBRA".padEnd(26)} CV loss ${model.cvLoss.toFixed(3)}`);

const { prediction, lower, upper } = model.predictInterval(test.X, { level: 0.9 });
const covered = test.y.filter((value, i) => value >= lower[i] && value <= upper[i]);
console.log(`\nOn new rows: RMSE ${rmse(test.y, prediction).toFixed(3)}`);
console.log(
  `90% intervals of ±${(upper[0] - prediction[0]).toFixed(2)} cover ${covered.length / test.y.length}`,
);
