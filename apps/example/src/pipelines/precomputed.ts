// Aggregates precomputed predictions from three forecasters: one biased, one shrunk toward the
// mean, and one clipped.
import { StackedCOBRA } from "@tunekit/cobra";
import { Random } from "@tunekit/linalg";
import { rmse } from "@tunekit/model";

const random = new Random(1);

function generateForecasts(dayCount: number): { P: number[][]; y: number[] } {
  const y = Array.from({ length: dayCount }, () => 15 + 6 * random.normal());
  const P = y.map((actual) => [
    actual + 2 + 1.5 * random.normal(),
    6 + 0.6 * actual + random.normal(),
    Math.min(actual, 20) + random.normal(),
  ]);
  return { P, y };
}

const train = generateForecasts(1500);
const test = generateForecasts(1000);
const model = await new StackedCOBRA({ machines: "precomputed" }).fit(train.P, train.y);
const { prediction, lower, upper } = model.predictInterval(test.P, { level: 0.9 });

for (const [column, name] of ["Warm", "Timid", "Capped"].entries()) {
  const columnPredictions = test.P.map((row) => row[column]);
  console.log(`${name}: RMSE ${rmse(test.y, columnPredictions).toFixed(3)}`);
}
console.log(`Combined: RMSE ${rmse(test.y, prediction).toFixed(3)}`);
const covered = test.y.filter((actual, day) => lower[day] <= actual && actual <= upper[day]);
console.log(`90% intervals cover ${((100 * covered.length) / test.y.length).toFixed(1)}%`);
