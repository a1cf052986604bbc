import { type Matrix, Random, take } from "@tunekit/linalg";
import { type ColumnGroups, computeConcordance } from "@tunekit/model";
import type { Steps } from "@tunekit/parallel";
import { computeShapleyValues } from "@tunekit/tuning";
import type { Model, Targets } from "../predictions.js";

/** Shuffled rows per column, which give the loss of concordance to about 0.005. */
const SHUFFLED_ROW_COUNT = 2000;

/**
 * Measures how much concordance an additive risk score loses when each column group is shuffled. A
 * shuffle only permutes that group's contributions, so no row is predicted again.
 */
export function* computeRiskImportances(
  estimator: Model,
  { X, y, weights }: { X: Matrix; y: Targets; weights?: Float64Array },
  groups: ColumnGroups,
  seed?: number,
): Steps<Float64Array> {
  const random = new Random(seed);
  const rows = random.sample(X.rows, Math.min(X.rows, SHUFFLED_ROW_COUNT));
  const sample = X.selectRows(rows);
  const { contributions } = yield* computeShapleyValues(estimator, sample, groups, {
    output: 0,
    isRawScore: true,
  });
  const [times, rowWeights] = [take(y as Float64Array, rows), weights && take(weights, rows)];
  const risks = estimator.predict(sample) as Float64Array;
  const concordance = computeConcordance(times, risks, rowWeights).value;
  const shuffleCount = Math.ceil(SHUFFLED_ROW_COUNT / rows.length);
  const importances = new Float64Array(groups.count);
  for (let j = 0; j < groups.count; j++) {
    if (contributions.every((row) => row[j] === 0)) continue;
    for (let shuffle = 0; shuffle < shuffleCount; shuffle++) {
      const donors = random.sample(rows.length);
      const shuffled = risks.map(
        (risk, i) => risk + (contributions[donors[i]][j] - contributions[i][j]),
      );
      importances[j] +=
        (concordance - computeConcordance(times, shuffled, rowWeights).value) / shuffleCount;
    }
    yield;
  }
  return importances;
}
